// Functions, their parameters, calls and returns.
#include "core/host/validate/rules.h"

bool check_function(validator* v, spvp_function function) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_operand(m, function, 1);
  CHECK(v, function, spvp_opcode(m, type) == SpvOpTypeFunction, "function",
        "%s is no function type", name_of(v, type));
  CHECK(v, function, spvp_type_of(m, function) == spvp_operand(m, type, 0), "function",
        "the result type must be %s, which its function type returns",
        name_of(v, spvp_operand(m, type, 0)));
  uint32_t count = 0;
  spvp_foreach_parameter (m, function, parameter) {
    spvp_type expected = spvp_operand(m, type, ++count);
    CHECK(v, parameter, !expected || spvp_type_of(m, parameter) == expected, "function",
          "the function's type makes this parameter a %s", name_of(v, expected));
  }
  CHECK(v, function, count < spvp_operand_count(m, type), "function",
        "the function has %u parameters, but its type has %u", count,
        spvp_operand_count(m, type) - 1);
  return true;
}

static bool is_memory_object(const spvp_module* m, spvp_inst pointer) {
  return is_variable(m, pointer) || spvp_opcode(m, pointer) == SpvOpFunctionParameter;
}

static bool check_pointer_argument(validator* v, spvp_inst call, spvp_inst argument) {
  SpvStorageClass storage = spvp_storage_class(v->m, spvp_type_of(v->m, argument));
  switch (storage) {
    case SpvStorageClassUniformConstant:
      return true;
    case SpvStorageClassStorageBuffer:
      return REQUIRE(v, call, allows_variable_pointer(v, storage), "logical-pointer",
                     "passing the StorageBuffer pointer %s needs a variable-pointers capability",
                     name_of(v, argument));
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassAtomicCounter:
    case SpvStorageClassTileImageEXT:
    case SpvStorageClassTileAttachmentQCOM:
      return REQUIRE(v, call,
                     is_memory_object(v->m, argument) || allows_variable_pointer(v, storage),
                     "logical-pointer", "the pointer argument %s must be a variable or parameter",
                     name_of(v, argument));
    default:
      return invalid(v, call, "logical-pointer", "the %s pointer %s cannot be an argument",
                     enumerant_name(v, OPERAND_StorageClass, storage), name_of(v, argument));
  }
}

// Front ends for HLSL pass pointers to structs that differ only in layout or storage class.
static bool awaits_legalization(validator* v, spvp_type given, spvp_type expected) {
  spvp_type pointee = spvp_pointee(v->m, given);
  return v->options->before_hlsl_legalization && pointee &&
         has_decorations_of(v->m, given, expected) &&
         types_match_logically(v, spvp_pointee(v->m, expected), pointee, true);
}

bool check_call(validator* v, spvp_inst call) {
  const spvp_module* m = v->m;
  spvp_function callee = spvp_operand(m, call, 0);
  CHECK(v, call, spvp_opcode(m, callee) == SpvOpFunction, "call", "%s is no function",
        name_of(v, callee));
  CHECK(v, call, !is_entry_function(v, callee), "call", "the entry point %s cannot be called",
        name_of(v, callee));
  CHECK(v, call, spvp_type_of(m, call) == spvp_type_of(m, callee), "call", "%s returns %s, not %s",
        name_of(v, callee), type_name_of(v, callee), type_name_of(v, call));
  spvp_type type = spvp_operand(m, callee, 1);
  if (spvp_opcode(m, type) != SpvOpTypeFunction) return false;
  uint32_t count = spvp_operand_count(m, call);
  CHECK(v, call, count == spvp_operand_count(m, type), "call", "%s takes %u arguments, not %u",
        name_of(v, callee), spvp_operand_count(m, type) - 1, count - 1);
  for (uint32_t i = 1; i < count; i++) {
    spvp_inst argument = spvp_operand(m, call, i);
    spvp_type given = spvp_type_of(m, argument);
    spvp_type expected = spvp_operand(m, type, i);
    CHECK(v, call, given == expected || awaits_legalization(v, given, expected), "call",
          "the argument %s is a %s, but the parameter is a %s", name_of(v, argument),
          name_of(v, given), name_of(v, expected));
    if (is_restricted_pointer(v, given) && !check_pointer_argument(v, call, argument)) return false;
  }
  return true;
}

bool check_return(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type expected = spvp_type_of(m, v->function);
  bool is_void = spvp_opcode(m, expected) == SpvOpTypeVoid;
  if (spvp_opcode(m, inst) == SpvOpReturn) {
    return REQUIRE(v, inst, is_void, "return", "the function must return a %s",
                   name_of(v, expected));
  }
  CHECK(v, inst, !is_void, "return", "a void function returns no value");
  return REQUIRE(v, inst, operand_type(m, inst, 0) == expected, "return",
                 "the function returns a %s, not a %s", name_of(v, expected),
                 name_of(v, operand_type(m, inst, 0)));
}
