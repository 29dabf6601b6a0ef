// The layer's side of the Vulkan loader's protocol: it joins the chain of each instance and device,
// and hands out its own functions in place of those that take shaders.
#include <stdlib.h>
#include <string.h>

#include "device.h"
// This has to follow device.h, which asks for Vulkan's provisional declarations.
#include <vulkan/vk_layer.h>

typedef struct instance {
  VkInstance handle;
  PFN_vkGetInstanceProcAddr find_function;
  PFN_vkDestroyInstance destroy;
  processor processor;
} instance;

// Vulkan passes a layer no pointer of its own, so its state is found through a global list. The key
// is the loader's table at the start of a handle, which an instance shares with its physical
// devices.
typedef struct registration {
  void* key;
  void* state;
  struct registration* next;
} registration;

static registration* registrations;

static registration** place_of(const void* handle) {
  registration** place = &registrations;
  while (*place && (*place)->key != *(void* const*)handle) place = &(*place)->next;
  return place;
}

// Allocates a registration together with `size` zeroed bytes of state.
static registration* new_registration(size_t size) {
  registration* entry = calloc(1, sizeof *entry);
  if (entry && (entry->state = calloc(1, size))) return entry;
  free(entry);
  return NULL;
}

static void free_registration(registration* entry) {
  free(entry->state);
  free(entry);
}

static void enter(registration* entry, const void* handle) {
  entry->key = *(void* const*)handle;
  system_lock();
  entry->next = registrations;
  registrations = entry;
  system_unlock();
}

static registration* leave(const void* handle) {
  system_lock();
  registration **place = place_of(handle), *entry = *place;
  *place = entry->next;
  system_unlock();
  return entry;
}

// NULL for a handle whose creation has not ended, or has not passed through this layer.
static void* state_of(const void* handle) {
  system_lock();
  const registration* entry = *place_of(handle);
  void* state = entry ? entry->state : NULL;
  system_unlock();
  return state;
}

device* device_of(VkDevice handle) { return state_of(handle); }

// The loader lists the layers below this one in a structure of the chain. Its instance and device
// forms begin alike.
static void* layer_links(const void* chain, VkStructureType type) {
  const VkLayerInstanceCreateInfo* info = chain;
  while (info && (info->sType != type || info->function != VK_LAYER_LINK_INFO)) info = info->pNext;
  return (void*)info;
}

static VKAPI_ATTR VkResult VKAPI_CALL layer_CreateInstance(const VkInstanceCreateInfo* info,
                                                           const VkAllocationCallbacks* allocator,
                                                           VkInstance* handle) {
  VkLayerInstanceCreateInfo* links =
      layer_links(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  if (!links) return VK_ERROR_INITIALIZATION_FAILED;
  registration* entry = new_registration(sizeof(instance));
  if (!entry) return VK_ERROR_OUT_OF_HOST_MEMORY;
  PFN_vkGetInstanceProcAddr find = links->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  links->u.pLayerInfo = links->u.pLayerInfo->pNext;
  VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(info, allocator, handle);
  if (result != VK_SUCCESS) {
    free_registration(entry);
    return result;
  }
  instance* created = entry->state;
  created->handle = *handle;
  created->find_function = find;
  created->destroy = (PFN_vkDestroyInstance)find(*handle, "vkDestroyInstance");
  processor_start(&created->processor);
  enter(entry, *handle);
  return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL layer_DestroyInstance(VkInstance handle,
                                                        const VkAllocationCallbacks* allocator) {
  if (!handle) return;
  registration* entry = leave(handle);
  instance* destroyed = entry->state;
  processor_stop(&destroyed->processor);
  destroyed->destroy(handle, allocator);
  free_registration(entry);
}

static VKAPI_ATTR VkResult VKAPI_CALL layer_CreateDevice(VkPhysicalDevice gpu,
                                                         const VkDeviceCreateInfo* info,
                                                         const VkAllocationCallbacks* allocator,
                                                         VkDevice* handle) {
  VkLayerDeviceCreateInfo* links =
      layer_links(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  instance* owner = state_of(gpu);
  if (!links || !owner) return VK_ERROR_INITIALIZATION_FAILED;
  registration* entry = new_registration(sizeof(device));
  if (!entry) return VK_ERROR_OUT_OF_HOST_MEMORY;
  VkLayerDeviceLink next = *links->u.pLayerInfo;
  links->u.pLayerInfo = next.pNext;
  PFN_vkCreateDevice create =
      (PFN_vkCreateDevice)next.pfnNextGetInstanceProcAddr(owner->handle, "vkCreateDevice");
  VkResult result = create(gpu, info, allocator, handle);
  if (result != VK_SUCCESS) {
    free_registration(entry);
    return result;
  }
  device* d = entry->state;
  d->handle = *handle;
  d->processor = &owner->processor;
#define FIND(name) \
  d->driver.name = (PFN_vk##name)next.pfnNextGetDeviceProcAddr(*handle, "vk" #name);
  REPLACED_FUNCTIONS(FIND)
  CALLED_FUNCTIONS(FIND)
  d->driver.GetDeviceProcAddr = next.pfnNextGetDeviceProcAddr;
  enter(entry, *handle);
  return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL layer_DestroyDevice(VkDevice handle,
                                                      const VkAllocationCallbacks* allocator) {
  if (!handle) return;
  registration* entry = leave(handle);
  device* d = entry->state;
  destroy_replacements(d);
  d->driver.DestroyDevice(handle, allocator);
  free_registration(entry);
}

#define RETURN_IF_NAMED(function) \
  if (!strcmp(name, "vk" #function)) return (PFN_vkVoidFunction)layer_##function;

// A function that the driver lacks has to stay missing.
static PFN_vkVoidFunction in_place_of(PFN_vkVoidFunction next, const char* name) {
  if (!next) return NULL;
  REPLACED_FUNCTIONS(RETURN_IF_NAMED)
  return next;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL layer_GetDeviceProcAddr(VkDevice handle,
                                                                        const char* name) {
  RETURN_IF_NAMED(GetDeviceProcAddr)
  const device* known = device_of(handle);
  return known ? in_place_of(known->driver.GetDeviceProcAddr(handle, name), name) : NULL;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL layer_GetInstanceProcAddr(VkInstance handle,
                                                                          const char* name) {
  RETURN_IF_NAMED(GetInstanceProcAddr)
  RETURN_IF_NAMED(GetDeviceProcAddr)
  RETURN_IF_NAMED(CreateInstance)
  RETURN_IF_NAMED(DestroyInstance)
  RETURN_IF_NAMED(CreateDevice)
  const instance* owner = handle ? state_of(handle) : NULL;
  return owner ? in_place_of(owner->find_function(handle, name), name) : NULL;
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
  if (pVersionStruct->loaderLayerInterfaceVersion < 2) return VK_ERROR_INITIALIZATION_FAILED;
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = layer_GetInstanceProcAddr;
  pVersionStruct->pfnGetDeviceProcAddr = layer_GetDeviceProcAddr;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
  return VK_SUCCESS;
}
