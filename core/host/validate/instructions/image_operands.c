// The optional operands of an image access.
#include "core/host/validate/instructions/images.h"

#define OPERAND(name) SpvImageOperands##name##Mask

static const char rule[] = "image-operands";

// What an operand asks of the image, and of the size of its own value.
enum { NEEDS_LEVELS = 1, NO_CUBE = 2, ONE_PER_COORDINATE = 4 };

typedef struct image_operand {
  uint32_t bit;
  uint32_t accesses;  // the kinds that take it
  uint32_t needs;
  uint32_t value_count;
  pattern value;
} image_operand;

enum { SAMPLES = IMPLICIT_LOD | EXPLICIT_LOD, ALL = SAMPLES | FETCHES | GATHERS | READS | WRITES };

// In order of their bits, which is the order of their values.
static const image_operand image_operands[] = {
    {OPERAND(Bias), IMPLICIT_LOD, NEEDS_LEVELS, 1, FLOAT32},
    {OPERAND(Lod), EXPLICIT_LOD | FETCHES, NEEDS_LEVELS, 1, FLOAT32},
    {OPERAND(Grad), EXPLICIT_LOD, ONE_PER_COORDINATE, 2, FLOATS | W32},
    {OPERAND(ConstOffset), ALL, NO_CUBE | ONE_PER_COORDINATE, 1, INTS | W32 | CONSTANT},
    {OPERAND(Offset), ALL, NO_CUBE | ONE_PER_COORDINATE, 1, INTS | W32},
    {OPERAND(ConstOffsets), GATHERS, NO_CUBE, 1, ARRAY_OF(4) | INT | W32 | VEC2 | CONSTANT},
    {OPERAND(Sample), FETCHES | READS | WRITES, 0, 1, INT32},
    {OPERAND(MinLod), SAMPLES, NEEDS_LEVELS, 1, FLOAT32},
    {OPERAND(MakeTexelAvailable), WRITES, 0, 1, ANY},
    {OPERAND(MakeTexelVisible), READS, 0, 1, ANY},
};

// The kinds of access that extensions add to an operand's own.
static uint32_t extended_accesses(const validator* v, uint32_t bit) {
  uint32_t accesses = 0;
  if (bit & (OPERAND(Bias) | OPERAND(Lod)) &&
      has_capability(v, SpvCapabilityImageGatherBiasLodAMD)) {
    accesses |= GATHERS;
  }
  if (bit == OPERAND(Lod) && has_capability(v, SpvCapabilityImageReadWriteLodAMD)) {
    accesses |= READS | WRITES;
  }
  return accesses;
}

static bool check_operand(validator* v, const image_access* access, const image_operand* operand,
                          uint32_t index) {
  spvp_inst inst = access->inst;
  const image_type* image = &access->image;
  const char* name = grammar_enumerant_name(v->grammar, OPERAND_ImageOperands, operand->bit);
  CHECK(v, inst, access->kind & (operand->accesses | extended_accesses(v, operand->bit)), rule,
        "%s takes no %s operand", opcode_name_of(v, inst), name);
  CHECK(v, inst,
        !(operand->needs & NEEDS_LEVELS) || (has_levels(image->dim) && !image->multisampled), rule,
        "%s needs a 1D, 2D, 3D or Cube image that is not multisampled", name);
  CHECK(v, inst, !(operand->needs & NO_CUBE) || image->dim != SpvDimCube, rule,
        "a Cube image takes no %s operand", name);
  if (!operand->value) return check_memory_scope(v, inst, index);
  bool is_level = operand->bit == OPERAND(Lod) && !(access->kind & (EXPLICIT_LOD | GATHERS));
  pattern wanted = is_level ? INT32 : operand->value;
  // An offset may become constant when its loop is unrolled.
  if (v->options->unlegalized) wanted &= ~(pattern)CONSTANT;
  for (uint32_t i = index; i < index + operand->value_count; i++) {
    if (!expect_named(v, inst, i, wanted, name)) return false;
    uint32_t lanes = lanes_of(v->m, operand_type(v->m, inst, i));
    CHECK(v, inst, !(operand->needs & ONE_PER_COORDINATE) || lanes == plane_coordinates(image->dim),
          rule, "%s has %u components, but this image needs %u", name, lanes,
          plane_coordinates(image->dim));
  }
  return true;
}

static bool check_combination(validator* v, const image_access* access, uint32_t mask) {
  spvp_inst inst = access->inst;
  uint32_t offsets =
      mask & (OPERAND(ConstOffset) | OPERAND(Offset) | OPERAND(ConstOffsets) | OPERAND(Offsets));
  CHECK(v, inst, !(offsets & (offsets - 1)), rule, "it has more than one kind of offset");
  CHECK(v, inst, !(mask & OPERAND(Lod) && mask & OPERAND(Grad)), rule,
        "Lod and Grad exclude each other");
  CHECK(v, inst, !(mask & OPERAND(MinLod) && access->kind & EXPLICIT_LOD) || mask & OPERAND(Grad),
        rule, "with an explicit level of detail, MinLod needs Grad");
  CHECK(v, inst,
        !(mask & (OPERAND(MakeTexelAvailable) | OPERAND(MakeTexelVisible))) ||
            mask & OPERAND(NonPrivateTexel),
        rule, "making a texel available or visible needs NonPrivateTexel");
  if (!(access->kind & WRITES) && mask & (OPERAND(SignExtend) | OPERAND(ZeroExtend)) &&
      !expect_type(v, inst, access->texel, mask & OPERAND(ZeroExtend) ? UINT : INT, 0,
                   "an extended texel")) {
    return false;
  }
  bool allows_offset = !v->vulkan || access->kind & GATHERS ||
                       v->options->allow_offset_texture_operand ||
                       v->options->before_hlsl_legalization;
  CHECK(v, inst, allows_offset || !(mask & OPERAND(Offset)), "VUID-RuntimeSpirv-Offset-10213",
        "only a gather takes Offset, unless the device has maintenance8 "
        "(--allow-offset-texture-operand)");
  if (!v->opencl) return true;
  CHECK(v, inst, !(access->kind & WRITES), rule, "in OpenCL a write takes no image operands");
  return REQUIRE(v, inst, !(mask & OPERAND(ConstOffset)), rule, "OpenCL has no ConstOffset");
}

static bool check_signedness(validator* v, const image_access* access, uint32_t mask) {
  const image_type* image = &access->image;
  uint32_t held = format_traits(image->format) & INT;
  uint32_t accessed = traits_of(v->m, image->sampled_type) & INT;
  if (mask & OPERAND(SignExtend)) accessed = SINT;
  if (mask & OPERAND(ZeroExtend)) accessed = UINT;
  return REQUIRE(v, access->inst, !held || held == accessed, VUID(Image, 04965),
                 "the access is %s, but format %s is not", accessed == SINT ? "signed" : "unsigned",
                 enumerant_name(v, OPERAND_ImageFormat, image->format));
}

bool check_image_operands(validator* v, const image_access* access, uint32_t index) {
  uint32_t mask = spvp_operand(v->m, access->inst, index++);
  CHECK(v, access->inst, !(mask & OPERAND(Sample)) == !access->image.multisampled, rule,
        "a multisampled image needs a Sample operand, and no other takes one");
  if (v->vulkan && !check_signedness(v, access, mask)) return false;
  if (!mask) return true;
  for (size_t i = 0; i < COUNT_OF(image_operands); i++) {
    const image_operand* operand = &image_operands[i];
    if (!(mask & operand->bit)) continue;
    if (!check_operand(v, access, operand, index)) return false;
    index += operand->value_count;
  }
  return check_combination(v, access, mask);
}
