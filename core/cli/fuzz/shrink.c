// Delta debugging over a record's entries, in which those that no longer apply drop out.
#include "core/cli/fuzz/shrink.h"

typedef struct trial {
  const shrinking* s;
  const fuzz_record* whole;
  word_vec* chosen;  // indices into it
  heap heap;
  delta_verdict verdict;
} trial;

static fuzz_record chosen_entries(trial* t) {
  fuzz_record record = {0};
  spvp_foreach (*t->chosen, index) {
    vec_push(&t->heap, &record, t->whole->items[index]);
    vec_last(&record).tag = index;
  }
  return record;
}

// The ids that a replay can use depend on the whole record, so dropping one entry can make another
// stop applying. The record is therefore replayed until no entry drops out.
static void run_trial(void* data) {
  trial* t = data;
  diag_sink silent = {0};
  pipeline_job job = {.heap = &t->heap,
                      .bytes = t->s->original.bytes,
                      .size = t->s->original.size,
                      .sink = &silent};
  for (;;) {
    fuzz_record candidate = chosen_entries(t);
    fuzz_run run = {.candidate = &candidate};
    pipeline_result variant;
    if (!pipeline_fuzz(t->s->pipeline, &job, &run, &variant)) {
      heap_check(&t->heap);
      return;
    }
    if (run.record.count == candidate.count) {
      t->verdict = t->s->judge(t->s->user, &t->heap, &candidate, &variant);
      return;
    }
    t->chosen->count = run.record.count;
    for (uint32_t i = 0; i < run.record.count; i++) t->chosen->items[i] = run.record.items[i].tag;
    heap_release(&t->heap);
  }
}

static delta_verdict test(void* user, word_vec* chosen) {
  trial* t = user;
  t->chosen = chosen;
  t->verdict = DELTA_UNINTERESTING;
  if (!heap_guard_reporting(&t->heap, t->s->sink, run_trial, t)) t->verdict = DELTA_STOP;
  heap_release(&t->heap);
  return t->verdict;
}

delta_verdict shrink_record(const shrinking* s, const fuzz_record* record, heap* h) {
  word_vec chosen = {0};
  for (uint32_t i = 0; i < record->count; i++) vec_push(h, &chosen, i);
  trial t = {.s = s, .whole = record};
  delta_verdict verdict = test(&t, &chosen);
  if (verdict == DELTA_INTERESTING && !delta_minimise(&chosen, h, test, &t)) verdict = DELTA_STOP;
  vec_free(h, &chosen);
  return verdict;
}
