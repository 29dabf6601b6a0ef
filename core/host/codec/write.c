// Writes the tree as words, putting back the lines, scopes and debug records kept beside it.
#include "core/host/codec/write.h"

#include <string.h>

#include "core/host/codec/binary.h"
#include "core/host/ir/debug_opcodes.h"

typedef struct writer {
  ir_module* ir;
  word_vec* out;
  uint32_t bound;
  ir_location current;
  bool* written;  // by handle: a location whose own id is spent
} writer;

static void put_inst(writer* w, spvp_inst inst, uint32_t id) {
  const ir_module* ir = w->ir;
  const spvp_node* node = &ir->nodes[inst];
  size_t count = node->operand_count;
  vec_reserve(ir->heap, w->out, 3 + count);
  const uint32_t* words = ir->words + node->operands;
  const uint8_t* kinds = ir->kinds + node->operands;
  const ir_extra* extras = ir->extras;
  uint32_t* start = w->out->items + w->out->count;
  // A type or result that the instruction lacks is overwritten, which spares two branches.
  uint32_t* at = start + 1;
  *at = extras[words[-1]].id;
  at += kinds[-1] == OPERAND_TYPE_ID;
  *at = id;
  at += (node->flags & SPVP_RESULT) != 0;
  for (size_t i = 0; i < count; i++)
    at[i] = operand_is_id(kinds[i]) ? extras[words[i]].id : words[i];
  uint32_t length = (uint32_t)(at + count - start);
  *start = length << 16 | node->opcode;
  w->out->count += length;
}

static bool ends_location(const ir_module* ir, spvp_inst location) {
  debug_opcode debug = ir_debug_opcode(ir, location);
  return !location || spvp_opcode(&ir->view, location) == SpvOpNoLine || debug == DEBUG_NO_LINE ||
         debug == DEBUG_NO_SCOPE;
}

static void put_end_of(writer* w, spvp_inst location) {
  const ir_module* ir = w->ir;
  if (spvp_opcode(&ir->view, location) == SpvOpLine) {
    vec_push(ir->heap, w->out, 1U << 16 | SpvOpNoLine);
    return;
  }
  bool is_line = ir_debug_opcode(ir, location) == DEBUG_LINE;
  const uint32_t words[] = {5U << 16 | SpvOpExtInst, ir_id(ir, spvp_type_of(&ir->view, location)),
                            w->bound++, ir_id(ir, spvp_operand(&ir->view, location, 0)),
                            is_line ? DEBUG_NO_LINE : DEBUG_NO_SCOPE};
  for (size_t i = 0; i < COUNT_OF(words); i++) vec_push(ir->heap, w->out, words[i]);
}

static void switch_location(writer* w, spvp_inst* current, spvp_inst wanted) {
  const ir_module* ir = w->ir;
  if (spvp_is_removed(&ir->view, wanted)) wanted = 0;
  if (wanted == *current) return;
  if (wanted && !(w->written[wanted] && ends_location(ir, wanted) && ends_location(ir, *current))) {
    bool needs_id = w->written[wanted] && spvp_is(&ir->view, wanted, SPVP_RESULT);
    put_inst(w, wanted, needs_id ? w->bound++ : ir_id(ir, wanted));
    w->written[wanted] = true;
  } else if (!ends_location(ir, *current)) {
    put_end_of(w, *current);
  }
  *current = wanted;
}

// An extended instruction stands only in a block, after its phis and variables.
static bool may_follow_ext_inst(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return !spvp_is_global(m, inst) && opcode != SpvOpLabel && opcode != SpvOpFunctionParameter &&
         opcode != SpvOpPhi && opcode != SpvOpVariable && opcode != SpvOpUntypedVariableKHR;
}

__attribute__((noinline)) static void put_location(writer* w, spvp_inst inst) {
  ir_location wanted = w->ir->locations[inst];
  // A line ends before the scope around it does.
  if (!wanted.line) switch_location(w, &w->current.line, 0);
  if (may_follow_ext_inst(&w->ir->view, inst)) {
    switch_location(w, &w->current.scope, wanted.scope);
    switch_location(w, &w->current.debug_line, wanted.debug_line);
  }
  switch_location(w, &w->current.line, wanted.line);
}

static inline void put_located(writer* w, spvp_inst inst) {
  if (w->written) put_location(w, inst);
  put_inst(w, inst, ir_id(w->ir, inst));
}

static void put_records(writer* w, spvp_inst carrier) {
  spvp_foreach_in (&w->ir->view, carrier, record) put_located(w, record);
}

static void put_block(writer* w, spvp_block block) {
  const spvp_module* m = &w->ir->view;
  put_located(w, block);
  // Nothing may come between a merge instruction and its branch.
  spvp_inst merge = spvp_merge_inst(m, block);
  for (spvp_inst inst = spvp_first(m, block); inst != merge; inst = spvp_next(m, inst)) {
    if (spvp_first(m, inst)) put_records(w, inst);
    put_located(w, inst);
  }
  if (merge) {
    spvp_inst branch = spvp_next(m, merge);
    put_records(w, merge);
    put_records(w, branch);
    put_located(w, merge);
    put_inst(w, branch, ir_id(w->ir, branch));
  }
  w->current = (ir_location){0};
}

static void put_function(writer* w, spvp_function function) {
  const spvp_module* m = &w->ir->view;
  put_located(w, function);
  spvp_foreach_parameter (m, function, parameter) put_located(w, parameter);
  spvp_foreach_block (m, function, block) put_block(w, block);
  vec_push(w->ir->heap, w->out, 1U << 16 | SpvOpFunctionEnd);
  w->current = (ir_location){0};
}

// Validators let a group put a decoration where a plain one may not go, as on a parameter.
static bool needs_group(const ir_module* ir, spvp_inst inst) {
  return ir_is_from_group(ir, inst) &&
         (spvp_opcode(&ir->view, spvp_operand(&ir->view, inst, 0)) == SpvOpFunctionParameter ||
          ir->extras[inst].order);
}

static void put_through_group(writer* w, spvp_inst decoration) {
  uint32_t group = w->bound++;
  uint32_t target_at = w->out->count + 1;
  put_inst(w, decoration, 0);
  uint32_t* put = w->out->items + target_at;
  uint32_t on_member = spvp_decorates_member_(&w->ir->view, decoration);
  uint32_t apply = on_member ? 4U << 16 | SpvOpGroupMemberDecorate : 3U << 16 | SpvOpGroupDecorate;
  const uint32_t words[] = {2U << 16 | SpvOpDecorationGroup, group, apply, group, put[0], put[1]};
  put[0] = group;
  if (on_member) {
    uint32_t left = --w->out->count - target_at;
    memmove(put + 1, put + 2, (left - 1) * sizeof *put);
    bool has_ids = spvp_opcode(&w->ir->view, decoration) == SpvOpMemberDecorateIdEXT;
    put[-1] = (left + 1) << 16 | (has_ids ? SpvOpDecorateId : SpvOpDecorate);
  }
  for (uint32_t i = 0; i < 5 + on_member; i++) vec_push(w->ir->heap, w->out, words[i]);
}

static void put_section(writer* w, spvp_inst section) {
  const spvp_module* m = &w->ir->view;
  for (spvp_inst inst = spvp_first(m, section); inst; inst = spvp_next(m, inst)) {
    if (ir_is_spent_group(w->ir, inst)) continue;
    if (spvp_opcode(m, inst) == SpvOpFunction) {
      put_function(w, inst);
    } else if (section >= SPVP_GLOBALS) {
      put_located(w, inst);
    } else if (needs_group(w->ir, inst)) {
      put_through_group(w, inst);
    } else if (!w->written || !spvp_is_reference(m, inst, 0) ||
               spvp_parent(m, spvp_operand(m, inst, 0)) != SPVP_LOCATIONS) {
      // A name for a location is left out, as the location may be.
      put_inst(w, inst, ir_id(w->ir, inst));
    }
  }
}

void write_module(ir_module* ir, word_vec* words) {
  writer w = {.ir = ir, .out = words, .bound = ir->id_bound};
  if (ir->locations) w.written = heap_zeroed(ir->heap, ir->view.handle_bound, sizeof(bool));
  words->count = 0;
  vec_reserve(ir->heap, words, BINARY_HEADER_WORDS + ir->slot_count / 2);
  words->count = BINARY_HEADER_WORDS;
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_FUNCTIONS; section++) {
    put_section(&w, section);
  }
  const uint32_t header[] = {SpvMagicNumber, ir->view.version, ir->generator, w.bound, ir->schema};
  for (size_t i = 0; i < COUNT_OF(header); i++) words->items[i] = header[i];
  heap_free(ir->heap, w.written);
}
