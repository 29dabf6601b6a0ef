// The stages of a graphics pipeline that draws one triangle, and random ones.
#ifndef TESTS_ORACLE_STAGE_CHAIN_H_
#define TESTS_ORACLE_STAGE_CHAIN_H_

#include <spirv/unified1/spirv.h>

#include <cstdint>
#include <string>
#include <vector>

namespace oracle {

struct StageSource {
  SpvExecutionModel model;
  std::string glsl;
};

using StageChain = std::vector<StageSource>;

// What comes before a stage's own GLSL. CORNER(n) is the position of a corner of the triangle, and
// each corner has another depth, so that perspective matters.
std::string StagePrelude(SpvExecutionModel model);

// The stages pass on varyings of many shapes. Some are unread or constant, in whole or in part. All
// values are small whole numbers, so no result depends on rounding.
StageChain GenerateStageChain(uint64_t seed);

}  // namespace oracle

#endif  // TESTS_ORACLE_STAGE_CHAIN_H_
