// Makes a sample take its derivatives as operands, so that it may run in a branch that only some
// invocations of a quad enter.
//
//   colour = SampleImplicitLod(t, uv, Bias b)     s = exp2(b)
//                                                 colour = SampleExplicitLod(t, uv,
//                                                              Grad DPdx(uv) * s, DPdy(uv) * s)
#include "plugins/legalize/choices.h"

// OpNop for any other opcode. A projective sample would need the derivatives of its quotient.
static SpvOp explicit_opcode(SpvOp opcode) {
  static const SpvOp pairs[][2] = {
      {SpvOpImageSampleImplicitLod, SpvOpImageSampleExplicitLod},
      {SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefExplicitLod},
      {SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseSampleExplicitLod},
      {SpvOpImageSparseSampleDrefImplicitLod, SpvOpImageSparseSampleDrefExplicitLod},
  };
  for (size_t i = 0; i < SPVP_COUNT(pairs); i++) {
    if (pairs[i][0] == opcode) return pairs[i][1];
  }
  return SpvOpNop;
}

bool may_use_gradients(const spvp_module* m, spvp_inst sample) {
  return explicit_opcode(spvp_opcode(m, sample)) != SpvOpNop &&
         spvp_width(m, spvp_type_of(m, spvp_image_coordinate(m, sample))) == 32;
}

// The coordinate without its array layer.
static spvp_inst position_of(spvp_module* m, spvp_inst sample) {
  spvp_type image = spvp_sampled_image_type(m, spvp_type_of(m, spvp_image_operand(m, sample)));
  uint32_t dim = spvp_image_dim(m, image);
  uint32_t lanes = dim == SpvDim1D ? 1 : dim == SpvDim3D || dim == SpvDimCube ? 3 : 2;
  spvp_inst coordinate = spvp_image_coordinate(m, sample);
  spvp_type type = spvp_type_of(m, coordinate);
  spvp_cursor at = spvp_before(m, sample);
  if (spvp_lanes(m, type) == lanes) return coordinate;
  if (lanes == 1) return spvp_emit_extract(m, at, coordinate, 0);
  uint32_t words[] = {coordinate, coordinate, 0, 1, 2};
  type = spvp_vector_type(m, spvp_scalar_type(m, type), lanes);
  return spvp_emit_span(m, at, SpvOpVectorShuffle, type, spvp_span_of(words, 2 + lanes));
}

// The scale may be 0.
static spvp_inst gradient(spvp_module* m, spvp_cursor at, SpvOp opcode, spvp_inst position,
                          spvp_inst scale) {
  spvp_type type = spvp_type_of(m, position);
  spvp_inst derivative = spvp_emit(m, at, opcode, type, position);
  SpvOp product = spvp_lanes(m, type) == 1 ? SpvOpFMul : SpvOpVectorTimesScalar;
  return scale ? spvp_emit(m, at, product, type, derivative, scale) : derivative;
}

void use_gradients(spvp_module* m, spvp_inst sample) {
  spvp_cursor at = spvp_before(m, sample);
  uint32_t mask_at = spvp_mask_index(m, sample);
  uint32_t mask = spvp_operand(m, sample, mask_at);
  spvp_inst bias = mask & SpvImageOperandsBiasMask ? spvp_operand(m, sample, mask_at + 1) : 0;
  spvp_inst scale = bias ? spvp_emit_glsl(m, at, spvp_type_of(m, bias), GLSLstd450Exp2, bias) : 0;
  spvp_inst position = position_of(m, sample);
  spvp_list words = {0};
  spvp_push_all(m, &words, spvp_slice(spvp_operands(m, sample, 0), 0, mask_at));
  spvp_push(m, &words, (mask & ~(uint32_t)SpvImageOperandsBiasMask) | SpvImageOperandsGradMask);
  spvp_push(m, &words, gradient(m, at, SpvOpDPdx, position, scale));
  spvp_push(m, &words, gradient(m, at, SpvOpDPdy, position, scale));
  spvp_push_all(m, &words, spvp_operands(m, sample, mask_at + 1 + (bias != 0)));
  spvp_rewrite_span(m, sample, explicit_opcode(spvp_opcode(m, sample)), spvp_type_of(m, sample),
                    spvp_list_span(&words));
}
