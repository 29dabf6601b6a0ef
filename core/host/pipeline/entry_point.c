// Finds the entry point that a run's caller has named.
#include <string.h>

#include "core/host/pipeline/run_state.h"

static void report_choices(const runner* r, const char* problem) {
  const spvp_module* m = &r->ir->view;
  text choices = {.heap = r->job->heap};
  spvp_foreach_entry_point (m, entry) {
    text_format(&choices, "%s'%s' (%s)", choices.length ? ", " : "", spvp_string(m, entry, 2),
                stage_name(spvp_entry_model(m, entry)));
  }
  const char* stage = r->job->stage;
  diag_error(r->job->sink, "%s named '%s'%s%s.\n  Its entry points and their stages: %s.", problem,
             r->job->entry_point, stage ? " for the stage " : "", stage ? stage : "",
             choices.length ? text_string(&choices) : "none");
}

bool choose_entry_point(runner* r) {
  const pipeline_job* job = r->job;
  if (!job->entry_point) return true;
  const spvp_module* m = &r->ir->view;
  uint32_t count = 0;
  spvp_foreach_entry_point (m, entry) {
    SpvExecutionModel model = spvp_entry_model(m, entry);
    if (strcmp(spvp_string(m, entry, 2), job->entry_point) != 0) continue;
    if (job->stage && !stage_has_model(job->stage, model)) continue;
    r->entry = (entry_choice){job->entry_point, model};
    count++;
  }
  if (count == 1) return true;
  report_choices(r, count ? "Give a `stage`, as the module has several entry points"
                          : "The module has no entry point");
  return false;
}
