// Cuts the unused tail off input and output arrays and structs. What stays keeps its location.
//
//   in vec4 a[8];  ... a[0] + a[2]        in vec4 a[3];  ... a[0] + a[2]
#include "plugins/interface/interface.h"

// How many leading elements the code may touch, not counting the array over vertices.
static uint32_t count_used(const spvp_module* m, spvp_inst variable, bool is_arrayed) {
  uint32_t used = 1;
  spvp_foreach_user (m, variable, chain) {
    spvp_path_step step = spvp_step_at(m, chain, SPVP_CHAIN_INDICES + is_arrayed);
    if (!spvp_is_access_chain(m, chain) || !step.index || !spvp_is_constant_step(m, step))
      return UINT32_MAX;
    if (step.literal >= used) used = step.literal + 1;
  }
  return used;
}

// A new type with the first `count` elements of another, which other variables may still have.
static spvp_type truncated(spvp_module* m, spvp_type type, uint32_t count) {
  if (spvp_opcode(m, type) == SpvOpTypeArray) {
    return spvp_intern(m, SpvOpTypeArray, 0, spvp_array_element(m, type), spvp_uint(m, count));
  }
  spvp_list members = {0};
  spvp_foreach_index (m, count, i) spvp_push(m, &members, i);
  spvp_member_order order = {spvp_duplicate(m, type, spvp_before(m, type)),
                             spvp_list_span(&members)};
  spvp_reorder_members(m, &order, 1);
  return order.type;
}

// The number of members or elements that could be trimmed; 0 for any other type.
static uint32_t trimmable_count(const spvp_module* m, spvp_type type) {
  return spvp_has_trait(m, type, SPVP_TRAIT_AGGREGATE_TYPE) ? spvp_element_count(m, type) : 0;
}

// Keeps what the code uses and what is in `live`, which may be NULL.
static void trim(const interface* io, spvp_inst variable, const liveness* live) {
  spvp_module* m = io->m;
  place whole = place_of_variable(io, variable);
  place one = whole.is_arrayed ? place_at(io, whole, 0) : whole;
  uint32_t used = count_used(m, variable, whole.is_arrayed);
  uint32_t count = trimmable_count(m, one.type);
  while (count > used && !(live && is_live(io, place_at(io, one, count - 1), live))) count--;
  if (count == trimmable_count(m, one.type)) return;
  spvp_type type = truncated(m, one.type, count);
  if (whole.is_arrayed) type = spvp_array_like(m, whole.type, type);
  spvp_retype_variable(m, variable, spvp_storage_of(m, variable), type);
}

static bool may_alter(const interface* io, spvp_inst variable) {
  spvp_module* m = io->m;
  uint32_t stages = spvp_get(io->stages_of, variable);
  return spvp_opcode(m, variable) == SpvOpVariable && !spvp_initializer(m, variable) &&
         !(stages & (stages - 1)) &&
         !spvp_variable_has_decoration(m, variable, SpvDecorationBuiltIn) &&
         !is_captured(m, variable) && !spvp_matters_unused(m, variable) &&
         !spvp_is_preserved(m, variable);
}

void keep_declared_end(const interface* io, spvp_inst input, liveness* live) {
  const spvp_module* m = io->m;
  bool is_fixed = spvp_matters_unused(m, input);
  if (spvp_variable_has_decoration(m, input, SpvDecorationBuiltIn) ||
      (!is_fixed && !spvp_is_used(m, input)))
    return;
  place end = place_of_variable(io, input);
  uint32_t used = is_fixed ? UINT32_MAX : count_used(m, input, end.is_arrayed);
  if (end.is_arrayed) end = place_at(io, end, 0);
  uint32_t count = trimmable_count(m, end.type);
  if (count) end = place_at(io, end, (used < count ? used : count) - 1);
  if (!is_live(io, end, live)) make_live(io, end, live);
}

spvp_status trim_inputs(spvp_module* m) {
  bool is_linked = spvp_get_option(m, "all-stages")->integer;
  interface io = gather_interface(m, SpvStorageClassInput, is_linked ? VERTEX | CONSUMERS : VERTEX);

  spvp_foreach (io.variables, variable) {
    if (!may_alter(&io, variable)) continue;
    if (is_linked && !spvp_is_used(m, variable)) {
      spvp_remove(m, variable);
    } else {
      trim(&io, variable, NULL);
    }
  }
  return SPVP_OK;
}

spvp_status trim_outputs(spvp_module* m) {
  interface io;
  liveness live;
  if (!gather_outputs(m, &io, &live)) return SPVP_FAILED;

  spvp_foreach (io.variables, variable) {
    if (!may_alter(&io, variable)) continue;
    if (!spvp_is_used(m, variable) && !is_live(&io, place_of_variable(&io, variable), &live)) {
      spvp_remove(m, variable);
    } else {
      trim(&io, variable, &live);
    }
  }
  return SPVP_OK;
}
