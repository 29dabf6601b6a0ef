// Finds all that a library's function needs: what its code names, and what describes that.
#include "core/host/link/copy.h"
#include "core/host/link/importer.h"
#include "core/host/link/linkage.h"

typedef struct selector {
  importer* im;
  const spvp_module* m;  // the library
  word_vec pending;
  bool wants_lines;
  ext_set debug_set;  // the module's, or EXT_SET_NONE
} selector;

static void select_inst(selector* s, spvp_inst inst) {
  if (!inst || s->im->selected[inst]) return;
  s->im->selected[inst] = true;
  vec_push(s->im->ir->heap, &s->pending, inst);
}

// What is in a function comes with that function.
static void select_operand(selector* s, spvp_inst inst) {
  if (spvp_is_global(s->m, inst) && !s->im->copies[inst]) select_inst(s, inst);
}

// A module gets only the kinds of debug information that it has. So one that was built for release
// gains neither an extension nor the library's source text.
static bool is_wanted(const selector* s, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(s->m, inst);
  if (opcode == SpvOpLine || opcode == SpvOpNoLine) return s->wants_lines;
  return !spvp_is(s->m, inst, SPVP_DEBUG_INFO) || ir_ext_set(s->im->library, inst) == s->debug_set;
}

static bool describes(const selector* s, spvp_inst attachment) {
  const spvp_module* m = s->m;
  spvp_inst section = spvp_parent(m, attachment);
  if (section != SPVP_DECORATIONS) {
    return section == SPVP_NAMES || (section == SPVP_GLOBALS && is_wanted(s, attachment));
  }
  // The library's workgroup size would override the module's.
  bool sets_size = spvp_decoration_kind(m, attachment) == SpvDecorationBuiltIn &&
                   spvp_is(m, spvp_operand(m, attachment, 0), SPVP_CONSTANT | SPVP_SPEC_CONSTANT);
  return !sets_size && linkage_type(m, attachment) == SpvLinkageTypeMax;
}

static void select_needs(selector* s, spvp_inst inst) {
  const spvp_module* m = s->m;
  select_operand(s, spvp_type_of(m, inst));
  spvp_foreach_input (m, inst, input) select_operand(s, input);
  spvp_foreach_in (m, inst, child) {
    if (is_wanted(s, child)) select_inst(s, child);
  }
  spvp_foreach_attachment (m, inst, use) {
    if (describes(s, spvp_user(m, use))) select_inst(s, spvp_user(m, use));
  }
  if (link_is_continuation(s->im->library, spvp_next(m, inst))) select_inst(s, spvp_next(m, inst));
  ir_location at = ir_location_of(s->im->library, inst);
  const spvp_inst locations[] = {at.line, at.debug_line, at.scope};
  for (size_t i = 0; i < COUNT_OF(locations); i++) {
    if (is_wanted(s, locations[i])) select_operand(s, locations[i]);
  }
}

void importer_select(importer* im) {
  const spvp_module* target = &im->ir->view;
  selector s = {.im = im, .m = &im->library->view};
  s.wants_lines = spvp_find(target, spvp_first(target, SPVP_LOCATIONS), SpvOpLine);
  spvp_foreach_in (target, SPVP_IMPORTS, set) {
    if (spvp_set_of(target, set) == SPVP_SET_DEBUG_INFO) s.debug_set = ir_ext_set(im->ir, set);
  }
  select_operand(&s, im->function);
  while (s.pending.count) {
    spvp_inst inst = s.pending.items[--s.pending.count];
    if (linkage_is_import(s.m, inst) && !spvp_decoration(s.m, inst, SpvDecorationBuiltIn)) {
      IMPORTER_FAIL(im, "it needs '%s', which the library only declares. Link the library first.",
                    linkage_name(s.m, linkage_of(s.m, inst)));
    }
    select_needs(&s, inst);
  }
  heap_free(im->ir->heap, s.pending.items);
}
