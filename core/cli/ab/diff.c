// Shows how the variants' outputs for one module differ. It runs in a worker, like any module.
#include "core/cli/observe/diff.h"

#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/cli/observe/printing.h"

typedef struct comparison {
  experiment* x;
  const char* path;
  bool colour;
  text* out;
} comparison;

static const char* module_path(void* user, uint32_t index) {
  (void)index;
  return ((const comparison*)user)->path;
}

static void list_output(const experiment* x, batch_task* task, file_contents input,
                        uint32_t variant, trial* t, text* listing) {
  diag_sink sink = trial_sink(t);
  pipeline_job job = {.heap = task->heap,
                      .bytes = input.bytes,
                      .size = input.size,
                      .sink = &sink,
                      .observers = &task->watcher,
                      .observer_count = 1};
  pipeline_result result;
  if (trial_begin(t, task, variant) &&
      pipeline_run(x->variants.items[variant].pipeline, &job, &result)) {
    print_words_for_reading(listing, result.grammar, result.words, result.word_count, &sink);
  }
  batch_leave_part(task);
}

static bool work(void* user, batch_task* task) {
  const comparison* c = user;
  const ab_variant* variants = c->x->variants.items;
  file_contents input;
  if (!file_read(task->heap, c->path, &input, task->sink)) return false;
  trial* trials = trials_create(c->x, &(arena){.heap = task->heap});
  text listings[AB_MAX_VARIANTS] = {0}, out = {.heap = task->heap};
  for (uint32_t v = 0; v < c->x->variants.count; v++) {
    listings[v].heap = task->heap;
    list_output(c->x, task, input, v, &trials[v], &listings[v]);
  }
  trials_report(c->x, trials, task->heap, task->sink);
  for (uint32_t v = 1; !*trials[0].error && v < c->x->variants.count; v++) {
    if (*trials[v].error) continue;
    text_format(&out, "--- A: %s\n+++ %c: %s\n", variants[0].name, ab_letter(v), variants[v].name);
    size_t length = out.length;
    diff_lines(&out, text_string(&listings[0]), text_string(&listings[v]), c->colour);
    if (out.length == length) text_add(&out, "The outputs are the same.\n");
  }
  if (out.length) batch_send(task, BATCH_LISTING, out.bytes, out.length);
  return trials_succeeded(c->x, trials);
}

static void transfer(archive* ar, void* state) {
  comparison* c = state;
  ab_transfer_experiment(ar, &c->x);
  archive_string(ar, &c->path);
  ARCHIVE_VALUE(ar, c->colour);
}

const batch_job ab_diff_job = {.name = "ab-diff",
                               .state_size = sizeof(comparison),
                               .transfer = transfer,
                               .task_name = module_path,
                               .work = work};

static void receive(void* user, batch_channel channel, const char* bytes, size_t size) {
  (void)channel;
  text_append(((comparison*)user)->out, bytes, size);
}

bool ab_add_diff(text* out, experiment* x, const char* path, bool colour, diag_sink* sink) {
  batch b = {.count = 1,
             .workers = 1,
             .sink = sink,
             .job = &ab_diff_job,
             .state = &(comparison){x, path, colour, out},
             .receive = receive,
             .timeout = x->timeout};
  return !batch_run(&b, out->heap);
}
