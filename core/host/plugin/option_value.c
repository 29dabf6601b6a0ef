// Reads option values as YAML spells them, the same in any locale.
#include "core/host/plugin/option_value.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/platform/strings.h"
#include "core/host/support/vec.h"

static bool has_range(const spvp_option* option) { return option->min || option->max; }

static bool parse_bool(const char* spelling, int64_t* value) {
  static const char spellings[][6] = {"false", "true", "False", "True", "FALSE", "TRUE"};
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    *value = (int64_t)(i % 2);
    if (!strcmp(spelling, spellings[i])) return true;
  }
  return false;
}

static bool parse_integer(const spvp_option* option, const char* spelling, int64_t* value) {
  char* end = NULL;
  errno = 0;
  *value = strtoll(spelling, &end, strpbrk(spelling, "xX") ? 16 : 10);
  if (errno || end == spelling || *end) return false;
  return !has_range(option) || (*value >= option->min && *value <= option->max);
}

static bool parse_float(const char* spelling, double* value) {
  char* end = NULL;
  *value = os_parse_double(spelling, &end);
  return end != spelling && !*end;
}

bool option_parse(const spvp_option* option, const char* spelling, spvp_value* value) {
  *value = (spvp_value){.string = ""};
  switch (option->type) {
    case SPVP_OPTION_BOOL:
      return parse_bool(spelling, &value->integer);
    case SPVP_OPTION_INT:
      return parse_integer(option, spelling, &value->integer);
    case SPVP_OPTION_FLOAT:
      return parse_float(spelling, &value->real);
    case SPVP_OPTION_STRING:
      value->string = spelling;
      return true;
  }
  return false;
}

const char* option_describe(arena* a, const spvp_option* option) {
  static const char* const types[] = {
      [SPVP_OPTION_BOOL] = "true or false",
      [SPVP_OPTION_INT] = "an integer",
      [SPVP_OPTION_FLOAT] = "a number",
      [SPVP_OPTION_STRING] = "a string",
  };
  if (option->type != SPVP_OPTION_INT || !has_range(option)) return types[option->type];
  return arena_format(a, "an integer from %" PRId64 " to %" PRId64, option->min, option->max);
}

bool option_values_equal(const spvp_value* a, const spvp_value* b, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    bool same_real =
        a[i].real == b[i].real && !__builtin_signbit(a[i].real) == !__builtin_signbit(b[i].real);
    if (a[i].integer != b[i].integer || !same_real || strcmp(a[i].string, b[i].string))
      return false;
  }
  return true;
}
