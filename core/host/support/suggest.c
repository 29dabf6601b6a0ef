// Edit distance with adjacent transpositions, ignoring letter case and `-` against `_`.
#include "core/host/support/suggest.h"

#include <string.h>

#include "core/host/support/encoding.h"

enum { LONGEST_NAME = 127 };

static int folded(char c) {
  if (c == '_') return '-';
  return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t edit_distance(const char* a, size_t a_length, const char* b, size_t b_length) {
  size_t rows[3][LONGEST_NAME + 1] = {{0}};
  for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
  for (size_t i = 1; i <= a_length; i++) {
    size_t* row = rows[i % 3];
    const size_t* above = rows[(i + 2) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b_length; j++) {
      int x = folded(a[i - 1]);
      int y = folded(b[j - 1]);
      row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (x != y));
      if (i > 1 && j > 1 && x == folded(b[j - 2]) && y == folded(a[i - 2])) {
        row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
      }
    }
  }
  return rows[a_length % 3][b_length];
}

void suggestion_offer(suggestion* s, const char* name) {
  size_t length = strlen(name);
  if (s->length > LONGEST_NAME || length > LONGEST_NAME) return;
  size_t allowed = 1 + s->length / 3;
  if (length > s->length + allowed || s->length > length + allowed) return;
  size_t distance = edit_distance(s->typed, s->length, name, length);
  if (distance > allowed || (s->best && distance >= s->distance)) return;
  s->best = name;
  s->distance = distance;
}

const char* suggestion_hint(const suggestion* s, arena* a) {
  const char* advice = lookalike_advice(s->typed, s->length);
  return s->best && !*advice ? arena_format(a, " Did you mean '%s'?", s->best) : advice;
}
