// Times spvpass and SPIRV-Tools on a folder of modules. docs/benchmarks.md gives the method.
#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <numeric>
#include <stdexcept>

#include "tests/corpus/isolate.h"
#include "tests/corpus/modules.h"
#include "tests/corpus/peer.h"
#include "tests/corpus/product.h"

namespace corpus {
namespace {

struct Workload {
  std::string name;
  Recipe recipe;
  std::vector<std::string> peer_flags;  // none: it only validates
};

Workload FindWorkload(const std::string& name) {
  const Workload workloads[] = {
      {"validate", {}, {}},
      {"three-passes",
       {"", {"ccp", "ssa-rewrite", "wrap-opkill"}, ""},
       {"--ccp", "--ssa-rewrite", "--wrap-opkill"}},
      {"performance", {"performance", {}, ""}, {"-O"}},
      {"size", {"size", {}, ""}, {"-Os"}},
      {"fuzz", {}, {}},
  };
  for (const Workload& workload : workloads) {
    if (workload.name == name) return workload;
  }
  throw std::runtime_error("unknown workload " + name + "; see --help");
}

struct Options {
  Selection selection;
  Isolation isolation;
  std::string workloads = "validate,three-passes,performance";
  std::string table;
  unsigned repeat = 3;
  bool ours_only = false;
};

enum class State { kInvalidInput, kInPeer, kInOurs, kTimed };

// Times are the least seen, in seconds.
struct Timing {
  State state;  // where it stopped
  size_t bytes;
  double ours;
  double peer;
  double peer_output_check;  // validating its output, if that differs from the input
};

double CpuSeconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

template <typename Work>
bool Time(double& least, Work work) {
  double start = CpuSeconds();
  bool ok = work();
  double seconds = CpuSeconds() - start;
  if (least == 0 || seconds < least) least = seconds;
  return ok;
}

bool TimePeer(Peer& peer, const Workload& workload, const Words& words, Timing& t) {
  if (workload.peer_flags.empty()) return Time(t.peer, [&] { return peer.Validate(words); });
  peer.Prepare(workload.peer_flags);
  Words out;
  return Time(t.peer, [&] { return peer.Optimize(words, &out); }) &&
         (out == words || Time(t.peer_output_check, [&] { return peer.Validate(out); }));
}

bool TimeOurs(Product& product, const Workload& workload, const Words& words, Timing& t) {
  Words out;
  return Time(t.ours, [&] {
    return workload.peer_flags.empty() ? product.Validate(words) : product.Optimize(words, &out);
  });
}

// Keeps one product for each target, since a program loads its pipeline once for many modules.
class Runner {
 public:
  Runner(const Workload& workload, const Options& options)
      : workload_(workload), options_(options) {}

  Product& ProductFor(const Target& target) {
    std::string key = target.env + Join(target.flags, "");
    for (auto& [known, product] : products_) {
      if (known == key) return *product;
    }
    Product& product = *products_.emplace_back(key, std::make_unique<Product>(target)).second;
    if (!workload_.peer_flags.empty() && !product.Prepare(workload_.recipe)) {
      throw std::runtime_error(product.messages());
    }
    return product;
  }

  void Run(const Module& module, Timing& t) {
    Words words = LoadWords(module);
    Peer peer(module.target);
    if (!(module.valid ? *module.valid : peer.Validate(words))) return;
    t.bytes = words.size() * sizeof(uint32_t);
    Product& product = ProductFor(module.target);
    size_t said = product.messages().size();
    // Each side's rounds run together: alternating would charge one for the free lists and cold
    // caches that the other leaves. One round is enough for a module that takes over a second.
    t.state = State::kInPeer;
    for (unsigned round = 0; round < options_.repeat && t.peer < 1 && !options_.ours_only;
         round++) {
      if (!TimePeer(peer, workload_, words, t)) return;
    }
    t.state = State::kInOurs;
    for (unsigned round = 0; round < options_.repeat && t.ours < 1; round++) {
      if (!TimeOurs(product, workload_, words, t)) {
        fputs(product.messages().c_str() + said, stderr);
        return;
      }
    }
    t.state = State::kTimed;
  }

 private:
  const Workload& workload_;
  const Options& options_;
  std::vector<std::pair<std::string, std::unique_ptr<Product>>> products_;
};

void PrintRow(const char* label, const std::vector<Timing>& timings, bool ours_only,
              bool validates_output) {
  if (timings.empty()) return;
  double ours = 0, peer = 0, checked = 0, logs = 0, checked_logs = 0;
  for (const Timing& t : timings) {
    ours += t.ours;
    peer += t.peer;
    checked += t.peer + t.peer_output_check;
    logs += log(t.peer / t.ours);
    checked_logs += log((t.peer + t.peer_output_check) / t.ours);
  }
  size_t n = timings.size();
  printf("  %-14s %5zu modules  spvpass %9.2f ms", label, n, ours * 1e3);
  if (!ours_only) {
    printf("  SPIRV-Tools %10.2f ms  total %6.1fx  geomean %6.1fx", peer * 1e3, peer / ours,
           exp(logs / n));
    if (validates_output) {
      printf("  (if it too validates its output: %.1fx, %.1fx)", checked / ours,
             exp(checked_logs / n));
    }
  }
  printf("\n");
}

// False if spvpass failed on a module, or nothing was timed.
bool Benchmark(const Workload& workload, const std::vector<Module>& modules, const Options& options,
               std::ostream& table) {
  printf("%s\n", workload.name.c_str());
  Runner runner(workload, options);
  for (const Module& module : modules) runner.ProductFor(module.target);
  SharedArray<Timing> timings(modules.size());
  auto run = [&](size_t i) { runner.Run(modules[i], timings[i]); };
  if (options.ours_only) {
    // In this process, where a profiler can see it.
    for (size_t i = 0; i < modules.size(); i++) run(i);
  } else {
    RunIsolated(modules.size(), options.isolation, run, [&](size_t i, const std::string& how) {
      printf("  %s: %s\n", modules[i].name.c_str(), how.c_str());
    });
  }

  bool ok = true;
  std::vector<Timing> all, small, large;
  for (size_t i = 0; i < modules.size(); i++) {
    const Timing& t = timings[i];
    const char* name = modules[i].name.c_str();
    if (t.state == State::kInPeer) printf("  left out, as SPIRV-Tools fails: %s\n", name);
    if (t.state == State::kInOurs) printf("  FAIL, as spvpass fails: %s\n", name);
    ok &= t.state != State::kInOurs;
    if (t.state != State::kTimed) continue;
    all.push_back(t);
    (t.bytes < 100000 ? small : large).push_back(t);
    table << workload.name << '\t' << name << '\t' << t.bytes << '\t' << t.ours << '\t' << t.peer
          << '\t' << t.peer_output_check << '\n';
  }
  bool optimises = !workload.peer_flags.empty();
  PrintRow("all", all, options.ours_only, optimises);
  PrintRow("under 100 KB", small, options.ours_only, optimises);
  PrintRow("over 100 KB", large, options.ours_only, optimises);
  return ok && !all.empty();
}

// On the valid module that is nearest to 20 KB, with reading, validating and writing it.
bool BenchmarkFuzzing(const std::vector<Module>& modules, const Options& options) {
  constexpr long kBytes = 20000;
  constexpr unsigned kVariants = 10;
  auto distance = [](const Words& words) {
    return labs(4 * static_cast<long>(words.size()) - kBytes);
  };
  const Module* nearest = nullptr;
  Words input;
  for (const Module& module : modules) {
    Words words = LoadWords(module);
    if ((nearest && distance(words) >= distance(input)) || !Peer(module.target).Validate(words))
      continue;
    nearest = &module;
    input = words;
  }
  if (!nearest) throw std::runtime_error("no valid module");
  Product product(nearest->target);
  if (!product.Prepare({"fuzz", {}, ""})) throw std::runtime_error(product.messages());
  double seconds = 0;
  unsigned applied = 0;
  for (unsigned variant = 0; variant < kVariants; variant++) {
    Fuzzed out;
    double least = 0;
    for (unsigned round = 0; round < options.repeat; round++) {
      if (Time(least, [&] { return product.Fuzz(input, variant, &out); })) continue;
      printf("  FAIL, as spvpass fails: %s\n%s", nearest->name.c_str(), product.messages().c_str());
      return false;
    }
    seconds += least;
    applied = std::accumulate(out.applied.begin(), out.applied.end(), applied);
  }
  printf("fuzz\n  %s, %zu bytes: %u transformations in %.1f ms, %.0f a second\n",
         nearest->name.c_str(), 4 * input.size(), applied, seconds * 1e3, applied / seconds);
  return applied > 0;
}

bool Run(int argc, char** argv) {
  Options o;
  std::vector<Flag> flags = {
      {"--workloads", &o.workloads,
       "A,B: of validate, three-passes, performance, size and fuzz (default: the first three)"},
      {"--repeat", &o.repeat,
       "N: rounds for each module, of which the fastest counts (default: 3)"},
      {"--ours-only", &o.ours_only, "run only spvpass, and in this process, for profiling"},
      {"--table", &o.table, "FILE: write each module's times there, as TSV"},
      {"--timeout", &o.isolation.cpu_seconds, "SECONDS: of CPU time a module (default: 120)"},
  };
  for (const Flag& flag : o.selection.Flags()) flags.push_back(flag);
  o.selection.folder = ParseCommandLine(argc, argv, "bench FOLDER [OPTION...]", flags);
  if (!o.repeat) throw std::runtime_error("--repeat must be at least 1");
  std::vector<Workload> workloads;
  for (const std::string& name : Split(o.workloads, ',')) workloads.push_back(FindWorkload(name));
  std::vector<Module> modules = ListModules(o.selection);

  std::ofstream table(o.table.empty() ? "/dev/null" : o.table);
  table << "workload\tpath\tbytes\tspvpass_seconds\tpeer_seconds\tpeer_output_check_seconds\n";
  bool ok = true;
  for (const Workload& workload : workloads) {
    if (!table.flush()) break;
    ok &= workload.name == "fuzz" ? BenchmarkFuzzing(modules, o)
                                  : Benchmark(workload, modules, o, table);
  }
  if (!table.flush()) throw std::runtime_error("cannot write " + o.table);
  return ok;
}

}  // namespace
}  // namespace corpus

int main(int argc, char** argv) try {
  return corpus::Run(argc, argv) ? 0 : 1;
} catch (const std::exception& error) {
  fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
