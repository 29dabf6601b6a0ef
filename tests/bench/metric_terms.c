// A plugin whose metrics are the unweighted terms of `cost` and `live-values`, for fit_metrics.py.
#include "plugins/metrics/metrics.h"
#include "plugins/metrics/terms.h"

// Metrics are measured in order, so the first term computes them all.
static double term_sum(spvp_module* m, term which) {
  static double sums[TERM_COUNT];
  if (!which) sum_terms(m, sums);
  return sums[which];
}

#define MEASURE_TERM(name, weight) \
  static double measure_##name(spvp_module* m) { return term_sum(m, TERM_##name); }
COST_TERMS(MEASURE_TERM)

#define LIST_TERM(term, weight) {.name = "term-" #term, .measure = measure_##term},
static const spvp_metric metrics[] = {{.name = "live-scalars", .measure = count_live_scalars},
                                      COST_TERMS(LIST_TERM)};

SPVP_PLUGIN(.name = "metric-terms", .metrics = SPVP_ARRAY(metrics));
