// Statistics of paired measurements, kept in constant memory.
#ifndef CORE_CLI_METRICS_PAIRED_H
#define CORE_CLI_METRICS_PAIRED_H

#include <stdbool.h>
#include <stdint.h>

typedef struct moments {
  uint32_t count;
  double mean, squares;  // the sum of the squared deviations from the mean
} moments;

// A zeroed one has no pairs.
typedef struct paired {
  moments differences, log_ratios;
} paired;

// An estimate and its 95% interval. What cannot be known is NaN, as the interval is for one pair.
typedef struct estimate {
  double value, low, high;
} estimate;

typedef enum trend { TREND_UNCLEAR, TREND_DOWN, TREND_UP } trend;

void paired_add(paired* p, double before, double after);

// The mean of after - before.
estimate paired_difference(const paired* p);
// The geometric mean of after / before. A pair that holds a zero has 1 added to both, and with any
// negative value there is no such mean.
estimate paired_ratio(const paired* p);

// Where the whole interval of the ratio lies, beyond a `margin` such as 0.01 around 1. Without a
// ratio, where that of the difference lies.
trend paired_trend(const paired* p, double margin);

// The 97.5th percentile of Student's t. `degrees` is at least 1.
double student_t_975(uint32_t degrees);

#endif
