// Copies shader stages, with as much of their pNext chains as has to change.
#include "rewrite.h"

#include <stdlib.h>
#include <string.h>

#include "log.h"

typedef struct owned_block {
  struct owned_block* next;
  max_align_t bytes[];
} owned_block;

void* rewrite_copy(rewrite* r, const void* bytes, size_t size) {
  owned_block* block = malloc(sizeof *block + size);
  if (!block) {
    log_write(r->device->processor->log, "out of memory, so the program gets an original shader.");
    return NULL;
  }
  block->next = r->blocks;
  r->blocks = block;
  return memcpy(block->bytes, bytes, size);
}

void rewrite_end(rewrite* r) {
  for (owned_block* block; (block = r->blocks); free(block)) r->blocks = block->next;
}

static void note_replaced(rewrite* r, const shader_name* name) {
  size_t used = strlen(r->names);
  if (used + 2 * sizeof name->text < sizeof r->names) {
    snprintf(r->names + used, sizeof r->names - used, "%s%s", used ? ", " : "", name->text);
  } else if (r->names[used - 1] != '.') {
    snprintf(r->names + used, sizeof r->names - used, ", ...");
  }
  r->has_changes = true;
}

void rewrite_log_refusal(const rewrite* r, VkResult result) {
  log_write(r->device->processor->log,
            "%s: the driver refused the pipeline's output with VkResult %d, so the program gets "
            "the original shaders.",
            r->names, result);
}

const void* rewrite_code(rewrite* r, const void* code, size_t* size) {
  new_code output = processor_run(r->device->processor, code, *size);
  const void* copy = output.words ? rewrite_copy(r, output.words, output.size) : NULL;
  free(output.words);
  if (!copy) return code;
  note_replaced(r, &output.name);
  *size = output.size;
  return copy;
}

const void* find_in_chain(const void* chain, VkStructureType type) {
  const VkBaseInStructure* link = chain;
  while (link && link->sType != type) link = link->pNext;
  return link;
}

// The size of a structure that can extend a stage, or 0 for one that is newer than this list.
static size_t size_of_extension(VkStructureType type) {
  static const struct {
    VkStructureType type;
    size_t size;
  } extensions[] = {
      {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, sizeof(VkDebugUtilsObjectNameInfoEXT)},
      {VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO, sizeof(VkPipelineRobustnessCreateInfo)},
      {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT,
       sizeof(VkPipelineShaderStageModuleIdentifierCreateInfoEXT)},
      {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_NODE_CREATE_INFO_AMDX,
       sizeof(VkPipelineShaderStageNodeCreateInfoAMDX)},
      {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
       sizeof(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo)},
      {VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT,
       sizeof(VkShaderDescriptorSetAndBindingMappingInfoEXT)},
      {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, sizeof(VkShaderModuleCreateInfo)},
      {VK_STRUCTURE_TYPE_SHADER_MODULE_VALIDATION_CACHE_CREATE_INFO_EXT,
       sizeof(VkShaderModuleValidationCacheCreateInfoEXT)},
  };
  for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
    if (extensions[i].type == type) return extensions[i].size;
  }
  return 0;
}

// Copies the stage's chain as far as `wanted`, and returns the copy of that, or NULL.
static void* copy_chain_to(rewrite* r, VkPipelineShaderStageCreateInfo* stage, const void* wanted) {
  // Every extension begins as a stage does, with its type and the link to the next.
  for (const void** link = &stage->pNext;;) {
    const VkBaseInStructure* original = *link;
    size_t size = size_of_extension(original->sType);
    if (!size) {
      log_write(r->device->processor->log,
                "a stage has a structure of the unknown type %d, so the program gets the original "
                "shader.",
                original->sType);
      return NULL;
    }
    char* copy = rewrite_copy(r, original, size);
    if (!copy) return NULL;
    *link = copy;
    if (original == wanted) return copy;
    link = (const void**)(copy + offsetof(VkPipelineShaderStageCreateInfo, pNext));
  }
}

// A stage may be only an identifier, with which the driver looks for what it compiled in an earlier
// run. The pipeline would never see that shader. A changed identifier is not found, and Vulkan then
// has the program send the code.
static void spoil_identifier(rewrite* r, VkPipelineShaderStageModuleIdentifierCreateInfoEXT* info) {
  uint8_t* bytes = rewrite_copy(r, info->pIdentifier, info->identifierSize);
  if (!bytes) return;
  for (uint32_t i = 0; i < info->identifierSize; i++) bytes[i] ^= 0xff;
  info->pIdentifier = bytes;
  r->has_changes = true;
}

void rewrite_stage(rewrite* r, VkPipelineShaderStageCreateInfo* stage) {
  if (stage->module) {
    replacement found = replacement_of(r->device, stage->module);
    if (!found.changed) return;
    stage->module = found.changed;
    note_replaced(r, &found.name);
    return;
  }
  const void* code = find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  const VkPipelineShaderStageModuleIdentifierCreateInfoEXT* identifier = find_in_chain(
      stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
  if (code) {
    VkShaderModuleCreateInfo* copy = copy_chain_to(r, stage, code);
    if (copy) copy->pCode = rewrite_code(r, copy->pCode, &copy->codeSize);
  } else if (identifier && identifier->identifierSize) {
    void* copy = copy_chain_to(r, stage, identifier);
    if (copy) spoil_identifier(r, copy);
  }
}
