// SPV_EXT_descriptor_heap: the heap variables, and the descriptors that are read from them.
#include "core/host/validate/declarations/declarations.h"

bool is_heap(validator* v, spvp_inst variable, SpvBuiltIn heap) {
  const decorations* own = &decorations_of(v, variable)->own;
  return own->kinds & WITH(BuiltIn) && own->builtin == heap;
}

bool check_heap_decoration(validator* v, spvp_inst decoration) {
  spvp_inst target = spvp_operand(v->m, decoration, 0);
  bool is_sampler = spvp_decoration_value(v->m, decoration) == SpvBuiltInSamplerHeapEXT;
  CHECK(v, decoration, is_variable(v->m, target), "built-in", "a heap cannot be a struct member");
  return REQUIRE(v, decoration,
                 spvp_opcode(v->m, target) != SpvOpUntypedVariableKHR ||
                     storage_of(v->m, target) == SpvStorageClassUniformConstant,
                 is_sampler ? "VUID-SamplerHeapEXT-SamplerHeapEXT-11239"
                            : "VUID-ResourceHeapEXT-ResourceHeapEXT-11241",
                 "a heap must be in the UniformConstant storage class");
}

bool check_buffer_storage(validator* v, spvp_inst inst, SpvStorageClass storage) {
  return REQUIRE(v, inst,
                 storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer,
                 "descriptor-heap", "a buffer is in the Uniform or StorageBuffer storage class");
}

bool check_buffer_pointer(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  SpvStorageClass storage = storage_of(m, inst);
  if (!check_buffer_storage(v, inst, storage)) return false;
  spvp_inst root = pointer_root(m, spvp_operand(m, inst, 0));
  CHECK(v, inst, !is_variable(m, root) || is_heap(v, root, SpvBuiltInResourceHeapEXT),
        "descriptor-heap", "its operand must point into a ResourceHeapEXT variable");
  if (v->vulkan) require_layout(v, inst, storage, spvp_pointee_of(m, inst));
  return true;
}

bool check_descriptor_load(validator* v, spvp_inst load) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, spvp_type_of(m, load));
  const char* rule = opcode == SpvOpTypeSampler                    ? VUID(Result, 11336)
                     : opcode == SpvOpTypeImage                    ? VUID(Result, 11337)
                     : opcode == SpvOpTypeAccelerationStructureKHR ? VUID(Result, 11339)
                                                                   : NULL;
  if (!rule) return true;
  spvp_inst root = pointer_root(m, spvp_operand(m, load, 0));
  SpvBuiltIn heap =
      opcode == SpvOpTypeSampler ? SpvBuiltInSamplerHeapEXT : SpvBuiltInResourceHeapEXT;
  return REQUIRE(v, load, !is_decorated(v, root, WITH(BuiltIn)) || is_heap(v, root, heap), rule,
                 "this descriptor must come from a binding or from %s",
                 enumerant_name(v, OPERAND_BuiltIn, heap));
}
