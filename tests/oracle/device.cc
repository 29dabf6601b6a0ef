// The Vulkan calls behind one dispatch or one draw.
#include "tests/oracle/device.h"

#include <algorithm>
#include <functional>
#include <map>
#include <stdexcept>

#include "tests/oracle/glsl.h"

namespace oracle {
namespace {

constexpr VkFormat kTargetFormat = VK_FORMAT_R32G32B32A32_UINT;
constexpr VkMemoryPropertyFlags kMappable =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

// In the order of ImageFormat.
constexpr VkFormat kFormats[] = {VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32_UINT,
                                 VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT,
                                 VK_FORMAT_R8G8B8A8_SINT};

void Check(VkResult result, const char* action) {
  if (result == VK_SUCCESS) return;
  throw std::runtime_error(std::string("cannot ") + action + ": VkResult " +
                           std::to_string(result));
}

template <typename Items>
uint32_t Count(const Items& items) {
  return static_cast<uint32_t>(items.size());
}

uint32_t Bytes(const Words& words) { return Count(words) * sizeof(uint32_t); }

VkDescriptorType DescriptorType(const Binding& binding) {
  return binding.kind == BufferKind::kUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                              : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

// Vulkan numbers the bits of the older graphics stages as SPIR-V numbers their execution models.
VkShaderStageFlagBits StageBit(SpvExecutionModel model) {
  if (model == SpvExecutionModelTaskEXT) return VK_SHADER_STAGE_TASK_BIT_EXT;
  if (model == SpvExecutionModelMeshEXT) return VK_SHADER_STAGE_MESH_BIT_EXT;
  return static_cast<VkShaderStageFlagBits>(1 << model);
}

uint32_t LevelsOf(const Image& image) { return image.is_sampled ? kSampledLevels : 1; }

// Where each level lies in the image's buffer.
std::vector<VkBufferImageCopy> RegionsOf(const Image& image, uint32_t width) {
  std::vector<VkBufferImageCopy> regions;
  VkDeviceSize offset = 0;
  for (uint32_t level = 0; level < LevelsOf(image); level++) {
    const VkExtent3D extent = {width >> level, image.height >> level, 1};
    regions.push_back({.bufferOffset = offset,
                       .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                       .imageExtent = extent});
    offset += 4 * sizeof(uint32_t) * extent.width * extent.height;
  }
  return regions;
}

uint32_t FindQueueFamily(VkPhysicalDevice physical) {
  constexpr VkQueueFlags kWanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  VkQueueFamilyProperties families[16];
  uint32_t count = std::size(families);
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  for (uint32_t i = 0; i < count; i++) {
    if ((families[i].queueFlags & kWanted) == kWanted) return i;
  }
  throw std::runtime_error("the device has no queue for both graphics and compute");
}

VkPhysicalDevice FindPhysicalDevice() {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  Check(vkCreateInstance(&info, nullptr, &instance), "load the Vulkan driver");
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  uint32_t count = 1;
  if (vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0) {
    throw std::runtime_error("the Vulkan driver has no device");
  }
  return physical;
}

VkDevice CreateDevice(VkPhysicalDevice physical, uint32_t family) {
  VkPhysicalDeviceMeshShaderFeaturesEXT mesh = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
  VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                          &mesh};
  VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                          &v13};
  VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                          &v12};
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  features.features.robustBufferAccess = VK_FALSE;  // Programs stay in bounds.
  const char* const extension = VK_EXT_MESH_SHADER_EXTENSION_NAME;
  if (!mesh.meshShader) v13.pNext = nullptr;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &features,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = mesh.meshShader,
                                   .ppEnabledExtensionNames = &extension};
  VkDevice device = VK_NULL_HANDLE;
  Check(vkCreateDevice(physical, &info, nullptr, &device), "create the device");
  return device;
}

VkCommandBuffer CreateCommandBuffer(VkDevice device, uint32_t family) {
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                        .queueFamilyIndex = family};
  VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                      .commandBufferCount = 1};
  Check(vkCreateCommandPool(device, &pool, nullptr, &info.commandPool), "create a command pool");
  VkCommandBuffer commands = VK_NULL_HANDLE;
  Check(vkAllocateCommandBuffers(device, &info, &commands), "allocate a command buffer");
  return commands;
}

// One run, and the owner of every object made for it.
class Execution {
 public:
  Execution(const Device& device, const Job& job)
      : device_(device),
        commands_(device.commands),
        job_(job),
        area_{{0, 0}, {TargetSide(job.stage), TargetSide(job.stage)}} {}
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution() {
    std::for_each(cleanups_.rbegin(), cleanups_.rend(), [](auto& cleanup) { cleanup(); });
  }

  std::vector<Words> Run(const Words& module) {
    for (const Words& contents : job_.buffers) AddBuffer(contents);
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    Check(vkBeginCommandBuffer(commands_, &begin), "begin commands");
    for (const Image& image : job_.images) AddImage(image);
    if (job_.stage == Stage::kCompute) {
      Dispatch(module);
    } else {
      Draw(module);
    }
    for (size_t i = 0; i < pictures_.size(); i++) {
      const std::optional<uint32_t> buffer = job_.images[i].buffer;
      if (buffer) ReadBack(pictures_[i], buffers_[*buffer].handle);
    }
    Submit();
    std::vector<Words> results;
    results.reserve(buffers_.size());
    for (const Buffer& buffer : buffers_) results.emplace_back(buffer.data, buffer.end);
    return results;
  }

 private:
  struct Buffer {
    VkBuffer handle;
    uint32_t* data;
    uint32_t* end;
  };

  struct Picture {
    VkImage handle;
    VkImageView view;
    std::vector<VkBufferImageCopy> regions;
  };

  struct Descriptor {
    uint32_t number;
    VkDescriptorType type;
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
  };

  template <typename Info, typename Handle>
  using Creator = VkResult (*)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*);
  template <typename Handle>
  using Destroyer = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <typename Handle>
  Handle Own(Handle handle, Destroyer<Handle> destroy) {
    cleanups_.emplace_back([=, device = device_.handle] { destroy(device, handle, nullptr); });
    return handle;
  }

  template <typename Info, typename Handle>
  Handle Make(Creator<Info, Handle> create, Destroyer<Handle> destroy, const Info& info) {
    Handle handle = VK_NULL_HANDLE;
    Check(create(device_.handle, &info, nullptr, &handle), "create an object");
    return Own(handle, destroy);
  }

  VkDeviceMemory Allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
    for (uint32_t i = 0; i < device_.memory.memoryTypeCount; i++) {
      const bool allowed = (needs.memoryTypeBits >> i & 1) != 0;
      if (!allowed || (device_.memory.memoryTypes[i].propertyFlags & flags) != flags) continue;
      return Make(vkAllocateMemory, vkFreeMemory,
                  {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, i});
    }
    throw std::runtime_error("the device has no suitable memory");
  }

  VkBuffer AddBuffer(const Words& contents) {
    VkBuffer buffer =
        Make(vkCreateBuffer, vkDestroyBuffer,
             {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
              .size = Bytes(contents),
              .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                       VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_.handle, buffer, &needs);
    VkDeviceMemory memory = Allocate(needs, kMappable);
    Check(vkBindBufferMemory(device_.handle, buffer, memory, 0), "bind a buffer");
    void* mapped = nullptr;
    Check(vkMapMemory(device_.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
    auto* data = static_cast<uint32_t*>(mapped);
    buffers_.push_back({buffer, data, std::copy(contents.begin(), contents.end(), data)});
    return buffer;
  }

  std::vector<Descriptor> ListDescriptors() {
    std::vector<Descriptor> descriptors;
    for (const Binding& b : job_.bindings) {
      descriptors.push_back(
          {b.number, DescriptorType(b), {buffers_.at(b.buffer).handle, 0, VK_WHOLE_SIZE}});
    }
    for (size_t i = 0; i < pictures_.size(); i++) {
      const Image& image = job_.images[i];
      descriptors.push_back(
          {image.number,
           image.is_sampled ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
           {},
           {VK_NULL_HANDLE, pictures_[i].view, VK_IMAGE_LAYOUT_GENERAL}});
      if (!image.is_sampled) continue;
      VkSampler sampler =
          Make(vkCreateSampler, vkDestroySampler,
               {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = VK_LOD_CLAMP_NONE});
      descriptors.push_back({image.number + 1, VK_DESCRIPTOR_TYPE_SAMPLER, {}, {sampler}});
    }
    return descriptors;
  }

  VkDescriptorSetLayout MakeSetLayout(const std::vector<Descriptor>& descriptors) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    bindings.reserve(descriptors.size());
    for (const Descriptor& descriptor : descriptors) {
      if (bindings.empty() || bindings.back().binding != descriptor.number) {
        bindings.push_back({descriptor.number, descriptor.type, 0, VK_SHADER_STAGE_ALL});
      }
      bindings.back().descriptorCount++;
    }
    return Make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                 .bindingCount = Count(bindings),
                 .pBindings = bindings.data()});
  }

  VkDescriptorSet MakeSet(VkDescriptorSetLayout layout,
                          const std::vector<Descriptor>& descriptors) {
    // A pool cannot be empty.
    std::vector<VkDescriptorPoolSize> sizes = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
    for (const Descriptor& descriptor : descriptors) sizes.push_back({descriptor.type, 1});
    VkDescriptorPool pool = Make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = 1,
                                  .poolSizeCount = Count(sizes),
                                  .pPoolSizes = sizes.data()});
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              nullptr, pool, 1, &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    Check(vkAllocateDescriptorSets(device_.handle, &info, &set), "allocate descriptors");
    std::map<uint32_t, uint32_t> elements;
    for (const Descriptor& descriptor : descriptors) {
      const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                          .dstSet = set,
                                          .dstBinding = descriptor.number,
                                          .dstArrayElement = elements[descriptor.number]++,
                                          .descriptorCount = 1,
                                          .descriptorType = descriptor.type,
                                          .pImageInfo = &descriptor.image,
                                          .pBufferInfo = &descriptor.buffer};
      vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
    }
    return set;
  }

  VkPipelineLayout BindResources(VkPipelineBindPoint point) {
    const std::vector<Descriptor> descriptors = ListDescriptors();
    VkDescriptorSetLayout set_layout = MakeSetLayout(descriptors);
    const VkPushConstantRange push = {VK_SHADER_STAGE_ALL, 0, Bytes(job_.push_constants)};
    VkPipelineLayout layout = Make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                    .setLayoutCount = 1,
                                    .pSetLayouts = &set_layout,
                                    .pushConstantRangeCount = push.size == 0 ? 0U : 1U,
                                    .pPushConstantRanges = &push});
    VkDescriptorSet set = MakeSet(set_layout, descriptors);
    vkCmdBindDescriptorSets(commands_, point, layout, 0, 1, &set, 0, nullptr);
    if (push.size != 0) {
      vkCmdPushConstants(commands_, layout, push.stageFlags, 0, push.size,
                         job_.push_constants.data());
    }
    return layout;
  }

  const VkSpecializationInfo* Specialization() {
    for (const SpecValue& value : job_.spec_values) {
      spec_entries_.push_back({value.id, Bytes(spec_data_), sizeof value.bits});
      spec_data_.push_back(value.bits);
    }
    spec_ = {Count(spec_entries_), spec_entries_.data(), Bytes(spec_data_), spec_data_.data()};
    return &spec_;
  }

  VkPipelineShaderStageCreateInfo MakeStage(VkShaderStageFlagBits stage, const Words& module,
                                            const VkSpecializationInfo* specialization) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = Make(vkCreateShaderModule, vkDestroyShaderModule,
                           {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                            .codeSize = Bytes(module),
                            .pCode = module.data()}),
            .pName = "main",
            .pSpecializationInfo = specialization};
  }

  void Dispatch(const Words& module) {
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = MakeStage(VK_SHADER_STAGE_COMPUTE_BIT, module, Specialization()),
        .layout = BindResources(VK_PIPELINE_BIND_POINT_COMPUTE)};
    VkPipeline pipeline = VK_NULL_HANDLE;
    Check(vkCreateComputePipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shader");
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, Own(pipeline, vkDestroyPipeline));
    vkCmdDispatch(commands_, kGroups, 1, 1);
  }

  std::vector<FixedShader> OtherStages() const {
    std::vector<FixedShader> shaders;
    shaders.reserve(job_.earlier_stages.size());
    for (const Words& module : job_.earlier_stages)
      shaders.push_back({EntryPoints(module).at(0).model, module});
    return shaders.empty() ? device_.fixed_shaders.at(job_.stage) : shaders;
  }

  bool HasStage(SpvExecutionModel model) const {
    const std::vector<FixedShader> others = OtherStages();
    return ModelOf(job_.stage) == model ||
           std::any_of(others.begin(), others.end(), [&](auto& s) { return s.model == model; });
  }

  VkPipeline MakeGraphicsPipeline(const Words& module) {
    std::vector<VkPipelineShaderStageCreateInfo> stages = {
        MakeStage(StageBit(ModelOf(job_.stage)), module, Specialization())};
    for (const FixedShader& fixed : OtherStages()) {
      stages.push_back(MakeStage(StageBit(fixed.model), fixed.module, nullptr));
    }
    const bool has_patches = HasStage(SpvExecutionModelTessellationControl);
    const VkPipelineTessellationStateCreateInfo patches = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints = 3};
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology =
            has_patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport = {0, 0, kViewportSide, kViewportSide, 0, 1};
    const VkPipelineViewportStateCreateInfo view = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &area_};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState attachment = {.colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment};
    const VkPipelineRenderingCreateInfo rendering = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1, &kTargetFormat};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = Count(stages),
        .pStages = stages.data(),
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pTessellationState = &patches,
        .pViewportState = &view,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pColorBlendState = &blend,
        .layout = BindResources(VK_PIPELINE_BIND_POINT_GRAPHICS)};
    VkPipeline pipeline = VK_NULL_HANDLE;
    Check(vkCreateGraphicsPipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shader");
    return Own(pipeline, vkDestroyPipeline);
  }

  Picture MakePicture(const Image& shape, uint32_t width, VkImageUsageFlags usage) {
    const VkFormat format = kFormats[static_cast<int>(shape.format)];
    VkImage image =
        Make(vkCreateImage, vkDestroyImage,
             {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
              .imageType = VK_IMAGE_TYPE_2D,
              .format = format,
              .extent = {width, shape.height, 1},
              .mipLevels = LevelsOf(shape),
              .arrayLayers = 1,
              .samples = VK_SAMPLE_COUNT_1_BIT,
              .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device_.handle, image, &needs);
    Check(vkBindImageMemory(device_.handle, image, Allocate(needs, 0), 0), "bind an image");
    const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, LevelsOf(shape), 0, 1};
    const VkImageMemoryBarrier layout = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                         .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .image = image,
                                         .subresourceRange = whole};
    vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &layout);
    return {image,
            Make(vkCreateImageView, vkDestroyImageView,
                 {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                  .image = image,
                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                  .format = format,
                  .subresourceRange = whole}),
            RegionsOf(shape, width)};
  }

  void AddImage(const Image& image) {
    const Picture& picture = pictures_.emplace_back(
        MakePicture(image, kImageWidth,
                    image.is_sampled ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_STORAGE_BIT));
    if (!image.buffer) return;
    vkCmdCopyBufferToImage(commands_, buffers_.at(*image.buffer).handle, picture.handle,
                           VK_IMAGE_LAYOUT_GENERAL, Count(picture.regions), picture.regions.data());
    ShowWritesTo(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  }

  void ReadBack(const Picture& picture, VkBuffer buffer) {
    ShowWritesTo(VK_PIPELINE_STAGE_TRANSFER_BIT);
    vkCmdCopyImageToBuffer(commands_, picture.handle, VK_IMAGE_LAYOUT_GENERAL, buffer,
                           Count(picture.regions), picture.regions.data());
  }

  void BeginRendering(VkImageView target) {
    VkRenderingAttachmentInfo colour = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    colour.imageView = target;
    std::fill_n(colour.clearValue.color.uint32, 4, kClearColour);
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = area_,
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &colour};
    vkCmdBeginRendering(commands_, &info);
  }

  void DrawMesh() {
    const auto draw = reinterpret_cast<PFN_vkCmdDrawMeshTasksEXT>(
        vkGetDeviceProcAddr(device_.handle, "vkCmdDrawMeshTasksEXT"));
    if (draw == nullptr) throw std::runtime_error("the device has no mesh shaders");
    draw(commands_, 1, 1, 1);
  }

  void Draw(const Words& module) {
    const uint32_t side = area_.extent.width;
    const Picture target =
        MakePicture({0, ImageFormat::kRgba32ui, side}, side, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, MakeGraphicsPipeline(module));
    BeginRendering(target.view);
    if (HasStage(SpvExecutionModelMeshEXT)) {
      DrawMesh();
    } else {
      vkCmdDraw(commands_, DrawsPoints(job_.stage) ? 3 * kPrimitives : 3, 1, 0, 0);
    }
    vkCmdEndRendering(commands_);
    ReadBack(target, AddBuffer(Words(size_t{4} * side * side)));
  }

  void ShowWritesTo(VkPipelineStageFlags reader) {
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                     VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, reader, 0, 1, &barrier, 0,
                         nullptr, 0, nullptr);
  }

  void Submit() {
    ShowWritesTo(VK_PIPELINE_STAGE_HOST_BIT);
    Check(vkEndCommandBuffer(commands_), "record commands");
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands_};
    Check(vkQueueSubmit(device_.queue, 1, &info, VK_NULL_HANDLE), "submit commands");
    Check(vkQueueWaitIdle(device_.queue), "finish the run");
  }

  const Device& device_;
  VkCommandBuffer commands_;
  const Job& job_;
  const VkRect2D area_;
  std::vector<Buffer> buffers_;
  std::vector<Picture> pictures_;  // One for each of the job's images.
  std::vector<VkSpecializationMapEntry> spec_entries_;
  Words spec_data_;
  VkSpecializationInfo spec_ = {};
  std::vector<std::function<void()>> cleanups_;
};

}  // namespace

Device OpenDevice() {
  VkPhysicalDevice physical = FindPhysicalDevice();
  const uint32_t family = FindQueueFamily(physical);
  Device device;
  device.handle = CreateDevice(physical, family);
  device.commands = CreateCommandBuffer(device.handle, family);
  vkGetDeviceQueue(device.handle, family, 0, &device.queue);
  vkGetPhysicalDeviceMemoryProperties(physical, &device.memory);
  return device;
}

std::vector<Words> Execute(Device& device, const Words& module, const Job& job) {
  if (job.stage != Stage::kCompute && device.fixed_shaders.count(job.stage) == 0) {
    device.fixed_shaders[job.stage] = CompileFixedShaders(job.stage);
  }
  return Execution(device, job).Run(module);
}

}  // namespace oracle
