// Merges short varyings of a fragment shader into vectors, so that they share a location.
//
//   out vec2 uv;   out vec4 fog;                     out vec3 uv;    uv = vec3(old_uv, old_fog.w);
//   in vec2 uv;    in vec4 fog;  ... fog.w           in vec3 uv;     ... uv.z
//
// The Component decoration would be less work, but naga and OpenGL ES cannot express it. The vector
// takes the name of its first member in each stage, because OpenGL may match varyings by name.
#include "plugins/interface/boundary.h"

typedef struct member {
  const varying *input, *output;
  uint32_t lanes;  // a mask of those that are read
} member;

typedef struct group {
  member members[4];
  uint32_t count, width;
} group;

typedef SPVP_VECTOR(group) group_list;

static uint32_t width_of(member candidate) { return (uint32_t)__builtin_popcount(candidate.lanes); }

static bool has_location_to_itself(const side* s, const varying* v) {
  const leaf* own = leaf_of(s, v, 0);
  if (own->first % 4) return false;
  for (uint32_t component = own->end; component < own->first + 4; component++) {
    if (leaf_at(s, component, false)) return false;
  }
  return true;
}

static bool may_merge(const side* s, const varying* v) {
  spvp_module* m = s->m;
  access_list accesses;
  return spvp_width(m, v->type) == 32 && !spvp_is_arrayed(m, v->variable) &&
         !spvp_matters_unused(m, v->variable) &&
         !spvp_decoration(m, v->variable, SpvDecorationInvariant) && has_location_to_itself(s, v) &&
         list_accesses(s, v, &accesses);
}

static bool are_alike(const side* s, const varying* a, const varying* b) {
  static const SpvDecoration kinds[] = {
      SpvDecorationFlat,   SpvDecorationNoPerspective,   SpvDecorationCentroid,
      SpvDecorationSample, SpvDecorationPerPrimitiveEXT, SpvDecorationRelaxedPrecision};
  const spvp_module* m = s->m;
  for (size_t i = 0; i < SPVP_COUNT(kinds); i++) {
    if (!spvp_decoration(m, a->variable, kinds[i]) != !spvp_decoration(m, b->variable, kinds[i]))
      return false;
  }
  return spvp_scalar_type(m, a->type) == spvp_scalar_type(m, b->type);
}

static void add_member(spvp_module* m, const boundary* b, group_list* groups, member added) {
  spvp_foreach_item (*groups, group, g) {
    if (g->width + width_of(added) > 4 || !are_alike(&b->in, g->members[0].input, added.input) ||
        !are_alike(&b->out, g->members[0].output, added.output))
      continue;
    g->members[g->count++] = added;
    g->width += width_of(added);
    return;
  }
  spvp_append(m, groups, (group){{added}, 1, width_of(added)});
}

// First fit, with the widest varyings first.
static group_list plan_groups(spvp_module* m, const boundary* b) {
  group_list groups = {0};
  SPVP_VECTOR(member) candidates = {0};
  if (!b->is_known || !(b->in.io.stages & FRAGMENT)) return groups;
  spvp_foreach_item (b->in.varyings, varying, input) {
    const varying* output = simple_source(b, input);
    if (output && may_merge(&b->in, input) && may_merge(&b->out, output))
      spvp_append(m, &candidates, (member){input, output, lanes_read(&b->in, input)});
  }
  for (uint32_t width = 3; width; width--) {
    spvp_foreach_item (candidates, member, candidate) {
      if (width_of(*candidate) == width) add_member(m, b, &groups, *candidate);
    }
  }
  return groups;
}

static spvp_inst add_vector(spvp_module* m, const varying* first, uint32_t width) {
  spvp_type type = spvp_vector_type(m, spvp_scalar_type(m, first->type), width);
  spvp_inst vector = spvp_duplicate(m, first->variable, spvp_before(m, first->variable));
  spvp_retype_variable(m, vector, spvp_storage_of(m, vector), type);
  spvp_inst entry = spvp_first(m, SPVP_ENTRY_POINTS);
  spvp_splice_operands(m, entry, spvp_operand_count(m, entry), 0, SPVP_WORDS(vector));
  return vector;
}

static spvp_inst load_from(spvp_module* m, spvp_cursor at, spvp_inst variable) {
  spvp_inst value = spvp_emit_load(m, at, variable);
  spvp_inherit(m, value, variable, SPVP_RELAXED_PRECISION);
  return value;
}

// Makes an extraction or a swizzle of a loaded input take from the vector. `places` gives the new
// place of each lane.
static void bypass_load(spvp_module* m, spvp_inst load, spvp_inst vector, const uint32_t* places) {
  uint32_t count = spvp_lanes(m, spvp_type_of(m, load));
  spvp_list users = spvp_list_users(m, load);
  spvp_foreach (users, user) {
    SpvOp opcode = spvp_opcode(m, user);
    bool is_swizzle = opcode == SpvOpVectorShuffle && spvp_shuffle_second(m, user) == load;
    if (spvp_operand(m, user, 0) != load || !(is_swizzle || opcode == SpvOpCompositeExtract))
      continue;
    for (uint32_t i = 0; i < spvp_operand_count(m, user); i++) {
      uint32_t word = spvp_operand(m, user, i);
      spvp_set_operand(m, user, i, spvp_is_reference(m, user, i) ? vector : places[word % count]);
    }
  }
}

static void redirect_load(spvp_module* m, const access* load, spvp_inst variable,
                          const uint32_t* places) {
  spvp_inst vector = load_from(m, spvp_before(m, load->inst), variable);
  spvp_type type = spvp_type_of(m, load->inst);
  uint32_t count = spvp_lanes(m, type);
  if (count == 1) {
    uint32_t lane = load->lane == SPVP_WHOLE ? 0 : load->lane;
    spvp_rewrite(m, load->inst, SpvOpCompositeExtract, type, vector, places[lane]);
    return;
  }
  bypass_load(m, load->inst, vector, places);
  uint32_t words[] = {vector, vector, places[0], places[1], places[2], places[3]};
  spvp_rewrite_span(m, load->inst, SpvOpVectorShuffle, type, spvp_span_of(words, 2 + count));
}

static void merge_inputs(spvp_module* m, const side* s, const group* g) {
  spvp_inst vector = add_vector(m, g->members[0].input, g->width);
  uint32_t next = 0;
  for (const member* each = g->members; each < g->members + g->count; each++) {
    // A lane that is not read may come from anywhere.
    uint32_t places[4];
    for (uint32_t lane = 0; lane < 4; lane++) places[lane] = each->lanes >> lane & 1 ? next++ : 0;
    access_list loads;
    list_accesses(s, each->input, &loads);
    spvp_foreach_item (loads, access, load) redirect_load(m, load, vector, places);
    remove_variable(m, each->input->variable);
  }
}

// Adds the lanes of a variable that are in a mask to the parts of a vector.
static void add_parts(spvp_module* m, spvp_cursor at, spvp_inst variable, uint32_t lanes,
                      spvp_list* parts) {
  spvp_inst value = load_from(m, at, variable);
  uint32_t count = spvp_lanes(m, spvp_type_of(m, value));
  if (lanes == (1U << count) - 1) {
    spvp_push(m, parts, value);
    return;
  }
  for (uint32_t lane = 0; lane < count; lane++) {
    if (lanes >> lane & 1) spvp_push(m, parts, spvp_emit_extract(m, at, value, lane));
  }
}

// The old outputs become Private variables, which are copied to the vector at the last moment. That
// holds however the code writes them and reads them back.
static void merge_outputs(spvp_module* m, const side* s, const group* g) {
  spvp_inst vector = add_vector(m, g->members[0].output, g->width), variables[4] = {0};
  for (uint32_t i = 0; i < g->count; i++)
    variables[i] = make_private(m, g->members[i].output->variable);
  spvp_foreach_inst_in_module (m, inst) {
    if (!hands_outputs_on(s, inst)) continue;
    spvp_cursor at = spvp_before(m, inst);
    spvp_list parts = {0};
    for (uint32_t i = 0; i < g->count; i++)
      add_parts(m, at, variables[i], g->members[i].lanes, &parts);
    spvp_inst value = spvp_emit_span(m, at, SpvOpCompositeConstruct, spvp_pointee_of(m, vector),
                                     spvp_list_span(&parts));
    spvp_inherit(m, value, vector, SPVP_RELAXED_PRECISION);
    spvp_emit_store(m, at, vector, value);
  }
  spvp_add_to_counter(m, "locations", g->count - 1);
}

spvp_status merge_varyings(spvp_module* m) {
  if (spvp_target_lacks(m, SpvOpVectorShuffle) || spvp_target_lacks(m, SpvOpCompositeExtract) ||
      spvp_target_lacks(m, SpvOpCompositeConstruct))
    return SPVP_OK;
  // Only the boundary before a fragment shader is merged, so no stage has two.
  spvp_module* next = spvp_next_stage(m);
  boundary b =
      next ? describe_boundary(m, m, next) : describe_boundary(m, spvp_previous_stage(m), m);
  group_list groups = plan_groups(m, &b);
  spvp_foreach_item (groups, group, g) {
    if (g->count > 1 && next) merge_outputs(m, &b.out, g);
    if (g->count > 1 && !next) merge_inputs(m, &b.in, g);
  }
  return SPVP_OK;
}
