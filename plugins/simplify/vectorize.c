// Joins like operations on the components of one vector, for compilers that emit scalar code.
//
//   %ax = OpCompositeExtract %float %a 0
//   %ay = OpCompositeExtract %float %a 1
//   %x  = OpFMul %float %ax %two               ==>     %k = OpConstantComposite %vec2 %two %five
//   %y  = OpFMul %float %ay %five
//   %v  = OpCompositeConstruct %vec2 %x %y             %v = OpFMul %vec2 %a %k
//
// This is superword-level parallelism (Larsen and Amarasinghe, 2000), grown from the vectors that
// the code already has. Each joined operation becomes an extract from a vector operation, which
// lets its users join in turn. A single step may add code, so a function keeps the result only if
// it ends up shorter. The operations that are joined form a bundle, and the first of them in the
// block is its leader.
#include "plugins/simplify/simplifier.h"

enum { MAX_MEMBERS = 4, MAX_ARGUMENTS = 3, MAX_VISITS = 128 };

typedef struct vectorizer {
  simplifier s;
  spvp_map* visited;
  spvp_map* packs;  // the last shuffle of a vector or splat of a scalar that was made
} vectorizer;

// The component that a value is extracted from; its vector is 0 if there is none.
static inline spvp_lane component_of(const spvp_module* m, spvp_inst value) {
  if (spvp_opcode(m, value) != SpvOpCompositeExtract || spvp_is(m, value, SPVP_DECORATED)) {
    return (spvp_lane){0};
  }
  spvp_inst vector = spvp_extract_composite(m, value);
  if (size_of(m, vector) - 1 >= MAX_MEMBERS) return (spvp_lane){0};
  return (spvp_lane){vector, spvp_operand(m, value, SPVP_EXTRACT_INDICES)};
}

// How two operations' arguments can share a vector. A larger number is a closer match.
typedef enum likeness { UNLIKE, CONSTANTS, ONE_SCALAR, IN_STEP } likeness;

static likeness compare(const spvp_module* m, spvp_inst a, spvp_inst b, uint32_t step) {
  if (a == b) return ONE_SCALAR;
  if (spvp_type_of(m, a) != spvp_type_of(m, b)) return UNLIKE;
  if (is_constant(m, a) && is_constant(m, b)) return CONSTANTS;
  spvp_lane first = component_of(m, a);
  spvp_lane second = component_of(m, b);
  bool in_step = first.value && first.value == second.value && second.index - first.index == step;
  return in_step ? IN_STEP : UNLIKE;
}

// A member may have its two arguments the other way round from the leader's.
typedef struct candidate {
  spvp_inst inst;
  bool is_swapped;
  uint32_t likeness;  // two bits for each argument
} candidate;

static spvp_inst argument_of(const spvp_module* m, candidate c, uint32_t index) {
  return spvp_argument(m, c.inst, c.is_swapped && index < 2 ? !index : index);
}

static uint32_t likeness_to(const simplifier* s, candidate c, uint32_t step) {
  uint32_t all = 0;
  for (uint32_t i = 0; i < spvp_arguments(s->m, s->inst).count; i++) {
    likeness own = compare(s->m, spvp_argument(s->m, s->inst, i), argument_of(s->m, c, i), step);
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

// The order of float operands can decide which NaN comes out.
static bool may_swap(const simplifier* s) {
  return spvp_has_trait(s->m, s->inst, SPVP_TRAIT_ARITHMETIC) &&
         spvp_has_trait(s->m, s->inst, SPVP_TRAIT_COMMUTATIVE) && allows(s, s->inst, NO_NAN);
}

// For each other component of the key's vector, the user most like the instruction at hand.
// The key is the index of the argument whose vector is searched.
static void find_candidates(const vectorizer* v, uint32_t key, candidate best[MAX_MEMBERS]) {
  const simplifier* s = &v->s;
  spvp_module* m = s->m;
  spvp_lane own = component_of(m, spvp_argument(m, s->inst, key));
  uint32_t visits = 0;
  spvp_foreach_user (m, own.value, extract) {
    spvp_lane other = component_of(m, extract);
    if (++visits > MAX_VISITS) return;
    if (!other.value || other.index == own.index || other.index >= MAX_MEMBERS) continue;
    spvp_foreach_user (m, extract, user) {
      candidate c = {.inst = user};
      if (++visits > MAX_VISITS) return;
      if (!may_join(v, c.inst)) continue;
      c.is_swapped = spvp_argument(m, c.inst, key) != extract && may_swap(s);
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
typedef struct bundle {
  candidate members[MAX_MEMBERS];
  uint32_t count;
} bundle;

// Whether one vector can give an argument to both: constants may be equal or not.
static bool packs_alike(const simplifier* s, candidate a, candidate b) {
  for (uint32_t i = 0; i < spvp_arguments(s->m, s->inst).count; i++) {
    spvp_inst own = spvp_argument(s->m, s->inst, i);
    if (is_constant(s->m, own)) continue;
    if ((argument_of(s->m, a, i) == own) != (argument_of(s->m, b, i) == own)) return false;
  }
  return true;
}

static bundle find_bundle(const vectorizer* v, uint32_t key) {
  const simplifier* s = &v->s;
  bundle b = {0};
  spvp_lane own = component_of(s->m, spvp_argument(s->m, s->inst, key));
  if (!own.value || own.index >= MAX_MEMBERS || spvp_is_global(s->m, own.value)) return b;
  if (spvp_only_user(s->m, own.value)) return b;  // No other component is extracted.
  candidate best[MAX_MEMBERS] = {0};
  find_candidates(v, key, best);
  candidate model = {0};
  for (uint32_t i = 0; i < MAX_MEMBERS; i++) {
    if (best[i].likeness > model.likeness) model = best[i];
  }
  for (uint32_t i = 0; model.inst && i < MAX_MEMBERS; i++) {
    if (i == own.index) b.members[b.count++] = (candidate){.inst = s->inst};
    if (best[i].inst && packs_alike(s, model, best[i])) b.members[b.count++] = best[i];
  }
  return b;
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
  spvp_inst pack = emit_move(&v->s, opcode, type, words);
  spvp_put(m, v->packs, source, pack);
  return pack;
}

// A vector of one argument of all the members.
static spvp_inst pack(vectorizer* v, const bundle* b, uint32_t index) {
  spvp_module* m = v->s.m;
  spvp_inst scalars[MAX_MEMBERS] = {0};
  for (uint32_t i = 0; i < b->count; i++) scalars[i] = argument_of(m, b->members[i], index);
  spvp_type type = spvp_vector_type(m, spvp_type_of(m, scalars[0]), b->count);
  spvp_span parts = spvp_span_of(scalars, b->count);
  if (is_constant(m, scalars[0])) return spvp_intern_span(m, SpvOpConstantComposite, type, parts);
  if (scalars[0] == scalars[1])
    return make_pack(v, scalars[0], SpvOpCompositeConstruct, type, parts);
  spvp_inst vector = component_of(m, scalars[0]).value;
  if (spvp_type_of(m, vector) == type) return vector;
  uint32_t words[2 + MAX_MEMBERS] = {vector, vector};
  for (uint32_t i = 0; i < b->count; i++) words[2 + i] = component_of(m, scalars[i]).index;
  return make_pack(v, vector, SpvOpVectorShuffle, type, spvp_span_of(words, 2 + b->count));
}

static void join(vectorizer* v, const bundle* b) {
  simplifier* s = &v->s;
  spvp_inst vectors[MAX_ARGUMENTS];
  uint32_t count = spvp_arguments(s->m, s->inst).count;
  for (uint32_t i = 0; i < count; i++) vectors[i] = pack(v, b, i);
  spvp_type type = spvp_vector_type(s->m, s->type, b->count);
  spvp_inst whole = emit_like(s, s->inst, s->operation, type, spvp_span_of(vectors, count));
  for (uint32_t i = 0; i < b->count; i++) {
    focus_on(s, b->members[i].inst);
    rewrite(s, SpvOpCompositeExtract, whole, i);
  }
}

static bool is_ordinary_scalar(const spvp_module* m, spvp_inst value) {
  spvp_type type = spvp_type_of(m, value);
  return spvp_scalar_type(m, type) == type && is_ordinary(m, type);
}

// Whether it is a lane-wise operation on scalars, of which one at least is extracted from a vector.
static bool may_lead(const spvp_module* m, spvp_inst inst) {
  if (!spvp_has_trait(m, inst, SPVP_TRAIT_LANEWISE) || spvp_is(m, inst, SPVP_DECORATED))
    return false;
  spvp_span arguments = spvp_arguments(m, inst);
  bool reads_component = false;
  spvp_foreach (arguments, value) reads_component |= spvp_opcode(m, value) == SpvOpCompositeExtract;
  if (!reads_component || arguments.count > MAX_ARGUMENTS) return false;
  spvp_foreach (arguments, value) {
    if (!is_ordinary_scalar(m, value)) return false;
  }
  return is_ordinary_scalar(m, inst) && !spvp_has_trait(m, inst, SPVP_TRAIT_PARTIAL);
}

static bundle best_bundle(vectorizer* v, spvp_inst inst) {
  bundle best = {0};
  focus_on(&v->s, inst);
  spvp_mark(v->s.m, v->visited, inst);
  for (uint32_t key = 0; key < spvp_arguments(v->s.m, inst).count && best.count < MAX_MEMBERS;
       key++) {
    bundle b = find_bundle(v, key);
    if (b.count > best.count) best = b;
  }
  return best;
}

static bool keeps_rounding(const simplifier* s, const bundle* b) {
  for (uint32_t i = 0; i < b->count; i++) {
    if (would_regroup_as_vector(s, b->members[i].inst)) return false;
  }
  return true;
}

spvp_status vectorize(spvp_module* m, spvp_function function) {
  vectorizer v = {start_simplifier(m, function), spvp_new_map(m), spvp_new_map(m)};
  uint32_t savepoint = spvp_savepoint(m);
  spvp_foreach_inst (m, function, inst) {
    if (!may_lead(m, inst)) continue;
    bundle b = best_bundle(&v, inst);
    if (b.count > 1 && keeps_rounding(&v.s, &b)) join(&v, &b);
  }
  bool is_refused = v.s.is_refused;
  simplify_queued(&v.s);
  if (is_refused || v.s.growth >= 0) spvp_roll_back(m, savepoint);
  return SPVP_OK;
}
