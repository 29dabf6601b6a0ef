// The program as a user runs it, installed with the probes.
#include <fcntl.h>
#include <unistd.h>

#include "tests/cli/fixture.h"

namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST_F(CliTest, BadInputGetsOneErrorAndNoOutput) {
  WriteFile("cut.spv", ReadFile("in.spv").substr(0, 64));
  WriteFile("picture.spv", std::string("\x89PNG\r\n\x1a\n\0\0\0\r", 12));
  WriteFile("empty.spv", "");
  WriteFile("typo.spvasm", Replaced(Probe(), "OpMemoryModel", "OpMemoryModle"));
  WriteFile("typo.yaml", "version: 1\npasses:\n  - count-dwon\n");
  WriteFile("loop.yaml", "passes: [{include: loop.yaml}]");
  WriteFile("cycle.yaml", "passes: [{pass: a, after: b}, {pass: b, after: a}]");
  for (std::string name : {"future", "no-plugin", "twin", "absent"}) {
    if (name != "absent") CopyPlugin(name, "more/lib" + name + ".so");
    WriteFile(name + ".yaml", "plugins: [probes, " + name + "]\npasses: [echo]");
  }
  WriteFile("libcut.so", ReadFile("prefix/lib/spvpass/libprobes.so").substr(0, 3000));
  WriteFile("cut.yaml", "plugins: [./libcut.so]");
  WriteFile("unknown.spvasm", Replaced(Probe(), "OpReturn", "OpStore %typo %counter\nOpReturn"));
  WriteFile("mistyped.spvasm",
            Replaced(Probe(), "OpReturn", "%900 = OpFNegate %uint %counter\nOpReturn"));
  WriteFile("none/notes.txt", "no module");
  WriteFile("again/in.spv", ReadFile("in.spv"));
  const struct {
    const char* arguments;
    int status;
    const char* message;
  } rows[] = {
      {"run --passes a cut.spv", 1, "cut.spv: error:"},
      {"run --passes a picture.spv", 1, "picture.spv"},
      {"run --passes a empty.spv", 1, "empty.spv"},
      {"run --passes a gone.spv", 1, "gone.spv: error: Cannot read the file"},
      {"run --passes a typo.spvasm", 1, "typo.spvasm:3:1: error:"},
      {"run -p typo.yaml in.spv", 1, "typo.yaml:3:5: error: Unknown pass 'count-dwon'"},
      {"run -p preformance in.spv", 1, "Did you mean 'performance'?"},
      {"run -p gone.yaml in.spv", 1, "gone.yaml: error: Cannot read the file"},
      {"run -p loop.yaml in.spv", 1, "Include cycle: loop.yaml -> loop.yaml"},
      {"run -p cycle.yaml in.spv", 1, "Ordering cycle"},
      {"run -p absent.yaml --plugin-path more in.spv", 1, "searched more\n"},
      {"run -p future.yaml --plugin-path more in.spv", 1, "ABI version 77"},
      {"run -p no-plugin.yaml --plugin-path more in.spv", 1, "is not a plugin"},
      {"run -p cut.yaml in.spv", 1, "'./libcut.so' is truncated"},
      {"run --passes counter-range in.spv", 1, "'counter-range' is a check, not a pass"},
      {"run --passes size in.spv", 1, "'size' is a pipeline. Use `include: size`"},
      {"run --passes a unknown.spvasm", 1, "%typo is never defined"},
      {"run --passes a mistyped.spvasm", 1, "%900 = OpFNegate %uint %counter"},
      {"run --passes a in.spv --stats again", 1, "again: error: This is a folder"},
      {"run --passes a in.spv --stats in.spv/s.json", 1, "Cannot make the folder"},
      {"run -p twin.yaml --plugin-path more in.spv", 1, "Two plugins have a pass named 'echo'"},
      {"run --passes fail-halfway in.spv", 1, "it gave up"},
      {"run --passes break-types --verify each in.spv", 1, "'break-types'"},
      {"run --passes edit=unused_buffer --preserve=interface,bindings in.spv", 1,
       "`preserve: bindings`"},
      {"run --passes write-around --checked in.spv", 1, "'write-around'"},
      {"run --passes add-variable --max-id-bound 24 in.spv", 1, "ID overflow"},
      {"run --passes a none", 1, "none: error: The folder has no modules"},
      {"run --passes a in.spv again", 1,
       "Both 'in.spv' and 'again/in.spv' would be written to 'out/in.spv'"},
      {"run --passes a in.spv -", 1, "Standard input has no name"},
      {"run --passes a=1 in.spv", 1, "has no option to take '1'"},
      {"run in.spv", 2, "Give either one pipeline"},
      {"run -p size --passes a in.spv", 2, "Give either one pipeline"},
      {"run -p size", 2, "Name a file or folder"},
      {"run -p size --verfy each in.spv", 2, "Did you mean '--verify'?"},
      {"run -p size --verify always in.spv", 2, "Unknown `verify` value 'always'"},
      {"run -p size --target-env vulkan9 in.spv", 2, "Unknown target environment"},
      {"run -p size --checked=no in.spv", 2, "takes no value"},
      {"run -p size -j 0 in.spv", 2, "takes a number from 1"},
      {"run -p size --option count=1 in.spv", 2, "PASS.KEY=VALUE"},
      {"run -p size --print-after drop-unusd in.spv", 2, "Did you mean 'drop-unused'?"},
      {"run -p size --stats out in.spv", 2, "which is also given to -o"},
      {"rnu", 2, "Did you mean 'run'?"},
      {"opt --count-dwon in.spv", 1, "Did you mean 'count-down'?"},
      {"opt -O3 in.spv", 1, "-O3 is not a known flag"},
      {"opt -O=3 in.spv", 1, "-O takes no value"},
      {"opt --loop-fusion=1 in.spv", 1, "--loop-fusion is not supported"},
      {"opt in.spv --set-spec-const-default-value", 1, "needs a value"},
      {"opt in.spv in.spv", 1, "more than one input"},
      {"opt -Oconfig=gone in.spv", 1, "gone: error: Cannot read the file"},
      {"opt --target-env=vulkan9 in.spv", 1, "Unknown target environment"},
  };
  for (const auto& row : rows) {
    SCOPED_TRACE(row.arguments);
    Result result = Spvpass(row.arguments + std::string(" -o out"));
    EXPECT_EQ(result.status, row.status);
    EXPECT_THAT(result.err, HasSubstr(row.message));
    EXPECT_EQ(Count(result.err, "error:"), 1U) << result.err;
    EXPECT_EQ(result.out, "");
    EXPECT_FALSE(fs::remove_all("out"));
  }
}

TEST_F(CliTest, AModuleCutAfterAnyInstructionGetsOneError) {
  const std::string whole = ReadFile("in.spv");
  for (size_t size = 20; size < whole.size(); size += 4 * size_t{uint8_t(whole[size + 2])}) {
    WriteFile("cut/" + std::to_string(size) + ".spv", whole.substr(0, size));
  }
  const std::string errors = Spvpass("val cut").err;
  EXPECT_GT(FilesIn("cut").size(), 20U);
  for (const std::string& name : FilesIn("cut")) {
    EXPECT_EQ(Count(errors, "cut/" + name + ": error:"), 1U) << name << "\n" << errors;
  }
}

TEST_F(CliTest, AVersionCommentHoldsUnlessOnlyTheTargetFits) {
  const std::string module = Probe();
  // SPIR-V 1.6 would have its interface list the variable.
  WriteFile("listing.spvasm", Replaced(module, "OpStore %colour", "OpStore %unused_private"));
  WriteFile("stale.spvasm", Replaced(module, "OpReturn", "OpTerminateInvocation"));
  for (auto [name, version] : {std::pair{"listing", "1.0"}, {"stale", "1.6"}}) {
    const std::string arguments = std::string(" --target-env spv1.6 ") + name + ".spvasm";
    EXPECT_EQ(Spvpass("val" + arguments).err, "");
    ASSERT_EQ(Spvpass("run --passes a -o out.spvasm" + arguments).err, "");
    EXPECT_THAT(ReadFile("out.spvasm"), HasSubstr(std::string("; Version: ") + version));
  }
  EXPECT_THAT(Spvpass("val --target-env spv1.5 stale.spvasm").err, HasSubstr("needs SPIR-V 1.6"));
}

TEST_F(CliTest, HexTextMayHaveComments) {
  std::ostringstream hex;
  hex << "\t// a version, 1.0\n" << std::hex;
  for (unsigned char byte : ReadFile("in.spv")) hex << "0x" << +byte << ", // 0x00\n";
  WriteFile("in.hex", hex.str());
  EXPECT_EQ(Spvpass("run --passes a in.hex -o -").out, ReadFile("in.spv"));
}

TEST_F(CliTest, HelpAndVersionGoToStandardOutput) {
  for (std::string command : {"run", "plan", "passes", "opt", "val", "as", "dis"}) {
    EXPECT_THAT(Spvpass("--help").out, HasSubstr("  " + command + " "));
    Result help = Spvpass(command + " --help");
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Usage: spvpass " + command));
    EXPECT_EQ(Spvpass("help " + command).out, help.out);
  }
  EXPECT_THAT(Spvpass("--version").out, HasSubstr("spvpass 1."));
  EXPECT_EQ(Spvpass("").status, 2);
  EXPECT_EQ(Spvpass("run -p size in.spv").status, 2);
  EXPECT_THAT(Spvpass("run -p").err, HasSubstr("-p needs a value"));
}

TEST_F(CliTest, StreamsAssemblyAndOverwriting) {
  const std::string input = ReadFile("in.spv");
  EXPECT_EQ(Spvpass("run --passes=a - -o - <in.spv").out, input);
  EXPECT_EQ(Spvpass("run --passes fail-halfway in.spv -o in.spv").status, 1);
  EXPECT_EQ(ReadFile("in.spv"), input);
  EXPECT_EQ(Spvpass("run --passes count-down in.spv -o in.spv").status, 0);
  EXPECT_EQ(Spvpass("run --passes count-down in.spv -o out.spvasm").status, 0);
  EXPECT_THAT(ReadFile("out.spvasm"), HasSubstr("%counter = OpConstant %uint 1"));
}

TEST_F(CliTest, FoldersAreMirrored) {
  for (const char* name : {"shaders/a.spv", "shaders/deep/er/b c.bin"})
    WriteFile(name, ReadFile("in.spv"));
  WriteFile("shaders/deep/d.spvasm", Probe());
  WriteFile("shaders/README", "not a module");
  for (int run = 0; run < 2; run++) {
    EXPECT_EQ(Spvpass("run -p size shaders in.spv -o shaders/out").status, 0);
    EXPECT_THAT(FilesIn("shaders/out"),
                ElementsAre("a.spv", "deep/d.spvasm", "deep/er/b c.bin", "in.spv"));
  }
  EXPECT_EQ(ReadFile("shaders/out/a.spv"), Spvpass("run -p size in.spv -o -").out);
  EXPECT_THAT(Spvpass("run -p size shaders -o in.spv").err, HasSubstr("must be a folder"));
  WriteFile("shaders/deep/deep/d.spvasm", Probe(1));
  EXPECT_THAT(Spvpass("run -p size shaders/deep -o shaders").err,
              HasSubstr("which is another input"));
  EXPECT_EQ(Spvpass("run -p size in.spv -o new/").status, 0);
  EXPECT_THAT(FilesIn("new"), ElementsAre("in.spv"));
}

TEST_F(CliTest, ACrashCostsOneModuleAndOutputIgnoresTheWorkerCount) {
  for (int i = 10; i < 40; i++)
    WriteFile("many/" + std::to_string(i) + ".spvasm", Probe(i % 10 == 3 ? 13 : i + 10));
  WriteFile("many/25.spvasm", "OpNonsense");
  const std::string command =
      "run --passes echo,crash,count-down --print-changes --stats stats.json --no-reproducer "
      "many -o ";
  Result one = Spvpass(command + "one -j 1"), five = Spvpass(command + "five -j5");
  EXPECT_EQ(one.status, 1);
  EXPECT_EQ(five.status, 1);
  EXPECT_EQ(one.err, five.err);
  EXPECT_THAT(one.err,
              AllOf(HasSubstr("last words\nmany/23.spvasm: error: The pass 'crash' of plugin "
                              "'probes' crashed: Segmentation fault."),
                    HasSubstr("many/25.spvasm:1:1: error"), HasSubstr("4 of 30 modules failed")));
  EXPECT_EQ(FilesIn("one").size(), 26U);
  EXPECT_EQ(FilesIn("one"), FilesIn("five"));
  for (const std::string& name : FilesIn("one"))
    EXPECT_EQ(ReadFile("one/" + name), ReadFile("five/" + name));
  const std::string stats = ReadFile("stats.json");
  EXPECT_EQ(Count(stats, "\"status\": \"ok\""), 26U);
  EXPECT_EQ(Count(stats, "\"status\": \"crashed\""), 3U);
  EXPECT_EQ(Count(stats, "\"status\": \"failed\""), 1U);
}

TEST_F(CliTest, EveryWayOfCrashingNamesThePass) {
  WriteFile("bad.spvasm", Probe(13));
  for (std::string pass : {"crash", "crash=abort", "crash=exit"}) {
    for (const char* files : {" bad.spvasm -o out.spv", " bad.spvasm in.spv -o out"}) {
      Result result = Spvpass("run --passes " + pass + files);
      EXPECT_EQ(result.status, 1) << pass << files;
      EXPECT_EQ(Count(result.err, "bad.spvasm: error: The pass 'crash' of plugin 'probes' crashed"),
                1U)
          << result.err;
    }
  }
  EXPECT_FALSE(fs::exists("out.spv"));
  EXPECT_THAT(FilesIn("out"), ElementsAre("in.spv"));
}

TEST_F(CliTest, TestRunsEveryCaseAndNamesThePassThatCrashes) {
  WriteFile("cases/1.spvasm", "; passes: crash\n; unchanged\n" + Probe(13));
  WriteFile("cases/2.spvasm", "; passes: count-down\n; unchanged\n" + Probe());
  WriteFile("cases/deep/3.spvasm", "; passes: a\n; unchanged\n" + Probe());
  Result result = Spvpass("test cases -j 1");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, "FAILED: cases/1.spvasm\nFAILED: cases/2.spvasm\n1 passed, 2 failed\n");
  EXPECT_THAT(result.err, AllOf(HasSubstr("1.spvasm: error: The pass 'crash' of plugin 'probes'"),
                                HasSubstr("2.spvasm:2: error: The module should be unchanged"),
                                HasSubstr("\n  OpMemoryModel")));
  EXPECT_EQ(Spvpass("test cases/deep").status, 0);
  EXPECT_EQ(Spvpass("test tmp").status, 1);
}

TEST_F(CliTest, NewPluginFillsInTheTemplate) {
  WriteFile("prefix/share/spvpass/template/src/PLUGIN_NAME.c.in", "PLUGIN_NAME @QUOTED_PREFIX@");
  ASSERT_EQ(Spvpass("new-plugin acme").status, 0);
  EXPECT_EQ(ReadFile("acme/src/acme.c"), "acme \"" + fs::canonical("prefix").string() + "\"");
  EXPECT_THAT(Spvpass("new-plugin acme").err, HasSubstr("exists already"));
  EXPECT_THAT(Spvpass("new-plugin count-down").err, HasSubstr("is taken"));
}

TEST_F(CliTest, SchemaHasThePassesThatCanBeLoaded) {
  const std::string schema = Spvpass("passes --schema").out;
  EXPECT_THAT(schema, AllOf(HasSubstr("{\"const\": \"count-down\""), HasSubstr("\"legalize\"")));
  EXPECT_EQ(Count(schema, "{"), Count(schema, "}"));
}

TEST_F(CliTest, StatsKeepAnyNameAsText) {
  WriteFile("odd/\"\\\n\xc3\xa9\xff.spv", ReadFile("in.spv"));
  ASSERT_EQ(Spvpass("run --passes drop-unused,a,a odd -o out --stats=s.json").status, 0);
  const std::string sizes =
      "\"bytes_in\": " + std::to_string(fs::file_size("in.spv")) +
      ", \"bytes_out\": " + std::to_string(fs::file_size("out/" + *FilesIn("out").begin()));
  EXPECT_THAT(ReadFile("s.json"),
              AllOf(HasSubstr("{\"version\": 1, \"modules\": ["),
                    HasSubstr("\"odd/\\\"\\\\\\u000a\xc3\xa9\\ufffd.spv\""), HasSubstr(sizes),
                    HasSubstr("{\"name\": \"drop-unused\", \"changed\": true, \"outcome\": "
                              "\"changed\", \"seconds\": "),
                    HasSubstr("{\"name\": \"a\", \"changed\": false, \"outcome\": \"idle\"")));
}

TEST_F(CliTest, PrintingShowsModulesAndDiffs) {
  const std::string command = "run --passes count-down,a,count-down in.spv -o out.spv ";
  std::string after = Spvpass(command + "--print-after a").err,
              changes = Spvpass(command + "--print-changes").err;
  EXPECT_THAT(after,
              AllOf(HasSubstr("; in.spv after a\n"), HasSubstr("%counter = OpConstant %uint 2")));
  EXPECT_EQ(Count(after, "OpMemoryModel"), 1U);
  EXPECT_EQ(Count(changes, "+++ in.spv after count-down\n"), 2U);
  EXPECT_THAT(changes,
              AllOf(testing::ContainsRegex(
                        "\n- +%counter = OpConstant %uint 2\n\\+ +%counter = OpConstant %uint 1\n"),
                    Not(HasSubstr("OpMemoryModel"))));
  EXPECT_EQ(Count(Spvpass(command + "--print-all").err, "OpMemoryModel"), 4U);
}

TEST_F(CliTest, FlagsReachThePipeline) {
  WriteFile("p.yaml", "passes: [{include: performance}, {pass: x, when: {mode: fast}}]");
  EXPECT_THAT(Spvpass("run -p p.yaml --option echo.label=a=b --float exact --target-env=vulkan1.0 "
                      "in.spv -o out")
                  .err,
              HasSubstr("label=a=b exact=1 vulkan=1"));
  EXPECT_THAT(Spvpass("plan -p p.yaml --define mode=fast --on-failure skip --scalar-block-layout "
                      "--allow-extensions A,B")
                  .out,
              AllOf(HasSubstr("3. x "), HasSubstr("on-failure: skip"),
                    HasSubstr("scalar-block-layout=true"), HasSubstr("allow-extensions: B")));
}

TEST_F(CliTest, PassesListsAndIndexes) {
  CopyPlugin("solo", "more/libvendor.so");
  EXPECT_THAT(Spvpass("passes", "SPVPASS_PLUGIN_PATH=more").out,
              AllOf(HasSubstr("solo"), HasSubstr("Lowers the counter."), HasSubstr("count: 1"),
                    HasSubstr("from 1 to 8"), HasSubstr("counter-range (check)")));
  EXPECT_THAT(Spvpass("passes echo").out,
              AllOf(HasSubstr("count: 1"), Not(HasSubstr("count-down"))));
  EXPECT_THAT(Spvpass("passes counter-range").out, HasSubstr("counter-range (check)"));
  EXPECT_EQ(Spvpass("passes --index --plugin-path more").out, "solo vendor\n");
  CopyPlugin("future", "more/libfuture.so");
  Result listed = Spvpass("passes --plugin-path more");
  EXPECT_THAT(listed.err, HasSubstr("warning: 'more/libfuture.so' was built for ABI version 77"));
  EXPECT_THAT(listed.out, HasSubstr("solo"));
  EXPECT_EQ(Spvpass("passes --index --plugin-path more").status, 1);
}

TEST_F(CliTest, OptFollowsSpirvOpt) {
  WriteFile("flags.txt",
            "\xEF\xBB\xBF--count-down \r\n  # a comment\r\n-Os --preserve-bindings # another\r\n");
  const std::pair<const char*, const char*> same[] = {
      {"<in.spv", "--passes '' in.spv"},
      {"-O -Os - <in.spv", "--passes count-down,echo,drop-unused in.spv"},
      {"in.spv --echo=4 --legalize-hlsl --print-all", "--passes echo=4,a in.spv --print-all"},
      {"-Os --preserve-interface --preserve-spec-constants in.spv",
       "-p size --preserve interface,spec-constants in.spv"},
      {"--echo -Oconfig=flags.txt --echo in.spv --print-changes",
       "--passes echo,count-down,drop-unused,echo --preserve bindings in.spv --print-changes"},
      {"--break-types --skip-validation in.spv", "--passes break-types --verify none in.spv"},
      {"--break-types --validate-after-all in.spv", "--passes break-types --verify each in.spv"},
  };
  for (auto [opt, run] : same) {
    Result a = Spvpass("opt -o - " + std::string(opt)), b = Spvpass("run -o - " + std::string(run));
    EXPECT_EQ(a.status, b.status) << opt;
    EXPECT_EQ(a.out, b.out) << opt;
    EXPECT_EQ(Count(a.err, "\n"), Count(b.err, "\n")) << opt << a.err;
    EXPECT_EQ(a.out.empty(), Count(opt, "validate-after-all") == 1) << opt;
  }
}

TEST_F(CliTest, OptTakesItsFlagsFromData) {
  fs::remove("prefix/share/spvpass/pipelines/spirv-opt.flags");
  WriteFile("prefix/share/spvpass/pipelines/spirv-opt.flags",
            "flags: {-O: {include: performance}, --say: {pass: echo, needs-value: true}, --label: "
            "{option: echo.label}}");
  EXPECT_THAT(Spvpass("opt --say 7 in.spv -o out").err, HasSubstr("count=7"));
  EXPECT_THAT(Spvpass("opt -O --label 'a b' in.spv -o out").err, HasSubstr("label=a b "));
  EXPECT_EQ(Spvpass("opt --label=unused in.spv -o out").status, 0);
}

// Debugging

fs::path OnlyEntry(const fs::path& folder) {
  std::vector<fs::path> entries{fs::directory_iterator(folder), {}};
  EXPECT_EQ(entries.size(), 1U) << folder;
  return entries.empty() ? folder : entries[0];
}

TEST_F(CliTest, AReproducerShowsTheFailureAgain) {
  WriteFile("bad.spvasm", Probe(15));
  WriteFile("checked.yaml",
            "verify: each\nchecks: [{check: counter-range, options: {min: 13}}]\n"
            "passes: [count-down, count-down, count-down]");
  const struct {
    const char *arguments, *blame, *message;
  } rows[] = {
      {"--passes count-down,count-down,fail-halfway,a bad.spvasm", "'fail-halfway'", "it gave up"},
      {"--passes count-down,count-down,break-types,count-down bad.spvasm",
       "'break-types' of plugin 'probes' made the module invalid", "OpFAdd"},
      {"--passes count-down,count-down,crash - <bad.spvasm", "'crash'", "Segmentation fault"},
      {"--passes count-down,count-down,crash=exit bad.spvasm", "'crash'", "it called exit"},
      {"--passes count-down,count-down,crash=abort bad.spvasm in.spv", "'crash'", "Aborted"},
      {"--passes count-down,count-down,write-around --checked bad.spvasm", "'write-around'",
       "'write-around'"},
      {"--passes count-down,count-down,edit=unused_buffer --preserve bindings bad.spvasm", "'edit'",
       "`preserve: bindings`"},
      {"--passes count-down,count-down,add-variable --max-id-bound 24 bad.spvasm", "'add-variable'",
       "ID overflow"},
      {"-p checked.yaml bad.spvasm", "'count-down'", "out of range"},
  };
  for (const auto& row : rows) {
    SCOPED_TRACE(row.arguments);
    const std::string place = "it's $(here)";
    Result first =
        Spvpass(std::string("run -o out --reproducer \"it's \\$(here)\" ") + row.arguments);
    EXPECT_EQ(first.status, 1);
    EXPECT_EQ(Count(first.err, "error:"), 1U) << first.err;
    EXPECT_THAT(first.err, AllOf(HasSubstr(row.message), Not(HasSubstr("did not fail")),
                                 HasSubstr(std::string("note: The pass ") + row.blame)));
    fs::path folder = OnlyEntry(place);
    fs::copy_file(folder / "module.spv", "saved.spv", fs::copy_options::overwrite_existing);
    EXPECT_THAT(Spvpass("dis saved.spv").out, HasSubstr("%counter = OpConstant %uint 13"));
    std::string command = first.err.substr(first.err.rfind("\n  sh ") + 1);
    command.pop_back();
    int status = std::system(("ASAN_OPTIONS=handle_segv=0 " + command + " 2>again").c_str());
    EXPECT_EQ(WEXITSTATUS(status), 1);
    EXPECT_THAT(ReadFile("again"), HasSubstr(row.message));
    fs::remove_all(place);
    fs::remove_all("out");
  }
}

TEST_F(CliTest, AReproducerIsOnlyForAPassAtFault) {
  WriteFile("typo.spvasm", "OpNonsense");
  for (std::string arguments : {"a in.spv", "a typo.spvasm", "fail-halfway in.spv --no-reproducer",
                                "fail-halfway in.spv --on-failure skip"}) {
    Spvpass("run -o out.spv --passes " + arguments);
    EXPECT_TRUE(fs::is_empty("tmp")) << arguments;
  }
  const std::string command = "run -o out.spv --passes fail-halfway in.spv";
  EXPECT_THAT(Spvpass(command + " --reproducer in.spv/x").err,
              HasSubstr("warning: No reproducer was written"));
  Spvpass(command);
  EXPECT_THAT(FilesIn(OnlyEntry("tmp")), ElementsAre("module.spv", "pipeline.yaml", "run.sh"));
}

TEST_F(CliTest, BisectNamesTheFirstPassAfterWhichTheCommandFails) {
  WriteFile("lacks", "! prefix/bin/spvpass dis \"$2\" | grep -E \"$1\"");
  const std::string bisect =
      "bisect --passes a,count-down,add-variable,count-down,drop-unused,count-down in.spv ";
  const struct {
    const char* arguments;
    int status;
    const char* message;
  } rows[] = {
      {"-o kept -- sh lacks OpTypeBool", 0, "'add-variable' of plugin 'probes', step 3 of 6"},
      {"-- sh lacks 'counter = .* 0' {}", 0, "step 6 of 6"},
      {"-- sh lacks 'counter = .* 1'", 0, "step 4 of 6"},
      {"--in-order -- sh lacks 'counter = .* [20]'", 0, "step 2 of 6"},
      {"-- false", 1, "already fails on the input"},
      {"-- true", 1, "never fails"},
      {"-- ./absent", 1, "'./absent' could not be started"},
      {"", 2, "after -- a command"},
  };
  for (const auto& row : rows) {
    Result result = Spvpass(bisect + row.arguments);
    EXPECT_EQ(result.status, row.status) << row.arguments;
    EXPECT_THAT(row.status ? result.err : result.out, HasSubstr(row.message));
  }
  EXPECT_THAT(Spvpass("dis kept/before.spv").out, Not(HasSubstr("OpTypeBool")));
  EXPECT_THAT(Spvpass("dis kept/after.spv").out, HasSubstr("OpTypeBool"));
  EXPECT_TRUE(fs::is_empty("tmp"));
}

// Functions that each hold a selection in a loop, and pass a value on. One has an OpFRem.
std::string NestedModule(int functions) {
  const std::string function = R"(
%f@ = OpFunction %float None %unary
%x@ = OpFunctionParameter %float
%entry@ = OpLabel
OpBranch %head@
%head@ = OpLabel
%i@ = OpPhi %float %x@ %entry@ %next@ %latch@
%more@ = OpFOrdLessThan %bool %i@ %one
OpLoopMerge %done@ %latch@ None
OpBranchConditional %more@ %body@ %done@
%body@ = OpLabel
OpSelectionMerge %join@ None
OpBranchConditional %more@ %then@ %join@
%then@ = OpLabel
%field@ = OpAccessChain %to_float %state %two
%old@ = OpLoad %float %field@
%y@ = OpFMul %float %old@ %i@
OpStore %field@ %y@
OpBranch %join@
%join@ = OpLabel
OpBranch %latch@
%latch@ = OpLabel
%next@ = OpFAdd %float %i@ %one
OpBranch %head@
%done@ = OpLabel
OpReturnValue %i@
OpFunctionEnd)";
  std::string module = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %state
OpExecutionMode %main LocalSize 1 1 1
OpName %main "main"
%void = OpTypeVoid
%bool = OpTypeBool
%float = OpTypeFloat 32
%int = OpTypeInt 32 1
%one = OpConstant %float 1
%two = OpConstant %int 2
%State = OpTypeStruct %int %int %float %int
%to_state = OpTypePointer Private %State
%to_float = OpTypePointer Private %float
%state = OpVariable %to_state Private
%nullary = OpTypeFunction %void
%unary = OpTypeFunction %float %float
%main = OpFunction %void None %nullary
%start = OpLabel
)";
  std::string bodies;
  for (int i = 0; i < functions; i++) {
    const std::string n = std::to_string(i);
    module += "%call" + n + " = OpFunctionCall %float %f" + n + " %one\n";
    for (char c : i == functions / 3 ? Replaced(function, "OpFMul", "OpFRem") : function)
      bodies += c == '@' ? n : std::string(1, c);
  }
  return module + "OpReturn\nOpFunctionEnd" + bodies;
}

TEST_F(CliTest, ReduceLeavesLittleMoreThanTheFault) {
  WriteFile("big.spvasm", NestedModule(300));
  ASSERT_EQ(Spvpass("as big.spvasm -o big.spv").status, 0);
  ASSERT_GT(fs::file_size("big.spv"), 100000U);
  WriteFile("judge",
            "echo >>runs; prefix/bin/spvpass dis \"$1\" >seen; grep -q OpFRem seen && "
            "grep -q OpAccessChain seen");
  Result result = Spvpass("reduce big.spv -o small.spv -- sh judge");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_LT(fs::file_size("small.spv"), 500U);
  EXPECT_LT(fs::file_size("runs"), 150U);
  EXPECT_EQ(Spvpass("val small.spv").status, 0);
  const std::string listing = Spvpass("dis small.spv").out;
  EXPECT_THAT(listing, AllOf(HasSubstr("OpFRem"), HasSubstr("OpTypeStruct %float\n"),
                             Not(HasSubstr("OpBranch")), Not(HasSubstr("OpFunctionParameter"))));
  EXPECT_TRUE(fs::is_empty("tmp"));

  result = Spvpass("reduce in.spv -o never.spv -- false");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("must exit with 0 on the input"));
  EXPECT_FALSE(fs::exists("never.spv"));
  EXPECT_EQ(Spvpass("reduce in.spv -o in.spv -- true").status, 2);
}

TEST_F(CliTest, ReduceTakesItsEditsFromPlugins) {
  Copy("tests/cli/libshortener.so", "more/libreduce.so");
  const std::string command = "reduce in.spv -o small.spvasm --plugin-path more ";
  ASSERT_EQ(Spvpass(command + "-- true").status, 0);
  EXPECT_THAT(ReadFile("small.spvasm"), AllOf(HasSubstr("\"main\""), Not(HasSubstr("OpFAdd"))));
  ASSERT_EQ(Spvpass(command + "--plugin reduce -- true").status, 0);
  EXPECT_THAT(ReadFile("small.spvasm"), AllOf(HasSubstr("\"m\""), Not(HasSubstr("OpFAdd"))));

  EXPECT_THAT(Spvpass("run --passes drop-members in.spv -o out.spv").err,
              HasSubstr("'drop-members' is a reduction, not a pass"));
  EXPECT_THAT(Spvpass("passes --schema").out, Not(HasSubstr("drop-members")));

  fs::remove("prefix/lib/spvpass/libreduce.so");
  Result result = Spvpass(command + "-- true");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("`reduce` needs this plugin"));
}

TEST_F(CliTest, ReduceGivesUpOnARunFarLongerThanTheInputs) {
  WriteFile(
      "hang.sh",
      "echo >>runs; [ $(wc -l <runs) = 2 ] && sleep 55 && touch woke; [ $(wc -l <runs) = 1 ]");
  EXPECT_EQ(Spvpass("reduce in.spv -o small.spv -- sh hang.sh").status, 0);
  EXPECT_GT(Count(ReadFile("runs"), "\n"), 2U);
  EXPECT_FALSE(fs::exists("woke"));
}

// An exported function of the float %x, which returns %y.
std::string FloatFunction(const std::string& code) {
  return R"(
      OpCapability Shader
      OpCapability Linkage
      OpMemoryModel Logical GLSL450
      OpDecorate %f LinkageAttributes "f" Export
      %float = OpTypeFloat 32
      %three = OpConstant %float 3
      %third = OpConstant %float 0.333333333
      %type = OpTypeFunction %float %float
      %f = OpFunction %float None %type
      %x = OpFunctionParameter %float
      %entry = OpLabel
      )" +
         code + "\nOpReturnValue %y\nOpFunctionEnd";
}

TEST_F(CliTest, EquivHasAStatusForEachVerdict) {
  WriteFile("divide", FloatFunction("%y = OpFDiv %float %x %three"));
  WriteFile("third", FloatFunction("%y = OpFMul %float %x %third"));
  WriteFile("triple", FloatFunction("%y = OpFMul %float %x %three"));
  WriteFile("invalid", FloatFunction("%y = OpIMul %float %x %three"));
  WriteFile("recursive", FloatFunction("%y = OpFunctionCall %float %f %x"));
  const struct {
    const char* arguments;
    int status;
    const char* message;
  } rows[] = {
      {"divide third", 0, "testing, not proof"},
      {"divide - --runs 5 <divide", 0,
       "5 of 5 runs agreed, 5 of them bit for bit. The inputs reached 1 of the original's 1 "},
      {"divide third --subgroup-size 12", 2, "a power of two"},
      {"divide third --float exact", 1, "output:   the returned value"},
      {"divide triple", 1, "argument 0, scalar 0 = "},
      {"divide invalid", 2, "invalid:13: error:"},
      {"gone divide", 2, "gone: error: Cannot read the file"},
      {"divide", 2, "Give two modules"},
      {"divide third --float loose", 2, "exact, relaxed or fast"},
      {"divide third --float fast", 0, "testing, not proof"},
      {"recursive divide", 3, "is recursive"},
  };
  for (const auto& row : rows) {
    SCOPED_TRACE(row.arguments);
    Result result = Spvpass(std::string("equiv ") + row.arguments);
    EXPECT_EQ(result.status, row.status);
    EXPECT_THAT(row.status == 2 ? result.err : result.out, HasSubstr(row.message));
  }
}

TEST_F(CliTest, ThePageShowsEachChangeAndKeepsTextAsText) {
  WriteFile("<b>.spvasm", Replaced(Probe(), "OpName", "%file = OpString \"<script>&lt;\"\nOpName"));
  const std::string run = "run '<b>.spvasm' -o out.spv --html pages/p.html --passes a,count-down";
  ASSERT_EQ(Spvpass(run).status, 0);
  EXPECT_THAT(ReadFile("pages/p.html"),
              AllOf(HasSubstr("After step 2: count-down"), HasSubstr("OpConstant %uint 3</del>"),
                    HasSubstr("OpConstant %uint 2</ins>"), HasSubstr("&lt;script>&amp;lt;"),
                    Not(HasSubstr("<script")), Not(HasSubstr("<b>"))));
  EXPECT_EQ(Spvpass(run + ",fail-halfway --no-reproducer").status, 1);
  EXPECT_THAT(ReadFile("pages/p.html"), HasSubstr("class=failed><td>3<td>fail-halfway"));
  WriteFile("<b>.spvasm", Probe(14));
  EXPECT_EQ(Spvpass(run + ",crash --stats s.json").status, 1);
  EXPECT_THAT(ReadFile("pages/p.html"),
              AllOf(HasSubstr("After step 2"), HasSubstr("class=failed><td>3<td>crash")));
  EXPECT_THAT(
      ReadFile("s.json"),
      AllOf(HasSubstr("\"status\": \"crashed\""), testing::EndsWith("\"version\": \"1.2\"}]}\n"),
            HasSubstr("}]}\n], \"spvpass\": "),
            HasSubstr("\"crash\", \"changed\": false, \"outcome\": \"failed\"")));
  EXPECT_EQ(Spvpass(run + " in.spv -o both").status, 2);
  EXPECT_EQ(Spvpass("run --passes a in.spv -o out.spv --html in.spv").status, 2);
}

TEST_F(CliTest, TheGraphNestsConstructs) {
  WriteFile("flow.spvasm", NestedModule(2));
  Result result = Spvpass("cfg flow.spvasm --function f1 --no-code");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, testing::ContainsRegex("%entry1[^}]*=loop[^}]*%head1[^}]*=selection[^}]*"
                                                 "%then1[^%]*[}][^}]*%latch1[^%]*[}][^}]*%done1"));
  EXPECT_EQ(Count(result.out, "->"), 11U);
  EXPECT_EQ(Count(result.out, "{"), Count(result.out, "}"));
  EXPECT_THAT(Spvpass("cfg flow.spvasm").out, HasSubstr("OpFRem"));
  EXPECT_THAT(Spvpass("cfg flow.spvasm --function mian").err, HasSubstr("no function 'mian'"));
}

// It sets a terminal's title, clears the screen, reverses the line and forges a message.
const std::string kHostile = "\033]0;t\007\302\2332J\342\200\256\nin.spv: error: forged";

auto IsEscaped() {
  return AllOf(Not(HasSubstr("\033]")), Not(HasSubstr("\007")), Not(HasSubstr("\302\233")),
               Not(HasSubstr("\342\200\256")), HasSubstr("\\xc2\\x9b2J"));
}

class TextTest : public CliTest {
 protected:
  // What the command shows when its standard output is a terminal. It must fit the terminal's
  // queue.
  static Result OnTerminal(const std::string& arguments) {
    int master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    EXPECT_FALSE(master < 0 || grantpt(master) || unlockpt(master));
    Result result = Spvpass(arguments + " >" + ptsname(master));
    char buffer[4096];
    for (ssize_t got; (got = read(master, buffer, sizeof buffer)) > 0;)
      result.out.append(buffer, static_cast<size_t>(got));
    close(master);
    return result;
  }
};

TEST_F(TextTest, AValueInPassesMayHoldSpaces) {
  EXPECT_THAT(Spvpass("plan --passes 'a b, edit=one  two ,c'").out,
              testing::ContainsRegex("1\\. a .*2\\. b .*3\\. edit [a-z]+=one  two .*4\\. c "));
}

TEST_F(TextTest, AbNeedsOnlyOnePipelineToTestADefine) {
  WriteFile("one.yaml", "passes: [{pass: a, when: {shadow: on}}]");
  WriteFile("two.yaml", "passes: [{pass: a, when: {shadows: on}}]");
  WriteFile("corpus/in.spv", ReadFile("in.spv"));
  const std::string command = "ab one.yaml two.yaml --corpus corpus ";
  Result fine = Spvpass(command + "-D shadows");
  EXPECT_EQ(fine.status, 0);
  EXPECT_THAT(fine.err, Not(HasSubstr("define")));
  EXPECT_EQ(Count(Spvpass(command + "-D platform=pc").err, "No `when` tests"), 1U);
  EXPECT_EQ(Spvpass(command + "-D shadw").status, 1);
}

TEST_F(TextTest, ACampaignAgainstACommandWarnsOfADefine) {
  EXPECT_THAT(Spvpass("campaign --corpus in.spv -D debug -- true").err,
              HasSubstr("warning: --define has no effect"));
}

TEST_F(TextTest, WrittenPipelinesKeepStringsAsStrings) {
  Ship("performance", "passes: [echo]");
  const std::pair<const char*, const char*> rows[] = {
      {"yes", "\"yes\""},   {"010", "\"010\""},   {"1e3", "\"1e3\""}, {"Null", "\"Null\""},
      {"1:30", "\"1:30\""}, {"true", "\"true\""}, {"", "\"\""},       {"a\nb", "\"a\\nb\""},
      {"*a, b", "'*a, b'"}, {"größe", "größe"},
  };
  for (const auto& [label, written] : rows) {
    Result emitted = Spvpass("opt -O --emit-pipeline --option echo.count=2 --option 'echo.label=" +
                             std::string(label) + "'");
    EXPECT_THAT(emitted.out, HasSubstr("{count: 2, label: " + std::string(written) + "}"));
    WriteFile("p.yaml", emitted.out);
    EXPECT_THAT(Spvpass("plan -p p.yaml").out, HasSubstr(" label=" + std::string(label) + " "));
  }
}

TEST_F(TextTest, MessagesAndReportsEscapeAModulesStrings) {
  const std::string quoted = '"' + kHostile + '"';
  WriteFile("named.spvasm", Replaced(Probe(), "\"main\"", quoted));
  WriteFile("extended.spvasm",
            Replaced(Probe(), "OpMemoryModel", "OpExtension " + quoted + "\nOpMemoryModel"));
  WriteFile("invalid.spvasm", Replaced(ReadFile("named.spvasm"), " %colour %unused_input", ""));
  for (const char* command : {"run --passes count-down extended.spvasm -o out.spv",
                              "val invalid.spvasm", "equiv named.spvasm in.spvasm"}) {
    Result result = Spvpass(command);
    EXPECT_THAT(result.out + result.err, AllOf(IsEscaped(), Not(HasSubstr("\nin.spv")))) << command;
  }
  EXPECT_THAT(Spvpass("run --passes a --print-all named.spvasm -o out.spv").err, IsEscaped());
}

TEST_F(TextTest, OnlyATerminalGetsADisassemblyEscaped) {
  WriteFile("in.spvasm",
            Replaced(Probe(), "OpDecorate %colour",
                     "OpDecorate %colour UserSemantic \"" + kHostile + "\"\nOpDecorate %colour"));
  ASSERT_EQ(Spvpass("as in.spvasm -o in.spv").status, 0);
  EXPECT_THAT(OnTerminal("dis --no-color in.spv").out, IsEscaped());
  WriteFile("again.spvasm", Spvpass("dis --raw-id --comment in.spv").out);
  EXPECT_EQ(Spvpass("as --preserve-numeric-ids again.spvasm -o -").out, ReadFile("in.spv"));
}

TEST_F(TextTest, ATerminalGetsNoBinary) {
  for (const char* command : {"as in.spvasm -o -", "run --passes a in.spv -o -"}) {
    Result result = OnTerminal(command);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr("terminal"));
  }
}

}  // namespace
