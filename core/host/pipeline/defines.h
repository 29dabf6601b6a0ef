// The values that --define gives, and whether the pipeline has a use for them.
#ifndef CORE_HOST_PIPELINE_DEFINES_H
#define CORE_HOST_PIPELINE_DEFINES_H

#include "core/host/pipeline/pipeline.h"
#include "core/host/support/vec.h"

typedef struct define_test {
  const char* key;
  const char* value;  // NULL if any will do
  diag_place place;
} define_test;

typedef struct target_test {
  const struct environment* against;  // the target at the time, or NULL
  diag_place place;
} target_test;

// What a pipeline's conditions asked while it loaded, those of steps that are left out included.
typedef struct load_tests {
  VEC(define_test) defines;
  VEC(target_test) targets;
} load_tests;

// The last value given for that key, or NULL.
const char* define_value(const pipeline_config* config, const char* key);
// Letter case does not count, nor how a boolean is spelt.
bool define_values_match(const char* a, const char* b);

#endif
