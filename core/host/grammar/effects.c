// The reviewed table of effects.
#include "core/host/grammar/effects.h"

#include <spirv/unified1/OpenCL.std.h>
#include <spvpass/grammar.h>

#include "core/host/grammar/operands.h"

enum {
  ANYTHING = SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT | SPVP_ANCHORED,
  LISTED = 1 << 15,  // tells a pure instruction from one that the table lacks
  PURE = LISTED,
  TYPE = LISTED | SPVP_TYPE,
  CONSTANT = LISTED | SPVP_CONSTANT,
  SPEC_CONSTANT = LISTED | SPVP_SPEC_CONSTANT,
  TERMINATOR = LISTED | SPVP_TERMINATOR | SPVP_EFFECTS | SPVP_ANCHORED,
  GUARDED = LISTED | SPVP_ANCHORED,
  UNIQUE = LISTED | SPVP_ANCHORED,
  CONVERGENT = LISTED | SPVP_CONVERGENT | SPVP_ANCHORED,
  COLLECTIVE = CONVERGENT | SPVP_READS,
  READS = GUARDED | SPVP_READS,
  WRITES = GUARDED | SPVP_WRITES,
  COPIES = READS | WRITES,
  OPAQUE = LISTED | ANYTHING,
};

// clang-format off
static const uint16_t opcode_effects[OPCODE_LIMIT] = {
    [SpvOpTypeVoid] = TYPE, [SpvOpTypeBool] = TYPE, [SpvOpTypeInt] = TYPE, [SpvOpTypeFloat] = TYPE,
    [SpvOpTypeVector] = TYPE, [SpvOpTypeMatrix] = TYPE, [SpvOpTypeImage] = TYPE,
    [SpvOpTypeSampler] = TYPE, [SpvOpTypeSampledImage] = TYPE, [SpvOpTypeArray] = TYPE,
    [SpvOpTypeRuntimeArray] = TYPE, [SpvOpTypeStruct] = TYPE, [SpvOpTypePointer] = TYPE,
    [SpvOpTypeFunction] = TYPE,

    [SpvOpConstantTrue] = CONSTANT, [SpvOpConstantFalse] = CONSTANT, [SpvOpConstant] = CONSTANT,
    [SpvOpConstantComposite] = CONSTANT, [SpvOpConstantSampler] = CONSTANT,
    [SpvOpConstantNull] = CONSTANT, [SpvOpConstantCompositeReplicateEXT] = CONSTANT,

    // The size of a descriptor is fixed only by the device.
    [SpvOpSpecConstantTrue] = SPEC_CONSTANT, [SpvOpSpecConstantFalse] = SPEC_CONSTANT,
    [SpvOpSpecConstant] = SPEC_CONSTANT, [SpvOpSpecConstantComposite] = SPEC_CONSTANT,
    [SpvOpSpecConstantOp] = SPEC_CONSTANT, [SpvOpSpecConstantCompositeReplicateEXT] = SPEC_CONSTANT,
    [SpvOpConstantSizeOfEXT] = SPEC_CONSTANT,

    [SpvOpBranch] = TERMINATOR, [SpvOpBranchConditional] = TERMINATOR, [SpvOpSwitch] = TERMINATOR,
    [SpvOpKill] = TERMINATOR, [SpvOpReturn] = TERMINATOR, [SpvOpReturnValue] = TERMINATOR,
    [SpvOpUnreachable] = TERMINATOR, [SpvOpTerminateInvocation] = TERMINATOR,
    [SpvOpAbortKHR] = TERMINATOR, [SpvOpIgnoreIntersectionKHR] = TERMINATOR,
    [SpvOpTerminateRayKHR] = TERMINATOR, [SpvOpEmitMeshTasksEXT] = TERMINATOR,

    [SpvOpNop] = PURE, [SpvOpUndef] = PURE, [SpvOpString] = PURE, [SpvOpExtInstImport] = PURE,
    [SpvOpSizeOf] = PURE, [SpvOpCooperativeMatrixLengthKHR] = PURE,
    [SpvOpCooperativeMatrixLengthNV] = PURE, [SpvOpVectorShuffle] = PURE,
    [SpvOpCompositeConstruct] = PURE, [SpvOpCompositeExtract] = PURE, [SpvOpCompositeInsert] = PURE,
    [SpvOpCopyObject] = PURE, [SpvOpTranspose] = PURE, [SpvOpCopyLogical] = PURE,
    [SpvOpCompositeConstructReplicateEXT] = PURE, [SpvOpImageSparseTexelsResident] = PURE,
    [SpvOpConvertSToF] = PURE,
    [SpvOpConvertUToF] = PURE, [SpvOpUConvert] = PURE, [SpvOpSConvert] = PURE,
    [SpvOpFConvert] = PURE, [SpvOpQuantizeToF16] = PURE, [SpvOpConvertPtrToU] = PURE,
    [SpvOpSatConvertSToU] = PURE, [SpvOpSatConvertUToS] = PURE, [SpvOpConvertUToPtr] = PURE,
    [SpvOpPtrCastToGeneric] = PURE, [SpvOpGenericCastToPtr] = PURE,
    [SpvOpGenericCastToPtrExplicit] = PURE, [SpvOpBitcast] = PURE, [SpvOpSNegate] = PURE,
    [SpvOpFNegate] = PURE, [SpvOpIAdd] = PURE, [SpvOpFAdd] = PURE, [SpvOpISub] = PURE,
    [SpvOpFSub] = PURE, [SpvOpIMul] = PURE, [SpvOpFMul] = PURE, [SpvOpFDiv] = PURE,
    [SpvOpFRem] = PURE, [SpvOpFMod] = PURE, [SpvOpVectorTimesScalar] = PURE,
    [SpvOpMatrixTimesScalar] = PURE, [SpvOpVectorTimesMatrix] = PURE,
    [SpvOpMatrixTimesVector] = PURE, [SpvOpMatrixTimesMatrix] = PURE, [SpvOpOuterProduct] = PURE,
    [SpvOpDot] = PURE, [SpvOpIAddCarry] = PURE, [SpvOpISubBorrow] = PURE,
    [SpvOpUMulExtended] = PURE, [SpvOpSMulExtended] = PURE, [SpvOpFmaKHR] = PURE,
    [SpvOpSDot] = PURE, [SpvOpUDot] = PURE, [SpvOpSUDot] = PURE, [SpvOpAny] = PURE,
    [SpvOpAll] = PURE, [SpvOpIsNan] = PURE, [SpvOpIsInf] = PURE, [SpvOpIsFinite] = PURE,
    [SpvOpIsNormal] = PURE, [SpvOpSignBitSet] = PURE, [SpvOpLessOrGreater] = PURE,
    [SpvOpOrdered] = PURE, [SpvOpUnordered] = PURE, [SpvOpLogicalEqual] = PURE,
    [SpvOpLogicalNotEqual] = PURE, [SpvOpLogicalOr] = PURE, [SpvOpLogicalAnd] = PURE,
    [SpvOpLogicalNot] = PURE, [SpvOpSelect] = PURE, [SpvOpIEqual] = PURE, [SpvOpINotEqual] = PURE,
    [SpvOpUGreaterThan] = PURE, [SpvOpSGreaterThan] = PURE, [SpvOpUGreaterThanEqual] = PURE,
    [SpvOpSGreaterThanEqual] = PURE, [SpvOpULessThan] = PURE, [SpvOpSLessThan] = PURE,
    [SpvOpULessThanEqual] = PURE, [SpvOpSLessThanEqual] = PURE, [SpvOpFOrdEqual] = PURE,
    [SpvOpFUnordEqual] = PURE, [SpvOpFOrdNotEqual] = PURE, [SpvOpFUnordNotEqual] = PURE,
    [SpvOpFOrdLessThan] = PURE, [SpvOpFUnordLessThan] = PURE, [SpvOpFOrdGreaterThan] = PURE,
    [SpvOpFUnordGreaterThan] = PURE, [SpvOpFOrdLessThanEqual] = PURE,
    [SpvOpFUnordLessThanEqual] = PURE, [SpvOpFOrdGreaterThanEqual] = PURE,
    [SpvOpFUnordGreaterThanEqual] = PURE, [SpvOpShiftRightLogical] = PURE,
    [SpvOpShiftRightArithmetic] = PURE, [SpvOpShiftLeftLogical] = PURE, [SpvOpBitwiseOr] = PURE,
    [SpvOpBitwiseXor] = PURE, [SpvOpBitwiseAnd] = PURE, [SpvOpNot] = PURE,
    [SpvOpBitFieldInsert] = PURE, [SpvOpBitFieldSExtract] = PURE, [SpvOpBitFieldUExtract] = PURE,
    [SpvOpBitReverse] = PURE, [SpvOpBitCount] = PURE, [SpvOpBitwiseFunctionINTEL] = PURE,
    [SpvOpGroupNonUniformBallotBitExtract] = PURE, [SpvOpGroupNonUniformBallotFindLSB] = PURE,
    [SpvOpGroupNonUniformBallotFindMSB] = PURE, [SpvOpBitcastExtractEXT] = PURE,

    // Undefined behaviour for some operands, or tied to their block by a rule of validity.
    [SpvOpConvertFToU] = GUARDED, [SpvOpConvertFToS] = GUARDED,
    [SpvOpUDiv] = GUARDED, [SpvOpSDiv] = GUARDED, [SpvOpUMod] = GUARDED, [SpvOpSRem] = GUARDED,
    [SpvOpSMod] = GUARDED, [SpvOpSDotAccSat] = GUARDED, [SpvOpUDotAccSat] = GUARDED,
    [SpvOpSUDotAccSat] = GUARDED, [SpvOpVectorExtractDynamic] = GUARDED,
    [SpvOpVectorInsertDynamic] = GUARDED, [SpvOpAccessChain] = GUARDED,
    [SpvOpInBoundsAccessChain] = GUARDED, [SpvOpPtrAccessChain] = GUARDED,
    [SpvOpInBoundsPtrAccessChain] = GUARDED, [SpvOpUntypedAccessChainKHR] = GUARDED,
    [SpvOpUntypedInBoundsAccessChainKHR] = GUARDED, [SpvOpUntypedPtrAccessChainKHR] = GUARDED,
    [SpvOpUntypedInBoundsPtrAccessChainKHR] = GUARDED, [SpvOpRawAccessChainNV] = GUARDED,
    [SpvOpImageTexelPointer] = GUARDED, [SpvOpArrayLength] = GUARDED,
    [SpvOpUntypedArrayLengthKHR] = GUARDED, [SpvOpGenericPtrMemSemantics] = GUARDED,
    [SpvOpPtrEqual] = GUARDED, [SpvOpPtrNotEqual] = GUARDED, [SpvOpPtrDiff] = GUARDED,
    [SpvOpSampledImage] = GUARDED, [SpvOpImage] = GUARDED, [SpvOpImageQueryFormat] = GUARDED,
    [SpvOpImageQueryOrder] = GUARDED, [SpvOpImageQuerySizeLod] = GUARDED,
    [SpvOpImageQuerySize] = GUARDED, [SpvOpImageQueryLevels] = GUARDED,
    [SpvOpImageQuerySamples] = GUARDED, [SpvOpConvertUToAccelerationStructureKHR] = GUARDED,

    // Sampled images do not change while a shader runs.
    [SpvOpImageSampleExplicitLod] = GUARDED, [SpvOpImageSampleDrefExplicitLod] = GUARDED,
    [SpvOpImageSampleProjExplicitLod] = GUARDED, [SpvOpImageSampleProjDrefExplicitLod] = GUARDED,
    [SpvOpImageFetch] = GUARDED, [SpvOpImageGather] = GUARDED, [SpvOpImageDrefGather] = GUARDED,
    [SpvOpImageSparseSampleExplicitLod] = GUARDED,
    [SpvOpImageSparseSampleDrefExplicitLod] = GUARDED, [SpvOpImageSparseFetch] = GUARDED,
    [SpvOpImageSparseGather] = GUARDED, [SpvOpImageSparseDrefGather] = GUARDED,
    [SpvOpImageGatherQCOM] = GUARDED,

    // Removable, but no two are the same value.
    [SpvOpPhi] = UNIQUE, [SpvOpVariable] = UNIQUE, [SpvOpUntypedVariableKHR] = UNIQUE,
    [SpvOpFunctionParameter] = UNIQUE,

    [SpvOpDPdx] = CONVERGENT, [SpvOpDPdy] = CONVERGENT, [SpvOpFwidth] = CONVERGENT,
    [SpvOpDPdxFine] = CONVERGENT, [SpvOpDPdyFine] = CONVERGENT, [SpvOpFwidthFine] = CONVERGENT,
    [SpvOpDPdxCoarse] = CONVERGENT, [SpvOpDPdyCoarse] = CONVERGENT,
    [SpvOpFwidthCoarse] = CONVERGENT, [SpvOpImageSampleImplicitLod] = CONVERGENT,
    [SpvOpImageSampleDrefImplicitLod] = CONVERGENT, [SpvOpImageSampleProjImplicitLod] = CONVERGENT,
    [SpvOpImageSampleProjDrefImplicitLod] = CONVERGENT,
    [SpvOpImageSparseSampleImplicitLod] = CONVERGENT,
    [SpvOpImageSparseSampleDrefImplicitLod] = CONVERGENT, [SpvOpImageQueryLod] = CONVERGENT,
    [SpvOpCooperativeMatrixMulAddKHR] = CONVERGENT, [SpvOpCooperativeMatrixMulAddNV] = CONVERGENT,
    // Each invocation gets the coordinates of its own part of the matrix, whatever the operands.
    [SpvOpCooperativeMatrixGetCoordinateEXT] = CONVERGENT,

    // The set of active invocations can change between two of these, as at a demote.
    [SpvOpGroupNonUniformElect] = COLLECTIVE, [SpvOpGroupNonUniformAll] = COLLECTIVE,
    [SpvOpGroupNonUniformAny] = COLLECTIVE, [SpvOpGroupNonUniformAllEqual] = COLLECTIVE,
    [SpvOpGroupNonUniformBroadcast] = COLLECTIVE, [SpvOpGroupNonUniformBroadcastFirst] = COLLECTIVE,
    [SpvOpGroupNonUniformBallot] = COLLECTIVE, [SpvOpGroupNonUniformInverseBallot] = COLLECTIVE,
    [SpvOpGroupNonUniformBallotBitCount] = COLLECTIVE, [SpvOpGroupNonUniformShuffle] = COLLECTIVE,
    [SpvOpGroupNonUniformShuffleXor] = COLLECTIVE, [SpvOpGroupNonUniformShuffleUp] = COLLECTIVE,
    [SpvOpGroupNonUniformShuffleDown] = COLLECTIVE, [SpvOpGroupNonUniformIAdd] = COLLECTIVE,
    [SpvOpGroupNonUniformFAdd] = COLLECTIVE, [SpvOpGroupNonUniformIMul] = COLLECTIVE,
    [SpvOpGroupNonUniformFMul] = COLLECTIVE, [SpvOpGroupNonUniformSMin] = COLLECTIVE,
    [SpvOpGroupNonUniformUMin] = COLLECTIVE, [SpvOpGroupNonUniformFMin] = COLLECTIVE,
    [SpvOpGroupNonUniformSMax] = COLLECTIVE, [SpvOpGroupNonUniformUMax] = COLLECTIVE,
    [SpvOpGroupNonUniformFMax] = COLLECTIVE, [SpvOpGroupNonUniformBitwiseAnd] = COLLECTIVE,
    [SpvOpGroupNonUniformBitwiseOr] = COLLECTIVE, [SpvOpGroupNonUniformBitwiseXor] = COLLECTIVE,
    [SpvOpGroupNonUniformLogicalAnd] = COLLECTIVE, [SpvOpGroupNonUniformLogicalOr] = COLLECTIVE,
    [SpvOpGroupNonUniformLogicalXor] = COLLECTIVE, [SpvOpGroupNonUniformQuadBroadcast] = COLLECTIVE,
    [SpvOpGroupNonUniformQuadSwap] = COLLECTIVE, [SpvOpGroupNonUniformQuadAllKHR] = COLLECTIVE,
    [SpvOpGroupNonUniformQuadAnyKHR] = COLLECTIVE, [SpvOpGroupNonUniformPartitionEXT] = COLLECTIVE,
    [SpvOpGroupNonUniformRotateKHR] = COLLECTIVE, [SpvOpSubgroupBallotKHR] = COLLECTIVE,
    [SpvOpSubgroupFirstInvocationKHR] = COLLECTIVE, [SpvOpSubgroupAllKHR] = COLLECTIVE,
    [SpvOpSubgroupAnyKHR] = COLLECTIVE, [SpvOpSubgroupAllEqualKHR] = COLLECTIVE,
    [SpvOpSubgroupReadInvocationKHR] = COLLECTIVE, [SpvOpCooperativeMatrixLoadKHR] = COLLECTIVE,
    [SpvOpCooperativeMatrixLoadNV] = COLLECTIVE,

    [SpvOpLoad] = READS, [SpvOpImageRead] = READS, [SpvOpImageSparseRead] = READS,
    [SpvOpPredicatedLoadINTEL] = READS,
    [SpvOpIsHelperInvocationEXT] = READS, [SpvOpRayQueryGetIntersectionTypeKHR] = READS,
    [SpvOpRayQueryGetIntersectionTriangleVertexPositionsKHR] = READS,
    [SpvOpRayQueryGetIntersectionClusterIdNV] = READS,
    [SpvOpRayQueryGetIntersectionSpherePositionNV] = READS,
    [SpvOpRayQueryGetIntersectionSphereRadiusNV] = READS,
    [SpvOpRayQueryGetIntersectionLSSPositionsNV] = READS,
    [SpvOpRayQueryGetIntersectionLSSRadiiNV] = READS,
    [SpvOpRayQueryGetIntersectionLSSHitValueNV] = READS, [SpvOpRayQueryGetRayTMinKHR] = READS,
    [SpvOpRayQueryGetRayFlagsKHR] = READS, [SpvOpRayQueryGetIntersectionTKHR] = READS,
    [SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR] = READS,
    [SpvOpRayQueryGetIntersectionInstanceIdKHR] = READS,
    [SpvOpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR] = READS,
    [SpvOpRayQueryGetIntersectionGeometryIndexKHR] = READS,
    [SpvOpRayQueryGetIntersectionPrimitiveIndexKHR] = READS,
    [SpvOpRayQueryGetIntersectionBarycentricsKHR] = READS,
    [SpvOpRayQueryGetIntersectionFrontFaceKHR] = READS,
    [SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR] = READS,
    [SpvOpRayQueryGetIntersectionObjectRayDirectionKHR] = READS,
    [SpvOpRayQueryGetIntersectionObjectRayOriginKHR] = READS,
    [SpvOpRayQueryGetWorldRayDirectionKHR] = READS, [SpvOpRayQueryGetWorldRayOriginKHR] = READS,
    [SpvOpRayQueryGetIntersectionObjectToWorldKHR] = READS,
    [SpvOpRayQueryGetIntersectionWorldToObjectKHR] = READS,

    [SpvOpStore] = WRITES, [SpvOpPredicatedStoreINTEL] = WRITES,

    [SpvOpCopyMemory] = COPIES, [SpvOpCopyMemorySized] = COPIES,

    // Listed only because they are common.
    [SpvOpLabel] = OPAQUE, [SpvOpSelectionMerge] = OPAQUE, [SpvOpFunctionCall] = OPAQUE,
};
// clang-format on

static uint32_t private_effects(const grammar* g, const grammar_entry* entry) {
  static const uint16_t effects[] = {
      [SPVP_BEHAVIOR_ANY] = ANYTHING,          [SPVP_BEHAVIOR_PURE] = PURE,
      [SPVP_BEHAVIOR_ANCHORED] = GUARDED,      [SPVP_BEHAVIOR_READS] = READS,
      [SPVP_BEHAVIOR_CONVERGENT] = COLLECTIVE,
  };
  return effects[entry ? grammar_detail_of(g, entry)->behavior : 0] & ~(uint32_t)LISTED;
}

uint32_t effects_of_opcode(const grammar* g, const grammar_entry* op) {
  uint32_t result = op->has_result ? SPVP_RESULT : 0;
  uint32_t listed = op->value < OPCODE_LIMIT ? opcode_effects[op->value] : 0;
  if (listed) return result | (listed & ~(uint32_t)LISTED);
  if (op->name & GRAMMAR_PRIVATE) return result | private_effects(g, op);
  return result | (opcode_declares_type(g, op->value) ? SPVP_TYPE : ANYTHING);
}

static uint32_t glsl_effects(uint32_t number) {
  switch (number) {
    case GLSLstd450Modf:
    case GLSLstd450Frexp:
      return WRITES;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset:
      return COLLECTIVE;
    default:
      return number < GLSLstd450Count ? PURE : ANYTHING;
  }
}

static uint32_t opencl_effects(uint32_t number) {
  switch (number) {
    case OpenCLstd_Fract:
    case OpenCLstd_Frexp:
    case OpenCLstd_Lgamma_r:
    case OpenCLstd_Modf:
    case OpenCLstd_Remquo:
    case OpenCLstd_Sincos:
    case OpenCLstd_Vstoren:
    case OpenCLstd_Vstore_half:
    case OpenCLstd_Vstore_half_r:
    case OpenCLstd_Vstore_halfn:
    case OpenCLstd_Vstore_halfn_r:
    case OpenCLstd_Vstorea_halfn:
    case OpenCLstd_Vstorea_halfn_r:
      return WRITES;
    case OpenCLstd_Vloadn:
    case OpenCLstd_Vload_half:
    case OpenCLstd_Vload_halfn:
    case OpenCLstd_Vloada_halfn:
      return READS;
    case OpenCLstd_Printf:
    case OpenCLstd_Prefetch:
      return ANYTHING;
    default:
      return number <= OpenCLstd_UMad_hi ? PURE : ANYTHING;
  }
}

uint32_t effects_of_ext_inst(const grammar* g, ext_set set, uint32_t number) {
  uint32_t effects = ANYTHING;
  if (set == EXT_SET_GLSL_STD_450) effects = glsl_effects(number);
  if (set == EXT_SET_OPENCL_STD) effects = opencl_effects(number);
  if (set == EXT_SET_AMD_TRINARY_MINMAX) effects = PURE;
  if (set >= EXT_SET_COUNT) effects = private_effects(g, grammar_ext_inst(g, set, number));
  if (ext_set_is_debug_info(set)) effects = SPVP_DEBUG_INFO | SPVP_EFFECTS | SPVP_ANCHORED;
  return SPVP_RESULT | (effects & ~(uint32_t)LISTED);
}
