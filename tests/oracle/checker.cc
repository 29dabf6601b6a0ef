// Compiles, optimises, validates, runs and compares.
#include "tests/oracle/checker.h"

#include "tests/oracle/module.h"

namespace oracle {

Checker::Checker(const Program& program, Runner& runner, Optimiser& optimiser)
    : program_(program), runner_(runner), optimiser_(optimiser) {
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

std::pair<Finding::Kind, std::string> Checker::Judge(const Optimised& optimised) {
  if (!optimised.error.empty()) return {Finding::kFailure, optimised.error};
  const std::string invalid = Validate(optimised.module, program_.vulkan_minor);
  if (!invalid.empty()) return {Finding::kInvalid, invalid};
  const Outcome& outcome = OutcomeOf(optimised.module);
  if (!outcome.error.empty()) return {Finding::kDriverFailure, outcome.error};
  const std::string difference = FirstDifference(expected_, outcome);
  return {difference.empty() ? Finding::kNone : Finding::kMismatch, difference};
}

Finding Checker::Check(const Variant& variant, DebugInfo debug, bool same_code) {
  const Words& input = Input(debug);
  if (input.empty()) return {};
  const Optimised optimised = optimiser_.Run(variant, input);
  const auto [kind, detail] = Judge(optimised);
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
