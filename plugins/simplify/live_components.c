// Finds the components of composites that something reads, and removes the code behind the others.
//
//   %f = OpFMul %float %x %y
//   %v = OpCompositeInsert %vec2 %f %a 1           ==>
//   %w = OpFAdd %vec2 %v %b                                %w = OpFAdd %vec2 %a %b
//   %r = OpCompositeExtract %float %w 0                    %r = OpCompositeExtract %float %w 0
//
// This is a backward liveness analysis. It tracks the instructions that keep components apart, such
// as inserts, shuffles, phis and lane-wise operations. Any other instruction reads all of its
// operands, except that an extract reads one component.
#include "plugins/simplify/simplifier.h"

// A set of components has a bit for each. The last bit stands for all later ones too.
enum { LAST_BIT = 31 };
static const uint32_t EVERY = UINT32_MAX;

// Whether the sweep has come to a tracked instruction. One that it has passed is put in `grown`
// when more of it turns out to be read.
enum { AHEAD = 1, PASSED };

typedef struct liveness {
  spvp_module* m;
  spvp_map* live;
  spvp_map* states;   // for each of `tracked`, AHEAD or PASSED
  spvp_list tracked;  // the instructions whose operands matter only as far as their results do
  spvp_list grown;
} liveness;

static uint32_t bit_of(uint32_t index) { return 1U << (index < LAST_BIT ? index : LAST_BIT); }

// A vector's constituents may give several components each, which have to be few and counted.
static bool has_known_spans(const spvp_module* m, spvp_inst construct) {
  spvp_type type = spvp_type_of(m, construct);
  if (spvp_opcode(m, type) != SpvOpTypeVector) return true;
  spvp_foreach (spvp_constituents(m, construct), part) {
    if (spvp_opcode(m, spvp_type_of(m, part)) == SpvOpTypeVectorIdEXT) return false;
  }
  return vector_size(m, type);
}

static bool is_tracked(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpCompositeConstruct && !has_known_spans(m, inst)) return false;
  if (opcode == SpvOpCompositeInsert || opcode == SpvOpPhi || opcode == SpvOpCompositeConstruct ||
      opcode == SpvOpCopyObject) {
    return spvp_element_count(m, spvp_type_of(m, inst));
  }
  return size_of(m, inst) &&
         (opcode == SpvOpVectorShuffle || is_componentwise(m, operation_of(m, inst)));
}

static void demand(liveness* l, spvp_inst value, uint32_t components) {
  uint32_t state = spvp_get(l->states, value);
  if (!state) return;
  uint32_t known = spvp_get(l->live, value);
  spvp_put(l->m, l->live, value, known | components);
  if (state == PASSED && components & ~known) spvp_push(l->m, &l->grown, value);
}

// How many of a construct's components one constituent gives.
static uint32_t span_in(const spvp_module* m, spvp_inst construct, spvp_inst part) {
  bool is_vector = size_of(m, construct);
  return is_vector ? spvp_lanes(m, spvp_type_of(m, part)) : 1;
}

// What is read of the constituent that gives `span` components from `start` on.
static uint32_t live_in_part(uint32_t live, uint32_t start, uint32_t span) {
  if (span > 1) return live >> start & (bit_of(span) - 1);
  return live & bit_of(start) ? EVERY : 0;
}

static void flow_through_shuffle(liveness* l, spvp_inst inst, uint32_t live) {
  const spvp_module* m = l->m;
  uint32_t lanes = spvp_element_count(m, spvp_type_of(m, spvp_shuffle_first(m, inst)));
  uint32_t picked[2] = {0, lanes ? 0 : EVERY};
  for (uint32_t i = 0; i < spvp_shuffle_components(m, inst).count; i++) {
    uint32_t pick = spvp_operand(m, inst, SPVP_SHUFFLE_COMPONENTS + i);
    if (!(live & bit_of(i)) || pick == UINT32_MAX) continue;
    picked[pick >= lanes] |= bit_of(pick >= lanes ? pick - lanes : pick);
  }
  demand(l, spvp_shuffle_first(m, inst), picked[0]);
  demand(l, spvp_shuffle_second(m, inst), picked[1]);
}

static void flow(liveness* l, spvp_inst inst) {
  const spvp_module* m = l->m;
  uint32_t live = spvp_get(l->live, inst);
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpVectorShuffle) {
    flow_through_shuffle(l, inst, live);
  } else if (opcode == SpvOpCompositeInsert) {
    uint32_t index = spvp_operand(m, inst, SPVP_INSERT_INDICES);
    bool overwrites = spvp_insert_indices(m, inst).count == 1 && index < LAST_BIT;
    demand(l, spvp_insert_object(m, inst), live_in_part(live, index, 1));
    demand(l, spvp_insert_composite(m, inst), overwrites ? live & ~bit_of(index) : live);
  } else if (opcode == SpvOpCompositeConstruct) {
    uint32_t start = 0;
    spvp_foreach (spvp_constituents(m, inst), part) {
      demand(l, part, live_in_part(live, start, span_in(m, inst, part)));
      start += span_in(m, inst, part);
    }
  } else {
    uint32_t count = spvp_element_count(m, spvp_type_of(m, inst));
    spvp_foreach (spvp_arguments(m, inst), operand) {
      demand(l, operand, spvp_element_count(m, spvp_type_of(m, operand)) == count ? live : EVERY);
    }
  }
}

// The components that untracked instructions read.
static uint32_t read_directly(const liveness* l, spvp_inst value) {
  uint32_t read = 0;
  spvp_foreach_user (l->m, value, user) {
    if (spvp_opcode(l->m, user) == SpvOpCompositeExtract) {
      read |= bit_of(spvp_operand(l->m, user, SPVP_EXTRACT_INDICES));
    } else if (!spvp_get(l->states, user)) {
      return EVERY;
    }
  }
  return read;
}

static liveness find_live_components(spvp_module* m, spvp_function function) {
  liveness l = {.m = m, .live = spvp_new_map(m), .states = spvp_new_map(m)};
  bool has_target = false;
  spvp_foreach_inst (m, function, inst) {
    SpvOp opcode = spvp_opcode(m, inst);
    has_target |= opcode == SpvOpCompositeInsert || opcode == SpvOpCompositeConstruct ||
                  opcode == SpvOpVectorShuffle;
    if (!is_tracked(m, inst)) continue;
    spvp_put(m, l.states, inst, AHEAD);
    spvp_push(m, &l.tracked, inst);
  }
  if (!has_target) l.tracked.count = 0;
  // Backwards, so that only what a loop carries flows more than once.
  for (uint32_t i = l.tracked.count; i--;) {
    spvp_inst inst = l.tracked.items[i];
    if (spvp_get(l.live, inst) != EVERY) demand(&l, inst, read_directly(&l, inst));
    spvp_put(m, l.states, inst, PASSED);
    if (spvp_get(l.live, inst)) flow(&l, inst);
  }
  for (spvp_inst inst; (inst = spvp_pop(m, &l.grown));) flow(&l, inst);
  return l;
}

// Narrow numbers may have no undefined values, and in a logical module pointers may have none.
static spvp_inst undefined_like(spvp_module* m, spvp_inst value) {
  spvp_type type = spvp_type_of(m, value);
  return is_ordinary(m, spvp_column_type(m, type)) ? spvp_undef(m, type) : 0;
}

static void drop_dead_constituents(simplifier* s, uint32_t live) {
  spvp_module* m = s->m;
  for (uint32_t i = 0, start = 0; i < spvp_operand_count(m, s->inst); i++) {
    spvp_inst part = spvp_operand(m, s->inst, i);
    uint32_t span = span_in(m, s->inst, part);
    if (!live_in_part(live, start, span) && !spvp_is_global(m, part) &&
        spvp_only_user(m, part) == s->inst && spvp_may_remove(m, part)) {
      spvp_inst undefined = undefined_like(m, part);
      if (undefined) set_operand(s, i, undefined);
    }
    start += span;
  }
}

bool drop_dead_picks(simplifier* s, uint32_t live) {
  const spvp_module* m = s->m;
  uint32_t count = vector_size(m, s->type);
  uint32_t words[2 + MAX_LANES] = {0};
  spvp_inst kept = 0;
  if (s->lhs == s->rhs || !size_of(m, s->lhs)) return false;
  for (uint32_t i = 0; i < count; i++) {
    spvp_lane from = spvp_shuffle_source(m, s->inst, i);
    if (!(live & bit_of(i)) || !from.value) continue;
    if (kept && kept != from.value) return false;
    kept = words[SPVP_SHUFFLE_FIRST] = words[SPVP_SHUFFLE_SECOND] = from.value;
    words[2 + i] = from.index;
  }
  // Dead components stay in place, in case that makes the shuffle a copy.
  for (uint32_t i = 0; i < count && i < size_of(m, kept); i++) {
    if (!(live & bit_of(i))) words[2 + i] = i;
  }
  return kept && rewrite_span(s, SpvOpVectorShuffle, spvp_span_of(words, 2 + count));
}

static spvp_status remove_dead(spvp_module* m, spvp_function function, bool inserts_only) {
  liveness l = find_live_components(m, function);
  if (!l.tracked.count) return SPVP_OK;
  simplifier s = start_simplifier(m, function);
  spvp_foreach (l.tracked, inst) {
    uint32_t live = spvp_get(l.live, inst);
    if (live == EVERY || !spvp_is_used(m, inst)) continue;
    focus_on(&s, inst);
    if (s.operation == SpvOpCompositeInsert) {
      if (!live_in_part(live, spvp_operand(m, inst, SPVP_INSERT_INDICES), 1))
        become(&s, spvp_insert_composite(m, inst));
    } else if (inserts_only) {
      continue;
    } else if (!live) {
      become(&s, undefined_like(m, inst));
    } else if (s.operation == SpvOpCompositeConstruct) {
      drop_dead_constituents(&s, live);
    } else if (s.operation == SpvOpVectorShuffle) {
      drop_dead_picks(&s, live);
    }
  }
  remove_released(&s);
  return SPVP_OK;
}

spvp_status remove_dead_components(spvp_module* m, spvp_function function) {
  return remove_dead(m, function, false);
}

spvp_status remove_dead_inserts(spvp_module* m, spvp_function function) {
  return remove_dead(m, function, true);
}
