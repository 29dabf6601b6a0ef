// Follows a pipeline's steps through its repeats.
#include <string.h>

#include "core/host/pipeline/loaded.h"

bool repeat_is_driven_by(const step* repeat, const char* pass) {
  for (uint32_t i = 0; repeat->drivers && i < repeat->drivers->count; i++) {
    if (!strcmp(repeat->drivers->items[i]->text, pass)) return true;
  }
  return !repeat->drivers;
}

// Kept by position, since floating can nest repeats deeper than they were written.
typedef struct step_progress {
  uint32_t round;    // of a repeat
  uint32_t changes;  // the run's count when a repeat's round began, or when a pass last changed
} step_progress;

static bool needs_round(const pipeline* p, const step* repeat, const step_progress* progress,
                        uint32_t changes) {
  step_progress own = progress[repeat->position];
  if (own.changes == changes) return false;
  for (uint32_t at = repeat->position + 1; at < repeat->partner->position; at++) {
    const step* s = p->steps.items[at];
    if (s->binding && progress[at].changes > own.changes && repeat_is_driven_by(repeat, s->name))
      return true;
  }
  return false;
}

bool walk_with_hooks(const pipeline* p, heap* h, uint32_t first, uint32_t end, walk_hooks hooks) {
  step_progress* progress = heap_zeroed(h, p->steps.count, sizeof *progress);
  uint32_t changes = 0;
  step_outcome outcome = STEP_SKIPPED;
  for (uint32_t at = first; at < end && outcome != STEP_FAILED; at++) {
    const step* s = p->steps.items[at];
    if (s->binding) {
      outcome = hooks.run(hooks.user, s);
      if (outcome == STEP_CHANGED) progress[at].changes = ++changes;
    } else if (s->kind == STEP_REPEAT) {
      progress[at] = (step_progress){1, changes};
    } else if (s->kind == STEP_END && s->partner->kind == STEP_REPEAT &&
               needs_round(p, s->partner, progress, changes)) {
      uint32_t round = progress[s->partner->position].round;
      if (hooks.round_ended) hooks.round_ended(hooks.user, s->partner, round);
      if (round == s->partner->max_rounds) continue;
      at = s->partner->position;
      progress[at] = (step_progress){round + 1, changes};
    }
  }
  heap_free(h, progress);
  return outcome != STEP_FAILED;
}

bool pipeline_walk(const pipeline* p, heap* h, step_outcome (*run)(void* user, const step* s),
                   void* user) {
  return walk_with_hooks(p, h, 0, p->steps.count, (walk_hooks){.user = user, .run = run});
}
