// The form of one instruction: its place, and whether each operand is the kind of thing that it can
// take at all. The rules of later phases rely on this.
#include "core/validate/rules.h"

// Whether the operand is, or may be, a type.
static bool takes_type(const spvp_module* m, spvp_inst inst, uint32_t index) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpSpecConstantOp) {
    opcode = spvp_operand(m, inst, 0);
    index--;
  }
  switch (opcode) {
    case SpvOpFunction:
    case SpvOpUntypedVariableKHR:
      return index == 1;
    case SpvOpUntypedAccessChainKHR ... SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR ... SpvOpUntypedArrayLengthKHR:
    case SpvOpUntypedImageTexelPointerEXT:
    case SpvOpUntypedVariableLengthArrayINTEL:
    case SpvOpCooperativeMatrixLengthKHR:
    case SpvOpCooperativeMatrixLengthNV:
    case SpvOpConstantSizeOfEXT:
    case SpvOpIsNodePayloadValidAMDX:
    case SpvOpAbortKHR:
    case SpvOpAsmINTEL:
      return index == 0;
    default:
      return false;
  }
}

static bool takes_label(SpvOp opcode, uint32_t index) {
  if (opcode == SpvOpPhi) return index & 1;
  if (opcode == SpvOpBranchConditional || opcode == SpvOpSwitch) return index > 0;
  return opcode == SpvOpBranch || opcode == SpvOpSelectionMerge || opcode == SpvOpLoopMerge;
}

static bool takes_function(SpvOp opcode, uint32_t index) {
  return opcode != SpvOpPhi && !takes_label(opcode, index) &&
         may_refer_forward(opcode, index, EXT_SET_NONE, 0);
}

// Instructions whose own rules say what their operands must be.
static bool names_anything(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return spvp_parent(m, inst) < SPVP_GLOBALS || spvp_is(m, inst, SPVP_TYPE) ||
         is_commentary(m, inst) || opcode == SpvOpTypeForwardPointer || opcode == SpvOpLine ||
         opcode == SpvOpTypeStructContinuedINTEL;
}

static bool check_odd_operand(validator* v, spvp_inst inst, uint32_t index, spvp_inst operand) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, inst);
  CHECK_FORM(v, inst, operand, "id", "operand %u was never set", index);
  CHECK_FORM(v, inst, !spvp_is_removed(m, operand), "id", "%s has been removed",
             name_of(v, operand));
  CHECK_FORM(v, inst, spvp_is(m, operand, SPVP_RESULT), "id", "operand %u is an %s, with no result",
             index, opcode_name_of(v, operand));
  if (opcode_is_ext_inst(opcode) && !index) return true;
  if (takes_label(opcode, index)) {
    CHECK_FORM(v, inst, spvp_opcode(m, operand) == SpvOpLabel, "operand", "%s is no label",
               name_of(v, operand));
    return true;
  }
  if (names_anything(m, inst) || (opcode == SpvOpSizeOf && spvp_is(m, operand, SPVP_TYPE)))
    return true;
  if (takes_type(m, inst, index)) {
    CHECK_FORM(v, inst, spvp_is(m, operand, SPVP_TYPE), "operand", "%s is no type",
               name_of(v, operand));
    return true;
  }
  switch (spvp_opcode(m, operand)) {
    case SpvOpFunction:
      if (takes_function(opcode, index)) return true;
      break;
    case SpvOpAliasDomainDeclINTEL ... SpvOpAliasScopeListDeclINTEL:
    case SpvOpAsmTargetINTEL:
      return true;
    case SpvOpString:
      if (opcode_is_ext_inst(opcode) || !spvp_type_of(m, inst)) return true;
      break;
    default:
      if (spvp_type_of(m, operand) && !ext_set_is_non_semantic(ir_ext_set(v->ir, operand))) {
        return true;
      }
  }
  return MALFORMED(v, inst, "operand", "%s, an %s, is no value that %s can use",
                   name_of(v, operand), opcode_name_of(v, operand), opcode_name_of(v, inst));
}

static bool check_small_operand(validator* v, spvp_inst inst, spvp_inst operand) {
  switch (spvp_opcode(v->m, inst)) {
    case SpvOpStore:
    case SpvOpCopyObject:
    case SpvOpUConvert ... SpvOpFConvert:
      return true;
    default:
      return REQUIRE(v, inst, names_anything(v->m, inst), "small-type",
                     "%s can only be stored, copied or converted, unless the Int8, Int16 or "
                     "Float16 capability is declared",
                     name_of(v, operand));
  }
}

static bool check_result_type(validator* v, spvp_inst inst, spvp_type type) {
  const spvp_module* m = v->m;
  CHECK_FORM(v, inst, spvp_is(m, type, SPVP_TYPE) && !spvp_is_removed(m, type), "result-type",
             "the result type %s is no type of the module", name_of(v, type));
  CHECK(v, inst, spvp_opcode(m, type) != SpvOpTypeFunction || is_commentary(m, inst), "result-type",
        "a function type cannot be a result type");
  return !is_restricted_pointer(v, type) || check_pointer_result(v, inst);
}

static uint32_t place_of(const spvp_module* m, spvp_inst inst) {
  spvp_inst parent = spvp_parent(m, inst);
  if (parent <= SPVP_LOCATIONS) return 1U << parent;
  return spvp_opcode(m, parent) == SpvOpFunction ? IN_FUNCTION : IN_BLOCK;
}

static bool check_place(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint32_t places = opcode_places(v->grammar, spvp_opcode(m, inst));
  if (opcode_is_ext_inst(spvp_opcode(m, inst))) {
    spvp_inst set = spvp_operand(m, inst, 0);
    CHECK_FORM(v, inst, spvp_opcode(m, set) == SpvOpExtInstImport, "operand",
               "%s is no instruction set", name_of(v, set));
    CHECK_FORM(v, inst, spvp_set_of(m, set) == spvp_set_of(m, inst), "operand",
               "this instruction was written for another set than %s", name_of(v, set));
    if (!is_commentary(m, inst)) places = IN_BLOCK;
  }
  // The operations of a graph stand among the functions.
  if (places == IN_BLOCK && has_capability(v, SpvCapabilityGraphARM)) places |= 1 << SPVP_FUNCTIONS;
  CHECK_FORM(v, inst, places & place_of(m, inst), "layout", "%s is out of place: it belongs %s",
             opcode_name_of(v, inst), place_name(places));
  return true;
}

// What an instruction can be to its users. Most operands have been checked before their users, and
// then one look at the role settles them.
enum {
  ROLE_TYPE = 1 << 0,  // other than a function type or a restricted pointer
  ROLE_POINTER_TYPE = 1 << 1,
  ROLE_VALUE = 1 << 2,  // other than a restricted pointer
  ROLE_POINTER = 1 << 3,
  ROLE_OTHER = 1 << 4,
};

static uint8_t untyped_role(const validator* v, spvp_inst inst) {
  if (!spvp_is(v->m, inst, SPVP_TYPE)) return spvp_is(v->m, inst, SPVP_RESULT) ? ROLE_OTHER : 0;
  if (spvp_opcode(v->m, inst) == SpvOpTypeFunction) return ROLE_OTHER;
  return is_restricted_pointer(v, inst) ? ROLE_POINTER_TYPE : ROLE_TYPE;
}

// The roles that any id operand of the instruction may have.
static inline uint32_t fitting_roles(const spvp_module* m, spvp_inst inst) {
  // What each opcode takes more or less than ROLE_VALUE. A table spares a mispredicted switch.
  static const uint8_t differences[SpvOpPtrDiff + 1] = {
      [SpvOpLoad... SpvOpInBoundsAccessChain] = ROLE_POINTER,
      [SpvOpFunctionCall] = ROLE_POINTER,
      [SpvOpTypeVoid... SpvOpTypeForwardPointer] = UINT8_MAX ^ ROLE_VALUE,
      [SpvOpLoopMerge... SpvOpSwitch] = ROLE_VALUE,
      [SpvOpPhi] = ROLE_VALUE,
      [SpvOpFunction] = ROLE_VALUE,
  };
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode > SpvOpPtrDiff) return 0;
  return is_commentary(m, inst) ? UINT8_MAX : ROLE_VALUE ^ differences[opcode];
}

static bool check_operand(validator* v, spvp_inst inst, uint32_t index) {
  const spvp_module* m = v->m;
  spvp_inst operand = spvp_operand(m, inst, index);
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode >= SpvOpPhi && opcode <= SpvOpSwitch &&
      (takes_label(opcode, index)
           ? spvp_opcode(m, operand) == SpvOpLabel && !spvp_is_removed(m, operand)
           : v->roles[operand] & ROLE_VALUE)) {
    return true;
  }
  if (spvp_parent(m, inst) < SPVP_GLOBALS && spvp_is(m, operand, SPVP_RESULT) &&
      !spvp_is_removed(m, operand)) {
    bool is_conditional =
        opcode >= SpvOpConditionalExtensionINTEL && opcode <= SpvOpConditionalCapabilityINTEL;
    CHECK_FORM(v, inst, !is_conditional || spvp_is_global(m, operand), "operand",
               "%s is inside a function", name_of(v, operand));
    return true;
  }
  return check_odd_operand(v, inst, index, operand) &&
         (!is_restricted_pointer(v, spvp_type_of(m, operand)) ||
          check_pointer_operand(v, inst, operand));
}

static inline uint8_t check_role(validator* v, spvp_inst inst, SpvOp opcode) {
  spvp_type type = spvp_type_of(v->m, inst);
  bool is_pointer = v->roles[type] & ROLE_POINTER_TYPE;
  if (!(v->roles[type] & ROLE_TYPE) &&
      !(is_pointer && (opcode == SpvOpVariable || opcode == SpvOpAccessChain))) {
    check_result_type(v, inst, type);
    is_pointer = is_restricted_pointer(v, type);
  }
  if (opcode == SpvOpFunction || is_commentary(v->m, inst)) return ROLE_OTHER;
  return is_pointer ? ROLE_POINTER : ROLE_VALUE;
}

static inline __attribute__((always_inline)) void check_one_form(validator* v, spvp_inst inst,
                                                                 uint32_t place) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, inst);
  const grammar_entry* op = grammar_opcode(v->grammar, opcode);
  if (op->capabilities.count || v->version < op->first_version || v->version > op->last_version) {
    check_opcode_enabled(v, inst, op);
  }
  if ((!(opcode_places(v->grammar, opcode) & place) || opcode_is_ext_inst(opcode)) &&
      !check_place(v, inst))
    return;
  uint8_t* roles = v->roles;
  roles[inst] = op->has_type ? check_role(v, inst, opcode) : untyped_role(v, inst);
  spvp_span operands = spvp_operands(m, inst, 0);
  const uint8_t* kinds = ir_kinds(v->ir, inst);
  uint32_t fitting = fitting_roles(m, inst);
  for (uint32_t i = 0; i < operands.count; i++) {
    if (operand_is_id(kinds[i])) {
      if (!(roles[operands.items[i]] & fitting) && !check_operand(v, inst, i)) return;
    } else if (operand_is_enum(kinds[i])) {
      check_enumerant_enabled(v, inst, kinds[i], operands.items[i]);
    }
  }
}

void check_form(validator* v, spvp_inst inst) { check_one_form(v, inst, place_of(v->m, inst)); }

// The tree is at most four deep: function, block, instruction and debug record.
void check_forms_in(validator* v, spvp_inst parent) {
  const spvp_module* m = v->m;
  uint32_t place = place_of(m, spvp_first(m, parent));
  for (spvp_inst inst = spvp_first(m, parent); inst; inst = spvp_next(m, inst)) {
    check_one_form(v, inst, place);
    if (spvp_first(m, inst)) check_forms_in(v, inst);
  }
}

bool check_small_operands(validator* v, spvp_inst inst) {
  spvp_foreach_reference (v->m, inst, i) {
    spvp_inst operand = spvp_operand(v->m, inst, i);
    if (spvp_opcode(v->m, operand) == SpvOpFunction) continue;
    if (type_is_storage_only(v, spvp_type_of(v->m, operand))) {
      return check_small_operand(v, inst, operand);
    }
  }
  return true;
}

static bool check_forward_reference(validator* v, spvp_inst inst, uint32_t index) {
  const spvp_module* m = v->m;
  spvp_inst operand = spvp_operand(m, inst, index);

  if (spvp_is(m, inst, SPVP_TYPE) && spvp_is_pointer(m, operand)) {
    CHECK_FORM(v, inst, v->facts[operand], "id",
               "%s is used before it is defined, with no OpTypeForwardPointer",
               name_of(v, operand));
    return true;
  }
  if (v->options->unlegalized && opcode_is_ext_inst(spvp_opcode(m, inst)) &&
      ext_set_is_non_semantic(ir_ext_set(v->ir, inst))) {
    return true;
  }
  CHECK_FORM(v, inst,
             may_refer_forward(spvp_opcode(m, inst), index, ir_ext_set(v->ir, inst),
                               spvp_operand(m, inst, 1)),
             "id", "%s is used before it is defined", name_of(v, operand));
  return true;
}

static void check_section_order(validator* v, spvp_inst section) {
  const spvp_module* m = v->m;
  spvp_foreach_in (m, section, inst) {
    // A pointer's facts do not depend on its pointee, so they can mark it as declared.
    spvp_type declared = spvp_operand(m, inst, 0);
    if (spvp_opcode(m, inst) == SpvOpTypeForwardPointer && spvp_is_pointer(m, declared)) {
      compute_type_facts(v, declared);
    }
    bool refers_forward = false;
    spvp_foreach_reference (m, inst, i) {
      spvp_inst operand = spvp_operand(m, inst, i);
      if (v->homes[operand] || spvp_parent(m, operand) < section) continue;
      refers_forward = true;
      check_forward_reference(v, inst, i);
    }
    if (spvp_opcode(m, inst) == SpvOpExtInstWithForwardRefsKHR && !refers_forward &&
        !v->options->unlegalized) {
      invalid(v, inst, "id", "this instruction has no forward reference, so it must be OpExtInst");
    }
    v->homes[inst] = section;
  }
}

void check_global_order(validator* v) {
  check_section_order(v, SPVP_SOURCES);
  check_section_order(v, SPVP_GLOBALS);
  check_section_order(v, SPVP_FUNCTIONS);
}
