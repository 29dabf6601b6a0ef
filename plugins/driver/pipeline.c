// The state around the shader is the plainest that keeps all of it alive: every attribute and
// attachment has four full-width channels, nothing is blended, and depth is tested and written.
#include "plugins/driver/pipeline.h"

#include "plugins/driver/partner.h"
#include "plugins/driver/system.h"

// The bytes that four doubles take, so that any attribute fits.
enum { ATTRIBUTE_SIZE = 32, MAX_STAGES = 4 };

// Calls a Vulkan function that makes an object, and checks its result.
#define CREATE(job, function, ...)                                                  \
  check_result((job)->vk->function((job)->vk->handle, __VA_ARGS__), "vk" #function, \
               (job)->compilation->problem)

static bool create_module(const pipeline_job* job, spvp_span words, VkShaderModule* module) {
  VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                   .codeSize = words.count * sizeof *words.items,
                                   .pCode = words.items};
  return !words.count || CREATE(job, CreateShaderModule, &info, NULL, module);
}

static bool create_set_layout(pipeline_job* job, uint32_t set) {
  SPVP_VECTOR(VkDescriptorSetLayoutBinding) bindings = {0};
  spvp_foreach_item (job->shader->descriptors, descriptor, d) {
    VkDescriptorSetLayoutBinding binding = {d->binding, d->type, d->count, job->shader->stage,
                                            NULL};
    if (d->set == set) spvp_append(job->m, &bindings, binding);
  }
  VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = bindings.count,
                                          .pBindings = bindings.items};
  return CREATE(job, CreateDescriptorSetLayout, &info, NULL, &job->sets[set]);
}

static bool create_layout(pipeline_job* job) {
  uint32_t set_count = 0;
  spvp_foreach_item (job->shader->descriptors, descriptor, d) {
    if (d->set >= set_count) set_count = d->set + 1;
  }
  for (uint32_t set = 0; set < set_count; set++) {
    if (!create_set_layout(job, set)) return false;
  }
  VkPushConstantRange range = {job->shader->stage, 0, job->vk->push_constant_size};
  VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = set_count, .pSetLayouts = job->sets,
                                     .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
  return CREATE(job, CreatePipelineLayout, &info, NULL, &job->layout);
}

bool prepare_pipeline(pipeline_job* job) {
  return create_module(job, job->compilation->words, &job->module) &&
         create_module(job, job->compilation->partner, &job->partner) && create_layout(job);
}

static VkPipelineShaderStageCreateInfo stage_info(const pipeline_job* job,
                                                  VkShaderStageFlagBits stage) {
  bool is_measured = stage == job->shader->stage;
  const char* name = spvp_entry_name(job->compilation->original, job->shader->entry);
  return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                           .stage = stage,
                                           .module = is_measured ? job->module : job->partner,
                                           .pName = is_measured ? name : PARTNER_ENTRY_POINT};
}

static bool create_compute_pipeline(pipeline_job* job, VkPipelineCache cache) {
  VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
                                      .stage = stage_info(job, VK_SHADER_STAGE_COMPUTE_BIT),
                                      .layout = job->layout};
  return CREATE(job, CreateComputePipelines, cache, 1, &info, NULL, &job->pipeline);
}

// The part of a graphics pipeline's state that depends on the shader.
typedef struct graphics_state {
  VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
  VkVertexInputAttributeDescription attributes[MAX_LOCATIONS];
  VkFormat targets[MAX_TARGETS];
  VkPipelineColorBlendAttachmentState blends[MAX_TARGETS];
  uint32_t stage_count, attribute_count, target_count;
} graphics_state;

static VkFormat format_of(const varying* v) {
  static const VkFormat formats[][2] = {
      [NUMBER_FLOAT] = {VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R64G64B64A64_SFLOAT},
      [NUMBER_SIGNED] = {VK_FORMAT_R32G32B32A32_SINT, VK_FORMAT_R64G64B64A64_SINT},
      [NUMBER_UNSIGNED] = {VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R64G64B64A64_UINT}};
  return formats[v->kind][v->width == 64];
}

static void add_attributes(graphics_state* state, varying_list inputs) {
  VkFormat formats[MAX_LOCATIONS] = {0};
  spvp_foreach_item (inputs, varying, v) formats[v->location] = format_of(v);
  for (uint32_t location = 0; location < MAX_LOCATIONS; location++) {
    if (!formats[location]) continue;
    uint32_t index = state->attribute_count++;
    state->attributes[index] =
        (VkVertexInputAttributeDescription){location, 0, formats[location], index * ATTRIBUTE_SIZE};
  }
}

static void add_target(graphics_state* state, const varying* v) {
  state->targets[v->location] = format_of(v);
  state->blends[v->location].colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                              VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
  if (v->location >= state->target_count) state->target_count = v->location + 1;
}

static void fill_state(const pipeline_job* job, graphics_state* state) {
  const shader* s = job->shader;
  for (uint32_t stage = 1; stage <= VK_SHADER_STAGE_FRAGMENT_BIT; stage *= 2) {
    if (stage & (s->stage | partner_stages(s)))
      state->stages[state->stage_count++] = stage_info(job, stage);
  }
  if (s->stage == VK_SHADER_STAGE_VERTEX_BIT) add_attributes(state, s->inputs);
  if (s->stage == VK_SHADER_STAGE_FRAGMENT_BIT) {
    spvp_foreach_item (s->outputs, varying, v) add_target(state, v);
  } else {
    add_target(state, &(varying){.kind = NUMBER_FLOAT});
  }
}

// A geometry shader says which primitives it takes.
static VkPrimitiveTopology topology_of(const spvp_module* original, const shader* s) {
  static const struct {
    SpvExecutionMode mode;
    VkPrimitiveTopology topology;
  } inputs[] = {
      {SpvExecutionModeInputPoints, VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
      {SpvExecutionModeInputLines, VK_PRIMITIVE_TOPOLOGY_LINE_LIST},
      {SpvExecutionModeInputLinesAdjacency, VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY},
      {SpvExecutionModeInputTrianglesAdjacency,
       VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY}};
  if (s->stage & TESSELLATION_STAGES) return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
  for (size_t i = 0; i < SPVP_COUNT(inputs); i++) {
    if (find_mode(original, s, inputs[i].mode)) return inputs[i].topology;
  }
  return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

static bool create_graphics_pipeline(pipeline_job* job, VkPipelineCache cache) {
  static const VkPipelineViewportStateCreateInfo viewport = {
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  static const VkDynamicState set_later[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  static const VkPipelineDynamicStateCreateInfo dynamic = {
      VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = SPVP_COUNT(set_later), .pDynamicStates = set_later};
  static const VkPipelineRasterizationStateCreateInfo rasterization = {
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  static const VkPipelineMultisampleStateCreateInfo multisample = {
      VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  static const VkPipelineDepthStencilStateCreateInfo depth = {
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE,
      .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS};
  graphics_state state = {0};
  fill_state(job, &state);
  VkVertexInputBindingDescription buffer = {0, state.attribute_count * ATTRIBUTE_SIZE,
                                            VK_VERTEX_INPUT_RATE_VERTEX};
  VkPipelineVertexInputStateCreateInfo vertices = {
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &buffer,
      .vertexAttributeDescriptionCount = state.attribute_count,
      .pVertexAttributeDescriptions = state.attributes};
  VkPipelineInputAssemblyStateCreateInfo assembly = {
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = topology_of(job->compilation->original, job->shader)};
  VkPipelineTessellationStateCreateInfo tessellation = {
      VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = patch_size(job->compilation->original, job->shader)};
  VkPipelineColorBlendStateCreateInfo blend = {
      VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = state.target_count, .pAttachments = state.blends};
  VkPipelineRenderingCreateInfo rendering = {
      VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = state.target_count,
      .pColorAttachmentFormats = state.targets, .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT};
  VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                       .pNext = &rendering,
                                       .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
                                       .stageCount = state.stage_count,
                                       .pStages = state.stages,
                                       .pVertexInputState = &vertices,
                                       .pInputAssemblyState = &assembly,
                                       .pTessellationState = &tessellation,
                                       .pViewportState = &viewport,
                                       .pRasterizationState = &rasterization,
                                       .pMultisampleState = &multisample,
                                       .pDepthStencilState = &depth,
                                       .pColorBlendState = &blend,
                                       .pDynamicState = &dynamic,
                                       .layout = job->layout};
  return CREATE(job, CreateGraphicsPipelines, cache, 1, &info, NULL, &job->pipeline);
}

// A driver that is given no pipeline cache may use one of its own, so it gets an empty one.
bool create_pipeline(pipeline_job* job, double* seconds) {
  const vulkan_device* vk = job->vk;
  vk->DestroyPipeline(vk->handle, job->pipeline, NULL);
  job->pipeline = VK_NULL_HANDLE;
  VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  VkPipelineCache cache = VK_NULL_HANDLE;
  if (!CREATE(job, CreatePipelineCache, &info, NULL, &cache)) return false;
  double start = system_processor_time();
  bool is_created = job->shader->stage == VK_SHADER_STAGE_COMPUTE_BIT
                        ? create_compute_pipeline(job, cache)
                        : create_graphics_pipeline(job, cache);
  *seconds = system_processor_time() - start;
  vk->DestroyPipelineCache(vk->handle, cache, NULL);
  return is_created;
}

// Vulkan ignores the handles that are still null.
void destroy_pipeline(const pipeline_job* job) {
  const vulkan_device* vk = job->vk;
  vk->DestroyPipeline(vk->handle, job->pipeline, NULL);
  vk->DestroyPipelineLayout(vk->handle, job->layout, NULL);
  for (uint32_t set = 0; set < MAX_SETS; set++)
    vk->DestroyDescriptorSetLayout(vk->handle, job->sets[set], NULL);
  vk->DestroyShaderModule(vk->handle, job->module, NULL);
  vk->DestroyShaderModule(vk->handle, job->partner, NULL);
}
