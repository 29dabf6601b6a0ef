// Tells which values are resources, and whether one can be traced to the variables that it may be.
#include "plugins/legalize/choices.h"

enum { DEEPEST_TYPE = 16, DEEPEST_TRACE = 128, LARGEST_TRACE = 1 << 13 };

// No phi may take a ray query either, but code only ever has its address.
static bool is_resource_type(const spvp_module* m, spvp_type type) {
  SpvOp kind = spvp_opcode(m, type);
  return type && kind != SpvOpTypeVoid && kind != SpvOpTypeRayQueryKHR && !spvp_may_merge(m, type);
}

bool is_resource(const spvp_module* m, spvp_inst value) {
  return is_resource_type(m, spvp_type_of(m, value));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static bool holds_within(spvp_module* m, spvp_map* known, spvp_type type, int depth) {
  if (!spvp_has_trait(m, type, SPVP_TRAIT_AGGREGATE_TYPE) || !depth)
    return is_resource_type(m, type);
  if (!spvp_get(known, type)) {
    bool holds = false;
    spvp_foreach_input (m, type, part) holds |= holds_within(m, known, part, depth - 1);
    spvp_put(m, known, type, 1 + holds);
  }
  return spvp_get(known, type) == 2;
}

bool holds_resource(spvp_module* m, spvp_map* known, spvp_type type) {
  return holds_within(m, known, type, DEEPEST_TYPE);
}

bool is_origin(const spvp_module* m, spvp_inst resource) {
  return spvp_has_trait(m, resource, SPVP_TRAIT_VARIABLE) ||
         spvp_opcode(m, resource) == SpvOpFunctionParameter;
}

bool is_repeatable(const spvp_module* m, spvp_inst inst) {
  if (!is_resource(m, inst)) return false;
  switch (spvp_opcode(m, inst)) {
    case SpvOpLoad:
      return spvp_storage_of(m, spvp_load_pointer(m, inst)) == SpvStorageClassUniformConstant;
    case SpvOpSelect:
    case SpvOpConvertUToAccelerationStructureKHR:
    case SpvOpBufferPointerEXT:
      return true;
    default:
      return spvp_derives_resource(m, inst) || spvp_derived_from(m, inst);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static bool trace(const spvp_module* m, spvp_inst resource, int depth, uint32_t* size) {
  if (is_origin(m, resource)) return true;
  if (!depth || ++*size > LARGEST_TRACE || !is_repeatable(m, resource)) return false;
  spvp_foreach_input (m, resource, input) {
    if (is_resource(m, input) && !trace(m, input, depth - 1, size)) return false;
  }
  return true;
}

bool is_traceable(const spvp_module* m, spvp_inst resource) {
  uint32_t size = 0;
  return trace(m, resource, DEEPEST_TRACE, &size);
}
