// Vulkan's "Location and Component Assignment": the user-defined inputs and outputs of an entry
// point each have a location, and no two share a component.
#include "core/host/support/hash_map.h"
#include "core/host/validate/declarations/declarations.h"

enum {
  LOCATION_LIMIT = SPVP_MANY_LOCATIONS,  // higher locations are not compared
  STAGES_WITH_LOCATIONS = STAGE_VERTEX | STAGES_TESSELLATION | STAGE_GEOMETRY | STAGE_FRAGMENT,
};

// Inputs and outputs are numbered apart, as are patch variables, blend indices and streams.
typedef struct assignment {
  validator* v;
  const entry_point* entry;
  uint16_t* table;  // by location: four components for each of the four banks
  uint32_t cleared;
  hash_map further;  // the same for each index or stream above 0

  // The variable at hand.
  spvp_inst variable;
  bool is_output;
  uint32_t bank, stream;
} assignment;

static void count_locations(validator* v, spvp_type type, declaration* d, uint32_t question);

static location_count locations_of(void* data, spvp_type type) {
  validator* v = data;
  if (!is_aggregate(v->m, type)) return locations_of_type(v->m, type, locations_of, v);
  return visit_parts(v, type, VISIT_LOCATIONS, count_locations)->locations;
}

// Its parts have been counted, so locations_of does not descend.
static void count_locations(validator* v, spvp_type type, declaration* d, uint32_t question) {
  (void)question;
  d->locations = locations_of_type(v->m, type, locations_of, v);
}

// Marks components of one location as taken, and returns those that already were.
static uint32_t take(assignment* a, uint32_t location, uint32_t components) {
  uint32_t shift = 4 * a->bank, before;
  if (a->stream) {
    uint32_t* slot = hash_map_slot(&a->further, (uint64_t)a->stream << 32 | location);
    before = *slot;
    *slot |= components << shift;
  } else {
    while (a->cleared <= location) a->table[a->cleared++] = 0;
    before = a->table[location];
    a->table[location] |= components << shift;
  }
  return before >> shift & components;
}

// Takes a run of components, counted from the start of location 0.
static bool take_run(assignment* a, uint64_t first, uint64_t end) {
  while (first < end && first / 4 < LOCATION_LIMIT) {
    uint32_t location = (uint32_t)(first / 4);
    uint32_t stop = end / 4 > location ? 4 : end % 4;
    uint32_t clash = take(a, location, (1U << stop) - (1U << first % 4));
    CHECK(a->v, a->variable, !clash,
          a->is_output ? VUID(OpEntryPoint, 08722) : VUID(OpEntryPoint, 08721),
          "entry point '%s' has two %s at location %u, component %d", entry_name(a->v, a->entry),
          a->is_output ? "outputs" : "inputs", location, __builtin_ctz(clash));
    first = 4 * ((uint64_t)location + 1);
  }
  return true;
}

static bool assign(assignment* a, spvp_type type, const decorations* place) {
  validator* v = a->v;
  const spvp_module* m = v->m;
  CHECK(v, a->variable, !locations_of(v, type).is_unfit, "interface-type",
        "%s cannot be given locations", name_of(v, type));
  spvp_type element = strip_array(m, type);
  spvp_type innermost = innermost_element(v, element);
  bool is_vector = !is_aggregate(m, innermost) && spvp_opcode(m, innermost) != SpvOpTypeMatrix;
  uint32_t components = is_vector ? locations_components(m, innermost) : 0;
  uint32_t step = locations_of(v, element).least;
  for (uint32_t taken = 0; taken < locations_of(v, type).least; taken += step) {
    uint64_t first = 4 * (place->location + (uint64_t)taken);
    if (components) first += place->component;
    if (!take_run(a, first, first + (components ? components : 4 * step))) return false;
  }
  return true;
}

static uint32_t stream_of(const assignment* a, decoration_set kinds) {
  const spvp_module* m = a->v->m;
  SpvDecoration kind = a->entry->stage == STAGE_GEOMETRY ? SpvDecorationStream : SpvDecorationIndex;
  if (!a->is_output || !(kinds & DECORATION_BIT(kind))) return 0;
  uint32_t value = spvp_decoration_value(m, spvp_decoration(m, a->variable, kind));
  return kind == SpvDecorationIndex ? value == 1 : value;
}

static bool assign_variable(assignment* a) {
  validator* v = a->v;
  const spvp_module* m = v->m;
  const decorations* own = &decorations_of(v, a->variable)->own;
  spvp_type type = variable_data_type(m, a->variable);
  if (locations_are_arrayed(a->entry->model, a->is_output, own->kinds & WITH(Patch),
                            own->kinds & WITH(PerVertexKHR))) {
    type = strip_array(m, type);
  }
  const declaration* block = decorations_of(v, type);
  if ((own->kinds | block->member_kinds) & WITH(BuiltIn)) return true;

  CHECK(v, a->variable, !(own->kinds & WITH(Index)) || a->entry->stage == STAGE_FRAGMENT,
        "decoration-stage", "only a fragment shader's outputs can have an Index");
  a->bank = 2 * a->is_output + ((own->kinds & WITH(Patch)) != 0);
  a->stream = stream_of(a, own->kinds);
  if (own->kinds & WITH(Location)) {
    CHECK(v, a->variable, !(decorations_within(v, type) & WITH(Location)), VUID(Location, 04918),
          "this variable has a Location, so its members cannot have their own");
    return assign(a, type, own);
  }
  CHECK(v, a->variable, block->own.kinds & WITH(Block),
        spvp_opcode(m, type) == SpvOpTypeStruct ? VUID(Location, 04917) : VUID(Location, 04916),
        "this variable of entry point '%s' needs a Location", entry_name(v, a->entry));
  for (uint32_t i = 0; i < spvp_operand_count(m, type); i++) {
    const decorations* member = member_decorations(block, i);
    CHECK(v, a->variable, member->kinds & WITH(Location), VUID(Location, 04919),
          "neither this variable nor member %u of its block has a Location", i);
    CHECK(v, a->variable, !(decorations_within(v, spvp_operand(m, type, i)) & WITH(Location)),
          VUID(Location, 04918), "member %u has a Location, so its members cannot have their own",
          i);
    if (!assign(a, spvp_operand(m, type, i), member)) return false;
  }
  return true;
}

void check_locations(validator* v, const entry_point* entry, spvp_span variables) {
  if (!(entry->stage & STAGES_WITH_LOCATIONS)) return;
  uint16_t table[LOCATION_LIMIT];
  assignment a = {.v = v, .entry = entry, .table = table, .further = {.heap = v->ir->heap}};
  spvp_foreach (variables, variable) {
    SpvStorageClass storage = storage_of(v->m, variable);
    if (!is_stage_interface(storage)) continue;
    a.variable = variable;
    a.is_output = storage == SpvStorageClassOutput;
    assign_variable(&a);
  }
  hash_map_free(&a.further);
}
