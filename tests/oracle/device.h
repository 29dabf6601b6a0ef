// Runs a module on a Vulkan 1.3 driver in this process. Tests use Runner, which survives a crash.
#ifndef TESTS_ORACLE_DEVICE_H_
#define TESTS_ORACLE_DEVICE_H_

#include <vulkan/vulkan_core.h>

#include <map>

#include "tests/oracle/draw.h"

namespace oracle {

// Lives until its process ends. A failed Vulkan call throws std::runtime_error.
struct Device {
  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;
  VkPhysicalDeviceMemoryProperties memory = {};
  std::map<Stage, std::vector<FixedShader>> fixed_shaders;  // Compiled when first needed.
};

// Opens the first device that the loader finds, with every feature that it has.
Device OpenDevice();

std::vector<Words> Execute(Device& device, const Words& module, const Job& job);

}  // namespace oracle

#endif  // TESTS_ORACLE_DEVICE_H_
