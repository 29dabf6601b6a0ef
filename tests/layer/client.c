// A Vulkan program that runs each shader once on lavapipe and prints the number that it stored.
// Usage: client HOW SHADER..., where HOW names one of the ways to hand Vulkan a shader in `ways`.
// The shaders are all created at once, each on a thread of its own.
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define FUNCTION(name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))
#define CHECK(call) check(call, #call)

static void check(VkResult result, const char* call) {
  if (result == VK_SUCCESS) return;
  fprintf(stderr, "%s gave %d\n", call, result);
  _Exit(1);
}

static VkInstance instance;
static VkDevice device;
static VkPipelineLayout layout;
static const VkPushConstantRange push_range = {VK_SHADER_STAGE_ALL, 0, sizeof(VkDeviceAddress)};

static const uint32_t bonus = 100;
static const VkSpecializationMapEntry bonus_entry = {0, 0, sizeof bonus};
static const VkSpecializationInfo constants = {1, &bonus_entry, sizeof bonus, &bonus};

typedef struct shader {
  uint32_t words[1024];
  VkShaderModuleCreateInfo code;
  VkPipelineBindPoint point;
  VkPipeline pipeline, library;
  VkShaderEXT object;
} shader;

static VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage, const void* chain) {
  return (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .pNext = chain,
                                           .stage = stage, .pName = "main",
                                           .pSpecializationInfo = &constants};
}

static void create_compute(shader* s, VkPipelineShaderStageCreateInfo stage) {
  VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .stage = stage,
                                      .layout = layout};
  s->point = VK_PIPELINE_BIND_POINT_COMPUTE;
  CHECK(vkCreateComputePipelines(device, NULL, 1, &info, NULL, &s->pipeline));
}

static void from_module(shader* s) {
  VkPipelineShaderStageCreateInfo stage = stage_of(VK_SHADER_STAGE_COMPUTE_BIT, NULL);
  CHECK(vkCreateShaderModule(device, &s->code, NULL, &stage.module));
  create_compute(s, stage);
  vkDestroyShaderModule(device, stage.module, NULL);
}

// The code is second in its chain, and the program's structures must stay as they were.
static void from_inline_code(shader* s) {
  VkShaderModuleCreateInfo code = s->code;
  VkPipelineRobustnessCreateInfo first = {TYPE(PIPELINE_ROBUSTNESS_CREATE_INFO), .pNext = &code};
  create_compute(s, stage_of(VK_SHADER_STAGE_COMPUTE_BIT, &first));
  if (first.pNext != &code || code.pCode != s->words) CHECK(VK_ERROR_UNKNOWN);
}

static void from_unknown_chain(shader* s) {
  VkBaseInStructure first = {(VkStructureType)1999999000, (const void*)&s->code};
  create_compute(s, stage_of(VK_SHADER_STAGE_COMPUTE_BIT, &first));
}

// Failing the device's next allocation makes the driver refuse the first call that it gets.
static _Thread_local bool fails_next;

static void* allocate(void* user, size_t size, size_t alignment, VkSystemAllocationScope scope) {
  (void)user, (void)scope;
  bool fails = fails_next;
  fails_next = false;
  return fails ? NULL : aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void* reallocate(void* user, void* block, size_t size, size_t alignment,
                        VkSystemAllocationScope scope) {
  (void)user, (void)alignment, (void)scope;
  return realloc(block, size);
}

static void release(void* user, void* block) {
  (void)user;
  free(block);
}

static const VkAllocationCallbacks allocator = {NULL, allocate, reallocate, release};

static void refused_once(shader* s) {
  fails_next = true;
  from_inline_code(s);
}

static void as_object(shader* s) {
  VkShaderCreateInfoEXT info = {TYPE(SHADER_CREATE_INFO_EXT),
                                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                .codeSize = s->code.codeSize,
                                .pCode = s->words,
                                .pName = "main",
                                .pushConstantRangeCount = 1,
                                .pPushConstantRanges = &push_range,
                                .pSpecializationInfo = &constants};
  s->point = VK_PIPELINE_BIND_POINT_COMPUTE;
  CHECK(FUNCTION(vkCreateShadersEXT)(device, 1, &info, NULL, &s->object));
}

static void as_refused_object(shader* s) {
  fails_next = true;
  as_object(s);
}

static VkPipeline create_graphics(const shader* s, VkPipelineCreateFlags flags, const void* chain) {
  VkPipelineShaderStageCreateInfo stage = stage_of(VK_SHADER_STAGE_VERTEX_BIT, &s->code);
  VkPipelineVertexInputStateCreateInfo input = {TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)};
  VkPipelineInputAssemblyStateCreateInfo assembly = {
      TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  VkPipelineRasterizationStateCreateInfo raster = {TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
                                                   .rasterizerDiscardEnable = VK_TRUE,
                                                   .lineWidth = 1};
  VkGraphicsPipelineCreateInfo info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
                                       .pNext = chain,
                                       .flags = flags,
                                       .stageCount = 1,
                                       .pStages = &stage,
                                       .pVertexInputState = &input,
                                       .pInputAssemblyState = &assembly,
                                       .pRasterizationState = &raster,
                                       .layout = layout};
  VkPipeline pipeline;
  CHECK(vkCreateGraphicsPipelines(device, NULL, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void as_graphics(shader* s) { s->pipeline = create_graphics(s, 0, NULL); }

static void as_library(shader* s) {
  VkGraphicsPipelineLibraryCreateInfoEXT parts = {
      TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT),
      .flags = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
               VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT};
  s->library = create_graphics(s, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, &parts);
  VkPipelineLibraryCreateInfoKHR libraries = {TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR),
                                              .libraryCount = 1, .pLibraries = &s->library};
  VkGraphicsPipelineCreateInfo info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .pNext = &libraries,
                                       .layout = layout};
  CHECK(vkCreateGraphicsPipelines(device, NULL, 1, &info, NULL, &s->pipeline));
}

static void as_deferred_ray_tracing(shader* s) {
  VkPipelineShaderStageCreateInfo stage = stage_of(VK_SHADER_STAGE_RAYGEN_BIT_KHR, &s->code);
  VkRayTracingShaderGroupCreateInfoKHR group = {
      TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR), .closestHitShader = VK_SHADER_UNUSED_KHR,
      .anyHitShader = VK_SHADER_UNUSED_KHR, .intersectionShader = VK_SHADER_UNUSED_KHR};
  VkRayTracingPipelineCreateInfoKHR info = {TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR),
                                            .stageCount = 1,
                                            .pStages = &stage,
                                            .groupCount = 1,
                                            .pGroups = &group,
                                            .maxPipelineRayRecursionDepth = 1,
                                            .layout = layout};
  VkDeferredOperationKHR operation;
  CHECK(FUNCTION(vkCreateDeferredOperationKHR)(device, NULL, &operation));
  VkResult result = FUNCTION(vkCreateRayTracingPipelinesKHR)(device, operation, NULL, 1, &info,
                                                             NULL, &s->pipeline);
  if (result != VK_OPERATION_NOT_DEFERRED_KHR) CHECK(result);
  FUNCTION(vkDestroyDeferredOperationKHR)(device, operation, NULL);
  s->point = VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
}

static const struct way {
  const char* name;
  void (*create)(shader* s);
  bool forks;
} ways[] = {{"module", from_module},
            {"inline", from_inline_code},
            {"unknown", from_unknown_chain},
            {"refused", refused_once},
            {"object", as_object},
            {"refused-object", as_refused_object},
            {"graphics", as_graphics},
            {"library", as_library},
            {"ray", as_deferred_ray_tracing},
            {"after-fork", from_module, true}},
  *way = ways;

static void* create(void* s) {
  way->create(s);
  return NULL;
}

// A pipe is open meanwhile, which no other process may then hold.
static void open_instance(void) {
  int ends[2];
  if (pipe(ends)) CHECK(VK_ERROR_UNKNOWN);
  VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_4};
  CHECK(vkCreateInstance(
      &(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application}, NULL,
      &instance));
  close(ends[1]);
  if (poll(&(struct pollfd){ends[0], POLLIN}, 1, 0) != 1) check(VK_ERROR_UNKNOWN, "closing a pipe");
  close(ends[0]);
}

// The child cleans up as a program's exit handlers would.
static void fork_and_wait(void) {
  pid_t child = fork();
  if (child) {
    waitpid(child, NULL, 0);
    return;
  }
  vkDestroyInstance(instance, NULL);
  _Exit(0);
}

static void open_device(void) {
  VkPhysicalDevice gpu;
  CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu));
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR rays = {
      TYPE(PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR)};
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
      TYPE(PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT), &rays};
  VkPhysicalDeviceShaderObjectFeaturesEXT objects = {
      TYPE(PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT), &libraries};
  VkPhysicalDeviceVulkan14Features features14 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_4_FEATURES),
                                                 &objects};
  VkPhysicalDeviceVulkan13Features features13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
                                                 &features14};
  VkPhysicalDeviceVulkan12Features features12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES),
                                                 &features13};
  VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), &features12};
  vkGetPhysicalDeviceFeatures2(gpu, &features);
  const char* extensions[] = {"VK_EXT_shader_object",
                              "VK_KHR_pipeline_library",
                              "VK_EXT_graphics_pipeline_library",
                              "VK_KHR_deferred_host_operations",
                              "VK_KHR_acceleration_structure",
                              "VK_KHR_ray_tracing_pipeline"};
  VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO),
                             &features,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = sizeof extensions / sizeof *extensions,
                             .ppEnabledExtensionNames = extensions};
  CHECK(vkCreateDevice(gpu, &info, &allocator, &device));
  VkPipelineLayoutCreateInfo layout_info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO),
                                            .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &push_range};
  CHECK(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
}

// One buffer holds the result, and after it the shader binding table.
enum { TABLE_OFFSET = 256, HANDLE_SIZE = 32, BUFFER_SIZE = 512 };

static VkDeviceAddress make_buffer(void** mapped) {
  VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = BUFFER_SIZE,
                             .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                      VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR};
  VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                     .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkBuffer buffer;
  VkDeviceMemory memory;
  CHECK(vkCreateBuffer(device, &info, NULL, &buffer));
  CHECK(vkAllocateMemory(
      device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), &flags, BUFFER_SIZE, 0}, NULL,
      &memory));
  CHECK(vkBindBufferMemory(device, buffer, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, BUFFER_SIZE, 0, mapped));
  return vkGetBufferDeviceAddress(
      device, &(VkBufferDeviceAddressInfo){TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer});
}

static void record(VkCommandBuffer commands, const shader* s, VkDeviceAddress address,
                   char* mapped) {
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof address, &address);
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  if (s->object)
    FUNCTION(vkCmdBindShadersEXT)(commands, 1, &stage, &s->object);
  else
    vkCmdBindPipeline(commands, s->point, s->pipeline);
  if (s->point == VK_PIPELINE_BIND_POINT_COMPUTE) {
    vkCmdDispatch(commands, 1, 1, 1);
  } else if (s->point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
    vkCmdBeginRendering(commands, &(VkRenderingInfo){TYPE(RENDERING_INFO),
                                                     .renderArea.extent = {1, 1}, .layerCount = 1});
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
  } else {
    CHECK(FUNCTION(vkGetRayTracingShaderGroupHandlesKHR)(device, s->pipeline, 0, 1, HANDLE_SIZE,
                                                         mapped + TABLE_OFFSET));
    VkStridedDeviceAddressRegionKHR table = {address + TABLE_OFFSET, HANDLE_SIZE, HANDLE_SIZE},
                                    none = {0};
    FUNCTION(vkCmdTraceRaysKHR)(commands, &table, &none, &none, &none, 1, 1, 1);
  }
}

static uint32_t execute(const shader* s) {
  void* mapped;
  VkDeviceAddress address = make_buffer(&mapped);
  VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){TYPE(COMMAND_POOL_CREATE_INFO)},
                            NULL, &info.commandPool));
  VkCommandBuffer commands;
  CHECK(vkAllocateCommandBuffers(device, &info, &commands));
  CHECK(
      vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
  record(commands, s, address, mapped);
  CHECK(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  CHECK(vkQueueSubmit(
      queue, 1,
      &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands},
      NULL));
  CHECK(vkQueueWaitIdle(queue));
  return *(uint32_t*)mapped;
}

static void read_shader(const char* path, shader* s) {
  FILE* file = fopen(path, "rb");
  if (!file) CHECK(VK_ERROR_UNKNOWN);
  size_t size = fread(s->words, 1, sizeof s->words, file);
  fclose(file);
  s->code = (VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = size,
                                       .pCode = s->words};
}

int main(int count, char** arguments) {
  enum { MOST_SHADERS = 8 };
  static shader shaders[MOST_SHADERS];
  pthread_t threads[MOST_SHADERS];
  if (count < 3 || count > MOST_SHADERS + 2) return 2;
  while (strcmp(way->name, arguments[1]) != 0) {
    if (++way == ways + sizeof ways / sizeof *ways) return 2;
  }
  setenv("VK_DRIVER_FILES", LAVAPIPE_MANIFEST, 1);
  open_instance();
  if (way->forks) fork_and_wait();
  open_device();
  for (int i = 0; i < count - 2; i++) {
    read_shader(arguments[i + 2], &shaders[i]);
    pthread_create(&threads[i], NULL, create, &shaders[i]);
  }
  for (int i = 0; i < count - 2; i++) {
    pthread_join(threads[i], NULL);
    printf("%u\n", execute(&shaders[i]));
  }
  vkDestroyDevice(device, &allocator);
  vkDestroyInstance(instance, NULL);
  return 0;
}
