// Reads all the stages, runs them, and writes either all of them or none.
#include "core/cli/files/stage_files.h"

#include "core/cli/files/extra_files.h"
#include "core/cli/observe/stats.h"
#include "core/host/pipeline/stages.h"

typedef struct stage {
  const file_pair* paths;
  file_contents input;
  size_t written;  // bytes
  diag_sink sink;
  run_stats stats;
  printer printing;
  pipeline_observer observers[3];
} stage;

typedef struct linking {
  const file_run* run;
  batch_task* task;
  uint32_t count;
  stage* stages;
  pipeline_result* results;
} linking;

static void show_listing(void* state, const char* bytes, size_t size) {
  ((const linking*)state)->run->show(bytes, size);
}

static bool prepare_job(linking* l, uint32_t index, pipeline_job* job) {
  const file_run* run = l->run;
  stage* s = &l->stages[index];
  s->paths = &run->mirror.files.items[index];
  s->sink = *l->task->sink;
  s->sink.file = s->paths->input;
  s->printing =
      (printer){.options = &run->print, .input = s->paths->input, .write = show_listing, .user = l};
  uint32_t count = 0;
  s->observers[count++] = l->task->watcher;
  if (run->stats_path || run->reports_time) s->observers[count++] = stats_observer(&s->stats);
  if (run->print.after.count || run->print.all || run->print.changes)
    s->observers[count++] = print_observer(&s->printing);
  if (!file_read(l->task->heap, s->paths->input, &s->input, &s->sink)) return false;
  *job = (pipeline_job){.heap = l->task->heap,
                        .bytes = s->input.bytes,
                        .size = s->input.size,
                        .sink = &s->sink,
                        .checked = run->checked,
                        .observers = s->observers,
                        .observer_count = count};
  return true;
}

static bool write_stage(const linking* l, uint32_t index) {
  stage* s = &l->stages[index];
  heap* h = l->task->heap;
  return write_result_files(&l->results[index], extra_output_names(l->run->pipeline, h), h,
                            s->paths->output, &s->written, &s->sink);
}

typedef struct writing {
  const linking* l;
  uint32_t count;  // of the stages that have been written
} writing;

static void write_until_failure(void* data) {
  writing* w = data;
  while (w->count < w->l->count && write_stage(w->l, w->count)) w->count++;
}

// A new stage beside an old one would draw a wrong picture, whereas a missing one is noticed.
static int write_all_or_none(const void* data) {
  writing w = {data, 0};
  heap_guard_reporting(w.l->task->heap, w.l->task->sink, write_until_failure, &w);
  if (w.count == w.l->count) return true;
  for (uint32_t i = 0; i < w.count; i++) {
    const file_pair* paths = w.l->stages[i].paths;
    if (paths->output_id.kind != FILE_SPECIAL) os_remove_file(paths->output);
  }
  return false;
}

static bool write_outputs(const linking* l) {
  for (uint32_t i = 0; i < l->count; i++) {
    if (!prepare_report(l->stages[i].paths->output, "module", l->task->sink)) return false;
  }
  return os_without_interrupts(write_all_or_none, l);
}

static void show_times(const linking* l) {
  text table = {.heap = l->task->heap};
  for (const stage* s = l->stages; s < l->stages + l->count; s++) {
    if (s->stats.steps.count) stats_write_table(&table, s->paths->input, &s->stats);
  }
  if (table.length) l->run->show(table.bytes, table.length);
}

static bool write_stats(const linking* l, bool is_done) {
  text out = {.heap = l->task->heap};
  json_writer report = stats_begin_report(&out);
  for (const stage* s = l->stages; s < l->stages + l->count; s++) {
    stats_write_module(stats_next_module(&report), s->paths->input, is_done ? "ok" : "failed",
                       s->input.size, is_done ? s->written : 0, &s->stats);
  }
  stats_end_report(&report, l->run->pipeline);
  return file_write(l->run->stats_path, out.bytes, out.length, l->task->sink);
}

static bool work(void* state, batch_task* task) {
  const file_run* run = state;
  stage stages[MOST_STAGES] = {0};
  pipeline_job jobs[MOST_STAGES];
  pipeline_result results[MOST_STAGES];
  linking l = {run, task, run->mirror.files.count, stages, results};
  bool is_done = true;
  for (uint32_t i = 0; i < l.count; i++) is_done &= prepare_job(&l, i, &jobs[i]);
  is_done = is_done && pipeline_run_stages(run->pipeline, jobs, l.count, task->sink, results) &&
            write_outputs(&l);
  if (run->reports_time) show_times(&l);
  return (!run->stats_path || write_stats(&l, is_done)) && is_done;
}

static const char* first_input(void* state, uint32_t index) {
  return ((const file_run*)state)->mirror.files.items[index].input;
}

bool run_stage_files(const file_run* run, heap* h, diag_sink* sink) {
  static const batch_job job = {.name = "stages", .task_name = first_input, .work = work};
  batch b = {.job = &job,
             .state = (void*)run,
             .count = 1,
             .sink = sink,
             .running = run->running,
             .comparisons = run->comparisons};
  return prepare_report(run->stats_path, "statistics", sink) && !batch_run(&b, h);
}
