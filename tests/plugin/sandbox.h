// A fixture that runs each test in an empty folder, with an installation of the probes in ./prefix.
#ifndef TESTS_PLUGIN_SANDBOX_H
#define TESTS_PLUGIN_SANDBOX_H

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace fs = std::filesystem;

inline std::string ReadFile(const fs::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

inline void WriteFile(const fs::path& path, const std::string& contents) {
  fs::create_directories(fs::absolute(path).parent_path());
  std::ofstream(path, std::ios::binary) << contents;
}

inline std::string Replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class Sandbox : public testing::Test {
 protected:
  void SetUp() override {
    std::string folder = testing::TempDir() + "sandbox-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    fs::current_path(folder);
    CopyPlugin("probes", "prefix/lib/spvpass/libprobes.so");
  }

  void TearDown() override {
    fs::path folder = fs::current_path();
    fs::current_path(runfiles_);
    fs::remove_all(folder);
  }

  void Copy(const std::string& runfile, const fs::path& to) {
    fs::create_directories(fs::absolute(to).parent_path());
    fs::copy_file(runfiles_ / runfile, to);
  }

  void CopyPlugin(const std::string& name, const fs::path& to) {
    Copy("tests/plugin/lib" + name + ".so", to);
  }

  static void Ship(const std::string& name, const std::string& yaml) {
    WriteFile("prefix/share/spvpass/pipelines/" + name + ".yaml", yaml);
  }

  std::string Runfile(const std::string& path) const { return ReadFile(runfiles_ / path); }

  std::string Probe(int counter = 3) const {
    return Replaced(Runfile("tests/plugin/probe.spvasm"), "%uint 3",
                    "%uint " + std::to_string(counter));
  }

 private:
  fs::path runfiles_ = fs::current_path();
};

#endif
