// Writes random fragment shaders out of the float formulas that an optimiser is tempted to rewrite.
#ifndef TESTS_SIMPLIFY_FORMULAS_H
#define TESTS_SIMPLIFY_FORMULAS_H

#include <cstdint>
#include <string>

struct FormulaOptions {
  // Adds sums and products with constants, which may be regrouped.
  bool has_constants = false;
  // Also stores some of the values on the way, to further outputs. The formula stays the same.
  bool shares_values = false;
};

// Assembly whose result is the output at location 0.
std::string RandomFormula(uint32_t seed, FormulaOptions options);

#endif
