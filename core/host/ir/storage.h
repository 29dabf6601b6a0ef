// Unjournalled access to the arrays, for the journal and for reading a module in.
#ifndef CORE_HOST_IR_STORAGE_H
#define CORE_HOST_IR_STORAGE_H

#include "core/host/ir/module.h"

#define IR_USE_ENDED 0x80000000U

// Words that follow the operands of a label or function: its row, and for a label the removed
// instruction that holds debug records until the block has a last instruction again.
enum { IR_ROW_WORD, IR_PARKED_WORD, IR_HIDDEN_WORDS };

static inline uint32_t ir_hidden_words(uint32_t opcode) {
  return opcode == SpvOpLabel || opcode == SpvOpFunction ? IR_HIDDEN_WORDS : 0;
}

static inline uint32_t ir_hidden_slot(const ir_module* ir, spvp_inst inst, uint32_t which) {
  return ir->nodes[inst].operands + ir->nodes[inst].operand_count + which;
}

// False, with the transaction failed, if there is no memory for that many more.
bool ir_grow(ir_module* ir, uint32_t insts, size_t slots);

static inline bool ir_reserve(ir_module* ir, uint32_t insts, size_t slots) {
  return ((size_t)ir->view.handle_bound + insts <= ir->node_capacity &&
          ir->slot_count + slots < ir->slot_capacity) ||
         ir_grow(ir, insts, slots);
}

// Adds reserved instructions that read like handle 0, and returns the first.
spvp_inst ir_add_blanks(ir_module* ir, uint32_t count);
// Gives a function its record. False if there is no memory.
bool ir_add_function(ir_module* ir, spvp_function function);
// Needs a heap_guard.
void ir_enable_locations(ir_module* ir);

// Gives `copy` arrays of its own, with the same contents and capacities. False without memory.
bool ir_copy_arrays(const ir_module* ir, ir_module* copy);
void ir_free_arrays(ir_module* ir);
// Moves the arrays and spoils the old ones, to expose a pointer that was kept across an edit.
void ir_relocate(ir_module* ir);

// The flags that follow from an instruction's opcode and operands.
uint32_t ir_classify(const ir_module* ir, spvp_inst inst, const grammar_entry* op);
// The flags that a member of SPVP_DECORATIONS gives its target.
uint32_t ir_decoration_flags(const ir_module* ir, spvp_inst decoration);
bool ir_is_attachment(const ir_module* ir, spvp_use use);

static inline spvp_use* ir_use_head(ir_module* ir, spvp_use use) {
  spvp_inst value = ir->words[use];
  bool attaches = ir->nodes[ir->links[use].user].flags & IR_ATTACHES && ir_is_attachment(ir, use);
  return attaches ? &ir->attachments[value] : &ir->nodes[value].first_use;
}

// Puts a slot that has its word and user into its value's list, after `prev` or else first.
static inline void ir_link_use(ir_module* ir, spvp_use use, spvp_use prev) {
  spvp_link* link = &ir->links[use];
  link->prev = prev;
  link->next = 0;
  if (!ir->words[use]) return;
  spvp_use* before = prev ? &ir->links[prev].next : ir_use_head(ir, use);
  link->next = *before;
  if (*before) ir->links[*before].prev = use;
  *before = use;
}

// The slot keeps its neighbours, for a loop that is about to reach it and for undoing.
static inline void ir_unlink_use(ir_module* ir, spvp_use use) {
  spvp_link* link = &ir->links[use];
  spvp_inst value = ir->words[use];
  if (!value) return;
  if (link->prev) {
    ir->links[link->prev].next = link->next;
  } else if (ir->nodes[value].first_use == use) {
    ir->nodes[value].first_use = link->next;
  } else {
    ir->attachments[value] = link->next;
  }
  if (link->next) ir->links[link->next].prev = link->prev;
  link->prev |= IR_USE_ENDED;
}

// Links each operand that `kinds` calls an id, and the type.
static inline void ir_link_operands(ir_module* ir, spvp_inst inst) {
  uint32_t end = ir->nodes[inst].operands + ir->nodes[inst].operand_count;
  for (spvp_use use = ir->nodes[inst].operands - 1; use < end; use++) {
    spvp_link link = {operand_is_id(ir->kinds[use]) ? inst : 0, 0, 0};
    ir->links[use] = link;
    if (link.user) ir_link_use(ir, use, 0);
  }
}

static inline void ir_link_node(ir_module* ir, spvp_inst inst, spvp_inst parent, spvp_inst before) {
  spvp_node* nodes = ir->nodes;
  spvp_inst first = nodes[parent].first_child;
  spvp_inst successor = before ? before : first;
  nodes[inst].parent = parent;
  nodes[inst].next = before;
  nodes[inst].prev = first ? nodes[successor].prev : inst;
  *(before == first ? &nodes[parent].first_child : &nodes[nodes[inst].prev].next) = inst;
  if (first) nodes[successor].prev = inst;
}

// The instruction keeps its neighbours, for a loop that is about to reach it and for undoing.
static inline void ir_unlink_node(ir_module* ir, spvp_inst inst) {
  spvp_node* nodes = ir->nodes;
  spvp_node* node = &nodes[inst];
  spvp_inst first = nodes[node->parent].first_child;
  *(inst == first ? &nodes[node->parent].first_child : &nodes[node->prev].next) = node->next;
  nodes[node->next ? node->next : first].prev = node->prev;
  node->parent = 0;
}

#endif
