// A fixture for `spvpass ab`, with a corpus of probes whose counters run from 4 to 9.
#ifndef TESTS_CLI_AB_FIXTURE_H
#define TESTS_CLI_AB_FIXTURE_H

#include <cmath>

#include "tests/cli/fixture.h"

class AbTest : public CliTest {
 protected:
  void SetUp() override {
    CliTest::SetUp();
    Copy("tests/cli/libgauges.so", "more/libgauges.so");
    Copy("tests/cli/measured.spvasm", "measured.spvasm");
    Ship("none", "passes: []");
    Ship("down", "passes: [count-down]");
    for (int counter : {4, 5, 6, 7, 8, 9}) AddModule(counter);
  }

  void AddModule(int counter) {
    WriteFile("corpus/" + std::to_string(counter) + ".spvasm", Probe(counter));
  }

  // The number after the last of `keys`, each of which is sought after the one before.
  static double Number(const std::string& json, std::initializer_list<std::string> keys) {
    size_t at = 0;
    for (const std::string& key : keys) {
      at = json.find('"' + key + "\": ", at);
      if (at == std::string::npos) return NAN;
      at += key.size() + 4;
    }
    return std::strtod(json.c_str() + at, nullptr);
  }

  static std::string Measure(const std::string& assembly) {
    WriteFile("one/module.spvasm", assembly);
    Result result = Spvpass("ab none none --corpus one --json -");
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }
};

#endif
