// Shrinks a module while it stays valid and interesting.
#ifndef CORE_CLI_REDUCE_REDUCE_H
#define CORE_CLI_REDUCE_REDUCE_H

#include "core/cli/reduce/delta.h"
#include "core/host/plugin/descriptor.h"
#include "core/host/validate/validate.h"

typedef struct reduction {
  const validate_options* rules;
  VEC(const plugin_export*) edits;  // the plugins' reductions, in the order to try them
  void* user;
  // Judges a valid module that is simpler than the last interesting one, and that it has not seen.
  // `stage` names the reduction that made it.
  delta_verdict (*judge)(void* user, spvp_span words, const char* stage);
} reduction;

// `words` are those of a valid, interesting module. It returns when no edit helps any more, or with
// false when the judge stops it. Needs a heap_guard.
bool reduce_module(const reduction* job, spvp_span words, heap* h);

#endif
