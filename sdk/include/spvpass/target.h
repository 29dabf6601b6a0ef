// The GPU and the environment that a pipeline is for, and what they let a module use.
#ifndef SPVPASS_TARGET_H
#define SPVPASS_TARGET_H

#include <spvpass/plugin.h>

// A version as a module's header and spvp_module.version hold it.
#define SPVP_VERSION_OF(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

// What the pipeline does not state is 0 or "". It lives as long as the pipeline.
typedef struct spvp_target {
  const char* environment;  // `target-env`, such as "vulkan1.1"
  uint32_t api_version;     // of the environment's Vulkan, OpenGL or OpenCL
  uint32_t spirv_version;   // the newest that the environment takes
  uint32_t subgroup_size;
  uint32_t registers;
} spvp_target;

SPVP_INLINE const spvp_target* spvp_get_target(spvp_module* m) { return m->host->target(m); }

// A value under `target`, or NULL. Dots separate the keys, as in "acme.tile-memory". A single value
// has its `string`, and also `integer` and `real` if it is a number, `true` or `false`.
SPVP_INLINE const spvp_value* spvp_target_value(spvp_module* m, const char* path) {
  return m->host->target_value(m, path);
}

// Whether the pipeline lists an opcode under `target.lacks`. Ask before a rewrite that needs one,
// because the host undoes a pass that brings such an instruction into a module that had none.
SPVP_INLINE bool spvp_target_lacks(spvp_module* m, SpvOp opcode) {
  return m->host->target_lacks(m, opcode, 0);
}

// The same for an instruction of GLSL.std.450.
SPVP_INLINE bool spvp_target_lacks_glsl(spvp_module* m, uint32_t instruction) {
  return m->host->target_lacks(m, SpvOpExtInst, instruction);
}

// Whether the module declares the capability or one that implies it, as Geometry implies Shader.
SPVP_INLINE bool spvp_implies_capability(spvp_module* m, SpvCapability capability) {
  return m->host->implies_capability(m, capability);
}

// Makes the module's SPIR-V version at least `version`. It returns false and changes nothing if
// that is newer than `target-env` takes, if the pipeline has no `target-env`, or if the module uses
// something that the newer version forbids, such as BufferBlock from 1.4 on.
SPVP_INLINE bool spvp_require_version(spvp_module* m, uint32_t version) {
  return m->host->require_version(m, version);
}

#endif
