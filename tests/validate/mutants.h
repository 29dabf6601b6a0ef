// Seeded single edits to a valid module's words, of the kinds that a faulty pass makes.
#ifndef TESTS_VALIDATE_MUTANTS_H
#define TESTS_VALIDATE_MUTANTS_H

#include "tests/corpus/words.h"

namespace validation {

struct Mutant {
  corpus::Words words;
  const char* kind;
};

// The same words and seed give the same mutant. It differs from the module, and may be valid.
Mutant Mutate(const corpus::Words& words, uint64_t seed);

}  // namespace validation

#endif
