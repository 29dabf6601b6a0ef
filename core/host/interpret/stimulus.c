// Draws inputs. Most are small, so that loops end, indices stay in range and floats seldom round.
#include "core/host/interpret/stimulus.h"

#include <math.h>

typedef struct ranges {
  int32_t lowest;
  uint32_t span;         // Integers are `lowest` plus something below this.
  double least, step;    // Floats are `least` plus up to 63 steps.
  uint32_t edge_period;  // One input in so many is an edge value; 0 for none.
} ranges;

// Their number is odd, so that each meets the choices that alternate from run to run.
static const ranges ranges_by_style[] = {
    {1, 3, 0x1p-6, 0x1p-6, 0},
    {0, 4, -2, 0x1p-4, 0},
    {0, 2, 0x1p-6, 0x1p-6, 0},
    {1, 16, 0.25, 0.25, 0},
    {0, 8, -1, 0x1p-5, 8},
    {-8, 24, -16, 0.5, 0},
    {2, 1, 0x1p-7, 0x1p-7, 0},
    {0, 256, 0x1p-5, 0.125, 0},
    {0, 4, -4, 0.125, 2},
    {0, 1, 0x1p-4, 0x1p-5, 0},
    {1, 64, 1, 1, 16},
    {1, 4, 0x1p-5, 0x1p-6, 3},
    {0, 2, -1, 0x1p-5, 1},
    {INT32_MIN, UINT32_MAX, -8, 0.25, 0},
    {-128, 256, -8, 0.25, 4},
    {INT32_MAX - 3, 4, 0x1p32, 0x1p26, 3},
    {INT32_MIN, 4, -0x1p33, 0x1p26, 3},
};

// A multiple of a divisor, either small or as large as fits, or the number below it. A division
// that was turned into a multiplication goes wrong at these first.
static uint64_t near_multiple(const survey* s, uint64_t hash, uint32_t width) {
  uint64_t divisor = s->divisors.items[(hash >> 8) % s->divisors.count];
  uint64_t most = UINT64_MAX >> (64 - width + (hash >> 3 & 1));
  uint64_t factor = hash & 4 && divisor ? most / divisor : 1 + (hash >> 4 & 3);
  uint64_t near = divisor * factor - (hash & 1);
  return (hash >> 40 & 3) == 0 ? -near : near;
}

static uint64_t edge_integer(const survey* s, uint64_t hash, uint32_t width) {
  uint64_t sign = UINT64_C(1) << (width - 1);
  const uint64_t edges[] = {0, UINT64_MAX, sign, sign - 1, width, digest_mix(hash, 1)};
  uint64_t pick = hash >> 8;
  uint32_t kind = hash >> 6 & 3;
  if (s->divisors.count && (kind == 1 || (kind && !s->compared.count))) {
    return near_multiple(s, hash, width);
  }
  if (!kind || !s->compared.count) return edges[pick % COUNT_OF(edges)];
  uint64_t compared = s->compared.items[pick % s->compared.count];
  // A wide constant may be put together from two inputs.
  if (width == 32 && compared >> 32 && hash & 2) return compared >> 32;
  return compared + (hash & 12 ? 0 : (hash >> 4 & 2) - 1);
}

static double edge_float(const stimulus* inputs, uint64_t hash) {
  static const double edges[] = {0,   1,    -1,       0.5,  0.1,       -1000.3, 255,   1e-3,
                                 5e9, -5e9, INFINITY, -0.0, -INFINITY, NAN,     1e-40, 3e38};
  enum { ORDINARY = 8 };
  const survey* s = inputs->survey;
  if (s->compared_floats.count && hash >> 8 & 1) {
    static const double factors[] = {1, 0.75, 1.25, 2};
    return s->compared_floats.items[(hash >> 12) % s->compared_floats.count] *
           factors[hash >> 10 & 3];
  }
  // Half of the runs keep to numbers on which the error bounds work.
  return edges[hash %
               (inputs->exact_floats || inputs->style % 2 == 0 ? COUNT_OF(edges) : ORDINARY)];
}

scalar stimulus_draw(const stimulus* inputs, uint64_t key, uint8_t format) {
  const ranges* r = &ranges_by_style[inputs->style % COUNT_OF(ranges_by_style)];
  uint64_t hash = stimulus_hash(inputs, key);
  if (format == FORMAT_BOOL) return scalar_of(format, hash);
  if (format == FORMAT_HANDLE) return scalar_of(format, (uint32_t)hash);
  if (format == FORMAT_POINTER) return scalar_of(format, (hash & 0x7FFFFFF) << 20 | 1 << 19);
  bool is_edge = r->edge_period && (hash >> 48) % r->edge_period == 0;
  if (!format_is_float(format)) {
    // A division overflows for only one pair of operands.
    if (inputs->survey->has_signed_division && inputs->style > 16 && inputs->style % 8 == 5) {
      return scalar_of(format, hash & 1 ? UINT64_MAX : UINT64_C(1) << (format - 1));
    }
    return scalar_of(format, is_edge ? edge_integer(inputs->survey, hash, format)
                                     : (uint64_t)(r->lowest + (int64_t)(hash % r->span)));
  }
  // NaNs are too rare among the edge values to test what minima, maxima and selects do with them.
  if (inputs->style % 16 == 10 && hash >> 40 & 1) return scalar_of_real(format, NAN);
  if (is_edge) return scalar_of_real(format, edge_float(inputs, hash));
  // Other rounding, and lower precision, show only on floats that use all their bits.
  bool uses_all_bits = inputs->exact_floats || inputs->style % 7 == 3;
  double steps = (double)(hash % 64) + (uses_all_bits ? (double)(hash >> 11) * 0x1p-53 : 0);
  return scalar_of_real(format, r->least + steps * r->step);
}

bool stimulus_override(const stimulus* inputs, uint64_t hash, scalar* s) {
  for (const override* o = inputs->overrides; o; o = o->earlier) {
    if (o->place_hash != hash) continue;
    *s = scalar_of(s->format, o->bits);
    return true;
  }
  return false;
}

scalar stimulus_settle_bytes(stimulus* inputs, place where, scalar drawn) {
  uint32_t size = format_size(drawn.format);
  uint64_t bits = 0;
  for (uint32_t done = 0; done < size;) {
    uint32_t start = where.offset % 8;
    uint32_t count = size - done < 8 - start ? size - done : 8 - start;
    where.offset -= start;
    uint32_t* index = hash_map_slot(&inputs->drawn_indices, place_hash(where));
    if (!*index) {
      vec_push(inputs->drawn_indices.heap, &inputs->drawn, (drawn_bytes){0});
      *index = inputs->drawn.count;
    }
    drawn_bytes* bytes = &inputs->drawn.items[*index - 1];
    uint64_t mask = UINT64_MAX >> (64 - 8 * count) << 8 * start;
    bytes->bits |= drawn.bits >> 8 * done << 8 * start & mask & ~bytes->known;
    bytes->known |= mask;
    bits |= (bytes->bits & mask) >> 8 * start << 8 * done;
    where.offset += 8;
    done += count;
  }
  return scalar_of(drawn.format, bits);
}

const interpret_resource* stimulus_resource(const stimulus* inputs, resource_kind kind,
                                            uint64_t number) {
  const interpret_job* job = inputs->job;
  for (uint32_t i = 0; job && i < job->resource_count; i++) {
    const interpret_resource* resource = &job->resources[i];
    if (resource->kind == kind && resource->number == number) return resource;
  }
  return NULL;
}

stimulus stimulus_make(heap* h, const survey* s, uint32_t seed, uint32_t style,
                       uint32_t subgroup_size) {
  // Seven sizes meet every one of the ranges, and every choice that goes by 2, 3 or 4.
  static const uint32_t sizes[] = {32, 4, 8, 16, 4, 64, 8};
  // Kernels that use cooperative matrices are written for one size.
  uint32_t usual = s->has_cooperative_matrices ? 32 : sizes[style % COUNT_OF(sizes)];
  bool is_usable = subgroup_size >= 4 && subgroup_size <= INTERPRET_MAX_SUBGROUP &&
                   !(subgroup_size & (subgroup_size - 1));
  return (stimulus){.survey = s,
                    .seed = digest_mix(digest_mix(0, seed), style),
                    .style = style,
                    .subgroup_size = is_usable ? subgroup_size : usual,
                    .aliases = style % 4 == 2,
                    .spec_indices.heap = h,
                    .drawn_indices.heap = h};
}

// A float of another encoding than IEEE 754's is taken as its bits.
static scalar spec_default(const spvp_module* m, spvp_inst constant) {
  spvp_type type = spvp_type_of(m, constant);
  uint32_t width = spvp_width(m, type);
  if (!width) return scalar_of(FORMAT_BOOL, spvp_opcode(m, constant) == SpvOpSpecConstantTrue);
  if (width > 64) width = 64;
  bool is_float = spvp_is_float(m, type) && spvp_operand_count(m, type) == 1;
  return scalar_of(width | (is_float ? FORMAT_FLOAT : 0), literal_at(m, constant, 0, width));
}

// Integers are often lengths or sizes of workgroups, so they stay small on most runs. If
// the usual runs were not enough, the module may want tiles whose sizes divide each other.
static scalar spec_variation(const stimulus* inputs, uint32_t id, scalar usual) {
  uint64_t hash = stimulus_hash(inputs, place_hash((place){PLACE_SPEC_CONSTANT, .number = id}));
  bool is_integer = !format_is_float(usual.format) && usual.format != FORMAT_BOOL;
  if (is_integer && inputs->style >= USUAL_STYLES && inputs->style % 8 != 1)
    return scalar_of(usual.format, 8U << hash % 5);
  if (hash >> 62 == 0) return usual;
  if (!is_integer) {
    return stimulus_draw(inputs, hash, usual.format);
  }
  if (inputs->style >= COUNT_OF(ranges_by_style) && hash >> 60 & 3) {
    bool is_edge = hash >> 60 & 2;
    return scalar_of(usual.format,
                     is_edge ? edge_integer(inputs->survey, hash, usual.format) : ~(hash & 2));
  }
  return scalar_of(usual.format, usual.bits > 3 ? 1 + hash % 4 : hash % 4);
}

static bool is_spec_id(const spvp_module* m, spvp_inst decoration) {
  return spvp_opcode(m, decoration) == SpvOpDecorate &&
         spvp_decoration_kind(m, decoration) == SpvDecorationSpecId;
}

static hash_map spec_ids_of(heap* h, const spvp_module* m) {
  hash_map ids = {.heap = h};
  spvp_foreach_in (m, SPVP_DECORATIONS, d) {
    if (is_spec_id(m, d)) *hash_map_slot(&ids, spvp_decoration_value(m, d)) = 1;
  }
  return ids;
}

bool* stimulus_fixed_constants(heap* h, const spvp_module* original, const spvp_module* changed,
                               bool may_specialise) {
  bool* is_fixed = heap_zeroed(h, original->handle_bound, sizeof *is_fixed);
  if (!may_specialise) return is_fixed;
  hash_map kept = spec_ids_of(h, changed);
  spvp_foreach_in (original, SPVP_DECORATIONS, d) {
    if (is_spec_id(original, d) && !hash_map_get(&kept, spvp_decoration_value(original, d)))
      is_fixed[spvp_operand(original, d, 0)] = true;
  }
  return is_fixed;
}

void stimulus_specialise(stimulus* inputs, const spvp_module* original, const spvp_module* changed,
                         bool may_specialise) {
  bool varies = inputs->style % 2;
  if (!inputs->survey->has_spec_ids || (!varies && !may_specialise)) return;
  heap* h = inputs->spec_indices.heap;
  hash_map kept = spec_ids_of(h, changed);
  spvp_foreach_in (original, SPVP_DECORATIONS, d) {
    if (!is_spec_id(original, d)) continue;
    uint32_t id = spvp_decoration_value(original, d);
    if (may_specialise && !hash_map_get(&kept, id)) continue;
    scalar chosen = spec_default(original, spvp_operand(original, d, 0));
    if (varies) chosen = spec_variation(inputs, id, chosen);
    vec_push(h, &inputs->spec_ids, id);
    vec_push(h, &inputs->spec_values, chosen);
    *hash_map_slot(&inputs->spec_indices, id) = inputs->spec_values.count;
    inputs->spec_digest = digest_mix(inputs->spec_digest, chosen.bits);
  }
}
