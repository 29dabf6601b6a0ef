// A fixture that runs the installed program beside glslang, spirv-link and spirv-val.
#ifndef TESTS_LINK_FIXTURE_H
#define TESTS_LINK_FIXTURE_H

#include "tests/plugin/sandbox.h"

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

inline size_t Count(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string::npos; at++) count++;
  return count;
}

class LinkFixture : public Sandbox {
 protected:
  void SetUp() override {
    const fs::path runfiles = fs::current_path();
    Sandbox::SetUp();
    fs::create_directory_symlink(runfiles, "tree");
    fs::create_directory_symlink((runfiles / PEER_PROGRAM).parent_path(), "peer");
  }

  // All that the command prints, after "FAILED" if it fails.
  static std::string Shell(const std::string& command) {
    const std::string line =
        "(PATH=$PWD/tree/stage/bin:$PWD/peer:$PATH; " + command + ") </dev/null >log 2>&1";
    const bool failed = std::system(line.c_str()) != 0;
    return (failed ? "FAILED " : "") + ReadFile("log");
  }

  // Compiles NAME.comp, or whatever stage its extension says, to NAME.spv.
  static void Compile(const fs::path& file, const std::string& source, const std::string& flags) {
    WriteFile(file, "#version 450\n" + source + "\n");
    ASSERT_THAT(
        Shell("glslang -V " + flags + " " + file.string() + " -o " + file.stem().string() + ".spv"),
        Not(StartsWith("FAILED")));
  }

  // The text of out.spv, if the command made it and spirv-val accepts it. Else what went wrong.
  static std::string Result(const std::string& command, const std::string& env = "spv1.6") {
    return Shell("rm -f out.spv; " + command + " && spirv-val --target-env " + env +
                 " out.spv && spvpass dis out.spv");
  }
};

MATCHER(IsValid, "") { return arg.rfind("; SPIR-V", 0) == 0; }

#endif
