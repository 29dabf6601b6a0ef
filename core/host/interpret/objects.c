// Gives variables their objects. Memory that the world outside can see is found by its place, so
// two variables with one binding share an object.
#include "core/host/interpret/objects.h"

#include "core/host/interpret/handle.h"
#include "core/host/interpret/interface.h"

enum { MAX_OBJECTS = 1 << 20 };

static uint32_t add_object(machine* x, object o) {
  if (x->objects.count == MAX_OBJECTS) machine_refuse(x);
  vec_push(x->heap, &x->objects, o);
  return x->objects.count - 1;
}

static const interpret_resource* resource_at(const machine* x, place where) {
  switch (where.kind) {
    case PLACE_STORAGE:
    case PLACE_UNIFORM:
      return stimulus_resource(x->inputs, RESOURCE_BUFFER, where.number);
    case PLACE_IMAGE:
      return stimulus_resource(x->inputs, RESOURCE_IMAGE, handle_binding(where.number));
    case PLACE_PUSH_CONSTANTS:
      return stimulus_resource(x->inputs, RESOURCE_PUSH_CONSTANTS, 0);
    default:
      return NULL;
  }
}

static uint32_t add_object_at(machine* x, place where) {
  const interpret_resource* contents = resource_at(x, where);
  for (uint32_t i = 0; contents && i < x->objects.count; i++) {
    const interpret_resource* other = x->objects.items[i].contents;
    if (other && other->words == contents->words) return i;
  }
  return add_object(x, (object){.place = where, .contents = contents});
}

uint32_t object_at(machine* x, place where) {
  where.offset = 0;
  uint64_t hash = place_hash(where);
  uint32_t declared = hash_map_get(&x->program->objects_by_place, hash);
  if (declared) return declared - 1;
  uint32_t* known = hash_map_slot(&x->objects_by_place, hash);
  if (!*known) *known = add_object_at(x, where) + 1;
  return *known - 1;
}

static uint32_t decoration_number(const spvp_module* m, spvp_inst target, SpvDecoration kind) {
  return spvp_decoration_value(m, spvp_decoration(m, target, kind));
}

// If only some members of a block are coherent, the doubt goes to the changed module.
static bool is_coherent(const machine* x, spvp_inst variable) {
  const spvp_module* m = x->m;
  if (spvp_decoration(m, variable, SpvDecorationCoherent)) return true;
  spvp_type block = spvp_without_arrays(m, spvp_data_type(m, variable));
  uint32_t count = 0;
  if (spvp_opcode(m, block) != SpvOpTypeStruct) return false;
  spvp_foreach_decoration (m, block, d)
    count += spvp_decoration_kind(m, d) == SpvDecorationCoherent;
  return count && (x->program->is_changed || count >= spvp_operand_count(m, block));
}

static uint32_t resource_object(machine* x, spvp_inst variable, place_kind kind) {
  const spvp_module* m = x->m;
  uint64_t set = decoration_number(m, variable, SpvDecorationDescriptorSet);
  place where = {kind, .number = set << 32 | decoration_number(m, variable, SpvDecorationBinding)};
  if (!spvp_decoration(m, variable, SpvDecorationBinding)) {
    // Buffers without a binding cannot be told apart from one module to the next.
    if (kind == PLACE_STORAGE && spvp_is_used(m, variable)) machine_refuse(x);
    uint64_t heap_kind = decoration_number(m, variable, SpvDecorationBuiltIn);
    where.number = ~(heap_kind << 32 | decoration_number(m, variable, SpvDecorationLocation));
  }
  if (kind == PLACE_STORAGE && x->inputs->aliases &&
      spvp_decoration(m, variable, SpvDecorationAliased)) {
    where = (place){.kind = PLACE_ALIASED};
  }
  uint32_t index = object_at(x, where);
  x->objects.items[index].is_coherent |= is_coherent(x, variable);
  return index;
}

static uint32_t linked_object(machine* x, spvp_inst variable, object own) {
  spvp_inst linkage = spvp_decoration(x->m, variable, SpvDecorationLinkageAttributes);
  if (!linkage) return add_object(x, own);
  return object_at(
      x, (place){PLACE_LINKED, .number = digest_string(0, spvp_string(x->m, linkage, 2))});
}

static uint32_t object_with_lifetime(machine* x, place where, lifetime span) {
  uint32_t index = object_at(x, where);
  x->objects.items[index].lifetime = span;
  return index;
}

static bool is_listed(const machine* x, spvp_inst variable) {
  spvp_foreach_attachment (x->m, variable, use) {
    if (spvp_user(x->m, use) == x->program->entry) return true;
  }
  return false;
}

static uint32_t interface_object(machine* x, spvp_inst variable, object own) {
  SpvExecutionModel model = x->program->model;
  bool is_input = spvp_operand(x->m, variable, 0) == SpvStorageClassInput;
  if (!is_input &&
      (model == SpvExecutionModelTessellationControl || model == SpvExecutionModelMeshEXT ||
       model == SpvExecutionModelMeshNV || model == SpvExecutionModelTaskNV)) {
    own.lifetime = LIFETIME_WORKGROUP;
  }
  if (is_listed(x, variable) || (is_input && model == SpvExecutionModelMax)) {
    own.varyings = interface_declare(x, variable, x->objects.count);
  }
  return add_object(x, own);
}

uint32_t object_declare(machine* x, spvp_inst variable) {
  const spvp_module* m = x->m;
  const layout* l = layout_of(x, spvp_data_type(m, variable));
  spvp_type block = spvp_without_arrays(m, spvp_data_type(m, variable));
  SpvStorageClass storage = spvp_operand(m, variable, 0);
  object own = {.lifetime = LIFETIME_INVOCATION, .size = l->size};
  // clang-format off
  switch (storage) {
    case SpvStorageClassFunction: case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassCallableDataKHR: case SpvStorageClassHitObjectAttributeNV:
    case SpvStorageClassHitObjectAttributeEXT:
      return add_object(x, own);
    case SpvStorageClassInput: case SpvStorageClassOutput: return interface_object(x, variable, own);
    case SpvStorageClassPrivate: return linked_object(x, variable, own);
    case SpvStorageClassWorkgroup:
      own.lifetime = LIFETIME_WORKGROUP;
      if (!spvp_decoration(m, block, SpvDecorationBlock)) return add_object(x, own);
      // All Workgroup blocks are views of the same bytes.
      return object_with_lifetime(x, (place){.kind = PLACE_NONE}, LIFETIME_WORKGROUP);
    case SpvStorageClassIncomingRayPayloadKHR: case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
      return object_with_lifetime(x, (place){PLACE_PAYLOAD, .number = storage}, LIFETIME_INVOCATION);
    case SpvStorageClassTaskPayloadWorkgroupEXT:
      return object_with_lifetime(x, (place){PLACE_PAYLOAD, .number = storage}, LIFETIME_WORKGROUP);
    case SpvStorageClassShaderRecordBufferKHR:
      return object_at(x, (place){PLACE_PAYLOAD, .number = storage});
    case SpvStorageClassPushConstant: return object_at(x, (place){.kind = PLACE_PUSH_CONSTANTS});
    case SpvStorageClassStorageBuffer: return resource_object(x, variable, PLACE_STORAGE);
    case SpvStorageClassUniform:
      return resource_object(x, variable, spvp_decoration(m, block, SpvDecorationBufferBlock)
                                              ? PLACE_STORAGE : PLACE_UNIFORM);
    case SpvStorageClassUniformConstant: case SpvStorageClassCrossWorkgroup:
      if (!x->program->is_kernel) return resource_object(x, variable, PLACE_DESCRIPTOR);
      own.lifetime = LIFETIME_RUN;
      return linked_object(x, variable, own);
    default:
      if (spvp_is_used(m, variable)) machine_refuse(x);
      return add_object(x, own);
  }
  // clang-format on
}

scalar pointer_to_variable(const machine* x, spvp_inst variable) {
  scalar pointer = pointer_to(x->slots[variable].index, 0);
  if (spvp_is(x->m, variable, SPVP_RELAXED_PRECISION)) pointer.flags |= VALUE_HALF;
  if (spvp_is(x->m, variable, SPVP_VOLATILE)) pointer.flags |= POINTER_VOLATILE;
  return pointer;
}
