// The assembler and the disassembler beside those of SPIRV-Tools.
#include <gtest/gtest.h>
#include <spirv-tools/libspirv.hpp>

#include <cstring>
#include <random>

#include "tests/codec/fixture.h"

namespace {

class Peer : public testing::Test {
 protected:
  Peer() {
    peer_.SetMessageConsumer([](auto...) {});
  }

  // Both refuse the source, or both give the words that this returns.
  Words ExpectSameWords(const std::string& source, bool keep_ids = false) {
    Words theirs;
    peer_.Assemble(source, &theirs, keep_ids ? SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS : 0);
    if (!theirs.empty()) theirs[2] = 0;
    EXPECT_EQ(codec_.Assemble(source, AssembleOptions(nullptr, keep_ids)), theirs)
        << source << codec_.errors;
    return theirs;
  }

  void ExpectSameText(const Words& words, disassemble_options o = {}, bool keep_unknown = false) {
    uint32_t flags = o.color * SPV_BINARY_TO_TEXT_OPTION_COLOR |
                     !o.no_indent * SPV_BINARY_TO_TEXT_OPTION_INDENT |
                     o.no_header * SPV_BINARY_TO_TEXT_OPTION_NO_HEADER |
                     !o.raw_id * SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                     o.nested_indent * SPV_BINARY_TO_TEXT_OPTION_NESTED_INDENT |
                     o.reorder_blocks * SPV_BINARY_TO_TEXT_OPTION_REORDER_BLOCKS |
                     o.offsets * SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET |
                     o.comment * SPV_BINARY_TO_TEXT_OPTION_COMMENT |
                     keep_unknown * SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES;
    std::string theirs;
    peer_.Disassemble(words, &theirs, flags);
    EXPECT_EQ(codec_.Disassemble(BytesOf(words), o, {{}, keep_unknown}), theirs) << flags;
  }

  void ExpectSame(const std::string& source) {
    Words words = ExpectSameWords(source);
    if (!words.empty()) ExpectSameText(words);
  }

  Codec codec_;
  spvtools::SpirvTools peer_{SPV_ENV_UNIVERSAL_1_6};
};

TEST_F(Peer, EveryCombinationOfFlags) {
  Words words = ExpectSameWords(kSample, true);
  ASSERT_FALSE(ExpectSameWords(kSample).empty());
  for (uint32_t bits = 0; bits < 256 && !HasFailure(); bits++) {
    auto bit = [&](int i) { return (bits >> i & 1) != 0; };
    uint32_t generator = bits % 3 ? 8 : 60000;
    words[2] = generator << 16 | 3;
    ExpectSameText(words, {bit(0), bit(1), bit(2), bit(3), bit(4), bit(5), bit(6), bit(7), false});
  }
}

TEST_F(Peer, Syntax) {
  for (const char* source : {
           "; only a comment",
           "!0x00020011 1 OpNop",
           "OpMemoryModel !0 1",
           "%r = OpIAdd !7 %a -1",
           "OpDecorate %a !41 \"name\" 0",
           "%t = OpTypeFloat 32 %c = OpConstant %t !0x7f800000",
           "OpUnknown(253, 1) OpUnknown ( 0x3E , 3 ) %a 2",
           "OpUnknown(0, 0)",
           "OpName %a \"\\n\ttab\"",
           "OpName %a name",
           "OpName %a \"a\"b",
           "OpName %1 \"2\" %2 = OpLabel %1 = OpLabel",
           "%s = OpString \"\" OpName %s \"late\" OpName %a \"1\" OpName %b \"1\" %c = OpLabel",
           "OpStore %a %b None|Volatile",
           "OpStore %a %b Volatile|",
           "OpCapability Shader|Kernel",
           "OpSource GLSL +450",
           "OpSource GLSL -1",
           "OpDecorateStringGOOGLE %a HlslSemanticGOOGLE \"x\"",
           "OpDecorate %a FPMaxErrorDecorationINTEL 2.5",
           "%t = OpTypeFloat 32 BFloat16KHR",
           "%t = OpTypeInt 24 1 %u = OpTypeInt 4 0 %f = OpTypeFloat 80 %o = OpTypeOpaque \"\"",
           "%p = OpTypePipe ReadOnly %q = OpTypeQueue %u = OpTypeUntypedPointerKHR Uniform",
           ("%s = OpExtInstImport \"OpenCL.DebugInfo.100\" %r = OpExtInst %t %s DebugOperation "
            "Deref"),
           "%s = OpExtInstImport \"NonSemantic.DebugBreak\" %r = OpExtInst %t %s 1",
           "%s = OpExtInstImport \"OpenCL.std\" %r = OpExtInst %t %s vstore_half_r %a %b %c RTZ",
           "%s = OpExtInstImport \"GLSL.std.450\" %r = OpExtInst %t %s 1 %a",
       }) {
    ExpectSame(source);
  }
  ExpectSame("OpName %a \"" + std::string(257, 'x') + "\" %a = OpLabel");
  ExpectSameWords("%a = OpIAdd %2 %010 %0x4 %b = OpIAdd %1 %08 %3x", true);
}

TEST_F(Peer, UnknownInstructions) {
  ExpectSameText(
      ExpectSameWords("OpNop OpUnknown(65000, 3) 1 2 OpCapability !9999\n"
                      "%s = OpExtInstImport \"GLSL.std.450\" %r = OpExtInst %t %s !999 %a"),
      {}, true);
}

TEST_F(Peer, NamesOfBuiltIns) {
  grammar_table built_ins = grammar_enumerants(nullptr, OPERAND_BuiltIn);
  for (uint32_t i = 0; i < built_ins.count; i++) {
    ExpectSame(std::string("OpDecorate %a BuiltIn ") +
               grammar_name(nullptr, &built_ins.entries[i]));
  }
}

std::string Constant(const std::string& type, const std::string& value) {
  return "%t = OpType" + type + " %c = OpConstant %t " + value;
}

TEST_F(Peer, Integers) {
  for (const char* type :
       {"Int 8 0", "Int 8 1", "Int 32 0", "Int 32 1", "Int 48 1", "Int 64 0", "Int 64 1"}) {
    for (const char* value : {"0",
                              "-0",
                              "+7",
                              "017",
                              "08",
                              "0x",
                              "0XfF",
                              "-0x80",
                              "-0x81",
                              "127",
                              "128",
                              "-129",
                              "256",
                              "0x80000000",
                              "2147483648",
                              "-2147483648",
                              "4294967296",
                              "-9223372036854775808",
                              "-9223372036854775809",
                              "0xFFFFFFFFFFFFFFFF",
                              "18446744073709551616",
                              "1.0",
                              "1u",
                              "-"}) {
      ExpectSame(Constant(type, value));
    }
  }
}

// The peer misreads subnormal numbers in hexadecimal, so text_test.cc has those.
TEST_F(Peer, MicroscalingFloats) {
  for (const char* type :
       {"Float 4 Float4E2M1EXT", "Float 6 Float6E2M3EXT", "Float 6 Float6E3M2EXT",
        "Float 8 Float8UnsignedE8M0EXT", "Float 8 MXInt8EXT"}) {
    for (const char* value : {"1", "0.5", "0x1p+0", "1e39"}) ExpectSame(Constant(type, value));
    if (strstr(type, "E8M0")) continue;
    for (const char* value : {"0", "1.5", "-1.5", "-0x1p+0"}) ExpectSame(Constant(type, value));
  }
}

TEST_F(Peer, Floats) {
  ExpectSame(Constant("Float 32", "1e-40"));
  std::mt19937 random(3);
  for (const char* type : {"Float 8 Float8E4M3EXT", "Float 8 Float8E5M2EXT", "Float 16",
                           "Float 16 BFloat16KHR", "Float 32", "Float 64"}) {
    for (const char* value :
         {"0",         "-0",     "+1.5",    ".5",        "5.",
          "1e",        "1e+2",   "--1",     "inf",       "nan",
          "1.5f",      "448",    "449",     "65535",     "65536",
          "1e39",      "1e400",  "1e-20",   "-1e-400",   "0x1",
          "0x1p",      "0x0p+0", "0x.08p3", "0x1F.Fp-2", "0x1.ffffffffffffffffffp0",
          "0x1p-99999"}) {
      ExpectSame(Constant(type, value));
    }
    for (int i = 0; i < 300 && !HasFailure(); i++) {
      char value[48];
      snprintf(value, sizeof value, i % 2 ? "%u.%ue%d" : "-0x%x.%xp%d", unsigned(random() % 10),
               unsigned(random()), int(random() % (i % 2 ? 14 : 32)) - (i % 2 ? 9 : 27));
      // The peer reads every decimal from 256 to 448 as the E4M3 value 448.
      bool misread = strstr(type, "E4M3") && atof(value) >= 256 && atof(value) < 448;
      if (!misread) ExpectSame(Constant(type, value));
    }
  }
}

}  // namespace
