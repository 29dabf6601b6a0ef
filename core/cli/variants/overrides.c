// Compares the constants' defaults with the variant's values after each pass that may set them.
#include "core/cli/variants/overrides.h"

#include "core/host/pipeline/plan.h"

static bool has_default(const spvp_module* m, spvp_inst constant, uint64_t bits) {
  SpvOp opcode = spvp_opcode(m, constant);
  if (opcode != SpvOpSpecConstant) return (opcode == SpvOpSpecConstantTrue) == (bits != 0);
  return spvp_operand(m, constant, 0) == (uint32_t)bits &&
         (spvp_operand_count(m, constant) < 2 || spvp_operand(m, constant, 1) == bits >> 32);
}

static const spvp_spec_value* find_replaced(ir_module* ir, const shader_variant* variant) {
  const spvp_module* m = &ir->view;
  hash_map places = {.heap = ir->heap};
  for (uint32_t i = 0; i < variant->values.count; i++)
    *hash_map_slot(&places, variant->values.items[i].id) = i + 1;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (!spvp_has_trait(m, inst, SPVP_TRAIT_SPEC_SCALAR)) continue;
    spvp_inst spec_id = spvp_decoration(m, inst, SpvDecorationSpecId);
    uint32_t place = spec_id ? hash_map_get(&places, spvp_decoration_value(m, spec_id)) : 0;
    if (place && !has_default(m, inst, variant->values.items[place - 1].bits))
      return &variant->values.items[place - 1];
  }
  return NULL;
}

// A pass that only optimises may be a shared step, which runs before the values are set.
static void after_step(void* user, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  override_watch* watch = user;
  const plugin_export* target = ((const binding*)pass)->target;
  uint32_t flags = target ? target->pass.flags : 0;
  bool may_set = flags & SPVP_PASS_FIXES_CONSTANTS && !(flags & SPVP_PASS_OPTIMIZES);
  if (outcome != STEP_CHANGED || !may_set || watch->has_found) return;
  const spvp_spec_value* replaced = find_replaced(ir, watch->variant);
  if (!replaced) return;
  watch->has_found = true;
  diag_error(watch->sink,
             "The pass '%s' replaces the variant's value for SpecId %u. Set that constant in the "
             "variant file or in the pass's options, but not in both.",
             pass->name, replaced->id);
}

pipeline_observer override_observer(override_watch* watch) {
  return (pipeline_observer){.user = watch, .after_step = after_step};
}
