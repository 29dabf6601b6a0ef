// How a type flattens into scalars and lies in memory: as decorated, or else as OpenCL lays it out.
#include "core/host/interpret/machine.h"

static uint64_t align_up(uint64_t offset, uint32_t alignment) {
  return alignment ? (offset + alignment - 1) / alignment * alignment : offset;
}

static uint32_t capped(uint64_t scalars) { return scalars > MAX_SCALARS ? UNUSABLE : scalars; }

static layout single(uint8_t form) {
  return (layout){
      .size = form_size(form), .scalars = 1, .alignment = form_size(form), .form = form};
}

// A pointer may be used before it is declared.
static layout element_layout(const machine* x, spvp_type type) {
  return spvp_is_pointer(x->m, type) ? single(FORM_POINTER) : *layout_of(x, type);
}

static layout number_layout(const spvp_module* m, spvp_type type) {
  uint32_t width = spvp_width(m, type);
  bool is_float = spvp_is_float(m, type);
  bool is_ieee = spvp_operand_count(m, type) == 1 && (width == 16 || width == 32 || width == 64);
  if (is_float ? !is_ieee : width < 2 || width > 64) return (layout){.scalars = UNUSABLE};
  return single(is_float ? width | FORM_FLOAT : width);
}

static layout repeated(layout element, uint64_t length, uint64_t stride) {
  return (layout){.size = length * stride,
                  .stride = stride,
                  .length = length,
                  .scalars = length ? capped(capped(length) * (uint64_t)element.scalars) : UNUSABLE,
                  .alignment = element.alignment};
}

static layout vector_layout(const machine* x, spvp_type type) {
  const spvp_module* m = x->m;
  layout element = element_layout(x, spvp_operand(m, type, 0));
  layout l = repeated(element, spvp_operand(m, type, 1), element.size);
  l.form = element.form;
  if (spvp_operand(m, spvp_first(m, SPVP_MEMORY_MODEL), 1) == SpvMemoryModelOpenCL) {
    l.alignment = l.size = l.length == 3 ? 4 * l.stride : l.size;
  }
  return l;
}

static layout array_layout(machine* x, spvp_type type) {
  const spvp_module* m = x->m;
  spvp_type inner = spvp_operand(m, type, 0);
  layout element = element_layout(x, inner);
  spvp_inst stride = spvp_decoration(m, type, SpvDecorationArrayStride);
  bool holds_blocks = spvp_decoration(m, inner, SpvDecorationBlock) ||
                      spvp_decoration(m, inner, SpvDecorationBufferBlock);
  uint64_t length = 0;
  if (spvp_opcode(m, type) == SpvOpTypeArray) {
    scalar given_length = first_scalar(x, spvp_operand(m, type, 1));
    length = given_length.bits;
    if (machine_relies_on(x, given_length) && (!length || length > INT32_MAX)) {
      machine_stop(x, STOP_UNDEFINED, "has an array of an impossible length");
    }
  }
  if (stride) return repeated(element, length, spvp_decoration_value(m, stride));
  return repeated(element, length, holds_blocks ? DESCRIPTOR_STRIDE : element.size);
}

// Returns whether the members have offsets.
static bool read_member_decorations(machine* x, spvp_type type, layout* l) {
  bool has_offsets = false;
  spvp_foreach_decoration (x->m, type, decoration) {
    uint32_t index = spvp_decoration_member(x->m, decoration);
    uint32_t number = spvp_decoration_value(x->m, decoration);
    if (index >= l->length) continue;
    SpvDecoration kind = spvp_decoration_kind(x->m, decoration);
    if (kind == SpvDecorationRowMajor) l->members[index].matrix |= ROW_MAJOR;
    if (kind == SpvDecorationMatrixStride) {
      if (number >= ROW_MAJOR) machine_refuse(x);
      l->members[index].matrix |= number;
    }
    if (kind == SpvDecorationOffset) {
      l->members[index].offset = number;
      has_offsets = true;
    }
  }
  return has_offsets;
}

static layout struct_layout(machine* x, spvp_type type) {
  const spvp_module* m = x->m;
  layout l = {.length = spvp_operand_count(m, type), .alignment = 1};
  l.members = ARENA_NEW(&x->arena, member, l.length + 1);
  // Transform feedback gives offsets to only some members, the last of which may have none.
  bool has_offsets = read_member_decorations(x, type, &l);
  uint32_t at_zero = 0;
  for (uint32_t i = 0; i < l.length; i++) at_zero += !l.members[i].offset;
  has_offsets &= at_zero <= 1;
  bool is_packed = spvp_decoration(m, type, SpvDecorationCPacked);
  for (uint32_t i = 0; i < l.length; i++) {
    spvp_type inner = spvp_operand(m, type, i);
    layout element = element_layout(x, inner);
    member* at = &l.members[i];
    if (!has_offsets || at->matrix == ROW_MAJOR) at->matrix = 0;
    if (!has_offsets) at->offset = align_up(l.size, is_packed ? 1 : element.alignment);
    if (at->matrix && spvp_opcode(m, inner) == SpvOpTypeMatrix) {
      uint64_t lines = at->matrix & ROW_MAJOR ? element.scalars / element.length : element.length;
      element.size = lines * (at->matrix & ~ROW_MAJOR);
    }
    at->first = l.scalars;
    l.scalars = capped((uint64_t)l.scalars + element.scalars);
    if (at->offset + element.size > l.size) l.size = at->offset + element.size;
    if (!is_packed && element.alignment > l.alignment) l.alignment = element.alignment;
  }
  l.size = align_up(l.size, l.alignment);
  return l;
}

static layout make_layout(machine* x, spvp_type type) {
  // clang-format off
  switch (spvp_opcode(x->m, type)) {
    case SpvOpTypeVoid: case SpvOpTypeFunction: return (layout){0};
    case SpvOpTypeBool: return single(FORM_BOOL);
    case SpvOpTypeInt: case SpvOpTypeFloat: return number_layout(x->m, type);
    case SpvOpTypeVector: case SpvOpTypeMatrix: return vector_layout(x, type);
    case SpvOpTypeArray: case SpvOpTypeRuntimeArray: return array_layout(x, type);
    case SpvOpTypeStruct: return struct_layout(x, type);
    case SpvOpTypePointer: case SpvOpTypeUntypedPointerKHR: return single(FORM_POINTER);
    case SpvOpTypeImage: case SpvOpTypeSampler: case SpvOpTypeSampledImage:
    case SpvOpTypeAccelerationStructureKHR: case SpvOpTypeRayQueryKHR:
      return single(FORM_HANDLE);
    default: return (layout){.scalars = UNUSABLE};
  }
  // clang-format on
}

void layout_declare(machine* x, spvp_type type) {
  vec_push(x->heap, &x->layouts, make_layout(x, type));
  x->slots[type].index = x->layouts.count - 1;
}

part part_element(const machine* x, part whole, uint64_t index) {
  const layout* l = layout_of(x, whole.type);
  spvp_type type = spvp_element_type(x->m, whole.type, index);
  if (l->members) {
    const member* at = &l->members[index < l->length ? index : l->length];
    return (part){type, whole.first + at->first, whole.offset + at->offset, at->matrix};
  }
  uint64_t stride = l->stride;
  uint32_t matrix_stride = whole.matrix & ~ROW_MAJOR;
  SpvOp kind = spvp_opcode(x->m, whole.type);
  if (whole.matrix & ROW_MAJOR) {
    if (kind == SpvOpTypeMatrix) stride = form_size(l->form);
    if (kind == SpvOpTypeVector) stride = matrix_stride;
  } else if (matrix_stride && kind == SpvOpTypeMatrix) {
    stride = matrix_stride;
  }
  return (part){type, whole.first + index * layout_of(x, type)->scalars,
                whole.offset + index * stride, whole.matrix};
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

void value_clear(const machine* x, value v, spvp_type type, uint8_t doubt) {
  uint8_t form = layout_of(x, type)->form;
  for (uint32_t i = 0; i < v.count; i++) {
    uint8_t own = form ? form : layout_of(x, part_scalar(x, (part){.type = type}, i).type)->form;
    v.at[i] = (scalar){.form = own, .doubt = doubt};
  }
}
