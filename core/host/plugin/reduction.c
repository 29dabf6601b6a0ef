// Calls a reduction's three functions: `count`, `apply` and `finish_function`.
#include "core/host/plugin/reduction.h"

#include "core/host/ir/transaction.h"
#include "core/host/plugin/state.h"

static bool enter(ir_module* ir, const plugin_export* e, const invocation* call) {
  return plugin_enter(ir, call, EXPORT_REDUCTION, e->name, (spvp_array){0});
}

void reduction_list_sites(ir_module* ir, const plugin_export* e, heap* h,
                          reduction_site_vec* sites) {
  invocation call = {.plugin = e->plugin->name, .sink = &(diag_sink){0}};
  if (!enter(ir, e, &call)) return;
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_LOCATIONS; section++) {
    for (spvp_inst inst = section; (inst = ir_walk(ir, section, inst));) {
      uint32_t count = e->reduction.count(&ir->view, inst);
      for (uint32_t i = 0; i < count; i++) vec_push(h, sites, (reduction_site){inst, i});
    }
  }
}

// `is_edited` has room for a flag for each function, by its row.
static void edit_sites(ir_module* ir, const spvp_reduction* reduction,
                       const reduction_site_vec* sites, bool* is_edited) {
  spvp_module* m = &ir->view;
  uint32_t rows = ir->functions.count;
  for (uint32_t i = sites->count; i-- > 0 && !m->failed;) {
    reduction_site site = sites->items[i];
    // An earlier edit may have taken the place away.
    if (spvp_is_removed(m, site.inst) || site.place >= reduction->count(m, site.inst)) continue;
    uint32_t row = (uint32_t)(ir_function_of(ir, site.inst) - ir->functions.items);
    if (row < rows) is_edited[row] = true;
    reduction->apply(m, site.inst, site.place);
    scratch_reclaim(ir);
  }
  spvp_foreach_function (m, function) {
    uint32_t row = ir_row(ir, function);
    if (!reduction->finish_function || m->failed || row >= rows || !is_edited[row]) continue;
    reduction->finish_function(m, function);
    scratch_reclaim(ir);
  }
}

pass_outcome reduction_apply(ir_module* ir, const plugin_export* e,
                             const reduction_site_vec* sites) {
  invocation call = {.plugin = e->plugin->name, .sink = &(diag_sink){0}};
  if (!enter(ir, e, &call)) return PASS_FAILED;
  bool* is_edited = heap_zeroed(ir->heap, ir->functions.count, sizeof *is_edited);
  ir_begin(ir);
  jmp_buf* guard = plugin_suspend_guard(ir);
  edit_sites(ir, &e->reduction, sites, is_edited);
  bool changed = plugin_settle(ir, true);
  ir->heap->guard = guard;
  heap_free(ir->heap, is_edited);
  pass_outcome outcome = ir->view.failed ? PASS_FAILED : changed ? PASS_CHANGED : PASS_UNCHANGED;
  if (outcome == PASS_CHANGED) {
    ir_commit(ir);
  } else {
    ir_abort(ir);
  }
  return outcome;
}
