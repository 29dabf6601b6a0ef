// A private instruction whose definition never returns.
#include <spvpass/spvpass.h>

static bool spin(const spvp_calculator* c, spvp_numbers* result) {
  (void)result;
  for (volatile bool goes_on = c; goes_on;) continue;
  return false;
}

static const spvp_instruction opcodes[] = {{.name = "OpSpinACME",
                                            .number = 60100,
                                            .behavior = SPVP_BEHAVIOR_PURE,
                                            .operands = "IdResultType IdResult",
                                            .compute = spin}};
static const spvp_extension grammar[] = {{.opcodes = SPVP_ARRAY(opcodes)}};

SPVP_PLUGIN(.name = "endless", .grammar = SPVP_ARRAY(grammar));
