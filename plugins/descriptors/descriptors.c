// Questions and edits that several of the passes need.
#include "plugins/descriptors/descriptors.h"

bool is_descriptor(const spvp_module* m, spvp_inst inst) {
  return spvp_has_trait(m, inst, SPVP_TRAIT_VARIABLE) &&
         spvp_decoration(m, inst, SpvDecorationDescriptorSet) &&
         spvp_decoration(m, inst, SpvDecorationBinding);
}

uint64_t slot_of(const spvp_module* m, spvp_inst descriptor) {
  uint64_t set = spvp_decorated_value(m, descriptor, SpvDecorationDescriptorSet, 0);
  return set << 32 | spvp_decorated_value(m, descriptor, SpvDecorationBinding, 0);
}

bool may_change(spvp_module* m, spvp_inst descriptor) {
  if (!spvp_has_setting(m, SPVP_PRESERVE_BINDINGS) || !spvp_is_preserved(m, descriptor))
    return true;
  spvp_report(m, SPVP_ERROR, descriptor,
              "This descriptor has to change, but bindings are preserved. Run the pass by itself, "
              "without preserving them.");
  return false;
}

spvp_inst retyped_copy(spvp_module* m, spvp_inst original, spvp_type type) {
  spvp_inst copy = spvp_duplicate(m, original, spvp_before(m, original));
  spvp_set_operand(m, copy, SPVP_RESULT_TYPE, type);
  return copy;
}

bool parse_pair(spvp_module* m, const char* text, size_t length, uint32_t pair[2]) {
  size_t first = strcspn(text, ":");
  spvp_type type = spvp_int_type(m, 32, false);
  uint64_t a = 0, b = 0;
  bool is_pair = first < length && spvp_parse_number(m, type, text, first, &a) &&
                 spvp_parse_number(m, type, text + first + 1, length - first - 1, &b);
  pair[0] = (uint32_t)a;
  pair[1] = (uint32_t)b;
  return is_pair;
}
