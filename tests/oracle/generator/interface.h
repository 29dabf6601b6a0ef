// The buffers, push constants and spec constants of every generated program, and their contents.
#ifndef TESTS_ORACLE_GENERATOR_INTERFACE_H_
#define TESTS_ORACLE_GENERATOR_INTERFACE_H_

#include <string>
#include <vector>

#include "tests/oracle/generator/state.h"

namespace oracle {

// Each invocation has a part of the storage buffer and a word of shared memory to itself.
constexpr char kLane[] = "lanes.of[ID]";
constexpr char kOwnTile[] = "tile[gl_LocalInvocationIndex]";
constexpr char kPublishHash[] = "hashes.of[ID] = hash;";

// An element of the lane's array `m2`, through the second binding of its buffer.
std::string AliasOfLaneArray(const std::string& index);

// Declares the interface, brings it into scope and returns inputs for it.
Job WriteInterface(State& state);

// Turns -0 into +0 wherever a program stores floats: relaxed rewrites may change a zero's sign.
void ClearZeroSigns(std::vector<Words>& buffers);

}  // namespace oracle

#endif  // TESTS_ORACLE_GENERATOR_INTERFACE_H_
