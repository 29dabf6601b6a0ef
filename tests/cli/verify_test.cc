// What the program says and does under `verify: semantic`.
#include <sys/resource.h>

#include "tests/cli/fixture.h"

namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class VerifyTest : public CliTest {};

TEST_F(VerifyTest, ARunEndsBySayingWhatWasNotDecided) {
  fs::create_directory("in");
  WriteFile("in/a.spvasm", Probe());
  WriteFile("in/b.spvasm", Replaced(Probe(), "OpReturn", "OpUnreachable"));
  WriteFile("in/c.spvasm", Probe(1));
  const std::string run = "run --passes count-down,count-down,a -o out/ --no-reproducer ";
  EXPECT_EQ(Spvpass(run + "in").err, "");
  EXPECT_THAT(
      Spvpass(run + "in/a.spvasm --verify semantic").err,
      EndsWith("note: `verify: semantic` left 0 of 1 modules and 0 of 2 passes undecided.\n"));
  const Result lenient = Spvpass(run + "in -j 2 --verify semantic");
  EXPECT_EQ(lenient.status, 0);
  EXPECT_THAT(
      lenient.err,
      EndsWith("warning: `verify: semantic` left 1 of 3 modules and 2 of 5 passes undecided.\n"));
  const Result strict = Spvpass(run + "in -j 2 --verify semantic --on-undecided fail");
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.err, AllOf(HasSubstr("b.spvasm: error: `verify: semantic` cannot judge"),
                                HasSubstr("1 of 3 modules and 1 of 4 passes")));
}

TEST_F(VerifyTest, AStepsOwnModeIsPlannedCountedAndReproduced) {
  const std::string options = "options: {target: colour, action: location}, verify: semantic}";
  WriteFile("p.yaml", "plugins: [probes]\npasses: [count-down, {pass: edit-on-purpose, " + options +
                          ", {pass: edit, " + options + "]");
  EXPECT_THAT(Spvpass("plan -p p.yaml").out, HasSubstr("; verify semantic"));
  const Result result = Spvpass("run -p p.yaml in.spv -o out.spv");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, AllOf(HasSubstr("were not compared: 1."), HasSubstr("0 of 1 passes"),
                                HasSubstr("A reproducer is in"), Not(HasSubstr("on its own"))));
}

TEST_F(VerifyTest, EquivReadsAssemblyAsAPipelineDoes) {
  WriteFile("new.spvasm", Replaced(Probe(), "OpReturn", "OpTerminateInvocation"));
  EXPECT_EQ(Spvpass("equiv new.spvasm new.spvasm").status, 2);
  EXPECT_EQ(Spvpass("equiv new.spvasm new.spvasm --target-env spv1.6").status, 0);
}

double SecondsOfChildren() {
  rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec) * 1e-6;
}

// The module has a long loop. The passes are multiplied until comparing takes longer than the
// limit, however fast the machine is.
TEST_F(VerifyTest, TheVerifiersTimeDoesNotCountTowardsATimeout) {
  const std::string constants =
      "%bool = OpTypeBool\n%step = OpConstant %uint 7\n%last = OpConstant %uint 70000\n%Array =";
  fs::create_directory("in");
  WriteFile("in/idle.spvasm", Probe(0));
  WriteFile("in/slow.spvasm", Replaced(Replaced(Probe(1000), "%Array =", constants), "OpReturn", R"(
      OpBranch %before
      %before = OpLabel
      OpBranch %loop
      %loop = OpLabel
      %index = OpPhi %uint %step %before %next %loop
      %next = OpIAdd %uint %index %step
      %done = OpIEqual %bool %next %last
      OpLoopMerge %end %loop None
      OpBranchConditional %done %end %loop
      %end = OpLabel
      OpReturn)"));
  double seconds = 0;
  for (int rounds = 2; seconds < 1.5; rounds *= 2) {
    ASSERT_LT(rounds, 1000);
    WriteFile("p.yaml", "plugins: [probes]\nverify: semantic\npasses: [{repeat: {max: " +
                            std::to_string(rounds) + "}, passes: [count-down]}]");
    const double start = SecondsOfChildren();
    const Result result = Spvpass("run -p p.yaml in -o out -j 1 --timeout 1");
    ASSERT_EQ(result.status, 0) << result.err;
    seconds = SecondsOfChildren() - start;
  }
  const Result outside = Spvpass(
      "bisect --passes count-down in.spv --timeout 1 -- sh -c 'prefix/bin/spvpass run -p p.yaml "
      "in/slow.spvasm -o slow.spv'");
  EXPECT_THAT(outside.out + outside.err, HasSubstr("The command never fails"));
}

TEST_F(VerifyTest, ADefinitionThatHangsTimesOutAndIsNamed) {
  Copy("tests/cli/libendless.so", "prefix/lib/spvpass/libendless.so");
  fs::create_directory("in");
  WriteFile("in/a.spvasm", Probe());
  WriteFile("in/b.spvasm", Replaced(Probe(), "OpReturn", "%spun = OpSpinACME %uint\nOpReturn"));
  WriteFile("p.yaml", "plugins: [probes, endless]\nverify: semantic\npasses: [count-down]");
  for (const std::string command :
       {"run -p p.yaml in -o out -j 1 --no-reproducer", "run -p p.yaml in/b.spvasm -o b.spv",
        "equiv --plugin endless in/b.spvasm in/b.spvasm"}) {
    const Result result = Spvpass(command + " --timeout 1");
    EXPECT_NE(result.status, 0) << command;
    EXPECT_THAT(result.err,
                HasSubstr("The instruction 'OpSpinACME' of plugin 'endless' timed out"));
  }
}

TEST_F(VerifyTest, EveryCommandThatVerifiesCounts) {
  fs::create_directory("in");
  WriteFile("in/a.spvasm", Replaced(Probe(), "OpReturn", "OpUnreachable"));
  WriteFile("p.yaml", "plugins: [probes]\nverify: semantic\npasses: [count-down]");
  for (const std::string command :
       {"ab p.yaml legalize --corpus in", "bisect -p p.yaml in/a.spvasm -- true"}) {
    EXPECT_THAT(Spvpass(command).err,
                testing::ContainsRegex("`verify: semantic` left [1-9][0-9]* of"))
        << command;
  }
}

}  // namespace
