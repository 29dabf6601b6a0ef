// Logs side effects with their operands, and makes up the results of operations.
#include "core/host/interpret/uninterpreted.h"

#include "core/host/interpret/inputs.h"
#include "core/host/interpret/layout.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/outputs.h"
#include "core/host/interpret/signature.h"

// Where the operands go: into a signature, and into the log if `effect` has a kind.
typedef struct reader {
  signature operands;
  place effect;
  uint32_t count;
} reader;

static void take(machine* x, reader* r, scalar s) {
  signature_add(x, &r->operands, ++r->count, s);
  if (r->effect.kind) output_effect_operand(x, &r->effect, s);
}

static bool is_private(const machine* x, scalar pointer) {
  return x->objects.items[pointer.object].place.kind == PLACE_NONE;
}

// The type that the operand points to, if its address means nothing outside the module; else 0.
static spvp_type private_pointee(machine* x, spvp_inst operand) {
  scalar pointer = first_scalar(x, operand);
  if (pointer.format != FORMAT_POINTER || !is_private(x, pointer)) return 0;
  spvp_type type = spvp_pointee_of(x->m, operand);
  if (type && layout_of(x, type)->scalars != UNUSABLE) return type;
  machine_refuse(x);
  return 0;
}

static void take_value(machine* x, reader* r, spvp_inst operand) {
  value v = value_of(x, operand);
  spvp_type pointee = private_pointee(x, operand);
  if (pointee) {
    scalar pointer = *v.at;
    v = scratch_value(x, layout_of(x, pointee)->scalars);
    memory_load(x, pointer, pointee, v);
  }
  for (uint32_t i = 0; i < v.count; i++) {
    scalar s = v.at[i];
    if (s.format == FORMAT_POINTER) s.bits += place_hash(x->objects.items[s.object].place);
    // A ray query has no state until it is initialised.
    if (pointee && s.format == FORMAT_HANDLE) s.flags = 0;
    take(x, r, s);
  }
}

static void take_operands(machine* x, const operation* op, reader* r, spvp_inst skipped) {
  uint32_t first = x->slots[op->inst].first_operand;
  take(x, r, scalar_of(32, op->code));
  for (uint32_t i = 0; i < op->operands.count; i++) {
    if (!spvp_is_reference(x->m, op->inst, first + i)) {
      take(x, r, scalar_of(32, operand_at(op, i)));
    } else if (operand_at(op, i) != skipped) {
      take_value(x, r, operand_at(op, i));
    }
  }
}

// Fills a value with inputs, from that place on.
static void answer(machine* x, value v, spvp_type type, place* from) {
  value_clear(x, v, type, 0);
  for (uint32_t i = 0; i < v.count; i++, from->offset++) {
    v.at[i] = input_read(x, *from, v.at[i].format);
    if (from->kind == PLACE_UNINTERPRETED) v.at[i].flags |= VALUE_UNSTABLE;
  }
}

static void overwrite(machine* x, spvp_inst pointer, spvp_type type, place* from) {
  value v = scratch_value(x, layout_of(x, type)->scalars);
  answer(x, v, type, from);
  memory_store(x, first_scalar(x, pointer), type, v);
}

void run_effect(machine* x, const operation* op, place_kind kind, spvp_inst payload) {
  reader r = {.effect = output_begin_effect(x, kind, op->code)};
  place answers = r.effect;
  take_operands(x, op, &r, payload);
  answer(x, op->result, op->type, &answers);
  uint32_t first = x->slots[op->inst].first_operand;
  for (uint32_t i = 0; i < op->operands.count; i++) {
    spvp_inst operand = operand_at(op, i);
    if (operand == payload || !spvp_is_reference(x->m, op->inst, first + i)) continue;
    spvp_type pointee = private_pointee(x, operand);
    if (pointee) overwrite(x, operand, pointee, &answers);
  }
  spvp_type type = spvp_pointee_of(x->m, payload);
  if (!payload) return;
  if (!type || layout_of(x, type)->scalars == UNUSABLE) {
    machine_refuse(x);
    return;
  }
  value v = scratch_value(x, layout_of(x, type)->scalars);
  memory_load(x, first_scalar(x, payload), type, v);
  for (uint32_t i = 0; i < v.count; i++) take(x, &r, v.at[i]);
  // The shaders that a ray invokes may also leave its payload alone.
  if (x->inputs->style % 4 != 1) overwrite(x, payload, type, &answers);
}

void run_function_of_operands(machine* x, const operation* op, uint8_t flags) {
  reader r = {0};
  take_operands(x, op, &r, 0);
  value_clear(x, op->result, op->type, 0);
  for (uint32_t i = 0; i < op->result.count; i++) {
    scalar* out = &op->result.at[i];
    if (out->format == FORMAT_POINTER) machine_refuse(x);
    *out = signature_result(x, &r.operands, i, out->format);
    // What the world outside answers is an input, which steering may set.
    place answer = {PLACE_EFFECT, .number = op->code, .offset = (uint16_t)r.operands.hash + i};
    if (!flags) *out = input_choose(x, answer, *out);
    // An unknown operation need not pass on an operand that is undefined.
    out->flags = flags | (out->flags & VALUE_UNRELIABLE ? VALUE_UNSTABLE : 0);
  }
}

void run_unmodelled(machine* x, const operation* op) {
  if (!x->uninterpreted.reason) {
    x->uninterpreted = (incident){"uses an instruction that is not modelled", op->inst};
  }
  if (spvp_is(x->m, op->inst, SPVP_EFFECTS | SPVP_WRITES) && !x->slots[op->inst].is_global) {
    run_effect(x, op, PLACE_UNINTERPRETED, 0);
  } else {
    run_function_of_operands(x, op, VALUE_UNSTABLE);
  }
}
