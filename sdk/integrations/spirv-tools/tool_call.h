// What the calls that take a context have in common.
#ifndef SDK_INTEGRATIONS_SPIRV_TOOLS_TOOL_CALL_H
#define SDK_INTEGRATIONS_SPIRV_TOOLS_TOOL_CALL_H

#include "sdk/integrations/spirv-tools/options.h"

namespace spvpass {

// Holds one of libspvpass's results, and frees it.
template <typename Result, void (*Free)(Result*)>
struct Owned : Result {
  Owned() : Result() {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Free(this); }
};

using Output = Owned<spvp_output, spvp_output_free>;
using Listing = Owned<spvp_listing, spvp_listing_free>;

// A word of a binary's header, whatever the byte order of the binary.
inline uint32_t HeaderWord(const uint32_t* words, size_t index) {
  uint32_t word = words[index];
  if (words[0] == 0x07230203) return word;
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

// Copies words into a result of the C API. rust-gpu passes spvBinaryDestroy binaries that it has
// made itself, with `new` and `new[]`, so these are made the same way.
spv_binary NewBinary(const uint32_t* words, size_t count);

// Calls `body(options, messages)`, with options that report to those messages, and delivers them.
template <typename Body>
spv_result_t CallTool(spv_const_context context, spv_diagnostic* diagnostic, Body body) noexcept {
  if (diagnostic) *diagnostic = nullptr;
  return Guard([&] {
    Messages messages;
    if (!context) {
      messages.AddError("There is no context. spvContextCreate was not given a known environment.");
      messages.Deliver(nullptr, diagnostic);
      return SPV_ERROR_INVALID_TABLE;
    }
    // The user's pipeline may have written private instructions. If it does not load, the optimiser
    // says why.
    Messages ignored;
    std::string flag = UserPipelineFlag();
    Pipeline pipeline = flag.empty() ? nullptr : LoadPipeline({flag}, ignored);
    spvp_tool_options options = {};
    options.size = sizeof options;
    options.report = Messages::Collect;
    options.user = &messages;
    options.target_env = context->environment;
    options.pipeline = pipeline.get();
    spv_result_t result = body(options, messages);
    messages.Deliver(context->consumer, diagnostic);
    return result;
  });
}

}  // namespace spvpass

#endif
