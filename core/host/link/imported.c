// Remembers what a module has imported, so that nothing is imported twice. Passes go on editing the
// copies, so one is used again only while it still is what the library has.
#include "core/host/ir/transaction.h"
#include "core/host/link/importer.h"

struct imported_library {
  const ir_module* library;
  spvp_inst* copies;
  uint64_t epoch;  // the clock when they were last checked or added to
  struct imported_library* next;
};

static struct imported_library* find(const ir_module* ir, const ir_module* library) {
  struct imported_library* entry = ir->imported;
  while (entry && entry->library != library) entry = entry->next;
  return entry;
}

static bool is_from_this_pass(const ir_module* ir, const struct imported_library* entry) {
  return entry->epoch > ir_begin_epoch(ir);
}

static bool is_present(const ir_module* ir, spvp_inst copy) {
  return copy && copy < ir->never_undone_bound && !spvp_is_removed(&ir->view, copy);
}

spvp_function imported_in_this_pass(const ir_module* ir, const ir_module* library,
                                    spvp_function function) {
  const struct imported_library* entry = find(ir, library);
  bool is_known = entry && is_from_this_pass(ir, entry) && is_present(ir, entry->copies[function]);
  return is_known ? entry->copies[function] : 0;
}

static bool is_unchanged(const ir_module* ir, const struct imported_library* entry,
                         spvp_inst inst) {
  const spvp_module* m = &ir->view;
  const spvp_module* library = &entry->library->view;
  spvp_inst copy = entry->copies[inst];
  if (spvp_opcode(m, copy) == SpvOpFunction)
    return is_from_this_pass(ir, entry) || ir_function_of(ir, copy)->body_epoch <= entry->epoch;
  if (spvp_opcode(m, copy) != spvp_opcode(library, inst) ||
      spvp_parent(m, copy) != spvp_parent(library, inst) ||
      spvp_type_of(m, copy) != entry->copies[spvp_type_of(library, inst)] ||
      spvp_operand_count(m, copy) != spvp_operand_count(library, inst)) {
    return false;
  }
  for (uint32_t i = 0; i < spvp_operand_count(m, copy); i++) {
    uint32_t word = spvp_operand(library, inst, i);
    if (spvp_is_reference(library, inst, i)) word = entry->copies[word];
    if (spvp_operand(m, copy, i) != word) return false;
  }
  return true;
}

// Returns whether any copy in the section was changed.
static bool forget_changed(const ir_module* ir, struct imported_library* entry, spvp_inst section) {
  bool any = false;
  spvp_foreach_in (&entry->library->view, section, inst) {
    if (!entry->copies[inst] || is_unchanged(ir, entry, inst)) continue;
    entry->copies[inst] = 0;
    any = true;
  }
  return any;
}

// A pass may have fitted a function to its callers of that time. The functions that call it or use
// a changed type are then no longer the library's either, so all are forgotten.
static void forget_stale(const ir_module* ir, struct imported_library* entry) {
  const spvp_module* library = &entry->library->view;
  for (spvp_inst inst = 0; inst < library->handle_bound; inst++) {
    if (!is_present(ir, entry->copies[inst])) entry->copies[inst] = 0;
  }
  bool is_stale = false;
  while (forget_changed(ir, entry, SPVP_GLOBALS)) is_stale = true;
  is_stale |= forget_changed(ir, entry, SPVP_FUNCTIONS);
  spvp_foreach_function (library, function) {
    if (is_stale) entry->copies[function] = 0;
  }
}

spvp_inst* imported_copies(ir_module* ir, const ir_module* library) {
  for (struct imported_library* entry = ir->imported; entry; entry = entry->next) {
    forget_stale(ir, entry);
  }
  struct imported_library* entry = find(ir, library);
  if (entry) return entry->copies;
  entry = heap_zeroed(ir->heap, 1, sizeof *entry);
  spvp_inst* copies = heap_zeroed(ir->heap, library->view.handle_bound, sizeof *copies);
  *entry = (struct imported_library){library, copies, 0, ir->imported};
  ir->imported = entry;
  return copies;
}

void imported_note(ir_module* ir) {
  for (struct imported_library* entry = ir->imported; entry; entry = entry->next) {
    entry->epoch = ir->clock;
  }
  ir->never_undone_bound = ir->view.handle_bound;
}

void imported_follow(ir_module* ir, const merger* g) {
  for (struct imported_library* entry = ir->imported; entry; entry = entry->next) {
    for (spvp_inst inst = 0; inst < entry->library->view.handle_bound; inst++)
      entry->copies[inst] = merger_survivor(g, entry->copies[inst]);
  }
}
