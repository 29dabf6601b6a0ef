// Converts between SPIRV-Tools' sets of live inputs and the lists that the passes take, such as
// "0 1.xy 4-7 no-PointSize".
#ifndef SDK_INTEGRATIONS_SPIRV_TOOLS_LIVE_INPUTS_H
#define SDK_INTEGRATIONS_SPIRV_TOOLS_LIVE_INPUTS_H

#include "sdk/integrations/spirv-tools/step.h"

namespace spvpass {

std::string ListLiveInputs(LiveInputs live);

// Adds to the sets. A location counts as live if any of its components is.
void AddLiveInputs(const std::string& list, LiveInputs live);

}  // namespace spvpass

#endif
