// Shows the module through the real writer, so the caller sees what would be written.
#include "core/host/api/progress.h"

#include "core/host/codec/write.h"

static void show(const progress_listener* listener, ir_module* ir, const char* pass, bool changed) {
  const spvp_run_options* o = listener->options;
  word_vec words = {0};
  if (o->observes_words) write_module(ir, &words);
  o->observe(o->user, &(spvp_progress){pass, changed, words.items, words.count, listener->stage});
  vec_free(ir->heap, &words);
}

static void begin(void* listener, ir_module* ir) { show(listener, ir, NULL, false); }

static void after_step(void* listener, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  if (outcome != STEP_SKIPPED && outcome != STEP_FAILED)
    show(listener, ir, pass->name, outcome == STEP_CHANGED);
}

pipeline_observer progress_observer(progress_listener* listener) {
  return (pipeline_observer){.user = listener, .begin = begin, .after_step = after_step};
}
