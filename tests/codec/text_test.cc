// Input forms, errors, limits and number round trips.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <clocale>
#include <cstdlib>
#include <fstream>
#include <random>
#include <set>

#include "tests/codec/fixture.h"

extern "C" {
#include "core/host/codec/literal.h"
}

namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Assembler, ErrorsSayWhereAndWhat) {
  const std::pair<const char*, const char*> cases[] = {
      {"OpNop\n  OpCapabilty Shader",
       "2:3: Unknown opcode 'OpCapabilty'. Did you mean 'OpCapability'?"},
      {"OpShimmerACME",
       "1:1: Unknown opcode 'OpShimmerACME'.\n  " GRAMMAR_TOO_OLD " If it is private, load its"},
      {"OpCapability shader", "1:14: Unknown Capability 'shader'. Did you mean 'Shader'?"},
      {"OpStore %a %b Volatile|Alinged",
       "1:24: Unknown MemoryAccess 'Alinged'. Did you mean 'Aligned'?"},
      {"%s = OpExtInstImport \"GLSL.std.450\"\r\n%r = OpExtInst %t %s Sqr %x",
       "2:22: Unknown extended instruction 'Sqr'. Did you mean 'Sqrt'?"},
      {"%r = OpExtInst %t %s Sqrt %x", "1:22: The id before 'Sqrt' must come from"},
      {"%s = OpExtInstImport \"Acme\"", "1:1: Unknown extended instruction set \"Acme\"."},
      {"OpName %a \"é\" 5", "1:15: Expected an instruction, but found '5'. Is it an operand too"},
      {"OpName %a \"one\ntwo\"\rOpStore %a", "3:1: OpStore lacks an operand: Object."},
      {"OpName %a \"open\nOpNop", "1:11: The string has no closing quote."},
      {"OpName %a.b \"\"", "1:8: '%a.b' is not an id"},
      {"OpCapability Shader\x1b[0m",
       "1:20: Unexpected control character 0x1b. The text has colour"},
      {"OpBranch 5", "1:10: Expected an id"},
      {"OpTypeVoid", "1:1: OpTypeVoid has a result"},
      {"%a = OpNop", "1:1: OpNop has no result"},
      {"%a =", "1:5: Expected an opcode"},
      {"%t = OpTypeBool %t = OpTypeVoid", "1:17: %t is already defined."},
      {"%t = OpTypeInt 8 1\n%c = OpConstant %t 128", "2:20: 128 is out of range (8-bit signed"},
      {"%t = OpTypeFloat 32\n%c = OpConstant %t 1,5", "2:21: Expected an instruction"},
      {"%c = OpConstant %t 1", "1:20: The constant's type must be"},
      {"%c = OpSpecConstantOp %t OpIAdd %a %b",
       "1:26: Write the operation without its \"Op\": IAdd."},
      {"; Version: 1.3\n%a = OpCopyLogical %t %b", "2:6: OpCopyLogical is not in SPIR-V 1.3."},
      {"OpUnknown(9, 3) 1", "1:1: OpUnknown states 3 words, but has 2"},
      {"#version 450",
       "1:1: Expected an instruction, but found '#version'. The input is not SPIR-V"},
  };
  Codec codec;
  for (const auto& [source, error] : cases) {
    EXPECT_EQ(codec.Assemble(source), Words()) << source;
    EXPECT_THAT(codec.errors, StartsWith(error));
  }
  EXPECT_EQ(codec.sink.errors, std::size(cases));
  EXPECT_EQ(codec.heap.used, 0U);
}

TEST(Assembler, RefusesAnInstructionPastTheWordLimit) {
  Codec codec;
  auto named = [](size_t length) { return "OpName %a \"" + std::string(length, 'x') + "\""; };
  EXPECT_EQ(codec.Assemble(named(4 * 65533 - 1)).size(), 5U + 65535);
  EXPECT_EQ(codec.Assemble(named(4 * 65533)), Words());
  EXPECT_THAT(codec.errors, HasSubstr("at most 65535"));
}

std::string Hex(const std::string& bytes, size_t unit, const char* format) {
  std::string result;
  for (size_t at = 0; at < bytes.size(); at += unit) {
    uint32_t value = 0;
    memcpy(&value, &bytes[at], unit);
    char spelt[16];
    snprintf(spelt, sizeof spelt, format, value);
    result += spelt;
  }
  return result;
}

// The sample's only letter outside ASCII is below U+0100.
std::string Utf16(const std::string& utf8, bool big_endian) {
  std::string result = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (size_t i = 0; i < utf8.size(); i++) {
    char c = utf8[i] == '\xC3' ? char(utf8[++i] + 0x40) : utf8[i];
    result += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  }
  return result;
}

std::string WithLineEnds(const std::string& source, const std::string& end) {
  std::string result;
  for (char c : source) result += c == '\n' ? end : std::string(1, c);
  return result;
}

TEST(Input, EveryFormGivesTheSameModule) {
  Codec codec;
  Words words = codec.Assemble(kSample);
  std::string native = BytesOf(words);
  swap_words(words.data(), words.size());
  std::string swapped = BytesOf(words);
  std::string expected = codec.Disassemble(native);
  ASSERT_THAT(expected, HasSubstr("OpSwitch %long_n5000000000"));
  for (const std::string& form :
       {swapped, Hex(native, 4, "0x%x,\n"), Hex(native, 1, "0x%02X, "), Hex(swapped, 1, "x%02x "),
        Hex(native, 1, "%02x "), Hex(native, 4, "%08x\r\n"), kSample, "\xEF\xBB\xBF" + kSample,
        WithLineEnds(kSample, " \t\r\n"), WithLineEnds(kSample, "\r"), Utf16(kSample, false),
        Utf16(kSample, true)}) {
    EXPECT_EQ(codec.Disassemble(form), expected) << form.substr(0, 20) << codec.errors;
  }
  EXPECT_EQ(codec.heap.used, 0U);
}

TEST(Input, RemembersByteOrderAndLines) {
  Codec codec;
  Words words = codec.Assemble("OpNop");
  swap_words(words.data(), words.size());
  const std::string source = "OpNop\n\n!0x00010000 !0x00010000\n%a =\nOpLabel";
  input swapped = {};
  input assembled = {};
  ASSERT_TRUE(codec.heap.Run([&] {
    input_load(&swapped, &codec.heap, words.data(), 4 * words.size(), nullptr, &codec.sink);
    input_load(&assembled, &codec.heap, source.data(), source.size(), nullptr, &codec.sink);
  }));
  EXPECT_TRUE(swapped.binary.swapped);
  const binary& b = assembled.binary;
  EXPECT_EQ(Words(b.lines, b.lines + b.inst_count), (Words{1, 3, 3, 4}));
}

TEST(Input, RefusesWhatCannotBeDecoded) {
  const uint32_t magic = SpvMagicNumber;
  const std::pair<std::string, const char*> cases[] = {
      {"", "0:0: The input is empty."},
      {std::string("\177ELF\0\0\0\0", 8), "0:0: This is not SPIR-V"},
      {"\xFF\xFEO", "0:0: Cannot convert the text from UTF-16."},
      {"0x07230203,\n0x1g", "2:1: Expected a word in hexadecimal."},
      {"0x12345678", "0:0: This is not SPIR-V: it starts with 0x12345678"},
      {BytesOf({magic, 0x10700, 0, 1, 0}), "0:0: The version word 0x00010700"},
      {BytesOf({magic, 0x10000, 0, 1, 0, 0}), "0:0: OpNop at word 5 has a word count of 0."},
      {BytesOf({magic, 0x10000, 0, 1, 0, 0x1FFF0}),
       "0:0: The instruction at word 5 has the unknown opcode 65520.\n  " GRAMMAR_TOO_OLD
       " If it is private, load"},
      {"OpNop\nOpCapability !9999", "2:0: OpCapability at word 6 has the unknown Capability 9999."},
  };
  Codec codec;
  for (const auto& [bytes, error] : cases) {
    EXPECT_EQ(codec.Disassemble(bytes), "");
    EXPECT_THAT(codec.errors, StartsWith(error));
  }
  EXPECT_EQ(codec.heap.used, 0U);
}

TEST(Input, TruncationIsAnErrorUnlessBetweenInstructions) {
  Codec codec;
  Words words = codec.Assemble(kSample);
  std::set<size_t> boundaries;
  for (size_t at = 5; at < words.size(); at += words[at] >> 16) boundaries.insert(4 * at);
  disassemble_options outlined = {};
  outlined.nested_indent = outlined.reorder_blocks = outlined.comment = true;
  for (size_t size = 0; size < 4 * words.size(); size++) {
    codec.sink.errors = 0;
    codec.Disassemble(BytesOf(words).substr(0, size), outlined);
    ASSERT_EQ(codec.sink.errors, 1 - boundaries.count(size)) << size;
  }
  for (size_t size = 0; size < kSample.size(); size++) {
    codec.sink.errors = 0;
    bool loaded = !codec.Disassemble(kSample.substr(0, size), outlined).empty();
    ASSERT_EQ(codec.sink.errors, loaded ? 0U : 1U) << size;
  }
}

TEST(Input, HugeIdsAndBoundsCostNothing) {
  Codec codec;
  codec.heap.limit = 32 << 10;
  assemble_options keep = AssembleOptions(nullptr, true);
  Words words = codec.Assemble("%4000000000 = OpTypeInt 64 0 %1 = OpConstant %4000000000 7", keep);
  EXPECT_THAT(codec.Disassemble(BytesOf(words)), HasSubstr("%ulong_7 = OpConstant %ulong 7"));
}

TEST(Input, RunningOutOfMemoryIsClean) {
  disassemble_options all = {true, false, false, false, true, true, true, true, true};
  for (uint64_t n = 1;; n++) {
    Codec codec;
    codec.heap.fail_at = n;
    bool done = !codec.Disassemble(Utf16(kSample, false), all).empty();
    ASSERT_EQ(done, codec.heap.allocations < n);
    if (done) break;
  }
}

TEST(Disassembler, WhatDecodesAssemblesToTheSameWords) {
  Codec codec;
  const Words sample = codec.Assemble(kSample);
  std::mt19937 random(1);
  disassemble_options raw = {};
  raw.raw_id = true;
  int decoded = 0;
  for (int round = 0; round < 3000; round++) {
    Words words = sample;
    words[5 + random() % (words.size() - 5)] ^= 1U << random() % 20;
    std::string printed = codec.Disassemble(BytesOf(words), raw);
    Words again = codec.Assemble(printed, AssembleOptions(nullptr, true));
    if (printed.empty() || codec.errors.find("already defined") != std::string::npos) continue;
    decoded++;
    ASSERT_EQ(again.size(), words.size()) << codec.errors << printed;
    again[3] = words[3];
    // Only the padding after a string's terminator may differ.
    ASSERT_EQ(codec.Disassemble(BytesOf(again), raw), printed);
  }
  EXPECT_GT(decoded, 1000);
}

TEST(Disassembler, KeepsWhatHasNoNotationAsRawWords) {
  const std::string source =
      "%1 = OpTypeInt 128 0\n%2 = OpConstant %1 !1 !2 !3 !4\n"
      "%3 = OpTypeInt 16 1\n%4 = OpConstant %3 !65535\n"
      "OpUnknown(17, 2) 9999  ; note: ID bound may be incorrect after reassembly\n";
  disassemble_options bare = {};
  bare.raw_id = bare.no_header = bare.no_indent = true;
  EXPECT_EQ(Codec().Disassemble(source, bare, {{}, true}), source);
}

void ExpectRoundTrip(GuardedHeap* heap, literal_type type, uint64_t bits) {
  const uint32_t words[] = {uint32_t(bits), uint32_t(bits >> 32)};
  text printed = {heap, nullptr, 0, 0};
  heap->Run([&] { literal_print(&printed, type, words); });
  uint64_t parsed = 0;
  EXPECT_EQ(literal_parse(type, printed.bytes, printed.length, &parsed), LITERAL_OK);
  EXPECT_EQ(parsed, bits) << text_string(&printed);
  text_free(&printed);
}

TEST(Literal, EveryValueSurvivesPrintingAndParsing) {
  GuardedHeap heap;
  std::mt19937_64 random(2);
  for (float_format format :
       {FLOAT_E4M3, FLOAT_E5M2, FLOAT_HALF, FLOAT_BFLOAT, FLOAT_SINGLE, FLOAT_DOUBLE}) {
    uint32_t width = 1 + format.exponent_bits + format.fraction_bits;
    uint64_t exponent = ((UINT64_C(1) << format.exponent_bits) - 1) << format.fraction_bits;
    for (uint64_t i = 0; i < (width == 8 ? 256 : 65536) && !HasFailure(); i++) {
      uint64_t bits = width <= 16 ? i : random() >> (64 - width + i % 3 * (i % 11));
      if (width > 16 && i % 4 == 0) bits = i % 8 ? bits | exponent : bits & ~exponent;
      ExpectRoundTrip(&heap, {width, true, false, format, nullptr}, bits);
    }
  }
  for (uint32_t width = 1; width <= 64; width++) {
    for (uint64_t bits : {UINT64_C(0), UINT64_MAX, UINT64_C(1) << 63, uint64_t{random()}}) {
      ExpectRoundTrip(&heap, {width, false, false, {}, nullptr}, bits >> (64 - width));
      ExpectRoundTrip(&heap, {width, false, true, {}, nullptr}, int64_t(bits) >> (64 - width));
    }
  }
}

TEST(Literal, ReadsBothEndsOfTheRangeOfE4M3) {
  auto bits = [](const std::string& value) {
    return Codec().Assemble("%t = OpTypeFloat 8 Float8E4M3EXT %c = OpConstant %t " + value).back();
  };
  EXPECT_EQ(bits("288"), 0x79U);
  EXPECT_EQ(bits("1e-40"), 0U);
}

TEST(Literal, ReadsAndWritesTheMicroscalingFormats) {
  const struct {
    const char *type, *value;
    uint32_t bits;
  } cases[] = {
      {"4 Float4E2M1EXT", "0x1p-1", 0x1},           {"4 Float4E2M1EXT", "-0x1.8p+2", 0xF},
      {"6 Float6E2M3EXT", "0x1.cp-1", 0x7},         {"6 Float6E3M2EXT", "0x1.cp+4", 0x1F},
      {"8 Float8UnsignedE8M0EXT", "0x1p-127", 0x0}, {"8 MXInt8EXT", "-0x1p+1", 0x80},
  };
  for (const auto& [type, value, bits] : cases) {
    Codec codec;
    auto words =
        codec.Assemble(std::string("%t = OpTypeFloat ") + type + " %c = OpConstant %t " + value);
    EXPECT_EQ(words.back(), bits) << type;
    EXPECT_THAT(codec.Disassemble(BytesOf(words)), testing::EndsWith(std::string(value) + "\n"));
  }
}

TEST(Literal, IgnoresTheLocale) {
  Codec codec;
  const std::string expected = codec.Disassemble(kSample);
  const std::string folder = testing::TempDir();
  std::ofstream(folder + "/comma.def")
      << "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n";
  setenv("LOCPATH", folder.c_str(), 1);
  // It warns of the missing categories, so only setlocale tells whether it worked.
  int status = std::system("localedef -c -i \"$LOCPATH/comma.def\" \"$LOCPATH/comma\" 2>/dev/null");
  if (!setlocale(LC_NUMERIC, "comma")) GTEST_SKIP() << "localedef made no locale: " << status;
  EXPECT_EQ(std::to_string(0.5), "0,500000");
  std::string printed = codec.Disassemble(kSample);
  setlocale(LC_NUMERIC, "C");
  EXPECT_EQ(printed, expected);
}

}  // namespace
