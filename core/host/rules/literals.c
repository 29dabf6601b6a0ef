// Reads a rule's literals, and finds the types that each fits.
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/platform/strings.h"
#include "core/host/rules/reader.h"
#include "core/host/support/half.h"

// A pattern's literal must be exact in a half, so that one key finds it at every width.
static uint8_t float_types(double real, bool is_matched) {
  double half = half_to_double(half_from_double(real));
  bool fits_half = half == real || (!is_matched && half != 0 && isfinite(half));
  bool fits_single = real == 0 || (fabs(real) <= FLT_MAX && fabs(real) >= FLT_TRUE_MIN);
  return SPVP_RULE_F64 | (fits_single ? SPVP_RULE_F32 : 0) | (fits_half ? SPVP_RULE_F16 : 0);
}

static uint8_t integer_types(uint64_t magnitude, bool is_negative) {
  uint8_t types = 0;
  for (uint32_t type = SPVP_RULE_I8; type <= SPVP_RULE_I64; type *= 2) {
    uint64_t all = UINT64_MAX >> (64 - rules_width_of(type));
    if (magnitude <= (is_negative ? all / 2 + 1 : all)) types |= type;
  }
  return types;
}

// Returns the types that the number fits, or 0 if the word is no number.
static uint8_t read_number(const char* word, bool is_matched, spvp_rule_node* node) {
  bool is_negative = *word == '-';
  const char* digits = word + is_negative;
  if (!*digits || !strchr("0123456789.", *digits)) return 0;
  char* end = NULL;
  node->real = os_parse_double(word, &end);
  if (*end || !isfinite(node->real)) return 0;
  errno = 0;
  uint64_t magnitude = strtoull(digits, &end, strpbrk(digits, "xX") ? 16 : 10);
  uint8_t types = float_types(node->real, is_matched);
  if (*end || errno) return types;
  node->integer = (int64_t)(is_negative ? -magnitude : magnitude);
  return types | integer_types(magnitude, is_negative);
}

bool rules_read_literal(rule_draft* d, const rule_token* t, bool is_matched, uint8_t* node) {
  spvp_rule_node literal = {.kind = SPVP_NODE_LITERAL, .flags = SPVP_NODE_IS_CONSTANT};
  uint8_t types = 0;
  if (rules_token_is(t, "true") || rules_token_is(t, "false")) {
    literal.integer = rules_token_is(t, "true");
    types = SPVP_RULE_BOOL;
  } else if (rules_token_is(t, "INT_MIN") || rules_token_is(t, "INT_MAX")) {
    literal.flags |= rules_token_is(t, "INT_MIN") ? SPVP_NODE_INT_MIN : SPVP_NODE_INT_MAX;
    types = SPVP_RULE_INTEGERS;
  } else if (*t->word && strchr("+-.0123456789", *t->word)) {
    types = read_number(t->word, is_matched, &literal);
    if (!types) rules_fail_expecting(d->reader, t, "a finite number such as -1, 0xFF or 0.5", "");
  } else {
    return false;
  }
  *node = draft_add(d, t, literal, types);
  return true;
}
