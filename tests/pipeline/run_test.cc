// The runner, with passes that misbehave.
#include <cstring>
#include <random>
#include <thread>

#include "tests/pipeline/fixture.h"

extern "C" {
#include "core/cli/observe/diff.h"
#include "core/cli/observe/printing.h"
#include "core/host/codec/input.h"
}

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class RunTest : public Sandbox {
 protected:
  Outcome Apply(const std::string& yaml, const std::string& module = "", bool checked = false) {
    Transcript log;
    Loaded p = Load("plugins: [probes]\n" + yaml, &log);
    EXPECT_EQ(log.lines, "");
    return p ? RunLoaded(p.get(), module.empty() ? Probe() : module, checked) : Outcome();
  }
};

TEST_F(RunTest, StepsRunRepeatAndIdle) {
  const struct {
    const char *passes, *steps;
  } rows[] = {
      {"a, a, count-down, a, a", "uicui"},
      {"always, always", "uu"},
      {"echo, {pass: echo, options: {count: 1}}, {pass: echo, options: {count: 2}}", "uiu"},
      {"{repeat: {max: 9}, passes: [count-down, a]}", "cucucuui"},
      {"{repeat: {max: 2}, passes: [count-down]}, a", "ccu"},
      {"{repeat: {while: a}, passes: [count-down, a]}", "cu"},
      {"{repeat: {while: [count-down]}, passes: [{repeat: {max: 2}, passes: [count-down]}, a]}",
       "ccucuuii"},
      {"{repeat: {}, passes: [{repeat: {max: 2}, passes: [count-down]}, a]}", "ccucuuii"},
      {"{pass: a, when: {stage: vertex}}, {pass: b, when: {stage: [vertex, fragment]}}", "su"},
      {"{pass: a, when: {capability: Matrix}}, {pass: b, when: {capability: Float64}}", "us"},
      {"{pass: a, when: {stage: Fragment, extension: SPV_KHR_multiview}}", "s"},
      {"{repeat: {}, when: {stage: compute}, passes: [a, count-down]}", "ss"},
      {"{pass: a, when: {not: {stage: fragment}}}, {pass: b, when: {not: {stage: vertex}}}", "su"},
      {"{pass: a, when: {not: {stage: fragment, capability: Float64}}}", "u"},
      {"{pass: a, when: {not: [{stage: fragment}, {capability: Float64}]}}", "s"},
      {"{pass: a, when: {not: {stage: fragment, debug: 1}}}", "u"},
      {"{pass: a, when: {not: {not: {stage: fragment}}}}", "u"},
  };
  for (const auto& row : rows) {
    EXPECT_EQ(Apply("passes: [" + std::string(row.passes) + "]").steps, row.steps) << row.passes;
  }
}

TEST_F(RunTest, PassesSeeTheirOptionsAndTheSettings) {
  EXPECT_THAT(Apply("passes: [echo]").messages,
              HasSubstr("count=1 flag=0 scale=0.5 label=none exact=0 vulkan=0"));
  Outcome set = Apply(
      "float: exact\ntarget-env: vulkan1.3\npasses: [{pass: echo, options: {count: 8, flag: true, "
      "scale: -2, label: '%s: x'}}]");
  EXPECT_THAT(set.messages, HasSubstr("count=8 flag=1 scale=-2 label=%s: x exact=1 vulkan=1"));
  EXPECT_THAT(set.listing, HasSubstr("; Version: 1.0"));
}

TEST_F(RunTest, AnUnchangedModuleKeepsItsBytesAndTheirOrder) {
  std::string native = Apply("passes: []").bytes, swapped = native;
  swap_words(reinterpret_cast<uint32_t*>(swapped.data()), swapped.size() / 4);
  EXPECT_EQ(Apply("passes: [a]", native).bytes, native);
  EXPECT_EQ(Apply("passes: [a]", swapped).bytes, swapped);
  EXPECT_EQ(Apply("passes: [a]", swapped, true).bytes, native);
  EXPECT_EQ(Apply("passes: [count-down]", swapped).bytes, Apply("passes: []", Probe(2)).bytes);
}

TEST_F(RunTest, AFailureStopsTheRunOrIsRolledBack) {
  Outcome stopped = Apply("passes: [fail-halfway, a]");
  EXPECT_FALSE(stopped.succeeded);
  EXPECT_EQ(stopped.steps, "f");
  EXPECT_THAT(stopped.messages, AllOf(HasSubstr("'fail-halfway' of plugin 'probes'"),
                                      HasSubstr("it gave up"), HasSubstr("OpFAdd")));
  for (bool checked : {false, true}) {
    Outcome skipped = Apply(
        "on-failure: skip\nverify: each\npreserve: [bindings]\n"
        "passes: [fail-halfway, break-types, {pass: edit, options: {target: unused_buffer}}, "
        "count-down]",
        "", checked);
    EXPECT_EQ(skipped.steps, "fffc");
    EXPECT_THAT(skipped.messages,
                AllOf(HasSubstr("warning"), HasSubstr("'break-types' was rolled back")));
    EXPECT_EQ(skipped.bytes, Apply("passes: [count-down]").bytes);
  }
  EXPECT_EQ(Apply("on-failure: skip\nverify: each\npasses: [break-types, break-types]").steps,
            "ff");
  EXPECT_EQ(Apply("on-failure: skip\npasses: [fail-flat, use-flat, make-flat, use-flat]").steps,
            "ffuu");
}

TEST_F(RunTest, SemanticVerificationNamesThePassThatChangesAResult) {
  const std::string passes =
      "verify: semantic\n"
      "passes: [count-down, {pass: edit, options: {target: colour, action: location}}, count-down]";
  Outcome stopped = Apply(passes);
  EXPECT_EQ(stopped.steps, "cf");
  EXPECT_THAT(stopped.messages, AllOf(HasSubstr("'edit' of plugin 'probes' changed what"),
                                      HasSubstr("location 0, component 0")));
  Outcome skipped = Apply("on-failure: skip\n" + passes);
  EXPECT_EQ(skipped.steps, "cfc");
  EXPECT_EQ(skipped.bytes, Apply("passes: [count-down, count-down]").bytes);
  Outcome undecided = Apply(passes, Replaced(Probe(), "OpReturn", "OpUnreachable"));
  EXPECT_EQ(undecided.steps, "ccc");
  EXPECT_THAT(undecided.messages, HasSubstr("cannot judge the pass 'count-down'"));
}

TEST_F(RunTest, APipelineCanFailAPassThatIsNotDecided) {
  const std::string strict = "verify: semantic\non-undecided: fail\npasses: [count-down, a]\n";
  const std::string undefined = Replaced(Probe(), "OpReturn", "OpUnreachable");
  EXPECT_EQ(Apply(strict).steps, "cu");
  Outcome stopped = Apply(strict, undefined);
  EXPECT_EQ(stopped.steps, "f");
  EXPECT_THAT(stopped.messages,
              AllOf(HasSubstr("cannot judge the pass"), HasSubstr("on-undecided")));
  Outcome skipped = Apply(strict + "on-failure: skip", undefined);
  EXPECT_EQ(skipped.steps, "fu");
  EXPECT_EQ(skipped.bytes, Apply("passes: [a]", undefined).bytes);
}

TEST_F(RunTest, AStepMayBeVerifiedMoreOrLessThanTheRest) {
  const std::string edit = "pass: edit, options: {target: colour, action: location}";
  const std::string on_purpose = Replaced(edit, "edit", "edit-on-purpose");
  const struct {
    std::string verify, passes, steps;
  } rows[] = {
      {"semantic", "count-down, {" + edit + ", verify: each}, count-down", "ccc"},
      {"semantic", "{" + edit + ", verify: none}, count-down, {" + edit + "}", "ccf"},
      {"semantic", "count-down, {" + on_purpose + "}, count-down, {" + edit + "}", "cccf"},
      {"none", "{" + edit + "}, {pass: count-down, verify: semantic}", "cc"},
      {"end", "count-down, {" + edit + ", verify: semantic}", "cf"},
      {"end", "{repeat: {max: 1}, verify: semantic, passes: [{" + edit + "}]}", "f"},
      {"end", "{repeat: {max: 1}, verify: semantic, passes: [{" + edit + ", verify: end}]}", "c"},
      {"none", "count-down, {pass: break-types, verify: each}", "cf"},
      {"each", "{pass: break-types, verify: none}, a", "cu"},
  };
  for (const auto& row : rows) {
    EXPECT_EQ(Apply("verify: " + row.verify + "\npasses: [" + row.passes + "]").steps, row.steps)
        << row.passes;
  }
}

TEST_F(RunTest, AVerifiedStepIsNotBlamedForAnUnverifiedOne) {
  Outcome invalid = Apply("passes: [break-types, {pass: count-down, verify: semantic}]");
  EXPECT_EQ(invalid.steps, "cf");
  EXPECT_THAT(invalid.messages, HasSubstr("was invalid before the pass 'count-down'"));
  Outcome unchecked = Apply(
      "verify: each\nchecks: [{check: counter-range, options: {min: 3}}]\n"
      "passes: [a, {pass: count-down, verify: none}, count-down]");
  EXPECT_EQ(unchecked.steps, "ucc");
  EXPECT_THAT(unchecked.messages, Not(HasSubstr("held until")));
}

TEST_F(RunTest, SemanticVerificationFailsAPassThatMakesALoopEndless) {
  const std::string looping = Replaced(
      Replaced(Probe(), "%Array =", "%bool = OpTypeBool\n%three = OpConstant %uint 3\n%Array ="),
      "OpReturn", R"(
      %done = OpIEqual %bool %counter %three
      OpBranch %loop
      %loop = OpLabel
      OpLoopMerge %end %loop None
      OpBranchConditional %done %end %loop
      %end = OpLabel
      OpReturn)");
  Outcome outcome = Apply("verify: semantic\npasses: [count-down]", looping);
  EXPECT_FALSE(outcome.succeeded);
  EXPECT_THAT(outcome.messages, HasSubstr("'count-down' of plugin 'probes' made the module hang"));
}

TEST_F(RunTest, VerificationCatchesInvalidCode) {
  const std::string passes = "passes: [count-down, break-types, count-down]\n";
  Outcome each = Apply(passes + "verify: each"), end = Apply(passes);
  EXPECT_EQ(each.steps, "cf");
  EXPECT_THAT(each.messages, HasSubstr("'break-types' of plugin 'probes'"));
  EXPECT_FALSE(end.succeeded);
  EXPECT_THAT(end.messages, HasSubstr("--verify each"));
  EXPECT_THAT(Apply("passes: [a, break-types]").messages, HasSubstr("only the pass 'break-types'"));
  Outcome invalid = Apply(passes + "verify: none");
  ASSERT_TRUE(invalid.succeeded);
  Outcome refused = Apply("passes: [a]", invalid.bytes);
  EXPECT_FALSE(refused.succeeded);
  EXPECT_EQ(refused.steps, "");
  EXPECT_TRUE(Apply("verify: none", invalid.bytes).succeeded);
}

TEST_F(RunTest, ValidatorFlagsApply) {
  EXPECT_FALSE(Apply("validate: {max-struct-members: 1}").succeeded);
  EXPECT_TRUE(Apply("validate: {max-struct-members: 2}").succeeded);
}

TEST_F(RunTest, CheckedModeSeesAWriteAroundTheApi) {
  EXPECT_THAT(Apply("passes: [write-around]", "", true).messages,
              AllOf(HasSubstr("'write-around'"), HasSubstr("without going through the API")));
}

class MistakeTest : public RunTest {
 protected:
  void SetUp() override {
    RunTest::SetUp();
    CopyPlugin("mistakes", "prefix/lib/spvpass/libmistakes.so");
  }

  Outcome Try(const std::string& step, bool checked = false) {
    return Apply("passes: [" + step + "]", Runfile("tests/plugin/mistakes.spvasm"), checked);
  }
};

TEST_F(MistakeTest, SpvpDebugCatchesALiteralThatIsUsedAsAHandle) {
  const struct {
    const char *pass, *pattern;
  } rows[] = {
      {"read-index",
       "a literal was used as a handle: spvp_opcode at .*mistakes.c:[0-9]+ was given 1, which "
       "spvp_operand at .*mistakes.c:[0-9]+ read from this instruction\n  %lane = "},
      {"read-value", "was given 20, which spvp_constant_bits at .*= OpConstant %uint 20"},
      {"read-made-up", "was given 20, which is no instruction's handle"},
      {"emit-literal", "an operand of OpIAdd must be a handle, but 20 is none"},
      {"set-literal", "an operand of OpCompositeExtract must be a handle, but 20 is none"},
  };
  for (const auto& row : rows) {
    Outcome outcome = Try(row.pass);
    EXPECT_FALSE(outcome.succeeded) << row.pass;
    EXPECT_THAT(outcome.messages, testing::ContainsRegex(row.pattern));
  }
}

TEST_F(MistakeTest, SpvpDebugLetsACorrectPassThroughAndChangesNoOutput) {
  EXPECT_TRUE(Try("climb").succeeded);
  Outcome plain = Apply("passes: [count-down, add-variable]");
  ASSERT_TRUE(plain.succeeded);
  EXPECT_EQ(Apply("passes: [climb, count-down, add-variable]").bytes, plain.bytes);
}

TEST_F(MistakeTest, CheckedModeCatchesAFunctionPassThatEditsAnotherFunction) {
  for (std::string how : {"insert", "remove", "operand", "decorate"}) {
    std::string step = "{pass: edit-extract, options: {how: " + how;
    Outcome stray = Try(step + "}}", true);
    EXPECT_EQ(stray.steps, "f") << how;
    EXPECT_THAT(stray.messages,
                HasSubstr("called for the function %main, but edited the function %helper"));
    EXPECT_EQ(Try(step + ", own: true}}", true).steps, "c") << how;
  }
}

TEST_F(RunTest, ABrokenInvariantOfTheHostFailsACheckedRun) {
  Transcript log;
  Loaded p = Load("plugins: [probes]\npasses: [a, count-down]", &log);
  pipeline_observer observer = {};
  observer.after_step = [](void*, ir_module* ir, const pipeline_action*, step_outcome) {
    ASSERT(ir->heap, false, "no step ends");
  };
  GuardedHeap h;
  const std::string module = Probe();
  pipeline_job job = {};
  job.heap = &h;
  job.bytes = module.data();
  job.size = module.size();
  job.sink = &log;
  job.checked = true;
  job.observers = &observer;
  job.observer_count = 1;
  pipeline_result result;
  EXPECT_FALSE(pipeline_run(p.get(), &job, &result));
  EXPECT_EQ(log.errors, 1);
  EXPECT_THAT(log.lines, HasSubstr("Internal error: it should hold that no step ends"));
}

TEST_F(RunTest, ChecksRunOnTheOutputAndBlameThePassThatBrokeThem) {
  const std::string passes = "passes: [count-down, count-down, count-down]\n";
  const std::string check = "checks: [{check: counter-range, options: ";
  EXPECT_TRUE(Apply(passes + "checks: [counter-range]").succeeded);
  EXPECT_FALSE(Apply(check + "{max: 2}}]").succeeded);
  EXPECT_THAT(Apply(passes + check + "{min: 2}}]").messages,
              HasSubstr("the counter is out of range"));
  Outcome each = Apply(passes + check + "{min: 2, max: 2}}]\nverify: each");
  EXPECT_EQ(each.steps, "cf");
  EXPECT_THAT(each.messages, HasSubstr("held until the pass 'count-down'"));
  EXPECT_TRUE(Apply(passes + check + "{max: 0}}]\nverify: each").succeeded);
}

TEST_F(RunTest, EachPreserveKindProtectsItsOwnAndNoMore) {
  const struct {
    const char *target, *action, *kinds, *message;
  } edits[] = {
      {"unused_buffer", "remove", "bindings layout", "%unused_buffer (set 1, binding 4)"},
      {"unused_buffer", "binding", "bindings", "altered %unused_buffer (set 1, binding 4)"},
      {"unused_buffer", "replace", "", ""},
      {"Block", "retype", "bindings layout", "altered"},
      {"length", "value", "bindings layout", "altered"},
      {"Block", "offset", "layout", "altered the block of %unused_buffer"},
      {"Array", "stride", "layout", "altered the block of %unused_buffer"},
      {"unused_input", "remove", "interface", "removed %unused_input (location 2)"},
      {"unused_input", "flat", "interface", "altered %unused_input"},
      {"colour", "location", "interface", "altered %colour (location 0)"},
      {"tuning", "remove", "spec-constants", "removed %tuning (SpecId 7)"},
      {"tuning", "value", "spec-constants", "altered %tuning"},
      {"tuning", "spec-id", "spec-constants", "altered %tuning"},
      {"unused_private", "remove", "", ""},
  };
  for (const auto& edit : edits) {
    for (std::string kind : {"bindings", "interface", "spec-constants", "layout"}) {
      Outcome outcome =
          Apply("verify: none\npreserve: [" + kind +
                "]\npasses: [add-variable, {pass: edit, options: {target: " + edit.target +
                ", action: " + edit.action + "}}]");
      bool protects = std::strstr(edit.kinds, kind.c_str());
      EXPECT_EQ(outcome.steps, protects ? "cf" : "cc")
          << kind << " " << edit.target << " " << edit.action;
      if (!protects) continue;
      EXPECT_THAT(outcome.messages, AllOf(HasSubstr("pass 'edit'"), HasSubstr(edit.message),
                                          HasSubstr("`preserve: " + kind + "`")));
    }
  }
}

TEST_F(RunTest, PreserveFollowsAddressesAndLetsLengthsBeSpecialised) {
  const std::string preserve = "preserve: [bindings, layout]\npasses: [{pass: edit, options: ";
  std::string specialisable = Replaced(Probe(), "%float %length", "%float %tuning");
  EXPECT_EQ(Apply(preserve + "{target: tuning, action: value}}]", specialisable).steps, "c");

  std::string linked = Replaced(Probe(), "OpMemoryModel Logical",
                                "OpCapability PhysicalStorageBufferAddresses\n"
                                "OpExtension \"SPV_KHR_physical_storage_buffer\"\n"
                                "OpMemoryModel PhysicalStorageBuffer64");
  linked = Replaced(linked, "OpDecorate %colour",
                    "OpName %Node \"Node\"\nOpMemberDecorate %Node 0 Offset 0\nOpDecorate %colour");
  linked =
      Replaced(linked, "%Block = OpTypeStruct %float",
               "OpTypeForwardPointer %link PhysicalStorageBuffer\n%Node = OpTypeStruct %link\n"
               "%link = OpTypePointer PhysicalStorageBuffer %Node\n%Block = OpTypeStruct %link");
  EXPECT_EQ(Apply(preserve + "{target: unused_buffer, action: replace}}]", linked).steps, "c");
  EXPECT_THAT(Apply(preserve + "{target: Node, action: offset}}]", linked).messages,
              HasSubstr("`preserve: layout`"));
}

TEST_F(RunTest, PassesCanAskWhatIsPreserved) {
  const std::pair<std::string, std::string> kept[] = {{"bindings", "%unused_buffer"},
                                                      {"interface", "%unused_input"},
                                                      {"spec-constants", "%tuning"}};
  for (const auto& [kind, name] : kept) {
    // The replacement inherits the protection.
    Outcome outcome = Apply(
        "preserve: " + kind +
        "\npasses: [{pass: edit, options: {target: unused_buffer, action: replace}}, drop-unused]");
    EXPECT_EQ(outcome.steps, "cc");
    EXPECT_THAT(outcome.listing, Not(HasSubstr("%unused_private")));
    for (const auto& other : kept) {
      EXPECT_EQ(outcome.listing.find(other.second) != std::string::npos, other.second == name)
          << kind;
    }
  }
}

TEST_F(RunTest, AnUnknownExtensionSkipsOnlyOptimisationsAndSaysSoOnce) {
  std::string module =
      Replaced(Probe(), "OpMemoryModel", "OpExtension \"SPV_ACME_tiles\"\nOpMemoryModel");
  const std::string passes =
      "passes: [count-down, count-down, {pass: a, when: {extension: SPV_ACME_tiles}}]\n";
  Outcome skipped = Apply(passes, module),
          allowed = Apply(passes + "allow-extensions: [SPV_ACME_tiles]", module);
  EXPECT_EQ(skipped.steps, "ssu");
  EXPECT_THAT(skipped.messages, AllOf(HasSubstr("SPV_ACME_tiles"), HasSubstr("allow-extensions")));
  EXPECT_EQ(skipped.messages.rfind("warning"), 0U);
  EXPECT_EQ(allowed.steps + allowed.messages, "ccu");
  Outcome known = Apply(passes, Replaced(module, "SPV_ACME_tiles", "SPV_KHR_non_semantic_info"));
  EXPECT_EQ(known.steps + known.messages, "ccs");
}

TEST_F(RunTest, IdOverflowFailsOrCompacts) {
  std::string module = Apply("passes: []").bytes;
  const uint32_t bound = 100;
  std::memcpy(&module[12], &bound, sizeof bound);
  const std::string yaml = "validate: {max-id-bound: 100}\npasses: [add-variable]\n";
  EXPECT_THAT(Apply(yaml, module).messages, HasSubstr("ID overflow. Try running compact-ids."));
  EXPECT_EQ(Apply(yaml + "id-overflow: compact", module).steps, "c");
}

TEST_F(RunTest, ThreadsShareAPipeline) {
  Transcript log;
  Loaded p = Load(
      "verify: each\npreserve: [layout]\npasses: [{repeat: {}, passes: [count-down]}, "
      "add-variable]",
      &log);
  ASSERT_TRUE(p) << log.lines;
  const std::string module = Probe(), expected = RunLoaded(p.get(), module).bytes;
  ASSERT_NE(expected, "");
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 20; i++) EXPECT_EQ(RunLoaded(p.get(), module).bytes, expected);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_F(RunTest, AnyAllocationMayFail) {
  Transcript log;
  Loaded p = Load(
      "verify: each\npreserve: [bindings, interface]\nchecks: [counter-range]\npasses: "
      "[add-variable, drop-unused]",
      &log);
  ASSERT_TRUE(p) << log.lines;
  Outcome whole = RunLoaded(p.get(), Probe());
  ASSERT_TRUE(whole.succeeded);
  for (uint64_t n = 1; n <= whole.allocations; n++) {
    Outcome starved = RunLoaded(p.get(), Probe(), false, n);
    if (starved.succeeded) {
      EXPECT_EQ(starved.bytes, whole.bytes) << n;
    } else {
      EXPECT_THAT(starved.messages, HasSubstr("memory")) << n;
    }
  }
}

std::string Diff(const std::string& before, const std::string& after) {
  GuardedHeap h;
  text out = {&h, nullptr, 0, 0};
  h.Run([&] { diff_lines(&out, before.c_str(), after.c_str(), false); });
  return text_string(&out);
}

TEST(DiffTest, ShowsOnlyChangesAndTheirContext) {
  EXPECT_EQ(Diff("a\nb\n", "a\nb\n"), "");
  EXPECT_EQ(Diff("1\n2\n3\n4\nold\n5\n6\n7\n8\n9\n10\n11\n",
                 "1\n2\n3\n4\nnew\n5\n6\n7\n8\n9\n10\n11\nend\n"),
            "@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-old\n+new\n 5\n 6\n 7\n@@ -10,3 +10,4 @@\n 9\n 10\n "
            "11\n+end\n");
}

TEST(DiffTest, ApplyingItGivesTheOtherSide) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 300; trial++) {
    std::string sides[2];
    for (uint32_t i = random() % 40; i--;) {
      std::string line = {static_cast<char>('a' + random() % 26), '\n'};
      for (std::string& side : sides) side += random() % 8 ? line : "";
    }
    std::istringstream diff(Diff(sides[0], sides[1]));
    std::string patched;
    size_t at = 0;
    for (std::string line; std::getline(diff, line);) {
      size_t start = line[0] == '@' ? 2 * std::max(std::stoi(line.substr(4)) - 1, 0) : at;
      patched += sides[0].substr(at, start - at);
      at = start;
      if (line[0] == ' ' || line[0] == '+') patched += line.substr(1) + "\n";
      if (line[0] != ' ' && line[0] != '-') continue;
      ASSERT_EQ(sides[0][at], line[1]);
      at += 2;
    }
    EXPECT_EQ(patched + sides[0].substr(at), sides[1]);
  }
}

}  // namespace
