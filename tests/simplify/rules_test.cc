// Random programs must give the same results after the simplifying passes, and stay valid.
#include <gtest/gtest.h>
#include <spirv/unified1/spirv.h>

#include <cstdlib>
#include <map>

#include "tests/corpus/peer.h"
#include "tests/corpus/product.h"
#include "tests/simplify/expressions.h"

namespace {

using corpus::Words;

// The words of each constant that a module stores, with one word for a boolean and both zeros
// alike. Empty if it stores anything else.
std::vector<Words> StoredConstants(const Words& module) {
  std::map<uint32_t, Words> values;  // a type has its null value
  std::vector<Words> stored;
  for (size_t at = corpus::kHeaderWords; at < module.size(); at += module[at] >> 16) {
    const uint32_t* w = &module[at];
    const uint32_t* end = w + (*w >> 16);
    uint32_t opcode = *w & 0xFFFF;
    if (opcode == SpvOpTypeBool || opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat) {
      values[w[1]] = Words(opcode == SpvOpTypeFloat ? 2 : 1);
    } else if (opcode == SpvOpTypeVector || opcode == SpvOpTypeMatrix) {
      values[w[1]] = Words(values[w[2]].size() * w[3]);
    } else if (opcode == SpvOpConstantNull) {
      values[w[2]] = values[w[1]];
    } else if (opcode == SpvOpConstantTrue || opcode == SpvOpConstantFalse) {
      values[w[2]] = {opcode == SpvOpConstantTrue};
    } else if (opcode == SpvOpConstant) {
      Words bits(w + 3, end);
      values[w[2]] = bits == Words{0, 0x80000000} ? Words{0, 0} : bits;
    } else if (opcode == SpvOpConstantComposite) {
      Words& all = values[w[2]];
      for (w += 3; w < end; w++) all.insert(all.end(), values[*w].begin(), values[*w].end());
    } else if (opcode == SpvOpStore) {
      if (values[w[2]].empty()) return {};
      stored.push_back(values[w[2]]);
    }
  }
  return stored;
}

class SimplifyRules : public testing::TestWithParam<const char*> {};

// Set SPVPASS_SEEDS for a longer search.
TEST_P(SimplifyRules, KeepTheResultsOfRandomPrograms) {
  const char* wanted = std::getenv("SPVPASS_SEEDS");
  const uint32_t seeds = wanted ? std::stoul(wanted) : 1000;
  const corpus::Target target = {"spv1.6", {}};
  corpus::Peer peer(target);
  corpus::Product optimiser(target);
  corpus::Product evaluator(target);
  corpus::Recipe recipe;
  recipe.checked = true;
  recipe.floats = GetParam();
  recipe.passes = {"simplify-instructions", "vectorize", "vector-dce", "simplify-instructions"};
  ASSERT_TRUE(optimiser.Prepare(recipe)) << optimiser.messages();
  recipe.checked = false;
  recipe.passes = {"freeze-spec-const", "fold-spec-const-op-composite", "ccp"};
  ASSERT_TRUE(evaluator.Prepare(recipe)) << evaluator.messages();

  uint32_t compared = 0;
  for (uint32_t seed = 0; seed < seeds; seed++) {
    std::string text = RandomProgram(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + text);
    Words input, output, expected, actual;
    ASSERT_TRUE(optimiser.Assemble(text, true, &input)) << optimiser.messages();
    ASSERT_TRUE(optimiser.Optimize(input, &output)) << optimiser.messages();
    ASSERT_TRUE(peer.Validate(output)) << peer.messages();
    ASSERT_TRUE(evaluator.Optimize(input, &expected)) << evaluator.messages();
    ASSERT_TRUE(evaluator.Optimize(output, &actual)) << evaluator.messages();
    ASSERT_FALSE(StoredConstants(expected).empty());
    // Undefined values in components that nothing reads keep ccp from folding.
    if (StoredConstants(actual).empty()) continue;
    ASSERT_EQ(StoredConstants(actual), StoredConstants(expected));
    compared++;
  }
  EXPECT_GT(compared, seeds * 9 / 10);
}

INSTANTIATE_TEST_SUITE_P(Floats, SimplifyRules, testing::Values("relaxed", "fast"));

}  // namespace
