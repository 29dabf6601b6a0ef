// Gives inputs their values: built-ins from the invocation's position, and the rest from the
// stimulus.
#include "core/host/interpret/inputs.h"

#include "core/host/interpret/entry.h"

scalar input_note(machine* x, place where, scalar s) {
  if (s.format == FORMAT_HANDLE) return s;
  if (x->probes) {
    if (s.format == FORMAT_POINTER) return s;
    uint32_t* origin = hash_map_slot(&x->origins_by_place, place_hash(where) + s.format);
    if (!*origin) {
      vec_push(x->heap, &x->read_inputs, (observation){where, s});
      *origin = x->read_inputs.count;
    }
    s.origin = *origin;
  } else if (x->has_bounds && x->read_inputs.count <= MAX_LISTED_INPUTS) {
    for (uint32_t i = 0; i < x->read_inputs.count; i++) {
      if (place_is_equal(x->read_inputs.items[i].place, where)) return s;
    }
    vec_push(x->heap, &x->read_inputs, (observation){where, s});
  }
  return s;
}

scalar input_choose(machine* x, place where, scalar usual) {
  if (x->inputs->overrides) stimulus_override(x->inputs, place_hash(where), &usual);
  return input_note(x, where, usual);
}

static scalar draw(const machine* x, place where, uint8_t format) {
  uint64_t hash = place_hash(where);
  scalar s = {.format = format};
  return stimulus_override(x->inputs, hash, &s) ? s : stimulus_draw(x->inputs, hash, format);
}

scalar input_read(machine* x, place where, uint8_t format) {
  return input_note(x, where, draw(x, where, format));
}

scalar input_read_memory(machine* x, place where, uint8_t format) {
  return input_note(x, where, stimulus_settle_bytes(x->inputs, where, draw(x, where, format)));
}

// One word of the set of the lanes from `first` up to `end`.
static uint32_t lane_mask(uint32_t first, uint32_t end, uint64_t word) {
  uint32_t mask = 0;
  for (uint32_t lane = first; lane < end; lane++) {
    if (lane / 32 == word) mask |= 1U << lane % 32;
  }
  return mask;
}

// False for a built-in that does not follow from the invocation's position.
static bool positional_built_in(const machine* x, place where, uint64_t* bits) {
  const uint32_t* size = x->program->group_size;
  const uint32_t lanes = x->inputs->subgroup_size;
  const uint32_t lane = x->self->lane;
  const uint32_t index = x->self->local_index;
  const uint32_t axis = where.offset % 3;
  const uint32_t local[] = {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
  // clang-format off
  switch (where.number) {
    case SpvBuiltInLocalInvocationIndex: *bits = index; break;
    case SpvBuiltInLocalInvocationId: *bits = local[axis]; break;
    case SpvBuiltInGlobalInvocationId: *bits = x->group_id[axis] * size[axis] + local[axis]; break;
    case SpvBuiltInWorkgroupId: *bits = x->group_id[axis]; break;
    case SpvBuiltInNumWorkgroups: *bits = x->group_count[axis]; break;
    case SpvBuiltInWorkgroupSize: case SpvBuiltInEnqueuedWorkgroupSize: *bits = size[axis]; break;
    case SpvBuiltInGlobalSize: *bits = x->group_count[axis] * size[axis]; break;
    case SpvBuiltInSubgroupSize: case SpvBuiltInSubgroupMaxSize: *bits = lanes; break;
    case SpvBuiltInSubgroupLocalInvocationId: *bits = lane; break;
    case SpvBuiltInSubgroupId: *bits = x->self->subgroup; break;
    case SpvBuiltInNumSubgroups: *bits = (size[0] * size[1] * size[2] - 1) / lanes + 1; break;
    case SpvBuiltInSubgroupEqMask: *bits = lane_mask(lane, lane + 1, where.offset); break;
    case SpvBuiltInSubgroupGeMask: *bits = lane_mask(lane, lanes, where.offset); break;
    case SpvBuiltInSubgroupGtMask: *bits = lane_mask(lane + 1, lanes, where.offset); break;
    case SpvBuiltInSubgroupLeMask: *bits = lane_mask(0, lane + 1, where.offset); break;
    case SpvBuiltInSubgroupLtMask: *bits = lane_mask(0, lane, where.offset); break;
    case SpvBuiltInInvocationId:
      *bits = index;
      return x->program->model == SpvExecutionModelTessellationControl;
    default: return false;
  }
  // clang-format on
  return true;
}

// Whether the input is the same for a whole draw or launch.
static bool is_uniform_built_in(uint64_t built_in) {
  return (built_in >= SpvBuiltInBaseVertex && built_in <= SpvBuiltInDrawIndex) ||
         built_in == SpvBuiltInDeviceIndex || built_in == SpvBuiltInViewIndex ||
         built_in == SpvBuiltInLaunchSizeKHR || built_in == SpvBuiltInPatchVertices ||
         built_in == SpvBuiltInWorkDim || built_in == SpvBuiltInGlobalOffset;
}

// The invocation's column or row in its quad, or 0 if the run has no quads.
static uint32_t position_in_quad(const machine* x, uint64_t axis) {
  return x->self->quad ? x->self->lane >> axis & 1 : 0;
}

static scalar with_added(scalar s, double addend) {
  if (addend != 0) s.bits = scalar_of_real(s.format, real_of(s) + addend).bits;
  return s;
}

static scalar pixel_centre(machine* x, place where, uint8_t format) {
  static const uint32_t sides[] = {2, 8, 32, 128, 8, 2048};
  const interpret_job* job = x->inputs->job;
  uint32_t pixel = x->self->number - 1;
  if (job)
    return scalar_of_real(format, (where.offset ? pixel / job->size : pixel % job->size) + 0.5);
  uint32_t side = sides[x->inputs->style / 4 % COUNT_OF(sides)];
  uint64_t corner = stimulus_hash(x->inputs, place_hash(where)) % side;
  if (x->self->quad) corner -= corner % 2;
  scalar s = input_choose(x, where, scalar_of_real(format, (double)corner + 0.5));
  return with_added(s, position_in_quad(x, where.offset));
}

// An interpolated input is linear across a quad. It is constant in some runs, and in others steep
// enough that the quad's invocations branch apart.
static scalar interpolated(machine* x, place where, uint8_t format) {
  static const double steepness[] = {0x1p-7, 0, 0x1p-2, 0x1p-6, 0};
  uint64_t hash = stimulus_hash(x->inputs, ~place_hash(where));
  double across = position_in_quad(x, 0) * ((double)(hash % 7) - 3);
  double down = position_in_quad(x, 1) * ((double)(hash / 7 % 7) - 3);
  return with_added(input_read(x, where, format),
                    (across + down) * steepness[x->inputs->style / 2 % COUNT_OF(steepness)]);
}

static scalar fragment_input(machine* x, varying v) {
  place where = v.place;
  if (x->self->quad) where.invocation = x->self->quad;
  bool is_built_in = where.kind == PLACE_BUILT_IN;
  if (is_built_in && where.number == SpvBuiltInFragCoord && where.offset < 2 &&
      format_is_float(v.format)) {
    return pixel_centre(x, where, v.format);
  }
  if (!v.is_flat && !where.element && format_is_float(v.format)) {
    // A third of the runs give each pixel inputs of its own, so that quads often branch apart.
    return x->inputs->style % 3 == 2 ? input_read(x, v.place, v.format)
                                     : interpolated(x, where, v.format);
  }
  // Four lanes in a row are of one primitive even if the run needs no quads, and half of the runs
  // have only one.
  if (!x->self->quad) where.invocation -= x->self->lane % 4;
  if (x->inputs->style % 4 < 2) where.invocation = 0;
  return input_read(x, where, v.format);
}

static scalar hit_kind(machine* x) {
  static const uint8_t kinds[] = {0xFE, 0xFF, 0, 1};
  place where = {PLACE_BUILT_IN, x->self->number, .number = SpvBuiltInHitKindKHR};
  uint64_t hash = stimulus_hash(x->inputs, place_hash(where));
  return input_choose(x, where, scalar_of(32, kinds[hash % COUNT_OF(kinds)]));
}

// A point of the patch. In a triangle the three coordinates add up to 1, and elsewhere the third is
// 0. The control shader may be the only one to say which it is, and then all three are drawn.
static bool tessellation_coordinate(machine* x, varying v, scalar* out) {
  enum { STEPS = 64 };
  spvp_inst entry = x->program->entry;
  bool is_triangle = entry_execution_mode(x->m, entry, SpvExecutionModeTriangles);
  if (!is_triangle && !entry_execution_mode(x->m, entry, SpvExecutionModeQuads) &&
      !entry_execution_mode(x->m, entry, SpvExecutionModeIsolines)) {
    return false;
  }
  uint64_t hash = stimulus_hash(x->inputs, digest_mix(SpvBuiltInTessCoord, x->self->number));
  // One point in four is at a corner, and one on an edge.
  uint32_t u = hash & 3 ? (hash >> 8) % STEPS : (hash >> 8) % 2 * STEPS;
  uint32_t most = is_triangle ? STEPS - u : STEPS;
  uint32_t w = hash & 2 ? (hash >> 24) % (most + 1) : (hash >> 24) % 2 * most;
  uint32_t point[] = {u, w, is_triangle ? most - w : 0};
  *out = scalar_of_real(v.format, (double)point[v.place.offset % 3] / STEPS);
  if (!x->probes) input_note(x, v.place, *out);
  return true;
}

static scalar geometry_instance(machine* x, varying v) {
  spvp_inst mode = entry_execution_mode(x->m, x->program->entry, SpvExecutionModeInvocations);
  uint32_t count = mode ? spvp_operand(x->m, mode, 2) : 0;
  scalar s = draw(x, v.place, v.format);
  s.bits %= count ? count : 1;
  return input_note(x, v.place, s);
}

scalar input_read_varying(machine* x, varying v, bool is_volatile) {
  const interpret_job* job = x->inputs->job;
  uint64_t built_in = v.place.kind == PLACE_BUILT_IN ? v.place.number : SpvBuiltInMax;
  bool is_patch = x->program->model == SpvExecutionModelTessellationControl;
  v.place.invocation = is_patch ? x->workgroup : x->self->number;
  uint64_t bits = is_volatile ? x->self->is_helper : x->self->began_as_helper;
  if (built_in == SpvBuiltInHelperInvocation ||
      (v.place.kind == PLACE_BUILT_IN && positional_built_in(x, v.place, &bits))) {
    scalar s = scalar_of(v.format, bits);
    return x->probes ? s : input_note(x, v.place, s);
  }
  if (job && job->read_input && job->read_input(job->data, v.place, &bits)) {
    return scalar_of(v.format, bits);
  }
  scalar point;
  if (built_in == SpvBuiltInTessCoord && format_is_float(v.format) &&
      tessellation_coordinate(x, v, &point)) {
    return point;
  }
  if (built_in == SpvBuiltInInvocationId) return geometry_instance(x, v);
  // A hit that is accepted shortens the ray.
  if (built_in == SpvBuiltInRayTmaxKHR && x->program->model == SpvExecutionModelIntersectionKHR) {
    v.place.offset = x->self->effects;
  }
  if (built_in == SpvBuiltInHitKindKHR) return hit_kind(x);
  if (built_in == SpvBuiltInHitTriangleVertexPositionsKHR && hit_kind(x).bits < 0xFE) {
    machine_fault(x, "reads the vertex positions of a hit that is no triangle");
  }
  if (is_uniform_built_in(built_in)) {
    v.place.invocation = 0;
  } else if (x->program->model == SpvExecutionModelFragment) {
    return fragment_input(x, v);
  }
  return input_read(x, v.place, v.format);
}
