// Rebuilds a vector from where its components first came from.
//
// Each component of a shuffle, insert or construct is traced back through other such copies. Of the
// single instructions that can make the vector from places on those trails, the one that lets the
// most copies go is taken.
#include "plugins/simplify/simplifier.h"

enum { MAX_USES = 8 };

static place in_constituents(const spvp_module* m, spvp_inst construct, uint32_t index) {
  spvp_foreach (spvp_operands(m, construct, 0), part) {
    spvp_type type = spvp_type_of(m, part);
    uint32_t lanes = spvp_lanes(m, type);
    if (spvp_opcode(m, type) == SpvOpTypeVectorIdEXT) break;
    if (index < lanes)
      return (place){part, spvp_opcode(m, type) == SpvOpTypeVector ? index : SCALAR};
    index -= lanes;
  }
  return (place){0};
}

// The place that this one is a copy of; its value is 0 if there is none.
static place source_of(const spvp_module* m, uint32_t operation, place at) {
  spvp_inst first = spvp_operand(m, at.value, 0);
  uint32_t second = spvp_operand(m, at.value, 1);
  if (at.index == SCALAR) {
    bool is_copy = operation == SpvOpCompositeExtract && vector_size(m, spvp_type_of(m, first));
    return is_copy ? (place){first, second} : (place){0};
  }
  switch (operation) {
    case SpvOpCompositeConstruct:
      return in_constituents(m, at.value, at.index);
    case SpvOpCompositeConstructReplicateEXT:
      return (place){first, SCALAR};
    case SpvOpCompositeInsert:
      return spvp_operand(m, at.value, 2) == at.index ? (place){first, SCALAR}
                                                      : (place){second, at.index};
    case SpvOpVectorShuffle: {
      uint32_t pick = spvp_operand(m, at.value, 2 + at.index);
      uint32_t lanes = vector_size(m, spvp_type_of(m, first));
      if (pick == UINT32_MAX || !lanes || !vector_size(m, spvp_type_of(m, second))) break;
      return pick < lanes ? (place){first, pick} : (place){second, pick - lanes};
    }
    default:
      break;
  }
  return (place){0};
}

// Whether its users are all copies, which may each come to skip it.
static bool is_mortal(const spvp_module* m, spvp_inst value) {
  uint32_t uses = 0;
  spvp_foreach_use (m, value, use) {
    spvp_inst user = spvp_user(m, use);
    SpvOp opcode = spvp_opcode(m, user);
    if (opcode < SpvOpVectorShuffle || opcode > SpvOpCompositeInsert || ++uses > MAX_USES)
      return false;
    if (opcode != SpvOpCompositeExtract && !vector_size(m, spvp_type_of(m, user))) return false;
  }
  return true;
}

void trace_component(const spvp_module* m, spvp_inst vector, uint32_t index, trail* t) {
  t->count = t->mortal = 0;
  place at = {vector, index};
  uint32_t operation = spvp_opcode(m, vector);
  while (t->count < MAX_TRAIL) {
    place source = source_of(m, operation, at);
    if (!source.value) break;
    if (t->count == t->mortal + 1 && is_mortal(m, at.value)) t->mortal++;
    t->places[t->count++] = at = source;
    operation = operation_of(m, at.value);
  }
  uint64_t bits = 0;
  t->is_constant = is_constant(m, at.value) && component_bits(m, at.value, at.index, &bits);
  t->is_undefined =
      is_undefined(m, at.value) ||
      (operation == SpvOpVectorShuffle && spvp_operand(m, at.value, 2 + at.index) == UINT32_MAX);
}

uint32_t find_place(const trail* t, spvp_inst value, uint32_t index) {
  uint32_t depth = 0;
  while (depth < t->count && (t->places[depth].value != value || t->places[depth].index != index)) {
    depth++;
  }
  return depth;
}

typedef struct rebuild {
  simplifier* s;
  uint32_t lanes;
  trail trails[MAX_LANES];
  // The best instruction so far. A 0 among its operands stands for constants or undefined values.
  SpvOp opcode;
  uint32_t words[2 + MAX_LANES], count;
  int score;
} rebuild;

// Skipping copies that can go counts most; at equal gain, nearer places keep values live less long.
static int score_of(const trail* t, uint32_t depth) {
  return 1024 * (int)(depth < t->mortal ? depth : t->mortal) - (int)depth;
}

static void offer(rebuild* r, int score, SpvOp opcode, spvp_span words) {
  if (score <= r->score) return;
  r->score = score;
  r->opcode = opcode;
  r->count = words.count;
  for (uint32_t i = 0; i < words.count; i++) r->words[i] = words.items[i];
}

static bool is_fixed(const trail* t) { return t->is_constant || t->is_undefined; }

// Scores components from `start` on as being those of `vector` in order, and counts the misses.
static uint32_t align(const rebuild* r, spvp_inst vector, uint32_t start, int* score,
                      uint32_t* missed) {
  uint32_t misses = 0;
  for (uint32_t i = 0; i < vector_size(r->s->m, spvp_type_of(r->s->m, vector)); i++) {
    const trail* t = &r->trails[start + i];
    uint32_t depth = find_place(t, vector, i);
    if (depth < t->count || t->is_undefined) {
      *score += score_of(t, depth);
    } else {
      misses++;
      *missed = start + i;
    }
  }
  return misses;
}

// The furthest scalar on a trail; 0 for a constant or undefined one. False if there is none.
static bool find_scalar(const trail* t, spvp_inst* scalar, int* score) {
  uint32_t depth = t->count;
  while (!is_fixed(t) && depth && t->places[depth - 1].index != SCALAR) depth--;
  if (!is_fixed(t) && !depth) return false;
  *scalar = is_fixed(t) ? 0 : t->places[depth - 1].value;
  *score += score_of(t, depth ? depth - 1 : 0);
  return true;
}

// A vector that holds all components but at most one in their places. Returns it if it holds all.
static spvp_inst try_original(rebuild* r, uint32_t lane) {
  const trail* t = &r->trails[lane];
  for (uint32_t depth = 0; depth < t->count; depth++) {
    place at = t->places[depth];
    if (at.index != lane || spvp_type_of(r->s->m, at.value) != r->s->type) continue;
    int score = 0;
    uint32_t missed = 0;
    uint32_t misses = align(r, at.value, 0, &score, &missed);
    if (!misses) return at.value;
    spvp_inst scalar = 0;
    if (misses == 1 && find_scalar(&r->trails[missed], &scalar, &score)) {
      offer(r, score, SpvOpCompositeInsert, SPVP_WORDS(scalar, at.value, missed));
    }
  }
  return 0;
}

// A shorter vector that is the components from `lane` on.
static spvp_inst find_constituent(const rebuild* r, uint32_t lane, int* score) {
  const trail* t = &r->trails[lane];
  for (uint32_t depth = t->count; depth--;) {
    place at = t->places[depth];
    uint32_t size = vector_size(r->s->m, spvp_type_of(r->s->m, at.value));
    if (at.index || size == r->lanes || lane + size > r->lanes) continue;
    int own = 0;
    uint32_t missed = 0;
    if (!size || align(r, at.value, lane, &own, &missed)) continue;
    *score += own;
    return at.value;
  }
  return 0;
}

static void try_construct(rebuild* r) {
  uint32_t parts[MAX_LANES];
  uint32_t count = 0;
  int score = 0;
  for (uint32_t lane = 0; lane < r->lanes; count++) {
    parts[count] = find_constituent(r, lane, &score);
    if (!parts[count] && !find_scalar(&r->trails[lane], &parts[count], &score)) return;
    lane += spvp_lanes(r->s->m, spvp_type_of(r->s->m, parts[count]));
  }
  offer(r, score, SpvOpCompositeConstruct, spvp_span_of(parts, count));
}

static uint32_t find_vector(const trail* t, spvp_inst vector) {
  uint32_t depth = 0;
  while (depth < t->count && t->places[depth].value != vector) depth++;
  return depth;
}

// Returns the first component that neither vector holds, or `lanes`. 0 as `second` holds constants.
static uint32_t try_pair(rebuild* r, spvp_inst first, spvp_inst second) {
  uint32_t words[2 + MAX_LANES] = {first, second};
  uint32_t offset = vector_size(r->s->m, spvp_type_of(r->s->m, first));
  uint32_t missed = r->lanes;
  bool needs_second = false;
  int score = 0;
  for (uint32_t lane = 0; lane < r->lanes; lane++) {
    const trail* t = &r->trails[lane];
    uint32_t depth = find_vector(t, first);
    if (t->is_undefined) {
      words[2 + lane] = UINT32_MAX;
    } else if (depth < t->count) {
      words[2 + lane] = t->places[depth].index;
    } else {
      depth = second ? find_vector(t, second) : t->count - t->is_constant;
      if (depth == t->count) return lane;
      words[2 + lane] = offset + (second ? t->places[depth].index : lane);
      needs_second = true;
    }
    score += score_of(t, depth);
  }
  if (!needs_second) words[1] = first;
  offer(r, score, SpvOpVectorShuffle, spvp_span_of(words, 2 + r->lanes));
  return missed;
}

static void try_shuffles(rebuild* r, uint32_t lane) {
  const trail* t = &r->trails[lane];
  for (const place* first = t->places; first < t->places + t->count; first++) {
    uint32_t missed = first->index == SCALAR ? r->lanes : try_pair(r, first->value, 0);
    if (missed == r->lanes) continue;
    const trail* other = &r->trails[missed];
    for (const place* second = other->places; second < other->places + other->count; second++) {
      if (second->index != SCALAR) try_pair(r, first->value, second->value);
    }
  }
}

// The component as a constant; `otherwise` if it is none.
static spvp_inst constant_in(const rebuild* r, uint32_t lane, spvp_inst otherwise) {
  const trail* t = &r->trails[lane];
  if (!t->is_constant) return otherwise;
  place at = t->places[t->count - 1];
  return at.index == SCALAR ? at.value : spvp_constant_element(r->s->m, at.value, at.index);
}

// A vector with the constant components in their places; undefined if there are none.
static spvp_inst gather_constants(const rebuild* r) {
  spvp_inst filler = 0;
  for (uint32_t lane = 0; lane < r->lanes && !filler; lane++) filler = constant_in(r, lane, 0);
  if (!filler) return spvp_undef(r->s->m, r->s->type);
  spvp_inst parts[MAX_LANES];
  for (uint32_t lane = 0; lane < r->lanes; lane++) parts[lane] = constant_in(r, lane, filler);
  return spvp_intern_span(r->s->m, SpvOpConstantComposite, r->s->type,
                          spvp_span_of(parts, r->lanes));
}

static spvp_inst fixed_scalar(const rebuild* r, uint32_t lane) {
  spvp_inst constant = constant_in(r, lane, 0);
  return constant ? constant : spvp_undef(r->s->m, spvp_scalar_type(r->s->m, r->s->type));
}

static bool commit(rebuild* r, uint32_t variable_lane) {
  const spvp_module* m = r->s->m;
  uint32_t* words = r->words;
  if (r->opcode == SpvOpVectorShuffle) {
    if (!words[1]) words[1] = gather_constants(r);
    // Some drivers mishandle the literal for an undefined component.
    for (uint32_t i = 2; i < r->count; i++) {
      if (words[i] == UINT32_MAX) words[i] = words[2 + variable_lane];
    }
  } else if (r->opcode == SpvOpCompositeInsert) {
    if (!words[0]) words[0] = fixed_scalar(r, words[2]);
  } else {
    for (uint32_t i = 0, lane = 0; i < r->count; i++) {
      if (!words[i]) words[i] = fixed_scalar(r, lane);
      lane += spvp_lanes(m, spvp_type_of(m, words[i]));
    }
  }
  return rewrite_span(r->s, r->opcode, spvp_span_of(words, r->count));
}

// A shuffle need not keep alive a vector that it takes nothing from.
static bool drop_unpicked_vector(const rebuild* r) {
  simplifier* s = r->s;
  spvp_inst picked = r->trails[0].places[0].value;
  uint32_t words[2 + MAX_LANES] = {picked, picked};
  for (uint32_t lane = 0; lane < r->lanes; lane++) {
    if (!r->trails[lane].count || r->trails[lane].places[0].value != picked) return false;
    words[2 + lane] = r->trails[lane].places[0].index;
  }
  if (spvp_operand(s->m, s->inst, 0) == spvp_operand(s->m, s->inst, 1)) return false;
  return rewrite_span(s, SpvOpVectorShuffle, spvp_span_of(words, 2 + r->lanes));
}

// Most vectors are made straight from values that are no copies, and cannot be the same as one.
static bool is_plainly_minimal(const simplifier* s) {
  const spvp_module* m = s->m;
  spvp_span operands = spvp_operands(m, s->inst, 0);
  if (s->operation == SpvOpVectorShuffle) {
    if (operands.items[0] != operands.items[1] || operands.items[2] == UINT32_MAX) return false;
    if (spvp_type_of(m, operands.items[0]) == s->type) return false;
    operands.count = 1;
  } else if (s->operation == SpvOpCompositeInsert) {
    operands.count = 2;
  }
  spvp_foreach (operands, value) {
    SpvOp opcode = spvp_opcode(m, value);
    if (opcode >= SpvOpVectorShuffle && opcode <= SpvOpCompositeInsert) return false;
    if (opcode == SpvOpUndef || opcode == SpvOpCompositeConstructReplicateEXT) return false;
  }
  return true;
}

bool simplify_vector(simplifier* s) {
  rebuild r;
  r.s = s;
  r.lanes = vector_size(s->m, s->type);
  r.score = 0;
  if (!r.lanes || is_plainly_minimal(s)) return false;
  uint32_t first_variable = r.lanes;
  bool can_gain = false;
  for (uint32_t lane = r.lanes; lane--;) {
    trail* t = &r.trails[lane];
    trace_component(s->m, s->inst, lane, t);
    if (!t->count && !t->is_undefined) return false;
    if (!is_fixed(t)) first_variable = lane;
    can_gain |= t->mortal != 0;
  }
  if (first_variable == r.lanes) return become(s, gather_constants(&r));
  if (can_gain) try_construct(&r);
  // The first component may be the one that is inserted.
  spvp_inst original = try_original(&r, first_variable);
  if (original) return become(s, original);
  if (can_gain && first_variable + 1 < r.lanes) try_original(&r, first_variable + 1);
  if (can_gain) try_shuffles(&r, first_variable);
  if (r.score) return commit(&r, first_variable);
  return s->operation == SpvOpVectorShuffle && r.trails[0].count && drop_unpicked_vector(&r);
}
