// What the modules of a comparison use, which decides how they are run and on what.
#ifndef CORE_HOST_INTERPRET_SURVEY_H
#define CORE_HOST_INTERPRET_SURVEY_H

#include <spvpass/spvpass.h>

#include "core/host/support/vec.h"

// The invocations that must have reached an instruction before it can run.
typedef enum rendezvous {
  RENDEZVOUS_NONE,
  RENDEZVOUS_QUAD,
  RENDEZVOUS_SUBGROUP,
  RENDEZVOUS_WORKGROUP,
} rendezvous;

typedef struct survey {
  bool has_rendezvous[RENDEZVOUS_WORKGROUP + 1];
  bool has_array_lengths, has_cooperative_matrices, has_spec_ids, has_aliased;
  bool has_signed_division;  // By a divisor that is no constant.
  bool has_ordering;         // Barriers, atomics or coherent memory.
  // Constants near which results may change abruptly.
  VEC(uint64_t) compared, divisors;
  VEC(double) compared_floats;
} survey;

rendezvous rendezvous_of(const spvp_module* m, spvp_inst inst);

// Adds one module to a survey that began zeroed. It needs a heap_guard.
void survey_add(survey* s, heap* h, const spvp_module* m);

// The literal of a constant, or of a case of an OpSwitch, that starts at an operand.
static inline uint64_t literal_at(const spvp_module* m, spvp_inst inst, uint32_t index,
                                  uint32_t width) {
  uint64_t high = width > 32 ? spvp_operand(m, inst, index + 1) : 0;
  return spvp_truncate(high << 32 | spvp_operand(m, inst, index), width);
}

#endif
