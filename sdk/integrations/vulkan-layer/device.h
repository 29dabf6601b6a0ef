// What the layer keeps for each VkDevice, and the device functions that it replaces.
#ifndef VULKAN_LAYER_DEVICE_H
#define VULKAN_LAYER_DEVICE_H

#define VK_ENABLE_BETA_EXTENSIONS
#include <vulkan/vulkan.h>

#include "processor.h"

// The functions that the layer replaces by layer_NAME, and those that it only calls.
#define REPLACED_FUNCTIONS(X)          \
  X(DestroyDevice)                     \
  X(CreateShaderModule)                \
  X(DestroyShaderModule)               \
  X(CreateComputePipelines)            \
  X(CreateGraphicsPipelines)           \
  X(CreateRayTracingPipelinesKHR)      \
  X(CreateRayTracingPipelinesNV)       \
  X(CreateExecutionGraphPipelinesAMDX) \
  X(CreateShadersEXT)
#define CALLED_FUNCTIONS(X) X(GetDeviceProcAddr) X(DestroyPipeline) X(DestroyShaderEXT)

// The program holds a module with its original code. If the pipeline changed that code, the layer
// keeps a second module, which takes the place of the first whenever a VkPipeline is created. So
// whatever the layer does not know, or the driver refuses, works with the original.
typedef struct replacement {
  VkShaderModule original, changed;
  shader_name name;
  struct replacement* next;
} replacement;

enum { REPLACEMENT_BITS = 12 };

typedef struct device {
  VkDevice handle;
  processor* processor;
  struct {
#define DECLARE(name) PFN_vk##name name;
    REPLACED_FUNCTIONS(DECLARE) CALLED_FUNCTIONS(DECLARE)
#undef DECLARE
  } driver;                                          // the next layer's functions, or the driver's
  replacement* replacements[1 << REPLACEMENT_BITS];  // hashed by `original`
} device;

device* device_of(VkDevice handle);

// The result's `changed` is VK_NULL_HANDLE if the module has no replacement.
replacement replacement_of(device* d, VkShaderModule original);
// Destroys the replacements of the modules that the program has not destroyed.
void destroy_replacements(device* d);

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateShaderModule(VkDevice handle,
                                                        const VkShaderModuleCreateInfo* info,
                                                        const VkAllocationCallbacks* allocator,
                                                        VkShaderModule* module);
VKAPI_ATTR void VKAPI_CALL layer_DestroyShaderModule(VkDevice handle, VkShaderModule module,
                                                     const VkAllocationCallbacks* allocator);
VKAPI_ATTR VkResult VKAPI_CALL
layer_CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                             const VkComputePipelineCreateInfo* infos,
                             const VkAllocationCallbacks* allocator, VkPipeline* pipelines);
VKAPI_ATTR VkResult VKAPI_CALL
layer_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                              const VkGraphicsPipelineCreateInfo* infos,
                              const VkAllocationCallbacks* allocator, VkPipeline* pipelines);
VKAPI_ATTR VkResult VKAPI_CALL layer_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR deferred, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR* infos, const VkAllocationCallbacks* allocator,
    VkPipeline* pipelines);
VKAPI_ATTR VkResult VKAPI_CALL
layer_CreateRayTracingPipelinesNV(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                  const VkRayTracingPipelineCreateInfoNV* infos,
                                  const VkAllocationCallbacks* allocator, VkPipeline* pipelines);
VKAPI_ATTR VkResult VKAPI_CALL layer_CreateExecutionGraphPipelinesAMDX(
    VkDevice handle, VkPipelineCache cache, uint32_t count,
    const VkExecutionGraphPipelineCreateInfoAMDX* infos, const VkAllocationCallbacks* allocator,
    VkPipeline* pipelines);
VKAPI_ATTR VkResult VKAPI_CALL layer_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                      const VkShaderCreateInfoEXT* infos,
                                                      const VkAllocationCallbacks* allocator,
                                                      VkShaderEXT* shaders);

#endif
