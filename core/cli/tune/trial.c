// Walks a pipeline through the memo, and runs the steps that it lacks on a copy of the module.
#include "core/cli/tune/trial.h"

#include <math.h>
#include <string.h>

#include "core/host/ir/copy.h"
#include "core/host/pipeline/runner.h"
#include "core/host/plugin/option_value.h"
#include "core/host/support/digest.h"

// A state's low bits count its instructions. In the memo, its lowest says that the step changed it.
enum { STATE_CHANGED = 1, STATE_SIZE_BITS = 24, MAX_SNAPSHOTS = 64 };
enum { STATE_FAILED = 0, KEY_INPUT = 1, KEY_VALUE = 2 };
#define SNAPSHOT_BYTES ((size_t)256 << 20)

typedef struct snapshot {
  uint64_t state;
  const ir_module* ir;
} snapshot;

// On the task's heap.
typedef struct trial_store {
  pipeline_job job;
  runner input;  // its `ir` is NULL if the file cannot be used
  snapshot snapshots[MAX_SNAPSHOTS];
  uint32_t snapshot_count;
} trial_store;

typedef struct change {
  const step* step;
  uint64_t state;  // after it
} change;

typedef struct trial {
  trial_bench* bench;
  const pipeline* p;
  const trial_step* steps;
  struct heap heap;
  uint64_t state;
  uint64_t* idle_in;    // by binding: the state in which it last changed nothing
  VEC(change) pending;  // what the memo has done that the runner has not
  bool has_run;         // the present step, in the runner
  pipeline_job job;
  diag_sink silent;
  fuzz_run no_fuzzing;
  pipeline_result output;
  runner runner;  // its `ir` is NULL until a step needs it
  trial_result result;
} trial;

static uint64_t describe(const spvp_module* m, spvp_inst inst, const uint64_t* labels) {
  uint64_t digest = labels[spvp_type_of(m, inst)] + spvp_opcode(m, inst);
  spvp_span operands = spvp_operands(m, inst, 0);
  for (uint32_t i = 0; i < operands.count; i++) {
    uint64_t word = spvp_is_reference(m, inst, i) ? labels[operands.items[i]] : operands.items[i];
    digest = (digest << 23 | digest >> 41) * UINT64_C(0x9E3779B97F4A7C15) + word;
  }
  return digest;
}

// Passes add constants and types in the order that they run, so those are known by their contents.
static bool is_interned(const spvp_module* m, spvp_inst inst) {
  return spvp_is(m, inst, SPVP_CONSTANT | SPVP_TYPE) && !spvp_is(m, inst, SPVP_DECORATED) &&
         spvp_opcode(m, inst) != SpvOpTypeStruct;
}

#define FOREACH_INST(ir, inst)                                                      \
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_LOCATIONS; section++) \
    for (spvp_inst inst = section; ((inst) = ir_walk(ir, section, inst));)

static uint64_t state_of(const ir_module* ir, heap* h) {
  const spvp_module* m = &ir->view;
  uint64_t* labels = heap_zeroed(h, m->handle_bound, sizeof *labels);
  uint64_t count = 0, placed = 0, digest = 0;
  FOREACH_INST(ir, inst) {
    labels[inst] = digest_mix(is_interned(m, inst) ? describe(m, inst, labels) : ++placed, 0);
  }
  FOREACH_INST(ir, inst) {
    ir_location at = ir_location_of(ir, inst);
    uint64_t place =
        labels[inst] + 3 * labels[at.line] + 5 * labels[at.debug_line] + 7 * labels[at.scope];
    digest += digest_mix(describe(m, inst, labels), place);
    count++;
  }
  heap_free(h, labels);
  uint64_t most = (UINT64_C(1) << STATE_SIZE_BITS) / 2 - 1;
  return digest << STATE_SIZE_BITS | (count < most ? count : most) << 1;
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
  memo_line* line = &t->bench->memo[(key >> 1) % t->bench->memo_size];
  uint32_t way = 0;
  while (way < MEMO_WAYS - 1 && line->keys[way] != key) way++;
  uint64_t answer = line->keys[way] == key ? line->values[way] : find(t, s);
  put_first(line, way, key, answer);
  return answer;
}

// The input passed validation when the starting pipeline ran.
static void read_into_store(void* data) {
  trial_bench* bench = data;
  heap* h = bench->task->heap;
  trial_store* store = heap_zeroed(h, 1, sizeof *store);
  bench->store = store;
  pipeline* trusting = heap_zeroed(h, 1, sizeof *trusting);
  *trusting = *bench->start;
  trusting->settings.choices[CHOICE_VERIFY] = VERIFY_NONE;
  trusting->bindings.count = 0;
  diag_sink* silent = heap_zeroed(h, 1, sizeof *silent);
  file_contents file;
  if (!file_read(h, bench->path, &file, silent)) return;
  store->job = (pipeline_job){.heap = h,
                              .bytes = file.bytes,
                              .size = file.size,
                              .sink = silent,
                              .observers = &bench->task->watcher,
                              .observer_count = 1};
  store->input = (runner){.p = trusting, .job = &store->job};
  read_input(&store->input);
}

// NULL if the module cannot be read.
static trial_store* store_of(trial_bench* bench) {
  if (!bench->store) heap_guard(bench->task->heap, read_into_store, bench);
  return bench->store && bench->store->input.ir ? bench->store : NULL;
}

static uint64_t find_input(trial* t, const step* s) {
  (void)s;
  const trial_store* store = store_of(t->bench);
  return store ? state_of(store->input.ir, &t->heap) : STATE_FAILED;
}

static void take_snapshot(void* data) {
  const trial* t = data;
  trial_store* store = t->bench->store;
  if (store->snapshot_count == MAX_SNAPSHOTS || store->job.heap->used > SNAPSHOT_BYTES) return;
  snapshot taken = {t->state, ir_copy(store->job.heap, t->runner.ir)};
  store->snapshots[store->snapshot_count++] = taken;
}

// The latest snapshot on the way to the present state, or NULL. `done` gets how many of the pending
// changes it has.
static const ir_module* nearest_snapshot(const trial* t, uint32_t* done) {
  const trial_store* store = t->bench->store;
  for (*done = t->pending.count; *done; --*done) {
    for (uint32_t i = 0; i < store->snapshot_count; i++) {
      if (store->snapshots[i].state == t->pending.items[*done - 1].state)
        return store->snapshots[i].ir;
    }
  }
  return NULL;
}

// The loader has checked what each pass needs, and its provider may have run only in the memo.
static step_outcome run_step(trial* t, const step* s) {
  t->runner.properties = ~(property_set)0;
  *t->bench->running = s->name;
  step_outcome outcome = run_pass(&t->runner, s);
  *t->bench->running = NULL;
  return outcome;
}

static void start_runner(trial* t, const ir_module* from) {
  const trial_store* store = t->bench->store;
  t->job = store->job;
  t->job.heap = &t->heap;
  t->job.sink = &t->silent;
  // A snapshot's changes are not this runner's, so it is told that there are some.
  t->runner = (runner){.p = t->p,
                       .job = &t->job,
                       .result = &t->output,
                       .in = store->input.in,
                       .ir = ir_copy(&t->heap, from ? from : store->input.ir),
                       .fuzzing = &t->no_fuzzing,
                       .change_count = from != NULL,
                       .has_several_changers = true};
  prepare_run(&t->runner);
  begin_steps(&t->runner);
}

static bool catch_up(trial* t) {
  if (!store_of(t->bench)) return false;
  uint32_t done = 0;
  bool is_first = !t->runner.ir;
  if (is_first) start_runner(t, nearest_snapshot(t, &done));
  bool is_behind = done < t->pending.count;
  for (; done < t->pending.count; done++) {
    if (run_step(t, t->pending.items[done].step) == STEP_FAILED) return false;
  }
  t->pending.count = 0;
  if (is_first && is_behind) heap_guard(t->bench->task->heap, take_snapshot, t);
  return true;
}

static uint64_t find_next_state(trial* t, const step* s) {
  if (!catch_up(t)) return STATE_FAILED;
  ir_module* ir = t->runner.ir;
  bool is_new = t->steps[s->position].is_new;
  uint64_t reflected = is_new ? preserve_digest(ir) : 0;
  step_outcome outcome = run_step(t, s);
  t->has_run = true;
  if (outcome != STEP_CHANGED) return outcome == STEP_FAILED ? STATE_FAILED : t->state;
  if (is_new && (preserve_digest(ir) != reflected ||
                 !validate_module(ir, &t->p->settings.validate_input, NULL, t->job.sink)))
    return STATE_FAILED;
  return state_of(ir, &t->heap) | STATE_CHANGED;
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

static uint64_t find_value(trial* t, const step* s) {
  (void)s;
  double value = NAN;
  if (catch_up(t) && finish_run(&t->runner)) {
    measurement m = {.heap = &t->heap,
                     .sink = t->job.sink,
                     .ir = t->runner.ir,
                     .words = t->output.words,
                     .word_count = t->output.word_count,
                     .watcher = &t->bench->task->watcher};
    if (!metrics_measure(&m, t->bench->goal, 1, &value)) value = NAN;
  }
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static void walk(void* data) {
  trial* t = data;
  t->idle_in = heap_zeroed(&t->heap, t->p->bindings.count, sizeof *t->idle_in);
  t->state = recall(t, KEY_INPUT, find_input, NULL);
  if (t->state == STATE_FAILED || !pipeline_walk(t->p, &t->heap, visit, t)) return;
  uint64_t bits = recall(t, KEY_VALUE, find_value, NULL);
  memcpy(&t->result.value, &bits, sizeof bits);
}

trial_result trial_run(trial_bench* bench, const pipeline* p, const trial_step* steps) {
  trial t = {.bench = bench, .p = p, .steps = steps, .result.value = NAN};
  heap_guard(&t.heap, walk, &t);
  t.result.lacked_memory = t.heap.has_refused || bench->task->heap->has_refused;
  heap_release(&t.heap);
  return t.result;
}

static uint64_t binding_key(const binding* b) {
  uint64_t key = digest_string(0, b->action.name);
  for (uint32_t i = 0; i < b->target->option_count; i++) {
    uint64_t real = 0;
    memcpy(&real, &b->values[i].real, sizeof real);
    key = digest_mix(digest_mix(key, (uint64_t)b->values[i].integer), real);
    key = digest_string(key, b->values[i].string);
  }
  return key;
}

uint64_t trial_step_key(const step* s) {
  uint64_t key = binding_key(s->binding);
  for (const condition* c = s->when; c; c = c->outer) key += digest_string(0, c->text);
  return key;
}

trial_step* trial_steps(arena* a, const pipeline* p, const pipeline* start) {
  trial_step* steps = ARENA_NEW(a, trial_step, p->steps.count);
  for (uint32_t at = 0; at < p->steps.count; at++) {
    const binding* b = p->steps.items[at]->binding;
    if (!b) continue;
    steps[at] = (trial_step){trial_step_key(p->steps.items[at]), true};
    for (uint32_t i = 0; i < start->bindings.count; i++) {
      const binding* known = start->bindings.items[i];
      steps[at].is_new &= strcmp(known->action.name, b->action.name) ||
                          !option_values_equal(known->values, b->values, b->target->option_count);
    }
  }
  return steps;
}
