// Builds the IR in one pass over the flat list.
#include "core/codec/lift.h"

#include <string.h>

#include "core/ir/debug_opcodes.h"
#include "core/ir/storage.h"
#include "core/support/hash_map.h"

typedef struct lifter {
  const binary* b;
  ir_module* ir;
  diag_sink* sink;
  spvp_function function;
  spvp_block block;
  bool past_globals, has_groups;
  ir_location location;
  spvp_inst holder;  // of the debug records that wait for the next instruction
} lifter;

static bool refuse(lifter* l, const binary_inst* inst, const char* fault) {
  diag_report(l->sink, DIAG_ERROR, binary_place(l->b, inst), "%s at word %u %s",
              grammar_opcode_name(l->b->grammar, inst->opcode), inst->offset, fault);
  return false;
}

// Copies of what the inner loop needs. A store of a kind may alias anything, and would otherwise
// reload every one of them.
typedef struct arrays {
  const binary* b;
  const uint32_t *input, *definitions;
  const uint8_t* input_kinds;
  uint32_t dense_ids;
  spvp_node* nodes;
  uint32_t* words;
  spvp_link* links;
  uint8_t* kinds;
} arrays;

static inline spvp_inst handle_of(const arrays* a, uint32_t id) {
  uint32_t at = __builtin_expect(id < a->dense_ids, 1)
                    ? a->definitions[id]
                    : hash_map_get(&a->b->sparse_definitions, id);
  return at ? IR_FIRST_HANDLE - 1 + at : 0;
}

// Puts a slot first in its value's list of uses. False if nothing defines the id.
static inline bool put_reference(const arrays* a, spvp_inst inst, spvp_use use, uint32_t id) {
  spvp_inst value = handle_of(a, id);
  if (!value) return false;
  spvp_use next = a->nodes[value].first_use;
  a->words[use] = value;
  a->links[use] = (spvp_link){inst, next, 0};
  // Slot 0 takes this when the list was empty, which spares a branch. It is cleared at the end.
  a->links[next].prev = use;
  a->nodes[value].first_use = use;
  return true;
}

static inline void put_literal(const arrays* a, spvp_use slot, uint32_t word) {
  a->words[slot] = word;
  a->links[slot] = (spvp_link){0};
}

// Copies an instruction's opcode, type and operands, with handles for ids, and links all as uses.
static inline bool read_operands(lifter* l, const arrays* a, const binary_inst* source,
                                 const grammar_entry* op, spvp_inst inst) {
  ir_module* ir = l->ir;
  const binary_inst head = *source;
  bool has_type = op->has_type, has_result = op->has_result, defined = true;
  uint32_t at = head.offset + 1U + has_type + has_result;
  uint32_t end = head.offset + head.word_count;
  spvp_use slot = ir->slot_count;
  spvp_node* node = &a->nodes[inst];
  node->opcode = head.opcode;
  node->operand_count = (uint16_t)(end - at);
  node->operands = slot + 1;
  ir->extras[inst].id = head.result;
  a->kinds[slot] = has_type ? OPERAND_TYPE_ID : OPERAND_LITERAL;
  if (has_type) {
    defined = put_reference(a, inst, slot, head.type);
  } else {
    put_literal(a, slot, 0);
  }
  for (slot++; at < end; at++, slot++) {
    uint8_t kind = a->kinds[slot] = a->input_kinds[at];
    if (operand_is_id(kind)) {
      defined &= put_reference(a, inst, slot, a->input[at]);
    } else {
      put_literal(a, slot, a->input[at]);
    }
  }
  for (uint32_t i = ir_hidden_words(head.opcode); i--;) put_literal(a, slot++, 0);
  ir->slot_count = slot;
  if (has_result && handle_of(a, head.result) != inst) {
    return refuse(l, source, "defines an id that is zero or already defined");
  }
  if (has_result && head.result >= a->b->bound) {
    return refuse(l, source, "defines an id beyond the module's bound");
  }
  return defined || refuse(l, source, "uses an id that nothing defines");
}

// Moves those of an instruction's operands that are attachments to the other list.
static void relink_attachments(ir_module* ir, spvp_inst inst) {
  const spvp_node* node = &ir->nodes[inst];
  for (spvp_use use = node->operands; use < node->operands + node->operand_count; use++) {
    if (!ir->links[use].user || !ir_is_attachment(ir, use)) continue;
    ir_unlink_use(ir, use);
    ir_link_use(ir, use, 0);
  }
}

static spvp_inst section_of(const lifter* l, const grammar_entry* op) {
  switch (op->value) {
    case SpvOpCapability:
    case SpvOpConditionalCapabilityINTEL:
      return SPVP_CAPABILITIES;
    case SpvOpExtension:
    case SpvOpConditionalExtensionINTEL:
      return SPVP_EXTENSIONS;
    case SpvOpExtInstImport:
      return SPVP_IMPORTS;
    case SpvOpMemoryModel:
    case SpvOpSamplerImageAddressingModeNV:
      return SPVP_MEMORY_MODEL;
    case SpvOpEntryPoint:
    case SpvOpConditionalEntryPointINTEL:
      return SPVP_ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
      return SPVP_EXECUTION_MODES;
    case SpvOpName:
    case SpvOpMemberName:
      return SPVP_NAMES;
    case SpvOpModuleProcessed:
      return SPVP_PROCESSES;
    default:
      if (op->op_class == CLASS_Debug) return SPVP_SOURCES;
      if (op->op_class == CLASS_Annotation) return SPVP_DECORATIONS;
      return l->past_globals || op->op_class == CLASS_Graph ? SPVP_FUNCTIONS : SPVP_GLOBALS;
  }
}

// A later version of a debug set may add operands, and a location cannot keep code alive.
static bool names_only_globals(const spvp_module* m, spvp_inst inst, const uint8_t* kinds) {
  for (uint32_t i = 0; i < spvp_operand_count(m, inst); i++) {
    if (operand_is_id(kinds[i]) && !spvp_is_global(m, spvp_operand(m, inst, i))) return false;
  }
  return true;
}

// The member of the current location that a line or scope instruction sets, or NULL.
static spvp_inst* location_set_by(lifter* l, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(&l->ir->view, inst);
  if (opcode == SpvOpLine || opcode == SpvOpNoLine) return &l->location.line;
  debug_opcode debug = l->function ? ir_debug_opcode(l->ir, inst) : NOT_DEBUG;
  if (debug == NOT_DEBUG || !names_only_globals(&l->ir->view, inst, ir_kinds(l->ir, inst))) {
    return NULL;
  }
  if (debug == DEBUG_SCOPE || debug == DEBUG_NO_SCOPE) return &l->location.scope;
  return debug == DEBUG_LINE || debug == DEBUG_NO_LINE ? &l->location.debug_line : NULL;
}

static bool is_record(const lifter* l, spvp_inst inst) {
  debug_opcode debug = l->function ? ir_debug_opcode(l->ir, inst) : NOT_DEBUG;
  return debug == DEBUG_DECLARE || debug == DEBUG_VALUE || debug == DEBUG_FUNCTION_DEFINITION;
}

// Gives the waiting records to an instruction. Those that end a block go to its last instruction,
// and those before a function's first label wait on.
static void hand_over_records(lifter* l, spvp_inst heir) {
  if (!heir) return;
  if (spvp_first(&l->ir->view, heir) && heir == l->block) heir = spvp_last(&l->ir->view, heir);
  spvp_foreach_in (&l->ir->view, l->holder, record) {
    ir_unlink_node(l->ir, record);
    ir_link_node(l->ir, record, heir, 0);
  }
}

// Where an instruction goes; 0 if nowhere.
static spvp_inst parent_for(lifter* l, const grammar_entry* op, spvp_inst inst) {
  ir_module* ir = l->ir;
  switch (op->value) {
    case SpvOpFunction:
      if (l->function) return 0;
      if (!ir_add_function(ir, inst)) heap_exhausted(ir->heap);
      l->function = inst;
      l->past_globals = true;
      return SPVP_FUNCTIONS;
    case SpvOpFunctionParameter:
      return l->block ? 0 : l->function;
    case SpvOpLabel:
      if (!l->function) return 0;
      hand_over_records(l, l->block);
      ir->words[ir_hidden_slot(ir, inst, IR_ROW_WORD)] = vec_last(&ir->functions).row_count++;
      l->block = inst;
      return l->function;
    default:
      break;
  }
  if (l->function) return l->block;
  spvp_inst section = section_of(l, op);
  // A graph's constants stand among the globals, and the graphs themselves after them.
  if (op->value == SpvOpGraphConstantARM && !l->past_globals) return SPVP_GLOBALS;
  l->past_globals |= section == SPVP_FUNCTIONS;
  return section;
}

static bool is_group(const ir_module* ir, spvp_inst inst) {
  return ir->nodes[inst].opcode == SpvOpDecorationGroup;
}

static bool end_function(lifter* l, const binary_inst* source) {
  if (!l->function) return refuse(l, source, "ends no function");
  hand_over_records(l, l->block);
  l->function = l->block = 0;
  l->location = (ir_location){0};
  return true;
}

// Whether an instruction in a block is no more than that: it is no location, record or boundary.
static inline bool is_plain_code(SpvOp opcode, uint32_t flags) {
  return opcode > SpvOpFunctionEnd && opcode != SpvOpLabel && opcode != SpvOpNoLine &&
         !(flags & (IR_ATTACHES | SPVP_DEBUG_INFO));
}

static inline bool lift_inst(lifter* l, const arrays* a, const binary_inst* source,
                             spvp_inst inst) {
  ir_module* ir = l->ir;
  if (source->opcode == SpvOpFunctionEnd) return end_function(l, source);
  const grammar_entry* op = grammar_opcode(l->b->grammar, source->opcode);
  if (!op) return refuse(l, source, "is unknown");
  if (!read_operands(l, a, source, op, inst)) return false;
  if (op->value == SpvOpExtInstImport) ir->extras[inst].order = binary_import(l->b, source->result);
  l->has_groups |= op->value == SpvOpDecorationGroup;
  uint32_t flags = ir->nodes[inst].flags = ir_classify(ir, inst, op);

  spvp_inst parent = l->block;
  spvp_inst* location = NULL;
  if (parent && is_plain_code(source->opcode, flags)) {
    if (a->nodes[l->holder].first_child) hand_over_records(l, inst);
  } else if ((location = location_set_by(l, inst))) {
    ir_enable_locations(ir);
    *location = inst;
    parent = SPVP_LOCATIONS;
  } else if (is_record(l, inst)) {
    ir->nodes[inst].flags |= IR_DEBUG_RECORD;
    ir->has_debug_records = true;
    parent = l->holder;
  } else if (!(parent = parent_for(l, op, inst))) {
    return refuse(l, source, "is out of place");
  } else if (parent == l->block && ir->nodes[l->holder].first_child) {
    hand_over_records(l, inst);
  }
  if (flags & IR_ATTACHES) relink_attachments(ir, inst);
  ir_link_node(ir, inst, parent, 0);
  if (ir->locations && !location) ir->locations[inst] = l->location;
  if (flags & SPVP_TERMINATOR) l->location = (ir_location){0};
  return true;
}

static void discard(ir_module* ir, spvp_inst inst) {
  uint32_t end = ir->nodes[inst].operands + ir->nodes[inst].operand_count;
  for (spvp_use use = ir->nodes[inst].operands; use < end; use++) {
    if (ir->links[use].user) ir_unlink_use(ir, use);
  }
  ir_unlink_node(ir, inst);
}

// Adds a copy of one of a group's decorations for a target, before the instruction that applies it.
static void apply_decoration(ir_module* ir, spvp_inst decoration, spvp_inst target, uint32_t member,
                             spvp_inst before) {
  spvp_node source = ir->nodes[decoration];
  uint32_t added = member != SPVP_NO_MEMBER;
  if (source.operand_count + added >= UINT16_MAX) return;
  if (!ir_reserve(ir, 1, (size_t)source.operand_count + 2)) heap_exhausted(ir->heap);
  spvp_inst inst = ir_add_blanks(ir, 1);
  uint32_t first = ir->slot_count + 1;
  ir->slot_count = first + added + source.operand_count;
  size_t rest = source.operand_count - 1U;
  memcpy(ir->words + first + added + 1, ir->words + source.operands + 1, rest * sizeof *ir->words);
  memcpy(ir->kinds + first + added + 1, ir->kinds + source.operands + 1, rest);
  ir->words[first - 1] = 0;
  ir->words[first + added] = member;
  ir->kinds[first - 1] = ir->kinds[first + added] = OPERAND_LITERAL;
  ir->words[first] = target;
  ir->kinds[first] = OPERAND_ID;
  SpvOp for_member = source.opcode == SpvOpDecorateString ? SpvOpMemberDecorateString
                     : source.opcode == SpvOpDecorateId   ? SpvOpMemberDecorateIdEXT
                                                          : SpvOpMemberDecorate;
  ir->nodes[inst] = (spvp_node){.opcode = added ? (uint16_t)for_member : source.opcode,
                                .operand_count = (uint16_t)(source.operand_count + added),
                                .flags = source.flags,
                                .operands = first};
  ir_link_operands(ir, inst);
  ir_link_node(ir, inst, SPVP_DECORATIONS, before);
}

static void apply_group(ir_module* ir, spvp_inst applier) {
  const spvp_module* m = &ir->view;
  spvp_inst group = spvp_operand(m, applier, 0);
  uint32_t step = spvp_opcode(m, applier) == SpvOpGroupMemberDecorate ? 2 : 1;
  spvp_foreach_decoration (m, group, decoration) {
    SpvOp opcode = spvp_opcode(m, decoration);
    if (opcode != SpvOpDecorate && opcode != SpvOpDecorateId && opcode != SpvOpDecorateString) {
      continue;
    }
    for (uint32_t i = 1; i < spvp_operand_count(m, applier); i += step) {
      uint32_t member = step == 2 ? spvp_operand(m, applier, i + 1) : SPVP_NO_MEMBER;
      apply_decoration(ir, decoration, spvp_operand(m, applier, i), member, applier);
    }
  }
}

// Groups may repeat a decoration, which says nothing and is not valid when written out plainly.
static void drop_repeated_expansions(ir_module* ir) {
  const spvp_module* m = &ir->view;
  hash_map seen[2] = {{.heap = ir->heap}, {.heap = ir->heap}};  // on ids, and on members
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < m->handle_bound; inst++) {
    if (spvp_parent(m, inst) != SPVP_DECORATIONS) continue;
    spvp_span words = spvp_operands(m, inst, 0);
    bool repeats = (*hash_map_slot_bytes(&seen[spvp_decorates_member_(m, inst)], words.items,
                                         words.count * sizeof *words.items))++;
    if (ir_is_from_group(ir, inst) && repeats) discard(ir, inst);
  }
  hash_map_free(&seen[0]);
  hash_map_free(&seen[1]);
}

// Decorations times targets: a small module could otherwise ask for gigabytes.
static bool groups_are_modest(lifter* l) {
  enum { MOST_EXPANDED_WORDS = 1 << 24 };
  const spvp_module* m = &l->ir->view;
  uint64_t words = 0;
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    SpvOp opcode = spvp_opcode(m, inst);
    if (opcode != SpvOpGroupDecorate && opcode != SpvOpGroupMemberDecorate) continue;
    spvp_foreach_decoration (m, spvp_operand(m, inst, 0), decoration) {
      words += (uint64_t)spvp_operand_count(m, inst) * (1 + spvp_operand_count(m, decoration));
      if (words <= MOST_EXPANDED_WORDS) continue;
      return refuse(l, &l->b->insts[inst - IR_FIRST_HANDLE],
                    "takes decoration groups past the limit of 64 MiB when they are written out");
    }
  }
  return true;
}

static void expand_groups(ir_module* ir) {
  const spvp_module* m = &ir->view;
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    SpvOp opcode = spvp_opcode(m, inst);
    if (opcode != SpvOpGroupDecorate && opcode != SpvOpGroupMemberDecorate) continue;
    if (is_group(ir, spvp_operand(m, inst, 0))) apply_group(ir, inst);
    discard(ir, inst);
  }
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    if (!is_group(ir, inst)) continue;
    while (ir->attachments[inst]) discard(ir, spvp_user(m, ir->attachments[inst]));
  }
  ir->lifted_bound = m->handle_bound;
  drop_repeated_expansions(ir);
}

ir_module* lift_module(const binary* b, diag_sink* sink) {
  // A label's hidden words take one slot more than its result id leaves.
  ir_module* ir = ir_create(b->heap, b->grammar, b->inst_count + 1, b->word_count + b->inst_count);
  ir->view.version = b->version;
  ir->generator = b->generator;
  ir->schema = b->schema;
  ir->id_bound = b->bound;
  ir->input_count = b->inst_count;
  ir->source_names = b->source_names;
  ir_add_blanks(ir, b->inst_count);
  lifter l = {.b = b, .ir = ir, .sink = sink, .holder = ir_add_blanks(ir, 1)};
  const arrays a = {b,         b->words,  b->definitions, b->kinds, b->dense_ids,
                    ir->nodes, ir->words, ir->links,      ir->kinds};
  for (uint32_t i = 0; i < b->inst_count; i++) {
    if (!lift_inst(&l, &a, &b->insts[i], IR_FIRST_HANDLE + i)) return NULL;
  }
  ir->links[0] = (spvp_link){0};
  if (l.function) {
    refuse(&l, &b->insts[l.function - IR_FIRST_HANDLE], "has no OpFunctionEnd");
    return NULL;
  }
  if (l.has_groups && !groups_are_modest(&l)) return NULL;
  if (l.has_groups) expand_groups(ir);
  spvp_foreach_in (&ir->view, SPVP_DECORATIONS, decoration) {
    if (!spvp_is_reference(&ir->view, decoration, 0)) continue;
    ir->nodes[spvp_operand(&ir->view, decoration, 0)].flags |= ir_decoration_flags(ir, decoration);
  }
  return ir;
}
