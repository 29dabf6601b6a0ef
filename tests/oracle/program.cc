// Compiling a generated program and comparing what it computes.
#include "tests/oracle/program.h"

#include <sstream>

#include "tests/oracle/generator/interface.h"
#include "tests/oracle/module.h"

namespace oracle {

Compiled Compile(const Program& program, DebugInfo debug) {
  return CompileGlsl(program.source, program.job.stage, program.vulkan_minor, debug);
}

Outcome Observe(Runner& runner, const Program& program, const Words& module) {
  const Words given = SplatSpecConditions(module);
  if (program.floats == Floats::kArbitrary) return runner.Run(PinFloats(given), program.job);
  Outcome outcome = runner.Run(given, program.job);
  if (outcome.error.empty() && program.floats == Floats::kDyadic) ClearZeroSigns(outcome.buffers);
  return outcome;
}

std::string FirstDifference(const Outcome& expected, const Outcome& actual) {
  if (expected.error != actual.error) return actual.error.empty() ? expected.error : actual.error;
  for (size_t buffer = 0; buffer < expected.buffers.size(); buffer++) {
    for (size_t word = 0; word < expected.buffers[buffer].size(); word++) {
      const uint32_t wanted = expected.buffers[buffer][word];
      const uint32_t found = actual.buffers.at(buffer).at(word);
      if (found == wanted) continue;
      std::ostringstream text;
      text << "word " << word << " of buffer " << buffer << " is 0x" << std::hex << found
           << ", not 0x" << wanted;
      return text.str();
    }
  }
  return "";
}

}  // namespace oracle
