// Where each opcode may stand, and which operands may name what comes later. The flat list and the
// IR are both held to this.
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spirv/unified1/OpenCLDebugInfo100.h>

#include "core/host/validate/rules.h"

enum {
  GLOBAL = 1 << SPVP_GLOBALS,
  ANYWHERE = GLOBAL | 1 << SPVP_FUNCTIONS | 1 << SPVP_LOCATIONS | IN_BLOCK,
};

// clang-format off
const uint16_t listed_places[OPCODE_LIMIT] = {
    [SpvOpCapability] = 1 << SPVP_CAPABILITIES,
    [SpvOpConditionalCapabilityINTEL] = 1 << SPVP_CAPABILITIES,
    [SpvOpExtension] = 1 << SPVP_EXTENSIONS,
    [SpvOpConditionalExtensionINTEL] = 1 << SPVP_EXTENSIONS,
    [SpvOpExtInstImport] = 1 << SPVP_IMPORTS,
    [SpvOpMemoryModel] = 1 << SPVP_MEMORY_MODEL,
    [SpvOpSamplerImageAddressingModeNV] = 1 << SPVP_MEMORY_MODEL,
    [SpvOpEntryPoint] = 1 << SPVP_ENTRY_POINTS,
    [SpvOpConditionalEntryPointINTEL] = 1 << SPVP_ENTRY_POINTS,
    [SpvOpExecutionMode] = 1 << SPVP_EXECUTION_MODES,
    [SpvOpExecutionModeId] = 1 << SPVP_EXECUTION_MODES,
    [SpvOpSourceContinued ... SpvOpSourceExtension] = 1 << SPVP_SOURCES,
    [SpvOpString] = 1 << SPVP_SOURCES,
    [SpvOpName ... SpvOpMemberName] = 1 << SPVP_NAMES,
    [SpvOpModuleProcessed] = 1 << SPVP_PROCESSES,
    [SpvOpDecorate ... SpvOpGroupMemberDecorate] = 1 << SPVP_DECORATIONS,
    [SpvOpDecorateId] = 1 << SPVP_DECORATIONS,
    [SpvOpAliasDomainDeclINTEL ... SpvOpAliasScopeListDeclINTEL] =
        1 << SPVP_DECORATIONS | GLOBAL | IN_BLOCK,

    [SpvOpTypeVoid ... SpvOpSpecConstantOp] = GLOBAL,
    [SpvOpTypePipeStorage] = GLOBAL, [SpvOpTypeNamedBarrier] = GLOBAL,
    [SpvOpTypeNodePayloadArrayAMDX] = GLOBAL, [SpvOpTypeTaskSequenceALTERA] = GLOBAL,
    [SpvOpTypeVmeImageINTEL ... SpvOpTypeAvcSicResultINTEL] = GLOBAL,
    [SpvOpConstantStringAMDX] = GLOBAL, [SpvOpSpecConstantStringAMDX] = GLOBAL,
    [SpvOpConstantFunctionPointerINTEL] = GLOBAL, [SpvOpGraphConstantARM] = GLOBAL,

    [SpvOpVariable] = GLOBAL | IN_BLOCK, [SpvOpUntypedVariableKHR] = GLOBAL | IN_BLOCK,
    [SpvOpUndef] = GLOBAL | IN_BLOCK, [SpvOpPoisonKHR] = GLOBAL | IN_BLOCK,
    [SpvOpAsmTargetINTEL] = GLOBAL | IN_BLOCK, [SpvOpAsmINTEL] = GLOBAL | IN_BLOCK,
    [SpvOpConstantPipeStorage] = GLOBAL | IN_BLOCK,
    [SpvOpConditionalCopyObjectINTEL] = GLOBAL | IN_BLOCK,

    [SpvOpLine] = ANYWHERE, [SpvOpNoLine] = ANYWHERE,
    [SpvOpExtInst] = ANYWHERE, [SpvOpExtInstWithForwardRefsKHR] = ANYWHERE,

    [SpvOpFunction] = 1 << SPVP_FUNCTIONS,
    [SpvOpGraphEntryPointARM ... SpvOpGraphEndARM] = 1 << SPVP_FUNCTIONS,
    [SpvOpFunctionParameter ... SpvOpFunctionEnd] = IN_FUNCTION, [SpvOpLabel] = IN_FUNCTION,
};
// clang-format on

uint32_t class_places(const grammar* g, uint32_t opcode) {
  opcode_class kind = grammar_opcode(g, opcode)->op_class;
  if (kind == CLASS_Annotation) return 1 << SPVP_DECORATIONS;
  return kind == CLASS_Type_Declaration || kind == CLASS_Constant_Creation ? GLOBAL : IN_BLOCK;
}

const char* place_name(uint32_t places) {
  static const char names[][44] = {
      [SPVP_CAPABILITIES] = "among the capabilities",
      [SPVP_EXTENSIONS] = "among the extensions",
      [SPVP_IMPORTS] = "among the imports",
      [SPVP_MEMORY_MODEL] = "between the imports and the entry points",
      [SPVP_ENTRY_POINTS] = "among the entry points",
      [SPVP_EXECUTION_MODES] = "among the execution modes",
      [SPVP_SOURCES] = "among the strings and sources",
      [SPVP_NAMES] = "among the names",
      [SPVP_PROCESSES] = "between the names and the decorations",
      [SPVP_DECORATIONS] = "among the decorations",
      [SPVP_GLOBALS] = "among the types, constants and globals",
      [SPVP_FUNCTIONS] = "after the globals, outside any function",
      [SPVP_LOCATIONS + 1] = "directly in a function",
      [SPVP_LOCATIONS + 2] = "in a block",
  };
  return names[__builtin_ctz(places)];
}

bool is_local_debug_info(ext_set set, uint32_t number) {
  switch (number) {
    case NonSemanticShaderDebugInfo100DebugScope:
    case NonSemanticShaderDebugInfo100DebugNoScope:
    case NonSemanticShaderDebugInfo100DebugDeclare:
    case NonSemanticShaderDebugInfo100DebugValue:
      return ext_set_is_debug_info(set);
    case NonSemanticShaderDebugInfo100DebugLine:
    case NonSemanticShaderDebugInfo100DebugNoLine:
    case NonSemanticShaderDebugInfo100DebugFunctionDefinition:
      return set == EXT_SET_SHADER_DEBUG_INFO;
    default:
      return false;
  }
}

// A function's description names the function, and a composite's names its members.
static bool debug_info_refers_forward(ext_set set, uint32_t number, uint32_t index) {
  if (set != EXT_SET_OPENCL_DEBUG_INFO && set != EXT_SET_DEBUG_INFO) return false;
  if (number == OpenCLDebugInfo100DebugFunction) return index == 11;
  uint32_t first_member = set == EXT_SET_DEBUG_INFO ? 10 : 11;
  return number == OpenCLDebugInfo100DebugTypeComposite && index >= first_member;
}

bool may_refer_forward(uint32_t opcode, uint32_t index, ext_set set, uint32_t number) {
  switch (opcode) {
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpMemberDecorate:
    case SpvOpDecorateId:
    case SpvOpMemberDecorateIdEXT:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
    case SpvOpTypeForwardPointer:
    case SpvOpPhi ... SpvOpBranch:
    case SpvOpConstantFunctionPointerINTEL:
    case SpvOpGraphEntryPointARM:
    case SpvOpConditionalExtensionINTEL ... SpvOpConditionalCapabilityINTEL:
      return true;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpExtInstWithForwardRefsKHR:
      return index > 0;
    case SpvOpFunctionCall:
    case SpvOpGetKernelWorkGroupSize:
    case SpvOpGetKernelPreferredWorkGroupSizeMultiple:
    case SpvOpGetKernelMaxNumSubgroups:
    case SpvOpTaskSequenceCreateALTERA:
      return index == 0;
    case SpvOpGetKernelNDrangeSubGroupCount:
    case SpvOpGetKernelNDrangeMaxSubGroupSize:
    case SpvOpGetKernelLocalSizeForSubgroupCount:
    case SpvOpCooperativeMatrixPerElementOpNV:
      return index == 1;
    case SpvOpCooperativeMatrixReduceNV:
      return index == 2;
    case SpvOpCooperativeMatrixLoadTensorNV:
      return index > 4;
    case SpvOpEnqueueKernel:
      return index == 6;
    case SpvOpExtInst:
      return debug_info_refers_forward(set, number, index);
    default:
      return false;
  }
}
