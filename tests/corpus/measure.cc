// Both jobs are one walk over the instructions.
#include "tests/corpus/measure.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spirv/unified1/spirv.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

namespace corpus {
namespace {

SpvOp Opcode(const Words& inst) { return static_cast<SpvOp>(inst[0] & SpvOpCodeMask); }

std::vector<Words> Instructions(const Words& words) {
  std::vector<Words> insts;
  for (size_t at = kHeaderWords; at < words.size();) {
    size_t count = std::clamp<size_t>(words[at] >> SpvWordCountShift, 1, words.size() - at);
    insts.emplace_back(words.begin() + at, words.begin() + at + count);
    at += count;
  }
  return insts;
}

std::string_view String(const Words& inst, size_t index) {
  return reinterpret_cast<const char*>(&inst[index]);
}

std::set<uint32_t> Imports(const std::vector<Words>& insts, std::string_view prefix) {
  std::set<uint32_t> ids;
  for (const Words& inst : insts) {
    if (Opcode(inst) == SpvOpExtInstImport && String(inst, 2).rfind(prefix, 0) == 0) {
      ids.insert(inst[1]);
    }
  }
  return ids;
}

bool IsExtInstOf(const Words& inst, const std::set<uint32_t>& sets) {
  SpvOp op = Opcode(inst);
  return (op == SpvOpExtInst || op == SpvOpExtInstWithForwardRefsKHR) && sets.count(inst[3]);
}

uint64_t CountCode(const std::vector<Words>& insts) {
  std::set<uint32_t> non_semantic = Imports(insts, "NonSemantic.");
  uint64_t count = 0;
  bool inside = false;
  for (const Words& inst : insts) {
    SpvOp op = Opcode(inst);
    if (op == SpvOpFunction || op == SpvOpFunctionEnd) {
      inside = op == SpvOpFunction;
    } else if (inside && op != SpvOpLabel && op != SpvOpLine && op != SpvOpNoLine) {
      count += !IsExtInstOf(inst, non_semantic);
    }
  }
  return count;
}

// The storage class of each variable, and of the pointers that are derived from it.
std::map<uint32_t, uint32_t> StorageClasses(const std::vector<Words>& insts) {
  std::map<uint32_t, uint32_t> classes;
  for (const Words& inst : insts) {
    SpvOp op = Opcode(inst);
    if (op == SpvOpVariable || op == SpvOpUntypedVariableKHR) classes[inst[2]] = inst[3];
    bool derives =
        op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || op == SpvOpCopyObject;
    if (derives && classes.count(inst[3])) classes[inst[2]] = classes[inst[3]];
  }
  return classes;
}

// A module in a form where equal meaning is equal contents.
struct Canonical {
  std::set<Words> annotations;
  std::vector<Words> rest;  // each followed by its line and scope
};

bool IsAnnotation(SpvOp op) {
  return op == SpvOpName || op == SpvOpMemberName || op == SpvOpDecorate || op == SpvOpDecorateId ||
         op == SpvOpDecorateString || op == SpvOpMemberDecorate || op == SpvOpMemberDecorateString;
}

void ApplyGroup(const Words& use, std::set<Words>& annotations) {
  bool to_members = Opcode(use) == SpvOpGroupMemberDecorate;
  for (const Words& decoration : std::set<Words>(annotations)) {
    if (decoration[1] != use[1] || Opcode(decoration) == SpvOpName) continue;
    for (size_t at = 2; at < use.size(); at += 1 + to_members) {
      Words copy = decoration;
      copy[1] = use[at];
      if (to_members) {
        copy.insert(copy.begin() + 2, use[at + 1]);
        bool is_string = Opcode(decoration) == SpvOpDecorateString;
        copy[0] = copy.size() << SpvWordCountShift |
                  (is_string ? SpvOpMemberDecorateString : SpvOpMemberDecorate);
      }
      annotations.insert(copy);
    }
  }
}

// The line and the scope in force.
class Position {
 public:
  explicit Position(const std::vector<Words>& insts)
      : sets_(Imports(insts, "NonSemantic.Shader.DebugInfo.")) {
    sets_.merge(Imports(insts, "OpenCL.DebugInfo.100"));
  }

  // Whether the instruction does nothing but move the position.
  bool Take(const Words& inst) {
    SpvOp op = Opcode(inst);
    if (op == SpvOpLine || op == SpvOpNoLine) return Set(line_, inst, 1);
    if (!IsExtInstOf(inst, sets_)) return false;
    switch (inst[4]) {
      case NonSemanticShaderDebugInfo100DebugScope:
      case NonSemanticShaderDebugInfo100DebugNoScope:
        return Set(scope_, inst, 5);
      case NonSemanticShaderDebugInfo100DebugLine:
      case NonSemanticShaderDebugInfo100DebugNoLine:
        return Set(debug_line_, inst, 5);
      default:
        return false;
    }
  }

  Words Mark(Words inst) {
    SpvOp op = Opcode(inst);
    if (op == SpvOpLabel || op == SpvOpFunctionEnd) {
      in_block_ = op == SpvOpLabel;
      line_ = debug_line_ = scope_ = {};
    } else if (in_block_) {
      for (const Words* part : {&line_, &debug_line_, &scope_}) {
        inst.push_back(part->size());
        inst.insert(inst.end(), part->begin(), part->end());
      }
    }
    return inst;
  }

 private:
  static bool Set(Words& part, const Words& inst, size_t first_operand) {
    part.assign(inst.begin() + first_operand, inst.end());
    return true;
  }

  std::set<uint32_t> sets_;
  Words line_, debug_line_, scope_;
  bool in_block_ = false;
};

Canonical Canonicalize(const Words& words) {
  std::vector<Words> insts = Instructions(words);
  Position position(insts);
  Canonical module;
  std::set<uint32_t> groups;
  for (const Words& inst : insts) {
    SpvOp op = Opcode(inst);
    if (IsAnnotation(op)) {
      module.annotations.insert(inst);
    } else if (op == SpvOpDecorationGroup) {
      groups.insert(inst[1]);
    } else if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate) {
      ApplyGroup(inst, module.annotations);
    } else if (!position.Take(inst)) {
      module.rest.push_back(position.Mark(inst));
    }
  }
  for (auto at = module.annotations.begin(); at != module.annotations.end();) {
    at = groups.count((*at)[1]) ? module.annotations.erase(at) : next(at);
  }
  return module;
}

template <typename List>
std::string FirstDifference(const List& expected, const List& actual) {
  auto show = [](auto at, auto end) -> std::string {
    if (at == end) return "nothing";
    std::string text = "opcode " + std::to_string(Opcode(*at)) + " with";
    for (size_t i = 1; i < at->size(); i++) text += " " + std::to_string((*at)[i]);
    return text;
  };
  auto [a, b] = std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end());
  if (a == expected.end() && b == actual.end()) return "";
  return "expected " + show(a, expected.end()) + ", found " + show(b, actual.end());
}

// A literal that equals a variable's id passes for a use, so this errs on the low side.
uint64_t CountUnusedResources(const std::vector<Words>& insts) {
  std::set<uint32_t> unused;
  bool in_code = false;
  for (const Words& inst : insts) {
    if (Opcode(inst) == SpvOpDecorate && inst[2] == SpvDecorationBinding) unused.insert(inst[1]);
    in_code |= Opcode(inst) == SpvOpFunction;
    for (size_t at = 1; in_code && at < inst.size(); at++) unused.erase(inst[at]);
  }
  return unused.size();
}

}  // namespace

Measures Measure(const Words& words) {
  std::vector<Words> insts = Instructions(words);
  std::map<uint32_t, uint32_t> classes = StorageClasses(insts);
  auto is_in = [&](uint32_t id, SpvStorageClass storage) {
    return classes.count(id) && classes[id] == static_cast<uint32_t>(storage);
  };
  Measures m = {};
  m.bytes = m.bytes_without_names = words.size() * sizeof(uint32_t);
  m.instructions = CountCode(insts);
  m.unused_resources = CountUnusedResources(insts);
  for (const Words& inst : insts) {
    SpvOp op = Opcode(inst);
    m.local_loads += op == SpvOpLoad && is_in(inst[3], SpvStorageClassFunction);
    m.resources += op == SpvOpDecorate && inst[2] == SpvDecorationBinding;
    if (op == SpvOpEntryPoint) {
      for (size_t at = 4 + String(inst, 3).size() / 4; at < inst.size(); at++) {
        m.interface +=
            is_in(inst[at], SpvStorageClassInput) || is_in(inst[at], SpvStorageClassOutput);
      }
    } else if (op == SpvOpName || op == SpvOpMemberName) {
      m.names++;
      m.bytes_without_names -= inst.size() * sizeof(uint32_t);
      m.outer_names += classes.count(inst[1]) && !is_in(inst[1], SpvStorageClassFunction) &&
                       !is_in(inst[1], SpvStorageClassPrivate);
    }
  }
  return m;
}

std::string CompareInstructions(const Words& expected, const Words& actual) {
  Canonical a = Canonicalize(expected);
  Canonical b = Canonicalize(actual);
  std::string difference = FirstDifference(a.rest, b.rest);
  return difference.empty() ? FirstDifference(a.annotations, b.annotations) : difference;
}

}  // namespace corpus
