// Decides whose turn it is. Each invocation runs for as long as it can, so the order of accesses
// to memory depends as little as possible on the shape of the code.
#include "core/host/interpret/schedule.h"

#include "core/host/interpret/convergence.h"
#include "core/host/interpret/execute.h"
#include "core/host/interpret/operations.h"
#include "core/host/interpret/ordering.h"
#include "core/host/interpret/outputs.h"
#include "core/host/interpret/probes.h"

typedef struct span {
  invocation* at;
  uint32_t count;
} span;

static bool waits_for(const machine* x, const invocation* i, bool workgroup) {
  return i->is_waiting && (x->slots[i->next].rendezvous == RENDEZVOUS_WORKGROUP) == workgroup;
}

// One that no other can still catch up with, and of those the first. NULL if none waits.
static invocation* hindmost(const machine* x, span s, bool workgroup) {
  invocation* found = NULL;
  for (invocation* i = s.at; i < s.at + s.count; i++) {
    if (waits_for(x, i, workgroup) && (!found || convergence_is_behind(i, found))) found = i;
  }
  return found;
}

// Without MaximallyReconvergesKHR, invocations that have diverged are bound to meet again only
// where control flow is uniform. A result that needs more than that may be another on a device.
static bool is_promised(const machine* x, tangle t, bool is_uniform) {
  if (is_uniform || x->program->reconverges_maximally) return true;
  for (uint32_t lane = 0; lane < t.size; lane++) {
    if (t.lanes[lane] && t.lanes[lane]->path != x->self->path) return false;
  }
  return !x->program->is_kernel;
}

static void resume(machine* x, invocation* self, spvp_inst inst, uint8_t flags) {
  x->self = self;
  value result = value_of(x, inst);
  for (uint32_t i = 0; i < result.count; i++) result.at[i].flags |= flags;
  x->steps += 1 + result.count;
  if (spvp_opcode(x->m, inst) == SpvOpControlBarrier) {
    operation op = operation_of(x, inst);
    ordering_barrier(x, operand_scalar(x, &op, 1).bits, operand_scalar(x, &op, 2).bits);
  }
  operation_finish(x, inst);
  self->is_waiting = false;
  self->clock++;
  self->next = spvp_next(x->m, inst);
}

// Runs the instruction that `first` waits at, for all who are there with it. `lanes` has room.
static void meet(machine* x, span s, invocation* first, invocation** lanes) {
  spvp_inst inst = x->current = first->next;
  rendezvous kind = x->slots[inst].rendezvous;
  bool is_workgroup = kind == RENDEZVOUS_WORKGROUP;
  tangle t = {lanes, is_workgroup ? s.count : x->inputs->subgroup_size};
  for (uint32_t lane = 0; lane < t.size; lane++) lanes[lane] = NULL;
  uint32_t count = 0;
  for (invocation* i = s.at; i < s.at + s.count; i++) {
    if (!i->is_waiting || !convergence_is_together(x, i, first)) continue;
    lanes[is_workgroup ? i->context : i->lane] = i;
    if (!count++) x->self = i;
  }
  bool is_uniform = count == s.count;
  bool is_stable = kind == RENDEZVOUS_QUAD || is_promised(x, t, is_uniform);
  operation_run_together(x, inst, t);
  if (spvp_opcode(x->m, inst) == SpvOpControlBarrier) {
    x->epoch++;
    if (is_workgroup && !is_uniform && !x->program->is_kernel &&
        machine_adds_breach(x, BREACH_BARRIER)) {
      machine_fault(x, "has a barrier that only a part of its workgroup reaches");
    }
  }
  for (uint32_t lane = 0; lane < t.size; lane++) {
    if (!lanes[lane]) continue;
    resume(x, lanes[lane], inst, is_stable ? 0 : VALUE_UNSTABLE);
    if (is_uniform) lanes[lane]->path = 0;
  }
}

static void advance(machine* x, invocation* i) {
  if (!i->next || i->is_waiting) return;
  x->self = i;
  execute_invocation(x);
  if (i->next || x->stop) return;
  if (x->probes) probe_end(x);
  output_invocation(x);
}

// A lost barrier may show in only one direction.
static bool runs_backwards(const machine* x) {
  return !x->inputs->job && x->inputs->style % 3 == 1;
}

// Runs a subgroup until all its invocations have ended or wait for the workgroup.
static void run_subgroup(machine* x, span s, invocation** lanes) {
  bool backwards = runs_backwards(x) && !x->interleaves;
  x->epoch++;
  while (!x->stop) {
    for (uint32_t i = 0; i < s.count; i++) advance(x, &s.at[backwards ? s.count - 1 - i : i]);
    invocation* first = x->interleaves ? hindmost(x, s, false) : NULL;
    if (!first || x->stop) return;
    meet(x, s, first, lanes);
  }
}

void schedule_run(machine* x, invocation* all, uint32_t count) {
  uint32_t size = x->inputs->subgroup_size;
  uint32_t subgroups = (count - 1) / size + 1;
  vec_reserve(x->heap, &x->lanes, count + size);
  span everyone = {all, count};
  for (bool waits = true; waits && !x->stop;) {
    for (uint32_t i = 0; i < subgroups; i++) {
      uint32_t first = (runs_backwards(x) ? subgroups - 1 - i : i) * size;
      run_subgroup(x, (span){all + first, count - first < size ? count - first : size},
                   x->lanes.items);
    }
    invocation* first = hindmost(x, everyone, true);
    waits = first != NULL;
    if (waits && !x->stop) meet(x, everyone, first, x->lanes.items);
  }
}
