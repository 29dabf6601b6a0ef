// The instructions that make pointers and use them.
#include "core/host/interpret/checks.h"
#include "core/host/interpret/compute.h"
#include "core/host/interpret/handlers.h"
#include "core/host/interpret/layout.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/objects.h"
#include "core/host/interpret/ordering.h"

enum { MAX_RUNTIME_INDEX = 1 << 24, MAX_DESCRIPTOR_INDEX = 1 << 14 };

static uint64_t pointer_stride(const machine* x, spvp_inst pointer, spvp_type pointee) {
  spvp_inst stride = spvp_decoration(x->m, spvp_type_of(x->m, pointer), SpvDecorationArrayStride);
  return stride ? spvp_decoration_value(x->m, stride) : layout_of(x, pointee)->size;
}

static uint64_t index_limit(const layout* l) {
  if (l->length) return l->length;
  return l->stride == DESCRIPTOR_STRIDE ? MAX_DESCRIPTOR_INDEX : MAX_RUNTIME_INDEX;
}

// An index out of range gives a poison pointer, which does harm only when it is used. It still
// points to some element, so that the run can go on.
static scalar access_chain(machine* x, const operation* op, bool is_untyped, bool has_element) {
  uint32_t next = is_untyped;
  spvp_inst base = operand_at(op, next++);
  scalar pointer = first_scalar(x, base);
  part at = {is_untyped ? operand_at(op, 0) : spvp_pointee_of(x->m, base), 0, pointer.bits,
             pointer.matrix, pointer.flags};
  if (has_element) {
    scalar element = operand_scalar(x, op, next++);
    at.offset += (uint64_t)signed_of(element) * pointer_stride(x, base, at.type);
    at.flags |= element.flags & VALUE_UNRELIABLE;
  }
  for (; next < op->operands.count; next++) {
    scalar index = operand_scalar(x, op, next);
    const layout* l = layout_of(x, at.type);
    if (!spvp_element_type(x->m, at.type, 0)) machine_refuse(x);
    if (index.bits >= index_limit(l)) {
      index.bits %= index_limit(l);
      at.flags |= VALUE_POISON;
    }
    at.flags |= index.flags & VALUE_UNRELIABLE;
    if (!l->format && !x->slots[operand_at(op, next)].is_global) at.flags |= POINTER_INDEXED;
    at = part_element(x, at, index.bits);
  }
  pointer.bits = at.offset;
  pointer.matrix = at.matrix;
  pointer.flags = at.flags;
  return pointer;
}

// Where only the changed module asks, the array is long enough for all that the original accessed.
static uint64_t draw_length(machine* x, scalar pointer, uint64_t start, uint64_t stride) {
  uint64_t hash = place_hash(x->objects.items[pointer.object].place) + pointer.bits;
  uint64_t length = 1 + stimulus_hash(x->inputs, hash) % (x->inputs->style % 3 == 2 ? 256 : 16);
  uint64_t end = start + length * stride;
  extent* e = memory_extent(x, pointer);
  if (!x->original && (!e->end || end < e->end)) e->end = end;
  return e->end || e->reach <= end || !stride ? length : (e->reach - start + stride - 1) / stride;
}

static scalar array_length(machine* x, const operation* op, uint8_t format) {
  bool is_untyped = op->code == SpvOpUntypedArrayLengthKHR;
  scalar pointer = operand_scalar(x, op, is_untyped);
  if (!machine_relies_on(x, pointer)) return scalar_undefined(format);
  part whole = {.type = is_untyped ? operand_at(op, 0) : spvp_pointee_of(x->m, operand_at(op, 0))};
  part array = part_element(x, whole, operand_at(op, 1 + is_untyped));
  const object* o = &x->objects.items[pointer.object];
  uint64_t stride = layout_of(x, array.type)->stride;
  if (o->contents && stride) {
    return scalar_of(format, (o->contents->word_count * sizeof(uint32_t) - array.offset) / stride);
  }
  return scalar_of(format, draw_length(x, pointer, array.offset, stride));
}

static SpvScope scope_of_access(const machine* x, const operation* op, uint32_t mask_index) {
  uint32_t mask = operand_at(op, mask_index);
  if (!(mask & (SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask))) {
    return SpvScopeInvocation;
  }
  return operand_scalar(x, op, mask_index + 1 + (mask & SpvMemoryAccessAlignedMask ? 1 : 0)).bits;
}

// The pointer that is operand `index`, after the checks that go with using it. `mask_index` is
// where the instruction's memory operands are.
static scalar use_pointer(machine* x, const operation* op, uint32_t index, uint32_t mask_index) {
  scalar pointer = operand_scalar(x, op, index);
  uint32_t mask = operand_at(op, mask_index);
  if (mask & SpvMemoryAccessVolatileMask) pointer.flags |= POINTER_VOLATILE;
  place where = x->objects.items[pointer.object].place;
  ordering_use_coherently(x, scope_of_access(x, op, mask_index));
  if (where.kind == PLACE_NONE || where.kind == PLACE_DESCRIPTOR) return pointer;
  check_resource(x, operand_at(op, index));
  if (mask & SpvMemoryAccessAlignedMask) {
    check_alignment(x, pointer, operand_at(op, mask_index + 1));
  } else if (x->program->is_kernel) {
    check_alignment(x, pointer,
                    layout_of(x, spvp_pointee_of(x->m, operand_at(op, index)))->alignment);
  }
  return pointer;
}

// An atomic access says by its memory semantics whether it is volatile, which is not modelled.
static scalar use_atomically(machine* x, const operation* op) {
  check_resource(x, operand_at(op, 0));
  scalar pointer = operand_scalar(x, op, 0);
  pointer.flags &= ~POINTER_VOLATILE;
  ordering_use_atomically(x, operand_scalar(x, op, 1).bits, operand_scalar(x, op, 2).bits);
  return pointer;
}

// A copy may have a second set of memory operands, for its source.
static scalar use_in_copy(machine* x, const operation* op, uint32_t index, uint32_t mask_index) {
  uint32_t mask = operand_at(op, mask_index);
  uint32_t second = mask_index + 1 + (mask & SpvMemoryAccessAlignedMask ? 1 : 0) +
                    (mask & SpvMemoryAccessMakePointerAvailableMask ? 1 : 0);
  return use_pointer(x, op, index, index && second < op->operands.count ? second : mask_index);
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
  memory_load(x, use_in_copy(x, op, 1, 2), type, v);
  memory_store(x, use_in_copy(x, op, 0, 2), type, v);
}

// It copies whole scalars where there are some, as a pointer does not survive as bytes.
static void copy_bytes(machine* x, const operation* op) {
  scalar from = use_in_copy(x, op, 1, 3);
  scalar to = use_in_copy(x, op, 0, 3);
  scalar size = operand_scalar(x, op, 2);
  if (!machine_relies_on(x, size)) return;
  if (size.bits > MAX_SCALARS) machine_refuse(x);
  for (uint64_t left = size.bits; left && !x->stop; x->steps++) {
    uint8_t format = memory_format_at(x, from);
    if (!format || format_size(format) > left) format = 8;
    memory_write(x, to, memory_read(x, from, format));
    from.bits += format_size(format);
    to.bits += format_size(format);
    left -= format_size(format);
  }
}

static scalar compare_pointers(machine* x, const operation* op, uint8_t format) {
  scalar a = operand_scalar(x, op, 0);
  scalar b = operand_scalar(x, op, 1);
  bool is_equal = a.object == b.object && a.bits == b.bits;
  scalar result = scalar_of(format, is_equal == (op->code == SpvOpPtrEqual));
  if (op->code == SpvOpPtrDiff) {
    spvp_inst first = operand_at(op, 0);
    int64_t stride = (int64_t)pointer_stride(x, first, spvp_pointee_of(x->m, first));
    result = scalar_of(format, stride > 0 ? (int64_t)(a.bits - b.bits) / stride : 0);
    if (a.object != b.object || stride <= 0) result.flags = VALUE_UNSTABLE;
  }
  result.flags |= (a.flags | b.flags) & VALUE_UNRELIABLE;
  return result;
}

// Only addresses in the device's memory are numbers.
static scalar convert_pointer(machine* x, const operation* op, uint8_t format) {
  value from = operand_value(x, op, 0);
  scalar first = scalar_at(from, 0);
  if (first.format == FORMAT_POINTER && format == FORMAT_POINTER) return first;
  bool is_variable_address = first.format == FORMAT_POINTER && first.object;
  scalar result = scalar_of(format, first.bits);
  result.flags = (first.flags & VALUE_UNRELIABLE) | (is_variable_address ? VALUE_UNSTABLE : 0);
  if (from.count == 2) {
    result.bits |= from.at[1].bits << 32;
    result.flags |= from.at[1].flags & VALUE_UNRELIABLE;
  }
  if (op->result.count == 2) {
    op->result.at[1] = result;
    op->result.at[1].bits = first.bits >> 32;
  }
  if (from.count + op->result.count > 3) machine_refuse(x);
  return result;
}

// Each descriptor of a heap has a buffer of its own.
static scalar buffer_pointer(machine* x, const operation* op) {
  scalar descriptor = memory_read(x, operand_scalar(x, op, 0), FORMAT_HANDLE);
  return pointer_to(object_at(x, (place){PLACE_STORAGE, .number = ~descriptor.bits}), 0);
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

static scalar update_atomically(machine* x, const operation* op, scalar old) {
  if (op->code == SpvOpAtomicIIncrement || op->code == SpvOpAtomicIDecrement) {
    uint32_t code = op->code == SpvOpAtomicIIncrement ? SpvOpIAdd : SpvOpISub;
    return compute_pair(x, code, old, scalar_of(old.format, 1));
  }
  if (op->code == SpvOpAtomicExchange) return operand_scalar(x, op, 3);
  if (atomic_arithmetic(op->code)) {
    return compute_pair(x, atomic_arithmetic(op->code), old, operand_scalar(x, op, 3));
  }
  scalar comparator = operand_scalar(x, op, 5);
  scalar next = old.bits == comparator.bits ? operand_scalar(x, op, 4) : old;
  next.flags |= (old.flags | comparator.flags) & VALUE_UNRELIABLE;
  return next;
}

static scalar atomic(machine* x, const operation* op, uint8_t format) {
  if (op->result.count > 1) machine_refuse(x);
  bool is_exchange = op->code >= SpvOpAtomicExchange && op->code <= SpvOpAtomicCompareExchangeWeak;
  return memory_update(x, use_atomically(x, op), format,
                       is_exchange || spvp_is_used(x->m, op->inst), update_atomically, op);
}

static bool gives_scalar(machine* x, const operation* op, scalar* result) {
  uint8_t format = layout_of(x, op->type)->format;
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
      *result = array_length(x, op, format); return true;
    case SpvOpBufferPointerEXT: *result = buffer_pointer(x, op); return true;
    case SpvOpConstantSizeOfEXT: *result = scalar_of(format, sizeof(uint64_t)); return true;
    case SpvOpPtrEqual: case SpvOpPtrNotEqual: case SpvOpPtrDiff:
      *result = compare_pointers(x, op, format); return true;
    case SpvOpBitcast:
      if (format != FORMAT_POINTER && operand_scalar(x, op, 0).format != FORMAT_POINTER) return false;
      *result = convert_pointer(x, op, format); return true;
    case SpvOpConvertPtrToU: case SpvOpConvertUToPtr: case SpvOpConvertUToAccelerationStructureKHR:
    case SpvOpPtrCastToGeneric: case SpvOpGenericCastToPtr:
      *result = convert_pointer(x, op, format); return true;
    case SpvOpAtomicExchange: case SpvOpAtomicCompareExchange: case SpvOpAtomicCompareExchangeWeak:
    case SpvOpAtomicIIncrement: case SpvOpAtomicIDecrement:
      *result = atomic(x, op, format); return true;
    default:
      if (!atomic_arithmetic(op->code)) return false;
      *result = atomic(x, op, format); return true;
  }
  // clang-format on
}

static void store(machine* x, scalar pointer, spvp_inst stored) {
  memory_store(x, pointer, spvp_type_of(x->m, stored), value_of(x, stored));
}

bool run_access(machine* x, const operation* op) {
  // clang-format off
  switch (op->code) {
    case SpvOpLoad: memory_load(x, use_pointer(x, op, 0, 1), op->type, op->result); break;
    case SpvOpAtomicLoad: memory_load(x, use_atomically(x, op), op->type, op->result); break;
    case SpvOpStore: store(x, use_pointer(x, op, 0, 2), operand_at(op, 1)); break;
    case SpvOpAtomicStore: store(x, use_atomically(x, op), operand_at(op, 3)); break;
    case SpvOpMemoryBarrier:
      ordering_barrier(x, operand_scalar(x, op, 0).bits, operand_scalar(x, op, 1).bits);
      break;
    case SpvOpCopyMemory: copy_memory(x, op); break;
    case SpvOpCopyMemorySized: copy_bytes(x, op); break;
    default: if (!op->result.count || !gives_scalar(x, op, op->result.at)) return false;
  }
  // clang-format on
  x->access_strength = 0;
  return true;
}
