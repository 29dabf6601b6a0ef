// Applies transformations to one module, at random or from a record. Each instance is a
// transaction that is validated before it is committed. Everything here needs a heap_guard.
#ifndef CORE_HOST_FUZZ_FUZZER_H
#define CORE_HOST_FUZZ_FUZZER_H

#include "core/host/fuzz/record.h"
#include "core/host/validate/validate.h"

typedef struct fuzzer fuzzer;

// A transformation with values for its options.
typedef struct fuzz_kind {
  const plugin_export* target;
  const spvp_value* values;
  uint32_t weight;
  uint32_t index;  // of its tally
} fuzz_kind;

// A proposal is refused by its precondition, applied, or rolled back as invalid.
typedef struct fuzz_tally {
  uint64_t proposed, refused, applied, invalid;
} fuzz_tally;

typedef struct fuzz_plan {
  VEC(fuzz_kind) kinds;
  VEC(const spvp_module*) donors;
  uint64_t seed;
  uint32_t count;       // of instances to apply, besides declarations
  uint32_t max_growth;  // it stops once it has made this many instructions
} fuzz_plan;

// What the fuzzer needs of whoever runs it.
typedef struct fuzz_owner {
  void* user;
  diag_sink* sink;
  const validate_options* rules;
  fuzz_record* record;  // gets each entry that is applied
  // Control passes to a kind, or with NULL back to the host.
  void (*enter)(void* user, const fuzz_kind* kind);
  // Whether the target can run what an open transaction has made. If not, the instance is refused.
  bool (*suits_target)(void* user);
  // A last test of a valid, open transaction, which it aborts if it returns false.
  bool (*accept)(void* user, const char* culprit, diag_sink* sink);
} fuzz_owner;

// It lives on the module's heap. Facts last from call to call, unless others change the module.
fuzzer* fuzzer_create(ir_module* ir, const fuzz_owner* owner);

// These are false after reporting why; what was applied until then stays.

// An invalid result is only counted, unless the module is checked.
bool fuzzer_generate(fuzzer* f, const fuzz_plan* plan, fuzz_tally* tallies);
// With `skips`, an entry that does not apply is left out instead of being an error.
bool fuzzer_replay(fuzzer* f, const fuzz_record* record, bool skips);

#endif
