// Conversions between numbers and pointers, and OpBitcast.
#include "core/host/codec/microscaling.h"
#include "core/host/validate/instructions/families.h"

static bool check_shape(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  bool are_matrices = type_fits(m, spvp_type_of(m, inst), COOPERATIVE) &&
                      type_fits(m, operand_type(m, inst, 0), COOPERATIVE);
  return are_matrices ? check_matrix_conversion(v, inst) : expect(v, inst, 0, SAME_SHAPE);
}

static bool is_microscaling(const spvp_module* m, spvp_type type) {
  spvp_type component = component_of(m, type);
  return spvp_opcode(m, component) == SpvOpTypeFloat &&
         microscaling_format_of(spvp_operand(m, component, 1));
}

static bool check_new_kind(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  CHECK(v, inst,
        !v->vulkan || !(is_microscaling(m, spvp_type_of(m, inst)) ||
                        is_microscaling(m, operand_type(m, inst, 0))),
        VUID(OpConvertFToU, 12465), "a microscaling float does not convert to or from an integer");
  return check_shape(v, inst) && result_is_computable(v, inst);
}

static bool check_new_width(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type to = component_of(m, spvp_type_of(m, inst));
  spvp_type from = component_of(m, operand_type(m, inst, 0));
  CHECK(v, inst, !v->vulkan || !is_microscaling(m, to), VUID(OpFConvert, 12466),
        "nothing converts to a microscaling float");
  bool differs = spvp_is_float(m, to) ? to != from : spvp_width(m, to) != spvp_width(m, from);
  return check_shape(v, inst) && REQUIRE(v, inst, differs, "operand-type",
                                         "converting %s to %s changes neither width nor encoding",
                                         name_of(v, from), name_of(v, to));
}

static bool check_address(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  bool to_pointer = spvp_opcode(m, inst) == SpvOpConvertUToPtr;
  CHECK(v, inst, v->addressing != SpvAddressingModelLogical, "addressing-model",
        "the Logical addressing model has no addresses to convert");
  if (!has_capability(v, SpvCapabilityMaskedGatherScatterINTEL) &&
      !expect(v, inst, RESULT, SCALAR)) {
    return false;
  }
  if (v->addressing != SpvAddressingModelPhysicalStorageBuffer64) return true;
  spvp_type integer = to_pointer ? operand_type(m, inst, 0) : spvp_type_of(m, inst);
  return expect_storage(v, inst, to_pointer ? RESULT : 0, STORAGE(PhysicalStorageBuffer)) &&
         REQUIRE(v, inst, !v->vulkan || width_of(m, integer) == 64,
                 VUID(PhysicalStorageBuffer64, 04710), "an address must be a 64-bit integer");
}

static bool check_generic_cast(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  SpvOp opcode = spvp_opcode(m, inst);
  spvp_type to = spvp_type_of(m, inst), from = operand_type(m, inst, 0);
  bool to_generic = opcode == SpvOpPtrCastToGeneric;
  uint32_t specific = STORAGE(Workgroup) | STORAGE(CrossWorkgroup) | STORAGE(Function);
  bool is_code = spvp_storage_class(m, to_generic ? from : to) == SpvStorageClassCodeSectionINTEL;
  if (!expect_storage(v, inst, to_generic ? RESULT : 0, STORAGE(Generic)) ||
      !(is_code || expect_storage(v, inst, to_generic ? 0 : RESULT, specific))) {
    return false;
  }
  CHECK(v, inst, spvp_pointee(m, to) == spvp_pointee(m, from), "operand-type",
        "%s and %s must point to the same type", name_of(v, from), name_of(v, to));
  return REQUIRE(v, inst,
                 opcode != SpvOpGenericCastToPtrExplicit ||
                     spvp_storage_class(m, to) == (SpvStorageClass)spvp_operand(m, inst, 1),
                 "storage-class", "the result must point into the storage class that is named");
}

static bool check_pointer_bitcast(validator* v, spvp_inst inst, uint32_t other, spvp_type type) {
  if (type_fits(v->m, type, POINTER | INT | SCALAR)) return true;
  bool allows_vectors = v->version >= SPIRV_VERSION(1, 5) ||
                        has_extension(v, EXTENSION_SPV_KHR_physical_storage_buffer);
  return REQUIRE(v, inst, allows_vectors && type_fits(v->m, type, INT | W32 | VECTOR),
                 "operand-type",
                 "%s has type %s, but a pointer converts only to and from a pointer, an integer "
                 "scalar or, since SPIR-V 1.5, a vector of 32-bit integers",
                 operand_label(v, inst, other), name_of(v, type));
}

static bool check_bitcast(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type to = spvp_type_of(m, inst), from = operand_type(m, inst, 0);
  if (spvp_is_pointer(m, to)) return check_pointer_bitcast(v, inst, 0, from);
  if (spvp_is_pointer(m, from)) return check_pointer_bitcast(v, inst, RESULT, to);
  if ((traits_of(m, to) | traits_of(m, from)) & COOPERATIVE) {
    return expect(v, inst, 0, SAME_SHAPE | SAME_WIDTH);
  }
  uint64_t to_bits = (uint64_t)lanes_of(m, to) * width_of(m, to);
  uint64_t from_bits = (uint64_t)lanes_of(m, from) * width_of(m, from);
  CHECK(v, inst, to_bits == from_bits || !to_bits || !from_bits, "operand-type",
        "%s and %s must have the same number of bits", name_of(v, from), name_of(v, to));
  return result_is_computable(v, inst);
}

static bool check_bitcast_extract(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type to = spvp_type_of(m, inst), from = operand_type(m, inst, 0);
  CHECK(v, inst, width_of(m, from) > width_of(m, to), "operand-type",
        "the components of %s must be wider than those of %s", name_of(v, from), name_of(v, to));
  if (!v->vulkan) return true;
  CHECK(v, inst, type_holds(v, to, HOLDS_SUB_BYTE_FLOAT), VUID(Result, 12468),
        "only a 4- or 6-bit float can be extracted");
  return REQUIRE(v, inst, spvp_is_int(m, component_of(m, from)), VUID(Base, 12469),
                 "bits can be extracted only from integers");
}

enum { CONVERTIBLE = LANES | COOPERATIVE, BITS = NUMBER | POINTER | CONVERTIBLE };

const signature* conversion_signature(SpvOp opcode) {
  switch ((uint32_t)opcode) {
    SIGNATURE(SpvOpConvertFToU, check_new_kind, UINT | CONVERTIBLE, ANY_FLOAT)
    SIGNATURE(SpvOpConvertFToS, check_new_kind, INT | CONVERTIBLE, ANY_FLOAT)
    SIGNATURE(SpvOpConvertSToF, check_new_kind, ANY_FLOAT | CONVERTIBLE, INT)
    SIGNATURE(SpvOpConvertUToF, check_new_kind, ANY_FLOAT | CONVERTIBLE, INT)
    SIGNATURE(SpvOpUConvert, check_new_width, UINT | CONVERTIBLE, INT)
    SIGNATURE(SpvOpSConvert, check_new_width, INT | CONVERTIBLE, INT)
    SIGNATURE(SpvOpFConvert, check_new_width, ANY_FLOAT | CONVERTIBLE, ANY_FLOAT)
    SIGNATURE(SpvOpQuantizeToF16, NULL, FLOATS | W32, SAME)
    SIGNATURE(SpvOpSatConvertSToU, NULL, INTS, INT | SAME_SHAPE)
    SIGNATURE(SpvOpSatConvertUToS, NULL, INTS, INT | SAME_SHAPE)
    SIGNATURE(SpvOpConvertPtrToU, check_address, UINTS, POINTER | SAME_SHAPE)
    SIGNATURE(SpvOpConvertUToPtr, check_address, POINTER, INT | SAME_SHAPE)
    SIGNATURE(SpvOpPtrCastToGeneric, check_generic_cast, POINTER_TO, POINTER_TO)
    SIGNATURE(SpvOpGenericCastToPtr, check_generic_cast, POINTER_TO, POINTER_TO)
    SIGNATURE(SpvOpGenericCastToPtrExplicit, check_generic_cast, POINTER_TO, POINTER_TO)
    SIGNATURE(SpvOpBitcast, check_bitcast, BITS, BITS)
    SIGNATURE(SpvOpBitcastExtractEXT, check_bitcast_extract, NUMBER | LANES, NUMBER | SAME_SHAPE,
              ONE_INT)
    default:
      return NULL;
  }
}
