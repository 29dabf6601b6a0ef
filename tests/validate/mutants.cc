#include "tests/validate/mutants.h"

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "tests/oracle/random.h"
#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/host/codec/binary.h"
}

namespace validation {
namespace {

using Inst = const binary_inst*;
using Filter = std::function<bool(Inst)>;

// An edit that does not apply leaves `out` as it was.
class Mutator {
 public:
  Mutator(const binary& b, uint64_t seed) : random(seed), b_(b) {}

  oracle::Random random;
  corpus::Words out;

  void WrongOperand() {
    Inst inst = Pick([&](Inst i) { return InCode(i) && !Ids(i).empty(); });
    if (inst) Redirect(inst, [&](Inst i, Inst) { return i->type && IsVisible(i, inst); });
  }

  // The type is right, so it is dominance and the rules beyond types that decide.
  void LikeOperand() {
    Inst inst = Pick([&](Inst i) { return InCode(i) && !Ids(i).empty(); });
    if (inst) Redirect(inst, [](Inst i, Inst old) { return i->type && i->type == old->type; });
  }

  void AnyId() {
    Inst inst = Pick([&](Inst i) { return !Ids(i).empty(); });
    if (inst) Redirect(inst, [](Inst i, Inst) { return i->result != 0; });
  }

  void WrongType() {
    Inst inst = Pick([](Inst i) { return i->type != 0; });
    if (!inst) return;
    Inst type = Pick([&](Inst i) { return IsType(i) && i < inst; });
    if (type) out[inst->offset + 1] = type->result;
  }

  void WrongOpcode() {
    Inst inst = Pick([&](Inst i) { return InCode(i) && i->type; });
    if (!inst) return;
    uint32_t opcode = inst->opcode + random.Between(-8, 8);
    const grammar_entry* other = grammar_opcode(nullptr, opcode);
    if (other && other->has_type && operands_are_plain(other, inst->word_count - 3)) {
      out[inst->offset] = inst->word_count << 16 | opcode;
    }
  }

  void WrongLiteral() {
    auto is_literal = [](uint8_t kind) { return kind == OPERAND_LITERAL || operand_is_enum(kind); };
    Inst inst = Pick([&](Inst i) { return !Words(i, is_literal).empty(); });
    if (!inst) return;
    uint32_t at = random.Pick(Words(inst, is_literal));
    out[at] += random.Pick({-1, 1, 2, 4});
  }

  void MoveInstruction() {
    Inst inst = Pick([&](Inst i) { return InCode(i); });
    if (!inst) return;
    Inst before = Pick([&](Inst i) { return InCode(i) && std::abs(i - inst) < 40; });
    auto first = out.begin() + inst->offset;
    auto to = out.begin() + before->offset;
    if (before < inst) std::rotate(to, first, first + inst->word_count);
    if (before > inst) std::rotate(first, first + inst->word_count, to);
  }

  void DropPhiEntry() {
    Inst phi = Pick(Is(SpvOpPhi, SpvOpPhi));
    if (phi && phi->word_count > 3) {
      DropWords(phi, phi->offset + 3 + 2 * random.Below((phi->word_count - 3) / 2), 2);
    }
  }

  void DropInterfaceId() {
    Inst entry = Pick(Is(SpvOpEntryPoint, SpvOpEntryPoint));
    if (!entry) return;
    uint32_t at = random.Pick(Ids(entry));
    if (at > entry->offset + 2) DropWords(entry, at, 1);
  }

  void RetargetBranch() {
    Inst branch =
        Pick([](Inst i) { return i->opcode != SpvOpLabel && Is(SpvOpLoopMerge, SpvOpSwitch)(i); });
    if (!branch) return;
    Redirect(branch, [&](Inst i, Inst old) {
      return i->opcode == SpvOpLabel && old->opcode == SpvOpLabel &&
             FunctionOf(i) == FunctionOf(old);
    });
  }

  void DropMerge() { Drop(Is(SpvOpLoopMerge, SpvOpSelectionMerge)); }
  void DropDecoration() { Drop(Is(SpvOpDecorate, SpvOpMemberDecorate)); }
  void DropCapability() { Drop(Is(SpvOpCapability, SpvOpCapability)); }
  void DropInstruction() {
    Drop([](Inst) { return true; });
  }

  void FindFunctions() {
    Inst function = nullptr;
    for (Inst i = b_.insts; i < b_.insts + b_.inst_count; i++) {
      if (i->opcode == SpvOpFunction) function = i;
      functions_.push_back(function);
    }
  }

 private:
  static Filter Is(SpvOp first, SpvOp last) {
    return [=](Inst i) { return i->opcode >= first && i->opcode <= last; };
  }

  static bool IsType(Inst i) {
    return i->result && grammar_opcode(nullptr, i->opcode)->op_class == CLASS_Type_Declaration;
  }

  Inst FunctionOf(Inst i) const { return functions_[i - b_.insts]; }
  bool InCode(Inst i) const { return FunctionOf(i) && !Is(SpvOpFunction, SpvOpFunctionEnd)(i); }
  bool IsVisible(Inst value, Inst user) const {
    return value < user && (!FunctionOf(value) || FunctionOf(value) == FunctionOf(user));
  }

  // Tries at random first, so that a large module costs little.
  Inst Pick(const Filter& filter) {
    for (int i = 0; i < 64; i++) {
      Inst inst = b_.insts + random.Below(b_.inst_count);
      if (filter(inst)) return inst;
    }
    std::vector<Inst> fitting;
    for (Inst i = b_.insts; i < b_.insts + b_.inst_count; i++) {
      if (filter(i)) fitting.push_back(i);
    }
    return fitting.empty() ? nullptr : random.Pick(fitting);
  }

  std::vector<uint32_t> Words(Inst inst, bool (*wanted)(uint8_t kind)) const {
    std::vector<uint32_t> offsets;
    for (uint32_t at = inst->offset + 1; at < inst->offset + inst->word_count; at++) {
      if (wanted(b_.kinds[at])) offsets.push_back(at);
    }
    return offsets;
  }

  std::vector<uint32_t> Ids(Inst inst) const {
    return Words(inst, [](uint8_t kind) { return operand_is_id(kind) && kind != OPERAND_TYPE_ID; });
  }

  void Redirect(Inst inst, const std::function<bool(Inst candidate, Inst old)>& filter) {
    uint32_t at = random.Pick(Ids(inst));
    Inst old = binary_definition(&b_, b_.words[at]);
    Inst other = Pick([&](Inst i) { return i != old && filter(i, old); });
    if (other) out[at] = other->result;
  }

  void DropWords(Inst inst, uint32_t at, uint32_t count) {
    out[inst->offset] -= count << 16;
    out.erase(out.begin() + at, out.begin() + at + count);
  }

  void Drop(const Filter& filter) {
    Inst inst = Pick(filter);
    if (inst) DropWords(inst, inst->offset, inst->word_count);
  }

  const binary& b_;
  std::vector<Inst> functions_;
};

constexpr struct {
  const char* name;
  void (Mutator::*apply)();
} kKinds[] = {
    {"wrong-operand", &Mutator::WrongOperand},
    {"like-operand", &Mutator::LikeOperand},
    {"any-id", &Mutator::AnyId},
    {"wrong-type", &Mutator::WrongType},
    {"wrong-opcode", &Mutator::WrongOpcode},
    {"wrong-literal", &Mutator::WrongLiteral},
    {"move-instruction", &Mutator::MoveInstruction},
    {"retarget-branch", &Mutator::RetargetBranch},
    {"drop-phi-entry", &Mutator::DropPhiEntry},
    {"drop-merge", &Mutator::DropMerge},
    {"drop-decoration", &Mutator::DropDecoration},
    {"drop-capability", &Mutator::DropCapability},
    {"drop-interface-id", &Mutator::DropInterfaceId},
    {"drop-instruction", &Mutator::DropInstruction},
};

}  // namespace

Mutant Mutate(const corpus::Words& words, uint64_t seed) {
  GuardedHeap memory;
  MessageLog log;
  binary b;
  bool decoded = false;
  memory.Run(
      [&] { decoded = binary_decode(&b, &memory, words.data(), words.size(), nullptr, &log); });
  if (!decoded || !b.inst_count) throw std::runtime_error("cannot mutate: " + log.lines);
  Mutator mutator(b, seed);
  mutator.FindFunctions();
  mutator.out = words;
  for (;;) {
    auto kind = mutator.random.Pick(kKinds);
    (mutator.*kind.apply)();
    if (mutator.out != words) return {std::move(mutator.out), kind.name};
  }
}

}  // namespace validation
