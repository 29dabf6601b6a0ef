// Makes a job's spec values the defaults of the constants that have their SpecIds.
#include "core/host/ir/edit.h"
#include "core/host/ir/transaction.h"
#include "core/host/pipeline/run_state.h"

static void set_default(ir_module* ir, spvp_inst constant, uint64_t bits) {
  const spvp_module* m = &ir->view;
  spvp_type type = spvp_type_of(m, constant);
  if (spvp_is_bool(m, type)) {
    SpvOp opcode = bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse;
    ir_rewrite(ir, constant, opcode, type, spvp_span_of(NULL, 0));
    return;
  }
  uint32_t width = spvp_width(m, type);
  if (width < 32) {
    uint64_t high = UINT64_MAX << width;
    bits = spvp_is_signed(m, type) && bits >> (width - 1) & 1 ? bits | high : bits & ~high;
  }
  uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
  ir_rewrite(ir, constant, SpvOpSpecConstant, type, spvp_span_of(words, width > 32 ? 2 : 1));
}

// From a SpecId to its index in the job, plus one.
static bool index_values(const pipeline_job* job, hash_map* indices) {
  for (uint32_t i = 0; i < job->spec_value_count; i++) {
    uint32_t* slot = hash_map_slot(indices, job->spec_values[i].id);
    if (*slot) {
      diag_error(job->sink, "SpecId %u is given two values: keep one.", job->spec_values[i].id);
      return false;
    }
    *slot = i + 1;
  }
  return true;
}

bool set_spec_values(runner* r) {
  const pipeline_job* job = r->job;
  if (!job->spec_value_count) return true;
  hash_map indices = {.heap = job->heap};
  if (!index_values(job, &indices)) return false;
  ir_module* ir = r->ir;
  const spvp_module* m = &ir->view;
  ir_begin(ir);
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    SpvOp opcode = spvp_opcode(m, inst);
    if (opcode < SpvOpSpecConstantTrue || opcode > SpvOpSpecConstant) continue;
    spvp_inst spec_id = spvp_decoration(m, inst, SpvDecorationSpecId);
    uint32_t index = spec_id ? hash_map_get(&indices, spvp_decoration_value(m, spec_id)) : 0;
    if (index) set_default(ir, inst, job->spec_values[index - 1].bits);
  }
  r->has_spec_values = ir_settle(ir, false);
  if (m->failed) {
    diag_error(job->sink, "The spec values could not be set: %s.", ir->failure);
    return false;
  }
  r->change_count += r->has_spec_values;
  if (r->has_spec_values) {
    ir_commit(ir);
  } else {
    ir_abort(ir);
  }
  return true;
}
