// A case file: a module in assembly whose comments give a pipeline and what should come out of it.
// docs/case-files.md has the format.
#ifndef CORE_CLI_CASES_CASE_FILE_H
#define CORE_CLI_CASES_CASE_FILE_H

#include "core/cli/cases/pattern.h"
#include "core/host/grammar/environment.h"
#include "core/host/support/diag.h"

typedef enum case_directive {
  // These have a pattern.
  CASE_CHECK,
  CASE_NEXT,
  CASE_HAS,
  CASE_NOT,
  CASE_NEVER,
  CASE_COUNT,
  // These are about the run.
  CASE_UNCHANGED,
  CASE_ERROR,
  CASE_WARNING,
  // These are settings.
  CASE_PASSES,
  CASE_PIPELINE,
  CASE_RECORD,
  CASE_ENV,
  CASE_FLAGS,
  CASE_BOUND,
  CASE_NAMES,
} case_directive;

typedef struct case_expectation {
  case_directive kind;
  uint32_t line;
  uint32_t count;    // for CASE_COUNT
  const char* text;  // what follows the colon, and the count
  line_words pattern;
} case_expectation;

typedef struct case_file {
  const char* source;    // the whole file, without the colours of `dis --color`
  const char* pipeline;  // YAML, each line where the case file has it
  const char* record;    // likewise, or NULL
  const environment* env;
  const struct grammar* grammar;  // the pipeline's, while that is loaded
  line_words flags;               // the validator's, with their dashes
  uint32_t bound;                 // 0 if it is not raised
  bool friendly_names;
  bool states_version;  // by `env`, or in a disassembler's header
  bool expects_error;
  VEC(case_expectation) expectations;
} case_file;

// Reads the directives of `source`. False after reporting what is wrong. Needs a heap_guard.
bool case_parse(case_file* c, arena* a, const char* source, diag_sink* sink);

bool case_expects(const case_file* c, case_directive kind);

// Matches disassembly against the case's patterns. False after reporting the first that fails.
// Needs a heap_guard.
bool case_match(const case_file* c, arena* a, const char* output, diag_sink* sink);

#endif
