// Decoding, validation and the rewrites that comparisons need.
#include "tests/oracle/module.h"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <unordered_map>

namespace oracle {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr size_t kBoundWord = 3;

auto MakeContext(int vulkan_minor) {
  constexpr spv_target_env kEnvironments[] = {SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1,
                                              SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3};
  return std::unique_ptr<spv_context_t, void (*)(spv_context)>(
      spvContextCreate(kEnvironments[vulkan_minor]), spvContextDestroy);
}

bool IsDebug(const spv_parsed_instruction_t& parsed) {
  if (parsed.opcode == SpvOpExtInstImport) {
    return std::strcmp(reinterpret_cast<const char*>(parsed.words + 2), "GLSL.std.450") != 0;
  }
  if (parsed.ext_inst_type != SPV_EXT_INST_TYPE_NONE) {
    return parsed.ext_inst_type != SPV_EXT_INST_TYPE_GLSL_STD_450;
  }
  return IsOneOf(static_cast<SpvOp>(parsed.opcode),
                 {SpvOpLine, SpvOpNoLine, SpvOpName, SpvOpMemberName, SpvOpString, SpvOpSource,
                  SpvOpSourceContinued, SpvOpSourceExtension, SpvOpModuleProcessed});
}

bool IsId(spv_operand_type_t type) {
  return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
         type == SPV_OPERAND_TYPE_RESULT_ID || type == SPV_OPERAND_TYPE_SCOPE_ID ||
         type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

spv_result_t AddInstruction(void* module, const spv_parsed_instruction_t* parsed) {
  Instruction inst = {static_cast<SpvOp>(parsed->opcode),
                      Words(parsed->words + 1, parsed->words + parsed->num_words),
                      {},
                      parsed->type_id,
                      parsed->result_id,
                      IsDebug(*parsed)};
  for (size_t i = 0; i < parsed->num_operands; i++) {
    if (IsId(parsed->operands[i].type)) inst.ids.push_back(parsed->operands[i].offset - 1);
  }
  static_cast<Module*>(module)->instructions.push_back(std::move(inst));
  return SPV_SUCCESS;
}

void Append(Words& words, SpvOp opcode, const Words& operands) {
  words.push_back((operands.size() + 1) << SpvWordCountShift | opcode);
  words.insert(words.end(), operands.begin(), operands.end());
}

class CodeWriter {
 public:
  Words Write(const Module& module) {
    std::vector<const Instruction*> code;
    bool in_functions = false;
    for (const Instruction& inst : module.instructions) {
      in_functions = in_functions || inst.opcode == SpvOpFunction;
      if (inst.debug) continue;
      if (IsOneOf(inst.opcode, {SpvOpDecorate, SpvOpMemberDecorate})) {
        Words decoration;
        Append(decoration, inst.opcode, Words(inst.operands.begin() + 1, inst.operands.end()));
        decorations_[inst.operands[0]].insert(decoration);
      } else if (in_functions || IsOneOf(inst.opcode, {SpvOpEntryPoint, SpvOpExecutionMode,
                                                       SpvOpExecutionModeId, SpvOpMemoryModel})) {
        code.push_back(&inst);
      } else if (inst.result != 0) {
        declarations_[inst.result] = &inst;
      }
    }
    // The list grows as declarations are first used.
    for (size_t i = 0; i < code.size(); i++) Write(*code[i], code);
    return words_;
  }

 private:
  void Write(const Instruction& inst, std::vector<const Instruction*>& code) {
    Words operands = inst.operands;
    // An entry point's interface is left out: it comes in any order, and follows from the code.
    if (inst.opcode == SpvOpEntryPoint && inst.ids.size() > 1) operands.resize(inst.ids[1]);
    for (const size_t at : inst.ids) {
      if (at >= operands.size()) break;
      const auto [entry, is_new] = numbers_.emplace(operands[at], numbers_.size());
      const auto declaration = declarations_.find(operands[at]);
      if (is_new && declaration != declarations_.end()) code.push_back(declaration->second);
      operands[at] = entry->second;
    }
    Append(words_, inst.opcode, operands);
    const auto decorations = decorations_.find(inst.result);
    if (decorations == decorations_.end()) return;
    for (const Words& words : decorations->second) {
      words_.insert(words_.end(), words.begin(), words.end());
    }
  }

  std::unordered_map<uint32_t, const Instruction*> declarations_;
  std::unordered_map<uint32_t, std::set<Words>> decorations_;
  std::unordered_map<uint32_t, uint32_t> numbers_;
  Words words_;
};

void InsertBeforeFirst(Module& module, std::initializer_list<SpvOp> opcodes,
                       const std::vector<Instruction>& added) {
  auto& all = module.instructions;
  const auto place = std::find_if(all.begin(), all.end(), [&](const Instruction& inst) {
    return IsOneOf(inst.opcode, opcodes);
  });
  all.insert(place, added.begin(), added.end());
}

Words StringOperand(const std::string& text) {
  Words words(text.size() / sizeof(uint32_t) + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return words;
}

}  // namespace

bool IsOneOf(SpvOp opcode, std::initializer_list<SpvOp> opcodes) {
  return std::find(opcodes.begin(), opcodes.end(), opcode) != opcodes.end();
}

Module Decode(const Words& words) {
  Module module;
  if (spvBinaryParse(MakeContext(3).get(), &module, words.data(), words.size(), nullptr,
                     AddInstruction, nullptr) != SPV_SUCCESS) {
    throw std::runtime_error("not a SPIR-V module");
  }
  module.header.assign(words.begin(), words.begin() + kHeaderWords);
  return module;
}

Words Encode(const Module& module) {
  Words words = module.header;
  for (const Instruction& inst : module.instructions) Append(words, inst.opcode, inst.operands);
  return words;
}

std::vector<EntryPoint> EntryPoints(const Words& words) {
  std::vector<EntryPoint> entries;
  for (const Instruction& inst : Decode(words).instructions) {
    if (inst.opcode != SpvOpEntryPoint) continue;
    entries.push_back({static_cast<SpvExecutionModel>(inst.operands[0]),
                       reinterpret_cast<const char*>(&inst.operands[2])});
  }
  return entries;
}

std::string Validate(const Words& words, int vulkan_minor) {
  spv_diagnostic diagnostic = nullptr;
  const spv_result_t result =
      spvValidateBinary(MakeContext(vulkan_minor).get(), words.data(), words.size(), &diagnostic);
  const std::string message = diagnostic != nullptr ? diagnostic->error : "invalid";
  spvDiagnosticDestroy(diagnostic);
  return result == SPV_SUCCESS ? "" : message;
}

Words StripDebugInfo(const Words& words) {
  Module module = Decode(words);
  auto& all = module.instructions;
  all.erase(std::remove_if(all.begin(), all.end(), std::mem_fn(&Instruction::debug)), all.end());
  return Encode(module);
}

Words CodeOf(const Words& words) { return CodeWriter().Write(Decode(words)); }

Words PinFloats(const Words& words) {
  Module module = Decode(words);
  std::set<uint32_t> unpinned;
  std::vector<Instruction> modes;
  uint32_t entry_point = 0;
  for (const Instruction& inst : module.instructions) {
    if (inst.opcode == SpvOpEntryPoint) entry_point = inst.operands[1];
    if (inst.opcode == SpvOpTypeFloat) {
      modes.push_back({SpvOpExecutionMode,
                       {entry_point, SpvExecutionModeSignedZeroInfNanPreserve, inst.operands[1]}});
    }
    if (IsOneOf(inst.opcode, {SpvOpFNegate, SpvOpFAdd, SpvOpFSub, SpvOpFMul, SpvOpFDiv,
                              SpvOpVectorTimesScalar})) {
      unpinned.insert(inst.result);
    }
  }
  for (const Instruction& inst : module.instructions) {
    if (inst.opcode == SpvOpDecorate && inst.operands[1] == SpvDecorationNoContraction) {
      unpinned.erase(inst.operands[0]);
    }
  }
  std::vector<Instruction> decorations;
  decorations.reserve(unpinned.size());
  for (const uint32_t id : unpinned) {
    decorations.push_back({SpvOpDecorate, {id, SpvDecorationNoContraction}});
  }
  InsertBeforeFirst(module, {SpvOpDecorate, SpvOpMemberDecorate}, decorations);
  InsertBeforeFirst(module, {SpvOpExecutionMode, SpvOpExecutionModeId}, modes);
  InsertBeforeFirst(module, {SpvOpExtension, SpvOpExtInstImport, SpvOpMemoryModel},
                    {{SpvOpCapability, {SpvCapabilitySignedZeroInfNanPreserve}},
                     {SpvOpExtension, StringOperand("SPV_KHR_float_controls")}});
  return Encode(module);
}

Words SplatSpecConditions(const Words& words) {
  const Module module = Decode(words);
  Module splatted = {module.header, {}};
  uint32_t& bound = splatted.header[kBoundWord];
  std::map<uint32_t, uint32_t> type_of;
  std::map<uint32_t, uint32_t> length_of;
  std::map<Words, uint32_t> vector_types;  // by component type and length
  for (const Instruction& inst : module.instructions) {
    type_of[inst.result] = inst.type;
    if (inst.opcode != SpvOpTypeVector) continue;
    length_of[inst.result] = inst.operands[2];
    vector_types[{inst.operands[1], inst.operands[2]}] = inst.result;
  }
  // A type may be needed before the place where the module has it, and must not come twice.
  std::set<uint32_t> declared;
  const auto vector_type = [&](uint32_t component, uint32_t length) {
    uint32_t& id = vector_types[{component, length}];
    if (id == 0) id = bound++;
    if (declared.insert(id).second) {
      splatted.instructions.push_back({SpvOpTypeVector, {id, component, length}});
    }
    return id;
  };
  for (Instruction inst : module.instructions) {
    if (inst.opcode == SpvOpTypeVector) {
      vector_type(inst.operands[1], inst.operands[2]);
      continue;
    }
    if (inst.opcode == SpvOpSpecConstantOp && inst.operands[2] == SpvOpSelect &&
        length_of[inst.type] != 0 && length_of[type_of[inst.operands[3]]] == 0) {
      uint32_t& condition = inst.operands[3];
      Words splat = {vector_type(type_of[condition], length_of[inst.type]), bound++};
      splat.insert(splat.end(), length_of[inst.type], condition);
      splatted.instructions.push_back({SpvOpSpecConstantComposite, splat});
      condition = splat[1];
    }
    splatted.instructions.push_back(inst);
  }
  return Encode(splatted);
}

}  // namespace oracle
