// Finds a shader's buffers in its module, and fills them.
#include "tests/oracle/shader_file.h"

#include <map>
#include <set>
#include <stdexcept>

#include "tests/oracle/module.h"
#include "tests/oracle/process.h"
#include "tests/oracle/random.h"

namespace oracle {
namespace {

constexpr size_t kBufferWords = 1024;
constexpr size_t kPushConstantWords = 32;

// From Vulkan 1.1 on, glslang gives storage buffers a storage class of their own.
constexpr int kVulkanMinor = 1;

Words RandomWords(Random& random, size_t count) {
  Words words(count);
  for (uint32_t& word : words) word = random.Next();
  return words;
}

Job JobFor(const Module& module) {
  Random random(1);
  Job job = {.push_constants = RandomWords(random, kPushConstantWords)};
  std::map<uint32_t, uint32_t> binding_of;
  std::set<uint32_t> read_only;
  for (const Instruction& inst : module.instructions) {
    const Words& operands = inst.operands;
    if (inst.opcode == SpvOpDecorate) {
      if (operands[1] == SpvDecorationBinding) binding_of[operands[0]] = operands[2];
      if (operands[1] == SpvDecorationNonWritable) read_only.insert(operands[0]);
    }
    if (inst.opcode != SpvOpVariable || binding_of.count(inst.result) == 0) continue;
    BufferKind kind = BufferKind::kUniform;
    if (operands[2] == SpvStorageClassStorageBuffer) {
      kind = read_only.count(inst.result) != 0 ? BufferKind::kReadOnly : BufferKind::kStorage;
    }
    const auto buffer = static_cast<uint32_t>(job.buffers.size());
    job.bindings.push_back({binding_of[inst.result], buffer, kind});
    job.buffers.push_back(RandomWords(random, kBufferWords));
  }
  return job;
}

}  // namespace

Program LoadProgram(const std::string& path) {
  Program program = {ReadText(path), kVulkanMinor, Floats::kUnknown};
  if (program.source.empty()) throw std::runtime_error("cannot read " + path);
  const Compiled compiled = Compile(program);
  if (compiled.module.empty()) {
    throw std::runtime_error(path + " does not compile as a compute shader: " + compiled.log);
  }
  program.job = JobFor(Decode(compiled.module));
  return program;
}

}  // namespace oracle
