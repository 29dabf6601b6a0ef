// Runs a case, and then runs it again with its passes skipped, which must make it fail. The
// pipeline's messages are held back, because a case may expect them.
#include "core/cli/cases/run.h"

#include <string.h>

#include "core/cli/cases/listing.h"
#include "core/host/pipeline/plan.h"
#include "core/host/validate/load.h"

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
  bool skips_passes;
  bool has_changed;  // by some pass, even if the run then failed
  bool passed;
} case_runner;

// This must not jump to a heap guard, because a plugin may be the caller. If there is no memory to
// keep a message, the case fails instead.
static void hold(void* user, const diagnostic* d) {
  case_runner* r = user;
  const char* file = d->place.file ? d->place.file : r->path;
  size_t message_size = strlen(d->message) + 1, file_size = strlen(file) + 1;
  held_message* held = arena_try_alloc(&r->arena, sizeof *held + message_size + file_size);
  if (!held) return;
  char* message = memcpy(held + 1, d->message, message_size);
  char* file_copy = memcpy(message + message_size, file, file_size);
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

static bool before_step(void* user, ir_module* ir, const pipeline_action* pass) {
  (void)ir, (void)pass;
  return !((const case_runner*)user)->skips_passes;
}

static void after_step(void* user, ir_module* ir, const pipeline_action* pass,
                       step_outcome outcome) {
  (void)ir, (void)pass;
  ((case_runner*)user)->has_changed |= outcome == STEP_CHANGED;
}

static bool run_pipeline(case_runner* r) {
  const pipeline_observer observers[] = {
      {.user = r, .before_step = before_step, .after_step = after_step},
      r->watcher ? *r->watcher : (pipeline_observer){0}};
  // Assembly text lets messages name their lines, so it is preferred. Only a binary can carry a
  // raised id bound.
  pipeline_job job = {.heap = r->arena.heap,
                      .bytes = r->result->file.source,
                      .size = strlen(r->result->file.source),
                      .sink = &(diag_sink){.report = hold, .user = r, .file = r->path},
                      .checked = !r->skips_passes,
                      .skips_finishers = true,
                      .observers = observers,
                      .observer_count = COUNT_OF(observers)};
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
    if (!succeeded && r->pipeline && !c->states_version) {
      diag_report(r->sink, DIAG_NOTE, (diag_place){0},
                  "The module was read as %s. If it is older, add a line such as '; env: spv1.0'.",
                  c->env->name);
    }
    return false;
  }
  for (uint32_t i = 0; i < c->expectations.count; i++) {
    const case_expectation* e = &c->expectations.items[i];
    diag_place place = {.line = e->line};
    if (e->kind == CASE_UNCHANGED && r->has_changed) {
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

// Reads the module as the pipeline will, so that the two agree on its version and its ids.
static bool assemble_input(case_runner* r, input* in) {
  const case_file* c = &r->result->file;
  validate_options rules =
      r->pipeline ? plan_of(r->pipeline)->settings->validate : validate_defaults();
  rules.env = c->env;
  if (!load_for_target(in, r->arena.heap, c->source, strlen(c->source), &rules,
                       r->pipeline && plan_of(r->pipeline)->fuzzes, r->sink)) {
    return false;
  }
  word_vec words = r->result->input = in->storage.words;
  if (c->bound > words.items[BOUND_WORD]) words.items[BOUND_WORD] = c->bound;
  return true;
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

static bool meets_expectations(case_runner* r, const binary* input) {
  bool succeeded = run_pipeline(r);
  if (succeeded && !list_output(r, input)) return false;
  return check_run(r, succeeded) &&
         (!succeeded || case_match(&r->result->file, &r->arena, r->result->listing, r->sink));
}

static bool passes_without_passes(const case_runner* r, const binary* input) {
  case_result result = {.file = r->result->file, .input = r->result->input};
  case_runner control = {.result = &result,
                         .path = r->path,
                         .watcher = r->watcher,
                         .sink = &(diag_sink){0},
                         .arena = {.heap = r->arena.heap},
                         .pipeline = r->pipeline,
                         .skips_passes = true};
  control.last_message = &control.messages;
  return meets_expectations(&control, input);
}

static bool has_passes(const pipeline* p) {
  for (uint32_t i = 0; p && i < plan_of(p)->steps.count; i++) {
    if (plan_of(p)->steps.items[i]->binding) return true;
  }
  return false;
}

static bool tests_something(const case_runner* r, const binary* input) {
  const case_file* c = &r->result->file;
  bool expects_message = c->expects_error || case_expects(c, CASE_WARNING);
  if (case_expects(c, CASE_UNCHANGED)) return true;
  // The message may be that of a check, the validator or the loader.
  if (expects_message && (!has_passes(r->pipeline) || plan_of(r->pipeline)->checks.count))
    return true;
  if ((r->has_changed || expects_message) && !passes_without_passes(r, input)) return true;
  diag_error(r->sink, "The case also passes when no pass runs, so it tests none.\n  %s",
             c->expects_error ? "Expect an error that a pass causes, or add '; unchanged'."
             : r->has_changed
                 ? "Add an expectation that only the output meets, such as '; never:' for "
                   "what a pass removes."
             : has_passes(r->pipeline)
                 ? "No pass changes the module. If that is what it tests, add '; unchanged'."
                 : "Name a pass with '; passes:', or add '; unchanged'.");
  return false;
}

static void run(void* data) {
  case_runner* r = data;
  case_file* c = &r->result->file;
  input in;
  if (!case_parse(c, &r->arena, r->source, r->sink)) return;
  diag_sink held = {.report = hold, .user = r, .file = r->path};
  load_pipeline(r, &held);
  if (r->pipeline) c->grammar = pipeline_grammar(r->pipeline);
  r->passed =
      assemble_input(r, &in) && meets_expectations(r, &in.binary) && tests_something(r, &in.binary);
}

bool case_run(case_result* result, heap* h, const char* path, const char* source,
              const pipeline_config* config, const pipeline_observer* watcher, diag_sink* sink) {
  *result = (case_result){0};
  case_runner r = {result, path, source, *config, watcher, sink, .arena = {.heap = h}};
  r.last_message = &r.messages;
  const char* outer_file = sink->file;
  sink->file = path;
  heap_guard_reporting(h, sink, run, &r);
  for (const held_message* m = r.messages; m && !r.passed; m = m->next) {
    diag_report(sink, m->diagnostic.severity, m->diagnostic.place, "%s", m->diagnostic.message);
  }
  sink->file = outer_file;
  pipeline_free(r.pipeline);
  return r.passed;
}
