// Tables from the grammar's names to SPIRV-Tools' enums.
#include "sdk/integrations/spirv-tools/operand_types.h"

#include <algorithm>

namespace {

struct Kind {
  std::string_view name;
  spv_operand_type_t type;
};

// The most common come first.
constexpr Kind kValues[] = {
    {"IdRef", SPV_OPERAND_TYPE_ID},
    {"IdResultType", SPV_OPERAND_TYPE_TYPE_ID},
    {"IdResult", SPV_OPERAND_TYPE_RESULT_ID},
    {"LiteralInteger", SPV_OPERAND_TYPE_LITERAL_INTEGER},
    {"LiteralString", SPV_OPERAND_TYPE_LITERAL_STRING},
    {"LiteralContextDependentNumber", SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER},
    {"IdMemorySemantics", SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID},
    {"IdScope", SPV_OPERAND_TYPE_SCOPE_ID},
    {"LiteralExtInstInteger", SPV_OPERAND_TYPE_EXTENSION_INSTRUCTION_NUMBER},
    {"LiteralSpecConstantOpInteger", SPV_OPERAND_TYPE_SPEC_CONSTANT_OP_NUMBER},
    {"LiteralFloat", SPV_OPERAND_TYPE_LITERAL_FLOAT},
    {"SourceLanguage", SPV_OPERAND_TYPE_SOURCE_LANGUAGE},
    {"ExecutionModel", SPV_OPERAND_TYPE_EXECUTION_MODEL},
    {"AddressingModel", SPV_OPERAND_TYPE_ADDRESSING_MODEL},
    {"MemoryModel", SPV_OPERAND_TYPE_MEMORY_MODEL},
    {"ExecutionMode", SPV_OPERAND_TYPE_EXECUTION_MODE},
    {"StorageClass", SPV_OPERAND_TYPE_STORAGE_CLASS},
    {"Dim", SPV_OPERAND_TYPE_DIMENSIONALITY},
    {"SamplerAddressingMode", SPV_OPERAND_TYPE_SAMPLER_ADDRESSING_MODE},
    {"SamplerFilterMode", SPV_OPERAND_TYPE_SAMPLER_FILTER_MODE},
    {"ImageFormat", SPV_OPERAND_TYPE_SAMPLER_IMAGE_FORMAT},
    {"ImageChannelOrder", SPV_OPERAND_TYPE_IMAGE_CHANNEL_ORDER},
    {"ImageChannelDataType", SPV_OPERAND_TYPE_IMAGE_CHANNEL_DATA_TYPE},
    {"FPRoundingMode", SPV_OPERAND_TYPE_FP_ROUNDING_MODE},
    {"LinkageType", SPV_OPERAND_TYPE_LINKAGE_TYPE},
    {"AccessQualifier", SPV_OPERAND_TYPE_ACCESS_QUALIFIER},
    {"FunctionParameterAttribute", SPV_OPERAND_TYPE_FUNCTION_PARAMETER_ATTRIBUTE},
    {"Decoration", SPV_OPERAND_TYPE_DECORATION},
    {"BuiltIn", SPV_OPERAND_TYPE_BUILT_IN},
    {"GroupOperation", SPV_OPERAND_TYPE_GROUP_OPERATION},
    {"KernelEnqueueFlags", SPV_OPERAND_TYPE_KERNEL_ENQ_FLAGS},
    {"Capability", SPV_OPERAND_TYPE_CAPABILITY},
    {"FPEncoding", SPV_OPERAND_TYPE_FPENCODING},
    {"FPDenormMode", SPV_OPERAND_TYPE_FPDENORM_MODE},
    {"FPOperationMode", SPV_OPERAND_TYPE_FPOPERATION_MODE},
    {"QuantizationModes", SPV_OPERAND_TYPE_QUANTIZATION_MODES},
    {"OverflowModes", SPV_OPERAND_TYPE_OVERFLOW_MODES},
    {"RayQueryIntersection", SPV_OPERAND_TYPE_RAY_QUERY_INTERSECTION},
    {"RayQueryCommittedIntersectionType", SPV_OPERAND_TYPE_RAY_QUERY_COMMITTED_INTERSECTION_TYPE},
    {"RayQueryCandidateIntersectionType", SPV_OPERAND_TYPE_RAY_QUERY_CANDIDATE_INTERSECTION_TYPE},
    {"PackedVectorFormat", SPV_OPERAND_TYPE_PACKED_VECTOR_FORMAT},
    {"CooperativeMatrixLayout", SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_LAYOUT},
    {"CooperativeMatrixUse", SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_USE},
    {"InitializationModeQualifier", SPV_OPERAND_TYPE_INITIALIZATION_MODE_QUALIFIER},
    {"HostAccessQualifier", SPV_OPERAND_TYPE_HOST_ACCESS_QUALIFIER},
    {"LoadCacheControl", SPV_OPERAND_TYPE_LOAD_CACHE_CONTROL},
    {"StoreCacheControl", SPV_OPERAND_TYPE_STORE_CACHE_CONTROL},
    {"NamedMaximumNumberOfRegisters", SPV_OPERAND_TYPE_NAMED_MAXIMUM_NUMBER_OF_REGISTERS},
    {"TensorClampMode", SPV_OPERAND_TYPE_TENSOR_CLAMP_MODE},
    {"CooperativeVectorMatrixLayout", SPV_OPERAND_TYPE_COOPERATIVE_VECTOR_MATRIX_LAYOUT},
    {"ComponentType", SPV_OPERAND_TYPE_COMPONENT_TYPE},
    {"GatherModes", SPV_OPERAND_TYPE_GATHER_MODES},
    {"DebugBaseTypeAttributeEncoding", SPV_OPERAND_TYPE_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING},
    {"DebugCompositeType", SPV_OPERAND_TYPE_DEBUG_COMPOSITE_TYPE},
    {"DebugTypeQualifier", SPV_OPERAND_TYPE_DEBUG_TYPE_QUALIFIER},
    {"DebugOperation", SPV_OPERAND_TYPE_DEBUG_OPERATION},
    {"DebugImportedEntity", SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_IMPORTED_ENTITY},
};

constexpr Kind kMasks[] = {
    {"ImageOperands", SPV_OPERAND_TYPE_IMAGE},
    {"FPFastMathMode", SPV_OPERAND_TYPE_FP_FAST_MATH_MODE},
    {"SelectionControl", SPV_OPERAND_TYPE_SELECTION_CONTROL},
    {"LoopControl", SPV_OPERAND_TYPE_LOOP_CONTROL},
    {"FunctionControl", SPV_OPERAND_TYPE_FUNCTION_CONTROL},
    {"MemoryAccess", SPV_OPERAND_TYPE_MEMORY_ACCESS},
    {"KernelProfilingInfo", SPV_OPERAND_TYPE_KERNEL_PROFILING_INFO},
    {"RayFlags", SPV_OPERAND_TYPE_RAY_FLAGS},
    {"FragmentShadingRate", SPV_OPERAND_TYPE_FRAGMENT_SHADING_RATE},
    {"CooperativeMatrixOperands", SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_OPERANDS},
    {"RawAccessChainOperands", SPV_OPERAND_TYPE_RAW_ACCESS_CHAIN_OPERANDS},
    {"CooperativeMatrixReduce", SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_REDUCE},
    {"TensorAddressingOperands", SPV_OPERAND_TYPE_TENSOR_ADDRESSING_OPERANDS},
    {"MatrixMultiplyAccumulateOperands", SPV_OPERAND_TYPE_MATRIX_MULTIPLY_ACCUMULATE_OPERANDS},
    {"TensorOperands", SPV_OPERAND_TYPE_TENSOR_OPERANDS},
    {"DebugInfoFlags", SPV_OPERAND_TYPE_DEBUG_INFO_FLAGS},
    {"KernelPropertyFlags", SPV_OPERAND_TYPE_KERNEL_PROPERTY_FLAGS},
};

// OpenCL.DebugInfo.100 has kinds of its own under the names that DebugInfo uses.
constexpr Kind kOpenClDebugKinds[] = {
    {"DebugInfoFlags", SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_INFO_FLAGS},
    {"DebugBaseTypeAttributeEncoding",
     SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING},
    {"DebugCompositeType", SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_COMPOSITE_TYPE},
    {"DebugTypeQualifier", SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_TYPE_QUALIFIER},
    {"DebugOperation", SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_OPERATION},
};

// The optional and repeated types that were added after the enum's first run of them.
constexpr spv_operand_type_t kLaterPatterns[] = {
    SPV_OPERAND_TYPE_OPTIONAL_PACKED_VECTOR_FORMAT,
    SPV_OPERAND_TYPE_OPTIONAL_COOPERATIVE_MATRIX_OPERANDS,
    SPV_OPERAND_TYPE_OPTIONAL_RAW_ACCESS_CHAIN_OPERANDS,
    SPV_OPERAND_TYPE_OPTIONAL_MATRIX_MULTIPLY_ACCUMULATE_OPERANDS,
    SPV_OPERAND_TYPE_OPTIONAL_TENSOR_OPERANDS,
    SPV_OPERAND_TYPE_OPTIONAL_CAPABILITY,
    SPV_OPERAND_TYPE_VARIABLE_CAPABILITY,
};

// Each name is how an import starts, since some end with a version.
constexpr struct {
  std::string_view start;
  spv_ext_inst_type_t type;
} kSets[] = {
    {"GLSL.std.450", SPV_EXT_INST_TYPE_GLSL_STD_450},
    {"OpenCL.std", SPV_EXT_INST_TYPE_OPENCL_STD},
    {"SPV_AMD_shader_explicit_vertex_parameter",
     SPV_EXT_INST_TYPE_SPV_AMD_SHADER_EXPLICIT_VERTEX_PARAMETER},
    {"SPV_AMD_shader_trinary_minmax", SPV_EXT_INST_TYPE_SPV_AMD_SHADER_TRINARY_MINMAX},
    {"SPV_AMD_gcn_shader", SPV_EXT_INST_TYPE_SPV_AMD_GCN_SHADER},
    {"SPV_AMD_shader_ballot", SPV_EXT_INST_TYPE_SPV_AMD_SHADER_BALLOT},
    {"DebugInfo", SPV_EXT_INST_TYPE_DEBUGINFO},
    {"OpenCL.DebugInfo.100", SPV_EXT_INST_TYPE_OPENCL_DEBUGINFO_100},
    {"TOSA.001000.1", SPV_EXT_INST_TYPE_TOSA_001000_1},
    {"Arm.MotionEngine.100", SPV_EXT_INST_TYPE_ARM_MOTION_ENGINE_100},
    {"Arm.ExperimentalMLOperations", SPV_EXT_INST_TYPE_ARM_EXPERIMENTAL_ML_OPERATIONS},
    {"NonSemantic.ClspvReflection.", SPV_EXT_INST_TYPE_NONSEMANTIC_CLSPVREFLECTION},
    {"NonSemantic.Graph.DebugInfo", SPV_EXT_INST_TYPE_NONSEMANTIC_GRAPH_DEBUGINFO},
    {"NonSemantic.Shader.DebugInfo.", SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100},
    {"NonSemantic.VkspReflection", SPV_EXT_INST_TYPE_NONSEMANTIC_VKSPREFLECTION},
    {"NonSemantic.DebugPrintf", SPV_EXT_INST_TYPE_NONSEMANTIC_DEBUGPRINTF},
    {"NonSemantic.", SPV_EXT_INST_TYPE_NONSEMANTIC_UNKNOWN},
};

template <size_t N>
const Kind* Find(const Kind (&kinds)[N], std::string_view name) {
  for (const Kind& kind : kinds) {
    if (kind.name == name) return &kind;
  }
  return nullptr;
}

}  // namespace

spv_ext_inst_type_t spvpass::SetType(std::string_view name) {
  for (const auto& set : kSets) {
    if (name.substr(0, set.start.size()) == set.start) return set.type;
  }
  return SPV_EXT_INST_TYPE_NONE;
}

spv_operand_type_t spvpass::OperandType(std::string_view kind, spv_ext_inst_type_t set) {
  const Kind* found =
      set == SPV_EXT_INST_TYPE_OPENCL_DEBUGINFO_100 ? Find(kOpenClDebugKinds, kind) : nullptr;
  if (!found) found = Find(kValues, kind);
  if (!found) found = Find(kMasks, kind);
  return found ? found->type : SPV_OPERAND_TYPE_LITERAL_INTEGER;
}

bool spvOperandIsConcrete(spv_operand_type_t type) {
  if (type == SPV_OPERAND_TYPE_NONE || type >= SPV_OPERAND_TYPE_NUM_OPERAND_TYPES) return false;
  if (type >= SPV_OPERAND_TYPE_OPTIONAL_ID && type <= SPV_OPERAND_TYPE_VARIABLE_ID_LITERAL_INTEGER)
    return false;
  return !std::count(std::begin(kLaterPatterns), std::end(kLaterPatterns), type);
}

bool spvOperandIsConcreteMask(spv_operand_type_t type) {
  return type == SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_INFO_FLAGS ||
         std::any_of(std::begin(kMasks), std::end(kMasks),
                     [type](const Kind& kind) { return kind.type == type; });
}
