// spvBinaryParse, which shows a module's instructions to the caller one by one.
#include <spirv/unified1/spirv.h>

#include "sdk/integrations/spirv-tools/operand_types.h"
#include "sdk/integrations/spirv-tools/tool_call.h"

namespace {

// By the values of SPIR-V's FPEncoding.
constexpr std::pair<uint32_t, spv_fp_encoding_t> kEncodings[] = {
    {0, SPV_FP_ENCODING_BFLOAT16},
    {4214, SPV_FP_ENCODING_FLOAT8_E4M3},
    {4215, SPV_FP_ENCODING_FLOAT8_E5M2},
    {4223, SPV_FP_ENCODING_FLOAT6_E2M3},
    {4224, SPV_FP_ENCODING_FLOAT6_E3M2},
    {4225, SPV_FP_ENCODING_FLOAT4_E2M1},
    {4226, SPV_FP_ENCODING_FLOAT8_UNSIGNED_E8M0},
    {4227, SPV_FP_ENCODING_MXINT8},
};

// `type` is the words of an OpTypeInt or an OpTypeFloat.
void DescribeNumber(const uint32_t* type, spv_parsed_operand_t& operand) {
  operand.number_bit_width = type[2];
  if ((type[0] & SpvOpCodeMask) == SpvOpTypeInt) {
    operand.number_kind = type[3] ? SPV_NUMBER_SIGNED_INT : SPV_NUMBER_UNSIGNED_INT;
    return;
  }
  operand.number_kind = SPV_NUMBER_FLOATING;
  bool has_encoding = type[0] >> SpvWordCountShift > 3;
  for (auto [value, encoding] : kEncodings) {
    if (has_encoding && type[3] == value) operand.fp_encoding = encoding;
  }
}

spv_parsed_operand_t Translate(const spvp_decoded_operand& given, spv_ext_inst_type_t set) {
  spv_parsed_operand_t operand = {};
  operand.offset = static_cast<uint16_t>(given.offset);
  operand.num_words = static_cast<uint16_t>(given.word_count);
  operand.type = spvpass::OperandType(given.kind, set);
  bool is_float = operand.type == SPV_OPERAND_TYPE_LITERAL_FLOAT;
  if (given.number_type) {
    DescribeNumber(given.number_type, operand);
  } else if (is_float || operand.type == SPV_OPERAND_TYPE_LITERAL_INTEGER) {
    operand.number_kind = is_float ? SPV_NUMBER_FLOATING : SPV_NUMBER_UNSIGNED_INT;
    operand.number_bit_width = 32;
  }
  return operand;
}

struct Parser {
  spvpass::Messages& messages;
  void* user;
  spv_parsed_instruction_fn_t callback;
  spv_result_t result = SPV_SUCCESS;
  std::vector<spv_parsed_operand_t> operands = {};

  spv_result_t Show(const spvp_decoded& inst) {
    spv_ext_inst_type_t set = inst.set ? spvpass::SetType(inst.set) : SPV_EXT_INST_TYPE_NONE;
    operands.clear();
    for (uint32_t i = 0; i < inst.operand_count; i++)
      operands.push_back(Translate(inst.operands[i], set));
    spv_parsed_instruction_t parsed = {inst.words,
                                       static_cast<uint16_t>(inst.word_count),
                                       static_cast<uint16_t>(inst.words[0]),
                                       set,
                                       inst.type,
                                       inst.result,
                                       operands.data(),
                                       static_cast<uint16_t>(operands.size())};
    return callback(user, &parsed);
  }

  static bool Visit(void* user, const spvp_decoded* inst) {
    auto* self = static_cast<Parser*>(user);
    if (self->callback) self->result = spvpass::Guard([&] { return self->Show(*inst); });
    return self->result == SPV_SUCCESS;
  }

  static void Report(void* user, const spvp_diagnostic* diagnostic) {
    spvpass::Messages::Collect(&static_cast<Parser*>(user)->messages, diagnostic);
  }
};

spv_result_t ShowHeader(const uint32_t* words, void* user, spv_parsed_header_fn_t callback) {
  using spvpass::HeaderWord;
  // libspvpass runs only on little-endian machines.
  spv_endianness_t order = words[0] == SpvMagicNumber ? SPV_ENDIANNESS_LITTLE : SPV_ENDIANNESS_BIG;
  return callback(user, order, SpvMagicNumber, HeaderWord(words, 1), HeaderWord(words, 2),
                  HeaderWord(words, 3), HeaderWord(words, 4));
}

}  // namespace

spv_result_t spvBinaryParse(const spv_const_context context, void* user_data, const uint32_t* words,
                            const size_t num_words, spv_parsed_header_fn_t parse_header,
                            spv_parsed_instruction_fn_t parse_instruction,
                            spv_diagnostic* diagnostic) {
  auto parse = [&](spvp_tool_options& tool, spvpass::Messages& messages) {
    if (!spvpass::ExpectBinary(words, num_words, messages)) return SPV_ERROR_INVALID_BINARY;
    Parser parser = {messages, user_data, parse_instruction};
    if (parse_header) parser.result = ShowHeader(words, user_data, parse_header);
    if (parser.result != SPV_SUCCESS) return parser.result;
    tool.report = Parser::Report;
    tool.user = &parser;
    spvp_outcome outcome = spvp_decode(words, num_words * sizeof *words, &tool, Parser::Visit);
    if (outcome == SPVP_OUTCOME_CANCELLED) return parser.result;
    return spvpass::ResultOf(outcome, SPV_ERROR_INVALID_BINARY);
  };
  return spvpass::CallTool(context, diagnostic, parse);
}
