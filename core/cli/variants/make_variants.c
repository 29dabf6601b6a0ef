// The batch has two rounds. In the first, the workers parse the shader, which takes the steps that
// its variants share. So an invalid module, or a crash in those steps, is reported once and before
// any file is written. In the second round, each task makes one variant from its worker's snapshot.
#include "core/cli/variants/make_variants.h"

#include "core/cli/files/extra_files.h"
#include "core/cli/observe/stats.h"
#include "core/cli/system/spool.h"
#include "core/cli/variants/index.h"
#include "core/cli/variants/overrides.h"

typedef struct making {
  file_run run;
  shader_variant_vec variants;
  bool is_parsing;  // this is the first round

  // In a worker.
  struct heap snapshot_heap;
  const module_snapshot* snapshot;

  // In the parent.
  const char* index_path;
  diag_sink* sink;
  batch_pool* pool;
  uint32_t current;  // the task whose messages are arriving
  bool is_parsed, is_whole;
  spool stats;
  json_writer report;  // which writes to `stats`
  bool has_stats;      // they have arrived for the current task
} making;

static const char* input_name(void* state, uint32_t index) {
  (void)index;
  return ((const making*)state)->run.mirror.files.items[0].input;
}

// In a worker

static bool wants_stats(const file_run* run) { return run->stats_path || run->reports_time; }

static void send_stats(making* m, batch_task* task, const run_stats* stats, bool done,
                       size_t written) {
  const char* input = input_name(m, 0);
  text out = {.heap = task->heap};
  if (m->run.reports_time && stats->steps.count) {
    stats_write_table(&out, stats->variant ? stats->variant : input, stats);
    batch_send(task, BATCH_LISTING, out.bytes, out.length);
  }
  if (!m->run.stats_path) return;
  out.length = 0;
  stats_write_module(&out, input, done ? "ok" : "failed", m->run.sole.size, written, stats);
  batch_send(task, BATCH_STATS, out.bytes, out.length);
}

static pipeline_job job_on(const making* m, heap* h, diag_sink* sink) {
  return (pipeline_job){.heap = h,
                        .bytes = m->run.sole.bytes,
                        .size = m->run.sole.size,
                        .sink = sink,
                        .checked = m->run.checked,
                        .keeps_newer_modules = true};
}

// Checked mode distrusts the host, so there each variant takes every step itself.
static bool uses_snapshot(const making* m) { return !m->run.checked; }

// Every worker parses, but only the first task of all accounts for it. If the snapshot turns out to
// share no steps, each variant takes them again, and accounts for them itself.
static bool parse(making* m, batch_task* task) {
  run_stats stats = {0};
  pipeline_observer observers[] = {task->watcher, stats_observer(&stats)};
  bool accounts = m->is_parsing && !task->index;
  pipeline_job job = job_on(m, &m->snapshot_heap, task->sink);
  job.observers = observers;
  job.observer_count = accounts && wants_stats(&m->run) ? 2 : 1;
  comparison_tally *total = task->comparisons, own = {0};
  task->comparisons = &own;
  m->snapshot = pipeline_parse_for_variants(m->run.pipeline, &job);
  task->comparisons = total;
  if (!m->snapshot) return false;
  bool shares = uses_snapshot(m) && !snapshot_serves(m->snapshot, m->run.pipeline, &job, true);
  if (!accounts || !shares) return true;
  own.modules = own.undecided_modules = 0;
  comparison_tally_add(total, &own);
  send_stats(m, task, &stats, true, 0);
  return true;
}

static bool write_variant(const making* m, batch_task* task, const pipeline_result* result) {
  module_files files = {m->run.mirror.files.items[task->index].output, result->bytes,
                        result->word_count * sizeof(uint32_t),
                        extra_output_names(m->run.pipeline, task->heap), result->extra_outputs};
  return write_with_extra_files(&files, task->heap, task->sink);
}

static bool make_variant(making* m, batch_task* task) {
  const shader_variant* variant = &m->variants.items[task->index];
  run_stats stats = {.variant = variant->name};
  override_watch overrides = {variant, task->sink, false};
  pipeline_observer observers[] = {task->watcher, override_observer(&overrides),
                                   stats_observer(&stats)};
  pipeline_job job = job_on(m, task->heap, task->sink);
  job.observers = observers;
  job.observer_count = wants_stats(&m->run) ? 3 : 2;
  job.spec_values = variant->values.items;
  job.spec_value_count = variant->values.count;
  if (uses_snapshot(m) && snapshot_serves(m->snapshot, m->run.pipeline, &job, false))
    job.snapshot = m->snapshot;
  pipeline_result result;
  bool done = pipeline_run(m->run.pipeline, &job, &result) && !overrides.has_found &&
              write_variant(m, task, &result);
  send_stats(m, task, &stats, done, done ? result.word_count * sizeof(uint32_t) : 0);
  return done;
}

// A worker that replaces a lost one has missed the first round.
static bool work(void* state, batch_task* task) {
  making* m = state;
  return (m->snapshot || parse(m, task)) && (m->is_parsing || make_variant(m, task));
}

static void release(void* state) { heap_release(&((making*)state)->snapshot_heap); }

static void transfer(archive* ar, void* state) {
  making* m = state;
  file_run* run = &m->run;
  pipeline_transfer(ar, &run->pipeline);
  archive_contents(ar, &run->sole);
  ARCHIVE_VALUE(ar, run->checked);
  ARCHIVE_VALUE(ar, run->reports_time);
  archive_string(ar, &run->stats_path);
  ARCHIVE_VEC(ar, &run->mirror.files);
  archive_string(ar, &run->mirror.files.items[0].input);
  ARCHIVE_VEC(ar, &m->variants);
  for (uint32_t i = 0; i < m->variants.count; i++) {
    shader_variant* variant = &m->variants.items[i];
    archive_string(ar, &run->mirror.files.items[i].output);
    archive_string(ar, &variant->name);
    ARCHIVE_VEC(ar, &variant->values);
    if (variant->values.count)
      archive_bytes(ar, variant->values.items, variant->values.count * sizeof(spvp_spec_value));
  }
}

static void transfer_round(archive* ar, void* state) {
  ARCHIVE_VALUE(ar, ((making*)state)->is_parsing);
}

const batch_job make_variants_job = {.name = "make-variants",
                                     .state_size = sizeof(making),
                                     .transfer = transfer,
                                     .transfer_round = transfer_round,
                                     .task_name = input_name,
                                     .work = work,
                                     .release = release};

// In the parent

// The place of a message is in the module, so the message has to say which variant it is about.
static void report(void* state, const diagnostic* d) {
  const making* m = state;
  if (!m->is_parsing) {
    diag_report(m->sink, d->severity, d->place, "Variant '%s': %s",
                m->variants.items[m->current].name, d->message);
  } else if (!m->current) {
    diag_report(m->sink, d->severity, d->place, "%s", d->message);
  }
}

static void receive(void* state, batch_channel channel, const char* bytes, size_t size) {
  making* m = state;
  if (channel == BATCH_LISTING) {
    m->run.show(bytes, size);
    return;
  }
  text_append(stats_next_module(&m->report), bytes, size);
  m->has_stats = true;
}

static void finish(void* state, uint32_t index, batch_status status) {
  making* m = state;
  m->current = index + 1;
  if (m->is_parsing && index) return;
  if (m->is_parsing) m->is_parsed = status == BATCH_DONE;
  if (!m->run.stats_path) return;
  if (!m->has_stats && status != BATCH_DONE) {
    run_stats lost = {.variant = m->is_parsing ? NULL : m->variants.items[index].name};
    stats_write_module(stats_next_module(&m->report), input_name(m, 0), batch_status_name(status),
                       0, 0, &lost);
  }
  m->has_stats = false;
  spool_settle(&m->stats);
}

static void run_rounds(void* state) {
  making* m = state;
  uint32_t count = m->variants.count;
  m->is_parsing = true;
  batch_run_round(m->pool, m->run.workers < count ? m->run.workers : count);
  if (!m->is_parsed || !file_make_parents(m->index_path, m->sink) ||
      !variant_index_remove(m->index_path, m->sink))
    return;
  m->is_parsing = false;
  m->current = 0;
  uint32_t failures = batch_run_round(m->pool, count);
  m->is_whole = !failures;
  if (!failures) return;
  diag_report(m->sink, DIAG_NOTE, (diag_place){0},
              "%u of %u variants failed, and have no new output. There is no index.", failures,
              count);
}

bool make_shader_variants(const file_run* run, shader_variant_vec variants, const char* index_path,
                          heap* h, diag_sink* sink) {
  if (!prepare_report(run->stats_path, "statistics", sink)) return false;
  making m = {.run = *run,
              .variants = variants,
              .index_path = index_path,
              .sink = sink,
              .stats.recent.heap = h};
  m.report = stats_begin_report(&m.stats.recent);
  batch b = {.job = &make_variants_job,
             .state = &m,
             .count = variants.count,
             .workers = run->workers,
             .sink = &(diag_sink){.report = report, .user = &m},
             .comparisons = run->comparisons,
             .receive = receive,
             .finish = finish,
             .timeout = run->timeout,
             .bar = &m.run.bar};
  m.pool = batch_open(&b, h);
  bool finished = heap_guard(h, run_rounds, &m);
  batch_close(m.pool);
  if (!finished) heap_resume_jump(h);
  stats_end_report(&m.report, run->pipeline);
  bool has_stats = !run->stats_path || spool_write(&m.stats, run->stats_path, "", sink);
  spool_close(&m.stats);
  return m.is_whole && variant_index_write(index_path, run, variants, h, sink) && has_stats;
}
