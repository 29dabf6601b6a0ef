// Hands each operation to the file that models it.
#include "core/host/interpret/operations.h"

#include "core/host/interpret/checks.h"
#include "core/host/interpret/convergence.h"
#include "core/host/interpret/handlers.h"
#include "core/host/interpret/uninterpreted.h"

static bool (*const handlers[])(machine* x, const operation* op) = {
    run_access, run_composite, run_arithmetic, run_image, run_stage_operation, run_opencl,
};

static void report_value(machine* x, spvp_inst inst) {
  watcher* w = x->watcher;
  const invocation* self = x->self;
  value v = value_of(x, inst);
  bool is_defined = true;
  w->bits.count = 0;
  for (const scalar* s = v.at; s < v.at + v.count; s++) {
    bool is_pointer = s->format == FORMAT_POINTER;
    vec_push(x->heap, &w->bits,
             is_pointer ? digest_mix(digest_mix(0, s->object), s->bits) : s->bits);
    is_defined &= !(s->flags & VALUE_ARBITRARY);
  }
  interpret_event event = {inst,
                           w->run,
                           self->number,
                           x->workgroup,
                           self->subgroup,
                           self->lane,
                           convergence_instance(x, inst),
                           w->bits.items,
                           v.count,
                           is_defined};
  w->observer(w->data, &event);
}

void operation_finish(machine* x, spvp_inst inst) {
  if (x->stop) return;
  if (x->slots[inst].has_claims) check_claims(x, inst);
  if (x->watcher) report_value(x, inst);
}

void operation_run(machine* x, spvp_inst inst) {
  operation op = operation_of(x, inst);
  slot* s = &x->slots[inst];
  if (layout_of(x, op.type)->scalars == UNUSABLE) {
    machine_refuse(x);
    return;
  }
  x->steps += op.result.count;
  while (s->handler < COUNT_OF(handlers) && !handlers[s->handler](x, &op)) s->handler++;
  if (s->handler == COUNT_OF(handlers) && !run_private(x, &op)) run_unmodelled(x, &op);
}

void operation_run_together(machine* x, spvp_inst inst, tangle t) {
  operation op = operation_of(x, inst);
  if (layout_of(x, op.type)->scalars == UNUSABLE) {
    machine_refuse(x);
    return;
  }
  if (run_quad_operation(x, &op, t) || run_group_operation(x, &op, t) ||
      run_cooperative_matrix(x, &op, t)) {
    return;
  }
  for (uint32_t lane = 0; lane < t.size; lane++) {
    if (!t.lanes[lane]) continue;
    x->self = t.lanes[lane];
    op = operation_of(x, inst);
    run_unmodelled(x, &op);
  }
}
