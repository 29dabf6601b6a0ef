// The table of target environments, and the C functions that read it.
#include "sdk/integrations/spirv-tools/environments.h"

#include <cstring>

namespace {

struct Environment {
  spv_target_env env;
  const char *name, *description;
};

constexpr Environment kEnvironments[] = {
    {SPV_ENV_UNIVERSAL_1_0, "spv1.0", "SPIR-V 1.0"},
    {SPV_ENV_UNIVERSAL_1_1, "spv1.1", "SPIR-V 1.1"},
    {SPV_ENV_UNIVERSAL_1_2, "spv1.2", "SPIR-V 1.2"},
    {SPV_ENV_UNIVERSAL_1_3, "spv1.3", "SPIR-V 1.3"},
    {SPV_ENV_UNIVERSAL_1_4, "spv1.4", "SPIR-V 1.4"},
    {SPV_ENV_UNIVERSAL_1_5, "spv1.5", "SPIR-V 1.5"},
    {SPV_ENV_UNIVERSAL_1_6, "spv1.6", "SPIR-V 1.6"},
    {SPV_ENV_VULKAN_1_0, "vulkan1.0", "SPIR-V 1.0 for Vulkan 1.0"},
    {SPV_ENV_VULKAN_1_1, "vulkan1.1", "SPIR-V 1.3 for Vulkan 1.1"},
    {SPV_ENV_VULKAN_1_1_SPIRV_1_4, "vulkan1.1spv1.4", "SPIR-V 1.4 for Vulkan 1.1"},
    {SPV_ENV_VULKAN_1_2, "vulkan1.2", "SPIR-V 1.5 for Vulkan 1.2"},
    {SPV_ENV_VULKAN_1_3, "vulkan1.3", "SPIR-V 1.6 for Vulkan 1.3"},
    {SPV_ENV_VULKAN_1_4, "vulkan1.4", "SPIR-V 1.6 for Vulkan 1.4"},
    {SPV_ENV_OPENCL_1_2, "opencl1.2", "SPIR-V for OpenCL 1.2"},
    {SPV_ENV_OPENCL_EMBEDDED_1_2, "opencl1.2embedded", "SPIR-V for embedded OpenCL 1.2"},
    {SPV_ENV_OPENCL_2_0, "opencl2.0", "SPIR-V for OpenCL 2.0"},
    {SPV_ENV_OPENCL_EMBEDDED_2_0, "opencl2.0embedded", "SPIR-V for embedded OpenCL 2.0"},
    {SPV_ENV_OPENCL_2_1, "opencl2.1", "SPIR-V for OpenCL 2.1"},
    {SPV_ENV_OPENCL_EMBEDDED_2_1, "opencl2.1embedded", "SPIR-V for embedded OpenCL 2.1"},
    {SPV_ENV_OPENCL_2_2, "opencl2.2", "SPIR-V for OpenCL 2.2"},
    {SPV_ENV_OPENCL_EMBEDDED_2_2, "opencl2.2embedded", "SPIR-V for embedded OpenCL 2.2"},
    {SPV_ENV_OPENGL_4_0, "opengl4.0", "SPIR-V for OpenGL 4.0"},
    {SPV_ENV_OPENGL_4_1, "opengl4.1", "SPIR-V for OpenGL 4.1"},
    {SPV_ENV_OPENGL_4_2, "opengl4.2", "SPIR-V for OpenGL 4.2"},
    {SPV_ENV_OPENGL_4_3, "opengl4.3", "SPIR-V for OpenGL 4.3"},
    {SPV_ENV_OPENGL_4_5, "opengl4.5", "SPIR-V for OpenGL 4.5"},
};

// The minor versions of Vulkan and of SPIR-V that each allows, from the least capable on.
constexpr struct {
  spv_target_env env;
  uint32_t vulkan, spirv;
} kVulkanVersions[] = {
    {SPV_ENV_VULKAN_1_0, 0, 0}, {SPV_ENV_VULKAN_1_1, 1, 3}, {SPV_ENV_VULKAN_1_1_SPIRV_1_4, 1, 4},
    {SPV_ENV_VULKAN_1_2, 2, 5}, {SPV_ENV_VULKAN_1_3, 3, 6}, {SPV_ENV_VULKAN_1_4, 4, 6},
};

const Environment* Find(spv_target_env env) {
  for (const Environment& known : kEnvironments) {
    if (known.env == env) return &known;
  }
  return nullptr;
}

}  // namespace

const char* spvpass::EnvironmentName(spv_target_env env) {
  return Find(env) ? Find(env)->name : nullptr;
}

std::vector<const char*> spvpass::EnvironmentNames() {
  std::vector<const char*> names;
  for (const Environment& known : kEnvironments) names.push_back(known.name);
  return names;
}

const char* spvTargetEnvDescription(spv_target_env env) {
  return Find(env) ? Find(env)->description : "";
}

bool spvParseTargetEnv(const char* s, spv_target_env* env) {
  for (const Environment& known : kEnvironments) {
    if (!s || std::strcmp(s, known.name)) continue;
    if (env) *env = known.env;
    return true;
  }
  if (env) *env = SPV_ENV_UNIVERSAL_1_0;
  return false;
}

bool spvParseVulkanEnv(uint32_t vulkan_ver, uint32_t spirv_ver, spv_target_env* env) {
  for (const auto& known : kVulkanVersions) {
    if (vulkan_ver > (1U << 22 | known.vulkan << 12) || spirv_ver > (1U << 16 | known.spirv << 8))
      continue;
    *env = known.env;
    return true;
  }
  return false;
}
