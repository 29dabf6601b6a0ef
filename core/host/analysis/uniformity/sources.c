// Where uniformity starts and ends: variables, built-ins, memory and the group operations.
#include "core/host/analysis/semantics.h"
#include "core/host/analysis/uniformity/state.h"

void sources_read_module(uniformity* u) {
  const spvp_module* m = u->m;
  u->is_structured = spvp_is_structured(m);
  u->is_fragment_only = !spvp_has_capability(m, SpvCapabilityLinkage);
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    u->is_fragment_only &= spvp_opcode(m, entry) == SpvOpEntryPoint &&
                           spvp_entry_model(m, entry) == SpvExecutionModelFragment;
  }
  // A ray-tracing call may regroup the invocations into other subgroups.
  bool may_regroup = spvp_has_capability(m, SpvCapabilityRayTracingKHR) ||
                     spvp_has_capability(m, SpvCapabilityRayTracingNV);
  u->lasting = may_regroup ? IN_NO_SCOPE : IN_DRAW;
}

static scope_set scopes_of_input(const uniformity* u, spvp_inst variable) {
  const spvp_module* m = u->m;
  // The invocations of a quad belong to one primitive.
  scope_set per_primitive = u->is_fragment_only ? IN_QUAD : IN_NO_SCOPE;
  spvp_inst built_in = spvp_decoration(m, variable, SpvDecorationBuiltIn);
  if (!built_in)
    return spvp_decoration(m, variable, SpvDecorationFlat) ? per_primitive : IN_NO_SCOPE;
  switch (spvp_decoration_value(m, built_in)) {
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInDrawIndex:
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInLaunchSizeKHR:
    case SpvBuiltInWorkDim:
    case SpvBuiltInGlobalSize:
    case SpvBuiltInGlobalOffset:
      return IN_DRAW;
    case SpvBuiltInWorkgroupId:
    case SpvBuiltInWorkgroupSize:
    case SpvBuiltInNumSubgroups:
      return IN_WORKGROUP;
    case SpvBuiltInSubgroupId:
    case SpvBuiltInSubgroupSize:
      return IN_SUBGROUP & u->lasting;
    case SpvBuiltInPrimitiveId:
    case SpvBuiltInFrontFacing:
      return per_primitive;
    default:
      return IN_NO_SCOPE;
  }
}

static scope_set scopes_of_variable(const uniformity* u, spvp_inst variable) {
  switch (spvp_storage_of(u->m, variable)) {
    case SpvStorageClassInput:
      return scopes_of_input(u, variable);
    case SpvStorageClassUniform:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassAtomicCounter:
    case SpvStorageClassCrossWorkgroup:
      return IN_DRAW;
    case SpvStorageClassWorkgroup:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
      return IN_WORKGROUP;
    default:
      return IN_NO_SCOPE;
  }
}

// Front ends put NonWritable on the variable, or on each member of its block.
static bool is_declared_read_only(const spvp_module* m, spvp_inst variable) {
  if (spvp_decoration(m, variable, SpvDecorationAliased)) return false;
  if (spvp_decoration(m, variable, SpvDecorationNonWritable)) return true;
  spvp_type block = spvp_without_arrays(m, spvp_data_type(m, variable));
  if (spvp_opcode(m, block) != SpvOpTypeStruct) return false;
  for (uint32_t member = 0; member < spvp_operand_count(m, block); member++) {
    if (!spvp_member_decoration(m, block, member, SpvDecorationNonWritable)) return false;
  }
  return true;
}

node_id node_of_value(uniformity* u, spvp_inst value) {
  const spvp_module* m = u->m;
  value_record* record = &u->values.items[value];
  if (record->node) return record->node;
  if (spvp_is(m, value, SPVP_CONSTANT) || spvp_opcode(m, value) == SpvOpUndef) return 0;
  // A parameter has a second node, which gathers its arguments.
  record->node = solver_add(&u->solver, spvp_opcode(m, value) == SpvOpFunctionParameter ? 2 : 1);
  if (!spvp_is_global(m, value) || spvp_is(m, value, SPVP_SPEC_CONSTANT)) return record->node;
  bool is_variable = spvp_has_trait(m, value, SPVP_TRAIT_VARIABLE);
  SpvStorageClass storage = spvp_storage_of(m, value);
  bool is_buffer = storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform;
  record->is_read_only = is_variable && is_buffer && is_declared_read_only(m, value);
  solver_limit(&u->solver, record->node, is_variable ? scopes_of_variable(u, value) : IN_NO_SCOPE);
  return record->node;
}

static bool is_constant_scope(const spvp_module* m, spvp_inst scope, SpvScope wanted) {
  return spvp_is_scalar_constant(m, scope) && spvp_constant_bits(m, scope) == wanted;
}

scope_set sources_promised(const uniformity* u, spvp_inst value) {
  const spvp_module* m = u->m;
  if (!spvp_is(m, value, SPVP_DECORATED) || spvp_storage_of(m, value) == SpvStorageClassFunction) {
    return IN_NO_SCOPE;
  }
  spvp_inst with_scope = spvp_decoration(m, value, SpvDecorationUniformId);
  spvp_inst scope = with_scope ? spvp_decoration_value(m, with_scope) : 0;
  if (is_constant_scope(m, scope, SpvScopeWorkgroup)) return IN_WORKGROUP;
  bool is_promised = is_constant_scope(m, scope, SpvScopeSubgroup) ||
                     spvp_decoration(m, value, SpvDecorationUniform);
  return is_promised ? IN_SUBGROUP & u->lasting : IN_NO_SCOPE;
}

// Memory that the shader can write may change between the loads of two invocations.
static bool loads_what_pointer_implies(uniformity* u, spvp_inst load) {
  const spvp_module* m = u->m;
  spvp_inst pointer = spvp_load_pointer(m, load);
  SpvStorageClass storage = spvp_storage_of(m, pointer);
  if (!spvp_is_plain_access(m, load)) return false;
  if (storage == SpvStorageClassFunction || storage == SpvStorageClassInput) return true;
  spvp_stability stability = analysis_stability(u->ir, pointer);
  if (stability != SPVP_ORDINARY) return stability == SPVP_READ_ONLY;
  spvp_inst base = spvp_base_pointer(m, pointer);
  node_of_value(u, base);
  return u->values.items[base].is_read_only;
}

enum { NO_OPERAND = UINT16_MAX };

// Operations that give all invocations of a scope one result, provided that they all name the same
// invocation where an operand does that.
static const struct group_operation {
  SpvOp first, last;
  scope_set scopes;
  bool has_scope, must_reduce;
  uint16_t invocation;  // which operand it is; it is the last
} group_operations[] = {
    {SpvOpGroupNonUniformAll, SpvOpGroupNonUniformAllEqual, IN_SUBGROUP, true, false, NO_OPERAND},
    {SpvOpGroupNonUniformBroadcast, SpvOpGroupNonUniformBroadcast, IN_SUBGROUP, true, false, 2},
    {SpvOpGroupNonUniformBroadcastFirst, SpvOpGroupNonUniformBallot, IN_SUBGROUP, true, false,
     NO_OPERAND},
    {SpvOpGroupNonUniformBallotBitCount, SpvOpGroupNonUniformBallotBitCount, IN_SUBGROUP, true,
     true, 2},
    {SpvOpGroupNonUniformShuffle, SpvOpGroupNonUniformShuffle, IN_SUBGROUP, true, false, 2},
    {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor, IN_SUBGROUP, true, true, NO_OPERAND},
    {SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadBroadcast, IN_QUAD, true, false, 2},
    {SpvOpGroupNonUniformQuadAllKHR, SpvOpGroupNonUniformQuadAnyKHR, IN_QUAD, false, false,
     NO_OPERAND},
    {SpvOpSubgroupBallotKHR, SpvOpSubgroupFirstInvocationKHR, IN_SUBGROUP, false, false,
     NO_OPERAND},
    {SpvOpSubgroupAllKHR, SpvOpSubgroupAllEqualKHR, IN_SUBGROUP, false, false, NO_OPERAND},
    {SpvOpSubgroupReadInvocationKHR, SpvOpSubgroupReadInvocationKHR, IN_SUBGROUP, false, false, 1},
};

scope_set sources_limit(uniformity* u, spvp_inst inst, uint32_t* first_operand) {
  const spvp_module* m = u->m;
  SpvOp opcode = spvp_opcode(m, inst);
  *first_operand = 0;
  if (opcode == SpvOpLoad) return loads_what_pointer_implies(u, inst) ? IN_DRAW : IN_NO_SCOPE;
  if (!spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT)) return IN_DRAW;
  for (size_t i = 0; i < COUNT_OF(group_operations); i++) {
    const struct group_operation* g = &group_operations[i];
    if (opcode < g->first || opcode > g->last) continue;
    if (g->has_scope && !is_constant_scope(m, spvp_operand(m, inst, 0), SpvScopeSubgroup)) break;
    if (g->must_reduce && spvp_operand(m, inst, 1) != SpvGroupOperationReduce) break;
    *first_operand = g->invocation;
    return g->scopes & u->lasting;
  }
  return IN_NO_SCOPE;
}
