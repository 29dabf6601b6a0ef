// Samples, fetches and gathers. Each operand counts by what it means and not by where it stands, so
// an implicit level of detail equals explicit gradients, and a projection equals a division.
#include "core/host/interpret/sampling.h"

#include "core/host/interpret/checks.h"
#include "core/host/interpret/compute.h"
#include "core/host/interpret/inputs.h"
#include "core/host/interpret/layout.h"
#include "core/host/interpret/signature.h"

// Each role has room for the scalars of its operand.
enum {
  ROLE_IMAGE = 0,
  ROLE_KIND = 1,
  ROLE_REFERENCE = 2,
  ROLE_BIAS = 3,
  ROLE_LOD = 4,
  ROLE_SAMPLE = 5,
  ROLE_MIN_LOD = 6,
  ROLE_COORDINATE = 8,
  ROLE_GRADIENT = 16,
  ROLE_OFFSET = 24,
  ROLE_OFFSETS = 32,
};

typedef enum lookup_kind { SAMPLE = 1, FETCH, GATHER, QUERY_LOD } lookup_kind;

typedef struct lookup {
  lookup_kind kind;
  bool has_reference, is_projective;
} lookup;

static lookup lookup_of(uint32_t code) {
  // clang-format off
  switch (code) {
    case SpvOpImageSampleImplicitLod: case SpvOpImageSampleExplicitLod:
    case SpvOpImageSparseSampleImplicitLod: case SpvOpImageSparseSampleExplicitLod:
      return (lookup){SAMPLE, false, false};
    case SpvOpImageSampleDrefImplicitLod: case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSparseSampleDrefImplicitLod: case SpvOpImageSparseSampleDrefExplicitLod:
      return (lookup){SAMPLE, true, false};
    case SpvOpImageSampleProjImplicitLod: case SpvOpImageSampleProjExplicitLod:
      return (lookup){SAMPLE, false, true};
    case SpvOpImageSampleProjDrefImplicitLod: case SpvOpImageSampleProjDrefExplicitLod:
      return (lookup){SAMPLE, true, true};
    case SpvOpImageFetch: case SpvOpImageSparseFetch: return (lookup){FETCH, false, false};
    case SpvOpImageGather: case SpvOpImageSparseGather: return (lookup){GATHER, false, false};
    case SpvOpImageDrefGather: case SpvOpImageSparseDrefGather: return (lookup){GATHER, true, false};
    case SpvOpImageQueryLod: return (lookup){QUERY_LOD, false, false};
    default: return (lookup){0};
  }
  // clang-format on
}

spvp_type image_type_behind(const machine* x, spvp_inst image) {
  spvp_type type = spvp_type_of(x->m, image);
  if (spvp_is_pointer(x->m, type)) type = spvp_pointee(x->m, type);
  return spvp_opcode(x->m, type) == SpvOpTypeSampledImage ? spvp_operand(x->m, type, 0) : type;
}

uint32_t image_axes(const machine* x, spvp_type type) {
  SpvDim dim = spvp_operand(x->m, type, 1);
  if (dim == SpvDim1D || dim == SpvDimBuffer) return 1;
  return dim == SpvDim3D || dim == SpvDimCube ? 3 : 2;
}

// Where the first operand of that kind is, or would be.
static uint32_t image_operand_index(const operation* op, uint32_t mask_index, uint32_t kind) {
  enum { WITH_OPERANDS = (SpvImageOperandsMakeTexelVisibleMask << 1) - 1 };
  uint32_t earlier = operand_at(op, mask_index) & (kind - 1) & WITH_OPERANDS;
  return mask_index + 1 + __builtin_popcount(earlier) +
         (earlier & SpvImageOperandsGradMask ? 1 : 0);
}

spvp_inst image_operand(const operation* op, uint32_t mask_index, SpvImageOperandsMask kind) {
  if (!(operand_at(op, mask_index) & kind)) return 0;
  return operand_at(op, image_operand_index(op, mask_index, kind));
}

static scalar projected(machine* x, const operation* op, scalar s) {
  if (!lookup_of(op->code).is_projective) return s;
  uint32_t last = image_axes(x, image_type_behind(x, operand_at(op, 0)));
  return compute_pair(x, SpvOpFDiv, s, scalar_at(operand_value(x, op, 1), last));
}

scalar sampling_coordinate(machine* x, const operation* op, uint32_t axis) {
  return projected(x, op, scalar_at(operand_value(x, op, 1), axis));
}

static void add_value(const machine* x, signature* s, uint32_t role, spvp_inst operand) {
  value v = value_of(x, operand);
  for (uint32_t i = 0; i < v.count; i++) signature_add(x, s, role + i, v.at[i]);
}

// A fetch's offset is a part of its coordinate.
static void add_coordinate(machine* x, const operation* op, uint32_t mask_index, signature* s) {
  spvp_type type = image_type_behind(x, operand_at(op, 0));
  lookup_kind kind = lookup_of(op->code).kind;
  spvp_inst offset = image_operand(op, mask_index, SpvImageOperandsOffsetMask);
  if (!offset) offset = image_operand(op, mask_index, SpvImageOperandsConstOffsetMask);
  uint32_t count = image_axes(x, type) + (kind != QUERY_LOD && spvp_operand(x->m, type, 3));
  for (uint32_t axis = 0; axis < count; axis++) {
    scalar position = sampling_coordinate(x, op, axis);
    if (kind == FETCH && axis < value_of(x, offset).count) {
      position = compute_pair(x, SpvOpIAdd, position, value_of(x, offset).at[axis]);
    }
    signature_add(x, s, ROLE_COORDINATE + axis, position);
  }
  if (kind != FETCH) add_value(x, s, ROLE_OFFSET, offset);
}

static void add_image_operands(machine* x, const operation* op, uint32_t mask_index, signature* s) {
  static const struct {
    SpvImageOperandsMask kind;
    uint32_t role;
  } roles[] = {
      {SpvImageOperandsBiasMask, ROLE_BIAS},       {SpvImageOperandsLodMask, ROLE_LOD},
      {SpvImageOperandsGradMask, ROLE_GRADIENT},   {SpvImageOperandsSampleMask, ROLE_SAMPLE},
      {SpvImageOperandsMinLodMask, ROLE_MIN_LOD},  {SpvImageOperandsConstOffsetsMask, ROLE_OFFSETS},
      {SpvImageOperandsOffsetsMask, ROLE_OFFSETS},
  };
  uint32_t mask = operand_at(op, mask_index);
  for (uint32_t i = 0; mask && i < COUNT_OF(roles); i++) {
    add_value(x, s, roles[i].role, image_operand(op, mask_index, roles[i].kind));
  }
  if (mask & SpvImageOperandsGradMask) {
    uint32_t second = image_operand_index(op, mask_index, SpvImageOperandsGradMask) + 1;
    add_value(x, s, ROLE_GRADIENT + MAX_AXES, operand_at(op, second));
  }
}

static signature signature_of(machine* x, const operation* op, const gradients* implicit) {
  lookup l = lookup_of(op->code);
  bool has_third = l.has_reference || l.kind == GATHER;
  scalar image = operand_scalar(x, op, 0);
  // A fetch has no use for the sampler.
  if (l.kind == FETCH) image.bits = (uint32_t)image.bits;
  signature s = {0};
  signature_add(x, &s, ROLE_IMAGE, image);
  signature_add(x, &s, ROLE_KIND, scalar_of(32, 2 * l.kind + l.has_reference));
  add_coordinate(x, op, 2 + has_third, &s);
  if (has_third) signature_add(x, &s, ROLE_REFERENCE, projected(x, op, operand_scalar(x, op, 2)));
  add_image_operands(x, op, 2 + has_third, &s);
  uint32_t axes = implicit ? image_axes(x, image_type_behind(x, operand_at(op, 0))) : 0;
  for (uint32_t axis = 0; axis < axes; axis++) {
    signature_add(x, &s, ROLE_GRADIENT + axis, implicit->along[0][axis]);
    signature_add(x, &s, ROLE_GRADIENT + MAX_AXES + axis, implicit->along[1][axis]);
  }
  return s;
}

// On some runs each image has one colour, which can then be an edge value: all 0, all 1, or drawn.
static scalar texel_component_of(machine* x, const signature* s, place where, uint8_t format) {
  uint32_t style = x->inputs->style;
  scalar texel = signature_result(x, s, where.offset, format);
  if (style % 16 == 8 && format_is_float(format)) {
    texel = scalar_of_real(format, style / 16 & 1);
  } else if (style % 4 == 0 && style) {
    texel = stimulus_draw(x->inputs, place_hash(where), format);
  }
  texel = input_choose(x, where, texel);
  texel.flags |= s->flags;
  return texel;
}

void sampling_note_query(machine* x) {
  if (x->image_query.reason) return;
  x->image_query =
      (incident){"may do a part of a sampler's work by hand, which is not modelled", x->current};
}

bool sampling_run(machine* x, const operation* op, const gradients* implicit) {
  if (!lookup_of(op->code).kind) return false;
  x->has_sampled = true;
  if (op->code == SpvOpImageQueryLod) sampling_note_query(x);
  check_resource(x, operand_at(op, 0));
  signature s = signature_of(x, op, implicit);
  value_clear(x, op->result, op->type, 0);
  // A sparse result starts with its residency code.
  uint32_t first = spvp_opcode(x->m, op->type) == SpvOpTypeStruct;
  if (first) *op->result.at = signature_result(x, &s, UINT32_MAX, op->result.at->format);
  place where = {PLACE_SAMPLED, .number = (uint32_t)operand_scalar(x, op, 0).bits};
  for (scalar* out = op->result.at + first; out < op->result.at + op->result.count; out++) {
    *out = texel_component_of(x, &s, where, out->format);
    where.offset++;
  }
  return true;
}
