// The other stages of the pipeline in which a shader is compiled.
#ifndef PLUGINS_DRIVER_PARTNER_H
#define PLUGINS_DRIVER_PARTNER_H

#include "plugins/driver/reflect.h"

// The name of each entry point in the partner.
#define PARTNER_ENTRY_POINT "main"

#define TESSELLATION_STAGES \
  (VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT)

// The stages that the partner of this shader has.
VkShaderStageFlags partner_stages(const shader* s);

void build_partner(spvp_module* m, const spvp_module* original);

#endif
