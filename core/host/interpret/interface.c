// Fills Input variables and collects Output variables, by location and component or by built-in, so
// that it does not matter how a module groups them.
#include "core/host/analysis/locations.h"
#include "core/host/interpret/machine.h"

// Walks the scalars of a variable.
typedef struct cursor {
  spvp_inst variable;
  spvp_type type;
  uint32_t index, member;
  uint32_t component;  // at which each vector starts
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

static cursor begin(machine* x, spvp_inst variable) {
  cursor c = {.variable = variable, .type = spvp_pointee_of(x->m, variable)};
  c.where = (place){.kind = PLACE_LOCATION, .invocation = x->self->number};
  read_decorations(x->m, variable, SPVP_NO_MEMBER, &c);
  if (!c.type || layout_of(x, c.type)->scalars == UNUSABLE) machine_refuse(x);
  return c;
}

static bool advance(machine* x, cursor* c) {
  const layout* l = layout_of(x, c->type);
  if (x->stop || c->index == l->scalars) return false;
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
  return true;
}

static scalar pointer_to(const machine* x, const cursor* c) {
  scalar pointer = first_scalar(x, c->variable);
  pointer.bits = c->leaf.offset;
  return pointer;
}

static double pixel_coordinate(machine* x, place where) {
  const interpret_job* job = x->inputs->job;
  uint32_t index = x->self->local_index;
  if (job) return where.offset ? index / job->size : index % job->size;
  static const uint32_t sides[] = {2, 8, 32, 128, 8, 2048};
  uint32_t side = sides[x->inputs->style / 4 % COUNT_OF(sides)];
  return (double)(mix(x->inputs->seed, place_hash(where)) % side);
}

// False for a built-in that is simply drawn.
static bool built_in_value(machine* x, place where, uint8_t form, scalar* out) {
  const uint32_t* size = x->group_size;
  uint32_t index = x->self->local_index;
  uint32_t axis = where.offset % 3;
  const uint32_t local[] = {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
  uint64_t bits = 0;
  // clang-format off
  switch (where.number) {
    case SpvBuiltInLocalInvocationIndex: bits = index; break;
    case SpvBuiltInLocalInvocationId: bits = local[axis]; break;
    case SpvBuiltInGlobalInvocationId: bits = x->group_id[axis] * size[axis] + local[axis]; break;
    case SpvBuiltInWorkgroupId: bits = x->group_id[axis]; break;
    case SpvBuiltInNumWorkgroups: bits = x->group_count[axis]; break;
    case SpvBuiltInWorkgroupSize: bits = size[axis]; break;
    case SpvBuiltInGlobalSize: bits = x->group_count[axis] * size[axis]; break;
    case SpvBuiltInSubgroupSize: bits = 32; break;
    case SpvBuiltInSubgroupLocalInvocationId: bits = index % 32; break;
    case SpvBuiltInSubgroupId: bits = index / 32; break;
    case SpvBuiltInNumSubgroups: bits = (size[0] * size[1] * size[2] + 31) / 32; break;
    case SpvBuiltInHelperInvocation: break;
    case SpvBuiltInFragCoord:
      if (where.offset > 1 || !form_is_float(form)) return false;
      *out = scalar_of_real(form, pixel_coordinate(x, where) + 0.5);
      return true;
    default: return false;
  }
  // clang-format on
  *out = scalar_of(form, bits);
  return true;
}

static scalar input_value(machine* x, place where, uint8_t form) {
  const given* inputs = input_given(x, GIVEN_INPUTS, 0);
  uint64_t word = where.number * 4 + where.offset;
  scalar s;
  if (where.kind == PLACE_BUILT_IN && built_in_value(x, where, form, &s)) {
    input_note(x, where, s);
    return s;
  }
  if (where.kind == PLACE_LOCATION && inputs && word < inputs->word_count) {
    return scalar_of(form, inputs->words[word]);
  }
  return input_read(x, where, form);
}

void interface_fill(machine* x, spvp_inst variable) {
  for (cursor c = begin(x, variable); advance(x, &c);) {
    memory_write(x, pointer_to(x, &c), input_value(x, c.where, layout_of(x, c.leaf.type)->form));
  }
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

void interface_collect(machine* x, spvp_inst variable) {
  if (spvp_is_used(x->m, variable) && is_ambiguous(x->m, variable)) {
    machine_stop(x, STOP_UNSUPPORTED, "has several outputs, and one of them has no Location");
  }
  for (cursor c = begin(x, variable); advance(x, &c);) {
    scalar s = memory_read(x, pointer_to(x, &c), layout_of(x, c.leaf.type)->form);
    if (s.doubt != DOUBT_UNDEFINED) vec_push(x->heap, &x->outputs, (observation){c.where, s});
  }
}
