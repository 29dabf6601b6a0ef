// What the uniformity analysis finds in small shaders.
#include "tests/analysis/shader.h"

namespace {

std::string WidestScope(const std::function<bool(SpvScope)>& holds) {
  if (holds(SPVP_SCOPE_DRAW)) return "draw";
  if (holds(SpvScopeWorkgroup)) return "workgroup";
  if (holds(SpvScopeSubgroup)) return "subgroup";
  return holds(SPVP_SCOPE_QUAD) ? "quad" : "none";
}

std::string AtItsUse(spvp_module* m, spvp_inst value, spvp_inst at) {
  return WidestScope([&](SpvScope scope) { return spvp_is_uniform_at(m, value, at, scope); });
}

std::string Anywhere(spvp_module* m, spvp_inst value, spvp_inst) {
  return WidestScope([&](SpvScope scope) { return spvp_is_uniform(m, value, scope); });
}

std::string Flow(spvp_module* m, spvp_inst, spvp_inst at) {
  return WidestScope([&](SpvScope scope) { return spvp_is_uniform_flow(m, at, scope); });
}

// The answers are the same whether or not the variables are in SSA form.
void ExpectInBothForms(const std::string& source, const Describer& describe) {
  ExpectAnswers(source, describe);
  ExpectAnswers(source, describe, {});
}

TEST(Uniformity, StartsFromInputsAndGroupOperations) {
  ExpectInBothForms(R"(void main() {
    see(u * 2 + gl_NumWorkGroups.x);           // draw
    see(table[u]);                             // draw
    see(table[gl_WorkGroupID.x]);              // workgroup
    see(words[u]);                             // none
    see(gl_SubgroupID + u);                    // subgroup
    see(id);                                   // none
    see(subgroupAdd(id));                      // subgroup
    see(subgroupInclusiveAdd(u));              // none
    see(subgroupBroadcastFirst(id));           // subgroup
    see(subgroupShuffle(id, u));               // subgroup
    see(subgroupShuffle(u, id));               // none
    see(subgroupBallotBitCount(subgroupBallot(id > 3)));   // subgroup
    see(subgroupElect());                      // none
    see(subgroupQuadBroadcast(id, 1) + u);     // quad
    see(atomicAdd(words[0], 1));               // none
  })",
                    AtItsUse);
}

TEST(Uniformity, APhiDependsOnTheBranchesThatChooseItsEdge) {
  ExpectInBothForms(R"(void main() {
    uint a = 0, b = 0, c = 0;
    if (u > 0) a = 1;
    see(a);                                    // draw
    if (id > 0) b = 1;
    see(b);                                    // none
    if (gl_WorkGroupID.x > 0) {
      if (id > 0) words[0] = 1;
      c = 1;
    }
    see(c);                                    // workgroup
  })",
                    AtItsUse);
}

TEST(Uniformity, ValuesLeaveALoopOnDifferentTrips) {
  ExpectAnswers(R"(void main() {
    uint i, j, k, first, constant;
    for (i = 0; i < id; i++) see(i);           // draw
    see(i);                                    // none
    see(i + 1);                                // none
    for (j = 0; j < u; j++) {
      for (k = 0; k < id; k++) {}
      see(j);                                  // draw
      see(k);                                  // none
    }
    see(j);                                    // draw
    for (;;) {
      constant = u + 1;
      if (subgroupBroadcastFirst(id) == id) {
        first = subgroupBroadcastFirst(id);
        break;
      }
    }
    see(first);                                // none
    see(constant);                             // draw
    for (i = 0;; i++) {
      if (id > i) continue;
      if (i > u) break;
    }
    see(i);                                    // none
  })",
                AtItsUse);
  ExpectAnswers(R"(void main() {
    for (uint i = 0; i < id; i++) see(i);      // none
    for (uint i = 0; i < u; i++) see(i);       // draw
    for (uint i = 0; i < id; i++) {
      uint same = 1, changing = 1;
      if (u > 0) {
        if (words[id] > 0) break;
        same = 2;
      }
      if (i > 0) changing = 2;
      see(same);                               // draw
      see(changing);                           // none
    }
  })",
                Anywhere);
}

TEST(Uniformity, FollowsCalls) {
  ExpectInBothForms(R"(uint twice(uint x) { return x * 2; }
  uint pick(uint x) { if (id > 0) return x; return 0; }
  void take(uint same, uint different) {
    see(same);                                 // draw
    see(different);                            // none
  }
  void put(out uint x, uint y) { x = y; }
  void main() {
    see(twice(u));                             // draw
    see(twice(id));                            // none
    see(pick(u));                              // none
    take(u, u);
    take(1, id);
    uint a, b;
    put(a, u);
    put(b, id);
    see(a);                                    // draw
    see(b);                                    // none
  })",
                    AtItsUse);
}

TEST(Uniformity, KnowsWhereAllInvocationsRunTogether) {
  ExpectInBothForms(R"(void everyone() {
    see(0);                                    // draw
  }
  void some() {
    see(0);                                    // none
  }
  void main() {
    if (id > 0) some();
    everyone();
    if (subgroupAny(id > 0)) see(0);           // subgroup
    for (uint i = 0; i < u; i++) {
      if (id > i) see(0);                      // none
      see(0);                                  // draw
    }
    for (uint i = 0; i < u; i++) {
      see(0);                                  // none
      if (id > i) break;
    }
    see(0);                                    // draw
    if (gl_WorkGroupID.x > 0) return;
    see(0);                                    // workgroup
    if (u > 0) {
      if (id > 0) return;
    }
    see(0);                                    // none
  })",
                    Flow);
}

// The values that a fragment shader's `main` stores, and the flow there.
std::vector<std::string> StoresOfFragmentShader(const std::string& source) {
  TestModule t(
      AssemblyAfter(CompileShader("#version 460\n" + source, oracle::Stage::kFragment), {}));
  std::vector<std::string> answers;
  t.Run([&] {
    spvp_foreach_inst (t.m, spvp_entry_function(t.m, spvp_first(t.m, SPVP_ENTRY_POINTS)), inst) {
      if (spvp_opcode(t.m, inst) != SpvOpStore) continue;
      answers.push_back(AtItsUse(t.m, spvp_store_object(t.m, inst), inst) + " in " +
                        Flow(t.m, 0, inst));
    }
  });
  return answers;
}

TEST(Uniformity, KnowsFlatInputsAndCallsThatDiscard) {
  EXPECT_THAT(StoresOfFragmentShader(R"(layout(location = 0) flat in float level;
    layout(location = 1) in float alpha;
    layout(location = 0) out float colour;
    void test() { if (alpha < 0.5) discard; }
    void main() {
      colour = level;
      if (level > 0) colour = alpha;
      if (level > 1) test();
      colour = 1;
    })"),
              testing::ElementsAre("quad in draw", "none in quad", "draw in none"));
}

TEST(Uniformity, ADemotedInvocationMayEnd) {
  EXPECT_THAT(StoresOfFragmentShader(R"(#extension GL_EXT_demote_to_helper_invocation : require
    layout(location = 0) in float alpha;
    layout(location = 0) out float colour;
    void main() {
      if (alpha < 0.5) demote;
      colour = 1;
    })"),
              testing::ElementsAre("draw in none"));
}

TEST(Uniformity, KnowsNothingInACycleWithTwoEntries) {
  TestModule t(R"(OpCapability Kernel  OpCapability Addresses  OpMemoryModel Physical32 OpenCL
    OpEntryPoint Kernel %main "main"
    %void = OpTypeVoid  %bool = OpTypeBool  %signature = OpTypeFunction %void %bool
    %yes = OpConstantTrue %bool
    %main = OpFunction %void None %signature  %101 = OpFunctionParameter %bool
    %entry = OpLabel  OpBranchConditional %101 %a %b
    %a = OpLabel  %102 = OpPhi %bool %yes %entry %101 %b  OpBranch %b
    %b = OpLabel  OpBranchConditional %101 %a %end
    %end = OpLabel  OpReturn  OpFunctionEnd)");
  t.Run([&] {
    EXPECT_EQ(Anywhere(t.m, t[101], 0), "draw");
    EXPECT_EQ(Anywhere(t.m, t[102], 0), "none");
    EXPECT_EQ(Flow(t.m, 0, t[102]), "none");
  });
}

}  // namespace
