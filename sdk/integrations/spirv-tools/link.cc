// The function Link, which joins modules.
#include <spirv-tools/linker.hpp>

#include "sdk/integrations/spirv-tools/tool_call.h"

namespace spvtools {
namespace {

// Every result is validated, which includes what SetVerifyIds asks for.
uint32_t LinkFlags(const LinkerOptions& options) {
  return (options.GetCreateLibrary() ? SPVP_LINK_CREATE_LIBRARY : 0) |
         (options.GetAllowPartialLinkage() ? SPVP_LINK_ALLOW_PARTIAL_LINKAGE : 0) |
         (options.GetAllowPtrTypeMismatch() ? SPVP_LINK_ALLOW_POINTER_MISMATCH : 0) |
         (options.GetUseHighestVersion() ? SPVP_LINK_USE_HIGHEST_VERSION : 0) |
         (options.GetHasFnVarCapabilities() ? SPVP_LINK_FNVAR_CAPABILITIES : 0);
}

const char* NullIfEmpty(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace

spv_result_t Link(const Context& context, const uint32_t* const* binaries,
                  const size_t* binary_sizes, size_t num_binaries,
                  std::vector<uint32_t>* linked_binary, const LinkerOptions& options) {
  auto link = [&](spvp_tool_options& tool, spvpass::Messages& messages) {
    std::vector<std::string> names = options.GetInFiles();
    names.resize(num_binaries);
    std::vector<spvp_link_input> inputs;
    for (size_t i = 0; i < num_binaries; i++) {
      if (!spvpass::ExpectBinary(binaries[i], binary_sizes[i], messages))
        return SPV_ERROR_INVALID_BINARY;
      inputs.push_back({NullIfEmpty(names[i]), binaries[i], binary_sizes[i] * sizeof(uint32_t)});
    }
    std::string targets = options.GetFnVarTargetsCsv();
    std::string architectures = options.GetFnVarArchitecturesCsv();
    tool.flags = LinkFlags(options);
    tool.fnvar_targets = NullIfEmpty(targets);
    tool.fnvar_architectures = NullIfEmpty(architectures);
    // SPIRV-Tools links modules that are newer than the context's environment, and Slang's
    // environment is always SPIR-V 1.5.
    tool.target_env = nullptr;
    spvpass::Output output;
    spvp_outcome outcome = spvp_link_modules(inputs.data(), inputs.size(), &tool, &output);
    if (output.words) linked_binary->assign(output.words, output.words + output.word_count);
    return spvpass::ResultOf(outcome, SPV_ERROR_INVALID_BINARY);
  };
  return spvpass::CallTool(context.CContext(), nullptr, link);
}

spv_result_t Link(const Context& context, const std::vector<std::vector<uint32_t>>& binaries,
                  std::vector<uint32_t>* linked_binary, const LinkerOptions& options) {
  std::vector<const uint32_t*> words;
  std::vector<size_t> sizes;
  for (const std::vector<uint32_t>& binary : binaries) {
    words.push_back(binary.data());
    sizes.push_back(binary.size());
  }
  return Link(context, words.data(), sizes.data(), binaries.size(), linked_binary, options);
}

}  // namespace spvtools
