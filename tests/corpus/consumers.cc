// The optimised module goes first, because the original is needed only when something goes wrong.
#include "tests/corpus/consumers.h"

#include <spirv/unified1/spirv.h>

#include <algorithm>
#include <map>
#include <set>

#include "tests/corpus/product.h"
#include "tests/oracle/consumer.h"
#include "tests/oracle/cross.h"

namespace corpus {
namespace {

// What glslang writes may be newer SPIR-V than the original's environment takes, and may spell a
// block's offsets with the scalar layout.
Verdict Compare(const Target& target, const Words& a, const Words& b, std::string* reason) {
  Target relaxed = {"spv1.6", target.flags};
  relaxed.flags.emplace_back("--scalar-block-layout");
  return Product(relaxed).Compare(a, b, reason);
}

// Whether the module declares a forward pointer to a struct that is not a Block, as Slang
// does. Debian's SPIRV-Cross then gives the struct and its buffer_reference block one name,
// in any module that it has to go over twice. One value with two uses is enough for that.
bool HasAddressOfPlainStruct(const Words& module) {
  std::set<uint32_t> blocks, forward;
  for (size_t at = kHeaderWords; at < module.size(); at += module[at] >> 16) {
    const uint32_t opcode = module[at] & 0xFFFF;
    if (opcode == SpvOpDecorate && module[at + 2] == SpvDecorationBlock)
      blocks.insert(module[at + 1]);
    if (opcode == SpvOpTypeForwardPointer) forward.insert(module[at + 1]);
    if (opcode == SpvOpTypePointer && forward.count(module[at + 1]) &&
        !blocks.count(module[at + 3])) {
      return true;
    }
  }
  return false;
}

// naga has no right way to read a row-major matrix that is not square. It refuses a pointer to one,
// and in a load of the whole struct it silently takes the matrix for column-major.
bool HasOblongRowMajorMatrix(const Words& module) {
  std::set<std::pair<uint32_t, uint32_t>> row_major;
  std::map<uint32_t, uint32_t> lanes;
  std::set<uint32_t> oblong;
  for (size_t at = kHeaderWords; at < module.size(); at += module[at] >> 16) {
    const uint32_t* words = &module[at];
    const uint32_t opcode = words[0] & 0xFFFF;
    if (opcode == SpvOpMemberDecorate && words[3] == SpvDecorationRowMajor) {
      row_major.emplace(words[1], words[2]);
    }
    if (opcode == SpvOpTypeVector) lanes[words[1]] = words[3];
    if (opcode == SpvOpTypeMatrix && lanes[words[2]] != words[3]) oblong.insert(words[1]);
    for (uint32_t i = 0; opcode == SpvOpTypeStruct && i + 2 < words[0] >> 16; i++) {
      if (oblong.count(words[i + 2]) && row_major.count({words[1], i})) return true;
    }
  }
  return false;
}

// Vulkan's GLSL has only the upper origin, so the round trip changes the other in any module.
Words WithUpperOrigin(Words module) {
  for (size_t at = kHeaderWords; at < module.size(); at += module[at] >> 16) {
    if ((module[at] & 0xFFFF) == SpvOpExecutionMode &&
        module[at + 2] == SpvExecutionModeOriginLowerLeft) {
      module[at + 2] = SpvExecutionModeOriginUpperLeft;
    }
  }
  return module;
}

Consumed CheckEntryPoint(const Target& target, const Words& original, const Words& optimised,
                         const oracle::EntryPoint& entry) {
  const std::string lost = oracle::LostLanguage(original, optimised, entry);
  if (!lost.empty()) return {Reach::kNone, lost};

  std::string reason;
  const oracle::Compiled after = oracle::ThroughGlsl(optimised, entry);
  if (!after.module.empty() &&
      Compare(target, WithUpperOrigin(original), after.module, &reason) == Verdict::kSame) {
    return {Reach::kCompared};
  }
  // The round trip changes some modules whether or not they are optimised, so compare two of them.
  const oracle::Compiled before = oracle::ThroughGlsl(original, entry);
  if (before.module.empty()) return {};
  if (after.module.empty()) {
    return HasAddressOfPlainStruct(original) ? Consumed{} : Consumed{Reach::kNone, after.log};
  }
  switch (Compare(target, before.module, after.module, &reason)) {
    case Verdict::kSame:
      return {Reach::kCompared};
    case Verdict::kDifferent:
      return {Reach::kNone, "the GLSL from spirv-cross computes something else: " + reason};
    default:
      return {Reach::kAccepted};
  }
}

}  // namespace

Consumed CheckThroughCross(const Target& target, const Words& original, const Words& optimised) {
  Reach reach = Reach::kNone;
  for (const oracle::EntryPoint& entry : oracle::EntryPoints(original)) {
    Consumed consumed = CheckEntryPoint(target, original, optimised, entry);
    if (!consumed.problem.empty()) return consumed;
    reach = std::max(reach, consumed.reach);
  }
  return {reach};
}

Consumed CheckThroughNaga(const Words& original, const Words& optimised) {
  static oracle::NagaValidator naga;
  const std::string refusal = naga.Refusal(optimised);
  if (refusal.empty()) return {Reach::kAccepted};
  if (!naga.Refusal(original).empty() || HasOblongRowMajorMatrix(original)) return {};
  return {Reach::kNone, "naga refuses the output: " + refusal};
}

}  // namespace corpus
