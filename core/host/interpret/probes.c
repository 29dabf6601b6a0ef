// Measures branch distances (Korel, "Automated software test data generation", 1990).
#include "core/host/interpret/probes.h"

#include <math.h>

static bool is_input(uint32_t origin) { return origin && !(origin & ORIGIN_COMPARISON); }

static void add_lead(machine* x, spvp_inst goal, uint32_t origin, double distance) {
  probes* p = x->probes;
  if (p->is_met[goal] || p->noted_in[goal] == p->run || !is_input(origin)) return;
  if (!isfinite(distance) || distance == 0) return;
  p->noted_in[goal] = p->run;
  vec_push(x->heap, &p->leads, (lead){goal, origin, distance});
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

static void probe_comparison(machine* x, const operation* op, scalar* result, scalar a, scalar b) {
  probes* p = x->probes;
  scalar moved = result->origin == a.origin ? a : b;
  scalar fixed = result->origin == a.origin ? b : a;
  bool is_unsigned = op->code >= SpvOpUGreaterThan && op->code <= SpvOpULessThanEqual &&
                     (op->code - SpvOpUGreaterThan) % 2 == 0;
  double gap = gap_between(moved, fixed, is_unsigned);
  p->is_met[op->inst] |= gap == 0;
  add_lead(x, op->inst, moved.origin, gap);
  double step = format_is_float(a.format) ? fmax(fabs(real_of(fixed)) / 8, 0x1p-6) : 1;
  if (gap == 0) {
    gap = p->salt & 1 ? step : -step;
  } else if (!is_equality(op->code)) {
    gap += copysign(step, gap);
  }
  p->comparisons[op->inst] = (lead){op->inst, moved.origin, gap};
  result->origin = ORIGIN_COMPARISON | op->inst;
}

static void probe_division(machine* x, const operation* op, scalar dividend, scalar divisor) {
  if (!divisor.bits) return;
  uint64_t remainder = dividend.bits % divisor.bits;
  x->probes->is_met[op->inst] |= !remainder && dividend.bits;
  add_lead(x, op->inst, dividend.origin, (double)(divisor.bits - remainder));
}

void probe_operation(machine* x, const operation* op) {
  uint32_t component = x->probes->salt / 2 % op->result.count;
  scalar* result = &op->result.at[component];
  scalar a = scalar_at(operand_value(x, op, 0), component);
  scalar b = scalar_at(operand_value(x, op, 1), component);
  if (result->format != FORMAT_BOOL) {
    probe_division(x, op, a, b);
  } else if (is_input(result->origin)) {
    probe_comparison(x, op, result, a, b);
  }
}

static void probe_switch(machine* x, spvp_inst inst, scalar selector) {
  const spvp_module* m = x->m;
  uint32_t width = format_width(selector.format);
  uint32_t words = width > 32 ? 2 : 1;
  for (uint32_t i = 2; i < spvp_operand_count(m, inst); i += words + 1) {
    scalar literal = scalar_of(selector.format, literal_at(m, inst, i, width));
    add_lead(x, spvp_operand(m, inst, i + words), selector.origin,
             gap_between(selector, literal, false));
  }
  add_lead(x, spvp_operand(m, inst, 1), selector.origin, spvp_operand_count(m, inst));
}

void probe_branch(machine* x, spvp_inst inst, scalar selector) {
  if (spvp_opcode(x->m, inst) == SpvOpSwitch) {
    if (is_input(selector.origin)) probe_switch(x, inst, selector);
    return;
  }
  lead turn = {.origin = selector.origin, .distance = selector.bits ? -1 : 1};
  if (turn.origin & ORIGIN_COMPARISON)
    turn = x->probes->comparisons[turn.origin ^ ORIGIN_COMPARISON];
  add_lead(x, spvp_operand(x->m, inst, selector.bits ? 2 : 1), turn.origin, turn.distance);
}
