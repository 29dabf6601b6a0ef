// Shows how the variants' outputs for some modules differ. The outputs are made again, in workers.
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/cli/metrics/table.h"
#include "core/cli/observe/module_diff.h"

// A report keeps this much of each diff.
enum { MAX_REPORTED_LINES = 2000 };

// One task, which compares one variant or more with the first.
typedef struct diff_request {
  uint32_t module;
  uint32_t variants;  // a bit for each
} diff_request;

typedef struct comparison {
  experiment* x;
  VEC(diff_request) requests;
  bool colour;
  // Only in the parent.
  struct arena* arena;
  size_t max_lines;
} comparison;

// What a worker sends before the text of a diff.
typedef struct diff_header {
  uint32_t module, variant;
} diff_header;

static const char* module_path(void* user, uint32_t index) {
  const comparison* c = user;
  return c->x->corpus.paths.items[c->requests.items[index].module];
}

static void make_output(ab_attempt attempt) {
  diag_sink sink = trial_sink(attempt.t);
  attempt.job.sink = &sink;
  if (trial_begin(attempt.t, attempt.task, attempt.variant) && ab_make_output(&attempt)) {
    attempt.t->output = (measurement){.words = attempt.result.words,
                                      .word_count = attempt.result.word_count,
                                      .grammar = attempt.result.grammar};
  }
  batch_leave_part(attempt.task);
}

static void send_diff(batch_task* task, diff_header header, const trial* trials, bool colour) {
  const measurement* sides[] = {&trials[0].output, &trials[header.variant].output};
  binary modules[2];
  for (size_t i = 0; i < COUNT_OF(sides); i++) {
    binary_options options = {.grammar = sides[i]->grammar};
    if (!binary_decode(&modules[i], task->heap, sides[i]->words, sides[i]->word_count, &options,
                       task->sink))
      return;
  }
  text out = {.heap = task->heap};
  text_append(&out, (const char*)&header, sizeof header);
  if (!diff_modules(&out, &modules[0], &modules[1], (diff_style){.colour = colour})) {
    text_format(&out, "The outputs are the same%s.\n",
                trials_have_same_output(trials, &trials[header.variant])
                    ? ""
                    : ", but for their headers, their ids or the order of declarations");
  }
  batch_send(task, BATCH_LISTING, out.bytes, out.length);
}

static bool work(void* user, batch_task* task) {
  const comparison* c = user;
  diff_request request = c->requests.items[task->index];
  file_contents input;
  if (!file_read(task->heap, module_path(user, task->index), &input, task->sink)) return false;
  trial* trials = trials_create(c->x, &(arena){.heap = task->heap});
  pipeline_job job = {.heap = task->heap,
                      .bytes = input.bytes,
                      .size = input.size,
                      .observers = &task->watcher,
                      .observer_count = 1};
  for (uint32_t v = 0; v < c->x->variants.count; v++) {
    if (!v || request.variants >> v & 1)
      make_output((ab_attempt){c->x, task, request.module, v, &trials[v], .job = job});
  }
  trials_report(c->x, trials, task->heap, task->sink);
  for (uint32_t v = 1; trials[0].output.words && v < c->x->variants.count; v++) {
    if (trials[v].output.words)
      send_diff(task, (diff_header){request.module, v}, trials, c->colour);
  }
  return trials_succeeded(c->x, trials);
}

static void transfer(archive* ar, void* state) {
  comparison* c = state;
  ab_transfer_experiment(ar, &c->x);
  ARCHIVE_VEC(ar, &c->requests);
  archive_bytes(ar, c->requests.items, c->requests.count * sizeof(diff_request));
  ARCHIVE_VALUE(ar, c->colour);
}

const batch_job ab_diff_job = {.name = "ab-diff",
                               .state_size = sizeof(comparison),
                               .transfer = transfer,
                               .task_name = module_path,
                               .work = work};

static void receive(void* user, batch_channel channel, const char* bytes, size_t size) {
  (void)channel;
  comparison* c = user;
  diff_header header;
  memcpy(&header, bytes, sizeof header);
  size_t end = sizeof header;
  for (size_t lines = 0; end < size && lines < c->max_lines; end++) lines += bytes[end] == '\n';
  const char* diff = arena_string(c->arena, bytes + sizeof header, end - sizeof header);
  if (end < size) diff = arena_format(c->arena, "%s--diff shows the rest.\n", diff);
  vec_push(c->arena->heap, &c->x->variants.items[header.variant].diffs,
           (ab_note){header.module, diff});
}

static bool run_requests(comparison* c, diag_sink* sink) {
  batch b = {.count = c->requests.count,
             .workers = c->x->workers,
             .sink = sink,
             .job = &ab_diff_job,
             .state = c,
             .receive = receive,
             .timeout = c->x->timeout,
             .scratch_parent = ab_runs_commands(c->x) ? "" : NULL};
  return !batch_run(&b, c->arena->heap);
}

bool ab_add_diff(text* out, experiment* x, arena* a, bool colour, diag_sink* sink) {
  comparison c = {.x = x, .colour = colour, .arena = a, .max_lines = SIZE_MAX};
  vec_push(a->heap, &c.requests, (diff_request){0, UINT32_MAX});
  bool done = run_requests(&c, sink);
  for (uint32_t v = 1; v < x->variants.count; v++) {
    const ab_variant* variant = &x->variants.items[v];
    if (!variant->diffs.count) continue;
    text_format(out, "--- A: %s\n+++ %c: %s\n%s", printable(a, x->variants.items[0].name),
                ab_letter(v), printable(a, variant->name), variant->diffs.items->text);
  }
  return done;
}

static void request_once(comparison* c, diff_request request) {
  for (uint32_t i = 0; i < c->requests.count; i++) {
    if (!memcmp(&c->requests.items[i], &request, sizeof request)) return;
  }
  vec_push(c->arena->heap, &c->requests, request);
}

// A diff cannot explain the optimiser's time. What these runs have to say was said in the first.
void ab_diff_losses(experiment* x, arena* a, uint32_t count) {
  comparison c = {.x = x, .arena = a, .max_lines = MAX_REPORTED_LINES};
  for (uint32_t v = 1; v < x->variants.count; v++) {
    spvp_foreach (x->ranked, m) {
      if (ab_metric(x, m)->origin == METRIC_TIME) continue;
      const extremes* losses = &x->variants.items[v].metrics[m].losses;
      for (uint32_t i = 0; i < losses->count && i < count; i++)
        request_once(&c, (diff_request){losses->items[i].module, 1U << v});
    }
  }
  if (c.requests.count) run_requests(&c, &(diag_sink){0});
}
