// Successive halving (Karnin, Koren and Somekh, 2013), with the samples measured in bytes.
#include "core/cli/tune/race.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

#include "core/cli/system/process.h"
#include "core/host/support/random.h"

enum { FIRST_SAMPLE_BYTES = 160 << 10, SAMPLE_GROWTH = 6, THINNING = 4, FINALISTS = 2 };
enum { MEMO_BYTES = 128 << 20, MODULE_MEMO_BYTES = 512 << 10 };

// A score is the share of the metric that is lost, plus these prices. So the shorter or quicker of
// two equal pipelines wins, and a step must earn its place.
#define STEP_PRICE 1e-5
#define WORK_PRICE 2.5e-4  // for visiting one instruction for each byte of input
// A loss on part of the corpus, as a share of the whole, that the rest is not likely to make up.
#define HOPELESS 1e-3

typedef struct race_board {
  _Atomic bool is_stopped;
  _Atomic uint32_t lost_at[RACE_MAX_ENTRANTS];  // a module that it crashed or hung on, plus one
} race_board;

typedef struct heat {
  race* r;
  entrant* entrants;
  uint32_t count;
  const uint32_t* modules;
} heat;

// Of some training modules, so that samples can be compared.
typedef struct scale {
  double value, bytes;
} scale;

static size_t memo_bytes(const race* r) {
  return (size_t)r->training.count * r->memo_size * sizeof(memo_line);
}

void race_open(race* r) {
  size_t count = r->training.count, share = MEMO_BYTES / count;
  r->memo_size =
      1 + (uint32_t)((share < MODULE_MEMO_BYTES ? share : MODULE_MEMO_BYTES) / sizeof(memo_line));
  r->board_size = memo_bytes(r) +
                  count * (RACE_MAX_ENTRANTS * sizeof *r->results + sizeof *r->running) +
                  sizeof *r->board;
  void* shared =
      mmap(NULL, r->board_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) heap_exhausted(r->heap);
  r->memos = shared;
  r->results = (trial_result*)(r->memos + count * r->memo_size);
  r->running = (const char**)(r->results + count * RACE_MAX_ENTRANTS);
  r->board = (race_board*)(r->running + count);
}

void race_close(race* r) {
  if (r->memos) munmap(r->memos, r->board_size);
  r->memos = NULL;
}

static trial_result* result_of(const race* r, uint32_t entrant_index, uint32_t module) {
  return &r->results[(size_t)entrant_index * r->training.count + module];
}

static const char* heat_path(void* user, uint32_t index) {
  const heat* h = user;
  return h->r->training.items[h->modules[index]].path;
}

static bool is_past_deadline(const race* r) { return process_clock() > r->deadline; }

static void pass_over(const race* r, batch_task* task, uint32_t entrant_index, uint32_t module,
                      const char* cause) {
  diag_error(task->sink, "%s\n  The pipeline that was on trial is passed over.", cause);
  r->board->lost_at[entrant_index] = module + 1;
  r->board->is_stopped = true;
}

static bool run_module(void* user, batch_task* task) {
  const heat* h = user;
  const race* r = h->r;
  uint32_t module = h->modules[task->index];
  trial_bench bench = {.task = task,
                       .path = heat_path(user, task->index),
                       .start = r->job->start,
                       .goal = &r->job->goal,
                       .memo = r->memos + (size_t)module * r->memo_size,
                       .memo_size = r->memo_size,
                       .running = &r->running[module]};
  for (uint32_t i = 0; i < h->count; i++) {
    if (h->entrants[i].is_out) continue;
    const batch_loss* loss = batch_enter_part(task, i);
    if (loss) pass_over(r, task, i, module, loss->message);
    if (is_past_deadline(r)) r->board->is_stopped = true;
    if (r->board->is_stopped) continue;
    trial_result* result = result_of(r, i, module);
    *result = trial_run(&bench, h->entrants[i].loaded, h->entrants[i].keys);
    if (result->lacked_memory) pass_over(r, task, i, module, "Out of memory.");
  }
  return true;
}

// Each hang costs a whole timeout, so a pass that the search brought in gets one chance.
static void drop_lost(const heat* h) {
  race* r = h->r;
  for (uint32_t i = 0; i < h->count; i++) {
    if (!r->board->lost_at[i]) continue;
    h->entrants[i].is_out = r->job->has_lost_worker = true;
    const char* culprit = r->running[r->board->lost_at[i] - 1];
    if (!culprit || !search_space_withdraw(r->space, culprit)) continue;
    for (uint32_t j = 0; j < h->count; j++)
      h->entrants[j].is_out |= recipe_has_pass(&h->entrants[j].steps, culprit);
  }
}

// How far each worker got before a stop is chance, so the heat's memos are cleared for another try.
static void run_heat(heat* h, uint32_t module_count) {
  race* r = h->r;
  diag_sink sink = progress_sink(r->job->bar, r->sink);
  batch b = {.count = module_count,
             .workers = r->job->workers,
             .sink = &sink,
             .user = h,
             .name = heat_path,
             .work = run_module,
             .timeout = r->job->timeout,
             .starts_big_files_early = true};
  for (;;) {
    memset(r->board, 0, sizeof *r->board);
    for (uint32_t i = 0; i < h->count; i++) {
      for (uint32_t j = 0; j < module_count; j++) result_of(r, i, h->modules[j])->value = NAN;
    }
    batch_run(&b, r->heap);
    if (!r->board->is_stopped) return;
    drop_lost(h);
    if ((r->is_late = is_past_deadline(r))) return;
    for (uint32_t j = 0; j < module_count; j++)
      memset(r->memos + (size_t)h->modules[j] * r->memo_size, 0, r->memo_size * sizeof(memo_line));
  }
}

static double loss_of(const race* r, double value, double reference) {
  return r->job->goal.higher_is_better ? reference - value : value - reference;
}

static void add_to_scale(scale* s, const race_module* m) {
  s->value += fabs(m->before);
  s->bytes += (double)m->size;
}

static double share_of(double part, double whole) { return whole ? part / whole : part; }

static void score_heat(const heat* h, uint32_t module_count, scale so_far, scale whole) {
  const race* r = h->r;
  for (uint32_t i = 0; i < h->count; i++) {
    entrant* e = &h->entrants[i];
    if (e->is_out && e->score < 0) continue;
    for (uint32_t j = 0; j < module_count && !e->is_out; j++) {
      const trial_result *result = result_of(r, i, h->modules[j]),
                         *leader = &r->training.items[h->modules[j]].leader;
      e->loss += loss_of(r, result->value, leader->value);
      e->extra_work += (double)result->work - (double)leader->work;
    }
    // Half a step's price keeps out changes that are next to nothing.
    double length = (double)recipe_length(&e->steps) - r->leader_length + 0.5;
    e->score = share_of(e->loss, so_far.value) +
               WORK_PRICE * share_of(e->extra_work, so_far.bytes) + STEP_PRICE * length;
    e->is_out |= isnan(e->loss) || share_of(e->loss, whole.value) > HOPELESS;
    if (e->is_out) e->score = INFINITY;
  }
}

// Leaves the best `count` in the race.
static void thin(const heat* h, uint32_t count) {
  bool stays[RACE_MAX_ENTRANTS] = {0};
  for (uint32_t i = 0; i < h->count; i++) {
    uint32_t ahead = 0;
    for (uint32_t j = 0; j < h->count; j++) {
      double mine = h->entrants[i].score, other = h->entrants[j].score;
      ahead += !h->entrants[j].is_out && (other < mine || (other == mine && j < i));
    }
    stays[i] = ahead < count;
  }
  for (uint32_t i = 0; i < h->count; i++) h->entrants[i].is_out |= !stays[i];
}

static uint32_t count_in(const heat* h) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < h->count; i++) count += !h->entrants[i].is_out;
  return count;
}

// Moves a sample to the front of `rest`, and returns its length. It leaves for later any module
// that would be much of it, and takes everything if little would be left.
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

static void make_leader(race* r, const entrant* e, uint32_t index) {
  for (uint32_t i = 0; i < r->training.count; i++)
    r->training.items[i].leader = *result_of(r, index, i);
  r->leader_length = recipe_length(&e->steps);
}

// However short or quick, a pipeline that does worse than the starting one is no win.
static entrant* crown(const heat* h) {
  race* r = h->r;
  double behind = 0;
  for (uint32_t i = 0; i < r->training.count; i++)
    behind += loss_of(r, r->training.items[i].leader.value, r->training.items[i].before);
  entrant* best = NULL;
  for (entrant* e = h->entrants; e < h->entrants + h->count; e++) {
    if (e->is_out) continue;
    if (e->loss > 0 && behind + e->loss > 0) e->score = INFINITY;
    if (e->score < (best ? best->score : 0)) best = e;
  }
  if (best) make_leader(r, best, (uint32_t)(best - h->entrants));
  return best;
}

entrant* race_run(race* r, entrant* entrants, uint32_t count, uint64_t* random) {
  scale whole = {0}, so_far = {0};
  for (uint32_t i = 0; i < r->training.count; i++) add_to_scale(&whole, &r->training.items[i]);
  uint32_t* order = shuffled_modules(r, random);
  heat h = {r, entrants, count, order};
  uint32_t left = r->training.count;
  for (uint64_t bytes = FIRST_SAMPLE_BYTES; left && count_in(&h) && !r->is_late;
       bytes *= SAMPLE_GROWTH) {
    uint32_t* rest = order + r->training.count - left;
    uint32_t taken = take_sample(r, rest, left, (double)bytes, whole.bytes - so_far.bytes);
    if (!taken) continue;
    h.modules = rest;
    run_heat(&h, taken);
    for (uint32_t i = 0; i < taken; i++) add_to_scale(&so_far, &r->training.items[rest[i]]);
    score_heat(&h, taken, so_far, whole);
    count = count / THINNING > FINALISTS ? count / THINNING : FINALISTS;
    if (left -= taken) thin(&h, count);
  }
  heap_free(r->heap, order);
  return r->is_late ? NULL : crown(&h);
}

void race_restart(race* r, entrant* e, double deadline) {
  r->deadline = deadline;
  if ((r->is_late = is_past_deadline(r))) return;
  // Giving the pages back zeroes them, without touching those that were never used.
  if (madvise(r->memos, memo_bytes(r), MADV_REMOVE)) memset(r->memos, 0, memo_bytes(r));
  uint32_t* order = shuffled_modules(r, &(uint64_t){0});
  run_heat(&(heat){r, e, 1, order}, r->training.count);
  heap_free(r->heap, order);
  make_leader(r, e, 0);
}

typedef struct measuring {
  race* r;
  const pipeline* p;
  race_module_vec modules;
  double* values;
  double received;
} measuring;

static const char* measured_path(void* user, uint32_t index) {
  return ((const measuring*)user)->modules.items[index].path;
}

static bool measure_module(void* user, batch_task* task) {
  const measuring* run = user;
  file_contents file;
  if (!file_read(task->heap, measured_path(user, task->index), &file, task->sink)) return false;
  measurement m = {.heap = task->heap, .sink = task->sink, .watcher = &task->watcher};
  pipeline_observer observers[] = {task->watcher, measurement_observer(&m)};
  pipeline_job job = {.heap = task->heap,
                      .bytes = file.bytes,
                      .size = file.size,
                      .sink = task->sink,
                      .observers = observers,
                      .observer_count = COUNT_OF(observers)};
  pipeline_result result;
  if (!pipeline_run(run->p, &job, &result)) return false;
  m.words = result.words;
  m.word_count = result.word_count;
  double value = 0;
  if (!metrics_measure(&m, &run->r->job->goal, 1, &value)) return false;
  batch_send(task, BATCH_STATS, (const char*)&value, sizeof value);
  return true;
}

static void receive_value(void* user, batch_channel channel, const char* bytes, size_t size) {
  (void)channel;
  if (size == sizeof(double)) memcpy(&((measuring*)user)->received, bytes, size);
}

static void keep_value(void* user, uint32_t index, batch_status status) {
  measuring* run = user;
  run->values[index] = status == BATCH_DONE ? run->received : NAN;
  run->r->job->has_lost_worker |= status != BATCH_DONE && status != BATCH_FAILED;
}

// NOLINTNEXTLINE(readability-non-const-parameter): keep_value writes them
void race_measure(race* r, const pipeline* p, race_module_vec modules, double* values,
                  diag_sink* sink) {
  measuring run = {r, p, modules, values, 0};
  batch b = {.count = modules.count,
             .workers = r->job->workers,
             .sink = sink,
             .user = &run,
             .name = measured_path,
             .work = measure_module,
             .receive = receive_value,
             .finish = keep_value,
             .timeout = r->job->timeout,
             .starts_big_files_early = true,
             .bar = r->job->bar};
  batch_run(&b, r->heap);
}
