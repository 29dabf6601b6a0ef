// Sorts instructions by what a change of precision means to them.
#include "plugins/precision/precision.h"

typedef struct role_range {
  uint16_t first, last;
  role role;
} role_range;

static const role_range core_roles[] = {
    {SpvOpLoad, SpvOpLoad, ROLE_FETCHES},
    {SpvOpVectorExtractDynamic, SpvOpTranspose, ROLE_MOVES},
    {SpvOpImageSampleImplicitLod, SpvOpImageRead, ROLE_FETCHES},
    {SpvOpConvertSToF, SpvOpConvertUToF, ROLE_COMPUTES},
    {SpvOpFConvert, SpvOpFConvert, ROLE_FETCHES},
    {SpvOpFNegate, SpvOpDot, ROLE_COMPUTES},
    {SpvOpSelect, SpvOpSelect, ROLE_MOVES},
    {SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual, ROLE_COMPARES},
    {SpvOpDPdx, SpvOpFwidthCoarse, ROLE_FETCHES},
    {SpvOpPhi, SpvOpPhi, ROLE_MOVES},
    {0, 0, ROLE_NONE},
};

static const role_range glsl_roles[] = {
    {GLSLstd450Round, GLSLstd450MatrixInverse, ROLE_COMPUTES},
    {GLSLstd450FMin, GLSLstd450Fma, ROLE_COMPUTES},
    {GLSLstd450Ldexp, GLSLstd450Ldexp, ROLE_COMPUTES},
    {GLSLstd450Length, GLSLstd450Refract, ROLE_COMPUTES},
    {GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset, ROLE_FETCHES},
    {GLSLstd450NMin, GLSLstd450NClamp, ROLE_COMPUTES},
    {0, 0, ROLE_NONE},
};

role role_of(const spvp_module* m, spvp_inst inst) {
  uint32_t glsl = spvp_glsl_opcode(m, inst);
  uint32_t number = glsl ? glsl : spvp_opcode(m, inst);
  for (const role_range* range = glsl ? glsl_roles : core_roles; range->role; range++) {
    if (number >= range->first && number <= range->last) return range->role;
  }
  return ROLE_NONE;
}

bool is_single(const spvp_module* m, spvp_type type) {
  type = spvp_column_type(m, type);
  return spvp_is_float(m, type) && spvp_width(m, type) == 32;
}

bool works_on_singles(const spvp_module* m, spvp_inst inst, role r) {
  spvp_inst value = r == ROLE_COMPARES ? spvp_lhs(m, inst) : inst;
  return r != ROLE_NONE && is_single(m, spvp_type_of(m, value));
}
