// Storage images, whose texels are memory, and the queries of all images. An image has no edge
// unless the caller gives it, just as a buffer has no end.
#include <math.h>

#include "core/host/interpret/checks.h"
#include "core/host/interpret/compute.h"
#include "core/host/interpret/handle.h"
#include "core/host/interpret/handlers.h"
#include "core/host/interpret/inputs.h"
#include "core/host/interpret/layout.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/objects.h"
#include "core/host/interpret/sampling.h"

typedef enum encoding { AS_GIVEN, UNORM, SNORM, HALF, UINT, SINT } encoding;

typedef struct texel_format {
  uint8_t components, encoding, bits;
} texel_format;

// The packed formats are given the encoding of their first component.
// clang-format off
static const texel_format texel_formats[] = {
    [SpvImageFormatRgba32f] = {4, AS_GIVEN, 32}, [SpvImageFormatRg32f] = {2, AS_GIVEN, 32},
    [SpvImageFormatR32f] = {1, AS_GIVEN, 32}, [SpvImageFormatRgba16f] = {4, HALF, 16},
    [SpvImageFormatRg16f] = {2, HALF, 16}, [SpvImageFormatR16f] = {1, HALF, 16},
    [SpvImageFormatR11fG11fB10f] = {3, HALF, 11}, [SpvImageFormatRgb10A2] = {4, UNORM, 10},
    [SpvImageFormatRgba16] = {4, UNORM, 16}, [SpvImageFormatRg16] = {2, UNORM, 16},
    [SpvImageFormatR16] = {1, UNORM, 16}, [SpvImageFormatRgba8] = {4, UNORM, 8},
    [SpvImageFormatRg8] = {2, UNORM, 8}, [SpvImageFormatR8] = {1, UNORM, 8},
    [SpvImageFormatRgba16Snorm] = {4, SNORM, 16}, [SpvImageFormatRg16Snorm] = {2, SNORM, 16},
    [SpvImageFormatR16Snorm] = {1, SNORM, 16}, [SpvImageFormatRgba8Snorm] = {4, SNORM, 8},
    [SpvImageFormatRg8Snorm] = {2, SNORM, 8}, [SpvImageFormatR8Snorm] = {1, SNORM, 8},
    [SpvImageFormatRgba32i] = {4, AS_GIVEN, 32}, [SpvImageFormatRg32i] = {2, AS_GIVEN, 32},
    [SpvImageFormatR32i] = {1, AS_GIVEN, 32}, [SpvImageFormatRgba16i] = {4, SINT, 16},
    [SpvImageFormatRg16i] = {2, SINT, 16}, [SpvImageFormatR16i] = {1, SINT, 16},
    [SpvImageFormatRgba8i] = {4, SINT, 8}, [SpvImageFormatRg8i] = {2, SINT, 8},
    [SpvImageFormatR8i] = {1, SINT, 8}, [SpvImageFormatRgba32ui] = {4, AS_GIVEN, 32},
    [SpvImageFormatRg32ui] = {2, AS_GIVEN, 32}, [SpvImageFormatR32ui] = {1, AS_GIVEN, 32},
    [SpvImageFormatRgba16ui] = {4, UINT, 16}, [SpvImageFormatRg16ui] = {2, UINT, 16},
    [SpvImageFormatR16ui] = {1, UINT, 16}, [SpvImageFormatRgba8ui] = {4, UINT, 8},
    [SpvImageFormatRg8ui] = {2, UINT, 8}, [SpvImageFormatR8ui] = {1, UINT, 8},
    [SpvImageFormatRgb10a2ui] = {4, UINT, 10}, [SpvImageFormatR64ui] = {1, AS_GIVEN, 64},
    [SpvImageFormatR64i] = {1, AS_GIVEN, 64},
};
// clang-format on

// An image of unknown format is a narrow one in some runs.
static texel_format texel_format_of(const machine* x, spvp_inst image, uint8_t format) {
  uint32_t declared = spvp_operand(x->m, image_type_behind(x, image), 6);
  if (declared && declared < COUNT_OF(texel_formats)) return texel_formats[declared];
  if (x->inputs->style % 4 != 3) return (texel_format){4, AS_GIVEN, 32};
  return (texel_format){4, format_is_float(format) ? HALF : UINT, 16};
}

static scalar clamp_to_format(machine* x, texel_format f, scalar s) {
  if ((f.encoding != UNORM && f.encoding != SNORM) || !format_is_float(s.format)) return s;
  s = compute_pair(x, GLSL(NMax), s, scalar_of_real(s.format, f.encoding == UNORM ? 0 : -1));
  return compute_pair(x, GLSL(NMin), s, scalar_of_real(s.format, 1));
}

// Texels are rounded when they are read, so that what was written can be compared within bounds.
static scalar round_to_format(machine* x, texel_format f, scalar s) {
  if (f.encoding == AS_GIVEN) return s;
  if (!format_is_float(s.format)) {
    uint64_t kept = f.encoding == SINT ? (uint64_t)spvp_sign_extend(s.bits, f.bits)
                                       : spvp_truncate(s.bits, f.bits);
    s.bits = scalar_of(s.format, kept).bits;
    return s;
  }
  s = clamp_to_format(x, f, s);
  double real = real_of(s);
  double steps = ldexp(1, f.bits - (f.encoding == SNORM)) - 1;
  double step = f.encoding == HALF ? fabs(real) * 0x1p-10 : 1 / steps;
  real = f.encoding == HALF ? real_of(scalar_of_real(FORMAT_FLOAT | 16, real))
                            : nearbyint(real * steps) / steps;
  s.bits = scalar_of_real(s.format, real).bits;
  if (x->has_bounds && s.error != 0) s.error += (float)step;
  return s;
}

// Coordinates that are too large for their fields are spread over the others by a hash.
static scalar texel_pointer(machine* x, scalar image, spvp_type type, value coordinate,
                            scalar sample_or_level) {
  place where = {PLACE_IMAGE, .number = (uint32_t)image.bits};
  scalar pointer = pointer_to(object_at(x, where), 0);
  uint32_t count = image_axes(x, type) + spvp_operand(x->m, type, 3);
  uint64_t rest = sample_or_level.bits;
  uint8_t flags = image.flags | sample_or_level.flags;
  for (uint32_t axis = 0; axis < count && axis < MAX_AXES && axis < coordinate.count; axis++) {
    scalar position = coordinate.at[axis];
    uint64_t low = position.bits % (1 << TEXEL_AXIS_BITS);
    pointer.bits |= low << (TEXEL_BYTE_BITS + axis * TEXEL_AXIS_BITS);
    if (low != position.bits)
      rest = digest_mix(digest_mix(digest_mix(0, rest), axis), position.bits);
    flags |= position.flags;
  }
  if (rest)
    pointer.bits ^= digest_mix(0, rest) >> (64 - MAX_AXES * TEXEL_AXIS_BITS) << TEXEL_BYTE_BITS;
  pointer.flags = (flags & VALUE_UNRELIABLE) | (image.flags & POINTER_INDEXED);
  return pointer;
}

static scalar accessed_texel(machine* x, const operation* op, uint32_t mask_index) {
  check_resource(x, operand_at(op, 0));
  spvp_inst extra = image_operand(op, mask_index, SpvImageOperandsSampleMask);
  if (!extra) extra = image_operand(op, mask_index, SpvImageOperandsLodMask);
  return texel_pointer(x, operand_scalar(x, op, 0), image_type_behind(x, operand_at(op, 0)),
                       operand_value(x, op, 1), extra ? first_scalar(x, extra) : scalar_of(32, 0));
}

static void write_texel(machine* x, const operation* op) {
  scalar pointer = accessed_texel(x, op, 3);
  value texel = operand_value(x, op, 2);
  texel_format f = texel_format_of(x, operand_at(op, 0), texel.at->format);
  for (uint32_t i = 0; i < f.components && i < texel.count; i++) {
    memory_write(x, pointer, clamp_to_format(x, f, texel.at[i]));
    pointer.bits += TEXEL_COMPONENT_BYTES;
  }
}

// An input attachment has a texel for each pixel.
static scalar read_component(machine* x, const operation* op, scalar pointer, uint8_t format) {
  if (spvp_operand(x->m, image_type_behind(x, operand_at(op, 0)), 1) != SpvDimSubpassData) {
    return round_to_format(x, texel_format_of(x, operand_at(op, 0), format),
                           memory_read(x, pointer, format));
  }
  place where = x->objects.items[pointer.object].place;
  where.invocation = x->self->number;
  where.offset = pointer.bits;
  return input_read(x, where, format);
}

static void read_texel(machine* x, const operation* op) {
  scalar pointer = accessed_texel(x, op, 2);
  value_clear(x, op->result, op->type, 0);
  // A sparse result starts with its residency code, which says here that the texel is resident.
  uint32_t first = op->code == SpvOpImageSparseRead;
  for (uint32_t i = 0; first + i < op->result.count; i++, pointer.bits += TEXEL_COMPONENT_BYTES) {
    scalar* out = &op->result.at[first + i];
    if (i < texel_format_of(x, operand_at(op, 0), out->format).components) {
      *out = read_component(x, op, pointer, out->format);
    } else if (i == 3) {
      *out =
          format_is_float(out->format) ? scalar_of_real(out->format, 1) : scalar_of(out->format, 1);
    }
    out->flags |= operand_scalar(x, op, 0).flags & VALUE_HALF;
  }
}

static uint64_t queried_number(const machine* x, const operation* op, uint32_t image,
                               uint32_t axis) {
  bool is_size = op->code == SpvOpImageQuerySize || op->code == SpvOpImageQuerySizeLod;
  const interpret_resource* given =
      stimulus_resource(x->inputs, RESOURCE_IMAGE, handle_binding(image));
  if (is_size && given) return axis ? given->word_count / 4 / given->width : given->width;
  uint64_t key = digest_mix(digest_mix(0, image), is_size ? axis : op->code);
  uint64_t pick = stimulus_hash(x->inputs, key) % 4;
  if (!is_size) return op->code == SpvOpImageQuerySamples ? 1U << pick : 1 + pick;
  bool has_level = op->code == SpvOpImageQuerySizeLod &&
                   axis < image_axes(x, image_type_behind(x, operand_at(op, 0)));
  uint64_t size = 4U << pick >> (has_level ? operand_scalar(x, op, 1).bits % 8 : 0);
  return size ? size : 1;
}

static void query(machine* x, const operation* op) {
  check_resource(x, operand_at(op, 0));
  sampling_note_query(x);
  scalar image = operand_scalar(x, op, 0);
  uint8_t flags = image.flags | (op->operands.count > 1 ? operand_scalar(x, op, 1).flags : 0);
  for (uint32_t i = 0; i < op->result.count; i++) {
    op->result.at[i] =
        scalar_of(layout_of(x, op->type)->format, queried_number(x, op, image.bits, i));
    op->result.at[i].flags = flags & VALUE_UNRELIABLE;
  }
}

static scalar pointer_for_atomics(machine* x, const operation* op) {
  scalar image = memory_read(x, operand_scalar(x, op, 0), FORMAT_HANDLE);
  return texel_pointer(x, image, image_type_behind(x, operand_at(op, 0)), operand_value(x, op, 1),
                       operand_scalar(x, op, 2));
}

static scalar is_resident(scalar code) {
  scalar result = scalar_of(FORMAT_BOOL, code.bits % 2 == 0);
  result.flags = code.flags & VALUE_UNRELIABLE;
  return result;
}

static scalar constant_sampler(const operation* op) {
  uint64_t digest = 0;
  spvp_foreach (op->operands, word) digest = digest_mix(digest, word);
  return scalar_of(FORMAT_HANDLE, (uint32_t)digest);
}

bool run_image(machine* x, const operation* op) {
  // clang-format off
  switch (op->code) {
    case SpvOpImageWrite: write_texel(x, op); break;
    case SpvOpImageRead: case SpvOpImageSparseRead: read_texel(x, op); break;
    case SpvOpImageTexelPointer: *op->result.at = pointer_for_atomics(x, op); break;
    case SpvOpImageSparseTexelsResident: *op->result.at = is_resident(operand_scalar(x, op, 0)); break;
    case SpvOpConstantSampler: *op->result.at = constant_sampler(op); break;
    case SpvOpImageQueryFormat ... SpvOpImageQuerySize:
    case SpvOpImageQueryLevels: case SpvOpImageQuerySamples:
      query(x, op);
      break;
    default: return sampling_run(x, op, NULL);
  }
  // clang-format on
  return true;
}
