// Which locations and components each part of an input or output takes, by Vulkan's "Location and
// Component Assignment". Per-patch and per-vertex locations are not told apart, which is cautious.
#include "plugins/interface/interface.h"

enum { DEEPEST_TYPE = 32 };

static uint32_t stage_of(uint32_t model) {
  switch (model) {
    case SpvExecutionModelVertex:
      return VERTEX;
    case SpvExecutionModelTessellationControl:
      return CONTROL;
    case SpvExecutionModelTessellationEvaluation:
      return EVALUATION;
    case SpvExecutionModelGeometry:
      return GEOMETRY;
    case SpvExecutionModelFragment:
      return FRAGMENT;
    case SpvExecutionModelMeshEXT:
    case SpvExecutionModelMeshNV:
      return MESH;
    default:
      return OTHER_STAGE;
  }
}

static uint32_t capped(uint64_t locations) {
  return locations < LOCATIONS ? (uint32_t)locations : LOCATIONS;
}

static bool is_repeated(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) != SpvOpTypeStruct && spvp_opcode(m, type) != SpvOpTypeVector &&
         spvp_element_type(m, type, 0);
}

interface gather_interface(spvp_module* m, SpvStorageClass storage, uint32_t stages) {
  interface io = {m, .stages_of = spvp_new_map(m), .sizes = spvp_count_locations(m)};
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    if (spvp_opcode(m, entry) != SpvOpEntryPoint) continue;
    uint32_t stage = stage_of(spvp_operand(m, entry, 0));
    io.stages |= stage & stages;
    spvp_foreach_reference (m, entry, i) {
      spvp_inst variable = spvp_operand(m, entry, i);
      spvp_put(m, io.stages_of, variable, spvp_get(io.stages_of, variable) | stage);
    }
  }
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_get(io.stages_of, inst) & stages && spvp_operand(m, inst, 0) == (uint32_t)storage) {
      spvp_push(m, &io.variables, inst);
    }
  }
  return io;
}

bool is_captured(const spvp_module* m, spvp_inst variable) {
  return spvp_operand(m, variable, 0) == SpvStorageClassOutput &&
         spvp_variable_has(m, variable, SpvDecorationOffset);
}

// Applies the decorations of a variable or of a member.
static void locate(const spvp_module* m, place* p, spvp_inst target, uint32_t member) {
  spvp_foreach_decoration (m, target, decoration) {
    if (spvp_decoration_member(m, decoration) != member) continue;
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    uint32_t value = spvp_decoration_value(m, decoration);
    if (kind == SpvDecorationLocation) p->location = capped(value);
    if (kind == SpvDecorationComponent) p->component = value % 4;
    if (kind == SpvDecorationBuiltIn) p->built_in = value;
  }
}

place place_of_variable(const interface* io, spvp_inst variable) {
  const spvp_module* m = io->m;
  place p = {.type = spvp_pointee_of(m, variable),
             .built_in = SpvBuiltInMax,
             .is_arrayed = spvp_is_arrayed(m, variable)};
  locate(m, &p, variable, SPVP_NO_MEMBER);
  // Where locations cannot be counted, the variable may be anywhere.
  spvp_type counted = p.is_arrayed ? spvp_operand(m, p.type, 0) : p.type;
  bool is_known = counted && spvp_get(io->sizes, counted) < LOCATIONS &&
                  spvp_variable_has(m, variable, SpvDecorationLocation);
  if (!is_known && !spvp_variable_has(m, variable, SpvDecorationBuiltIn))
    p = (place){.built_in = SpvBuiltInMax};
  return p;
}

// The place of member `index`, given that of the one before it, or of the struct for the first.
static place next_member(const interface* io, spvp_type type, uint32_t index, place p) {
  if (index) p.location = capped(p.location + spvp_get(io->sizes, p.type));
  p = (place){spvp_operand(io->m, type, index), p.location, .built_in = SpvBuiltInMax};
  locate(io->m, &p, type, index);
  return p;
}

place place_at(const interface* io, place outer, uint32_t index) {
  const spvp_module* m = io->m;
  place p = outer;
  p.type = spvp_element_type(m, outer.type, index);
  p.is_arrayed = false;
  if (outer.is_arrayed) return p;
  if (spvp_opcode(m, outer.type) == SpvOpTypeStruct) {
    for (uint32_t i = 0; i <= index; i++) p = next_member(io, outer.type, i, p);
  } else if (spvp_opcode(m, outer.type) == SpvOpTypeVector) {
    p.component += index * spvp_location_components(m, p.type);
  } else {
    p.location = capped(p.location + (uint64_t)index * spvp_get(io->sizes, p.type));
  }
  return p;
}

place place_after(const interface* io, place base, spvp_inst derived) {
  const spvp_module* m = io->m;
  for (uint32_t at = 1; at < spvp_operand_count(m, derived) && !base.is_vague; at++) {
    uint32_t index = 0;
    base.is_vague = !base.is_arrayed &&
                    !spvp_constant_index(m, spvp_operand(m, derived, at), base.type, &index);
    if (!base.is_vague) base = place_at(io, base, index);
  }
  return base;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static void cover(const interface* io, place p, liveness* live, int depth) {
  const spvp_module* m = io->m;
  uint32_t count = spvp_element_count(m, p.type);
  if (p.built_in != SpvBuiltInMax) {
    live->built_ins |= built_in_bit(p.built_in);
  } else if (!p.type || !depth) {
    memset(live->components, ALL_COMPONENTS, LOCATIONS);
  } else if (!spvp_get(io->sizes, p.type)) {
    return;
  } else if (spvp_opcode(m, p.type) == SpvOpTypeStruct) {
    place member = p;
    for (uint32_t i = 0; i < count; i++) {
      member = next_member(io, p.type, i, member);
      cover(io, member, live, depth - 1);
    }
  } else if (is_repeated(m, p.type)) {
    count = p.is_arrayed || !count ? 1 : capped(count);
    for (uint32_t i = 0; i < count; i++) cover(io, place_at(io, p, i), live, depth - 1);
  } else {
    for (uint32_t i = p.component; i < p.component + spvp_location_components(m, p.type); i++) {
      uint32_t location = p.location + i / 4;
      live->components[location < LOCATIONS ? location : LOCATIONS - 1] |= (uint8_t)(1 << i % 4);
    }
  }
}

void make_live(const interface* io, place p, liveness* live) { cover(io, p, live, DEEPEST_TYPE); }

bool is_live(const interface* io, place p, const liveness* live) {
  liveness own = {{0}, 0};
  make_live(io, p, &own);
  uint32_t shared = own.built_ins & live->built_ins;
  for (uint32_t i = 0; i < LOCATIONS; i++) shared |= own.components[i] & live->components[i];
  return shared != 0;
}
