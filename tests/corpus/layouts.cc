// Each block is written out as text without ids, so that equal layouts are equal strings.
#include "tests/corpus/layouts.h"

#include <map>
#include <set>

#include "tests/oracle/module.h"

namespace corpus {
namespace {

using oracle::Instruction;

const std::map<uint32_t, const char*> kLayoutDecorations = {
    {SpvDecorationOffset, "offset"},
    {SpvDecorationArrayStride, "stride"},
    {SpvDecorationMatrixStride, "matrix-stride"},
    {SpvDecorationRowMajor, "row-major"},
    {SpvDecorationDescriptorSet, "set"},
    {SpvDecorationBinding, "binding"}};

const std::set<uint32_t> kBlockClasses = {SpvStorageClassUniform, SpvStorageClassStorageBuffer,
                                          SpvStorageClassPushConstant,
                                          SpvStorageClassShaderRecordBufferKHR};

class Blocks {
 public:
  explicit Blocks(const Words& words) {
    for (const Instruction& inst : oracle::Decode(words).instructions) {
      if (inst.opcode == SpvOpFunction) break;
      Annotate(inst);
      Declare(inst);
    }
  }

  const std::set<std::string>& descriptions() const { return descriptions_; }

 private:
  static constexpr uint32_t kWhole = ~0U;
  using Place = std::pair<uint32_t, uint32_t>;  // An id, and a member or kWhole.

  void Annotate(const Instruction& inst) {
    const Words& operands = inst.operands;
    const bool to_member =
        inst.opcode == SpvOpMemberDecorate || inst.opcode == SpvOpGroupMemberDecorate;
    const auto place_at = [&](size_t at) {
      return Place(operands[at], to_member ? operands[at + 1] : kWhole);
    };
    const size_t width = to_member ? 2 : 1;
    if (inst.opcode == SpvOpDecorate || inst.opcode == SpvOpMemberDecorate) {
      const auto known = kLayoutDecorations.find(operands[width]);
      if (known == kLayoutDecorations.end()) return;
      std::string text = known->second;
      if (operands.size() > width + 1) text += "=" + std::to_string(operands[width + 1]);
      decorations_[place_at(0)].insert(text);
    } else if (inst.opcode == SpvOpGroupDecorate || inst.opcode == SpvOpGroupMemberDecorate) {
      const std::set<std::string> group = decorations_[{operands[0], kWhole}];
      for (size_t at = 1; at < operands.size(); at += width) {
        decorations_[place_at(at)].insert(group.begin(), group.end());
      }
    }
  }

  std::string Decorations(uint32_t id, uint32_t member = kWhole) {
    std::string text;
    for (const std::string& each : decorations_[{id, member}]) text += " " + each;
    return text;
  }

  // A type's parts come before it, so their text is known.
  std::string Describe(const Instruction& inst) {
    const Words& operands = inst.operands;
    switch (inst.opcode) {
      case SpvOpConstant:
      case SpvOpSpecConstant:
        return std::to_string(operands[2]);
      case SpvOpSpecConstantOp:
        return "specialised";
      case SpvOpTypeInt:
        return (operands[2] != 0 ? "int" : "uint") + std::to_string(operands[1]);
      case SpvOpTypeFloat:
        return "float" + std::to_string(operands[1]);
      case SpvOpTypeVector:
      case SpvOpTypeMatrix:
        return text_[operands[1]] + "x" + std::to_string(operands[2]);
      case SpvOpTypeArray:
        return text_[operands[1]] + "[" + text_[operands[2]] + Decorations(inst.result) + "]";
      case SpvOpTypeRuntimeArray:
        return text_[operands[1]] + "[runtime" + Decorations(inst.result) + "]";
      case SpvOpTypeStruct: {
        std::string text = "{";
        for (size_t i = 1; i < operands.size(); i++) {
          text += " " + text_[operands[i]] + Decorations(inst.result, i - 1) + ";";
        }
        return text + " }";
      }
      case SpvOpTypePointer:
      case SpvOpTypeForwardPointer:
        return "pointer";
      default:
        return "opaque";
    }
  }

  void Declare(const Instruction& inst) {
    const Words& operands = inst.operands;
    text_[inst.opcode == SpvOpTypeForwardPointer ? operands[0] : inst.result] = Describe(inst);
    if (inst.opcode == SpvOpTypePointer) {
      const std::string& pointee = text_[pointees_[inst.result] = operands[2]];
      // Blocks that are reached by address have no variable.
      if (operands[1] == SpvStorageClassPhysicalStorageBuffer && pointee.back() == '}') {
        descriptions_.insert(pointee + " by address");
      }
    }
    const bool typed = inst.opcode == SpvOpVariable;
    const bool untyped = inst.opcode == SpvOpUntypedVariableKHR && operands.size() > 3;
    if ((typed || untyped) && kBlockClasses.count(operands[2]) != 0) {
      const uint32_t type = typed ? pointees_[inst.type] : operands[3];
      descriptions_.insert(text_[type] + Decorations(inst.result));
    }
  }

  std::map<Place, std::set<std::string>> decorations_;
  std::map<uint32_t, std::string> text_;
  std::map<uint32_t, uint32_t> pointees_;
  std::set<std::string> descriptions_;
};

}  // namespace

std::string ChangedLayout(const Words& original, const Words& optimised) {
  const Blocks before(original);
  const Blocks after(optimised);
  for (const std::string& block : after.descriptions()) {
    if (before.descriptions().count(block) == 0) return "the input has no block " + block;
  }
  return "";
}

}  // namespace corpus
