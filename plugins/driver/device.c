// Loads Vulkan, and opens the first device that can report statistics.
#include "plugins/driver/device.h"

#include <stdlib.h>

#include "plugins/driver/environment.h"
#include "plugins/driver/system.h"

#define STATISTICS_EXTENSION VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME
#define DRIVER_ADVICE                                                                           \
  "\n  Install your GPU's Vulkan driver, or Mesa's (mesa-vulkan-drivers on Debian, Ubuntu and " \
  "Fedora).\n  Mesa's compiler for AMD needs no GPU: set RADV_FORCE_FAMILY=navi21, and give "   \
  "--driver\n  the file radeon_icd*.json of /usr/share/vulkan/icd.d."

enum { MAX_DEVICES = 16, MAX_PUSH_CONSTANT_SIZE = 256 };

bool fail_with(char* problem, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(problem, SPVP_PROBLEM_SIZE, format, arguments);
  va_end(arguments);
  return false;
}

bool check_result(VkResult result, const char* call, char* problem) {
#define NAMED(result) \
  { result, #result }
  static const struct {
    VkResult result;
    const char* name;
  } names[] = {NAMED(VK_ERROR_OUT_OF_HOST_MEMORY),    NAMED(VK_ERROR_OUT_OF_DEVICE_MEMORY),
               NAMED(VK_ERROR_INITIALIZATION_FAILED), NAMED(VK_ERROR_FEATURE_NOT_PRESENT),
               NAMED(VK_ERROR_INVALID_SHADER_NV),     NAMED(VK_ERROR_UNKNOWN)};
  if (result >= VK_SUCCESS) return true;
  for (size_t i = 0; i < SPVP_COUNT(names); i++) {
    if (names[i].result == result)
      return fail_with(problem, "The driver refused: %s returned %s.", call, names[i].name);
  }
  return fail_with(problem, "The driver refused: %s returned %d.", call, result);
}

static bool create_instance(vulkan_device* vk, VkInstance* instance, char* problem) {
  char reason[512] = "";
  PFN_vkGetInstanceProcAddr find =
      (PFN_vkGetInstanceProcAddr)system_load_vulkan(reason, sizeof reason);
  if (!find) {
    return fail_with(problem,
                     "Cannot load Vulkan: %s.\n  Install the Vulkan loader: libvulkan1 on Debian "
                     "and Ubuntu, or vulkan-loader on Fedora." DRIVER_ADVICE,
                     reason);
  }
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .pApplicationName = "spvpass", .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .pApplicationInfo = &application};
  PFN_vkCreateInstance create = (PFN_vkCreateInstance)find(NULL, "vkCreateInstance");
  if (!create || create(&info, NULL, instance) != VK_SUCCESS)
    return fail_with(problem, "The Vulkan loader found no driver that it can use." DRIVER_ADVICE);
#define LOAD(name) vk->name = (PFN_vk##name)find(*instance, "vk" #name);
  VULKAN_FUNCTIONS(LOAD)
  return vk->GetPhysicalDeviceProperties2 ||
         fail_with(problem, "The Vulkan loader is too old. Install one for Vulkan 1.3.");
}

static bool has_statistics(spvp_module* m, const vulkan_device* vk, VkPhysicalDevice physical) {
  uint32_t count = 0;
  vk->EnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
  VkExtensionProperties* extensions = spvp_alloc(m, VkExtensionProperties, count);
  if (!extensions) return false;
  vk->EnumerateDeviceExtensionProperties(physical, NULL, &count, extensions);
  for (uint32_t i = 0; i < count; i++) {
    if (!strcmp(extensions[i].extensionName, STATISTICS_EXTENSION)) return true;
  }
  return false;
}

// Names the device, and returns whether it is fit for use.
static bool examine(spvp_module* m, VkPhysicalDevice physical, spvp_compiler_device* device) {
  vulkan_device* vk = device->state;
  VkPhysicalDeviceDriverProperties driver = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                     .pNext = &driver};
  vk->GetPhysicalDeviceProperties2(physical, &all);
  const VkPhysicalDeviceProperties* p = &all.properties;
  snprintf(device->name, sizeof device->name, "%.250s, %.250s", p->deviceName, driver.driverInfo);
  // The cache's UUID changes with each build of a driver's compiler.
  uint32_t numbers[3 + VK_UUID_SIZE / sizeof(uint32_t)] = {p->vendorID, p->deviceID,
                                                           p->driverVersion};
  memcpy(numbers + 3, p->pipelineCacheUUID, VK_UUID_SIZE);
  device->identity =
      spvp_hash_words(m, hash_text(m, 0, device->name), spvp_span_of(numbers, SPVP_COUNT(numbers)));
  uint32_t most = p->limits.maxPushConstantsSize;
  vk->push_constant_size = most < MAX_PUSH_CONSTANT_SIZE ? most : MAX_PUSH_CONSTANT_SIZE;
  return p->apiVersion >= VK_API_VERSION_1_3 && has_statistics(m, vk, physical);
}

// It gets every core feature but robust access, whose bounds checks would count as the shader's.
static bool create_device(vulkan_device* vk, VkPhysicalDevice physical, char* problem) {
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  VkPhysicalDeviceVulkan13Features of_1_3 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                             .pNext = &statistics};
  VkPhysicalDeviceVulkan12Features of_1_2 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                             .pNext = &of_1_3};
  VkPhysicalDeviceVulkan11Features of_1_1 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                             .pNext = &of_1_2};
  VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &of_1_1};
  vk->GetPhysicalDeviceFeatures2(physical, &all);
  all.features.robustBufferAccess = VK_FALSE;
  of_1_3.robustImageAccess = VK_FALSE;
  const float priority = 1;
  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                   .pQueuePriorities = &priority};
  const char* const extensions[] = {STATISTICS_EXTENSION};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .pNext = &all,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = SPVP_COUNT(extensions),
                             .ppEnabledExtensionNames = extensions};
  return check_result(vk->CreateDevice(physical, &info, NULL, &vk->handle), "vkCreateDevice",
                      problem);
}

static bool open_first_fit(spvp_module* m, spvp_compiler_device* device) {
  vulkan_device* vk = device->state;
  VkInstance instance = VK_NULL_HANDLE;
  if (!create_instance(vk, &instance, device->problem)) return false;
  VkPhysicalDevice physical[MAX_DEVICES];
  uint32_t count = MAX_DEVICES;
  if (vk->EnumeratePhysicalDevices(instance, &count, physical) < VK_SUCCESS || !count)
    return fail_with(device->problem, "Vulkan found no device." DRIVER_ADVICE);
  for (uint32_t i = 0; i < count; i++) {
    if (examine(m, physical[i], device)) return create_device(vk, physical[i], device->problem);
  }
  return fail_with(device->problem,
                   "No device has Vulkan 1.3 and " STATISTICS_EXTENSION
                   ", which gives the statistics. The last one tried was %s." DRIVER_ADVICE,
                   device->name);
}

static bool is_readable(const char* manifest, char* problem) {
  if (system_can_read(manifest)) return true;
  return fail_with(problem,
                   "Cannot read the driver's manifest '%s'. Give the path of an ICD's JSON file, "
                   "or `default`." DRIVER_ADVICE,
                   manifest);
}

bool open_device(spvp_module* m, const char* choice, spvp_compiler_device* device) {
  const char* manifest = strcmp(choice, "default") ? choice : NULL;
  if (manifest && !is_readable(manifest, device->problem)) return false;
  device->state = calloc(1, sizeof(vulkan_device));
  if (!device->state) return fail_with(device->problem, "Out of memory.");
  saved_environment saved = steer_environment(m, manifest);
  bool is_open = open_first_fit(m, device);
  restore_environment(saved);
  device->identity += hash_environment(m);
  return is_open;
}
