// What a compiler registers with an optimiser.
#ifndef SDK_INTEGRATIONS_SPIRV_TOOLS_STEP_H
#define SDK_INTEGRATIONS_SPIRV_TOOLS_STEP_H

#include <spirv-tools/optimizer.hpp>

#include "sdk/integrations/spirv-tools/options.h"

namespace spvpass {

// What a stage reads of the one before it. The sets are the caller's, and are used only in a run.
struct LiveInputs {
  std::unordered_set<uint32_t>*locations = nullptr, *built_ins = nullptr;
};

// A pass or a preset.
struct Step {
  enum Kind {
    kPlain,
    kUnserved,          // a run fails with `refusal`
    kUserPipeline,      // the pipeline that SPVPASS_PIPELINE names
    kSetsSpecValues,    // gives the constants `spec_values`
    kFindsLiveInputs,   // fills `live`
    kTakesLiveInputs,   // its flag takes `live` as a value
    kRepeatsLiveInputs  // its flag takes the same value as the last step of the kind above
  };

  std::string name;  // for GetPassNames
  Flags flags;       // spirv-opt's
  Kind kind = kPlain;
  bool preserves_interface = false;
  std::string refusal = {};
  std::vector<spvp_spec_value> spec_values = {};
  LiveInputs live = {};
};

// The step for one flag. Its name is the flag without the dashes and the value.
inline Step StepOf(const std::string& flag) {
  size_t start = flag.rfind("--", 0) == 0 ? 2 : 1;
  return {flag.substr(start, flag.find('=') - start), {flag}};
}

}  // namespace spvpass

struct spvtools::Optimizer::PassToken::Impl : spvpass::Step {};

#endif
