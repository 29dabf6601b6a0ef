// Runs a private instruction through the definition that its plugin gives. No jump may cross the
// plugin's frames, so nothing that it can call here allocates memory.
#include <math.h>
#include <spvpass/compute.h>
#include <string.h>

#include "core/host/interpret/compute.h"
#include "core/host/interpret/handlers.h"
#include "core/host/interpret/rounding.h"

typedef struct calculator {
  spvp_calculator view;
  machine* x;
  uint8_t operand_flags;  // What bits that the plugin computed itself are taken to inherit.
} calculator;

// What `known_` holds. The seal shows whether the plugin has changed the bits since.
typedef struct knowledge {
  uint32_t error_or_origin;
  uint16_t seal;
  uint8_t flags;
} knowledge;

static uint16_t seal_of(uint64_t bits) { return (uint16_t)digest_mix(0, bits) | 1; }

// 0 for a shape that the interpreter has no numbers of.
static uint8_t format_of(spvp_shape shape) {
  bool has_width = shape.is_float ? shape.width == 16 || shape.width == 32 || shape.width == 64
                                  : shape.width >= 1 && shape.width <= 64;
  if (!has_width || !shape.lanes || shape.lanes > SPVP_MAX_LANES) return 0;
  return shape.width | (shape.is_float ? FORMAT_FLOAT : 0);
}

static spvp_numbers to_numbers(value v) {
  spvp_numbers n = {.shape = {format_width(v.at->format), v.count, format_is_float(v.at->format)}};
  for (uint32_t i = 0; i < v.count; i++) {
    n.bits[i] = v.at[i].bits;
    memcpy(&n.known_[i], &(knowledge){v.at[i].origin, seal_of(n.bits[i]), v.at[i].flags},
           sizeof(knowledge));
  }
  return n;
}

static void from_numbers(const calculator* c, const spvp_numbers* n, scalar* out) {
  for (uint32_t i = 0; i < n->shape.lanes; i++) {
    knowledge known;
    memcpy(&known, &n->known_[i], sizeof known);
    scalar s = scalar_of(format_of(n->shape), n->bits[i]);
    bool is_ours = known.seal == seal_of(n->bits[i]);
    s.flags = is_ours ? known.flags : c->operand_flags;
    if (is_ours) {
      s.origin = known.error_or_origin;
    } else if (c->x->has_bounds && n->shape.is_float) {
      s.error = (float)(fabs(real_of(s)) * rounding_unit(s.format));
    }
    out[i] = s;
  }
}

static void constant(spvp_shape shape, double real, spvp_numbers* result) {
  *result = (spvp_numbers){.shape = shape};
  uint8_t format = format_of(shape);
  if (!format || !shape.is_float) return;
  scalar lanes[SPVP_MAX_LANES];
  for (uint32_t i = 0; i < shape.lanes; i++) lanes[i] = scalar_of_real(format, real);
  *result = to_numbers((value){lanes, shape.lanes});
}

static void select_lanes(const shaped* in, value out) {
  for (uint32_t i = 0; i < out.count; i++) {
    scalar condition = in[0].v.at[i % in[0].v.count];
    value side = in[condition.bits ? 1 : 2].v;
    out.at[i] = side.at[i % side.count];
    out.at[i].flags |= condition.flags & VALUE_UNRELIABLE;
  }
}

static bool apply(const spvp_calculator* view, uint32_t code, spvp_shape shape,
                  const spvp_numbers* operands, uint32_t count, spvp_numbers* result) {
  const calculator* c = (const calculator*)view;
  scalar scalars[ARITHMETIC_MAX_OPERANDS + 1][SPVP_MAX_LANES];
  shaped in[ARITHMETIC_MAX_OPERANDS];
  shaped out = {{scalars[ARITHMETIC_MAX_OPERANDS], shape.lanes}, format_of(shape), 0};
  if (count > ARITHMETIC_MAX_OPERANDS || !out.format) return false;
  for (uint32_t k = 0; k < count; k++) {
    in[k] = (shaped){{scalars[k], operands[k].shape.lanes}, format_of(operands[k].shape), 0};
    if (!in[k].format) return false;
    from_numbers(c, &operands[k], scalars[k]);
  }
  if (code == SpvOpSelect && count == 3) {
    select_lanes(in, out.v);
  } else if (!compute_shaped(c->x, code, in, count, &out, 1)) {
    return false;
  }
  *result = to_numbers(out.v);
  return true;
}

static const grammar_detail* definition_of(const machine* x, const operation* op) {
  const ir_module* ir = x->program->ir;
  const grammar_entry* entry =
      op->code >= CODE_OTHER_SET
          ? grammar_ext_inst(ir->grammar, ir_ext_set(ir, op->inst), spvp_operand(x->m, op->inst, 1))
          : grammar_opcode(ir->grammar, op->code);
  if (!entry || !(entry->name & GRAMMAR_PRIVATE)) return NULL;
  const grammar_detail* detail = grammar_detail_of(ir->grammar, entry);
  return detail->compute ? detail : NULL;
}

static bool is_scalar_or_vector(const machine* x, spvp_type type) {
  const layout* l = layout_of(x, type);
  return format_is_number(l->format) && !l->is_opaque && l->scalars == spvp_lanes(x->m, type) &&
         l->scalars <= SPVP_MAX_LANES;
}

static bool gather_operands(calculator* c, const operation* op, spvp_numbers* operands) {
  const machine* x = c->x;
  for (uint32_t k = 0; k < op->operands.count; k++) {
    scalar literal = scalar_of(32, operand_at(op, k));
    value v = {&literal, 1};
    if (spvp_is_reference(x->m, op->inst, x->slots[op->inst].first_operand + k)) {
      if (!is_scalar_or_vector(x, spvp_type_of(x->m, operand_at(op, k)))) return false;
      v = operand_value(x, op, k);
    }
    operands[k] = to_numbers(v);
    for (const scalar* s = v.at; s < v.at + v.count; s++) {
      bool is_inexact = s->flags & VALUE_UNRELIABLE || (x->has_bounds && s->error != 0);
      c->operand_flags |= (s->flags & VALUE_NARROWED) | (is_inexact ? VALUE_UNSTABLE : 0);
    }
  }
  return true;
}

static bool call_plugin(const grammar_detail* definition, calculator* c, spvp_numbers* result) {
  plugin_watcher watcher = c->x->inputs->watcher;
  if (watcher.enter) watcher.enter(watcher.user, definition);
  bool is_computed = definition->compute(&c->view, result);
  if (watcher.enter) watcher.enter(watcher.user, NULL);
  return is_computed;
}

bool run_private(machine* x, const operation* op) {
  const grammar_detail* definition = definition_of(x, op);
  if (!definition || !is_scalar_or_vector(x, op->type) ||
      op->operands.count > SPVP_MAX_COMPUTED_OPERANDS) {
    return false;
  }
  uint8_t format = layout_of(x, op->type)->format;
  spvp_shape shape = {format_width(format), op->result.count, format_is_float(format)};
  spvp_numbers operands[SPVP_MAX_COMPUTED_OPERANDS] = {0};
  calculator c = {{definition->data, shape, operands, op->operands.count, apply, constant}, x, 0};
  spvp_numbers result = {.shape = shape};
  if (!gather_operands(&c, op, operands) || !call_plugin(definition, &c, &result) ||
      format_of(result.shape) != format || result.shape.lanes != shape.lanes) {
    return false;
  }
  from_numbers(&c, &result, op->result.at);
  return true;
}
