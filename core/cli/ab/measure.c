// Runs one module under every variant, in rounds. The first round also measures the outputs.
//
// Each round takes the variants in a new random order, so the state of the caches or the load on
// the machine favours a variant only by chance. Modules go in pairs, and the second of a pair uses
// the orders of the first in reverse. Each variant therefore runs first as often as it runs last.
#include <math.h>
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/cli/system/stopwatch.h"

typedef struct module_run {
  const experiment* x;
  batch_task* task;
  file_contents input;
  uint32_t round;
  // The rest describes the run that is under way.
  const struct pipeline* pipeline;
  trial* t;
  struct heap heap;
  diag_sink sink;
  double sizes[2];  // of the module now, by METRIC_BYTES and METRIC_INSTRUCTIONS
  stopwatch watch;
  double step_start, measuring_seconds;
  double* step_seconds;  // by binding
  text counts;           // as in a trial
} module_run;

static uint32_t index_of(const pipeline_action* pass) { return ((const binding*)pass)->index; }

static void note_sizes(void* user, ir_module* ir) {
  module_run* r = user;
  double start = stopwatch_read(&r->watch);
  measurement now = {.heap = ir->heap, .sink = &r->sink, .ir = ir};
  metrics_measure(&now, r->x->metrics.items, COUNT_OF(r->sizes), r->sizes);
  heap_free(ir->heap, (void*)now.words);
  r->measuring_seconds += stopwatch_read(&r->watch) - start;
}

static void count_step(void* user, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  module_run* r = user;
  pass_tally* tally = &r->t->passes[index_of(pass)];
  tally->runs += outcome >= STEP_UNCHANGED;
  if (outcome != STEP_CHANGED) return;
  double bytes = r->sizes[METRIC_BYTES], instructions = r->sizes[METRIC_INSTRUCTIONS];
  note_sizes(r, ir);
  tally->changes++;
  tally->modules_changed = 1;
  tally->bytes_gained += (int64_t)(bytes - r->sizes[METRIC_BYTES]);
  tally->instructions_gained += (int64_t)(instructions - r->sizes[METRIC_INSTRUCTIONS]);
}

static void note_counters(void* user, const pipeline_action* pass, counter_set counters) {
  counts_append(&((module_run*)user)->counts, index_of(pass), &counters);
}

static bool start_step(void* user, ir_module* ir, const pipeline_action* pass) {
  (void)ir;
  (void)pass;
  module_run* r = user;
  r->step_start = stopwatch_read(&r->watch);
  return true;
}

static void time_step(void* user, ir_module* ir, const pipeline_action* pass,
                      step_outcome outcome) {
  (void)ir;
  module_run* r = user;
  if (outcome != STEP_SKIPPED)
    r->step_seconds[index_of(pass)] += stopwatch_read(&r->watch) - r->step_start;
}

// Noise only ever adds time, so the least of the repeats counts.
static void keep_times(const module_run* r, double seconds) {
  for (uint32_t i = 0; i < plan_of(r->pipeline)->bindings.count; i++) {
    double* kept = &r->t->passes[i].seconds;
    if (!r->round || r->step_seconds[i] < *kept) *kept = r->step_seconds[i];
  }
  sample* s = &r->t->samples[r->x->measured_count];
  // The first round runs with cold caches, so its time does not count towards the range of the
  // later ones.
  double least = fmin(s->low, seconds), most = r->round > 1 ? fmax(s->high, seconds) : seconds;
  *s = (sample){least, least, most};
}

// The guard at hand is that of the run's heap, not the task's.
static void* copy_for_task(module_run* r, const void* bytes, size_t size) {
  void* copy = heap_try_resize(r->task->heap, NULL, size);
  if (!copy) heap_exhausted(&r->heap);
  return memcpy(copy, bytes, size);
}

static void keep_output(module_run* r, measurement* output, const pipeline_result* result) {
  const experiment* x = r->x;
  output->words = result->words;
  output->word_count = result->word_count;
  double* values = heap_zeroed(&r->heap, x->measured_count, sizeof *values);
  if (!metrics_measure(output, x->metrics.items, x->measured_count, values)) return;
  for (uint32_t m = 0; m < x->measured_count; m++)
    r->t->samples[m] = (sample){values[m], values[m], values[m]};
  uint32_t* words = copy_for_task(r, result->words, result->word_count * sizeof *words);
  r->t->output = (word_vec){words, (uint32_t)result->word_count, 0};
  if (!r->counts.length) return;
  r->t->counts.bytes = copy_for_task(r, r->counts.bytes, r->counts.length);
  r->t->counts.length = r->counts.length;
}

static void run_once(void* data) {
  module_run* r = data;
  enum { FIRST_ROUND_OBSERVERS = 2 };
  measurement output = {.heap = &r->heap, .sink = &r->sink, .watcher = &r->task->watcher};
  pipeline_observer observers[] = {
      r->task->watcher,
      {.user = r, .before_step = start_step, .after_step = time_step},
      measurement_observer(&output),
      {.user = r, .begin = note_sizes, .after_step = count_step, .counted = note_counters}};
  // Later rounds would only repeat the first one's warnings.
  pipeline_job job = {
      .heap = &r->heap,
      .bytes = r->input.bytes,
      .size = r->input.size,
      .sink = r->round ? &(diag_sink){0} : &r->sink,
      .observers = observers,
      .observer_count = COUNT_OF(observers) - (r->round ? FIRST_ROUND_OBSERVERS : 0)};
  r->step_seconds =
      heap_zeroed(&r->heap, plan_of(r->pipeline)->bindings.count, sizeof *r->step_seconds);
  r->measuring_seconds = 0;
  r->counts = (text){.heap = &r->heap};
  pipeline_result result;
  double start = stopwatch_read(&r->watch);
  if (!pipeline_run(r->pipeline, &job, &result)) {
    if (r->round) diag_error(&r->sink, "The pipeline failed when it was run again.");
    return;
  }
  if (r->x->repeats) keep_times(r, stopwatch_read(&r->watch) - start - r->measuring_seconds);
  if (!r->round) keep_output(r, &output, &result);
}

static void run_round(module_run* r, trial* trials, shuffler* s) {
  uint32_t order[AB_MAX_VARIANTS];
  ab_shuffle(order, r->x->variants.count, s);
  for (uint32_t i = 0; i < r->x->variants.count; i++) {
    r->pipeline = r->x->variants.items[order[i]].pipeline;
    r->t = &trials[order[i]];
    r->sink = trial_sink(r->t);
    if (trial_begin(r->t, r->task, order[i]) && !heap_guard(&r->heap, run_once, r))
      diag_error(&r->sink, "Out of memory.");
    heap_release(&r->heap);
  }
  batch_leave_part(r->task);
}

static void compare_outputs(const experiment* x, trial* trials) {
  const word_vec* first = &trials[0].output;
  for (uint32_t v = 0; v < x->variants.count; v++) {
    const word_vec* own = &trials[v].output;
    trials[v].has_same_output = own->count == first->count &&
                                !memcmp(own->items, first->items, own->count * sizeof *own->items);
  }
}

static void run_variants(module_run* r, trial* trials) {
  const experiment* x = r->x;
  shuffler s = {x->seed + r->task->index / 2, r->task->index % 2};
  do {
    run_round(r, trials, &s);
    if (!trials_succeeded(x, trials)) return;
  } while (++r->round < x->repeats);
  compare_outputs(x, trials);
  ab_run_commands(x, r->task, trials, &s);
}

bool ab_measure_module(const experiment* x, batch_task* task) {
  arena a = {.heap = task->heap};
  trial* trials = trials_create(x, &a);
  module_run r = {.x = x, .task = task, .sink = trial_sink(trials)};
  if (file_read(task->heap, x->corpus.paths.items[task->index], &r.input, &r.sink)) {
    run_variants(&r, trials);
  } else {
    for (uint32_t v = 1; v < x->variants.count; v++) {
      diag_sink sink = trial_sink(&trials[v]);
      diag_error(&sink, "%s", trials->error);
    }
  }
  trials_report(x, trials, task->heap, task->sink);
  text packed = {.heap = task->heap};
  trials_pack(x, trials, &packed);
  batch_send(task, BATCH_STATS, packed.bytes, packed.length);
  return trials_succeeded(x, trials);
}
