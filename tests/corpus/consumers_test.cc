// The corpus checker's view of consumers and of layouts: each check passes what is right, and fails
// what is wrong.
#include "tests/corpus/consumers.h"

#include <gmock/gmock.h>

#include "tests/corpus/layouts.h"
#include "tests/corpus/product.h"
#include "tests/oracle/cross.h"
#include "tests/oracle/process.h"
#include "tests/oracle/unusual_shapes.h"

namespace corpus {
namespace {

using testing::HasSubstr;

Words Compile(const std::string& source) {
  const oracle::Compiled compiled = oracle::CompileGlsl(source, oracle::Stage::kCompute, 1);
  EXPECT_EQ(compiled.log, "");
  return compiled.module;
}

Words Shape(const std::string& name) {
  return Compile(oracle::ReadText("tests/oracle/shapes/" + name + ".comp"));
}

TEST(CheckThroughNaga, FailsOnlyIfTheOriginalIsAccepted) {
  const Words good = Shape("naga-shift-of-a-cast");
  const Words bad = oracle::BypassCasts(good);
  EXPECT_EQ(CheckThroughNaga(good, good).reach, Reach::kAccepted);
  EXPECT_THAT(CheckThroughNaga(good, bad).problem, HasSubstr("naga refuses the output"));
  EXPECT_EQ(CheckThroughNaga(bad, bad).problem, "");
  EXPECT_EQ(CheckThroughNaga(bad, bad).reach, Reach::kNone);
}

class Cross : public testing::Test {
 protected:
  void SetUp() override {
    if (!oracle::HasSpirvCross()) GTEST_SKIP() << oracle::kInstallSpirvCross;
  }

  static Consumed Check(const Words& original, const Words& optimised) {
    return CheckThroughCross({"vulkan1.1", {}}, original, optimised);
  }
};

TEST_F(Cross, FailsIfTheGlslComputesSomethingElse) {
  const Words good = Shape("cross-counter-indexes-load");
  EXPECT_EQ(Check(good, good).reach, Reach::kCompared);
  EXPECT_THAT(Check(good, oracle::ReversePhis(good)).problem, HasSubstr("computes something else"));
}

TEST_F(Cross, FailsIfALanguageIsLost) {
  const Words good = Shape("cross-counter-indexes-load");
  const Words without_hlsl = Shape("cross-one-member-of-a-struct");
  EXPECT_THAT(Check(good, without_hlsl).problem, HasSubstr("writing HLSL"));
  EXPECT_EQ(Check(without_hlsl, without_hlsl).problem, "");
}

TEST_F(Cross, FailsIfTheGlslDoesNotCompile) {
  // SPIRV-Cross keeps a member's name even if that is one of Vulkan GLSL's keywords.
  const Words good = Compile(R"(#version 450
    layout(binding = 0) buffer Data { uint unremarkable; };
    void main() { unremarkable++; })");
  Words bad = good;
  char* bytes = reinterpret_cast<char*>(bad.data());
  const size_t name = std::string_view(bytes, bad.size() * sizeof bad[0]).find("unremarkable");
  std::string_view("subpassInput").copy(bytes + name, std::string::npos);
  EXPECT_THAT(Check(good, bad).problem, HasSubstr("does not compile"));
  EXPECT_EQ(Check(bad, bad).problem, "");
}

// Compiles the shader after one replacement.
Words Blocks(const std::string& from = "", const std::string& to = "") {
  std::string source = R"(#version 450
    #extension GL_EXT_buffer_reference : require
    struct Item { vec4 used; vec4 spare; };
    layout(buffer_reference) buffer Node { float weight; float last; };
    layout(binding = 0) uniform Scene { Item items[2]; layout(row_major) mat4 view; } scene;
    layout(binding = 1, std430) buffer Results { float values[]; };
    layout(push_constant) uniform Pushed { Node node; int unused; } pushed;
    void main() { values[0] = scene.items[1].used.x + pushed.node.weight; })";
  return Compile(source.replace(source.find(from), from.size(), to));
}

TEST(ChangedLayout, AllowsOtherCodeAndFewerBlocks) {
  EXPECT_EQ(ChangedLayout(Blocks(), Blocks("values[0]", "values[7]")), "");
  EXPECT_EQ(ChangedLayout(Blocks(), Compile("#version 450\nvoid main() {}")), "");
}

TEST(ChangedLayout, SeesEveryKindOfChange) {
  const std::pair<const char*, const char*> changes[] = {
      {"vec4 spare;", ""},           {"int unused;", ""},
      {"int unused", "uint unused"}, {"int unused", "layout(offset = 16) int unused"},
      {"float last;", ""},           {"layout(row_major)", ""},
      {"std430", "std140"},          {"binding = 1", "binding = 2"},
      {"items[2]", "items[3]"}};
  for (const auto& [from, to] : changes) {
    EXPECT_THAT(ChangedLayout(Blocks(), Blocks(from, to)), HasSubstr("the input has no block"))
        << from << " to " << to;
  }
}

TEST(ShippedPipelines, ChangeNoLayout) {
  const Words original = Blocks();
  int pipelines = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(StagedTree() + "/share/spvpass/pipelines")) {
    if (entry.path().extension() != ".yaml") continue;
    Product product({"vulkan1.1", {}});
    Recipe recipe;
    recipe.pipeline = entry.path().stem();
    Words output;
    ASSERT_TRUE(product.Prepare(recipe) && product.Optimize(original, &output))
        << product.messages();
    EXPECT_EQ(ChangedLayout(original, output), "") << recipe.pipeline;
    pipelines++;
  }
  EXPECT_GT(pipelines, 0);
}

}  // namespace
}  // namespace corpus
