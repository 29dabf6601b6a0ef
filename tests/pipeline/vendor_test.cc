// What a vendor's pass gets from its pipeline: options, prepared data, the target and counters.
#include <future>

#include "tests/pipeline/fixture.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Row {
  const char *yaml, *expected;
};

class VendorTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    CopyPlugin("vendor", "prefix/lib/spvpass/libvendor.so");
    WriteFile("names.txt", "x\ny\nx\n");
  }

  // The messages are those of loading and then of running.
  Outcome Apply(const std::string& yaml, const Overrides& overrides = {},
                const std::string& module = "") {
    Transcript log;
    Loaded p = Load(yaml + "\nplugins: [vendor]", &log, overrides);
    EXPECT_EQ(log.errors == 0, p != nullptr) << log.lines;
    Outcome outcome = p ? RunLoaded(p.get(), module.empty() ? Probe() : module, true) : Outcome();
    outcome.messages = log.lines + outcome.messages;
    return outcome;
  }

  Outcome Show(const std::string& options, const Overrides& overrides = {}) {
    return Apply("passes: [{pass: show, options: {" + options + "}}]", overrides);
  }
};

TEST_F(VendorTest, OptionsOfEachKindReachThePass) {
  WriteFile("data.bin", std::string("a\0\r\n", 4));
  WriteFile("library.spvasm", Probe());
  const Row rows[] = {
      {"", "mode[]=0,0,'fast'"},
      {"mode: exact", "mode[]=1,0,'exact'"},
      {"sizes: [2, 8]", "sizes[]=8,0,''"},
      {"sizes: 3", "sizes[]=3,0,''"},
      {"modes: [fast, exact]", "modes[]=1,0,'exact'"},
      {"costs: {add: 1, mul: 2.5}", "costs[mul]=0,2.5,''"},
      {"data: data.bin", "data[]=0,0,'data.bin' size=4"},
      {"library: library.spvasm", "functions=1"},
  };
  for (const Row& row : rows) EXPECT_THAT(Show(row.yaml).messages, HasSubstr(row.expected));
  EXPECT_THAT(Show("sizes: , costs: , data: ''").messages,
              AllOf(Not(HasSubstr("sizes")), Not(HasSubstr("costs")), Not(HasSubstr("data"))));
}

TEST_F(VendorTest, OverridesTakeListsAndMapsInBrackets) {
  auto given = [&](const char* name, const char* value) {
    return Show("sizes: [7]", {{OVERRIDE_OPTION, name, value}}).messages;
  };
  EXPECT_THAT(given("show.sizes", "[1, 2]"), AllOf(HasSubstr("=2,0"), Not(HasSubstr("=7,0"))));
  EXPECT_THAT(given("show.sizes", "4"), HasSubstr("sizes[]=4,0"));
  EXPECT_THAT(given("show.sizes", ""), Not(HasSubstr("sizes")));
  EXPECT_THAT(given("show.costs", "{a: 3}"), HasSubstr("costs[a]=0,3"));
  EXPECT_THAT(given("show.sizes", "[1"), HasSubstr("<option sizes>:2:1: Invalid YAML"));
  EXPECT_THAT(given("show.sizes", "[9]"), HasSubstr("error :0:0: Expected an integer from 1 to 8"));
}

TEST_F(VendorTest, WrongValuesAreRefusedAtTheirPlace) {
  WriteFile("broken.spvasm", "OpCapability Shader\nOpNonsense\n");
  WriteFile("invalid.spvasm", "OpCapability Shader\n");
  const Row rows[] = {
      {"sizes: [1, 9]", "p.yaml:1:44: Expected an integer from 1 to 8 for option 'sizes'"},
      {"sizes: [[1]]", "Expected a single value for option 'sizes'"},
      {"sizes: {a: 1}", "Expected a list for option 'sizes'"},
      {"costs: [1]", "Expected `key: value` pairs for option 'costs'"},
      {"mode: exakt",
       "Expected fast or exact for option 'mode' of pass 'show', but found 'exakt'. "
       "Did you mean 'exact'?"},
      {"mode: fas", "Expected fast or exact"},
      {"data: absent.bin", "p.yaml:1:39: absent.bin: "},
      {"data: '-'", "p.yaml:1:39: ./-: "},
      {"library: broken.spvasm", "error broken.spvasm:2:"},
      {"library: invalid.spvasm", "error invalid.spvasm:"},
  };
  for (const Row& row : rows) {
    Outcome outcome = Show(row.yaml);
    EXPECT_FALSE(outcome.succeeded) << row.yaml;
    EXPECT_THAT(outcome.messages, HasSubstr(row.expected));
  }
}

TEST_F(VendorTest, APathIsRelativeToTheFileThatGivesItAndIsReadOnce) {
  WriteFile("sub/data.bin", "1");
  WriteFile("data.bin", "22");
  WriteFile("sub/inner.yaml", "passes: [{pass: show, options: {data: ./data.bin}}]");
  WriteFile("sub/absent.yaml", "passes: [{pass: show, options: {data: absent.bin}}]");
  Transcript log;
  Loaded p = Load(
      "passes: [{include: sub/inner.yaml}, {include: sub/absent.yaml, options: {show: {data: "
      "data.bin}}}, {pass: show, options: {data: data.bin, mode: exact}},\n"
      "{pass: show, options: {data: absent.bin}, when: {config: debug}}]",
      &log);
  ASSERT_TRUE(p) << log.lines;
  path_list read = plan_of(p.get())->files_read;
  EXPECT_THAT(std::vector<std::string>(read.items, read.items + read.count),
              testing::ElementsAre("p.yaml", "sub/inner.yaml", "sub/absent.yaml", "sub/data.bin",
                                   "data.bin"));
  fs::remove("data.bin");
  EXPECT_THAT(RunLoaded(p.get(), Probe()).messages,
              AllOf(HasSubstr("'sub/data.bin' size=1"), HasSubstr("'data.bin' size=2")));
}

TEST_F(VendorTest, TextArrivesTheSameHoweverItWasSaved) {
  const std::string forms[] = {"a\nb\n",
                               "\xEF\xBB\xBF"
                               "a\r\nb\r\n",
                               "a\rb",
                               std::string("\xFF\xFE"
                                           "a\0\r\0\n\0b\0",
                                           10)};
  for (const std::string& form : forms) {
    WriteFile("names.txt", form);
    EXPECT_EQ(Apply("passes: [{pass: tally, options: {lists: names.txt}}]").counters, "b=2 a=2 ");
  }
}

TEST_F(VendorTest, APassPreparesOnceForEachSetOfOptionsAndMayRefuseThePipeline) {
  const std::string step = "{pass: tally, options: {lists: [names.txt]}}";
  EXPECT_EQ(Apply("passes: [" + step + ", " + step + "]\ntarget: {registers: 7}").messages,
            "note p.yaml:1:17: pass 'tally' of plugin 'vendor': prepared 5\n");
  WriteFile("sub/loud.txt", "a\nbc!\n");
  EXPECT_EQ(Apply("passes: [{pass: tally, options: {lists: [names.txt, sub/loud.txt]}}]").messages,
            "error sub/loud.txt:2:3: pass 'tally' of plugin 'vendor' failed: no shouting\n");
  EXPECT_THAT(Apply("passes: [{pass: tally, options: {lists: []}}]").messages,
              HasSubstr("error p.yaml:1:17: pass 'tally' of plugin 'vendor' failed: it needs"));
  EXPECT_THAT(Apply("passes: [tally]").messages,
              HasSubstr("takes a list, where each item is the path of a text file"));
}

TEST_F(VendorTest, ThreadsShareWhatWasPreparedAndCountApart) {
  Transcript log;
  Loaded p = Load("passes: [{pass: tally, options: {lists: names.txt}}]", &log);
  ASSERT_TRUE(p) << log.lines;
  const std::string module = Probe();
  std::future<Outcome> runs[4];
  for (auto& run : runs)
    run = std::async(std::launch::async, [&] { return RunLoaded(p.get(), module); });
  for (auto& run : runs) EXPECT_EQ(run.get().counters, "x=4 y=2 ");
}

TEST_F(VendorTest, CountersAddUpUnlessThePassFails) {
  EXPECT_EQ(Apply("passes: [{pass: tally, options: {lists: names.txt}}, add-power]").counters,
            "x=4 y=2 powers=1 ");
  Outcome failed = Apply(
      "on-failure: skip\npasses: [{pass: tally, options: {lists: names.txt, then-fail: true}}]");
  EXPECT_EQ(failed.steps, "f");
  EXPECT_EQ(failed.counters, "");
}

TEST_F(VendorTest, PassesReadTheTarget) {
  EXPECT_THAT(
      Apply("passes: [{pass: show-target, options: {keys: [acme]}}]").messages,
      AllOf(HasSubstr("env='' api=0 spirv=0 subgroup=0 registers=0"),
            HasSubstr("FSub=0 FAdd=0 Pow=0 Exp=0 Matrix=1 Float64=0"), Not(HasSubstr("acme"))));
  WriteFile("gpu.yaml", "target: {subgroup-size: 64, registers: 128, lacks: Pow, tiled: true}");
  EXPECT_THAT(
      Apply("target-env: vulkan1.1\n"
            "target: {subgroup-size: 32, lacks: [OpFSub], acme: {tile-memory: 16384, name: x1, "
            "clocks: [1.5]}}\n"
            "passes: [{include: gpu.yaml}, {pass: show-target, options: {keys: [acme.tile-memory, "
            "acme.name, acme.clocks, tiled, acme.tile, acme.name.more]}}]")
          .messages,
      AllOf(HasSubstr("env='vulkan1.1' api=10100 spirv=10300 subgroup=32 registers=128"),
            HasSubstr("FSub=1 FAdd=0 Pow=1 Exp=0"), HasSubstr("=16384,16384,'16384'"),
            HasSubstr("=0,0,'x1'"), HasSubstr("acme.clocks[]=0,1.5"), HasSubstr("=1,1,'true'"),
            Not(HasSubstr("acme.tile[")), Not(HasSubstr("more"))));
}

TEST_F(VendorTest, MistakesInTheTargetGetTheNearestName) {
  const Row rows[] = {
      {"lacks: [Pow, OpFSubb]", "1:23: Unknown instruction 'OpFSubb'. Did you mean 'OpFSub'?"},
      {"lacks: [FSub]", "Did you mean 'OpFSub'?"},
      {"lacks: [InverseSqr]", "Did you mean 'InverseSqrt'?"},
      {"lacks: [{a: b}]", "Expected a single value for an instruction"},
      {"subgroup_size: 32", "Did you mean 'subgroup-size'?"},
      {"subgroup-size: 0", "Expected an integer from 1 to 1024"},
      {"registers: many", "Expected an integer from 1 to"},
  };
  for (const Row& row : rows)
    EXPECT_THAT(Apply(std::string("target: {") + row.yaml + "}").messages, HasSubstr(row.expected));
}

TEST_F(VendorTest, APassThatIntroducesWhatTheTargetLacksIsUndone) {
  for (const std::string lacked : {"OpFSub", "Pow"}) {
    auto run = [&](const char* passes) {
      return Apply("target: {lacks: [" + lacked + "]}\npasses: [" + passes + "]");
    };
    Outcome optional = run("may-add-power");
    EXPECT_TRUE(optional.succeeded);
    EXPECT_EQ(optional.steps + optional.counters, "s");
    EXPECT_THAT(optional.listing, Not(HasSubstr(lacked)));
    EXPECT_THAT(optional.messages, HasSubstr("was undone, because it introduced " + lacked));
    EXPECT_THAT(run("add-power").messages, HasSubstr("failed, because it introduced " + lacked));
    EXPECT_EQ(run("add-power-anyway, may-add-power").steps, "cc");
  }
  EXPECT_EQ(Apply("target: {lacks: [OpFDiv, Exp]}\npasses: [add-power]").steps, "c");
}

std::string Shader(const std::string& annotations = "", const std::string& globals = "",
                   const std::string& code = "") {
  return "; Version: 1.0\nOpCapability Shader\nOpCapability SampledBuffer\n"
         "OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n"
         "OpExecutionMode %main LocalSize 1 1 1\nOpName %own \"own\"\n" +
         annotations +
         "\n%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%float = OpTypeFloat 32\n"
         "%bool = OpTypeBool\n%true = OpConstantTrue %bool\n"
         "%pointer = OpTypePointer Private %float\n%own = OpVariable %pointer Private\n" +
         globals + "\n%main = OpFunction %void None %fn\n%1 = OpLabel\n%2 = OpLoad %float %own\n" +
         code + "\nOpReturn\nOpFunctionEnd\n";
}

class VersionTest : public VendorTest {
 protected:
  // The minor version of the output, which checked mode has validated.
  int Raise(const std::string& options, const std::string& module,
            const std::string& settings = "target-env: vulkan1.3") {
    Outcome outcome =
        Apply(settings + "\nverify: each\non-failure: skip\npasses: [{pass: raise, options: {" +
                  options + "}}]",
              {}, module);
    EXPECT_TRUE(outcome.succeeded) << outcome.messages;
    EXPECT_EQ(outcome.steps == "f", options == "then: fail") << outcome.messages;
    return outcome.succeeded ? outcome.bytes[5] : -1;
  }
};

TEST_F(VersionTest, RisesAsFarAsTheTargetAllows) {
  for (int minor = 0; minor <= 6; minor++)
    EXPECT_EQ(Raise("minor: " + std::to_string(minor), Shader()), minor);
  EXPECT_EQ(Raise("minor: 7", Shader()), 0);
  EXPECT_EQ(Raise("minor: 3", Shader(), "target-env: vulkan1.1"), 3);
  EXPECT_EQ(Raise("minor: 4", Shader(), "target-env: vulkan1.1"), 0);
  EXPECT_EQ(Raise("minor: 1", Shader(), ""), 0);
  EXPECT_EQ(Raise("minor: 1", Replaced(Shader(), "1.0", "1.3")), 3);
  EXPECT_EQ(Raise("then: roll-back", Shader()), 0);
  EXPECT_EQ(Raise("then: fail", Shader()), 0);
}

TEST_F(VersionTest, StaysBelowOneThatForbidsWhatTheModuleHas) {
  const std::string offset = "OpMemberDecorate %s 0 Offset 0\n", s = "%s = OpTypeStruct %float\n";
  const std::pair<int, std::string> rows[] = {
      {3, Shader(offset + "OpDecorate %s BufferBlock", s)},
      {4, Shader(offset, s + "%p = OpTypePointer Private %s\n%v = OpVariable %p Private")},
      {5, Shader("", "%i = OpTypeImage %float Buffer 0 0 0 1 Unknown\n%t = OpTypeSampledImage %i")},
      {5, Shader("", "", "OpBranchConditional %true %next %next\n%next = OpLabel")},
  };
  for (const auto& [newest, module] : rows) {
    EXPECT_EQ(Raise("minor: " + std::to_string(newest), module), newest);
    EXPECT_EQ(Raise("minor: " + std::to_string(newest + 1), module), 0);
  }
}

}  // namespace
