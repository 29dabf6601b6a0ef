// Ranges and uniformity while a pass edits the code, against an analysis that starts afresh.
#include <random>

#include "tests/analysis/programs.h"
#include "tests/analysis/shader.h"

namespace {

bool IsWord(const spvp_module* m, spvp_inst inst) {
  spvp_type type = spvp_type_of(m, inst);
  return spvp_opcode(m, type) == SpvOpTypeInt && !spvp_is_signed(m, type) &&
         spvp_opcode(m, inst) != SpvOpFunction;
}

std::vector<spvp_inst> AllCode(const spvp_module* m) {
  std::vector<spvp_inst> code;
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) code.push_back(inst);
  }
  return code;
}

struct Answers {
  std::vector<std::array<uint64_t, 3>> ranges;
  std::vector<bool> uniform;
};

Answers Ask(spvp_module* m) {
  Answers answers;
  for (spvp_inst inst : AllCode(m)) {
    spvp_int_range r = spvp_int_range_at(m, inst, 0);
    answers.ranges.push_back({r.unsigned_min, r.unsigned_max, r.known_zeros});
    answers.uniform.push_back(spvp_is_uniform(m, inst, SpvScopeSubgroup));
    answers.uniform.push_back(spvp_is_uniform_flow(m, inst, SpvScopeSubgroup));
  }
  return answers;
}

// Gives an operand another value. A condition never comes to test something new, as the cache need
// not notice what it could learn from that.
void EditOperand(spvp_module* m, std::mt19937& random) {
  std::vector<spvp_inst> code = AllCode(m);
  spvp_inst inst = code[random() % code.size()];
  uint32_t index = random() % 2;
  bool is_arithmetic = spvp_has_trait(m, inst, SPVP_TRAIT_ARITHMETIC);
  if (!spvp_is_reference(m, inst, index) || !IsWord(m, spvp_operand(m, inst, index))) return;
  spvp_inst value = spvp_uint(m, random() % 12);
  if (is_arithmetic && random() % 2) {
    for (spvp_inst before = spvp_prev(m, inst); before; before = spvp_prev(m, before)) {
      if (IsWord(m, before) && random() % 2) value = before;
    }
    value = spvp_emit(m, spvp_before(m, inst), SpvOpIAdd, spvp_type_of(m, value), value, value);
  } else if (!is_arithmetic && !spvp_has_trait(m, inst, SPVP_TRAIT_COMPARISON)) {
    return;
  }
  spvp_set_operand(m, inst, index, value);
}

// Makes the invocations part ways at a branch, or puts a new branch before an instruction.
void EditFlow(spvp_module* m, std::mt19937& random, spvp_inst index_variable) {
  std::vector<spvp_inst> code = AllCode(m);
  spvp_inst inst = code[random() % code.size()];
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode != SpvOpBranchConditional && opcode != SpvOpStore) return;
  spvp_cursor at =
      opcode == SpvOpStore ? spvp_before(m, inst) : spvp_at_exit(m, spvp_parent(m, inst));
  spvp_inst index = spvp_emit_load(m, at, index_variable);
  spvp_inst is_first = spvp_emit(m, at, SpvOpIEqual, spvp_bool_type(m), index, spvp_uint(m, 0));
  if (opcode == SpvOpBranchConditional) {
    spvp_set_operand(m, inst, SPVP_CONDITION, is_first);
    return;
  }
  spvp_builder builder = spvp_builder_at(m, at);
  spvp_push_if(&builder, is_first);
  spvp_move(m, inst, builder.at);
  spvp_pop_if(&builder);
}

spvp_inst IndexVariable(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_GLOBALS, global) {
    const char* name = spvp_name(m, global);
    if (name && name == std::string("gl_LocalInvocationIndex")) return global;
  }
  return 0;
}

TEST(Edits, LeaveNoAnswerStale) {
  for (uint32_t seed = 0; seed < 8 && !HasFailure(); seed++) {
    Words module = CompileShader(GenerateDivergentShader(seed));
    TestModule t(AssemblyAfter(module, seed % 4 ? std::vector<std::string>{"ssa-rewrite"}
                                                : std::vector<std::string>{}),
                 false);
    std::mt19937 random(seed);
    t.Run([&] {
      Ask(t.m);
      for (int round = 0; round < 8; round++) {
        for (int i = 0; i < 8; i++) {
          EditOperand(t.m, random);
          EditFlow(t.m, random, IndexVariable(t.m));
        }
        Answers updated = Ask(t.m);
        // Undoing an edit makes both analyses start afresh.
        uint32_t savepoint = spvp_savepoint(t.m);
        spvp_uint(t.m, 123456);
        spvp_roll_back(t.m, savepoint);
        Answers fresh = Ask(t.m);
        EXPECT_EQ(updated.ranges, fresh.ranges) << "seed " << seed;
        for (size_t i = 0; i < fresh.uniform.size(); i++) {
          ASSERT_LE(updated.uniform[i], fresh.uniform[i]) << "seed " << seed;
        }
      }
    });
    EXPECT_EQ(t.errors, "");
  }
}

TEST(Edits, KeepWhatTheyDoNotTouchAndAnswerForNewCode) {
  ExpectAnswers(R"(void main() {
    see(u & 7);                                // 14, uniform
    see(id);                                   // 30, divergent
  })",
                [](spvp_module* m, spvp_inst value, spvp_inst at) {
                  spvp_is_uniform(m, value, SpvScopeSubgroup);
                  spvp_inst sum = spvp_emit(m, spvp_before(m, at), SpvOpIAdd,
                                            spvp_type_of(m, value), value, value);
                  return std::to_string(spvp_int_range_at(m, sum, at).unsigned_max) +
                         (spvp_is_uniform(m, sum, SpvScopeSubgroup) ? ", uniform" : ", divergent");
                });
}

TEST(Edits, ANumberThatIsNoHandleFailsThePass) {
  const std::function<void(spvp_module*, spvp_inst)> questions[] = {
      [](spvp_module* m, spvp_inst bad) { spvp_int_range_at(m, bad, 0); },
      [](spvp_module* m, spvp_inst bad) { spvp_float_range_at(m, 0, bad); },
      [](spvp_module* m, spvp_inst bad) { spvp_is_uniform(m, bad, SpvScopeSubgroup); },
      [](spvp_module* m, spvp_inst bad) { spvp_is_uniform_flow(m, bad, SpvScopeSubgroup); },
      [](spvp_module* m, spvp_inst bad) { spvp_max_trips(m, bad); }};
  for (const auto& ask : questions) {
    TestModule t("OpCapability Shader");
    EXPECT_EQ(t.Run([&] { ask(t.m, 1 << 20); }), PASS_FAILED);
  }
}

}  // namespace
