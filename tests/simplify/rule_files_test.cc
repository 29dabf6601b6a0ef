// Reading rule files: what each mistake is told, the limits, and text as people save it.
#include <gtest/gtest.h>

#include <regex>

#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/host/rules/rules.h"
#include "core/host/support/encoding.h"
}

namespace {

// The first error as "line:column: message", or else each rule's name, line, size and types.
std::string Read(const std::string& bytes) {
  GuardedHeap heap;
  std::string result;
  diag_sink sink = {};
  sink.user = &result;
  sink.report = [](void* user, const diagnostic* d) {
    *static_cast<std::string*>(user) +=
        std::to_string(d->place.line) + ":" + std::to_string(d->place.column) + ": " + d->message;
  };
  EXPECT_TRUE(heap.Run([&] {
    arena a = {};
    a.heap = &heap;
    decoded_text decoded;
    if (!decode_text(&decoded, &heap, bytes.data(), bytes.size(), &sink)) return;
    rule_text file = {"a.rules", decoded.bytes, decoded.length};
    rule_files files;
    if (!rules_read(&a, &file, 1, nullptr, &sink, &files)) return;
    for (uint32_t i = 0; i < files.set.rule_count; i++) {
      const spvp_rule& rule = files.set.rules[i];
      result += rule.name + (" line " + std::to_string(rule.line)) + " nodes " +
                std::to_string(rule.node_count) + " types " + std::to_string(rule.types[0]) + "\n";
    }
  }));
  return result;
}

std::string Repeat(const std::string& text, int count) {
  std::string all;
  while (count--) all += text;
  return all;
}

TEST(RuleFiles, TellWhereAndWhatEachMistakeIs) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"rule a (IAd x 0) => x", "2:9: 'IAd' is neither.* Did you mean 'IAdd'"},
      {"rule a (OpIAdd x 0) => x", "2:9: .* Did you mean 'IAdd'"},
      {"rule a (IAdd|ISup x 0) => x", "2:14: .* Did you mean 'ISub'"},
      {"rule a (IAdd base 0) => bace",
       "2:25: the pattern does not have 'bace'. Did you mean 'base'"},
      {"rule a (FAdd x 0) => x needs NSz", "2:30: .* Did you mean 'NSZ'"},
      {"rule a (FAdd x 0) => x need NSZ", "2:24: .* Did you mean 'needs'"},
      {"rul a (IAdd x 0) => x", "2:1: .* Did you mean 'rule'"},
      {"rule a (IAdd x:i31 0) => x", "2:16: 'i31' is not a type. Did you mean 'i32'"},
      {"rule a (IAdd x 0.5) => x", "2:16: '0.5' is a float, where an integer is needed"},
      {"rule a (IAdd x:i8 256) => x", "2:19: '256' is i16 or i32 or i64, where i8 is needed"},
      {"rule a (IEqual x 0) => x", "2:24: 'x' is an integer, where a boolean is needed"},
      {"rule a (IAdd x 1e999) => x", "2:16: expected a finite number"},
      {"rule a (IAdd x) => x", "2:9: 'IAdd' takes 2 operands, but has 1"},
      {"rule a (IAdd x 0 => x", "2:9: the '\\(' before 'IAdd' is not closed"},
      {"rule a (IAdd x 0) x", "2:19: expected '=>', but found 'x'"},
      {"rule a (IAdd x 0) =>", "2:19: expected a name, a literal or '\\(' after this"},
      {"rule a x => x", "2:8: expected a pattern"},
      {"rule a (IAdd|ISub x 0|1|2) => x", "2:21: this word has 3 alternatives"},
      {"rule a (IAdd x 0) => x\nrule a (ISub x 0) => x",
       "3:6: there is already a rule 'a', at a.rules:2"},
      {"rule a (IAdd x y) => x if (IEqual x y)", "2:27: this condition cannot be decided"},
      {"rule a (once (Not x)) => x", "2:9: 'once' goes around an inner operation"},
      {"rule a (IAdd x \xE2\x88\x92"
       "1) => x",
       "2:16: the byte 0xE2 may stand only in a comment"},
      {"define (IAdd a b) => a", "2:9: the operation 'IAdd' is already defined"},
      {"define (Twice a) => (Twice a)", "2:22: 'Twice' is neither"},
      {"rule a (ISub x y) => (IAdd x (SNegate y))", "2:23: the rule 'a' turns 1 operation into 2"},
      {"rule a (IAdd x y) => (IAdd y x)", "2:1: these rules loop for ever: 'a', then 'a' again"},
      {"rule a (IMul x 2) => (IAdd x x)\nrule b (IAdd x x) => (ShiftLeftLogical x 1)\n"
       "rule c (ShiftLeftLogical x 1) => (IMul 2 x)",
       "2:1: these rules loop for ever: 'a', then 'b', then 'c', then 'a' again"},
  };
  for (const auto& [rules, expected] : mistakes) {
    std::string message = Read("version 1\n" + rules + "\n");
    EXPECT_TRUE(std::regex_search(message, std::regex("^" + expected))) << rules << "\n" << message;
  }
  EXPECT_EQ(Read(""), "1:1: a rule file must start with the line 'version 1'.");
  EXPECT_EQ(Read("version 2").find("1:9: expected version 1"), 0U);
}

TEST(RuleFiles, NameTheLimitThatIsPassed) {
  std::string many;
  for (int i = 0; i <= RULES_MAX_RULES; i++)
    many += "rule a" + std::to_string(i) + " (Not x) => x\n";
  std::string wide = "(FClamp 1 2 3)";
  for (int i = 0; i < 2; i++) wide = "(FClamp " + Repeat(wide, 3) + ")";
  const std::pair<std::string, std::string> excesses[] = {
      {"rule a " + Repeat("(Not ", 17) + "x" + Repeat(")", 17) + " => x", "at most 16 deep"},
      {"rule a " + Repeat("(", 100000), "at most 512 words"},
      {"rule a (FSub " + wide + wide + ") => 0", "at most 64 names"},
      {"rule a " + Repeat("(IAdd x ", 7) + "x" + Repeat(")", 7) + " => x", "at most 6 operations"},
      {"rule a (Not x) => x if " + Repeat("(uniform x)", 9), "at most 8 conditions"},
      {"rule a " + Repeat("(UConvert ", 8) + "x" + Repeat(")", 8) + " => 0",
       "at most 8 independent"},
      {"rule " + Repeat("a", 48) + " (Not x) => x", "at most 47 characters"},
      {many, "at most 10000 rules"},
      {Repeat("# padding\n", 420000), "at most 4 MiB"},
  };
  for (const auto& [rules, expected] : excesses) {
    std::string message = Read("version 1\n" + rules);
    EXPECT_NE(message.find(expected), std::string::npos)
        << expected << ": " << message.substr(0, 200);
  }
}

TEST(RuleFiles, MeanTheSameHoweverTheyAreSaved) {
  const std::string clean =
      "version 1\n# A comment.\nrule a (IAdd|FAdd x 0) => x\nrule b (IMul x 300)\n  => x  ; "
      "Another.\n";
  const std::string expected =
      "a line 3 nodes 3 types 30\na line 3 nodes 3 types 224\nb line 4 nodes 3 types 28\n";
  auto replaced = [&](const char* from, const char* to) {
    return std::regex_replace(clean, std::regex(from), to);
  };
  std::string utf16 = "\xFF\xFE";
  for (char c : clean) utf16 += {c, '\0'};
  for (const std::string& variant :
       {clean, "\xEF\xBB\xBF" + clean, utf16, replaced("\n", "\r\n"), replaced("\n", "\r"),
        replaced("\n", " \t\n"), replaced(" ", "\t"), replaced(" => ", "=>"), replaced("\n$", ""),
        replaced("comment", "caf\xC3\xA9")}) {
    EXPECT_EQ(Read(variant), expected) << variant;
  }
}

}  // namespace
