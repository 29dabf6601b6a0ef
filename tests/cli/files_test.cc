// Which files the commands read and write: links, streams, depfiles and the working folder.
#include <map>

#include "tests/cli/fixture.h"

namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Files : public CliTest {
 protected:
  // Runs a script in a new folder, `work`, which has the modules in/a.spv and in/b.spv.
  static Result Shell(const std::string& script) {
    fs::remove_all("work");
    WriteFile("work/in/a.spv", ReadFile("in.spv"));
    WriteFile("work/in/b.spv", Spvpass("run --passes count-down in.spv -o -").out);
    return Continue(script);
  }

  static Result Continue(const std::string& script) {
    WriteFile("script", "PATH=$PWD/prefix/bin:$PATH; cd work\n" + script);
    int status = std::system("bash -e script </dev/null >stdout 2>stderr");
    return {WEXITSTATUS(status), ReadFile("stdout"), ReadFile("stderr")};
  }

  static std::map<std::string, std::string> Contents() {
    std::map<std::string, std::string> contents;
    for (const std::string& name : FilesIn("work")) contents[name] = ReadFile("work/" + name);
    return contents;
  }
};

TEST_F(Files, NoOutputReplacesAnInputOrAnotherOutput) {
  const struct {
    const char *setup, *command, *message;
  } rows[] = {
      {"mkdir in/in; cp in/b.spv in/in/a.spv", "run -p size in -o .", "another input"},
      {"mkdir in/in; cp in/b.spv in/in/a.spv", "run -p size in -o new/..", "another input"},
      {"mkdir out; ln -s ../in/b.spv out/a.spv", "run -p size in -o out", "another input"},
      {"mkdir out; ln in/b.spv out/a.spv", "run -p size in -o out", "another input"},
      {"mkdir out in/sub; cp in/b.spv in/sub/a.spv; ln -s ../in out/sub", "run -p size in -o out",
       "another input"},
      {"ln -s ../out/a.spv in/c.spv", "run -p size in -o out", "another input"},
      {"mkdir out; ln -s b.spv out/a.spv", "run -p size in -o out", "written to one file"},
      {"mkdir out in/sub; cp in/b.spv in/sub/a.spv; ln -s . out/sub", "run -p size in -o out",
       "written to one file"},
      {"", "run -p size in -o out --stats ./out//a.spv", "also given to -o"},
      {"ln -s out/b.spv s.json", "run -p size in -o out --stats s.json", "also given to -o"},
      {"", "run -p size in -o out --depfile \"$PWD/out/b.spv\"", "also given to -o"},
      {"", "run -p size in/a.spv -o out/ --html out/./a.spv", "also given to -o"},
      {"", "run -p size in/a.spv -o o.spv --stats new/r --depfile new/./r", "given to --depfile"},
      {"", "run -p size in/a.spv -o - --stats /dev/fd/1", "also given to -o"},
      {"cp ../in.spvasm text; ln -s ../text in/c.spvasm", "run -p size in -o out --stats text",
       "also an input"},
      {"cp ../in.spvasm text; ln -s ../text in/c.spvasm", "ab size size --corpus in --csv text",
       "also an input"},
      {"cp ../in.spvasm text; ln -s ../text in/c.spvasm", "tune size --corpus in -o text",
       "also an input"},
      {"", "ab size size --corpus in --csv new/r --json new/../new/r", "given to --csv"},
      {"echo 'passes: [a]' >p.yaml; mkdir out; ln -s ../p.yaml out/a.spv",
       "run -p p.yaml in -o out", "the pipeline needs"},
      {"echo 'passes: [a]' >q.yaml; echo 'passes: [include: q.yaml]' >p.yaml; ln -s q.yaml o.spv",
       "run -p p.yaml in/a.spv -o o.spv", "the pipeline needs"},
      {"cp in/a.spv in/before.spv", "bisect -p size in/before.spv -o in -- true", "also an input"},
      {"cp ../in.spvasm out.spv", "as out.spv", "also an input"},
      {"", "dis -o in/a.spv <in/a.spv", "also an input"},
      {"", "cfg - -o in/a.spv <in/a.spv", "also an input"},
  };
  for (const auto& row : rows) {
    SCOPED_TRACE(std::string(row.setup) + "; " + row.command);
    ASSERT_EQ(Shell(row.setup).status, 0);
    const auto before = Contents();
    Result result = Continue(std::string("spvpass ") + row.command);
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr(row.message));
    EXPECT_TRUE(Contents() == before);
  }
}

TEST_F(Files, AModuleWithSeveralNamesRunsOnceInPlace) {
  const std::string once = Spvpass("run --passes count-down in.spv -o -").out;
  ASSERT_NE(Spvpass("run --passes count-down,count-down in.spv -o -").out, once);
  for (std::string links : {"ln -s a.spv in/c.spv", "ln -s a.spv in/0.spvasm", "ln -s . in/again",
                            "ln in/a.spv in/c.spv",
                            "mkdir in/d; mv in/a.spv in/d; ln -s d in/e; ln -s e/a.spv in/a.spv"}) {
    for (const char* inputs : {"in", "in ./in/a.spv"}) {
      Result result = Shell(links + "; rm in/b.spv; spvpass run --passes count-down -j 1 " +
                            inputs + " -o in/");
      EXPECT_EQ(result.status, 0) << links << result.err;
      for (const auto& [name, bytes] : Contents()) EXPECT_TRUE(bytes == once) << links << name;
    }
  }
}

TEST_F(Files, OutputsMayBeHardLinksToTheirInputs) {
  EXPECT_EQ(Shell(R"(
    ln in/a.spv in/c.spv
    cp -al in out
    spvpass run --passes count-down in -o out
    cmp in/a.spv ../in.spv
    cmp out/a.spv in/b.spv
    cmp out/c.spv in/b.spv)")
                .status,
            0);
}

TEST_F(Files, LinkedFoldersAreMirroredUnderEachName) {
  Result result = Shell(R"(
    mkdir common
    mv in/b.spv common
    ln -s ../common in/one; ln -s ../common in/two
    ln -s ../in common/back; ln -s ../out in/results; ln -s knot in/knot
    spvpass run -p size in -o out
    spvpass run -p size in -o in/results)");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(FilesIn("work/out"), ElementsAre("a.spv", "one/b.spv", "two/b.spv"));
}

TEST_F(Files, SourcesBehindALinkAreNotTakenForEarlierResults) {
  Result result = Shell(R"(
    mkdir library
    cp in/b.spv library/a.spv
    ln -s ../library in/common
    spvpass run --passes count-down in -o library)");
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("which is another input"));
  EXPECT_EQ(Continue("cmp in/b.spv library/a.spv").status, 0);
}

TEST_F(Files, OtherCommandsTakeEachLinkedModuleOnce) {
  Shell(R"(
    mkdir common cases
    mv in/b.spv common
    ln -s ../common in/one; ln -s ../common in/two; ln -s a.spv in/0.spv; ln -s ../in common/back)");
  const std::string rows = Continue("spvpass ab size size --corpus in --repeat 0 --csv -").out;
  EXPECT_EQ(Count(rows, ".spv"), 4U) << rows;
  EXPECT_THAT(rows, AllOf(HasSubstr("a.spv"), HasSubstr("one/b.spv")));
  EXPECT_EQ(Count(Continue("echo broken >common/b.spv; spvpass val in").err, "b.spv"), 1U);
  WriteFile("work/common/case.spvasm", "; passes: a\n; unchanged\n" + Probe());
  EXPECT_EQ(Continue("spvpass test in").out, "1 passed, 0 failed\n");
}

TEST_F(Files, AReportJoinsTheStreamThatWritesToItsFile) {
  const char* const rows[][2] = {
      {"/dev/stderr", "2"},    {"/dev/fd/1", "1"}, {"/proc/self/fd/7", "7"}, {"/dev/fd/200", "200"},
      {"link-to-stderr", "2"}, {"log", "1"},       {"./log", "2"},           {"log", "5"},
  };
  for (auto [path, stream] : rows) {
    for (const char* redirection : {">", ">>"}) {
      Result result = Shell(std::string("ln -s /dev/stderr link-to-stderr; n=") + stream +
                            "\n{ echo earlier >&$n; spvpass run -p size in -o out --stats " + path +
                            "; echo later >&$n; } " + stream + redirection + "log");
      EXPECT_EQ(result.status, 0) << path;
      EXPECT_THAT(ReadFile("work/log"),
                  AllOf(StartsWith("earlier\n{\"version\""), EndsWith("]}\nlater\n")))
          << path << " " << redirection;
    }
  }
  Shell(R"(
    exec 4>>log
    echo earlier >&4
    spvpass run -p size in -o out --stats /proc/$$/fd/4 4>&-
    echo later >&4)");
  EXPECT_THAT(ReadFile("work/log"), AllOf(StartsWith("earlier\n{"), EndsWith("}\nlater\n")));
}

TEST_F(Files, AModuleIsNeverAddedToAFileByItsName) {
  for (std::string command : {"run -p size in/a.spv", "as ../in.spvasm"}) {
    Result result = Shell("echo earlier >log; spvpass " + command + " -o log >>log");
    EXPECT_THAT(result.err, HasSubstr("an open stream (descriptor 1) writes to it"));
    EXPECT_EQ(ReadFile("work/log"), "earlier\n");
  }
  EXPECT_EQ(Shell("spvpass run --passes a in/a.spv -o new >new; cmp new in/a.spv").status, 0);
  EXPECT_THAT(Shell("spvpass reduce in/a.spv -o /dev/fd/3 -- true 3>new").err,
              HasSubstr("Name a file"));
}

TEST_F(Files, OnlyBazelRunChangesTheWorkingFolder) {
  EXPECT_EQ(Shell(R"(
    export BUILD_WORKING_DIRECTORY=$PWD/in
    program=$(command -v spvpass)
    for folder in plain script.runfiles/main; do
      (mkdir -p $folder; cp in/a.spv $folder; cd $folder; "$program" dis a.spv -o a.txt)
    done
    BUILD_WORKING_DIRECTORY=gone spvpass val in
    mkdir -p "$program.runfiles/main"
    cd "$program.runfiles/main"
    "$program" dis b.spv -o b.txt)")
                .status,
            0);
  EXPECT_THAT(FilesIn("work/in"), ElementsAre("a.spv", "b.spv", "b.txt"));
}

TEST_F(Files, DepfileEscapesPathsAndNamesEachOnce) {
  WriteFile("a\\ b#$:.yaml", "passes: [{include: size}, {include: size}]");
  ASSERT_EQ(Spvpass("run -p 'a\\ b#$:.yaml' in.spv -o 'o t.spv' --depfile d/out.d").status, 0);
  const std::string rules = ReadFile("d/out.d");
  EXPECT_THAT(rules, StartsWith("o\\ t.spv: in.spv \\\n  a\\\\\\ b\\#$$\\:.yaml \\\n"));
  EXPECT_EQ(Count(rules, "t.spv"), 1U);
  for (const char* file : {"/size.yaml", "/libprobes.so", "/bin/spvpass"})
    EXPECT_EQ(Count(rules, file), 2U) << "as a dependency and as an empty rule: " << file;
}

TEST_F(Files, DepfileHasOneRuleForEachOutputOrTarget) {
  const std::string command = "spvpass run -p size --depfile - ";
  std::string rules = Shell(command + "in -o out").out;
  for (std::string name : {"a.spv", "b.spv"}) {
    EXPECT_EQ(Count(rules, "out/" + name), 1U) << rules;
    EXPECT_THAT(rules, HasSubstr("out/" + name + ": in/" + name + " \\\n"));
  }
  EXPECT_EQ(Count(rules, "size.yaml \\\n"), 2U);
  rules = Shell(command + "in -o out --depfile-target 'a stamp'").out;
  EXPECT_THAT(rules, AllOf(StartsWith("a\\ stamp: "), HasSubstr("in/a.spv \\\n  in/b.spv\n"),
                           HasSubstr("\nin/b.spv: \n"), Not(HasSubstr("out/"))));
  EXPECT_THAT(Shell(command + "in/a.spv -o ./in/a.spv").out, StartsWith("./in/a.spv: \\\n"));
  EXPECT_EQ(Shell("spvpass run -p size in/a.spv -o - --depfile d --depfile-target t").status, 0);
  EXPECT_THAT(ReadFile("work/d"), StartsWith("t: "));
  EXPECT_EQ(Shell("spvpass run -p size in -o out --depfile-target t").status, 2);
  EXPECT_EQ(Shell(command + "in -o out --depfile-target ''").status, 2);
}

TEST_F(Files, AResponseFileHoldsArguments) {
  const struct {
    const char *contents, *output;
  } cases[] = {
      {"-p size\nin/a.spv -o x.spv", "x.spv"},
      {"\xEF\xBB\xBF-p\tsize \r\n\r\nin/a.spv -o x.spv \r\n", "x.spv"},
      {"-p size in/a.spv -o \"it's a\"' \"b\"'", "it's a \"b\""},
      {"-p size in/a.spv -o 'it'\\''s\\'", "it's\\"},
      {"-p size in/a.spv -o \"a\\b \\\"c\\\\\"", "a\\b \"c\\"},
      {"--passes '' in/a.spv -o #a\\\n", "#a\\"},
      {"@inner -o @x", "@x"},
      {"@inner -o\n'#b'", "#b"},
  };
  for (const auto& c : cases) {
    Shell("echo '-p size in/a.spv' >inner");
    WriteFile("work/args", c.contents);
    EXPECT_EQ(Continue("spvpass run @args").err, "") << c.contents;
    EXPECT_TRUE(fs::exists(fs::path("work") / c.output)) << c.contents;
  }
  // PowerShell writes UTF-16.
  EXPECT_EQ(Shell("ls in/* | iconv -t UTF-16 >args; spvpass run -p size @args -o out").err, "");
  EXPECT_THAT(FilesIn("work/out"), ElementsAre("a.spv", "b.spv"));
  EXPECT_EQ(Shell("ls in/* | spvpass val @-").status, 0);
  EXPECT_EQ(Shell("mv in/a.spv @a.spv; echo none >a.spv; spvpass val @a.spv").status, 0);
  EXPECT_EQ(Shell("echo in/a.spv >args; spvpass val -- @args").status, 1);
}

TEST_F(Files, ABadResponseFileIsRefused) {
  const struct {
    const char *setup, *message;
  } cases[] = {
      {"true", "'@args' was taken for a response file"},
      {"printf \"in/a.spv\\nit's.spv\\nlater'\" >args", "args:2: error: A quote is not closed"},
      {"printf 'in/a.spv\\n  #--checked' >args",
       "args:2: error: A response file cannot have comments"},
      {"echo 'in/a.spv # --checked' >args", "args:1: error: A response file cannot have comments"},
      {"echo @args >args", "at most 64 response files"},
      {"truncate -s 17M args", "limit of 16777216 bytes"},
      {"cp in/a.spv args", "args"},
      {"echo in/a.spv --stats args >args", "--stats names 'args'"},
  };
  for (const auto& c : cases) {
    Shell(c.setup);
    auto before = Contents();
    Result result = Continue("spvpass run -p size @args -o out.spv");
    EXPECT_EQ(result.status, 2) << c.setup;
    EXPECT_THAT(result.err, HasSubstr(c.message));
    EXPECT_TRUE(Contents() == before) << c.setup;
  }
}

}  // namespace
