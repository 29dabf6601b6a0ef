// The top-level keys of a pipeline that say how it runs.
#ifndef CORE_HOST_PIPELINE_SETTINGS_H
#define CORE_HOST_PIPELINE_SETTINGS_H

#include "core/host/pipeline/document.h"
#include "core/host/support/file.h"
#include "core/host/validate/validate.h"

// The settings whose value is one of a few words, which format.c lists. A setting holds the index
// of its word, so 0 is the default.
typedef enum choice {
  CHOICE_VERIFY,               // verify_mode
  CHOICE_FLOAT,                // float_mode
  CHOICE_COMPACT_ON_OVERFLOW,  // the rest are true or false
  CHOICE_SKIP_FAILURES,
  CHOICE_FAIL_UNDECIDED,
  CHOICE_AUTO_ORDER,
  CHOICE_ACCEPT_UNLEGALIZED,
  CHOICE_REQUIRE_LEGALIZED,
  CHOICE_DISCARD_LARGER,
  CHOICE_COUNT,
} choice;

typedef enum verify_mode { VERIFY_END, VERIFY_NONE, VERIFY_EACH, VERIFY_SEMANTIC } verify_mode;
typedef enum float_mode { FLOAT_RELAXED, FLOAT_EXACT, FLOAT_FAST } float_mode;

// A value, and how many files deep it was given: 0 is outside them all.
typedef struct stated {
  const char* key;
  const node* value;
  uint32_t depth;
} stated;

typedef VEC(stated) stated_vec;

typedef struct pipeline_settings {
  uint32_t choices[CHOICE_COUNT];
  uint32_t preserve;  // SPVP_PRESERVE_*
  path_vec allowed_extensions;
  validate_options validate;        // for the output
  validate_options validate_input;  // for the input, and between passes
  const node* target;               // what all the files say under that key, as one map; or NULL
  stated_vec stated_keys, stated_flags, stated_target;  // the winners so far
  VEC(const node*) lacks;
} pipeline_settings;

// As ir_module.settings takes them.
uint32_t settings_for_passes(const pipeline_settings* s);

// The word for one SPVP_PRESERVE_* bit; NULL for the bit after the last.
const char* settings_preserve_name(uint32_t kind);

#endif
