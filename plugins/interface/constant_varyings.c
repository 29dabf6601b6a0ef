// Replaces the lanes of an input that the previous stage always gives the same value.
//
//   out vec4 tint;  tint = vec4(colour, 1.0);      in vec4 tint;  ... tint.a   becomes   ... 1.0
//
// The lanes are then no longer read, and later passes remove them from both stages.
#include "plugins/interface/boundary.h"

enum { LONGEST_SEARCH = 16 };

// Follows one lane back through an instruction that only moves lanes. The value is otherwise 0.
static spvp_lane lane_before(const spvp_module* m, spvp_lane lane) {
  SpvOp opcode = spvp_opcode(m, lane.value);
  if (spvp_lanes(m, spvp_type_of(m, lane.value)) == 1) return (spvp_lane){0};
  if (opcode == SpvOpVectorShuffle) return spvp_shuffle_source(m, lane.value, lane.index);
  if (opcode == SpvOpCompositeInsert) {
    if (spvp_operand(m, lane.value, SPVP_INSERT_INDICES) == lane.index)
      return (spvp_lane){spvp_insert_object(m, lane.value), 0};
    return (spvp_lane){spvp_insert_composite(m, lane.value), lane.index};
  }
  if (opcode != SpvOpCompositeConstruct) return (spvp_lane){0};
  spvp_foreach_input (m, lane.value, part) {
    uint32_t count = spvp_lanes(m, spvp_type_of(m, part));
    if (lane.index < count) return (spvp_lane){part, lane.index};
    lane.index -= count;
  }
  return (spvp_lane){0};
}

static bool find_bits(const spvp_module* m, spvp_lane lane, uint64_t* bits) {
  for (int i = 0; i < LONGEST_SEARCH && lane.value; i++, lane = lane_before(m, lane)) {
    if (spvp_lane_bits(m, lane.value, lane.index, bits)) return true;
  }
  return false;
}

// The search for a path on which a lane is handed on without having been written.
typedef struct search {
  const side* s;
  spvp_map* writes;  // the stores that give the lane its value
  spvp_map* entered;
  spvp_list starts;  // instructions before which the lane may be undefined
} search;

static void enter(search* q, spvp_block block) {
  spvp_module* m = q->s->m;
  if (block && spvp_mark(m, q->entered, block)) spvp_push(m, &q->starts, spvp_first(m, block));
}

// Emitting a vertex leaves all outputs undefined, and any function may have done so.
static void add_geometry_starts(search* q, spvp_function entry) {
  spvp_module* m = q->s->m;
  spvp_foreach_function (m, function) {
    if (function != entry) enter(q, spvp_entry_block(m, function));
    spvp_foreach_inst (m, function, inst) {
      if (hands_outputs_on(q->s, inst) || spvp_opcode(m, inst) == SpvOpFunctionCall)
        spvp_push(m, &q->starts, spvp_next(m, inst));
    }
  }
}

static bool is_always_written(search* q, const varying* output) {
  spvp_module* m = q->s->m;
  spvp_function entry = spvp_entry_function(m, spvp_first(m, SPVP_ENTRY_POINTS));
  spvp_clear(q->entered);
  q->starts.count = 0;
  if (!spvp_initializer(m, output->variable)) enter(q, spvp_entry_block(m, entry));
  if (q->s->io.stages & GEOMETRY) add_geometry_starts(q, entry);
  for (spvp_inst inst; (inst = spvp_pop(m, &q->starts));) {
    spvp_block block = spvp_parent(m, inst);
    // A search from the call itself goes on from there, which keeps the work linear.
    bool stops_at_calls = q->s->io.stages & GEOMETRY;
    for (; inst && !spvp_get(q->writes, inst); inst = spvp_next(m, inst)) {
      if (hands_outputs_on(q->s, inst)) return false;
      if (stops_at_calls && spvp_opcode(m, inst) == SpvOpFunctionCall) break;
    }
    if (inst) continue;
    const spvp_cfg* cfg = spvp_get_cfg(m, spvp_function_of(m, block));
    spvp_foreach_of (spvp_successors(cfg, block), successor) enter(q, successor);
  }
  return !m->failed;
}

// If each invocation writes its own vertex, then all vertices are written.
static bool is_own_vertex(const spvp_module* m, spvp_inst index) {
  return spvp_opcode(m, index) == SpvOpLoad &&
         spvp_decorated_value(m, spvp_operand(m, index, SPVP_ACCESSED_POINTER),
                              SpvDecorationBuiltIn, SpvBuiltInMax) == SpvBuiltInInvocationId;
}

// Whether the next stage finds the same bits in a lane for every vertex. A path that leaves the
// lane undefined could be given any value, but it is safer to keep what the driver does there.
static bool find_constant(search* q, const varying* output, access_list accesses, uint32_t lane,
                          uint64_t* bits) {
  spvp_module* m = q->s->m;
  spvp_inst initializer = spvp_initializer(m, output->variable);
  if (initializer && !spvp_lane_bits(m, initializer, lane, bits)) return false;
  bool has_value = initializer != 0;
  spvp_clear(q->writes);
  spvp_foreach_item (accesses, access, a) {
    if (spvp_opcode(m, a->inst) != SpvOpStore || (a->lane != SPVP_WHOLE && a->lane != lane))
      continue;
    spvp_lane stored = {spvp_store_object(m, a->inst), a->lane == SPVP_WHOLE ? lane : 0};
    uint64_t found = 0;
    if (!find_bits(m, stored, &found) || (has_value && found != *bits)) return false;
    has_value = true;
    *bits = found;
    if (!a->vertex || is_own_vertex(m, a->vertex)) spvp_mark(m, q->writes, a->inst);
  }
  return has_value && is_always_written(q, output);
}

// Interpolating a constant gives that constant but for rounding, and may lose the sign of a zero.
// An infinity, a NaN or a denormal may not arrive as it was written, even without interpolation.
static bool arrives_unchanged(const side* s, const varying* input, uint64_t bits) {
  spvp_module* m = s->m;
  if (!spvp_is_float(m, input->type)) return true;
  uint32_t width = spvp_width(m, input->type), fraction = spvp_fraction_width(m, input->type);
  if (!fraction) return false;
  uint64_t magnitude = spvp_truncate(bits, width - 1), exponent = magnitude >> fraction;
  bool is_normal = exponent && exponent != spvp_truncate(UINT64_MAX, width - 1 - fraction);
  if (magnitude && !is_normal) return false;
  bool is_interpolated = s->io.stages & FRAGMENT &&
                         !spvp_decoration(m, input->variable, SpvDecorationFlat) &&
                         !spvp_decoration(m, input->variable, SpvDecorationPerVertexKHR);
  return !is_interpolated || (!spvp_has_setting(m, SPVP_FLOAT_EXACT) && (is_normal || !bits));
}

typedef struct known_lanes {
  uint32_t constant, unread;  // masks
  spvp_inst values[4];        // for both kinds
} known_lanes;

static void replace_vector(spvp_module* m, spvp_inst load, const known_lanes* known) {
  spvp_type type = spvp_type_of(m, load);
  uint32_t count = spvp_lanes(m, type), fixed = known->constant | known->unread;
  spvp_list users = spvp_list_users(m, load);
  spvp_foreach (users, user) {
    uint32_t lane = spvp_operand(m, user, SPVP_EXTRACT_INDICES);
    if (spvp_opcode(m, user) == SpvOpCompositeExtract && lane < count && fixed >> lane & 1)
      spvp_forward(m, user, known->values[lane]);
  }
  spvp_inst constant =
      spvp_intern_span(m, SpvOpConstantComposite, type, spvp_span_of(known->values, count));
  if (fixed == (1U << count) - 1) {
    spvp_forward(m, load, constant);
    return;
  }
  uint32_t words[6] = {0, constant};
  for (uint32_t i = 0; i < count; i++) words[2 + i] = fixed >> i & 1 ? count + i : i;
  spvp_inst mixed = spvp_emit_span(m, spvp_after(m, load), SpvOpVectorShuffle, type,
                                   spvp_span_of(words, 2 + count));
  spvp_copy_decorations(m, mixed, load);
  spvp_foreach_use (m, load, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) != SpvOpCompositeExtract)
      spvp_set_operand(m, user, spvp_use_index(m, use), mixed);
  }
  spvp_set_operand(m, mixed, SPVP_SHUFFLE_FIRST, load);
  if (!spvp_is_used(m, mixed)) spvp_remove(m, mixed);
}

static void replace_loads(spvp_module* m, const varying* input, access_list loads,
                          const known_lanes* known) {
  spvp_foreach_item (loads, access, load) {
    uint32_t lane = spvp_lanes(m, input->type) == 1 ? 0 : load->lane;
    if (lane == SPVP_WHOLE) {
      replace_vector(m, load->inst, known);
    } else if (known->constant >> lane & 1) {
      spvp_forward(m, load->inst, known->values[lane]);
    }
  }
  spvp_add_to_counter(m, "lanes", (uint32_t)__builtin_popcount(known->constant));
}

static void forward_to(spvp_module* m, const boundary* b, search* q, const varying* input) {
  const varying* output = simple_source(b, input);
  access_list loads, stores;
  if (!output || spvp_matters_unused(m, input->variable) || !list_accesses(&b->in, input, &loads) ||
      !list_accesses(&b->out, output, &stores))
    return;
  uint32_t count = spvp_lanes(m, input->type);
  known_lanes known = {.unread = ~lanes_read(&b->in, input) & ((1U << count) - 1)};
  for (uint32_t lane = 0; lane < count; lane++) {
    uint64_t bits = 0;
    bool is_constant = !(known.unread >> lane & 1) &&
                       find_constant(q, output, stores, lane, &bits) &&
                       arrives_unchanged(&b->in, input, bits);
    known.constant |= (uint32_t)is_constant << lane;
    known.values[lane] = spvp_constant(m, spvp_scalar_type(m, input->type), is_constant ? bits : 0);
  }
  if (known.constant) replace_loads(m, input, loads, &known);
}

// Such a result has to be the same after any other stage that gives the same inputs. Folding it for
// this one could round it differently.
static bool has_invariant_variable(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_DECORATIONS, decoration) {
    if (spvp_decoration_kind(m, decoration) == SpvDecorationInvariant) return true;
  }
  return false;
}

spvp_status forward_constants(spvp_module* m) {
  boundary b = describe_boundary(m, spvp_previous_stage(m), m);
  // Any invocation of a mesh shader may write any vertex, so no path shows that all are written.
  if (!b.is_known || b.out.io.stages & MESH || has_invariant_variable(m)) return SPVP_OK;
  search q = {.s = &b.out};
  q.writes = spvp_new_map(b.out.m);
  q.entered = spvp_new_map(b.out.m);
  spvp_foreach_item (b.in.varyings, varying, input) forward_to(m, &b, &q, input);
  return SPVP_OK;
}
