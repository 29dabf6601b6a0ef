// Fuzzing as a user runs it, with the transformations and the planted bug of toys.c.
#include <signal.h>
#include <unistd.h>

#include "tests/plugin/sandbox.h"

namespace {

using testing::HasSubstr;

constexpr char kModule[] = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %1 "main"
OpExecutionMode %1 LocalSize 1 1 1
%2 = OpTypeVoid
%3 = OpTypeFunction %2
%4 = OpTypeInt 32 0
%5 = OpTypePointer Function %4
%10 = OpConstant %4 0
%11 = OpConstant %4 1
%12 = OpConstant %4 2
%13 = OpConstant %4 3
%14 = OpConstant %4 4
%15 = OpConstant %4 5
%1 = OpFunction %2 None %3
%20 = OpLabel
%21 = OpVariable %5 Function
%22 = OpIMul %4 %12 %13
OpStore %21 %22
OpStore %21 %11
OpReturn
OpFunctionEnd
)";

constexpr char kCopy[] =
    "- {kind: toy-copy, use: {id: 13, base: 21, opcode: OpIMul, skip: 0, operand: 1}, fresh-id: "
    "50}\n";

size_t Count(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string::npos; at++) count++;
  return count;
}

size_t Entries(const fs::path& record) { return Count(ReadFile(record), "- kind:"); }

class FuzzTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    Copy("core/cli/spvpass", "prefix/bin/spvpass");
    Copy("tests/fuzz/libtoys.so", "prefix/lib/spvpass/libtoys.so");
    Ship("fuzz", "plugins: [toys]\npasses: [fuzz: {count: 200}]");
    WriteFile("in.spvasm", kModule);
    WriteFile("corpus/in.spvasm", kModule);
  }

  // Leaves both streams in `said`.
  int Spvpass(const std::string& arguments) {
    int status =
        std::system(("TMPDIR=. prefix/bin/spvpass </dev/null >said 2>&1 " + arguments).c_str());
    said = ReadFile("said");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  int Replay(const std::string& entries) {
    WriteFile("r.yaml", "version: 1\ntransformations:\n" + entries);
    return Spvpass("replay in.spvasm r.yaml -o out.spvasm --checked");
  }

  static std::vector<fs::path> Found(const std::string& suffix) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator("findings")) {
      if (Count(entry.path().filename(), suffix)) files.push_back(entry.path());
    }
    return files;
  }

  std::string said;
};

TEST_F(FuzzTest, ASeedGivesTheSameBytesAndItsRecordReplaysThem) {
  ASSERT_EQ(Spvpass("fuzz in.spvasm --seed 5 --count 2 -j 2 --donors corpus -o many"), 0) << said;
  ASSERT_EQ(Spvpass("fuzz in.spvasm --seed 6 --donors corpus --checked -o a.spv --record a.yaml"),
            0)
      << said;
  ASSERT_EQ(Spvpass("replay in.spvasm a.yaml -o b.spv"), 0) << said;
  EXPECT_EQ(ReadFile("a.spv"), ReadFile("b.spv"));
  EXPECT_EQ(ReadFile("a.spv"), ReadFile("many/in-6.spv"));
  EXPECT_NE(ReadFile("a.spv"), ReadFile("many/in-5.spv"));
  std::string record = ReadFile("a.yaml");
  EXPECT_EQ(record, ReadFile("many/in-6.yaml"));
  EXPECT_EQ(Count(record, "kind: toy-"), 200);
  EXPECT_EQ(Count(record, "kind: declare"), 2);
  EXPECT_THAT(record, HasSubstr("\nplugins: [{name: toys, version: \"1.0\"}]\n"));
  EXPECT_THAT(record, HasSubstr("\"null\": [67072]"));
}

TEST_F(FuzzTest, AFuzzStepStandsAmongPasses) {
  WriteFile("p.yaml",
            "passes:\n- fuzz: {}\n  kinds: [toy-copy, {kind: toy-sums, weight: 3}]\n"
            "- planted-bug");
  EXPECT_EQ(Spvpass("run -p p.yaml --verify each in.spvasm -o out.spv"), 1);
  EXPECT_THAT(said, HasSubstr("'planted-bug'"));
  WriteFile("p.yaml", "verify: none\n" + ReadFile("p.yaml"));
  EXPECT_EQ(Spvpass("fuzz -p p.yaml in.spvasm -o out.spv --record r.yaml"), 1);
  EXPECT_THAT(said, HasSubstr("no record can replay"));
}

TEST_F(FuzzTest, AnInvalidResultIsCountedOrUnderCheckedAnError) {
  WriteFile("p.yaml", "passes: [{fuzz: {}, kinds: [{kind: toy-sums, options: {opcode: 129}}]}]");
  EXPECT_EQ(Spvpass("fuzz -p p.yaml in.spvasm -o out.spv --record r.yaml --tally"), 0);
  EXPECT_THAT(said, testing::ContainsRegex(" 500 +[0-9]+ +0 +[1-9][0-9]+  toy-sums"));
  EXPECT_EQ(Count(ReadFile("r.yaml"), "toy-sums"), 0);
  EXPECT_EQ(Spvpass("fuzz -p p.yaml in.spvasm -o out.spv --checked"), 1);
  EXPECT_THAT(said, HasSubstr("An instance of 'toy-sums' failed"));
}

TEST_F(FuzzTest, AKindTakesAnOptionFromTheCommandLine) {
  WriteFile("p.yaml", "passes: [{fuzz: {}, kinds: [toy-sums]}]");
  const std::string command = "fuzz in.spvasm -p p.yaml --checked -o a.spv";
  EXPECT_EQ(Spvpass(command), 0) << said;
  EXPECT_EQ(Spvpass(command + " --option toy-sums.opcode=129"), 1);
  EXPECT_THAT(said, HasSubstr("OpFAdd"));
}

TEST_F(FuzzTest, VariantsKeepTheRulesOfTheStrictestEnvironment) {
  std::string entry = "- {kind: declare, opcode: OpTypePointer, fresh-id: 50, operands: [5, 4]}";
  EXPECT_EQ(Replay(entry), 1);
  EXPECT_THAT(said, HasSubstr("Entry 1 (declare) failed"));
  WriteFile("in.spvasm", std::string("OpCapability Linkage") + kModule);
  EXPECT_EQ(Replay(entry), 0) << said;
}

TEST_F(FuzzTest, FactsRollBackAndSpareIdsStayClearOfTheRecord) {
  ASSERT_EQ(
      Replay(std::string(kCopy) + "- {kind: toy-expect, value: 50, synonyms: 2}\n"
                                  "- {kind: declare, opcode: OpUndef, fresh-id: 70, type: 4}"),
      0)
      << said;
  EXPECT_THAT(ReadFile("out.spvasm"), HasSubstr("%50 = OpCopyObject %uint %71"));
}

TEST_F(FuzzTest, ADamagedOrMismatchedRecordNamesTheEntry) {
  const std::string copy = kCopy;
  const std::pair<std::string, const char*> rows[] = {
      {copy + copy, "r.yaml:4:3: error: Entry 2 (toy-copy) does not apply: `use` names no use"},
      {Replaced(copy, "50", "22"), "22 is taken"},
      {Replaced(copy, "50", "0"), "0 is zero"},
      {Replaced(copy, "50", "4000000000"), "beyond the limit"},
      {Replaced(copy, "50", "50, spare-ids: {first: 50, count: 1}"), "50 is repeated"},
      {Replaced(copy, "50", "-1"), "Entry 1: Expected an integer"},
      {Replaced(copy, "base: 21", "base: 99"), "%99, which nothing defines"},
      {Replaced(copy, "base: 21", "base: 4"), "names no instruction"},
      {Replaced(copy, "skip: 0", "skip: 1"), "names no instruction"},
      {Replaced(copy, "OpIMul", "OpIMull"), "Unknown opcode"},
      {Replaced(copy, ", fresh-id: 50", ""), "`fresh-id` is missing"},
      {Replaced(copy, "fresh-id", "fresh-di"), "Did you mean 'fresh-id'?"},
      {copy + "- kind: toy-cpoy", "Entry 2: Unknown transformation 'toy-cpoy'"},
      {copy.substr(0, 40), "Invalid YAML"},
      {"- {kind: toy-expect, value: 22, synonyms: 1}", "does not apply: the synonyms differ"},
      {"- {kind: toy-copy, fresh-id: 50, use: {id: 11, base: 22, opcode: OpStore, skip: 1, "
       "operand: 1}}",
       "the user is no copy"},
      {"- {kind: declare, opcode: OpIAdd, fresh-id: 50, type: 4}", "declares no type"},
      {"- {kind: declare, opcode: OpTypeVector, fresh-id: 50, operands: [4]}", "do not fit"},
  };
  for (const auto& [entries, message] : rows) {
    EXPECT_EQ(Replay(entries), 1) << entries;
    EXPECT_THAT(said, HasSubstr(message));
    EXPECT_FALSE(fs::exists("out.spvasm"));
  }
}

TEST_F(FuzzTest, ShrinkKeepsWhatTheCommandNeeds) {
  ASSERT_EQ(Spvpass("fuzz in.spvasm -o a.spv --record a.yaml"), 0);
  std::string breaks = " -- sh -c '! prefix/bin/spvpass run --passes planted-bug \"$0\" -o -' {}";
  ASSERT_EQ(Spvpass("shrink in.spvasm a.yaml -o b.yaml" + breaks), 0) << said;
  EXPECT_LE(Entries("b.yaml"), 5);
  ASSERT_EQ(Spvpass("replay in.spvasm b.yaml -o b.spv"), 0) << said;
  EXPECT_EQ(Spvpass("run --passes planted-bug b.spv -o c.spv"), 1);
  EXPECT_EQ(Spvpass("shrink in.spvasm a.yaml -o c.yaml -- false"), 1);
  EXPECT_THAT(said, HasSubstr("'false' exited with 1"));
  EXPECT_FALSE(fs::exists("c.yaml"));
}

TEST_F(FuzzTest, ACampaignFindsAndShrinksAPlantedBug) {
  WriteFile("corpus/broken.spvasm", "OpCapability Shader");
  for (std::string how : {"break", "crash"}) {
    fs::remove_all("findings");
    EXPECT_EQ(
        Spvpass("campaign --corpus corpus --count 6 --keep 1 -j 2 --passes planted-bug=" + how), 1);
    EXPECT_THAT(said, HasSubstr("'planted-bug' of plugin 'toys'"));
    EXPECT_THAT(said,
                HasSubstr("tested: 3, failed: 3, causes: 1, skipped for an invalid original: 3"));
    std::vector<fs::path> shrunk = Found(".shrunk.yaml");
    ASSERT_EQ(shrunk.size(), 1) << said;
    EXPECT_GE(Entries(Replaced(shrunk[0], ".shrunk", "")), 200);
    EXPECT_THAT(Entries(shrunk[0]), testing::AllOf(testing::Ge(2), testing::Le(5)));
    EXPECT_EQ(Spvpass("replay in.spvasm -o out.spv " + shrunk[0].string()), 0) << said;
    EXPECT_EQ(ReadFile("out.spv"), ReadFile(Found(".shrunk.spv").at(0)));
  }
  EXPECT_EQ(Spvpass("campaign --corpus corpus -- prefix/bin/spvpass val"), 0) << said;
  EXPECT_EQ(Spvpass("campaign --corpus corpus -- ./absent"), 1);
  EXPECT_THAT(said, HasSubstr("'./absent' could not be started"));
}

TEST_F(FuzzTest, ACampaignSurvivesAPassThatHangs) {
  WriteFile("corpus/trap.spvasm",
            Replaced(kModule, "OpReturn",
                     "%30 = OpCopyObject %4 %22\n%31 = OpIAdd %4 %22 %30\nOpReturn"));
  EXPECT_EQ(
      Spvpass("campaign --corpus corpus --transformations 0 --timeout 2 --passes planted-bug=hang"),
      1);
  EXPECT_THAT(said, HasSubstr("'planted-bug' of plugin 'toys' timed out"));
  EXPECT_THAT(said, HasSubstr("tested: 2, failed: 1"));
}

// The command holds a pipe open, so reading it to its end waits for every process.
TEST_F(FuzzTest, NoProcessOutlivesATimeoutOrAnInterrupt) {
  const std::string campaign =
      "exec prefix/bin/spvpass campaign --corpus corpus --transformations 0 9>&1 ";
  const std::string hang = " -- sh -c 'sleep 999 & echo started >&9; wait'";
  for (bool interrupts : {false, true}) {
    std::string command = "echo $$; " + campaign + (interrupts ? "--timeout 999" : "--timeout 2");
    FILE* pipe = popen((command + hang).c_str(), "r");
    char line[256];
    pid_t pid = atoi(fgets(line, sizeof line, pipe));
    std::string rest;
    while (fgets(line, sizeof line, pipe)) {
      if (interrupts && rest.empty()) kill(pid, SIGTERM);
      rest += line;
    }
    pclose(pipe);
    EXPECT_THAT(rest, HasSubstr(interrupts ? "started" : "1  timed out"));
  }
}

}  // namespace
