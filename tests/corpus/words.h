// What the corpus tools pass around: a module's words and the rules that it is held to.
#ifndef TESTS_CORPUS_WORDS_H
#define TESTS_CORPUS_WORDS_H

#include <cstdint>
#include <string>
#include <vector>

namespace corpus {

using Words = std::vector<uint32_t>;
constexpr size_t kHeaderWords = 5;

struct Target {
  std::string env;                 // as --target-env takes it
  std::vector<std::string> flags;  // spirv-val's, such as --scalar-block-layout
};

}  // namespace corpus

#endif
