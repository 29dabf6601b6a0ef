// What a run does with a module that is newer than the grammar.
#ifndef CORE_HOST_PIPELINE_NEWER_H
#define CORE_HOST_PIPELINE_NEWER_H

#include "core/host/pipeline/run_state.h"

typedef struct first_error {
  char message[1024];
} first_error;

// A sink that shows nothing, and keeps the message of the first error.
diag_sink first_error_sink(first_error* first);

// Sets `newer_grammar` to a copy of the message. Needs a heap_guard.
void note_newer_grammar(runner* r, const first_error* cause);

// Whether the pipeline lists it under `allow-extensions`.
bool is_allowed_extension(const pipeline* p, const char* name);

// Whether the module declares an extension that is unknown, and that the pipeline does not allow.
bool may_relax_rules(const pipeline* p, const binary* b);

// For a runner with `newer_grammar`. True after warning that the module is left as it is, and false
// after reporting that the run has to do more than optimise it. Needs a heap_guard.
bool accept_newer_module(const runner* r);

#endif
