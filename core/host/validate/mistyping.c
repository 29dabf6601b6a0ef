// Finds code whose types do not fit, in a module that keeps the essential rules. Only instructions
// that passes look into count. What HLSL front ends leave is no fault here: types that differ only
// in decorations, storage classes or the parameters of images have one shape, and stand for each
// other.
#include "core/host/validate/rules.h"

typedef struct shapes {
  validator* v;
  const spvp_module* m;
  spvp_type* first_like;  // by type
} shapes;

static void find_shapes(shapes* s) {
  const spvp_module* m = s->m;
  hash_map seen = {.heap = s->v->ir->heap};
  spvp_foreach_in (m, SPVP_GLOBALS, type) {
    SpvOp opcode = spvp_opcode(m, type);
    bool has_parts = opcode == SpvOpTypeStruct || is_array(m, type) || opcode == SpvOpTypePointer;
    s->first_like[type] = type;
    if (!has_parts && opcode != SpvOpTypeImage && opcode != SpvOpTypeSampledImage) continue;
    uint32_t count = has_parts ? spvp_operand_count(m, type) : 0;
    uint32_t* key = ARENA_NEW(&s->v->memory, uint32_t, count + 1);
    key[count] = opcode;
    for (uint32_t i = opcode == SpvOpTypePointer; i < count; i++) {
      // A forward pointer has no shape yet, and stands for itself.
      spvp_inst part = spvp_operand(m, type, i);
      key[i] = s->first_like[part] ? s->first_like[part] : part;
    }
    uint32_t* first = hash_map_slot_bytes(&seen, key, (count + 1) * sizeof *key);
    if (!*first) *first = type;
    s->first_like[type] = *first;
  }
  hash_map_free(&seen);
}

static bool are_alike(const shapes* s, spvp_type a, spvp_type b) {
  return a && s->first_like[a] == s->first_like[b];
}

// Whether every `step`th operand from `first` on is like `type`.
static bool operands_are(const shapes* s, spvp_inst inst, uint32_t first, uint32_t step,
                         spvp_type type) {
  for (uint32_t i = first; i < spvp_operand_count(s->m, inst); i += step) {
    if (!are_alike(s, operand_type(s->m, inst, i), type)) return false;
  }
  return true;
}

// Whether the operands from `first` on are like those of a struct or function type.
static bool operands_match(const shapes* s, spvp_inst inst, uint32_t first, spvp_type type) {
  uint32_t count = spvp_operand_count(s->m, inst);
  for (uint32_t i = first; i < count; i++) {
    if (!are_alike(s, operand_type(s->m, inst, i), spvp_operand(s->m, type, i))) return false;
  }
  return count == spvp_operand_count(s->m, type);
}

// What the indices from operand `first` on select in `type`, or 0.
static spvp_type selected(const spvp_module* m, spvp_type type, spvp_inst inst, uint32_t first) {
  for (uint32_t i = first; type && i < spvp_operand_count(m, inst); i++) {
    uint64_t index = spvp_operand(m, inst, i);
    if (spvp_is_reference(m, inst, i)) {
      if (!is_int_scalar(m, operand_type(m, inst, i), 0)) return 0;
      bool is_struct = spvp_opcode(m, type) == SpvOpTypeStruct;
      if (is_struct && (!known_integer(m, (spvp_inst)index, &index) || index >> 32)) return 0;
    } else if (index >= spvp_element_count(m, type)) {
      return 0;
    }
    type = spvp_element_type(m, type, (uint32_t)index);
  }
  return type;
}

static bool variable_fits(const shapes* s, spvp_inst variable) {
  spvp_type pointee = spvp_pointee_of(s->m, variable);
  return pointee && operands_are(s, variable, 1, 1, pointee);
}

// False also for an instruction that has no rule by shape.
static bool shapes_fit(const shapes* s, spvp_inst inst) {
  const spvp_module* m = s->m;
  if (spvp_opcode(m, inst) == SpvOpVariable) return variable_fits(s, inst);
  if (!spvp_is_reference(m, inst, 0)) return false;
  spvp_type type = spvp_type_of(m, inst), first = operand_type(m, inst, 0);
  switch (spvp_opcode(m, inst)) {
    case SpvOpLoad:
      return are_alike(s, type, spvp_pointee(m, first));
    case SpvOpStore:
      return are_alike(s, operand_type(m, inst, 1), spvp_pointee(m, first));
    case SpvOpCopyMemory:
      return spvp_pointee(m, first) && are_alike(s, operand_type(m, inst, 1), first);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
      return are_alike(s, spvp_pointee(m, type), selected(m, spvp_pointee(m, first), inst, 1));
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
      return is_int_scalar(m, operand_type(m, inst, 1), 0) &&
             are_alike(s, spvp_pointee(m, type), selected(m, spvp_pointee(m, first), inst, 2));
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
      return are_alike(s, type, first);
    case SpvOpPhi:
      return operands_are(s, inst, 0, 2, type);
    case SpvOpSelect:
      return spvp_opcode(m, first) == SpvOpTypeBool && operands_are(s, inst, 1, 1, type);
    case SpvOpCompositeExtract:
      return spvp_operand_count(m, inst) > 1 && are_alike(s, type, selected(m, first, inst, 1));
    case SpvOpCompositeInsert:
      return spvp_operand_count(m, inst) > 2 && are_alike(s, type, operand_type(m, inst, 1)) &&
             are_alike(s, first, selected(m, type, inst, 2));
    case SpvOpCompositeConstruct:
      if (spvp_opcode(m, type) == SpvOpTypeStruct) return operands_match(s, inst, 0, type);
      return is_array(m, type) && spvp_operand_count(m, inst) == spvp_element_count(m, type) &&
             operands_are(s, inst, 0, 1, spvp_element_type(m, type, 0));
    case SpvOpFunctionCall:
      return are_alike(s, type, first) &&
             operands_match(s, inst, 1, spvp_operand(m, spvp_operand(m, inst, 0), 1));
    case SpvOpReturnValue:
      return are_alike(s, first, spvp_type_of(m, s->v->function));
    default:
      return false;
  }
}

static bool is_looked_into(const validator* v, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(v->m, inst);
  switch (grammar_opcode(v->grammar, opcode)->op_class) {
    case CLASS_Arithmetic:
    case CLASS_Bit:
    case CLASS_Composite:
    case CLASS_Conversion:
    case CLASS_Function:
    case CLASS_Relational_and_Logical:
      return true;
    case CLASS_Memory:
      return opcode != SpvOpImageTexelPointer;
    default:
      return opcode == SpvOpPhi || opcode == SpvOpReturnValue || opcode == SpvOpUndef ||
             spvp_glsl_opcode(v->m, inst) != GLSLstd450Bad;
  }
}

void check_mistyping(validator* v) {
  const spvp_module* m = v->m;
  shapes s = {v, m, ARENA_NEW(&v->memory, spvp_type, m->handle_bound)};
  find_shapes(&s);
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    bool is_code = is_variable(m, inst) || spvp_opcode(m, inst) == SpvOpSpecConstantOp;
    if (is_code && !shapes_fit(&s, inst)) check_global(v, inst);
  }
  spvp_foreach_function (m, function) {
    enter_function(v, function);
    spvp_foreach_inst (m, function, inst) {
      if (is_looked_into(v, inst) && !shapes_fit(&s, inst)) check_code(v, inst);
    }
  }
}
