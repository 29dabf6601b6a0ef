// The loop over seeds and variants, and the report.
#include "tests/oracle/differential.h"

#include "tests/oracle/shrink.h"

namespace oracle {
namespace {

constexpr const char* kFindingNames[Finding::kKindCount] = {
    "agreed", "mismatched", "failed", "invalid", "driver-failed", "debug-dependent"};
constexpr const char* kDebugNames[] = {"", " with -g", " with -gVS"};

Strings Arguments(const Variant& variant) {
  if (variant.kind == Variant::kFuzz)
    return {"--fuzz", "1", "--fuzz-flags", Join(variant.words, " ")};
  if (variant.kind == Variant::kCommand) return {"--command", Join(variant.words, " ")};
  return {variant.kind == Variant::kPipeline ? "--pipeline" : "--passes", Join(variant.words, ",")};
}

class Campaign {
 public:
  Campaign(const Settings& settings, std::ostream& report)
      : settings_(settings),
        report_(report),
        runner_(settings.driver),
        optimiser_(settings.spvpass, settings.exact_floats, settings.fast_floats) {}

  Totals Run() {
    for (uint64_t seed = settings_.first_seed;; seed++) {
      CheckSeed(seed);
      if (seed >= settings_.last_seed) break;
    }
    report_ << "ran " << totals_.ran << ", skipped " << totals_.skipped;
    for (size_t kind = Finding::kMismatch; kind < Finding::kKindCount; kind++) {
      report_ << ", " << kFindingNames[kind] << " " << totals_.findings[kind];
    }
    report_ << " (" << totals_.driver_runs << " driver runs)" << std::endl;
    return totals_;
  }

 private:
  void CheckSeed(uint64_t seed) {
    const Program program = ProgramFor(settings_, seed);
    Checker checker(program, runner_, optimiser_);
    if (!checker.SkipReason().empty()) {
      totals_.skipped++;
      report_ << "seed " << seed << ": skipped: " << checker.SkipReason() << std::endl;
      return;
    }
    totals_.ran++;
    for (size_t i = 0; i < settings_.variants.size(); i++) {
      const Variant variant = optimiser_.Resolve(settings_.variants[i], seed * 1000 + i);
      Finding finding = checker.Check(variant, DebugInfo::kNone, false);
      for (const DebugInfo debug : settings_.debug) {
        if (finding.kind == Finding::kNone)
          finding = checker.Check(variant, debug, settings_.same_code);
      }
      totals_.findings[finding.kind]++;
      if (finding.kind == Finding::kNone) continue;
      const Strings culprits = checker.Bisect(variant, finding);
      Describe(seed, variant, finding, culprits);
      if (!settings_.folder.empty()) {
        Save(std::to_string(seed) + "-" + std::to_string(i), program,
             culprits.empty() ? variant : Variant{Variant::kPasses, culprits}, finding);
      }
    }
    totals_.driver_runs += checker.DriverRuns();
  }

  void Describe(uint64_t seed, const Variant& variant, const Finding& finding,
                const Strings& culprits) {
    const std::string arguments = QuoteCommand(Arguments(variant));
    report_ << "seed " << seed << kDebugNames[static_cast<int>(finding.debug)] << ", " << arguments
            << ": " << kFindingNames[finding.kind] << ": "
            << Join(Split(finding.detail, '\n'), "\n    ") << "\n";
    if (!culprits.empty()) {
      report_ << "  first after: " << culprits.back() << " (--passes " << Join(culprits, ",")
              << ")\n";
    }
    report_ << "  repeat: " << QuoteCommand(settings_.repeat) << " --seeds " << seed << " "
            << arguments << std::endl;
  }

  void Save(const std::string& name, const Program& program, const Variant& variant,
            const Finding& finding) {
    const std::filesystem::path folder = std::filesystem::absolute(settings_.folder) / name;
    std::filesystem::create_directories(folder);
    const auto check = [&](const Program& candidate) {
      Checker checker(candidate, runner_, optimiser_);
      return checker.SkipReason().empty() ? checker.Check(variant, finding.debug, true) : Finding{};
    };
    const auto write = [&](const std::string& stem, const Program& saved, const Finding& found) {
      WriteText(folder / (stem + SourceExtension(saved)), saved.source);
      WriteModule(folder / (stem + ".spv"), found.input);
      if (!found.output.empty()) WriteModule(folder / (stem + ".out.spv"), found.output);
    };
    write("program", program, finding);
    if (settings_.shrink) {
      const Program small =
          Shrink(program, [&](const Program& each) { return check(each).kind == finding.kind; });
      write("shrunk", small, check(small));
    }
    report_ << "  saved: " << folder.string() << std::endl;
  }

  const Settings& settings_;
  std::ostream& report_;
  Runner runner_;
  Optimiser optimiser_;
  Totals totals_;
};

}  // namespace

int Totals::Faults() const {
  return findings[Finding::kMismatch] + findings[Finding::kFailure] + findings[Finding::kInvalid] +
         findings[Finding::kDebugChangesCode];
}

Program ProgramFor(const Settings& settings, uint64_t seed) {
  Program program =
      GenerateProgram(seed, settings.exact_floats ? Floats::kArbitrary : Floats::kDyadic);
  if (settings.default_spec_constants) program.job.spec_values.clear();
  return program;
}

Totals RunDifferential(const Settings& settings, std::ostream& report) {
  return Campaign(settings, report).Run();
}

}  // namespace oracle
