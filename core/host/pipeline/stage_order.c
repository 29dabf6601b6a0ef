// Knows which stage may follow which.
#include "core/host/pipeline/stage_order.h"

typedef enum stage {
  TASK,
  MESH,
  VERTEX,
  CONTROL,
  EVALUATION,
  GEOMETRY,
  FRAGMENT,
  NOT_GRAPHICS
} stage;

// The stages that may directly follow each.
static const uint32_t followers[] = {
    [TASK] = 1 << MESH,
    [MESH] = 1 << FRAGMENT,
    [VERTEX] = 1 << CONTROL | 1 << GEOMETRY | 1 << FRAGMENT,
    [CONTROL] = 1 << EVALUATION,
    [EVALUATION] = 1 << GEOMETRY | 1 << FRAGMENT,
    [GEOMETRY] = 1 << FRAGMENT,
    [FRAGMENT] = 0,
};

static SpvExecutionModel model_of(const runner* r) {
  const spvp_module* m = &r->ir->view;
  return spvp_entry_model(m, spvp_first(m, SPVP_ENTRY_POINTS));
}

static stage stage_of(const runner* r) {
  switch (model_of(r)) {
    case SpvExecutionModelTaskEXT:
    case SpvExecutionModelTaskNV:
      return TASK;
    case SpvExecutionModelMeshEXT:
    case SpvExecutionModelMeshNV:
      return MESH;
    case SpvExecutionModelVertex:
      return VERTEX;
    case SpvExecutionModelTessellationControl:
      return CONTROL;
    case SpvExecutionModelTessellationEvaluation:
      return EVALUATION;
    case SpvExecutionModelGeometry:
      return GEOMETRY;
    case SpvExecutionModelFragment:
      return FRAGMENT;
    default:
      return NOT_GRAPHICS;
  }
}

// Entry points may share variables, so changing the interface of one could break another.
static bool is_one_graphics_stage(const runner* r) {
  uint32_t count = 0;
  spvp_foreach_entry_point (&r->ir->view, entry) count++;
  if (count != 1) {
    diag_error(r->job->sink, "The module of a stage must have one entry point, and this has %u.%s",
               count,
               count ? "\n  First make a module for each stage that keeps only its entry point, as "
                       "the manual's page on stages shows."
                     : "");
    return false;
  }
  if (stage_of(r) != NOT_GRAPHICS) return true;
  diag_error(r->job->sink, "A %s shader is no stage of a graphics pipeline. Run it by itself.",
             stage_name(model_of(r)));
  return false;
}

static bool may_follow(const runner* earlier, const runner* later) {
  if (followers[stage_of(earlier)] >> stage_of(later) & 1) return true;
  const char* name = stage_name(model_of(later));
  if (stage_of(earlier) == stage_of(later)) {
    diag_error(later->job->sink, "This is a second %s shader. Give one module for each stage.",
               name);
  } else {
    diag_error(later->job->sink,
               "The %s stage cannot directly follow the %s stage. Give the stages of one graphics "
               "pipeline, and leave out none between them.",
               name, stage_name(model_of(earlier)));
  }
  return false;
}

bool order_stages(runner** runs, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    runner* r = runs[i];
    if (!is_one_graphics_stage(r)) return false;
    uint32_t at = i;
    for (; at && stage_of(runs[at - 1]) > stage_of(r); at--) runs[at] = runs[at - 1];
    runs[at] = r;
  }
  for (uint32_t i = 1; i < count; i++) {
    if (!may_follow(runs[i - 1], runs[i])) return false;
  }
  return true;
}
