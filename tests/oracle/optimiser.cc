// Builds and runs the command for a variant.
#include "tests/oracle/optimiser.h"

#include <algorithm>
#include <stdexcept>

#include "tests/oracle/random.h"

namespace oracle {
namespace {

// Passes that are meant to change what a module computes or needs, by the start of their name.
// convert-to-untyped is among them because lavapipe reads a column of a row-major matrix
// differently through an untyped pointer, though the extension says that the layout is kept.
constexpr const char* kNotEquivalent[] = {
    "freeze-spec",  "set-spec",    "fuzz",           "relax-float",     "convert-relaxed",
    "analyze-live", "descriptor-", "split-combined", "resolve-binding", "convert-to-untyped"};

// Most passes find nothing to do in glslang's loads and stores until these have run.
constexpr const char* kOpeners[] = {"merge-return", "inline-entry-points-exhaustive",
                                    "scalar-replacement", "ssa-rewrite"};

std::string YamlString(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + "'";
}

std::string PipelineText(const Variant& variant, const std::string& floats) {
  std::string text = "version: 1\n";
  if (!floats.empty()) text += "float: " + floats + "\n";
  text += "passes:\n";
  for (const std::string& word : variant.words) {
    const bool is_file =
        variant.kind == Variant::kPipeline && std::filesystem::is_regular_file(word);
    text += variant.kind == Variant::kPipeline ? "  - include: " : "  - pass: ";
    text += YamlString(is_file ? std::filesystem::absolute(word).string() : word) + "\n";
  }
  return text;
}

// Reads the output of `spvpass passes`, which indents a pass by two and its options by four.
// Whatever else a plugin exports has its kind after its name, as in "live-values (metric)".
Strings EquivalentPasses(const std::string& listing) {
  Strings passes;
  std::string current;
  for (const std::string& line : Split(listing, '\n')) {
    if (line.find_first_not_of(' ') == 2) {
      current = Split(line, ' ')[0];
      if (line.rfind("  " + current + " (", 0) == 0) continue;
      const auto in_name = [&](const char* part) { return current.rfind(part, 0) == 0; };
      if (std::none_of(std::begin(kNotEquivalent), std::end(kNotEquivalent), in_name)) {
        passes.push_back(current);
      }
    } else if (line.find(": (required)") != std::string::npos && !passes.empty() &&
               passes.back() == current) {
      passes.pop_back();
    }
  }
  return passes;
}

}  // namespace

const Strings& Optimiser::InstalledPasses() {
  if (!installed_.empty()) return installed_;
  const Finished listing = RunCommand({spvpass_, "passes"});
  if (listing.status != 0) throw std::runtime_error("cannot list the passes: " + listing.output);
  installed_ = EquivalentPasses(listing.output);
  if (installed_.empty()) throw std::runtime_error(spvpass_ + " has no passes");
  return installed_;
}

Variant Optimiser::Resolve(const Variant& variant, uint64_t seed) {
  if (variant.kind == Variant::kFuzz) {
    Variant seeded = variant;
    seeded.words.insert(seeded.words.begin(), {"--seed", std::to_string(seed % UINT32_MAX)});
    return seeded;
  }
  if (variant.kind != Variant::kRandomOrder) return variant;
  const Strings& pool = variant.words.empty() ? InstalledPasses() : variant.words;
  Random random(~seed);
  Strings passes;
  for (const char* opener : kOpeners) {
    const bool installed = std::find(pool.begin(), pool.end(), opener) != pool.end();
    if (random.Percent(55) && installed) passes.emplace_back(opener);
  }
  for (int i = random.Between(3, 24); i > 0; i--) passes.push_back(random.Pick(pool));
  return {Variant::kPasses, passes};
}

Strings Optimiser::Command(const Variant& variant) {
  if (variant.kind == Variant::kCommand) return variant.words;
  if (variant.kind == Variant::kFuzz) {
    Strings command = {spvpass_, "fuzz", "{in}", "-o", "{out}"};
    command.insert(command.end(), variant.words.begin(), variant.words.end());
    return command;
  }
  std::string pipeline = variant.words.at(0);
  if (variant.kind != Variant::kPipeline || !floats_.empty()) {
    pipeline = scratch_.File("pipeline.yaml");
    WriteText(pipeline, PipelineText(variant, floats_));
  }
  return {spvpass_, "run", "-p", pipeline, "{in}", "-o", "{out}"};
}

Optimised Optimiser::RunOn(const Strings& command, const Words& module) {
  const std::string in = scratch_.File("in.spv");
  const std::string out = scratch_.File("out.spv");
  WriteModule(in, module);
  std::filesystem::remove(out);
  Strings filled = command;
  std::replace(filled.begin(), filled.end(), std::string("{in}"), in);
  std::replace(filled.begin(), filled.end(), std::string("{out}"), out);
  const Finished finished = RunCommand(filled);
  if (finished.status != 0) return {{}, DescribeExit(finished.status) + ": " + finished.output};
  return {ReadModule(out), ""};
}

Optimised Optimiser::Run(const Variant& variant, const Words& module) {
  return RunOn(Command(variant), module);
}

Strings Optimiser::PassesRun(const Variant& variant, const Words& module) {
  if (variant.kind == Variant::kCommand || variant.kind == Variant::kFuzz) return {};
  if (variant.kind == Variant::kPasses) return variant.words;
  const std::string path = scratch_.File("stats.json");
  std::filesystem::remove(path);
  Strings command = Command(variant);
  command.insert(command.end(), {"--stats", path});
  RunOn(command, module);
  // Between quotes, a key and its string are two parts apart.
  const Strings parts = Split(ReadText(path), '"');
  Strings passes;
  for (size_t i = 0; i + 2 < parts.size(); i++) {
    if (parts[i] == "name") passes.push_back(parts[i + 2]);
  }
  return passes;
}

}  // namespace oracle
