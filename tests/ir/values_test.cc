// The SDK's calls for operands, traits, constants, decorations and containers.
#include "tests/ir/fixture.h"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const char kModule[] = R"(
OpCapability Shader
OpCapability Float16
OpCapability Float64
%1 = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %50 "main"
OpExecutionMode %50 LocalSize 1 1 1
OpName %40 "data"
OpDecorate %61 NoSignedWrap
OpDecorate %61 RelaxedPrecision
OpDecorate %30 SpecId 3
OpMemberDecorate %8 1 RelaxedPrecision
%2 = OpTypeVoid
%3 = OpTypeFunction %2
%4 = OpTypeInt 32 0
%5 = OpTypeFloat 32
%6 = OpTypeVector %5 2
%7 = OpTypeBool
%8 = OpTypeStruct %4 %6
%9 = OpTypePointer Private %8
%20 = OpConstant %4 0
%21 = OpConstantNull %4
%22 = OpConstant %5 0.5
%23 = OpConstant %5 0
%24 = OpConstantComposite %6 %22 %22
%25 = OpConstantComposite %6 %22 %23
%26 = OpConstantComposite %6 %23 %23
%27 = OpConstantNull %6
%28 = OpConstantTrue %7
%30 = OpSpecConstant %4 7
%40 = OpVariable %9 Private
%50 = OpFunction %2 None %3
%51 = OpLabel
%52 = OpLoad %8 %40
%53 = OpLoad %8 %40 Volatile
%60 = OpCompositeExtract %4 %52 0
%61 = OpIAdd %4 %60 %30
%62 = OpIAdd %4 %60 %20
%63 = OpIAdd %4 %21 %60
%64 = OpISub %4 %60 %20
%65 = OpISub %4 %20 %60
%66 = OpExtInst %6 %1 FMax %24 %25
%67 = OpVectorShuffle %6 %66 %25 3 0xFFFFFFFF
OpSelectionMerge %71 None
OpBranchConditional %28 %70 %71
%70 = OpLabel
OpBranch %71
%71 = OpLabel
OpReturn
OpFunctionEnd
)";

Words WordsOf(spvp_span span) { return Words(span.items, span.items + span.count); }

struct Values : testing::Test {
  TestModule t{kModule};
  spvp_module* m = t.m;
};

TEST_F(Values, OperandsHaveNames) {
  spvp_inst branch = spvp_last(m, t[51]);
  EXPECT_EQ(spvp_condition(m, branch), t[28]);
  EXPECT_EQ(spvp_true_target(m, branch), t[70]);
  EXPECT_EQ(spvp_operand(m, branch, SPVP_FALSE_TARGET), t[71]);
  EXPECT_EQ(spvp_branch_weights(m, branch).count, 0U);
  EXPECT_EQ(spvp_initializer(m, t[40]), 0U);
  EXPECT_STREQ(spvp_entry_name(m, spvp_first(m, SPVP_ENTRY_POINTS)), "main");
  EXPECT_THAT(WordsOf(spvp_arguments(m, t[66])), ElementsAre(t[24], t[25]));
  EXPECT_EQ(spvp_argument(m, t[64], 1), t[20]);
}

TEST_F(Values, AModuleThatNoPassHasRunOnAnswersQuestions) {
  EXPECT_TRUE(spvp_is_structured(m));
  EXPECT_FALSE(spvp_may_merge(m, t[9]));
  EXPECT_EQ(spvp_element_count(m, t[8]), 2U);
  EXPECT_TRUE(spvp_matters_unused(m, t[40]));
  EXPECT_FALSE(spvp_may_speculate(m, t[52]));
}

TEST_F(Values, TraitsCoverCoreAndGlslInstructions) {
  EXPECT_TRUE(spvp_has_trait(m, t[62], SPVP_TRAIT_COMMUTATIVE));
  EXPECT_FALSE(spvp_has_trait(m, t[64], SPVP_TRAIT_COMMUTATIVE));
  EXPECT_TRUE(spvp_has_trait(m, t[66], SPVP_TRAIT_LANEWISE));
  EXPECT_FALSE(spvp_glsl_has_trait(m, GLSLstd450Cross, SPVP_TRAIT_LANEWISE));
  EXPECT_FALSE(spvp_opcode_has_trait(m, 60000, UINT32_MAX));
  EXPECT_EQ(spvp_inverse_opcode(m, SpvOpFOrdLessThan), SpvOpFUnordGreaterThanEqual);
  EXPECT_EQ(spvp_swapped_opcode(m, SpvOpSLessThanEqual), SpvOpSGreaterThanEqual);
  EXPECT_EQ(spvp_swapped_opcode(m, SpvOpISub), SpvOpNop);
}

// This fails when a newer grammar adds a member to a family and the table of traits lacks it.
TEST_F(Values, TraitsAgreeWithTheGrammar) {
  grammar_table all = grammar_opcodes(nullptr);
  for (const grammar_entry* op = all.entries; op < all.entries + all.count; op++) {
    std::string name = grammar_name(nullptr, op);
    auto has = [&](uint32_t trait) { return spvp_opcode_has_trait(m, op->value, trait); };
    auto says = [&](const char* part) { return name.find(part) != std::string::npos; };
    EXPECT_EQ(has(SPVP_TRAIT_ATOMIC), says("OpAtomic")) << name;
    EXPECT_EQ(has(SPVP_TRAIT_ACCESS_CHAIN), says("AccessChain")) << name;
    EXPECT_EQ(has(SPVP_TRAIT_STEPS), says("PtrAccessChain")) << name;
    if (says("ImplicitLod")) {
      EXPECT_TRUE(has(SPVP_TRAIT_DERIVATIVE)) << name;
    }
    if (!has(SPVP_TRAIT_COMPARISON)) continue;
    SpvOp opcode = static_cast<SpvOp>(op->value);
    EXPECT_EQ(spvp_inverse_opcode(m, spvp_inverse_opcode(m, opcode)), opcode) << name;
    EXPECT_EQ(spvp_swapped_opcode(m, spvp_swapped_opcode(m, opcode)), opcode) << name;
  }
}

TEST_F(Values, APlainAccessFollowsItsMask) {
  EXPECT_TRUE(spvp_is_plain_access(m, t[52]));
  EXPECT_FALSE(spvp_is_plain_access(m, t[53]));
  t.Run([&] {
    spvp_set_operand(m, t[53], SPVP_LOAD_MASK, SpvMemoryAccessNontemporalMask);
    spvp_splice_operands(m, t[52], SPVP_LOAD_MASK, 1,
                         SPVP_WORDS(SpvMemoryAccessNonPrivatePointerMask));
  });
  EXPECT_FALSE(spvp_is_plain_access(m, t[52]));
  EXPECT_TRUE(spvp_is_plain_access(m, t[53]));
}

TEST_F(Values, ReadsLanesSplatsAndFloats) {
  double real = 1;
  EXPECT_TRUE(spvp_splat_real(m, t[24], &real) && real == 0.5);
  EXPECT_TRUE(spvp_splat_real(m, t[27], &real) && real == 0);
  EXPECT_FALSE(spvp_splat_real(m, t[25], &real));
  EXPECT_FALSE(spvp_splat_real(m, t[20], &real));
  EXPECT_TRUE(spvp_lane_real(m, t[25], 0, &real) && real == 0.5);
  uint64_t bits = 0;
  EXPECT_FALSE(spvp_splat_bits(m, t[30], &bits));
  EXPECT_TRUE(spvp_is_splat_of(m, t[21], 0));
  EXPECT_EQ(spvp_shuffle_source(m, t[67], 0).value, t[25]);
  EXPECT_EQ(spvp_shuffle_source(m, t[67], 0).index, 1U);
  EXPECT_EQ(spvp_shuffle_source(m, t[67], 1).value, 0U);
  t.Run([&] {
    EXPECT_EQ(spvp_real_constant(m, t[6], 0.5), t[24]);
    EXPECT_EQ(spvp_constant_bits(m, spvp_real_constant(m, spvp_float_type(m, 16), -2)), 0xC000U);
    EXPECT_TRUE(spvp_splat_real(m, spvp_real_constant(m, spvp_float_type(m, 64), 0.1), &real));
    EXPECT_EQ(real, 0.1);
    EXPECT_EQ(spvp_real_constant(m, t[4], 1), 0U);
  });
}

TEST_F(Values, OnlyCommutativeOperandsHashInEitherOrder) {
  t.Run([&] { spvp_set_operand(m, t[63], SPVP_LHS, t[20]); });
  EXPECT_EQ(spvp_hash_inst(m, t[62]), spvp_hash_inst(m, t[63]));
  EXPECT_FALSE(spvp_is_identical(m, t[62], t[63]));
  EXPECT_NE(spvp_hash_inst(m, t[62]), spvp_hash_inst(m, t[64]));
  EXPECT_NE(spvp_hash_inst(m, t[64]), spvp_hash_inst(m, t[65]));
  EXPECT_NE(spvp_hash_words(m, 0, SPVP_WORDS(1, 2)), spvp_hash_words(m, 0, SPVP_WORDS(2, 1)));
}

TEST_F(Values, ARewriteDropsDecorationsThatNoLongerFit) {
  t.Run([&] { spvp_set_opcode(m, t[61], SpvOpISub); });
  EXPECT_THAT(t.Text(), HasSubstr("NoSignedWrap"));
  t.Run([&] {
    spvp_set_opcode(m, t[61], SpvOpBitwiseOr);
    spvp_set_opcode(m, t[30], SpvOpConstant);
  });
  EXPECT_THAT(t.Text(), Not(HasSubstr("NoSignedWrap")));
  EXPECT_THAT(t.Text(), Not(HasSubstr("SpecId")));
  EXPECT_TRUE(spvp_is(m, t[61], SPVP_RELAXED_PRECISION));
  EXPECT_FALSE(spvp_is(m, t[61], SPVP_ANCHORED));
}

TEST_F(Values, AddsCopiesAndRemovesDecorations) {
  t.Run([&] {
    spvp_copy_decorations(m, t[62], t[61]);
    spvp_inherit(m, t[63], t[61], SPVP_NON_UNIFORM);
    spvp_inherit(m, t[64], t[61], SPVP_NON_UNIFORM | SPVP_RELAXED_PRECISION);
    spvp_copy_member_decorations(m, t[65], t[8], 0);
    spvp_copy_member_decorations(m, t[66], t[8], 1);
    spvp_undecorate(m, t[61], SpvDecorationRelaxedPrecision);
    spvp_decorate_with(m, t[30], SpvDecorationSpecId, 9);
    spvp_decorate_member_with(m, t[8], 1, SpvDecorationOffset, 4);
    spvp_decorate_member_with(m, t[8], 1, SpvDecorationOffset, 8);
  });
  for (uint32_t id : {62, 64, 66}) EXPECT_TRUE(spvp_is(m, t[id], SPVP_RELAXED_PRECISION)) << id;
  for (uint32_t id : {63, 65}) EXPECT_FALSE(spvp_is(m, t[id], SPVP_DECORATED)) << id;
  EXPECT_FALSE(spvp_is(m, t[62], SPVP_ASSERTS));
  EXPECT_FALSE(spvp_is(m, t[61], SPVP_RELAXED_PRECISION));
  EXPECT_EQ(spvp_decorated_value(m, t[30], SpvDecorationSpecId, 0), 9U);
  EXPECT_EQ(spvp_decorated_value(m, t[30], SpvDecorationLocation, 77), 77U);
  EXPECT_THAT(t.Text(), HasSubstr("OpMemberDecorate %8 1 Offset 8"));
  EXPECT_THAT(t.Text(), Not(HasSubstr("Offset 4")));
}

TEST_F(Values, BuildersWorkOutTypes) {
  pass_outcome outcome = t.Run([&] {
    spvp_cursor at = spvp_before(m, t[61]);
    spvp_inst chain = spvp_emit_constant_chain(m, at, t[40], SPVP_WORDS(1, 0));
    spvp_inst again = spvp_emit_chain(m, at, t[40], spvp_chain_indices(m, chain));
    EXPECT_TRUE(spvp_is_identical(m, chain, again));
    EXPECT_EQ(spvp_storage_of(m, chain), SpvStorageClassPrivate);
    spvp_inst value = spvp_emit_load(m, at, chain);
    EXPECT_EQ(spvp_emit_bitcast(m, at, t[5], value), value);
    spvp_inst local = spvp_emit_variable(m, t[50], t[4], t[20]);
    EXPECT_EQ(spvp_first(m, t[51]), local);
    EXPECT_EQ(spvp_initializer(m, local), t[20]);
    spvp_emit_store(m, at, local, spvp_emit_bitcast(m, at, t[4], value));
    EXPECT_EQ(spvp_type_of(m, spvp_emit_extract(m, at, t[52], 1)), t[6]);
    spvp_inst copy = spvp_duplicate(m, t[40], spvp_after(m, t[40]));
    spvp_extend_name(m, copy, "_copy");
    spvp_add_name(m, copy, "ignored");
    EXPECT_STREQ(spvp_name(m, copy), "data_copy");
  });
  EXPECT_EQ(outcome, PASS_CHANGED);
}

struct Pair {
  uint64_t first, second;
};

TEST_F(Values, ContainersKeepWhatTheyAreGiven) {
  t.Run([&] {
    SPVP_VECTOR(Pair) pairs = {};
    spvp_small_map map = {};
    for (uint32_t i = 0; i < 1000; i++) {
      spvp_append(m, &pairs, Pair{i, uint64_t{i} << 32});
      *spvp_small_slot(m, &map, uint64_t{i} << 32) = i + 1;
    }
    EXPECT_EQ(pairs.count, 1000U);
    spvp_foreach_item (pairs, Pair, pair) {
      EXPECT_EQ(spvp_small_get(m, &map, pair->second), pair->first + 1);
    }
    EXPECT_EQ(spvp_small_get(m, &map, 5), 0U);
    spvp_list list = {};
    spvp_push_all(m, &list,
                  spvp_concat(m, spvp_repeat_item(m, 7, 2), spvp_slice(SPVP_WORDS(1, 2), 1, 9)));
    spvp_insert(m, &list, 1, 8);
    spvp_insert(m, &list, 99, 9);
    spvp_set_at(&list, 0, 6);
    spvp_set_at(&list, 99, 6);
    EXPECT_THAT(WordsOf(spvp_list_span(&list)), ElementsAre(6, 8, 7, 2, 9));
  });
}

TEST_F(Values, AfterAFailureLoopsEndAndContainersStaySafe) {
  pass_outcome outcome = t.Run([&] {
    uint32_t turns = 0;
    spvp_while (m, turns < 10) {
      if (++turns == 3) spvp_remove(m, 0);
    }
    spvp_foreach_index (m, 10, i) turns++;
    EXPECT_EQ(turns, 3U);
    SPVP_VECTOR(double) numbers = {};
    spvp_append(m, &numbers, 1.0);
    EXPECT_EQ(numbers.count, 0U);
    spvp_small_map map = {};
    *spvp_small_slot(m, &map, 1) = 5;
    EXPECT_EQ(*spvp_small_slot(m, &map, 2), 0U);
    EXPECT_EQ(spvp_repeat_item(m, 1, UINT32_MAX).count, 0U);
    spvp_undecorate(m, t[61], SpvDecorationRelaxedPrecision);
    EXPECT_EQ(spvp_duplicate(m, t[62], spvp_after(m, t[62])), 0U);
  });
  EXPECT_EQ(outcome, PASS_FAILED);
}

}  // namespace
