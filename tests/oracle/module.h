// Reads, validates and rewrites modules with SPIRV-Tools, independently of the code under test.
#ifndef TESTS_ORACLE_MODULE_H_
#define TESTS_ORACLE_MODULE_H_

#include <spirv/unified1/spirv.h>

#include <string>
#include <vector>

#include "tests/oracle/job.h"

namespace oracle {

struct Instruction {
  SpvOp opcode;
  Words operands;                // Every word after the first, the type and result among them.
  std::vector<size_t> ids = {};  // Where `operands` holds an id.
  uint32_t type = 0;
  uint32_t result = 0;
  bool debug = false;  // A name, line, source or non-semantic instruction.
};

struct Module {
  Words header;
  std::vector<Instruction> instructions;
};

struct EntryPoint {
  SpvExecutionModel model;
  std::string name;
};

bool IsOneOf(SpvOp opcode, std::initializer_list<SpvOp> opcodes);

// Throws std::runtime_error when the words are not SPIR-V.
Module Decode(const Words& words);
Words Encode(const Module& module);

std::vector<EntryPoint> EntryPoints(const Words& words);

// What spirv-val finds wrong under Vulkan 1.`vulkan_minor`; empty when nothing.
std::string Validate(const Words& words, int vulkan_minor);

Words StripDebugInfo(const Words& words);

// The entry points and functions, with the declarations and decorations that they use, less debug
// instructions and with ids numbered by first use. Modules with equal code behave alike.
Words CodeOf(const Words& words);

// Forbids a driver to contract or reorder float arithmetic or to ignore -0, infinity and NaN.
Words PinFloats(const Words& words);

// Gives each OpSpecConstantOp that selects between vectors a vector as its condition. Lavapipe
// applies a scalar one to the first component alone, and takes it as false for the others.
Words SplatSpecConditions(const Words& words);

}  // namespace oracle

#endif  // TESTS_ORACLE_MODULE_H_
