// The programs that read an optimiser's output on its way to a driver. They have faults of their
// own, which valid SPIR-V of an unusual shape can set off.
#ifndef TESTS_ORACLE_CONSUMER_H_
#define TESTS_ORACLE_CONSUMER_H_

#include <string>

#include "tests/oracle/program.h"
#include "tests/oracle/runner.h"

namespace oracle {

class Consumer {
 public:
  enum Kind { kSpirvCross, kNaga };

  // Throws std::runtime_error if the consumer is not installed.
  Consumer(Kind kind, Driver driver);

  // Runs what the consumer makes of a module that should behave as the program does.
  Outcome Observe(const Program& program, const Words& module);

  // Why `optimised` cannot be translated to a language that is not run, though `original` can;
  // empty when there is no such language.
  std::string LostLanguage(const Words& original, const Words& optimised) const;

 private:
  Kind kind_;
  Runner runner_;
};

// Says whether naga reads and validates modules of any stage, without running them.
class NagaValidator {
 public:
  NagaValidator() : runner_({.icd = LAVAPIPE_MANIFEST, .through_naga = true}) {}

  // Why naga refuses the module; empty when it accepts it.
  std::string Refusal(const Words& module) {
    return runner_.Run(module, {.only_validate = true}).error;
  }

 private:
  Runner runner_;
};

}  // namespace oracle

#endif  // TESTS_ORACLE_CONSUMER_H_
