// Runs a compiler's list of steps on one module.
#ifndef SDK_INTEGRATIONS_SPIRV_TOOLS_RUN_H
#define SDK_INTEGRATIONS_SPIRV_TOOLS_RUN_H

#include "sdk/integrations/spirv-tools/plan.h"

namespace spvpass {

// False after adding an error. `result` may hold the input, and is changed only on success: glslang
// goes on with it whatever the outcome. Any number of threads may run one request at once.
bool Run(const Request& request, const spv_optimizer_options_t& options, const uint32_t* words,
         size_t count, std::vector<uint32_t>& result, Messages& messages);

}  // namespace spvpass

#endif
