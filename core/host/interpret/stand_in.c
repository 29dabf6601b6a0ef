// Stands in for the operations that are not modelled: images, derivatives, subgroups and the rest.
// A result is a fixed function of the operands, and smooth in the floats among them, so that a
// difference of rounding stays small. An operation with side effects is logged with its operands.
#include <math.h>

#include "core/host/interpret/machine.h"

enum { OFFSET_MASKS = SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask };

typedef struct digest {
  uint64_t hash;        // of the opcode and the operands that are not floats
  uint64_t float_hash;  // of the floats' bits, when they are exact
  double sum, error;    // of the floats, each with a weight of its own
  uint32_t position;
  uint8_t doubt;
} digest;

static void absorb(machine* x, const operation* op, digest* d, scalar s, bool logs) {
  if (logs) {
    place where = {PLACE_EFFECT, x->self->number, op->code, d->position};
    vec_push(x->heap, &x->effects, (observation){where, s});
  }
  d->position++;
  d->doubt |= s.doubt & DOUBT_ANY;
  if (!form_is_float(s.form)) {
    // Leaving out an empty mask changes nothing.
    if (s.bits) d->hash += mix(d->position, s.bits);
    return;
  }
  double weight = 1 + (double)(mix(op->code, d->position) % 64) / 32;
  if (x->inputs->exact_floats) {
    d->float_hash = mix(d->float_hash, s.bits);
  } else if (isfinite(real_of(s))) {
    d->sum += weight * real_of(s);
    d->error += weight * s.error;
  } else {
    d->doubt |= DOUBT_UNSURE;
  }
}

static bool interpolates(uint32_t code) {
  return code >= GLSL(InterpolateAtCentroid) && code <= GLSL(InterpolateAtOffset);
}

static void absorb_value(machine* x, const operation* op, digest* d, spvp_inst operand, bool logs) {
  value v = value_of(x, operand);
  if (v.count && v.at->form == FORM_POINTER) {
    spvp_type pointee = spvp_pointee_of(x->m, operand);
    if (spvp_opcode(x->m, pointee) == SpvOpTypeRayQueryKHR) return;
    // What else it does to the memory is unknown.
    if (!interpolates(op->code)) {
      machine_refuse(x);
      return;
    }
    scalar pointer = *v.at;
    v = scratch_value(x, layout_of(x, pointee)->scalars);
    memory_load(x, pointer, pointee, v);
  }
  for (uint32_t i = 0; i < v.count; i++) absorb(x, op, d, v.at[i], logs);
}

// On some runs each image has one colour, which can then be an edge value: all 0, all 1, or drawn.
static bool is_flat(const machine* x, const operation* op) {
  uint32_t run = x->inputs->style;
  return run && run % 4 == 0 && op->code >= SpvOpImageSampleImplicitLod &&
         op->code <= SpvOpImageRead;
}

static scalar make_result(const machine* x, const operation* op, const digest* d, uint32_t index,
                          uint8_t form) {
  uint64_t hash = mix(mix(mix(d->hash, d->float_hash), op->code), index);
  scalar s = input_draw(x->inputs, hash, form);
  if (op->code == SpvOpImageQuerySize || op->code == SpvOpImageQuerySizeLod) {
    s = scalar_of(form, 4 << mix(x->inputs->seed, hash) % 4);
  }
  if (form_is_float(form) && is_flat(x, op)) {
    if (x->inputs->style % 16 == 8) s = scalar_of_real(form, x->inputs->style / 16 & 1);
  } else if (form_is_float(form) && !x->inputs->exact_floats) {
    double phase = (double)(mix(x->inputs->seed, hash) % 1024);
    s = scalar_of_real(form, 0.5 + 0.49 * sin(phase + d->sum));
    s.error = (float)(d->error == 0 ? 0 : fmin(d->error, 2) / 2 + rounding_unit(form));
    if (s.error > 0x1p-5) s.doubt = DOUBT_UNSURE;
  }
  s.doubt |= d->doubt;
  return s;
}

// A subgroup of one invocation, where loops that wait for their turn need it.
static bool runs_alone(machine* x, const operation* op) {
  if (op->code == SpvOpGroupNonUniformElect || op->code == SpvOpIsHelperInvocationEXT) {
    op->result.at[0].bits = op->code == SpvOpGroupNonUniformElect;
    return true;
  }
  if (op->code != SpvOpGroupNonUniformBroadcastFirst &&
      op->code != SpvOpSubgroupFirstInvocationKHR) {
    return false;
  }
  value v = value_of(x, operand_at(op, op->operands.count - 1));
  for (uint32_t i = 0; i < op->result.count; i++) op->result.at[i] = scalar_at(v, i);
  return true;
}

// Keeps components apart. Of a constant it is unsure, as a pass may know it to be zero.
static void differentiate(machine* x, const operation* op) {
  spvp_inst operand = operand_at(op, 0);
  value v = value_of(x, operand);
  for (uint32_t i = 0; i < op->result.count; i++) {
    uint8_t form = op->result.at[i].form;
    double slope = (op->code - SpvOpDPdx + 1) / 64.0;
    op->result.at[i] = compute_pair(x, SpvOpFMul, scalar_at(v, i), scalar_of_real(form, slope));
    if (spvp_is(x->m, operand, SPVP_CONSTANT)) op->result.at[i].doubt = DOUBT_UNSURE;
  }
}

static bool is_zero(value v) {
  for (uint32_t i = 0; i < v.count; i++) {
    if (v.at[i].bits || v.at[i].doubt) return false;
  }
  return true;
}

// Where an image instruction's offset is, given its mask of image operands and where that is.
static uint32_t offset_operand(uint32_t mask, uint32_t index) {
  if (!(mask & OFFSET_MASKS)) return UINT32_MAX;
  uint32_t singles =
      __builtin_popcount(mask & (SpvImageOperandsBiasMask | SpvImageOperandsLodMask));
  return index + 1 + singles + (mask & SpvImageOperandsGradMask ? 2 : 0);
}

// A read gives another value after each write to its texel, so the two cannot change places.
static void follow_texel(machine* x, const operation* op, digest* d) {
  scalar texel = texel_of(x, first_scalar(x, operand_at(op, 0)), operand_at(op, 1));
  if (op->code == SpvOpImageWrite) {
    ++*hash_map_slot(&x->texel_writes, texel.bits);
    x->has_doubtful_write |= texel.doubt != 0;
    return;
  }
  d->hash += hash_map_get(&x->texel_writes, texel.bits);
  if (x->has_doubtful_write) d->doubt |= DOUBT_UNSURE;
}

void run_stand_in(machine* x, const operation* op) {
  const spvp_module* m = x->m;
  bool logs = spvp_is(m, op->inst, SPVP_EFFECTS | SPVP_WRITES) && op->code != SpvOpImageRead;
  if (!x->self && logs) {
    machine_refuse(x);
    return;
  }
  x->used_stand_ins |= op->code != SpvOpIsHelperInvocationEXT;
  value_clear(x, op->result, op->type, 0);
  if (op->result.count && runs_alone(x, op)) return;
  if (op->code >= SpvOpDPdx && op->code <= SpvOpFwidthCoarse) {
    differentiate(x, op);
    return;
  }
  digest d = {0};
  if (op->code == SpvOpImageRead || op->code == SpvOpImageWrite) follow_texel(x, op, &d);
  if (logs) absorb(x, op, &d, scalar_of(32, ++x->self->effect_count), true);
  uint32_t first = spvp_operand_count(m, op->inst) - op->operands.count;
  uint32_t offset = UINT32_MAX;
  for (uint32_t i = 0; i < op->operands.count; i++) {
    uint32_t word = operand_at(op, i);
    // An offset of zero is the same as none.
    if (i == offset && is_zero(value_of(x, word))) continue;
    if (spvp_is_reference(m, op->inst, first + i)) {
      absorb_value(x, op, &d, word, logs);
      continue;
    }
    if (ir_kinds(x->ir, op->inst)[first + i] == OPERAND_ImageOperands) {
      offset = offset_operand(word, i);
      word &= ~(uint32_t)OFFSET_MASKS;
    }
    absorb(x, op, &d, scalar_of(32, word), logs);
  }
  for (uint32_t i = 0; i < op->result.count; i++) {
    if (op->result.at[i].form == FORM_POINTER) machine_refuse(x);
    op->result.at[i] = make_result(x, op, &d, i, op->result.at[i].form);
  }
}
