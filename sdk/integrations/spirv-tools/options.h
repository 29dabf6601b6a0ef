// The objects that SPIRV-Tools' headers leave opaque.
#ifndef SDK_INTEGRATIONS_SPIRV_TOOLS_OPTIONS_H
#define SDK_INTEGRATIONS_SPIRV_TOOLS_OPTIONS_H

#include <optional>

#include "sdk/integrations/spirv-tools/pipelines.h"

struct spv_context_t {
  const char* environment;
  spvtools::MessageConsumer consumer;
};

// Setting an option allocates nothing, so it cannot fail.
struct spv_validator_options_t {
  struct Layout {
    uint32_t size, alignment;
  };

  std::optional<uint32_t> limits[spv_validator_limit_max_id_bound + 1];
  bool relax_struct_store, relax_logical_pointer, before_hlsl_legalization;
  bool relax_block_layout, uniform_buffer_standard_layout, scalar_block_layout;
  bool workgroup_scalar_block_layout, skip_block_layout;
  bool allow_localsizeid, allow_offset_texture_operand, allow_vulkan_32_bit_bitwise;
  Layout buffer, image, sampler, tensor;
};

struct spv_optimizer_options_t {
  bool run_validator = true;
  spv_validator_options_t validator = {};
  uint32_t max_id_bound = kDefaultMaxIdBound;
  bool preserve_bindings = false, preserve_spec_constants = false;
};

namespace spvpass {

// The flags of `spvpass val` that say the same.
Flags ValidatorFlags(const spv_validator_options_t& options);

}  // namespace spvpass

#endif
