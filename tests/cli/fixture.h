// A fixture that runs the program, installed with the probes.
#ifndef TESTS_CLI_FIXTURE_H
#define TESTS_CLI_FIXTURE_H

#include <sys/wait.h>

#include <set>

#include "tests/plugin/sandbox.h"

struct Result {
  int status;
  std::string out, err;
};

inline size_t Count(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string::npos; at++) count++;
  return count;
}

inline std::set<std::string> FilesIn(const fs::path& folder) {
  std::set<std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) files.insert(entry.path().lexically_relative(folder));
  }
  return files;
}

class CliTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    Copy("core/cli/spvpass", "prefix/bin/spvpass");
    Copy("plugins/metrics/libmetrics.so", "prefix/lib/spvpass/libmetrics.so");
    Copy("plugins/reduce/libreduce.so", "prefix/lib/spvpass/libreduce.so");
    Copy("pipelines/spirv-opt.flags", "prefix/share/spvpass/pipelines/spirv-opt.flags");
    Ship("performance", "passes: [count-down, echo]");
    Ship("size", "passes: [drop-unused]");
    Ship("legalize", "passes: [a]");
    WriteFile("in.spvasm", Probe());
    fs::create_directory("tmp");
    ASSERT_EQ(Spvpass("run --passes '' in.spvasm -o in.spv").status, 0);
  }

  // The sanitiser must leave a plugin's fault to the product.
  static Result Spvpass(const std::string& arguments, const std::string& variables = "") {
    std::string command = "TMPDIR=\"$PWD/tmp\" ASAN_OPTIONS=handle_segv=0 " + variables +
                          " prefix/bin/spvpass </dev/null >stdout 2>stderr " + arguments;
    int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, ReadFile("stdout"), ReadFile("stderr")};
  }
};

#endif
