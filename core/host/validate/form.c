// The form of one instruction: its place, and whether each operand is the kind of thing that it can
// take at all. The rules of later phases rely on this.
#include "core/host/validate/rules.h"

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

static bool check_operand_kind(validator* v, spvp_inst inst, uint32_t index, spvp_inst operand) {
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

bool check_result_type(validator* v, spvp_inst inst, spvp_type type) {
  const spvp_module* m = v->m;
  CHECK_FORM(v, inst, spvp_is(m, type, SPVP_TYPE) && !spvp_is_removed(m, type), "result-type",
             "the result type %s is no type of the module", name_of(v, type));
  CHECK(v, inst, spvp_opcode(m, type) != SpvOpTypeFunction || is_commentary(m, inst), "result-type",
        "a function type cannot be a result type");
  return !is_restricted_pointer(v, type) || check_pointer_result(v, inst);
}

bool check_place(validator* v, spvp_inst inst) {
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

bool check_operand(validator* v, spvp_inst inst, uint32_t index) {
  const spvp_module* m = v->m;
  spvp_inst operand = spvp_operand(m, inst, index);
  if (spvp_parent(m, inst) < SPVP_GLOBALS && is_live_result(m, operand)) {
    SpvOp opcode = spvp_opcode(m, inst);
    bool is_conditional =
        opcode >= SpvOpConditionalExtensionINTEL && opcode <= SpvOpConditionalCapabilityINTEL;
    CHECK_FORM(v, inst, !is_conditional || spvp_is_global(m, operand), "operand",
               "%s is inside a function", name_of(v, operand));
    return true;
  }
  return check_operand_kind(v, inst, index, operand) &&
         (!is_restricted_pointer(v, spvp_type_of(m, operand)) ||
          check_pointer_operand(v, inst, operand));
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
