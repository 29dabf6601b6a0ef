// Successive halving (Karnin, Koren and Somekh, 2013): all candidates run on a small sample of the
// modules, the worst are dropped, and the rest go on to a larger sample. Each such stage is a rung.
// Samples are measured in bytes.
#include "core/cli/tune/race.h"

#include <math.h>
#include <string.h>

#include "core/host/platform/clock.h"
#include "core/host/support/random.h"

enum { FIRST_SAMPLE_BYTES = 160 << 10, SAMPLE_GROWTH = 6, THINNING = 4, FINALISTS = 2 };
enum { MEMO_BYTES = 128 << 20, MODULE_MEMO_BYTES = 512 << 10 };

// A score is the share of the metric that is lost, plus a penalty for each step and one for the
// work done. So the shorter or quicker of two otherwise equal pipelines wins.
#define STEP_PENALTY 1e-5
#define WORK_PENALTY 2.5e-4  // for visiting one instruction for each byte of input
// A candidate is dropped once it has lost this share of the whole corpus's metric, as the remaining
// modules are unlikely to make that up.
#define MAX_LOSS 1e-3

// One run of the candidates that are still in the race on a sample of the modules.
typedef struct rung {
  race* r;
  candidate* candidates;
  uint32_t count;
  const uint32_t* modules;
} rung;

// The totals of some training modules, by which samples can be compared.
typedef struct scale {
  double value, bytes;
  double limited[TUNE_MAX_LIMITS];
} scale;

// What the workers have found for one module. It is in shared memory.
typedef struct module_results {
  trial_result by_candidate[RACE_MAX_CANDIDATES];
  char running[BLAME_NAME_SIZE];  // the step under way, or ""
} module_results;

// The start of that shared memory.
typedef struct rung_results {
  _Atomic bool is_stopped;
  _Atomic uint32_t lost_at[RACE_MAX_CANDIDATES];  // a module that it crashed or hung on, plus one
  module_results modules[];
} rung_results;

// The state of the batch that runs the rungs, each as one round.
typedef struct race_workers {
  const pipeline* start;
  metric_suite suite;   // which measures only the judged metrics
  word_vec judged;      // as in a trial_context
  path_vec paths;       // of the training modules
  word_vec compilable;  // by module: whether the driver has compiled it under the starting pipeline
  os_shared_memory results, memos;
  uint32_t memo_size;  // for each module

  // Of the present rung.
  word_vec modules;
  const pipeline* candidates[RACE_MAX_CANDIDATES];  // NULL for one that is out of the race
  const trial_step* steps[RACE_MAX_CANDIDATES];     // only in a worker
  double deadline;

  // Only in the parent.
  batch_pool* pool;
  diag_sink sink;
  char printed[DRIVER_OUTPUT_SIZE];
} race_workers;

static rung_results* results_of(const race_workers* w) { return w->results.bytes; }

static memo_line* memo_of(const race_workers* w, uint32_t module) {
  return (memo_line*)w->memos.bytes + (size_t)module * w->memo_size;
}

static trial_result* result_of(const race* r, uint32_t candidate_index, uint32_t module) {
  return &results_of(r->workers)->modules[module].by_candidate[candidate_index];
}

static void transfer_words(archive* ar, word_vec* words) {
  ARCHIVE_VEC(ar, words);
  archive_bytes(ar, words->items, words->count * sizeof *words->items);
}

static void transfer_race(archive* ar, void* state) {
  race_workers* w = state;
  pipeline_transfer(ar, &w->start);
  suite_transfer(ar, &w->suite);
  transfer_words(ar, &w->judged);
  transfer_words(ar, &w->compilable);
  archive_strings(ar, &w->paths);
  batch_transfer_memory(ar, &w->results);
  batch_transfer_memory(ar, &w->memos);
  ARCHIVE_VALUE(ar, w->memo_size);
}

static void transfer_rung(archive* ar, void* state) {
  race_workers* w = state;
  transfer_words(ar, &w->modules);
  ARCHIVE_VALUE(ar, w->deadline);
  for (uint32_t i = 0; i < RACE_MAX_CANDIDATES; i++) {
    bool is_in = w->candidates[i] != NULL;
    if (ar->is_reading) {
      pipeline_free((pipeline*)w->candidates[i]);
      w->candidates[i] = NULL;
    }
    ARCHIVE_VALUE(ar, is_in);
    if (is_in) pipeline_transfer(ar, &w->candidates[i]);
    if (is_in && ar->is_reading)
      w->steps[i] = trial_steps(ar->arena, plan_of(w->candidates[i]), plan_of(w->start));
  }
}

static const char* rung_path(void* state, uint32_t index) {
  const race_workers* w = state;
  return w->paths.items[w->modules.items[index]];
}

static void disqualify(rung_results* results, batch_task* task, uint32_t candidate_index,
                       uint32_t module, const char* cause) {
  diag_error(task->sink, "%s\n  The pipeline that was on trial is passed over.", cause);
  results->lost_at[candidate_index] = module + 1;
  results->is_stopped = true;
}

static bool run_module(void* state, batch_task* task) {
  const race_workers* w = state;
  rung_results* results = results_of(w);
  uint32_t module = w->modules.items[task->index];
  metric_suite suite = w->suite;
  if (!w->compilable.items[module]) suite.driver.plugin = NULL;
  trial_context context = {.task = task,
                           .path = w->paths.items[module],
                           .start = w->start,
                           .suite = &suite,
                           .judged = w->judged,
                           .memo = memo_of(w, module),
                           .memo_size = w->memo_size,
                           .running = results->modules[module].running};
  for (uint32_t i = 0; i < RACE_MAX_CANDIDATES; i++) {
    if (!w->candidates[i]) continue;
    const batch_loss* loss = batch_enter_part(task, i);
    if (loss) disqualify(results, task, i, module, loss->message);
    if (os_clock() > w->deadline) results->is_stopped = true;
    if (results->is_stopped) continue;
    trial_result* result = &results->modules[module].by_candidate[i];
    context.driver_part = RACE_MAX_CANDIDATES + i * DRIVER_PARTS;
    *result = trial_run(&context, w->candidates[i], w->steps[i]);
    if (result->lacked_memory) disqualify(results, task, i, module, "Out of memory.");
  }
  return true;
}

const batch_job race_rung_job = {.name = "tune-rung",
                                 .state_size = sizeof(race_workers),
                                 .transfer = transfer_race,
                                 .transfer_round = transfer_rung,
                                 .task_name = rung_path,
                                 .work = run_module};

static void choose_metrics(const race* r, race_workers* w) {
  const tuning* t = r->job;
  vec_push(r->heap, &w->judged, t->goal);
  for (uint32_t i = 0; i < t->limits.count; i++)
    vec_push(r->heap, &w->judged, t->limits.items[i].metric);
  w->suite = suite_select(&t->suite, r->heap, w->judged);
  metric_range own = t->suite.driver.metrics;
  for (uint32_t i = 0; i < r->training.count; i++) {
    bool has_any = false;
    for (uint32_t m = 0; m < own.count; m++)
      has_any |= !isnan(r->training.items[i].before[own.first + m]);
    vec_push(r->heap, &w->compilable, has_any);
  }
}

bool race_open(race* r) {
  size_t count = r->training.count, share = MEMO_BYTES / count;
  race_workers* w = r->workers = heap_zeroed(r->heap, 1, sizeof *w);
  w->start = r->job->start;
  choose_metrics(r, w);
  w->sink = progress_sink(r->job->bar, r->sink);
  w->memo_size =
      1 + (uint32_t)((share < MODULE_MEMO_BYTES ? share : MODULE_MEMO_BYTES) / sizeof(memo_line));
  for (uint32_t i = 0; i < count; i++) vec_push(r->heap, &w->paths, r->training.items[i].path);
  int error = os_shared_memory_create(&w->memos, count * w->memo_size * sizeof(memo_line));
  if (!error)
    error =
        os_shared_memory_create(&w->results, sizeof(rung_results) + count * sizeof(module_results));
  if (error) {
    diag_error(r->sink, "Cannot share memory with workers: %s.", strerror(error));
    return false;
  }
  batch b = {.job = &race_rung_job,
             .state = w,
             .count = r->training.count,
             .workers = r->job->workers,
             .sink = &w->sink,
             .comparisons = r->job->comparisons,
             .timeout = r->job->timeout,
             .starts_big_files_early = true};
  suite_prepare_batch(&w->suite, &b, w->printed);
  w->pool = batch_open(&b, r->heap);
  return true;
}

void race_close(race* r) {
  if (!r->workers) return;
  batch_close(r->workers->pool);
  os_shared_memory_close(&r->workers->results);
  os_shared_memory_close(&r->workers->memos);
  r->workers = NULL;
}

bool race_is_broken(const race* r) { return batch_is_broken(r->workers->pool); }

static bool must_stop(const race* r) { return os_clock() > r->deadline || race_is_broken(r); }

// Drops the candidates that crashed or hung. Each hang costs a whole timeout, so if the search
// itself brought in the guilty pass, that pass is never tried again.
static void drop_lost(const rung* stage) {
  race* r = stage->r;
  const rung_results* results = results_of(r->workers);
  for (uint32_t i = 0; i < stage->count; i++) {
    if (!results->lost_at[i]) continue;
    stage->candidates[i].is_out = r->job->has_lost_worker = true;
    const char* culprit = results->modules[results->lost_at[i] - 1].running;
    if (!search_space_withdraw(r->space, culprit)) continue;
    for (uint32_t j = 0; j < stage->count; j++)
      stage->candidates[j].is_out |= recipe_has_pass(&stage->candidates[j].steps, culprit);
  }
}

static void prepare_rung(const rung* stage, uint32_t module_count) {
  race_workers* w = stage->r->workers;
  memset(results_of(w), 0, sizeof(rung_results));
  w->modules = (word_vec){(uint32_t*)stage->modules, module_count, 0};
  w->deadline = stage->r->deadline;
  memset(w->candidates, 0, sizeof w->candidates);
  for (uint32_t i = 0; i < stage->count; i++) {
    if (!stage->candidates[i].is_out) w->candidates[i] = stage->candidates[i].loaded;
    for (uint32_t j = 0; j < module_count; j++)
      result_of(stage->r, i, stage->modules[j])->value = NAN;
  }
}

// How far each worker got before a stop is chance, so the rung's memos are cleared for another try.
static void run_rung(rung* stage, uint32_t module_count) {
  race* r = stage->r;
  race_workers* w = r->workers;
  for (;;) {
    prepare_rung(stage, module_count);
    batch_run_round(w->pool, module_count);
    if (!results_of(w)->is_stopped && !race_is_broken(r)) return;
    drop_lost(stage);
    if ((r->is_late = must_stop(r))) return;
    for (uint32_t j = 0; j < module_count; j++)
      memset(memo_of(w, stage->modules[j]), 0, w->memo_size * sizeof(memo_line));
  }
}

static double loss_of(const race* r, double value, double reference) {
  return tuning_metric(r->job, r->job->goal)->higher_is_better ? reference - value
                                                               : value - reference;
}

// A module counts towards a limit if it had that metric under the starting pipeline.
static bool counts_for(const race* r, const race_module* m, uint32_t limit) {
  return !isnan(m->before[r->job->limits.items[limit].metric]);
}

static void add_to_scale(const race* r, scale* s, const race_module* m) {
  s->value += fabs(m->before[r->job->goal]);
  for (uint32_t i = 0; i < r->job->limits.count; i++) {
    if (counts_for(r, m, i)) s->limited[i] += fabs(m->before[r->job->limits.items[i].metric]);
  }
  s->bytes += (double)m->size;
}

static double share_of(double part, double whole) { return whole ? part / whole : part; }

// Whether the candidate would break a limit if the remaining modules went as those so far.
static bool heads_past_limit(const race* r, const candidate* c, scale so_far, scale whole) {
  for (uint32_t i = 0; i < r->job->limits.count; i++) {
    const metric_limit* limit = &r->job->limits.items[i];
    double before = 0;
    double after = c->growth[i] * (so_far.limited[i] ? whole.limited[i] / so_far.limited[i] : 1);
    for (const race_module* m = r->training.items; m < r->training.items + r->training.count; m++) {
      if (!counts_for(r, m, i)) continue;
      before += m->before[limit->metric];
      after += m->incumbent.limited[i];
    }
    if (breaks_limit(limit, tuning_metric(r->job, limit->metric), before, after)) return true;
  }
  return false;
}

static void add_result(const race* r, candidate* c, const trial_result* result,
                       const race_module* m) {
  c->loss += loss_of(r, result->value, m->incumbent.value);
  c->extra_work += (double)result->work - (double)m->incumbent.work;
  for (uint32_t i = 0; i < r->job->limits.count; i++) {
    if (counts_for(r, m, i)) c->growth[i] += result->limited[i] - m->incumbent.limited[i];
  }
}

static void score_rung(const rung* stage, uint32_t module_count, scale so_far, scale whole) {
  const race* r = stage->r;
  for (uint32_t i = 0; i < stage->count; i++) {
    candidate* c = &stage->candidates[i];
    if (c->is_out && c->score < 0) continue;
    for (uint32_t j = 0; j < module_count && !c->is_out; j++)
      add_result(r, c, result_of(r, i, stage->modules[j]), &r->training.items[stage->modules[j]]);
    // The extra half of a step's penalty rejects changes whose gain is negligible.
    double length = (double)recipe_length(&c->steps) - r->incumbent_length + 0.5;
    c->score = share_of(c->loss, so_far.value) +
               WORK_PENALTY * share_of(c->extra_work, so_far.bytes) + STEP_PENALTY * length;
    c->is_out |= isnan(c->loss) || share_of(c->loss, whole.value) > MAX_LOSS;
    if (c->is_out || heads_past_limit(r, c, so_far, whole)) c->score = INFINITY;
  }
}

// Leaves the best `count` in the race.
static void thin(const rung* stage, uint32_t count) {
  bool stays[RACE_MAX_CANDIDATES] = {0};
  for (uint32_t i = 0; i < stage->count; i++) {
    uint32_t ahead = 0;
    for (uint32_t j = 0; j < stage->count; j++) {
      double mine = stage->candidates[i].score, other = stage->candidates[j].score;
      ahead += !stage->candidates[j].is_out && (other < mine || (other == mine && j < i));
    }
    stays[i] = ahead < count;
  }
  for (uint32_t i = 0; i < stage->count; i++) stage->candidates[i].is_out |= !stays[i];
}

static uint32_t count_in(const rung* stage) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < stage->count; i++) count += !stage->candidates[i].is_out;
  return count;
}

// Moves a sample to the front of `rest`, and returns its length. A module that would be over a
// quarter of the sample waits for a later one. If little would be left over, the sample is
// everything.
static uint32_t take_sample(const race* r, uint32_t* rest, uint32_t count, double bytes,
                            double bytes_left) {
  if (bytes_left < 2 * bytes) return count;
  uint32_t taken = 0;
  double room = bytes;
  for (uint32_t i = 0; i < count && room > 0; i++) {
    uint32_t module = rest[i];
    if ((double)r->training.items[module].size > bytes / 4) continue;
    room -= (double)r->training.items[module].size;
    rest[i] = rest[taken];
    rest[taken++] = module;
  }
  return taken;
}

static uint32_t* shuffled_modules(const race* r, uint64_t* random) {
  uint32_t* order = heap_zeroed(r->heap, r->training.count, sizeof *order);
  for (uint32_t i = 0; i < r->training.count; i++) {
    uint32_t other = random_below(random, i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  return order;
}

static void make_incumbent(race* r, const candidate* c, uint32_t index) {
  for (uint32_t i = 0; i < r->training.count; i++)
    r->training.items[i].incumbent = *result_of(r, index, i);
  r->incumbent_length = recipe_length(&c->steps);
}

// A pipeline that does worse than the starting one cannot win, however short or quick it is.
static candidate* choose_winner(const rung* stage) {
  race* r = stage->r;
  double behind = 0;
  for (uint32_t i = 0; i < r->training.count; i++)
    behind +=
        loss_of(r, r->training.items[i].incumbent.value, r->training.items[i].before[r->job->goal]);
  candidate* best = NULL;
  for (candidate* c = stage->candidates; c < stage->candidates + stage->count; c++) {
    if (c->is_out) continue;
    if (c->loss > 0 && behind + c->loss > 0) c->score = INFINITY;
    if (c->score < (best ? best->score : 0)) best = c;
  }
  if (best) make_incumbent(r, best, (uint32_t)(best - stage->candidates));
  return best;
}

candidate* race_run(race* r, candidate* candidates, uint32_t count, uint64_t* random) {
  scale whole = {0}, so_far = {0};
  for (uint32_t i = 0; i < r->training.count; i++) add_to_scale(r, &whole, &r->training.items[i]);
  uint32_t* order = shuffled_modules(r, random);
  rung stage = {r, candidates, count, order};
  uint32_t left = r->training.count;
  for (uint64_t bytes = FIRST_SAMPLE_BYTES; left && count_in(&stage) && !r->is_late;
       bytes *= SAMPLE_GROWTH) {
    uint32_t* rest = order + r->training.count - left;
    uint32_t taken = take_sample(r, rest, left, (double)bytes, whole.bytes - so_far.bytes);
    if (!taken) continue;
    stage.modules = rest;
    run_rung(&stage, taken);
    for (uint32_t i = 0; i < taken; i++) add_to_scale(r, &so_far, &r->training.items[rest[i]]);
    score_rung(&stage, taken, so_far, whole);
    count = count / THINNING > FINALISTS ? count / THINNING : FINALISTS;
    if (left -= taken) thin(&stage, count);
  }
  heap_free(r->heap, order);
  return r->is_late ? NULL : choose_winner(&stage);
}

void race_restart(race* r, candidate* c, double deadline) {
  r->deadline = deadline;
  if ((r->is_late = must_stop(r))) return;
  os_shared_memory_clear(&r->workers->memos);
  uint32_t* order = shuffled_modules(r, &(uint64_t){0});
  run_rung(&(rung){r, c, 1, order}, r->training.count);
  heap_free(r->heap, order);
  make_incumbent(r, c, 0);
}
