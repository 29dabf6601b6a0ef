// What the wrappers of SPVP_DEBUG are made of. The wrappers themselves are in debug_calls.h, which
// is generated from the other headers. A plugin includes neither.
#ifndef SPVPASS_DEBUG_H
#define SPVPASS_DEBUG_H

#include <spvpass/host.h>

#define SPVP_QUOTE_(text) #text
#define SPVP_QUOTE_VALUE_(macro) SPVP_QUOTE_(macro)
#define SPVP_PLACE_ __FILE__ ":" SPVP_QUOTE_VALUE_(__LINE__)

// For an argument that is an instruction or 0. A bad one becomes 0, so that the call is safe.
SPVP_INLINE spvp_inst spvp_check_handle_(const spvp_module* m, spvp_inst inst, const char* call,
                                         const char* place) {
  bool is_live = inst < m->handle_bound && spvp_parent(m, inst);
  return is_live ? inst : m->host->check_handle(m, inst, call, place);
}

// For an argument that may also be a section.
SPVP_INLINE spvp_inst spvp_check_parent_(const spvp_module* m, spvp_inst parent, const char* call,
                                         const char* place) {
  return parent <= SPVP_LOCATIONS ? parent : spvp_check_handle_(m, parent, call, place);
}

SPVP_INLINE void spvp_note_literal_(const spvp_module* m, uint32_t literal, spvp_inst source,
                                    const char* call, const char* place) {
  m->host->note_literal(m, literal, source, call, place);
}

SPVP_INLINE void spvp_note_parent_(const spvp_module* m, spvp_inst parent) {
  if (parent <= SPVP_LOCATIONS) m->host->note_section(m, parent);
}

#endif
