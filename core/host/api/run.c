// The public functions that run a pipeline.
#include "core/host/pipeline/run.h"

#include "core/host/api/call.h"
#include "core/host/api/findings.h"
#include "core/host/api/output.h"
#include "core/host/api/progress.h"
#include "core/host/pipeline/cache_key.h"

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

static bool run(running* r, spvp_output* output) {
  if (!call_needs(&r->call, output, "output")) return false;
  findings found = {.heap = &r->heap};
  pipeline_observer observers[2];
  pipeline_job job = r->job;
  job.observers = observers;
  if (r->options.receive) observers[job.observer_count++] = findings_observer(&found);
  if (r->options.observe) observers[job.observer_count++] = progress_observer(&r->options);
  pipeline_result result;
  if (!pipeline_run(r->pipeline, &job, &result)) return false;
  if (result.extra_outputs.count && !r->options.receive) {
    diag_error(&r->call.sink,
               "The module cannot be used without the extra output '%s' of one of the passes. "
               "Take it with the `receive` callback, or leave that pass out.",
               result.extra_outputs.items[0].name);
    return false;
  }
  size_t size = result.word_count * sizeof *result.words;
  uint32_t* words = check_allocation(r, output_copy(r->options.allocator, result.words, size));
  if (!words) return false;
  *output = (spvp_output){words, result.word_count};
  for (uint32_t i = 0; r->options.receive && i < found.list.count; i++)
    r->options.receive(r->options.user, &found.list.items[i]);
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
