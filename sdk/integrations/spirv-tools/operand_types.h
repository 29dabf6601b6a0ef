// SPIRV-Tools' numbers for the kinds of operands and for the extended instruction sets.
#ifndef SDK_INTEGRATIONS_SPIRV_TOOLS_OPERAND_TYPES_H
#define SDK_INTEGRATIONS_SPIRV_TOOLS_OPERAND_TYPES_H

#include <spirv-tools/libspirv.h>

#include <string_view>

namespace spvpass {

// For the name that a module imports.
spv_ext_inst_type_t SetType(std::string_view name);

// For a kind's name in SPIR-V's grammar, in an instruction of that set. A kind that SPIRV-Tools
// lacks counts as a literal integer.
spv_operand_type_t OperandType(std::string_view kind, spv_ext_inst_type_t set);

}  // namespace spvpass

#endif
