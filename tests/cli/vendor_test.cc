// How the commands show and pass on a vendor's options, target and counters.
#include "tests/cli/fixture.h"

namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class VendorCliTest : public CliTest {
 protected:
  void SetUp() override {
    CliTest::SetUp();
    CopyPlugin("vendor", "prefix/lib/spvpass/libvendor.so");
    WriteFile("sub/names.txt", "x\n<y>\nx\n");
    WriteFile("sub/p.yaml",
              "target: {lacks: Pow, acme: {banks: [1, 2]}}\n"
              "passes: [{pass: tally, options: {lists: [names.txt]}}]");
    WriteFile("corpus/a.spv", ReadFile("in.spv"));
    WriteFile("corpus/b.spvasm", Probe(4));
  }

  static std::string Here() { return fs::current_path().string(); }
};

TEST_F(VendorCliTest, ListsAndMapsMayStandInPasses) {
  Result plan = Spvpass("plan --passes 'show=[1, 2],a' --option 'show.costs={\"a,b\": 1}'");
  EXPECT_THAT(plan.out,
              AllOf(HasSubstr("1. show sizes=[1, 2] costs={'a,b': 1}"), HasSubstr("2. a")))
      << plan.err;
  EXPECT_THAT(Spvpass("plan -p sub/p.yaml").out,
              HasSubstr("target: {acme: {banks: [1, 2]}, lacks: [Pow]}\n"));
}

TEST_F(VendorCliTest, TheListingAndTheSchemaKnowEachKindOfOption) {
  EXPECT_THAT(
      Spvpass("passes show").out,
      AllOf(ContainsRegex("sizes: \\[\\] +Some sizes. Takes a list, where each item"),
            HasSubstr("costs: {}"), ContainsRegex("mode: fast +How. Takes fast or exact.")));
  EXPECT_THAT(Spvpass("passes --schema").out,
              AllOf(HasSubstr(R"("How.", "enum": ["fast", "exact"]})"),
                    HasSubstr(R"("additionalProperties": {"type": "number"})"),
                    HasSubstr(R"("items": {"type": "integer", "minimum": 1, "maximum": 8})")));
}

TEST_F(VendorCliTest, AnOptionsFileIsInTheDepfileAndIsNeverOverwritten) {
  EXPECT_EQ(Spvpass("run -p sub/p.yaml in.spv -o out.spv --depfile out.d").status, 0);
  EXPECT_THAT(ReadFile("out.d"), HasSubstr("sub/names.txt"));
  EXPECT_EQ(Spvpass("run -p sub/p.yaml in.spv -o sub/names.txt").status, 2);
}

TEST_F(VendorCliTest, CountersAreInTheStatisticsAndInComparisons) {
  EXPECT_EQ(Spvpass("run -p sub/p.yaml corpus -o out -j2 --stats stats.json").status, 0);
  EXPECT_EQ(Count(ReadFile("stats.json"), R"("counters": {"x": 4, "\u003cy>": 2})"), 2U);
  Result ab = Spvpass("ab legalize sub/p.yaml --corpus corpus --metric bytes --json ab.json");
  EXPECT_THAT(ab.out,
              AllOf(ContainsRegex("Counters of sub/p.yaml\n.*tally lists=\\[names.txt\\] +x +8\n"),
                    Not(HasSubstr("Counters of legalize"))))
      << ab.err;
  EXPECT_THAT(ReadFile("ab.json"), HasSubstr(R"("counters": {"x": 8, "\u003cy>": 4})"));
}

TEST_F(VendorCliTest, WrittenPipelinesKeepTheTargetAndLeadToTheSameFiles) {
  fs::create_directory("tuned");
  Result tune = Spvpass("tune sub/p.yaml --corpus corpus --trials 0 -o tuned/best.yaml");
  EXPECT_THAT(ReadFile("tuned/best.yaml"),
              AllOf(HasSubstr("target: {acme: {banks: [1, 2]}, lacks: [Pow]}"),
                    HasSubstr("{lists: [../sub/names.txt]}")))
      << tune.err;
  EXPECT_THAT(Spvpass("opt --tally=sub/names.txt --emit-pipeline").out,
              HasSubstr("{lists: " + Here() + "/sub/names.txt}"));
  Result run = Spvpass("run -p sub/p.yaml --option tally.then-fail=true in.spv -o out.spv");
  EXPECT_THAT(run.err, AllOf(HasSubstr("A reproducer is in"), Not(HasSubstr("did not fail"))));
  EXPECT_THAT(ReadFile(fs::directory_iterator("tmp")->path() / "pipeline.yaml"),
              AllOf(HasSubstr(Here() + "/sub/names.txt"), HasSubstr("lacks: [Pow]")));
}

TEST_F(VendorCliTest, ReportsAndWrittenPipelinesTellNamesakesAndVersionsApart) {
  WriteFile("prefix/lib/spvpass/passes.index", "a probes\necho probes\n");
  WriteFile("p.yaml", "plugins: [{name: vendor, version: '>=2'}]\npasses: [echo, probes:echo]");
  const std::string versions =
      R"("plugins": [{"name": "vendor", "version": "2.1"}, {"name": "probes", "version": "1.2"}])";
  EXPECT_EQ(Spvpass("run -p p.yaml in.spv -o out.spv --stats stats.json").status, 0);
  EXPECT_THAT(ReadFile("stats.json"),
              AllOf(HasSubstr(versions), HasSubstr(R"({"name": "vendor:echo",)"),
                    HasSubstr(R"({"name": "echo",)")));
  Result ab = Spvpass(
      "ab legalize p.yaml --corpus corpus --metric bytes --json ab.json "
      "--option probes:echo.count=2");
  EXPECT_THAT(ab.out, HasSubstr("Plugins: vendor 2.1, probes 1.2\n")) << ab.err;
  EXPECT_THAT(ReadFile("ab.json"), HasSubstr(versions));
  Result tune = Spvpass("tune p.yaml --corpus corpus --trials 0 -o best.yaml");
  EXPECT_THAT(ReadFile("best.yaml"), AllOf(ContainsRegex("name: vendor, version: .>=2."),
                                           HasSubstr("- \"vendor:echo\"\n- \"probes:echo\"\n")))
      << tune.err;
  EXPECT_THAT(Spvpass("passes --index --plugin-path prefix/lib/spvpass").err,
              HasSubstr("Two plugins have a pass named 'echo'"));
}

}  // namespace
