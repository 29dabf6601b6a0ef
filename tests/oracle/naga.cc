// The WebGPU calls behind one dispatch. wgpu-native calls back before a request returns, or from
// wgpuDevicePoll.
#include "tests/oracle/naga.h"

#include <wgpu.h>

#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "tests/oracle/process.h"

namespace oracle {
namespace {

constexpr uint32_t kPushConstantBytes = 128;

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

template <typename Handle>
Owned<Handle> Own(Handle handle, void (*release)(Handle)) {
  return {handle, release};
}

uint32_t Bytes(const Words& words) { return words.size() * sizeof(uint32_t); }

WGPUAdapter FindAdapter() {
  const WGPUInstanceExtras extras = {{nullptr, static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                     WGPUInstanceBackend_Vulkan,
                                     WGPUInstanceFlag_DiscardHalLabels};
  const WGPUInstanceDescriptor descriptor = {&extras.chain};
  WGPUInstance instance = wgpuCreateInstance(&descriptor);
  std::vector<WGPUAdapter> adapters(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
  if (adapters.empty()) throw std::runtime_error("wgpu finds no Vulkan device");
  wgpuInstanceEnumerateAdapters(instance, nullptr, adapters.data());
  return adapters[0];
}

class Gpu {
 public:
  // The device gets every feature that the adapter has, as naga accepts more with each.
  Gpu() {
    WGPUAdapter adapter = FindAdapter();
    WGPUSupportedFeatures features = {};
    wgpuAdapterGetFeatures(adapter, &features);
    std::vector<WGPUFeatureName> wanted;
    for (size_t i = 0; i < features.featureCount; i++) {
      // wgpu lists ray queries, but refuses a device with them because they are experimental.
      if (features.features[i] != static_cast<WGPUFeatureName>(WGPUNativeFeature_RayQuery)) {
        wanted.push_back(features.features[i]);
      }
    }
    WGPUNativeLimits native = {{nullptr, static_cast<WGPUSType>(WGPUSType_NativeLimits)}};
    WGPULimits limits = {&native.chain};
    wgpuAdapterGetLimits(adapter, &limits);
    native = {native.chain, kPushConstantBytes, WGPU_LIMIT_U32_UNDEFINED};
    const WGPUDeviceDescriptor descriptor = {
        .requiredFeatureCount = wanted.size(),
        .requiredFeatures = wanted.data(),
        .requiredLimits = &limits,
        .uncapturedErrorCallbackInfo = {nullptr, OnError, this}};
    wgpuAdapterRequestDevice(adapter, &descriptor, {.callback = OnDevice, .userdata1 = this});
    ThrowAnyError();
    queue_ = wgpuDeviceGetQueue(device_);
  }
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  std::vector<Words> Run(const Words& module, const Job& job) {
    const WGPUShaderSourceSPIRV source = {{nullptr, WGPUSType_ShaderSourceSPIRV},
                                          static_cast<uint32_t>(module.size()),
                                          module.data()};
    const WGPUShaderModuleDescriptor descriptor = {&source.chain};
    const auto shader =
        Own(wgpuDeviceCreateShaderModule(device_, &descriptor), wgpuShaderModuleRelease);
    ThrowAnyError();
    if (job.only_validate) return {};
    if (job.stage != Stage::kCompute) throw std::runtime_error("only compute jobs run on wgpu");

    Buffers buffers;
    for (const Words& contents : job.buffers) {
      buffers.push_back(MakeBuffer(
          contents, WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc));
    }
    Dispatch(shader.get(), job, buffers);
    std::vector<Words> results = job.buffers;
    for (size_t i = 0; i < results.size(); i++) ReadBack(buffers[i].get(), results[i]);
    return results;
  }

 private:
  using Buffers = std::vector<Owned<WGPUBuffer>>;

  static void OnError(const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* gpu, void*) {
    std::string& error = static_cast<Gpu*>(gpu)->error_;
    if (error.empty()) error.assign(message.data, message.length);
  }

  static void OnDevice(WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message,
                       void* gpu, void*) {
    static_cast<Gpu*>(gpu)->device_ = device;
    if (device == nullptr) OnError(nullptr, WGPUErrorType_Unknown, message, gpu, nullptr);
  }

  // wgpu spreads a message over many indented lines, of which the last ones name the cause.
  void ThrowAnyError() {
    if (error_.empty()) return;
    const std::string lines = Join(Split(std::exchange(error_, ""), '\n'), " ");
    throw std::runtime_error("wgpu: " + Join(Split(lines, ' '), " "));
  }

  Owned<WGPUBuffer> MakeBuffer(const Words& contents, WGPUBufferUsage usage) {
    const WGPUBufferDescriptor descriptor = {.usage = usage | WGPUBufferUsage_CopyDst,
                                             .size = Bytes(contents)};
    auto buffer = Own(wgpuDeviceCreateBuffer(device_, &descriptor), wgpuBufferRelease);
    wgpuQueueWriteBuffer(queue_, buffer.get(), 0, contents.data(), Bytes(contents));
    return buffer;
  }

  Owned<WGPUBindGroupLayout> MakeGroupLayout(const Job& job) {
    constexpr WGPUBufferBindingType kTypes[] = {WGPUBufferBindingType_Uniform,
                                                WGPUBufferBindingType_Storage,
                                                WGPUBufferBindingType_ReadOnlyStorage};
    std::vector<WGPUBindGroupLayoutEntry> entries;
    entries.reserve(job.bindings.size());
    for (const Binding& binding : job.bindings) {
      entries.push_back({.binding = binding.number,
                         .visibility = WGPUShaderStage_Compute,
                         .buffer = {.type = kTypes[static_cast<size_t>(binding.kind)]}});
    }
    const WGPUBindGroupLayoutDescriptor descriptor = {.entryCount = entries.size(),
                                                      .entries = entries.data()};
    return Own(wgpuDeviceCreateBindGroupLayout(device_, &descriptor), wgpuBindGroupLayoutRelease);
  }

  Owned<WGPUBindGroup> MakeGroup(WGPUBindGroupLayout layout, const Job& job,
                                 const Buffers& buffers) {
    std::vector<WGPUBindGroupEntry> entries;
    entries.reserve(job.bindings.size());
    for (const Binding& binding : job.bindings) {
      entries.push_back({.binding = binding.number,
                         .buffer = buffers.at(binding.buffer).get(),
                         .size = WGPU_WHOLE_SIZE});
    }
    const WGPUBindGroupDescriptor descriptor = {
        .layout = layout, .entryCount = entries.size(), .entries = entries.data()};
    return Own(wgpuDeviceCreateBindGroup(device_, &descriptor), wgpuBindGroupRelease);
  }

  Owned<WGPUComputePipeline> MakePipeline(WGPUShaderModule shader, WGPUBindGroupLayout group,
                                          const Job& job) {
    const WGPUPushConstantRange push = {WGPUShaderStage_Compute, 0, Bytes(job.push_constants)};
    const WGPUPipelineLayoutExtras extras = {
        {nullptr, static_cast<WGPUSType>(WGPUSType_PipelineLayoutExtras)},
        push.end == 0 ? 0U : 1U,
        &push};
    const WGPUPipelineLayoutDescriptor resources = {&extras.chain, {}, 1, &group};
    const auto layout =
        Own(wgpuDeviceCreatePipelineLayout(device_, &resources), wgpuPipelineLayoutRelease);
    const WGPUComputePipelineDescriptor descriptor = {
        .layout = layout.get(), .compute = {.module = shader, .entryPoint = {"main", WGPU_STRLEN}}};
    return Own(wgpuDeviceCreateComputePipeline(device_, &descriptor), wgpuComputePipelineRelease);
  }

  Owned<WGPUCommandEncoder> BeginCommands() {
    return Own(wgpuDeviceCreateCommandEncoder(device_, nullptr), wgpuCommandEncoderRelease);
  }

  // wgpu ends the process if it is asked to submit anything invalid.
  void Submit(WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    const auto owner = Own(commands, wgpuCommandBufferRelease);
    ThrowAnyError();
    wgpuQueueSubmit(queue_, 1, &commands);
  }

  void Dispatch(WGPUShaderModule shader, const Job& job, const Buffers& buffers) {
    const auto layout = MakeGroupLayout(job);
    const auto group = MakeGroup(layout.get(), job, buffers);
    const auto pipeline = MakePipeline(shader, layout.get(), job);
    ThrowAnyError();
    const auto encoder = BeginCommands();
    const auto pass = Own(wgpuCommandEncoderBeginComputePass(encoder.get(), nullptr),
                          wgpuComputePassEncoderRelease);
    wgpuComputePassEncoderSetPipeline(pass.get(), pipeline.get());
    wgpuComputePassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
    if (!job.push_constants.empty()) {
      wgpuComputePassEncoderSetPushConstants(pass.get(), 0, Bytes(job.push_constants),
                                             job.push_constants.data());
    }
    wgpuComputePassEncoderDispatchWorkgroups(pass.get(), kGroups, 1, 1);
    wgpuComputePassEncoderEnd(pass.get());
    Submit(encoder.get());
  }

  void ReadBack(WGPUBuffer buffer, Words& words) {
    const auto copy = MakeBuffer(words, WGPUBufferUsage_MapRead);
    const auto encoder = BeginCommands();
    wgpuCommandEncoderCopyBufferToBuffer(encoder.get(), buffer, 0, copy.get(), 0, Bytes(words));
    Submit(encoder.get());
    wgpuBufferMapAsync(copy.get(), WGPUMapMode_Read, 0, Bytes(words),
                       {.callback = [](WGPUMapAsyncStatus, WGPUStringView, void*, void*) {}});
    wgpuDevicePoll(device_, /*wait=*/1, nullptr);
    ThrowAnyError();
    const auto* mapped =
        static_cast<const uint32_t*>(wgpuBufferGetConstMappedRange(copy.get(), 0, Bytes(words)));
    words.assign(mapped, mapped + words.size());
  }

  WGPUDevice device_ = nullptr;
  WGPUQueue queue_ = nullptr;
  std::string error_;  // The first since it was last thrown.
};

}  // namespace

std::vector<Words> ExecuteThroughNaga(const Words& module, const Job& job) {
  static Gpu gpu;
  return gpu.Run(module, job);
}

}  // namespace oracle
