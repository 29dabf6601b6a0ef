// Versions are compared number by number, and a missing number counts as 0. As in Semantic
// Versioning, 2.1-rc1 comes before 2.1. A version of any other form can only be equal or not.
#include "core/host/plugin/version_range.h"

#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"

// Bits, so that an operator is the set of outcomes that it accepts.
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

typedef struct slice {
  const char *at, *end;
} slice;

static bool is_digit(slice s) { return s.at != s.end && strchr(DIGITS, *s.at); }

// Takes a number without its leading zeros, and the dot after it if another number follows.
static slice take_number(slice* s) {
  while (is_digit(*s) && *s->at == '0') s->at++;
  slice number = {s->at, s->at};
  while (is_digit(*s)) number.end = ++s->at;
  if (s->at != s->end && *s->at == '.' && is_digit((slice){s->at + 1, s->end})) s->at++;
  return number;
}

// The longer is the greater, which is the order of numbers of any size.
static int compare_slices(slice a, slice b) {
  if (a.end - a.at != b.end - b.at) return a.end - a.at < b.end - b.at ? LESS : GREATER;
  int order = memcmp(a.at, b.at, (size_t)(a.end - a.at));
  return order < 0 ? LESS : order ? GREATER : EQUAL;
}

static int compare_versions(slice a, slice b) {
  if (!is_digit(a) || !is_digit(b)) return compare_slices(a, b) & EQUAL;
  while (is_digit(a) || is_digit(b)) {
    slice left = take_number(&a);
    int order = compare_slices(left, take_number(&b));
    if (order != EQUAL) return order;
  }
  if (a.at != a.end && b.at == b.end) return *a.at == '-' ? LESS : *a.at == '+' ? EQUAL : GREATER;
  if (a.at == a.end && b.at != b.end) return *b.at == '-' ? GREATER : LESS;
  return compare_slices(a, b);
}

static int take_operator(const char** at) {
  static const struct {
    char spelling[3];
    int accepted;
  } operators[] = {{">=", GREATER | EQUAL},
                   {"<=", LESS | EQUAL},
                   {"==", EQUAL},
                   {">", GREATER},
                   {"<", LESS},
                   {"=", EQUAL},
                   {"", EQUAL}};
  size_t i = 0;
  while (strncmp(*at, operators[i].spelling, strlen(operators[i].spelling))) i++;
  *at += strlen(operators[i].spelling);
  *at += strspn(*at, " ");
  return operators[i].accepted;
}

version_fit version_in_range(const char* version, const char* range) {
  version_fit fit = VERSION_FITS;
  range += strspn(range, " ");
  do {
    int accepted = take_operator(&range);
    slice wanted = {range, range + strcspn(range, " ,<>=!~^*|")};
    bool is_usable = accepted == EQUAL ? wanted.at != wanted.end : is_digit(wanted);
    if (!is_usable || !strchr(" ,", *wanted.end)) return VERSION_RANGE_MALFORMED;
    if (!(compare_versions((slice){version, strchr(version, '\0')}, wanted) & accepted))
      fit = VERSION_DIFFERS;
    range = wanted.end + strspn(wanted.end, " ,");
  } while (*range);
  return fit;
}
