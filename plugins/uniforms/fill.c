// Builds the fill shader inside the module, hands it back, and undoes it again.
#include "plugins/uniforms/uniforms.h"

static void store_value(spvp_module* m, spvp_cursor at, spvp_inst buffer, uint32_t first_member,
                        spvp_inst value) {
  spvp_type type = spvp_type_of(m, value);
  if (spvp_is_bool(m, type)) {
    spvp_inst one = spvp_uint(m, 1);
    value = spvp_emit(m, at, SpvOpSelect, spvp_type_of(m, one), value, one, spvp_uint(m, 0));
  }
  uint32_t columns = columns_of(m, type);
  spvp_foreach_index (m, columns, i) {
    spvp_inst pointer = spvp_emit_constant_chain(m, at, buffer, SPVP_WORDS(first_member + i));
    spvp_emit_store(m, at, pointer, columns > 1 ? spvp_emit_extract(m, at, value, i) : value);
  }
}

// Returns the variables that the code uses.
static spvp_list emit_body(precomputation* p, spvp_cursor at) {
  spvp_module* m = p->m;
  spvp_list variables = {0}, code = {0};
  spvp_map* listed = spvp_new_map(m);
  spvp_foreach_item (p->candidates, candidate, c) {
    if (!c->is_in_fill) continue;
    spvp_push(m, &code, c->inst);
    if (c->read.variable && spvp_mark(m, listed, c->read.variable))
      spvp_push(m, &variables, c->read.variable);
  }
  if (!code.count) return variables;
  spvp_inst buffer = m->version >= SPVP_VERSION_OF(1, 3)
                         ? declare_buffer(p, SpvStorageClassStorageBuffer, SpvDecorationBlock)
                         : declare_buffer(p, SpvStorageClassUniform, SpvDecorationBufferBlock);
  spvp_push(m, &variables, buffer);
  spvp_map* copies = spvp_new_map(m);
  spvp_clone(m, spvp_list_span(&code), at, copies, 0);
  spvp_foreach_item (p->candidates, candidate, c) {
    if (c->is_chosen) store_value(m, at, buffer, c->first_member, spvp_get(copies, c->inst));
  }
  return variables;
}

// Collects the capabilities that the grammar lists for the roots and for all that they refer to.
static void list_capabilities(spvp_module* m, spvp_list roots, spvp_list* capabilities) {
  spvp_map* seen = spvp_new_map(m);
  spvp_list extensions = {0};
  for (spvp_inst inst; (inst = spvp_pop(m, &roots));) {
    if (!spvp_mark(m, seen, inst)) continue;
    spvp_list_enablers(m, inst, capabilities, &extensions);
    if (spvp_type_of(m, inst)) spvp_push(m, &roots, spvp_type_of(m, inst));
    spvp_foreach_input (m, inst, input) spvp_push(m, &roots, input);
    spvp_foreach_decoration (m, inst, decoration) spvp_push(m, &roots, decoration);
  }
}

// SPIRV-Cross refuses a plain compute shader that declares a capability such as RayQueryKHR.
static void trim_capabilities(spvp_module* m, spvp_block body) {
  // The grammar does not show that the members of a block need these.
  // clang-format off
  static const uint32_t for_members[] = {
      SpvCapabilityShader, SpvCapabilityFloat16, SpvCapabilityFloat64, SpvCapabilityInt8,
      SpvCapabilityInt16, SpvCapabilityInt64, SpvCapabilityLongVectorEXT,
      SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityStorageBuffer8BitAccess,
      SpvCapabilityUniformAndStorageBuffer16BitAccess, SpvCapabilityStoragePushConstant16,
      SpvCapabilityUniformAndStorageBuffer8BitAccess, SpvCapabilityStoragePushConstant8};
  // clang-format on
  spvp_list roots = {0}, wanted = {0}, kept = {0};
  spvp_foreach_in (m, SPVP_MEMORY_MODEL, inst) spvp_push(m, &roots, inst);
  spvp_foreach_in (m, body, inst) spvp_push(m, &roots, inst);
  spvp_push_all(m, &wanted, spvp_span_of(for_members, SPVP_COUNT(for_members)));
  list_capabilities(m, roots, &wanted);
  spvp_small_map asked = {0};
  spvp_foreach (wanted, capability) {
    if (!(*spvp_small_slot(m, &asked, capability))++ && capability != SpvCapabilityMatrix &&
        spvp_implies_capability(m, (SpvCapability)capability))
      spvp_push(m, &kept, capability);
  }
  spvp_foreach_in (m, SPVP_CAPABILITIES, inst) spvp_remove(m, inst);
  spvp_foreach (kept, capability) spvp_add_capability(m, (SpvCapability)capability);
}

void hand_back_fill_shader(precomputation* p) {
  spvp_module* m = p->m;
  uint32_t savepoint = spvp_savepoint(m);
  spvp_function fill = spvp_add_function(m, spvp_at_end(m, SPVP_FUNCTIONS), spvp_void_type(m));
  spvp_cursor at = spvp_at_end(m, spvp_emit(m, spvp_at_end(m, fill), SpvOpLabel, 0));
  spvp_list variables = emit_body(p, at);
  spvp_emit(m, at, SpvOpReturn, 0);

  spvp_list operands = {0};
  spvp_push_all(m, &operands, SPVP_WORDS(SpvExecutionModelGLCompute, fill));
  spvp_push_string(m, &operands, "main");
  if (m->version >= SPVP_VERSION_OF(1, 4)) spvp_push_all(m, &operands, spvp_list_span(&variables));
  spvp_inst entry = spvp_emit_span(m, spvp_at_end(m, SPVP_ENTRY_POINTS), SpvOpEntryPoint, 0,
                                   spvp_list_span(&operands));
  spvp_emit(m, spvp_at_end(m, SPVP_EXECUTION_MODES), SpvOpExecutionMode, 0, fill,
            SpvExecutionModeLocalSize, 1, 1, 1);
  trim_capabilities(m, at.parent);
  spvp_hand_back_module(m, "uniforms.spv", entry);
  spvp_roll_back(m, savepoint);
}
