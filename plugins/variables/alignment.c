// Works out what the Aligned operand of an access may still say when the access or its variable is
// taken apart.
#include "variables.h"

// What every layout but a packed one gives a value of the type.
static uint32_t scalar_alignment(const spvp_module* m, spvp_type type) {
  uint32_t bytes = spvp_width(m, type) / 8;
  return bytes ? bytes : 1;
}

// The offset of the selected element, or else a number that divides it.
static uint32_t offset_factor(const spvp_module* m, spvp_path_step step) {
  spvp_inst offset = spvp_member_decoration(m, step.type, step.literal, SpvDecorationOffset);
  if (offset) return spvp_decoration_value(m, offset);
  uint32_t stride = spvp_decorated_value(m, step.type, SpvDecorationArrayStride, 0);
  return stride ? step.literal * stride : scalar_alignment(m, spvp_step_result(m, step));
}

uint32_t alignment_of_part(const spvp_module* m, spvp_inst chain, uint32_t alignment) {
  spvp_foreach_step (m, chain, step) {
    if (spvp_decoration(m, step.type, SpvDecorationCPacked)) return 1;
    if (alignment) alignment |= offset_factor(m, step);
  }
  // The lowest bit is the largest power of two that divides the alignment and all the offsets.
  return alignment & -alignment;
}

uint32_t certain_alignment(const spvp_module* m, spvp_inst pointer) {
  for (spvp_inst chain = pointer; spvp_is_access_chain(m, chain);
       chain = spvp_chain_base(m, chain)) {
    if (alignment_of_part(m, chain, 0) == 1) return 1;
  }
  return scalar_alignment(m, spvp_pointee_of(m, pointer));
}
