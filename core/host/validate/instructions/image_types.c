// OpTypeImage and OpTypeSampledImage.
#include "core/host/validate/instructions/images.h"

static const char rule[] = "image-type";

static bool check_vulkan_image(validator* v, spvp_inst inst, const image_type* image) {
  const spvp_module* m = v->m;
  spvp_type sampled = image->sampled_type;
  CHECK(v, inst, type_fits(m, sampled, INT32 | W64) || type_fits(m, sampled, FLOAT32),
        VUID(OpTypeImage, 04656),
        "the sampled type must be a 32-bit float, or a 32- or 64-bit integer");
  CHECK(v, inst, image->sampled, VUID(OpTypeImage, 04657), "Sampled must be 1 or 2");
  CHECK(v, inst, image->dim != SpvDimSubpassData || !image->arrayed, VUID(OpTypeImage, 06214),
        "a SubpassData image cannot be arrayed");
  CHECK(v, inst, image->dim != SpvDimRect, VUID(OpTypeImage, 09638), "Vulkan has no Rect images");
  // An access may override the signedness.
  uint32_t held = format_traits(image->format);
  return REQUIRE(v, inst, !image->format || type_fits(m, sampled, held & INT ? held | INT : held),
                 VUID(Image, 04965), "format %s does not hold values of type %s",
                 enumerant_name(v, OPERAND_ImageFormat, image->format), name_of(v, sampled));
}

static bool check_opencl_image(validator* v, spvp_inst inst, const image_type* image) {
  CHECK(v, inst, spvp_opcode(v->m, image->sampled_type) == SpvOpTypeVoid, rule,
        "in OpenCL the sampled type must be void");
  CHECK(v, inst, !image->arrayed || image->dim <= SpvDim2D, rule,
        "in OpenCL only 1D and 2D images can be arrayed");
  CHECK(v, inst, !image->multisampled && !image->sampled, rule,
        "in OpenCL MS and Sampled must be 0");
  return REQUIRE(v, inst, spvp_operand_count(v->m, inst) > IMAGE_ACCESS_QUALIFIER, rule,
                 "in OpenCL an image needs an access qualifier");
}

static bool check_image(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  image_type image = image_type_of(m, inst);
  bool is_void = spvp_opcode(m, image.sampled_type) == SpvOpTypeVoid;
  CHECK(v, inst,
        is_void || is_int_scalar(m, image.sampled_type, 0) ||
            is_float_scalar(m, image.sampled_type, 0),
        rule, "the sampled type must be void or a scalar number");
  CHECK(v, inst, image.depth <= 2 && image.sampled <= 2, rule,
        "Depth and Sampled must be 0, 1 or 2");
  CHECK(v, inst, image.arrayed <= 1 && image.multisampled <= 1, rule,
        "Arrayed and MS must be 0 or 1");
  if (image.dim == SpvDimSubpassData || image.dim == SpvDimTileImageDataEXT) {
    CHECK(v, inst, image.sampled == 2 && !image.format, rule,
          "a %s image must have Sampled 2 and an Unknown format",
          enumerant_name(v, OPERAND_Dim, image.dim));
    CHECK(v, inst, image.dim == SpvDimSubpassData || !(is_void || image.depth || image.arrayed),
          rule, "a tile image needs a sampled type, Depth 0 and Arrayed 0");
  } else if (image.multisampled && image.sampled == 2 &&
             !require_capability(v, inst, SpvCapabilityStorageImageMultisample,
                                 "a multisampled storage image")) {
    return false;
  }
  if (v->opencl) return check_opencl_image(v, inst, &image);
  return !v->vulkan || check_vulkan_image(v, inst, &image);
}

bool check_image_type(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  if (spvp_opcode(m, inst) == SpvOpTypeImage) return check_image(v, inst);
  CHECK(v, inst, spvp_opcode(m, spvp_operand(m, inst, 0)) == SpvOpTypeImage, rule,
        "the operand must be an OpTypeImage");
  image_type image = image_type_of(m, inst);
  CHECK(v, inst, image.sampled <= 1, v->vulkan ? VUID(OpTypeSampledImage, 06671) : rule,
        "an image with Sampled 2 cannot be used with a sampler");
  return REQUIRE(v, inst, image.dim != SpvDimBuffer || v->version < SPIRV_VERSION(1, 6), rule,
                 "since SPIR-V 1.6 a Buffer image cannot be used with a sampler");
}
