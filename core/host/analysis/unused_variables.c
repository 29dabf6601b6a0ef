// Which variables have an effect although no code uses them.
#include "core/host/analysis/locations.h"
#include "core/host/analysis/semantics.h"

static bool is_initialised(const spvp_module* m, spvp_inst variable) {
  return spvp_operand(m, variable, spvp_opcode(m, variable) == SpvOpVariable ? 1 : 2);
}

bool analysis_matters_unused(const spvp_module* m, spvp_inst variable) {
  if (variable >= m->handle_bound) return true;
  switch (spvp_operand(m, variable, 0)) {
    case SpvStorageClassInput:
      // A passthrough geometry shader copies such an input to its output without reading it.
      return spvp_turns_on_sample_shading(m, variable) ||
             analysis_variable_has(m, variable, SpvDecorationPassthroughNV);
    case SpvStorageClassOutput:
      // The stride of a transform feedback buffer may be stated on any of its outputs.
      return is_initialised(m, variable) ||
             analysis_variable_has(m, variable, SpvDecorationXfbStride) ||
             analysis_variable_has(m, variable, SpvDecorationOffset);
    case SpvStorageClassWorkgroup:
      // All workgroup blocks are views of one memory, so the initialiser of one clears the others.
      return is_initialised(m, variable) && analysis_variable_has(m, variable, SpvDecorationBlock);
    case SpvStorageClassNodePayloadAMDX:
      // It declares what the node of an execution graph receives.
      return true;
    default:
      return spvp_is_named_by_location(m, variable);
  }
}
