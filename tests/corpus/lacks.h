// Checks that a pipeline introduces no instruction that its target lacks.
#ifndef TESTS_CORPUS_LACKS_H
#define TESTS_CORPUS_LACKS_H

#include "tests/corpus/product.h"

namespace corpus {

// Runs the recipe again with `count` lists under `lacks`, drawn from the instructions of `input`
// and of `output`, which it gave without a list. Returns the first problem, or "".
std::string CheckLacks(const Target& target, Recipe recipe, const Words& input, const Words& output,
                       unsigned count);

}  // namespace corpus

#endif
