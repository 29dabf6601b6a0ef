// The generated tables, the target environments and the operand walker.
#include <gtest/gtest.h>

#include <cstring>
#include <string>
#include <vector>

extern "C" {
#include "core/host/grammar/environment.h"
#include "core/host/grammar/operands.h"
}

namespace {

template <typename ByValue, typename ByName>
void ExpectFindsEveryEntry(grammar_table table, ByValue by_value, ByName by_name) {
  for (const grammar_entry* entry = table.entries; entry < table.entries + table.count; entry++) {
    const char* name = grammar_name(nullptr, entry);
    EXPECT_EQ(by_value(entry->value), entry) << name;
    EXPECT_EQ(by_name(name, strlen(name)), entry) << name;
  }
  EXPECT_EQ(by_value(0xFFFFFFF1), nullptr);
  EXPECT_EQ(by_name("NoSuchName", 10), nullptr);
}

TEST(Grammar, FindsEveryEntryByValueAndName) {
  ASSERT_GT(grammar_opcodes(nullptr).count, 800U);
  ExpectFindsEveryEntry(
      grammar_opcodes(nullptr), [](uint32_t value) { return grammar_opcode(nullptr, value); },
      [](const char* name, size_t size) { return grammar_opcode_named(nullptr, name, size); });
  for (int i = 0; i < OPERAND_KIND_COUNT; i++) {
    auto kind = operand_kind(i);
    EXPECT_EQ(grammar_enumerants(nullptr, kind).count > 0, operand_is_enum(kind));
    ExpectFindsEveryEntry(
        grammar_enumerants(nullptr, kind),
        [&](uint32_t value) { return grammar_enumerant(nullptr, kind, value); },
        [&](const char* name, size_t n) {
          return grammar_enumerant_named(nullptr, kind, name, n);
        });
  }
  for (int i = 0; i < EXT_SET_COUNT; i++) {
    auto set = ext_set(i);
    ExpectFindsEveryEntry(
        grammar_ext_insts(nullptr, set),
        [&](uint32_t value) { return grammar_ext_inst(nullptr, set, value); },
        [&](const char* name, size_t n) { return grammar_ext_inst_named(nullptr, set, name, n); });
  }
}

TEST(Grammar, DescribesAnOpcode) {
  const grammar_entry* op = grammar_opcode_named(nullptr, "OpSDotKHR", 9);
  ASSERT_NE(op, nullptr);
  EXPECT_STREQ(grammar_name(nullptr, op), "OpSDot");
  EXPECT_EQ(op->op_class, CLASS_Arithmetic);
  EXPECT_TRUE(op->has_type && op->has_result);
  EXPECT_EQ(op->first_version, SPIRV_VERSION(1, 6));
  EXPECT_EQ(op->last_version, SPIRV_VERSION_NONE);
  EXPECT_EQ(grammar_capabilities(nullptr, op)[0], SpvCapabilityDotProduct);
  EXPECT_EQ(grammar_extensions(nullptr, op)[0], EXTENSION_SPV_KHR_integer_dot_product);
  EXPECT_STREQ(grammar_operand_label(nullptr, grammar_operands(nullptr, op)[0]), "Vector 1");
}

TEST(Grammar, DeclaringACapabilityAddsWhatItImplies) {
  capability_set set = {};
  capability_set_declare(nullptr, &set, SpvCapabilityGeometryStreams);
  capability_set_declare(nullptr, &set, 0xFFFFFF);
  EXPECT_TRUE(capability_set_has(&set, SpvCapabilityMatrix));
  EXPECT_FALSE(capability_set_has(&set, SpvCapabilityKernel));
  EXPECT_FALSE(capability_set_has(&set, 0xFFFFFF));
  EXPECT_TRUE(capability_set_enables(nullptr, &set, grammar_opcode(nullptr, SpvOpKill)));
  EXPECT_FALSE(capability_set_enables(nullptr, &set, grammar_opcode(nullptr, SpvOpTypeEvent)));
}

TEST(Grammar, KnowsExtensionsAndImports) {
  auto extension_of = [](const std::string& name) {
    return grammar_extension_named(nullptr, name.data(), name.size());
  };
  EXPECT_EQ(extension_of("SPV_KHR_non_semantic_info"), EXTENSION_SPV_KHR_non_semantic_info);
  EXPECT_EQ(extension_of("SPV_ACME_tiles"), EXTENSION_COUNT);
  const std::pair<std::string, ext_set> imports[] = {
      {"GLSL.std.450", EXT_SET_GLSL_STD_450},
      {"GLSL.std.4500", EXT_SET_UNKNOWN},
      {"", EXT_SET_UNKNOWN},
      {"NonSemantic.Shader.DebugInfo.101", EXT_SET_SHADER_DEBUG_INFO},
      {"NonSemantic.ClspvReflection.5", EXT_SET_CLSPV_REFLECTION},
      {"NonSemantic.DebugPrintfs", EXT_SET_UNKNOWN_NON_SEMANTIC},
  };
  for (const auto& [name, set] : imports) {
    EXPECT_EQ(grammar_ext_set_named(nullptr, name.data(), name.size()), set) << name;
    EXPECT_EQ(ext_set_is_non_semantic(set), name.rfind("NonSemantic.", 0) == 0) << name;
  }
}

TEST(Environment, IsFoundByWholeNameOrVersion) {
  EXPECT_EQ(environment_named("vulkan1.1spv1.4")->spirv_version, SPIRV_VERSION(1, 4));
  EXPECT_EQ(environment_named("vulkan1.1x"), nullptr);
  EXPECT_STREQ(environment_universal(SPIRV_VERSION(1, 3))->name, "spv1.3");
  EXPECT_EQ(environment_universal(SPIRV_VERSION(2, 0)), nullptr);
  EXPECT_STREQ(environment_newest()->name, "spv1.6");
}

char Letter(uint8_t kind) {
  if (operand_is_id(kind)) return 'i';
  if (operand_is_enum(kind)) return operand_is_mask(kind) ? 'm' : 'e';
  switch (kind) {
    case OPERAND_LITERAL:
      return 'l';
    case OPERAND_NUMBER:
      return 'n';
    case OPERAND_STRING:
      return 's';
    case OPERAND_CONTINUED:
      return '+';
    default:
      return 'o';
  }
}

struct Walk {
  uint32_t opcode;
  std::vector<uint32_t> words;
  const char* expected;  // a letter for each word, or the fault
  uint32_t number_words = 0;
  ext_set set = EXT_SET_NONE;
};

TEST(Operands, AreClassifiedOrExplained) {
  const uint32_t abcd = 0x64636261;
  const Walk walks[] = {
      {SpvOpCompositeExtract, {1, 2, 3}, "ill"},
      {SpvOpEntryPoint, {0, 1, abcd, 0, 2}, "eis+i"},
      {SpvOpCopyMemory, {1, 2, 2 | 8, 4, 5, 2, 4}, "iimliml"},
      {SpvOpDecorate, {1, SpvDecorationLinkageAttributes, 0, 1}, "iese"},
      {SpvOpSwitch, {1, 2, 3, 0, 4}, "iin+i", 2},
      {SpvOpGroupMemberDecorate, {1, 2, 3, 4, 5}, "iilil"},
      {SpvOpSpecConstantOp, {SpvOpVectorShuffle, 1, 2, 0, 1}, "oiill"},
      {SpvOpExtInst, {1, 171, 2, 3, 4}, "ioiil", 0, EXT_SET_OPENCL_STD},
      {SpvOpExtInst, {1, 9999, 2}, "ioi", 0, EXT_SET_SHADER_DEBUG_INFO},
      {9, {}, "has the unknown opcode 9"},
      {SpvOpIAdd, {1, 2, 3}, "has 3 operand words, but takes only 2"},
      {SpvOpPhi, {1, 2, 3}, "ends too soon: its next operand (id) is missing"},
      {SpvOpConstant, {1}, "ends too soon: its next operand (literal number) is missing", 2},
      {SpvOpName, {1, abcd}, "has a string with no terminating zero"},
      {SpvOpVariable, {99}, "has the unknown StorageClass 99"},
      {SpvOpSelectionMerge, {1, 5}, "has unknown bits in the SelectionControl mask 0x5"},
      {SpvOpSpecConstantOp, {SpvOpLoad, 1}, "cannot hold opcode 61 (OpLoad)"},
      {SpvOpExtInst,
       {1, 1, 2, 3},
       "has 4 operand words, but takes only 3",
       0,
       EXT_SET_GLSL_STD_450},
  };
  for (const Walk& walk : walks) {
    operand_list list = {walk.opcode, walk.words.data(), uint32_t(walk.words.size()),
                         walk.number_words, walk.set};
    uint8_t kinds[8];
    operand_verdict verdict = operands_classify(nullptr, &list, kinds);
    char found[OPERAND_FAULT_SIZE] = "";
    if (verdict.fault) operands_explain(nullptr, &list, verdict, found);
    for (uint32_t i = 0; !verdict.fault && i < list.count; i++) found[i] = Letter(kinds[i]);
    EXPECT_STREQ(found, walk.expected) << grammar_opcode_name(nullptr, walk.opcode);
  }
}

TEST(Operands, TheFastPathAgreesWithTheWalk) {
  const uint32_t words[24] = {};
  grammar_table opcodes = grammar_opcodes(nullptr);
  for (uint32_t i = 0; i < opcodes.count; i++) {
    for (uint32_t count = 0; count <= 24; count++) {
      operand_list list = {opcodes.entries[i].value, words, count, 1, EXT_SET_NONE};
      uint8_t fast[24] = {};
      uint8_t slow[24] = {};
      ASSERT_EQ(operands_classify(nullptr, &list, fast).fault,
                operands_walk(nullptr, &list, slow).fault);
      ASSERT_EQ(memcmp(fast, slow, sizeof fast), 0) << list.opcode << " with " << count;
    }
  }
}

}  // namespace
