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
  uint32_t variant;
  trial* t;
  struct heap heap;
  diag_sink sink;
  double sizes[2];  // of the module now, by METRIC_BYTES and METRIC_INSTRUCTIONS
  stopwatch watch;
  double step_start, measuring_seconds;
  double* step_seconds;  // by binding
  text counts;           // as in a trial
} module_run;

static const ab_variant* variant_of(const module_run* r) {
  return &r->x->variants.items[r->variant];
}

static uint32_t index_of(const pipeline_action* pass) { return ((const binding*)pass)->index; }

static void note_sizes(void* user, ir_module* ir) {
  module_run* r = user;
  double start = stopwatch_read(&r->watch);
  measurement now = {.heap = ir->heap, .sink = &r->sink, .ir = ir};
  metrics_measure(&now, r->x->suite.metrics.items, COUNT_OF(r->sizes), r->sizes);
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
  for (uint32_t i = 0; i < ab_bindings(variant_of(r)).count; i++) {
    double* kept = &r->t->passes[i].seconds;
    if (!r->round || r->step_seconds[i] < *kept) *kept = r->step_seconds[i];
  }
  sample* s = &r->t->samples[r->x->time_metric];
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

static void keep_extra_outputs(module_run* r, handed_data_vec given) {
  if (!given.count) return;
  given.items = copy_for_task(r, given.items, given.count * sizeof *given.items);
  for (handed_data* data = given.items; data < given.items + given.count; data++) {
    data->name = copy_for_task(r, data->name, strlen(data->name) + 1);
    if (data->size) data->bytes = copy_for_task(r, data->bytes, data->size);
  }
  r->t->extra_outputs = given;
}

static void keep_output(module_run* r, measurement* output, const pipeline_result* result) {
  const experiment* x = r->x;
  output->words = result->words;
  output->word_count = result->word_count;
  output->grammar = result->grammar;
  const metric_vec* metrics = &x->suite.metrics;
  double* values = heap_zeroed(&r->heap, metrics->count, sizeof *values);
  if (!metrics_measure(output, metrics->items, metrics->count, values)) return;
  for (uint32_t m = 0; m < metrics->count; m++) {
    if (metrics->items[m].origin <= METRIC_FROM_PLUGIN)
      r->t->samples[m] = (sample){values[m], values[m], values[m]};
  }
  r->t->output = (measurement){
      .heap = r->task->heap,
      .sink = r->task->sink,
      .words = copy_for_task(r, result->words, result->word_count * sizeof *result->words),
      .word_count = result->word_count,
      .grammar = result->grammar,
      .watcher = &r->task->watcher};
  if (ab_chooses(x)) keep_extra_outputs(r, result->extra_outputs);
  if (!r->counts.length) return;
  r->t->counts.bytes = copy_for_task(r, r->counts.bytes, r->counts.length);
  r->t->counts.length = r->counts.length;
}

static bool is_timed(const experiment* x, uint32_t variant) {
  return x->repeats && ab_has_metric(&x->variants.items[variant], ab_metric(x, x->time_metric));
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
      heap_zeroed(&r->heap, ab_bindings(variant_of(r)).count, sizeof *r->step_seconds);
  r->measuring_seconds = 0;
  r->counts = (text){.heap = &r->heap};
  ab_attempt attempt = {r->x, r->task, r->task->index, r->variant, r->t, .job = job};
  double start = stopwatch_read(&r->watch);
  if (!ab_make_output(&attempt)) {
    if (r->round) diag_error(&r->sink, "It failed when it was run again.");
    return;
  }
  double seconds = stopwatch_read(&r->watch) - start - r->measuring_seconds;
  if (is_timed(r->x, r->variant))
    keep_times(r, variant_of(r)->kind == VARIANT_COMMAND ? attempt.command_seconds : seconds);
  if (!r->round) keep_output(r, &output, &attempt.result);
}

static void run_round(module_run* r, trial* trials, shuffler* s) {
  uint32_t order[AB_MAX_VARIANTS];
  ab_shuffle(order, ab_makers(r->x), s);
  for (uint32_t i = 0; i < ab_makers(r->x); i++) {
    r->variant = order[i];
    if (r->round && !is_timed(r->x, r->variant)) continue;
    r->t = &trials[r->variant];
    r->sink = trial_sink(r->t);
    if (trial_begin(r->t, r->task, r->variant) && !heap_guard(&r->heap, run_once, r))
      diag_error(&r->sink, "Out of memory.");
    heap_release(&r->heap);
  }
  batch_leave_part(r->task);
}

static void run_variants(module_run* r, trial* trials) {
  const experiment* x = r->x;
  shuffler s = {x->seed + r->task->index / 2, r->task->index % 2};
  do {
    run_round(r, trials, &s);
  } while (trials_succeeded(x, trials) && ++r->round < x->repeats);
  if (trials_go_on(x, trials)) ab_inspect_outputs(x, r->task, r->input, trials, &s);
  if (ab_chooses(x)) ab_choose_best(x, r->task, trials);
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
  return trials_succeeded(x, trials) && !trials_mismatch(x, trials);
}
