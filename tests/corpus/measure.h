// Counts and compares the contents of valid modules. It reads the words itself, so that it shares
// no fault with the code that it judges.
#ifndef TESTS_CORPUS_MEASURE_H
#define TESTS_CORPUS_MEASURE_H

#include "tests/corpus/words.h"

namespace corpus {

struct Measures {
  uint64_t bytes;
  uint64_t bytes_without_names;
  uint64_t instructions;  // in functions, less labels, lines and non-semantic instructions
  uint64_t local_loads;   // of function variables, also through access chains
  uint64_t interface;     // input and output variables, once for each entry point that lists them
  uint64_t resources;     // variables with a binding
  uint64_t unused_resources;
  uint64_t outer_names;  // of module-scope variables that are not private
  uint64_t names;        // OpName and OpMemberName
};

Measures Measure(const Words& words);

// Empty if the modules have the same instructions, else the first difference. Names and decorations
// may be in any order and groups may be expanded. Lines and scopes may be written in any way that
// gives each instruction of a block the same ones.
std::string CompareInstructions(const Words& expected, const Words& actual);

}  // namespace corpus

#endif
