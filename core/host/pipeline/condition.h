// A step's `when`. Defines and the target environment are settled as the pipeline loads, and the
// rest for each module.
#ifndef CORE_HOST_PIPELINE_CONDITION_H
#define CORE_HOST_PIPELINE_CONDITION_H

#include "core/host/ir/module.h"
#include "core/host/pipeline/defines.h"
#include "core/host/pipeline/plan.h"
#include "core/host/support/file.h"

typedef enum condition_kind {
  WHEN_STAGE,
  WHEN_CAPABILITY,
  WHEN_EXTENSION,
  WHEN_NOT
} condition_kind;

// It holds if the module has any one of its values, and `outer` holds. A WHEN_NOT has no values,
// and needs `negated` to fail instead.
struct condition {
  condition_kind kind;
  path_vec names;    // as written
  word_vec values;   // execution models or capabilities
  const char* text;  // "stage is vertex or fragment"
  const struct condition* negated;
  const struct condition* outer;
};

typedef struct condition_scope {
  const pipeline_config* config;
  const struct grammar* grammar;
  const struct environment* target;  // or NULL
  load_tests* tested;                // gets each test of a define or of the target
} condition_scope;

// Adds the conditions on modules in front of `*chain`. Returns NULL, or a test that fails whatever
// the module. `when` may be NULL.
const char* condition_read(const reader* r, const node* when, condition_scope* scope,
                           const condition** chain);

// NULL always holds. Unless `entry` is 0, only the stage of that entry point counts.
bool condition_holds(const condition* c, const ir_module* ir, spvp_inst entry);

// Stages are spelled as `when` takes them.
bool stage_has_model(const char* stage, SpvExecutionModel model);
const char* stage_name(SpvExecutionModel model);

#endif
