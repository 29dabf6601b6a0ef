// Decides whether an optimiser treated one program rightly.
#ifndef TESTS_ORACLE_CHECKER_H_
#define TESTS_ORACLE_CHECKER_H_

#include <map>
#include <string>
#include <utility>

#include "tests/oracle/consumer.h"
#include "tests/oracle/optimiser.h"
#include "tests/oracle/program.h"

namespace oracle {

struct Finding {
  enum Kind {
    kNone,
    kMismatch,       // The output computes something else.
    kFailure,        // The optimiser failed, crashed or hung.
    kInvalid,        // spirv-val refuses the output.
    kDriverFailure,  // The output is valid, but the driver crashed, hung or refused it.
    kDebugChangesCode,
    kMistranslated,  // The output is right, but what the consumer makes of it computes something
                     // else.
    kRefused,        // The output is right, but the consumer makes nothing of it that runs.
    kKindCount,
  };
  Kind kind = kNone;
  std::string detail = {};
  DebugInfo debug = DebugInfo::kNone;
  Words input = {};
  Words output = {};
};

class Checker {
 public:
  // Compiles the program and runs it. Unless `consumer` is null, every module also runs through it.
  Checker(const Program& program, Runner& runner, Optimiser& optimiser, Consumer* consumer);

  // Why the original cannot serve as a reference; empty when it can.
  const std::string& SkipReason() const { return skip_reason_; }

  // Optimises the program as compiled with `debug`. With `same_code`, the output must also be the
  // code that the same module gives once stripped of debug info.
  Finding Check(const Variant& variant, DebugInfo debug, bool same_code);

  // The shortest start of the variant's passes that gives the same kind of finding; none if the
  // passes are unknown or do not repeat it as a plain list.
  Strings Bisect(const Variant& variant, const Finding& finding);

  int DriverRuns() const { return static_cast<int>(outcomes_.size() + consumed_.size()); }

 private:
  const Words& Input(DebugInfo debug);
  const Outcome& OutcomeOf(const Words& module);
  using Verdict = std::pair<Finding::Kind, std::string>;
  Verdict Judge(const Words& input, const Optimised& optimised);
  Verdict JudgeConsumed(const Words& module);

  const Program& program_;
  Runner& runner_;
  Optimiser& optimiser_;
  Consumer* consumer_;
  std::string skip_reason_;
  Outcome expected_;
  std::map<DebugInfo, Words> inputs_;
  std::map<Words, Outcome> outcomes_;  // By CodeOf, so the driver sees no code twice.
  std::map<Words, Outcome> consumed_;  // By the whole module, as consumers read debug info too.
};

}  // namespace oracle

#endif  // TESTS_ORACLE_CHECKER_H_
