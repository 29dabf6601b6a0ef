// Builds the IR from the flat list of a module's instructions. Here the input is on the left, and
// the tree that it becomes is on the right, where #N is a handle:
//
//        OpName %x "x"                     SPVP_NAMES
//   %f = OpFunction %void None %type         #20 OpName #30 "x"        an attachment of #30
//   %b = OpLabel                           SPVP_FUNCTIONS
//        OpLine %file 7 0                    #27 OpFunction
//   %x = OpLoad %int %p                        #28 OpLabel
//        OpReturn                                #30 OpLoad #25        its line is #29
//        OpFunctionEnd                           #31 OpReturn          its line is #29
//                                          SPVP_LOCATIONS
//                                            #29 OpLine #19 7 0
//
// An instruction's handle follows from its position in the list, so a forward reference needs no
// fixing up later. The first pass (read_insts) copies the operands, turns ids into handles and
// links each into its value's list of uses. The second (place_insts) builds the tree. There
// place_inst can place any instruction, and place_run is a fast path for the runs of ordinary ones
// in between.
#include "core/host/codec/lift.h"

#include <string.h>

#include "core/host/codec/groups.h"
#include "core/host/ir/debug_opcodes.h"
#include "core/host/ir/storage.h"
#include "core/host/support/hash_map.h"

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

__attribute__((cold)) static bool refuse(lifter* l, spvp_inst inst, const char* fault) {
  const binary_inst* source = &l->b->insts[inst - IR_FIRST_HANDLE];
  diag_report(l->sink, DIAG_ERROR, binary_place(l->b, source), "%s at word %u %s",
              grammar_opcode_name(l->b->grammar, source->opcode), source->offset, fault);
  return false;
}

// Operands

static bool check_definitions(lifter* l) {
  const binary* b = l->b;
  for (uint32_t i = 0; b->has_faults && i < b->inst_count; i++) {
    const binary_inst* source = &b->insts[i];
    spvp_inst inst = IR_FIRST_HANDLE + i;
    const grammar_entry* op = grammar_opcode(b->grammar, source->opcode);
    if (!op) return refuse(l, inst, "is unknown");
    if (!op->has_result) continue;
    if (!source->result || binary_definition(b, source->result) != source) {
      return refuse(l, inst, "defines an id that is zero or already defined");
    }
    if (source->result >= b->bound) {
      return refuse(l, inst, "defines an id beyond the module's bound");
    }
  }
  return true;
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

__attribute__((cold, noinline)) static uint32_t sparse_definition(const binary* b, uint32_t id) {
  return hash_map_get(&b->sparse_definitions, id);
}

// Puts a slot first in its value's list of uses. False if nothing defines the id.
static inline bool put_reference(const arrays* a, spvp_inst inst, size_t use, uint32_t id) {
  size_t ordinal = id < a->dense_ids ? a->definitions[id] : sparse_definition(a->b, id);
  if (!ordinal) return false;
  size_t value = IR_FIRST_HANDLE - 1 + ordinal;
  spvp_use next = a->nodes[value].first_use;
  a->nodes[value].first_use = (spvp_use)use;
  a->words[use] = (spvp_inst)value;
  a->links[use] = (spvp_link){inst, next, 0};
  // Slot 0 takes this when the list was empty, which spares a branch. It is cleared at the end.
  a->links[next].prev = (spvp_use)use;
  return true;
}

static inline void put_literal(const arrays* a, size_t slot, uint32_t word) {
  a->words[slot] = word;
  a->links[slot] = (spvp_link){0};
}

// Copies an instruction's opcode, type and operands to the slots from `slot` on, with handles for
// ids, and links all as uses. Returns the next slot, or 0 if nothing defines an id.
static inline size_t read_inst(const arrays* a, const binary_inst* source, spvp_inst inst,
                               size_t slot) {
  size_t at = source->offset + 1U, end = (size_t)source->offset + source->word_count;
  if (a->input_kinds[at] == OPERAND_TYPE_ID) {
    if (!put_reference(a, inst, slot, a->input[at++])) return 0;
    a->kinds[slot++] = OPERAND_TYPE_ID;
  } else {
    put_literal(a, slot, 0);
    a->kinds[slot++] = OPERAND_LITERAL;
  }
  at += a->input_kinds[at] == OPERAND_RESULT_ID;
  a->nodes[inst].opcode = source->opcode;
  a->nodes[inst].operand_count = (uint16_t)(end - at);
  a->nodes[inst].operands = (uint32_t)slot;
  for (; at < end; at++, slot++) {
    uint8_t kind = a->kinds[slot] = a->input_kinds[at];
    if (!operand_is_id(kind)) {
      put_literal(a, slot, a->input[at]);
    } else if (!put_reference(a, inst, slot, a->input[at])) {
      return 0;
    }
  }
  for (uint32_t i = ir_hidden_words(source->opcode); i--;) put_literal(a, slot++, 0);
  return slot;
}

// Out of line, to have the registers to itself.
__attribute__((noinline)) static bool read_insts(lifter* l) {
  const binary* b = l->b;
  ir_module* ir = l->ir;
  const arrays a = {b,         b->words,  b->definitions, b->kinds, b->dense_ids,
                    ir->nodes, ir->words, ir->links,      ir->kinds};
  size_t slot = ir->slot_count;
  const binary_inst* source = b->insts;
  for (spvp_inst inst = IR_FIRST_HANDLE, end = l->holder; inst < end; inst++, source++) {
    ir->extras[inst] = (ir_extra){source->result, 0};
    slot = read_inst(&a, source, inst, slot);
    if (!slot) return refuse(l, inst, "uses an id that nothing defines");
  }
  ir->slot_count = (uint32_t)slot;
  ir->links[0] = (spvp_link){0};
  return true;
}

// Moves a use to its value's list of attachments.
static inline void attach(ir_module* ir, spvp_use use) {
  ir_unlink_use(ir, use);
  spvp_use* head = &ir->attachments[ir->words[use]];
  ir->links[use].next = *head;
  ir->links[use].prev = 0;
  if (*head) ir->links[*head].prev = use;
  *head = use;
}

static void relink_attachments(ir_module* ir, spvp_inst inst) {
  const spvp_node* node = &ir->nodes[inst];
  for (spvp_use use = node->operands; use < node->operands + node->operand_count; use++) {
    if (ir->links[use].user && ir_is_attachment(ir, use)) attach(ir, use);
  }
}

// The tree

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

static bool end_function(lifter* l, spvp_inst end) {
  if (!l->function) return refuse(l, end, "ends no function");
  l->ir->nodes[end] = l->ir->nodes[0];
  hand_over_records(l, l->block);
  l->function = l->block = 0;
  l->location = (ir_location){0};
  return true;
}

// Puts any instruction in its place.
static bool place_inst(lifter* l, spvp_inst inst) {
  ir_module* ir = l->ir;
  const grammar_entry* op = grammar_opcode(l->b->grammar, ir->nodes[inst].opcode);
  if (op->value == SpvOpFunctionEnd) return end_function(l, inst);
  if (op->value == SpvOpExtInstImport)
    ir->extras[inst].order = binary_import(l->b, ir_id(ir, inst));
  l->has_groups |= op->value == SpvOpDecorationGroup;
  uint32_t flags = ir->nodes[inst].flags = ir_classify(ir, inst, op);
  if (op->value == SpvOpSampledImage) ir->has_sampled_images = true;

  spvp_inst parent = 0;
  spvp_inst* location = location_set_by(l, inst);
  if (location) {
    ir_enable_locations(ir);
    *location = inst;
    parent = SPVP_LOCATIONS;
  } else if (is_record(l, inst)) {
    ir->nodes[inst].flags |= IR_DEBUG_RECORD;
    ir->has_debug_records = true;
    parent = l->holder;
  } else if (!(parent = parent_for(l, op, inst))) {
    return refuse(l, inst, "is out of place");
  } else if (parent == l->block && ir->nodes[l->holder].first_child) {
    hand_over_records(l, inst);
  }
  if (flags & IR_ATTACHES) relink_attachments(ir, inst);
  ir_link_node(ir, inst, parent, 0);
  if (ir->locations && !location) ir->locations[inst] = l->location;
  if (flags & SPVP_TERMINATOR) l->location = (ir_location){0};
  return true;
}

const uint16_t ordinary_places[SpvOpUnreachable + 1] = {
    [SpvOpName... SpvOpMemberName] = 1 << SPVP_NAMES,
    [SpvOpDecorate... SpvOpMemberDecorate] = 1 << SPVP_DECORATIONS,
    [SpvOpTypeVoid... SpvOpTypePipe] = 1 << SPVP_GLOBALS,
    [SpvOpConstantTrue... SpvOpSpecConstantOp] = 1 << SPVP_GLOBALS,
    [SpvOpVariable] = 1 << SPVP_GLOBALS | ORDINARY_IN_BLOCK,
    [SpvOpFunctionCall] = ORDINARY_IN_BLOCK,
    [SpvOpImageTexelPointer... SpvOpInBoundsPtrAccessChain] = ORDINARY_IN_BLOCK,
    [SpvOpVectorExtractDynamic... SpvOpSelectionMerge] = ORDINARY_IN_BLOCK,
    [SpvOpBranch... SpvOpUnreachable] = ORDINARY_IN_BLOCK,
};

// Appends the ordinary instructions from `first` on to the current block or section. Returns the
// next.
static spvp_inst place_run(lifter* l, spvp_inst first) {
  ir_module* ir = l->ir;
  spvp_node* nodes = ir->nodes;
  spvp_inst parent = l->function ? l->block : nodes[first - 1].parent;
  if (!parent || nodes[l->holder].first_child || (!l->function && l->past_globals)) return first;
  uint32_t place = l->function ? ORDINARY_IN_BLOCK : 1U << parent;
  spvp_inst inst = first;
  // The holder is an OpNop, and so ends the last run.
  for (spvp_node* node = &nodes[first]; is_ordinary_in(node->opcode, place); node++) {
    uint32_t flags = node->flags =
        ir_classify(ir, inst, grammar_opcode(l->b->grammar, node->opcode));
    if (flags & IR_ATTACHES) attach(ir, node->operands);
    if (node->opcode == SpvOpSampledImage) ir->has_sampled_images = true;
    node->parent = parent;
    node->prev = inst - 1;
    node->next = ++inst;
    if (flags & SPVP_TERMINATOR) break;
  }
  if (inst == first) return first;
  // The run is chained already, and takes the place of its first member.
  ir_link_node(ir, first, parent, 0);
  nodes[first].next = first + 1;
  nodes[inst - 1].next = 0;
  nodes[nodes[parent].first_child].prev = inst - 1;
  if (!ir->locations) return inst;
  for (spvp_inst member = first; member < inst; member++) ir->locations[member] = l->location;
  if (nodes[inst - 1].flags & SPVP_TERMINATOR) l->location = (ir_location){0};
  return inst;
}

static bool place_insts(lifter* l) {
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < l->holder; inst = place_run(l, inst + 1)) {
    if (!place_inst(l, inst)) return false;
  }
  return !l->function || refuse(l, l->function, "has no OpFunctionEnd");
}

static bool expand_groups(lifter* l) {
  if (!l->has_groups) return true;
  spvp_inst excess = groups_find_excess(l->ir);
  if (excess) {
    return refuse(l, excess,
                  "takes decoration groups past the limit of 64 MiB when they are written out");
  }
  groups_expand(l->ir);
  return true;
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
  // read_insts makes these as valid as blanks.
  ir->view.handle_bound += b->inst_count;
  memset(ir->nodes + IR_FIRST_HANDLE, 0, b->inst_count * sizeof *ir->nodes);
  memset(ir->attachments + IR_FIRST_HANDLE, 0, b->inst_count * sizeof *ir->attachments);
  lifter l = {.b = b, .ir = ir, .sink = sink, .holder = ir_add_blanks(ir, 1)};
  if (!check_definitions(&l) || !read_insts(&l) || !place_insts(&l) || !expand_groups(&l)) {
    return NULL;
  }
  spvp_foreach_in (&ir->view, SPVP_DECORATIONS, decoration) {
    if (!spvp_is_reference(&ir->view, decoration, 0)) continue;
    spvp_inst target = spvp_operand(&ir->view, decoration, 0);
    ir->nodes[target].flags |= ir_decoration_flags(ir, decoration);
    ir_note_flags(ir, target);
  }
  return ir;
}
