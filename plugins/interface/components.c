// Cuts the unused tail off input and output arrays and structs. What stays keeps its location.
#include "plugins/interface/interface.h"

// How many leading elements of `type` the code may touch, when operand `at` of a chain selects one.
static uint32_t count_used(const spvp_module* m, spvp_inst variable, spvp_type type, uint32_t at) {
  uint32_t used = 1;
  spvp_foreach_use (m, variable, use) {
    spvp_inst chain = spvp_user(m, use);
    uint32_t index = 0;
    if (!spvp_is_access_chain(m, chain) ||
        !spvp_constant_index(m, spvp_operand(m, chain, at), type, &index)) {
      return UINT32_MAX;
    }
    if (index >= used) used = index + 1;
  }
  return used;
}

static spvp_type resized(spvp_module* m, spvp_type type, uint32_t count, spvp_map* scratch) {
  if (spvp_opcode(m, type) == SpvOpTypeArray) {
    return spvp_intern(m, SpvOpTypeArray, 0, spvp_operand(m, type, 0), spvp_uint(m, count));
  }
  spvp_clear(scratch);
  spvp_clone(m, SPVP_WORDS(type), spvp_before(m, type), scratch, 0);
  spvp_type copy = spvp_get(scratch, type);
  spvp_foreach_attachment (m, copy, use) {
    spvp_inst user = spvp_user(m, use);
    bool is_of_member = spvp_opcode(m, user) == SpvOpMemberName ||
                        spvp_decoration_member(m, user) != SPVP_NO_MEMBER;
    if (is_of_member && spvp_operand(m, user, 1) >= count) spvp_remove(m, user);
  }
  spvp_list members = {0};
  spvp_push_all(m, &members, spvp_span_of(spvp_operands(m, type, 0).items, count));
  spvp_rewrite_span(m, copy, SpvOpTypeStruct, 0, spvp_list_span(&members));
  return copy;
}

static bool has_tail(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeArray || spvp_opcode(m, type) == SpvOpTypeStruct;
}

// Keeps what the code uses and what is in `live`, which may be NULL.
static void trim(const interface* io, spvp_inst variable, const liveness* live, spvp_map* scratch) {
  spvp_module* m = io->m;
  place whole = place_of_variable(io, variable);
  spvp_type outer = whole.is_arrayed ? whole.type : 0;
  if (outer) whole = place_at(io, whole, 0);
  if (!has_tail(m, whole.type)) return;
  uint32_t used = count_used(m, variable, whole.type, outer ? 2 : 1);
  uint32_t count = spvp_element_count(m, whole.type);
  while (count > used && !(live && is_live(io, place_at(io, whole, count - 1), live))) count--;
  if (count == spvp_element_count(m, whole.type)) return;
  spvp_type type = resized(m, whole.type, count, scratch);
  if (spvp_opcode(m, outer) == SpvOpTypeArray) {
    type = spvp_intern(m, SpvOpTypeArray, 0, type, spvp_operand(m, outer, 1));
  } else if (outer) {
    type = spvp_intern(m, SpvOpTypeRuntimeArray, 0, type);
  }
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, variable));
  spvp_set_operand(m, variable, SPVP_RESULT_TYPE, spvp_pointer_type(m, storage, type));
}

static bool may_alter(const interface* io, spvp_inst variable) {
  spvp_module* m = io->m;
  uint32_t stages = spvp_get(io->stages_of, variable);
  return spvp_opcode(m, variable) == SpvOpVariable && !spvp_operand(m, variable, 1) &&
         !(stages & (stages - 1)) && !spvp_variable_has(m, variable, SpvDecorationBuiltIn) &&
         !is_captured(m, variable) && !spvp_matters_unused(m, variable) &&
         !spvp_is_preserved(m, variable);
}

void keep_declared_end(const interface* io, spvp_inst input, liveness* live) {
  const spvp_module* m = io->m;
  bool is_fixed = spvp_matters_unused(m, input);
  if (spvp_variable_has(m, input, SpvDecorationBuiltIn) || (!is_fixed && !spvp_is_used(m, input)))
    return;
  place end = place_of_variable(io, input);
  uint32_t at = end.is_arrayed ? 2 : 1;
  if (end.is_arrayed) end = place_at(io, end, 0);
  uint32_t count = has_tail(m, end.type) ? spvp_element_count(m, end.type) : 0;
  uint32_t used = count && !is_fixed ? count_used(m, input, end.type, at) : count;
  if (count) end = place_at(io, end, (used < count ? used : count) - 1);
  if (!is_live(io, end, live)) make_live(io, end, live);
}

spvp_status trim_inputs(spvp_module* m) {
  bool is_linked = spvp_get_option(m, "all-stages")->integer;
  interface io = gather_interface(m, SpvStorageClassInput, is_linked ? VERTEX | CONSUMERS : VERTEX);
  spvp_map* scratch = spvp_new_map(m);
  spvp_foreach (io.variables, variable) {
    if (!may_alter(&io, variable)) continue;
    if (is_linked && !spvp_is_used(m, variable)) {
      spvp_remove(m, variable);
    } else {
      trim(&io, variable, NULL, scratch);
    }
  }
  return SPVP_OK;
}

spvp_status trim_outputs(spvp_module* m) {
  interface io;
  liveness live;
  if (!gather_outputs(m, &io, &live)) return SPVP_FAILED;
  spvp_map* scratch = spvp_new_map(m);
  spvp_foreach (io.variables, variable) {
    if (!may_alter(&io, variable)) continue;
    if (!spvp_is_used(m, variable) && !is_live(&io, place_of_variable(&io, variable), &live)) {
      spvp_remove(m, variable);
    } else {
      trim(&io, variable, &live, scratch);
    }
  }
  return SPVP_OK;
}
