// Runs a pass as a transaction, skipping idle work, and passes on what it has to say.
#include <errno.h>
#include <math.h>

#include "core/host/analysis/analysis.h"
#include "core/host/codec/write.h"
#include "core/host/ir/transaction.h"
#include "core/host/plugin/state.h"

typedef struct quotation {
  const ir_module* ir;
  spvp_inst inst;
  text out;
} quotation;

static void quote(void* data) {
  quotation* q = data;
  text_add(&q->out, "\n  ");
  write_inst_text(q->ir, q->inst, &q->out);
  spvp_function function = spvp_function_of(&q->ir->view, q->inst);
  if (!function || function == q->inst) return;
  text_add(&q->out, "\n  in function ");
  write_name_text(q->ir, function, &q->out);
}

static void say(ir_module* ir, spvp_severity severity, spvp_inst about, const char* message) {
  plugin_state* state = ir->plugin_state;
  const invocation* call = state->call;
  quotation q = {ir, about < ir->view.handle_bound ? about : 0, {.heap = ir->heap}};
  // Without memory the message goes out with what there is of its quotation.
  if (q.inst) heap_guard(ir->heap, quote, &q);
  uint32_t index = ir_input_index(ir, q.inst);
  diag_place place = {.line =
                          call->input_lines && index != UINT32_MAX ? call->input_lines[index] : 0};
  diag_severity level = severity == SPVP_NOTE ? DIAG_NOTE : DIAG_WARNING;
  if (severity == SPVP_ERROR) level = call->failure_severity;
  diag_report(call->sink, level, place, "%s '%s' of plugin '%s'%s: %s%s", state->role, state->name,
              call->plugin, severity == SPVP_ERROR ? " failed" : "", message, text_string(&q.out));
  text_free(&q.out);
  state->errors += severity == SPVP_ERROR;
}

// A plugin that fails just after its own malloc did has run out of memory, though the host's heap
// saw nothing of it.
static void note_failed_malloc(ir_module* ir) { ir->heap->has_refused |= errno == ENOMEM; }

void plugin_report(spvp_module* m, spvp_severity severity, spvp_inst about, const char* message) {
  // What a pass says after it has failed is a consequence, not news.
  if (m->failed) return;
  if (severity == SPVP_ERROR) note_failed_malloc(ir_of(m));
  say(ir_of(m), severity, about, message);
  if (severity == SPVP_ERROR && !ir_of(m)->plugin_state->is_check) ir_fail(ir_of(m), "%s", message);
}

void plugin_poll(ir_module* ir) {
  if (cancellation_is_wanted(ir->plugin_state->call->cancellation)) ir_fail(ir, "it was cancelled");
}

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
  errno = 0;
  return true;
}

static void finish_run(ir_module* ir, spvp_status status) {
  if (status != SPVP_OK) {
    note_failed_malloc(ir);
    ir_fail(ir, "it gave no reason");
  }
  scratch_reclaim(ir);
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
    finish_run(ir, pass->run_function(m, function));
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
  if (pass->run) {
    finish_run(ir, pass->run(&ir->view));
  } else {
    ran = run_functions(ir, pass, since);
  }
  bool changed = plugin_settle(ir, call->compact_on_overflow);
  bool failed = ir->view.failed;
  if (changed && !failed) return PASS_CHANGED;
  if (failed && !ir->plugin_state->errors) say(ir, SPVP_ERROR, 0, ir->failure);
  ir_abort(ir);
  *last_run = failed ? 0 : ir->clock;
  if (failed) return PASS_FAILED;
  return ran ? PASS_UNCHANGED : PASS_IDLE;
}

static bool finish_reading(ir_module* ir, bool was_writable) {
  ir_set_writable(ir, was_writable);
  scratch_reclaim(ir);
  if (ir->view.failed) say(ir, SPVP_ERROR, 0, ir->failure);
  ir->view.failed = 0;
  return !ir->plugin_state->errors;
}

bool invoke_check(ir_module* ir, const spvp_check* check, const invocation* call) {
  if (!plugin_enter(ir, call, EXPORT_CHECK, check->name, check->options)) return false;
  bool was_writable = ir_set_writable(ir, false);
  check->run(&ir->view);
  return finish_reading(ir, was_writable);
}

bool invoke_metric(ir_module* ir, const spvp_metric* metric, const invocation* call,
                   double* value) {
  if (!plugin_enter(ir, call, EXPORT_METRIC, metric->name, (spvp_array){0})) return false;
  bool was_writable = ir_set_writable(ir, false);
  *value = metric->measure(&ir->view);
  if (!isfinite(*value)) ir_fail(ir, "its value is not a finite number");
  return finish_reading(ir, was_writable);
}
