// Instructions that sample, read, write and query images.
#include "core/host/validate/instructions/images.h"

static const char rule[] = "image-use";

static image_type image_operand(const validator* v, spvp_inst inst) {
  return image_type_of(v->m, operand_type(v->m, inst, 0));
}

static bool wrong_dim(validator* v, spvp_inst inst, SpvDim dim) {
  return invalid(v, inst, rule, "%s cannot use a %s image", opcode_name_of(v, inst),
                 enumerant_name(v, OPERAND_Dim, dim));
}

static bool check_coordinate(validator* v, spvp_inst inst, pattern wanted, uint32_t count) {
  uint32_t lanes = lanes_of(v->m, operand_type(v->m, inst, 1));
  return expect(v, inst, 1, wanted | W32 | LANES) &&
         REQUIRE(v, inst, lanes >= count, rule,
                 "the coordinate has %u components, but this image needs %u", lanes, count);
}

// SPV_QCOM_image_processing

// Whether the image (part 0) or the sampler (part 1) was loaded from a variable so decorated.
static bool comes_decorated(const spvp_module* m, spvp_inst value, uint32_t part,
                            SpvDecoration decoration) {
  if (spvp_opcode(m, value) == SpvOpSampledImage) value = spvp_operand(m, value, part);
  return spvp_opcode(m, value) == SpvOpLoad &&
         spvp_decoration(m, spvp_operand(m, value, 0), decoration);
}

static bool expect_decorated(validator* v, spvp_inst inst, uint32_t index, uint32_t part,
                             SpvDecoration decoration) {
  return REQUIRE(v, inst, comes_decorated(v->m, spvp_operand(v->m, inst, index), part, decoration),
                 rule, "%s must be loaded from a variable decorated %s",
                 operand_label(v, inst, index), enumerant_name(v, OPERAND_Decoration, decoration));
}

static bool check_weights(validator* v, spvp_inst inst) {
  return expect_decorated(v, inst, 2, 0, SpvDecorationWeightTextureQCOM);
}

static bool check_block_match(validator* v, spvp_inst inst) {
  return expect_decorated(v, inst, 0, 0, SpvDecorationBlockMatchTextureQCOM) &&
         expect_decorated(v, inst, 2, 0, SpvDecorationBlockMatchTextureQCOM);
}

static bool check_window_match(validator* v, spvp_inst inst) {
  return check_block_match(v, inst) &&
         expect_decorated(v, inst, 0, 1, SpvDecorationBlockMatchSamplerQCOM) &&
         expect_decorated(v, inst, 2, 1, SpvDecorationBlockMatchSamplerQCOM);
}

static bool check_ordinary_image(validator* v, spvp_inst inst) {
  if (!has_extension(v, EXTENSION_SPV_QCOM_image_processing) &&
      !has_extension(v, EXTENSION_SPV_QCOM_image_processing2)) {
    return true;
  }
  spvp_inst image = spvp_operand(v->m, inst, 0);
  bool is_reserved = comes_decorated(v->m, image, 0, SpvDecorationWeightTextureQCOM) ||
                     comes_decorated(v->m, image, 0, SpvDecorationBlockMatchTextureQCOM) ||
                     comes_decorated(v->m, image, 1, SpvDecorationBlockMatchSamplerQCOM);
  return REQUIRE(v, inst, !is_reserved, rule,
                 "%s is decorated for the QCOM image-processing instructions alone",
                 name_of(v, image));
}

// Accesses

#define ACCESS(name, kind) [SpvOpImage##name] = (kind), [SpvOpImageSparse##name] = (kind) | SPARSE
static const uint16_t access_kinds[] = {
    ACCESS(SampleImplicitLod, IMPLICIT_LOD),
    ACCESS(SampleExplicitLod, EXPLICIT_LOD),
    ACCESS(SampleDrefImplicitLod, IMPLICIT_LOD | COMPARES),
    ACCESS(SampleDrefExplicitLod, EXPLICIT_LOD | COMPARES),
    ACCESS(SampleProjImplicitLod, IMPLICIT_LOD | PROJECTS),
    ACCESS(SampleProjExplicitLod, EXPLICIT_LOD | PROJECTS),
    ACCESS(SampleProjDrefImplicitLod, IMPLICIT_LOD | PROJECTS | COMPARES),
    ACCESS(SampleProjDrefExplicitLod, EXPLICIT_LOD | PROJECTS | COMPARES),
    ACCESS(Fetch, FETCHES),
    ACCESS(Gather, GATHERS),
    ACCESS(DrefGather, GATHERS | COMPARES),
    ACCESS(Read, READS),
    [SpvOpImageWrite] = WRITES,
};

static pattern texel_form(const validator* v, const image_access* access) {
  if (access->kind & COMPARES && !(access->kind & GATHERS)) return SCALAR;
  if (access->kind & READS && v->opencl) return access->image.depth == 1 ? SCALAR : VEC4;
  return access->kind & (READS | WRITES) ? LANES : VEC4;
}

static bool check_texel(validator* v, image_access* access) {
  const spvp_module* m = v->m;
  spvp_inst inst = access->inst;
  access->texel = access->kind & WRITES ? operand_type(m, inst, 2) : spvp_type_of(m, inst);
  if (access->kind & SPARSE) {
    CHECK(v, inst,
          spvp_opcode(m, access->texel) == SpvOpTypeStruct &&
              spvp_operand_count(m, access->texel) == 2 &&
              is_int_scalar(m, spvp_operand(m, access->texel, 0), 0),
          "operand-type", "the result must be a struct of an integer residency code and a texel");
    access->texel = spvp_operand(m, access->texel, 1);
  }
  spvp_type sampled = access->image.sampled_type;
  bool is_free = spvp_opcode(m, sampled) == SpvOpTypeVoid && !(access->kind & COMPARES);
  bool is_depth = v->opencl && access->kind & READS && access->image.depth == 1;
  pattern wanted =
      (is_depth ? FLOAT : NUMBER) | texel_form(v, access) | (is_free ? 0 : SAME_COMPONENT);
  return expect_type(v, inst, access->texel, wanted, sampled, "the texel") &&
         REQUIRE(v, inst, !v->vulkan || !(access->kind & READS) || lanes_of(m, access->texel) == 4,
                 VUID(Result, 04780), "the texel must have 4 components");
}

static bool check_sampling(validator* v, const image_access* access) {
  spvp_inst inst = access->inst;
  SpvDim dim = access->image.dim;
  uint32_t kind = access->kind;
  CHECK(v, inst, !access->image.multisampled, rule, "a multisampled image cannot be sampled");
  if (kind & PROJECTS) {
    if (dim > SpvDim3D && dim != SpvDimRect) return wrong_dim(v, inst, dim);
    CHECK(v, inst, !access->image.arrayed, rule, "an arrayed image takes no projection");
  }
  if (kind & GATHERS && dim != SpvDim2D && dim != SpvDimCube && dim != SpvDimRect) {
    return wrong_dim(v, inst, dim);
  }
  if (kind & COMPARES) {
    CHECK(v, inst, !v->vulkan || dim != SpvDim3D, VUID(OpImage, 04777),
          "a 3D image takes no depth comparison");
    if (!expect_named(v, inst, 2, FLOAT32, "the depth reference")) return false;
  } else if (kind & GATHERS) {
    CHECK(v, inst, !v->vulkan || is_constant(v->m, spvp_operand(v->m, inst, 2)),
          VUID(OpImageGather, 04664), "the component must be a constant");
    if (!expect(v, inst, 2, INT32)) return false;
  }
  return !(kind & IMPLICIT_LOD) || check_derivative_stage(v, inst);
}

// SpvCapabilityShader stands for none.
static SpvCapability storage_capability(const image_type* image) {
  if (image->dim == SpvDim1D) return SpvCapabilityImage1D;
  if (image->dim == SpvDimRect) return SpvCapabilityImageRect;
  if (image->dim == SpvDimBuffer) return SpvCapabilityImageBuffer;
  if (image->arrayed && image->dim == SpvDimCube) return SpvCapabilityImageCubeArray;
  return image->arrayed && image->multisampled ? SpvCapabilityImageMSArray : SpvCapabilityShader;
}

static bool is_zero_vector(const spvp_module* m, spvp_inst value) {
  if (spvp_opcode(m, value) == SpvOpConstantNull) return true;
  return spvp_opcode(m, value) == SpvOpConstantComposite &&
         may_be(m, spvp_operand(m, value, 0), 0) && may_be(m, spvp_operand(m, value, 1), 0);
}

static bool check_storage_access(validator* v, const image_access* access) {
  spvp_inst inst = access->inst;
  const image_type* image = &access->image;
  CHECK(v, inst, image->sampled != 1, rule, "the image must have Sampled 0 or 2");
  SpvCapability needed = storage_capability(image);
  if (image->sampled && needed != SpvCapabilityShader &&
      !require_capability(v, inst, needed, "a storage image of this shape")) {
    return false;
  }
  if (image->dim == SpvDimSubpassData && access->kind == READS) {
    CHECK(v, inst, is_zero_vector(v->m, spvp_operand(v->m, inst, 1)),
          v->vulkan ? VUID(SubpassData, 04660) : rule,
          "the coordinate of a subpass input must be the constant (0, 0)");
    return require_stages(v, inst, STAGE_FRAGMENT, "execution-model", "reading a subpass input");
  }
  if (image->dim >= SpvDimSubpassData) return wrong_dim(v, inst, image->dim);
  needed = access->kind & READS ? SpvCapabilityStorageImageReadWithoutFormat
                                : SpvCapabilityStorageImageWriteWithoutFormat;
  return !v->vulkan || image->format || require_capability(v, inst, needed, "an Unknown format");
}

static bool check_fetch(validator* v, const image_access* access) {
  if (access->image.dim == SpvDimCube) return wrong_dim(v, access->inst, SpvDimCube);
  return REQUIRE(v, access->inst, access->image.sampled == 1, rule,
                 "the image must have Sampled 1");
}

// `mask` is the index of the image operands.
static bool check_access_of_kind(validator* v, spvp_inst inst, uint32_t kind, uint32_t mask) {
  image_access access = {inst, kind, image_operand(v, inst), 0};
  uint32_t coordinates =
      plane_coordinates(access.image.dim) + access.image.arrayed + (kind & PROJECTS ? 1 : 0);
  bool is_storage = kind & (READS | WRITES);
  // A storage cube's layer and face are one coordinate.
  if (is_storage && access.image.dim == SpvDimCube) coordinates = 3;
  pattern coordinate = kind & FETCHES ? INT : FLOAT;
  if ((kind & ~SPARSE) == EXPLICIT_LOD || is_storage) coordinate |= INT;
  bool is_fit = is_storage       ? check_storage_access(v, &access)
                : kind & FETCHES ? check_fetch(v, &access)
                                 : check_sampling(v, &access);
  return is_fit && check_texel(v, &access) && check_coordinate(v, inst, coordinate, coordinates) &&
         check_image_operands(v, &access, mask) && check_ordinary_image(v, inst);
}

static bool check_access(validator* v, spvp_inst inst) {
  uint32_t kind = access_kinds[spvp_opcode(v->m, inst)];
  return check_access_of_kind(v, inst, kind, kind & (COMPARES | GATHERS | WRITES) ? 3 : 2);
}

static bool check_gather_with_mode(validator* v, spvp_inst inst) {
  if (image_operand(v, inst).dim == SpvDimCube) return wrong_dim(v, inst, SpvDimCube);
  uint64_t mode = UINT64_MAX;
  known_integer(v->m, spvp_operand(v->m, inst, 3), &mode);
  SpvCapability needed = mode == SpvGatherModesGather4x1QCOM
                             ? SpvCapabilityImageGatherLinearQCOM
                             : SpvCapabilityImageGatherExtendedModesQCOM;
  if (mode <= SpvGatherModesGatherV2QCOM && !require_capability(v, inst, needed, "this mode"))
    return false;
  return check_access_of_kind(v, inst, GATHERS, 4);
}

// Queries

static bool check_levels(validator* v, spvp_inst inst) {
  image_type image = image_operand(v, inst);
  if (!has_levels(image.dim)) return wrong_dim(v, inst, image.dim);
  return REQUIRE(v, inst, !v->vulkan || image.sampled == 1, VUID(OpImageQuerySizeLod, 04659),
                 "the image must have Sampled 1");
}

static bool check_size(validator* v, spvp_inst inst) {
  image_type image = image_operand(v, inst);
  if (spvp_opcode(v->m, inst) == SpvOpImageQuerySizeLod) {
    CHECK(v, inst, !image.multisampled, rule, "a multisampled image needs OpImageQuerySize");
    if (!check_levels(v, inst)) return false;
  } else {
    if (image.dim >= SpvDimSubpassData) return wrong_dim(v, inst, image.dim);
    CHECK(v, inst, !has_levels(image.dim) || image.multisampled || image.sampled != 1, rule,
          "an image with levels of detail needs OpImageQuerySizeLod");
  }
  uint32_t sizes = (image.dim == SpvDimCube ? 2 : plane_coordinates(image.dim)) + image.arrayed;
  return REQUIRE(v, inst, lanes_of(v->m, spvp_type_of(v->m, inst)) == sizes, "operand-type",
                 "the size of this image has %u components", sizes);
}

static bool check_lod_query(validator* v, spvp_inst inst) {
  return check_levels(v, inst) &&
         check_coordinate(v, inst, FLOAT, plane_coordinates(image_operand(v, inst).dim)) &&
         check_derivative_stage(v, inst);
}

static bool check_samples_query(validator* v, spvp_inst inst) {
  image_type image = image_operand(v, inst);
  return REQUIRE(v, inst, image.dim == SpvDim2D && image.multisampled, rule,
                 "the image must be 2D and multisampled");
}

static bool check_format_query(validator* v, spvp_inst inst) {
  SpvDim dim = image_operand(v, inst).dim;
  return dim != SpvDimTileImageDataEXT || wrong_dim(v, inst, dim);
}

// Handles and pointers

static bool takes_sampled_image(const validator* v, spvp_inst user) {
  SpvOp opcode = spvp_opcode(v->m, user);
  if (opcode == SpvOpPhi) return v->options->before_hlsl_legalization;
  if (opcode == SpvOpSelect) return v->options->unlegalized;
  if (opcode == SpvOpStore) return has_capability(v, SpvCapabilityBindlessTextureNV);
  return opcode == SpvOpCopyObject || opcode == SpvOpConvertSampledImageToUNV ||
         grammar_opcode(v->grammar, opcode)->op_class == CLASS_Image;
}

static bool check_sampled_image(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type made = spvp_operand(m, spvp_type_of(m, inst), 0), given = operand_type(m, inst, 0);
  for (uint32_t i = 0; made != given && i <= IMAGE_ACCESS_QUALIFIER; i++) {
    CHECK(v, inst,
          i == IMAGE_DEPTH || (spvp_operand(m, made, i) == spvp_operand(m, given, i) &&
                               spvp_operand_count(m, made) == spvp_operand_count(m, given)),
          "operand-type", "%s may differ from the result's image type only in Depth",
          name_of(v, given));
  }
  spvp_foreach_use (m, inst, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_set_of(m, user) == SPVP_SET_NON_SEMANTIC) continue;
    CHECK(v, inst, spvp_parent(m, user) == spvp_parent(m, inst), rule,
          "its result is used by an %s in another block", opcode_name_of(v, user));
    CHECK(v, inst, takes_sampled_image(v, user), rule, "its result cannot be an operand of %s",
          opcode_name_of(v, user));
  }
  return true;
}

static bool check_image_of(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  return expect_type(v, inst, spvp_type_of(m, inst), SAME,
                     spvp_operand(m, operand_type(m, inst, 0), 0), "the result");
}

static bool is_half_vector_atomic(const validator* v, spvp_type texel, const image_type* image) {
  return has_capability(v, SpvCapabilityAtomicFloat16VectorNV) &&
         type_fits(v->m, image->sampled_type, FLOAT) &&
         ((image->format == SpvImageFormatRg16f && type_fits(v->m, texel, FLOAT | W16 | VEC2)) ||
          (image->format == SpvImageFormatRgba16f && type_fits(v->m, texel, FLOAT | W16 | VEC4)));
}

static bool check_texel_pointer(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint32_t first = spvp_opcode(m, inst) == SpvOpUntypedImageTexelPointerEXT;
  spvp_type type = first ? spvp_operand(m, inst, 0) : spvp_pointee(m, operand_type(m, inst, 0));
  spvp_type texel = spvp_pointee_of(m, inst);
  if (!expect_storage(v, inst, RESULT, STORAGE(Image)) ||
      !expect_type(v, inst, type, TYPE(Image), 0, "the image")) {
    return false;
  }
  image_type image = image_type_of(m, type);
  if (image.dim >= SpvDimSubpassData) return wrong_dim(v, inst, image.dim);
  uint32_t count = image.dim == SpvDimCube ? 3 : plane_coordinates(image.dim) + image.arrayed;
  CHECK(v, inst, lanes_of(m, operand_type(m, inst, first + 1)) == count, rule,
        "the coordinate must have %u components", count);
  uint64_t sample = 1;
  known_integer(m, spvp_operand(m, inst, first + 2), &sample);
  CHECK(v, inst, image.multisampled || !sample, rule,
        "the sample must be the constant 0, as the image is not multisampled");
  if (is_half_vector_atomic(v, texel, &image)) return true;
  CHECK(v, inst, !texel || texel == image.sampled_type, "operand-type",
        "the result must point to the image's sampled type, %s", name_of(v, image.sampled_type));
  bool is_atomic = image.format == SpvImageFormatR32f || image.format == SpvImageFormatR32i ||
                   image.format == SpvImageFormatR32ui || image.format >= SpvImageFormatR64ui;
  return REQUIRE(
      v, inst, is_atomic || !v->vulkan,
      first ? VUID(OpUntypedImageTexelPointerEXT, 11416) : VUID(OpImageTexelPointer, 04658),
      "the image's format must be R32f, R32i, R32ui, R64i or R64ui");
}

static bool check_attachment_read(validator* v, spvp_inst inst) {
  image_type image = image_operand(v, inst);
  if (image.dim != SpvDimTileImageDataEXT) return wrong_dim(v, inst, image.dim);
  return expect_type(v, inst, spvp_type_of(v->m, inst), SAME_COMPONENT, image.sampled_type,
                     "the result");
}

#define SAMPLER_ACCESS(name)   \
  case SpvOpImageSparse##name: \
    SIGNATURE(SpvOpImage##name, check_access, ANY, TYPE(SampledImage))
#define TEXEL_ACCESS(name)     \
  case SpvOpImageSparse##name: \
    SIGNATURE(SpvOpImage##name, check_access, ANY, TYPE(Image))

const signature* image_signature(SpvOp opcode) {
  switch ((uint32_t)opcode) {
    SAMPLER_ACCESS(SampleImplicitLod)
    SAMPLER_ACCESS(SampleExplicitLod)
    SAMPLER_ACCESS(SampleDrefImplicitLod)
    SAMPLER_ACCESS(SampleDrefExplicitLod)
    SAMPLER_ACCESS(SampleProjImplicitLod)
    SAMPLER_ACCESS(SampleProjExplicitLod)
    SAMPLER_ACCESS(SampleProjDrefImplicitLod)
    SAMPLER_ACCESS(SampleProjDrefExplicitLod)
    SAMPLER_ACCESS(Gather)
    SAMPLER_ACCESS(DrefGather)
    SIGNATURE(SpvOpImageGatherQCOM, check_gather_with_mode, ANY, TYPE(SampledImage), ANY, ANY,
              INT32 | CONSTANT)
    TEXEL_ACCESS(Fetch)
    TEXEL_ACCESS(Read)
    SIGNATURE(SpvOpImageWrite, check_access, ANY, TYPE(Image))
    SIGNATURE(SpvOpImageSparseTexelsResident, NULL, ONE_BOOL, ONE_INT)

    SIGNATURE(SpvOpImageQueryFormat, check_format_query, ONE_INT, TYPE(Image))
    SIGNATURE(SpvOpImageQueryOrder, check_format_query, ONE_INT, TYPE(Image))
    SIGNATURE(SpvOpImageQuerySizeLod, check_size, INTS, TYPE(Image), INT32)
    SIGNATURE(SpvOpImageQuerySize, check_size, INTS, TYPE(Image))
    SIGNATURE(SpvOpImageQueryLod, check_lod_query, FLOAT | VEC2, TYPE(SampledImage))
    SIGNATURE(SpvOpImageQueryLevels, check_levels, ONE_INT, TYPE(Image))
    SIGNATURE(SpvOpImageQuerySamples, check_samples_query, ONE_INT, TYPE(Image))

    SIGNATURE(SpvOpSampledImage, check_sampled_image, TYPE(SampledImage), TYPE(Image),
              TYPE(Sampler))
    SIGNATURE(SpvOpImage, check_image_of, TYPE(Image), TYPE(SampledImage))
    SIGNATURE(SpvOpImageTexelPointer, check_texel_pointer, TYPE(Pointer), TYPE(Pointer), INTS | W32,
              ONE_INT)
    SIGNATURE(SpvOpUntypedImageTexelPointerEXT, check_texel_pointer, TYPE(UntypedPointerKHR), ANY,
              TYPE(UntypedPointerKHR), INTS | W32, ONE_INT)

    SIGNATURE_IN(STAGE_FRAGMENT, SpvOpColorAttachmentReadEXT, check_attachment_read, INT | FLOATS,
                 TYPE(Image), INT32)
    SIGNATURE_IN(STAGE_FRAGMENT, SpvOpDepthAttachmentReadEXT, NULL, FLOAT32, INT32)
    SIGNATURE_IN(STAGE_FRAGMENT, SpvOpStencilAttachmentReadEXT, NULL, INT32, INT32)
    SIGNATURE(SpvOpImageSampleWeightedQCOM, check_weights, ANY)
    SIGNATURE(SpvOpImageBlockMatchSSDQCOM, check_block_match, ANY)
    SIGNATURE(SpvOpImageBlockMatchSADQCOM, check_block_match, ANY)
    SIGNATURE(SpvOpImageBlockMatchGatherSSDQCOM, check_block_match, ANY)
    SIGNATURE(SpvOpImageBlockMatchGatherSADQCOM, check_block_match, ANY)
    SIGNATURE(SpvOpImageBlockMatchWindowSSDQCOM, check_window_match, ANY)
    SIGNATURE(SpvOpImageBlockMatchWindowSADQCOM, check_window_match, ANY)
    default:
      return NULL;
  }
}
