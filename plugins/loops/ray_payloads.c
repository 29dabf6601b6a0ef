// The part of portable-loops that keeps the old value of a ray's payload. SPIRV-Cross writes a load
// as text at the place where its value is used, and does not notice that a shader which ran in
// between has written the payload. A copy becomes a variable of its own:
//
//   %t = OpLoad %payload                 %t = OpLoad %payload
//                                        %kept = OpCopyObject %t
//   OpTraceRayKHR ... %payload           OpTraceRayKHR ... %payload
//   use %t                               use %kept
#include "plugins/loops/loop.h"
#include "plugins/loops/passes.h"

typedef struct keeper {
  spvp_module* m;
  spvp_map* dominates_call;  // by block, whether it strictly dominates a block that calls
  spvp_map* stretch_of;      // by instruction, the code between two calls that it lies in
  spvp_map* outlives;        // by value, whether its text may be written after its stretch
  uint32_t stretch;
} keeper;

static bool calls_shader_or_function(const spvp_module* m, spvp_inst inst) {
  switch (spvp_opcode(m, inst)) {
    case SpvOpTraceRayKHR:
    case SpvOpTraceNV:
    case SpvOpTraceMotionNV:
    case SpvOpTraceRayMotionNV:
    case SpvOpExecuteCallableKHR:
    case SpvOpExecuteCallableNV:
    case SpvOpFunctionCall:
      return true;
    default:
      return false;
  }
}

static bool loads_payload(const spvp_module* m, spvp_inst inst) {
  if (spvp_opcode(m, inst) != SpvOpLoad) return false;
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, spvp_load_pointer(m, inst)));
  return storage == SpvStorageClassRayPayloadKHR ||
         storage == SpvStorageClassIncomingRayPayloadKHR ||
         storage == SpvStorageClassCallableDataKHR ||
         storage == SpvStorageClassIncomingCallableDataKHR;
}

static void mark_dominators_of_calls(keeper* k, spvp_function function) {
  spvp_module* m = k->m;
  const spvp_tree* dominators = spvp_get_dominators(m, function);
  spvp_foreach (dominators->preorder, block) {
    bool calls = false;
    spvp_foreach_backwards (m, block, inst) calls |= calls_shader_or_function(m, inst);
    spvp_block above = calls ? spvp_tree_parent(dominators, block) : 0;
    for (; above && !spvp_get(k->dominates_call, above);
         above = spvp_tree_parent(dominators, above)) {
      spvp_mark(m, k->dominates_call, above);
    }
  }
}

static bool outlives_stretch(const keeper* k, spvp_inst value) {
  spvp_foreach_user (k->m, value, user) {
    if (spvp_opcode(k->m, spvp_parent(k->m, user)) != SpvOpLabel) continue;
    if (spvp_get(k->stretch_of, user) != k->stretch || spvp_get(k->outlives, user)) return true;
  }
  return false;
}

// Backwards, so that the users of a value are known before the value. A call that comes between a
// load and one of its uses is always dominated by the load.
static void keep_loads_of_block(keeper* k, spvp_block block) {
  spvp_module* m = k->m;
  bool call_follows = spvp_get(k->dominates_call, block);
  k->stretch++;
  spvp_foreach_backwards (m, block, inst) {
    bool outlives = spvp_opcode(m, inst) != SpvOpCopyObject && outlives_stretch(k, inst);
    if (outlives && call_follows && loads_payload(m, inst)) {
      keep_in_copy(m, inst);
    } else if (outlives) {
      spvp_mark(m, k->outlives, inst);
    }
    if (calls_shader_or_function(m, inst)) {
      call_follows = true;
      k->stretch++;
    }
    spvp_put(m, k->stretch_of, inst, k->stretch);
  }
}

void keep_payload_loads(spvp_module* m, spvp_function function) {
  if (!spvp_has_capability(m, SpvCapabilityRayTracingKHR) &&
      !spvp_has_capability(m, SpvCapabilityRayTracingNV)) {
    return;
  }
  keeper k = {m, spvp_new_map(m), spvp_new_map(m), spvp_new_map(m), 0};
  mark_dominators_of_calls(&k, function);
  spvp_foreach_block (m, function, block) keep_loads_of_block(&k, block);
}
