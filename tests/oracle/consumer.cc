// naga runs inside the runner's child. SPIRV-Cross's GLSL is compiled and run like any module.
#include "tests/oracle/consumer.h"

#include <stdexcept>

#include "tests/oracle/cross.h"

namespace oracle {

Consumer::Consumer(Kind kind, Driver driver)
    : kind_(kind), runner_({std::move(driver.icd), driver.limit_ms, kind == kNaga}) {
  if (kind == kSpirvCross && !HasSpirvCross()) throw std::runtime_error(kInstallSpirvCross);
}

Outcome Consumer::Observe(const Program& program, const Words& module) {
  if (kind_ == kNaga) return oracle::Observe(runner_, program, module);
  const Compiled compiled = ThroughGlsl(module, EntryPoints(module).at(0));
  if (compiled.module.empty()) return {compiled.log, {}};
  const std::string invalid = Validate(compiled.module, kRoundTripVulkanMinor);
  if (!invalid.empty()) return {"the GLSL from spirv-cross compiles invalidly: " + invalid, {}};
  return oracle::Observe(runner_, program, compiled.module);
}

std::string Consumer::LostLanguage(const Words& original, const Words& optimised) const {
  if (kind_ == kNaga) return "";
  return oracle::LostLanguage(original, optimised, EntryPoints(original).at(0));
}

}  // namespace oracle
