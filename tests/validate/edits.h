// Holds incremental validation to full validation, under seeded edits to the IR.
#ifndef TESTS_VALIDATE_EDITS_H
#define TESTS_VALIDATE_EDITS_H

#include "tests/validate/verdict.h"

namespace validation {

struct EditTally {
  unsigned kept = 0, refused = 0;
  std::string disagreements;
};

// Makes `rounds` transactions on a valid module, keeping those that validate. Each is judged in
// full, incrementally, and again once it has been written and read back.
EditTally TryEdits(const corpus::Words& words, const validate_options& options, uint64_t seed,
                   unsigned rounds);

}  // namespace validation

#endif
