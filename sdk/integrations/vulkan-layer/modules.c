// Creates and destroys the module that replaces each of the program's shader modules.
#include <stdlib.h>

#include "device.h"
#include "log.h"

// The link that points to the module's replacement, or that ends its list. The caller has the lock.
static replacement** place_of(device* d, VkShaderModule original) {
  uint64_t hash = (uint64_t)original * 0x9e3779b97f4a7c15;
  replacement** place = &d->replacements[hash >> (64 - REPLACEMENT_BITS)];
  while (*place && (*place)->original != original) place = &(*place)->next;
  return place;
}

replacement replacement_of(device* d, VkShaderModule original) {
  system_lock();
  const replacement* found = *place_of(d, original);
  replacement copy = found ? *found : (replacement){0};
  system_unlock();
  return copy;
}

static void add_replacement(device* d, VkShaderModule original, VkShaderModuleCreateInfo info,
                            const new_code* code) {
  info.pCode = code->words;
  info.codeSize = code->size;
  replacement* added = malloc(sizeof *added);
  VkResult result = added ? d->driver.CreateShaderModule(d->handle, &info, NULL, &added->changed)
                          : VK_ERROR_OUT_OF_HOST_MEMORY;
  if (result != VK_SUCCESS) {
    log_write(d->processor->log,
              "%s: the driver refused the pipeline's output with VkResult %d, so the program gets "
              "the original shader.",
              code->name.text, result);
    free(added);
    return;
  }
  added->original = original;
  added->name = code->name;
  system_lock();
  replacement** place = place_of(d, original);
  added->next = *place;
  *place = added;
  system_unlock();
}

static void destroy(device* d, replacement* removed) {
  d->driver.DestroyShaderModule(d->handle, removed->changed, NULL);
  free(removed);
}

void destroy_replacements(device* d) {
  for (size_t i = 0; i < 1 << REPLACEMENT_BITS; i++) {
    for (replacement* first; (first = d->replacements[i]); destroy(d, first)) {
      d->replacements[i] = first->next;
    }
  }
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateShaderModule(VkDevice handle,
                                                        const VkShaderModuleCreateInfo* info,
                                                        const VkAllocationCallbacks* allocator,
                                                        VkShaderModule* module) {
  device* d = device_of(handle);
  // This comes first, so that a shader that crashes the driver has been captured.
  new_code code = processor_run(d->processor, info->pCode, info->codeSize);
  VkResult result = d->driver.CreateShaderModule(handle, info, allocator, module);
  if (result == VK_SUCCESS && code.words) add_replacement(d, *module, *info, &code);
  free(code.words);
  return result;
}

VKAPI_ATTR void VKAPI_CALL layer_DestroyShaderModule(VkDevice handle, VkShaderModule module,
                                                     const VkAllocationCallbacks* allocator) {
  device* d = device_of(handle);
  system_lock();
  replacement **place = place_of(d, module), *removed = *place;
  if (removed) *place = removed->next;
  system_unlock();
  if (removed) destroy(d, removed);
  d->driver.DestroyShaderModule(handle, module, allocator);
}
