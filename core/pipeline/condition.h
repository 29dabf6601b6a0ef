// A step's `when`. Defines are settled as the pipeline loads, and the rest for each module.
#ifndef CORE_PIPELINE_CONDITION_H
#define CORE_PIPELINE_CONDITION_H

#include "core/ir/module.h"
#include "core/pipeline/document.h"
#include "core/pipeline/pipeline.h"
#include "core/support/file.h"

typedef enum condition_kind { WHEN_STAGE, WHEN_CAPABILITY, WHEN_EXTENSION } condition_kind;

// It holds if the module has any one of its values, and `outer` holds.
typedef struct condition {
  condition_kind kind;
  path_vec names;    // as written
  word_vec values;   // execution models or capabilities
  const char* text;  // "stage is vertex or fragment"
  const struct condition* outer;
} condition;

// Adds the conditions on modules in front of `*chain`. Returns NULL, or the test of a define that
// fails. `when` may be NULL.
const char* condition_read(const reader* r, const node* when, const pipeline_config* config,
                           const struct grammar* g, const condition** chain);

// The short names that `stage` takes, each once; NULL past the end.
const char* condition_stage_name(uint32_t index);

// NULL always holds.
bool condition_holds(const condition* c, const ir_module* ir);
// Whether `b` is sure to hold when `a` does.
bool condition_implies(const condition* a, const condition* b);

#endif
