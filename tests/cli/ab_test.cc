// `spvpass ab`, its statistics and metrics, and what batches do about hangs and interrupts.
#include <sys/prctl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <random>

#include "tests/cli/ab_fixture.h"

extern "C" {
#include "core/cli/metrics/paired.h"
}

namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

paired PairsOf(std::initializer_list<std::pair<double, double>> values) {
  paired pairs = {};
  for (auto [before, after] : values) paired_add(&pairs, before, after);
  return pairs;
}

// Cushny and Peebles' hours of sleep, as in Student's "The probable error of a mean".
TEST(Paired, GivesThePublishedIntervalForStudentsData) {
  paired pairs = PairsOf({{0.7, 1.9},
                          {-1.6, 0.8},
                          {-0.2, 1.1},
                          {-1.2, 0.1},
                          {-0.1, -0.1},
                          {3.4, 4.4},
                          {3.7, 5.5},
                          {0.8, 1.6},
                          {0.0, 4.6},
                          {2.0, 3.4}});
  estimate difference = paired_difference(&pairs);
  EXPECT_NEAR(difference.value, 1.58, 1e-9);
  EXPECT_NEAR(difference.low, 0.7001142, 1e-6);
  EXPECT_NEAR(difference.high, 2.4598858, 1e-6);
  EXPECT_TRUE(std::isnan(paired_ratio(&pairs).value));
  EXPECT_EQ(paired_trend(&pairs, 0), TREND_UP);
}

TEST(Paired, RatiosAreGeometricAndSurviveZeros) {
  paired pairs = PairsOf({{10, 20}, {1, 4}, {0, 7}});
  estimate ratio = paired_ratio(&pairs);
  EXPECT_NEAR(ratio.value, 4, 1e-12);
  EXPECT_NEAR(ratio.high, 4 * std::pow(2, 4.302653 / std::sqrt(3)), 1e-6);
  EXPECT_EQ(paired_trend(&pairs, 0), TREND_UNCLEAR);
  pairs = PairsOf({{1000, 995}});
  EXPECT_EQ(paired_trend(&pairs, 0), TREND_UNCLEAR);
  paired_add(&pairs, 2000, 1990);
  EXPECT_EQ(paired_trend(&pairs, 0), TREND_DOWN);
  EXPECT_EQ(paired_trend(&pairs, 0.01), TREND_UNCLEAR);
}

TEST(Paired, PercentilesEncloseTheRightAreaUnderTheDensity) {
  for (uint32_t degrees : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 30, 100, 5000}) {
    const int steps = 20000;
    double n = degrees, width = student_t_975(degrees) / steps, area = 0;
    for (int i = 0; i < steps; i++)
      area += std::pow(1 + std::pow((i + 0.5) * width, 2) / n, -(n + 1) / 2);
    area *= width * std::exp(std::lgamma((n + 1) / 2) - std::lgamma(n / 2)) / std::sqrt(n * M_PI);
    EXPECT_NEAR(area, 0.475, 1e-6) << degrees;
  }
}

TEST(Paired, IntervalsCoverTheTruthNineteenTimesInTwenty) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
  std::lognormal_distribution<double> size(8, 2), noise(0, 0.2);
  for (int count : {2, 5, 40}) {
    const int trials = 10000;
    int covered = 0;
    for (int trial = 0; trial < trials; trial++) {
      paired pairs = {};
      for (int i = 0; i < count; i++) {
        double before = size(random);
        paired_add(&pairs, before, before * 0.9 * noise(random));
      }
      estimate ratio = paired_ratio(&pairs);
      covered += ratio.low < 0.9 && 0.9 < ratio.high;
    }
    EXPECT_NEAR(covered, 0.95 * trials, 0.0075 * trials) << count;
  }
}

TEST_F(AbTest, BuiltInMetricsAreThoseWorkedOutByHand) {
  const std::string source = ReadFile("measured.spvasm"), json = Measure(source);
  const std::pair<const char*, double> expected[] = {{"instructions", 51},
                                                     {"alu", 4},
                                                     {"memory", 2},
                                                     {"texture", 1},
                                                     {"control-flow", 6},
                                                     {"live-values", 4.3 + 0.43 * (4 + 1 + 4 + 4)},
                                                     {"cost", 35.06 + 5 * (7.94 + 6.94)}};
  for (auto [name, value] : expected)
    EXPECT_NEAR(Number(json, {"totals", name}), value, 1e-9) << name;
  auto cost = [&](const std::string& changed) {
    return Number(Measure(changed), {"totals", "cost"});
  };
  EXPECT_NEAR(cost(Replaced(source, "OpSLessThan", "OpSLessThanEqual")), 35.06 + 6 * 14.88, 1e-9);
  EXPECT_NEAR(cost(Replaced(source, "%i %limit", "%i %unknown")), 35.06 + 8 * 14.88, 1e-9);
  EXPECT_NEAR(cost(Replaced(source, "OpFMul", "OpFDiv")), 35.06 + 5 * (14.88 + 4 * 1.8), 1e-9);
  std::string in_memory =
      Replaced(source, "%seed =", "%v = OpVariable %to_int Function\nOpStore %v %start\n%seed =");
  in_memory = Replaced(in_memory, "OpPhi %int %start %entry %next %body", "OpLoad %int %v");
  in_memory = Replaced(in_memory, "%i %step", "%i %step\nOpStore %v %next");
  EXPECT_NEAR(cost(in_memory), 35.08 + 5 * 14.92, 1e-9);
  EXPECT_NEAR(Number(Measure(in_memory), {"totals", "live-values"}), 4.3 + 0.43 * 14, 1e-9);
}

TEST_F(AbTest, TotalsAreThoseOfTheFilesThatRunWrites) {
  ASSERT_EQ(Spvpass("run -p none in.spv -o binaries/").status, 0);
  ASSERT_EQ(Spvpass("as measured.spvasm -o binaries/measured.spv").status, 0);
  const std::string json = Spvpass("ab none size --corpus binaries --json -").out;
  EXPECT_THAT(json,
              AllOf(HasSubstr("{\"version\": 1,"),
                    HasSubstr("{\"pipeline\": \"size\", \"failed\": 0, \"totals\": {\"bytes\": ")));
  ASSERT_EQ(Spvpass("run -p size binaries -o out").status, 0);
  double bytes = 0, lines = 0;
  for (const std::string& name : FilesIn("out")) {
    bytes += static_cast<double>(fs::file_size("out/" + name));
    lines += static_cast<double>(Count(Spvpass("dis --no-header out/" + name).out, "\n"));
  }
  EXPECT_EQ(Number(json, {"totals", "totals", "bytes"}), bytes);
  EXPECT_EQ(Number(json, {"totals", "totals", "instructions"}), lines);
  EXPECT_GT(Number(json, {"bytes_saved"}), 0);
  EXPECT_EQ(Number(json, {"bytes_saved"}), Number(json, {"totals", "bytes"}) - bytes);
  EXPECT_EQ(Number(json, {"instructions_saved"}), Number(json, {"totals", "instructions"}) - lines);
}

TEST_F(AbTest, TheReportGivesVerdictsPassesAndExtremes) {
  Result result = Spvpass("ab none size none --corpus corpus --repeat 0");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(
      result.out,
      AllOf(HasSubstr("Modules: 6 compared, 0 failed"), ContainsRegex("bytes .* 6 +0 +0  better"),
            ContainsRegex("drop-unused +6 +6 +6 "), HasSubstr("Biggest wins of size in bytes"),
            HasSubstr("%  4.spvasm\n"),
            HasSubstr("none (C) against none (A) (6 of 6 outputs are identical)")));
  EXPECT_EQ(Count(result.out.substr(result.out.find("(C) against")), "no clear difference"), 8U);
}

TEST_F(AbTest, TheSamePlanIsNoticedHoweverItIsWritten) {
  WriteFile("a.yaml", "passes: [{include: down}, {pass: echo, options: {count: 1}}]");
  const std::pair<const char*, bool> rows[] = {
      {"passes: [count-down, echo]", true},
      {"passes: [echo, {pass: count-down, before: echo}]", true},
      {"passes: [echo, count-down]", false},
      {"passes: [count-down]", false},
      {"passes: [count-down, {pass: echo, options: {count: 2}}]", false},
      {"passes: [count-down, {pass: echo, when: {stage: vertex}}]", false},
      {"passes: [{repeat: {max: 2}, passes: [count-down, echo]}]", false},
      {"float: exact\npasses: [count-down, echo]", false},
  };
  for (auto [yaml, is_same] : rows) {
    WriteFile("b.yaml", yaml);
    Result result = Spvpass("ab a.yaml b.yaml --corpus corpus --repeat 0");
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(Count(result.out, "B: b.yaml (resolves to the same plan as A)"), size_t{is_same})
        << yaml;
  }
}

TEST_F(AbTest, APluginsMetricMeasuresEveryVariant) {
  WriteFile("own.yaml", "plugins: [./more/libgauges.so]\npasses: [count-down]");
  for (std::string how : {"own.yaml", "down --plugin more/libgauges.so",
                          "down --plugin-path more --metric counter"}) {
    const std::string json =
        Spvpass("ab none " + how + " --corpus corpus --json - --metric-cmd 'size=wc -c'").out;
    EXPECT_EQ(Number(json, {"totals", "counter"}), 39) << how;
    EXPECT_EQ(Number(json, {"totals", "totals", "counter"}), 33) << how;
    EXPECT_EQ(Number(json, {"totals", "size"}), Number(json, {"totals", "bytes"})) << how;
    EXPECT_THAT(json,
                HasSubstr("\"counter\": {\"verdict\": \"worse\", \"helped\": 0, \"hurt\": 6"));
  }
  EXPECT_THAT(Spvpass("passes --plugin-path more counter").out, HasSubstr("counter (metric)"));
  for (int counter : {21, 22, 23}) AddModule(counter);
  Result result = Spvpass("ab none none --corpus corpus --plugin more/libgauges.so");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(
      result.out,
      AllOf(HasSubstr("6 compared, 3 failed"),
            HasSubstr("21.spvasm, under none (A), none (B): The metric 'fragile' of plugin "
                      "'gauges' crashed"),
            HasSubstr(
                "22.spvasm, under none (A), none (B): metric 'fragile' of plugin 'gauges' failed"),
            HasSubstr("not a finite number")));
}

TEST_F(AbTest, NoPluginHidesOrReplacesAStandardMetric) {
  const std::string command = "ab none down --corpus corpus --repeat 0 --csv - ";
  const std::string plain = Spvpass(command).out;
  ASSERT_THAT(plain, HasSubstr(",cost,"));
  EXPECT_EQ(Spvpass(command + "--plugin metrics").out, plain);
  Copy("tests/cli/libshortener.so", "more/libmetrics.so");
  EXPECT_EQ(Spvpass(command + "--plugin-path more").out, plain);
  Result result = Spvpass(command + "--plugin-path more --plugin metrics");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("'cost' of plugin 'shortener' has the name of a built-in one"));
}

TEST_F(AbTest, ASlowPassIsFoundInTheTime) {
  WriteFile("slow.yaml", "plugins: [./more/libgauges.so]\npasses: [doze]");
  const std::string json = Spvpass("ab none slow.yaml --corpus corpus --json -").out;
  EXPECT_GE(Number(json, {"totals", "totals", "time"}), 6 * 0.02);
  EXPECT_GE(Number(json, {"passes", "passes", "seconds"}), 6 * 0.02);
}

TEST_F(AbTest, AFailureCostsOneModuleUnderOneVariantWhateverTheWorkerCount) {
  AddModule(13);
  AddModule(14);
  WriteFile("corpus/bad.spv", "OpNonsense");
  fs::create_symlink("nowhere", "corpus/gone.spv");
  WriteFile("crash.yaml", "passes: [count-down, crash]");
  WriteFile("hang.yaml", "passes: [{pass: crash, options: {how: sleep}}]");
  const std::string command =
      "ab none crash.yaml hang.yaml --corpus corpus --repeat 0 --timeout 1 --csv rows.csv --json ";
  Result one = Spvpass(command + "one.json -j 1"), five = Spvpass(command + "five.json -j 5");
  EXPECT_EQ(one.status, 1);
  EXPECT_EQ(one.out + one.err + ReadFile("one.json"), five.out + five.err + ReadFile("five.json"));
  EXPECT_THAT(
      one.out,
      AllOf(HasSubstr("6 compared, 4 failed"),
            HasSubstr("13.spvasm, under hang.yaml: The pass 'crash' of plugin 'probes' timed out "
                      "after 1 s"),
            HasSubstr("14.spvasm, under crash.yaml: The pass 'crash' of plugin 'probes' crashed"),
            HasSubstr("bad.spv, under none, crash.yaml, hang.yaml: "),
            HasSubstr("gone.spv, under none, crash.yaml, hang.yaml: Cannot read the file")));
  EXPECT_EQ(Number(ReadFile("one.json"), {"failed"}), 2);
  EXPECT_EQ(Number(ReadFile("one.json"), {"failed", "failed"}), 3);
  EXPECT_EQ(Count(ReadFile("rows.csv"), ",failed,"), 6U);
  EXPECT_THAT(ReadFile("rows.csv"), AllOf(HasSubstr("13.spvasm,C,hang.yaml,timed-out,"),
                                          HasSubstr("14.spvasm,B,crash.yaml,crashed,")));
  EXPECT_THAT(ReadFile("one.json"), HasSubstr("{\"status\": \"crashed\", \"error\": "));
}

TEST_F(AbTest, CommandsGiveMetrics) {
  WriteFile("one/a.spv", ReadFile("in.spv"));
  // Over its six runs this gives each variant one of 1 and 2, of 3 and 4, and of 1005 and 1006.
  WriteFile("noisy.sh", "echo >>runs; n=$(wc -l <runs); echo $((n > 4 ? n + 1000 : n))");
  Result result = Spvpass(
      "ab none none --corpus one --json - --metric-repeat 3 --metric-cmd 'sh noisy.sh' "
      "--metric-cmd 'regs,+fps=test -s \"{}\" && echo 7 >&2; echo \"FPS: 2.5 max_regs=9 regs=-3\" "
      "# {}' "
      "--metric-cmd 'x,y=echo 1 2; echo took 8, then 1e3 $SPVPASS_MODULE'");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(Number(result.out, {"totals", "command"}) +
                Number(result.out, {"totals", "totals", "command"}),
            7);
  const std::pair<const char*, double> expected[] = {
      {"regs", -3}, {"fps", 2.5}, {"x", 8}, {"y", 1000}};
  for (auto [name, value] : expected)
    EXPECT_EQ(Number(result.out, {"totals", name}), value) << name;
  const std::pair<std::string, std::string> faults[] = {
      {"echo $SPVPASS_MODULE >&2; exit 3", "'n' exited with 3.\n  one/a.spv"},
      {"echo nan", "printed no number for the metric 'n'"},
      {"echo 1,234", "printed no number"},
      {"echo n: 1,234 cycles; echo", "printed no number"},
      {"echo version 1.2.3", "printed no number"},
      {"echo n: 5 >&2", "Add 2>&1 to read its standard error.\n  n: 5"},
      {"sleep 60", "'n' timed out"}};
  for (const auto& [line, message] : faults) {
    result =
        Spvpass("ab none none --corpus one --metric-timeout 1 --metric-cmd 'n=" + line + " # {}'");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_THAT(Spvpass("ab none none --corpus one --csv - --metric-cmd 'error=wc -c'").out,
              HasSubstr(",time,metric:error,error\n"));
  EXPECT_THAT(FilesIn("tmp"), IsEmpty());
}

TEST_F(AbTest, AGateFailsOnlyPastItsLimit) {
  const std::string command = " --corpus corpus --plugin-path more --fail-on-regression ";
  EXPECT_EQ(Spvpass("ab none size" + command + "bytes:0").status, 0);
  EXPECT_EQ(Spvpass("ab size none" + command + "bytes:90%,alu:0").status, 0);
  EXPECT_EQ(Spvpass("ab size none" + command + "alu:0,bytes:1").status, 1);
  EXPECT_EQ(Spvpass("ab none down" + command + "counter:15.4").status, 0);
  Result result = Spvpass("ab none none down" + command + "counter:15.3");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("counter is 15.38% worse under down than under none (A)"));
}

TEST_F(AbTest, ADiffShowsOneModule) {
  Result result = Spvpass("ab none down none --corpus corpus --diff 7.spvasm");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(
      result.out,
      AllOf(HasSubstr("--- A: none\n+++ B: down\n@@"),
            ContainsRegex(
                "\n- *%counter = OpConstant %uint 7\n\\+ *%counter.new = OpConstant %uint 6\n"),
            HasSubstr("+++ C: none\nThe outputs are the same.")));
}

TEST_F(AbTest, AVariantMayBeTheInputACommandOrAFolder) {
  // A folder may have a binary where the corpus has assembly.
  fs::create_directory("shipped");
  for (std::string name : {"4", "5", "6", "7", "8", "9"})
    Spvpass("run -p size corpus/" + name + ".spvasm -o shipped/" + name + ".spv");
  const std::string variants =
      "ab size folder:shipped 'command:prefix/bin/spvpass run -p size {in} -o {out}' input none "
      "--corpus corpus ";
  Result result = Spvpass(variants + "--repeat 1 --json r.json");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(HasSubstr("folder:shipped against size (6 of 6 outputs"),
                                HasSubstr("spvpass run -p size against size (6 of 6 outputs"),
                                HasSubstr("input against size (0 of 6 outputs"),
                                HasSubstr("`time` is how long the optimiser took")));
  EXPECT_EQ(Count(result.out, "not measured"), 2U);
  const std::string json = ReadFile("r.json");
  EXPECT_GT(Number(json, {"totals", "totals", "totals", "time"}), 0);
  EXPECT_EQ(Number(json, {"totals", "totals", "totals", "totals", "bytes"}),
            Number(json, {"totals", "totals", "totals", "totals", "totals", "bytes"}));
  EXPECT_EQ(Count(Spvpass(variants + "--diff 4.spvasm").out, "The outputs are the same"), 2U);
  EXPECT_THAT(FilesIn("tmp"), IsEmpty());
}

TEST_F(AbTest, ABadCommandOrFileCostsOneModule) {
  WriteFile("one/a.spv", ReadFile("in.spv"));
  const std::pair<std::string, std::string> faults[] = {
      {"echo oops; exit 3", "The command exited with 3.\n  oops"},
      {"true", "The command wrote nothing to {out}"},
      {"echo OpNonsense >{out}", "The command's output: "},
      {"sleep 60", "The command timed out. If it needs longer, raise --timeout"}};
  for (const auto& [line, message] : faults) {
    Result result =
        Spvpass("ab input 'command:" + line + " # {in} {out}' --corpus one --timeout 1");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_EQ(Spvpass("ab input 'command:mv {in} {out}' --corpus one").status, 0);
  EXPECT_EQ(ReadFile("one/a.spv"), ReadFile("in.spv"));

  fs::copy("corpus", "shipped");
  fs::remove("shipped/5.spvasm");
  WriteFile("shipped/6.spvasm", Replaced(Probe(), "%one %one", "%one %counter"));
  Result result = Spvpass("ab input folder:shipped --corpus corpus");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("4 compared, 2 failed"),
                    HasSubstr("5.spvasm, under folder:shipped: shipped/5.spvasm: Cannot read"),
                    ContainsRegex("6.spvasm, under folder:shipped: .*shipped/6.spvasm: ")));
  EXPECT_THAT(Spvpass("ab input folder:corpus --corpus corpus --corpus shipped").err,
              HasSubstr("would be the same file in a folder"));
}

TEST_F(AbTest, TheReportListsWhatAnApplicationWouldNotice) {
  WriteFile("other/4.spvasm", Replaced(Probe(4), "Binding 4", "Binding 5"));
  WriteFile("other/5.spvasm", Replaced(Probe(5), "Offset 16", "Offset 32"));
  WriteFile("other/6.spvasm", Replaced(Probe(6), " %colour %unused_input", " %colour"));
  WriteFile("other/7.spvasm", Replaced(Probe(7), "SpecId 7", "SpecId 8"));
  WriteFile("other/8.spvasm", Replaced(Probe(8), "OpName %Block \"Block\"", ""));
  WriteFile("other/9.spvasm", Probe(1));
  Result result = Spvpass("ab input folder:other --corpus corpus --json r.json");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(
      result.out,
      AllOf(HasSubstr("in 4 modules (bindings: 1, interface: 1, spec-constants: 1, layout: 1)"),
            HasSubstr("4.spvasm: added %unused_buffer (set 1, binding 5); removed %unused_buffer "
                      "(set 1, binding 4)\n"),
            HasSubstr("5.spvasm: changed the block of %unused_buffer (set 1, binding 4)\n"),
            HasSubstr("6.spvasm: removed %unused_input (location 2)\n")));
  EXPECT_THAT(ReadFile("r.json"), HasSubstr("[{\"kind\": \"layout\", \"how\": \"changed\", "));
}

TEST_F(AbTest, TheReportUsesNamesAndShowsTheWorstLossesInTheMetricAskedFor) {
  WriteFile("own.yaml", "name: mobile\npasses: [count-down]");
  const std::string command = "ab none own.yaml --corpus corpus --plugin-path more --json r.json ";
  Result result = Spvpass(command + "--metric counter,bytes --worst 2");
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("B: own.yaml, as \"mobile\""), HasSubstr("\nmobile against none ("),
                    HasSubstr("losses: 4.spvasm, from none to mobile"),
                    HasSubstr("-%counter = OpConstant %uint 4\n")));
  EXPECT_EQ(Count(ReadFile("r.json"), "\"diff\": "), 2U);
  EXPECT_THAT(ReadFile("r.json"), HasSubstr("\"opens_on\": \"counter\""));
  Spvpass(command + "--fail-on-regression alu:1");
  EXPECT_THAT(ReadFile("r.json"),
              AllOf(HasSubstr("\"opens_on\": \"alu\""), Not(HasSubstr("\"diff\": "))));
}

TEST_F(AbTest, HostileNamesStayText) {
  for (const char* name : {"=1+1\"\n\x1b\xff.spv", "<!--</script><b>.spv"})
    WriteFile(fs::path("odd") / name, ReadFile("in.spv"));
  Result result = Spvpass("ab none size --corpus odd --json r.json --csv r.csv --html r.html");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("=1+1\"\\x0a\\x1b\\xff.spv\n"));
  EXPECT_THAT(ReadFile("r.csv"), HasSubstr("\n\"'=1+1\"\"\n\x1b\xef\xbf\xbd.spv\",A,none,ok,"));
  const std::string json = ReadFile("r.json");
  EXPECT_THAT(json, AllOf(HasSubstr("\"=1+1\\\"\\u000a\\u001b\\ufffd.spv\""), Not(HasSubstr("<")),
                          HasSubstr("\"\\u003c!--\\u003c/script>\\u003cb>.spv\"")));
  EXPECT_THAT(ReadFile("r.html"), AllOf(HasSubstr(json + "</script>"), Not(HasSubstr("innerHTML")),
                                        Not(HasSubstr("http"))));
  WriteFile("odd/bad\x1b[2J\n.spv", "junk");
  EXPECT_THAT(Spvpass("ab none size --corpus odd").err,
              HasSubstr("odd/bad\\x1b[2J\\x0a.spv: error"));
}

TEST_F(AbTest, LongReportsKeepEveryRowInOrder) {
  const std::string module = ReadFile("in.spv");
  for (size_t i = 1000; i < 1500; i++)
    WriteFile("many/" + std::to_string(i) + std::string(150, 'x') + ".spv", module);
  WriteFile("many/1499z.spvasm", Probe() + std::string(100000, '\n'));
  ASSERT_EQ(Spvpass("ab none size --corpus many --repeat 0 -j 3 --csv r.csv").status, 0);
  ASSERT_EQ(Spvpass("run -p size many -o out -j 3 --stats s.json").status, 0);
  for (const std::string& report : {ReadFile("r.csv"), ReadFile("s.json")}) {
    size_t at = 0;
    for (int i = 1000; i < 1500; i++) at = report.find(std::to_string(i) + "xxx", at);
    EXPECT_NE(report.find("1499z", at), std::string::npos);
  }
  EXPECT_EQ(Count(ReadFile("r.csv"), "\n"), 1 + 2 * 501U);
}

TEST_F(AbTest, WrongUseGetsOneError) {
  fs::create_directory("empty");
  const struct {
    const char* arguments;
    int status;
    const char* message;
  } rows[] = {
      {"none --corpus corpus", 2, "from 2 to 26 pipelines"},
      {"none size", 2, "--corpus"},
      {"none szie --corpus corpus", 1, "Did you mean 'size'?"},
      {"none size --corpus empty", 1, "empty: error: The folder has no modules"},
      {"none size --corpus gone", 1, "gone: error: Cannot read the folder"},
      {"none size --corpus corpus --metric byts", 2, "Did you mean 'bytes'?"},
      {"none size --corpus corpus --fail-on-regression bytes", 2, "METRIC:PERCENT"},
      {"none size --corpus corpus --fail-on-regression bytes:1x", 2, "METRIC:PERCENT"},
      {"none size --corpus corpus --metric-cmd time=true", 2, "a metric already"},
      {"none size --corpus corpus --option echo.count=2", 2, "none of the pipelines"},
      {"none size --corpus corpus --json corpus/4.spvasm", 2, "also a module's file"},
      {"none size --corpus corpus --json - --csv -", 2, "Only one report"},
      {"none size --corpus corpus --html empty", 1, "This is a folder"},
      {"none size --corpus corpus --csv new/", 1, "This is a folder"},
      {"none size --corpus corpus --corpus .", 1, "'corpus' would count twice"},
      {"none size --corpus corpus --repeat 0 --metric time", 2, "--repeat 0 leaves out"},
      {"none size --corpus corpus --metric-repeat 2", 2, "--metric-cmd"},
      {"none size --corpus corpus --metric driver.vgprs", 2, "Choose one with --driver"},
      {"none size --corpus corpus --driver-cache c", 2, "is for a --driver"},
      {"none command:true --corpus corpus", 2, "needs {in} and {out}"},
      {"none folder: --corpus corpus", 2, "names no folder"},
      {"none folder:gone --corpus corpus", 1, "gone: error: There is no such folder"},
      {"none folder:empty --corpus corpus", 1, "such as 'empty/4.spvasm'"},
      {"input size --corpus corpus --fail-on-regression time:5", 1, "cannot be checked"},
      {"none size --diff gone.spv", 1, "Cannot read the file"},
      {"none size --diff in.spv --json r.json", 2, "Leave out --json"},
  };
  for (const auto& row : rows) {
    Result result = Spvpass(std::string("ab ") + row.arguments);
    EXPECT_EQ(result.status, row.status) << row.arguments;
    EXPECT_EQ(Count(result.err, "error:"), 1U) << result.err;
    EXPECT_THAT(result.err, HasSubstr(row.message));
  }
}

TEST_F(AbTest, RunGivesUpOnAModuleThatHangs) {
  AddModule(13);
  for (std::string rest : {"spin corpus -j 1 --stats s.json", "sleep corpus/13.spvasm"}) {
    Result result = Spvpass("run --timeout 1 -o out/ --passes crash=" + rest);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err,
                HasSubstr("13.spvasm: error: The pass 'crash' of plugin 'probes' timed out"));
  }
  EXPECT_EQ(FilesIn("out").size(), 6U);
  EXPECT_EQ(Count(ReadFile("s.json"), "\"status\": \"timed-out\""), 1U);
}

// Runs the program until a command that it starts makes the file `started`, then interrupts it.
int Interrupted(const std::string& arguments, bool whole_group) {
  const std::string line = "TMPDIR=tmp exec prefix/bin/spvpass >/dev/null " + arguments;
  pid_t pid = fork();
  if (!pid) {
    setpgid(0, 0);
    signal(SIGINT, SIG_DFL);
    execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
    _exit(1);
  }
  int status = 0;
  while (!fs::exists("started")) {
    if (waitpid(pid, &status, WNOHANG)) return status;
    usleep(10000);
  }
  kill(whole_group ? -pid : pid, SIGINT);
  waitpid(pid, &status, 0);
  return status;
}

TEST_F(AbTest, AnInterruptLeavesNoFileOrProcess) {
  // Orphans come to this process, which would wait for ever on one that lives on.
  ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  for (bool whole_group : {true, false}) {
    int status = Interrupted(
        "ab none size --corpus corpus -j 2 --json out/r.json --metric-cmd 'touch started; sleep "
        "9999 # {}'",
        whole_group);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) << status;
    EXPECT_TRUE(fs::is_empty("tmp"));
    EXPECT_THAT(FilesIn("out"), ElementsAre());
    while (wait(nullptr) > 0) {
    }
    fs::remove("started");
  }
}

}  // namespace
