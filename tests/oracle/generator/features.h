// What the graphics profile adds to a program: images, derivatives, subgroup operations, more
// atomics, relaxed precision, and what geometry and tessellation shaders can do.
#ifndef TESTS_ORACLE_GENERATOR_FEATURES_H_
#define TESTS_ORACLE_GENERATOR_FEATURES_H_

#include "tests/oracle/generator/state.h"

namespace oracle {

// Chooses the stage and the features, and enables their extensions.
void ChooseGraphicsFeatures(State& state);

// A statement that uses one of the program's features, and one that hashes its result.
void WriteFeatureUse(State& state);

}  // namespace oracle

#endif  // TESTS_ORACLE_GENERATOR_FEATURES_H_
