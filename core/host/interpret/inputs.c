// Draws inputs. Most are small, so that loops end, indices stay in range and floats seldom round.
#include <math.h>

#include "core/host/interpret/machine.h"

typedef struct style {
  int32_t lowest;
  uint32_t span;         // integers are `lowest` plus something below this
  double least, step;    // floats are `least` plus up to 63 steps
  uint32_t edge_period;  // one input in so many is an edge value; 0 for none
} style;

// Their number is odd, so that each meets the choices that alternate from run to run.
static const style styles[] = {
    {1, 3, 0x1p-6, 0x1p-6, 0}, {0, 4, -2, 0x1p-4, 0},
    {0, 2, 0x1p-6, 0x1p-6, 0}, {1, 16, 0.25, 0.25, 0},
    {0, 8, -1, 0x1p-5, 8},     {-8, 24, -16, 0.5, 0},
    {2, 1, 0x1p-7, 0x1p-7, 0}, {0, 256, 0x1p-5, 0.125, 0},
    {0, 4, -4, 0.125, 2},      {0, 1, 0x1p-4, 0x1p-5, 0},
    {1, 64, 1, 1, 16},         {1, 4, 0x1p-5, 0x1p-6, 3},
    {0, 2, -1, 0x1p-5, 1},     {INT32_MIN, UINT32_MAX, -8, 0.25, 0},
    {-128, 256, -8, 0.25, 4},
};

static uint64_t edge_integer(const stimulus* inputs, uint64_t hash, uint32_t width) {
  uint64_t sign = UINT64_C(1) << (width - 1);
  const uint64_t edges[] = {0, UINT64_MAX, sign, sign - 1, mix(hash, 1), mix(hash, 2)};
  uint64_t pick = hash >> 8;
  if ((hash >> 6 & 3) == 0 || !inputs->notable.count) return edges[pick % COUNT_OF(edges)];
  uint64_t notable = inputs->notable.items[pick % inputs->notable.count];
  // A wide constant may be put together from two inputs.
  if (width == 32 && notable >> 32 && hash & 2) return notable >> 32;
  return notable + (hash & 12 ? 0 : (hash >> 4 & 2) - 1);
}

static double edge_float(const stimulus* inputs, uint64_t hash) {
  static const double edges[] = {0,    1,        -1,   0.5,       0.1, -1000.3, 255,
                                 1e-3, INFINITY, -0.0, -INFINITY, NAN, 1e-40,   3e38};
  enum { ORDINARY = 8 };
  if (inputs->notable_floats.count && hash >> 8 & 1) {
    static const double factors[] = {1, 0.75, 1.25, 2};
    return inputs->notable_floats.items[(hash >> 12) % inputs->notable_floats.count] *
           factors[hash >> 10 & 3];
  }
  return edges[hash % (inputs->exact_floats ? COUNT_OF(edges) : ORDINARY)];
}

scalar input_draw(const stimulus* inputs, uint64_t hash, uint8_t form) {
  const style* s = &styles[inputs->style % COUNT_OF(styles)];
  hash = mix(inputs->seed, hash);
  if (form == FORM_BOOL) return scalar_of(form, hash);
  if (form == FORM_HANDLE) return scalar_of(form, (uint32_t)hash);
  if (form == FORM_POINTER) return scalar_of(form, (hash & 0x7FFFFFF) << 20 | 1 << 19);
  bool is_edge = s->edge_period && (hash >> 48) % s->edge_period == 0;
  if (!form_is_float(form)) {
    return scalar_of(form, is_edge ? edge_integer(inputs, hash, form)
                                   : (uint64_t)(s->lowest + (int64_t)(hash % s->span)));
  }
  if (is_edge) return scalar_of_real(form, edge_float(inputs, hash));
  // Rewrites that change only the rounding show only on floats that use all their bits.
  double steps = (double)(hash % 64) + (inputs->exact_floats ? (double)(hash >> 11) * 0x1p-53 : 0);
  return scalar_of_real(form, s->least + steps * s->step);
}

void input_note(machine* x, place where, scalar s) {
  if (x->has_more_inputs || s.form == FORM_HANDLE) return;
  for (uint32_t i = 0; i < x->noted_inputs.count; i++) {
    place seen = x->noted_inputs.items[i].place;
    if (seen.offset == where.offset && place_hash(seen) == place_hash(where)) return;
  }
  x->has_more_inputs = x->noted_inputs.count == MAX_NOTED_INPUTS;
  if (!x->has_more_inputs) vec_push(x->heap, &x->noted_inputs, (observation){where, s});
}

scalar input_read(machine* x, place where, uint8_t form) {
  scalar s = input_draw(x->inputs, place_hash(where), form);
  input_note(x, where, s);
  return s;
}

scalar input_read_memory(machine* x, place where, uint8_t form) {
  uint64_t drawn = input_draw(x->inputs, place_hash(where), form).bits;
  uint64_t start =
      place_hash((place){where.kind, where.invocation, where.number, 0}) + where.offset;
  uint64_t bits = 0;
  for (uint32_t i = 0; i < form_size(form); i++) {
    uint32_t* byte = hash_map_slot(x->inputs->drawn_bytes, start + i);
    if (!*byte) *byte = 1 + (uint8_t)(drawn >> 8 * i);
    bits |= (uint64_t)(*byte - 1) << 8 * i;
  }
  scalar s = scalar_of(form, bits);
  input_note(x, where, s);
  return s;
}

const given* input_given(const machine* x, given_kind kind, uint32_t number) {
  const interpret_job* job = x->inputs->job;
  for (uint32_t i = 0; job && i < job->given_count; i++) {
    if (job->givens[i].kind == kind && job->givens[i].number == number) return &job->givens[i];
  }
  return NULL;
}

static uint64_t literal_at(const spvp_module* m, spvp_inst inst, uint32_t index, uint32_t words) {
  uint64_t high = words > 1 ? spvp_operand(m, inst, index + 1) : 0;
  return high << 32 | spvp_operand(m, inst, index);
}

static void note_compared(stimulus* inputs, heap* h, const spvp_module* m, spvp_inst constant) {
  if (!spvp_is_scalar_constant(m, constant)) return;
  spvp_type type = spvp_type_of(m, constant);
  uint64_t bits = spvp_constant_bits(m, constant);
  if (!spvp_is_float(m, type)) {
    vec_push(h, &inputs->notable, bits);
  } else if (spvp_width(m, type) >= 16) {
    double real = arithmetic_decode(bits, spvp_width(m, type));
    if (isnormal(real)) vec_push(h, &inputs->notable_floats, real);
  }
}

static void survey_code(stimulus* inputs, heap* h, const spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    SpvOp opcode = spvp_opcode(m, inst);
    inputs->whole_workgroups |= opcode == SpvOpControlBarrier;
    if (opcode == SpvOpSwitch) {
      uint32_t words = spvp_width(m, spvp_type_of(m, spvp_operand(m, inst, 0))) > 32 ? 2 : 1;
      for (uint32_t i = 2; i < spvp_operand_count(m, inst); i += words + 1) {
        vec_push(h, &inputs->notable, literal_at(m, inst, i, words));
      }
    } else if (opcode >= SpvOpIEqual && opcode <= SpvOpFUnordGreaterThanEqual) {
      spvp_foreach (spvp_operands(m, inst, 0), operand) note_compared(inputs, h, m, operand);
    }
  }
}

static void survey_spec_constants(stimulus* inputs, heap* h, const spvp_module* m) {
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) != SpvOpSpecConstantOp) continue;
    uint32_t code = spvp_operand(m, inst, 0);
    if (code < SpvOpIEqual || code > SpvOpSLessThanEqual) continue;
    spvp_foreach (spvp_operands(m, inst, 1), operand) note_compared(inputs, h, m, operand);
  }
}

static scalar spec_default(const spvp_module* m, spvp_inst constant) {
  spvp_type type = spvp_type_of(m, constant);
  uint32_t width = spvp_width(m, type);
  if (!width) return scalar_of(FORM_BOOL, spvp_opcode(m, constant) == SpvOpSpecConstantTrue);
  return scalar_of(width | (spvp_is_float(m, type) ? FORM_FLOAT : 0),
                   literal_at(m, constant, 0, 2));
}

// Integers are often lengths or sizes of workgroups, so they stay small on most runs.
static scalar spec_variation(const stimulus* inputs, place where, scalar usual) {
  uint64_t hash = mix(inputs->seed, place_hash(where));
  if (hash >> 62 == 0 || !form_is_number(usual.form) || form_width(usual.form) % 8 > 1)
    return usual;
  if (form_is_float(usual.form) && form_width(usual.form) < 16) return usual;
  if (form_is_float(usual.form) || usual.form == FORM_BOOL) {
    return input_draw(inputs, hash, usual.form);
  }
  if (inputs->style >= COUNT_OF(styles) && hash >> 60 & 3) {
    bool is_edge = hash >> 60 & 2;
    return scalar_of(usual.form, is_edge ? edge_integer(inputs, hash, usual.form) : ~(hash & 2));
  }
  return scalar_of(usual.form, usual.bits > 3 ? 1 + hash % 4 : hash % 4);
}

static bool is_spec_id(const spvp_module* m, spvp_inst decoration) {
  return spvp_opcode(m, decoration) == SpvOpDecorate &&
         spvp_decoration_kind(m, decoration) == SpvDecorationSpecId;
}

void stimulus_choose(stimulus* inputs, heap* h, const spvp_module* original,
                     const spvp_module* changed, uint32_t run, bool may_specialise) {
  inputs->style = run;
  inputs->aliases = run % 4 == 2;
  spvp_foreach_function (original, function) survey_code(inputs, h, original, function);
  survey_spec_constants(inputs, h, original);
  bool varies = run % 2;
  if (!varies && !may_specialise) return;
  hash_map kept = {.heap = h};
  spvp_foreach_in (changed, SPVP_DECORATIONS, d) {
    if (is_spec_id(changed, d)) *hash_map_slot(&kept, spvp_decoration_value(changed, d)) = 1;
  }
  spvp_foreach_in (original, SPVP_DECORATIONS, d) {
    if (!is_spec_id(original, d)) continue;
    place where = {.kind = PLACE_SPEC_CONSTANT, .number = spvp_decoration_value(original, d)};
    if (may_specialise && !hash_map_get(&kept, where.number)) continue;
    scalar usual = spec_default(original, spvp_operand(original, d, 0));
    vec_push(h, &inputs->spec_values,
             (observation){where, varies ? spec_variation(inputs, where, usual) : usual});
  }
}
