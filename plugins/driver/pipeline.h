// Makes the Vulkan pipeline in which a shader is measured.
#ifndef PLUGINS_DRIVER_PIPELINE_H
#define PLUGINS_DRIVER_PIPELINE_H

#include "plugins/driver/reflect.h"

// Set the first group and zero the rest.
typedef struct pipeline_job {
  spvp_module* m;
  const vulkan_device* vk;
  spvp_compilation* compilation;
  const struct shader* shader;

  VkShaderModule module, partner;
  VkDescriptorSetLayout sets[MAX_SETS];
  VkPipelineLayout layout;
  VkPipeline pipeline;
} pipeline_job;

// These two are false after writing the compilation's problem.

// Makes the shader modules and the layout.
bool prepare_pipeline(pipeline_job* job);
// Makes the pipeline, in place of any earlier one, and gives the CPU time that this took.
bool create_pipeline(pipeline_job* job, double* seconds);

void destroy_pipeline(const pipeline_job* job);

#endif
