// Welford's running moments, and Student's paired interval.
#include "core/cli/metrics/paired.h"

#include <math.h>

#include "core/host/math/elementary.h"

double student_t_975(uint32_t degrees) {
  static const double exact[] = {12.706205, 4.302653, 3.182446, 2.776445, 2.570582,
                                 2.446912,  2.364624, 2.306004, 2.262157, 2.228139};
  if (degrees <= sizeof exact / sizeof *exact) return exact[degrees - 1];
  // Fisher's expansion about the normal percentile, in powers of 1 / degrees.
  const double z = 1.959963985, s = z * z, n = degrees;
  const double g1 = (s + 1) / 4, g2 = ((5 * s + 16) * s + 3) / 96;
  const double g3 = (((3 * s + 19) * s + 17) * s - 15) / 384;
  const double g4 = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160;
  return z * (1 + (g1 + (g2 + (g3 + g4 / n) / n) / n) / n);
}

static void add(moments* m, double value) {
  double deviation = value - m->mean;
  m->mean += deviation / ++m->count;
  m->squares += deviation * (value - m->mean);
}

void paired_add(paired* p, double before, double after) {
  add(&p->differences, after - before);
  if (before < 0 || after < 0) return;
  double shift = before == 0 || after == 0;
  add(&p->log_ratios, math_log(after + shift) - math_log(before + shift));
}

static estimate mean_of(const moments* m) {
  if (m->count < 2) return (estimate){m->count ? m->mean : NAN, NAN, NAN};
  double reach = student_t_975(m->count - 1) * sqrt(m->squares / (m->count - 1) / m->count);
  return (estimate){m->mean, m->mean - reach, m->mean + reach};
}

estimate paired_difference(const paired* p) { return mean_of(&p->differences); }

estimate paired_ratio(const paired* p) {
  if (p->log_ratios.count != p->differences.count) return (estimate){NAN, NAN, NAN};
  estimate logs = mean_of(&p->log_ratios);
  return (estimate){math_exp(logs.value), math_exp(logs.low), math_exp(logs.high)};
}

trend paired_trend(const paired* p, double margin) {
  estimate e = paired_ratio(p);
  double top = 1 + margin, bottom = 1 / top;
  if (isnan(e.value)) {
    e = paired_difference(p);
    top = bottom = 0;
  }
  if (e.low > top) return TREND_UP;
  return e.high < bottom ? TREND_DOWN : TREND_UNCLEAR;
}
