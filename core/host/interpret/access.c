// The instructions that make pointers and use them.
#include "core/host/interpret/machine.h"

enum { MAX_RUNTIME_INDEX = 1 << 24 };

static scalar operand_scalar(const machine* x, const operation* op, uint32_t index) {
  return first_scalar(x, operand_at(op, index));
}

static uint64_t pointer_stride(const machine* x, spvp_inst pointer, spvp_type pointee) {
  spvp_inst stride = spvp_decoration(x->m, spvp_type_of(x->m, pointer), SpvDecorationArrayStride);
  return stride ? spvp_decoration_value(x->m, stride) : layout_of(x, pointee)->size;
}

// An index out of range gives an undefined pointer, which does harm only when it is used.
static scalar access_chain(machine* x, const operation* op, bool is_untyped, bool has_element) {
  uint32_t next = is_untyped;
  spvp_inst base = operand_at(op, next++);
  scalar pointer = first_scalar(x, base);
  part at = {is_untyped ? operand_at(op, 0) : spvp_pointee_of(x->m, base), 0, pointer.bits,
             pointer.matrix};
  if (has_element) {
    scalar element = operand_scalar(x, op, next++);
    at.offset += (uint64_t)signed_of(element) * pointer_stride(x, base, at.type);
    pointer.doubt |= element.doubt;
  }
  for (; next < op->operands.count; next++) {
    scalar index = operand_scalar(x, op, next);
    uint64_t length = layout_of(x, at.type)->length;
    if (!spvp_element_type(x->m, at.type, 0)) machine_refuse(x);
    if (index.bits >= (length ? length : MAX_RUNTIME_INDEX)) pointer.doubt |= DOUBT_UNDEFINED;
    pointer.doubt |= index.doubt;
    at = part_element(x, at, index.bits);
  }
  pointer.bits = at.offset;
  pointer.matrix = at.matrix;
  return pointer;
}

// Where only the changed module asks, the array is long enough for all that the original accessed.
static uint64_t draw_length(machine* x, scalar pointer, uint64_t start, uint64_t stride) {
  uint64_t hash = place_hash(x->objects.items[pointer.object].place) + pointer.bits;
  uint64_t length = 1 + mix(x->inputs->seed, hash) % 16;
  uint64_t end = start + length * stride;
  extent* e = memory_extent(x, pointer);
  if (!x->original && (!e->end || end < e->end)) e->end = end;
  return e->end || e->reach <= end || !stride ? length : (e->reach - start + stride - 1) / stride;
}

static scalar array_length(machine* x, const operation* op, uint8_t form) {
  bool is_untyped = op->code == SpvOpUntypedArrayLengthKHR;
  scalar pointer = operand_scalar(x, op, is_untyped);
  if (!machine_relies_on(x, pointer) || pointer.object >= x->objects.count) return pointer;
  part whole = {.type = is_untyped ? operand_at(op, 0) : spvp_pointee_of(x->m, operand_at(op, 0))};
  part array = part_element(x, whole, operand_at(op, 1 + is_untyped));
  const object* o = &x->objects.items[pointer.object];
  uint64_t stride = layout_of(x, array.type)->stride;
  if (o->contents && stride) {
    return scalar_of(form, (o->contents->word_count * sizeof(uint32_t) - array.offset) / stride);
  }
  return scalar_of(form, draw_length(x, pointer, array.offset, stride));
}

static void copy_memory(machine* x, const operation* op) {
  spvp_type type = spvp_pointee_of(x->m, operand_at(op, 0));
  if (!type) type = spvp_pointee_of(x->m, operand_at(op, 1));
  uint32_t count = layout_of(x, type)->scalars;
  if (!type || count == UNUSABLE) {
    machine_refuse(x);
    return;
  }
  value v = scratch_value(x, count);
  memory_load(x, operand_scalar(x, op, 1), type, v);
  memory_store(x, operand_scalar(x, op, 0), type, v);
}

static scalar compare_pointers(machine* x, const operation* op, uint8_t form) {
  scalar a = operand_scalar(x, op, 0);
  scalar b = operand_scalar(x, op, 1);
  bool is_equal = a.object == b.object && a.bits == b.bits;
  scalar result = scalar_of(form, is_equal == (op->code == SpvOpPtrEqual));
  if (op->code == SpvOpPtrDiff) {
    spvp_inst first = operand_at(op, 0);
    int64_t stride = (int64_t)pointer_stride(x, first, spvp_pointee_of(x->m, first));
    result = scalar_of(form, stride > 0 ? (int64_t)(a.bits - b.bits) / stride : 0);
    if (a.object != b.object || stride <= 0) result.doubt = DOUBT_UNSURE;
  }
  result.doubt |= a.doubt | b.doubt;
  return result;
}

// Only addresses in the device's memory are numbers.
static scalar convert_pointer(machine* x, const operation* op, uint8_t form) {
  value from = value_of(x, operand_at(op, 0));
  scalar first = scalar_at(from, 0);
  if (first.form == FORM_POINTER && form == FORM_POINTER) return first;
  scalar result = scalar_of(form, first.bits);
  result.doubt = first.doubt | (first.object ? DOUBT_UNSURE : 0);
  if (from.count == 2) {
    result.bits |= from.at[1].bits << 32;
    result.doubt |= from.at[1].doubt;
  }
  if (op->result.count == 2) {
    op->result.at[1] = result;
    op->result.at[1].bits = first.bits >> 32;
  }
  if (from.count > 2 || op->result.count > 2 || from.count + op->result.count > 3)
    machine_refuse(x);
  return result;
}

scalar texel_of(const machine* x, scalar image, spvp_inst coordinate) {
  value v = value_of(x, coordinate);
  for (uint32_t i = 0; i < v.count; i++) {
    image.bits = mix(image.bits, v.at[i].bits);
    image.doubt |= v.at[i].doubt & DOUBT_ANY;
  }
  return image;
}

// Each texel gets an address of its own in the device's memory.
static scalar texel_pointer(machine* x, const operation* op) {
  scalar image = memory_read(x, operand_scalar(x, op, 0), FORM_HANDLE);
  scalar texel = texel_of(x, image, operand_at(op, 1));
  uint64_t hash = mix(texel.bits, operand_scalar(x, op, 2).bits);
  x->used_stand_ins = true;
  return (scalar){.bits = hash >> 20 << 3, .form = FORM_POINTER, .doubt = texel.doubt};
}

// The arithmetic of an atomic instruction that has a Value operand; 0 for any other.
static uint32_t atomic_arithmetic(uint32_t code) {
  // clang-format off
  switch (code) {
    case SpvOpAtomicIAdd: return SpvOpIAdd;
    case SpvOpAtomicISub: return SpvOpISub;
    case SpvOpAtomicAnd: return SpvOpBitwiseAnd;
    case SpvOpAtomicOr: return SpvOpBitwiseOr;
    case SpvOpAtomicXor: return SpvOpBitwiseXor;
    case SpvOpAtomicFAddEXT: return SpvOpFAdd;
    case SpvOpAtomicSMin: return GLSL(SMin);
    case SpvOpAtomicUMin: return GLSL(UMin);
    case SpvOpAtomicSMax: return GLSL(SMax);
    case SpvOpAtomicUMax: return GLSL(UMax);
    case SpvOpAtomicFMinEXT: return GLSL(NMin);
    case SpvOpAtomicFMaxEXT: return GLSL(NMax);
    default: return 0;
  }
  // clang-format on
}

// Returns what was there before.
static scalar atomic(machine* x, const operation* op, uint8_t form) {
  scalar pointer = operand_scalar(x, op, 0);
  scalar old = memory_read(x, pointer, form);
  scalar next = operand_scalar(x, op, 3);
  if (op->result.count > 1) machine_refuse(x);
  if (op->code == SpvOpAtomicIIncrement || op->code == SpvOpAtomicIDecrement) {
    next = compute_pair(x, op->code == SpvOpAtomicIIncrement ? SpvOpIAdd : SpvOpISub, old,
                        scalar_of(form, 1));
  } else if (atomic_arithmetic(op->code)) {
    next = compute_pair(x, atomic_arithmetic(op->code), old, next);
  } else if (op->code != SpvOpAtomicExchange) {
    scalar comparator = operand_scalar(x, op, 5);
    next = old.bits == comparator.bits ? operand_scalar(x, op, 4) : old;
    next.doubt |= old.doubt | comparator.doubt;
  }
  memory_write(x, pointer, next);
  return old;
}

static bool gives_scalar(machine* x, const operation* op, scalar* result) {
  uint8_t form = layout_of(x, op->type)->form;
  // clang-format off
  switch (op->code) {
    case SpvOpAccessChain: case SpvOpInBoundsAccessChain:
      *result = access_chain(x, op, false, false); return true;
    case SpvOpPtrAccessChain: case SpvOpInBoundsPtrAccessChain:
      *result = access_chain(x, op, false, true); return true;
    case SpvOpUntypedAccessChainKHR: case SpvOpUntypedInBoundsAccessChainKHR:
      *result = access_chain(x, op, true, false); return true;
    case SpvOpUntypedPtrAccessChainKHR: case SpvOpUntypedInBoundsPtrAccessChainKHR:
      *result = access_chain(x, op, true, true); return true;
    case SpvOpArrayLength: case SpvOpUntypedArrayLengthKHR:
      *result = array_length(x, op, form); return true;
    case SpvOpImageTexelPointer: *result = texel_pointer(x, op); return true;
    case SpvOpPtrEqual: case SpvOpPtrNotEqual: case SpvOpPtrDiff:
      *result = compare_pointers(x, op, form); return true;
    case SpvOpBitcast:
      if (form != FORM_POINTER && operand_scalar(x, op, 0).form != FORM_POINTER) return false;
      *result = convert_pointer(x, op, form); return true;
    case SpvOpConvertPtrToU: case SpvOpConvertUToPtr:
    case SpvOpPtrCastToGeneric: case SpvOpGenericCastToPtr:
      *result = convert_pointer(x, op, form); return true;
    case SpvOpAtomicExchange: case SpvOpAtomicCompareExchange: case SpvOpAtomicCompareExchangeWeak:
    case SpvOpAtomicIIncrement: case SpvOpAtomicIDecrement:
      *result = atomic(x, op, form); return true;
    default:
      if (!atomic_arithmetic(op->code)) return false;
      *result = atomic(x, op, form); return true;
  }
  // clang-format on
}

bool run_access(machine* x, const operation* op) {
  switch (op->code) {
    case SpvOpLoad:
    case SpvOpAtomicLoad:
      memory_load(x, operand_scalar(x, op, 0), op->type, op->result);
      return true;
    case SpvOpStore:
    case SpvOpAtomicStore: {
      spvp_inst stored = operand_at(op, op->code == SpvOpStore ? 1 : 3);
      memory_store(x, operand_scalar(x, op, 0), spvp_type_of(x->m, stored), value_of(x, stored));
      return true;
    }
    case SpvOpCopyMemory:
      copy_memory(x, op);
      return true;
    default:
      return op->result.count && gives_scalar(x, op, op->result.at);
  }
}
