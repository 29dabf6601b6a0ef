// A pipeline runs in an isolated worker, which prints what a command would, so that one rule finds
// the cause for both. The worker is kept for as long as its runs pass.
#include "core/cli/fuzz/subject.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/pipeline/fuzzing.h"
#include "core/host/platform/strings.h"

enum { MAX_CAUSE = 200 };

// The state of the batch. Each of its rounds is one run.
typedef struct subject_worker {
  packed_pipeline packed;
  const char *input, *output;
  uint32_t variant;

  // In the worker.
  const struct pipeline* pipeline;

  // In the parent.
  struct heap heap;
  batch_pool* pool;
  uint32_t seconds;
  comparison_tally* comparisons;
  diag_sink sink;
  batch_loss loss;
  subject_result result;
} subject_worker;

void subject_transfer(archive* ar, subject* s) {
  archive_block(ar, &s->pipeline.bytes, &s->pipeline.size);
  archive_strings(ar, &s->command);
  ARCHIVE_VALUE(ar, s->seconds);
}

// In the worker

static void print_diagnostic(void* user, const diagnostic* d) {
  (void)user;
  fprintf(stderr, "%s: %s\n", d->severity == DIAG_ERROR ? "error" : "note", d->message);
}

static void note_begin(void* verdict, ir_module* ir) {
  (void)ir;
  *(subject_verdict*)verdict = SUBJECT_FAILED;
}

static bool run_pipeline(void* state, batch_task* task) {
  const subject_worker* w = state;
  diag_sink sink = {.report = print_diagnostic};
  subject_verdict verdict = SUBJECT_REFUSED_INPUT;
  file_contents file = {0};
  bool passed = file_read(task->heap, w->input, &file, &sink);
  pipeline_observer observers[] = {task->watcher, {.user = &verdict, .begin = note_begin}};
  pipeline_job job = {.heap = task->heap,
                      .bytes = file.bytes,
                      .size = file.size,
                      .sink = &sink,
                      .observers = observers,
                      .observer_count = COUNT_OF(observers)};
  pipeline_result result;
  passed = passed &&
           pipeline_fuzz(w->pipeline, &job, &(fuzz_run){.variant = w->variant}, &result) &&
           (!w->output ||
            file_write(w->output, result.words, result.word_count * sizeof *result.words, &sink));
  if (!passed) batch_send(task, BATCH_STATS, (const char*)&verdict, sizeof verdict);
  return passed;
}

static void transfer_pipeline(archive* ar, void* state) {
  subject_worker* w = state;
  archive_block(ar, &w->packed.bytes, &w->packed.size);
  if (ar->is_reading) w->pipeline = pipeline_unpack(w->packed, ar->arena, ar->sink);
}

static void transfer_run(archive* ar, void* state) {
  subject_worker* w = state;
  archive_string(ar, &w->input);
  archive_string(ar, &w->output);
  ARCHIVE_VALUE(ar, w->variant);
}

static const char* input_name(void* state, uint32_t index) {
  (void)index;
  return ((const subject_worker*)state)->input;
}

const batch_job subject_job = {.name = "subject",
                               .state_size = sizeof(subject_worker),
                               .transfer = transfer_pipeline,
                               .transfer_round = transfer_run,
                               .task_name = input_name,
                               .work = run_pipeline};

// In the parent

static void receive_verdict(void* state, batch_channel channel, const char* bytes, size_t size) {
  (void)channel;
  subject_verdict* verdict = &((subject_worker*)state)->result.verdict;
  if (size == sizeof *verdict) memcpy(verdict, bytes, size);
}

static void note_status(void* state, uint32_t index, batch_status status) {
  (void)index;
  subject_result* result = &((subject_worker*)state)->result;
  if (status == BATCH_DONE) result->verdict = SUBJECT_PASSED;
  if (status == BATCH_OUT_OF_MEMORY) result->verdict = SUBJECT_LACKED_MEMORY;
}

// The batch's own errors say why no worker could be started.
static void keep_error(void* state, const diagnostic* d) {
  process_result* process = &((subject_worker*)state)->result.process;
  snprintf(process->output, sizeof process->output, "%s", d->message);
}

static void run_round(void* data) {
  subject_worker* w = data;
  batch b = {.job = &subject_job,
             .state = w,
             .count = 1,
             .workers = 1,
             .sink = &w->sink,
             .receive = receive_verdict,
             .finish = note_status,
             .comparisons = w->comparisons,
             .timeout = w->seconds,
             .output = w->result.process.output,
             .output_size = sizeof w->result.process.output,
             .loss = &w->loss};
  if (!w->pool) w->pool = batch_open(&b, &w->heap);
  batch_run_round(w->pool, 1);
}

// Describes the run as if it had been a process of its own.
static void fill_in_end(process_result* process, const subject_worker* w) {
  const os_worker_end* end = &w->loss.end;
  process->end = end->signal ? PROCESS_SIGNALLED : PROCESS_EXITED;
  process->code = end->signal ? end->signal : end->status;
  if (!w->loss.status) process->code = w->result.verdict != SUBJECT_PASSED;
  if (w->loss.status == BATCH_TIMED_OUT) process->end = PROCESS_TIMED_OUT;
  if (end->lacked_memory) process->end = PROCESS_OUT_OF_MEMORY;
  if (!w->pool || !batch_is_broken(w->pool)) return;
  process->end = PROCESS_NOT_STARTED;
  process->code = ECHILD;
}

// The worker outlives the caller's heap, so it has one of its own.
static void run_in_worker(subject_worker* w, subject_result* result) {
  w->sink = (diag_sink){.report = keep_error, .user = w};
  w->loss = (batch_loss){0};
  w->result.verdict = SUBJECT_FAILED;
  if (!heap_guard(&w->heap, run_round, w)) w->result.verdict = SUBJECT_LACKED_MEMORY;
  *result = w->result;
  fill_in_end(&result->process, w);
}

void subject_close(subject* s) {
  if (!s->worker) return;
  batch_close(s->worker->pool);
  heap_release(&s->worker->heap);
  free(s->worker);
  s->worker = NULL;
}

// The first line that speaks of an error, or else the first.
static const char* error_line(const char* output) {
  const char* line = os_find_ignoring_case(output, "error");
  if (!line) return output + strspn(output, " \t\r\n");
  while (line > output && line[-1] != '\n') line--;
  return line;
}

// Leaves out what varies from one module to the next, and whatever is not printable ASCII.
static void add_normalised(text* out, const char* line, const char* path) {
  while (*line && *line != '\n' && out->length < MAX_CAUSE) {
    size_t varying = strspn(line, "0123456789");
    if (*line == '%') varying = strcspn(line, " ,]'\n");
    if (!strncmp(line, path, strlen(path))) varying = strlen(path);
    text_add_char(out, varying || *line < ' ' || *line > '~' ? '_' : *line);
    line += varying ? varying : 1;
  }
}

static const char* describe_failure(arena* a, const process_result* process, bool is_pipeline,
                                    const pipeline_action* culprit, const char* path) {
  const char* line = process->end == PROCESS_TIMED_OUT ? "" : error_line(process->output);
  text cause = {.heap = a->heap};
  if (culprit) text_format(&cause, "'%s' of plugin '%s' ", culprit->name, culprit->plugin);
  if (!is_pipeline || culprit || process->end != PROCESS_EXITED || !*line) {
    text_format(&cause, "%s%s", process_describe(a, process), *line ? ": " : "");
  }
  add_normalised(&cause, line, path);
  return text_string(&cause);
}

const char* subject_run(subject* s, arena* a, const char* path, uint32_t variant,
                        const char* output, subject_result* result) {
  pipeline_action action;
  const pipeline_action* culprit = NULL;
  if (s->pipeline.bytes) {
    subject_worker* w = s->worker = s->worker ? s->worker : calloc(1, sizeof *w);
    if (!w) heap_exhausted(a->heap);
    w->packed = s->pipeline;
    w->seconds = s->seconds;
    w->comparisons = s->comparisons;
    w->input = path;
    w->output = output;
    w->variant = variant;
    run_in_worker(w, result);
    culprit = action_copy_get(&w->loss.culprit, &action);
  } else {
    process_command(&result->process, a->heap, s->command, path, s->seconds);
    result->verdict = process_succeeded(&result->process) ? SUBJECT_PASSED : SUBJECT_FAILED;
  }
  if (result->process.end == PROCESS_OUT_OF_MEMORY) result->verdict = SUBJECT_LACKED_MEMORY;
  if (result->verdict == SUBJECT_PASSED) return NULL;
  const char* cause =
      describe_failure(a, &result->process, s->pipeline.bytes != NULL, culprit, path);
  // A run that has failed may have damaged the worker, so the next run gets a new one.
  if (result->verdict != SUBJECT_REFUSED_INPUT) subject_close(s);
  return cause;
}
