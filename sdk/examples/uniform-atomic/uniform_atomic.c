// Where a subgroup updates one address and ignores the result, one invocation does it for all:
//
//   atomicAdd(sum, x);    becomes    total = subgroupAdd(x);
//                                    if (subgroupElect()) atomicAdd(sum, total);
#include <spvpass/spvpass.h>

static const SpvOp reductions[] = {
    [SpvOpAtomicIAdd] = SpvOpGroupNonUniformIAdd, [SpvOpAtomicAnd] = SpvOpGroupNonUniformBitwiseAnd,
    [SpvOpAtomicSMin] = SpvOpGroupNonUniformSMin, [SpvOpAtomicOr] = SpvOpGroupNonUniformBitwiseOr,
    [SpvOpAtomicUMin] = SpvOpGroupNonUniformUMin, [SpvOpAtomicXor] = SpvOpGroupNonUniformBitwiseXor,
    [SpvOpAtomicSMax] = SpvOpGroupNonUniformSMax, [SpvOpAtomicUMax] = SpvOpGroupNonUniformUMax,
};

// An atomic with memory semantics also orders the other accesses of each invocation, and so stays.
static bool may_reduce(spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode >= SPVP_COUNT(reductions) || !reductions[opcode]) return false;
  spvp_type type = spvp_type_of(m, inst);
  bool needs_unsigned = opcode == SpvOpAtomicUMin || opcode == SpvOpAtomicUMax;
  if (spvp_width(m, type) != 32 || (needs_unsigned && spvp_is_signed(m, type))) return false;
  spvp_inst to = spvp_accessed_pointer(m, inst);
  bool is_relaxed = spvp_is_splat_of(m, spvp_operand(m, inst, 2), SpvMemorySemanticsMaskNone);
  bool is_reduced = spvp_is(m, spvp_atomic_value(m, inst), SPVP_CONVERGENT);
  return is_relaxed && !is_reduced && !spvp_is_used(m, inst) && !spvp_points_to_volatile(m, to) &&
         spvp_is_uniform_at(m, to, inst, SpvScopeSubgroup);
}

static void reduce(spvp_module* m, spvp_inst atomic) {
  spvp_add_capability(m, SpvCapabilityGroupNonUniformArithmetic);
  spvp_builder b = spvp_builder_at(m, spvp_before(m, atomic));
  spvp_inst subgroup = spvp_uint(m, SpvScopeSubgroup);
  spvp_inst total = spvp_build(&b, reductions[spvp_opcode(m, atomic)], spvp_type_of(m, atomic),
                               subgroup, SpvGroupOperationReduce, spvp_atomic_value(m, atomic));
  spvp_push_if(&b, spvp_build(&b, SpvOpGroupNonUniformElect, spvp_bool_type(m), subgroup));
  spvp_move(m, atomic, b.at);
  spvp_set_operand(m, atomic, SPVP_ATOMIC_VALUE, total);
  spvp_pop_if(&b);
}

static spvp_status run(spvp_module* m) {
  // A fragment shader might elect a helper invocation, whose atomics do nothing.
  if (spvp_has_capability(m, SpvCapabilityLinkage)) return SPVP_OK;
  spvp_foreach_entry_point (m, entry) {
    if (spvp_entry_model(m, entry) != SpvExecutionModelGLCompute) return SPVP_OK;
  }
  spvp_list atomics = {0};
  spvp_foreach_inst_in_module (m, inst) {
    if (may_reduce(m, inst)) spvp_push(m, &atomics, inst);
  }
  if (!atomics.count || !spvp_require_version(m, SPVP_VERSION_OF(1, 3))) return SPVP_OK;
  spvp_foreach (atomics, atomic) reduce(m, atomic);
  return SPVP_OK;
}

static const spvp_pass passes[] = {
    {"reduce-atomics", "Combines the atomics of a subgroup.", SPVP_PASS_OPTIMIZES, .run = run}};

SPVP_PLUGIN(.name = "uniform-atomic", .version = "1.0", .passes = SPVP_ARRAY(passes));
