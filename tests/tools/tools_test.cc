// The installer, the corpus checker and the benchmark, run as their users run them.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <filesystem>
#include <fstream>

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const char kModule[] = R"(
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint Fragment %main "main" %out
  OpExecutionMode %main OriginUpperLeft
  OpDecorate %out Location 0
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %float = OpTypeFloat 32
  %out_ptr = OpTypePointer Output %float
  %local_ptr = OpTypePointer Function %float
  %out = OpVariable %out_ptr Output
  %half = OpConstant %float 0.5
  %main = OpFunction %void None %fn
  %entry = OpLabel
  %local = OpVariable %local_ptr Function %half
  %x = OpLoad %float %local
  OpStore %out %x
  OpReturn
  OpFunctionEnd
)";

// Each test has a folder of its own, which commands know as $WORK.
class Tools : public testing::Test {
 protected:
  void SetUp() override {
    folder_ = fs::path(testing::TempDir()) / "a folder";
    fs::remove_all(folder_);
    fs::create_directories(folder_);
    setenv("WORK", folder_.c_str(), 1);
    Write("a.spvasm", kModule);
  }

  void Write(const char* name, const std::string& text) { std::ofstream(folder_ / name) << text; }

  void Expect(const std::string& command, int status, const char* said) {
    FILE* pipe = popen(("exec 2>&1; " + command).c_str(), "r");
    ASSERT_NE(pipe, nullptr);
    std::string output;
    for (int c; (c = fgetc(pipe)) != EOF;) output += static_cast<char>(c);
    EXPECT_EQ(pclose(pipe), W_EXITCODE(status, 0)) << command << "\n" << output;
    EXPECT_THAT(output, HasSubstr(said)) << command;
  }

 private:
  fs::path folder_;
};

TEST_F(Tools, AnInstallationCanBeMovedAndBuildsPlugins) {
  Write("acme.c", R"(
    #include <spvpass/spvpass.h>
    static spvp_status run(spvp_module* m) { return spvp_fail(m, 0, "acme has run"); }
    static const spvp_pass passes[] = {{.name = "acme", .summary = "Fails.", .run = run}};
    SPVP_PLUGIN(.name = "acme", .version = "1", .passes = SPVP_ARRAY(passes));
  )");
  Write("acme.yaml", "version: 1\nplugins: [./libacme.so]\npasses: [ssa-rewrite, acme]\n");
  Expect(R"(BUILD_WORKING_DIRECTORY=$WORK tools/install.sh first)", 0, "Installed");
  // No link leads out of the tree, or nowhere.
  Expect(R"(cd "$WORK" && mv first moved && echo "[$(find moved -lname '/*' -o -xtype l)]")", 0,
         "[]");
  Expect(R"(cd "$WORK" && moved/bin/spvpass run -p size a.spvasm -o b.spvasm && cat b.spvasm)", 0,
         "%float_0_5");
  Expect(R"(cd "$WORK" && cc -shared -fPIC -Wall -Werror -I moved/include acme.c -o libacme.so &&
            moved/bin/spvpass run -p acme.yaml a.spvasm -o c.spv)",
         1, "acme has run");
  Expect("tools/install.sh", 2, "usage");
}

TEST_F(Tools, TheCorpusCheckerPassesAndFails) {
  const std::string check = R"(tests/corpus/corpus "$WORK" )";
  Write("junk.spv", "junk");
  Expect(check + "--verdicts --round-trip", 0, "checked 2, of which 0 failed");
  Expect(check + "--passes ssa-rewrite --loads", 0, "1 before, 0 after spvpass, 0 after spirv-opt");
  Expect(check + "--random 5", 0, "checked 5, of which 0 failed");
  Expect(check + "--round-trip --filter junk", 1, "checked 0");
  Expect(check + "--passes no-such-pass", 2, "no-such-pass");
  Expect(check, 2, "name a check");

  Write("MANIFEST.tsv", "path\ttarget_env\topt_O_insts\na.spvasm\tvulkan1.1\t4\n");
  Expect(check + "--pipeline size --names --max-instructions 0.6", 0, "geometric mean: 0.5000");
  Expect(check + "--pipeline size --max-instructions 0.4", 1, "should be at most 0.4");
  Write("MANIFEST.tsv", "path\tvalid\na.spvasm\tno\njunk.spv\tyes\n");
  Expect(check + "--verdicts", 1, "FAIL a.spvasm: an invalid module is accepted");
  Expect(check + "--verdicts", 1, "FAIL junk.spv: a valid module is rejected");
}

TEST_F(Tools, TheBenchmarkTimesEachWorkload) {
  Expect(R"(tests/bench/bench "$WORK" --table "$WORK/t.tsv" >/dev/null && cut -f1,2 "$WORK/t.tsv")",
         0, "validate\ta.spvasm\nthree-passes\ta.spvasm\nperformance\ta.spvasm\n");
  Expect(R"(tests/bench/bench "$WORK" --workloads size --ours-only)", 0, "1 modules");
  Expect(R"(tests/bench/bench "$WORK" --workloads fast)", 2, "unknown workload");
}

TEST_F(Tools, TheCommandsBenchmarkComparesAndDraws) {
  const std::string bench = R"(tests/bench/commands "$WORK" --repeat 1 --scratch "$WORK" )";
  Expect(bench, 2, "no valid Vulkan module");
  Write("MANIFEST.tsv", "path\ttarget_env\na.spvasm\tvulkan1.1\n");
  Expect(bench + R"(--chart "$WORK/c.svg")", 0, "Modules under 100 KB (1)");
  Expect(R"(grep -c '<rect' "$WORK/c.svg")", 0, "4");
  Expect(bench + R"(--prefix "$WORK/nowhere")", 2, "nowhere");
}

}  // namespace
