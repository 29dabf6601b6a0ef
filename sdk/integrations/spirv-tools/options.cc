// The C functions that make and set options.
#include "sdk/integrations/spirv-tools/options.h"

namespace {

using Validator = spv_validator_options_t;

// In the order of spv_validator_limit.
constexpr const char* kLimitFlags[] = {"--max-struct-members=",
                                       "--max-struct-depth=",
                                       "--max-local-variables=",
                                       "--max-global-variables=",
                                       "--max-switch-branches=",
                                       "--max-function-args=",
                                       "--max-control-flow-nesting-depth=",
                                       "--max-access-chain-indexes=",
                                       "--max-id-bound="};

constexpr std::pair<bool Validator::*, const char*> kSwitchFlags[] = {
    {&Validator::relax_struct_store, "--relax-struct-store"},
    {&Validator::relax_logical_pointer, "--relax-logical-pointer"},
    {&Validator::before_hlsl_legalization, "--before-hlsl-legalization"},
    {&Validator::relax_block_layout, "--relax-block-layout"},
    {&Validator::uniform_buffer_standard_layout, "--uniform-buffer-standard-layout"},
    {&Validator::scalar_block_layout, "--scalar-block-layout"},
    {&Validator::workgroup_scalar_block_layout, "--workgroup-scalar-block-layout"},
    {&Validator::skip_block_layout, "--skip-block-layout"},
    {&Validator::allow_localsizeid, "--allow-localsizeid"},
    {&Validator::allow_offset_texture_operand, "--allow-offset-texture-operand"},
    {&Validator::allow_vulkan_32_bit_bitwise, "--allow-vulkan-32-bit-bitwise"},
};

constexpr std::pair<Validator::Layout Validator::*, const char*> kLayoutFlags[] = {
    {&Validator::buffer, "--buffer-descriptor-layout="},
    {&Validator::image, "--image-descriptor-layout="},
    {&Validator::sampler, "--sampler-descriptor-layout="},
    {&Validator::tensor, "--tensor-descriptor-layout="},
};

}  // namespace

spvpass::Flags spvpass::ValidatorFlags(const Validator& options) {
  Flags flags;
  for (size_t i = 0; i < std::size(kLimitFlags); i++) {
    if (auto limit = options.limits[i]) flags.push_back(kLimitFlags[i] + std::to_string(*limit));
  }
  for (auto [member, flag] : kSwitchFlags) {
    if (options.*member) flags.emplace_back(flag);
  }
  for (auto [member, flag] : kLayoutFlags) {
    auto [size, alignment] = options.*member;
    if (size) flags.push_back(flag + std::to_string(size) + ":" + std::to_string(alignment));
  }
  return flags;
}

// This is in no public header, but spirv-val takes it from the library. See programs.cc.
bool spvParseUniversalLimitsOptions(const char* flag, spv_validator_limit* limit) {
  for (size_t i = 0; flag && i < std::size(kLimitFlags); i++) {
    if (flag + std::string("=") != kLimitFlags[i]) continue;
    *limit = static_cast<spv_validator_limit>(i);
    return true;
  }
  return false;
}

#define DEFINE_LIFETIME(Name, type)                               \
  type* spv##Name##Create() { return new (std::nothrow) type(); } \
  void spv##Name##Destroy(type* options) { delete options; }

DEFINE_LIFETIME(ValidatorOptions, spv_validator_options_t)

void spvValidatorOptionsSetUniversalLimit(Validator* options, spv_validator_limit limit_type,
                                          uint32_t limit) {
  if (size_t{limit_type} < std::size(options->limits)) options->limits[limit_type] = limit;
}

void spvValidatorOptionsSetBeforeHlslLegalization(Validator* options, bool val) {
  options->before_hlsl_legalization = options->relax_logical_pointer = val;
}

// Callers turn the names off to save the time that SPIRV-Tools spends on them for every module.
// spvpass looks a name up only when it reports an error, and always shows it.
void spvValidatorOptionsSetFriendlyNames(Validator*, bool) {}

#define DEFINE_SWITCH(Name, member) \
  void spvValidatorOptionsSet##Name(Validator* options, bool val) { options->member = val; }

DEFINE_SWITCH(RelaxStoreStruct, relax_struct_store)
DEFINE_SWITCH(RelaxLogicalPointer, relax_logical_pointer)
DEFINE_SWITCH(RelaxBlockLayout, relax_block_layout)
DEFINE_SWITCH(UniformBufferStandardLayout, uniform_buffer_standard_layout)
DEFINE_SWITCH(ScalarBlockLayout, scalar_block_layout)
DEFINE_SWITCH(WorkgroupScalarBlockLayout, workgroup_scalar_block_layout)
DEFINE_SWITCH(SkipBlockLayout, skip_block_layout)
DEFINE_SWITCH(AllowLocalSizeId, allow_localsizeid)
DEFINE_SWITCH(AllowOffsetTextureOperand, allow_offset_texture_operand)
DEFINE_SWITCH(AllowVulkan32BitBitwise, allow_vulkan_32_bit_bitwise)

#define DEFINE_LAYOUT(Name, member)                                                      \
  void spvValidatorOptionsSet##Name##DescriptorLayout(Validator* options, uint32_t size, \
                                                      uint32_t alignment) {              \
    options->member = {size, alignment};                                                 \
  }

DEFINE_LAYOUT(Buffer, buffer)
DEFINE_LAYOUT(Image, image)
DEFINE_LAYOUT(Sampler, sampler)
DEFINE_LAYOUT(Tensor, tensor)

DEFINE_LIFETIME(OptimizerOptions, spv_optimizer_options_t)

void spvOptimizerOptionsSetRunValidator(spv_optimizer_options options, bool val) {
  options->run_validator = val;
}

void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options options, Validator* val) {
  options->validator = *val;
}

void spvOptimizerOptionsSetMaxIdBound(spv_optimizer_options options, uint32_t val) {
  options->max_id_bound = val;
}

void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options options, bool val) {
  options->preserve_bindings = val;
}

void spvOptimizerOptionsSetPreserveSpecConstants(spv_optimizer_options options, bool val) {
  options->preserve_spec_constants = val;
}

// No function in the public headers takes the options of the reducer or of the fuzzer, so they have
// nothing to hold. They are here so that code which names them links.
struct spv_reducer_options_t {};
struct spv_fuzzer_options_t {};

DEFINE_LIFETIME(ReducerOptions, spv_reducer_options_t)
void spvReducerOptionsSetStepLimit(spv_reducer_options, uint32_t) {}
void spvReducerOptionsSetFailOnValidationError(spv_reducer_options, bool) {}
void spvReducerOptionsSetTargetFunction(spv_reducer_options, uint32_t) {}

DEFINE_LIFETIME(FuzzerOptions, spv_fuzzer_options_t)
void spvFuzzerOptionsEnableReplayValidation(spv_fuzzer_options) {}
void spvFuzzerOptionsSetRandomSeed(spv_fuzzer_options, uint32_t) {}
void spvFuzzerOptionsSetReplayRange(spv_fuzzer_options, int32_t) {}
void spvFuzzerOptionsSetShrinkerStepLimit(spv_fuzzer_options, uint32_t) {}
void spvFuzzerOptionsEnableFuzzerPassValidation(spv_fuzzer_options) {}
void spvFuzzerOptionsEnableAllPasses(spv_fuzzer_options) {}
