// Takes instructions through the rules of form.c and features.c. It remembers what it has passed,
// so that only what is new or unusual needs a rule: most operands are defined before their users,
// and a module repeats few opcodes and enumerants many times.
#include "core/host/validate/rules.h"

// What an instruction can be to its users.
enum {
  ROLE_TYPE = 1 << 0,  // other than a function type or a restricted pointer
  ROLE_POINTER_TYPE = 1 << 1,
  TYPE_TO_VALUE = 2,  // shifts those two to the roles of their values
  ROLE_VALUE = ROLE_TYPE << TYPE_TO_VALUE,
  ROLE_POINTER = ROLE_POINTER_TYPE << TYPE_TO_VALUE,
  ROLE_LABEL = 1 << 4,
  ROLE_OTHER = 1 << 5,
  ROLE_ANY = (1 << 6) - 1,
};

static uint8_t untyped_role(const validator* v, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(v->m, inst);
  if (opcode == SpvOpLabel) return ROLE_LABEL;
  if (!spvp_is(v->m, inst, SPVP_TYPE) || opcode == SpvOpTypeFunction) return ROLE_OTHER;
  return is_restricted_pointer(v, inst) ? ROLE_POINTER_TYPE : ROLE_TYPE;
}

// For an instruction with a result.
static uint8_t check_role(validator* v, spvp_inst inst) {
  if (ir_kinds(v->ir, inst)[-1] != OPERAND_TYPE_ID) return untyped_role(v, inst);
  spvp_type type = spvp_type_of(v->m, inst);
  if (!(v->passed[type].role & ROLE_TYPE)) check_result_type(v, inst, type);
  if (spvp_opcode(v->m, inst) == SpvOpFunction || is_commentary(v->m, inst)) return ROLE_OTHER;
  return is_restricted_pointer(v, type) ? ROLE_POINTER : ROLE_VALUE;
}

// What is sure to pass for an opcode.
typedef struct usage {
  uint32_t operand_roles;  // a byte for each of the first four operands, and so on in turn
  uint16_t type_roles;
  uint16_t places;
} usage;

#define IN_TURN(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)
#define EACH(roles) IN_TURN(roles, roles, roles, roles)

static uint32_t operand_roles(SpvOp opcode) {
  switch (opcode) {
    case SpvOpLoad ... SpvOpInBoundsAccessChain:
    case SpvOpFunctionCall:
      return EACH(ROLE_VALUE | ROLE_POINTER);
    case SpvOpTypeVoid ... SpvOpTypeForwardPointer:
      return EACH(ROLE_ANY);
    case SpvOpPhi:
      return IN_TURN(ROLE_VALUE, ROLE_LABEL, ROLE_VALUE, ROLE_LABEL);
    case SpvOpLoopMerge ... SpvOpBranch:
      return EACH(ROLE_LABEL);
    case SpvOpBranchConditional:
      return IN_TURN(ROLE_VALUE, ROLE_LABEL, ROLE_LABEL, 0);
    case SpvOpSwitch:
      return IN_TURN(0, ROLE_LABEL, ROLE_LABEL, ROLE_LABEL);
    case SpvOpFunction:
      return 0;
    default:
      return opcode <= SpvOpPtrDiff ? EACH(ROLE_VALUE) : 0;
  }
}

static uint16_t type_roles(SpvOp opcode) {
  if (opcode == SpvOpVariable || opcode == SpvOpAccessChain) return ROLE_TYPE | ROLE_POINTER_TYPE;
  return opcode == SpvOpFunction ? 0 : ROLE_TYPE;
}

// An instruction is near to those whose scope is no higher than its own. Each block has a higher
// scope than all before it; a function's parameters, labels and entry block have one above its
// other blocks; globals have the highest. Debug records, and instructions that are checked singly,
// have none.
#define NO_SCOPE 0U
#define GLOBAL_SCOPE UINT32_MAX

typedef struct form_walk {
  validator* v;
  uint32_t last_scope;
  usage usages[UINT8_MAX + 1];              // by opcode, for the low ones
  uint64_t enumerants[OPERAND_KIND_COUNT];  // the values below 64 that have passed
} form_walk;

// The usage has no places if the instruction is out of place.
static usage check_opcode(form_walk* w, spvp_inst inst, uint32_t place) {
  validator* v = w->v;
  SpvOp opcode = spvp_opcode(v->m, inst);
  const grammar_entry* op = grammar_opcode(v->grammar, opcode);
  bool is_basic =
      !op->capabilities.count && v->version >= op->first_version && v->version <= op->last_version;
  bool is_enabled = is_basic || check_opcode_enabled(v, inst, op);
  // Those of an extended instruction depend on its set.
  uint32_t places = opcode_is_ext_inst(opcode) ? 0 : opcode_places(v->grammar, opcode);
  if (!(places & place) && !check_place(v, inst)) return (usage){0};
  usage found = {operand_roles(opcode), type_roles(opcode), (uint16_t)places};
  if (is_enabled && opcode < COUNT_OF(w->usages)) w->usages[opcode] = found;
  if (is_commentary(v->m, inst)) found = (usage){.operand_roles = EACH(ROLE_ANY)};
  found.places |= place;
  return found;
}

static inline void check_enumerant(form_walk* w, spvp_inst inst, operand_kind kind,
                                   uint32_t value) {
  uint64_t bit = value < 64 ? UINT64_C(1) << value : 0;
  if (!(w->enumerants[kind] & bit) && check_enumerant_enabled(w->v, inst, kind, value)) {
    w->enumerants[kind] |= bit;
  }
}

// The commonest operands that their roles cannot settle: targets, which come later, and sets.
static inline bool is_only_named(const spvp_module* m, spvp_inst inst, uint32_t index,
                                 spvp_inst operand) {
  SpvOp opcode = spvp_opcode(m, inst);
  bool names = opcode == SpvOpName || opcode == SpvOpMemberName || opcode == SpvOpDecorate ||
               opcode == SpvOpMemberDecorate || opcode == SpvOpExtInst;
  return names && !index && is_live_result(m, operand);
}

static inline __attribute__((always_inline)) void check_form(form_walk* w, spvp_inst inst,
                                                             uint32_t place, uint32_t scope) {
  validator* v = w->v;
  const spvp_node* node = &v->ir->nodes[inst];
  usage usual = node->opcode < COUNT_OF(w->usages) ? w->usages[node->opcode] : (usage){0};
  if (!(usual.places & place)) {
    usual = check_opcode(w, inst, place);
    if (!usual.places) return;
  }
  const uint32_t* words = v->ir->words + node->operands;
  const uint8_t* kinds = v->ir->kinds + node->operands;
  passed_inst* passed = v->passed;
  uint32_t role = (passed[words[-1]].role & usual.type_roles) << TYPE_TO_VALUE;
  if (!role && node->flags & SPVP_RESULT) role = check_role(v, inst);
  passed[inst].role = (uint8_t)role;
  uint32_t farthest = passed[words[-1]].scope, fitting = usual.operand_roles;
  for (size_t i = 0, count = node->operand_count; i < count; i++) {
    uint32_t word = words[i];
    if (operand_is_id(kinds[i])) {
      if (passed[word].scope < farthest) farthest = passed[word].scope;
      bool fits = passed[word].role & fitting || is_only_named(v->m, inst, i, word);
      if (!fits && !check_operand(v, inst, i)) return;
    } else if (operand_is_enum(kinds[i])) {
      check_enumerant(w, inst, kinds[i], word);
    }
    fitting = fitting >> 8 | fitting << 24;
  }
  passed[inst].scope = scope;
  passed[inst].uses_only_near = scope != NO_SCOPE && farthest >= scope;
}

// Branches and phis name labels ahead of them. Returns the function's scope.
static uint32_t pass_labels(form_walk* w, spvp_function function) {
  validator* v = w->v;
  uint32_t scope = w->last_scope + ir_function_of(v->ir, function)->row_count;
  for (spvp_inst child = spvp_first(v->m, function); child; child = spvp_next(v->m, child)) {
    if (spvp_opcode(v->m, child) != SpvOpLabel) continue;
    v->passed[child] = (passed_inst){.scope = scope, .role = ROLE_LABEL};
  }
  return scope;
}

// The tree is at most four deep: function, block, instruction and debug record.
static void check_forms_in(form_walk* w, spvp_inst parent, uint32_t scope) {
  validator* v = w->v;
  const spvp_module* m = v->m;
  uint32_t place = place_of(m, spvp_first(m, parent));
  spvp_block entry = place == IN_FUNCTION ? spvp_entry_block(m, parent) : 0;
  for (spvp_inst inst = spvp_first(m, parent); inst; inst = spvp_next(m, inst)) {
    check_form(w, inst, place, scope);
    if (!spvp_first(m, inst)) continue;
    if (spvp_opcode(m, inst) == SpvOpFunction) {
      uint32_t inner = pass_labels(w, inst);
      check_forms_in(w, inst, inner);
      w->last_scope = inner;
    } else if (spvp_opcode(m, inst) == SpvOpLabel) {
      check_forms_in(w, inst, inst == entry ? scope : ++w->last_scope);
    } else {
      check_forms_in(w, inst, NO_SCOPE);
    }
  }
}

void check_forms(validator* v) {
  form_walk w = {.v = v};
  // The type of an instruction that has none.
  v->passed[0].scope = GLOBAL_SCOPE;
  for (spvp_inst section = SPVP_CAPABILITIES; section <= SPVP_LOCATIONS; section++) {
    if (spvp_first(v->m, section)) check_forms_in(&w, section, GLOBAL_SCOPE);
  }
}

void check_forms_of(validator* v, spvp_span insts) {
  form_walk w = {.v = v};
  spvp_foreach (insts, inst) check_form(&w, inst, place_of(v->m, inst), NO_SCOPE);
}
