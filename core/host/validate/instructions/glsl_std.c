// The GLSL.std.450 extended instructions.
#include "core/host/validate/instructions/families.h"

enum { X = 2, Y = 3 };

static bool check_square(validator* v, spvp_inst inst) {
  spvp_type matrix = operand_type(v->m, inst, X);
  return REQUIRE(v, inst,
                 spvp_operand(v->m, matrix, 1) == lanes_of(v->m, spvp_operand(v->m, matrix, 0)),
                 "operand-type", "the matrix must be square, which %s is not", name_of(v, matrix));
}

static pattern exponent_pattern(const validator* v) {
  return INT | SAME_SHAPE | W32 | (has_extension(v, EXTENSION_SPV_AMD_gpu_shader_int16) ? W16 : 0);
}

static bool check_frexp(validator* v, spvp_inst inst) {
  return expect(v, inst, Y, POINTER_TO | exponent_pattern(v));
}

// The result of ModfStruct and FrexpStruct.
static bool check_parts(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type result = spvp_type_of(m, inst), x = operand_type(m, inst, X);
  pattern second = spvp_operand(m, inst, 1) == GLSLstd450ModfStruct ? SAME : exponent_pattern(v);
  CHECK(v, inst, spvp_operand_count(m, result) == 2, "operand-type",
        "the result must be a struct of two members");
  return expect_type(v, inst, spvp_operand(m, result, 0), SAME, x, "the result's first member") &&
         expect_type(v, inst, spvp_operand(m, result, 1), second, x, "the result's second member");
}

static bool check_interpolation(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  bool allows_half = has_extension(v, EXTENSION_SPV_AMD_gpu_shader_half_float);
  spvp_inst interpolant = spvp_operand(m, inst, X);
  if (v->options->unlegalized) return true;
  // HLSL front ends pass the loaded value, which legalisation turns back into its pointer.
  if (v->options->before_hlsl_legalization && spvp_opcode(m, interpolant) == SpvOpLoad) {
    interpolant = spvp_operand(m, interpolant, 0);
  }
  spvp_type pointer = spvp_type_of(m, interpolant);
  return require_capability(v, inst, SpvCapabilityInterpolationFunction, "interpolation") &&
         expect(v, inst, RESULT, FLOATS | W32 | (allows_half ? W16 : 0)) &&
         expect_type(v, inst, pointer, POINTER_TO | SAME, spvp_type_of(m, inst),
                     "the interpolant") &&
         REQUIRE(v, inst, spvp_storage_class(m, pointer) == SpvStorageClassInput, "storage-class",
                 "the interpolant must be in Input storage");
}

static bool check_offset_interpolation(validator* v, spvp_inst inst) {
  bool allows_half = has_extension(v, EXTENSION_SPV_AMD_gpu_shader_half_float);
  return check_interpolation(v, inst) && expect(v, inst, Y, FLOAT32X2 | (allows_half ? W16 : 0));
}

static bool check_reserved(validator* v, spvp_inst inst) {
  return invalid(v, inst, "reserved-instruction", "IMix is reserved; use OpSelect");
}

enum { LIKE_INT = INT | SAME_SHAPE | SAME_WIDTH, MEASURED = LANES | SAME_COMPONENT };

#define GLSL(name, ...) SIGNATURE(GLSLstd450##name, __VA_ARGS__)
#define ON_FLOATS(name) GLSL(name, NULL, FLOATS, SAME, SAME, SAME)
#define TRANSCENDENTAL(name) GLSL(name, NULL, FLOATS | W16 | W32, SAME, SAME)
#define ON_INTS(name) GLSL(name, NULL, INTS, LIKE_INT, LIKE_INT, LIKE_INT)
#define INTERPOLATE(name, more, ...) \
  SIGNATURE_IN(STAGE_FRAGMENT, GLSLstd450InterpolateAt##name, more, ANY, __VA_ARGS__)

const signature* glsl_signature(uint32_t number) {
  switch (number) {
    ON_FLOATS(Round)
    ON_FLOATS(RoundEven)
    ON_FLOATS(Trunc)
    ON_FLOATS(FAbs)
    ON_FLOATS(FSign)
    ON_FLOATS(Floor)
    ON_FLOATS(Ceil)
    ON_FLOATS(Fract)
    ON_FLOATS(Sqrt)
    ON_FLOATS(InverseSqrt)
    ON_FLOATS(FMin)
    ON_FLOATS(FMax)
    ON_FLOATS(FClamp)
    ON_FLOATS(NMin)
    ON_FLOATS(NMax)
    ON_FLOATS(NClamp)
    ON_FLOATS(FMix)
    ON_FLOATS(Step)
    ON_FLOATS(SmoothStep)
    ON_FLOATS(Fma)
    ON_FLOATS(Normalize)
    ON_FLOATS(FaceForward)
    ON_FLOATS(Reflect)
    TRANSCENDENTAL(Radians)
    TRANSCENDENTAL(Degrees)
    TRANSCENDENTAL(Sin)
    TRANSCENDENTAL(Cos)
    TRANSCENDENTAL(Tan)
    TRANSCENDENTAL(Asin)
    TRANSCENDENTAL(Acos)
    TRANSCENDENTAL(Atan)
    TRANSCENDENTAL(Sinh)
    TRANSCENDENTAL(Cosh)
    TRANSCENDENTAL(Tanh)
    TRANSCENDENTAL(Asinh)
    TRANSCENDENTAL(Acosh)
    TRANSCENDENTAL(Atanh)
    TRANSCENDENTAL(Atan2)
    TRANSCENDENTAL(Pow)
    TRANSCENDENTAL(Exp)
    TRANSCENDENTAL(Log)
    TRANSCENDENTAL(Exp2)
    TRANSCENDENTAL(Log2)
    ON_INTS(SAbs)
    ON_INTS(SSign)
    ON_INTS(UMin)
    ON_INTS(UMax)
    ON_INTS(UClamp)
    ON_INTS(SMin)
    ON_INTS(SMax)
    ON_INTS(SClamp)
    ON_INTS(FindILsb)
    GLSL(FindSMsb, NULL, INTS | W32, LIKE_INT)
    GLSL(FindUMsb, NULL, INTS | W32, LIKE_INT)
    GLSL(Determinant, check_square, FLOAT | SCALAR, MATRIX | SAME_COMPONENT)
    GLSL(MatrixInverse, check_square, FLOAT | MATRIX, SAME)
    GLSL(Modf, NULL, FLOATS, SAME, POINTER_TO | SAME)
    GLSL(ModfStruct, check_parts, TYPE(Struct), FLOATS)
    GLSL(Frexp, check_frexp, FLOATS, SAME)
    GLSL(FrexpStruct, check_parts, TYPE(Struct), FLOATS)
    GLSL(Ldexp, NULL, FLOATS, SAME, INT | SAME_SHAPE)
    GLSL(PackSnorm4x8, NULL, INT32, FLOAT32X4)
    GLSL(UnpackSnorm4x8, NULL, FLOAT32X4, INT32)
    GLSL(PackUnorm4x8, NULL, INT32, FLOAT32X4)
    GLSL(UnpackUnorm4x8, NULL, FLOAT32X4, INT32)
    GLSL(PackSnorm2x16, NULL, INT32, FLOAT32X2)
    GLSL(UnpackSnorm2x16, NULL, FLOAT32X2, INT32)
    GLSL(PackUnorm2x16, NULL, INT32, FLOAT32X2)
    GLSL(UnpackUnorm2x16, NULL, FLOAT32X2, INT32)
    GLSL(PackHalf2x16, NULL, INT32, FLOAT32X2)
    GLSL(UnpackHalf2x16, NULL, FLOAT32X2, INT32)
    GLSL(PackDouble2x32, NULL, FLOAT | W64 | SCALAR, INT | W32 | VEC2)
    GLSL(UnpackDouble2x32, NULL, INT | W32 | VEC2, FLOAT | W64 | SCALAR)
    GLSL(Length, NULL, FLOAT | SCALAR, MEASURED)
    GLSL(Distance, NULL, FLOAT | SCALAR, MEASURED, SAME | AS_PREVIOUS)
    GLSL(Cross, NULL, FLOAT | VEC3, SAME, SAME)
    GLSL(Refract, NULL, FLOATS, SAME, SAME, FLOAT | SCALAR)
    INTERPOLATE(Centroid, check_interpolation, ANY)
    INTERPOLATE(Sample, check_interpolation, ANY, INT32)
    INTERPOLATE(Offset, check_offset_interpolation, ANY)
    GLSL(IMix, check_reserved, ANY)
    default:
      return NULL;
  }
}
