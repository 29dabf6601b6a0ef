// Loads pipelines once for the whole process, as compilers make an optimiser for each shader.
#ifndef SDK_INTEGRATIONS_SPIRV_TOOLS_PIPELINES_H
#define SDK_INTEGRATIONS_SPIRV_TOOLS_PIPELINES_H

#include <memory>

#include "sdk/integrations/spirv-tools/messages.h"

namespace spvpass {

using Flags = std::vector<std::string>;
using Pipeline = std::shared_ptr<const spvp_pipeline>;

// The flags as libspvpass takes them, which ends with null. They must outlive the result.
std::vector<const char*> NullTerminated(const Flags& flags);

// The pipeline for spirv-opt's flags, or null after adding an error. Any thread may call it.
Pipeline LoadPipeline(const Flags& flags, Messages& messages);

// The flag that runs the pipeline which SPVPASS_PIPELINE names, or "" if it names none.
std::string UserPipelineFlag();

}  // namespace spvpass

#endif
