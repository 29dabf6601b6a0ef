// A quick sample of the differential run: generated programs keep their results under spvpass.
#include <gtest/gtest.h>

#include <sstream>

#include "tests/oracle/differential.h"

namespace oracle {
namespace {

void ExpectSameResults(uint64_t first_seed, int programs, bool exact_floats) {
  Settings settings;
  settings.first_seed = first_seed;
  settings.last_seed = first_seed + programs - 1;
  settings.exact_floats = exact_floats;
  settings.variants = {{Variant::kPipeline, {"performance"}},
                       {Variant::kPipeline, {"size"}},
                       {Variant::kRandomOrder, {}}};
  settings.spvpass = "stage/bin/spvpass";
  settings.repeat = {"tools/bazel", "run",     "//tests/oracle:differential",
                     "--",          "--float", exact_floats ? "exact" : "relaxed"};
  std::ostringstream report;
  const Totals totals = RunDifferential(settings, report);
  EXPECT_EQ(totals.findings[Finding::kNone], programs * static_cast<int>(settings.variants.size()))
      << report.str();
}

TEST(Sample, RelaxedFloats) { ExpectSameResults(0, 24, false); }

TEST(Sample, ExactFloats) { ExpectSameResults(24, 8, true); }

}  // namespace
}  // namespace oracle
