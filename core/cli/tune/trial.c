// Walks a pipeline through the memo, and runs the steps that it lacks on a copy of the module.
#include "core/cli/tune/trial.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/host/pipeline/runner.h"
#include "core/host/plugin/option_value.h"
#include "core/host/support/digest.h"

// A state is a digest of the code in its high bits, and the number of instructions in its low bits.
// In the memo, its lowest bit says whether the step changed the module.
enum { STATE_CHANGED = 1, STATE_SIZE_BITS = 24, MAX_SNAPSHOTS = 64 };
// The value of the judged metric i has the key KEY_VALUE + i.
enum { STATE_FAILED = 0, KEY_INPUT = 1, KEY_VALUE = 2 };
#define SNAPSHOT_BYTES ((size_t)256 << 20)

typedef struct snapshot {
  uint64_t state;
  const module_snapshot* module;
} snapshot;

// On the task's heap.
typedef struct trial_store {
  const module_snapshot* input;  // NULL if the file cannot be used
  snapshot snapshots[MAX_SNAPSHOTS];
  uint32_t snapshot_count;
} trial_store;

typedef struct change {
  const step* step;
  uint64_t state;  // after it
} change;

typedef struct trial {
  trial_context* context;
  const pipeline* p;
  const trial_step* steps;
  struct heap heap;
  uint64_t state;
  uint64_t* idle_in;    // by binding: the state in which it last changed nothing
  VEC(change) pending;  // changes known from the memo, which the runner has yet to make
  bool has_run;         // the present step, in the runner
  pipeline_job job;
  diag_sink silent;
  struct runner* runner;  // NULL until a step needs it
  double* values;         // by metric; NULL until the memo lacks one
  uint32_t wanted;        // the metric that is being recalled
  trial_result result;
} trial;

static uint64_t state_of(module_measures code) {
  uint64_t most = (UINT64_C(1) << STATE_SIZE_BITS) / 2 - 1;
  uint64_t count = code.instruction_count < most ? code.instruction_count : most;
  return code.code_digest << STATE_SIZE_BITS | count << 1;
}

static uint64_t size_of(uint64_t state) { return state % (UINT64_C(1) << STATE_SIZE_BITS) >> 1; }

static void put_first(memo_line* line, uint32_t way, uint64_t key, uint64_t value) {
  memmove(line->keys + 1, line->keys, way * sizeof key);
  memmove(line->values + 1, line->values, way * sizeof value);
  line->keys[0] = key;
  line->values[0] = value;
}

// The answer to a question about the present state, from the memo or else from `find`.
static uint64_t recall(trial* t, uint64_t question, uint64_t (*find)(trial* t, const step* s),
                       const step* s) {
  uint64_t key = digest_mix(t->state, question) | 1;
  memo_line* line = &t->context->memo[(key >> 1) % t->context->memo_size];
  uint32_t way = 0;
  while (way < MEMO_WAYS - 1 && line->keys[way] != key) way++;
  uint64_t answer = line->keys[way] == key ? line->values[way] : find(t, s);
  put_first(line, way, key, answer);
  return answer;
}

// The input passed validation when the starting pipeline ran.
static void read_into_store(void* data) {
  trial_context* context = data;
  heap* h = context->task->heap;
  context->store = heap_zeroed(h, 1, sizeof *context->store);
  diag_sink silent = {0};
  file_contents file;
  if (!file_read(h, context->path, &file, &silent)) return;
  pipeline_job job = {
      .heap = h, .bytes = file.bytes, .size = file.size, .sink = &silent, .trusts_input = true};
  context->store->input = pipeline_parse(context->start, &job);
  heap_free(h, file.bytes);
}

// NULL if the module cannot be read.
static const module_snapshot* input_of(trial_context* context) {
  if (!context->store) heap_guard(context->task->heap, read_into_store, context);
  return context->store ? context->store->input : NULL;
}

// The loader has checked what each pass needs, but the pass that provides it may have run only in
// the memo.
static runner* open_runner(trial* t, const module_snapshot* from) {
  t->job = (pipeline_job){.heap = &t->heap,
                          .sink = &t->silent,
                          .assumes_needs = true,
                          .observers = &t->context->task->watcher,
                          .observer_count = 1,
                          .snapshot = from};
  return runner_open(t->p, &t->job);
}

static uint64_t find_input(trial* t, const step* s) {
  (void)s;
  const module_snapshot* input = input_of(t->context);
  const runner* r = input ? open_runner(t, input) : NULL;
  return r ? state_of(runner_measure(r, MEASURE_CODE)) : STATE_FAILED;
}

static void take_snapshot(void* data) {
  const trial* t = data;
  trial_store* store = t->context->store;
  heap* h = t->context->task->heap;
  if (store->snapshot_count == MAX_SNAPSHOTS || h->used > SNAPSHOT_BYTES) return;
  snapshot taken = {t->state, runner_snapshot(t->runner, h)};
  store->snapshots[store->snapshot_count++] = taken;
}

// The latest snapshot on the way to the present state, which may be the input. `done` gets how many
// of the pending changes it has.
static const module_snapshot* nearest_snapshot(const trial* t, uint32_t* done) {
  const trial_store* store = t->context->store;
  for (*done = t->pending.count; *done; --*done) {
    for (uint32_t i = 0; i < store->snapshot_count; i++) {
      if (store->snapshots[i].state == t->pending.items[*done - 1].state)
        return store->snapshots[i].module;
    }
  }
  return store->input;
}

static step_outcome run_step(trial* t, const step* s) {
  snprintf(t->context->running, BLAME_NAME_SIZE, "%s", s->name);
  step_outcome outcome = runner_step(t->runner, s);
  *t->context->running = '\0';
  return outcome;
}

// Brings the runner's module to the present state. False if that fails.
static bool catch_up(trial* t) {
  if (!input_of(t->context)) return false;
  uint32_t done = 0;
  bool is_first = !t->runner;
  if (is_first) t->runner = open_runner(t, nearest_snapshot(t, &done));
  if (!t->runner) return false;
  bool is_behind = done < t->pending.count;
  for (; done < t->pending.count; done++) {
    if (run_step(t, t->pending.items[done].step) == STEP_FAILED) return false;
  }
  t->pending.count = 0;
  if (is_first && is_behind) heap_guard(t->context->task->heap, take_snapshot, t);
  return true;
}

static uint64_t find_next_state(trial* t, const step* s) {
  if (!catch_up(t)) return STATE_FAILED;
  bool is_new = t->steps[s->position].is_new;
  module_measures before = runner_measure(t->runner, is_new ? MEASURE_INTERFACE : 0);
  step_outcome outcome = run_step(t, s);
  t->has_run = true;
  if (outcome != STEP_CHANGED) return outcome == STEP_FAILED ? STATE_FAILED : t->state;
  module_measures after =
      runner_measure(t->runner, MEASURE_CODE | (is_new ? MEASURE_INTERFACE | MEASURE_VALIDITY : 0));
  if (is_new && (after.interface_digest != before.interface_digest || !after.is_valid))
    return STATE_FAILED;
  return state_of(after) | STATE_CHANGED;
}

static step_outcome visit(void* user, const step* s) {
  trial* t = user;
  uint64_t* idle_in = &t->idle_in[s->binding->index];
  if (*idle_in == t->state) return STEP_IDLE;
  t->result.work += size_of(t->state);
  t->has_run = false;
  uint64_t next = recall(t, t->steps[s->position].key, find_next_state, s);
  if (next == STATE_FAILED) return STEP_FAILED;
  if (!(next & STATE_CHANGED)) {
    if (!s->when) *idle_in = t->state;
    return STEP_UNCHANGED;
  }
  t->state = next & ~(uint64_t)STATE_CHANGED;
  if (!t->has_run) vec_push(&t->heap, &t->pending, (change){s, t->state});
  return STEP_CHANGED;
}

static bool measure_output(trial* t) {
  const trial_context* context = t->context;
  pipeline_result result;
  if (!catch_up(t) || !runner_finish(t->runner, &result)) return false;
  measurement output = {.heap = &t->heap,
                        .sink = t->job.sink,
                        .ir = result.ir,
                        .words = result.words,
                        .word_count = result.word_count,
                        .watcher = &context->task->watcher};
  spvp_span input = snapshot_input(context->store->input);
  measurement original = {.heap = &t->heap,
                          .sink = t->job.sink,
                          .words = input.items,
                          .word_count = input.count,
                          .grammar = result.grammar};
  driver_subject subject = {context->task, &output, &original, context->driver_part};
  driver_result compiled;
  return suite_measure(context->suite, &subject, context->path, t->values, &compiled) &&
         !*compiled.problem;
}

static uint64_t find_value(trial* t, const step* s) {
  (void)s;
  if (!t->values) {
    uint32_t count = t->context->suite->metrics.count;
    t->values = heap_zeroed(&t->heap, count, sizeof *t->values);
    bool is_measured = measure_output(t);
    for (uint32_t m = 0; !is_measured && m < count; m++) t->values[m] = NAN;
  }
  uint64_t bits = 0;
  memcpy(&bits, &t->values[t->wanted], sizeof bits);
  return bits;
}

static void walk(void* data) {
  trial* t = data;
  t->idle_in = heap_zeroed(&t->heap, plan_of(t->p)->bindings.count, sizeof *t->idle_in);
  t->state = recall(t, KEY_INPUT, find_input, NULL);
  if (t->state == STATE_FAILED || !pipeline_walk(t->p, &t->heap, visit, t)) return;
  for (uint32_t i = 0; i < t->context->judged.count; i++) {
    t->wanted = t->context->judged.items[i];
    uint64_t bits = recall(t, KEY_VALUE + i, find_value, NULL);
    memcpy(i ? &t->result.limited[i - 1] : &t->result.value, &bits, sizeof bits);
  }
}

trial_result trial_run(trial_context* context, const pipeline* p, const trial_step* steps) {
  trial t = {.context = context, .p = p, .steps = steps, .result.value = NAN};
  heap_guard(&t.heap, walk, &t);
  t.result.lacked_memory = t.heap.has_refused || context->task->heap->has_refused;
  heap_release(&t.heap);
  return t.result;
}

static uint64_t binding_key(const binding* b) {
  return option_values_digest(digest_string(0, b->action.name), b->values, b->target->option_count);
}

uint64_t trial_step_key(const step* s) {
  uint64_t key = binding_key(s->binding);
  for (const condition* c = s->when; c; c = condition_next(c))
    key += digest_string(0, condition_text(c));
  return key;
}

trial_step* trial_steps(arena* a, const pipeline_plan* p, const pipeline_plan* start) {
  trial_step* steps = ARENA_NEW(a, trial_step, p->steps.count);
  for (uint32_t at = 0; at < p->steps.count; at++) {
    const binding* b = p->steps.items[at]->binding;
    if (!b) continue;
    steps[at] = (trial_step){trial_step_key(p->steps.items[at]), true};
    uint64_t key = binding_key(b);
    for (uint32_t i = 0; i < start->bindings.count; i++)
      steps[at].is_new &= binding_key(start->bindings.items[i]) != key;
  }
  return steps;
}
