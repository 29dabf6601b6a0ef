// What a module is run on, and what a run gives back. Nothing here depends on Vulkan.
#ifndef TESTS_ORACLE_JOB_H_
#define TESTS_ORACLE_JOB_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace oracle {

using Words = std::vector<uint32_t>;

enum class Stage : uint32_t { kCompute, kFragment, kGeometry, kTessControl, kTessEvaluation };

// A compute job dispatches kGroups workgroups. Any other draws on a square RGBA32_UINT target that
// is cleared to kClearColour, as draw.h describes.
constexpr uint32_t kGroups = 8;
constexpr uint32_t kTargetSide = 8;
constexpr uint32_t kClearColour = 0xc1ea4ed0;

// WebGPU must know which storage buffers a shader declares `readonly`.
enum class BufferKind : uint32_t { kUniform, kStorage, kReadOnly };

// A binding of descriptor set 0. Several may name one buffer. Neighbours with one number are the
// elements of an array.
struct Binding {
  uint32_t number;
  uint32_t buffer;
  BufferKind kind;
};

enum class ImageFormat : uint32_t { kRgba32ui, kR32ui, kRgba8, kRgba16f, kRgba8i };

constexpr uint32_t kImageWidth = 8;
constexpr uint32_t kSampledLevels = 4;

// A 2D image of descriptor set 0. A sampled one is square, has kSampledLevels levels of kRgba32ui,
// and is followed by a binding with a sampler that takes the nearest texel and level.
struct Image {
  uint32_t number;
  ImageFormat format;
  uint32_t height;
  // Holds the texels, level by level, before and after the run. Without one they begin undefined.
  std::optional<uint32_t> buffer = {};
  bool is_sampled = false;
};

struct SpecValue {
  uint32_t id;
  uint32_t bits;
};

struct Job {
  Stage stage = Stage::kCompute;
  std::vector<Words> buffers = {};
  std::vector<Binding> bindings = {};
  Words push_constants = {};
  std::vector<SpecValue> spec_values = {};
  std::vector<Image> images = {};
  bool only_validate = false;  // Through naga, stop as soon as it has accepted the module.
  // For a fragment job, the stages that draw its triangle, in place of the fixed vertex shader.
  std::vector<Words> earlier_stages = {};
};

struct Outcome {
  std::string error;           // Empty when the module ran.
  std::vector<Words> buffers;  // The job's buffers afterwards, then the target of a draw.
};

}  // namespace oracle

#endif  // TESTS_ORACLE_JOB_H_
