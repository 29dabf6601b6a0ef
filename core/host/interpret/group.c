// The operations of subgroups and workgroups: votes, ballots, shuffles, reductions and scans.
#include <math.h>

#include "core/host/interpret/checks.h"
#include "core/host/interpret/compute.h"
#include "core/host/interpret/handlers.h"
#include "core/host/interpret/layout.h"

enum { BALLOT_WORDS = 4, BALLOT_BITS = 32 * BALLOT_WORDS, QUAD = 4 };

// An instruction, with its operands counted from the first after any scope.
typedef struct collective {
  machine* x;
  operation op;
  tangle t;
} collective;

static value operand_in(const collective* c, uint32_t lane, uint32_t index) {
  return value_in(c->x, c->t.lanes[lane], operand_at(&c->op, index));
}

static scalar scalar_in(const collective* c, uint32_t lane, uint32_t index) {
  return scalar_at(operand_in(c, lane, index), 0);
}

static value result_in(const collective* c, uint32_t lane) {
  return value_in(c->x, c->t.lanes[lane], c->op.inst);
}

// The first active lane from `lane` on, or the size.
static uint32_t active_from(const collective* c, uint32_t lane) {
  while (lane < c->t.size && !c->t.lanes[lane]) lane++;
  return lane;
}

#define FOR_EACH_LANE(c, lane) \
  for (uint32_t lane = active_from(c, 0); (lane) < (c)->t.size; (lane) = active_from(c, (lane) + 1))

static bool ballot_has(value ballot, uint64_t lane) {
  return lane < BALLOT_BITS && scalar_at(ballot, lane / 32).bits >> lane % 32 & 1;
}

// Reductions and scans

typedef struct reduction {
  uint16_t opcodes[3];
  uint32_t code;
  enum { ZERO, ONE, ALL_ONES, MOST, LEAST } identity;
} reduction;

// clang-format off
static const reduction reductions[] = {
    {{SpvOpGroupNonUniformIAdd, SpvOpGroupIAdd, SpvOpGroupIAddNonUniformAMD}, SpvOpIAdd, ZERO},
    {{SpvOpGroupNonUniformFAdd, SpvOpGroupFAdd, SpvOpGroupFAddNonUniformAMD}, SpvOpFAdd, ZERO},
    {{SpvOpGroupNonUniformSMin, SpvOpGroupSMin, SpvOpGroupSMinNonUniformAMD}, GLSL(SMin), MOST},
    {{SpvOpGroupNonUniformUMin, SpvOpGroupUMin, SpvOpGroupUMinNonUniformAMD}, GLSL(UMin), ALL_ONES},
    {{SpvOpGroupNonUniformFMin, SpvOpGroupFMin, SpvOpGroupFMinNonUniformAMD}, GLSL(NMin), MOST},
    {{SpvOpGroupNonUniformSMax, SpvOpGroupSMax, SpvOpGroupSMaxNonUniformAMD}, GLSL(SMax), LEAST},
    {{SpvOpGroupNonUniformUMax, SpvOpGroupUMax, SpvOpGroupUMaxNonUniformAMD}, GLSL(UMax), ZERO},
    {{SpvOpGroupNonUniformFMax, SpvOpGroupFMax, SpvOpGroupFMaxNonUniformAMD}, GLSL(NMax), LEAST},
    {{SpvOpGroupNonUniformIMul, SpvOpGroupIMulKHR}, SpvOpIMul, ONE},
    {{SpvOpGroupNonUniformFMul, SpvOpGroupFMulKHR}, SpvOpFMul, ONE},
    {{SpvOpGroupNonUniformBitwiseAnd, SpvOpGroupBitwiseAndKHR}, SpvOpBitwiseAnd, ALL_ONES},
    {{SpvOpGroupNonUniformBitwiseOr, SpvOpGroupBitwiseOrKHR}, SpvOpBitwiseOr, ZERO},
    {{SpvOpGroupNonUniformBitwiseXor, SpvOpGroupBitwiseXorKHR}, SpvOpBitwiseXor, ZERO},
    {{SpvOpGroupNonUniformLogicalAnd, SpvOpGroupLogicalAndKHR}, SpvOpLogicalAnd, ONE},
    {{SpvOpGroupNonUniformLogicalOr, SpvOpGroupLogicalOrKHR}, SpvOpLogicalOr, ZERO},
    {{SpvOpGroupNonUniformLogicalXor, SpvOpGroupLogicalXorKHR}, SpvOpLogicalNotEqual, ZERO},
};
// clang-format on

static const reduction* reduction_of(uint32_t code) {
  for (const reduction* r = reductions; r < reductions + COUNT_OF(reductions); r++) {
    if (r->opcodes[0] == code || r->opcodes[1] == code || r->opcodes[2] == code) return r;
  }
  return NULL;
}

static scalar identity_of(const reduction* r, uint8_t format) {
  static const double reals[] = {[ZERO] = 0, [ONE] = 1, [MOST] = INFINITY, [LEAST] = -INFINITY};
  uint64_t sign = UINT64_C(1) << (format_width(format) - 1);
  const uint64_t integers[] = {
      [ZERO] = 0, [ONE] = 1, [ALL_ONES] = UINT64_MAX, [MOST] = sign - 1, [LEAST] = sign};
  return format_is_float(format) ? scalar_of_real(format, reals[r->identity])
                                 : scalar_of(format, integers[r->identity]);
}

// Combines one component over the listed lanes.
static void combine(const collective* c, const reduction* r, SpvGroupOperation kind,
                    spvp_span lanes, uint32_t component) {
  scalar total = identity_of(r, layout_of(c->x, c->op.type)->format);
  spvp_foreach (lanes, lane) {
    scalar before = total;
    scalar own = scalar_at(operand_in(c, lane, 1), component);
    total = lane == lanes.items[0] ? own : compute_pair(c->x, r->code, total, own);
    result_in(c, lane).at[component] = kind == SpvGroupOperationExclusiveScan ? before : total;
  }
  if (kind != SpvGroupOperationReduce) return;
  spvp_foreach (lanes, lane) result_in(c, lane).at[component] = total;
}

static bool shares_cluster(const collective* c, uint32_t a, uint32_t b) {
  SpvGroupOperation kind = operand_at(&c->op, 0);
  if (kind >= SpvGroupOperationPartitionedReduceEXT) return ballot_has(operand_in(c, a, 2), b);
  uint64_t size = kind == SpvGroupOperationClusteredReduce ? scalar_in(c, a, 2).bits : 0;
  return !size || a / size == b / size;
}

static void reduce(const collective* c, const reduction* r) {
  machine* x = c->x;
  SpvGroupOperation kind = operand_at(&c->op, 0);
  if (kind == SpvGroupOperationClusteredReduce) {
    if (first_scalar(x, operand_at(&c->op, 2)).bits > c->t.size) {
      machine_fault(x, "has a cluster that is larger than its subgroup");
    }
    kind = SpvGroupOperationReduce;
  } else if (kind >= SpvGroupOperationPartitionedReduceEXT) {
    kind -= SpvGroupOperationPartitionedReduceEXT;
  }
  bool* is_done = heap_zeroed(x->heap, c->t.size, sizeof *is_done);
  word_vec cluster = {0};
  FOR_EACH_LANE(c, first) {
    if (is_done[first]) continue;
    cluster.count = 0;
    for (uint32_t lane = first; lane < c->t.size; lane = active_from(c, lane + 1)) {
      if (is_done[lane] || (lane != first && !shares_cluster(c, first, lane))) continue;
      is_done[lane] = true;
      vec_push(x->heap, &cluster, lane);
    }
    for (uint32_t i = 0; i < c->op.result.count; i++) {
      combine(c, r, kind, (spvp_span){cluster.items, cluster.count}, i);
    }
  }
  vec_free(x->heap, &cluster);
  heap_free(x->heap, is_done);
}

// Votes and ballots

static scalar are_equal(machine* x, value a, value b) {
  scalar all = scalar_of(FORMAT_BOOL, true);
  for (uint32_t i = 0; i < a.count; i++) {
    scalar equal = scalar_undefined(FORMAT_BOOL);
    const shaped in[] = {{{a.at + i, 1}, a.at->format, 0}, {{b.at + i, 1}, a.at->format, 0}};
    compute_shaped(x, format_is_float(a.at->format) ? SpvOpFOrdEqual : SpvOpIEqual, in, 2,
                   &(shaped){{&equal, 1}, FORMAT_BOOL, 0}, 1);
    all = compute_pair(x, SpvOpLogicalAnd, all, equal);
  }
  return all;
}

// `code` is the `and` or `or` that joins the votes of each run of `width` lanes.
static void vote(const collective* c, uint32_t code, bool on_equality, uint32_t width) {
  for (uint32_t start = 0; start < c->t.size; start += width) {
    uint32_t first = active_from(c, start);
    scalar outcome = scalar_of(FORMAT_BOOL, code == SpvOpLogicalAnd);
    for (uint32_t lane = first; lane < start + width; lane = active_from(c, lane + 1)) {
      scalar own = on_equality ? are_equal(c->x, operand_in(c, first, 0), operand_in(c, lane, 0))
                               : scalar_in(c, lane, 0);
      outcome = compute_pair(c->x, code, outcome, own);
    }
    for (uint32_t lane = first; lane < start + width; lane = active_from(c, lane + 1)) {
      *result_in(c, lane).at = outcome;
    }
  }
}

static void ballot(const collective* c) {
  bool is_partition = c->op.code == SpvOpGroupNonUniformPartitionEXT;
  uint32_t first = active_from(c, 0);
  FOR_EACH_LANE(c, reader) {
    value result = result_in(c, reader);
    if (reader != first && !is_partition) {
      value_assign(result, result_in(c, first));
      continue;
    }
    value_clear(c->x, result, c->op.type, 0);
    FOR_EACH_LANE(c, lane) {
      scalar is_set = is_partition
                          ? are_equal(c->x, operand_in(c, reader, 0), operand_in(c, lane, 0))
                          : scalar_in(c, lane, 0);
      if (lane / 32 >= result.count) break;
      result.at[lane / 32].bits |= (uint64_t)(is_set.bits || (is_partition && lane == reader))
                                   << lane % 32;
      // One undefined bit does not make the others so.
      if (is_set.flags & VALUE_UNRELIABLE) result.at[lane / 32].flags = VALUE_UNSTABLE;
    }
  }
}

static uint64_t count_ballot(const collective* c, uint32_t lane) {
  SpvGroupOperation kind = operand_at(&c->op, 0);
  uint32_t end =
      kind == SpvGroupOperationReduce ? c->t.size : lane + (kind == SpvGroupOperationInclusiveScan);
  value bits = operand_in(c, lane, 1);
  uint64_t count = 0;
  for (uint32_t i = 0; i < end; i++) count += ballot_has(bits, i);
  return count;
}

static scalar find_in_ballot(const collective* c, value bits, uint8_t format) {
  bool wants_lowest = c->op.code == SpvOpGroupNonUniformBallotFindLSB;
  for (uint32_t i = 0; i < c->t.size; i++) {
    uint32_t lane = wants_lowest ? i : c->t.size - 1 - i;
    if (ballot_has(bits, lane)) return scalar_of(format, lane);
  }
  return scalar_undefined(format);
}

static scalar examine_ballot(const collective* c, uint32_t lane) {
  uint8_t format = layout_of(c->x, c->op.type)->format;
  bool counts = c->op.code == SpvOpGroupNonUniformBallotBitCount;
  value bits = operand_in(c, lane, counts);
  scalar result;
  if (counts) {
    result = scalar_of(format, count_ballot(c, lane));
  } else if (c->op.code == SpvOpGroupNonUniformInverseBallot) {
    result = scalar_of(format, ballot_has(bits, lane));
  } else if (c->op.code == SpvOpGroupNonUniformBallotBitExtract) {
    scalar index = scalar_in(c, lane, 1);
    result = scalar_of(format, ballot_has(bits, index.bits));
    result.flags =
        (index.flags & VALUE_UNRELIABLE) | (index.bits < c->t.size ? 0 : VALUE_UNDEFINED);
  } else {
    result = find_in_ballot(c, bits, format);
  }
  result.flags |= value_flags(bits);
  return result;
}

// Shuffles

// The lane that `lane` reads from. It may be inactive or out of range.
static uint64_t source_lane(const collective* c, uint32_t lane) {
  const uint32_t* size = c->x->program->group_size;
  uint64_t n = scalar_in(c, lane, 1).bits;
  uint64_t cluster = c->op.operands.count > 2 ? scalar_in(c, lane, 2).bits : 0;
  if (!cluster) cluster = c->t.size;
  // clang-format off
  switch (c->op.code) {
    case SpvOpGroupNonUniformBroadcastFirst: case SpvOpSubgroupFirstInvocationKHR:
      return active_from(c, 0);
    case SpvOpGroupNonUniformShuffleXor: return lane ^ n;
    case SpvOpGroupNonUniformShuffleUp: return lane - n;
    case SpvOpGroupNonUniformShuffleDown: return lane + n;
    case SpvOpGroupNonUniformQuadBroadcast: return n < QUAD ? lane / QUAD * QUAD + n : UINT64_MAX;
    case SpvOpGroupNonUniformQuadSwap: return lane ^ (n + 1);
    case SpvOpGroupNonUniformRotateKHR: return lane / cluster * cluster + (lane + n) % cluster;
    case SpvOpGroupBroadcast:
      return n + size[0] * (scalar_at(operand_in(c, lane, 1), 1).bits +
                            size[1] * scalar_at(operand_in(c, lane, 1), 2).bits);
    default: return n;
  }
  // clang-format on
}

static void shuffle(const collective* c) {
  machine* x = c->x;
  uint32_t code = c->op.code;
  bool needs_uniform_index = code == SpvOpGroupNonUniformBroadcast ||
                             code == SpvOpGroupNonUniformRotateKHR ||
                             code == SpvOpSubgroupReadInvocationKHR;
  FOR_EACH_LANE(c, lane) {
    x->self = c->t.lanes[lane];
    if (needs_uniform_index) {
      check_uniform(x, 0, scalar_in(c, lane, 1), "broadcasts or rotates by a divergent index");
    }
    uint64_t source = source_lane(c, lane);
    bool is_active = source < c->t.size && c->t.lanes[source];
    value result = result_in(c, lane);
    value_assign(result, operand_in(c, is_active ? source : lane, 0));
    uint8_t flags = value_flags(operand_in(c, lane, 1)) | (is_active ? 0 : VALUE_UNDEFINED);
    for (uint32_t i = 0; i < result.count; i++) result.at[i].flags |= flags;
  }
}

static bool has_scope(uint32_t code) {
  return !(code >= SpvOpSubgroupBallotKHR && code <= SpvOpSubgroupAllEqualKHR) &&
         code != SpvOpSubgroupReadInvocationKHR && code != SpvOpGroupNonUniformQuadAllKHR &&
         code != SpvOpGroupNonUniformQuadAnyKHR && code != SpvOpGroupNonUniformPartitionEXT;
}

bool run_group_operation(machine* x, const operation* op, tangle t) {
  collective all = {x, *op, t};
  const collective* c = &all;
  all.op.operands = spvp_operands(x->m, op->inst, has_scope(op->code));
  // clang-format off
  switch (op->code) {
    case SpvOpControlBarrier: break;
    case SpvOpGroupNonUniformElect:
      FOR_EACH_LANE(c, lane) *result_in(c, lane).at = scalar_of(FORMAT_BOOL, t.lanes[lane] == x->self);
      break;
    case SpvOpGroupNonUniformAll: case SpvOpGroupAll: case SpvOpSubgroupAllKHR:
      vote(c, SpvOpLogicalAnd, false, t.size); break;
    case SpvOpGroupNonUniformAny: case SpvOpGroupAny: case SpvOpSubgroupAnyKHR:
      vote(c, SpvOpLogicalOr, false, t.size); break;
    case SpvOpGroupNonUniformAllEqual: case SpvOpSubgroupAllEqualKHR:
      vote(c, SpvOpLogicalAnd, true, t.size); break;
    case SpvOpGroupNonUniformQuadAllKHR: vote(c, SpvOpLogicalAnd, false, QUAD); break;
    case SpvOpGroupNonUniformQuadAnyKHR: vote(c, SpvOpLogicalOr, false, QUAD); break;
    case SpvOpGroupNonUniformBallot: case SpvOpSubgroupBallotKHR:
    case SpvOpGroupNonUniformPartitionEXT:
      ballot(c); break;
    case SpvOpGroupNonUniformInverseBallot ... SpvOpGroupNonUniformBallotFindMSB:
      FOR_EACH_LANE(c, lane) *result_in(c, lane).at = examine_ballot(c, lane);
      break;
    case SpvOpGroupNonUniformBroadcast: case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpGroupNonUniformShuffle ... SpvOpGroupNonUniformShuffleDown:
    case SpvOpGroupNonUniformQuadBroadcast: case SpvOpGroupNonUniformQuadSwap:
    case SpvOpGroupNonUniformRotateKHR: case SpvOpGroupBroadcast:
    case SpvOpSubgroupFirstInvocationKHR: case SpvOpSubgroupReadInvocationKHR:
      shuffle(c); break;
    default:
      if (!reduction_of(op->code)) return false;
      reduce(c, reduction_of(op->code));
  }
  // clang-format on
  return true;
}
