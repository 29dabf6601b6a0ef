// Judges the handles that a plugin built with SPVP_DEBUG passes to the SDK. The verdict needs no
// history, because ir_separate_handles_from_literals has left the literals' numbers unused. The
// reads are remembered only to tell the author where a bad number came from.
#include "core/host/plugin/state.h"

// The checks run inside calls that only read, but they must be able to fail the pass.
static ir_module* writable(const spvp_module* m) { return ir_of((spvp_module*)m); }

void plugin_note_literal(const spvp_module* m, uint32_t literal, spvp_inst source, const char* call,
                         const char* place) {
  ir_module* ir = writable(m);
  struct handle_checks* checks = &ir->plugin_state->handle_checks;
  if (!literal || ir_is_handle(ir, literal)) return;
  checks->reads[checks->read_count++ % REMEMBERED_READS] =
      (literal_read){literal, source, call, place};
}

void plugin_note_section(const spvp_module* m, spvp_inst section) {
  if (section < IR_FIRST_HANDLE) {
    writable(m)->plugin_state->handle_checks.sections_returned |= 1U << section;
  }
}

static const literal_read* latest_read(const struct handle_checks* checks, uint32_t literal) {
  for (uint64_t age = 1; age <= checks->read_count && age <= REMEMBERED_READS; age++) {
    const literal_read* read = &checks->reads[(checks->read_count - age) % REMEMBERED_READS];
    if (read->literal == literal) return read;
  }
  return NULL;
}

spvp_inst plugin_check_handle(const spvp_module* m, spvp_inst inst, const char* call,
                              const char* place) {
  ir_module* ir = writable(m);
  const struct handle_checks* checks = &ir->plugin_state->handle_checks;
  if (!inst || ir_is_handle(ir, inst)) return inst;
  // The sections' handles are the numbers from 1 to 13, which are also the commonest literals. A
  // section passes for an instruction only if the plugin has got it by climbing the tree.
  if (inst < IR_FIRST_HANDLE && checks->sections_returned >> inst & 1) return inst;

  const literal_read* read = latest_read(checks, inst);
  char message[1024];
  if (read) {
    snprintf(message, sizeof message,
             "a literal was used as a handle: %s at %s was given %u, which %s at %s read from this "
             "instruction",
             call, place, inst, read->call, read->place);
  } else {
    snprintf(message, sizeof message,
             "%s at %s was given %u, which is no instruction's handle and may be a literal", call,
             place, inst);
  }
  plugin_report(&ir->view, SPVP_ERROR, read ? read->source : 0, message);
  return 0;
}
