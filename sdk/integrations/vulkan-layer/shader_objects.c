// Creates shader objects from the changed code, or from the originals if the driver refuses that.
#include "log.h"
#include "rewrite.h"

static void rewrite_info(rewrite* r, VkShaderCreateInfoEXT* info) {
  if (info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT) {
    info->pCode = rewrite_code(r, info->pCode, &info->codeSize);
  } else {
    log_write(r->device->processor->log,
              "a shader object is made from the driver's binary, so it stays as it is.");
  }
}

VKAPI_ATTR VkResult VKAPI_CALL layer_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                      const VkShaderCreateInfoEXT* infos,
                                                      const VkAllocationCallbacks* allocator,
                                                      VkShaderEXT* shaders) {
  device* d = device_of(handle);
  rewrite r = {.device = d};
  VkShaderCreateInfoEXT* copies =
      processor_is_active(d->processor) ? rewrite_copy(&r, infos, count * sizeof *infos) : NULL;
  for (uint32_t i = 0; i < count; i++) {
    if (copies) rewrite_info(&r, &copies[i]);
    shaders[i] = VK_NULL_HANDLE;
  }
  VkResult result =
      d->driver.CreateShadersEXT(handle, count, r.has_changes ? copies : infos, allocator, shaders);
  if (result < 0 && r.has_changes) {
    // Linked shaders have to come from one call, so all of them are created again.
    for (uint32_t i = 0; i < count; i++) d->driver.DestroyShaderEXT(handle, shaders[i], allocator);
    VkResult refusal = result;
    result = d->driver.CreateShadersEXT(handle, count, infos, allocator, shaders);
    if (result >= 0) rewrite_log_refusal(&r, refusal);
  }
  rewrite_end(&r);
  return result;
}
