// Holds what SPIRV-Cross and naga make of an optimised module against what they make of its
// original.
#ifndef TESTS_CORPUS_CONSUMERS_H
#define TESTS_CORPUS_CONSUMERS_H

#include "tests/corpus/words.h"

namespace corpus {

// How far a comparison got. A module with several entry points gets as far as any of them.
enum class Reach {
  kNone,      // The consumer refuses the original.
  kAccepted,  // It takes the output, but the results were not compared.
  kCompared,  // The interpreter finds that its translation of the output does the same.
};

struct Consumed {
  Reach reach = Reach::kNone;
  std::string problem = "";  // What goes wrong only for the optimised module, if anything does.
};

// Converts each entry point to HLSL, MSL and GLSL, and compiles the GLSL back to interpret it.
Consumed CheckThroughCross(const Target& target, const Words& original, const Words& optimised);

// Asks naga to read and validate the module. It runs in a child, which lasts as long as the caller.
Consumed CheckThroughNaga(const Words& original, const Words& optimised);

}  // namespace corpus

#endif
