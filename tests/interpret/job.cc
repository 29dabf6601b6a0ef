// Feeds the interpreter what tests/oracle/draw.h describes, and draws its outputs.
#include "tests/interpret/job.h"

#include <array>
#include <cstring>
#include <map>

#include "tests/interpret/pairs.h"
#include "tests/oracle/draw.h"
#include "tests/oracle/generator/constants.h"

namespace oracle {
namespace {

using Vector = std::array<uint32_t, 4>;

// A vertex, a pixel, or what a patch has besides its vertices.
struct Outputs {
  std::optional<Vector> colour;
  Vector position, tint, outer_levels;
};

struct Draw {
  Stage stage;
  std::map<std::pair<uint32_t, uint32_t>, Outputs> outputs;  // By invocation and element.
};

// The interpreter counts the patches of a control shader, and the invocations of the other stages.
uint32_t SizeOf(Stage stage) {
  if (stage == Stage::kCompute) return kGroups;
  if (stage == Stage::kFragment) return kTargetSide;
  return stage == Stage::kTessControl ? kPrimitives : 4 * kPrimitives;
}

std::optional<uint32_t> InputAt(Stage stage, place where) {
  const uint32_t index = where.invocation - 1;
  const uint32_t primitive = stage == Stage::kTessControl ? index : index / 4;
  if (where.kind == PLACE_LOCATION) {
    if (where.number == 1) return PatchInput(primitive, where.offset);
    return VertexInput(DrawsPoints(stage) ? primitive * 3 + where.element - 1 : 0, where.offset);
  }
  if (where.number == SpvBuiltInPrimitiveId) return primitive;
  if (where.number == SpvBuiltInInvocationId) return index % 4;
  if (where.number == SpvBuiltInTessCoord) return FloatBits(index % 4 >> where.offset & 1);
  return std::nullopt;
}

bool ReadInput(void* draw, place where, uint64_t* bits) {
  const std::optional<uint32_t> input = InputAt(static_cast<Draw*>(draw)->stage, where);
  *bits = input.value_or(0);
  return input.has_value();
}

void WriteOutput(void* draw, place where, uint64_t bits) {
  Outputs& outputs = static_cast<Draw*>(draw)->outputs[{where.invocation, where.element}];
  if (where.kind == PLACE_LOCATION && where.number == 0) {
    if (!outputs.colour) outputs.colour.emplace().fill(kClearColour);
    outputs.colour->at(where.offset) = bits;
  } else if (where.kind == PLACE_LOCATION) {
    outputs.tint.at(where.offset) = bits;
  } else if (where.kind == PLACE_BUILT_IN && where.number == SpvBuiltInPosition) {
    outputs.position.at(where.offset) = bits;
  } else if (where.kind == PLACE_BUILT_IN && where.number == SpvBuiltInTessLevelOuter) {
    outputs.outer_levels.at(where.offset) = bits;
  }
}

uint32_t PixelAt(const Vector& position, uint32_t side) {
  float xy[2];
  std::memcpy(xy, position.data(), sizeof xy);
  const auto step = [&](float at) { return static_cast<uint32_t>((at + 1.0) / 2 * side); };
  return step(xy[1]) * side + step(xy[0]);
}

Words Rasterise(const Draw& draw) {
  const uint32_t side = TargetSide(draw.stage);
  Words target(size_t{4} * side * side, kClearColour);
  for (const auto& [key, outputs] : draw.outputs) {
    if (!outputs.colour) continue;
    const auto [invocation, element] = key;
    size_t pixel = invocation - 1;
    Vector tint = {};
    if (draw.stage == Stage::kTessControl) {
      const Outputs& patch = draw.outputs.at({invocation, 0});
      if (patch.outer_levels[0] == 0) continue;
      pixel = pixel * 4 + element - 1;
      tint = patch.tint;
    } else if (DrawsPoints(draw.stage)) {
      pixel = PixelAt(outputs.position, side);
    }
    for (size_t i = 0; i < 4; i++) target.at(pixel * 4 + i) = (*outputs.colour)[i] ^ tint[i];
  }
  return target;
}

// The interpreter has four words for each texel, whatever the format.
size_t StrideOf(const Image& image) { return image.format == ImageFormat::kR32ui ? 4 : 1; }

Words TexelsOf(const Image& image, const Job& job) {
  Words texels(size_t{4} * kImageWidth * image.height);
  if (!image.buffer) return texels;
  const Words& given = job.buffers[*image.buffer];
  for (size_t i = 0; i * StrideOf(image) < texels.size(); i++) {
    texels[i * StrideOf(image)] = given[i];
  }
  return texels;
}

void CopyBack(const Image& image, const Words& texels, Job& job) {
  for (size_t i = 0; image.buffer && i * StrideOf(image) < texels.size(); i++) {
    job.buffers[*image.buffer][i] = texels[i * StrideOf(image)];
  }
}

std::vector<interpret_resource> ResourcesOf(Job& job, std::vector<Words>& texels) {
  std::vector<interpret_resource> resources;
  const auto give = [&](resource_kind kind, uint32_t number, Words& words) {
    resources.push_back(
        {kind, number, words.data(), static_cast<uint32_t>(words.size()), kImageWidth});
  };
  for (const Binding& b : job.bindings) give(RESOURCE_BUFFER, b.number, job.buffers[b.buffer]);
  for (size_t i = 0; i < texels.size(); i++) give(RESOURCE_IMAGE, job.images[i].number, texels[i]);
  give(RESOURCE_PUSH_CONSTANTS, 0, job.push_constants);
  for (SpecValue& s : job.spec_values) {
    resources.push_back({RESOURCE_SPEC_CONSTANT, s.id, &s.bits, 1, 0});
  }
  return resources;
}

}  // namespace

std::optional<Outcome> Interpret(const Words& module, Job job, uint32_t subgroup_size) {
  std::vector<Words> texels;
  texels.reserve(job.images.size());
  for (const Image& image : job.images) {
    if (image.is_sampled) return std::nullopt;
    texels.push_back(TexelsOf(image, job));
  }
  const std::vector<interpret_resource> resources = ResourcesOf(job, texels);
  Draw draw = {job.stage, {}};
  interpret_job run = {};
  run.resources = resources.data();
  run.resource_count = resources.size();
  run.size = SizeOf(job.stage);
  run.subgroup_size = subgroup_size;
  run.read_input = ReadInput;
  run.write_output = WriteOutput;
  run.data = &draw;
  GuardedHeap h;
  const ir_module* ir = pairs::Load(
      h, {reinterpret_cast<const char*>(module.data()), module.size() * sizeof module[0]});
  if (ir == nullptr) return Outcome{"The module is invalid.", {}};
  if (!interpret_run(ir, &run)) return Outcome{run.reason, {}};
  for (size_t i = 0; i < texels.size(); i++) CopyBack(job.images[i], texels[i], job);
  if (job.stage != Stage::kCompute) job.buffers.push_back(Rasterise(draw));
  return Outcome{"", job.buffers};
}

}  // namespace oracle
