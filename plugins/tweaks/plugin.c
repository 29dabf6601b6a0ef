// The passes that stand in for what a driver's compiler does badly. No shipped pipeline runs them.
#include "plugins/tweaks/passes.h"

static spvp_status remove_dont_inline(spvp_module* m) {
  spvp_foreach_function (m, function) {
    uint32_t control = spvp_function_control(m, function) & ~SpvFunctionControlDontInlineMask;
    spvp_set_operand(m, function, SPVP_FUNCTION_CONTROL, control);
  }
  return SPVP_OK;
}

static const spvp_pass passes[] = {
    {.name = "strength-reduction",
     .summary = "Turns products, unsigned quotients and remainders by powers of two into bit work.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = reduce_strength,
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "ccp", "It needs a factor or a divisor that is a constant."})},
    {.name = "code-sink",
     .summary = "Moves access chains and loads of unchanging memory down to their uses.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = sink_code,
     .preferences = SPVP_PREFER({SPVP_AFTER, "redundancy-elimination loop-invariant-code-motion",
                                 "That pass can move the same loads up again."})},
    {.name = "workaround-1209",
     .summary = "Turns OpUnreachable in a loop into a break, for drivers that fail on it.",
     .flags = SPVP_PASS_REORDERABLE,
     .run_function = break_instead_of_unreachable,
     .preferences = SPVP_PREFER({SPVP_AFTER, "eliminate-dead-branches simplify-cfg",
                                 "That pass can make new OpUnreachable."})},
    {.name = "remove-dont-inline",
     .summary = "Takes the DontInline hint off every function.",
     .flags = SPVP_PASS_REORDERABLE,
     .run = remove_dont_inline,
     .invalidates = "inlined",
     .preferences = SPVP_PREFER({SPVP_BEFORE, "inlined", "Inlining obeys the hint."})},
};

SPVP_PLUGIN(.name = "tweaks", .version = "1.0", .passes = SPVP_ARRAY(passes));
