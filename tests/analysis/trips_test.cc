// Trip counts, against running the same loops in C++.
#include <random>

#include "tests/ir/fixture.h"

namespace {

constexpr uint32_t kLimit = 100;

struct Loop {
  uint32_t start, bound, step;
  std::string comparison = "OpSLessThan", update = "OpIAdd";
  bool in_variable = false;
  std::string body;  // ends the block %21, and goes on to %22
};

// for (i = start; i COMPARISON bound; i = i UPDATE step), with the header %20.
std::string SourceOf(const Loop& loop) {
  std::string text = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
%1 = OpTypeVoid
%2 = OpTypeFunction %1
%3 = OpTypeInt 32 0
%4 = OpTypeBool
%5 = OpTypePointer Function %3
%6 = OpUndef %4
)";
  text += "%7 = OpConstant %3 " + std::to_string(loop.start) + "\n%8 = OpConstant %3 " +
          std::to_string(loop.bound) + "\n%9 = OpConstant %3 " + std::to_string(loop.step) + "\n";
  text += "%10 = OpFunction %1 None %2\n%11 = OpLabel\n%12 = OpVariable %5 Function\n";
  text += "OpStore %12 %7\nOpBranch %20\n%20 = OpLabel\n";
  text += loop.in_variable ? "%30 = OpLoad %3 %12\n" : "%30 = OpPhi %3 %7 %11 %32 %22\n";
  text += "%31 = " + loop.comparison + " %4 %30 %8\nOpLoopMerge %23 %22 None\n";
  text += "OpBranchConditional %31 %21 %23\n%21 = OpLabel\n";
  text += loop.body.empty() ? "OpBranch %22\n" : loop.body;
  text += "%22 = OpLabel\n%32 = " + loop.update + " %3 %30 %9\nOpStore %12 %32\nOpBranch %20\n";
  return text + "%23 = OpLabel\nOpReturn\nOpFunctionEnd\n";
}

uint32_t Count(const Loop& loop) {
  TestModule module(SourceOf(loop));
  uint32_t count = 0;
  module.Run([&] {
    spvp_inst bound = module.m->handle_bound;
    count = spvp_count_trips(module.m, spvp_new_simulator(module.m), module[20], kLimit);
    EXPECT_EQ(module.m->handle_bound, bound) << "counting made a constant";
  });
  return count;
}

TEST(Trips, CountsAreThoseOfRunningTheLoop) {
  using Operation = std::pair<const char*, uint32_t (*)(uint32_t, uint32_t)>;
  const Operation comparisons[] = {
      {"OpULessThan", [](uint32_t a, uint32_t b) -> uint32_t { return a < b; }},
      {"OpUGreaterThanEqual", [](uint32_t a, uint32_t b) -> uint32_t { return a >= b; }},
      {"OpINotEqual", [](uint32_t a, uint32_t b) -> uint32_t { return a != b; }},
      {"OpSLessThanEqual", [](uint32_t a, uint32_t b) -> uint32_t {
         return static_cast<int32_t>(a) <= static_cast<int32_t>(b);
       }}};
  const Operation updates[] = {{"OpIAdd", [](uint32_t a, uint32_t b) { return a + b; }},
                               {"OpISub", [](uint32_t a, uint32_t b) { return a - b; }},
                               {"OpIMul", [](uint32_t a, uint32_t b) { return a * b; }}};
  std::mt19937 random(1);
  auto small = [&] { return static_cast<uint32_t>(random() % 41) - 20; };
  for (int round = 0; round < 400; round++) {
    const auto& [comparison, compare] = comparisons[random() % std::size(comparisons)];
    const auto& [update, advance] = updates[random() % std::size(updates)];
    Loop loop = {small(), small(), small(), comparison, update, round % 2 == 0, ""};
    uint32_t expected = 0;
    for (uint32_t i = loop.start; expected < kLimit && compare(i, loop.bound); expected++) {
      if (advance(i, loop.step) == i) expected = SPVP_UNKNOWN_TRIPS - 1;
      i = advance(i, loop.step);
    }
    ASSERT_EQ(Count(loop), expected) << SourceOf(loop);
  }
}

TEST(Trips, AnUnknownBreakLeavesTheBound) {
  EXPECT_EQ(Count({0, 5, 1, "OpSLessThan", "OpIAdd", false, "OpBranchConditional %6 %23 %22\n"}),
            5U);
}

TEST(Trips, AVariableThatIsAlsoStoredInABranchIsNoCounter) {
  const std::string reset =
      "OpBranchConditional %6 %24 %22\n%24 = OpLabel\nOpStore %12 %7\nOpBranch %22\n";
  EXPECT_EQ(Count({0, 5, 1, "OpSLessThan", "OpIAdd", true, reset}), SPVP_UNKNOWN_TRIPS);
}

}  // namespace
