// Which locations and components each part of an input or output takes, by Vulkan's "Location and
// Component Assignment". Per-patch and per-vertex locations are not told apart, which is cautious.
#include "plugins/interface/interface.h"

enum { DEEPEST_TYPE = 32 };

static uint32_t stage_of(uint32_t model) {
  static const uint32_t stages[] = {[SpvExecutionModelVertex] = VERTEX,
                                    [SpvExecutionModelTessellationControl] = CONTROL,
                                    [SpvExecutionModelTessellationEvaluation] = EVALUATION,
                                    [SpvExecutionModelGeometry] = GEOMETRY,
                                    [SpvExecutionModelFragment] = FRAGMENT};
  if (model == SpvExecutionModelMeshEXT || model == SpvExecutionModelMeshNV) return MESH;
  return model < SPVP_COUNT(stages) ? stages[model] : OTHER_STAGE;
}

static uint32_t capped(uint64_t locations) {
  return locations < LOCATIONS ? (uint32_t)locations : LOCATIONS;
}

interface gather_interface(spvp_module* m, SpvStorageClass storage, uint32_t stages) {
  interface io = {m, .stages_of = spvp_new_map(m), .sizes = spvp_count_locations(m)};
  spvp_foreach_entry_point (m, entry) {
    uint32_t stage = stage_of(spvp_entry_model(m, entry));
    io.stages |= stage & stages;
    spvp_foreach_input (m, entry, variable) {
      spvp_put(m, io.stages_of, variable, spvp_get(io.stages_of, variable) | stage);
    }
  }
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_get(io.stages_of, inst) & stages && spvp_storage_of(m, inst) == storage) {
      spvp_push(m, &io.variables, inst);
    }
  }
  return io;
}

bool is_captured(const spvp_module* m, spvp_inst variable) {
  return spvp_storage_of(m, variable) == SpvStorageClassOutput &&
         spvp_variable_has_decoration(m, variable, SpvDecorationOffset);
}

// Applies the decorations of a variable or of a member.
static void apply_decorations(const spvp_module* m, place* p, spvp_inst target, uint32_t member) {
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
  apply_decorations(m, &p, variable, SPVP_NO_MEMBER);
  // Where locations cannot be counted, the variable may be anywhere.
  spvp_type counted = p.is_arrayed ? spvp_array_element(m, p.type) : p.type;
  bool is_known = counted && spvp_get(io->sizes, counted) < LOCATIONS &&
                  spvp_variable_has_decoration(m, variable, SpvDecorationLocation);
  if (!is_known && !spvp_variable_has_decoration(m, variable, SpvDecorationBuiltIn))
    p = (place){.built_in = SpvBuiltInMax};
  return p;
}

// The place of member `index`, given that of the one before it, or of the struct for the first.
static place next_member(const interface* io, spvp_type type, uint32_t index, place p) {
  if (index) p.location = capped(p.location + spvp_get(io->sizes, p.type));
  p = (place){spvp_element_type(io->m, type, index), p.location, .built_in = SpvBuiltInMax};
  apply_decorations(io->m, &p, type, index);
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
  spvp_foreach_step (io->m, derived, step) {
    base.is_dynamic |= !base.is_arrayed && !(base.type && spvp_is_constant_step(io->m, step));
    if (!base.is_dynamic) base = place_at(io, base, step.literal);
  }
  return base;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static void mark_components(const interface* io, place p, liveness* live, int depth) {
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
      mark_components(io, member, live, depth - 1);
    }
  } else if (spvp_opcode(m, p.type) != SpvOpTypeVector && spvp_element_type(m, p.type, 0)) {
    count = p.is_arrayed || !count ? 1 : capped(count);
    for (uint32_t i = 0; i < count; i++) mark_components(io, place_at(io, p, i), live, depth - 1);
  } else {
    for (uint32_t i = p.component; i < p.component + spvp_location_components(m, p.type); i++) {
      uint32_t location = p.location + i / 4;
      live->components[location < LOCATIONS ? location : LOCATIONS - 1] |= (uint8_t)(1 << i % 4);
    }
  }
}

void make_live(const interface* io, place p, liveness* live) {
  mark_components(io, p, live, DEEPEST_TYPE);
}

bool is_live(const interface* io, place p, const liveness* live) {
  liveness own = {{0}, 0};
  make_live(io, p, &own);
  uint32_t shared = own.built_ins & live->built_ins;
  for (uint32_t i = 0; i < LOCATIONS; i++) shared |= own.components[i] & live->components[i];
  return shared != 0;
}
