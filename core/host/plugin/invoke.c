// Runs a pass as a transaction and skips idle work. Runs a check or a metric with edits forbidden.
#include <errno.h>
#include <math.h>

#include "core/host/analysis/analysis.h"
#include "core/host/codec/write.h"
#include "core/host/edit/edit.h"
#include "core/host/ir/transaction.h"
#include "core/host/plugin/state.h"

uint32_t plugin_target_setting(const environment* env) {
  static const uint32_t targets[] = {
      [FAMILY_VULKAN] = SPVP_TARGET_VULKAN,
      [FAMILY_OPENCL] = SPVP_TARGET_OPENCL,
      [FAMILY_OPENGL] = SPVP_TARGET_OPENGL,
  };
  return env ? targets[env->family] : 0;
}

bool plugin_enter(ir_module* ir, const invocation* call, export_kind kind, const char* name,
                  spvp_array options) {
  if (!ir->plugin_state) {
    plugin_state* state = heap_try_resize(ir->heap, NULL, sizeof *state);
    if (!state) {
      diag_report(call->sink, call->failure_severity, (diag_place){0}, "out of memory");
      return false;
    }
    *state = (plugin_state){.scratch.heap = ir->heap, .next_map = &state->maps};
    ir->plugin_state = state;
    ir->view.host = &host_table;
  }
  plugin_state* state = ir->plugin_state;
  state->call = call;
  state->role = export_kind_name(kind);
  state->name = name;
  state->options = options;
  state->is_check = kind == EXPORT_CHECK || kind == EXPORT_METRIC;
  state->errors = 0;
  state->handle_checks.sections_returned = 0;
  state->handle_checks.read_count = 0;
  errno = 0;
  return true;
}

jmp_buf* plugin_suspend_guard(ir_module* ir) {
  jmp_buf* guard = ir->heap->guard;
  if (assertions_are_on(ir->heap)) ir->heap->guard = NULL;
  return guard;
}

static void finish_run(ir_module* ir, spvp_status status) {
  if (status != SPVP_OK) {
    plugin_note_failed_malloc(ir);
    ir_fail(ir, "it gave no reason");
  }
  edit_refuse_open_constructs(ir);
  scratch_reclaim(ir);
}

typedef struct stray_edit {
  ir_module* ir;
  spvp_function given;
  ir_edit_place place;
} stray_edit;

static void report_stray_edit(void* data) {
  const stray_edit* stray = data;
  text message = {.heap = stray->ir->heap};
  text_add(&message, "it was called for the function ");
  write_name_text(stray->ir, stray->given, &message);
  text_add(&message, ", but edited the function ");
  write_name_text(stray->ir, stray->place.function, &message);
  text_add(&message, ". A pass that edits other functions needs `run` instead of `run_function`.");
  plugin_report(&stray->ir->view, SPVP_ERROR, stray->place.inst, text_string(&message));
  text_free(&message);
}

// Skipping unchanged functions is sound only if each call keeps to the function that it was given.
static void refuse_stray_edits(ir_module* ir, uint32_t savepoint, spvp_function function) {
  stray_edit stray = {ir, function, ir_find_edit_outside(ir, savepoint, function)};
  if (stray.place.function) ir_guard(ir, report_stray_edit, &stray);
}

// False if no function had changed since the clock read `since`.
static bool run_functions(ir_module* ir, const spvp_pass* pass, uint64_t since) {
  spvp_module* m = &ir->view;
  if (ir->globals_epoch > since) since = 0;
  bool ran = false;
  spvp_foreach_function (m, function) {
    plugin_count_call(ir);
    if (m->failed) break;
    if (ir_function_of(ir, function)->body_epoch <= since || !spvp_entry_block(m, function))
      continue;
    ran = true;
    uint32_t savepoint = ir_savepoint(ir);
    finish_run(ir, pass->run_function(m, function));
    if (ir->checked && !m->failed) refuse_stray_edits(ir, savepoint, function);
  }
  return ran;
}

bool plugin_settle(ir_module* ir, bool compact_on_overflow) {
  if (!ir_settle(ir, compact_on_overflow)) return false;
  analysis_tidy(ir);
  analysis_free_retired(ir);
  return true;
}

pass_outcome invoke_pass(ir_module* ir, const spvp_pass* pass, const invocation* call,
                         uint64_t* last_run) {
  uint64_t since = pass->flags & SPVP_PASS_ALWAYS_RUNS ? 0 : *last_run;
  if (since && ir->changed_epoch <= since) return PASS_IDLE;
  if (!plugin_enter(ir, call, EXPORT_PASS, pass->name, pass->options)) return PASS_FAILED;
  *last_run = ir->clock;
  ir_begin(ir);
  bool ran = true;
  jmp_buf* guard = plugin_suspend_guard(ir);
  if (pass->run) {
    finish_run(ir, pass->run(&ir->view));
  } else {
    ran = run_functions(ir, pass, since);
  }
  edit_rejoin_sampled_images(ir);
  // Imported code may use variables that the module had before, and a later pass may call it too.
  if (ir->imported && !ir->view.failed) analysis_complete_interfaces(ir);
  scratch_reclaim(ir);
  bool changed = plugin_settle(ir, call->compact_on_overflow);
  ir->heap->guard = guard;
  bool failed = ir->view.failed;
  IR_ASSERT(ir, failed || !ir->plugin_state->errors, "a pass that reported an error has failed");
  if (changed && !failed) return PASS_CHANGED;
  if (failed && !ir->plugin_state->errors) plugin_say(ir, SPVP_ERROR, 0, ir->failure);
  ir_abort(ir);
  *last_run = failed ? 0 : ir->clock;
  if (failed) return PASS_FAILED;
  return ran ? PASS_UNCHANGED : PASS_IDLE;
}

// The scratch memory is not reclaimed, because the result is in it.
bool invoke_prepare(ir_module* ir, const spvp_pass* pass, const invocation* call,
                    const void** prepared) {
  if (!plugin_enter(ir, call, EXPORT_PASS, pass->name, pass->options)) return false;
  ir_begin(ir);
  jmp_buf* guard = plugin_suspend_guard(ir);
  *prepared = pass->prepare(&ir->view);
  ir->heap->guard = guard;
  if (ir->view.failed && !ir->plugin_state->errors) plugin_say(ir, SPVP_ERROR, 0, ir->failure);
  return !ir->view.failed;
}

static bool finish_reading(ir_module* ir, bool was_writable) {
  ir_set_writable(ir, was_writable);
  scratch_reclaim(ir);
  if (ir->view.failed) plugin_say(ir, SPVP_ERROR, 0, ir->failure);
  ir->view.failed = 0;
  return !ir->plugin_state->errors;
}

bool invoke_lend(ir_module* ir, const spvp_pass* pass, const invocation* call) {
  if (!plugin_enter(ir, call, EXPORT_PASS, pass->name, pass->options)) return false;
  ir_set_writable(ir, false);
  return true;
}

bool invoke_take_back(ir_module* ir) { return finish_reading(ir, false); }

bool invoke_check(ir_module* ir, const spvp_check* check, const invocation* call) {
  if (!plugin_enter(ir, call, EXPORT_CHECK, check->name, check->options)) return false;
  bool was_writable = ir_set_writable(ir, false);
  jmp_buf* guard = plugin_suspend_guard(ir);
  check->run(&ir->view);
  ir->heap->guard = guard;
  return finish_reading(ir, was_writable);
}

bool invoke_metric(ir_module* ir, const spvp_metric* metric, const invocation* call,
                   double* value) {
  if (!plugin_enter(ir, call, EXPORT_METRIC, metric->name, (spvp_array){0})) return false;
  bool was_writable = ir_set_writable(ir, false);
  jmp_buf* guard = plugin_suspend_guard(ir);
  *value = metric->measure(&ir->view);
  ir->heap->guard = guard;
  if (!isfinite(*value)) ir_fail(ir, "its value is not a finite number");
  return finish_reading(ir, was_writable);
}
