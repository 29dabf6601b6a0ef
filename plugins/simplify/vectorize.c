// Joins like operations on the components of one vector, for compilers that emit scalar code.
//
// This is superword-level parallelism (Larsen and Amarasinghe, 2000), grown from the vectors that
// the code already has. Each joined operation becomes an extract from a vector operation, which
// lets its users join in turn. A single step may add code, so a function keeps the result only if
// it ends up shorter.
#include "plugins/simplify/simplifier.h"

enum { MAX_MEMBERS = 4, MAX_ARGUMENTS = 3, MAX_VISITS = 128 };

typedef struct vectorizer {
  simplifier s;
  spvp_map* visited;
  spvp_map* packs;  // the last shuffle of a vector or splat of a scalar that was made
} vectorizer;

// The component that a value is extracted from; its vector is 0 if there is none.
static inline place component_of(const spvp_module* m, spvp_inst value) {
  if (spvp_opcode(m, value) != SpvOpCompositeExtract || spvp_is(m, value, SPVP_DECORATED)) {
    return (place){0};
  }
  spvp_inst vector = spvp_operand(m, value, 0);
  if (vector_size(m, spvp_type_of(m, vector)) - 1 >= MAX_MEMBERS) return (place){0};
  return (place){vector, spvp_operand(m, value, 1)};
}

// How two operations' arguments can share a vector. A larger number is a closer match.
typedef enum likeness { UNLIKE, CONSTANTS, ONE_SCALAR, IN_STEP } likeness;

static likeness compare(const spvp_module* m, spvp_inst a, spvp_inst b, uint32_t step) {
  if (a == b) return ONE_SCALAR;
  if (spvp_type_of(m, a) != spvp_type_of(m, b)) return UNLIKE;
  if (is_constant(m, a) && is_constant(m, b)) return CONSTANTS;
  place first = component_of(m, a);
  place second = component_of(m, b);
  bool in_step = first.value && first.value == second.value && second.index - first.index == step;
  return in_step ? IN_STEP : UNLIKE;
}

static bool commutes(uint32_t operation) {
  return operation == SpvOpFAdd || operation == SpvOpFMul || operation == SpvOpIAdd ||
         operation == SpvOpIMul;
}

// A member may have its two arguments the other way round from the leader's.
typedef struct candidate {
  spvp_inst inst;
  bool is_swapped;
  uint32_t likeness;  // two bits for each argument
} candidate;

static spvp_inst argument_of(const spvp_module* m, candidate c, uint32_t index) {
  return argument(m, c.inst, c.is_swapped && index < 2 ? !index : index);
}

static uint32_t likeness_to(const simplifier* s, candidate c, uint32_t step) {
  uint32_t all = 0;
  for (uint32_t i = 0; i < MAX_ARGUMENTS && argument(s->m, s->inst, i); i++) {
    likeness own = compare(s->m, argument(s->m, s->inst, i), argument_of(s->m, c, i), step);
    if (own == UNLIKE) return 0;
    all = all << 2 | own;
  }
  return all;
}

// The members still lie ahead in the leader's block, so the vector operation can stand before it.
static bool may_join(const vectorizer* v, spvp_inst inst) {
  const simplifier* s = &v->s;
  return operation_of(s->m, inst) == s->operation && spvp_type_of(s->m, inst) == s->type &&
         spvp_parent(s->m, inst) == spvp_parent(s->m, s->inst) &&
         !spvp_is(s->m, inst, SPVP_DECORATED) && !spvp_get(v->visited, inst);
}

// For each other component of the key's vector, the user most like the instruction at hand.
static void find_candidates(const vectorizer* v, uint32_t key, candidate best[MAX_MEMBERS]) {
  const simplifier* s = &v->s;
  spvp_module* m = s->m;
  place own = component_of(m, argument(m, s->inst, key));
  bool may_swap = commutes(s->operation) && allows(s, s->inst, NO_NAN);
  uint32_t visits = 0;
  spvp_foreach_use (m, own.value, extraction) {
    spvp_inst extract = spvp_user(m, extraction);
    place other = component_of(m, extract);
    if (++visits > MAX_VISITS) return;
    if (!other.value || other.index == own.index || other.index >= MAX_MEMBERS) continue;
    spvp_foreach_use (m, extract, use) {
      candidate c = {.inst = spvp_user(m, use)};
      if (++visits > MAX_VISITS) return;
      if (!may_join(v, c.inst)) continue;
      c.is_swapped = may_swap && argument(m, c.inst, key) != extract;
      if (argument_of(m, c, key) != extract) continue;
      c.likeness = likeness_to(s, c, other.index - own.index);
      candidate* known = &best[other.index];
      if (c.likeness > known->likeness ||
          (c.likeness && c.likeness == known->likeness && c.inst < known->inst)) {
        *known = c;
      }
    }
  }
}

// Like operations, in the order of the components that they take from a vector.
typedef struct team {
  candidate members[MAX_MEMBERS];
  uint32_t count;
} team;

// Whether one vector can give an argument to both: constants may be equal or not.
static bool packs_alike(const simplifier* s, candidate a, candidate b) {
  for (uint32_t i = 0; i < MAX_ARGUMENTS && argument(s->m, s->inst, i); i++) {
    spvp_inst own = argument(s->m, s->inst, i);
    if (is_constant(s->m, own)) continue;
    if ((argument_of(s->m, a, i) == own) != (argument_of(s->m, b, i) == own)) return false;
  }
  return true;
}

static team find_team(const vectorizer* v, uint32_t key) {
  const simplifier* s = &v->s;
  team t = {0};
  place own = component_of(s->m, argument(s->m, s->inst, key));
  if (!own.value || own.index >= MAX_MEMBERS || spvp_is_global(s->m, own.value)) return t;
  candidate best[MAX_MEMBERS] = {0};
  find_candidates(v, key, best);
  candidate model = {0};
  for (uint32_t i = 0; i < MAX_MEMBERS; i++) {
    if (best[i].likeness > model.likeness) model = best[i];
  }
  for (uint32_t i = 0; model.inst && i < MAX_MEMBERS; i++) {
    if (i == own.index) t.members[t.count++] = (candidate){.inst = s->inst};
    if (best[i].inst && packs_alike(s, model, best[i])) t.members[t.count++] = best[i];
  }
  return t;
}

// Reuses the last pack made from `source` if it is this one.
static spvp_inst make_pack(vectorizer* v, spvp_inst source, SpvOp opcode, spvp_type type,
                           spvp_span words) {
  spvp_module* m = v->s.m;
  spvp_inst last = spvp_get(v->packs, source);
  bool fits = spvp_parent(m, last) == spvp_parent(m, v->s.inst) && spvp_type_of(m, last) == type;
  for (uint32_t i = 0; fits && i < words.count; i++) {
    fits = spvp_operand(m, last, i) == words.items[i];
  }
  if (fits) return last;
  spvp_inst pack = emit_like(&v->s, 0, opcode, type, words);
  spvp_put(m, v->packs, source, pack);
  return pack;
}

// A vector of one argument of all the members.
static spvp_inst pack(vectorizer* v, const team* t, uint32_t index) {
  spvp_module* m = v->s.m;
  spvp_inst scalars[MAX_MEMBERS] = {0};
  for (uint32_t i = 0; i < t->count; i++) scalars[i] = argument_of(m, t->members[i], index);
  spvp_type type = spvp_vector_type(m, spvp_type_of(m, scalars[0]), t->count);
  spvp_span parts = spvp_span_of(scalars, t->count);
  if (is_constant(m, scalars[0])) return spvp_intern_span(m, SpvOpConstantComposite, type, parts);
  if (scalars[0] == scalars[1])
    return make_pack(v, scalars[0], SpvOpCompositeConstruct, type, parts);
  spvp_inst vector = component_of(m, scalars[0]).value;
  if (spvp_type_of(m, vector) == type) return vector;
  uint32_t words[2 + MAX_MEMBERS] = {vector, vector};
  for (uint32_t i = 0; i < t->count; i++) words[2 + i] = component_of(m, scalars[i]).index;
  return make_pack(v, vector, SpvOpVectorShuffle, type, spvp_span_of(words, 2 + t->count));
}

static void join(vectorizer* v, const team* t) {
  simplifier* s = &v->s;
  spvp_inst vectors[MAX_ARGUMENTS];
  uint32_t count = 0;
  for (; count < MAX_ARGUMENTS && argument(s->m, s->inst, count); count++) {
    vectors[count] = pack(v, t, count);
  }
  spvp_type type = spvp_vector_type(s->m, s->type, t->count);
  spvp_inst whole = emit_like(s, 0, s->operation, type, spvp_span_of(vectors, count));
  for (uint32_t i = 0; i < t->count; i++) {
    focus_on(s, t->members[i].inst);
    rewrite(s, SpvOpCompositeExtract, whole, i);
  }
}

static bool is_scalar_operation(const simplifier* s) {
  const spvp_module* m = s->m;
  if (spvp_is(m, s->inst, SPVP_DECORATED)) return false;
  if (spvp_scalar_type(m, s->type) != s->type || !is_ordinary(m, s->type)) return false;
  for (uint32_t i = 0; i < MAX_ARGUMENTS && argument(m, s->inst, i); i++) {
    spvp_type type = spvp_type_of(m, argument(m, s->inst, i));
    if (spvp_scalar_type(m, type) != type || !is_ordinary(m, type)) return false;
  }
  return true;
}

static bool reads_component(const spvp_module* m, spvp_inst inst) {
  if (!is_componentwise(operation_of(m, inst))) return false;
  for (uint32_t i = 0; i < MAX_ARGUMENTS; i++) {
    if (spvp_opcode(m, argument(m, inst, i)) == SpvOpCompositeExtract) return true;
  }
  return false;
}

static team best_team(vectorizer* v, spvp_inst inst) {
  team best = {0};
  focus_on(&v->s, inst);
  if (!is_scalar_operation(&v->s)) return best;
  spvp_mark(v->s.m, v->visited, inst);
  for (uint32_t key = 0; key < MAX_ARGUMENTS && best.count < MAX_MEMBERS; key++) {
    team t = find_team(v, key);
    if (t.count > best.count) best = t;
  }
  return best;
}

static bool keeps_rounding(const simplifier* s, const team* t) {
  for (uint32_t i = 0; i < t->count; i++) {
    if (would_regroup_as_vector(s, t->members[i].inst)) return false;
  }
  return true;
}

spvp_status vectorize(spvp_module* m, spvp_function function) {
  vectorizer v = {start_simplifier(m, function), spvp_new_map(m), spvp_new_map(m)};
  uint32_t savepoint = spvp_savepoint(m);
  spvp_foreach_inst (m, function, inst) {
    if (!reads_component(m, inst)) continue;
    team t = best_team(&v, inst);
    if (t.count > 1 && keeps_rounding(&v.s, &t)) join(&v, &t);
  }
  simplify_queued(&v.s);
  if (v.s.growth >= 0) spvp_roll_back(m, savepoint);
  return SPVP_OK;
}
