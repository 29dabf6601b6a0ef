// The pipeline's messages are held back, because a case may expect them.
#include "core/lab/cases/run.h"

#include <string.h>

#include "core/codec/assemble.h"
#include "core/lab/cases/listing.h"
#include "core/pipeline/plan.h"

enum { BOUND_WORD = 3 };

typedef struct held_message {
  struct held_message* next;
  diagnostic diagnostic;
} held_message;

typedef struct case_runner {
  case_result* result;
  const char *path, *source;
  pipeline_config config;
  const pipeline_observer* watcher;  // or NULL
  diag_sink* sink;
  arena arena;
  pipeline* pipeline;
  held_message *messages, **last_message;
  bool passed;
} case_runner;

// It must not jump to a guard, as a plugin may be the caller. A lost message fails the case.
static void hold(void* user, const diagnostic* d) {
  case_runner* r = user;
  const char* file = d->place.file ? d->place.file : r->path;
  held_message* held =
      arena_try_alloc(&r->arena, sizeof *held + strlen(d->message) + strlen(file) + 2);
  if (!held) return;
  char* message = (char*)(held + 1);
  char* file_copy = stpcpy(message, d->message) + 1;
  stpcpy(file_copy, file);
  *held = (held_message){NULL, {d->severity, {file_copy, d->place.line, d->place.column}, message}};
  *r->last_message = held;
  r->last_message = &held->next;
}

static void load_pipeline(case_runner* r, diag_sink* sink) {
  const case_file* c = &r->result->file;
  pipeline_config config = r->config;
  pipeline_override* overrides =
      ARENA_RAW(&r->arena, pipeline_override, config.override_count + c->flags.count + 1);
  for (uint32_t i = 0; i < config.override_count; i++) overrides[i] = config.overrides[i];
  for (uint32_t i = 0; i < c->flags.count; i++) {
    overrides[config.override_count++] =
        (pipeline_override){OVERRIDE_VALIDATE, c->flags.items[i] + strlen("--"), "true"};
  }
  if (c->record)
    overrides[config.override_count++] = (pipeline_override){OVERRIDE_RECORD, r->path, c->record};
  config.overrides = overrides;
  r->pipeline = pipeline_load_text(c->pipeline, strlen(c->pipeline), r->path, &config, sink);
}

static bool run_pipeline(case_runner* r, diag_sink* held) {
  // The text gives messages their lines, but only words can carry a raised bound.
  pipeline_job job = {.heap = r->arena.heap,
                      .bytes = r->source,
                      .size = strlen(r->source),
                      .sink = held,
                      .checked = true,
                      .observers = r->watcher,
                      .observer_count = r->watcher != NULL};
  if (r->result->file.bound) {
    job.bytes = r->result->input.items;
    job.size = r->result->input.count * sizeof(uint32_t);
  }
  return r->pipeline && pipeline_run(r->pipeline, &job, &r->result->output);
}

static bool was_said(const case_runner* r, const case_expectation* e) {
  for (const held_message* m = r->messages; m; m = m->next) {
    bool is_error = m->diagnostic.severity == DIAG_ERROR;
    if (is_error == (e->kind == CASE_ERROR) && strstr(m->diagnostic.message, e->text)) return true;
  }
  return false;
}

static bool check_run(const case_runner* r, bool succeeded) {
  const case_file* c = &r->result->file;
  if (succeeded == c->expects_error) {
    diag_error(r->sink, succeeded ? "The run should fail, but succeeds." : "The run fails.");
    return false;
  }
  for (uint32_t i = 0; i < c->expectations.count; i++) {
    const case_expectation* e = &c->expectations.items[i];
    diag_place place = {.line = e->line};
    if (e->kind == CASE_UNCHANGED && r->result->output.changed) {
      diag_report(r->sink, DIAG_ERROR, place, "The module should be unchanged, but is changed.");
      return false;
    }
    if ((e->kind == CASE_ERROR || e->kind == CASE_WARNING) && !was_said(r, e)) {
      diag_report(r->sink, DIAG_ERROR, place, "No %s contains '%s'.",
                  e->kind == CASE_ERROR ? "error" : "warning", e->text);
      return false;
    }
  }
  return true;
}

static bool assemble_input(case_runner* r, binary* input) {
  const case_file* c = &r->result->file;
  heap* h = r->arena.heap;
  assembly a;
  assemble_options options = {.grammar = c->grammar,
                              .environment = c->env,
                              .preserve_numeric_ids = r->pipeline && r->pipeline->fuzzes,
                              .keep_names = true};
  if (!assemble(&a, h, r->source, strlen(r->source), &options, r->sink)) return false;
  if (c->bound > a.words.items[BOUND_WORD]) a.words.items[BOUND_WORD] = c->bound;
  r->result->input = a.words;
  binary_options with_lines = {.grammar = c->grammar, .lines = a.lines.items};
  bool decoded = binary_decode(input, h, a.words.items, a.words.count, &with_lines, r->sink);
  input->source_names = a.names;
  return decoded;
}

static bool list_output(case_runner* r, const binary* input) {
  case_result* result = r->result;
  binary output;
  if (!binary_decode(&output, r->arena.heap, result->output.words, result->output.word_count,
                     &(binary_options){.grammar = input->grammar}, r->sink)) {
    return false;
  }
  result->listing = case_listing(&r->arena, &output, result->file.friendly_names ? NULL : input);
  return true;
}

static void run(void* data) {
  case_runner* r = data;
  case_file* c = &r->result->file;
  binary input;
  if (!case_parse(c, &r->arena, r->source, r->sink)) return;
  diag_sink held = {.report = hold, .user = r, .file = r->path};
  load_pipeline(r, &held);
  if (r->pipeline) c->grammar = pipeline_grammar(r->pipeline);
  if (!assemble_input(r, &input)) return;
  bool succeeded = run_pipeline(r, &held);
  if (succeeded && !list_output(r, &input)) return;
  r->passed = check_run(r, succeeded) &&
              (!succeeded || case_match(c, &r->arena, r->result->listing, r->sink));
}

bool case_run(case_result* result, heap* h, const char* path, const char* source,
              const pipeline_config* config, const pipeline_observer* watcher, diag_sink* sink) {
  *result = (case_result){0};
  case_runner r = {result, path, source, *config, watcher, sink, .arena = {.heap = h}};
  r.last_message = &r.messages;
  const char* outer_file = sink->file;
  sink->file = path;
  if (!heap_guard(h, run, &r)) diag_error(sink, "Out of memory.");
  for (const held_message* m = r.messages; m && !r.passed; m = m->next) {
    diag_report(sink, m->diagnostic.severity, m->diagnostic.place, "%s", m->diagnostic.message);
  }
  sink->file = outer_file;
  pipeline_free(r.pipeline);
  return r.passed;
}
