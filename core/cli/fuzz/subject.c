// A pipeline's process says what a command would, so that one rule finds the cause for both.
#include "core/cli/fuzz/subject.h"

#include <stdio.h>
#include <string.h>
#include "core/host/platform/strings.h"

enum { MAX_CAUSE = 200 };

// What a pipeline's process returns.
enum { PIPELINE_PASSED, PIPELINE_FAILED, PIPELINE_BAD_INPUT, PIPELINE_OUT_OF_MEMORY };

typedef struct attempt {
  const struct pipeline* pipeline;
  const char *input, *output;
  uint32_t variant;
  volatile process_note* note;
  heap heap;
  int status;
} attempt;

static void send_to_parent(void* user, const diagnostic* d) {
  (void)user;
  fprintf(stderr, "%s: %s\n", d->severity == DIAG_ERROR ? "error" : "note", d->message);
}

static void note_begin(void* user, ir_module* ir) {
  (void)ir;
  ((attempt*)user)->status = PIPELINE_FAILED;
}

static void note_plugin(void* user, const pipeline_action* action) {
  ((attempt*)user)->note->pointer = action;
}

static void run_pipeline(void* data) {
  attempt* t = data;
  diag_sink sink = {.report = send_to_parent};
  file_contents file;
  if (!file_read(&t->heap, t->input, &file, &sink)) return;
  pipeline_observer watcher = {.user = t, .begin = note_begin, .enter_plugin = note_plugin};
  pipeline_job job = {.heap = &t->heap,
                      .bytes = file.bytes,
                      .size = file.size,
                      .sink = &sink,
                      .observers = &watcher,
                      .observer_count = 1};
  pipeline_result result;
  if (!pipeline_fuzz(t->pipeline, &job, &(fuzz_run){.variant = t->variant}, &result)) return;
  size_t size = result.word_count * sizeof *result.words;
  if (!t->output || file_write(t->output, result.words, size, &sink)) t->status = PIPELINE_PASSED;
}

static int run_child(const void* data, volatile process_note* note) {
  attempt t = *(const attempt*)data;
  t.note = note;
  bool finished = heap_guard(&t.heap, run_pipeline, &t);
  if (t.heap.has_refused && t.status != PIPELINE_PASSED) return PIPELINE_OUT_OF_MEMORY;
  return finished ? t.status : PIPELINE_FAILED;
}

// A plugin that calls exit can give any status, and so can a command.
static bool returned(const process_result* result, int status) {
  return result->end == PROCESS_EXITED && result->has_returned && result->code == status;
}

bool subject_refused_input(const process_result* result) {
  return returned(result, PIPELINE_BAD_INPUT);
}

bool subject_lacked_memory(const process_result* result) {
  return returned(result, PIPELINE_OUT_OF_MEMORY) || result->end == PROCESS_OUT_OF_MEMORY;
}

// The first line that speaks of an error, or else the first.
static const char* telling_line(const char* output) {
  const char* line = os_find_ignoring_case(output, "error");
  if (!line) return output + strspn(output, " \t\r\n");
  while (line > output && line[-1] != '\n') line--;
  return line;
}

// Leaves out what varies from one module to the next, and whatever is not printable ASCII.
static void add_gist(text* out, const char* line, const char* path) {
  while (*line && *line != '\n' && out->length < MAX_CAUSE) {
    size_t varying = strspn(line, "0123456789");
    if (*line == '%') varying = strcspn(line, " ,]'\n");
    if (!strncmp(line, path, strlen(path))) varying = strlen(path);
    text_add_char(out, varying || *line < ' ' || *line > '~' ? '_' : *line);
    line += varying ? varying : 1;
  }
}

const char* subject_run(const subject* s, arena* a, const char* path, uint32_t variant,
                        const char* output, process_result* result) {
  if (s->pipeline) {
    attempt t = {s->pipeline, path, output, variant, .status = PIPELINE_BAD_INPUT};
    process_call(result, run_child, &t, s->seconds);
  } else {
    process_command(result, a->heap, s->command, path, s->seconds);
  }
  if (s->pipeline ? returned(result, PIPELINE_PASSED) : process_succeeded(result)) return NULL;
  const pipeline_action* action = s->pipeline ? result->note.pointer : NULL;
  const char* line = result->end == PROCESS_TIMED_OUT ? "" : telling_line(result->output);
  text cause = {.heap = a->heap};
  if (action) text_format(&cause, "'%s' of plugin '%s' ", action->name, action->plugin);
  if (!s->pipeline || action || result->end != PROCESS_EXITED || !*line) {
    text_format(&cause, "%s%s", process_describe(a, result), *line ? ": " : "");
  }
  add_gist(&cause, line, path);
  return text_string(&cause);
}
