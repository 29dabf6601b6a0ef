// What the image rules share.
#ifndef CORE_HOST_VALIDATE_INSTRUCTIONS_IMAGES_H
#define CORE_HOST_VALIDATE_INSTRUCTIONS_IMAGES_H

#include "core/host/validate/instructions/families.h"

// The operands of an OpTypeImage.
enum { IMAGE_DEPTH = 2, IMAGE_ACCESS_QUALIFIER = 7 };

typedef struct image_type {
  spvp_type sampled_type;
  SpvDim dim;
  uint32_t depth, arrayed, multisampled, sampled;
  SpvImageFormat format;
} image_type;

// Takes an image or a sampled-image type.
static inline image_type image_type_of(const spvp_module* m, spvp_type type) {
  if (spvp_opcode(m, type) == SpvOpTypeSampledImage) type = spvp_operand(m, type, 0);
  image_type image = {
      spvp_operand(m, type, 0),
      (SpvDim)spvp_operand(m, type, 1),
      spvp_operand(m, type, 2),
      spvp_operand(m, type, 3),
      spvp_operand(m, type, 4),
      spvp_operand(m, type, 5),
      (SpvImageFormat)spvp_operand(m, type, 6),
  };
  return image;
}

// How many coordinates address a texel in one layer.
static inline uint32_t plane_coordinates(SpvDim dim) {
  if (dim == SpvDim1D || dim == SpvDimBuffer) return 1;
  return dim == SpvDim3D || dim == SpvDimCube ? 3 : 2;
}

static inline bool has_levels(SpvDim dim) { return dim <= SpvDimCube; }

// The traits of the components that a known format holds.
static inline uint32_t format_traits(SpvImageFormat format) {
  if (format >= SpvImageFormatR64ui) return W64 | (format == SpvImageFormatR64i ? SINT : UINT);
  if (format >= SpvImageFormatRgba32ui) return W32 | UINT;
  return W32 | (format >= SpvImageFormatRgba32i ? SINT : FLOAT);
}

// How an instruction reaches texels.
enum {
  IMPLICIT_LOD = 1 << 0,
  EXPLICIT_LOD = 1 << 1,
  FETCHES = 1 << 2,
  GATHERS = 1 << 3,
  READS = 1 << 4,
  WRITES = 1 << 5,
  COMPARES = 1 << 6,
  PROJECTS = 1 << 7,
  SPARSE = 1 << 8,
};

typedef struct image_access {
  spvp_inst inst;
  uint32_t kind;
  image_type image;
  spvp_type texel;
} image_access;

// `index` is that of the mask, which may be absent.
bool check_image_operands(validator* v, const image_access* access, uint32_t index);

#endif
