// Reads, runs and writes each file in a worker, and gathers the statistics.
#include "core/cli/files/run_files.h"

#include <stdio.h>
#include <string.h>

#include "core/cli/debug/trace_page.h"
#include "core/cli/files/extra_files.h"
#include "core/cli/observe/stats.h"
#include "core/cli/system/spool.h"
#include "core/host/platform/file.h"
#include "core/host/platform/process/allocator.h"

typedef struct progress {
  const file_run* run;
  spool stats;
  json_writer report;  // which writes to `stats`
  bool has_stats;      // they have arrived for the module that is being reported
} progress;

struct run_record {
  batch_task* task;
  run_stats stats;
  trace_page page;
};

static const char* input_name(void* user, uint32_t index) {
  return ((const progress*)user)->run->mirror.files.items[index].input;
}

// What the module's file is to hold, or NULL after reporting why.
static const void* format_result(const pipeline_result* result, heap* h, const char* path,
                                 size_t* size, diag_sink* sink) {
  *size = result->word_count * sizeof(uint32_t);
  if (!file_has_suffix(path, ".spvasm")) return result->bytes;
  text listing = {.heap = h};
  if (!print_words(&listing, result->grammar, result->words, result->word_count, sink)) return NULL;
  *size = listing.length;
  return listing.bytes;
}

bool write_result_file(const pipeline_result* result, heap* h, const char* path, size_t* size,
                       diag_sink* sink) {
  const void* bytes = format_result(result, h, path, size, sink);
  return bytes && file_write_module(path, bytes, *size, sink);
}

bool write_result_files(const pipeline_result* result, path_vec declared, heap* h, const char* path,
                        size_t* size, diag_sink* sink) {
  const void* bytes = format_result(result, h, path, size, sink);
  module_files files = {path, bytes, *size, declared, result->extra_outputs};
  return bytes && write_with_extra_files(&files, h, sink);
}

static bool write_result(const file_run* run, batch_task* task, const pipeline_result* result,
                         size_t* size) {
  const char* path = run->mirror.files.items[task->index].output;
  path_vec names = extra_output_names(run->pipeline, task->heap);
  if (names.count) {
    return (!run->mirror.is_folder || file_make_parents(path, task->sink)) &&
           write_result_files(result, names, task->heap, path, size, task->sink);
  }
  // The folder is nearly always there, and asking first would cost a system call for each file.
  if (run->mirror.is_folder) {
    if (write_result_file(result, task->heap, path, size, &(diag_sink){0})) return true;
    if (!file_make_parents(path, task->sink)) return false;
  }
  return write_result_file(result, task->heap, path, size, task->sink);
}

static void send_listing(void* task, const char* bytes, size_t size) {
  batch_send(task, BATCH_LISTING, bytes, size);
}

static bool write_page(const file_run* run, const run_record* r, bool succeeded) {
  if (!r->page.listings.count) return true;
  text out = {.heap = r->task->heap};
  trace_page_write(&out, &r->page, &r->stats, run->mirror.files.items[r->task->index].input,
                   succeeded);
  return file_write(run->html_path, out.bytes, out.length, r->task->sink);
}

static void write_crash_reports(void* data) {
  const file_run* run = data;
  run_record* r = *run->under_way;
  stats_abandon(&r->stats, r->task->heap);
  write_page(run, r, false);
  if (!run->stats_path) return;
  text out = {.heap = r->task->heap};
  json_writer report = stats_begin_report(&out);
  stats_write_module(stats_next_module(&report), run->mirror.files.items[0].input, "crashed",
                     run->sole.size, 0, &r->stats);
  stats_end_report(&report, run->pipeline);
  file_write(run->stats_path, out.bytes, out.length, r->task->sink);
}

void run_files_report_crash(const file_run* run) {
  const run_record* r = *run->under_way;
  if (r) heap_guard(r->task->heap, write_crash_reports, (void*)run);
}

// The instructions tell how much memory the passes will need. The file's size does not, as it may
// be mostly source text.
static void expect_memory_for(void* user, ir_module* ir) {
  enum { LARGE_MODULE = 4000 };
  (void)user;
  if (ir->view.handle_bound >= LARGE_MODULE) allocator_expect_large_job();
}

static bool work(void* user, batch_task* task) {
  const file_run* run = ((const progress*)user)->run;
  const char* input = input_name(user, task->index);
  run_record record = {.task = task};
  printer printing = {.options = &run->print, .input = input, .write = send_listing, .user = task};
  pipeline_observer observers[5] = {task->watcher, {.begin = expect_memory_for}};
  uint32_t count = 2;
  if (run->stats_path || run->html_path || run->reports_time)
    observers[count++] = stats_observer(&record.stats);
  if (run->html_path) observers[count++] = trace_page_observer(&record.page);
  if (run->print.after.count || run->print.all || run->print.changes)
    observers[count++] = print_observer(&printing);

  file_contents file = run->sole;
  pipeline_result result;
  size_t written = 0;
  bool done = file.bytes || file_read(task->heap, input, &file, task->sink);
  pipeline_job job = {.heap = task->heap,
                      .bytes = file.bytes,
                      .size = file.size,
                      .sink = task->sink,
                      .checked = run->checked,
                      .keeps_newer_modules = true,
                      .observers = observers,
                      .observer_count = count};
  if (run->under_way) *run->under_way = &record;
  done = done && pipeline_run(run->pipeline, &job, &result);
  if (run->under_way) *run->under_way = NULL;
  done = write_page(run, &record, done) && done && write_result(run, task, &result, &written);
  if (run->reports_time && record.stats.steps.count) {
    text table = {.heap = task->heap};
    stats_write_table(&table, input, &record.stats);
    send_listing(task, table.bytes, table.length);
  }
  if (run->stats_path) {
    text module = {.heap = task->heap};
    stats_write_module(&module, input, done ? "ok" : "failed", file.size, done ? written : 0,
                       &record.stats);
    batch_send(task, BATCH_STATS, module.bytes, module.length);
  }
  return done;
}

static void transfer_run(archive* ar, void* state) {
  progress* p = state;
  file_run* run = ar->is_reading ? ARENA_NEW(ar->arena, file_run, 1) : (file_run*)p->run;
  p->run = run;
  pipeline_transfer(ar, &run->pipeline);
  ARCHIVE_VEC(ar, &run->mirror.files);
  for (uint32_t i = 0; i < run->mirror.files.count; i++) {
    archive_string(ar, &run->mirror.files.items[i].input);
    archive_string(ar, &run->mirror.files.items[i].output);
  }
  ARCHIVE_VALUE(ar, run->mirror.is_folder);
  ARCHIVE_VALUE(ar, run->checked);
  archive_string(ar, &run->stats_path);
  archive_strings(ar, &run->print.after);
  ARCHIVE_VALUE(ar, run->print.all);
  ARCHIVE_VALUE(ar, run->print.changes);
  ARCHIVE_VALUE(ar, run->print.colour);
  ARCHIVE_VALUE(ar, run->reports_time);
}

const batch_job run_files_job = {.name = "run",
                                 .state_size = sizeof(progress),
                                 .transfer = transfer_run,
                                 .task_name = input_name,
                                 .work = work};

static void receive(void* user, batch_channel channel, const char* bytes, size_t size) {
  progress* p = user;
  if (channel == BATCH_LISTING) p->run->show(bytes, size);
  if (channel != BATCH_STATS) return;
  if (!p->has_stats) stats_next_module(&p->report);
  text_append(&p->stats.recent, bytes, size);
  p->has_stats = true;
}

static void finish(void* user, uint32_t index, batch_status status) {
  progress* p = user;
  text* out = &p->stats.recent;
  if ((status == BATCH_FAILED || status == BATCH_CRASHED) && p->run->failed)
    vec_push(out->heap, p->run->failed, index);
  if (!p->run->stats_path) return;
  if (!p->has_stats)
    stats_write_module(stats_next_module(&p->report), input_name(p, index),
                       batch_status_name(status), 0, 0, &(run_stats){0});
  p->has_stats = false;
  spool_settle(&p->stats);
}

// Returns 0 or an errno value.
static int check_writable(const char* path) {
  if (file_stream_of(path) != OS_NO_STREAM || !os_check_writable(path)) return 0;
  char folder[OS_PATH_MAX];
  snprintf(folder, sizeof folder, "%.*s.", (int)(os_file_name(path) - path), path);
  return os_check_writable(folder);
}

bool prepare_report(const char* path, const char* what, diag_sink* sink) {
  if (!path) return true;
  diag_place place = {.file = path};
  if (file_is_folder(path) || file_is_spelt_as_folder(path)) {
    diag_report(sink, DIAG_ERROR, place, "This is a folder. Name a file for the %s.", what);
    return false;
  }
  if (!file_make_parents(path, sink)) return false;
  int error = check_writable(path);
  if (!error) return true;
  diag_report(sink, DIAG_ERROR, place, "Cannot write the %s here: %s.", what, strerror(error));
  return false;
}

bool run_files(const file_run* run, heap* h, diag_sink* sink) {
  if (!prepare_report(run->stats_path, "statistics", sink) ||
      !prepare_report(run->html_path, "page", sink))
    return false;
  progress p = {.run = run, .stats.recent.heap = h};
  progress_bar bar = run->bar;
  uint32_t count = run->mirror.files.count;
  batch b = {.count = count,
             .workers = run->workers,
             .sink = sink,
             .running = run->running,
             .comparisons = run->comparisons,
             .job = &run_files_job,
             .state = &p,
             .receive = receive,
             .finish = finish,
             .timeout = run->timeout,
             .starts_big_files_early = true,
             .bar = &bar};
  p.report = stats_begin_report(&p.stats.recent);
  uint32_t failures = batch_run(&b, h);
  if (run->stats_path) stats_end_report(&p.report, run->pipeline);
  if (failures && count > 1) {
    diag_report(sink, DIAG_NOTE, (diag_place){0},
                "%u of %u modules failed, and have no new output.", failures, count);
  }
  bool has_stats = !run->stats_path || spool_write(&p.stats, run->stats_path, "", sink);
  spool_close(&p.stats);
  return has_stats && !failures;
}
