// Declares what a program reads and writes, and fills it with values to match.
#include "tests/oracle/generator/interface.h"

#include <algorithm>
#include <limits>

#include "tests/oracle/generator/constants.h"
#include "tests/oracle/generator/stages.h"

namespace oracle {
namespace {

constexpr int kInvocations = 64;
enum Buffer { kUniforms, kLanes, kHashes };

// Layouts, a letter a word: an integer or a float.
constexpr std::string_view kUniformsLayout = "iiiiiiiiiiiiffffffffffffffff";
constexpr std::string_view kTotalsLayout = "iiii";
constexpr std::string_view kLaneLayout = "iiiiiiiiiiiiffff";

constexpr char kBlocks[] = R"(struct Lane { uvec4 m0; ivec4 m1; uint m2[4]; vec4 m3; };
layout(binding = 0) uniform Uniforms { ivec4 i[2]; uvec4 u; vec4 f; layout(row_major) mat3 m; } uniforms;
layout(binding = 1, std430) buffer Lanes { uint totals[4]; Lane of[]; } lanes;
layout(binding = 2, std430) buffer Alias { uint words[]; } alias;
layout(binding = 3, std430) buffer Hashes { uint of[]; } hashes;
layout(push_constant) uniform Pushed { int i; uint u; float f; float infinity; float nan; } pushed;
)";

// Short loops index these with values below 16, to which they may add the invocation's number.
constexpr char kTables[] =
    R"(layout(binding = 4, std430) readonly buffer Table { uint of[]; } table;
layout(binding = 5) uniform Rows { uvec4 of[16]; } rows;
)";

constexpr char kStorageImages[] = R"(layout(binding = 4, rgba32ui) uniform uimage2D texels;
layout(binding = 5, r32ui) uniform uimage2D words;
layout(binding = 6, rgba8) uniform image2D unorms;
layout(binding = 7, rgba16f) uniform image2D shorts;
layout(binding = 8, rgba8i) uniform iimage2D bytes;
#define TEXEL ivec2(ID % 8u, ID / 8u)
)";

constexpr char kSampledImage[] = R"(layout(binding = 9) uniform utexture2D picture;
layout(binding = 10) uniform sampler nearest;
#define PICTURE usampler2D(picture, nearest)
)";

void Fill(State& state, std::string_view layout, Words& words) {
  for (const char kind : layout) {
    words.push_back(kind == 'f' ? FloatBits(RandomFloat(state, kFloat))
                                : RandomInteger(state.random, 32));
  }
}

Job MakeJob(State& state) {
  Job job;
  job.stage = state.stage;
  job.buffers = {{}, {}, Words(kInvocations)};
  Fill(state, kUniformsLayout, job.buffers[kUniforms]);
  Fill(state, kTotalsLayout, job.buffers[kLanes]);
  for (int i = 0; i < kInvocations; i++) Fill(state, kLaneLayout, job.buffers[kLanes]);
  job.bindings = {{0, kUniforms, BufferKind::kUniform},
                  {1, kLanes, BufferKind::kStorage},
                  {2, kLanes, BufferKind::kStorage},
                  {3, kHashes, BufferKind::kStorage}};
  Fill(state, "iif", job.push_constants);
  job.push_constants.push_back(FloatBits(std::numeric_limits<double>::infinity()));
  job.push_constants.push_back(0x7fc00000);
  return job;
}

void WriteTables(State& state, Job& job) {
  state.text += kTables;
  for (const BufferKind kind : {BufferKind::kReadOnly, BufferKind::kUniform}) {
    job.bindings.push_back({static_cast<uint32_t>(job.bindings.size()),
                            static_cast<uint32_t>(job.buffers.size()), kind});
    for (uint32_t& word : job.buffers.emplace_back(kInvocations + 16)) word = state.random.Next();
  }
}

uint32_t AddRandomBuffer(State& state, Job& job, size_t size) {
  for (uint32_t& word : job.buffers.emplace_back(size)) word = state.random.Next();
  return job.buffers.size() - 1;
}

// Programs read the narrow formats only where they have just written.
void WriteImages(State& state, Job& job) {
  if ((state.features & kImages) != 0) {
    state.text += kStorageImages;
    job.images = {{4, ImageFormat::kRgba32ui, 8, AddRandomBuffer(state, job, size_t{4} * 8 * 8)},
                  {5, ImageFormat::kR32ui, 9, AddRandomBuffer(state, job, size_t{8} * 9)},
                  {6, ImageFormat::kRgba8, 8},
                  {7, ImageFormat::kRgba16f, 8},
                  {8, ImageFormat::kRgba8i, 8}};
  }
  if ((state.features & kSampling) != 0) {
    constexpr size_t kTexels = 64 + 16 + 4 + 1;
    state.text += kSampledImage;
    job.images.push_back(
        {9, ImageFormat::kRgba32ui, 8, AddRandomBuffer(state, job, 4 * kTexels), true});
  }
}

// The job gives most of them another value than their default.
void WriteSpecConstants(State& state, Job& job) {
  Random& random = state.random;
  // glslang changes a spec constant's width with OpUConvert, which needs SPIR-V 1.4.
  const bool can_convert =
      state.vulkan_minor >= 2 || std::all_of(state.scalars.begin(), state.scalars.end(),
                                             [](const Scalar* each) { return each->bits == 32; });
  uint32_t id = 0;
  const auto declare = [&](const Type* type, const std::string& name, const std::string& initial,
                           uint32_t bits) {
    state.Line(Cat({"layout(constant_id = ", std::to_string(id), ") const ", type->name, " ", name,
                    " = ", initial, ";"}));
    if (!type->Is(kInts) || can_convert) state.variables.push_back({name, type, false, 2});
    if (random.Percent(70)) job.spec_values.push_back({id, bits});
    id++;
  };
  for (const Scalar* scalar : {&kInt, &kUint, &kFloat, &kBool}) {
    const Type* type = state.types.Basic(*scalar);
    Words bits;
    Fill(state, scalar == &kFloat ? "f" : "i", bits);
    declare(type, Cat({"spec_", type->name}), Constant(state, type),
            scalar == &kBool ? bits[0] & 1 : bits[0]);
  }
  declare(state.types.Basic(kInt), "spec_trips", "2", random.Below(5));
}

void AddToScope(State& state) {
  Types& types = state.types;
  const Type* uint = types.Basic(kUint);
  const Type* ivec4 = types.Basic(kInt, 4);
  const Type* uvec4 = types.Basic(kUint, 4);
  const Type* vec4 = types.Basic(kFloat, 4);
  const Type* lane = types.Struct("Lane", {uvec4, ivec4, types.Array(uint, 4), vec4});
  if (!state.precise && state.random.Percent(20)) {
    state.palette.push_back(lane);
    state.variables.push_back({kLane, lane, true, 5});
  } else {
    for (int i = 0; i < lane->Count(); i++) {
      state.variables.push_back({Cat({kLane, ".m", std::to_string(i)}), lane->parts[i], true, 4});
    }
  }
  // naga cannot index a row-major matrix dynamically.
  const int matrix_weight = state.portable ? 0 : 2;
  state.variables.insert(state.variables.end(),
                         {{"uniforms.i", types.Array(ivec4, 2), false, 3},
                          {"uniforms.u", uvec4, false, 3},
                          {"uniforms.f", vec4, false, 3},
                          {"uniforms.m", types.Matrix(kFloat, 3, 3), false, matrix_weight},
                          {"pushed.i", types.Basic(kInt), false, 2},
                          {"pushed.u", uint, false, 2},
                          {"pushed.f", types.Basic(kFloat), false, 2},
                          {"ID", uint, false, 4},
                          {AliasOfLaneArray("1u"), uint, true, 2},
                          {AliasOfLaneArray("(hash & 3u)"), uint, true, 2}});
  AddStageInputsToScope(state);
}

}  // namespace

std::string AliasOfLaneArray(const std::string& index) {
  return "alias.words[ID * 16u + 12u + " + index + "]";
}

Job WriteInterface(State& state) {
  state.text += kBlocks;
  WriteStageInterface(state);
  Job job = MakeJob(state);
  if (state.portable) {
    WriteTables(state, job);
    // naga refuses OpSpecConstantOp, so the loops that would run to a spec constant get a plain
    // one.
    state.Line("const int spec_trips = 2;");
  } else {
    WriteSpecConstants(state, job);
  }
  WriteImages(state, job);
  AddToScope(state);
  return job;
}

void ClearZeroSigns(std::vector<Words>& buffers) {
  Words& words = buffers[kLanes];
  for (size_t i = kTotalsLayout.size(); i < words.size(); i++) {
    const bool is_float = kLaneLayout[(i - kTotalsLayout.size()) % kLaneLayout.size()] == 'f';
    if (is_float && words[i] == FloatBits(-0.0)) words[i] = 0;
  }
}

}  // namespace oracle
