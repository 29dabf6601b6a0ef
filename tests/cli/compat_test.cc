// The installed program as a stand-in for SPIRV-Tools, and its legalisation of real HLSL.
#include <sys/wait.h>

#include <vector>

#include "tests/plugin/sandbox.h"

namespace {

using std::string;
using testing::HasSubstr;
using testing::Not;

class CompatTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    for (string name : {"spirv-opt", "spirv-val", "spirv-as", "spirv-dis", "spvpass"})
      fs::create_symlink(root_ / "stage/bin/spvpass", name);
    fs::create_symlink(root_ / fs::path(PEER_PROGRAM).parent_path(), "peer");
    Copy("examples/fade.spvasm", "in.spvasm");
    ASSERT_EQ(Shell("./spirv-as in.spvasm -o in.spv"), 0);
  }

  int Shell(const string& command) {
    int status = std::system(("(" + command + ") </dev/null >stdout 2>stderr").c_str());
    out_ = ReadFile("stdout");
    err_ = ReadFile("stderr");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  // Returns the pipeline, which is run from another folder.
  string ExpectEmittedPipelineAgrees(const string& flags, const string& input = "in.spv") {
    EXPECT_EQ(Shell("./spirv-opt " + flags + " --emit-pipeline"), 0) << err_;
    string yaml = out_;
    WriteFile("saved/pipeline.yaml", yaml);
    string rest = " --no-reproducer -o - " + input;
    int status = Shell("./spirv-opt " + flags + rest);
    string module = out_;
    EXPECT_EQ(Shell("./spvpass run -p saved/pipeline.yaml" + rest), status) << yaml << err_;
    EXPECT_TRUE(out_ == module) << yaml;
    return yaml;
  }

  // Compiles each shader of a folder, without glslang's own legalisation.
  std::vector<string> CompileHlsl(const string& folder) {
    std::vector<string> modules;
    for (const auto& file : fs::directory_iterator(root_ / folder)) {
      if (file.path().extension() != ".hlsl") continue;
      fs::copy_file(file, file.path().filename());
      string name = file.path().stem();
      EXPECT_EQ(Shell("peer/glslang -V -D -Od -e main --amb --target-env vulkan1.1 " + name +
                      ".hlsl -o " + name + ".spv"),
                0)
          << out_;
      modules.push_back(name + ".spv");
    }
    return modules;
  }

  fs::path root_ = fs::current_path();
  string out_, err_;
};

std::vector<string> Split(const string& text, char separator) {
  std::vector<string> parts;
  std::istringstream stream(text);
  for (string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

TEST_F(CompatTest, EveryFlagDoesWhatTheManualSays) {
  WriteFile("flags.txt", "--ccp\n");
  int flags = 0;
  for (const string& row : Split(ReadFile(root_ / "docs/spirv-opt.md"), '\n')) {
    if (row.rfind("| `-", 0)) continue;
    std::vector<string> cells = Split(row, '|');
    std::vector<string> spellings = Split(cells[1], '`'), step = Split(cells[2], '`');
    for (size_t i = 1; i < spellings.size(); i += 2, flags++) {
      const string& flag = spellings[i];
      SCOPED_TRACE(flag);
      if (cells[2] == " Refused ") {
        EXPECT_EQ(Shell("./spirv-opt " + flag + " in.spv -o out.spv"), 1);
        EXPECT_THAT(err_,
                    HasSubstr(flag.substr(0, flag.find_first_of("= ")) + " is not supported"));
        continue;
      }
      string yaml = ExpectEmittedPipelineAgrees(flag);
      if (step.size() > 1) {
        EXPECT_THAT(yaml, HasSubstr(step[1] + "\n"));
      }
    }
  }
  EXPECT_GT(flags, 100);
}

TEST_F(CompatTest, EveryFlagOfThePeerIsKnown) {
  string manual = ReadFile(root_ / "docs/spirv-opt.md");
  for (string tool : {"spirv-opt", "spirv-val", "spirv-as", "spirv-dis"}) {
    ASSERT_EQ(Shell("./" + tool + " --help"), 0);
    string help = out_;
    ASSERT_EQ(Shell("peer/" + tool + " --help | grep -oE '^  --[a-z0-9-]+'"), 0);
    for (const string& line : Split(out_, '\n')) {
      string flag = line.substr(2);
      if (tool == "spirv-opt") {
        EXPECT_THAT(manual, HasSubstr(flag));
      }
      // Scripts search the help, so it must not offer what is refused.
      bool is_refused = flag == "--loop-fission" || flag == "--loop-fusion";
      EXPECT_EQ(help.find(flag) == string::npos, is_refused) << tool << " " << flag;
    }
  }
}

TEST_F(CompatTest, AnEmittedPipelineKeepsOptionsPluginsAndText) {
  EXPECT_THAT(ExpectEmittedPipelineAgrees("-O --option if-conversion.max-speculated=0 -Os "
                                          "--scalar-replacement= --float exact"),
              HasSubstr("if-conversion: {max-speculated: 0}"));
  WriteFile("probe.spvasm", Probe());
  CopyPlugin("probes", "a #b: [c]/libprobes.so");
  for (string label : {"null", "a: b # c", "\"\\\n\t{", "\x7f\xc2\x85\xe2\x80\xa8 \xc3\xa9"}) {
    for (string plugin :
         {"--plugin './a #b: [c]/libprobes.so'", "--plugin-path prefix/lib/spvpass"}) {
      ExpectEmittedPipelineAgrees(
          plugin + " --count-down --echo=4 --option 'echo.label=" + label + "'", "probe.spvasm");
      EXPECT_THAT(err_, HasSubstr("count=4"));
      string from_file = err_;
      Shell("./spirv-opt " + plugin + " --echo=4 --option 'echo.label=" + label +
            "' probe.spvasm -o out.spv");
      EXPECT_EQ(from_file, err_);
    }
  }
  EXPECT_EQ(Shell("./spirv-opt '--struct-packing=\xff:std140' --emit-pipeline"), 1);
  EXPECT_EQ(Shell("./spirv-opt -O in.spv -o untouched --emit-pipeline && test ! -e untouched"), 0);
}

TEST_F(CompatTest, StreamsAndSwitchesAreThePeers) {
  for (string flags :
       {"", "--raw-id=true --no-header=false", "--color -o listing && cat listing"}) {
    ASSERT_EQ(Shell("peer/spirv-dis <in.spv " + flags), 0);
    string expected = out_;
    EXPECT_EQ(Shell("./spirv-dis <in.spv " + flags), 0);
    EXPECT_EQ(out_, expected) << flags;
  }
  EXPECT_EQ(Shell("./spirv-as - -o empty.spv"), 1);
  EXPECT_EQ(Shell("./spirv-opt -O --option lop-unroll.max-trips=1 in.spv -o out.spv"), 1);
  EXPECT_EQ(Shell("./spirv-opt --time-report --strip-debug -o - <in.spv | ./spirv-val"), 0);
  EXPECT_THAT(err_, testing::ContainsRegex("[0-9]\\.[0-9]{6}  changed +strip-debug\n"));
}

TEST_F(CompatTest, HlslComesOutValidForVulkan) {
  std::vector<string> modules = CompileHlsl("tests/cli/hlsl");
  EXPECT_GT(modules.size(), 20U);
  for (const string& module : modules) {
    SCOPED_TRACE(module);
    EXPECT_EQ(Shell("peer/spirv-val --target-env vulkan1.1 " + module), 1)
        << "It is legal already.";
    EXPECT_EQ(Shell("./spirv-opt --legalize-hlsl --target-env=vulkan1.1 " + module +
                    " -o out.spv && peer/spirv-val --target-env vulkan1.1 out.spv && "
                    "./spirv-dis out.spv"),
              0)
        << err_;
    EXPECT_THAT(out_, testing::ContainsRegex("OpStore|OpImageWrite"));
    EXPECT_THAT(out_, Not(HasSubstr("OpUndef")));
  }
}

TEST_F(CompatTest, HlslThatCannotBeLegalIsAnError) {
  std::vector<string> modules = CompileHlsl("tests/cli/hlsl/impossible");
  EXPECT_FALSE(modules.empty());
  for (const string& module : modules) {
    EXPECT_EQ(Shell("./spirv-opt --legalize-hlsl --target-env=vulkan1.1 " + module + " -o out"), 1);
    EXPECT_THAT(err_, HasSubstr("could not be legalised"));
    EXPECT_THAT(err_, Not(HasSubstr("made the module invalid")));
    EXPECT_FALSE(fs::exists("out"));
  }
}

}  // namespace
