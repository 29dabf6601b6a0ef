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
  for (uint32_t i = 0; i < ab_bindings(variant).count; i++) {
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

// A module counts only if it has a value under every variant that has the metric at all, so that
// the totals are over the same modules.
static void add_metric(experiment* x, uint32_t module, const trial* trials, uint32_t m) {
  for (uint32_t v = 0; v < x->variants.count; v++) {
    if (ab_has_metric(&x->variants.items[v], ab_metric(x, m)) && isnan(trials[v].samples[m].value))
      return;
  }
  for (uint32_t v = 0; v < x->variants.count; v++) {
    sample before = trials[0].samples[m], after = trials[v].samples[m];
    if (isnan(after.value)) continue;
    metric_tally* tally = &x->variants.items[v].metrics[m];
    tally->total = (tally->modules++ ? tally->total : 0) + after.value;
    if (!isnan(before.value)) add_pair(tally, ab_metric(x, m), module, before, after);
  }
}

static void add_success(experiment* x, uint32_t module, const trial* trials, arena* a) {
  x->compared++;
  for (uint32_t v = 0; v < x->variants.count; v++) {
    ab_variant* variant = &x->variants.items[v];
    variant->same_outputs += trials[v].has_same_output;
    add_passes(variant, &trials[v]);
    counts_sum(&trials[v].counts, variant->counters, a->heap);
    interfaces_add(&variant->interfaces, a, module, &trials[v]);
  }
  for (uint32_t m = 0; m < x->suite.metrics.count; m++) add_metric(x, module, trials, m);
}

static const char* first_line(arena* a, const char* lines) {
  return arena_string(a, lines, strcspn(lines, "\n"));
}

static void add_failures(collector* g, ab_failures* list, uint32_t module, trial_message which) {
  for (uint32_t v = 0; v < g->x->variants.count; v++) {
    uint32_t alike = trials_alike(g->x, g->trials, v, which);
    if (!alike) continue;
    const char* error = which == TRIAL_ERROR ? g->trials[v].error : g->trials[v].driver_error;
    vec_push(g->arena->heap, list, (ab_failure){module, alike, first_line(g->arena, error)});
  }
}

static void add_refusal(driver_tally* tally, arena* a, uint32_t module, const char* error) {
  size_t length = strcspn(error, "\n");
  for (uint32_t i = 0; i < tally->refusals.count; i++) {
    ab_refusal* known = &tally->refusals.items[i];
    if (strncmp(known->reason, error, length) || known->reason[length]) continue;
    known->count++;
    return;
  }
  vec_push(a->heap, &tally->refusals, (ab_refusal){module, 1, first_line(a, error)});
}

static void add_driver_outcome(collector* g, uint32_t module) {
  driver_tally* tally = &g->x->driver;
  if (trials_mismatch(g->x, g->trials)) {
    tally->mismatched++;
    add_failures(g, &tally->mismatches, module, TRIAL_DRIVER_ERROR);
  } else if (trials_succeeded(g->x, g->trials)) {
    tally->compiled += g->trials->driver_status == BATCH_DONE;
    if (*g->trials->driver_error) add_refusal(tally, g->arena, module, g->trials->driver_error);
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
    g->trials[v].driver_status = BATCH_PENDING;
    *g->trials[v].driver_error = '\0';
    snprintf(g->trials[v].error, AB_MESSAGE_SIZE, "%s", describe_loss(status));
  }
  g->has_trials = false;
  if (trials_succeeded(x, g->trials)) {
    add_success(x, module, g->trials, g->arena);
  } else {
    for (uint32_t v = 0; v < x->variants.count; v++)
      x->variants.items[v].failed += *g->trials[v].error != '\0';
    add_failures(g, &x->failures, module, TRIAL_ERROR);
  }
  add_driver_outcome(g, module);
  const trial* best = &g->trials[x->variants.count - 1];
  if (ab_chooses(x) && !*best->error) x->variants.items[best->chosen].chosen++;
  if (x->wants_json_rows) ab_add_json_row(&x->json_rows.recent, x, module, g->trials);
  if (x->wants_csv_rows) ab_add_csv_rows(&x->csv_rows.recent, x, module, g->trials);
  spool_settle(&x->json_rows);
  spool_settle(&x->csv_rows);
}

static bool have_same_plan(const ab_variant* a, const ab_variant* b, heap* h) {
  return a->kind == VARIANT_PIPELINE && b->kind == VARIANT_PIPELINE &&
         ab_plans_are_equal(a->pipeline, b->pipeline, h);
}

static void prepare_variant(experiment* x, arena* a, uint32_t v) {
  ab_variant* variant = &x->variants.items[v];
  variant->metrics = ARENA_NEW(a, metric_tally, x->suite.metrics.count);
  variant->passes = ARENA_NEW(a, pass_tally, ab_bindings(variant).count);
  variant->counters = ARENA_NEW(a, counter_set, ab_bindings(variant).count);
  for (uint32_t m = 0; m < x->suite.metrics.count; m++)
    variant->metrics[m] = (metric_tally){.total = NAN, .is_noisy = ab_metric(x, m)->is_seconds};
  uint32_t twin = 0;
  while (twin < v && !have_same_plan(&x->variants.items[twin], variant, a->heap)) twin++;
  variant->same_plan_as = twin;
}

bool ab_run(experiment* x, arena* a, diag_sink* sink) {
  for (uint32_t v = 0; v < x->variants.count; v++) prepare_variant(x, a, v);
  x->json_rows.recent.heap = x->csv_rows.recent.heap = a->heap;
  collector g = {.x = x, .arena = a, .trials = trials_create(x, a)};
  char printed[DRIVER_OUTPUT_SIZE];
  batch b = {.count = x->corpus.paths.count,
             .workers = x->workers,
             .sink = sink,
             .job = &ab_measure_job,
             .state = &g,
             .receive = receive,
             .finish = finish,
             .comparisons = x->comparisons,
             .timeout = x->timeout,
             .starts_big_files_early = true,
             .bar = &x->bar,
             .scratch_parent = ab_runs_commands(x) ? "" : NULL};
  suite_prepare_batch(&x->suite, &b, printed);
  return !batch_run(&b, a->heap);
}
