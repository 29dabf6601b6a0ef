// What the shipped pipelines promise of float results, tried on random formulas.
#include <gtest/gtest.h>

#include "tests/corpus/product.h"
#include "tests/simplify/device.h"
#include "tests/simplify/formulas.h"

namespace {

using corpus::Words;

constexpr uint32_t kFormulas = 600;
constexpr uint32_t kInputs = 8;

class Floats : public testing::TestWithParam<const char*> {
 protected:
  // An empty `floats` leaves the pipeline's default.
  void Prepare(const std::string& floats) {
    corpus::Recipe recipe;
    recipe.pipeline = GetParam();
    recipe.floats = floats;
    ASSERT_TRUE(product_.Prepare(recipe)) << product_.messages();
  }

  std::vector<Words> Results(uint32_t seed, FormulaOptions options, bool is_optimised) {
    Words input, output;
    EXPECT_TRUE(product_.Assemble(RandomFormula(seed, options), false, &input))
        << product_.messages();
    EXPECT_TRUE(!is_optimised || product_.Optimize(input, &output)) << product_.messages();
    std::vector<Words> results(kInputs);
    for (uint32_t i = 0; i < kInputs; i++) {
      results[i] = RunOnAwkwardDevice(is_optimised ? output : input, seed * kInputs + i);
    }
    return results;
  }

  corpus::Product product_{{"spv1.6", {}}};
};

TEST_P(Floats, FormulasOfVariablesKeepTheirBits) {
  Prepare("");
  for (uint32_t seed = 0; seed < kFormulas; seed++) {
    ASSERT_EQ(Results(seed, {}, true), Results(seed, {}, false)) << RandomFormula(seed, {});
  }
}

TEST_P(Floats, FastRewritesFormulasOfVariables) {
  Prepare("fast");
  uint32_t changed = 0;
  for (uint32_t seed = 0; seed < 200; seed++) {
    changed += Results(seed, {}, true) != Results(seed, {}, false);
  }
  EXPECT_GT(changed, 100U);
}

// A depth pre-pass and a colour pass compute one position, and only the second has other uses for
// the values on the way.
TEST_P(Floats, OtherUsesOfAValueChangeNoResult) {
  Prepare("");
  const FormulaOptions alone = {true, false};
  const FormulaOptions shared = {true, true};
  uint32_t regrouped = 0;
  for (uint32_t seed = 0; seed < kFormulas; seed++) {
    const std::vector<Words> results = Results(seed, alone, true);
    ASSERT_EQ(results, Results(seed, shared, true)) << RandomFormula(seed, shared);
    regrouped += results != Results(seed, alone, false);
  }
  if (GetParam() == std::string("size")) {
    // `size` only folds and applies identities, which seldom changes a result.
    EXPECT_LT(regrouped, kFormulas / 100);
  } else {
    EXPECT_GT(regrouped, kFormulas / 10);
  }
}

INSTANTIATE_TEST_SUITE_P(Shipped, Floats, testing::Values("performance", "size"));

}  // namespace
