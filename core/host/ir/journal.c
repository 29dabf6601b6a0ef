// The edit primitives and their undoing. Each primitive first appends an entry that says how to
// undo it, and then changes the arrays. For example, spvp_replace(m, %copy, %x) turns
//
//   %copy = OpCopyObject %int %x             into
//   %sum  = OpIAdd %int %copy %one                  %sum = OpIAdd %int %x %one
//
// and leaves two entries:
//
//   JOURNAL_OPERAND  %sum   the operand's slot, its old word %copy, and its old place among the
//   uses JOURNAL_REMOVE   %copy  the block that it was in
//
// Nothing is erased: %copy keeps its operands, and still names %sum as its next instruction.
// Undoing runs newest first, so the neighbours that an unlinked instruction or use remembers are
// adjacent again when its turn comes, and it goes back between them (Knuth, "Dancing links").
//
// Each change, done or undone, also advances the clock and stamps the function with it. That is how
// cached analyses learn that they are stale.
#include "core/host/ir/journal.h"

#include <string.h>

#include "core/host/ir/block_flag.h"

enum { KEPT_FLAGS = 0x00FF0000 | IR_BLOCK | IR_DEBUG_RECORD | IR_REQUESTED };

__attribute__((cold)) static bool grow(ir_module* ir) {
  ir_journal* j = ir->journal;
  size_t capacity = 2 * (size_t)j->capacity + 512;
  journal_entry* entries =
      capacity >> 31 ? NULL : heap_try_resize(ir->heap, j->entries, capacity * sizeof *entries);
  if (!entries) {
    ir_fail_memory(ir);
    return false;
  }
  j->entries = entries;
  j->capacity = (uint32_t)capacity;
  return true;
}

static inline bool record(ir_module* ir, journal_entry entry) {
  ir_journal* j = ir->journal;
  IR_ASSERT(ir, j->is_open || ir->view.failed, "a transaction is open during an edit");
  if (ir->view.failed || (j->count == j->capacity && !grow(ir))) return false;
  j->entries[j->count++] = entry;
  return true;
}

static bool is_merge(const spvp_node* node) {
  return node->opcode == SpvOpSelectionMerge || node->opcode == SpvOpLoopMerge;
}

static bool shapes_cfg(const spvp_node* node) {
  return node->flags & SPVP_TERMINATOR || is_merge(node) || node->opcode == SpvOpLabel;
}

typedef enum change { CHANGE_OPERAND, CHANGE_SHAPE, CHANGE_PLACE } change;

// Types, constants, names and locations come and go without changing what any function means.
static void touch_global(ir_module* ir, spvp_inst inst, change what) {
  spvp_inst section = ir->nodes[inst].parent;
  if (section == SPVP_DECORATIONS) {
    spvp_inst target = spvp_operand(&ir->view, inst, 0);
    ir_function* function = ir_function_of(ir, target);
    if (function->handle) {
      function->body_epoch = ir->clock;
    } else if (ir->nodes[target].parent) {
      ir->globals_epoch = ir->clock;
    }
  } else if (section == SPVP_GLOBALS && what != CHANGE_PLACE) {
    ir->globals_epoch = ir->clock;
    ir->journal->globals_disordered = true;
  } else if (section <= SPVP_EXECUTION_MODES) {
    ir->globals_epoch = ir->clock;
  }
}

static inline void touch_function(ir_module* ir, ir_function* function, const spvp_node* node,
                                  change what) {
  function->body_epoch = ir->clock;
  if (what == CHANGE_OPERAND || node->flags & IR_DEBUG_RECORD) return;
  bool ends_block = what == CHANGE_PLACE && (!node->next || is_merge(&ir->nodes[node->prev]));
  if (shapes_cfg(node) || ends_block) function->cfg_epoch = ir->clock;
}

static void touch_elsewhere(ir_module* ir, spvp_inst inst, change what) {
  const spvp_node* node = &ir->nodes[inst];
  if (node->parent < IR_FIRST_HANDLE && node->opcode != SpvOpFunction) {
    touch_global(ir, inst, what);
  } else {
    touch_function(ir, ir_function_of(ir, inst), node, what);
  }
}

// Advances the epochs for an instruction in its present place, which is mostly a block.
static inline __attribute__((always_inline)) void touch(ir_module* ir, spvp_inst inst,
                                                        change what) {
  const spvp_node* node = &ir->nodes[inst];
  if (!node->parent) return;
  ir->clock++;
  const spvp_node* block = &ir->nodes[node->parent];
  if (block->opcode == SpvOpLabel && block->parent) {
    touch_function(ir, &ir->functions.items[ir_row(ir, block->parent)], node, what);
  } else {
    touch_elsewhere(ir, inst, what);
  }
}

static void touch_operand(ir_module* ir, spvp_inst inst, uint32_t slot) {
  uint32_t index = slot - ir->nodes[inst].operands;
  bool is_condition = index == 0 && ir->nodes[inst].opcode != SpvOpBranch &&
                      ir->nodes[inst].flags & SPVP_TERMINATOR;
  touch(ir, inst, is_condition ? CHANGE_OPERAND : CHANGE_SHAPE);
}

static inline void unlink_operands(ir_module* ir, spvp_inst inst) {
  uint32_t first = ir->nodes[inst].operands - 1;
  for (uint32_t use = first + ir->nodes[inst].operand_count + 1; use-- > first;) {
    if (ir->links[use].user) ir_unlink_use(ir, use);
  }
}

static void relink_operands(ir_module* ir, spvp_inst inst) {
  uint32_t end = ir->nodes[inst].operands + ir->nodes[inst].operand_count;
  for (uint32_t use = ir->nodes[inst].operands - 1; use < end; use++) {
    if (ir->links[use].user) ir_link_use(ir, use, ir->links[use].prev & ~IR_USE_ENDED);
  }
}

static inline void link_node(ir_module* ir, spvp_inst inst, spvp_inst parent, spvp_inst before) {
  ir_link_node(ir, inst, parent, before);
  if (ir->nodes[parent].opcode == SpvOpLabel) ir->extras[parent].order = 0;
  touch(ir, inst, CHANGE_PLACE);
}

static inline void unlink_node(ir_module* ir, spvp_inst inst) {
  touch(ir, inst, CHANGE_PLACE);
  ir_unlink_node(ir, inst);
}

spvp_inst journal_new(ir_module* ir, uint32_t count) {
  if (!ir_reserve(ir, count, 0)) return 0;
  journal_entry entry = {JOURNAL_NEW, ir->view.handle_bound, 0, 0, 0};
  return record(ir, entry) ? ir_add_blanks(ir, count) : 0;
}

__attribute__((cold)) static bool accept_odd_handle(ir_module* ir, SpvOp opcode, uint32_t word) {
  if (!ir_is_handle(ir, word)) {
    ir_fail(ir, "an operand of %s must be a handle, but %u is none",
            grammar_opcode_name(ir->grammar, opcode), word);
    return false;
  }
  ir->journal->needs_review = true;
  return record(ir, (journal_entry){JOURNAL_DANGLING, word, 0, 0, 0});
}

static inline bool accept_handle(ir_module* ir, SpvOp opcode, uint32_t word) {
  if (word >= ir->view.handle_bound) return accept_odd_handle(ir, opcode, word);
  ir->journal->flags_met |= ir->nodes[word].flags;
  return ir->nodes[word].parent || !word || accept_odd_handle(ir, opcode, word);
}

static bool classify_operands(ir_module* ir, const ir_shape* shape, const uint32_t* words,
                              uint8_t* kinds) {
  const spvp_module* m = &ir->view;
  SpvOp opcode = shape->opcode;
  uint32_t count = shape->words.count;
  if (shape->kinds_slot) {
    memcpy(kinds, ir->kinds + shape->kinds_slot, count);
    return true;
  }
  operand_list list = {opcode, words, count, 0, EXT_SET_NONE};
  spvp_inst subject = count && list.words[0] < m->handle_bound ? list.words[0] : 0;
  if (opcode == SpvOpSwitch || opcode == SpvOpConstant || opcode == SpvOpSpecConstant) {
    spvp_type type = opcode == SpvOpSwitch ? spvp_type_of(m, subject) : shape->type;
    list.number_words = (spvp_width(m, type) + 31) / 32;
  } else if (opcode_is_ext_inst(opcode)) {
    list.set = ir_ext_set(ir, subject);
  }
  operand_verdict verdict = operands_walk(ir->grammar, &list, kinds);
  if (verdict.fault == OPERANDS_OK) return true;
  char fault[OPERAND_FAULT_SIZE];
  operands_explain(ir->grammar, &list, verdict, fault);
  ir_fail(ir, "%s %s", grammar_opcode_name(ir->grammar, opcode), fault);
  return false;
}

static const grammar_entry* accept_opcode(ir_module* ir, const ir_shape* shape) {
  const grammar_entry* op = grammar_opcode(ir->grammar, shape->opcode);
  const char* fault = NULL;
  if (!op) {
    ir_fail(ir, "opcode %u is unknown", shape->opcode);
  } else if (op->has_type != (shape->type != 0)) {
    fault = op->has_type ? "needs a result type" : "takes no result type";
  } else if (shape->words.count + 1 + op->has_type + op->has_result > UINT16_MAX) {
    fault = "has more words than an instruction can hold";
  }
  if (fault) ir_fail(ir, "%s %s", grammar_name(ir->grammar, op), fault);
  return ir->view.failed ? NULL : op;
}

// Writes a shape to the free slots, without claiming them. Returns its operand index, or 0.
static uint32_t draft(ir_module* ir, const ir_shape* shape, const grammar_entry* op) {
  uint32_t count = shape->words.count;
  uintptr_t offset = (uintptr_t)shape->words.items - (uintptr_t)ir->words;
  bool is_inside = offset < ir->slot_count * sizeof *ir->words;
  if (!ir_reserve(ir, 0, 1 + count + IR_HIDDEN_WORDS)) return 0;
  const uint32_t* words = is_inside ? ir->words + offset / sizeof *words : shape->words.items;
  uint32_t first = ir->slot_count + 1;
  ir->words[first - 1] = shape->type;
  ir->kinds[first - 1] = shape->type ? OPERAND_TYPE_ID : OPERAND_LITERAL;
  if (!accept_handle(ir, shape->opcode, shape->type)) return 0;
  bool is_plain = operands_are_plain(op, count);
  if (!is_plain && !classify_operands(ir, shape, words, ir->kinds + first)) return 0;
  for (uint32_t i = 0; i < count; i++) {
    if (is_plain) ir->kinds[first + i] = i < op->plain_ids ? OPERAND_ID : OPERAND_LITERAL;
    ir->words[first + i] = words[i];
    if (operand_is_id(ir->kinds[first + i]) && !accept_handle(ir, shape->opcode, words[i]))
      return 0;
  }
  return first;
}

// Setting or freezing a specialisation constant gives it no new global to wait for.
static inline bool only_sets_scalar(const ir_module* ir, spvp_inst inst, const ir_shape* shape) {
  SpvOp old = ir->nodes[inst].opcode, next = shape->opcode;
  return old >= SpvOpSpecConstantTrue && old <= SpvOpSpecConstantOp &&
         ((next >= SpvOpConstantTrue && next <= SpvOpConstant) ||
          (next >= SpvOpSpecConstantTrue && next <= SpvOpSpecConstant)) &&
         shape->type == spvp_type_of(&ir->view, inst);
}

bool journal_shape(ir_module* ir, spvp_inst inst, const ir_shape* shape) {
  const grammar_entry* op = accept_opcode(ir, shape);
  uint32_t first = op ? draft(ir, shape, op) : 0;
  if (!first) return false;
  spvp_node* node = &ir->nodes[inst];
  uint32_t head = (uint32_t)node->operand_count << 16 | node->opcode;
  if (!record(ir, (journal_entry){JOURNAL_SHAPE, inst, node->operands, head, node->flags})) {
    return false;
  }
  bool keeps_order = only_sets_scalar(ir, inst, shape) && !ir->journal->globals_disordered;
  if (node->parent) {
    unlink_operands(ir, inst);
    touch(ir, inst, CHANGE_SHAPE);
  }
  node->opcode = (uint16_t)shape->opcode;
  node->operand_count = (uint16_t)shape->words.count;
  node->operands = first;
  ir->slot_count = first + node->operand_count;
  for (uint32_t i = ir_hidden_words(shape->opcode); i--; ir->slot_count++) {
    ir->words[ir->slot_count] = 0;
    ir->links[ir->slot_count] = (spvp_link){0};
  }
  if (shape->opcode == SpvOpExtInstImport) {
    const char* name = spvp_string(&ir->view, inst, 0);
    ir->extras[inst].order = grammar_ext_set_named(ir->grammar, name, strlen(name));
  }
  node->flags = (node->flags & KEPT_FLAGS) | shape->host_flags | ir_classify(ir, inst, op);
  ir->has_sampled_images |= node->opcode == SpvOpSampledImage;
  if (node->flags & SPVP_ASSERTS) node->flags |= SPVP_ANCHORED;
  ir->journal->flags_met |= node->flags;
  ir_link_operands(ir, inst);
  touch(ir, inst, CHANGE_SHAPE);
  if (keeps_order) ir->journal->globals_disordered = false;
  return shape->opcode != SpvOpFunction || ir_add_function(ir, inst);
}

static void undo_shape(ir_module* ir, const journal_entry* entry) {
  spvp_node* node = &ir->nodes[entry->inst];
  touch(ir, entry->inst, CHANGE_SHAPE);
  unlink_operands(ir, entry->inst);
  if (vec_last(&ir->functions).handle == entry->inst) ir->functions.count--;
  ir->slot_count = node->operands - 1;
  node->operands = entry->a;
  node->opcode = (uint16_t)entry->b;
  node->operand_count = (uint16_t)(entry->b >> 16);
  node->flags = entry->c;
  if (node->parent) relink_operands(ir, entry->inst);
  touch(ir, entry->inst, CHANGE_SHAPE);
}

void journal_attach(ir_module* ir, spvp_inst inst, spvp_inst parent, spvp_inst before) {
  const spvp_node* node = &ir->nodes[inst];
  IR_ASSERT(ir,
            ir->view.failed || (!node->parent && (!before || ir->nodes[before].parent == parent)),
            "an instruction is attached once, and next to a child of its new parent");
  if (!record(ir, (journal_entry){JOURNAL_ATTACH, inst, node->prev, node->next, 0})) return;
  link_node(ir, inst, parent, before);
  if (parent == SPVP_GLOBALS && (before || node->first_use)) ir->journal->globals_disordered = true;
}

void journal_detach(ir_module* ir, spvp_inst inst) {
  IR_ASSERT(ir, ir->nodes[inst].parent || ir->view.failed,
            "only an attached instruction is detached");
  journal_entry entry = {JOURNAL_DETACH, inst, ir->nodes[inst].parent, 0, 0};
  if (record(ir, entry)) unlink_node(ir, inst);
}

void journal_remove(ir_module* ir, spvp_inst inst) {
  IR_ASSERT(ir, ir->nodes[inst].parent || ir->view.failed, "an instruction is removed only once");
  if (!record(ir, (journal_entry){JOURNAL_REMOVE, inst, ir->nodes[inst].parent, 0, 0})) return;
  unlink_node(ir, inst);
  unlink_operands(ir, inst);
  ir->journal->needs_review |= ir->nodes[inst].first_use != 0;
}

static inline void put_operand(ir_module* ir, spvp_inst inst, uint32_t slot, uint32_t word,
                               spvp_use prev) {
  // A decoration that changes its target concerns both.
  if (ir->nodes[inst].parent == SPVP_DECORATIONS) touch_operand(ir, inst, slot);
  if (ir->links[slot].user) ir_unlink_use(ir, slot);
  ir->words[slot] = word;
  if (ir->links[slot].user) ir_link_use(ir, slot, prev);
  touch_operand(ir, inst, slot);
}

void journal_set_operand(ir_module* ir, spvp_inst inst, uint32_t slot, uint32_t word) {
  IR_ASSERT(ir, slot + 1 - ir->nodes[inst].operands <= ir->nodes[inst].operand_count,
            "an operand's slot belongs to its instruction");
  if (ir->links[slot].user && !accept_handle(ir, spvp_opcode(&ir->view, inst), word)) return;
  ir->journal->flags_met |= ir->nodes[inst].flags;
  journal_entry entry = {JOURNAL_OPERAND, inst, slot, ir->words[slot], ir->links[slot].prev};
  if (record(ir, entry)) put_operand(ir, inst, slot, word, 0);
}

void journal_set_hidden(ir_module* ir, spvp_inst inst, uint32_t which, uint32_t word) {
  uint32_t slot = ir_hidden_slot(ir, inst, which);
  journal_entry entry = {JOURNAL_HIDDEN, inst, slot, ir->words[slot], 0};
  ir->journal->needs_review |= which == IR_PARKED_WORD;
  if (record(ir, entry)) ir->words[slot] = word;
}

void journal_set_flags(ir_module* ir, spvp_inst inst, uint32_t flags) {
  journal_entry entry = {JOURNAL_FLAGS, inst, ir->nodes[inst].flags, 0, 0};
  if (flags != entry.a && record(ir, entry)) ir->nodes[inst].flags = flags;
  ir_note_flags(ir, inst);
}

void journal_set_id(ir_module* ir, spvp_inst inst, uint32_t id) {
  journal_entry entry = {JOURNAL_ID, inst, ir->extras[inst].id, 0, 0};
  if (id != entry.a && record(ir, entry)) ir->extras[inst].id = id;
}

void journal_set_scope(ir_module* ir, spvp_inst inst, spvp_inst scope) {
  journal_entry entry = {JOURNAL_SCOPE, inst, ir->locations[inst].scope, 0, 0};
  if (scope != entry.a && record(ir, entry)) ir->locations[inst].scope = scope;
}

static void put_version(ir_module* ir, uint32_t version) {
  ir->view.version = version;
  ir->globals_epoch = ++ir->clock;
}

void journal_set_version(ir_module* ir, uint32_t version) {
  if (record(ir, (journal_entry){JOURNAL_VERSION, 0, ir->view.version, 0, 0}))
    put_version(ir, version);
}

static void undo(ir_module* ir, const journal_entry* entry) {
  spvp_inst inst = entry->inst;
  switch (entry->kind) {
    case JOURNAL_NEW:
      ir->view.handle_bound = inst;
      if (inst < ir->never_undone_bound) ir->never_undone_bound = inst;
      break;
    case JOURNAL_SHAPE:
      undo_shape(ir, entry);
      break;
    case JOURNAL_ATTACH:
      unlink_node(ir, inst);
      ir->nodes[inst].prev = entry->a;
      ir->nodes[inst].next = entry->b;
      break;
    case JOURNAL_REMOVE:
      relink_operands(ir, inst);
      link_node(ir, inst, entry->a, ir->nodes[inst].next);
      break;
    case JOURNAL_DETACH:
      link_node(ir, inst, entry->a, ir->nodes[inst].next);
      break;
    case JOURNAL_OPERAND:
      put_operand(ir, inst, entry->a, entry->b, entry->c);
      break;
    case JOURNAL_HIDDEN:
      ir->words[entry->a] = entry->b;
      break;
    case JOURNAL_FLAGS:
      ir->nodes[inst].flags = entry->a;
      break;
    case JOURNAL_ID:
      ir->extras[inst].id = entry->a;
      break;
    case JOURNAL_SCOPE:
      ir->locations[inst].scope = entry->a;
      break;
    case JOURNAL_VERSION:
      put_version(ir, entry->a);
      break;
    case JOURNAL_DANGLING:
      break;
  }
}

void journal_undo(ir_module* ir, uint32_t savepoint) {
  ir_journal* j = ir->journal;
  while (j->count > savepoint) {
    const journal_entry* entry = &j->entries[--j->count];
    undo(ir, entry);
    // The interner may have been rebuilt while this global was gone or different.
    if (entry->kind != JOURNAL_NEW && ir->nodes[entry->inst].parent == SPVP_GLOBALS) {
      ir->interner.valid = false;
    }
    j->undo_epoch = ++ir->clock;
  }
}

bool journal_undo_copy(ir_module* ir, ir_module* before) {
  size_t size = ir->functions.count * sizeof(ir_function);
  ir_function* functions = heap_try_resize(ir->heap, NULL, size);
  bool copied = functions && ir_copy_arrays(ir, before);
  if (copied) {
    ir_journal journal = *ir->journal;
    before->journal = &journal;
    before->functions.items = memcpy(functions, ir->functions.items, size);
    journal_undo(before, 0);
    before->journal = NULL;
    before->functions.items = NULL;
  } else {
    ir_fail_memory(ir);
  }
  heap_free(ir->heap, functions);
  return copied;
}
