// Fills in the placeholders of SMT-LIB terms.
#include <inttypes.h>

#include "core/cli/rules/encoder.h"

static const char* float_sizes(uint32_t width) {
  return width == 16 ? "5 11" : width == 32 ? "8 24" : "11 53";
}

static void add_sort(const encoder* e, text* out, uint32_t node) {
  if (is_ieee(e->r, node)) {
    text_format(out, "(_ FloatingPoint %s)", float_sizes(width_of(e, node)));
  } else if (e->r->types[node] & SPVP_RULE_INTEGERS) {
    text_format(out, "(_ BitVec %u)", width_of(e, node));
  } else {
    text_add(out, e->r->types[node] == SPVP_RULE_BOOL ? "Bool" : "Real");
  }
}

static void add_placeholder(const encoder* e, text* out, char letter, uint32_t bit) {
  const uint8_t* operands = e->r->nodes[e->node].operands;
  uint32_t width = width_of(e, e->node);
  uint64_t sign_bit = UINT64_C(1) << (width - 1);
  // clang-format off
  switch (letter) {
    case 'a': case 'b': case 'c': case 'd': text_format(out, "v%u", operands[letter - 'a']); break;
    case 'A': case 'B': case 'C': text_format(out, "p%u", operands[letter - 'A']); break;
    case 'r': text_format(out, "v%u", e->node); break;
    case 'n': text_format(out, "%u", e->node); break;
    case 's': add_sort(e, out, e->node); break;
    case 'w': text_format(out, "%u", width); break;
    case 'm': text_format(out, "%u", width - 1); break;
    case 'f': text_add(out, float_sizes(width)); break;
    case 'h': text_format(out, "%" PRIu64 ".0", sign_bit); break;
    case 'H': text_format(out, "(* 2.0 %" PRIu64 ".0)", sign_bit); break;
    case 'i': text_format(out, "%u", bit); break;
    case 'j': text_format(out, "%u", width - 1 - bit); break;
    default: break;
  }
  // clang-format on
}

void smt_expand(const encoder* e, text* out, const char* term) {
  const char* repeated = term;
  uint32_t bit = 0;
  for (const char* at = term; *at; at++) {
    if (*at == '$') {
      add_placeholder(e, out, *++at, bit);
    } else if (*at == '[') {
      repeated = at;
      bit = 0;
    } else if (*at != ']') {
      text_add_char(out, *at);
    } else if (++bit < width_of(e, e->node)) {
      at = repeated;
    }
  }
}

void smt_emit(encoder* e, const char* format, ...) {
  text term = {.heap = e->out.heap};
  va_list list;
  va_start(list, format);
  text_vformat(&term, format, list);
  va_end(list);
  smt_expand(e, &e->out, text_string(&term));
  text_free(&term);
}
