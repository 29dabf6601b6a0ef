// The metrics that `spvpass ab` always reports, in the order of its tables.
#include "plugins/metrics/metrics.h"

static double count_alu(spvp_module* m) { return count_work(m, WORK_ALU); }
static double count_memory(spvp_module* m) { return count_work(m, WORK_MEMORY); }
static double count_texture(spvp_module* m) { return count_work(m, WORK_TEXTURE); }
static double count_control_flow(spvp_module* m) { return count_work(m, WORK_CONTROL_FLOW); }

static const spvp_metric metrics[] = {
    {.name = "alu",
     .summary = "Arithmetic, logic, conversions and composite operations.",
     .measure = count_alu},
    {.name = "memory",
     .summary = "Loads, stores, copies, atomics and access chains.",
     .measure = count_memory},
    {.name = "texture",
     .summary = "Image samples, reads, writes and queries.",
     .measure = count_texture},
    {.name = "control-flow",
     .summary = "Branches, calls and returns.",
     .measure = count_control_flow},
    {.name = "cost",
     .summary = "An estimate of one invocation's work, weighted by loops and calls.",
     .measure = estimate_cost},
    {.name = "live-values",
     .summary = "An estimate of the vector registers, from the scalars that are live at once.",
     .measure = estimate_live_values},
};

SPVP_PLUGIN(.name = "metrics", .version = "1.0", .metrics = SPVP_ARRAY(metrics));
