// The command line of the differential tester.
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "tests/oracle/differential.h"

namespace oracle {
namespace {

constexpr char kUsage[] =
    R"(usage: differential [--seeds FIRST[-LAST] | FILE.comp...] VARIANT... [OPTION...]
Runs generated programs (default: seeds 0-99) or compute shaders before and after each variant.

Variants:
  --pipeline NAME      a shipped pipeline or a YAML file
  --passes A,B         these passes
  --random N           N random pass orders for each program
  --fuzz N             N fuzzed variants of each program
  --command 'COMMAND'  any optimiser: words between spaces, {in} and {out} among them

Options:
  --through CONSUMER   also run each module through: spirv-cross | naga
  --profile NAME       the programs to generate: full | long | graphics | portable (the
                       default with --through)
  --float MODE         relaxed (default) | fast | exact: arbitrary floats, compared bit for bit
  --debug MODE         also check builds with: both (default) | g | gVS | none
  --pool A,B           the passes that --random draws from (default: all installed)
  --fuzz-flags 'FLAGS' for `spvpass fuzz`, such as '--only A,B --donors FOLDER'
  --any-debug-code     let debug info change the optimised code
  --default-specs      leave spec constants at their defaults, for passes that freeze them
  --shrink             also save each failing program with as few statements as still fail
  --save FOLDER        where findings go (default: oracle-findings in the temporary folder)
  --spvpass PROGRAM    the spvpass to test (default: the one built with this tool)
  --icd MANIFEST       another Vulkan driver than lavapipe
  --emit FOLDER        only write each program's GLSL and module there

Exit status: 0 nothing found, 1 something found or no program ran, 2 wrong usage.
)";

struct Request {
  Settings settings;
  Strings pool;
  Strings fuzz_flags;
  std::string emit;
  std::optional<Profile> profile;
  bool has_seeds = false;
};

uint64_t Number(const std::string& text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || *end != '\0') throw std::invalid_argument("expected a number");
  return value;
}

size_t Choice(const std::string& text, const Strings& choices) {
  const size_t index = std::find(choices.begin(), choices.end(), text) - choices.begin();
  if (index == choices.size()) throw std::invalid_argument("expected " + Join(choices, " or "));
  return index;
}

using Value = const std::string&;

void SetSeeds(Request& request, Value range) {
  const size_t dash = range.find('-');
  request.has_seeds = true;
  Settings& settings = request.settings;
  settings.first_seed = Number(range.substr(0, dash));
  settings.last_seed =
      dash == std::string::npos ? settings.first_seed : Number(range.substr(dash + 1));
  if (settings.last_seed < settings.first_seed) throw std::invalid_argument("the range is empty");
}

void AddVariant(Request& request, Variant::Kind kind, const Strings& words) {
  if (words.empty()) throw std::invalid_argument("expected at least one word");
  request.settings.variants.push_back({kind, words});
}

template <Variant::Kind kKind>
void AddDrawn(Request& request, Value count) {
  auto& variants = request.settings.variants;
  variants.insert(variants.end(), Number(count), {kKind, {}});
}

void SetDebug(Request& request, Value mode) {
  const size_t bits = Choice(mode, {"none", "g", "gVS", "both"});
  request.settings.debug.clear();
  if ((bits & 1) != 0) request.settings.debug.push_back(DebugInfo::kLines);
  if ((bits & 2) != 0) request.settings.debug.push_back(DebugInfo::kNonSemantic);
}

void SetConsumer(Request& request, Value name) {
  request.settings.through = static_cast<Consumer::Kind>(Choice(name, {"spirv-cross", "naga"}));
}

void SetProfile(Request& request, Value name) {
  request.profile = static_cast<Profile>(Choice(name, {"full", "long", "portable", "graphics"}));
}

enum OptionFlag { kTakesValue = 1, kRepeated = 2 };  // kRepeated: needed to repeat a finding.

constexpr struct Option {
  const char* name;
  int flags;
  void (*apply)(Request&, Value);
} kOptions[] = {
    {"--seeds", kTakesValue, SetSeeds},
    {"--pipeline", kTakesValue,
     [](Request& r, Value v) { AddVariant(r, Variant::kPipeline, {v}); }},
    {"--passes", kTakesValue,
     [](Request& r, Value v) { AddVariant(r, Variant::kPasses, Split(v, ',')); }},
    {"--command", kTakesValue,
     [](Request& r, Value v) { AddVariant(r, Variant::kCommand, Split(v, ' ')); }},
    {"--random", kTakesValue, AddDrawn<Variant::kRandomOrder>},
    {"--fuzz", kTakesValue, AddDrawn<Variant::kFuzz>},
    {"--fuzz-flags", kTakesValue, [](Request& r, Value v) { r.fuzz_flags = Split(v, ' '); }},
    {"--pool", kTakesValue, [](Request& r, Value v) { r.pool = Split(v, ','); }},
    {"--float", kTakesValue | kRepeated,
     [](Request& r, Value v) {
       const auto mode = Choice(v, {"relaxed", "exact", "fast"});
       r.settings.exact_floats = mode == 1;
       r.settings.fast_floats = mode == 2;
     }},
    {"--through", kTakesValue | kRepeated, SetConsumer},
    {"--profile", kTakesValue | kRepeated, SetProfile},
    {"--debug", kTakesValue | kRepeated, SetDebug},
    {"--any-debug-code", kRepeated, [](Request& r, Value) { r.settings.same_code = false; }},
    {"--default-specs", kRepeated,
     [](Request& r, Value) { r.settings.default_spec_constants = true; }},
    {"--shrink", 0, [](Request& r, Value) { r.settings.shrink = true; }},
    {"--save", kTakesValue | kRepeated, [](Request& r, Value v) { r.settings.folder = v; }},
    {"--spvpass", kTakesValue | kRepeated, [](Request& r, Value v) { r.settings.spvpass = v; }},
    {"--icd", kTakesValue | kRepeated, [](Request& r, Value v) { r.settings.driver.icd = v; }},
    {"--emit", kTakesValue, [](Request& r, Value v) { r.emit = v; }},
};

// Takes the file or applies the option at `next`, and moves past it and its value.
void ParseOption(Request& request, const Strings& arguments, size_t& next) {
  const std::string& argument = arguments[next++];
  if (argument[0] != '-') return request.settings.files.push_back(argument);
  const std::string name = argument.substr(0, argument.find('='));
  const Option* option = std::find_if(std::begin(kOptions), std::end(kOptions),
                                      [&](const Option& each) { return name == each.name; });
  try {
    if (option == std::end(kOptions)) throw std::invalid_argument("no such option");
    Strings words = {name};
    if ((option->flags & kTakesValue) == 0) {
      if (name != argument) throw std::invalid_argument("takes no value");
    } else if (name != argument) {
      words.push_back(argument.substr(name.size() + 1));
    } else if (next < arguments.size()) {
      words.push_back(arguments[next++]);
    } else {
      throw std::invalid_argument("needs a value");
    }
    option->apply(request, words.back());
    Strings& repeat = request.settings.repeat;
    if ((option->flags & kRepeated) != 0) repeat.insert(repeat.end(), words.begin(), words.end());
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(name + ": " + error.what());
  }
}

void RefuseConflicts(const Request& request) {
  const Settings& settings = request.settings;
  if (!settings.files.empty() && (request.has_seeds || request.profile || !request.emit.empty())) {
    throw std::invalid_argument(
        "--seeds, --profile and --emit are for generated programs, not files");
  }
  if (settings.through == Consumer::kNaga && settings.exact_floats) {
    throw std::invalid_argument("--float exact needs float controls, which naga does not pass on");
  }
}

Request Parse(const Strings& arguments) {
  Request request;
  const std::filesystem::path self = std::filesystem::canonical("/proc/self/exe");
  request.settings.spvpass = (self.parent_path() / "../../stage/bin/spvpass").lexically_normal();
  request.settings.folder = std::filesystem::temp_directory_path() / "oracle-findings";
  request.settings.repeat = {"tools/bazel", "run", "//tests/oracle:differential", "--"};
  for (size_t next = 0; next < arguments.size();) ParseOption(request, arguments, next);
  RefuseConflicts(request);
  request.settings.profile =
      request.profile.value_or(request.settings.through ? Profile::kPortable : Profile::kFull);
  for (Variant& variant : request.settings.variants) {
    if (variant.kind == Variant::kRandomOrder) variant.words = request.pool;
    if (variant.kind == Variant::kFuzz) variant.words = request.fuzz_flags;
  }
  if (request.settings.variants.empty() && request.emit.empty()) {
    throw std::invalid_argument("name at least one variant, such as --pipeline performance");
  }
  return request;
}

void Emit(const Settings& settings, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (uint64_t seed = settings.first_seed;; seed++) {
    const Program program = ProgramFor(settings, seed);
    const std::string stem = folder / std::to_string(seed);
    WriteText(stem + SourceExtension(program), program.source);
    WriteModule(stem + ".spv", Compile(program).module);
    if (seed == settings.last_seed) break;
  }
}

int Main(const Strings& arguments) {
  if (arguments == Strings{"--help"}) {
    std::cout << kUsage;
    return 0;
  }
  if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY"))
    std::filesystem::current_path(folder);
  const Request request = Parse(arguments);
  if (!request.emit.empty()) {
    Emit(request.settings, request.emit);
    return 0;
  }
  const Totals totals = RunDifferential(request.settings, std::cout);
  return totals.ran > 0 && totals.Faults() == 0 ? 0 : 1;
}

}  // namespace
}  // namespace oracle

int main(int argc, char** argv) {
  try {
    return oracle::Main({argv + 1, argv + argc});
  } catch (const std::invalid_argument& error) {
    std::cerr << "differential: " << error.what() << " (see --help)\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "differential: " << error.what() << "\n";
    return 1;
  }
}
