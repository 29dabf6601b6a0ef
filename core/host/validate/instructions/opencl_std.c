// The OpenCL.std extended instructions.
#include <spirv/unified1/OpenCL.std.h>

#include "core/host/validate/instructions/families.h"

enum {
  FIRST = 2,
  WRITABLE = STORAGE(Generic) | STORAGE(CrossWorkgroup) | STORAGE(Workgroup) | STORAGE(Function),
  READABLE = WRITABLE | STORAGE(UniformConstant),
};

// The last operand receives a second result.
static bool check_output(validator* v, spvp_inst inst) {
  return expect_storage(v, inst, spvp_operand_count(v->m, inst) - 1, WRITABLE);
}

static bool check_upsample(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  return REQUIRE(
      v, inst, width_of(m, spvp_type_of(m, inst)) == 2 * width_of(m, operand_type(m, inst, FIRST)),
      "operand-type", "the result must be twice as wide as the operands");
}

static bool check_load(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint32_t lanes = lanes_of(m, spvp_type_of(m, inst));
  return expect_storage(v, inst, FIRST + 1, READABLE) &&
         REQUIRE(v, inst, lanes == 1 || spvp_operand(m, inst, FIRST + 2) == lanes, "operand-type",
                 "n must be %u, the number of the result's components", lanes);
}

static bool check_store(validator* v, spvp_inst inst) {
  return expect_storage(v, inst, FIRST + 2, WRITABLE);
}

static bool check_vector_store(validator* v, spvp_inst inst) {
  return check_store(v, inst) && expect_type(v, inst, operand_type(v->m, inst, FIRST + 2),
                                             POINTER_TO | SCALAR | SAME_COMPONENT,
                                             operand_type(v->m, inst, FIRST), "operand 'p'");
}

static bool check_shuffle(validator* v, spvp_inst inst) {
  spvp_type vectors[] = {spvp_type_of(v->m, inst), operand_type(v->m, inst, FIRST)};
  for (uint32_t i = 0; i < 2; i++) {
    uint32_t lanes = lanes_of(v->m, vectors[i]);
    CHECK(v, inst, lanes <= 16 && !(lanes & (lanes - 1)), "operand-type",
          "%s must have 2, 4, 8 or 16 components", name_of(v, vectors[i]));
  }
  return true;
}

static bool check_printf(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  bool is_relaxed = has_extension(v, EXTENSION_SPV_EXT_relaxed_printf_string_address_space);
  spvp_type text = spvp_pointee(m, operand_type(m, inst, FIRST));
  if (spvp_opcode(m, text) == SpvOpTypeArray) text = spvp_operand(m, text, 0);
  return expect_storage(v, inst, FIRST, is_relaxed ? READABLE : STORAGE(UniformConstant)) &&
         (!text || expect_type(v, inst, text, ONE_INT | W8, 0, "a character of the format"));
}

static bool check_prefetch(validator* v, spvp_inst inst) {
  return expect_storage(v, inst, FIRST, STORAGE(CrossWorkgroup));
}

enum {
  LIKE_INT = INT | SAME_SHAPE | SAME_WIDTH,
  EXPONENT = INT | W32 | SAME_SHAPE,
  POINT = SCALAR | VEC2 | VEC3 | VEC4,
  NUMBERS = INT | FLOAT | LANES,
  HALF_POINTER = POINTER_TO | FLOAT | W16 | SCALAR,
};

#define OPENCL(name, ...) SIGNATURE(OpenCLstd_##name, __VA_ARGS__)
#define MEASURE(name) OPENCL(name, NULL, FLOAT | SCALAR, POINT | SAME_COMPONENT, SAME | AS_PREVIOUS)
#define UPSAMPLE(name) \
  OPENCL(name, check_upsample, INTS | W16 | W32 | W64, INT | SAME_SHAPE, SAME | AS_PREVIOUS)
#define STORE_HALF(name, form) \
  OPENCL(name, check_store, TYPE(Void), FLOAT | W32 | W64 | (form), SIZE_T, HALF_POINTER)

const signature* opencl_signature(uint32_t number) {
  switch (number) {
    OPENCL(Fract, check_output, FLOATS, SAME, POINTER_TO | SAME)
    OPENCL(Modf, check_output, FLOATS, SAME, POINTER_TO | SAME)
    OPENCL(Sincos, check_output, FLOATS, SAME, POINTER_TO | SAME)
    OPENCL(Frexp, check_output, FLOATS, SAME, POINTER_TO | EXPONENT)
    OPENCL(Lgamma_r, check_output, FLOATS, SAME, POINTER_TO | EXPONENT)
    OPENCL(Remquo, check_output, FLOATS, SAME, SAME, POINTER_TO | EXPONENT)
    OPENCL(Ilogb, NULL, INTS | W32, FLOAT | SAME_SHAPE)
    OPENCL(Ldexp, NULL, FLOATS, SAME, EXPONENT)
    OPENCL(Pown, NULL, FLOATS, SAME, EXPONENT)
    OPENCL(Rootn, NULL, FLOATS, SAME, EXPONENT)
    OPENCL(Nan, NULL, FLOATS, LIKE_INT)
    OPENCL(Cross, NULL, FLOAT | VEC3 | VEC4, SAME, SAME)
    MEASURE(Distance)
    MEASURE(Fast_distance)
    MEASURE(Length)
    MEASURE(Fast_length)
    OPENCL(Normalize, NULL, FLOAT | POINT, SAME)
    OPENCL(Fast_normalize, NULL, FLOAT | POINT, SAME)
    UPSAMPLE(U_Upsample)
    UPSAMPLE(S_Upsample)
    OPENCL(SMad24, NULL, INTS | W32, SAME, SAME, SAME)
    OPENCL(UMad24, NULL, INTS | W32, SAME, SAME, SAME)
    OPENCL(SMul24, NULL, INTS | W32, SAME, SAME)
    OPENCL(UMul24, NULL, INTS | W32, SAME, SAME)
    OPENCL(Bitselect, NULL, NUMBERS, SAME, SAME, SAME)
    OPENCL(Select, NULL, NUMBERS, SAME, SAME, LIKE_INT)
    OPENCL(Vloadn, check_load, INT | FLOAT | VECTOR, SIZE_T, POINTER_TO | SCALAR | SAME_COMPONENT)
    OPENCL(Vload_half, check_load, FLOAT | SCALAR, SIZE_T, HALF_POINTER)
    OPENCL(Vload_halfn, check_load, FLOAT | VECTOR, SIZE_T, HALF_POINTER)
    OPENCL(Vloada_halfn, check_load, FLOAT | VECTOR, SIZE_T, HALF_POINTER)
    OPENCL(Vstoren, check_vector_store, TYPE(Void), INT | FLOAT | VECTOR, SIZE_T)
    STORE_HALF(Vstore_half, SCALAR)
    STORE_HALF(Vstore_half_r, SCALAR)
    STORE_HALF(Vstore_halfn, VECTOR)
    STORE_HALF(Vstore_halfn_r, VECTOR)
    STORE_HALF(Vstorea_halfn, VECTOR)
    STORE_HALF(Vstorea_halfn_r, VECTOR)
    OPENCL(Shuffle, check_shuffle, INT | FLOAT | VECTOR, VECTOR | SAME_COMPONENT, LIKE_INT)
    OPENCL(Shuffle2, check_shuffle, INT | FLOAT | VECTOR, VECTOR | SAME_COMPONENT,
           SAME | AS_PREVIOUS, LIKE_INT)
    OPENCL(Printf, check_printf, INT32, POINTER_TO)
    OPENCL(Prefetch, check_prefetch, TYPE(Void), POINTER_TO | NUMBERS, SIZE_T)
    default:
      // All the others take operands of the result's type. The floating-point ones come first.
      if (number < OpenCLstd_SAbs) RETURN_SIGNATURE(STAGES_ALL, NULL, FLOATS, SAME, SAME, SAME);
      RETURN_SIGNATURE(STAGES_ALL, NULL, INTS, SAME, SAME, SAME);
  }
}
