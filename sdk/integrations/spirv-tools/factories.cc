// The functions that make a token for each pass. A token holds the pass's flag of spirv-opt.
#include <algorithm>
#include <locale>
#include <map>
#include <sstream>

#include "sdk/integrations/spirv-tools/step.h"

namespace spvtools {

// The public headers only name this type, so its callers define it too, as DXC does.
struct opt::DescriptorSetAndBinding {
  uint32_t descriptor_set;
  uint32_t binding;
};

namespace {

using spvpass::Step;
using spvpass::StepOf;
using std::to_string;
using Token = Optimizer::PassToken;

std::unique_ptr<Token::Impl> Hold(Step step) {
  return std::make_unique<Token::Impl>(Token::Impl{std::move(step)});
}

Token TokenOf(const std::string& flag) { return Hold(StepOf(flag)); }

Step Unserved(const std::string& call, const char* why) {
  Step step = {call, {}, Step::kUnserved};
  step.refusal = "spvpass cannot serve " + call + ". " + why;
  return step;
}

Token WithLiveInputs(const char* call, const char* flag, Step::Kind kind,
                     spvpass::LiveInputs live) {
  if (!live.locations || !live.built_ins) return Hold(Unserved(call, "One of its sets is null."));
  Step step = StepOf(flag);
  step.kind = kind;
  step.live = live;
  return Hold(step);
}

constexpr const char* kNotNeeded = "Leave the pass out; the module stays correct without it.";

}  // namespace

Token::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Token::PassToken(PassToken&&) = default;
Token& Token::operator=(PassToken&&) = default;
Token::~PassToken() = default;

// The pass is left with the caller, who alone knows how to destroy it.
Token::PassToken(std::unique_ptr<opt::Pass>&&)
    : impl_(Hold(Unserved("a PassToken of an opt::Pass",
                          "Make the pass a plugin, and name its pipeline in SPVPASS_PIPELINE."))) {}

#define DEFINE_FACTORY(Name, flag) \
  Token Create##Name##Pass() { return TokenOf(flag); }

DEFINE_FACTORY(AggressiveDCE, "--eliminate-dead-code-aggressive")
DEFINE_FACTORY(AmdExtToKhr, "--amd-ext-to-khr")
DEFINE_FACTORY(BlockMerge, "--merge-blocks")
DEFINE_FACTORY(CCP, "--ccp")
DEFINE_FACTORY(CFGCleanup, "--cfg-cleanup")
DEFINE_FACTORY(CanonicalizeIds, "--canonicalize-ids")
DEFINE_FACTORY(CodeSinking, "--code-sink")
DEFINE_FACTORY(CombineAccessChains, "--combine-access-chains")
DEFINE_FACTORY(CompactIds, "--compact-ids")
DEFINE_FACTORY(ConvertRelaxedToHalf, "--convert-relaxed-to-half")
DEFINE_FACTORY(ConvertToUntyped, "--convert-to-untyped")
DEFINE_FACTORY(CopyPropagateArrays, "--copy-propagate-arrays")
DEFINE_FACTORY(DeadBranchElim, "--eliminate-dead-branches")
DEFINE_FACTORY(DeadInsertElim, "--eliminate-dead-inserts")
DEFINE_FACTORY(DeadVariableElimination, "--eliminate-dead-variables")
DEFINE_FACTORY(DescriptorArrayScalarReplacement, "--descriptor-array-scalar-replacement")
DEFINE_FACTORY(DescriptorCompositeScalarReplacement, "--descriptor-composite-scalar-replacement")
DEFINE_FACTORY(DescriptorScalarReplacement, "--descriptor-scalar-replacement")
DEFINE_FACTORY(EliminateDeadConstant, "--eliminate-dead-const")
DEFINE_FACTORY(EliminateDeadFunctions, "--eliminate-dead-functions")
DEFINE_FACTORY(EliminateDeadInputComponents, "--eliminate-dead-input-components=true")
DEFINE_FACTORY(EliminateDeadInputComponentsSafe, "--eliminate-dead-input-components")
DEFINE_FACTORY(EliminateDeadMembers, "--eliminate-dead-members")
DEFINE_FACTORY(FixFuncCallArguments, "--fix-func-call-param")
DEFINE_FACTORY(FixStorageClass, "--fix-storage-class")
DEFINE_FACTORY(FlattenDecoration, "--flatten-decorations")
DEFINE_FACTORY(FoldSpecConstantOpAndComposite, "--fold-spec-const-op-composite")
DEFINE_FACTORY(FreezeSpecConstantValue, "--freeze-spec-const")
DEFINE_FACTORY(GraphicsRobustAccess, "--graphics-robust-access")
DEFINE_FACTORY(IfConversion, "--if-conversion")
DEFINE_FACTORY(InlineExhaustive, "--inline-entry-points-exhaustive")
DEFINE_FACTORY(InlineOpaque, "--inline-entry-points-opaque")
DEFINE_FACTORY(InsertExtractElim, "--eliminate-insert-extract")
DEFINE_FACTORY(InterfaceVariableScalarReplacement, "--interface-variable-scalar-replacement")
DEFINE_FACTORY(InterpolateFixup, "--interpolate-fixup")
DEFINE_FACTORY(InvocationInterlockPlacement, "--invocation-interlock-placement")
DEFINE_FACTORY(LegalizeMultidimArray, "--legalize-multidim-array")
DEFINE_FACTORY(LocalAccessChainConvert, "--convert-local-access-chains")
DEFINE_FACTORY(LocalMultiStoreElim, "--eliminate-local-multi-store")
DEFINE_FACTORY(LocalRedundancyElimination, "--local-redundancy-elimination")
DEFINE_FACTORY(LocalSingleBlockLoadStoreElim, "--eliminate-local-single-block")
DEFINE_FACTORY(LocalSingleStoreElim, "--eliminate-local-single-store")
DEFINE_FACTORY(LoopInvariantCodeMotion, "--loop-invariant-code-motion")
DEFINE_FACTORY(LoopPeeling, "--loop-peeling")
DEFINE_FACTORY(LoopUnswitch, "--loop-unswitch")
DEFINE_FACTORY(MergeReturn, "--merge-return")
DEFINE_FACTORY(OpExtInstWithForwardReferenceFixup, "--fix-opextinst-opcodes")
DEFINE_FACTORY(PrivateToLocal, "--private-to-local")
DEFINE_FACTORY(RedundancyElimination, "--redundancy-elimination")
DEFINE_FACTORY(RelaxFloatOps, "--relax-float-ops")
DEFINE_FACTORY(RemoveDontInline, "--remove-dont-inline")
DEFINE_FACTORY(RemoveDuplicates, "--remove-duplicates")
DEFINE_FACTORY(RemoveUnusedInterfaceVariables, "--remove-unused-interface-variables")
DEFINE_FACTORY(ReplaceDescArrayAccessUsingVarIndex, "--replace-desc-array-access-using-var-index")
DEFINE_FACTORY(ReplaceInvalidOpcode, "--replace-invalid-opcode")
DEFINE_FACTORY(ResolveBindingConflicts, "--resolve-binding-conflicts")
DEFINE_FACTORY(SSARewrite, "--ssa-rewrite")
DEFINE_FACTORY(Simplification, "--simplify-instructions")
DEFINE_FACTORY(SplitCombinedImageSampler, "--split-combined-image-sampler")
DEFINE_FACTORY(SpreadVolatileSemantics, "--spread-volatile-semantics")
DEFINE_FACTORY(StrengthReduction, "--strength-reduction")
DEFINE_FACTORY(StripDebugInfo, "--strip-debug")
DEFINE_FACTORY(StripNonSemanticInfo, "--strip-nonsemantic")
DEFINE_FACTORY(StripReflectInfo, "--strip-reflect")
DEFINE_FACTORY(TrimCapabilities, "--trim-capabilities")
DEFINE_FACTORY(UnifyConstant, "--unify-const")
DEFINE_FACTORY(UpgradeMemoryModel, "--upgrade-memory-model")
DEFINE_FACTORY(VectorDCE, "--vector-dce")
DEFINE_FACTORY(Workaround1209, "--workaround-1209")
DEFINE_FACTORY(WrapOpKill, "--wrap-opkill")

// SPIRV-Tools defines all three as doing nothing.
Token CreateNullPass() { return Hold({"null", {}}); }
Token CreatePropagateLineInfoPass() { return CreateNullPass(); }
Token CreateRedundantLineInfoElimPass() { return CreateNullPass(); }

Token CreateLoopFissionPass(size_t) { return Hold(Unserved("CreateLoopFissionPass", kNotNeeded)); }
Token CreateLoopFusionPass(size_t) { return Hold(Unserved("CreateLoopFusionPass", kNotNeeded)); }

Token CreateAggressiveDCEPass(bool preserve_interface) {
  return CreateAggressiveDCEPass(preserve_interface, false);
}

Token CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs) {
  const std::string flag = "--eliminate-dead-code-aggressive";
  Step step = StepOf(flag);
  step.preserves_interface = preserve_interface;
  // The pass removes an unused output once no entry point lists it.
  if (remove_outputs && !preserve_interface)
    step.flags = {flag, "--remove-unused-interface-variables", flag};
  return Hold(step);
}

Token CreateScalarReplacementPass(uint32_t size_limit) {
  return TokenOf("--scalar-replacement=" + to_string(size_limit));
}

Token CreateLoopUnrollPass(bool fully_unroll, int factor) {
  return TokenOf(fully_unroll ? "--loop-unroll" : "--loop-unroll-partial=" + to_string(factor));
}

Token CreateReduceLoadSizePass(double load_replacement_threshold) {
  std::ostringstream flag;
  flag.imbue(std::locale::classic());
  flag << "--reduce-load-size=" << load_replacement_threshold;
  return TokenOf(flag.str());
}

Token CreateStructPackingPass(const char* structToPack, const char* packingRule) {
  if (!structToPack || !packingRule)
    return Hold(Unserved("CreateStructPackingPass", "The struct's name or the rule is null."));
  return TokenOf(std::string("--struct-packing=") + structToPack + ":" + packingRule);
}

Token CreateSwitchDescriptorSetPass(uint32_t ds_from, uint32_t ds_to) {
  return TokenOf("--switch-descriptorset=" + to_string(ds_from) + ":" + to_string(ds_to));
}

Token CreateModifyMaximalReconvergencePass(bool add) {
  return TokenOf(std::string("--modify-maximal-reconvergence=") + (add ? "add" : "remove"));
}

Token CreateConvertToSampledImagePass(
    const std::vector<opt::DescriptorSetAndBinding>& descriptor_set_binding_pairs) {
  std::string pairs;
  for (auto [set, binding] : descriptor_set_binding_pairs)
    pairs += to_string(set) + ":" + to_string(binding) + " ";
  return pairs.empty() ? CreateNullPass() : TokenOf("--convert-to-sampled-image=" + pairs);
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string>& id_value_map) {
  std::string pairs;
  for (const auto& [id, value] : std::map(id_value_map.begin(), id_value_map.end()))
    pairs += to_string(id) + ":" + value + " ";
  return TokenOf("--set-spec-const-default-value=" + pairs);
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>>& id_value_map) {
  Step step = {"set-spec-const-default-value", {}, Step::kSetsSpecValues};
  for (const auto& [id, words] : id_value_map) {
    if (words.empty() || words.size() > 2) {
      return Hold(Unserved("CreateSetSpecConstantDefaultValuePass",
                           "Each bit pattern must have one word or two."));
    }
    uint64_t high = words.size() == 2 ? words[1] : 0;
    step.spec_values.push_back({id, high << 32 | words[0]});
  }
  return Hold(step);
}

Token CreateAnalyzeLiveInputPass(std::unordered_set<uint32_t>* live_locs,
                                 std::unordered_set<uint32_t>* live_builtins) {
  return WithLiveInputs("CreateAnalyzeLiveInputPass", "--analyze-live-input",
                        Step::kFindsLiveInputs, {live_locs, live_builtins});
}

Token CreateEliminateDeadOutputStoresPass(std::unordered_set<uint32_t>* live_locs,
                                          std::unordered_set<uint32_t>* live_builtins) {
  return WithLiveInputs("CreateEliminateDeadOutputStoresPass", "--eliminate-dead-output-stores",
                        Step::kTakesLiveInputs, {live_locs, live_builtins});
}

Token CreateEliminateDeadOutputComponentsPass() {
  Step step = StepOf("--eliminate-dead-output-components");
  step.kind = Step::kRepeatsLiveInputs;
  return Hold(step);
}

}  // namespace spvtools
