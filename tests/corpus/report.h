// Sums the checker's outcomes over a folder. Each function prints its figures and says whether they
// are within the limits.
#ifndef TESTS_CORPUS_REPORT_H
#define TESTS_CORPUS_REPORT_H

#include "tests/corpus/checks.h"

namespace corpus {

struct Result {
  const Module* module;
  Outcome outcome;
};

// A negative limit is none.
struct SizeLimits {
  double instructions = -1;  // the geometric mean of the ratios
  double worse = -1;         // the share of modules with a ratio above 1.05
  double bytes = -1;         // the ratio of the totals
  unsigned listed = 10;      // how many of the worst modules to print
};

// Against the manifest's columns, over the Vulkan modules that have them.
bool ReportSizes(const std::vector<Result>& results, const SizeLimits& limits);

// Against spirv-opt's output.
bool ReportLoads(const std::vector<Result>& results);
bool ReportNames(const std::vector<Result>& results, unsigned listed);

// The interpreter's. False if it decided nothing.
bool ReportVerdicts(const std::vector<Result>& results);

// How many outputs each consumer took. False if it took none, as then nothing was checked.
bool ReportCross(const std::vector<Result>& results);
bool ReportNaga(const std::vector<Result>& results);

}  // namespace corpus

#endif
