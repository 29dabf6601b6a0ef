// What the driver and the structural rule files offer each other.
#ifndef CORE_HOST_VALIDATE_RULES_H
#define CORE_HOST_VALIDATE_RULES_H

#include "core/host/validate/validator.h"

// report.c

enum { FINDING_LIMIT = 20 };

typedef struct finding {
  spvp_inst inst;
  const char *rule, *message;
  // Set by describe_findings.
  const char *quote, *context;
} finding;

// Reports a fault that later phases could not survive.
#define MALFORMED(v, ...) ((v)->is_malformed = true, invalid(v, __VA_ARGS__))
#define CHECK_FORM(v, inst, condition, ...)                                        \
  do {                                                                             \
    if (__builtin_expect(!(condition), 0)) return MALFORMED(v, inst, __VA_ARGS__); \
  } while (0)

// Quotes each finding's instruction as it is now.
void describe_findings(validator* v);
// With a culprit, the module has been rolled back since they were described.
void emit_findings(validator* v, const char* culprit, const uint32_t* input_lines, diag_sink* sink);
// Appends "Message. [rule]".
void append_verdict(text* out, const char* rule, const char* message);

// validate.c

void validator_open(validator* v, ir_module* ir, const validate_options* options);
void validator_close(validator* v);
// Reports the findings and closes. True if there were none.
bool validator_finish(validator* v, const uint32_t* input_lines, diag_sink* sink);
void check_module(validator* v);
// Phase 2 for any global.
void check_declaration(validator* v, spvp_inst inst);
void check_global_count(validator* v);
void check_function_code(validator* v, spvp_function function);
// Phase 3 for a member of a section, other than a function.
void check_global(validator* v, spvp_inst inst);
// Phase 3 for a member of a block, or a debug record.
void check_code(validator* v, spvp_inst inst);
void enter_function(validator* v, spvp_function function);

// placement.c

// Where an opcode may stand: these, and 1 << section.
enum { IN_FUNCTION = 1 << 14, IN_BLOCK = 1 << 15 };
extern const uint16_t listed_places[OPCODE_LIMIT];
uint32_t class_places(const grammar* g, uint32_t opcode);

static inline uint32_t opcode_places(const grammar* g, uint32_t opcode) {
  if (opcode < OPCODE_LIMIT && listed_places[opcode]) return listed_places[opcode];
  return opcode <= SpvOpPtrDiff ? IN_BLOCK : class_places(g, opcode);
}

// The first operand from `index` on that is a handle, or else the end.
static inline uint32_t next_reference(const spvp_module* m, spvp_inst inst, uint32_t index) {
  spvp_seek_reference_(m, inst, &index);
  return index;
}

const char* place_name(uint32_t places);
// Whether an extended instruction describes the code around it, and so belongs in a function.
bool is_local_debug_info(ext_set set, uint32_t number);

// Whether operand `index` may name a later instruction. Forward pointers are not covered.
bool may_refer_forward(uint32_t opcode, uint32_t index, ext_set set, uint32_t number);

// features.c

void collect_features(validator* v);
// Which of HOLDS_INT8, HOLDS_INT16 and HOLDS_FLOAT16 a type may be.
uint32_t declarable_small_types(const validator* v);
void check_features(validator* v);
bool check_opcode_enabled(validator* v, spvp_inst inst, const grammar_entry* op);
bool check_enumerant_enabled(validator* v, spvp_inst inst, operand_kind kind, uint32_t value);

// form.c

static inline uint32_t place_of(const spvp_module* m, spvp_inst inst) {
  spvp_inst parent = spvp_parent(m, inst);
  if (parent <= SPVP_LOCATIONS) return 1U << parent;
  return spvp_opcode(m, parent) == SpvOpFunction ? IN_FUNCTION : IN_BLOCK;
}

static inline bool is_live_result(const spvp_module* m, spvp_inst inst) {
  return spvp_is(m, inst, SPVP_RESULT) && !spvp_is_removed(m, inst);
}

bool check_place(validator* v, spvp_inst inst);
bool check_result_type(validator* v, spvp_inst inst, spvp_type type);
// For an operand that is an id.
bool check_operand(validator* v, spvp_inst inst, uint32_t index);
// Phase 3: what an instruction may do with values of storage-only types.
bool check_small_operands(validator* v, spvp_inst inst);

// form_walk.c

// What the walk has found an instruction to be; zero until it gets there.
typedef struct passed_inst {
  uint32_t scope;
  uint8_t role;
  // Its type and operands are labels of its function, or come earlier and are globals, parameters,
  // or in the entry block or its own. So they need no check of order or dominance.
  bool uses_only_near;
} passed_inst;

// Phase 1 for each instruction, apart from where its operands are defined.
void check_forms(validator* v);
// The same for just these.
void check_forms_of(validator* v, spvp_span insts);

// global_order.c
void check_sections(validator* v);
void check_global_order(validator* v);

// blocks.c: the order of a function's contents, dominance, and the parents of phis.
void check_blocks(validator* v, spvp_function function);

// mistyping.c
void check_mistyping(validator* v);

// facts.c
bool has_decorations_of(const spvp_module* m, spvp_type type, spvp_type model);
// Whether the capabilities allow a variable pointer into the storage class.
bool allows_variable_pointer(const validator* v, SpvStorageClass storage);

// reach.c

void find_entry_points(validator* v);
// Differs when other entry points reach the function.
uint64_t reach_signature(const validator* v, spvp_function function);
void remember_reach(const validator* v);

// Phase 2.
bool check_type(validator* v, spvp_inst type);
bool check_constant(validator* v, spvp_inst constant);
// `word` is the last of a literal of that type.
bool check_literal(validator* v, spvp_inst inst, spvp_type type, uint32_t word);
bool check_undef(validator* v, spvp_inst inst);

// Phase 3.
bool check_function(validator* v, spvp_function function);
bool check_call(validator* v, spvp_inst call);
bool check_return(validator* v, spvp_inst inst);
bool check_variable(validator* v, spvp_inst variable);
// Whether a capability gives the storage class 8- or 16-bit access.
bool can_store_bits(const validator* v, SpvStorageClass storage, uint32_t bits);
bool check_load(validator* v, spvp_inst load);
bool check_store(validator* v, spvp_inst store);
bool check_copy_memory(validator* v, spvp_inst copy);
bool check_access_chain(validator* v, spvp_inst chain);
bool check_raw_access_chain(validator* v, spvp_inst chain);
bool check_array_length(validator* v, spvp_inst inst);
bool check_pointer_comparison(validator* v, spvp_inst inst);
bool check_flow(validator* v, spvp_inst inst);
void check_structure(validator* v, spvp_function function);

// pointers.c

bool check_pointer_operand(validator* v, spvp_inst inst, spvp_inst pointer);
bool check_pointer_result(validator* v, spvp_inst inst);
// Phase 4.
void check_variable_pointers(validator* v);

static inline bool has_logical_addressing(const validator* v) {
  return v->addressing == SpvAddressingModelLogical ||
         v->addressing == SpvAddressingModelPhysicalStorageBuffer64;
}

static inline bool relaxes_pointers(const validator* v) {
  return v->options->relax_logical_pointer || v->options->before_hlsl_legalization;
}

// Whether the rules for logical pointers apply to a type.
static inline bool is_restricted_pointer(const validator* v, spvp_type type) {
  return v->has_logical_pointers && spvp_is_pointer(v->m, type) &&
         spvp_operand(v->m, type, 0) != SpvStorageClassPhysicalStorageBuffer;
}

// The operand of an access chain that is its base; UINT32_MAX for any other opcode.
static inline uint32_t chain_base_index(SpvOp opcode) {
  switch (opcode) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
      return 0;
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
      return 1;
    default:
      return UINT32_MAX;
  }
}

static inline bool chain_has_element(SpvOp opcode) {
  return opcode == SpvOpPtrAccessChain || opcode == SpvOpInBoundsPtrAccessChain ||
         opcode == SpvOpUntypedPtrAccessChainKHR || opcode == SpvOpUntypedInBoundsPtrAccessChainKHR;
}

static inline bool has_branches(const spvp_module* m, spvp_function function) {
  spvp_block entry = spvp_entry_block(m, function);
  SpvOp last = spvp_opcode(m, spvp_last(m, entry));
  return spvp_next(m, entry) || (last >= SpvOpBranch && last <= SpvOpSwitch);
}

static inline bool is_descriptor_type(SpvOp kind) {
  return kind == SpvOpTypeImage || kind == SpvOpTypeSampler || kind == SpvOpTypeBufferEXT ||
         kind == SpvOpTypeAccelerationStructureKHR || kind == SpvOpTypeTensorARM;
}

static inline bool is_block_struct(const spvp_module* m, spvp_type type) {
  spvp_foreach_decoration (m, type, decoration) {
    if (spvp_decorates_member_(m, decoration)) continue;
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind == SpvDecorationBlock || kind == SpvDecorationBufferBlock) return true;
  }
  return false;
}

static inline bool is_block_array(const spvp_module* m, spvp_type type) {
  return is_array(m, type) && is_block_struct(m, spvp_operand(m, type, 0));
}

// An instruction of a debug or non-semantic set, which may name anything.
static inline bool is_commentary(const spvp_module* m, spvp_inst inst) {
  spvp_set set = spvp_set_of(m, inst);
  return set == SPVP_SET_DEBUG_INFO || set == SPVP_SET_NON_SEMANTIC;
}

#endif
