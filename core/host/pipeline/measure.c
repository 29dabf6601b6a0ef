// Measures the module of a run between two steps.
#include "core/host/pipeline/run_state.h"
#include "core/host/support/digest.h"

// `labels` stand in for the ids of its type and operands.
static uint64_t digest_of_inst(const spvp_module* m, spvp_inst inst, const uint64_t* labels) {
  uint64_t digest = digest_mix(0, labels[spvp_type_of(m, inst)] + spvp_opcode(m, inst));
  spvp_span operands = spvp_operands(m, inst, 0);
  for (uint32_t i = 0; i < operands.count; i++) {
    uint64_t word = spvp_is_reference(m, inst, i) ? labels[operands.items[i]] : operands.items[i];
    digest = digest_mix(digest, word);
  }
  return digest;
}

// Passes add constants and types in the order that they run, so those are known by their contents.
static bool is_interned(const spvp_module* m, spvp_inst inst) {
  return spvp_is(m, inst, SPVP_CONSTANT | SPVP_TYPE) && !spvp_is(m, inst, SPVP_DECORATED) &&
         spvp_opcode(m, inst) != SpvOpTypeStruct;
}

#define FOREACH_INST(ir, inst)                                                      \
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_LOCATIONS; section++) \
    for (spvp_inst inst = section; ((inst) = ir_walk(ir, section, inst));)

static void measure_code(const ir_module* ir, heap* h, module_measures* measures) {
  const spvp_module* m = &ir->view;
  uint64_t* labels = heap_zeroed(h, m->handle_bound, sizeof *labels);
  uint64_t count = 0, placed = 0, digest = 0;
  FOREACH_INST(ir, inst) {
    labels[inst] = digest_mix(is_interned(m, inst) ? digest_of_inst(m, inst, labels) : ++placed, 0);
  }
  FOREACH_INST(ir, inst) {
    ir_location at = ir_location_of(ir, inst);
    uint64_t place =
        labels[inst] + 3 * labels[at.line] + 5 * labels[at.debug_line] + 7 * labels[at.scope];
    digest += digest_mix(digest_of_inst(m, inst, labels), place);
    count++;
  }
  heap_free(h, labels);
  measures->instruction_count = count;
  measures->code_digest = digest;
}

module_measures runner_measure(const runner* r, uint32_t wanted) {
  module_measures measures = {0};
  if (wanted & MEASURE_CODE) measure_code(r->ir, r->job->heap, &measures);
  if (wanted & MEASURE_INTERFACE) measures.interface_digest = preserve_digest(r->ir);
  if (wanted & MEASURE_VALIDITY)
    measures.is_valid = validate_module(r->ir, &r->p->settings.validate_input, NULL, r->job->sink);
  return measures;
}
