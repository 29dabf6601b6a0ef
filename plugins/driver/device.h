// An open Vulkan device, with the functions that the plugin calls.
#ifndef PLUGINS_DRIVER_DEVICE_H
#define PLUGINS_DRIVER_DEVICE_H

#include <spvpass/spvpass.h>
#include <vulkan/vulkan_core.h>

#define VULKAN_FUNCTIONS(X)             \
  X(EnumeratePhysicalDevices)           \
  X(EnumerateDeviceExtensionProperties) \
  X(GetPhysicalDeviceProperties2)       \
  X(GetPhysicalDeviceFeatures2)         \
  X(CreateDevice)                       \
  X(CreateShaderModule)                 \
  X(DestroyShaderModule)                \
  X(CreateDescriptorSetLayout)          \
  X(DestroyDescriptorSetLayout)         \
  X(CreatePipelineLayout)               \
  X(DestroyPipelineLayout)              \
  X(CreatePipelineCache)                \
  X(DestroyPipelineCache)               \
  X(CreateComputePipelines)             \
  X(CreateGraphicsPipelines)            \
  X(DestroyPipeline)                    \
  X(GetPipelineExecutablePropertiesKHR) \
  X(GetPipelineExecutableStatisticsKHR)

typedef struct vulkan_device {
  VkDevice handle;
  uint32_t push_constant_size;
#define DECLARE(name) PFN_vk##name name;
  VULKAN_FUNCTIONS(DECLARE)
#undef DECLARE
} vulkan_device;

// `choice` is the path of a driver's manifest, or "default".
bool open_device(spvp_module* m, const char* choice, spvp_compiler_device* device);

// Writes a device's or a compilation's `problem`, and returns false.
__attribute__((format(printf, 2, 3))) bool fail_with(char* problem, const char* format, ...);
// Returns whether a Vulkan call succeeded, and otherwise writes the `problem`.
bool check_result(VkResult result, const char* call, char* problem);

#endif
