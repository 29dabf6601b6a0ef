// The optimised module goes first, because the original is needed only when something goes wrong.
#include "tests/corpus/consumers.h"

#include <algorithm>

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

Consumed CheckEntryPoint(const Target& target, const Words& original, const Words& optimised,
                         const oracle::EntryPoint& entry) {
  const std::string lost = oracle::LostLanguage(original, optimised, entry);
  if (!lost.empty()) return {Reach::kNone, lost};

  std::string reason;
  const oracle::Compiled after = oracle::ThroughGlsl(optimised, entry);
  if (!after.module.empty() && Compare(target, original, after.module, &reason) == Verdict::kSame) {
    return {Reach::kCompared};
  }
  // The round trip changes some modules whether or not they are optimised, so compare two of them.
  const oracle::Compiled before = oracle::ThroughGlsl(original, entry);
  if (before.module.empty()) return {};
  if (after.module.empty()) return {Reach::kNone, after.log};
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
  if (!naga.Refusal(original).empty()) return {};
  return {Reach::kNone, "naga refuses the output: " + refusal};
}

}  // namespace corpus
