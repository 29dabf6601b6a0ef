// Checks optimisers against a range of generated programs, and reports what it finds.
#ifndef TESTS_ORACLE_DIFFERENTIAL_H_
#define TESTS_ORACLE_DIFFERENTIAL_H_

#include <array>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "tests/oracle/checker.h"

namespace oracle {

struct Settings {
  uint64_t first_seed = 0;
  uint64_t last_seed = 99;
  Profile profile = Profile::kFull;
  Strings files;  // Compute shaders to check in place of the seeds, unless empty.
  std::vector<Variant> variants;
  std::optional<Consumer::Kind> through;
  bool exact_floats = false;  // Arbitrary floats, and `float: exact` for spvpass.
  bool fast_floats = false;   // `float: fast` for spvpass.
  std::vector<DebugInfo> debug = {DebugInfo::kLines, DebugInfo::kNonSemantic};  // Besides none.
  bool same_code = true;
  bool default_spec_constants = false;
  bool shrink = false;
  std::string spvpass;
  Driver driver = {LAVAPIPE_MANIFEST};
  std::string folder;  // Where findings are saved; nowhere when empty.
  Strings repeat;      // A command to repeat a finding, less its seed and variant.
};

struct Totals {
  int ran = 0;
  int skipped = 0;
  int driver_runs = 0;
  std::array<int, Finding::kKindCount> findings = {};  // Pairs of a program and a variant.

  // What the optimiser has to answer for: a driver's failure on a valid module is not among it.
  int Faults() const;
};

Program ProgramFor(const Settings& settings, uint64_t seed);

// Prints a paragraph per finding or skipped program, and a last line of totals.
Totals RunDifferential(const Settings& settings, std::ostream& report);

}  // namespace oracle

#endif  // TESTS_ORACLE_DIFFERENTIAL_H_
