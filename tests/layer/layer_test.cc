// The Vulkan layer, under a client on lavapipe. The client's shader stores 141, or 142 once the
// pass `marker` has changed it.
#include <cstdlib>

#include "tests/plugin/sandbox.h"

namespace {

using testing::HasSubstr;
using testing::Not;

class Layer : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    Copy("tests/layer/libmarker.so", "libmarker.so");
    Copy("tests/cli/libunruly.so", "libunruly.so");
    WriteFile("marker.yaml", "plugins: [./libmarker.so]\npasses: [include: performance, marker]");
    Assemble("shader", Compute());
  }

  std::string WithModel(const std::string& model) const {
    return Replaced(Runfile("tests/layer/store.spvasm"), "Point MODEL", "Point " + model);
  }

  std::string Compute() const {
    return Replaced(WithModel("GLCompute"), "OpDecorate",
                    "OpExecutionMode %main LocalSize 1 1 1\nOpDecorate");
  }

  void Assemble(const std::string& name, const std::string& text) const {
    WriteFile("text", text);
    Shell(root_ + "/stage/bin/spvpass as --target-env vulkan1.2 text -o " + name + ".spv");
  }

  // Returns what the client prints. The driver keeps memory until its process ends.
  std::string Run(const std::string& variables,
                  const std::string& arguments = "module shader.spv") {
    Shell(
        "ASAN_OPTIONS=detect_leaks=0:handle_segv=0 MESA_SHADER_CACHE_DISABLE=true VK_LAYER_PATH=" +
        root_ +
        "/stage/share/vulkan/explicit_layer.d VK_INSTANCE_LAYERS=VK_LAYER_SPVPASS_pipeline " +
        variables + " " + root_ + "/tests/layer/client " + arguments);
    log_ = ReadFile("errors");
    return ReadFile("output");
  }

  std::string log_;

 private:
  static void Shell(const std::string& command) {
    EXPECT_EQ(std::system((command + " >output 2>errors").c_str()), 0) << command << "\n"
                                                                       << ReadFile("errors");
  }

  std::string root_ = fs::current_path();
};

TEST_F(Layer, RunsThePipelineHoweverAShaderIsGiven) {
  Assemble("vertex", WithModel("Vertex"));
  Assemble(
      "ray",
      Replaced(WithModel("RayGenerationKHR"), "OpMemoryModel",
               "OpCapability RayTracingKHR\nOpExtension \"SPV_KHR_ray_tracing\"\nOpMemoryModel"));
  for (const char* how : {"module shader.spv", "inline shader.spv", "object shader.spv",
                          "graphics vertex.spv", "library vertex.spv", "ray ray.spv"}) {
    EXPECT_EQ(Run("SPVPASS_PIPELINE=marker.yaml", how), "142\n") << how << log_;
    EXPECT_THAT(log_, HasSubstr("changed 1 shader, left 0 as they were and failed on 0"));
  }
}

TEST_F(Layer, SaysThatItHasNothingToDo) {
  EXPECT_EQ(Run(""), "141\n");
  EXPECT_THAT(log_, HasSubstr("neither SPVPASS_PIPELINE nor SPVPASS_CAPTURE is set"));
}

TEST_F(Layer, ServesManyThreadsAndCapturesEachOriginalOnce) {
  Assemble("other", Replaced(Compute(), "%uint 41", "%uint 7"));
  EXPECT_EQ(Run("SPVPASS_PIPELINE=marker.yaml SPVPASS_CAPTURE=new/corpus",
                "module shader.spv other.spv shader.spv other.spv"),
            "142\n142\n142\n142\n");
  std::vector<std::string> captured;
  for (const auto& file : fs::directory_iterator("new/corpus")) {
    EXPECT_EQ(file.path().extension(), ".spv");
    captured.push_back(ReadFile(file));
  }
  EXPECT_THAT(captured,
              testing::UnorderedElementsAre(ReadFile("shader.spv"), ReadFile("other.spv")));
}

TEST_F(Layer, CapturesWithoutAPipelineAndGoesOnIfItCannot) {
  EXPECT_EQ(Run("SPVPASS_CAPTURE=corpus", "object shader.spv"), "141\n");
  EXPECT_EQ(ReadFile(*fs::directory_iterator("corpus")), ReadFile("shader.spv"));
  EXPECT_EQ(Run("SPVPASS_CAPTURE=shader.spv SPVPASS_PIPELINE=marker.yaml"), "142\n");
  EXPECT_THAT(log_, HasSubstr("cannot capture shaders in 'shader.spv'"));
}

TEST_F(Layer, SurvivesAPassThatEndsItsProcessOrNeverEnds) {
  for (auto [how, reason] : {std::pair{"fault", "crashed"},
                             {"exit", "ended its process"},
                             {"spin", "took more than"},
                             {"malloc", "error: "}}) {
    WriteFile("unruly.yaml",
              std::string("plugins: [./libunruly.so]\npasses: [include: marker.yaml, "
                          "{pass: unruly, options: {how: ") +
                  how + "}}]");
    std::string limit = how == std::string("spin") ? "1" : "0";
    EXPECT_EQ(Run("SPVPASS_PIPELINE=unruly.yaml SPVPASS_TIMEOUT=" + limit,
                  "inline shader.spv shader.spv"),
              "141\n141\n");
    EXPECT_THAT(log_, HasSubstr(reason));
  }
}

TEST_F(Layer, KeepsTheSpecialisationConstantsThatTheProgramWillSet) {
  EXPECT_EQ(Run("SPVPASS_PIPELINE=specialize"), "141\n") << log_;
}

TEST_F(Layer, AForkOfTheProgramLeavesItsWorkersAlone) {
  EXPECT_EQ(Run("SPVPASS_PIPELINE=marker.yaml", "after-fork shader.spv"), "142\n") << log_;
}

TEST_F(Layer, LeavesAShaderAloneThatWouldNeedAnExtraOutput) {
  WriteFile("more.yaml",
            "passes: [include: marker.yaml, "
            "{pass: precompute-uniforms, options: {set: 0, binding: 0}}]");
  EXPECT_EQ(Run("SPVPASS_PIPELINE=more.yaml"), "141\n");
  EXPECT_THAT(log_, HasSubstr("cannot be used without the extra output 'uniforms.spv'"));
}

TEST_F(Layer, LeavesAnInvalidShaderAlone) {
  Assemble("shader", Replaced(Compute(), "%zero =", "%again = OpTypeInt 32 0\n%zero ="));
  EXPECT_EQ(Run("SPVPASS_PIPELINE=marker.yaml"), "141\n");
  EXPECT_THAT(log_, HasSubstr("OpTypeInt"));
  EXPECT_THAT(log_, HasSubstr(".spv: the program gets the original shader."));
}

TEST_F(Layer, GivesTheDriverTheOriginalIfItRefusesTheOutput) {
  for (const char* how : {"refused shader.spv", "refused-object shader.spv"}) {
    EXPECT_EQ(Run("SPVPASS_PIPELINE=marker.yaml", how), "141\n");
    EXPECT_THAT(log_, HasSubstr(".spv: the driver refused the pipeline's output"));
  }
}

TEST_F(Layer, LeavesAStageThatItCannotCopyAlone) {
  EXPECT_EQ(Run("SPVPASS_PIPELINE=marker.yaml", "unknown shader.spv"), "141\n");
  EXPECT_THAT(log_, HasSubstr("unknown type 1999999000"));
}

TEST_F(Layer, ReportsABrokenPipelineInTheLogFile) {
  WriteFile("broken.yaml", "passes:\n  - cpp\n");
  EXPECT_EQ(Run("SPVPASS_PIPELINE=broken.yaml SPVPASS_LOG=log"), "141\n");
  EXPECT_THAT(ReadFile("log"), HasSubstr("broken.yaml:2:5: error: "));
  EXPECT_THAT(log_, Not(HasSubstr("spvpass")));
}

TEST_F(Layer, TreatsThePipelinesPathAsText) {
  fs::rename("marker.yaml", "a\"], \\ é\x1b: #.yaml");
  EXPECT_EQ(Run("SPVPASS_PIPELINE='a\"], \\ é\x1b: #.yaml'"), "142\n") << log_;
  EXPECT_THAT(log_, Not(HasSubstr("\x1b")));
}

}  // namespace
