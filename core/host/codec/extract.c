// Finds all that an entry point refers to, numbers it as it is found, and writes it in the module's
// order.
#include "core/host/codec/extract.h"

#include "core/host/codec/binary.h"

enum { KEPT_WITHOUT_ID = UINT32_MAX };

typedef struct extractor {
  const ir_module* ir;
  const spvp_module* m;
  uint32_t* ids;  // by handle; 0 for what is left out
  uint32_t bound;
  word_vec pending;
  word_vec* out;
} extractor;

static void keep(extractor* e, spvp_inst inst) {
  if (!inst || e->ids[inst]) return;
  e->ids[inst] = spvp_is(e->m, inst, SPVP_RESULT) ? e->bound++ : KEPT_WITHOUT_ID;
  vec_push(e->ir->heap, &e->pending, inst);
}

static void keep_what_it_needs(extractor* e, spvp_inst inst) {
  const spvp_module* m = e->m;
  keep(e, spvp_type_of(m, inst));
  spvp_foreach_input (m, inst, input) keep(e, input);
  spvp_foreach_in (m, inst, child) {
    if (!spvp_is(m, child, IR_DEBUG_RECORD)) keep(e, child);
  }
  spvp_foreach_attachment (m, inst, use) {
    spvp_inst attachment = spvp_user(m, use), section = spvp_parent(m, attachment);
    bool has_meaning = section == SPVP_DECORATIONS || section == SPVP_EXECUTION_MODES;
    if (has_meaning && spvp_operand(m, attachment, 0) == inst) keep(e, attachment);
  }
}

static bool is_kept(const extractor* e, spvp_inst inst) {
  // Nothing refers to a forward declaration, so it goes with the pointer type that it declares.
  bool is_forward = spvp_opcode(e->m, inst) == SpvOpTypeForwardPointer;
  return e->ids[is_forward ? spvp_operand(e->m, inst, 0) : inst] != 0;
}

static void put_inst(const extractor* e, spvp_inst inst) {
  const spvp_module* m = e->m;
  heap* h = e->ir->heap;
  uint32_t start = e->out->count;
  vec_push(h, e->out, 0);
  if (spvp_type_of(m, inst)) vec_push(h, e->out, e->ids[spvp_type_of(m, inst)]);
  if (spvp_is(m, inst, SPVP_RESULT)) vec_push(h, e->out, e->ids[inst]);
  for (uint32_t i = 0; i < spvp_operand_count(m, inst); i++) {
    uint32_t word = spvp_operand(m, inst, i);
    vec_push(h, e->out, spvp_is_reference(m, inst, i) ? e->ids[word] : word);
  }
  e->out->items[start] = (e->out->count - start) << 16 | spvp_opcode(m, inst);
}

static void put_section(const extractor* e, spvp_inst section) {
  spvp_foreach_in (e->m, section, top) {
    for (spvp_inst inst = top; inst && is_kept(e, top); inst = ir_walk(e->ir, top, inst)) {
      if (is_kept(e, inst)) put_inst(e, inst);
    }
    if (is_kept(e, top) && spvp_opcode(e->m, top) == SpvOpFunction)
      vec_push(e->ir->heap, e->out, 1U << 16 | SpvOpFunctionEnd);
  }
}

void extract_entry_point(const ir_module* ir, spvp_inst entry_point, word_vec* words) {
  static const spvp_inst whole_sections[] = {SPVP_CAPABILITIES, SPVP_EXTENSIONS, SPVP_MEMORY_MODEL};
  const spvp_module* m = &ir->view;
  extractor e = {ir, m, heap_zeroed(ir->heap, m->handle_bound, sizeof *e.ids), 1, {0}, words};
  for (size_t i = 0; i < COUNT_OF(whole_sections); i++) {
    spvp_foreach_in (m, whole_sections[i], inst) keep(&e, inst);
  }
  keep(&e, entry_point);
  while (e.pending.count) keep_what_it_needs(&e, vec_pop(&e.pending));

  const uint32_t header[] = {SpvMagicNumber, m->version, ir->generator, e.bound, ir->schema};
  for (size_t i = 0; i < BINARY_HEADER_WORDS; i++) vec_push(ir->heap, words, header[i]);
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_FUNCTIONS; section++)
    put_section(&e, section);
  vec_free(ir->heap, &e.pending);
  heap_free(ir->heap, e.ids);
}
