// Questions and edits that several of the passes need.
#include "plugins/descriptors/descriptors.h"

bool is_descriptor(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return (opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR) &&
         spvp_decoration(m, inst, SpvDecorationDescriptorSet) &&
         spvp_decoration(m, inst, SpvDecorationBinding);
}

uint32_t set_of(const spvp_module* m, spvp_inst descriptor) {
  return spvp_decoration_value(m, spvp_decoration(m, descriptor, SpvDecorationDescriptorSet));
}

uint32_t binding_of(const spvp_module* m, spvp_inst descriptor) {
  return spvp_decoration_value(m, spvp_decoration(m, descriptor, SpvDecorationBinding));
}

bool is_buffer(const spvp_module* m, spvp_type type) {
  spvp_foreach_decoration (m, type, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind == SpvDecorationOffset || kind == SpvDecorationBlock ||
        kind == SpvDecorationBufferBlock) {
      return true;
    }
  }
  return false;
}

bool may_change(spvp_module* m, spvp_inst descriptor) {
  if (!spvp_has_setting(m, SPVP_PRESERVE_BINDINGS) || !spvp_is_preserved(m, descriptor))
    return true;
  spvp_report(m, SPVP_ERROR, descriptor,
              "This descriptor has to change, but bindings are preserved. Run the pass by itself, "
              "without preserving them.");
  return false;
}

void renumber(spvp_module* m, spvp_inst target, SpvDecoration kind, uint32_t number) {
  spvp_foreach_decoration (m, target, decoration) {
    if (spvp_decoration_kind(m, decoration) == kind) spvp_set_operand(m, decoration, 2, number);
  }
}

spvp_inst retyped_copy(spvp_module* m, spvp_inst original, spvp_type type, const char* suffix,
                       spvp_map* scratch) {
  spvp_clear(scratch);
  spvp_clone(m, SPVP_WORDS(original), spvp_before(m, original), scratch, 0);
  spvp_inst copy = spvp_get(scratch, original);
  spvp_set_operand(m, copy, SPVP_RESULT_TYPE, type);
  spvp_extend_name(m, copy, suffix);
  return copy;
}

bool parse_pair(spvp_module* m, const char** text, uint32_t pair[2]) {
  for (int i = 0; i < 2; i++) {
    if (i && *(*text)++ != ':') return false;
    size_t length = strcspn(*text, ": \t\r\n");
    uint64_t bits = 0;
    if (!spvp_parse_number(m, spvp_int_type(m, 32, false), *text, length, &bits)) return false;
    pair[i] = (uint32_t)bits;
    *text += length;
  }
  return true;
}
