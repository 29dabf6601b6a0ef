// Decides which pipelines serve a compiler's list of steps.
#ifndef SDK_INTEGRATIONS_SPIRV_TOOLS_PLAN_H
#define SDK_INTEGRATIONS_SPIRV_TOOLS_PLAN_H

#include "sdk/integrations/spirv-tools/step.h"

namespace spvpass {

// All that an optimiser has been told.
struct Request {
  spv_target_env env;
  std::vector<Step> steps = {};
  bool validates_each = false;
  std::ostream *listings = nullptr, *times = nullptr;
};

// Neighbouring steps that run as one pipeline. SPIRV-Tools has settings for single passes where
// libspvpass has them for pipelines, so a list may need several.
struct Segment {
  Flags settings;
  std::vector<Step> steps;
};

// There is at least one, so that even an empty list validates.
std::vector<Segment> Plan(const Request& request, const spv_optimizer_options_t& options,
                          const uint32_t* words, size_t count);

}  // namespace spvpass

#endif
