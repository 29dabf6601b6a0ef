// Creates VkPipelines of every kind from the changed shaders, or from the originals if the driver
// refuses those.
#include "log.h"
#include "rewrite.h"

typedef enum pipeline_kind {
  COMPUTE,
  GRAPHICS,
  RAY_TRACING,
  RAY_TRACING_NV,
  EXECUTION_GRAPH
} pipeline_kind;

// The arguments of a call, which differ only in the type of `infos`.
typedef struct creation {
  pipeline_kind kind;
  VkDevice device;
  VkDeferredOperationKHR deferred;
  VkPipelineCache cache;
  uint32_t count;
  const void* infos;
  size_t info_size;
  const VkAllocationCallbacks* allocator;
} creation;

static VkResult call_driver(const device* d, const creation* c, VkPipeline* pipelines) {
  switch (c->kind) {
    case COMPUTE:
      return d->driver.CreateComputePipelines(c->device, c->cache, c->count, c->infos, c->allocator,
                                              pipelines);
    case GRAPHICS:
      return d->driver.CreateGraphicsPipelines(c->device, c->cache, c->count, c->infos,
                                               c->allocator, pipelines);
    case RAY_TRACING:
      return d->driver.CreateRayTracingPipelinesKHR(c->device, c->deferred, c->cache, c->count,
                                                    c->infos, c->allocator, pipelines);
    case RAY_TRACING_NV:
      return d->driver.CreateRayTracingPipelinesNV(c->device, c->cache, c->count, c->infos,
                                                   c->allocator, pipelines);
    default:
      return d->driver.CreateExecutionGraphPipelinesAMDX(c->device, c->cache, c->count, c->infos,
                                                         c->allocator, pipelines);
  }
}

// Whether the driver reads the stages of a pipeline with this pNext chain, and they may be changed.
// The pointers of stages that it ignores need not be valid.
static bool may_change_stages(const rewrite* r, const void* chain) {
  const VkGraphicsPipelineLibraryCreateInfoEXT* library =
      find_in_chain(chain, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
  VkGraphicsPipelineLibraryFlagsEXT parts_with_shaders =
      VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
      VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
  if (library && !(library->flags & parts_with_shaders)) return false;
  const VkPipelineBinaryInfoKHR* binaries =
      find_in_chain(chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
  const char* obstacle = NULL;
  if (binaries && binaries->binaryCount) obstacle = "is made from the driver's binaries";
  if (find_in_chain(chain, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV)) {
    obstacle = "has NVIDIA's shader groups";
  }
  if (obstacle) {
    log_write(r->device->processor->log, "a VkPipeline %s, so its shaders stay as they are.",
              obstacle);
  }
  return !obstacle;
}

static void rewrite_stages(rewrite* r, const VkPipelineShaderStageCreateInfo** stages,
                           uint32_t count) {
  VkPipelineShaderStageCreateInfo* copies =
      count && *stages ? rewrite_copy(r, *stages, count * sizeof **stages) : NULL;
  if (!copies) return;
  for (uint32_t i = 0; i < count; i++) rewrite_stage(r, &copies[i]);
  *stages = copies;
}

#define REWRITE_STAGES(type) rewrite_stages(r, &((type*)info)->pStages, ((type*)info)->stageCount)

static void rewrite_info(rewrite* r, pipeline_kind kind, void* info) {
  if (!may_change_stages(r, ((const VkBaseInStructure*)info)->pNext)) return;
  switch (kind) {
    case COMPUTE:
      rewrite_stage(r, &((VkComputePipelineCreateInfo*)info)->stage);
      break;
    case GRAPHICS:
      REWRITE_STAGES(VkGraphicsPipelineCreateInfo);
      break;
    case RAY_TRACING:
      REWRITE_STAGES(VkRayTracingPipelineCreateInfoKHR);
      break;
    case RAY_TRACING_NV:
      REWRITE_STAGES(VkRayTracingPipelineCreateInfoNV);
      break;
    case EXECUTION_GRAPH:
      REWRITE_STAGES(VkExecutionGraphPipelineCreateInfoAMDX);
      break;
  }
}

static VkResult create_changed(rewrite* r, const creation* original, const void* infos,
                               VkPipeline* pipelines) {
  // The work is never deferred, since the copies live only for this call, and since a refusal has
  // to be seen here.
  creation changed = *original;
  changed.infos = infos;
  changed.deferred = VK_NULL_HANDLE;
  for (uint32_t i = 0; i < original->count; i++) pipelines[i] = VK_NULL_HANDLE;
  VkResult result = call_driver(r->device, &changed, pipelines);
  if (result == VK_SUCCESS && original->deferred) return VK_OPERATION_NOT_DEFERRED_KHR;
  if (result >= 0) return result;
  // A pipeline may derive from another of the same call, so all of them are created again.
  for (uint32_t i = 0; i < original->count; i++) {
    r->device->driver.DestroyPipeline(original->device, pipelines[i], original->allocator);
  }
  VkResult second = call_driver(r->device, original, pipelines);
  if (second >= 0) rewrite_log_refusal(r, result);
  return second;
}

static VkResult create(creation c, VkPipeline* pipelines) {
  rewrite r = {.device = device_of(c.device)};
  char* infos = processor_is_active(r.device->processor)
                    ? rewrite_copy(&r, c.infos, c.count * c.info_size)
                    : NULL;
  for (uint32_t i = 0; infos && i < c.count; i++) rewrite_info(&r, c.kind, infos + i * c.info_size);
  VkResult result = r.has_changes ? create_changed(&r, &c, infos, pipelines)
                                  : call_driver(r.device, &c, pipelines);
  rewrite_end(&r);
  return result;
}

#define DEFINE_CREATION(function, type, kind)                                                    \
  VKAPI_ATTR VkResult VKAPI_CALL layer_##function(                                               \
      VkDevice handle, VkPipelineCache cache, uint32_t count, const type* infos,                 \
      const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {                           \
    return create(                                                                               \
        (creation){kind, handle, VK_NULL_HANDLE, cache, count, infos, sizeof *infos, allocator}, \
        pipelines);                                                                              \
  }

DEFINE_CREATION(CreateComputePipelines, VkComputePipelineCreateInfo, COMPUTE)
DEFINE_CREATION(CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo, GRAPHICS)
DEFINE_CREATION(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV, RAY_TRACING_NV)
DEFINE_CREATION(CreateExecutionGraphPipelinesAMDX, VkExecutionGraphPipelineCreateInfoAMDX,
                EXECUTION_GRAPH)

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR deferred, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR* infos, const VkAllocationCallbacks* allocator,
    VkPipeline* pipelines) {
  return create(
      (creation){RAY_TRACING, handle, deferred, cache, count, infos, sizeof *infos, allocator},
      pipelines);
}
