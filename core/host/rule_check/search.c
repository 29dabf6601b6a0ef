// Searches for values that refute a rule: among all of them where they are few, and else at random.
#include <math.h>
#include <string.h>

#include "core/host/rule_check/check.h"
#include "core/host/rule_check/draw.h"
#include "core/host/rule_check/operation.h"
#include "core/host/rule_check/shape.h"
#include "core/host/support/random.h"
#include "core/host/support/vec.h"

typedef struct budget {
  uint32_t cases;            // random ones for a rule, shared among its typings
  uint32_t typings;          // a rule that has more gets a sample of this many
  uint32_t exhaustive_bits;  // all values are tried where the inputs have no more bits than this
} budget;

static const budget BUDGETS[] = {[RULE_QUICK] = {256, 16, 6}, [RULE_THOROUGH] = {1 << 14, 256, 16}};

// Cases that say nothing about the rule do not count, until this many times as many have been
// drawn.
enum { PATIENCE = 4 };

// What the floats of a rule stand for, if its flags let it round differently.
typedef enum float_model { AS_FLAGS_ALLOW, EXACT_FLOATS, FLOATS_WITH_RECIPROCALS } float_model;

typedef struct search {
  rule_instance r;
  rule_case c;
  rule_finding* finding;
  uint64_t random;
  // The variables, and the literals that match either zero.
  uint8_t inputs[SPVP_RULE_MAX_NODES];
  uint32_t input_count;
  // Without a select or a division, a poison input makes the pattern poison and does no more.
  bool poison_matters;
  // Edge values are drawn again and again, so the outcomes of recent cases are kept by their hash.
  uint64_t recent[256];
  uint8_t recent_outcomes[256];
  uint64_t salt;  // differs between instances
} search;

static void find_inputs(search* s) {
  s->input_count = 0;
  s->poison_matters = false;
  for (uint8_t i = 0; i < s->r.rule->node_count; i++) {
    const spvp_rule_node* n = &s->r.nodes[i];
    if (n->kind == SPVP_NODE_VARIABLE || rule_node_is_either_zero(&s->r, i)) {
      s->inputs[s->input_count++] = i;
    }
    s->poison_matters |= n->operation == SpvOpSelect || n->operation >= SPVP_PRIVATE(0) ||
                         rule_is_integer_division(n->operation);
  }
}

static bool may_be_poison(const search* s, uint32_t input) {
  return s->poison_matters && !(s->r.nodes[input].flags & SPVP_NODE_IS_CONSTANT);
}

static bool is_literal(const search* s, uint32_t input) {
  return s->r.nodes[input].kind == SPVP_NODE_LITERAL;
}

// A zero has only its sign to choose.
static uint32_t free_bits(const search* s, uint32_t input) {
  return is_literal(s, input) ? 1 : rules_width_of(s->r.types[input]);
}

static void set_input(search* s, uint32_t input, uint64_t bits) {
  uint32_t width = rules_width_of(s->r.types[input]);
  if (is_literal(s, input)) bits <<= width - 1;
  if (s->r.widths[input] != width) bits = arithmetic_encode(arithmetic_decode(bits, width), 64);
  s->c.bits[input] = bits;
}

// A case that fails on a device is left with that device, for the report.
static rule_outcome evaluate_on_devices(const rule_instance* r, rule_case* c) {
  c->device = DEVICE_IDEAL;
  rule_outcome ideal = rule_evaluate(r, c);
  if (ideal != RULE_HOLDS || !(r->approximated | r->flushed)) return ideal;
  for (rule_device device = DEVICE_UNDERSHOOTS; device <= DEVICE_FLUSHES; device++) {
    if (!(device == DEVICE_FLUSHES ? r->flushed : r->approximated)) continue;
    c->device = device;
    rule_outcome outcome = rule_evaluate(r, c);
    if (outcome > RULE_HOLDS) return outcome;
  }
  c->device = DEVICE_IDEAL;
  return ideal;
}

static rule_outcome try_case(search* s) {
  rule_outcome outcome = evaluate_on_devices(&s->r, &s->c);
  if (outcome > s->finding->outcome) *s->finding = (rule_finding){outcome, s->r, s->c, false};
  return outcome;
}

static rule_outcome try_drawn_case(search* s) {
  // Draws for more inputs than this seldom repeat.
  if (s->input_count > 2) return try_case(s);
  uint64_t hash = s->c.rounds_ties_away ? ~s->salt : s->salt;
  for (const uint8_t* input = s->inputs; input < s->inputs + s->input_count; input++) {
    hash = random_of_state(hash ^ s->c.bits[*input]) + s->c.is_poison[*input] * RANDOM_INCREMENT;
  }
  size_t slot = hash % COUNT_OF(s->recent);
  if (s->recent[slot] != hash) s->recent_outcomes[slot] = (uint8_t)try_case(s);
  s->recent[slot] = hash;
  return s->recent_outcomes[slot];
}

static void forget_cases(search* s) { s->salt = random_of_state(s->salt + RANDOM_INCREMENT); }

static void copy_values(const search* s, rule_case* to, const rule_case* from) {
  memcpy(to->bits, from->bits, s->r.rule->node_count * sizeof *to->bits);
  memcpy(to->is_poison, from->is_poison, sizeof to->is_poison);
}

static uint32_t count_input_bits(const search* s) {
  uint32_t count = s->r.writes_round;
  for (uint32_t i = 0; i < s->input_count; i++) {
    count += free_bits(s, s->inputs[i]) + may_be_poison(s, s->inputs[i]);
  }
  return count;
}

static uint32_t take_bits(uint32_t* number, uint32_t count) {
  uint32_t taken = *number & ((1U << count) - 1);
  *number >>= count;
  return taken;
}

static void try_all_values(search* s, uint32_t bit_count) {
  for (uint32_t number = 0; !(number >> bit_count) && !rule_is_refuted(s->finding); number++) {
    uint32_t left = number;
    for (const uint8_t* input = s->inputs; input < s->inputs + s->input_count; input++) {
      set_input(s, *input, take_bits(&left, free_bits(s, *input)));
      s->c.is_poison[*input] = take_bits(&left, may_be_poison(s, *input));
    }
    s->c.rounds_ties_away = left;
    try_case(s);
  }
}

static void draw_input(search* s, uint32_t input) {
  enum { POISON_ODDS = 12 };
  set_input(s, input,
            is_literal(s, input) ? random_below(&s->random, 2)
                                 : rule_draw_value(&s->r, &s->c, input, &s->random));
  s->c.is_poison[input] = may_be_poison(s, input) && !random_below(&s->random, POISON_ODDS);
}

// After a case that missed the conditions, it takes turns at starting afresh, at changing one input
// of that case, and at changing one input of the last case that met them.
static void try_random_values(search* s, uint32_t count) {
  rule_case last_useful = s->c;
  bool has_useful = false;  // No case is kept until one has missed.
  uint32_t useful = 0;
  uint32_t misses = 0;
  forget_cases(s);
  for (uint32_t n = 0; useful < count && n < PATIENCE * count && !rule_is_refuted(s->finding);
       n++) {
    if (misses % 3 == 2 && has_useful) copy_values(s, &s->c, &last_useful);
    if (misses % 3) {
      draw_input(s, s->inputs[random_below(&s->random, s->input_count)]);
    } else {
      for (uint32_t i = 0; i < s->input_count; i++) draw_input(s, s->inputs[i]);
    }
    s->c.rounds_ties_away = s->r.writes_round && random_below(&s->random, 2);
    if (try_drawn_case(s) != RULE_HOLDS) {
      misses++;
      continue;
    }
    if (n > useful) copy_values(s, &last_useful, &s->c);
    has_useful |= n > useful;
    useful++;
    misses = 0;
  }
}

// The flags that allow the rules of real numbers do not allow a NaN, an infinity or the sign of a
// zero to change. The other values here are so small that nothing overflows.
static void try_special_values(search* s, uint32_t count) {
  static const double VALUES[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, 1, -1, 0.5, 2};
  s->r.has_specials = true;
  forget_cases(s);
  for (uint32_t n = 0; n < count && !rule_is_refuted(s->finding); n++) {
    for (const uint8_t* input = s->inputs; input < s->inputs + s->input_count; input++) {
      if (rule_node_is_float(&s->r, *input)) {
        double value = VALUES[random_below(&s->random, COUNT_OF(VALUES))];
        s->c.bits[*input] = arithmetic_encode(value, s->r.widths[*input]);
        s->c.is_poison[*input] = false;
      } else {
        draw_input(s, *input);
      }
    }
    try_drawn_case(s);
  }
}

// A step of the golden ratio spreads a sample evenly. The number of typings has only small factors,
// so a step without them reaches each typing once.
static uint32_t sampling_step(uint32_t typings) {
  uint32_t step = (uint32_t)(typings * 0.618);
  while (!(step % 2 && step % 3 && step % 5 && step % 7)) step++;
  return step;
}

static void try_typings(const spvp_rule_set* set, const spvp_rule* rule, const budget* b,
                        float_model model, rule_finding* f) {
  search s = {.finding = f};
  *f = (rule_finding){.outcome = RULE_DOES_NOT_APPLY};
  uint32_t all = rule_typing_count(rule);
  uint32_t count = all < b->typings ? all : b->typings;
  uint32_t step = all == count ? 1 : sampling_step(all);
  // A bit cast allows only some of the typings, so the search goes on past those that it forbids.
  enum { TYPING_PATIENCE = 256 };
  uint32_t most = all < TYPING_PATIENCE * count ? all : TYPING_PATIENCE * count;
  for (uint32_t n = 0, tried = 0; tried < count && n < most && !rule_is_refuted(f); n++) {
    uint32_t typing = (uint32_t)((uint64_t)n * step % all);
    if (!rule_instantiate(set, rule, typing, &s.r)) continue;
    tried++;
    if (model != AS_FLAGS_ALLOW) rule_use_floats(&s.r);
    s.r.divides_by_reciprocal = model == FLOATS_WITH_RECIPROCALS;
    s.c = rule_first_case(&s.r);
    find_inputs(&s);
    // Real numbers are never few.
    uint32_t bit_count = count_input_bits(&s);
    if (!s.input_count || (bit_count <= b->exhaustive_bits && !s.r.is_real)) {
      try_all_values(&s, bit_count);
    } else {
      try_random_values(&s, b->cases / count);
      if (s.r.is_real) try_special_values(&s, b->cases / count);
    }
  }
}

// AllowTransform allows all that holds for real numbers, and the other two flags only some of it.
static bool may_round_differently(const spvp_rule_set* set, const rule_instance* r,
                                  const budget* b) {
  if (r->needs & SpvFPFastMathModeAllowTransformMask) return true;
  if (rule_shape_exceeds_flags(r)) return false;
  if (r->needs & SpvFPFastMathModeAllowReassocMask) return true;
  rule_finding f;
  try_typings(set, r->rule, b, FLOATS_WITH_RECIPROCALS, &f);
  return !rule_is_refuted(&f);
}

void rule_test(const spvp_rule_set* set, const spvp_rule* rule, rule_effort effort,
               rule_finding* f) {
  const budget* b = &BUDGETS[effort];
  try_typings(set, rule, b, AS_FLAGS_ALLOW, f);
  if (f->outcome != RULE_HOLDS || !f->instance.is_real) return;
  if (may_round_differently(set, &f->instance, b)) return;
  rule_finding exact;
  try_typings(set, rule, b, EXACT_FLOATS, &exact);
  exact.only_lacks_flag = true;
  if (rule_is_refuted(&exact)) *f = exact;
}
