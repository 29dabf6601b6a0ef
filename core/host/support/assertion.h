// Assertions of the host's own invariants. They are never about input, which gets a diagnostic.
//
// A condition is always evaluated, so it must be cheap. What happens when it is false depends on
// the job and the build:
//   - In checked mode it is reported as an internal error, and the job fails when it next can.
//   - Otherwise, a sanitizer build prints it with the stack, and stops the process.
//   - Otherwise nothing happens, because libspvpass may neither print nor exit.
#ifndef CORE_HOST_SUPPORT_ASSERTION_H
#define CORE_HOST_SUPPORT_ASSERTION_H

#include "core/host/support/diag.h"
#include "core/host/support/heap.h"

// `invariant` is a clause that says what should be true, such as "a transaction is open".
#define ASSERT(h, condition, invariant)         \
  (__builtin_expect(!!(condition), 1) ? (void)0 \
                                      : assertion_failed(h, invariant, __FILE__, __LINE__))

// For a function that may jump, so that a missing guard shows before memory ever runs out.
#define ASSERT_GUARDED(h) ASSERT(h, (h)->guard, "code that may jump runs under a heap_guard")

// For the end of a function that reports its failures. `errors_before` is what `sink->errors` was
// when the function began.
#define ASSERT_REPORTED(h, succeeded, sink, errors_before)        \
  ASSERT(h, !!(succeeded) == ((sink)->errors == (errors_before)), \
         "an error is reported exactly when a failure is returned")

// Ask this before you work out a condition that is expensive.
bool assertions_are_on(const heap* h);

__attribute__((cold)) void assertion_failed(heap* h, const char* invariant, const char* file,
                                            int line);

#endif
