// The most scalars that are live at once in any function that can run.
#include "plugins/metrics/metrics.h"

double estimate_live_values(spvp_module* m) {
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  const spvp_liveness* live = spvp_get_liveness(m);
  uint32_t most = 0;
  spvp_foreach (calls->order, function) {
    uint32_t peak = spvp_live_scalars(live, function);
    if (peak > most && spvp_function_is(calls, function, SPVP_CALLED_FROM_ENTRY)) most = peak;
  }
  return most;
}
