// Times the embedding API: variants of shaders beside SPIRV-Tools, and plugins that are loaded
// beside the same ones linked in. docs/benchmarks.md gives the method.
#include <dlfcn.h>
#include <spirv/unified1/spirv.h>
#include <spvpass/embed.h>

#include <cmath>
#include <ctime>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>

#include "tests/corpus/modules.h"
#include "tests/corpus/peer.h"

namespace corpus {
namespace {

using Pipeline = std::shared_ptr<spvp_pipeline>;

// The least CPU time of a few rounds, in seconds. `prepare` is not timed.
template <typename Work, typename Prepare = void (*)()>
double Time(
    Work work, Prepare prepare = [] {}) {
  auto now = [] {
    timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
  };
  double least = INFINITY;
  for (int round = 0; round < 3 && (!round || least < 0.1); round++) {
    prepare();
    double start = now();
    work();
    least = std::min(least, now() - start);
  }
  return least;
}

void Need(bool ok, const std::string& what) {
  if (!ok) throw std::runtime_error(what);
}

std::string Yaml(const char* name, const Target& target) {
  std::string yaml = "passes: [{include: " + std::string(name) + "}]\ntarget-env: " + target.env;
  yaml += "\nvalidate:\n";
  for (const std::string& flag : target.flags) yaml += "  " + flag.substr(2) + ": true\n";
  return yaml;
}

// With no installation, the linked plugins serve.
Pipeline Load(const char* name, const Target& target, const char* installation) {
  std::string yaml = Yaml(name, target);
  spvp_load_options options = {};
  options.size = sizeof options;
  options.installation = installation;
  options.linked = installation ? nullptr : &spvp_shipped;
  spvp_pipeline* pipeline = nullptr;
  Need(!spvp_pipeline_load_text(yaml.data(), yaml.size(), &options, &pipeline), "no load: " + yaml);
  return {pipeline, spvp_pipeline_free};
}

struct Variant {
  std::vector<spvp_spec_value> values;
  std::string spelling;  // for SPIRV-Tools

  spvp_run_options Options() const {
    spvp_run_options options = {};
    options.size = sizeof options;
    options.spec_values = values.data();
    options.spec_value_count = values.size();
    return options;
  }
};

// Turns booleans on or off by the bits of `number`, and adds it to small 32-bit integers.
Variant MakeVariant(const Words& words, uint32_t number) {
  std::map<uint32_t, uint32_t> spec_ids, widths;
  std::map<uint32_t, std::pair<uint32_t, std::string>> chosen;
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) {
    const uint32_t* inst = &words[at];
    uint32_t opcode = *inst & 0xFFFF;
    if (opcode == SpvOpDecorate && inst[2] == SpvDecorationSpecId) spec_ids[inst[1]] = inst[3];
    if (opcode == SpvOpTypeInt) widths[inst[1]] = inst[2];
    if (opcode < SpvOpSpecConstantTrue || opcode > SpvOpSpecConstant || !spec_ids.count(inst[2]))
      continue;
    uint32_t id = spec_ids[inst[2]], on = number >> id % 2 & 1;
    if (opcode != SpvOpSpecConstant) {
      chosen[id] = {on, on ? "true" : "false"};
    } else if (widths[inst[1]] == 32 && inst[3] < 1024) {
      chosen[id] = {inst[3] + number, std::to_string(inst[3] + number)};
    }
  }
  Variant variant;
  for (const auto& [id, value] : chosen) {
    variant.values.push_back({id, value.first});
    variant.spelling += std::to_string(id) + ":" + value.second + " ";
  }
  return variant;
}

// Runs the shader if there is one, and else the words.
Words Run(const Pipeline& pipeline, const Words& words, const spvp_shader* shader = nullptr,
          const Variant& variant = {}) {
  spvp_run_options options = variant.Options();
  spvp_output out;
  if (shader) {
    spvp_shader_run(shader, &options, &out);
  } else {
    spvp_pipeline_run(pipeline.get(), words.data(), 4 * words.size(), &options, &out);
  }
  Words result(out.words, out.words + out.word_count);
  spvp_output_free(&out);
  return result;
}

// The library of an installation, which may be of another release.
class Installation {
 public:
  explicit Installation(const std::string& prefix)
      : library_(dlopen((prefix + "/lib/libspvpass.so.1").c_str(), RTLD_NOW), dlclose) {
    Need(library_ != nullptr, prefix + " has no library");
  }

  // Parses the module for the calls of `Run` that follow.
  void Parse(const Module& module, const Words& words) {
    std::string yaml = Yaml("specialize", module.target);
    spvp_pipeline* pipeline = nullptr;
    Need(!Find("spvp_pipeline_load_text", spvp_pipeline_load_text)(yaml.data(), yaml.size(),
                                                                   nullptr, &pipeline),
         "no load: " + yaml);
    pipeline_ = {pipeline, Find("spvp_pipeline_free", spvp_pipeline_free)};
    spvp_shader* shader = nullptr;
    Need(!Find("spvp_shader_parse", spvp_shader_parse)(pipeline, words.data(), 4 * words.size(),
                                                       nullptr, &shader),
         module.name + " is refused");
    shader_ = {shader, Find("spvp_shader_free", spvp_shader_free)};
  }

  // Returns the time that the variant takes.
  double Run(const Variant& variant, Words* output) const {
    auto* run = Find("spvp_shader_run", spvp_shader_run);
    auto* release = Find("spvp_output_free", spvp_output_free);
    spvp_run_options options = variant.Options();
    spvp_output out = {};
    double seconds = Time([&] { run(shader_.get(), &options, &out); }, [&] { release(&out); });
    output->assign(out.words, out.words + out.word_count);
    release(&out);
    return seconds;
  }

 private:
  // The second argument only gives the type.
  template <typename Function>
  Function* Find(const char* name, Function* /*linked*/) const {
    return reinterpret_cast<Function*>(dlsym(library_.get(), name));
  }

  std::unique_ptr<void, int (*)(void*)> library_;
  Pipeline pipeline_;
  std::shared_ptr<spvp_shader> shader_;
};

struct Ratio {
  void Add(double slow_seconds, double fast_seconds) {
    slow += slow_seconds;
    fast += fast_seconds;
    logs += log(slow_seconds / fast_seconds);
    count++;
  }

  void Print(const char* label) const {
    printf("%-44s %5u cases %10.3f ms against %9.3f ms  total %5.2fx  geomean %5.2fx\n", label,
           count, slow * 1e3, fast * 1e3, slow / fast, exp(logs / count));
  }

  double slow = 0, fast = 0, logs = 0;
  unsigned count = 0;
};

struct Bytes {
  void Add(const Words& our_output, const Words& their_output) {
    ours += 4.0 * our_output.size();
    theirs += 4.0 * their_output.size();
  }

  double ours = 0, theirs = 0;
};

constexpr uint32_t kChosenVariants = 4;

struct Results {
  Bytes chosen_bytes, default_bytes, earlier_bytes;
  Ratio peer, defaults, unparsed, earlier, loading, running;
};

void Specialise(const Module& module, const Words& words, Results& results) {
  if (MakeVariant(words, 0).values.empty()) return;
  Pipeline pipeline = Load("specialize", module.target, nullptr);
  spvp_shader* shader = nullptr;
  Need(!spvp_shader_parse(pipeline.get(), words.data(), 4 * words.size(), nullptr, &shader),
       module.name + " is refused");
  Peer peer(module.target);
  // The last variant keeps the defaults, which in an uber-shader turn most features off.
  for (uint32_t number = 0; number <= kChosenVariants; number++) {
    bool is_chosen = number < kChosenVariants;
    Variant variant = is_chosen ? MakeVariant(words, number) : Variant{};
    std::vector<std::string> flags = {"--freeze-spec-const", "--fold-spec-const-op-composite",
                                      "-O"};
    if (is_chosen)
      flags.insert(flags.begin(), "--set-spec-const-default-value=" + variant.spelling);
    Words theirs, copied, direct;
    bool ok = true;
    double slow = Time([&] { ok = peer.Optimize(words, &theirs); }, [&] { peer.Prepare(flags); });
    if (!ok || !peer.Validate(theirs)) continue;
    double fast = Time([&] { copied = Run(pipeline, words, shader, variant); });
    (is_chosen ? results.peer : results.defaults).Add(slow, fast);
    (is_chosen ? results.chosen_bytes : results.default_bytes).Add(copied, theirs);
    results.unparsed.Add(Time([&] { direct = Run(pipeline, words, nullptr, variant); }), fast);
    Need(copied == direct && peer.Validate(copied), module.name + " is wrong: " + variant.spelling);
  }
  spvp_shader_free(shader);
}

void CompareReleases(const Module& module, const Words& words, Installation& earlier,
                     Installation& current, Results& results) {
  if (MakeVariant(words, 0).values.empty()) return;
  earlier.Parse(module, words);
  current.Parse(module, words);
  for (uint32_t number = 0; number <= kChosenVariants; number++) {
    Variant variant = number < kChosenVariants ? MakeVariant(words, number) : Variant{};
    Words theirs, ours;
    double slow = earlier.Run(variant, &theirs), fast = current.Run(variant, &ours);
    if (theirs.empty()) continue;
    Need(!ours.empty(), module.name + " now fails: " + variant.spelling);
    results.earlier.Add(slow, fast);
    results.earlier_bytes.Add(ours, theirs);
  }
}

void CompareLinking(const Module& module, const Words& words, const char* stage, Results& results) {
  Pipeline loaded, linked;
  results.loading.Add(
      Time([&] { loaded = Load("performance", module.target, stage); }, [&] { loaded = {}; }),
      Time([&] { linked = Load("performance", module.target, nullptr); }, [&] { linked = {}; }));
  Words first, second;
  // In turns, since each leaves the allocator in a state that the other pays for or gains from.
  double slow = INFINITY, fast = INFINITY;
  for (int turn = 0; turn < 2; turn++) {
    slow = std::min(slow, Time([&] { first = Run(loaded, words); }));
    fast = std::min(fast, Time([&] { second = Run(linked, words); }));
  }
  results.running.Add(slow, fast);
  Need(!first.empty() && first == second, module.name + " fails, or depends on the linking");
}

void Benchmark(int argc, char** argv) {
  std::string stage = std::filesystem::canonical("/proc/self/exe").parent_path() / "../../stage";
  Selection selection;
  std::string prefix;
  std::vector<Flag> flags = selection.Flags();
  flags.push_back({"--earlier", &prefix, "PREFIX: also time the variants of this installation"});
  selection.folder = ParseCommandLine(argc, argv, "embedding FOLDER [OPTION...]", flags);
  std::optional<Installation> earlier, current;
  if (!prefix.empty()) {
    earlier.emplace(prefix);
    current.emplace(stage);
  }
  Results results;
  for (const Module& module : ListModules(selection)) {
    Words words = LoadWords(module);
    if (!(module.valid ? *module.valid : Peer(module.target).Validate(words))) continue;
    Specialise(module, words, results);
    if (earlier) CompareReleases(module, words, *earlier, *current, results);
    CompareLinking(module, words, stage.c_str(), results);
  }
  Need(results.running.count, "no valid module");
  if (results.peer.count) {
    results.peer.Print("a variant: SPIRV-Tools, against parsed once");
    results.defaults.Print("the same, with the default values");
    printf("bytes against SPIRV-Tools: %.3f, and %.3f with the default values\n",
           results.chosen_bytes.ours / results.chosen_bytes.theirs,
           results.default_bytes.ours / results.default_bytes.theirs);
    results.unparsed.Print("a variant: from words, against parsed once");
  }
  if (results.earlier.count) {
    results.earlier.Print("a variant: earlier release, against this one");
    printf("bytes against the earlier release: %.3f\n",
           results.earlier_bytes.ours / results.earlier_bytes.theirs);
  }
  results.loading.Print("loading `performance`: dlopen, against linked");
  results.running.Print("running `performance`: dlopen, against linked");
}

}  // namespace
}  // namespace corpus

int main(int argc, char** argv) try {
  corpus::Benchmark(argc, argv);
  return 0;
} catch (const std::exception& error) {
  fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
