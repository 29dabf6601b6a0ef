// Times the spvpass program, files and start-up included, beside SPIRV-Tools. docs/benchmarks.md
// gives the method.
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>

#include "tests/bench/chart.h"
#include "tests/corpus/isolate.h"
#include "tests/corpus/modules.h"
#include "tests/corpus/peer.h"
#include "tests/corpus/product.h"

namespace corpus {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

constexpr size_t kLargeBytes = 100000;

struct Options {
  Selection selection;
  std::string scratch = fs::temp_directory_path();
  std::string chart;
  unsigned repeat = 5;
};

struct Cost {
  double seconds = 0;  // on the clock
  double peak_kilobytes = 0;
};

double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Cost RunCommand(const Strings& command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  double start = Now();
  pid_t child = 0;
  int status = posix_spawn(&child, argv[0], &quiet, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&quiet);
  rusage usage{};
  if (status || wait4(child, &status, 0, &usage) < 0 || status) {
    throw std::runtime_error("this failed: " + Join(command, " "));
  }
  return {Now() - start, static_cast<double>(usage.ru_maxrss)};
}

Strings operator+(Strings left, const Strings& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Strings TargetFlags(const Target& target) {
  return Strings{"--target-env=" + target.env} + target.flags;
}

struct Input {
  std::string path;
  Target target;
  size_t bytes;
  double peer_seconds;
};

class Benchmark {
 public:
  explicit Benchmark(const Options& options) : options_(options) {
    root_ = options.scratch + "/spvpass-bench-XXXXXX";
    if (!mkdtemp(root_.data())) throw std::runtime_error("cannot write in " + options.scratch);
  }
  Benchmark(const Benchmark&) = delete;
  Benchmark& operator=(const Benchmark&) = delete;
  ~Benchmark() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
  }

  std::vector<Bar> Run() {
    std::vector<Input> small, large;
    for (const Input& input : TimePeer()) {
      (input.bytes < kLargeBytes ? small : large).push_back(input);
    }
    if (small.empty() && large.empty()) throw std::runtime_error("no valid Vulkan module");
    if (!small.empty()) CompareFolder("Modules under 100 KB", small);
    if (!large.empty()) CompareFolder("Modules from 100 KB", large);
    if (!small.empty()) CompareColdStart(small);
    if (!large.empty()) CompareMemory(large);
    small.insert(small.end(), large.begin(), large.end());
    CompareWorkers(small);
    return bars_;
  }

 private:
  // In a worker, so that the peer's memory never counts towards a command's peak.
  std::vector<Input> TimePeer() {
    struct Timing {
      size_t bytes;
      double seconds;
    };
    std::vector<Module> modules = ListModules(options_.selection);
    SharedArray<Timing> timings(modules.size());
    auto path_of = [&](size_t i) { return root_ + "/" + std::to_string(i) + ".spv"; };
    auto time = [&](size_t i) {
      if (modules[i].target.env.rfind("vulkan", 0) != 0) return;
      Words words = LoadWords(modules[i]), out;
      Peer peer(modules[i].target);
      if (!peer.Validate(words)) return;
      peer.Prepare({"-O"});
      double start = Now();
      if (!peer.Optimize(words, &out)) return;
      timings[i] = {words.size() * sizeof(uint32_t), Now() - start};
      std::ofstream(path_of(i), std::ios::binary)
          .write(reinterpret_cast<const char*>(words.data()), timings[i].bytes);
    };
    RunIsolated(modules.size(), {}, time, [&](size_t i, const std::string& how) {
      printf("left out, as SPIRV-Tools %s: %s\n", how.c_str(), modules[i].name.c_str());
    });
    std::vector<Input> inputs;
    for (size_t i = 0; i < modules.size(); i++) {
      if (!timings[i].bytes) continue;
      inputs.push_back({path_of(i), modules[i].target, timings[i].bytes, timings[i].seconds});
    }
    return inputs;
  }

  std::string NewName() { return root_ + "/f" + std::to_string(names_++); }

  // `run` with a folder for each target. With `merged`, one folder under the loosest of them.
  std::vector<Strings> FolderCommands(const std::vector<Input>& inputs, bool merged) {
    std::map<Strings, std::string> folders;
    for (const Input& input : inputs) {
      Strings flags = merged ? Strings{"--scalar-block-layout"} : TargetFlags(input.target);
      std::string& folder = folders[flags];
      if (folder.empty()) fs::create_directory(folder = NewName());
      fs::create_hard_link(input.path, folder / fs::path(input.path).filename());
    }
    std::vector<Strings> commands;
    commands.reserve(folders.size());
    for (const auto& [flags, folder] : folders)
      commands.push_back(Ours() + flags + Strings{folder});
    return commands;
  }

  // The median time of each variant's extra arguments. They take turns, and write new files.
  std::vector<double> Medians(const std::vector<Strings>& commands,
                              const std::vector<Strings>& variants) {
    std::vector<std::vector<double>> rounds(variants.size());
    for (unsigned round = 0; round < options_.repeat; round++) {
      for (size_t v = 0; v < variants.size(); v++) {
        double& seconds = rounds[v].emplace_back();
        for (const Strings& command : commands) {
          seconds += RunCommand(command + variants[v] + Strings{"-o", NewName()}).seconds;
        }
      }
    }
    std::vector<double> medians;
    for (std::vector<double>& times : rounds) {
      std::sort(times.begin(), times.end());
      medians.push_back(times[times.size() / 2]);
    }
    return medians;
  }

  void CompareFolder(const char* title, const std::vector<Input>& inputs) {
    double peer = 0;
    for (const Input& input : inputs) peer += input.peer_seconds;
    std::string empty = NewName() + ".yaml";
    std::ofstream(empty) << "version: 1\npasses: []\n";
    std::vector<double> t =
        Medians(FolderCommands(inputs, false), {{"-j1", "-p", "performance"},
                                                {"-j1", "-p", "performance", "--verify=each"},
                                                {"-j1", "-p", empty}});
    printf("%s (%zu): spvpass %.3f s, SPIRV-Tools %.2f s: %.1f times as fast\n", title,
           inputs.size(), t[0], peer, peer / t[0]);
    printf("  verify: each takes %.2f times verify: end\n", t[1] / t[0]);
    printf("  performance takes %.1f times the floor, a pipeline without passes\n", t[0] / t[2]);
    bars_.push_back({title, peer / t[0]});
  }

  void CompareColdStart(std::vector<Input> inputs) {
    constexpr int kTurns = 20;
    std::sort(inputs.begin(), inputs.end(),
              [](const Input& a, const Input& b) { return a.bytes < b.bytes; });
    const Input& median = inputs[inputs.size() / 2];
    double ours = 0, peer = 0;
    for (int turn = 0; turn < kTurns; turn++) {
      ours += Medians({OursOn(median)}, {{}})[0] / kTurns;
      peer += Medians({PeerOn(median)}, {{}})[0] / kTurns;
    }
    printf("One process on %zu bytes: spvpass %.2f ms, spirv-opt %.2f ms: %.1f times as fast\n",
           median.bytes, ours * 1e3, peer * 1e3, peer / ours);
    bars_.push_back({"One process, one small module", peer / ours});
  }

  void CompareMemory(const std::vector<Input>& inputs) {
    double ours = 0, peer = 0;
    std::vector<double> shares;
    for (const Input& input : inputs) {
      Cost own = RunCommand(OursOn(input) + Strings{"-o", NewName()});
      Cost other = RunCommand(PeerOn(input) + Strings{"-o", NewName()});
      ours = std::max(ours, own.peak_kilobytes);
      peer = std::max(peer, other.peak_kilobytes);
      shares.push_back(own.peak_kilobytes / other.peak_kilobytes);
    }
    std::sort(shares.begin(), shares.end());
    printf("Peak memory from 100 KB: spvpass %.1f MB, spirv-opt %.1f MB: %.2f of it\n", ours / 1024,
           peer / 1024, ours / peer);
    printf("  by module: median %.2f, worst %.2f\n", shares[shares.size() / 2], shares.back());
  }

  void CompareWorkers(const std::vector<Input>& inputs) {
    std::vector<double> t = Medians(FolderCommands(inputs, true),
                                    {{"-j1", "-p", "performance"}, {"-j2", "-p", "performance"}});
    printf("-j 2 is %.2f times as fast as -j 1\n", t[0] / t[1]);
  }

  static Strings Ours() { return {StagedTree() + "/bin/spvpass", "run"}; }

  static Strings OursOn(const Input& input) {
    return Ours() + TargetFlags(input.target) + Strings{"-p", "performance", input.path};
  }

  static Strings PeerOn(const Input& input) {
    const char* of_test = getenv("TEST_SRCDIR");
    fs::path runfiles =
        of_test ? of_test : fs::read_symlink("/proc/self/exe").string() + ".runfiles";
    return Strings{runfiles / "oracle/bin/spirv-opt", "-O", input.path} + TargetFlags(input.target);
  }

  const Options& options_;
  std::string root_;
  unsigned names_ = 0;
  std::vector<Bar> bars_;
};

void Run(int argc, char** argv) {
  Options o;
  std::vector<Flag> flags = {
      {"--repeat", &o.repeat, "N: runs of each command, of which the median counts (default: 5)"},
      {"--scratch", &o.scratch, "FOLDER: where to read and write (default: the temporary one)"},
      {"--chart", &o.chart, "FILE: draw the speeds there, as SVG"},
  };
  for (const Flag& flag : o.selection.Flags()) flags.push_back(flag);
  o.selection.folder = ParseCommandLine(argc, argv, "commands FOLDER [OPTION...]", flags);
  if (!o.repeat) throw std::runtime_error("--repeat must be at least 1");
  std::vector<Bar> bars = Benchmark(o).Run();
  if (!o.chart.empty()) WriteChart(o.chart, bars);
}

}  // namespace
}  // namespace corpus

int main(int argc, char** argv) try {
  setlinebuf(stdout);
  corpus::Run(argc, argv);
  return 0;
} catch (const std::exception& error) {
  fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
