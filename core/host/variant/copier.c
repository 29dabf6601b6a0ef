// Handles are given out as instructions are first mentioned, so a forward reference needs no fixing
// up, and a constant or a line that no live code mentions costs nothing.
#include "core/host/variant/copier.h"

#include <string.h>

#include "core/host/ir/copy.h"

// Room for this much code is reserved at first, beside the declarations.
enum { FIRST_CODE_SIZE = 1024, SLOTS_PER_INSTRUCTION = 5 };

void copier_open(copier* c, heap* h, const variant_source* source) {
  const ir_module *code = source->code, *declarations = source->declarations;
  uint32_t insts = declarations->view.handle_bound + FIRST_CODE_SIZE;
  if (insts > code->view.handle_bound) insts = code->view.handle_bound;
  ir_module* ir = ir_create(h, code->grammar, insts, insts * SLOTS_PER_INSTRUCTION);
  ir_copy_header(declarations, ir);
  if (code->locations) ir_enable_locations(ir);
  *c = (copier){
      .ir = ir,
      .source = source,
      .code = {code, heap_zeroed(h, code->view.handle_bound, sizeof(spvp_inst))},
      .declarations = {declarations,
                       heap_zeroed(h, declarations->view.handle_bound, sizeof(spvp_inst))},
  };
}

static inline spvp_inst copy_of_declaration(copier* c, spvp_inst inst) {
  spvp_inst* copy = &c->declarations.copies[inst];
  if (!*copy && inst) *copy = copier_new_handle(c);
  return *copy;
}

spvp_inst copier_declared(copier* c, spvp_inst inst) {
  spvp_inst declared = declaration_of(c->source, inst);
  if (is_code(&c->code.ir->view, inst) || spvp_is_removed(&c->declarations.ir->view, declared))
    ir_fail(c->ir, "the code uses %%%u, which is not defined there", ir_id(c->code.ir, inst));
  return c->code.copies[inst] = copy_of_declaration(c, declared);
}

// All live code has its handles by now, so any other instruction is a declaration.
static spvp_inst first_copy_of(copier* c, const origin* from, spvp_inst inst) {
  return from == &c->code ? copier_declared(c, inst) : copy_of_declaration(c, inst);
}

static inline void put_reference(spvp_node* nodes, spvp_link* links, spvp_use use, spvp_inst user,
                                 spvp_inst value) {
  spvp_use next = nodes[value].first_use;
  nodes[value].first_use = use;
  links[use] = (spvp_link){user, next, 0};
  if (next) links[next].prev = use;
}

// Gives a copy its opcode and its slots, which the caller fills. It also makes room for a new
// handle for each of them, so that no array moves meanwhile. Returns the slot of the type.
static inline spvp_use start_inst(copier* c, spvp_inst copy, SpvOp opcode, uint32_t count) {
  ir_module* ir = c->ir;
  uint32_t hidden = ir_hidden_words(opcode);
  if (!ir_reserve(ir, 1 + count, 1 + count + hidden)) heap_exhausted(ir->heap);
  spvp_use slot = ir->slot_count;
  ir->slot_count += 1 + count + hidden;
  spvp_node* node = &ir->nodes[copy];
  node->opcode = (uint16_t)opcode;
  node->operand_count = (uint16_t)count;
  node->operands = slot + 1;
  for (spvp_use extra = slot + 1 + count; hidden--; extra++) {
    ir->words[extra] = 0;
    ir->links[extra] = (spvp_link){0};
    ir->kinds[extra] = OPERAND_LITERAL;
  }
  return slot;
}

// Turns the references in an instruction's slots into references to the copies, and links them.
static inline void map_and_link(copier* c, const origin* from, spvp_inst copy, spvp_use slot,
                                const uint32_t* old_words, const uint8_t* old_kinds,
                                uint32_t count) {
  spvp_node* nodes = c->ir->nodes;
  uint32_t* words = c->ir->words;
  spvp_link* links = c->ir->links;
  uint8_t* kinds = c->ir->kinds;
  const spvp_inst* copies = from->copies;
  for (uint32_t i = 0; i < count; i++, slot++) {
    uint32_t word = old_words[i];
    uint8_t kind = kinds[slot] = old_kinds[i];
    if (operand_is_id(kind) && word) {
      word = copies[word] ? copies[word] : first_copy_of(c, from, word);
      put_reference(nodes, links, slot, copy, word);
    } else {
      links[slot] = (spvp_link){operand_is_id(kind) ? copy : 0, 0, 0};
    }
    words[slot] = word;
  }
}

// Whether an operand is an attachment may depend on what it names, so these are linked at the end.
static void map_for_later(copier* c, const origin* from, spvp_inst copy, spvp_use slot,
                          const uint32_t* old_words, const uint8_t* old_kinds, uint32_t count) {
  uint32_t* words = c->ir->words + slot;
  uint8_t* kinds = c->ir->kinds + slot;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t word = old_words[i];
    uint8_t kind = kinds[i] = old_kinds[i];
    if (operand_is_id(kind) && word)
      word = from->copies[word] ? from->copies[word] : first_copy_of(c, from, word);
    words[i] = word;
  }
  vec_push(c->ir->heap, &c->attaching, copy);
}

static void fill(copier* c, const origin* from, spvp_inst original, spvp_inst copy) {
  ir_module* ir = c->ir;
  const ir_module* old = from->ir;
  const spvp_node* node = &old->nodes[original];
  uint32_t count = node->operand_count, flags = node->flags;
  const uint32_t* words = old->words + node->operands - 1;
  const uint8_t* kinds = old->kinds + node->operands - 1;
  spvp_use slot = start_inst(c, copy, node->opcode, count);
  ir->nodes[copy].flags = flags;
  ir->extras[copy].id = ir_id(old, original);
  if (node->opcode == SpvOpExtInstImport) ir->extras[copy].order = old->extras[original].order;
  if (flags & IR_ATTACHES) {
    map_for_later(c, from, copy, slot, words, kinds, 1 + count);
  } else {
    map_and_link(c, from, copy, slot, words, kinds, 1 + count);
  }
}

static spvp_inst copy_location(copier* c, const origin* from, spvp_inst location) {
  if (spvp_is_removed(&from->ir->view, location)) return 0;
  if (!from->copies[location]) {
    spvp_inst copy = from->copies[location] = copier_new_handle(c);
    fill(c, from, location, copy);
    ir_link_node(c->ir, copy, SPVP_LOCATIONS, 0);
  }
  return from->copies[location];
}

static void copy_locations(copier* c, const origin* from, spvp_inst original, spvp_inst copy) {
  ir_location old = from->ir->locations[original];
  spvp_inst line = copy_location(c, from, old.line);
  spvp_inst debug_line = copy_location(c, from, old.debug_line);
  spvp_inst scope = copy_location(c, from, old.scope);
  c->ir->locations[copy] = (ir_location){line, debug_line, scope};
}

static void copy_annotations(copier* c, spvp_inst original) {
  const spvp_module* m = &c->code.ir->view;
  spvp_foreach_attachment (m, original, use) {
    spvp_inst annotation = spvp_user(m, use);
    if (!annotates_code(m, annotation)) continue;
    spvp_inst copy = copier_new_handle(c);
    fill(c, &c->code, annotation, copy);
    vec_push(c->ir->heap, &c->annotations, spvp_parent(m, annotation));
    vec_push(c->ir->heap, &c->annotations, copy);
  }
}

static inline void copy_attached(copier* c, spvp_inst original, spvp_inst copy) {
  if (c->code.ir->attachments[original]) copy_annotations(c, original);
  if (c->code.ir->locations) copy_locations(c, &c->code, original, copy);
}

void copier_fill_code(copier* c, spvp_inst original, spvp_inst copy) {
  fill(c, &c->code, original, copy);
  copy_attached(c, original, copy);
}

void copier_fill_phi(copier* c, spvp_inst original, spvp_inst copy, spvp_span edges) {
  static const uint8_t TYPE_KIND[] = {OPERAND_TYPE_ID}, EDGE_KINDS[] = {OPERAND_ID, OPERAND_ID};
  const ir_module* old = c->code.ir;
  spvp_type type = spvp_type_of(&old->view, original);
  spvp_use slot = start_inst(c, copy, SpvOpPhi, edges.count);
  c->ir->nodes[copy].flags = old->nodes[original].flags;
  c->ir->extras[copy].id = ir_id(old, original);
  map_and_link(c, &c->code, copy, slot++, &type, TYPE_KIND, 1);
  for (uint32_t i = 0; i < edges.count; i += 2)
    map_and_link(c, &c->code, copy, slot + i, edges.items + i, EDGE_KINDS, 2);
  copy_attached(c, original, copy);
}

void copier_fill_plain(copier* c, spvp_inst copy, SpvOp opcode, spvp_inst operand) {
  ir_module* ir = c->ir;
  spvp_use slot = start_inst(c, copy, opcode, operand != 0);
  ir->words[slot] = 0;
  ir->links[slot] = (spvp_link){0};
  ir->kinds[slot] = OPERAND_LITERAL;
  if (operand) {
    ir->kinds[slot + 1] = OPERAND_ID;
    ir->words[slot + 1] = operand;
    put_reference(ir->nodes, ir->links, slot + 1, copy, operand);
  }
  ir->nodes[copy].flags = ir_classify(ir, copy, grammar_opcode(ir->grammar, opcode));
}

// Declarations

// The answer is the same whether or not the module holds the code too.
static bool is_needed_by_declaration(const spvp_module* m, spvp_inst constant) {
  spvp_foreach_user (m, constant, user) {
    if (spvp_is_global(m, user) && spvp_parent(m, user) != SPVP_LOCATIONS &&
        !annotates_code(m, user))
      return true;
  }
  spvp_foreach_attachment (m, constant, use) {
    if (spvp_parent(m, spvp_user(m, use)) == SPVP_GLOBALS) return true;
  }
  return false;
}

static inline bool is_spare_constant(const copier* c, spvp_inst inst) {
  const spvp_module* m = &c->declarations.ir->view;
  return spvp_is(m, inst, SPVP_CONSTANT) && !c->declarations.copies[inst] &&
         !spvp_is(m, inst, SPVP_EXPORTED) && !is_needed_by_declaration(m, inst);
}

static bool is_left_out(const copier* c, spvp_inst section, spvp_inst inst, bool keeps_constants) {
  const spvp_module* m = &c->declarations.ir->view;
  if (section == SPVP_GLOBALS) return !keeps_constants && is_spare_constant(c, inst);
  bool annotates =
      (section == SPVP_NAMES || section == SPVP_DECORATIONS) && spvp_is_reference(m, inst, 0);
  spvp_inst subject = annotates ? spvp_operand(m, inst, 0) : inst;
  // The writer drops the name of a location too.
  if (is_code(m, subject) || spvp_parent(m, subject) == SPVP_LOCATIONS) return true;
  return !keeps_constants && is_spare_constant(c, subject);
}

static spvp_inst copy_declaration(copier* c, spvp_inst original) {
  spvp_inst copy = copy_of_declaration(c, original);
  fill(c, &c->declarations, original, copy);
  if (c->declarations.ir->locations) copy_locations(c, &c->declarations, original, copy);
  return copy;
}

// The function's blocks are in it already.
static void finish_function(copier* c, spvp_function original, spvp_function copy) {
  ir_module* ir = c->ir;
  spvp_block entry = spvp_first(&ir->view, copy);
  spvp_foreach_parameter (&c->declarations.ir->view, original, parameter) {
    ir_link_node(ir, copy_declaration(c, parameter), copy, entry);
  }
  if (!ir_add_function(ir, copy)) heap_exhausted(ir->heap);
  spvp_foreach_block (&ir->view, copy, block) {
    ir->words[ir_hidden_slot(ir, block, IR_ROW_WORD)] = vec_last(&ir->functions).row_count++;
  }
}

ir_module* copier_finish(copier* c, bool keeps_constants) {
  ir_module* ir = c->ir;
  const spvp_module* m = &c->declarations.ir->view;
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_FUNCTIONS; section++) {
    for (spvp_inst inst = spvp_first(m, section); inst; inst = spvp_next(m, inst)) {
      if (is_left_out(c, section, inst, keeps_constants)) continue;
      spvp_inst copy = copy_declaration(c, inst);
      ir_link_node(ir, copy, section, 0);
      if (spvp_opcode(m, inst) == SpvOpFunction) finish_function(c, inst, copy);
    }
  }
  for (uint32_t i = 0; i < c->annotations.count; i += 2)
    ir_link_node(ir, c->annotations.items[i + 1], c->annotations.items[i], 0);
  spvp_foreach (c->attaching, inst) ir_link_operands(ir, inst);
  vec_free(ir->heap, &c->annotations);
  vec_free(ir->heap, &c->attaching);
  heap_free(ir->heap, c->code.copies);
  return ir;
}
