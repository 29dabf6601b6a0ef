// Works out which variable takes each component on the two sides of a boundary.
#include "plugins/interface/boundary.h"

enum { COMPONENTS = 4 * MOST_LOCATIONS, DEEPEST_TYPE = 32 };

// These say only where a varying is, how it is interpolated and what it is called. Any other
// decoration, such as one for transform feedback, may give it a further reader.
static bool is_ordinary(SpvDecoration kind) {
  switch (kind) {
    case SpvDecorationBlock:
    case SpvDecorationCentroid:
    case SpvDecorationComponent:
    case SpvDecorationFlat:
    case SpvDecorationInvariant:
    case SpvDecorationLocation:
    case SpvDecorationNoPerspective:
    case SpvDecorationPatch:
    case SpvDecorationPerPrimitiveEXT:
    case SpvDecorationPerVertexKHR:
    case SpvDecorationRelaxedPrecision:
    case SpvDecorationSample:
    case SpvDecorationUserSemantic:
      return true;
    default:
      return false;
  }
}

static bool has_only_ordinary_decorations(const spvp_module* m, spvp_inst target) {
  spvp_foreach_decoration (m, target, decoration) {
    if (!is_ordinary(spvp_decoration_kind(m, decoration))) return false;
  }
  return true;
}

static bool names_further_stream(const spvp_module* m, spvp_inst target) {
  spvp_foreach_decoration (m, target, decoration) {
    if (spvp_decoration_kind(m, decoration) == SpvDecorationStream &&
        spvp_decoration_value(m, decoration))
      return true;
  }
  return false;
}

static bool add_leaf(spvp_module* m, side* s, varying* v, place p) {
  leaf l = {p.type, 4 * p.location + p.component, 0, s->varyings.count};
  l.end = l.first + spvp_location_components(s->m, p.type);
  if (l.end > COMPONENTS) return false;
  spvp_append(m, &s->leaves, l);
  v->leaf_count++;
  uint16_t* owners = s->owners + (v->is_patch ? COMPONENTS : 0);
  for (uint32_t component = l.first; component < l.end; component++) {
    if (owners[component]) return false;
    owners[component] = (uint16_t)s->leaves.count;
  }
  return !m->failed;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static bool add_leaves(spvp_module* m, side* s, varying* v, place p, int depth) {
  if (spvp_width(s->m, p.type) || spvp_is_pointer(s->m, p.type)) return add_leaf(m, s, v, p);
  uint32_t count = depth ? spvp_element_count(s->m, p.type) : 0;
  for (uint32_t i = 0; i < count; i++) {
    if (!add_leaves(m, s, v, place_at(&s->io, p, i), depth - 1)) return false;
  }
  return count != 0;
}

// Returns an obstacle, or NULL.
static const char* add_varying(spvp_module* m, side* s, spvp_inst variable) {
  place p = place_of_variable(&s->io, variable);
  if (!p.type) return "a variable has no location, or specialisation decides its length";
  if (p.is_arrayed) p = place_at(&s->io, p, 0);
  spvp_type block = spvp_without_arrays(s->m, p.type);
  if (names_further_stream(s->m, variable) || names_further_stream(s->m, block))
    return "the geometry shader has several streams";
  varying v = {.variable = variable,
               .type = p.type,
               .first_leaf = s->leaves.count,
               .is_patch = spvp_variable_has_decoration(s->m, variable, SpvDecorationPatch),
               .is_pinned = spvp_has_setting(m, SPVP_PRESERVE_INTERFACE) ||
                            !has_only_ordinary_decorations(s->m, variable) ||
                            !has_only_ordinary_decorations(s->m, block)};
  if (!add_leaves(m, s, &v, p, DEEPEST_TYPE))
    return "variables overlap, have an unusual type, or reach beyond location 255";
  spvp_append(m, &s->varyings, v);
  return NULL;
}

// Returns an obstacle, or NULL.
static const char* describe_side(spvp_module* m, side* s, SpvStorageClass storage) {
  // With these, data crosses a boundary without a variable, or takes other locations than it seems.
  if (spvp_implies_capability(s->m, SpvCapabilityGeometryShaderPassthroughNV) ||
      spvp_implies_capability(s->m, SpvCapabilityPerViewAttributesNV))
    return "a stage uses NVIDIA's passthrough or per-view attributes";
  s->io = gather_interface(s->m, storage, UINT32_MAX);
  s->owners = spvp_alloc(m, uint16_t, (size_t)2 * COMPONENTS);
  if (!s->owners) return "memory ran out";
  spvp_foreach (s->io.variables, variable) {
    if (spvp_variable_has_decoration(s->m, variable, SpvDecorationBuiltIn) ||
        spvp_variable_has_decoration(s->m, variable, SpvDecorationPerTaskNV))
      continue;
    const char* obstacle = spvp_variable_has_decoration(s->m, variable, SpvDecorationPerViewNV)
                               ? "a variable has a value for each view"
                               : add_varying(m, s, variable);
    if (obstacle) return obstacle;
  }
  return NULL;
}

boundary describe_boundary(spvp_module* m, spvp_module* earlier, spvp_module* later) {
  boundary b = {.out.m = earlier, .in.m = later};
  if (!earlier || !later) return b;
  b.obstacle = describe_side(m, &b.out, SpvStorageClassOutput);
  if (!b.obstacle) b.obstacle = describe_side(m, &b.in, SpvStorageClassInput);
  b.is_known = !b.obstacle && !earlier->failed && !later->failed;
  return b;
}

const leaf* leaf_at(const side* s, uint32_t component, bool is_patch) {
  uint32_t owner = s->owners[component + (is_patch ? COMPONENTS : 0)];
  return owner ? &s->leaves.items[owner - 1] : NULL;
}

bool have_same_scalar(const boundary* b, spvp_type written, spvp_type read) {
  const spvp_module *out = b->out.m, *in = b->in.m;
  written = spvp_scalar_type(out, written);
  read = spvp_scalar_type(in, read);
  if (spvp_is_pointer(out, written)) return spvp_is_pointer(in, read);
  // The second operand is an integer's signedness, or a float's encoding.
  return spvp_opcode(out, written) == spvp_opcode(in, read) &&
         spvp_width(out, written) == spvp_width(in, read) &&
         spvp_operand(out, written, 1) == spvp_operand(in, read, 1);
}

static bool is_simple(const side* s, const varying* v) {
  return !v->is_pinned && spvp_width(s->m, v->type) && spvp_lanes(s->m, v->type) <= 4 &&
         !spvp_is_for_storage_only(s->m, v->type);
}

const varying* simple_source(const boundary* b, const varying* input) {
  const leaf* read = leaf_of(&b->in, input, 0);
  const leaf* written = leaf_at(&b->out, read->first, input->is_patch);
  if (!written || written->first != read->first || written->end < read->end) return NULL;
  const varying* output = &b->out.varyings.items[written->varying];
  bool fits = is_simple(&b->in, input) && is_simple(&b->out, output) &&
              have_same_scalar(b, output->type, input->type);
  return fits ? output : NULL;
}

uint32_t lanes_read(const side* s, const varying* input) {
  liveness live = {{0}, 0};
  add_reads(&s->io, input->variable, &live);
  const leaf* whole = leaf_of(s, input, 0);
  uint32_t count = spvp_lanes(s->m, input->type), lanes = 0;
  for (uint32_t lane = 0; lane < count; lane++) {
    uint32_t component = whole->first + lane * ((whole->end - whole->first) / count);
    lanes |= (live.components[component / 4] >> component % 4 & 1U) << lane;
  }
  return lanes;
}
