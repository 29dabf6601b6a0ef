// SPIRV-Tools' target environments, by the names that libspvpass takes.
#ifndef SDK_INTEGRATIONS_SPIRV_TOOLS_ENVIRONMENTS_H
#define SDK_INTEGRATIONS_SPIRV_TOOLS_ENVIRONMENTS_H

#include <spirv-tools/libspirv.h>

#include <vector>

namespace spvpass {

// Such as "vulkan1.3", or null for a value that is no environment.
const char* EnvironmentName(spv_target_env env);

// The names of them all.
std::vector<const char*> EnvironmentNames();

}  // namespace spvpass

#endif
