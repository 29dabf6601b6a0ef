// The optimisers under test, each reached through its command line.
#ifndef TESTS_ORACLE_OPTIMISER_H_
#define TESTS_ORACLE_OPTIMISER_H_

#include <string>
#include <utility>

#include "tests/oracle/process.h"

namespace oracle {

struct Variant {
  enum Kind {
    kPipeline,     // `words` holds its name or path.
    kPasses,       // `words` holds them in order.
    kRandomOrder,  // `words` holds the passes to draw from; every optimising one when empty.
    kCommand,      // `words` holds any command, with {in} and {out} among its arguments.
    kFuzz,         // `words` holds flags for `spvpass fuzz`.
  };
  Kind kind;
  Strings words;
};

struct Optimised {
  Words module;
  std::string error;  // Empty on success.
};

class Optimiser {
 public:
  Optimiser(std::string spvpass, bool exact_floats, bool fast_floats = false)
      : spvpass_(std::move(spvpass)),
        floats_(exact_floats  ? "exact"
                : fast_floats ? "fast"
                              : "") {}

  // Turns a random order into the list of passes for this seed, and gives fuzzing a seed.
  Variant Resolve(const Variant& variant, uint64_t seed);

  Optimised Run(const Variant& variant, const Words& module);

  // The passes that the variant runs on the module, in order; none for fuzzing or a command.
  Strings PassesRun(const Variant& variant, const Words& module);

 private:
  Strings Command(const Variant& variant);
  Optimised RunOn(const Strings& command, const Words& module);
  const Strings& InstalledPasses();

  std::string spvpass_;
  std::string floats_;  // The pipeline's `float`; empty to leave it as it is.
  ScratchFolder scratch_;
  Strings installed_;
};

}  // namespace oracle

#endif  // TESTS_ORACLE_OPTIMISER_H_
