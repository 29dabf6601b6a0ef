// Finds the variables that the fill shader may read, and the bytes that a pointer selects in one.
#include "plugins/uniforms/uniforms.h"

enum { MOST_CHAINS = 16, LARGEST_SOURCE = 1 << 30 };

static bool is_allowed_set(spvp_module* m, uint32_t set) {
  const spvp_value* sets = spvp_get_option(m, "source-sets");
  for (uint32_t i = 0; i < sets->count; i++) {
    if (sets->items[i]->integer == set) return true;
  }
  return !sets->count;
}

static bool is_allowed(spvp_module* m, spvp_inst variable) {
  // A decoration may put push constants in another bank, which the description cannot say.
  if (spvp_storage_of(m, variable) == SpvStorageClassPushConstant)
    return spvp_get_option(m, "push-constants")->integer && !spvp_is(m, variable, SPVP_DECORATED);
  return spvp_storage_of(m, variable) == SpvStorageClassUniform &&
         spvp_decoration(m, variable, SpvDecorationBinding) &&
         is_allowed_set(m, spvp_decorated_value(m, variable, SpvDecorationDescriptorSet, 0));
}

void find_sources(precomputation* p, const spvp_map* unfit_globals) {
  spvp_module* m = p->m;
  spvp_foreach_in (m, SPVP_GLOBALS, global) {
    if (spvp_opcode(m, global) != SpvOpVariable || spvp_get(unfit_globals, global)) continue;
    spvp_type block = spvp_pointee_of(m, global);
    if (!is_allowed(m, global) || spvp_opcode(m, block) != SpvOpTypeStruct ||
        spvp_stability_of(m, global) != SPVP_READ_ONLY)
      continue;
    spvp_layout layout = spvp_layout_of(m, block, SPVP_LAYOUT_SCALAR, NULL);
    if (layout.alignment && layout.is_explicit && layout.size <= LARGEST_SOURCE)
      spvp_put(m, p->sources, global, (uint32_t)layout.size);
  }
}

// NULL if memory has run out.
static const spvp_member_layout* members_of(precomputation* p, spvp_type structure) {
  spvp_module* m = p->m;
  if (!spvp_get(p->layout_numbers, structure)) {
    spvp_member_layout* members =
        spvp_alloc(m, spvp_member_layout, spvp_operand_count(m, structure));
    if (!members) return NULL;
    spvp_layout_of(m, structure, SPVP_LAYOUT_SCALAR, members);
    spvp_append(m, &p->layouts, members);
    spvp_put(m, p->layout_numbers, structure, p->layouts.count);
  }
  return m->failed ? NULL : p->layouts.items[spvp_get(p->layout_numbers, structure) - 1];
}

// Narrows the range to what a constant index selects. False if that is not one run of bytes, as a
// column of a row-major matrix is not.
static bool narrow(precomputation* p, byte_range* range, spvp_path_step step) {
  const spvp_module* m = p->m;
  if (spvp_opcode(m, step.type) == SpvOpTypeStruct) {
    const spvp_member_layout* members = members_of(p, step.type);
    if (!members) return false;
    range->offset += (uint32_t)members[step.literal].offset;
    range->size = (uint32_t)members[step.literal].layout.size;
    return true;
  }
  uint32_t stride = spvp_opcode(m, step.type) == SpvOpTypeVector
                        ? spvp_width(m, step.type) / 8
                        : spvp_decorated_value(m, step.type, SpvDecorationArrayStride, 0);
  uint64_t skipped = (uint64_t)step.literal * stride;
  if (!stride || skipped >= range->size) return false;
  range->offset += (uint32_t)skipped;
  range->size = range->size - skipped < stride ? range->size - (uint32_t)skipped : stride;
  return true;
}

byte_range locate(precomputation* p, spvp_inst pointer) {
  const spvp_module* m = p->m;
  spvp_type type = spvp_pointee_of(m, pointer);
  spvp_inst chains[MOST_CHAINS];
  uint32_t count = 0;
  for (; spvp_is_access_chain(m, pointer) && count < MOST_CHAINS; count++) {
    chains[count] = pointer;
    pointer = spvp_derived_from(m, pointer);
  }
  byte_range range = {pointer, 0, spvp_get(p->sources, pointer), false, true};
  if (!range.size) return (byte_range){0};
  bool is_narrowed = true;
  while (count--) {
    spvp_foreach_step (m, chains[count], step) {
      range.is_constant &= spvp_is_constant_step(m, step);
      is_narrowed = is_narrowed && range.is_constant && narrow(p, &range, step);
    }
  }
  // An array of unknown length has no size.
  if (!range.size) return (byte_range){0};
  range.is_exact = is_narrowed && spvp_width(m, type);
  if (range.is_exact) range.size = spvp_lanes(m, type) * spvp_width(m, type) / 8;
  return range;
}
