// Finds the functions that fit a target's registers alone, but not together with a caller's values.
//
// A driver that keeps such a call saves the caller's values once, around it. With the body inlined,
// it has to find room for them throughout. A driver that inlines everything loses nothing.
#include "plugins/inline/functions.h"

// Saving registers around a function that is shorter than this costs more than its spills could.
enum { LONG_FUNCTION = 32 };

static bool is_long(const spvp_module* m, spvp_function function) {
  uint32_t count = 0;
  spvp_foreach_inst (m, function, inst) {
    if (++count == LONG_FUNCTION) return true;
  }
  return false;
}

bool would_exceed_registers(spvp_module* m, spvp_function function, uint32_t registers) {
  const spvp_liveness* live = spvp_get_liveness(m);
  uint64_t own = spvp_live_scalars(live, function);
  if (own > registers || !is_long(m, function)) return false;
  spvp_foreach_user (m, function, call) {
    if (spvp_opcode(m, call) != SpvOpFunctionCall) continue;
    spvp_inst next = spvp_next(m, call);
    uint32_t across = spvp_live_scalars(live, next);
    if (spvp_is_live_before(live, call, next)) across -= spvp_value_scalars(live, call);
    if (across <= registers && across + own > registers) return true;
  }
  return false;
}
