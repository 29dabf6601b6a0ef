// This project's validator, called as the tests need it.
#ifndef TESTS_VALIDATE_VERDICT_H
#define TESTS_VALIDATE_VERDICT_H

#include "tests/corpus/words.h"
#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/host/validate/validate.h"
}

namespace validation {

// Throws std::runtime_error for an unknown environment or flag.
validate_options OptionsFor(const corpus::Target& target);

// The IR of a valid module, on `memory`; else null.
ir_module* Load(GuardedHeap& memory, const corpus::Words& words, const validate_options& options,
                MessageLog& log);

// The diagnostics, which are empty for a valid module.
std::string Validate(const corpus::Words& words, const validate_options& options);

}  // namespace validation

#endif
