// A Vulkan loader and driver in one, for the tests of `--driver`. Its statistics describe what it
// was given. It goes wrong on a module that has certain integer constants, such as the counter of
// tests/plugin/probe.spvasm, and keeps a record in the working folder:
//
//   compilations   gets a line for each pipeline
//   stage-N.spv    is the last module that was given for the stage with that bit
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

enum { CRASHES = 41, HANGS = 42, REFUSES = 43 };

typedef struct module {
  size_t size;
  uint32_t words[];
} module;

// What the latest layout and pipeline had.
static uint64_t code_size, descriptors, counter;

static VkResult succeed(void) { return VK_SUCCESS; }

static VkResult list_devices(VkInstance instance, uint32_t* count, VkPhysicalDevice* devices) {
  *devices = (VkPhysicalDevice)instance;
  *count = 1;
  return VK_SUCCESS;
}

static VkResult list_extensions(VkPhysicalDevice device, const char* layer, uint32_t* count,
                                VkExtensionProperties* extensions) {
  (void)device, (void)layer;
  *count = getenv("MOCK_LACKS_STATISTICS") ? 0 : 1;
  if (extensions && *count)
    *extensions = (VkExtensionProperties){VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, 1};
  return VK_SUCCESS;
}

static void describe_device(VkPhysicalDevice device, VkPhysicalDeviceProperties2* all) {
  (void)device;
  if (getenv("MOCK_CRASHES_AT_ONCE")) abort();
  const char* layer = getenv("SPVPASS_PIPELINE");
  if (layer && *layer) abort();
  all->properties = (VkPhysicalDeviceProperties){
      .apiVersion = VK_API_VERSION_1_3, .deviceName = "Mock", .limits.maxPushConstantsSize = 128};
  VkPhysicalDeviceDriverProperties* driver = all->pNext;
  snprintf(driver->driverInfo, sizeof driver->driverInfo, "%s",
           getenv("VK_DRIVER_FILES") ? getenv("VK_DRIVER_FILES") : "by default");
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                              const void* allocator, module** made) {
  (void)device, (void)allocator;
  *made = malloc(sizeof **made + info->codeSize);
  (*made)->size = info->codeSize;
  memcpy((*made)->words, info->pCode, info->codeSize);
  descriptors = 0;
  return VK_SUCCESS;
}

static void destroy_module(VkDevice device, module* m) {
  (void)device;
  free(m);
}

static VkResult create_set_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info) {
  (void)device;
  descriptors += info->bindingCount;
  return VK_SUCCESS;
}

// The value of the second constant, or 0.
static uint32_t counter_of(const module* m) {
  uint32_t seen = 0;
  for (size_t at = 5; at < m->size / sizeof *m->words; at += m->words[at] >> SpvWordCountShift) {
    if ((m->words[at] & SpvOpCodeMask) == SpvOpConstant && ++seen == 2) return m->words[at + 3];
  }
  return 0;
}

static void record(const char* path, const char* mode, const void* bytes, size_t size) {
  FILE* file = fopen(path, mode);
  fwrite(bytes, 1, size, file);
  fclose(file);
}

// The last stage is taken to be the one that is measured.
static VkResult compile(const VkPipelineShaderStageCreateInfo* stages, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    const module* m = (const module*)stages[i].module;
    char path[32];
    snprintf(path, sizeof path, "stage-%u.spv", stages[i].stage);
    record(path, "wb", m->words, m->size);
    code_size = m->size;
    counter = counter_of(m);
  }
  if (counter) record("compilations", "a", "\n", 1);
  printf("The mock driver is chatty.\n");
  fflush(stdout);
  if (counter == CRASHES) abort();
  while (counter == HANGS) sleep(1);
  return counter == REFUSES ? VK_ERROR_UNKNOWN : VK_SUCCESS;
}

static VkResult create_compute(VkDevice device, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo* info) {
  (void)device, (void)cache, (void)count;
  return compile(&info->stage, 1);
}

static VkResult create_graphics(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo* info) {
  (void)device, (void)cache, (void)count;
  return compile(info->pStages, info->stageCount);
}

static VkResult list_executables(VkDevice device, const void* info, uint32_t* count,
                                 VkPipelineExecutablePropertiesKHR* executables) {
  (void)device, (void)info;
  executables[0].stages = 0;
  executables[1].stages = VK_SHADER_STAGE_ALL;
  *count = 2;
  return VK_SUCCESS;
}

static VkResult list_statistics(VkDevice device, const VkPipelineExecutableInfoKHR* info,
                                uint32_t* count, VkPipelineExecutableStatisticKHR* statistics) {
  (void)device;
  if (info->executableIndex != 1) return VK_ERROR_UNKNOWN;
  const struct {
    const char* name;
    uint64_t value;
  } all[] = {{"Driver pipeline hash", 99},
             {"Instructions", counter},
             {"Code size (bytes)", code_size},
             {"Descriptors", descriptors},
             {"Subgroups per SIMD", counter}};
  for (*count = 0; *count < sizeof all / sizeof *all; ++*count, statistics++) {
    snprintf(statistics->name, sizeof statistics->name, "%s", all[*count].name);
    statistics->format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
    statistics->value.u64 = all[*count].value;
  }
  return VK_SUCCESS;
}

// A function declares only the leading parameters that it reads, as the C calling conventions
// allow.
__attribute__((visibility("default"))) PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance,
                                                                                const char* name) {
  (void)instance;
#define ENTRY(name, function) \
  { "vk" name, (PFN_vkVoidFunction)(function) }
  static const struct {
    const char* name;
    PFN_vkVoidFunction function;
  } functions[] = {ENTRY("EnumeratePhysicalDevices", list_devices),
                   ENTRY("EnumerateDeviceExtensionProperties", list_extensions),
                   ENTRY("GetPhysicalDeviceProperties2", describe_device),
                   ENTRY("CreateShaderModule", create_module),
                   ENTRY("DestroyShaderModule", destroy_module),
                   ENTRY("CreateDescriptorSetLayout", create_set_layout),
                   ENTRY("CreateComputePipelines", create_compute),
                   ENTRY("CreateGraphicsPipelines", create_graphics),
                   ENTRY("GetPipelineExecutablePropertiesKHR", list_executables),
                   ENTRY("GetPipelineExecutableStatisticsKHR", list_statistics)};
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
    if (!strcmp(functions[i].name, name)) return functions[i].function;
  }
  return (PFN_vkVoidFunction)succeed;
}
