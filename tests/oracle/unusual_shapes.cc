// Both rewrites edit a decoded module in place.
#include "tests/oracle/unusual_shapes.h"

#include <algorithm>
#include <map>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

#include "tests/oracle/module.h"

namespace oracle {

Words ReversePhis(const Words& words) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
  optimizer.RegisterPerformancePasses();
  Words optimised;
  if (!optimizer.Run(words.data(), words.size(), &optimised)) {
    throw std::runtime_error("SPIRV-Tools cannot optimise the module");
  }
  Module module = Decode(optimised);
  const auto is_phi = [](const Instruction& inst) { return inst.opcode == SpvOpPhi; };
  const auto end = module.instructions.end();
  for (auto next = module.instructions.begin(); next != end;) {
    const auto first = std::find_if(next, end, is_phi);
    next = std::find_if_not(first, end, is_phi);
    std::reverse(first, next);
  }
  return Encode(module);
}

Words BypassCasts(const Words& words) {
  Module module = Decode(words);
  std::map<uint32_t, uint32_t> source_of;
  for (Instruction& inst : module.instructions) {
    if (inst.opcode == SpvOpBitcast) source_of[inst.result] = inst.operands[2];
    const bool reads_integer =
        IsOneOf(inst.opcode, {SpvOpConvertSToF, SpvOpConvertUToF, SpvOpShiftRightArithmetic,
                              SpvOpShiftLeftLogical, SpvOpSNegate});
    if (reads_integer && source_of.count(inst.operands[2]) != 0) {
      inst.operands[2] = source_of[inst.operands[2]];
    }
  }
  return Encode(module);
}

}  // namespace oracle
