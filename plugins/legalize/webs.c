// Finds the phis and selects that feed each other, and makes others that choose in the same way.
#include "plugins/legalize/choices.h"

bool is_choice(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpPhi || spvp_opcode(m, inst) == SpvOpSelect;
}

// Variable pointers allow little with a pointer to a whole buffer: its length cannot be asked.
bool is_illegal_choice(const spvp_module* m, spvp_inst inst) {
  if (!is_choice(m, inst) || !is_resource(m, inst) || !spvp_is_structured(m)) return false;
  if (!spvp_is_pointer(m, spvp_type_of(m, inst)))
    return !spvp_has_capability(m, SpvCapabilityBindlessTextureNV);
  return spvp_phi_support_of(m, inst) != SPVP_PHI_WITH_CAPABILITY ||
         !spvp_has_capability(m, SpvCapabilityVariablePointers) ||
         spvp_is_block(m, spvp_pointee_of(m, inst));
}

bool is_alternative(const spvp_module* m, spvp_inst choice, uint32_t index) {
  return spvp_opcode(m, choice) == SpvOpPhi ? index % 2 == 0 : index > 0;
}

spvp_cursor after_choice(const spvp_module* m, spvp_inst choice) {
  if (spvp_opcode(m, choice) == SpvOpSelect) return spvp_after(m, choice);
  return spvp_at_body(m, spvp_parent(m, choice));
}

void web_gather(choice_web* web, spvp_inst root) {
  spvp_module* m = web->m;
  spvp_clear(web->position);
  web->choices.count = web->leaves.count = 0;
  spvp_push(m, &web->choices, root);
  spvp_put(m, web->position, root, 1);
  spvp_foreach (web->choices, choice) {
    spvp_foreach_reference (m, choice, i) {
      spvp_inst value = spvp_operand(m, choice, i);
      if (!is_alternative(m, choice, i) || spvp_opcode(m, value) == SpvOpUndef) continue;
      if (spvp_get(web->position, value)) continue;
      spvp_push(m, is_choice(m, value) ? &web->choices : &web->leaves, value);
      if (is_choice(m, value)) spvp_put(m, web->position, value, web->choices.count);
    }
  }
}

bool web_diverges(const choice_web* web) {
  spvp_module* m = web->m;
  spvp_foreach (web->choices, choice) {
    bool is_phi = spvp_opcode(m, choice) == SpvOpPhi;
    spvp_inst selector = is_phi ? spvp_parent(m, choice) : spvp_select_condition(m, choice);
    if (!spvp_is_uniform(m, selector, SpvScopeWorkgroup)) return true;
  }
  return false;
}

static spvp_inst copy_choice(spvp_module* m, spvp_inst choice, spvp_type type) {
  spvp_cursor at = spvp_before(m, choice);
  if (spvp_opcode(m, choice) == SpvOpPhi)
    return spvp_emit_span(m, at, SpvOpPhi, type, spvp_operands(m, choice, 0));
  spvp_inst condition = spvp_condition_for(m, at, type, spvp_select_condition(m, choice));
  return spvp_emit(m, at, SpvOpSelect, type, condition, spvp_select_true(m, choice),
                   spvp_select_false(m, choice));
}

spvp_span web_copy(const choice_web* web, spvp_type type, const spvp_map* values,
                   spvp_inst otherwise) {
  spvp_module* m = web->m;
  spvp_list copies = {0};
  spvp_foreach (web->choices, choice) spvp_push(m, &copies, copy_choice(m, choice, type));
  spvp_foreach (copies, copy) {
    spvp_foreach_reference (m, copy, i) {
      if (!is_alternative(m, copy, i)) continue;
      spvp_inst old = spvp_operand(m, copy, i);
      uint32_t position = spvp_get(web->position, old);
      spvp_inst value = position ? spvp_at(&copies, position - 1) : spvp_get(values, old);
      spvp_set_operand(m, copy, i, value ? value : otherwise);
    }
  }
  return spvp_list_span(&copies);
}
