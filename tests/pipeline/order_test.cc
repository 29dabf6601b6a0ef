// Preferences, `after-each`, and repeats whose passes undo each other.
#include "tests/pipeline/fixture.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Rows = std::vector<std::pair<std::string, std::string>>;

class OrderTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    CopyPlugin("driver", "prefix/lib/spvpass/libdriver.so");
  }
};

TEST_F(OrderTest, ThePlanNotesAMissAndKeepsTheListedOrder) {
  EXPECT_EQ(Order("passes: [dry, idle, wash]"), "dry idle wash");
  EXPECT_THAT(Plan("passes: [dry, idle, wash]"),
              HasSubstr("note: 'dry' does better after 'wash'. Washing wets.\n"
                        "  Put step 3 before step 1, or set `order: auto`.\n"));
  for (const char* missed :
       {"wash, sort", "idle, fold, idle", "{repeat: {max: 1}, passes: [dry, wash]}",
        "{repeat: {while: dry}, passes: [dry, wash]}", "{repeat: {}, passes: [dry]}, wash"}) {
    EXPECT_THAT(Plan(std::string("passes: [") + missed + "]"), HasSubstr("note: ")) << missed;
  }
  for (const char* met :
       {"dry", "wash, dry, wash", "dry, wash, dry", "fold, idle, fold, label",
        "{repeat: {}, passes: [dry, wash]}", "dry, {pass: wash, when: {on: 1}}"}) {
    EXPECT_THAT(Plan(std::string("passes: [") + met + "]"),
                AllOf(HasSubstr("steps:"), Not(HasSubstr("note: "))))
        << met;
  }
}

TEST_F(OrderTest, AutoMendsWhatItSafelyCan) {
  Ship("base", "passes: [idle, wash, idle]");
  const Rows rows = {
      {"dry", "dry"},
      {"dry, idle, wash", "wash dry idle"},
      {"fold, dry, label, wash, sort", "sort wash dry label fold"},
      {"dry, {include: base}", "idle wash dry idle"},
      {"dry, {repeat: {}, passes: [wash, idle]}", "[ wash idle ] dry"},
      {"{repeat: {}, passes: [idle, dry]}, wash", "wash [ idle dry ]"},
      {"dry, wash, {pass: idle, after-each: wash}", "wash idle dry"},
      {"dye, idle, wash", "wash dye idle"},
      {"you, me, dry, wash", "you me wash dry"},
      // Each of these stays as it is.
      {"{repeat: {}, passes: [dry]}, {repeat: {}, passes: [wash]}", "[ dry ] [ wash ]"},
      {"{pass: dry, pin: true}, wash", "dry wash"},
      {"dry, {pass: idle, pin: true}, wash", "dry idle wash"},
      {"dry, lower, wash", "dry lower wash"},
      {"wash, wear, rinse", "wash wear rinse"},
  };
  for (const auto& [passes, order] : rows)
    EXPECT_EQ(Order("order: auto\npasses: [" + passes + "]"), order) << passes;
  EXPECT_THAT(Plan("order: auto\npasses: [dry, wash]"),
              AllOf(HasSubstr("moved here, because 'dry' does better after 'wash'. Washing wets"),
                    Not(HasSubstr(".;")), Not(HasSubstr("note: "))));
  EXPECT_THAT(Plan("order: auto\npasses: [dry, lower, wash]"),
              HasSubstr("step 1, which `order: auto` may not do."));
}

TEST_F(OrderTest, AProviderRunsAgainOnlyAfterAShippedPassUndidIt) {
  EXPECT_THAT(Order("passes: [wash, soil, wear]"),
              HasSubstr("which 'soil' (p.yaml:1) invalidates"));
  WriteFile("prefix/lib/spvpass/passes.index", "soil driver\n");
  EXPECT_EQ(Order("passes: [wash, soil, wear, wear]"), "wash soil wash wear wear");
  EXPECT_EQ(Order("passes: [wash, {repeat: {}, passes: [wear, soil]}]"), "wash [ wash wear soil ]");
  EXPECT_THAT(Plan("passes: [wash, soil, wear]"),
              HasSubstr("added, because 'wear' needs 'clean', which 'soil' invalidates"));
  EXPECT_THAT(Order("passes: [soil, wear]"), HasSubstr("needs the property 'clean'"));
}

TEST_F(OrderTest, AfterEachCopiesAStepToEveryAnchor) {
  Ship("base", "passes: [a, {repeat: {}, passes: [b, a]}, c]");
  const Rows rows = {
      {"{pass: x, after-each: a}, {include: base}", "a x [ b a x ] c"},
      {"{include: base}, {pass: x, after-each: [b, base]}", "a [ b x a ] c x"},
      {"a, b, {pass: x, after-each: a}, {pass: y, after-each: a}", "a x y b"},
      {"{pass: y, after-each: x}, a, a, {pass: x, after-each: a}", "a x y a x y"},
      {"a, a, {pass: x, after-each: a}, {pass: y, after-each: x}", "a x y a x y"},
      {"{include: base, without: a}, {pass: x, after-each: a}", "x [ b x ] c"},
      {"a, a, {repeat: {}, after-each: a, passes: [x, {pass: y, before: x}]}",
       "a [ y x ] a [ y x ]"},
      {"{pass: a, after: c}, b, c, {pass: x, after-each: a}", "b c a x"},
      {"a, b, a, b, {pass: x, after-each: a}, {pass: y, after: x}", "a x b a x y b"},
      {"a, {pass: a, after-each: a}", "a a"},
      {"a, {pass: x, after-each: a, when: {on: 1}}", "a"},
  };
  for (const auto& [passes, order] : rows)
    EXPECT_EQ(Order("passes: [" + passes + "]"), order) << passes;
}

TEST_F(OrderTest, MistakesInAfterEachAreErrors) {
  std::string doubling = "a";
  for (int i = 0; i < 20; i++) doubling += ", {pass: a, after-each: a}";
  const Rows rows = {
      {"echo, {pass: x, after-each: ecko}", "not in the pipeline. Did you mean 'echo'?"},
      {"a, {pass: x, after-each: a, before: a}", "cannot also have `after` or `before`"},
      {"a, {pass: x, after-each: []}", "`after-each` needs the name of a pass"},
      {"{pass: x, after-each: x}", "Ordering cycle"},
      {"{pass: x, after-each: y}, {pass: y, after-each: x}", "'y' is to run after 'x'"},
      {doubling, "more than"},
  };
  for (const auto& [passes, error] : rows)
    EXPECT_THAT(Order("passes: [" + passes + "]"), HasSubstr(error)) << passes;
}

TEST_F(OrderTest, ARepeatWhosePassesUndoEachOtherWarnsOnce) {
  auto messages = [&](const std::string& step) {
    Transcript log;
    return RunLoaded(Load("passes:\n- " + step, &log).get(), Probe(40)).messages;
  };
  const std::string inner = "{repeat: {max: 2}, passes: [lower, idle, restore, lower]}";
  for (const std::string& step :
       {inner, Replaced(inner, "2", "16"),
        "{repeat: {max: 3, while: count-down}, passes: [count-down, " + inner + "]}"}) {
    std::string warning = messages(step);
    EXPECT_THAT(warning,
                AllOf(HasSubstr("warning p.yaml:2:"), HasSubstr("undo each other"),
                      HasSubstr("'restore'"), HasSubstr("'lower'"), Not(HasSubstr("idle"))));
    EXPECT_EQ(warning.find("warning"), warning.rfind("warning"));
  }
  // The first still makes progress at its `max`, and the second settles.
  EXPECT_EQ(messages("{repeat: {max: 8}, passes: [count-down]}"), "");
  EXPECT_EQ(messages("{repeat: {max: 2}, passes: [lower]}"), "");
}

}  // namespace
