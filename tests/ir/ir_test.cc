// The books that the host keeps for a pass: change, rollback, ids, attachments and errors.
#include <random>

#include "tests/ir/fixture.h"

namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kShader = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %20 "main" %10 %11
OpExecutionMode %20 OriginUpperLeft
%9 = OpString "a.frag"
OpName %22 "loaded"
OpName %23 "sum"
OpDecorate %23 RelaxedPrecision
OpDecorate %24 NonUniform
%1 = OpTypeVoid
%2 = OpTypeFunction %1
%3 = OpTypeInt 32 1
%4 = OpTypePointer Private %3
%5 = OpConstant %3 1
%6 = OpConstant %3 2
%7 = OpTypeBool
%8 = OpConstantTrue %7
%10 = OpVariable %4 Private
%11 = OpVariable %4 Private
%20 = OpFunction %1 None %2
%21 = OpLabel
%22 = OpLoad %3 %10
OpLine %9 7 0
%23 = OpIAdd %3 %22 %5
%24 = OpCopyObject %3 %23
OpSelectionMerge %26 None
OpBranchConditional %8 %25 %26
%25 = OpLabel
%27 = OpIMul %3 %24 %24
OpBranch %26
%26 = OpLabel
%28 = OpPhi %3 %24 %21 %27 %25
OpStore %10 %28
OpReturn
OpFunctionEnd
%30 = OpFunction %1 None %2
%31 = OpLabel
%32 = OpISub %3 %5 %6
OpReturn
OpFunctionEnd
)";

struct Ir : testing::Test {
  TestModule t{kShader};
  spvp_module* m = t.m;
};

TEST_F(Ir, WritesWhatItRead) { EXPECT_EQ(t.Write(), t.input); }

TEST_F(Ir, EditsThatCancelOutAreNoChange) {
  const std::function<void()> passes[] = {
      [&] { spvp_constant(m, spvp_float_type(m, 32), 0x3F800000); },
      [&] { spvp_remove(m, spvp_emit(m, spvp_before(m, t[23]), SpvOpNot, t[3], t[22])); },
      [&] {
        spvp_set_operand(m, t[23], 1, spvp_constant(m, t[3], 99));
        spvp_set_operand(m, t[23], 1, t[5]);
      },
      [&] {
        spvp_move(m, t[27], spvp_at_exit(m, t[21]));
        spvp_move(m, t[27], spvp_at_start(m, t[25]));
      },
      [&] {
        spvp_rewrite(m, t[23], SpvOpNot, t[3], t[22]);
        spvp_rewrite(m, t[23], SpvOpIAdd, t[3], t[22], t[5]);
      },
      [&] {
        uint32_t before = spvp_savepoint(m);
        spvp_remove(m, t[30]);
        spvp_roll_back(m, before);
      },
  };
  for (const auto& pass : passes) {
    EXPECT_EQ(t.Run(pass), PASS_UNCHANGED) << t.errors;
    EXPECT_EQ(t.Write(), t.input);
  }
}

TEST_F(Ir, EditsInPlaceAreChanges) {
  EXPECT_EQ(t.Run([&] { spvp_set_operand(m, t[23], 1, t[6]); }), PASS_CHANGED);
  EXPECT_EQ(t.Run([&] { spvp_move(m, t[27], spvp_at_exit(m, t[21])); }), PASS_CHANGED);
}

TEST_F(Ir, OnlySurvivorsGetIdsAndTheyInheritTheLine) {
  ASSERT_EQ(t.Run([&] {
    spvp_constant(m, t[3], 41);
    spvp_remove(m, spvp_emit(m, spvp_before(m, t[23]), SpvOpNot, t[3], t[22]));
    spvp_emit(m, spvp_located(spvp_at_start(m, t[25]), t[23]), SpvOpNot, t[3], t[22]);
  }),
            PASS_CHANGED);
  EXPECT_THAT(t.Text(), HasSubstr("%25 = OpLabel\nOpLine %9 7 0\n%33 = OpNot %3 %22\nOpNoLine\n"));
  EXPECT_EQ(t.Write()[3], 34U);
}

TEST_F(Ir, InterningFindsWhatIsThere) {
  t.Run([&] {
    EXPECT_EQ(spvp_int_type(m, 32, true), t[3]);
    EXPECT_EQ(spvp_constant(m, t[3], 2), t[6]);
    spvp_type single = spvp_float_type(m, 32);
    EXPECT_EQ(spvp_constant(m, single, 0), spvp_zero(m, single));
    EXPECT_NE(spvp_constant(m, single, 0x80000000), spvp_zero(m, single));
    spvp_decorate(m, t[6], SpvDecorationRelaxedPrecision);
    EXPECT_NE(spvp_constant(m, t[3], 2), t[6]);
  });
}

TEST_F(Ir, AttachmentsAreNoUsesAndDieWithTheirTarget) {
  EXPECT_FALSE(spvp_is_used(m, t[11]));
  ASSERT_EQ(t.Run([&] {
    spvp_remove(m, t[11]);
    EXPECT_TRUE(spvp_replace(m, t[23], t[22]));
  }),
            PASS_CHANGED);
  EXPECT_THAT(t.Text(), HasSubstr("OpEntryPoint Fragment %20 \"main\" %10\n"));
  EXPECT_THAT(t.Text(), Not(HasSubstr("%23")));
  EXPECT_THAT(t.Text(), HasSubstr("OpName %22"));
}

TEST_F(Ir, ReplacingNeverLosesNonUniform) {
  EXPECT_EQ(t.Run([&] { EXPECT_FALSE(spvp_replace(m, t[24], t[23])); }), PASS_UNCHANGED);
  EXPECT_EQ(t.Run([&] { EXPECT_TRUE(spvp_replace(m, t[24], t[5])); }), PASS_CHANGED);
}

TEST_F(Ir, ClonesTakeNamesDecorationsAndForwardReferences) {
  ASSERT_EQ(t.Run([&] {
    spvp_map* copies = spvp_new_map(m);
    spvp_put(m, copies, t[5], t[6]);
    spvp_clone(m, SPVP_WORDS(t[20]), spvp_at_end(m, SPVP_FUNCTIONS), copies, 0);
    EXPECT_TRUE(spvp_is(m, spvp_get(copies, t[24]), SPVP_NON_UNIFORM));
  }),
            PASS_CHANGED)
      << t.errors;
  EXPECT_THAT(t.Text(), HasSubstr("OpName %36 \"sum\""));
  EXPECT_THAT(t.Text(), HasSubstr("OpDecorate %36 RelaxedPrecision"));
  EXPECT_THAT(t.Text(), HasSubstr("OpLine %9 7 0\n%36 = OpIAdd %3 %35 %6\n"));
  EXPECT_THAT(t.Text(), HasSubstr("OpBranchConditional %8 %38 %40\n"));
}

TEST_F(Ir, GlobalsBlocksAndInterfacesArePutRight) {
  ASSERT_EQ(t.Run([&] {
    spvp_type wide = spvp_pointer_type(m, SpvStorageClassPrivate, spvp_vector_type(m, t[3], 2));
    spvp_set_operand(m, t[11], SPVP_RESULT_TYPE, wide);
    spvp_inst added =
        spvp_emit(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpVariable, t[4], SpvStorageClassPrivate);
    spvp_set_operand(m, t[22], 0, added);
    spvp_block tail = spvp_split_block(m, spvp_last(m, t[25]));
    spvp_emit(m, spvp_at_end(m, t[25]), SpvOpBranch, 0, tail);
    spvp_move(m, tail, spvp_before(m, t[25]));
  }),
            PASS_CHANGED)
      << t.errors;
  EXPECT_THAT(t.Text(), HasSubstr("%34 = OpTypePointer Private %33\n%11 = OpVariable %34"));
  EXPECT_THAT(t.Text(), HasSubstr("\"main\" %10 %11 %35\n"));
  EXPECT_THAT(t.Text(), HasSubstr("OpBranch %36\n%36 = OpLabel\nOpBranch %26\n%26 = OpLabel\n"));
}

TEST_F(Ir, MistakesFailThePassByNameAndChangeNothing) {
  const std::pair<std::function<void()>, const char*> mistakes[] = {
      {[&] { spvp_remove(m, t[22]); }, "removed an OpLoad (%22) that an OpIAdd still uses"},
      {[&] { spvp_emit(m, spvp_before(m, t[23]), SpvOpIAdd, t[3], t[5]); }, "OpIAdd ends too soon"},
      {[&] { spvp_emit(m, spvp_before(m, t[23]), SpvOpNot, 0, t[5]); }, "needs a result type"},
      {[&] { spvp_emit(m, spvp_before(m, t[23]), SpvOpLabel, 0); }, "OpLabel cannot stand"},
      {[&] { spvp_set_operand(m, t[23], 0, 1 << 20); }, "must be a handle"},
      {[&] { spvp_set_operand(m, t[23], 2, t[5]); }, "operand that this OpIAdd lacks"},
      {[&] { spvp_intern(m, SpvOpTypeStruct, 0, t[3]); }, "cannot be interned"},
      {[&] { spvp_get_option(m, "limit"); }, "option 'limit'"},
      {[&] { EXPECT_EQ(spvp_get_cfg(m, t[3])->order.count, 0U); }, "no function"},
      {[&] { const_cast<uint32_t*>(spvp_operands(m, t[5], 0).items)[0] = 9; }, "without going"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_EQ(t.Run([&] {
      spvp_remove(m, t[32]);
      mistake.first();
    }),
              PASS_FAILED);
    EXPECT_THAT(t.errors, HasSubstr("pass 'lambda' of plugin 'test' failed"));
    EXPECT_THAT(t.errors, HasSubstr(mistake.second));
    EXPECT_EQ(t.Write(), t.input);
  }
}

TEST_F(Ir, IdOverflowFailsOrCompacts) {
  auto add = [&] { spvp_emit(m, spvp_before(m, t[23]), SpvOpNot, t[3], t[22]); };
  t.ir->max_id_bound = 33;
  EXPECT_EQ(t.Run(add), PASS_FAILED);
  EXPECT_THAT(t.errors, HasSubstr("ID overflow. Try running compact-ids."));
  EXPECT_EQ(t.Write(), t.input);
  t.call.compact_on_overflow = true;
  EXPECT_EQ(t.Run(add), PASS_CHANGED);
  EXPECT_EQ(t.Write()[3], 25U);
  EXPECT_EQ(t.Run([&] { spvp_renumber(m, nullptr); }), PASS_UNCHANGED);
}

TEST(Renumbering, GrantsEachWishOnceAndWithinTheLimit) {
  TestModule t("%1 = OpTypeVoid %2 = OpTypeBool %3 = OpTypeSampler %4 = OpTypeEvent");
  const spvp_inst types[] = {t[1], t[2], t[3], t[4]};
  auto wish = [&] {
    spvp_map* wishes = spvp_new_map(t.m);
    const uint32_t ids[] = {90, 90, 1, UINT32_MAX};
    for (int i = 0; i < 4; i++) spvp_put(t.m, wishes, types[i], ids[i]);
    spvp_renumber(t.m, wishes);
  };
  EXPECT_EQ(t.Run(wish), PASS_CHANGED);
  EXPECT_THAT(t.Text(), HasSubstr("%90 = OpTypeVoid\n%2 = OpTypeBool\n%1 = OpTypeSampler\n%3 ="));
  EXPECT_EQ(t.Write()[3], 91U);
  EXPECT_EQ(t.Run(wish), PASS_UNCHANGED);
}

TEST_F(Ir, OnlyChangedFunctionsAreRevisited) {
  std::vector<uint32_t> seen;
  auto look = [&](spvp_function function) { seen.push_back(ir_id(t.ir, function)); };
  EXPECT_EQ(t.RunOnFunctions(look), PASS_UNCHANGED);
  EXPECT_EQ(t.RunOnFunctions(look), PASS_IDLE);
  uint64_t looked = t.last_run;
  t.Run([&] { spvp_set_operand(m, t[32], 0, spvp_constant(m, t[3], 77)); });
  t.last_run = looked;
  EXPECT_EQ(t.RunOnFunctions(look), PASS_UNCHANGED);
  EXPECT_THAT(seen, testing::ElementsAre(20, 30, 30));
}

void RandomEdit(spvp_module* m, std::mt19937& random, spvp_type type) {
  std::vector<spvp_inst> values;
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      if (spvp_type_of(m, inst) == type) values.push_back(inst);
    }
  }
  if (values.size() < 2) return;
  spvp_inst a = values[random() % values.size()];
  spvp_inst b = values[random() % values.size()];
  const std::function<void()> edits[] = {
      [&] { spvp_emit(m, spvp_after(m, a), SpvOpIAdd, type, a, b); },
      [&] { spvp_rewrite(m, a, SpvOpIMul, type, b, spvp_constant(m, type, random() % 5)); },
      [&] { spvp_set_operand(m, a, 0, b); },
      [&] { spvp_replace(m, a, b); },
      [&] { spvp_move(m, a, spvp_before(m, b)); },
      [&] { spvp_decorate(m, a, SpvDecorationNoContraction); },
      [&] { spvp_clone(m, SPVP_WORDS(a), spvp_before(m, b), spvp_new_map(m), 0); },
      [&] { spvp_get_loops(m, spvp_function_of(m, spvp_split_block(m, a))); },
  };
  edits[random() % std::size(edits)]();
}

// Checked mode compares the arrays after undoing with a copy, so this also covers the use lists.
TEST_F(Ir, RandomEditsRollBackExactly) {
  for (uint32_t seed = 0; seed < 200; seed++) {
    std::mt19937 random(seed);
    EXPECT_EQ(t.Run([&] {
      uint32_t start = spvp_savepoint(m);
      for (int i = 0; i < 30; i++) {
        uint32_t before = spvp_savepoint(m);
        RandomEdit(m, random, t[3]);
        if (random() % 4 == 0) spvp_roll_back(m, before);
      }
      spvp_roll_back(m, start);
    }),
              PASS_UNCHANGED)
        << seed << t.errors;
    ASSERT_EQ(t.Write(), t.input) << seed;
  }
}

TEST(IrMemory, EveryFailedAllocationFailsThePassCleanly) {
  for (uint64_t nth = 1;; nth++) {
    TestModule t(kShader, false);
    std::mt19937 random(1);
    t.heap.fail_at = t.heap.allocations + nth;
    pass_outcome outcome = t.Run([&] {
      for (int i = 0; i < 300; i++) RandomEdit(t.m, random, t[3]);
    });
    if (t.heap.allocations < t.heap.fail_at) {
      EXPECT_EQ(outcome, PASS_CHANGED) << t.errors;
      EXPECT_GT(nth, 20U);
      return;
    }
    ASSERT_EQ(outcome, PASS_FAILED) << nth;
    EXPECT_THAT(t.errors, HasSubstr("out of memory"));
    ASSERT_EQ(t.Write(), t.input) << nth;
  }
}

TEST(Lift, ExpandsDecorationGroups) {
  TestModule t(R"(OpDecorate %1 Volatile
    %1 = OpDecorationGroup
    OpGroupDecorate %1 %2
    OpGroupMemberDecorate %1 %3 1
    %2 = OpTypeInt 32 0
    %3 = OpTypeStruct %2 %2)");
  EXPECT_THAT(t.Text(), testing::StartsWith("OpDecorate %2 Volatile\n"
                                            "OpMemberDecorate %3 1 Volatile\n%2 = OpTypeInt"));
  EXPECT_TRUE(spvp_is(t.m, t[3], SPVP_VOLATILE));
}

TEST(Lift, RefusesWhatTheIrCannotHold) {
  const std::pair<const char*, const char*> modules[] = {
      {"%1 = OpTypeVector %2 2", "uses an id that nothing defines"},
      {"%1 = OpLabel", "out of place"},
      {"%1 = OpTypeVoid %2 = OpTypeFunction %1 %3 = OpFunction %1 None %2", "no OpFunctionEnd"},
  };
  for (const auto& [source, message] : modules) {
    TestModule t(source);
    EXPECT_EQ(t.ir, nullptr);
    EXPECT_THAT(t.errors, HasSubstr(message));
  }
}

}  // namespace
