// One function per kind of fault. Each changes an instruction, or says that it cannot.
#include "tests/oracle/faults.h"

#include <algorithm>
#include <map>
#include <utility>

#include "tests/oracle/module.h"

namespace oracle {
namespace {

constexpr std::pair<SpvOp, SpvOp> kSignedAndUnsigned[] = {
    {SpvOpSLessThan, SpvOpULessThan},
    {SpvOpSLessThanEqual, SpvOpULessThanEqual},
    {SpvOpSGreaterThan, SpvOpUGreaterThan},
    {SpvOpSGreaterThanEqual, SpvOpUGreaterThanEqual},
    {SpvOpShiftRightArithmetic, SpvOpShiftRightLogical},
    {SpvOpSDiv, SpvOpUDiv},
    {SpvOpConvertSToF, SpvOpConvertUToF}};

// What a fault needs to know of the instructions before its place.
struct Seen {
  std::map<uint32_t, const Instruction*> constants;
  const Instruction* function = nullptr;
  uint32_t void_type = 0;
};

bool SwapOperands(Instruction& inst) {
  if (!IsOneOf(inst.opcode, {SpvOpISub, SpvOpFSub, SpvOpSLessThan, SpvOpULessThan,
                             SpvOpSGreaterThan, SpvOpUGreaterThan, SpvOpFOrdLessThan})) {
    return false;
  }
  std::swap(inst.operands[2], inst.operands[3]);
  return true;
}

bool SwapTargets(Instruction& inst) {
  if (inst.opcode != SpvOpBranchConditional) return false;
  std::swap(inst.operands[1], inst.operands[2]);
  return true;
}

bool Drop(Instruction& inst, SpvOp opcode) {
  if (inst.opcode != opcode) return false;
  inst = {SpvOpNop, {}};
  return true;
}

bool ChangeConstant(Instruction& inst, const Seen& seen) {
  if (!IsOneOf(inst.opcode, {SpvOpIAdd, SpvOpISub, SpvOpIMul, SpvOpBitwiseXor, SpvOpFAdd, SpvOpFSub,
                             SpvOpFMul, SpvOpStore})) {
    return false;
  }
  const auto used = seen.constants.find(inst.operands.back());
  if (used == seen.constants.end()) return false;
  for (const auto& [id, other] : seen.constants) {
    if (id == used->first || other->type != used->second->type) continue;
    inst.operands.back() = id;
    return true;
  }
  return false;
}

bool FlipSignedness(Instruction& inst) {
  for (const auto& [as_signed, as_unsigned] : kSignedAndUnsigned) {
    if (!IsOneOf(inst.opcode, {as_signed, as_unsigned})) continue;
    inst.opcode = inst.opcode == as_signed ? as_unsigned : as_signed;
    return true;
  }
  return false;
}

bool DropDiscard(Instruction& inst, const Seen& seen) {
  if (Drop(inst, SpvOpDemoteToHelperInvocation)) return true;
  if (!IsOneOf(inst.opcode, {SpvOpKill, SpvOpTerminateInvocation})) return false;
  inst.opcode = SpvOpReturn;
  return seen.function->type == seen.void_type;
}

bool Plant(Instruction& inst, Fault fault, const Seen& seen) {
  switch (fault) {
    case Fault::kSwappedOperands:
      return SwapOperands(inst);
    case Fault::kSwappedTargets:
      return SwapTargets(inst);
    case Fault::kDroppedStore:
      return Drop(inst, SpvOpStore);
    case Fault::kWrongConstant:
      return ChangeConstant(inst, seen);
    case Fault::kWrongSignedness:
      return FlipSignedness(inst);
    case Fault::kDroppedDiscard:
      return DropDiscard(inst, seen);
  }
  return false;
}

}  // namespace

std::optional<Words> PlantFault(const Words& module, Fault fault, Random& random) {
  Module decoded = Decode(module);
  std::vector<Instruction>& all = decoded.instructions;
  std::vector<std::pair<size_t, Instruction>> changes;
  Seen seen;
  for (size_t i = 0; i < all.size(); i++) {
    if (all[i].opcode == SpvOpConstant) seen.constants[all[i].result] = &all[i];
    if (all[i].opcode == SpvOpFunction) seen.function = &all[i];
    if (all[i].opcode == SpvOpTypeVoid) seen.void_type = all[i].result;
    Instruction changed = all[i];
    if (Plant(changed, fault, seen)) changes.emplace_back(i, changed);
  }
  if (changes.empty()) return std::nullopt;
  const auto [place, changed] = random.Pick(changes);
  all[place] = changed;
  if (changed.opcode == SpvOpNop) all.erase(all.begin() + static_cast<ptrdiff_t>(place));
  return Encode(decoded);
}

}  // namespace oracle
