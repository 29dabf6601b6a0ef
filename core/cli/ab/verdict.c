// Judges the sums of an experiment: whether a variant is better or worse, and by how much.
#include <math.h>

#include "core/cli/ab/internal.h"

// On a noisy metric, a difference must be a larger share than this to get a verdict.
static const double noise_margin = 0.01;

static trend trend_of(const metric_tally* tally) {
  return paired_trend(&tally->pairs, tally->is_noisy ? noise_margin : 0);
}

static trend bad_trend(const metric* m) { return m->higher_is_better ? TREND_DOWN : TREND_UP; }

// How much worse the total is, in percent.
static double total_loss(const experiment* x, uint32_t variant, uint32_t metric) {
  return ab_change(x, variant, metric) * (ab_metric(x, metric)->higher_is_better ? -1 : 1);
}

const char* ab_verdict(const experiment* x, uint32_t variant, uint32_t metric) {
  const metric_tally* tally = &x->variants.items[variant].metrics[metric];
  if (isnan(ab_change(x, variant, metric))) return "not measured";
  if (trend_of(tally) == TREND_UNCLEAR) return "no clear difference";
  bool is_worse = trend_of(tally) == bad_trend(ab_metric(x, metric));
  double dissent = total_loss(x, variant, metric) * (is_worse ? -1 : 1);
  if (dissent > (tally->is_noisy ? 100 * AB_MODULE_NOISE_MARGIN : 0)) return "mixed";
  return is_worse ? "worse" : "better";
}

double ab_change(const experiment* x, uint32_t variant, uint32_t metric) {
  return percent_change(x->variants.items[0].metrics[metric].total,
                        x->variants.items[variant].metrics[metric].total);
}

bool ab_regresses(const experiment* x, uint32_t variant, uint32_t metric, double percent) {
  const metric_tally* tally = &x->variants.items[variant].metrics[metric];
  trend bad = bad_trend(ab_metric(x, metric));
  estimate difference = paired_difference(&tally->pairs);
  // On a very small corpus no confidence interval excludes zero, so it also counts if every module
  // was hurt.
  bool is_real = !tally->is_noisy || trend_of(tally) == bad ||
                 (bad == TREND_UP ? difference.low > 0 : difference.high < 0) ||
                 tally->hurt == tally->modules;
  return is_real && total_loss(x, variant, metric) > percent;
}
