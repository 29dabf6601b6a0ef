// Case files: every directive can pass and can fail, and slips in them are refused.
#include <gmock/gmock.h>

#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/cli/cases/case_file.h"
}

namespace {

using testing::HasSubstr;

struct Row {
  const char* directives;
  const char* complaint;  // null if the case passes
};

void ExpectComplaint(const Row& row, bool passed, const MessageLog& log) {
  SCOPED_TRACE(row.directives);
  EXPECT_EQ(passed, !row.complaint) << log.lines;
  EXPECT_THAT(log.lines, HasSubstr(row.complaint ? row.complaint : ""));
}

TEST(CaseFile, MatchesPatterns) {
  const char* output = R"(
    %s = OpString "two * words
and a line"
    %c = OpConstant %int 5
    %a = OpLoad %int %v
   %ab = OpIAdd %int %a %a
    %p = OpPhi %int %a %left %c %right %c %last
         OpStore %v %p
  )";
  const Row rows[] = {
      {"; check: OpLoad\n; check: OpStore", nullptr},
      {"; check: OpStore\n; check: OpLoad", "2: 'OpLoad' matches no line"},
      {"; check: OpLoad\n; check: OpLoad", "searched after: %a = OpLoad %int %v"},
      {"; check: %a = OpIAdd", "matches no line"},
      {"; check: OpString\n; next: OpConstant", nullptr},
      {"; check: OpLoad\n; next: OpPhi", "which is: %ab = OpIAdd"},
      {"; check: OpStore\n; next: *", "does not match the next line"},
      {"; check: $x = OpLoad\n; next: OpIAdd * $x $x $", nullptr},
      {"; has: $x = OpConstant\n; check: OpIAdd * $x", "$x is %c"},
      {"; check: OpStore\n; has: OpConstant %int 5", nullptr},
      {"; has: OpConstant %int 6", "matches no line"},
      {"; has: OpPhi ... $v * $v $b $\n; has: %right %c $b", nullptr},
      {"; has: OpPhi %int %a %left $", "matches no line"},
      {"; has: OpI*\n; never: OpF*", nullptr},
      {"; never: OpString \"two * words\"", nullptr},
      {"; check: OpLoad\n; not: OpConstant\n; not: OpPhi\n; not: OpStore\n; check: OpPhi", nullptr},
      {"; not: OpStore\n; not: OpIAdd\n; check: OpPhi", "2: 'OpIAdd' should not match"},
      {"; check: OpPhi\n; not: OpStore", "it matches: OpStore %v %p"},
      {"; check: OpStore\n; never: OpLoad", "should match nowhere"},
      {"; never: OpIAdd * $x $x", "should match nowhere"},
      {"; count: 4 %int\n; count: 0 OpUndef", nullptr},
      {"; count: 2 OpLoad", "matches 1 lines, not 2"},
      {"; chekc: OpLoad", "Write 'check'"},
      {"; CHECK: OpLoad", "Write 'check'"},
      {"; never: OpLaod", "OpLaod is not an opcode"},
      {"; never: OpLoad * $v", "Nothing before this line binds $v"},
      {"; count: OpLoad", "should start with a number"},
      {"; never:", "needs something to look for"},
      {"; check that nothing happens\n; passes: a", "expects nothing"},
      {"; error: bad\n; has: OpLoad", "no output to check"},
      {"; env: vulkan9\n; unchanged", "not a target environment"},
  };
  for (const Row& row : rows) {
    GuardedHeap h;
    arena a{&h, nullptr, nullptr, nullptr};
    MessageLog log;
    bool passed = false;
    h.Run([&] {
      case_file c;
      passed = case_parse(&c, &a, row.directives, &log) && case_match(&c, &a, output, &log);
    });
    ExpectComplaint(row, passed, log);
  }
}

TEST(CaseFile, PipelineLinesKeepTheirNumbers) {
  GuardedHeap h;
  arena a{&h, nullptr, nullptr, nullptr};
  MessageLog log;
  case_file c{};
  h.Run([&] {
    case_parse(&c, &a,
               "; unchanged\r\n; pipeline: passes:\r\nOpNop\r\n  ; pipeline:   - a\r\n"
               "; env: vulkan1.1\r\n; bound: 0x100",
               &log);
  });
  EXPECT_EQ(log.lines, "");
  EXPECT_STREQ(c.pipeline, "\npasses:\n\n  - a\n\n\nversion: 1\ntarget-env: vulkan1.1\n");
  EXPECT_EQ(c.bound, 256U);
}

}  // namespace
