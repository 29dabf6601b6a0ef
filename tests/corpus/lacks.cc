// The host undoes a pass that introduces a lacked instruction, which loses the pass's other work.
// A shipped pass has to ask first, so being undone counts as a failure here too.
#include "tests/corpus/lacks.h"

#include <cstring>
#include <random>
#include <set>

#include "tests/corpus/flags.h"
#include "tests/corpus/peer.h"

extern "C" {
#include "core/host/grammar/grammar.h"
}

namespace corpus {
namespace {

using Names = std::set<std::string>;

// Every GPU has the rest, such as branches and loads, in some form.
bool MayBeLacked(const grammar_entry& op) {
  if (op.op_class == CLASS_Composite) {
    return op.value != SpvOpCompositeExtract && op.value != SpvOpCompositeConstruct &&
           op.value != SpvOpCopyObject;
  }
  return op.op_class == CLASS_Arithmetic || op.op_class == CLASS_Bit ||
         op.op_class == CLASS_Relational_and_Logical || op.op_class == CLASS_Conversion;
}

Names InstructionsOf(const Words& words) {
  Names names;
  std::set<uint32_t> glsl_sets;
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) {
    const uint32_t* inst = &words[at];
    const grammar_entry* op = grammar_opcode(nullptr, *inst & 0xFFFF);
    if (op->value == SpvOpExtInstImport &&
        !strcmp(reinterpret_cast<const char*>(inst + 2), "GLSL.std.450")) {
      glsl_sets.insert(inst[1]);
    } else if (op->value == SpvOpExtInst && glsl_sets.count(inst[3])) {
      names.insert(grammar_name(nullptr, grammar_ext_inst(nullptr, EXT_SET_GLSL_STD_450, inst[4])));
    } else if (MayBeLacked(*op)) {
      names.insert(grammar_name(nullptr, op));
    }
  }
  return names;
}

// Adds the instructions of the output to `seen`.
std::string CheckOnce(const Target& target, const Recipe& recipe, const Words& input, Names* seen) {
  Product product(target);
  Words output;
  if (!product.Prepare(recipe) || !product.Optimize(input, &output) ||
      product.messages().find("which the target lacks") != std::string::npos) {
    return product.messages();
  }
  Peer peer(target);
  if (output != input && !peer.Validate(output)) return "the output is invalid\n" + peer.messages();
  const Names before = InstructionsOf(input), after = InstructionsOf(output);
  seen->insert(after.begin(), after.end());
  for (const std::string& name : recipe.lacks) {
    if (after.count(name) && !before.count(name)) return "the output has " + name;
  }
  return "";
}

}  // namespace

// The first list has every instruction that was seen, and each later one has a random half. Going
// without one instruction can bring in another, which the later lists then draw too.
std::string CheckLacks(const Target& target, Recipe recipe, const Words& input, const Words& output,
                       unsigned count) {
  Names seen = InstructionsOf(input);
  seen.merge(InstructionsOf(output));
  std::mt19937 random(input.size());
  for (unsigned i = 0; i < count; i++) {
    recipe.lacks.clear();
    for (const std::string& name : seen) {
      if (!i || random() % 2) recipe.lacks.push_back(name);
    }
    const std::string problem = CheckOnce(target, recipe, input, &seen);
    if (!problem.empty()) return problem + "\nwith lacks: [" + Join(recipe.lacks, ", ") + "]";
  }
  return "";
}

}  // namespace corpus
