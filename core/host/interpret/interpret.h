// The reference interpreter. It takes valid modules, leaves them as they are, and uses memory of
// its own, so nothing here needs a heap_guard. docs/verification.md says what it models, and
// docs/contributing/interpreter.md how.
#ifndef CORE_HOST_INTERPRET_INTERPRET_H
#define CORE_HOST_INTERPRET_INTERPRET_H

#include "core/host/interpret/place.h"
#include "core/host/ir/module.h"

enum {
  INTERPRET_TEXT_SIZE = 4096,
  INTERPRET_MEMORY_LIMIT = 512 << 20,  // The most bytes that one call has in use at a time.
  INTERPRET_MAX_SUBGROUP = 128,
  EQUIV_NEEDED_PERCENT = 50,  // Of the original's blocks, for the verdict EQUIV_SAME.
};

// Comparing two modules

// Which runs of the original did not end, so that a series of comparisons that shares one history
// does not repeat them. Zero it first.
typedef struct equiv_history {
  uint8_t exceeded[1024];  // By run, the base-2 logarithm of a step budget that was too small.
} equiv_history;

// Is told when control passes to the plugin that defines a private instruction, and with NULL when
// it comes back.
typedef struct plugin_watcher {
  void (*enter)(void* user, const grammar_detail* instruction);  // May be NULL.
  void* user;
} plugin_watcher;

typedef struct equiv_options {
  bool exact_floats;
  // The second module may fix specialisation constants or change their defaults.
  bool may_specialise;
  uint32_t seed;
  uint32_t runs;           // For each entry point; 0 lets coverage and the work done decide.
  equiv_history* history;  // May be NULL.
  uint32_t subgroup_size;  // A power of two from 4 to INTERPRET_MAX_SUBGROUP, or else several.
  plugin_watcher watcher;
  bool fast_floats;  // A comparison may give anything for a NaN or an infinity.
} equiv_options;

typedef enum equiv_verdict { EQUIV_SAME, EQUIV_DIFFERENT, EQUIV_UNDECIDED } equiv_verdict;

typedef struct equiv_report {
  equiv_verdict verdict;
  bool may_hang;       // It is undecided because only the second module ran out of steps.
  bool lacked_memory;  // The system had too little, so the rest of the report means nothing.
  uint32_t runs, compared_runs;
  uint32_t identical_runs;  // Those of the compared runs that needed no error bound.
  uint32_t nudged_runs;  // Those of the compared runs in which intermediate values were replaced.
  uint32_t blocks, reached_blocks;  // Of the original, in the runs that agreed or differed.
  // The difference or the reason for no verdict: a sentence, then indented lines of detail.
  char text[INTERPRET_TEXT_SIZE];
} equiv_report;

// Tests whether `changed` does all that `original` is bound to do.
void interpret_equiv(const ir_module* original, const ir_module* changed,
                     const equiv_options* options, equiv_report* report);

// Running one module on a caller's data

typedef enum resource_kind {
  RESOURCE_BUFFER,  // `number` is a binding of descriptor set 0. Several may have the same words.
  RESOURCE_IMAGE,   // The same for a 2D storage image, with four 32-bit components in each texel.
  RESOURCE_PUSH_CONSTANTS,
  RESOURCE_SPEC_CONSTANT,  // `number` is its SpecId.
} resource_kind;

typedef struct interpret_resource {
  resource_kind kind;
  uint32_t number;
  uint32_t* words;
  uint32_t word_count;
  uint32_t width;  // Of an image.
} interpret_resource;

typedef struct interpret_job {
  const interpret_resource* resources;
  uint32_t resource_count;
  // The number of workgroups along x, the side of a square of pixels, or else the number of
  // patches or invocations. Pixels are numbered in rows.
  uint32_t size;
  uint32_t subgroup_size;  // 0 stands for 32.
  // Either may be NULL. The first is asked for each scalar of an Input variable that the stage does
  // not fix, and returns false to have it drawn. The second gets each defined output.
  bool (*read_input)(void* data, place where, uint64_t* bits);
  void (*write_output)(void* data, place where, uint64_t bits);
  void* data;

  bool used_uninterpreted;  // It sampled, or ran something unmodelled: a device will differ.
  char reason[INTERPRET_TEXT_SIZE];  // Why it did not run to its end without undefined behaviour.
} interpret_job;

// Runs the first entry point, and writes what is defined of its results into the resources.
bool interpret_run(const ir_module* ir, interpret_job* job);

// Watching values, to test analyses

typedef struct interpret_event {
  spvp_inst inst;  // An operation, a phi, a parameter, a call that has returned, or a branch.
  uint32_t run;    // Counted over all entry points.
  uint32_t invocation, workgroup, subgroup, lane;
  // Equal for the invocations of a subgroup that run it together, under maximal reconvergence.
  uint64_t instance;
  // The value's scalars, zero-extended. A pointer gives a digest of what it points to.
  const uint64_t* bits;
  uint32_t count;
  bool is_defined;  // False if any scalar is undefined or poison.
} interpret_event;

typedef void interpret_observer(void* data, const interpret_event* event);

// Runs each entry point and exported function on that many drawn inputs, and reports every value
// that is computed. A run with undefined behaviour, or that does not end, is not reported. Returns
// how many runs were.
uint32_t interpret_observe(const ir_module* ir, uint32_t seed, uint32_t runs,
                           interpret_observer* observer, void* data);

#endif
