// Sizes, alignments and location counts, against figures worked out from the specifications.
#include "tests/ir/fixture.h"

namespace {

// %10 is struct { float; vec3; float[3]; mat2; }, and %11 is struct { float; %10; }.
const std::string kTypes = R"(%1 = OpTypeFloat 32
%2 = OpTypeVector %1 2
%3 = OpTypeVector %1 3
%4 = OpTypeInt 32 0
%5 = OpConstant %4 3
%6 = OpTypeArray %1 %5
%7 = OpTypeMatrix %2 2
%10 = OpTypeStruct %1 %3 %6 %7
%11 = OpTypeStruct %1 %10
%12 = OpSpecConstant %4 3
%13 = OpTypeArray %1 %12
%14 = OpTypeStruct %1 %13
%15 = OpTypeFloat 64
%16 = OpTypeVector %15 3
%17 = OpTypeArray %16 %5
)";

TEST(Layout, EachRulePlacesUndecoratedMembers) {
  const struct {
    spvp_layout_rule rule;
    std::vector<uint64_t> offsets;
    uint64_t size, outer_size;
  } rows[] = {{SPVP_LAYOUT_SCALAR, {0, 4, 16, 28}, 44, 48},
              {SPVP_LAYOUT_STD430, {0, 16, 28, 40}, 64, 80},
              {SPVP_LAYOUT_STD140, {0, 16, 32, 80}, 112, 128},
              {SPVP_LAYOUT_OPENCL, {0, 16, 32, 48}, 64, 80}};
  TestModule module(kTypes);
  module.Run([&] {
    for (const auto& row : rows) {
      spvp_member_layout members[4];
      spvp_layout layout = spvp_layout_of(module.m, module[10], row.rule, members);
      for (size_t i = 0; i < 4; i++) EXPECT_EQ(members[i].offset, row.offsets[i]) << row.rule;
      EXPECT_EQ(layout.padded_size, row.size);
      EXPECT_FALSE(layout.is_explicit);
      EXPECT_EQ(spvp_layout_of(module.m, module[11], row.rule, nullptr).padded_size,
                row.outer_size);
    }
    EXPECT_EQ(spvp_layout_of(module.m, module[14], SPVP_LAYOUT_SCALAR, nullptr).alignment, 0U);
  });
}

TEST(Layout, DecorationsComeBeforeTheRule) {
  TestModule module(R"(OpDecorate %6 ArrayStride 32
OpMemberDecorate %10 0 Offset 200
OpMemberDecorate %10 1 Offset 0
OpMemberDecorate %10 2 Offset 16
OpMemberDecorate %10 3 Offset 256
OpMemberDecorate %10 3 RowMajor
OpMemberDecorate %10 3 MatrixStride 16
)" + kTypes);
  module.Run([&] {
    spvp_member_layout members[4];
    spvp_layout layout = spvp_layout_of(module.m, module[10], SPVP_LAYOUT_STD430, members);
    EXPECT_TRUE(layout.is_explicit);
    EXPECT_EQ(members[2].layout.size, 68U);
    EXPECT_EQ(members[2].layout.padded_size, 96U);
    EXPECT_EQ(layout.size, 280U);
    EXPECT_EQ(layout.padded_size, 288U);
  });
}

TEST(Layout, LocationsAreCountedForEveryType) {
  TestModule module(kTypes);
  module.Run([&] {
    const spvp_map* counts = spvp_count_locations(module.m);
    EXPECT_EQ(spvp_get(counts, module[11]), 8U);
    EXPECT_EQ(spvp_get(counts, module[17]), 6U);
    EXPECT_EQ(spvp_get(counts, module[14]), uint32_t{SPVP_MANY_LOCATIONS});
    EXPECT_EQ(spvp_location_components(module.m, module[16]), 6U);
  });
}

}  // namespace
