// The public functions that run a pipeline.
#include "core/host/pipeline/run.h"

#include <stdlib.h>
#include <string.h>

#include "core/host/api/call.h"

static const options_layout layout = OPTIONS_LAYOUT(spvp_run_options, memory_budget);

struct spvp_shader {
  struct heap heap;
  const struct pipeline* pipeline;
  const module_snapshot* module;
};

typedef struct running {
  api_call call;
  spvp_run_options options;
  pipeline_job job;
  bool lacked_memory;  // outside the job's heap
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
  r->job = (pipeline_job){.sink = &r->call.sink,
                          .spec_values = o->spec_values,
                          .spec_value_count = o->spec_value_count,
                          .cancellation = {o->is_cancelled ? is_cancelled : NULL, r}};
  return !o->spec_value_count || call_needs(&r->call, o->spec_values, "spec_values");
}

static spvp_outcome end(running* r, bool succeeded) {
  return call_end(&r->call, succeeded, r->lacked_memory);
}

static void* or_report(running* r, void* block) {
  r->lacked_memory |= !block;
  if (!block) diag_error(&r->call.sink, "Out of memory.");
  return block;
}

static bool run(running* r, const pipeline* p, spvp_output* output) {
  if (!call_needs(&r->call, output, "output")) return false;
  heap h = {.limit = r->options.memory_budget};
  r->job.heap = &h;
  pipeline_result result;
  if (pipeline_run(p, &r->job, &result)) {
    size_t size = result.word_count * sizeof *result.words;
    uint32_t* words = or_report(r, malloc(size));
    if (words) *output = (spvp_output){memcpy(words, result.words, size), result.word_count};
  }
  r->lacked_memory |= h.has_refused;
  r->job.heap = NULL;
  heap_release(&h);
  return output->words != NULL;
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
                     run(&r, (const struct pipeline*)pipeline, output));
}

void spvp_output_free(spvp_output* output) {
  if (!output) return;
  free(output->words);
  *output = (spvp_output){0};
}

static bool parse(running* r, const pipeline* p, spvp_shader** result) {
  if (r->job.spec_value_count) {
    diag_error(&r->call.sink, "Give spec values to spvp_shader_run, not to spvp_shader_parse.");
    return false;
  }
  spvp_shader* shader = or_report(r, malloc(sizeof *shader));
  if (!shader) return false;
  *shader = (spvp_shader){.heap.limit = r->options.memory_budget, .pipeline = p};
  r->job.heap = &shader->heap;
  shader->module = pipeline_parse(p, &r->job);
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

spvp_outcome spvp_shader_run(const spvp_shader* shader, const spvp_run_options* options,
                             spvp_output* output) {
  if (output) *output = (spvp_output){0};
  running r;
  if (!begin(&r, options) || !call_needs(&r.call, shader, "shader")) return end(&r, false);
  r.job.snapshot = shader->module;
  return end(&r, run(&r, shader->pipeline, output));
}

void spvp_shader_free(spvp_shader* shader) {
  if (!shader) return;
  heap_release(&shader->heap);
  free(shader);
}
