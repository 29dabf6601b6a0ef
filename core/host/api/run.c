// The public functions that run a pipeline.
#include "core/host/pipeline/run.h"

#include "core/host/api/call.h"
#include "core/host/api/findings.h"
#include "core/host/api/output.h"
#include "core/host/api/progress.h"
#include "core/host/pipeline/cache_key.h"
#include "core/host/pipeline/stages.h"

static const options_layout layout = OPTIONS_LAYOUT(spvp_run_options, memory_budget);

struct spvp_shader {
  struct heap heap;
  const struct pipeline* pipeline;
  const module_snapshot* module;
};

typedef struct running {
  api_call call;
  spvp_run_options options;
  struct heap heap;
  pipeline_job job;
  const struct pipeline* pipeline;
  struct pipeline* derived;  // or NULL
  bool lacked_memory;        // outside `heap`
} running;

static bool is_cancelled(void* user) {
  running* r = user;
  r->call.was_cancelled = r->call.was_cancelled || r->options.is_cancelled(r->options.user);
  return r->call.was_cancelled;
}

// False after reporting bad options. Either way, `end` must follow.
static bool begin(running* r, const spvp_run_options* options) {
  *r = (running){0};
  const spvp_run_options* o = &r->options;
  bool is_understood = call_read_options(&r->options, &layout, options);
  call_begin(&r->call, o->report, o->user);
  if (!is_understood) {
    call_refuse_options(&r->call, &layout, options);
    return false;
  }
  r->heap = (heap){.limit = o->memory_budget, .allocator = o->allocator};
  r->job = (pipeline_job){.heap = &r->heap,
                          .sink = &r->call.sink,
                          .keeps_newer_modules = true,
                          .spec_values = o->spec_values,
                          .spec_value_count = o->spec_value_count,
                          .cancellation = {o->is_cancelled ? is_cancelled : NULL, r},
                          .entry_point = o->entry_point,
                          .stage = o->stage,
                          .pass_user = o->pass_user};
  if (!call_accepts_allocator(&r->call, o->allocator)) return false;
  if (o->stage && !call_needs(&r->call, o->entry_point, "entry_point")) return false;
  return !o->spec_value_count || call_needs(&r->call, o->spec_values, "spec_values");
}

static spvp_outcome end(running* r, bool succeeded) {
  r->lacked_memory |= r->heap.has_refused;
  heap_release(&r->heap);
  pipeline_free(r->derived);
  return call_end(&r->call, succeeded, r->lacked_memory);
}

static void* check_allocation(running* r, void* block) {
  r->lacked_memory |= !block;
  if (!block) diag_error(&r->call.sink, "Out of memory.");
  return block;
}

static bool has_overrides(const spvp_run_options* o) {
  return (o->defines && *o->defines) || (o->options && *o->options);
}

static void derive(void* data) {
  running* r = data;
  const spvp_run_options* o = &r->options;
  pipeline_config config = {.lacked_memory = &r->lacked_memory,
                            .allocator = o->allocator,
                            .memory_limit = o->memory_budget};
  call_read_overrides(&r->call, &(arena){.heap = &r->heap}, o->defines, o->options, &config);
  r->pipeline = r->derived = pipeline_derive(r->pipeline, &config, &r->call.sink);
  if (!r->derived || !o->memory_budget) return;
  // The run gets what is left of the budget, and a limit of 0 would be none.
  r->heap.limit -= pipeline_memory(r->derived);
  if (!r->heap.limit) heap_exhausted(&r->heap);
}

// Sets the pipeline that runs, which has the run's defines and options.
static bool take_pipeline(running* r, const pipeline* p) {
  r->pipeline = p;
  if (!has_overrides(&r->options)) return true;
  return heap_guard_reporting(&r->heap, &r->call.sink, derive, r) && r->pipeline;
}

// Passes on to the caller what happens in the run of one module.
typedef struct audience {
  findings found;
  progress_listener listener;
  pipeline_observer observers[2];
} audience;

static void add_observers(running* r, audience* a, uint32_t stage, pipeline_job* job) {
  *a = (audience){.found.heap = &r->heap, .listener = {&r->options, stage}};
  job->observers = a->observers;
  if (r->options.receive) a->observers[job->observer_count++] = findings_observer(&a->found);
  if (r->options.observe) a->observers[job->observer_count++] = progress_observer(&a->listener);
}

static bool give_output(running* r, const pipeline_result* result, spvp_output* output) {
  if (result->extra_outputs.count && !r->options.receive) {
    diag_error(&r->call.sink,
               "The module cannot be used without the extra output '%s' of one of the passes. "
               "Take it with the `receive` callback, or leave that pass out.",
               result->extra_outputs.items[0].name);
    return false;
  }
  size_t size = result->word_count * sizeof *result->words;
  uint32_t* words = check_allocation(r, output_copy(r->options.allocator, result->words, size));
  if (words) *output = (spvp_output){words, result->word_count};
  return words != NULL;
}

static void give_findings(const running* r, audience* a) {
  for (uint32_t i = 0; r->options.receive && i < a->found.list.count; i++) {
    a->found.list.items[i].stage = a->listener.stage;
    r->options.receive(r->options.user, &a->found.list.items[i]);
  }
}

static bool run(running* r, spvp_output* output) {
  if (!call_needs(&r->call, output, "output")) return false;
  audience a;
  pipeline_job job = r->job;
  add_observers(r, &a, 0, &job);
  pipeline_result result;
  if (!pipeline_run(r->pipeline, &job, &result) || !give_output(r, &result, output)) return false;
  give_findings(r, &a);
  return true;
}

static bool take_input(running* r, const spvp_pipeline* pipeline, const void* input, size_t size) {
  r->job.bytes = input ? input : "";
  r->job.size = input ? call_trim_terminator(input, size) : 0;
  return call_needs(&r->call, pipeline, "pipeline") &&
         (!size || call_needs(&r->call, input, "input"));
}

spvp_outcome spvp_pipeline_run(const spvp_pipeline* pipeline, const void* input, size_t size,
                               const spvp_run_options* options, spvp_output* output) {
  if (output) *output = (spvp_output){0};
  running r;
  return end(&r, begin(&r, options) && take_input(&r, pipeline, input, size) &&
                     take_pipeline(&r, (const struct pipeline*)pipeline) && run(&r, output));
}

static bool take_stage(running* r, const spvp_stage* stage, diag_sink* sink, pipeline_job* job) {
  *sink = r->call.sink;
  sink->file = stage->name;
  *job = r->job;
  job->sink = sink;
  job->keeps_newer_modules = false;
  job->bytes = stage->input ? stage->input : "";
  job->size = stage->input ? call_trim_terminator(stage->input, stage->size) : 0;
  if (stage->size && !call_needs(&r->call, stage->input, "input")) return false;
  if (!stage->spec_value_count) return true;
  job->spec_values = stage->spec_values;
  job->spec_value_count = stage->spec_value_count;
  return call_needs(&r->call, stage->spec_values, "spec_values");
}

static bool run_stages(running* r, const spvp_stage* stages, uint32_t count, spvp_output* outputs) {
  if (r->job.entry_point) {
    diag_error(&r->call.sink, "Leave `entry_point` out, as the module of a stage has only one.");
    return false;
  }
  if (!may_run_stages(r->pipeline, count, &r->call.sink)) return false;
  diag_sink sinks[MOST_STAGES];
  audience audiences[MOST_STAGES];
  pipeline_job jobs[MOST_STAGES];
  pipeline_result results[MOST_STAGES];
  for (uint32_t i = 0; i < count; i++) {
    if (!take_stage(r, &stages[i], &sinks[i], &jobs[i])) return false;
    add_observers(r, &audiences[i], i, &jobs[i]);
  }
  bool is_done = pipeline_run_stages(r->pipeline, jobs, count, &r->call.sink, results);
  for (uint32_t i = 0; is_done && i < count; i++)
    is_done = give_output(r, &results[i], &outputs[i]);
  for (uint32_t i = 0; is_done && i < count; i++) give_findings(r, &audiences[i]);
  for (uint32_t i = 0; !is_done && i < count; i++) spvp_output_free(&outputs[i]);
  return is_done;
}

spvp_outcome spvp_pipeline_run_stages(const spvp_pipeline* pipeline, const spvp_stage* stages,
                                      uint32_t count, const spvp_run_options* options,
                                      spvp_output* outputs) {
  for (uint32_t i = 0; outputs && i < count; i++) outputs[i] = (spvp_output){0};
  running r;
  return end(&r, begin(&r, options) && call_needs(&r.call, pipeline, "pipeline") &&
                     call_needs(&r.call, stages, "stages") &&
                     call_needs(&r.call, outputs, "outputs") &&
                     take_pipeline(&r, (const struct pipeline*)pipeline) &&
                     run_stages(&r, stages, count, outputs));
}

spvp_outcome spvp_pipeline_digest(const spvp_pipeline* pipeline, const spvp_run_options* options,
                                  spvp_digest* digest) {
  if (digest) *digest = (spvp_digest){{0}};
  running r;
  bool is_ready = begin(&r, options) && call_needs(&r.call, pipeline, "pipeline") &&
                  call_needs(&r.call, digest, "digest") &&
                  take_pipeline(&r, (const struct pipeline*)pipeline);
  if (is_ready) *digest = pipeline_cache_key(r.pipeline, &r.job);
  return end(&r, is_ready);
}

static bool parse(running* r, const pipeline* p, spvp_shader** result) {
  const char* misplaced = r->job.spec_value_count      ? "spec values"
                          : r->job.entry_point         ? "the entry point"
                          : has_overrides(&r->options) ? "defines and options"
                                                       : NULL;
  if (misplaced) {
    diag_error(&r->call.sink, "Give %s to spvp_shader_run, not to spvp_shader_parse.", misplaced);
    return false;
  }
  spvp_shader* shader =
      check_allocation(r, allocator_resize(r->options.allocator, NULL, sizeof *shader));
  if (!shader) return false;
  *shader = (spvp_shader){.heap = r->heap, .pipeline = p};
  r->job.heap = &shader->heap;
  shader->module = pipeline_parse_for_variants(p, &r->job);
  r->lacked_memory = shader->heap.has_refused;
  if (shader->module) {
    *result = shader;
  } else {
    spvp_shader_free(shader);
  }
  return *result != NULL;
}

spvp_outcome spvp_shader_parse(const spvp_pipeline* pipeline, const void* input, size_t size,
                               const spvp_run_options* options, spvp_shader** shader) {
  if (shader) *shader = NULL;
  running r;
  return end(&r, begin(&r, options) && take_input(&r, pipeline, input, size) &&
                     call_needs(&r.call, shader, "shader") &&
                     parse(&r, (const struct pipeline*)pipeline, shader));
}

// A define may bring in other settings than those that the shader was read and validated under.
static void take_shader(running* r, const spvp_shader* shader) {
  bool is_read_alike = !r->derived || have_same_settings(r->derived, shader->pipeline);
  if (is_read_alike && snapshot_serves(shader->module, r->pipeline, &r->job, r->options.observe)) {
    r->job.snapshot = shader->module;
    return;
  }
  spvp_span words = snapshot_input(shader->module);
  r->job.bytes = words.items;
  r->job.size = words.count * sizeof *words.items;
}

spvp_outcome spvp_shader_run(const spvp_shader* shader, const spvp_run_options* options,
                             spvp_output* output) {
  if (output) *output = (spvp_output){0};
  running r;
  if (!begin(&r, options) || !call_needs(&r.call, shader, "shader") ||
      !take_pipeline(&r, shader->pipeline))
    return end(&r, false);
  take_shader(&r, shader);
  return end(&r, run(&r, output));
}

void spvp_shader_free(spvp_shader* shader) {
  if (!shader) return;
  heap_release(&shader->heap);
  allocator_release(shader->heap.allocator, shader);
}
