// Time limits, inherited signal settings, plugins that exit, and processes that lack memory.
#include <unistd.h>

#include <csignal>

#include "tests/cli/fixture.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ProcessTest : public CliTest {
 protected:
  void SetUp() override {
    CliTest::SetUp();
    Copy("tests/cli/libunruly.so", "prefix/lib/spvpass/libunruly.so");
    Copy("tests/fuzz/libtoys.so", "prefix/lib/spvpass/libtoys.so");
    Ship("fuzz", "{plugins: [toys], passes: [fuzz: {count: 0}]}");
    WriteFile("corpus/a.spv", ReadFile("in.spv"));
    WriteFile("corpus/b.spv", ReadFile("in.spv"));
  }

  // Starts the program with every signal ignored, or else blocked. A shell would undo some of that.
  static Result WithoutSignals(bool blocks, std::vector<const char*> words) {
    words.insert(words.begin(), "prefix/bin/spvpass");
    words.push_back(nullptr);
    pid_t pid = fork();
    if (!pid) {
      sigset_t all;
      sigfillset(&all);
      if (blocks) sigprocmask(SIG_SETMASK, &all, nullptr);
      for (int number = 1; !blocks && number < NSIG; number++) signal(number, SIG_IGN);
      setenv("TMPDIR", "tmp", 1);
      setenv("ASAN_OPTIONS", "handle_segv=0", 1);
      if (freopen("stdout", "w", stdout) && freopen("stderr", "w", stderr))
        execv(words[0], const_cast<char**>(words.data()));
      _exit(127);
    }
    int status = 0;
    waitpid(pid, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, ReadFile("stdout"), ReadFile("stderr")};
  }

  // Runs p.yaml, which crashes, on two modules with one worker at a time. The first module is a
  // named pipe, so `change` runs after the first worker has started and before the second does.
  static Result RunAcrossChange(const std::string& change) {
    WriteFile("p.yaml", "passes: [include: inner.yaml]");
    WriteFile("inner.yaml", "passes: [{pass: unruly, options: {how: fault}}]");
    WriteFile("change.sh", "exec 3>first.spv; " + change + "; cat in.spv >&3");
    EXPECT_EQ(std::system("mkfifo first.spv && (timeout 60 sh change.sh &)"), 0);
    return Spvpass("run -p p.yaml first.spv in.spv -o out -j 1 --no-reproducer");
  }

  // What becomes of a script that gets one second.
  static std::string FateOf(const std::string& script) {
    WriteFile("script.sh", script);
    return Spvpass("bisect --passes '' in.spv --timeout 1 -- sh script.sh").err;
  }
};

TEST_F(ProcessTest, APauseIsNotCounted) {
  EXPECT_THAT(FateOf("(sleep 8; kill -CONT $$) & kill -STOP $$"), HasSubstr("never fails"));
  for (std::string inputs : {"in.spv", "corpus -j 2"}) {
    Result result = Spvpass("run --passes unruly=pause --timeout 1 -o out/ " + inputs);
    EXPECT_EQ(result.status, 0) << result.err;
  }
}

TEST_F(ProcessTest, SleepCountsForLessThanWork) {
  EXPECT_THAT(FateOf("sleep 2"), HasSubstr("never fails"));
  EXPECT_THAT(FateOf("while sleep 1; do :; done"), HasSubstr("timed out"));
}

// Each of these is busy, and so never asleep, though the command itself does next to nothing.
TEST_F(ProcessTest, TheWorkOfDescendantsIsCounted) {
  WriteFile("spin.sh", "while [ -e spin.sh ]; do :; done");
  for (const char* script : {"sh spin.sh; exit", "(sh spin.sh &); sleep 9999",
                             "while :; do sh -c 'for i in $(seq 20000); do :; done'; done"})
    EXPECT_THAT(FateOf(script), HasSubstr("timed out")) << script;
}

TEST_F(ProcessTest, ACommandThatStopsForTheTerminalEnds) {
  EXPECT_THAT(FateOf("kill -TTIN $$"), HasSubstr("tty input"));
}

TEST_F(ProcessTest, InheritedSignalSettingsChangeNothing) {
  for (bool blocks : {false, true}) {
    SCOPED_TRACE(blocks);
    for (std::string name : {"TERM", "INT", "HUP", "PIPE", "ALRM", "USR1"}) {
      std::string script = "kill -" + name + " $$";
      EXPECT_THAT(WithoutSignals(
                      blocks, {"bisect", "--passes=", "in.spv", "--", "sh", "-c", script.c_str()})
                      .err,
                  HasSubstr("'sh' crashed"))
          << name;
    }
    EXPECT_THAT(WithoutSignals(blocks, {"bisect", "--passes=", "in.spv", "--", "true"}).err,
                HasSubstr("never fails"));
    for (const char* input : {"in.spv", "corpus"}) {
      EXPECT_THAT(WithoutSignals(blocks, {"run", "--passes=unruly=fault", input, "-o", "out/"}).err,
                  HasSubstr("'unruly' crashed: Segmentation fault"));
    }
    EXPECT_THAT(
        WithoutSignals(blocks, {"run", "--passes=unruly=spin", "--timeout=1", "in.spv", "-o", "o"})
            .err,
        HasSubstr("'unruly' timed out"));
  }
}

TEST_F(ProcessTest, AnIgnoredHangUpStaysIgnored) {
  Result result =
      WithoutSignals(false, {"bisect", "--passes=", "in.spv", "--", "sh", "-c", "kill -HUP $PPID"});
  EXPECT_THAT(result.err, HasSubstr("never fails"));
}

TEST_F(ProcessTest, APassThatExitsIsAFailure) {
  for (std::string how : {"exit", "exit3", "_exit", "_Exit", "quick_exit"}) {
    WriteFile("p.yaml", "passes: [{pass: unruly, options: {how: " + how + "}}]");
    WriteFile("case.spvasm",
              "; passes: {pass: unruly, options: {how: " + how + "}}\n; unchanged\n" + Probe());
    for (std::string command :
         {"run -p p.yaml in.spv -o out.spv", "run -p p.yaml corpus -o out -j 1",
          "run -p p.yaml corpus -o out -j 2", "bisect -p p.yaml in.spv -- true",
          "ab size p.yaml --corpus corpus", "tune p.yaml --corpus corpus -o t.yaml --trials 1",
          "campaign -p p.yaml --corpus corpus", "test case.spvasm"}) {
      Result result = Spvpass(command);
      EXPECT_EQ(result.status, 1) << how << ": " << command;
      EXPECT_THAT(result.out + result.err, AllOf(HasSubstr("'unruly'"), HasSubstr("exit")))
          << how << ": " << command;
    }
  }
}

TEST_F(ProcessTest, APluginThatExitsAsItLoadsIsAFailure) {
  const std::pair<std::string, int> commands[] = {{"run --passes unruly in.spv -o out.spv", 1},
                                                  {"run --passes unruly corpus -o out", 1},
                                                  {"plan --passes unruly", 1},
                                                  {"passes", 1},
                                                  {"dis --plugin unruly in.spv", 1},
                                                  {"equiv --plugin unruly in.spv in.spv", 2}};
  for (std::string how : {"exit", "_exit"}) {
    for (const auto& [command, status] : commands) {
      Result result = Spvpass(command, "UNRULY_AT_LOAD=" + how);
      EXPECT_EQ(result.status, status) << how << ": " << command;
      EXPECT_THAT(result.err, HasSubstr("libunruly.so' called exit while it was being loaded"));
    }
  }
}

TEST_F(ProcessTest, ALaterWorkerRunsThePipelineAsItWasAtTheStart) {
  Result result = RunAcrossChange("echo 'passes: []' >inner.yaml; rm p.yaml");
  EXPECT_EQ(Count(result.err, "'unruly' crashed"), 2U) << result.err;
}

TEST_F(ProcessTest, ALaterWorkerRefusesAPluginThatWasReplaced) {
  const std::string plugin = "prefix/lib/spvpass/libunruly.so";
  Result result = RunAcrossChange("cp " + plugin + " new.so; mv -f new.so " + plugin);
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(Count(result.err, "'unruly' crashed"), 1U) << result.err;
  EXPECT_THAT(result.err, HasSubstr("A plugin's file has changed during the run"));
}

TEST_F(ProcessTest, WorkersGetAPipelineThatCameFromAPipe) {
  for (std::string command : {"run -p p.yaml corpus -o out -j 2", "ab size p.yaml --corpus corpus",
                              "campaign -p p.yaml --corpus corpus"}) {
    WriteFile("once.yaml", "passes: [{pass: unruly, options: {how: fault}}]");
    ASSERT_EQ(std::system("rm -f p.yaml && mkfifo p.yaml && (timeout 60 cp once.yaml p.yaml &)"),
              0);
    Result result = Spvpass(command);
    EXPECT_THAT(result.out + result.err, HasSubstr("'unruly' crashed")) << command;
  }
}

TEST_F(ProcessTest, ALackOfMemoryIsNeitherSkippedNorAFinding) {
  const std::string refusing = "ASAN_OPTIONS=allocator_may_return_null=1";
  Result result = Spvpass("run --passes unruly=malloc --on-failure skip in.spv -o out", refusing);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, AllOf(HasSubstr("Out of memory"), Not(HasSubstr("reproducer"))));
  EXPECT_FALSE(fs::exists("out"));
  result = Spvpass("campaign --corpus corpus -o findings --passes unruly=malloc", refusing);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("failed: 0"));
  EXPECT_THAT(result.err, HasSubstr("untested for lack of memory: 2"));
  EXPECT_TRUE(fs::is_empty("findings"));
}

}  // namespace
