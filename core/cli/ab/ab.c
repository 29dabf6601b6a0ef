// Sums up the modules' trials as they arrive, in the corpus's order.
#include <math.h>
#include <string.h>

#include "core/cli/ab/internal.h"

typedef struct collector {
  experiment* x;
  struct arena* arena;
  trial* trials;
  bool has_trials;  // they have arrived for the module that is being reported
} collector;

static double relative_size(module_change c) {
  return fabs(c.after - c.before) / fmax(fabs(c.before), fabs(c.after));
}

static bool outranks(module_change a, module_change b) {
  if (relative_size(a) != relative_size(b)) return relative_size(a) > relative_size(b);
  return fabs(a.after - a.before) > fabs(b.after - b.before);
}

static void offer(extremes* list, module_change change) {
  uint32_t at = list->count;
  list->count += at < AB_EXTREMES;
  for (; at && outranks(change, list->items[at - 1]); at--) {
    if (at < AB_EXTREMES) list->items[at] = list->items[at - 1];
  }
  if (at < AB_EXTREMES) list->items[at] = change;
}

static void add_pair(metric_tally* tally, const metric* m, uint32_t module, sample before,
                     sample after) {
  module_change change = {module, before.value, after.value};
  bool varies = before.low != before.high || after.low != after.high;
  tally->is_noisy |= varies;
  tally->total += after.value;
  paired_add(&tally->pairs, before.value, after.value);
  bool overlaps = before.low <= after.high && after.low <= before.high;
  if (overlaps || (tally->is_noisy && relative_size(change) <= AB_MODULE_NOISE_MARGIN)) {
    tally->unchanged++;
  } else if ((after.value > before.value) == m->higher_is_better) {
    tally->helped++;
    offer(&tally->wins, change);
  } else {
    tally->hurt++;
    offer(&tally->losses, change);
  }
}

static void add_passes(ab_variant* variant, const trial* t) {
  for (uint32_t i = 0; i < plan_of(variant->pipeline)->bindings.count; i++) {
    pass_tally* sum = &variant->passes[i];
    const pass_tally* part = &t->passes[i];
    sum->runs += part->runs;
    sum->changes += part->changes;
    sum->modules_changed += part->modules_changed;
    sum->bytes_gained += part->bytes_gained;
    sum->instructions_gained += part->instructions_gained;
    sum->seconds += part->seconds;
  }
}

static void add_success(experiment* x, uint32_t module, const trial* trials, heap* h) {
  x->compared++;
  for (uint32_t v = 0; v < x->variants.count; v++) {
    ab_variant* variant = &x->variants.items[v];
    variant->same_outputs += trials[v].has_same_output;
    add_passes(variant, &trials[v]);
    counts_sum(&trials[v].counts, variant->counters, h);
    for (uint32_t m = 0; m < x->metrics.count; m++)
      add_pair(&variant->metrics[m], &x->metrics.items[m], module, trials[0].samples[m],
               trials[v].samples[m]);
  }
}

static void add_failure(collector* g, uint32_t module) {
  experiment* x = g->x;
  for (uint32_t v = 0; v < x->variants.count; v++) {
    const char* error = g->trials[v].error;
    x->variants.items[v].failed += *error != '\0';
    uint32_t alike = trials_alike(x, g->trials, v, true);
    if (!alike) continue;
    const char* reason = arena_string(g->arena, error, strcspn(error, "\n"));
    vec_push(g->arena->heap, &x->failures, (ab_failure){module, alike, reason});
  }
}

static const char* module_path(void* user, uint32_t index) {
  return ((const collector*)user)->x->corpus.paths.items[index];
}

static bool work(void* user, batch_task* task) {
  return ab_measure_module(((const collector*)user)->x, task);
}

static void transfer(archive* ar, void* state) {
  ab_transfer_experiment(ar, &((collector*)state)->x);
}

const batch_job ab_measure_job = {.name = "ab",
                                  .state_size = sizeof(collector),
                                  .transfer = transfer,
                                  .task_name = module_path,
                                  .work = work};

static void receive(void* user, batch_channel channel, const char* bytes, size_t size) {
  (void)channel;
  (void)size;
  collector* g = user;
  trials_unpack(g->x, g->trials, bytes);
  g->has_trials = true;
}

static const char* describe_loss(batch_status status) {
  if (status == BATCH_OUT_OF_MEMORY) return "Out of memory.";
  return status == BATCH_TIMED_OUT ? "It timed out." : "Its worker process was lost.";
}

static void finish(void* user, uint32_t module, batch_status status) {
  collector* g = user;
  experiment* x = g->x;
  for (uint32_t v = 0; !g->has_trials && v < x->variants.count; v++) {
    g->trials[v].status = status;
    snprintf(g->trials[v].error, AB_MESSAGE_SIZE, "%s", describe_loss(status));
  }
  g->has_trials = false;
  if (trials_succeeded(x, g->trials)) {
    add_success(x, module, g->trials, g->arena->heap);
  } else {
    add_failure(g, module);
  }
  if (x->wants_json_rows) ab_add_json_row(&x->json_rows.recent, x, module, g->trials);
  if (x->wants_csv_rows) ab_add_csv_rows(&x->csv_rows.recent, x, module, g->trials);
  spool_settle(&x->json_rows);
  spool_settle(&x->csv_rows);
}

static void prepare_variant(experiment* x, arena* a, uint32_t v) {
  ab_variant* variant = &x->variants.items[v];
  variant->metrics = ARENA_NEW(a, metric_tally, x->metrics.count);
  variant->passes = ARENA_NEW(a, pass_tally, plan_of(variant->pipeline)->bindings.count);
  variant->counters = ARENA_NEW(a, counter_set, plan_of(variant->pipeline)->bindings.count);
  if (x->repeats) variant->metrics[x->measured_count].is_noisy = true;
  uint32_t twin = 0;
  while (twin < v &&
         !ab_plans_are_equal(x->variants.items[twin].pipeline, variant->pipeline, a->heap))
    twin++;
  variant->same_plan_as = twin;
}

bool ab_run(experiment* x, arena* a, diag_sink* sink) {
  for (uint32_t v = 0; v < x->variants.count; v++) prepare_variant(x, a, v);
  x->json_rows.recent.heap = x->csv_rows.recent.heap = a->heap;
  collector g = {.x = x, .arena = a, .trials = trials_create(x, a)};
  batch b = {.count = x->corpus.paths.count,
             .workers = x->workers,
             .sink = sink,
             .job = &ab_measure_job,
             .state = &g,
             .receive = receive,
             .finish = finish,
             .timeout = x->timeout,
             .starts_big_files_early = true,
             .bar = &x->bar,
             .scratch_parent = x->commands.count ? "" : NULL};
  return !batch_run(&b, a->heap);
}
