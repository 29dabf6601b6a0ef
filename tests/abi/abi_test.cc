// What users of version 1 rely on: plugins compiled against its headers, the libraries, the files
// that it stored and the names that scripts use.
#include <dlfcn.h>
#include <spvpass/embed.h>
#include <spvpass/plugin.h>

#include <set>

#include "tests/plugin/sandbox.h"

namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class AbiTest : public Sandbox {
 protected:
  void SetUp() override {
    fs::path runfiles = fs::current_path();
    Sandbox::SetUp();
    fs::create_directory_symlink(runfiles, "tree");
    fs::create_directory_symlink(runfiles / "sdk/examples", "examples");
    fs::create_directory_symlink(runfiles / "tests/abi/v1/files", "v1");
    fs::create_directory_symlink(runfiles / "tests/abi/v1_examples", "v1_examples");
  }

  // What the command printed, after "FAILED" if it did.
  static std::string Shell(const std::string& command) {
    std::string line = "PATH=$PWD/tree/stage/bin:$PATH; (" + command + ") </dev/null >said 2>&1";
    bool failed = std::system(line.c_str()) != 0;
    return (failed ? "FAILED " : "") + ReadFile("said");
  }

  // The frozen headers come first, so the stage gives only SPIR-V's own.
  static std::string BuildOld(const std::string& name, const fs::path& source) {
    return Shell((source.extension() == ".cc" ? "c++" : "cc") +
                 (" -shared -fPIC -I tree/tests/abi/v1 -I tree/stage/include " + source.string()) +
                 " -o lib" + name + ".so");
  }
};

TEST_F(AbiTest, TheExamplesBuiltAgainstVersionOnePassTheirCases) {
  size_t count = 0;
  for (const auto& entry : fs::recursive_directory_iterator("v1_examples/")) {
    if (entry.is_directory() || ReadFile(entry).find("\nSPVP_PLUGIN(") == std::string::npos)
      continue;
    fs::path folder = entry.path().parent_path();
    ASSERT_EQ(BuildOld(folder.filename(), entry), "");
    EXPECT_THAT(Shell("spvpass test --plugin-path . " + (folder / "tests").string()),
                Not(StartsWith("FAILED")));
    count++;
  }
  EXPECT_GE(count, 3U);
}

TEST_F(AbiTest, AnOlderDescriptorLoadsAndANewerIsRefusedWithBothVersions) {
  // What follows the shorter descriptor must not be read.
  WriteFile("plugin.c", R"(#include <spvpass/spvpass.h>
    static spvp_status run(spvp_module* m) { return spvp_fail(m, 0, "it ran"); }
    static const spvp_pass passes[] = {{.name = "old", .run = run}};
    const spvp_plugin spvp_plugin_descriptor = {
        VERSION, offsetof(spvp_plugin, transformations), SLOTS * sizeof(void*), "old",
        .passes = SPVP_ARRAY(passes), .transformations = {"junk", 9, 9}, .grammar = {"junk", 9, 9}};
  )");
  std::string own = std::to_string(sizeof(spvp_host) / sizeof(void*));
  const std::string rows[][3] = {
      {"1", "3", "it ran"},
      {"1", "999", "built for ABI version 1.999, and this host has ABI version 1." + own},
      {"2", "3", "built for ABI version 2.3, and this host has ABI version 1." + own}};
  for (const auto& [version, slots, message] : rows) {
    ASSERT_EQ(BuildOld("old", "-DVERSION=" + version + " -DSLOTS=" + slots + " plugin.c"), "");
    EXPECT_THAT(Shell("spvpass run --plugin ./libold.so --passes old "
                      "examples/embedding/uber.spvasm -o out.spv"),
                HasSubstr(message));
  }
}

TEST_F(AbiTest, EveryCommandTakesAPrivateGrammarUnlessItIsDistrusted) {
  ASSERT_EQ(BuildOld("acme", "v1_examples/private-opcode/private_opcode.c"), "");
  fs::copy_file("examples/private-opcode/tests/optimises.spvasm", "in.spvasm");
  for (std::string command :
       {"as in.spvasm -o in.spv", "dis in.spv -o back.spvasm", "as back.spvasm -o back.spv",
        "val in.spv", "cfg in.spv", "opt -O in.spv -o out.spv", "equiv in.spv out.spv",
        "fuzz in.spv --seed 1 -o variant.spv --record record.yaml",
        "replay in.spv record.yaml -o again.spv",
        "run -p size --checked --verify semantic in.spv -o out.spvasm"}) {
    // Without the plugin, the optimisers take the module for a newer one, and pass it on.
    const bool optimises = command.rfind("opt", 0) == 0 || command.rfind("run", 0) == 0;
    const std::string passed_on = "in.spv: warning: The module is left as it is";
    command = "spvpass " + command;
    EXPECT_THAT(Shell(command), StartsWith(optimises ? passed_on : "FAILED")) << command;
    for (const char* plugin : {" --plugin ./libacme.so", " --plugin acme --plugin-path ."}) {
      EXPECT_THAT(Shell(command + plugin), Not(AnyOf(StartsWith("FAILED"), HasSubstr(passed_on))))
          << command;
      EXPECT_THAT(Shell("SPVPASS_PLUGIN_PATH=. " + command + plugin + " --installed-plugins-only"),
                  AllOf(StartsWith("FAILED"), HasSubstr("nly installed plugins are allowed")));
    }
  }
  EXPECT_EQ(ReadFile("back.spv"), ReadFile("in.spv"));
  EXPECT_EQ(ReadFile("again.spv"), ReadFile("variant.spv"));
  EXPECT_LT(ReadFile("out.spv").size(), ReadFile("in.spv").size());
  EXPECT_THAT(ReadFile("out.spvasm"), HasSubstr("OpTraceACME 2 %"));
  EXPECT_EQ(Shell("spvpass opt --installed-plugins-only -O examples/embedding/uber.spvasm -o a"),
            "");
}

TEST_F(AbiTest, TheLibrariesDefineOnlyTheirOwnNames) {
  for (std::string library :
       {"-D tree/core/host/api/libspvpass.so.1", "-g tree/core/host/api/libspvpass.a",
        "-g tree/plugins/libspvpass-plugins.a"}) {
    std::istringstream names(
        Shell("nm --defined-only -P " + library + " | grep -v :$ | cut -d' ' -f1"));
    size_t count = 0;
    for (std::string name; names >> name; count++) EXPECT_THAT(name, StartsWith("spvp_"));
    EXPECT_GE(count, 9U) << library;
  }
  EXPECT_THAT(Shell("readelf -d tree/core/host/api/libspvpass.so.1"),
              AllOf(HasSubstr("soname: [libspvpass.so.1]"), Not(HasSubstr("PATH)")),
                    Not(HasSubstr("yaml"))));
}

TEST_F(AbiTest, TheLibraryCallsNothingThatPrintsExitsOrForks) {
  std::string imports = Shell("nm -Du tree/core/host/api/libspvpass.so.1 | tr '@\\n' '  '");
  ASSERT_THAT(imports, HasSubstr(" malloc "));
  for (std::string name : {"stdout", "stderr", "printf", "puts", "write", "exit", "_exit", "abort",
                           "fork", "system", "signal", "sigaction", "getenv"}) {
    EXPECT_THAT(imports, Not(HasSubstr(" " + name + " ")));
  }
}

TEST_F(AbiTest, TheSharedLibraryFindsItsInstallationThroughALinkAndFromAnotherFolder) {
  Copy("core/host/api/libspvpass.so.1", "prefix/lib/libspvpass.so.1");
  Ship("mine", "passes: [echo]");
  fs::create_directories("system/lib");
  fs::create_symlink("../../prefix/lib/libspvpass.so.1", "system/lib/libspvpass.so");
  void* library = dlopen("system/lib/libspvpass.so", RTLD_NOW);
  ASSERT_NE(library, nullptr) << dlerror();
  auto load = reinterpret_cast<decltype(&spvp_pipeline_load)>(dlsym(library, "spvp_pipeline_load"));
  auto free = reinterpret_cast<decltype(&spvp_pipeline_free)>(dlsym(library, "spvp_pipeline_free"));
  fs::current_path("system");
  spvp_pipeline* pipeline = nullptr;
  EXPECT_EQ(load("mine", nullptr, &pipeline), SPVP_OUTCOME_DONE);
  fs::current_path("..");
  free(pipeline);
  dlclose(library);
}

TEST_F(AbiTest, TheFilesOfVersionOneStillOpen) {
  EXPECT_THAT(
      Shell("spvpass run -p v1/pipeline.yaml -D tier=low -D quality=2 v1/module.spvasm -o a"),
      testing::MatchesRegex("spvpass: note: `verify: semantic` left 0 of 1 modules and "
                            "0 of [0-9]+ passes undecided.\n"));
  EXPECT_EQ(Shell("spvpass test v1/case.spvasm"), "1 passed, 0 failed\n");
  ASSERT_EQ(Shell("spvpass replay v1/module.spvasm v1/record.yaml -o variant.spv"), "");
  EXPECT_THAT(Shell("spvpass equiv v1/module.spvasm variant.spv"), StartsWith("No difference"));
}

// Each value's path and type, such as "{modules[{input string". A status counts by its text.
std::set<std::string> Shape(const std::string& json) {
  std::set<std::string> shape;
  std::vector<std::string> open = {""};
  std::string key;
  for (size_t at = 0, end; (at = json.find_first_not_of(" \n,:", at)) != std::string::npos;
       at = end) {
    const char first = json[at];
    end = at + 1;
    if (first == '{' || first == '[') {
      open.push_back(open.back() + key + first);
      shape.insert(open.back());
    } else if (first == '}' || first == ']') {
      open.pop_back();
    } else if (first == '"') {
      while (json.at(end++) != '"') end += json[end - 1] == '\\';
      std::string text = json.substr(at + 1, end - at - 2);
      if (json.at(end) == ':') {
        key = text;
        continue;
      }
      shape.insert(open.back() + key + ' ' +
                   (key == "status" || key == "outcome" ? text : "string"));
    } else {
      end = json.find_first_of(",]}", at);
      shape.insert(open.back() + key +
                   (first == 'n'  ? " null"
                    : first > '9' ? " boolean"
                                  : " number"));
    }
    key.clear();
  }
  return shape;
}

TEST_F(AbiTest, ReportsKeepTheKeysAndColumnsOfVersionOne) {
  for (std::string name : {"module.spvasm", "case.spvasm"})
    WriteFile("c/" + name, ReadFile("v1/" + name));
  WriteFile("c/bad.spv", "x\n");
  // A list in a report shows its keys only if it has an entry, so this gives `live-values` a win.
  WriteFile("c/loads.spvasm", R"(OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid %action = OpTypeFunction %void %int = OpTypeInt 32 1
    %local = OpTypePointer Function %int %one = OpConstant %int 1
    %main = OpFunction %void None %action %entry = OpLabel %v = OpVariable %local Function %one
    %a = OpLoad %int %v %b = OpLoad %int %v %sum = OpIAdd %int %a %b OpReturn OpFunctionEnd)");
  WriteFile("a.yaml", "passes: []");
  WriteFile("b.yaml", "passes: [strip-debug, ssa-rewrite]");
  Shell("spvpass run -p b.yaml c -o out --stats stats.json");
  Shell("spvpass ab a.yaml b.yaml --corpus c --json ab.json --csv ab.csv");
  for (std::string name : {"stats.json", "ab.json"}) {
    EXPECT_THAT(ReadFile(name), StartsWith("{\"version\": 1,"));
    const std::set<std::string> stored = Shape(ReadFile("v1/" + name)),
                                today = Shape(ReadFile(name));
    ASSERT_GT(stored.size(), 10U);
    for (const std::string& path : stored) EXPECT_EQ(today.count(path), 1U) << name << ": " << path;
  }
  std::string columns;
  std::getline(std::ifstream("ab.csv"), columns);
  std::istringstream stored(Shell("tr -s ',\r' '\n\n' <v1/ab.csv"));
  for (std::string column; stored >> column;) EXPECT_THAT(columns, HasSubstr(column));
}

TEST_F(AbiTest, TheNamesOfVersionOneRemain) {
  std::ifstream names("v1/names.txt");
  std::string command, said;
  for (std::string line; std::getline(names, line);) {
    if (line[0] == '$') {
      command = "spvpass" + line.substr(1);
      ASSERT_THAT(said = Shell(command), Not(StartsWith("FAILED"))) << command;
      for (char& c : said) c = c == ',' || c == ':' || c == '[' || c == '\n' ? ' ' : c;
    } else if (line[0] != '#') {
      std::istringstream words(line);
      for (std::string word; words >> word;)
        EXPECT_NE(said.find(' ' + word + ' '), std::string::npos) << command << " lacks " << word;
    }
  }
  EXPECT_NE(command, "");
}

}  // namespace
