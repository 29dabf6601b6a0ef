// Runs one module alone: on a caller's data, or on drawn inputs for an observer.
#include <stdio.h>

#include "core/host/interpret/describe.h"
#include "core/host/interpret/dispatch.h"
#include "core/host/interpret/entry.h"
#include "core/host/interpret/load.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/operations.h"

enum { JOB_BUDGET = 1 << 30, OBSERVED_BUDGET = 1 << 20, USUAL_SUBGROUP = 32 };

typedef struct single_run {
  heap heap;
  const ir_module* ir;
  spvp_inst entry;
  interpret_job* job;
  uint32_t seed, style;
  struct watcher watcher;
} single_run;

static void write_back(const machine* x, const interpret_job* job) {
  for (uint32_t i = 0; i < x->pages.count; i++) {
    const page* p = x->pages.items[i];
    const interpret_resource* resource = x->objects.items[p->object].contents;
    for (uint32_t at = 0; resource && at < PAGE_BYTES; at++) {
      uint8_t* byte = resource_byte(resource, p->offset + at);
      if (!byte || !p->positions[at]) continue;
      uint32_t position = p->positions[at] - 1;
      scalar s = p->scalars[at - position];
      if (!(s.flags & VALUE_ARBITRARY)) *byte = s.bits >> 8 * position;
    }
  }
  for (uint32_t i = 0; job->write_output && i < x->outputs.count; i++) {
    observation o = x->outputs.items[i];
    if (!(o.value.flags & VALUE_ARBITRARY)) job->write_output(job->data, o.place, o.value.bits);
  }
}

static void run_job(void* data) {
  single_run* r = data;
  interpret_job* job = r->job;
  survey s = {0};
  survey_add(&s, &r->heap, &r->ir->view);
  stimulus inputs =
      stimulus_make(&r->heap, &s, 0, 0, job->subgroup_size ? job->subgroup_size : USUAL_SUBGROUP);
  inputs.exact_floats = true;
  inputs.job = job;
  machine x =
      machine_make(&r->heap, program_load(&r->heap, r->ir, r->entry, &inputs, false), &inputs);
  x.budget = JOB_BUDGET;
  dispatch_run(&x);
  job->used_uninterpreted = x.uninterpreted.reason || x.has_sampled;
  text out = {.heap = &r->heap};
  if (x.stop || x.fault.reason) {
    text_add(&out, "The module ");
    describe_incident(&x, x.fault.reason ? x.fault : x.stopped, &out);
  } else {
    write_back(&x, job);
  }
  snprintf(job->reason, sizeof job->reason, "%s", text_string(&out));
}

bool interpret_run(const ir_module* ir, interpret_job* job) {
  single_run r = {.heap.limit = INTERPRET_MEMORY_LIMIT,
                  .ir = ir,
                  .entry = spvp_first(&ir->view, SPVP_ENTRY_POINTS),
                  .job = job};
  snprintf(job->reason, sizeof job->reason, "%s",
           r.entry ? "Out of memory." : "The module has no entry point.");
  if (r.entry) heap_guard(&r.heap, run_job, &r);
  heap_release(&r.heap);
  return !*job->reason;
}

// The run is made twice, as only its end shows whether it may be reported.
static void run_observed(void* data) {
  single_run* r = data;
  const spvp_module* m = &r->ir->view;
  survey s = {0};
  survey_add(&s, &r->heap, m);
  stimulus inputs = stimulus_make(&r->heap, &s, r->seed, r->style, 0);
  stimulus_specialise(&inputs, m, m, false);
  program* p = program_load(&r->heap, r->ir, r->entry, &inputs, false);
  machine x = machine_make(&r->heap, p, &inputs);
  x.budget = OBSERVED_BUDGET;
  dispatch_run(&x);
  if (x.stop || x.fault.reason) return;
  watcher w = r->watcher;
  x = machine_make(&r->heap, p, &inputs);
  x.budget = OBSERVED_BUDGET;
  x.watcher = &w;
  dispatch_run(&x);
  r->watcher.run++;
}

uint32_t interpret_observe(const ir_module* ir, uint32_t seed, uint32_t runs,
                           interpret_observer* observer, void* data) {
  single_run r = {.ir = ir, .seed = seed, .watcher = {.observer = observer, .data = data}};
  while ((r.entry = entry_after(&ir->view, r.entry))) {
    for (r.style = 0; r.style < runs; r.style++) {
      r.heap = (heap){.limit = INTERPRET_MEMORY_LIMIT};
      heap_guard(&r.heap, run_observed, &r);
      heap_release(&r.heap);
    }
  }
  return r.watcher.run;
}
