// Every pattern gives the same result on any driver that has the same subgroup size, except that
// the level of detail of a sample is the driver's choice.
#include "tests/oracle/generator/features.h"

#include "tests/oracle/generator/expressions.h"
#include "tests/oracle/generator/statements.h"
#include "tests/oracle/process.h"

namespace oracle {
namespace {

// What a pattern may need of the place where it stands, besides the program's Feature bits.
enum Surroundings {
  kTogether = kFirstUnusedFeature,  // The whole workgroup, quad or patch gets here at once.
  kKnownCompany = kTogether << 1,   // It is defined which invocations get here together.
  kSharedMemory = kTogether << 2,
  kGeometryStage = kTogether << 3,
  kControlStage = kTogether << 4,
  kNoHelpers = kTogether << 5,
};

// A pattern is one line that defines the uint $r. It has these holes:
//   $u a uint    $i an int    $U a uvec4    $b a bool    $s and $t fresh names
//   $q a uint that helper invocations also know    [[a|b]] one of the alternatives
constexpr struct Pattern {
  int needs;
  int weight;
  const char* text;
} kPatterns[] = {
    // Each invocation has a texel of each storage image to itself.
    {kImages, 4, "uint $r = imageLoad(texels, TEXEL).[[x|y|z|w]];"},
    {kImages, 6,
     "uvec4 $t = imageLoad(texels, TEXEL); [[|if ($b) ]]imageStore(texels, TEXEL, $U); "
     "uint $r = $t.y * 3u + imageLoad(texels, TEXEL).[[y|w]];"},
    {kImages, 3,
     "imageStore(words, TEXEL, $U); uvec4 $t = imageLoad(words, TEXEL); "
     "uint $r = $t.x + $t.y + 5u * $t.w;"},
    {kImages | kNoHelpers, 6,
     "uint $t = imageLoad(words, TEXEL).x; "
     "uint $s = imageAtomic[[Add|And|Or|Xor|Min|Max|Exchange]](words, TEXEL, $u); "
     "uint $r = $t + [[3u * $s|1u]] + 7u * imageLoad(words, TEXEL).x;"},
    {kImages | kNoHelpers, 2,
     "uint $t = imageLoad(words, TEXEL).x; "
     "uint $r = imageAtomicCompSwap(words, TEXEL, $t + ($u & 1u), $u);"},
    // All invocations share the last row, whose texels each have one commutative operation.
    {kImages, 2,
     "uint $r = $u; imageAtomic[[Add(words, ivec2(0, 8)|Xor(words, ivec2(1, 8)|"
     "Min(words, ivec2(2, 8)]], $r);"},
    {kImages, 1, "ivec2 $t = imageSize([[texels|words]]); uint $r = uint($t.x * 16 + $t.y);"},
    {kImages | kNoHelpers, 2,
     "imageStore(unorms, TEXEL, (vec4($U & 511u) - 128.0) / 255.0); "
     "uvec4 $t = uvec4(imageLoad(unorms, TEXEL) * 255.0 + 0.5); "
     "uint $r = $t.x + 3u * $t.y + 5u * $t.z + 7u * $t.w;"},
    {kImages | kNoHelpers, 2,
     "imageStore(shorts, TEXEL, vec4($U & 1023u) * 0.25 - 64.0); "
     "ivec4 $t = ivec4(imageLoad(shorts, TEXEL) * 4.0); uint $r = uint($t.x + 3 * $t.w);"},
    {kImages | kNoHelpers, 2,
     "imageStore(bytes, TEXEL, ivec4($U) >> 24); ivec4 $t = imageLoad(bytes, TEXEL); "
     "uint $r = uint($t.y + 3 * $t.z);"},

    {kSampling, 5, "uint $r = texelFetch(PICTURE, ivec2($U.xy & 3u), $i & 1).[[x|w]];"},
    {kSampling, 5,
     "uint $r = textureLod(PICTURE, (vec2($U.xy & 7u) + 0.5) / 8.0, float($u & 3u)).[[x|z]];"},
    {kSampling, 2, "uint $r = textureGather(PICTURE, vec2($U.xy & 7u) / 8.0, [[0|2]]).[[x|y]];"},
    {kSampling, 1, "uint $r = uint(textureSize(PICTURE, $i & 3).x + textureQueryLevels(PICTURE));"},
    {kSampling | kDerivatives | kTogether, 30,
     "uint $r = texture(PICTURE, (vec2($q & 7u, $q & 3u) + 0.5) / 8.0[[|, -1.0]]).[[x|y]];"},

    // A driver chooses the row or column for a coarse derivative, so it gets a linear function.
    {kDerivatives | kTogether, 24,
     "uint $r = uint(int([[dFdxFine|dFdyFine|fwidthFine]](float($q & 255u))));"},
    {kDerivatives | kTogether, 12,
     "vec2 $t = vec2($q & 63u, $q & 15u); vec2 $s = dFdxFine($t) * 2.0 - dFdyFine($t.yx); "
     "uint $r = uint(int($s.x + 256.0 * $s.y));"},
    {kDerivatives | kTogether, 6, "uint $r = uint(int(dFdyFine(dFdxFine(float($q & 255u)))));"},
    {kDerivatives | kTogether, 10,
     "uint $r = uint(int([[dFdx|dFdy|fwidth|dFdxCoarse|dFdyCoarse|fwidthCoarse]]("
     "gl_FragCoord.x * float(pushed.u & 7u) - gl_FragCoord.y * 3.0)));"},
    {kDerivatives | kQuads | kTogether, 16,
     "uint $r = subgroupQuad[[SwapHorizontal($q)|SwapVertical($q)|SwapDiagonal($q)|"
     "Broadcast($q, 1u)|Broadcast($q, 2u)]];"},

    {kSubgroups | kKnownCompany, 16,
     "uint $r = uint(subgroup[[|Inclusive|Exclusive]][[Add|Mul|Min|Max|And|Or|Xor]]([[$u|$i]]));"},
    {kSubgroups | kKnownCompany, 4,
     "uvec2 $t = subgroup[[|Inclusive|Exclusive]][[Add|Min|Xor]]($U.xz); "
     "uint $r = $t.x * 3u + $t.y;"},
    {kSubgroups | kKnownCompany, 4,
     "uint $r = uint(int(subgroup[[Add|InclusiveAdd|ExclusiveAdd|Min|InclusiveMax]]("
     "float($u & 255u) - 100.0)));"},
    {kSubgroups | kKnownCompany, 4,
     "uint $r = subgroupClustered[[Add|Mul|Min|Max|And|Or|Xor]]($u, [[1u|2u|4u]]);"},
    {kSubgroups | kKnownCompany, 6,
     "uint $r = uint(subgroup[[Elect()|All($b)|Any($b)|AllEqual($b)|AllEqual($u & 1u)|And($b)|"
     "InclusiveOr($b)|ExclusiveXor($b)]]);"},
    {kSubgroups | kKnownCompany, 6,
     "uvec4 $t = subgroupBallot($b); uint $r = [[$t.x|subgroupBallotBitCount($t)|"
     "subgroupBallotInclusiveBitCount($t)|subgroupBallotExclusiveBitCount($t)|"
     "uint(subgroupInverseBallot($t))|uint(subgroupBallotBitExtract($t, $u & 3u))]];"},
    {kSubgroups | kKnownCompany, 2,
     "uint $r = subgroupBallotFind[[LSB|MSB]](subgroupBallot(true));"},
    {kSubgroups | kKnownCompany, 4, "uint $r = subgroupBroadcastFirst($u);"},
    // The same operation on the same value, in other company.
    {kSubgroups | kReconverges, 8,
     "uint $t = $u; uint $r = subgroupAdd($t); if ($b) { $r = $r * 3u + subgroupAdd($t); }"},
    {kSubgroups | kReconverges, 4,
     "uint $t = $u; uint $r = 0u; for (uint $s = $u & 3u; $s < 4u; $s++) { "
     "$r = $r * 3u + subgroup[[Add|Max]]($t); }"},
    {kSubgroups | kKnownCompany, 3,
     "uint $t = $u; uint $s = subgroupAdd($t); uint $r = 0u; if (subgroupElect()) { "
     "atomicAdd(lanes.totals[0], $s); $r = $s; }"},
    {kSubgroups, 2,
     "uint $r = [[gl_SubgroupInvocationID|gl_SubgroupSize|gl_SubgroupID|gl_NumSubgroups|"
     "gl_SubgroupEqMask.x|gl_SubgroupGeMask.x|gl_SubgroupGtMask.x|gl_SubgroupLeMask.x|"
     "gl_SubgroupLtMask.x]];"},
    // These read another invocation, which has to be active.
    {kSubgroups | kTogether, 10,
     "uint $r = subgroup[[Broadcast($u, 2u)|Shuffle($u, $u & 3u)|ShuffleXor($u, 1u)|"
     "ShuffleXor($u, 3u)|QuadSwapHorizontal($u)|QuadSwapVertical($u)|QuadSwapDiagonal($u)|"
     "QuadBroadcast($u, 3u)]];"},
    {kSubgroups | kTogether, 3,
     "uint $r = mix(0u, subgroupShuffle[[Up($u, 1u), gl_SubgroupInvocationID >= 1u|"
     "Down($u, 2u), gl_SubgroupInvocationID < 2u]]);"},

    {kAtomics | kNoHelpers, 4,
     "uint $t = lanes.of[ID].m2[1]; atomicStore(lanes.of[ID].m2[$u & 3u], $u, gl_ScopeDevice, "
     "gl_StorageSemanticsBuffer, gl_SemanticsRelease); uint $r = $t * 3u + lanes.of[ID].m2[1];"},
    {kAtomics | kNoHelpers, 4,
     "lanes.of[ID].m1.z = $i; uint $r = uint(atomicLoad(lanes.of[ID].m1[$u & 3u], gl_ScopeDevice, "
     "gl_StorageSemanticsBuffer, gl_SemanticsAcquire));"},
    {kAtomics | kNoHelpers, 4,
     "int $t = lanes.of[ID].m1.y; atomic[[Add|Min|Max|Exchange]](lanes.of[ID].m1.y, $i); "
     "uint $r = uint($t * 3 + lanes.of[ID].m1.y);"},
    {kAtomics | kNoHelpers, 2,
     "uint $t = lanes.of[ID].m2[2]; uint $r = atomicCompSwap(lanes.of[ID].m2[2], $t + ($u & 1u), "
     "$u); $r = $r * 3u + lanes.of[ID].m2[2];"},
    {kAtomics | kSharedMemory | kTogether, 14,
     "uint $t = $u; barrier(); atomic[[Add|And|Or|Xor|Min|Max]](tile[$t >> 4 & 7u], $t); "
     "barrier(); uint $r = tile[gl_LocalInvocationIndex];"},

    // What has medium precision here is exact in 16 bits, and what has high precision is not.
    {kPrecision, 8,
     "uint $r = $u; mediump float $t = float($r & 15u) * 0.25; "
     "mediump vec2 $s = vec2($t, 2.0) * $t - 1.5; "
     "$r = uint(int((float($r >> 17) + $s.x - $s.y) * 16.0));"},
    {kPrecision, 6,
     "uint $r = $u; mediump vec3 $t = vec3($r & 7u, $r >> 3 & 7u, $r >> 6 & 3u); "
     "mediump float $s = [[dot($t, $t.zxy)|max($t.x, $t.y) - $t.z|mix($t.x, $t.y, 0.25)|"
     "($t.x < $t.y ? $t.z : -$t.x)|floor($t.x * 0.5) + abs($t.y - 4.0)]]; "
     "$r = uint(int((float($r >> 15) + $s) * 4.0));"},
    {kPrecision, 4,
     "uint $r = $u; mediump float $t = float($r & 7u); "
     "for (uint $s = $r >> 4 & 3u; $s < 4u; $s++) { $t = $t * 2.0 - 0.5; } "
     "$r = uint(int((float($r >> 14) - $t) * 2.0));"},
    // The same product at both precisions. Only the rough size of the first is used.
    {kPrecision, 4,
     "uint $r = $u; highp float $t = float(($r & 127u) + 100u); mediump float $s = $t; "
     "$r = uint($s * $s > 5000.0) + uint($t * $t);"},
    {kPrecision, 4,
     "uint $r = $u; mediump int $t = int($r & 127u) - 64; mediump int $s = $t * $t - $t; "
     "$r = $r * uint($s);"},

    {kGeometryStage, 30,
     "uint $r = $u; if (emitted < 3u) { EMIT(uvec4(hash, $r, emitted, ID)); [[|EndPrimitive(); "
     "]]}"},
    // A store to an output before one vertex does not count for the next.
    {kGeometryStage, 8, "uint $r = $u; if (emitted < 2u) { EMIT(uvec4($r)); EMIT(uvec4($r)); }"},
    {kControlStage, 10,
     "uint $r = colours[gl_InvocationID].[[x|z]]; colours[gl_InvocationID].[[x|z]] = $u;"},
    {kControlStage | kTogether, 24,
     "colours[gl_InvocationID].z = $u; barrier(); "
     "uint $r = colours[(gl_InvocationID + [[1|2|3]]) & 3].z; barrier();"},
    {kControlStage | kTogether, 12,
     "uint $t = $u; if (gl_InvocationID == [[0|2]]) { tint.[[x|y]] = $t; } barrier(); "
     "uint $r = tint.x + 3u * tint.y; barrier();"},
};

int Available(const State& state) {
  const bool together = state.uniform && state.stays_in_main;
  return state.features | (together ? kTogether : 0) |
         (together || (state.features & kReconverges) != 0 ? kKnownCompany : 0) |
         ((state.features & kHelpers) == 0 ? kNoHelpers : 0) |
         (state.barriers ? kSharedMemory : 0) |
         (state.stage == Stage::kGeometry ? kGeometryStage : 0) |
         (state.stage == Stage::kTessControl ? kControlStage : 0);
}

std::string ChooseAlternatives(State& state, std::string text) {
  for (size_t start; (start = text.find("[[")) != std::string::npos;) {
    const size_t end = text.find("]]", start);
    Strings choices(1);
    for (const char c : text.substr(start + 2, end - start - 2)) {
      if (c == '|') choices.emplace_back();
      if (c != '|') choices.back() += c;
    }
    text.replace(start, end + 2 - start, state.random.Pick(choices));
  }
  return text;
}

// A demoted invocation stores nothing, and its quad must not see what follows from that.
std::string QuadValue(State& state) {
  if ((state.features & kHelpers) == 0) return Expression(state, state.types.Basic(kUint), 1);
  const std::string factor = std::to_string(state.random.Between(1 << 20, 1 << 30));
  return Cat({"((ID * ID + pushed.u) * ", factor, "u >> 13)"});
}

std::string FillHole(State& state, char hole, const std::string& name) {
  switch (hole) {
    case 'u':
      return Cat({"(", Expression(state, state.types.Basic(kUint), 1), " ^ hash)"});
    case 'i':
      return Expression(state, state.types.Basic(kInt), 1);
    case 'U':
      return Cat({"(", Expression(state, state.types.Basic(kUint, 4), 1), " + hash)"});
    case 'b':
      return Cat({"(", Condition(state), ")"});
    case 'q':
      return QuadValue(state);
    default:
      return name + hole;
  }
}

void Require(State& state, std::initializer_list<const char*> extensions) {
  for (const char* name : extensions) state.Line(Cat({"#extension ", name, " : require"}));
}

// Without maximal reconvergence, subgroup operations stay where all invocations are.
void ChooseComputeFeatures(State& state) {
  Random& random = state.random;
  state.barriers = state.stays_in_main = random.Percent(60);
  if (state.vulkan_minor == 0 || random.Percent(10)) return;
  state.features |= kSubgroups;
  Require(state, {"GL_KHR_shader_subgroup_vote", "GL_KHR_shader_subgroup_arithmetic",
                  "GL_KHR_shader_subgroup_ballot", "GL_KHR_shader_subgroup_shuffle",
                  "GL_KHR_shader_subgroup_shuffle_relative", "GL_KHR_shader_subgroup_clustered",
                  "GL_KHR_shader_subgroup_quad"});
  if (state.barriers && random.Percent(60)) return;
  state.features |= kReconverges;
  Require(state, {"GL_EXT_maximal_reconvergence"});
}

// A quad that takes derivatives loses no invocation, though some may become helpers.
void ChooseFragmentFeatures(State& state) {
  Require(state, {"GL_EXT_demote_to_helper_invocation"});
  if (state.random.Percent(15)) {
    state.kill = "discard";
    return;
  }
  state.features |= kDerivatives;
  state.stays_in_main = true;
  if (state.random.Percent(40)) {
    state.kill = "demote";
    state.features |= kHelpers | kImages;
  }
  if (state.vulkan_minor == 0) return;
  state.features |= kQuads;
  Require(state, {"GL_KHR_shader_subgroup_quad"});
}

}  // namespace

void ChooseGraphicsFeatures(State& state) {
  Random& random = state.random;
  state.stage = random.Pick({Stage::kCompute, Stage::kCompute, Stage::kCompute, Stage::kFragment,
                             Stage::kFragment, Stage::kGeometry, Stage::kTessControl,
                             Stage::kTessEvaluation});
  for (const Feature feature : {kImages, kAtomics, kPrecision}) {
    if (random.Percent(45)) state.features |= feature;
  }
  // Some pattern has to fit everywhere.
  if (state.features == 0) state.features = kImages;
  if (random.Percent(15)) state.features |= kSampling;
  if ((state.features & kAtomics) != 0) Require(state, {"GL_KHR_memory_scope_semantics"});
  if (state.stage == Stage::kCompute) ChooseComputeFeatures(state);
  if (state.stage == Stage::kFragment) ChooseFragmentFeatures(state);
  if (state.stage == Stage::kTessControl) state.stays_in_main = random.Percent(75);
}

void WriteFeatureUse(State& state) {
  const int available = Available(state);
  const Pattern& pattern = state.random.PickWeighted(kPatterns, [&](const Pattern& each) {
    return (each.needs & ~available) == 0 ? each.weight : 0;
  });
  const std::string text = ChooseAlternatives(state, pattern.text);
  const std::string name = state.NewName("g");
  std::string line;
  for (size_t i = 0; i < text.size(); i++) {
    line += text[i] == '$' ? FillHole(state, text[++i], name) : text.substr(i, 1);
  }
  state.Line(line);
  // A result that only a branch uses tempts an optimiser to move the operation there.
  const std::string guard = state.random.Percent(35) ? Cat({"if (", Condition(state), ") "}) : "";
  state.Line(Cat({guard, "hash = hash * 31u + ", name, "r;"}));
  state.variables.push_back({name + "r", state.types.Basic(kUint), false, 6});
  state.current.size += 6;
}

}  // namespace oracle
