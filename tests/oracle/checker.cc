// Compiles, optimises, validates, runs and compares.
#include "tests/oracle/checker.h"

#include "tests/oracle/module.h"

namespace oracle {

Checker::Checker(const Program& program, Runner& runner, Optimiser& optimiser, Consumer* consumer)
    : program_(program), runner_(runner), optimiser_(optimiser), consumer_(consumer) {
  const Words& original = Input(DebugInfo::kNone);
  if (original.empty()) {
    const std::string log = Compile(program).log;
    skip_reason_ = log.empty() ? "glslang's module is invalid: " +
                                     Validate(Compile(program).module, program.vulkan_minor)
                               : "it does not compile: " + log;
    return;
  }
  expected_ = OutcomeOf(original);
  skip_reason_ = expected_.error;
  if (!skip_reason_.empty() || consumer_ == nullptr) return;
  const auto [kind, detail] = JudgeConsumed(original);
  if (kind != Finding::kNone) skip_reason_ = "the consumer gets the original wrong: " + detail;
}

// Empty when glslang gives no valid module.
const Words& Checker::Input(DebugInfo debug) {
  const auto [entry, is_new] = inputs_.try_emplace(debug);
  if (is_new) {
    const Words module = Compile(program_, debug).module;
    if (Validate(module, program_.vulkan_minor).empty()) entry->second = module;
  }
  return entry->second;
}

const Outcome& Checker::OutcomeOf(const Words& module) {
  const auto [entry, is_new] = outcomes_.try_emplace(CodeOf(module));
  if (is_new) entry->second = Observe(runner_, program_, module);
  return entry->second;
}

Checker::Verdict Checker::JudgeConsumed(const Words& module) {
  const auto [entry, is_new] = consumed_.try_emplace(module);
  if (is_new) entry->second = consumer_->Observe(program_, module);
  const Outcome& outcome = entry->second;
  if (!outcome.error.empty()) return {Finding::kRefused, outcome.error};
  const std::string difference = FirstDifference(expected_, outcome);
  return {difference.empty() ? Finding::kNone : Finding::kMistranslated, difference};
}

Checker::Verdict Checker::Judge(const Words& input, const Optimised& optimised) {
  if (!optimised.error.empty()) return {Finding::kFailure, optimised.error};
  const std::string invalid = Validate(optimised.module, program_.vulkan_minor);
  if (!invalid.empty()) return {Finding::kInvalid, invalid};
  const Outcome& outcome = OutcomeOf(optimised.module);
  if (!outcome.error.empty()) return {Finding::kDriverFailure, outcome.error};
  const std::string difference = FirstDifference(expected_, outcome);
  if (!difference.empty()) return {Finding::kMismatch, difference};
  if (consumer_ == nullptr) return {Finding::kNone, ""};

  // A build with debug info may go wrong in the consumer though the plain one did not.
  Verdict verdict = JudgeConsumed(optimised.module);
  if (verdict.first != Finding::kNone && JudgeConsumed(input).first == Finding::kNone)
    return verdict;
  const std::string lost = consumer_->LostLanguage(input, optimised.module);
  return {lost.empty() ? Finding::kNone : Finding::kRefused, lost};
}

Finding Checker::Check(const Variant& variant, DebugInfo debug, bool same_code) {
  const Words& input = Input(debug);
  if (input.empty()) return {};
  const Optimised optimised = optimiser_.Run(variant, input);
  const auto [kind, detail] = Judge(input, optimised);
  Finding finding = {kind, detail, debug, input, optimised.module};
  // What the fuzzer picks depends on the constants that debug info brings.
  same_code &= variant.kind != Variant::kFuzz;
  if (kind != Finding::kNone || !same_code || debug == DebugInfo::kNone) return finding;

  // Not the plain build: glslang orders variables differently there, and the output may follow.
  const Optimised plain = optimiser_.Run(variant, StripDebugInfo(input));
  if (!plain.error.empty() || CodeOf(optimised.module) != CodeOf(plain.module)) {
    finding.kind = Finding::kDebugChangesCode;
    finding.detail = "the code differs from that without debug info";
  }
  return finding;
}

Strings Checker::Bisect(const Variant& variant, const Finding& finding) {
  const Strings passes = optimiser_.PassesRun(variant, finding.input);
  const auto start = [&](size_t count) {
    return Strings(passes.begin(), passes.begin() + static_cast<ptrdiff_t>(count));
  };
  const auto fails = [&](size_t count) {
    return Check({Variant::kPasses, start(count)}, finding.debug, true).kind == finding.kind;
  };
  if (passes.empty() || !fails(passes.size())) return {};
  size_t good = 0;
  size_t bad = passes.size();
  while (bad - good > 1) {
    const size_t middle = (good + bad) / 2;
    (fails(middle) ? bad : good) = middle;
  }
  return start(bad);
}

}  // namespace oracle
