// The checks that the corpus checker makes on one module.
#ifndef TESTS_CORPUS_CHECKS_H
#define TESTS_CORPUS_CHECKS_H

#include "tests/corpus/consumers.h"
#include "tests/corpus/measure.h"
#include "tests/corpus/modules.h"
#include "tests/corpus/product.h"

namespace corpus {

struct Checks {
  bool verdicts = false;
  bool round_trip = false;
  bool loads = false;
  bool names = false;
  bool equiv = false;
  bool cross = false;
  bool naga = false;
  bool layouts = false;
  unsigned lacks = 0;  // how many lists to try
  std::string keep;    // a folder for the outputs, or empty

  bool need_output() const {
    return loads || names || equiv || cross || naga || layouts || lacks || !keep.empty();
  }
};

// Workers write these in shared memory.
struct Outcome {
  bool checked;  // some check applied to the module
  bool failed;
  bool in_peer;   // SPIRV-Tools' optimiser is running, so a crash is not spvpass's
  bool has_ours;  // `input` and `ours` are set
  bool has_peer;
  Verdict verdict;
  Reach cross, naga;
  Measures input, ours, peer;
};

// Prints what fails. `recipe` may be null.
void CheckModule(const Module& module, const Checks& checks, const Recipe* recipe,
                 Outcome& outcome);

// The flags that select the recipe on the checker's command line.
std::string DescribeRecipe(const Recipe& recipe);

}  // namespace corpus

#endif
