// Compares this validator's verdicts with SPIRV-Tools' on mutants of a folder's valid modules.
#include <cstdio>
#include <fstream>
#include <map>

#include "tests/corpus/isolate.h"
#include "tests/corpus/modules.h"
#include "tests/corpus/peer.h"
#include "tests/validate/edits.h"
#include "tests/validate/mutants.h"

namespace validation {
namespace {

struct Settings {
  corpus::Selection selection;
  unsigned count = 10000;
  unsigned edits = 0;
  unsigned max_bytes = 65536;
  double required = 99.5;
  std::string keep;
};

struct Subject {
  corpus::Module module;
  corpus::Words words;
};

struct Outcome {
  enum { kUnfinished, kBothAccept, kBothReject, kMissed, kWronglyRejected, kPeerDied } verdict;
  const char* kind;
};

std::vector<Subject> LoadSubjects(const Settings& settings) {
  std::vector<Subject> subjects;
  for (const corpus::Module& module : corpus::ListModules(settings.selection)) {
    corpus::Words words = corpus::LoadWords(module);
    if (words.empty() || words.size() * sizeof(uint32_t) > settings.max_bytes) continue;
    if (!(module.valid ? *module.valid : corpus::Peer(module.target).Validate(words))) continue;
    std::string errors = Validate(words, OptionsFor(module.target));
    if (errors.empty()) {
      subjects.push_back({module, std::move(words)});
    } else {
      printf("left out, as it is rejected unchanged: %s\n", module.name.c_str());
    }
  }
  fflush(stdout);
  if (subjects.empty()) throw std::runtime_error("there is no valid module to mutate");
  return subjects;
}

void Tell(const char* what, size_t job, const Subject& subject, const char* kind,
          const std::string& message) {
  printf("%s\t%zu\t%s\t%s\t%s\t%s\n", what, job, subject.module.name.c_str(),
         subject.module.target.env.c_str(), kind, message.substr(0, message.find('\n')).c_str());
  fflush(stdout);
}

void TryMutant(const Settings& settings, const Subject& subject, size_t job, Outcome& outcome) {
  Mutant mutant = Mutate(subject.words, uint64_t{settings.selection.seed} << 32 | job);
  outcome.kind = mutant.kind;
  std::string errors = Validate(mutant.words, OptionsFor(subject.module.target));
  outcome.verdict = Outcome::kPeerDied;
  corpus::Peer peer(subject.module.target);
  bool is_valid = peer.Validate(mutant.words);
  if (is_valid == errors.empty()) {
    outcome.verdict = is_valid ? Outcome::kBothAccept : Outcome::kBothReject;
    return;
  }
  outcome.verdict = is_valid ? Outcome::kWronglyRejected : Outcome::kMissed;
  Tell(is_valid ? "rejected" : "missed", job, subject, mutant.kind,
       is_valid ? errors : peer.messages());
  if (settings.keep.empty()) return;
  std::ofstream(settings.keep + "/" + std::to_string(job) + ".spv", std::ios::binary)
      .write(reinterpret_cast<const char*>(mutant.words.data()),
             static_cast<std::streamsize>(mutant.words.size() * sizeof(uint32_t)));
}

bool RunMutants(const Settings& settings, const std::vector<Subject>& subjects) {
  corpus::SharedArray<Outcome> outcomes(settings.count);
  auto subject_of = [&](size_t job) -> const Subject& { return subjects[job % subjects.size()]; };
  bool crashed = false;
  corpus::RunIsolated(
      settings.count, {},
      [&](size_t job) { TryMutant(settings, subject_of(job), job, outcomes[job]); },
      [&](size_t job, const std::string& how) {
        bool is_ours = outcomes[job].verdict != Outcome::kPeerDied;
        crashed |= is_ours;
        Tell(is_ours ? "crashed" : "peer crashed", job, subject_of(job), "", how);
      });
  std::map<std::string, std::map<int, unsigned>> counts;
  for (size_t job = 0; job < settings.count; job++) {
    if (outcomes[job].kind) counts[outcomes[job].kind][outcomes[job].verdict]++;
  }
  unsigned agreed = 0;
  printf("%-20s %8s %8s %8s %8s\n", "kind", "valid", "invalid", "missed", "rejected");
  for (auto& [kind, n] : counts) {
    printf("%-20s %8u %8u %8u %8u\n", kind.c_str(), n[Outcome::kBothAccept],
           n[Outcome::kBothReject], n[Outcome::kMissed], n[Outcome::kWronglyRejected]);
    agreed += n[Outcome::kBothAccept] + n[Outcome::kBothReject];
  }
  double share = 100.0 * agreed / settings.count;
  printf("same verdict: %u of %u (%.2f%%)\n", agreed, settings.count, share);
  return !crashed && share >= settings.required;
}

bool RunEdits(const Settings& settings, const std::vector<Subject>& subjects) {
  corpus::SharedArray<bool> agrees(subjects.size());
  corpus::RunIsolated(
      subjects.size(), {},
      [&](size_t job) {
        const Subject& subject = subjects[job];
        EditTally tally = TryEdits(subject.words, OptionsFor(subject.module.target),
                                   uint64_t{settings.selection.seed} << 32 | job, settings.edits);
        agrees[job] = tally.disagreements.empty();
        if (!agrees[job])
          printf("%s: %s", subject.module.name.c_str(), tally.disagreements.c_str());
        fflush(stdout);
      },
      [&](size_t job, const std::string& how) { Tell("crashed", job, subjects[job], "", how); });
  size_t agreed = 0;
  for (size_t job = 0; job < subjects.size(); job++) agreed += agrees[job];
  printf("incremental and full validation agree on %zu of %zu modules\n", agreed, subjects.size());
  return agreed == subjects.size();
}

int Main(int argc, char** argv) {
  Settings settings;
  std::vector<corpus::Flag> flags = settings.selection.Flags();
  flags.insert(flags.end(),
               {{"--count", &settings.count, "how many mutants to make"},
                {"--edits", &settings.edits, "instead, make this many edits to each module's IR"},
                {"--max-bytes", &settings.max_bytes, "leave out larger modules"},
                {"--require", &settings.required, "the percentage of verdicts that must agree"},
                {"--keep", &settings.keep, "a folder for the mutants on which they differ"}});
  settings.selection.folder = corpus::ParseCommandLine(argc, argv, "mutate FOLDER", flags);
  std::vector<Subject> subjects = LoadSubjects(settings);
  return !(settings.edits ? RunEdits(settings, subjects) : RunMutants(settings, subjects));
}

}  // namespace
}  // namespace validation

int main(int argc, char** argv) {
  try {
    return validation::Main(argc, argv);
  } catch (const std::exception& error) {
    fprintf(stderr, "mutate: %s\n", error.what());
    return 2;
  }
}
