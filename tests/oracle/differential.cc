// The loop over seeds and variants, and the report.
#include "tests/oracle/differential.h"

#include <memory>

#include "tests/oracle/shader_file.h"
#include "tests/oracle/shrink.h"

namespace oracle {
namespace {

constexpr const char* kFindingNames[Finding::kKindCount] = {
    "agreed",        "mismatched",      "failed",        "invalid",
    "driver-failed", "debug-dependent", "mistranslated", "refused"};
constexpr const char* kDebugNames[] = {"", " with -g", " with -gVS"};

Strings Arguments(const Variant& variant) {
  if (variant.kind == Variant::kFuzz)
    return {"--fuzz", "1", "--fuzz-flags", Join(variant.words, " ")};
  if (variant.kind == Variant::kCommand) return {"--command", Join(variant.words, " ")};
  return {variant.kind == Variant::kPipeline ? "--pipeline" : "--passes", Join(variant.words, ",")};
}

// A program to check, and how the report refers to it.
struct Subject {
  Program program;
  uint64_t seed;      // For the variants that are drawn at random.
  std::string title;  // Starts its lines in the report.
  std::string stem;   // Starts the names of its saved findings.
  Strings arguments;  // Select it on the command line.
};

class Campaign {
 public:
  Campaign(const Settings& settings, std::ostream& report)
      : settings_(settings),
        report_(report),
        runner_(settings.driver),
        optimiser_(settings.spvpass, settings.exact_floats, settings.fast_floats) {
    if (settings.through)
      consumer_ = std::make_unique<Consumer>(*settings.through, settings.driver);
  }

  Totals Run() {
    settings_.files.empty() ? CheckSeeds() : CheckFiles();
    report_ << "ran " << totals_.ran << ", skipped " << totals_.skipped;
    for (size_t kind = Finding::kMismatch; kind < Finding::kKindCount; kind++) {
      report_ << ", " << kFindingNames[kind] << " " << totals_.findings[kind];
    }
    report_ << " (" << totals_.driver_runs << " driver runs)" << std::endl;
    return totals_;
  }

 private:
  void CheckSeeds() {
    for (uint64_t seed = settings_.first_seed;; seed++) {
      const std::string number = std::to_string(seed);
      Check({ProgramFor(settings_, seed), seed, "seed " + number, number, {"--seeds", number}});
      if (seed >= settings_.last_seed) break;
    }
  }

  void CheckFiles() {
    for (const std::string& path : settings_.files) {
      Check({LoadProgram(path), 0, path, std::filesystem::path(path).stem(), {path}});
    }
  }

  void Check(const Subject& subject) {
    Checker checker(subject.program, runner_, optimiser_, consumer_.get());
    if (!checker.SkipReason().empty()) {
      totals_.skipped++;
      report_ << subject.title << ": skipped: " << checker.SkipReason() << std::endl;
      return;
    }
    totals_.ran++;
    for (size_t i = 0; i < settings_.variants.size(); i++) {
      const Variant variant = optimiser_.Resolve(settings_.variants[i], subject.seed * 1000 + i);
      Finding finding = checker.Check(variant, DebugInfo::kNone, false);
      for (const DebugInfo debug : settings_.debug) {
        if (finding.kind == Finding::kNone)
          finding = checker.Check(variant, debug, settings_.same_code);
      }
      totals_.findings[finding.kind]++;
      if (finding.kind == Finding::kNone) continue;
      const Strings culprits = checker.Bisect(variant, finding);
      Describe(subject, variant, finding, culprits);
      if (!settings_.folder.empty()) {
        Save(subject.stem + "-" + std::to_string(i), subject.program,
             culprits.empty() ? variant : Variant{Variant::kPasses, culprits}, finding);
      }
    }
    totals_.driver_runs += checker.DriverRuns();
  }

  void Describe(const Subject& subject, const Variant& variant, const Finding& finding,
                const Strings& culprits) {
    const std::string arguments = QuoteCommand(Arguments(variant));
    report_ << subject.title << kDebugNames[static_cast<int>(finding.debug)] << ", " << arguments
            << ": " << kFindingNames[finding.kind] << ": "
            << Join(Split(finding.detail, '\n'), "\n    ") << "\n";
    if (!culprits.empty()) {
      report_ << "  first after: " << culprits.back() << " (--passes " << Join(culprits, ",")
              << ")\n";
    }
    report_ << "  repeat: " << QuoteCommand(settings_.repeat) << " "
            << QuoteCommand(subject.arguments) << " " << arguments << std::endl;
  }

  void Save(const std::string& name, const Program& program, const Variant& variant,
            const Finding& finding) {
    const std::filesystem::path folder = std::filesystem::absolute(settings_.folder) / name;
    std::filesystem::create_directories(folder);
    const auto check = [&](const Program& candidate) {
      Checker checker(candidate, runner_, optimiser_, consumer_.get());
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
  std::unique_ptr<Consumer> consumer_;  // Null unless modules go through one.
  Totals totals_;
};

}  // namespace

int Totals::Faults() const {
  return findings[Finding::kMismatch] + findings[Finding::kFailure] + findings[Finding::kInvalid] +
         findings[Finding::kDebugChangesCode] + findings[Finding::kMistranslated] +
         findings[Finding::kRefused];
}

Program ProgramFor(const Settings& settings, uint64_t seed) {
  Program program = GenerateProgram(
      seed, settings.exact_floats ? Floats::kArbitrary : Floats::kDyadic, settings.profile);
  if (settings.default_spec_constants) program.job.spec_values.clear();
  return program;
}

Totals RunDifferential(const Settings& settings, std::ostream& report) {
  return Campaign(settings, report).Run();
}

}  // namespace oracle
