// The C functions over the class Optimizer.
#include <spirv-tools/optimizer.hpp>

#include "sdk/integrations/spirv-tools/tool_call.h"

struct spv_optimizer_t : spvtools::Optimizer {
  using Optimizer::Optimizer;

  // Most changes have no result by which to say that they failed, so every later run says it.
  template <typename Change>
  void Apply(Change change) noexcept {
    spv_result_t result = spvpass::Guard([&] {
      change();
      return SPV_SUCCESS;
    });
    if (result != SPV_SUCCESS) failure = result;
  }

  bool AddFlags(const char* const* flags, size_t count, bool preserve_interface) noexcept {
    bool are_added = false;
    Apply([&] {
      are_added = RegisterPassesFromFlags(spvpass::Flags(flags, flags + count), preserve_interface);
    });
    return are_added;
  }

  spv_result_t failure = SPV_SUCCESS;
};

spv_optimizer_t* spvOptimizerCreate(spv_target_env env) {
  try {
    return new spv_optimizer_t(env);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void spvOptimizerDestroy(spv_optimizer_t* optimizer) { delete optimizer; }

void spvOptimizerSetMessageConsumer(spv_optimizer_t* optimizer, spv_message_consumer consumer) {
  auto pass_on = [consumer](spv_message_level_t level, const char* source,
                            const spv_position_t& position, const char* message) {
    if (consumer) consumer(level, source, &position, message);
  };
  optimizer->Apply([&] { optimizer->SetMessageConsumer(pass_on); });
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t* optimizer) {
  optimizer->Apply([&] { optimizer->RegisterLegalizationPasses(); });
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t* optimizer) {
  optimizer->Apply([&] { optimizer->RegisterPerformancePasses(); });
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t* optimizer) {
  optimizer->Apply([&] { optimizer->RegisterSizePasses(); });
}

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t* optimizer, const char* flag) {
  return optimizer->AddFlags(&flag, 1, false);
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t* optimizer, const char** flags,
                                         const size_t flag_count) {
  return optimizer->AddFlags(flags, flag_count, false);
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t* optimizer,
                                                                    const char** flags,
                                                                    const size_t flag_count) {
  return optimizer->AddFlags(flags, flag_count, true);
}

spv_result_t spvOptimizerRun(spv_optimizer_t* optimizer, const uint32_t* binary,
                             const size_t word_count, spv_binary* optimized_binary,
                             spv_optimizer_options options) {
  if (!optimizer || !optimized_binary) return SPV_ERROR_INVALID_POINTER;
  *optimized_binary = nullptr;
  if (optimizer->failure != SPV_SUCCESS) return optimizer->failure;
  return spvpass::Guard([&] {
    std::vector<uint32_t> words;
    if (!optimizer->Run(binary, word_count, &words, options)) return SPV_ERROR_INTERNAL;
    *optimized_binary = spvpass::NewBinary(words.data(), words.size());
    return SPV_SUCCESS;
  });
}
