// `spvpass tune` as a user runs it, on toy passes whose best pipeline is known.
#include <sys/wait.h>

#include <regex>

#include "tests/plugin/sandbox.h"

namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class TuneTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    Copy("core/cli/spvpass", "prefix/bin/spvpass");
    Copy("plugins/metrics/libmetrics.so", "prefix/lib/spvpass/libmetrics.so");
    Copy("tests/cli/libtoys.so", "prefix/lib/spvpass/libtoys.so");
    Copy("tests/cli/libhazards.so", "vendor/libhazards.so");
    fs::remove("prefix/lib/spvpass/libprobes.so");
    CopyPlugin("probes", "elsewhere/libprobes.so");
  }

  // Four of each, so that training sees every one whichever are held back.
  void AddModules(std::initializer_list<int> counters, size_t padding = 0) {
    for (int counter : counters) {
      for (const char* copy : {"a", "b", "c", "d"}) {
        WriteFile("corpus/" + std::to_string(counter) + copy + ".spvasm",
                  Probe(counter) + std::string(padding, '\n'));
      }
    }
  }

  int Spvpass(const std::string& arguments) {
    int status =
        std::system(("prefix/bin/spvpass </dev/null >stdout 2>stderr " + arguments).c_str());
    out_ = ReadFile("stdout");
    err_ = ReadFile("stderr");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  // The pipeline that it writes.
  std::string Tune(const std::string& yaml, const std::string& flags = "--trials 320",
                   int status = 0) {
    WriteFile("start.yaml", yaml);
    EXPECT_EQ(Spvpass("tune start.yaml --corpus corpus -o out/best.yaml --metric counter " + flags),
              status)
        << err_;
    return ReadFile("out/best.yaml");
  }

  std::string Reported(const std::string& pattern) const {
    std::smatch match;
    EXPECT_TRUE(std::regex_search(out_, match, std::regex(pattern))) << out_;
    return match[1];
  }

  std::string out_, err_;
};

TEST_F(TuneTest, FindsOrderInsertionsAndOptionsAndPrunesTheRest) {
  AddModules({50});
  std::string best = Tune("passes: [idle, prepare, second, idle, first]", "--trials 640");
  EXPECT_THAT(best,
              AllOf(EndsWith("- second\n- {pass: polish, options: {depth: 6}}\n"),
                    HasSubstr("- prepare\n"), Not(HasSubstr("idle")), Not(HasSubstr("cheat"))));
  EXPECT_THAT(out_, AllOf(ContainsRegex("training +3 +120 +72 +-40.00%"),
                          ContainsRegex("held back +1 +40 +24 +-40.00%"),
                          HasSubstr("5 before, 4 after.\nNew: polish\nGone: idle\n")));
}

TEST_F(TuneTest, TheFirstTrialMeetsAMissedPreference) {
  AddModules({50});
  for (const char* seed : {"1", "2", "3"}) {
    EXPECT_THAT(Tune("passes: [prepare, idle, idle, idle, second, idle, idle, idle, first]",
                     std::string("--trials 1 --seed ") + seed),
                EndsWith("- first\n- second\n"));
  }
}

TEST_F(TuneTest, WritesAfterEachOnce) {
  AddModules({50});
  EXPECT_THAT(
      Tune("passes: [{pass: idle, pin: true}, first, {pass: idle, pin: true}, "
           "{pass: prepare, after-each: idle}]",
           "--trials 0"),
      EndsWith("- {pass: prepare, after-each: idle}\n- first\n- {pass: idle, pin: true}\n"));
}

TEST_F(TuneTest, MakesRepeats) {
  AddModules({112});
  EXPECT_THAT(Tune("passes: [drip]"), HasSubstr("repeat"));
  EXPECT_THAT(out_, ContainsRegex("all +4 +444 +400 "));
}

TEST_F(TuneTest, RaisesAMetricWhereHigherIsBetter) {
  AddModules({50});
  EXPECT_THAT(Tune("passes: [first]", "--trials 32 --metric credit"), EndsWith("passes: []\n"));
  EXPECT_THAT(out_, ContainsRegex("all +4 +160 +200 "));
}

TEST_F(TuneTest, TriesWithoutTheStepsThatVariantsShare) {
  AddModules({50});
  // The condition keeps extraction from dropping the counter, which no code uses.
  EXPECT_THAT(Tune("passes: [first, {pass: variant, when: {stage: geometry}}]",
                   "--trials 32 --metric credit"),
              Not(HasSubstr("first")));
}

TEST_F(TuneTest, KeepsPinsAndPassesThatDoMoreThanOptimise) {
  AddModules({50});
  WriteFile("none.yaml", "passes: [count-down]");
  std::string best = Tune(R"(
plugins: [elsewhere/libprobes.so]
passes:
- prepare
- second
- {pass: polish, options: {depth: 1}, pin: true}
- first
- {repeat: {max: 3}, passes: [idle], pin: true}
- {pass: echo, options: {label: "a: #b"}}
- {include: none.yaml, without: count-down}
)");
  // Moving `first` up would gain, but not across the pin.
  EXPECT_THAT(best, EndsWith(R"(passes:
- {pass: polish, options: {depth: 1}, pin: true}
- first
- {repeat: {max: 3}, passes: [idle], pin: true}
- {pass: echo, options: {label: "a: #b"}}
)"));
}

TEST_F(TuneTest, KeepsAnchorsAndConditions) {
  AddModules({50});
  Ship("base", "passes: [idle, first, drip]");
  WriteFile("sub/extra.yaml", "passes: [cheat]");
  std::string best = Tune(R"(
passes:
- {include: base, without: [drip], when: {capability: Shader}}
- {pass: prepare, after: idle}
- {pass: polish, after: drip}
- {repeat: {max: 1}, when: {stage: fragment}, passes: [{pass: second, when: {stage: [vertex, fragment]}}]}
- {include: sub/extra.yaml, when: {define: FAST}}
)",
                          "--trials 0");
  EXPECT_THAT(best, EndsWith(R"(passes:
- {pass: idle, when: {capability: Shader}}
- {pass: prepare, after: idle}
- {pass: first, when: {capability: Shader}}
- {pass: polish, pin: true}
- {repeat: {max: 1}, when: {stage: fragment}, passes: [{pass: second, when: {stage: [vertex, fragment]}}]}
- {include: ../sub/extra.yaml, when: {define: FAST}}
)"));
}

TEST_F(TuneTest, KeepsQuotesNegationsAndTestsOfTheTarget) {
  AddModules({50});
  const std::string steps = R"(passes:
- {pass: echo, options: {count: 2, flag: true, label: "yes"}}
- {pass: echo, options: {label: "010"}, when: {not: {stage: vertex, fast: "on"}}}
- {pass: first, when: {target-env: spv1.3, not: {level: 1}}}
- {pass: second, when: {not: {target-env: spv1.3}}}
)";
  const std::string start = "name: '1.10'\nplugins: [elsewhere/libprobes.so]\n" + steps;
  EXPECT_THAT(Tune(start, "--trials 0 --target-env spv1.3"),
              AllOf(HasSubstr("name: \"1.10\"\ntarget-env: spv1.3\n"), EndsWith(steps)));
}

TEST_F(TuneTest, KeepsSettingsChecksAndPlugins) {
  AddModules({50});
  WriteFile("lib/inner.yaml",
            "plugins: ../elsewhere/libprobes.so\npreserve: layout\nfloat: exact\n"
            "checks: [{check: counter-range, options: {min: 35}}]\npasses: [first]");
  std::string best =
      Tune("name: mine\nvalidate: {max-id-bound: 999}\npasses: [include: lib/inner.yaml]",
           "--trials 320 --preserve bindings --target-env spv1.3 --allow-extensions SPV_X");
  EXPECT_THAT(out_, ContainsRegex("all +4 +160 +140 "));
  ASSERT_EQ(Spvpass("plan -p out/best.yaml"), 0) << err_;
  for (const char* line :
       {"pipeline: mine", "target-env: spv1.3", "float: exact", "preserve: bindings layout",
        "allow-extensions: SPV_X", "max-id-bound=999", "counter-range min=35"}) {
    EXPECT_THAT(out_, HasSubstr(line));
  }
  EXPECT_THAT(best, HasSubstr("plugins: [../elsewhere/libprobes.so]"));
}

TEST_F(TuneTest, NoWinComesFromAFailureOrFromTheInterface) {
  AddModules({7, 50});
  std::string best = Tune("plugins: [vendor/libhazards.so]\npasses: [first]");
  EXPECT_THAT(best, Not(ContainsRegex("gamble|unbind|spoil")));
  EXPECT_THAT(out_, ContainsRegex("all +8 +188 "));
  // A pass that the pipeline lists may do what `preserve` allows.
  EXPECT_THAT(Tune("plugins: [vendor/libhazards.so]\npasses: [first, unbind]", "--trials 0"),
              EndsWith("passes:\n- unbind\n"));
}

TEST_F(TuneTest, AFailureOnAModuleThatWasHeldBackUndoesTheWin) {
  WriteFile("corpus/a.spvasm", Probe(7));
  WriteFile("corpus/b.spvasm", Probe(60));
  int undone = 0;
  for (const char* seed : {"1", "2", "3", "4"}) {
    EXPECT_THAT(Tune("plugins: [vendor/libhazards.so]\npasses: [idle]",
                     std::string("--trials 96 --seed ") + seed),
                Not(HasSubstr("gamble")));
    undone += err_.find("An earlier one is written") != std::string::npos;
  }
  EXPECT_GT(undone, 0);
}

TEST_F(TuneTest, ACrashOrAHangIsReportedAndTheSearchGoesOn) {
  AddModules({7, 13, 14, 50});
  std::string best =
      Tune("plugins: [vendor/libhazards.so]\npasses: [idle]", "--trials 320 --timeout 2", 1);
  EXPECT_THAT(err_, AllOf(HasSubstr("The pass 'crash' of plugin 'hazards' crashed"),
                          HasSubstr("The pass 'hang' of plugin 'hazards' timed out")));
  EXPECT_THAT(best, AllOf(HasSubstr("first"), Not(ContainsRegex("crash|hang"))));

  Tune("plugins: [vendor/libhazards.so]\npasses: [crash, first]", "--trials 0", 1);
  EXPECT_THAT(err_, HasSubstr("13a.spvasm"));
  EXPECT_THAT(out_, AllOf(ContainsRegex("all +12 "), HasSubstr("4 modules")));
}

// The padding makes the corpus large enough to be raced on samples.
TEST_F(TuneTest, ASeedAndATrialCountSayItAll) {
  AddModules({30, 40, 50, 103, 110}, 30000);
  const char* start = "passes: [polish, drip, idle, first]";
  std::string best = Tune(start, "--budget 3 --seed 5 -j 3"), report = out_;
  std::string again = Reported("(--seed .*)");
  // On a busy machine.
  if (report.find("cut pruning short") != std::string::npos ||
      report.find("No trial fitted") != std::string::npos) {
    best = Tune(start, again + " -j 3");
    report = out_;
  }
  EXPECT_EQ(Tune(start, again + " -j 1"), best);
  EXPECT_EQ(out_, report);
}

// One run over the corpus takes over half of the budget, which leaves only the last.
TEST_F(TuneTest, ABudgetCoversPruningToo) {
  AddModules({50});
  const char* start = "plugins: [vendor/libhazards.so]\npasses: [doze, idle]";
  EXPECT_THAT(Tune(start, "--budget 1 -j 1"),
              AllOf(HasSubstr("not fully pruned"), EndsWith("- doze\n- idle\n")));
  EXPECT_THAT(out_, AllOf(HasSubstr("No trial fitted"), HasSubstr("cut pruning short"),
                          ContainsRegex("all +4 +200 +200 ")));
  EXPECT_THAT(Tune(start, Reported("(--seed .*)") + " -j 4"), EndsWith("- doze\n"));
}

TEST_F(TuneTest, TotalsAreThoseOfTheFilesThatRunWrites) {
  AddModules({3});
  WriteFile("corpus/bad.spvasm", "OpNonsense");
  Tune("plugins: [elsewhere/libprobes.so]\npasses: [drop-unused, idle]",
       "--trials 32 --metric bytes");
  EXPECT_THAT(err_, HasSubstr("bad.spvasm"));
  std::string total = Reported("all +4 +\\d+ +(\\d+)");
  ASSERT_EQ(Spvpass("run -p out/best.yaml corpus/3a.spvasm -o one.spv"), 0);
  EXPECT_EQ(total, std::to_string(4 * fs::file_size("one.spv")));
}

TEST_F(TuneTest, TheSearchStopsAtALimitAndTakesMetricsFromACommand) {
  AddModules({50});
  // Each step that lowers the counter lowers this too, for which higher is better.
  const std::string command =
      " --metric-cmd '+copy=prefix/bin/spvpass dis {} | sed -n \"s/.*%counter = .* //p\"'";
  Tune("passes: [first]", "--trials 192" + command);
  const int unlimited = std::stoi(Reported("all +4 +\\d+ +(\\d+)"));
  EXPECT_THAT(out_,
              ContainsRegex("copy +4 +[0-9]+ +" + std::to_string(unlimited) + " [^\n]* worse"));
  Tune("passes: [first]", "--trials 192 --limit copy:25" + command);
  EXPECT_LT(unlimited, 4 * 30);
  EXPECT_THAT(out_, ContainsRegex("all +4 +160 +120 "));
}

// The seed decides which of the two modules the search sees, and only `b` has the risk.
TEST_F(TuneTest, ALimitThatBreaksOnlyOnHeldBackModulesIsKept) {
  WriteFile("corpus/a.spvasm", Probe(50));
  WriteFile("corpus/b.spvasm", Probe(40));
  const std::string flags =
      "--trials 96 --limit risk:0 "
      "--metric-cmd 'risk=case $SPVPASS_MODULE in *b.spvasm) prefix/bin/spvpass dis {} | "
      "grep -c \"%counter = .* [23].$\" || true;; *) echo 0;; esac' --seed ";
  int warnings = 0;
  for (const char* seed : {"1", "2", "3", "4"}) {
    Tune("passes: [idle]", flags + seed);
    warnings += err_.find("An earlier one is written") != std::string::npos;
    ASSERT_EQ(Spvpass("run -p out/best.yaml corpus/b.spvasm -o b.spvasm"), 0) << err_;
    EXPECT_THAT(ReadFile("b.spvasm"), HasSubstr("%counter = OpConstant %uint 40\n"));
  }
  EXPECT_GT(warnings, 0);
}

TEST_F(TuneTest, APassThatChangesResultsOrHasExtraOutputsIsNeitherVariedNorBroughtIn) {
  AddModules({95});
  Tune("passes: [promise]", "--trials 96");
  EXPECT_THAT(out_, ContainsRegex("all +4 +372 +372 "));
  Tune("passes: [idle]", "--trials 96");
  EXPECT_THAT(out_, ContainsRegex("all +4 +380 +380 "));
}

TEST_F(TuneTest, TheBestOutputOfEachModuleComesWithItsExtraOutputs) {
  WriteFile("corpus/a.spvasm", Probe(57));
  WriteFile("corpus/b.spvasm", Probe(60));
  WriteFile("best/b.spvasm.rest.txt", "from an earlier run");
  WriteFile("split.yaml", "passes: [split]");
  const std::string command =
      "tune input split.yaml --per-module --corpus corpus --metric counter -o best";
  ASSERT_EQ(Spvpass(command), 0) << err_;
  EXPECT_THAT(ReadFile("best/a.spvasm"), HasSubstr("%counter = OpConstant %uint 50\n"));
  EXPECT_EQ(ReadFile("best/a.spvasm.rest.txt"), "7");
  EXPECT_FALSE(fs::exists("best/b.spvasm.rest.txt"));
  EXPECT_NE(Spvpass(command + " --csv best/a.spvasm.rest.txt"), 0);
  EXPECT_EQ(ReadFile("best/a.spvasm.rest.txt"), "7");

  for (const char* outside :
       {"folder:best", "'command:prefix/bin/spvpass run -p split.yaml {in} -o {out}'"}) {
    fs::remove_all("again");
    ASSERT_EQ(Spvpass(std::string("tune input ") + outside +
                      " --per-module --corpus corpus --metric counter -o again"),
              0)
        << err_;
    EXPECT_EQ(ReadFile("again/a.spvasm.rest.txt"), "7") << outside;
  }
}

TEST_F(TuneTest, BadUseGetsAMessageAndNoFile) {
  AddModules({3});
  fs::create_directory("empty");
  WriteFile("broken/a.spvasm", "OpNonsense");
  WriteFile("p.yaml", "passes: [idle]");
  const struct {
    const char* arguments;
    int status;
    const char* message;
  } cases[] = {
      {"--corpus corpus -o o.yaml", 2, "one pipeline"},
      {"p.yaml -o o.yaml", 2, "--corpus"},
      {"p.yaml --corpus corpus", 2, "-o"},
      {"p.yaml --corpus corpus -o o.yaml --metric byte", 2, "'bytes'"},
      {"p.yaml --corpus corpus -o o.yaml --metric time", 2, "Time"},
      {"p.yaml --corpus corpus -o o.yaml --limit bytes", 2, "METRIC:PERCENT"},
      {"p.yaml --corpus corpus -o o.yaml --metric bytes,alu", 2, "--limit"},
      {"p.yaml input --corpus corpus -o o.yaml", 2, "--per-module"},
      {"p.yaml input --per-module --corpus corpus -o o.yaml --trials 3", 2, "does not search"},
      {"p.yaml --corpus corpus -o empty", 1, "folder"},
      {"p.yaml --corpus corpus -o corpus/3a.spvasm", 2, "a module's file"},
      {"p.yaml --corpus corpus --corpus ./corpus/ -o o.yaml", 1, "count twice"},
      {"p.yaml --corpus empty -o o.yaml", 1, "empty"},
      {"p.yaml --corpus broken -o o.yaml", 1, "Every module fails"},
  };
  for (const auto& each : cases) {
    EXPECT_EQ(Spvpass(std::string("tune ") + each.arguments), each.status) << each.arguments;
    EXPECT_THAT(err_, HasSubstr(each.message));
    EXPECT_FALSE(fs::exists("o.yaml"));
  }
}

}  // namespace
