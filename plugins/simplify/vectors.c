// Rebuilds a vector from where its components first came from.
//
//   %x = OpCompositeExtract %float %a 0
//   %y = OpCompositeExtract %float %a 1
//   %t = OpCompositeConstruct %vec3 %y %x %f       ==>
//   %v = OpVectorShuffle %vec3 %t %b 0 1 5                 %v = OpVectorShuffle %vec3 %a %b 1 0 5
//
// Each component of a shuffle, insert or construct is traced back through other such copies. Above,
// the first component of %v has the chain %t[0], %y, %a[1]. Several single instructions may be able
// to make the vector from places in those chains, and the one that lets the most copies die is
// taken.
#include "plugins/simplify/simplifier.h"

enum { MAX_USES = 8 };

static spvp_lane in_constituents(const spvp_module* m, spvp_inst construct, uint32_t index) {
  spvp_foreach (spvp_constituents(m, construct), part) {
    spvp_type type = spvp_type_of(m, part);
    uint32_t lanes = spvp_lanes(m, type);
    if (spvp_opcode(m, type) == SpvOpTypeVectorIdEXT) break;
    if (index < lanes)
      return (spvp_lane){part, spvp_opcode(m, type) == SpvOpTypeVector ? index : SCALAR};
    index -= lanes;
  }
  return (spvp_lane){0};
}

// The place that this one is a copy of; its value is 0 if there is none.
static spvp_lane source_of(const spvp_module* m, uint32_t operation, spvp_lane at) {
  spvp_inst inst = at.value;
  if (at.index == SCALAR) {
    if (operation != SpvOpCompositeExtract) return (spvp_lane){0};
    spvp_lane from = {spvp_extract_composite(m, inst), spvp_operand(m, inst, SPVP_EXTRACT_INDICES)};
    return size_of(m, from.value) ? from : (spvp_lane){0};
  }
  if (operation == SpvOpCompositeConstruct) return in_constituents(m, inst, at.index);
  if (operation == SpvOpCompositeConstructReplicateEXT)
    return (spvp_lane){spvp_source(m, inst), SCALAR};
  if (operation == SpvOpCompositeInsert) {
    bool is_inserted = spvp_operand(m, inst, SPVP_INSERT_INDICES) == at.index;
    return is_inserted ? (spvp_lane){spvp_insert_object(m, inst), SCALAR}
                       : (spvp_lane){spvp_insert_composite(m, inst), at.index};
  }
  bool is_shuffle = operation == SpvOpVectorShuffle && size_of(m, spvp_shuffle_first(m, inst)) &&
                    size_of(m, spvp_shuffle_second(m, inst));
  return is_shuffle ? spvp_shuffle_source(m, inst, at.index) : (spvp_lane){0};
}

// Whether all its users are copies. Each of them may be rebuilt to skip it, and then it is dead.
static bool is_removable(const spvp_module* m, spvp_inst value) {
  uint32_t uses = 0;
  spvp_foreach_user (m, value, user) {
    if (!spvp_has_trait(m, user, SPVP_TRAIT_COMPOSITE) || ++uses > MAX_USES) return false;
    if (spvp_opcode(m, user) != SpvOpCompositeExtract && !size_of(m, user)) return false;
  }
  return true;
}

void trace_component(const spvp_module* m, spvp_inst vector, uint32_t index, copy_chain* t) {
  t->count = t->removable = 0;
  spvp_lane at = {vector, index};
  uint32_t operation = spvp_opcode(m, vector);
  while (t->count < MAX_CHAIN) {
    spvp_lane source = source_of(m, operation, at);
    if (!source.value) break;
    if (t->count == t->removable + 1 && is_removable(m, at.value)) t->removable++;
    t->places[t->count++] = at = source;
    operation = operation_of(m, at.value);
  }
  uint64_t bits = 0;
  t->is_constant = spvp_lane_bits(m, at.value, at.index, &bits);
  t->is_undefined = is_undefined(m, at.value) ||
                    (operation == SpvOpVectorShuffle &&
                     spvp_operand(m, at.value, SPVP_SHUFFLE_COMPONENTS + at.index) == UINT32_MAX);
}

uint32_t find_place(const copy_chain* t, spvp_inst value, uint32_t index) {
  for (uint32_t depth = 0; depth < t->count; depth++) {
    spvp_lane at = t->places[depth];
    if (at.value == value && (at.index == index || index == ANY_LANE)) return depth;
  }
  return t->count;
}

typedef struct rebuild {
  simplifier* s;
  spvp_module* m;
  uint32_t lanes;
  copy_chain chains[MAX_LANES];
  // The best instruction so far. A 0 among its operands stands for constants or undefined values.
  SpvOp opcode;
  uint32_t words[2 + MAX_LANES], count;
  int score;
} rebuild;

// What it is worth to take a component from this far along its chain. Each removable copy that is
// skipped counts most. Otherwise a nearer place is better, because it keeps values live less long.
static int score_of(const copy_chain* t, uint32_t depth) {
  return 1024 * (int)(depth < t->removable ? depth : t->removable) - (int)depth;
}

static void offer(rebuild* r, int score, SpvOp opcode, spvp_span words) {
  if (score <= r->score) return;
  r->score = score;
  r->opcode = opcode;
  r->count = words.count;
  for (uint32_t i = 0; i < words.count; i++) r->words[i] = words.items[i];
}

static bool is_fixed(const copy_chain* t) { return t->is_constant || t->is_undefined; }

// Scores components from `start` on as being those of `vector` in order, and counts the misses.
static uint32_t align(const rebuild* r, spvp_inst vector, uint32_t start, int* score,
                      uint32_t* missed) {
  uint32_t misses = 0;
  for (uint32_t i = 0; i < size_of(r->m, vector); i++) {
    const copy_chain* t = &r->chains[start + i];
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

// The furthest scalar in a chain; 0 for a constant or undefined one. False if there is none.
static bool find_scalar(const copy_chain* t, spvp_inst* scalar, int* score) {
  uint32_t depth = t->count;
  while (!is_fixed(t) && depth && t->places[depth - 1].index != SCALAR) depth--;
  if (!is_fixed(t) && !depth) return false;
  *scalar = is_fixed(t) ? 0 : t->places[depth - 1].value;
  *score += score_of(t, depth ? depth - 1 : 0);
  return true;
}

// A vector that holds all components but at most one in their places. Returns it if it holds all.
static spvp_inst try_original(rebuild* r, uint32_t lane) {
  const copy_chain* t = &r->chains[lane];
  for (uint32_t depth = 0; depth < t->count; depth++) {
    spvp_lane at = t->places[depth];
    if (at.index != lane || spvp_type_of(r->m, at.value) != r->s->type) continue;
    int score = 0;
    uint32_t missed = 0;
    uint32_t misses = align(r, at.value, 0, &score, &missed);
    if (!misses) return at.value;
    spvp_inst scalar = 0;
    if (misses == 1 && find_scalar(&r->chains[missed], &scalar, &score)) {
      offer(r, score, SpvOpCompositeInsert, SPVP_WORDS(scalar, at.value, missed));
    }
  }
  return 0;
}

// A shorter vector that is the components from `lane` on.
static spvp_inst find_constituent(const rebuild* r, uint32_t lane, int* score) {
  const copy_chain* t = &r->chains[lane];
  for (uint32_t depth = t->count; depth--;) {
    spvp_lane at = t->places[depth];
    uint32_t size = size_of(r->m, at.value);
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
    if (!parts[count] && !find_scalar(&r->chains[lane], &parts[count], &score)) return;
    lane += spvp_lanes(r->m, spvp_type_of(r->m, parts[count]));
  }
  offer(r, score, SpvOpCompositeConstruct, spvp_span_of(parts, count));
}

// Returns the first component that neither vector holds, or `lanes`. 0 as `second` holds constants.
static uint32_t try_pair(rebuild* r, spvp_inst first, spvp_inst second) {
  uint32_t words[2 + MAX_LANES] = {first, second};
  uint32_t offset = size_of(r->m, first);
  bool needs_second = false;
  int score = 0;
  for (uint32_t lane = 0; lane < r->lanes; lane++) {
    const copy_chain* t = &r->chains[lane];
    uint32_t depth = find_place(t, first, ANY_LANE);
    if (t->is_undefined) {
      words[2 + lane] = UINT32_MAX;
    } else if (depth < t->count) {
      words[2 + lane] = t->places[depth].index;
    } else {
      depth = second ? find_place(t, second, ANY_LANE) : t->count - t->is_constant;
      if (depth == t->count) return lane;
      words[2 + lane] = offset + (second ? t->places[depth].index : lane);
      needs_second = true;
    }
    score += score_of(t, depth);
  }
  if (!needs_second) words[SPVP_SHUFFLE_SECOND] = first;
  offer(r, score, SpvOpVectorShuffle, spvp_span_of(words, 2 + r->lanes));
  return r->lanes;
}

static void try_shuffles(rebuild* r, uint32_t lane) {
  const copy_chain* t = &r->chains[lane];
  for (const spvp_lane* first = t->places; first < t->places + t->count; first++) {
    uint32_t missed = first->index == SCALAR ? r->lanes : try_pair(r, first->value, 0);
    if (missed == r->lanes) continue;
    const copy_chain* other = &r->chains[missed];
    for (const spvp_lane* second = other->places; second < other->places + other->count; second++) {
      if (second->index != SCALAR) try_pair(r, first->value, second->value);
    }
  }
}

// The component as a constant; `otherwise` if it is none.
static spvp_inst constant_in(const rebuild* r, uint32_t lane, spvp_inst otherwise) {
  const copy_chain* t = &r->chains[lane];
  if (!t->is_constant) return otherwise;
  spvp_lane at = t->places[t->count - 1];
  return at.index == SCALAR ? at.value : spvp_constant_element(r->m, at.value, at.index);
}

// A vector with the constant components in their places; undefined if there are none.
static spvp_inst gather_constants(const rebuild* r) {
  spvp_inst filler = 0;
  for (uint32_t lane = 0; lane < r->lanes && !filler; lane++) filler = constant_in(r, lane, 0);
  if (!filler) return spvp_undef(r->m, r->s->type);
  spvp_inst parts[MAX_LANES];
  for (uint32_t lane = 0; lane < r->lanes; lane++) parts[lane] = constant_in(r, lane, filler);
  return spvp_intern_span(r->m, SpvOpConstantComposite, r->s->type, spvp_span_of(parts, r->lanes));
}

static spvp_inst fixed_scalar(const rebuild* r, uint32_t lane) {
  spvp_inst constant = constant_in(r, lane, 0);
  return constant ? constant : spvp_undef(r->m, spvp_scalar_type(r->m, r->s->type));
}

static bool commit(rebuild* r, uint32_t variable_lane) {
  uint32_t* words = r->words;
  if (r->opcode == SpvOpVectorShuffle) {
    if (!words[SPVP_SHUFFLE_SECOND]) words[SPVP_SHUFFLE_SECOND] = gather_constants(r);
    // Some drivers mishandle the literal for an undefined component.
    for (uint32_t i = SPVP_SHUFFLE_COMPONENTS; i < r->count; i++) {
      if (words[i] == UINT32_MAX) words[i] = words[SPVP_SHUFFLE_COMPONENTS + variable_lane];
    }
  } else if (r->opcode == SpvOpCompositeInsert) {
    if (!words[SPVP_INSERT_OBJECT])
      words[SPVP_INSERT_OBJECT] = fixed_scalar(r, words[SPVP_INSERT_INDICES]);
  } else {
    for (uint32_t i = 0, lane = 0; i < r->count; i++) {
      if (!words[i]) words[i] = fixed_scalar(r, lane);
      lane += spvp_lanes(r->m, spvp_type_of(r->m, words[i]));
    }
  }
  return rewrite_span(r->s, r->opcode, spvp_span_of(words, r->count));
}

// Most vectors are made straight from values that are no copies, and cannot be the same as one.
static bool is_plainly_minimal(const simplifier* s) {
  const spvp_module* m = s->m;
  spvp_span operands = spvp_operands(m, s->inst, 0);
  if (s->operation == SpvOpVectorShuffle) {
    if (s->lhs != s->rhs || operands.items[SPVP_SHUFFLE_COMPONENTS] == UINT32_MAX) return false;
    if (spvp_type_of(m, s->lhs) == s->type) return false;
    operands.count = 1;
  } else if (s->operation == SpvOpCompositeInsert) {
    operands.count = SPVP_INSERT_INDICES;
  }
  spvp_foreach (operands, value) {
    SpvOp opcode = spvp_opcode(m, value);
    if (spvp_opcode_has_trait(m, opcode, SPVP_TRAIT_COMPOSITE)) return false;
    if (opcode == SpvOpUndef || opcode == SpvOpCompositeConstructReplicateEXT) return false;
  }
  return true;
}

bool simplify_vector(simplifier* s) {
  rebuild r;
  r.s = s;
  r.m = s->m;
  r.lanes = vector_size(s->m, s->type);
  r.score = 0;
  if (!r.lanes || is_plainly_minimal(s)) return false;
  uint32_t first_variable = r.lanes;
  bool can_gain = false;
  for (uint32_t lane = r.lanes; lane--;) {
    copy_chain* t = &r.chains[lane];
    trace_component(s->m, s->inst, lane, t);
    if (!t->count && !t->is_undefined) return false;
    if (!is_fixed(t)) first_variable = lane;
    can_gain |= t->removable != 0;
  }
  if (first_variable == r.lanes) return become(s, gather_constants(&r));
  if (can_gain) try_construct(&r);
  // The first component may be the one that is inserted.
  spvp_inst original = try_original(&r, first_variable);
  if (original) return become(s, original);
  if (can_gain && first_variable + 1 < r.lanes) try_original(&r, first_variable + 1);
  if (can_gain) try_shuffles(&r, first_variable);
  if (r.score) return commit(&r, first_variable);
  if (s->operation != SpvOpVectorShuffle || !r.chains[0].count) return false;
  bool ends_alike = !find_place(&r.chains[r.lanes - 1], r.chains[0].places[0].value, ANY_LANE);
  return ends_alike && drop_dead_picks(s, UINT32_MAX);
}
