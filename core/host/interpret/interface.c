// Names each scalar of an Input or Output variable by location and component or by built-in, so
// that it does not matter how a module groups them.
#include "core/host/interpret/interface.h"

#include "core/host/analysis/locations.h"
#include "core/host/interpret/layout.h"

// Walks the scalars of a variable.
typedef struct cursor {
  spvp_type type;
  uint32_t index, member;
  uint32_t component;  // Each vector starts at this one.
  place where;
  part leaf;
} cursor;

static void read_decorations(const spvp_module* m, spvp_inst target, uint32_t member, cursor* c) {
  spvp_inst built_in = spvp_member_decoration(m, target, member, SpvDecorationBuiltIn);
  spvp_inst location = spvp_member_decoration(m, target, member, SpvDecorationLocation);
  if (!built_in && !location) return;
  spvp_inst component = spvp_member_decoration(m, target, member, SpvDecorationComponent);
  uint64_t blend_index = spvp_decoration_value(m, spvp_decoration(m, target, SpvDecorationIndex));
  c->where.kind = built_in ? PLACE_BUILT_IN : PLACE_LOCATION;
  c->where.number = spvp_decoration_value(m, built_in ? built_in : location) | blend_index << 32;
  c->where.offset = c->component = spvp_decoration_value(m, component);
}

static bool starts_vector(const machine* x, spvp_type type, uint32_t index) {
  if (spvp_opcode(x->m, type) == SpvOpTypeVector) return false;
  for (;;) {
    const layout* l = layout_of(x, type);
    if (!l->length || spvp_opcode(x->m, type) == SpvOpTypeVector) return index == 0;
    uint32_t element = l->members ? 0 : index * l->length / l->scalars;
    while (l->members && element + 1 < l->length && l->members[element + 1].first <= index) {
      element++;
    }
    part inner = part_element(x, (part){.type = type}, element);
    type = inner.type;
    index -= inner.first;
  }
}

static void advance(machine* x, cursor* c) {
  const layout* l = layout_of(x, c->type);
  if (c->index && c->where.kind == PLACE_BUILT_IN) {
    c->where.offset++;
  } else if (c->index) {
    c->where.offset += locations_components(x->m, c->leaf.type);
    if (c->where.offset >= COMPONENTS_PER_LOCATION || starts_vector(x, c->type, c->index)) {
      c->where.number++;
      c->where.offset = c->component;
    }
  }
  while (l->members && c->member < l->length && l->members[c->member].first == c->index) {
    read_decorations(x->m, c->type, c->member++, c);
  }
  c->leaf = part_scalar(x, (part){.type = c->type}, c->index++);
  x->steps++;
}

static bool has_no_place(const spvp_module* m, spvp_inst variable) {
  cursor c = {.where.number = UINT64_MAX};
  read_decorations(m, variable, SPVP_NO_MEMBER, &c);
  read_decorations(m, spvp_without_arrays(m, spvp_pointee_of(m, variable)), 0, &c);
  return c.where.number == UINT64_MAX;
}

// Outside Vulkan an output may lack a location. It then cannot be told from another.
static bool is_ambiguous(const spvp_module* m, spvp_inst output) {
  if (!has_no_place(m, output)) return false;
  spvp_foreach_in (m, SPVP_GLOBALS, other) {
    if (other != output && spvp_opcode(m, other) == SpvOpVariable &&
        spvp_operand(m, other, 0) == SpvStorageClassOutput && spvp_is_used(m, other) &&
        (has_no_place(m, other) || spvp_decoration(m, other, SpvDecorationLocation))) {
      return true;
    }
  }
  return false;
}

static uint32_t stream_of(const spvp_module* m, spvp_inst variable, spvp_type type) {
  spvp_inst stream = spvp_decoration(m, variable, SpvDecorationStream);
  if (!stream) stream = spvp_decoration(m, type, SpvDecorationStream);
  if (!stream) stream = spvp_member_decoration(m, type, 0, SpvDecorationStream);
  return spvp_decoration_value(m, stream);
}

static uint64_t address_of(uint32_t index, uint64_t offset) {
  return (uint64_t)index << 32 ^ offset;
}

static void list_scalars(machine* x, spvp_inst variable, cursor c, uint32_t index,
                         interface_variable* v) {
  const spvp_module* m = x->m;
  program* p = x->program;
  bool is_flat = spvp_decoration(m, variable, SpvDecorationFlat);
  read_decorations(m, variable, SPVP_NO_MEMBER, &c);
  while (c.index < layout_of(x, c.type)->scalars) {
    advance(x, &c);
    bool is_flat_member =
        c.member && spvp_member_decoration(m, c.type, c.member - 1, SpvDecorationFlat);
    vec_push(p->arena.heap, &v->scalars,
             (varying){c.leaf.offset, c.where, c.member, layout_of(x, c.leaf.type)->format,
                       is_flat || is_flat_member});
    *hash_map_slot(&p->varyings_by_address, address_of(index, c.leaf.offset)) = v->scalars.count;
  }
}

static bool is_per_primitive(const spvp_module* m, spvp_inst variable) {
  uint32_t built_in = spvp_decoration_value(m, spvp_decoration(m, variable, SpvDecorationBuiltIn));
  return analysis_variable_has(m, variable, SpvDecorationPerPrimitiveEXT) ||
         (built_in >= SpvBuiltInPrimitivePointIndicesEXT &&
          built_in <= SpvBuiltInCullPrimitiveEXT) ||
         (built_in >= SpvBuiltInPrimitiveId && built_in <= SpvBuiltInViewportIndex);
}

const interface_variable* interface_declare(machine* x, spvp_inst variable, uint32_t index) {
  const spvp_module* m = x->m;
  interface_variable* v = ARENA_NEW(&x->program->arena, interface_variable, 1);
  v->is_input = spvp_operand(m, variable, 0) == SpvStorageClassInput;
  v->is_per_primitive = is_per_primitive(m, variable);
  v->elements = 1;
  cursor c = {.type = spvp_data_type(m, variable), .where.kind = PLACE_LOCATION};
  if (spvp_opcode(m, c.type) == SpvOpTypeArray && locations_variable_is_arrayed(m, variable)) {
    v->stride = layout_of(x, c.type)->stride;
    v->elements = layout_of(x, c.type)->length;
    c.type = spvp_element_type(m, c.type, 0);
  }
  v->variable = variable;
  v->type = c.type;
  v->stream = stream_of(m, variable, c.type);
  if (!c.type || layout_of(x, spvp_data_type(m, variable))->scalars == UNUSABLE) {
    machine_refuse(x);
  } else if (!v->is_input && spvp_is_used(m, variable) && is_ambiguous(m, variable)) {
    machine_stop(x, STOP_UNSUPPORTED, "has several outputs, and one of them has no Location");
  } else {
    list_scalars(x, variable, c, index, v);
  }
  return v;
}

varying interface_find(const machine* x, scalar pointer) {
  const interface_variable* v = x->objects.items[pointer.object].varyings;
  uint64_t offset = v->stride ? pointer.bits % v->stride : pointer.bits;
  uint32_t at = hash_map_get(&x->program->varyings_by_address, address_of(pointer.object, offset));
  if (!at) return (varying){0};
  varying found = v->scalars.items[at - 1];
  if (v->stride) found.place.element = 1 + pointer.bits / v->stride;
  return found;
}

// `member` is counted from 1, and is 0 if the variable is no block.
static bool may_access_member(const spvp_module* m, const interface_variable* v, uint32_t member) {
  spvp_foreach_user (m, v->variable, user) {
    SpvOp opcode = spvp_opcode(m, user);
    if (!member || (opcode != SpvOpAccessChain && opcode != SpvOpInBoundsAccessChain)) return true;
    spvp_inst index = spvp_operand(m, user, v->stride ? 2 : 1);
    if (!index || spvp_constant_bits(m, index) == member - 1) return true;
  }
  return initialiser_of(m, v->variable);
}

bool interface_may_write(const machine* x, SpvBuiltIn built_in) {
  spvp_foreach (x->program->outputs, variable) {
    const interface_variable* v = x->objects.items[x->slots[variable].index].varyings;
    for (uint32_t i = 0; v && i < v->scalars.count; i++) {
      varying s = v->scalars.items[i];
      if (s.place.kind != PLACE_BUILT_IN || s.place.number != built_in || s.place.offset) continue;
      if (may_access_member(x->m, v, s.member)) return true;
    }
  }
  return false;
}
