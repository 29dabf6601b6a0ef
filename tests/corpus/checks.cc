// Each check returns what is wrong, or nothing.
#include "tests/corpus/checks.h"

#include <filesystem>
#include <fstream>

#include "tests/corpus/lacks.h"
#include "tests/corpus/layouts.h"
#include "tests/corpus/peer.h"

namespace corpus {
namespace {

bool SameAfterHeader(const Words& a, const Words& b) {
  return a.size() == b.size() && equal(a.begin() + kHeaderWords, a.end(), b.begin() + kHeaderWords);
}

std::string CheckVerdict(const Module& module, const Words& words, bool valid) {
  Product product(module.target);
  if (product.Validate(words) == valid) return "";
  if (valid) return "a valid module is rejected\n" + product.messages();
  Peer peer(module.target);
  peer.Validate(words);
  return "an invalid module is accepted\n" + peer.messages();
}

std::string CheckWriter(const Module& module, const Words& words) {
  for (bool checked : {false, true}) {
    Product product(module.target);
    Recipe recipe;
    recipe.checked = checked;
    Words out;
    if (!product.Prepare(recipe) || !product.Optimize(words, &out)) {
      return "the empty pipeline fails\n" + product.messages();
    }
    if (out == words) continue;
    if (!checked) return "the empty pipeline changes the bytes";
    Peer peer(module.target);
    if (!peer.Validate(out)) return "the writer's output is invalid\n" + peer.messages();
    std::string difference = CompareInstructions(words, out);
    if (!difference.empty()) return "the writer changes an instruction: " + difference;
  }
  return "";
}

std::string CheckText(const Module& module, const Words& words) {
  Product product(module.target);
  std::string numbered;
  std::string named;
  Words from_numbered;
  Words from_named;
  if (!product.Disassemble(words, false, &numbered) || !product.Disassemble(words, true, &named) ||
      !product.Assemble(numbered, true, &from_numbered) ||
      !product.Assemble(named, false, &from_named)) {
    return "dis then as fails\n" + product.messages();
  }
  if (!SameAfterHeader(words, from_numbered)) {
    return "dis then as changes the module: " + CompareInstructions(words, from_numbered);
  }
  // Both assemblers number ids in order of first appearance.
  Peer peer(module.target);
  Words renumbered;
  if (!peer.Assemble(numbered, &renumbered)) return "spirv-as rejects dis\n" + peer.messages();
  if (!SameAfterHeader(renumbered, from_named)) {
    return "friendly names change the module: " + CompareInstructions(renumbered, from_named);
  }
  return "";
}

std::string CheckAssembler(const Module& module, const Words& words) {
  if (std::filesystem::path(module.path).extension() != ".spvasm") return "";
  Product product(module.target);
  Words out;
  if (!product.Assemble(ReadFile(module.path), false, &out)) {
    return "as fails\n" + product.messages();
  }
  if (SameAfterHeader(words, out)) return "";
  return "as differs from spirv-as: " + CompareInstructions(words, out);
}

std::string Optimize(const Module& module, const Words& words, const Recipe& recipe, Words* out) {
  Product product(module.target);
  if (!product.Prepare(recipe) || !product.Optimize(words, out)) {
    return "the run fails\n" + product.messages();
  }
  Peer peer(module.target);
  return *out == words || peer.Validate(*out) ? "" : "the output is invalid\n" + peer.messages();
}

// Drops every pass without which the run still goes wrong.
Recipe Shorten(const Module& module, const Words& words, Recipe recipe) {
  for (size_t i = recipe.passes.size(); i-- > 0;) {
    Recipe shorter = recipe;
    shorter.passes.erase(shorter.passes.begin() + i);
    Words out;
    if (!Optimize(module, words, shorter, &out).empty()) recipe = shorter;
  }
  return recipe;
}

std::vector<std::string> PeerFlags(const Recipe& recipe) {
  if (recipe.pipeline == "size") return {"-Os"};
  if (recipe.pipeline == "legalize") return {"--legalize-hlsl"};
  if (!recipe.pipeline.empty()) return {"-O"};
  std::vector<std::string> flags;
  for (const std::string& pass : recipe.passes) flags.push_back("--" + pass);
  return flags;
}

void MeasurePeer(const Module& module, const Words& words, const Recipe& recipe, Outcome& outcome) {
  Peer peer(module.target);
  peer.Prepare(PeerFlags(recipe));
  Words out;
  outcome.in_peer = true;
  outcome.has_peer = peer.Optimize(words, &out) && peer.Validate(out);
  outcome.in_peer = false;
  if (outcome.has_peer) outcome.peer = Measure(out);
}

void Keep(const std::filesystem::path& path, const Words& words) {
  create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

std::string CheckConsumers(const Module& module, const Words& words, const Words& out,
                           const Checks& checks, Outcome& outcome) {
  const Consumed cross = checks.cross ? CheckThroughCross(module.target, words, out) : Consumed();
  const Consumed naga = checks.naga ? CheckThroughNaga(words, out) : Consumed();
  const std::string layout = checks.layouts ? ChangedLayout(words, out) : "";
  outcome.cross = cross.reach;
  outcome.naga = naga.reach;
  return Join({layout, naga.problem, cross.problem}, "\n");
}

std::string CheckRecipe(const Module& module, const Words& words, const Checks& checks,
                        const Recipe& recipe, Outcome& outcome) {
  Words out;
  std::string problem = Optimize(module, words, recipe, &out);
  if (!checks.keep.empty() && !out.empty()) Keep(checks.keep + "/" + module.name + ".spv", out);
  if (!problem.empty()) {
    return "with " + DescribeRecipe(Shorten(module, words, recipe)) + ", " + problem;
  }
  if (checks.equiv) {
    outcome.verdict = Product(module.target).Compare(words, out, &problem, recipe.floats == "fast");
    if (outcome.verdict == Verdict::kDifferent) return problem;
    if (outcome.verdict == Verdict::kNone) return "spvpass rejects the input or the output";
    if (!problem.empty()) printf("undecided %s: %s\n", module.name.c_str(), problem.c_str());
  }
  if (checks.lacks) problem = CheckLacks(module.target, recipe, words, out, checks.lacks);
  if (checks.lacks && !problem.empty()) return problem;
  outcome.input = Measure(words);
  outcome.ours = Measure(out);
  outcome.has_ours = true;
  if (checks.loads || checks.names) MeasurePeer(module, words, recipe, outcome);
  if (checks.loads) {
    // spirv-opt runs only the listed passes, and portable-loops adds a variable where naga needs
    // one.
    Recipe listed = recipe;
    listed.skips_finishers = true;
    Words unfinished;
    problem = Optimize(module, words, listed, &unfinished);
    if (!problem.empty()) return "without the finishing passes, " + problem;
    outcome.ours.local_loads = Measure(unfinished).local_loads;
  }
  if (checks.loads && outcome.has_peer && outcome.ours.local_loads > outcome.peer.local_loads) {
    return std::to_string(outcome.ours.local_loads) +
           " local loads are left, and spirv-opt leaves " +
           std::to_string(outcome.peer.local_loads);
  }
  return CheckConsumers(module, words, out, checks, outcome);
}

}  // namespace

std::string DescribeRecipe(const Recipe& recipe) {
  if (!recipe.pipeline.empty()) return "--pipeline " + recipe.pipeline;
  return recipe.passes.empty() ? "no passes" : "--passes " + Join(recipe.passes, ",");
}

void CheckModule(const Module& module, const Checks& checks, const Recipe* recipe,
                 Outcome& outcome) {
  auto record = [&](const std::string& problem) {
    outcome.checked = true;
    if (problem.empty()) return;
    outcome.failed = true;
    std::vector<std::string> lines = Split(problem, '\n');
    if (lines.size() > 8) lines.resize(8);
    printf("FAIL %s: %s\n", module.name.c_str(), Join(lines, "\n    ").c_str());
  };
  Words words = LoadWords(module);
  bool valid = module.valid ? *module.valid : Peer(module.target).Validate(words);
  if (checks.verdicts) record(CheckVerdict(module, words, valid));
  if (!valid) return;
  if (words.size() < kHeaderWords) {
    record("the manifest calls it valid, but it holds no module");
    return;
  }
  if (checks.round_trip) {
    for (auto check : {CheckWriter, CheckText, CheckAssembler}) record(check(module, words));
  }
  if (recipe) record(CheckRecipe(module, words, checks, *recipe, outcome));
}

}  // namespace corpus
