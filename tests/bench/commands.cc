// Times the spvpass program, files and start-up included, beside SPIRV-Tools. docs/benchmarks.md
// gives the method.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>
#include <stdexcept>

#include "tests/bench/chart.h"
#include "tests/bench/measure.h"
#include "tests/corpus/isolate.h"
#include "tests/corpus/modules.h"
#include "tests/corpus/peer.h"
#include "tests/corpus/product.h"

namespace corpus {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargeBytes = 100000;

struct Options {
  Selection selection;
  std::string scratch = fs::temp_directory_path();
  std::string prefix = StagedTree();
  std::string chart;
  unsigned repeat = 15;
};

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
};

double Median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

double Sum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// The median over the rounds of one time against another of the same round.
double MedianRatio(std::vector<double> times, const std::vector<double>& others) {
  for (size_t round = 0; round < times.size(); round++) times[round] /= others[round];
  return Median(times);
}

// Seconds for every `stride`th input from `first` on, in a worker.
double TimePeer(const std::vector<Input>& inputs, size_t first, size_t stride) {
  SharedArray<double> seconds(1);
  auto time = [&](size_t job) {
    const Input& input = inputs[first + job * stride];
    Words words(input.bytes / sizeof(uint32_t)), out;
    std::ifstream(input.path, std::ios::binary)
        .read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(input.bytes));
    Peer peer(input.target);
    peer.Prepare({"-O"});
    double start = Now();
    if (!peer.Optimize(words, &out)) throw std::runtime_error(peer.messages());
    seconds[0] += Now() - start;
  };
  size_t count = (inputs.size() + stride - 1 - first) / stride;
  RunIsolated(count, {}, time, [](size_t, const std::string& how) {
    throw std::runtime_error("on a module that it had optimised before, SPIRV-Tools " + how);
  });
  return seconds[0];
}

class Benchmark {
 public:
  explicit Benchmark(const Options& options) : options_(options) {
    root_ = options.scratch + "/spvpass-bench-XXXXXX";
    if (!mkdtemp(root_.data())) throw std::runtime_error("cannot write in " + options.scratch);
    // As if installed: finding ten plugins through the build tree's links and folders takes time.
    for (const char* folder : {"bin", "lib/spvpass", "share/spvpass/pipelines"}) {
      fs::path copy = fs::path(root_) / "prefix" / folder;
      fs::create_directories(copy);
      fs::copy(fs::path(options.prefix) / folder, copy, fs::copy_options::recursive);
    }
  }
  Benchmark(const Benchmark&) = delete;
  Benchmark& operator=(const Benchmark&) = delete;
  ~Benchmark() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
  }

  std::vector<Bar> Run() {
    std::vector<Input> small, large;
    for (const Input& input : ChooseInputs()) {
      (input.bytes < kLargeBytes ? small : large).push_back(input);
    }
    if (small.empty() && large.empty()) throw std::runtime_error("no valid Vulkan module");
    if (!small.empty()) CompareFolder("Modules under 100 KB", small);
    if (!large.empty()) CompareFolder("Modules from 100 KB", large);
    if (!small.empty()) CompareProcesses(small);
    if (!small.empty()) CompareColdStart(small);
    if (!large.empty()) CompareMemory(large);
    small.insert(small.end(), large.begin(), large.end());
    CompareWorkers(small);
    return bars_;
  }

 private:
  // Writes out the valid Vulkan modules that the peer can optimise.
  std::vector<Input> ChooseInputs() {
    std::vector<Module> modules = ListModules(options_.selection);
    SharedArray<size_t> sizes(modules.size());
    auto path_of = [&](size_t i) { return root_ + "/" + std::to_string(i) + ".spv"; };
    auto attempt = [&](size_t i) {
      if (modules[i].target.env.rfind("vulkan", 0) != 0) return;
      Words words = LoadWords(modules[i]), out;
      Peer peer(modules[i].target);
      peer.Prepare({"-O"});
      if (!peer.Validate(words) || !peer.Optimize(words, &out)) return;
      sizes[i] = words.size() * sizeof(uint32_t);
      std::ofstream(path_of(i), std::ios::binary)
          .write(reinterpret_cast<const char*>(words.data()),
                 static_cast<std::streamsize>(sizes[i]));
    };
    RunIsolated(modules.size(), {}, attempt, [&](size_t i, const std::string& how) {
      printf("left out, as SPIRV-Tools %s: %s\n", how.c_str(), modules[i].name.c_str());
    });
    std::vector<Input> inputs;
    for (size_t i = 0; i < modules.size(); i++) {
      if (sizes[i]) inputs.push_back({path_of(i), modules[i].target, sizes[i]});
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
      fs::copy_file(input.path, folder / fs::path(input.path).filename());
    }
    std::vector<Strings> commands;
    commands.reserve(folders.size());
    for (const auto& [flags, folder] : folders)
      commands.push_back(Ours() + flags + Strings{folder});
    return commands;
  }

  // Each run writes new files.
  double Time(const std::vector<Strings>& commands, const Strings& arguments = {}) {
    double seconds = 0;
    for (const Strings& command : commands)
      seconds += TimeCommands({command + arguments + Strings{"-o", NewName()}});
    return seconds;
  }

  // A shared machine's speed drifts, so each round gives the peer a share of the modules, and then
  // spvpass all of them.
  void CompareFolder(const char* title, const std::vector<Input>& inputs) {
    std::string empty = NewName() + ".yaml";
    std::ofstream(empty) << "version: 1\npasses: []\n";
    std::vector<Strings> commands = FolderCommands(inputs, false);
    double peer = 0;
    std::vector<double> usual, each, floor;
    for (unsigned round = 0; round < options_.repeat; round++) {
      FlushFileSystem(root_);
      peer += TimePeer(inputs, round, options_.repeat);
      usual.push_back(Time(commands, {"-j1", "-p", "performance"}));
      each.push_back(Time(commands, {"-j1", "-p", "performance", "--verify=each"}));
      floor.push_back(Time(commands, {"-j1", "-p", empty}));
    }
    double ours = Sum(usual) / options_.repeat;
    printf("%s (%zu): spvpass %.3f s, SPIRV-Tools %.2f s: %.1f times as fast\n", title,
           inputs.size(), ours, peer, peer / ours);
    printf("  verify: each takes %.2f times verify: end\n", MedianRatio(each, usual));
    printf("  performance takes %.1f times the floor, a pipeline without passes\n",
           MedianRatio(usual, floor));
    bars_.push_back({title, peer / ours});
  }

  // What a build's rules do: each program is started once for each module.
  void CompareProcesses(const std::vector<Input>& inputs) {
    FlushFileSystem(root_);
    std::vector<double> ours, peer;
    for (const Input& input : inputs) {
      ours.push_back(Time({OursOn(input)}));
      peer.push_back(Time({PeerOn(input)}));
    }
    double ratio = Sum(peer) / Sum(ours);
    printf(
        "One process for each small module: spvpass %.2f s, spirv-opt %.2f s: %.1f times as fast\n",
        Sum(ours), Sum(peer), ratio);
    printf("  by module: median %.1f\n", MedianRatio(peer, ours));
    bars_.push_back({"One process for each module", ratio});
  }

  void CompareColdStart(std::vector<Input> inputs) {
    constexpr unsigned kTurnsInRound = 20;
    std::sort(inputs.begin(), inputs.end(),
              [](const Input& a, const Input& b) { return a.bytes < b.bytes; });
    const Input& input = inputs[inputs.size() / 2];
    FlushFileSystem(root_);
    std::vector<double> ours, peer;
    for (unsigned turn = 0; turn < kTurnsInRound * options_.repeat; turn++) {
      ours.push_back(Time({OursOn(input)}));
      peer.push_back(Time({PeerOn(input)}));
    }
    double ratio = MedianRatio(peer, ours);
    printf("One process on %zu bytes: spvpass %.2f ms, spirv-opt %.2f ms: %.1f times as fast\n",
           input.bytes, Median(ours) * 1e3, Median(peer) * 1e3, ratio);
    bars_.push_back({"One process, one small module", ratio});
  }

  void CompareMemory(const std::vector<Input>& inputs) {
    double ours = 0, peer = 0;
    std::vector<double> shares;
    for (const Input& input : inputs) {
      double own = PeakMegabytes(OursOn(input) + Strings{"-o", NewName()});
      double other = PeakMegabytes(PeerOn(input) + Strings{"-o", NewName()});
      ours = std::max(ours, own);
      peer = std::max(peer, other);
      shares.push_back(own / other);
    }
    printf("Peak memory from 100 KB: spvpass %.1f MB, spirv-opt %.1f MB: %.2f of it\n", ours, peer,
           ours / peer);
    printf("  by module: median %.2f, worst %.2f\n", Median(shares),
           *std::max_element(shares.begin(), shares.end()));
  }

  // Cores share caches and a clock, so two unrelated processes show what the machine allows.
  void CompareWorkers(const std::vector<Input>& inputs) {
    Strings command = FolderCommands(inputs, true)[0] + Strings{"-p", "performance"};
    auto with = [&](const char* workers) { return command + Strings{workers, "-o", NewName()}; };
    std::vector<double> one, two, pair;
    for (unsigned round = 0; round < options_.repeat; round++) {
      FlushFileSystem(root_);
      two.push_back(TimeCommands({with("-j2")}));
      one.push_back(TimeCommands({with("-j1")}));
      pair.push_back(TimeCommands({with("-j1"), with("-j1")}));
    }
    printf("-j 2 is %.2f times as fast as -j 1\n", MedianRatio(one, two));
    printf("  two separate runs at once gain %.2f times\n", 2 * MedianRatio(one, pair));
  }

  Strings Ours() const { return {root_ + "/prefix/bin/spvpass", "run"}; }

  Strings OursOn(const Input& input) const {
    return Ours() + TargetFlags(input.target) + Strings{"-p", "performance", input.path};
  }

  static Strings PeerOn(const Input& input) {
    const char* of_test = getenv("TEST_SRCDIR");
    fs::path runfiles =
        of_test ? of_test : fs::read_symlink("/proc/self/exe").string() + ".runfiles";
    return Strings{fs::canonical(runfiles / "oracle/bin/spirv-opt"), "-O", input.path} +
           TargetFlags(input.target);
  }

  const Options& options_;
  std::string root_;
  unsigned names_ = 0;
  std::vector<Bar> bars_;
};

void Run(int argc, char** argv) {
  Options o;
  std::vector<Flag> flags = {
      {"--repeat", &o.repeat, "N: rounds, in which the programs take turns (default: 15)"},
      {"--scratch", &o.scratch, "FOLDER: where to read and write (default: the temporary one)"},
      {"--prefix", &o.prefix, "FOLDER: the installation to time (default: this build's)"},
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
