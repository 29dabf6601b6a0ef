// Passes on what a running plugin has to say, and what the host has to say about it.
#include <errno.h>

#include "core/host/codec/write.h"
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

static void say_at(ir_module* ir, spvp_severity severity, diag_place place, const char* message,
                   const char* detail) {
  plugin_state* state = ir->plugin_state;
  const invocation* call = state->call;
  diag_severity level = severity == SPVP_NOTE ? DIAG_NOTE : DIAG_WARNING;
  if (severity == SPVP_ERROR) level = call->failure_severity;
  diag_report(call->sink, level, place, "%s '%s' of plugin '%s'%s: %s%s", state->role, state->name,
              call->plugin, severity == SPVP_ERROR ? " failed" : "", message, detail);
  state->errors += severity == SPVP_ERROR;
}

void plugin_say(ir_module* ir, spvp_severity severity, spvp_inst about, const char* message) {
  const invocation* call = ir->plugin_state->call;
  quotation q = {ir, about < ir->view.handle_bound ? about : 0, {.heap = ir->heap}};
  // Without memory the message goes out with what there is of its quotation.
  if (q.inst) heap_guard(ir->heap, quote, &q);
  uint32_t index = ir_input_index(ir, q.inst);
  diag_place place = {.line =
                          call->input_lines && index != UINT32_MAX ? call->input_lines[index] : 0};
  say_at(ir, severity, place, message, text_string(&q.out));
  text_free(&q.out);
}

void plugin_note_failed_malloc(ir_module* ir) { ir->heap->has_refused |= errno == ENOMEM; }

void plugin_report(spvp_module* m, spvp_severity severity, spvp_inst about, const char* message) {
  // What a pass says after it has failed is a consequence, not news.
  if (m->failed) return;
  if (severity == SPVP_ERROR) plugin_note_failed_malloc(ir_of(m));
  plugin_say(ir_of(m), severity, about, message);
  if (severity == SPVP_ERROR && !ir_of(m)->plugin_state->is_check) ir_fail(ir_of(m), "%s", message);
}

void plugin_report_at(spvp_module* m, spvp_severity severity, const spvp_place* place,
                      const char* message) {
  if (m->failed) return;
  if (severity == SPVP_ERROR) plugin_note_failed_malloc(ir_of(m));
  // A line without a file would be taken for one of the module's.
  diag_place at = {0};
  if (place->file) at = (diag_place){place->file, place->line, place->column};
  say_at(ir_of(m), severity, at, message, "");
  if (severity == SPVP_ERROR && !ir_of(m)->plugin_state->is_check) ir_fail(ir_of(m), "%s", message);
}

void plugin_poll(ir_module* ir) {
  if (cancellation_is_wanted(ir->plugin_state->call->cancellation)) ir_fail(ir, "it was cancelled");
}
