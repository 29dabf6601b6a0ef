// The fuzzer's state, and the functions of its files. Each file calls only those listed before it.
#ifndef CORE_HOST_FUZZ_STATE_H
#define CORE_HOST_FUZZ_STATE_H

#include "core/host/fuzz/facts.h"
#include "core/host/fuzz/fuzzer.h"
#include "core/host/plugin/invoke.h"

typedef enum fuzz_outcome { FUZZ_APPLIED, FUZZ_REFUSED, FUZZ_INVALID } fuzz_outcome;

typedef struct fuzz_savepoint {
  uint32_t edits, facts;
} fuzz_savepoint;

struct fuzzer {
  spvp_host table;  // first, so that fuzzer_of can cast
  ir_module* ir;
  fuzz_owner owner;
  validate_options rules;  // the strictest that accept the module
  uint64_t epoch;          // ir->changed_epoch when the fuzzer last ran
  uint32_t outer_settings;
  fact_base facts;
  hash_map handles;  // by id; fuzzer_find sees through stale entries
  uint32_t next_id;  // above the bound and all that the record mentions

  const fuzz_plan* plan;  // while a kind proposes, else NULL
  uint64_t random;

  // For the instance at hand.
  arena memory;
  hash_map claims;  // from a fresh or spare id to the transaction that last claimed it
  uint32_t transaction;
  VEC(fuzz_savepoint) savepoints;
  invocation call;
  diag_sink messages;  // puts errors into `why`
  char why[2048];
};

static inline fuzzer* fuzzer_of(spvp_module* m) { return (fuzzer*)m->host; }

// services.c
void fuzzer_fill_table(fuzzer* f);

// fuzzer.c
// These two enclose a run. The first is false after reporting why.
bool fuzzer_start(fuzzer* f);
void fuzzer_stop(fuzzer* f);
// The live instruction with that id, or 0.
spvp_inst fuzzer_find(const fuzzer* f, uint32_t id);
// Reserves an id for the transaction, unless it is zero, taken or repeated.
bool fuzzer_claim_id(fuzzer* f, uint32_t id, const char* field);
// Adds a sentence to `why`, and returns false.
__attribute__((format(printf, 2, 3))) bool fuzzer_refuse(fuzzer* f, const char* format, ...);

// instance.c: between a kind's struct and an entry's words. They give false or NULL, with `why`,
// for an instance that fails the generic preconditions. Recording fills in fresh ids.
bool instance_record(fuzzer* f, const void* instance, record_entry* entry);
void* instance_resolve(fuzzer* f, const record_entry* entry);

// declaration.c: an entry that adds an instruction like this one, with its id.
record_entry declaration_of(fuzzer* f, spvp_inst inst);

// apply.c
// Opens a transaction for a kind. `values` are NULL where it may not use options.
void fuzzer_begin(fuzzer* f, const plugin_export* kind, const spvp_value* values);
// Undoes it. The result is FUZZ_INVALID if the kind has failed, and else `outcome`.
fuzz_outcome fuzzer_abort(fuzzer* f, fuzz_outcome outcome);
// The entry's instance, if it meets every precondition; else NULL.
const void* fuzzer_check(fuzzer* f, const record_entry* entry);
// If it applies, the entry goes to the owner's record; if not, `why` has the reason.
fuzz_outcome fuzzer_apply(fuzzer* f, const record_entry* entry);

#endif
