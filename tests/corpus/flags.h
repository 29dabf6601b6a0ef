// A table-driven command line, for the corpus checker and the benchmark.
#ifndef TESTS_CORPUS_FLAGS_H
#define TESTS_CORPUS_FLAGS_H

#include <string>
#include <variant>
#include <vector>

namespace corpus {

struct Flag {
  const char* name;
  std::variant<bool*, unsigned*, double*, std::string*> value;
  const char* help;
};

// Sets the flags and returns the one other argument. Exits after --help or on wrong usage. Under
// `bazel run` it also moves to the folder where the user was.
std::string ParseCommandLine(int argc, char** argv, const char* usage,
                             const std::vector<Flag>& flags);

// The parts that are not empty.
std::vector<std::string> Split(const std::string& text, char separator);
std::string Join(const std::vector<std::string>& parts, const char* separator);

}  // namespace corpus

#endif
