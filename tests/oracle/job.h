// What a module is run on, and what a run gives back. Nothing here depends on Vulkan.
#ifndef TESTS_ORACLE_JOB_H_
#define TESTS_ORACLE_JOB_H_

#include <cstdint>
#include <string>
#include <vector>

namespace oracle {

using Words = std::vector<uint32_t>;

enum class Stage : uint32_t { kCompute, kFragment };

// A compute job dispatches kGroups workgroups. A fragment job covers a square RGBA32_UINT target,
// cleared to kClearColour, with a flat ivec4 input of (3, -5, 7, 11) at location 0.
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
  bool only_validate = false;  // Through naga, stop as soon as it has accepted the module.
};

struct Outcome {
  std::string error;           // Empty when the module ran.
  std::vector<Words> buffers;  // The job's buffers afterwards, then a fragment job's target.
};

}  // namespace oracle

#endif  // TESTS_ORACLE_JOB_H_
