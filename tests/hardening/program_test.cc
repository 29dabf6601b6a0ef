// The installed program under limits, with outputs that cannot be written, and with text as people
// really save it.
#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <map>

#include "tests/plugin/sandbox.h"

namespace {

using testing::HasSubstr;

std::string Repeated(int count, const std::string& pattern) {
  std::string all;
  for (int i = 1; i <= count; i++) {
    // # is the number of the turn, and ^ that of the one before.
    for (char c : pattern) {
      all += c == '#' ? std::to_string(i) : c == '^' ? std::to_string(i - 1) : std::string(1, c);
    }
  }
  return all;
}

class ProgramTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string folder = testing::TempDir() + "été à l'abri-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    fs::current_path(folder);
    fs::create_symlink(runfiles_ / "stage/bin/spvpass", "spvpass");
    const fs::path seeds = runfiles_ / "tests/libfuzzer/seeds";
    WriteFile("in.spvasm", ReadFile(seeds / "modules/shader.spvasm"));
    WriteFile("r.yaml", ReadFile(seeds / "records/mixed.yaml"));
    WriteFile("p.yaml", ReadFile(seeds / "pipelines/everything.yaml"));
    ASSERT_EQ(Spvpass("as --preserve-numeric-ids in.spvasm -o in.spv"), 0) << said;
  }

  void TearDown() override {
    fs::path folder = fs::current_path();
    fs::current_path(runfiles_);
    fs::remove_all(folder);
  }

  // Standard error is a pipe, which no limit on files touches.
  int Spvpass(const std::string& arguments, const std::string& limits = "") {
    FILE* errors =
        popen((limits + " ./spvpass 2>&1 </dev/null >/dev/null " + arguments).c_str(), "r");
    said.clear();
    for (int c; (c = std::fgetc(errors)) != EOF;) said += static_cast<char>(c);
    int status = pclose(errors);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  // ASan reserves more addresses than any limit allows.
  int Confined(const std::string& arguments) {
#ifdef __SANITIZE_ADDRESS__
    return Spvpass(arguments, "ulimit -s 512;");
#else
    return Spvpass(arguments, "ulimit -s 512; ulimit -v 200000;");
#endif
  }

  static std::map<fs::path, std::string> Files() {
    std::map<fs::path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(".")) {
      if (!entry.is_symlink() && !entry.is_directory()) files[entry] = ReadFile(entry);
    }
    return files;
  }

  std::string said;

 private:
  fs::path runfiles_ = fs::current_path();
};

// Each writes the file that stands for @.
const char* const kWriters[] = {
    "run -p size in.spv -o @",
    "opt -O in.spv -o @",
    "as in.spvasm -o @",
    "dis in.spv -o @",
    "cfg in.spv -o @",
    "fuzz in.spv --transformations 5 -o @",
    "replay in.spv r.yaml -o @",
    "run -p size in.spv -o /dev/null --stats @",
    "run -p size in.spv -o /dev/null --html @",
    "fuzz in.spv --transformations 5 -o /dev/null --record @",
    "shrink in.spv r.yaml -o @ -- true",
    "reduce in.spv -o @ -- true",
};

TEST_F(ProgramTest, AFullDiskLosesNothing) {
  WriteFile("out", "precious");
  const auto before = Files();
  for (const char* writer : kWriters) {
    EXPECT_EQ(Spvpass(Replaced(writer, "@", "/dev/full")), 1) << writer;
    EXPECT_THAT(said, HasSubstr("/dev/full: error: Cannot write the file: No space")) << writer;
    EXPECT_EQ(Spvpass(Replaced(writer, "@", "out"), "ulimit -f 0;"), 1) << writer;
    EXPECT_THAT(said, HasSubstr("Cannot write the file: File too large")) << writer;
    EXPECT_TRUE(Files() == before) << writer;
  }
}

TEST_F(ProgramTest, ANewPluginThatCannotBeWrittenCanBeTriedAgain) {
  EXPECT_EQ(Spvpass("new-plugin acme", "ulimit -f 0;"), 1);
  EXPECT_EQ(Spvpass("new-plugin acme"), 0) << said;
}

TEST_F(ProgramTest, NoFileTakesThePlaceOfAClosedStream) {
  fs::create_directory("many");
  for (int i = 0; i < 400; i++) fs::copy_file("in.spv", "many/" + std::to_string(i));
  // The rows are too many for memory, so they wait in a file.
  EXPECT_EQ(Spvpass("ab strip strip --repeat 0 --corpus many --json out >&-"), 1);
  EXPECT_THAT(said, HasSubstr("<stdout>: error: Cannot write: Bad file descriptor"));
}

TEST_F(ProgramTest, ATestCommandsFolderGoesHoweverTheRunEnds) {
  fs::create_directory("tmp");
  for (std::string end : {"true", "kill -TERM $PPID", "kill -KILL $PPID"}) {
    Spvpass(
        "bisect --passes ccp in.spv --timeout 0 -- sh -c 'sleep 0.1; cp $0 $0.copy; cp $0 ran; " +
            end + "'",
        "mkdir ran; TMPDIR=tmp exec");
    EXPECT_FALSE(fs::is_empty("ran")) << end << said;
    EXPECT_TRUE(fs::is_empty("tmp")) << end;
    fs::remove_all("ran");
  }
}

TEST_F(ProgramTest, AClosedPipeIsAnError) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  close(ends[0]);
  std::vector<std::string> commands = {"passes", "plan -p size", "--help", "equiv in.spv in.spv"};
  for (std::string writer : kWriters) {
    if (writer.rfind("reduce", 0)) commands.push_back(Replaced(writer, "@", "-"));
  }
  for (const std::string& command : commands) {
    EXPECT_GT(Spvpass(">&" + std::to_string(ends[1]) + " " + command), 0) << command;
    EXPECT_THAT(said, HasSubstr("<stdout>: error: Cannot write: Broken pipe")) << command;
  }
  close(ends[1]);
}

TEST_F(ProgramTest, NoOutputReplacesAnInputOfAnotherKind) {
  fs::create_symlink("in.spv", "link");
  fs::create_directory_symlink(".", "here");
  const auto before = Files();
  std::vector<std::string> commands = {
      "as in.spvasm -o ./in.spvasm", "run -p size . -o ../unwritten --stats link",
      "replay in.spv r.yaml -o here/r.yaml", "run -p p.yaml in.spv -o here/p.yaml",
      "fuzz in.spv -o new --record here/new"};
  // Only `run` and `opt` work in place.
  for (size_t i = 3; i < std::size(kWriters); i++) {
    for (const char* name : {"link", "here/in.spv"})
      commands.push_back(Replaced(kWriters[i], "@", name));
  }
  for (const std::string& command : commands) {
    EXPECT_GT(Spvpass(command), 0) << command;
    EXPECT_THAT(said, HasSubstr("which is also")) << command;
    EXPECT_TRUE(Files() == before) << command;
  }
  ASSERT_EQ(Spvpass("opt -O in.spv -o apart.spv"), 0);
  ASSERT_EQ(Spvpass("opt -O in.spv -o link"), 0);
  EXPECT_TRUE(fs::is_symlink("link"));
  EXPECT_EQ(ReadFile("in.spv"), ReadFile("apart.spv"));
}

TEST_F(ProgramTest, NoOutputReplacesAFileOfThePipeline) {
  WriteFile("outer.yaml", "{plugins: [./mine.so], passes: [include: ./inner.yaml]}");
  WriteFile("inner.yaml", "passes: [ccp]");
  WriteFile("flags", "-O");
  WriteFile("more", "--stats in.spvasm");
  fs::copy_file(fs::read_symlink("spvpass").parent_path() / "../lib/spvpass/libccp.so", "mine.so");
  fs::permissions("mine.so", fs::perms::owner_write, fs::perm_options::add);
  const auto before = Files();
  for (const char* command :
       {"run -p outer.yaml in.spv -o inner.yaml", "run -p outer.yaml in.spv -o mine.so",
        "run -p outer.yaml in.spv -o new --stats inner.yaml",
        "dis --plugin ./mine.so in.spv -o mine.so", "tune outer.yaml --corpus . -o inner.yaml",
        "ab size outer.yaml --corpus . --csv inner.yaml", "opt -Oconfig=flags in.spv -o flags",
        "opt -Oconfig=more in.spv -o new"}) {
    EXPECT_GT(Spvpass(command), 0) << command;
    EXPECT_THAT(said, HasSubstr(" names '")) << command;
    EXPECT_TRUE(Files() == before) << command;
  }
}

TEST_F(ProgramTest, NoVariantReplacesADonorOrItsOriginal) {
  WriteFile("donors/in-2.spv", ReadFile("in.spv"));
  fs::create_directory("out");
  fs::create_symlink("../in.spv", "out/in-2.yaml");
  const auto before = Files();
  const std::string fuzz = "fuzz in.spv --transformations 5 --donors donors ";
  for (const char* rest : {"-o donors/in-2.spv", "-o donors --count 2", "-o out --count 2"}) {
    EXPECT_EQ(Spvpass(fuzz + rest), 2) << rest;
    EXPECT_THAT(said, HasSubstr(" names '")) << rest;
    EXPECT_TRUE(Files() == before) << rest;
  }
  EXPECT_EQ(Spvpass(fuzz + "-o donors --count 2 --seed 3"), 0) << said;
  EXPECT_EQ(Spvpass("run -p fuzz --option fuzz.donors=donors donors -o donors"), 0) << said;
}

TEST_F(ProgramTest, AStreamGetsOnlyTheLastRecord) {
  ASSERT_EQ(Spvpass("shrink in.spv r.yaml -o file -- true"), 0) << said;
  ASSERT_EQ(Spvpass("3>stream shrink in.spv r.yaml -o /dev/fd/3 -- true"), 0) << said;
  EXPECT_EQ(ReadFile("stream"), ReadFile("file"));
}

TEST_F(ProgramTest, ASuffixMayBeInCapitals) {
  WriteFile("DOS/A.SPVASM", ReadFile("in.spvasm"));
  WriteFile("DOS/B.SPV", "broken");
  EXPECT_EQ(Spvpass("run -p size DOS -o out"), 1);
  EXPECT_THAT(ReadFile("out/A.SPVASM"), HasSubstr("OpCapability Shader"));
  EXPECT_EQ(Spvpass("val DOS"), 1);
}

TEST_F(ProgramTest, ACampaignTakesEveryCorpus) {
  for (const char* path : {"one/in.spv", "two/in.spv"}) WriteFile(path, ReadFile("in.spv"));
  EXPECT_EQ(Spvpass("campaign --corpus one --corpus two --transformations 2 >out -- true"), 0)
      << said;
  EXPECT_THAT(ReadFile("out"), HasSubstr("tested: 2,"));
}

std::string Shader(const std::string& globals, const std::string& code,
                   const std::string& functions = "", const std::string& decorations = "") {
  return R"(OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "main" %out
    OpDecorate %out Location 0 )" +
         decorations + R"(
    %void = OpTypeVoid %action = OpTypeFunction %void %bool = OpTypeBool
    %yes = OpSpecConstantTrue %bool %t0 = OpTypeInt 32 0 %c0 = OpConstant %t0 1
    %zero = OpConstant %t0 0 %v0 = OpSpecConstant %t0 1
    %output = OpTypePointer Output %t0 %out = OpVariable %output Output )" +
         globals + " %main = OpFunction %void None %action %b0 = OpLabel " + code +
         " OpReturn OpFunctionEnd " + functions;
}

std::string NestedTypes(int depth) {
  const std::string last = std::to_string(depth);
  return Shader(Repeated(depth, "%t# = OpTypeArray %t^ %c0 %c# = OpConstantComposite %t# %c^\n") +
                    "%local = OpTypePointer Function %t" + last,
                "%whole = OpVariable %local Function %c" + last + " %copy = OpLoad %t" + last +
                    " %whole OpStore %whole %copy OpStore %out %c0");
}

std::string NestedIfs(int depth) {
  return Shader("", Repeated(depth,
                             "OpSelectionMerge %m# None OpBranchConditional %yes %b# %m#\n"
                             "%b# = OpLabel\n") +
                        "OpStore %out %c0 OpReturn " +
                        Repeated(depth - 1, "%m# = OpLabel OpReturn\n") + "%m" +
                        std::to_string(depth) + " = OpLabel");
}

TEST_F(ProgramTest, DeepModulesFitASmallStack) {
  const std::string modules[] = {
      NestedTypes(1023),
      NestedIfs(1023),
      Shader(Repeated(9000, "%v# = OpSpecConstantOp %t0 IAdd %v^ %c0\n"), "OpStore %out %v9000"),
      Shader("", Repeated(9000, "%v# = OpIMul %t0 %v^ %v^\n") + "OpStore %out %v9000"),
      Shader("", "%p0 = OpCopyObject %output %out " +
                     Repeated(9000, "%p# = OpAccessChain %output %p^\n") + "OpStore %p9000 %c0"),
      Shader("", "OpStore %out %c0 %r0 = OpFunctionCall %void %f0",
             Repeated(5000,
                      "%f^ = OpFunction %void None %action %b# = OpLabel\n"
                      "%r# = OpFunctionCall %void %f# OpReturn OpFunctionEnd\n") +
                 "%f5000 = OpFunction %void None %action %end = OpLabel OpReturn OpFunctionEnd"),
  };
  for (const std::string& module : modules) {
    SCOPED_TRACE(&module - modules);
    WriteFile("deep.spvasm", module);
    for (const char* command :
         {"as deep.spvasm -o deep.spv", "val deep.spv", "dis --nested-indent deep.spv",
          "opt -O deep.spv -o out.spv", "fuzz deep.spv --transformations 3 -o -"}) {
      EXPECT_EQ(Confined(command), 0) << command << said;
    }
    EXPECT_THAT(Confined("equiv --runs 1 deep.spv out.spv"), testing::AnyOf(0, 3)) << said;
  }
}

// Shapes whose cost must stay in proportion to their size. tests/bench/growth.py times many more.
class GrowthTest : public ProgramTest {
 protected:
  // The size of the output as a multiple of the input's, from a run in limited memory.
  double Growth(const std::string& pipeline, const std::string& module) {
    WriteFile("shape.spvasm", module);
    EXPECT_EQ(Spvpass("as --target-env spv1.3 shape.spvasm -o shape.spv"), 0) << said;
    fs::remove("out.spv");
    EXPECT_EQ(Confined("run -p " + pipeline + " shape.spv -o out.spv"), 0) << said;
    return static_cast<double>(fs::file_size("out.spv")) /
           static_cast<double>(fs::file_size("shape.spv"));
  }
};

// A loop with a variable for each of its continues.
std::string Continues(int count) {
  return Shader(
      "%local = OpTypePointer Function %t0 " + Repeated(count, "%k# = OpConstant %t0 1#\n"),
      Repeated(count, "%l# = OpVariable %local Function %k#\n") +
          "OpBranch %head %head = OpLabel OpLoopMerge %done %latch None OpBranch %n0 "
          "%n0 = OpLabel %x = OpLoad %t0 %out\n" +
          Repeated(count,
                   "%is# = OpIEqual %bool %x %k# OpSelectionMerge %n# None\n"
                   "OpBranchConditional %is# %s# %n# %s# = OpLabel %old# = OpLoad %t0 %l#\n"
                   "%new# = OpIMul %t0 %old# %old# OpStore %l# %new# OpStore %out %new#\n"
                   "OpBranch %latch %n# = OpLabel\n") +
          "OpBranch %done %latch = OpLabel OpBranch %head %done = OpLabel");
}

TEST_F(GrowthTest, PhisDoNotDwarfTheCode) { EXPECT_LT(Growth("performance", Continues(600)), 1); }

TEST_F(GrowthTest, SizeNeverWritesMoreThanItRead) {
  const std::string module = Continues(60);
  EXPECT_EQ(Growth("size", module), 1);
  EXPECT_EQ(ReadFile("out.spv"), ReadFile("shape.spv"));
  ASSERT_EQ(Spvpass("opt -Os shape.spv -o out.spv"), 0) << said;
  EXPECT_EQ(ReadFile("out.spv"), ReadFile("shape.spv"));

  const std::pair<const char*, bool> pipelines[] = {
      {"passes: [{include: size}]", true},
      {"passes: [{include: size}]\nlarger-output: keep", false},
      {"passes: [{include: size}, ccp]", false},
      {"passes: [{include: size}, ccp]\nlarger-output: discard", true},
      {"passes: [{include: size}, strip-debug]\nlarger-output: discard", false},
  };
  for (const auto& [yaml, discards] : pipelines) {
    WriteFile("own.yaml", std::string("version: 1\n") + yaml);
    EXPECT_EQ(Growth("own.yaml", module) == 1, discards) << yaml;
  }
}

TEST_F(GrowthTest, ANestOfSingleTripsIsNotCopiedAtEachLevel) {
  const int depth = 200;
  std::string ends;
  for (int i = depth; i; i--) {
    for (const char* piece : {" OpBranch %l", " %l", " = OpLabel OpBranch %h", " %m"})
      ends += piece + std::to_string(i);
    ends += " = OpLabel\n";
  }
  const std::string module =
      Shader("", Repeated(depth,
                          "OpBranch %h# %h# = OpLabel %i# = OpPhi %t0 %zero %b^ %c0 %l#\n"
                          "%more# = OpULessThan %bool %i# %c0 OpLoopMerge %m# %l# Unroll\n"
                          "OpBranchConditional %more# %s# %m# %s# = OpLabel OpStore %out %i#\n"
                          "OpBranchConditional %yes %m# %b# %b# = OpLabel\n") +
                     ends);
  for (const char* pipeline : {"performance", "size", "legalize"}) {
    EXPECT_LT(Growth(pipeline, module), 1.5) << pipeline;
    ASSERT_EQ(Spvpass("dis out.spv -o out.spvasm"), 0) << said;
    EXPECT_THAT(ReadFile("out.spvasm"), testing::Not(HasSubstr("Unroll"))) << pipeline;
  }
}

TEST_F(GrowthTest, CopiesOfAWideStructAreNotSplit) {
  const int count = 1500;
  const std::string module =
      Shader(Repeated(count, "%k# = OpConstant %t0 ^\n") + "%wide = OpTypeStruct" +
                 Repeated(count, " %t0") +
                 " %local = OpTypePointer Function %wide %member = OpTypePointer Function %t0\n"
                 "%none = OpConstantNull %wide",
             "%w0 = OpVariable %local Function %none " +
                 Repeated(count, "%w# = OpVariable %local Function\n") +
                 Repeated(count,
                          "%copy# = OpLoad %wide %w^ OpStore %w# %copy# %x# = OpLoad %t0 %out\n"
                          "%p# = OpAccessChain %member %w# %k# %y# = OpLoad %t0 %p#\n"
                          "%z# = OpIMul %t0 %x# %y# OpStore %p# %x# OpStore %out %z#\n"));
  EXPECT_LT(Growth("legalize", module), 1.5);
}

// Entry points that all call one function, which calls as many others.
std::string SharedLibrary(int count) {
  return "OpCapability Shader OpMemoryModel Logical GLSL450\n" +
         Repeated(count, "OpEntryPoint Vertex %e# \"e#\" %out\n") +
         "OpDecorate %out Location 0 %void = OpTypeVoid %action = OpTypeFunction %void\n"
         "%int = OpTypeInt 32 0 %output = OpTypePointer Output %int\n"
         "%out = OpVariable %output Output %sampler = OpTypeSampler\n"
         "%bound = OpTypePointer UniformConstant %sampler %s = OpVariable %bound UniformConstant\n"
         "%private = OpTypePointer Private %sampler %static = OpVariable %private Private\n" +
         Repeated(count,
                  "%f# = OpFunction %void None %action %fb# = OpLabel %x# = OpLoad %int %out\n"
                  "%y# = OpIMul %int %x# %x# OpStore %out %y# OpReturn OpFunctionEnd\n") +
         "%library = OpFunction %void None %action %start = OpLabel\n" +
         Repeated(count, "%r# = OpFunctionCall %void %f#\n") +
         "OpReturn OpFunctionEnd %setup = OpFunction %void None %action %sb = OpLabel\n"
         "%loaded = OpLoad %sampler %s OpStore %static %loaded OpReturn OpFunctionEnd\n" +
         Repeated(count,
                  "%e# = OpFunction %void None %action %eb# = OpLabel\n"
                  "%a# = OpFunctionCall %void %setup %b# = OpFunctionCall %void %library\n"
                  "OpReturn OpFunctionEnd\n");
}

TEST_F(GrowthTest, EntryPointsKeepSharingWhatIsLegal) {
  EXPECT_LT(Growth("legalize", SharedLibrary(6000)), 1.5);
  ASSERT_EQ(Spvpass("dis out.spv -o out.spvasm"), 0) << said;
  EXPECT_EQ(Confined("fuzz out.spv --transformations 10 -o variant.spv"), 0) << said;
  // The function that fills a private variable with a sampler has to go.
  EXPECT_THAT(ReadFile("out.spvasm"), testing::Not(HasSubstr("Private")));
}

#ifndef __SANITIZE_ADDRESS__
TEST_F(ProgramTest, ALackOfMemoryIsNoDifference) {
  int refusals = 0;
  // Under the lowest limits the program cannot even be loaded.
  for (int limit = 1000, status = -1; status != 0 && limit < 100000; limit += 200) {
    status = Spvpass("equiv --runs 1 in.spv in.spv",
                     "ulimit -c 0; ulimit -v " + std::to_string(limit) + "; exec");
    EXPECT_NE(status, 1) << limit << said;
    refusals += said.find("Out of memory") != std::string::npos;
  }
  EXPECT_GT(refusals, 0);
}
#endif

TEST_F(ProgramTest, AGroupMayDecorateWhatAPlainDecorationMayNot) {
  WriteFile("a.spvasm", Shader("%pair = OpTypeStruct %t0 %t0", "", "",
                               "OpDecorate %group GLSLShared %group = OpDecorationGroup "
                               "OpGroupDecorate %group %c0 OpGroupMemberDecorate %group %pair 1"));
  EXPECT_EQ(Spvpass("run --checked --passes '' a.spvasm -o b.spvasm"), 0) << said;
  EXPECT_THAT(ReadFile("b.spvasm"), testing::ContainsRegex("OpGroupMemberDecorate [^ ]+ [^ ]+ 1"));
}

TEST_F(ProgramTest, WithoutValidationOnlyCodeWhoseShapesFitIsOptimised) {
  const std::string types =
      "%long = OpTypeInt 64 0 %a = OpTypeStruct %t0 %b = OpTypeStruct %t0 "
      "%whole = OpConstantComposite %a %c0";
  const std::pair<const char*, bool> rows[] = {
      {"%x = OpUConvert %long %c0", true},     {"%x = OpCopyObject %b %whole", true},
      {"%x = OpCopyObject %b %c0", false},     {"%x = OpCompositeExtract %t0 %whole 1", false},
      {"%x = OpIAdd %a %whole %whole", false}, {"OpStore %out %whole", false},
  };
  for (auto [code, is_optimised] : rows) {
    WriteFile("a.spvasm", Shader(types, "%dead = OpNot %t0 %c0 " + std::string(code)));
    EXPECT_EQ(Spvpass("opt -O a.spvasm -o b.spvasm"), 1) << code;
    EXPECT_EQ(Spvpass("opt -O --skip-validation a.spvasm -o b.spvasm"), 0) << code << said;
    EXPECT_EQ(ReadFile("b.spvasm").find("OpNot") == std::string::npos, is_optimised) << code;
    EXPECT_EQ(said.find("are skipped") == std::string::npos, is_optimised) << code << said;
  }
}

TEST_F(ProgramTest, PastALimitThereIsOneRefusal) {
  const std::string huge_bound("\x03\x02\x23\x07\0\0\1\0\0\0\0\0\xff\xff\xff\xff\0\0\0\0", 20);
  const std::string module = "opt -O big -o out", yaml = "plan -p ./big";
  const struct {
    std::string command, contents, refusal;
  } rows[] = {
      {module, huge_bound, "4194303"},
      {module, NestedTypes(5000), "nest at most 1023 deep"},
      {module + " --skip-validation", NestedTypes(5000), "nest at most 1023 deep"},
      {module, NestedIfs(5000), "nested more than 1023 deep"},
      {module,
       Shader("", "", "",
              Repeated(3000, "OpDecorate %group Location #\n") + "%group = OpDecorationGroup" +
                  Repeated(3000, " OpGroupDecorate %group %out")),
       "limit of 64 MiB"},
      {yaml, "name: " + std::string(1 << 20, 'x'), "limit of 1048576 bytes"},
      {yaml, "passes: " + std::string(100000, '['), "more than 100 deep"},
      {yaml, "a0: &a0 x\n" + Repeated(40, "a#: &a# [*a^, *a^]\n"), "what its aliases repeat"},
      {yaml, "passes:\n" + Repeated(10001, "- ccp\n"), "more than 10000 steps"},
      {yaml, "passes:\n" + Repeated(1001, "- include: ./small\n"), "more than 1000 includes"},
      {yaml, "passes: " + Repeated(33, "[{repeat: {max: 1}, passes: ") + "ccp" + Repeated(33, "}]"),
       "more than 32 deep"},
      {yaml, "passes: " + Repeated(3, "[{repeat: {max: 101}, passes: ") + "ccp" + Repeated(3, "}]"),
       "more than 1000000 times"},
      {"replay in.spv big -o out", std::string(100000, '['), "more than 100 deep"},
      {"replay in.spv big -o out", "a0: &a0 x\n" + Repeated(40, "a#: &a# [*a^, *a^]\n"),
       "what its aliases repeat"},
  };
  WriteFile("small", "passes: []");
  for (const auto& row : rows) {
    WriteFile("big", row.contents);
    EXPECT_EQ(Confined(row.command), 1) << row.refusal;
    EXPECT_THAT(said, HasSubstr(row.refusal));
    EXPECT_EQ(said.find("error: "), said.rfind("error: ")) << said;
  }
}

TEST_F(ProgramTest, AFileThatIsTooLargeIsNotRead) {
  WriteFile("big", "");
  const std::tuple<const char*, uintmax_t, const char*> rows[] = {
      {"val big", (1 << 30) + 1, "limit of 1073741824 bytes"},
      {"plan -p ./big", 1 << 29, "limit of 1048576 bytes"},
      {"opt -Oconfig=big in.spv -o out", 1 << 29, "limit of 1048576 bytes"},
      {"replay in.spv big -o out", 1 << 29, "limit of 134217728 bytes"},
  };
  for (auto [command, size, refusal] : rows) {
    fs::resize_file("big", size);
    EXPECT_EQ(Confined(command), 1) << command;
    EXPECT_THAT(said, HasSubstr(refusal));
  }
}

std::string Everywhere(const std::string& text, char old, const std::string& replacement) {
  std::string out;
  for (char c : text) out += c == old ? replacement : std::string(1, c);
  return out;
}

// For ASCII only.
std::string Utf16(const std::string& text, bool is_big_endian) {
  std::string out = is_big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (char c : text) out += is_big_endian ? std::string{0, c} : std::string{c, 0};
  return out;
}

TEST_F(ProgramTest, TextMeansTheSameHoweverItIsSaved) {
  WriteFile("flags", "# First the calls.\n--wrap-opkill\n--merge-return # then\n-O\n");
  const std::pair<std::string, std::string> readers[] = {
      {"in.spvasm", "run -p size @ -o out"},     {"in.spvasm", "as @ -o out"},
      {"p.yaml", "run -p @ in.spv -o out"},      {"r.yaml", "replay in.spv @ -o out"},
      {"flags", "opt -Oconfig=@ in.spv -o out"},
  };
  for (const auto& [file, command] : readers) {
    ASSERT_EQ(Spvpass(Replaced(command, "@", file)), 0) << said;
    const std::string text = ReadFile(file), expected = ReadFile("out");
    const std::string windows = Everywhere(text, '\n', "\r\n");
    const std::string variants[] = {windows,
                                    Everywhere(text, '\n', "\r"),
                                    Everywhere(text, '\n', " \t \n"),
                                    "\xEF\xBB\xBF" + windows,
                                    Utf16(windows, false),
                                    Utf16(text, true),
                                    text.substr(0, text.size() - 1)};
    const std::string again = Replaced(command, "@", "'mes données/Copie 2.TXT'");
    for (const std::string& variant : variants) {
      fs::remove("out");
      WriteFile("mes données/Copie 2.TXT", variant);
      EXPECT_EQ(Spvpass(again), 0) << command << ", variant " << &variant - variants << said;
      EXPECT_TRUE(ReadFile("out") == expected) << command << ", variant " << &variant - variants;
    }
    WriteFile("mes données/Copie 2.TXT", Utf16(text, false).substr(2));
    EXPECT_EQ(Spvpass(again), 1) << command;
    EXPECT_THAT(said, HasSubstr("UTF-8")) << command;
  }
}

TEST_F(ProgramTest, CaseFilesMeanTheSameHoweverTheyAreSaved) {
  for (std::string expectation : {"never", "has"}) {
    const std::string text = "; passes: {include: performance}\n; " + expectation +
                             ": OpFunctionCall\n" + ReadFile("in.spvasm");
    for (const std::string& variant : {Everywhere(text, '\n', "\r"), "\xEF\xBB\xBF" + text,
                                       Utf16(Everywhere(text, '\n', " \r\n"), false)}) {
      WriteFile("case.spvasm", variant);
      EXPECT_EQ(Spvpass("test case.spvasm"), expectation == "has") << said;
    }
  }
}

TEST_F(ProgramTest, TextThatMeansSomethingElseNamesTheCause) {
  const std::tuple<const char*, const char*, const char*> rows[] = {
      {"plan -p ./text", "passes:\n\t- ccp", "not tabs"},
      {"plan -p ./text", "Passes: [ccp]", "Did you mean 'passes'?"},
      {"plan -p ./text", "passes: [CCP]", "Did you mean 'ccp'?"},
      {"plan -p ./text", "passes:\n\xC2\xA0\xC2\xA0- ccp", "no-break space"},
      {"plan -p ./text",
       "passes: [\xE2\x80\x9C"
       "ccp\xE2\x80\x9D]",
       "curly quote"},
      {"plan -p ./text", "name: caf\xE9 noir", "Save it as UTF-8"},
      {"replay in.spv text -o out", "transformations: [kind: Load]", "Did you mean 'load'?"},
      {"as text -o out", "opcapability Shader", "Did you mean 'OpCapability'?"},
      {"as text -o out", "OpCapability\xC2\xA0Shader", "no-break space"},
      {"as text -o out",
       "OpExtension \xE2\x80\x9C"
       "a\xE2\x80\x9D",
       "curly quote"},
      {"opt -Oconfig=text in.spv -o out",
       "\xE2\x80\x93"
       "ccp",
       "long dash"},
  };
  for (auto [command, text, cause] : rows) {
    WriteFile("text", text);
    EXPECT_EQ(Spvpass(command), 1) << text;
    EXPECT_THAT(said, HasSubstr(cause)) << text;
  }
}

}  // namespace
