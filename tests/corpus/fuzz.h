// Checks fuzzing on a folder of modules.
#ifndef TESTS_CORPUS_FUZZ_H
#define TESTS_CORPUS_FUZZ_H

#include "tests/corpus/isolate.h"
#include "tests/corpus/modules.h"
#include "tests/corpus/product.h"

namespace corpus {

// Makes `count` variants, of each module in turn, and prints what fails. Each must be valid by the
// peer and replay byte for byte, and each of the recipe's kinds must occur.
bool CheckVariants(const std::vector<const Module*>& modules, unsigned count, const Recipe& recipe,
                   Isolation isolation);

}  // namespace corpus

#endif
