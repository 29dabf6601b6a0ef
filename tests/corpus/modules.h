// A folder of modules, with what its manifest says of each.
#ifndef TESTS_CORPUS_MODULES_H
#define TESTS_CORPUS_MODULES_H

#include <optional>

#include "tests/corpus/flags.h"
#include "tests/corpus/words.h"

namespace corpus {

struct Selection {
  std::string folder;
  std::string manifest;
  std::string filter;
  std::string env = "spv1.6";
  unsigned sample = 0;
  unsigned seed = 1;

  // The flags that set the members above.
  std::vector<Flag> Flags();
};

struct Module {
  std::string name;  // relative to the folder
  std::string path;
  Target target;
  std::optional<bool> valid;
  uint64_t peer_instructions = 0;  // after spirv-opt -O; 0 if unknown
  uint64_t peer_bytes = 0;         // after spirv-opt -Os; 0 if unknown
};

// The selected .spv and .spvasm files, sorted by name. These throw std::runtime_error.
std::vector<Module> ListModules(const Selection& selection);
std::string ReadFile(const std::string& path);

// In native byte order; SPIRV-Tools assembles text. Empty if the file holds no words.
Words LoadWords(const Module& module);

}  // namespace corpus

#endif
