// The C functions that assemble, disassemble and validate.
#include <algorithm>
#include <array>
#include <cstdio>

#include "sdk/integrations/spirv-tools/environments.h"
#include "sdk/integrations/spirv-tools/tool_call.h"

using spvpass::CallTool;
using spvpass::ExpectBinary;
using spvpass::Messages;
using spvpass::ResultOf;

namespace {

uint32_t DisassemblyFlags(uint32_t options) {
  constexpr std::pair<uint32_t, uint32_t> kFlags[] = {
      {SPV_BINARY_TO_TEXT_OPTION_COLOR, SPVP_DISASSEMBLE_COLOR},
      {SPV_BINARY_TO_TEXT_OPTION_INDENT, SPVP_DISASSEMBLE_NO_INDENT},
      {SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET, SPVP_DISASSEMBLE_OFFSETS},
      {SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, SPVP_DISASSEMBLE_NO_HEADER},
      {SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, SPVP_DISASSEMBLE_RAW_ID},
      {SPV_BINARY_TO_TEXT_OPTION_COMMENT, SPVP_DISASSEMBLE_COMMENT},
      {SPV_BINARY_TO_TEXT_OPTION_NESTED_INDENT, SPVP_DISASSEMBLE_NESTED_INDENT},
      {SPV_BINARY_TO_TEXT_OPTION_REORDER_BLOCKS, SPVP_DISASSEMBLE_REORDER_BLOCKS},
      {SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES, SPVP_DISASSEMBLE_HANDLE_UNKNOWN_OPCODES},
  };
  // Each option flips its flag, and two of the flags are the opposites of their options.
  uint32_t flags = SPVP_DISASSEMBLE_NO_INDENT | SPVP_DISASSEMBLE_RAW_ID;
  for (auto [option, flag] : kFlags) {
    if (options & option) flags ^= flag;
  }
  return flags;
}

spv_text NewText(const spvp_listing& listing) {
  auto text = std::make_unique<spv_text_t>();
  char* copy = new char[listing.length + 1];
  std::copy_n(listing.text, listing.length + 1, copy);
  *text = {copy, listing.length};
  return text.release();
}

spv_result_t RefuseNull(const char* function, Messages& messages) {
  messages.AddError(function + std::string(" was given a null pointer for its result."));
  return SPV_ERROR_INVALID_POINTER;
}

}  // namespace

// Compilers key their caches with the version, so it tells the stand-in from SPIRV-Tools.
const char* spvSoftwareVersionString() {
  static const std::array<char, 64> version = [] {
    std::array<char, 64> text = {};
    std::snprintf(text.data(), text.size(), "v2026.4-spvpass-%s", spvp_library_version());
    return text;
  }();
  return version.data();
}

const char* spvSoftwareVersionDetailsString() { return spvSoftwareVersionString(); }

const char* spvOpcodeString(const uint32_t opcode) {
  const char* name = spvp_standard_opcode_name(opcode);
  return name ? name + std::size("Op") - 1 : "unknown";
}

spv_context spvContextCreate(spv_target_env env) {
  const char* name = spvpass::EnvironmentName(env);
  return name ? new (std::nothrow) spv_context_t{name, nullptr} : nullptr;
}

void spvContextDestroy(spv_context context) { delete context; }

spv_binary spvpass::NewBinary(const uint32_t* words, size_t count) {
  auto binary = std::make_unique<spv_binary_t>();
  *binary = {new uint32_t[count], count};
  std::copy_n(words, count, binary->code);
  return binary.release();
}

void spvBinaryDestroy(spv_binary binary) {
  if (binary) delete[] binary->code;
  delete binary;
}

void spvTextDestroy(spv_text text) {
  if (text) delete[] text->str;
  delete text;
}

spv_result_t spvTextToBinaryWithOptions(const spv_const_context context, const char* text,
                                        const size_t length, const uint32_t options,
                                        spv_binary* binary, spv_diagnostic* diagnostic) {
  return CallTool(context, diagnostic, [&](spvp_tool_options& tool, Messages& messages) {
    if (!binary) return RefuseNull("spvTextToBinary", messages);
    if (options & SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)
      tool.flags = SPVP_ASSEMBLE_PRESERVE_NUMERIC_IDS;
    spvpass::Output output;
    spvp_outcome outcome = spvp_assemble(text, length, &tool, &output);
    if (output.words) *binary = spvpass::NewBinary(output.words, output.word_count);
    return ResultOf(outcome, SPV_ERROR_INVALID_TEXT);
  });
}

spv_result_t spvTextToBinary(const spv_const_context context, const char* text, const size_t length,
                             spv_binary* binary, spv_diagnostic* diagnostic) {
  return spvTextToBinaryWithOptions(context, text, length, 0, binary, diagnostic);
}

spv_result_t spvBinaryToText(const spv_const_context context, const uint32_t* binary,
                             const size_t word_count, const uint32_t options, spv_text* text,
                             spv_diagnostic* diagnostic) {
  return CallTool(context, diagnostic, [&](spvp_tool_options& tool, Messages& messages) {
    bool prints = options & SPV_BINARY_TO_TEXT_OPTION_PRINT;
    if (!text && !prints) return RefuseNull("spvBinaryToText", messages);
    if (!ExpectBinary(binary, word_count, messages)) return SPV_ERROR_INVALID_BINARY;
    tool.flags = DisassemblyFlags(options);
    spvpass::Listing listing;
    spvp_outcome outcome = spvp_disassemble(binary, word_count * sizeof *binary, &tool, &listing);
    if (listing.text && prints) std::fwrite(listing.text, 1, listing.length, stdout);
    if (listing.text && !prints) *text = NewText(listing);
    return ResultOf(outcome, SPV_ERROR_INVALID_BINARY);
  });
}

spv_result_t spvValidateWithOptions(const spv_const_context context,
                                    const spv_const_validator_options options,
                                    spv_const_binary binary, spv_diagnostic* diagnostic) {
  return CallTool(context, diagnostic, [&](spvp_tool_options& tool, Messages& messages) {
    auto [words, count] = binary ? *binary : spv_const_binary_t{nullptr, 0};
    if (!ExpectBinary(words, count, messages)) return SPV_ERROR_INVALID_BINARY;
    spvpass::Flags flags = options ? spvpass::ValidatorFlags(*options) : spvpass::Flags();
    std::vector<const char*> listed = spvpass::NullTerminated(flags);
    tool.validator_flags = listed.data();
    return ResultOf(spvp_validate(words, count * sizeof *words, &tool), SPV_ERROR_INVALID_BINARY);
  });
}

spv_result_t spvValidate(const spv_const_context context, spv_const_binary binary,
                         spv_diagnostic* diagnostic) {
  return spvValidateWithOptions(context, nullptr, binary, diagnostic);
}

spv_result_t spvValidateBinary(const spv_const_context context, const uint32_t* words,
                               const size_t num_words, spv_diagnostic* diagnostic) {
  spv_const_binary_t binary = {words, num_words};
  return spvValidate(context, &binary, diagnostic);
}
