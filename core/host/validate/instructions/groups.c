// Group and subgroup instructions.
#include "core/host/validate/instructions/families.h"

enum { VALUE = BOOL | INT | FLOAT | LANES, BALLOT = UINT | VEC4 };

static bool check_group(validator* v, spvp_inst inst) { return check_execution_scope(v, inst, 0); }

static bool check_broadcast(validator* v, spvp_inst inst) {
  return check_group(v, inst) &&
         (v->version >= SPIRV_VERSION(1, 5) ||
          expect_named(v, inst, 2, CONSTANT, "before SPIR-V 1.5, the invocation to read"));
}

static bool check_bit_count(validator* v, spvp_inst inst) {
  return check_group(v, inst) &&
         REQUIRE(v, inst,
                 !v->vulkan || spvp_operand(v->m, inst, 1) <= SpvGroupOperationExclusiveScan,
                 VUID(OpGroupNonUniformBallotBitCount, 04685),
                 "the operation must be Reduce, InclusiveScan or ExclusiveScan");
}

static bool check_reduction(validator* v, spvp_inst inst) {
  uint32_t operation = spvp_operand(v->m, inst, 1);
  bool is_partitioned = operation >= SpvGroupOperationPartitionedReduceNV;
  CHECK(v, inst, operation <= SpvGroupOperationExclusiveScan || spvp_operand(v->m, inst, 3),
        "operand-count", "%s needs a %s", enumerant_name(v, OPERAND_GroupOperation, operation),
        is_partitioned ? "ballot" : "cluster size");
  return check_group(v, inst) &&
         (is_partitioned ? expect_named(v, inst, 3, INT | VEC4, "the ballot")
                         : expect(v, inst, 3, ONE_UINT | CONSTANT));
}

static bool check_rotate(validator* v, spvp_inst inst) {
  uint64_t size = 1;
  known_integer(v->m, spvp_operand(v->m, inst, 3), &size);
  return check_group(v, inst) && REQUIRE(v, inst, size && !(size & (size - 1)), "cluster-size",
                                         "the cluster size must be a power of two");
}

static bool check_async_copy(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type to = operand_type(m, inst, 1);
  bool to_workgroup = spvp_storage_class(m, to) == SpvStorageClassWorkgroup;
  return expect_storage(v, inst, 1, STORAGE(Workgroup) | STORAGE(CrossWorkgroup)) &&
         expect_storage(v, inst, 2, to_workgroup ? STORAGE(CrossWorkgroup) : STORAGE(Workgroup)) &&
         expect_type(v, inst, operand_type(m, inst, 2), POINTER_TO | SAME, spvp_pointee(m, to),
                     "operand 'Source'");
}

#define SUBGROUP(name, ...) SUBGROUP_WITH(name, check_group, __VA_ARGS__)
#define SUBGROUP_WITH(name, more, result, ...) \
  SIGNATURE(SpvOpGroupNonUniform##name, more, result, ANY, __VA_ARGS__)
#define REDUCTION(name, type) SUBGROUP_WITH(name, check_reduction, type, ANY, SAME)
#define GROUP_REDUCTION(name, type) SIGNATURE(SpvOpGroup##name, NULL, type, ANY, ANY, SAME)

const signature* group_signature(SpvOp opcode) {
  switch (opcode) {
    SUBGROUP(Elect, ONE_BOOL, ANY)
    SUBGROUP(All, ONE_BOOL, ONE_BOOL)
    SUBGROUP(Any, ONE_BOOL, ONE_BOOL)
    SUBGROUP(AllEqual, ONE_BOOL, VALUE)
    SUBGROUP(BroadcastFirst, VALUE, SAME)
    SUBGROUP_WITH(Broadcast, check_broadcast, VALUE, SAME, ONE_UINT)
    SUBGROUP_WITH(QuadBroadcast, check_broadcast, VALUE, SAME, ONE_UINT)
    SUBGROUP(QuadSwap, VALUE, SAME, ONE_UINT | CONSTANT)
    SUBGROUP(Shuffle, VALUE, SAME, ONE_UINT)
    SUBGROUP(ShuffleXor, VALUE, SAME, ONE_UINT)
    SUBGROUP(ShuffleUp, VALUE, SAME, ONE_UINT)
    SUBGROUP(ShuffleDown, VALUE, SAME, ONE_UINT)
    SUBGROUP_WITH(RotateKHR, check_rotate, VALUE, SAME, ONE_UINT, ONE_UINT | CONSTANT)
    SUBGROUP(Ballot, BALLOT, ONE_BOOL)
    SUBGROUP(InverseBallot, ONE_BOOL, BALLOT)
    SUBGROUP(BallotBitExtract, ONE_BOOL, BALLOT, ONE_UINT)
    SUBGROUP_WITH(BallotBitCount, check_bit_count, ONE_UINT, ANY, BALLOT)
    SUBGROUP(BallotFindLSB, ONE_UINT, BALLOT)
    SUBGROUP(BallotFindMSB, ONE_UINT, BALLOT)
    REDUCTION(IAdd, INTS)
    REDUCTION(IMul, INTS)
    REDUCTION(SMin, INTS)
    REDUCTION(SMax, INTS)
    REDUCTION(BitwiseAnd, INTS)
    REDUCTION(BitwiseOr, INTS)
    REDUCTION(BitwiseXor, INTS)
    REDUCTION(UMin, UINTS)
    REDUCTION(UMax, UINTS)
    REDUCTION(FAdd, FLOATS)
    REDUCTION(FMul, FLOATS)
    REDUCTION(FMin, FLOATS)
    REDUCTION(FMax, ANY_FLOAT | LANES)
    REDUCTION(LogicalAnd, BOOLS)
    REDUCTION(LogicalOr, BOOLS)
    REDUCTION(LogicalXor, BOOLS)

    GROUP_REDUCTION(IAdd, INTS)
    GROUP_REDUCTION(SMin, INTS)
    GROUP_REDUCTION(SMax, INTS)
    GROUP_REDUCTION(UMin, INTS)
    GROUP_REDUCTION(UMax, INTS)
    GROUP_REDUCTION(FAdd, FLOATS)
    GROUP_REDUCTION(FMin, FLOATS)
    GROUP_REDUCTION(FMax, FLOATS)
    SIGNATURE(SpvOpGroupAll, NULL, ONE_BOOL, ANY, ONE_BOOL)
    SIGNATURE(SpvOpGroupAny, NULL, ONE_BOOL, ANY, ONE_BOOL)
    SIGNATURE(SpvOpGroupBroadcast, NULL, VALUE | NUMBER, ANY, SAME)
    SIGNATURE(SpvOpGroupAsyncCopy, check_async_copy, TYPE(Event), ANY, POINTER_TO | NUMBER | LANES,
              POINTER_TO, SIZE_T, SIZE_T, TYPE(Event))
    SIGNATURE(SpvOpGroupWaitEvents, NULL, ANY, ANY, INT32, POINTER_TO | TYPE(Event))
    default:
      return NULL;
  }
}
