// How a type flattens into scalars and lies in memory: as decorated, or else as OpenCL lays it out.
#include "core/host/interpret/layout.h"

#include "core/host/analysis/layout.h"

// Where decorations say nothing, a shader's own memory is packed as tightly as Vulkan allows.
static spvp_layout_rule rule_of(const machine* x) {
  return x->program->is_kernel ? SPVP_LAYOUT_OPENCL : SPVP_LAYOUT_SCALAR;
}

static spvp_layout room_of(layout l) { return (spvp_layout){l.size, l.size, l.alignment, false}; }

static uint32_t capped(uint64_t scalars) { return scalars > MAX_SCALARS ? UNUSABLE : scalars; }

static layout single(uint8_t format) {
  return (layout){.size = format_size(format),
                  .scalars = 1,
                  .alignment = format_size(format),
                  .format = format};
}

// A pointer may be used before it is declared.
static layout element_layout(const machine* x, spvp_type type) {
  return spvp_is_pointer(x->m, type) ? single(FORMAT_POINTER) : *layout_of(x, type);
}

static layout number_layout(const spvp_module* m, spvp_type type) {
  uint32_t width = spvp_width(m, type);
  bool is_float = spvp_is_float(m, type);
  bool is_ieee = spvp_operand_count(m, type) == 1 && (width == 16 || width == 32 || width == 64);
  if (width < 2 || width > 64) return (layout){.scalars = UNUSABLE};
  layout l = single(is_float && is_ieee ? width | FORMAT_FLOAT : width);
  l.is_opaque = is_float && !is_ieee;
  return l;
}

static layout repeated(layout element, uint64_t length, uint64_t stride, spvp_layout room) {
  return (layout){.size = room.padded_size,
                  .stride = stride,
                  .length = length,
                  .scalars = length ? capped(capped(length) * (uint64_t)element.scalars) : UNUSABLE,
                  .alignment = room.alignment,
                  .is_opaque = element.is_opaque,
                  .has_relaxed = element.has_relaxed};
}

static layout vector_layout(const machine* x, spvp_type type) {
  const spvp_module* m = x->m;
  layout element = element_layout(x, spvp_element_type(m, type, 0));
  uint32_t length = spvp_element_count(m, type);
  spvp_layout room = spvp_opcode(m, type) == SpvOpTypeMatrix
                         ? layout_of_array(room_of(element), length, element.size, rule_of(x))
                         : layout_of_vector((uint32_t)element.size, length, rule_of(x));
  layout l = repeated(element, length, element.size, room);
  l.format = element.format;
  return l;
}

static uint64_t length_operand(machine* x, spvp_type type, uint32_t index) {
  scalar length = first_scalar(x, spvp_operand(x->m, type, index));
  if (length.flags & VALUE_ARBITRARY || !length.bits || length.bits > INT32_MAX) {
    machine_stop(x, STOP_UNDEFINED, "has an array of an impossible length");
    return 1;
  }
  return length.bits;
}

// A cooperative vector is whole in each invocation. Those of a subgroup hold equal shares of a
// cooperative matrix, in rows, with the first elements in the first lane.
static layout cooperative_layout(machine* x, spvp_type type) {
  layout element = element_layout(x, spvp_operand(x->m, type, 0));
  uint64_t length = 0;
  if (spvp_opcode(x->m, type) == SpvOpTypeVectorIdEXT) {
    length = length_operand(x, type, 1);
  } else {
    uint64_t rows = length_operand(x, type, 2);
    length = (rows * length_operand(x, type, 3) - 1) / x->inputs->subgroup_size + 1;
  }
  layout l = repeated(element, length, element.size,
                      layout_of_array(room_of(element), length, element.size, rule_of(x)));
  l.format = element.format;
  return l;
}

static layout array_layout(machine* x, spvp_type type) {
  const spvp_module* m = x->m;
  spvp_type inner = spvp_operand(m, type, 0);
  layout element = element_layout(x, inner);
  uint64_t stride = spvp_decoration_value(m, spvp_decoration(m, type, SpvDecorationArrayStride));
  bool holds_blocks = spvp_decoration(m, inner, SpvDecorationBlock) ||
                      spvp_decoration(m, inner, SpvDecorationBufferBlock);
  uint64_t length = spvp_opcode(m, type) == SpvOpTypeArray ? length_operand(x, type, 1) : 0;
  spvp_layout each = room_of(element);
  if (!stride) stride = holds_blocks ? DESCRIPTOR_STRIDE : layout_natural_stride(each, rule_of(x));
  return repeated(element, length, stride, layout_of_array(each, length, stride, rule_of(x)));
}

// Transform feedback gives offsets to only some members, which then say nothing about memory.
static const member_placement* placements_of(machine* x, spvp_type type) {
  uint32_t count = spvp_operand_count(x->m, type);
  member_placement* placements = ARENA_NEW(&x->arena, member_placement, count + 1);
  layout_read_placements(x->m, type, placements);
  bool has_offsets = false;
  uint32_t at_zero = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (placements[i].matrix_stride >= ROW_MAJOR) machine_refuse(x);
    has_offsets |= placements[i].has_offset;
    at_zero += !placements[i].offset;
  }
  for (uint32_t i = 0; i < count; i++) {
    placements[i].has_offset = has_offsets && at_zero <= 1;
    if (!placements[i].has_offset) placements[i].matrix_stride = 0;
  }
  return placements;
}

static void read_qualifiers(const spvp_module* m, spvp_type type, layout* l) {
  spvp_foreach_decoration (m, type, decoration) {
    uint32_t index = spvp_decoration_member(m, decoration);
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (index >= l->length) continue;
    l->has_relaxed |= kind == SpvDecorationRelaxedPrecision;
    if (kind == SpvDecorationRelaxedPrecision) l->members[index].flags |= VALUE_HALF;
    if (kind == SpvDecorationVolatile) l->members[index].flags |= POINTER_VOLATILE;
  }
}

static layout struct_layout(machine* x, spvp_type type) {
  const spvp_module* m = x->m;
  layout l = {.length = spvp_operand_count(m, type)};
  l.members = ARENA_NEW(&x->program->arena, member, l.length + 1);
  const member_placement* placements = placements_of(x, type);
  bool is_packed = spvp_decoration(m, type, SpvDecorationCPacked);
  spvp_layout whole = LAYOUT_EMPTY_STRUCT;
  for (uint32_t i = 0; i < l.length; i++) {
    spvp_type inner = spvp_operand(m, type, i);
    layout element = element_layout(x, inner);
    member_placement at = placements[i];
    uint16_t matrix = at.matrix_stride ? at.matrix_stride | (at.is_row_major ? ROW_MAJOR : 0) : 0;
    spvp_layout room = matrix && spvp_opcode(m, inner) == SpvOpTypeMatrix
                           ? layout_of_matrix(m, inner, at, rule_of(x))
                           : room_of(element);
    if (is_packed) room.alignment = 1;
    l.members[i] = (member){layout_add_member(&whole, room, at), l.scalars, matrix, 0};
    l.has_relaxed |= element.has_relaxed;
    l.scalars = capped((uint64_t)l.scalars + element.scalars);
  }
  layout_finish_struct(&whole, rule_of(x));
  read_qualifiers(m, type, &l);
  l.size = whole.padded_size;
  l.alignment = whole.alignment;
  return l;
}

static layout make_layout(machine* x, spvp_type type) {
  // clang-format off
  switch (spvp_opcode(x->m, type)) {
    case SpvOpTypeVoid: case SpvOpTypeFunction: return (layout){0};
    case SpvOpTypeBool: return single(FORMAT_BOOL);
    case SpvOpTypeInt: case SpvOpTypeFloat: return number_layout(x->m, type);
    case SpvOpTypeVector: case SpvOpTypeMatrix: return vector_layout(x, type);
    case SpvOpTypeArray: case SpvOpTypeRuntimeArray: return array_layout(x, type);
    case SpvOpTypeStruct: return struct_layout(x, type);
    case SpvOpTypePointer: case SpvOpTypeUntypedPointerKHR: return single(FORMAT_POINTER);
    case SpvOpTypeVectorIdEXT: case SpvOpTypeCooperativeMatrixKHR: case SpvOpTypeCooperativeMatrixNV:
      return cooperative_layout(x, type);
    default: return single(FORMAT_HANDLE);
  }
  // clang-format on
}

void layout_declare(machine* x, spvp_type type) {
  program* p = x->program;
  vec_push(p->arena.heap, &p->layouts, make_layout(x, type));
  x->slots[type].index = p->layouts.count - 1;
}

part part_element(const machine* x, part whole, uint64_t index) {
  const layout* l = layout_of(x, whole.type);
  spvp_type type = spvp_element_type(x->m, whole.type, index);
  if (l->members) {
    const member* at = &l->members[index < l->length ? index : l->length];
    return (part){type, whole.first + at->first, whole.offset + at->offset, at->matrix,
                  whole.flags | at->flags};
  }
  uint64_t stride = l->stride;
  uint32_t matrix_stride = whole.matrix & ~ROW_MAJOR;
  SpvOp kind = spvp_opcode(x->m, whole.type);
  if (whole.matrix & ROW_MAJOR) {
    if (kind == SpvOpTypeMatrix) stride = format_size(l->format);
    if (kind == SpvOpTypeVector) stride = matrix_stride;
  } else if (matrix_stride && kind == SpvOpTypeMatrix) {
    stride = matrix_stride;
  }
  return (part){type, whole.first + index * layout_of(x, type)->scalars,
                whole.offset + index * stride, whole.matrix, whole.flags};
}

static uint32_t member_holding(const layout* l, uint32_t index) {
  uint32_t low = 0;
  for (uint32_t high = l->length; high - low > 1;) {
    uint32_t middle = (low + high) / 2;
    *(l->members[middle].first <= index ? &low : &high) = middle;
  }
  return low;
}

part part_scalar(const machine* x, part whole, uint32_t index) {
  whole.first = 0;
  for (const layout* l; (l = layout_of(x, whole.type))->length && l->scalars;) {
    uint32_t inside = index - whole.first;
    whole = part_element(x, whole,
                         l->members ? member_holding(l, inside) : inside * l->length / l->scalars);
  }
  return whole;
}

void value_clear(const machine* x, value v, spvp_type type, uint8_t flags) {
  uint8_t format = layout_of(x, type)->format;
  for (uint32_t i = 0; i < v.count; i++) {
    uint8_t own =
        format ? format : layout_of(x, part_scalar(x, (part){.type = type}, i).type)->format;
    v.at[i] = (scalar){.format = own, .flags = flags};
  }
}
