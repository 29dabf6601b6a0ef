// Measures branch distances (Korel, "Automated software test data generation", 1990).
#include "core/host/interpret/probes.h"

#include <math.h>
#include <string.h>

#include "core/host/interpret/inputs.h"
#include "core/host/interpret/nudge.h"

enum { MOST_COMPARISONS = 1 << 16 };

static bool is_input(uint32_t origin) { return origin && !(origin & ORIGIN_COMPARISON); }

static void add_lead(machine* x, spvp_inst goal, lead l) {
  probes* p = x->probes;
  if (p->is_met[goal] || p->noted_in[goal] == p->run || !is_input(l.origin)) return;
  if (!isfinite(l.distance) || l.distance == 0) return;
  p->noted_in[goal] = p->run;
  l.goal = goal;
  vec_push(x->heap, &p->leads, l);
}

static double gap_between(scalar from, scalar to, bool is_unsigned) {
  if (format_is_float(from.format)) return real_of(to) - real_of(from);
  if (is_unsigned) return (double)(int64_t)(to.bits - from.bits);
  return (double)(int64_t)((uint64_t)signed_of(to) - (uint64_t)signed_of(from));
}

static bool is_equality(uint32_t code) {
  return code == SpvOpIEqual || code == SpvOpINotEqual ||
         (code >= SpvOpFOrdEqual && code <= SpvOpFUnordNotEqual);
}

static void note_comparison(machine* x, scalar* result, lead turn) {
  probes* p = x->probes;
  result->origin = 0;
  if (p->comparisons.count == MOST_COMPARISONS) return;
  result->origin = ORIGIN_COMPARISON | p->comparisons.count;
  vec_push(x->heap, &p->comparisons, turn);
}

static void probe_comparison(machine* x, const operation* op, uint32_t component, scalar a,
                             scalar b) {
  probes* p = x->probes;
  scalar* result = &op->result.at[component];
  bool moves_first = result->origin == a.origin;
  scalar fixed = moves_first ? b : a;
  bool is_unsigned = op->code >= SpvOpUGreaterThan && op->code <= SpvOpULessThanEqual &&
                     (op->code - SpvOpUGreaterThan) % 2 == 0;
  lead l = {.origin = result->origin,
            .obstacle = (uint64_t)op->inst << 32 | component << 1 | moves_first,
            .distance = gap_between(moves_first ? a : b, fixed, is_unsigned)};
  p->is_met[op->inst] |= l.distance == 0;
  add_lead(x, op->inst, l);
  double step = format_is_float(a.format) ? fmax(fabs(real_of(fixed)) / 8, 0x1p-6) : 1;
  if (l.distance == 0) {
    l.distance = p->salt & 1 ? step : -step;
  } else if (!is_equality(op->code)) {
    l.distance += copysign(step, l.distance);
  }
  note_comparison(x, result, l);
}

// A test of one bit of an input is turned by adding or subtracting that bit.
static void probe_flag(machine* x, const operation* op, scalar* result, scalar a, scalar b) {
  scalar tested = result->origin == a.origin ? a : b;
  uint64_t mask = result->origin == a.origin ? b.bits : a.bits;
  if (mask & (mask - 1) || x->read_inputs.items[result->origin - 1].value.bits != tested.bits)
    return;
  double distance = result->bits ? -(double)mask : (double)mask;
  note_comparison(x, result, (lead){0, result->origin, op->inst, distance});
}

static void probe_division(machine* x, const operation* op, scalar dividend, scalar divisor) {
  if (!divisor.bits) return;
  uint64_t remainder = dividend.bits % divisor.bits;
  x->probes->is_met[op->inst] |= !remainder && dividend.bits;
  add_lead(x, op->inst, (lead){0, dividend.origin, op->inst, (double)(divisor.bits - remainder)});
}

// An input that is read as an integer and then used as a float has to be moved as a float.
static void probe_bitcast(machine* x, scalar* result) {
  observation input = x->read_inputs.items[result->origin - 1];
  if (input.value.bits != result->bits || input.value.format == result->format) return;
  *result = input_note(x, input.place, *result);
}

bool is_probed(uint32_t code) {
  return code == SpvOpBitcast || code == SpvOpBitwiseAnd ||
         (code >= SpvOpIEqual && code <= SpvOpFUnordGreaterThanEqual) ||
         (code >= SpvOpUDiv && code <= SpvOpSMod && code != SpvOpFDiv);
}

void probe_operation(machine* x, const operation* op) {
  for (uint32_t i = 0; i < op->result.count; i++) {
    if (!is_input(op->result.at[i].origin)) continue;
    scalar a = scalar_at(operand_value(x, op, 0), i);
    scalar b = scalar_at(operand_value(x, op, 1), i);
    if (op->code == SpvOpBitcast) {
      probe_bitcast(x, &op->result.at[i]);
    } else if (op->code == SpvOpBitwiseAnd) {
      probe_flag(x, op, &op->result.at[i], a, b);
    } else if (op->result.at[i].format == FORMAT_BOOL) {
      probe_comparison(x, op, i, a, b);
    } else {
      probe_division(x, op, a, b);
    }
  }
}

static void probe_switch(machine* x, spvp_inst inst, scalar selector) {
  const spvp_module* m = x->m;
  uint32_t width = format_width(selector.format);
  uint32_t words = width > 32 ? 2 : 1;
  lead l = {.origin = selector.origin, .obstacle = inst};
  for (uint32_t i = 2; i < spvp_operand_count(m, inst); i += words + 1) {
    l.distance =
        gap_between(selector, scalar_of(selector.format, literal_at(m, inst, i, width)), false);
    add_lead(x, spvp_operand(m, inst, i + words), l);
  }
  // Cases are mostly consecutive, so this passes them all.
  l.distance = spvp_operand_count(m, inst);
  add_lead(x, spvp_operand(m, inst, 1), l);
}

static void blame_recent_conditions(const machine* x, culprits* found) {
  for (uint32_t i = 0; i < RECENT_CONDITIONS && x->self->conditions[i]; i++) {
    nudge_find_culprits(x, x->self->conditions[i], found);
  }
}

// NULL if the block has been reached, or if this run has listed it already.
static blocked_goal* list_as_blocked(machine* x, spvp_block goal) {
  probes* p = x->probes;
  if (p->is_met[goal] || p->blocked_in[goal] == p->run) return NULL;
  p->blocked_in[goal] = p->run;
  vec_push(x->heap, &p->blocked, (blocked_goal){.goal = goal, .invocation = x->self->number});
  return &vec_last(&p->blocked);
}

static void note_blocked(machine* x, spvp_block goal, spvp_inst condition) {
  spvp_inst* recent = x->self->conditions;
  memmove(recent + 1, recent, (RECENT_CONDITIONS - 1) * sizeof *recent);
  *recent = condition;
  blocked_goal* blocked = list_as_blocked(x, goal);
  if (!blocked) return;
  nudge_find_culprits(x, condition, &blocked->culprits);
  if (blocked->culprits.count || !x->slots[goal].is_join) {
    blame_recent_conditions(x, &blocked->culprits);
  }
}

// The invocation has ended inside the call. No branch missed the code that follows it, and earlier
// calls may have reached every block of the callee, so nothing else would lead a run there.
static void note_unfinished_call(machine* x, spvp_inst call) {
  const spvp_module* m = x->m;
  spvp_inst terminator = spvp_last(m, spvp_parent(m, call));
  spvp_foreach_reference (m, terminator, i) {
    spvp_inst target = spvp_operand(m, terminator, i);
    blocked_goal* blocked =
        spvp_opcode(m, target) == SpvOpLabel ? list_as_blocked(x, target) : NULL;
    if (blocked) blame_recent_conditions(x, &blocked->culprits);
  }
}

void probe_end(machine* x) {
  probes* p = x->probes;
  const invocation* self = x->self;
  for (blocked_goal* b = p->blocked.items; b < p->blocked.items + p->blocked.count; b++) {
    if (b->culprits.count || b->invocation != self->number) continue;
    if (x->slots[b->goal].is_join) blame_recent_conditions(x, &b->culprits);
  }
  for (uint32_t i = 0; i < self->frames.count; i++) {
    spvp_inst join = self->frames.items[i].join;
    if (spvp_opcode(x->m, join) == SpvOpFunctionCall) note_unfinished_call(x, join);
  }
}

void probe_branch(machine* x, spvp_inst inst, scalar selector) {
  if (spvp_opcode(x->m, inst) == SpvOpSwitch) {
    if (is_input(selector.origin)) probe_switch(x, inst, selector);
    return;
  }
  lead turn = {0, selector.origin, inst, selector.bits ? -1 : 1};
  if (turn.origin & ORIGIN_COMPARISON) {
    turn = x->probes->comparisons.items[turn.origin ^ ORIGIN_COMPARISON];
  }
  spvp_block missed = spvp_operand(x->m, inst, selector.bits ? 2 : 1);
  add_lead(x, missed, turn);
  note_blocked(x, missed, spvp_operand(x->m, inst, 0));
}
