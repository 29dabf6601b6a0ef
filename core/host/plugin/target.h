// The GPU and environment that a pipeline is for, as plugins ask about them.
#ifndef CORE_HOST_PLUGIN_TARGET_H
#define CORE_HOST_PLUGIN_TARGET_H

#include "core/host/ir/module.h"
#include "core/host/support/hash_map.h"

typedef struct target_description {
  spvp_target view;         // first, so that ir_module.target leads to the rest
  spvp_value keys;          // the map under `target`
  VEC(const char*) lacked;  // the names under `lacks`, each once
  hash_map lacked_numbers;  // from target_instruction_key to an index into `lacked`, plus one
} target_description;

// `glsl_instruction` is 0 unless the opcode is an OpExtInst of GLSL.std.450.
static inline uint64_t target_instruction_key(SpvOp opcode, uint32_t glsl_instruction) {
  return (uint64_t)glsl_instruction << 32 | opcode;
}

// Sets `present`, by index into the module's target's `lacked`, to whether the module has one.
void target_find_lacked(const ir_module* ir, bool* present);

// The table's entries for <spvpass/target.h>.
const spvp_target* target_view(spvp_module* m);
const spvp_value* target_value(spvp_module* m, const char* path);
bool target_lacks(spvp_module* m, SpvOp opcode, uint32_t glsl_instruction);
bool target_implies_capability(spvp_module* m, SpvCapability capability);
bool target_require_version(spvp_module* m, uint32_t version);

#endif
