// The reference interpreter. It takes valid modules, leaves them as they are, and uses memory of
// its own, so nothing here needs a heap_guard.
#ifndef CORE_HOST_INTERPRET_INTERPRET_H
#define CORE_HOST_INTERPRET_INTERPRET_H

#include "core/host/ir/module.h"

enum { INTERPRET_DEFAULT_RUNS = 48, INTERPRET_TEXT_SIZE = 4096 };

// What runs of the original took in vain, in millions of steps. A series of comparisons that shares
// one does not repeat them. Zero it first.
typedef struct equiv_history {
  uint8_t wasted[1024];
} equiv_history;

typedef struct equiv_options {
  bool exact_floats;
  // The second module may fix specialisation constants or change their defaults.
  bool may_specialise;
  uint32_t seed;
  uint32_t runs;  // for each entry point; 0 for the default, which stops early on slow modules
  equiv_history* history;  // may be NULL
} equiv_options;

typedef enum equiv_verdict { EQUIV_SAME, EQUIV_DIFFERENT, EQUIV_UNDECIDED } equiv_verdict;

typedef struct equiv_report {
  equiv_verdict verdict;
  bool may_hang;       // it is undecided because only the second module ran out of steps
  bool lacked_memory;  // the system had too little, so the rest of the report means nothing
  uint32_t runs, compared_runs;
  uint32_t blocks, reached_blocks;  // of the original, in the runs that agreed or differed
  // The difference or the reason for no verdict: a sentence, then indented lines of detail.
  char text[INTERPRET_TEXT_SIZE];
} equiv_report;

// Tests whether `changed` does all that `original` is bound to do.
void interpret_equiv(const ir_module* original, const ir_module* changed,
                     const equiv_options* options, equiv_report* report);

typedef enum given_kind {
  GIVEN_BUFFER,  // `number` is a binding of descriptor set 0; several may have the same words
  GIVEN_PUSH_CONSTANTS,
  GIVEN_SPEC_CONSTANT,  // `number` is its SpecId
  GIVEN_INPUTS,         // four words for each location
  GIVEN_TARGET,         // four words for each pixel, which get the output at location 0
} given_kind;

typedef struct given {
  given_kind kind;
  uint32_t number;
  uint32_t* words;
  uint32_t word_count;
} given;

typedef struct interpret_job {
  const given* givens;
  uint32_t given_count;
  uint32_t size;  // workgroups along x, or the side of a square of pixels

  bool used_stand_ins;               // for operations that are not modelled, so a device may differ
  char reason[INTERPRET_TEXT_SIZE];  // why it did not run to its end
} interpret_job;

// Runs the first entry point, and writes what is defined of its results into the given words.
bool interpret_run(const ir_module* ir, interpret_job* job);

#endif
