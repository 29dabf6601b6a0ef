// Finds what one stage reads, and removes the previous stage's stores to anything else. The two are
// different modules, so what is read travels between them as a line of text: "0 1.xy 4-7
// no-Position".
#include "plugins/interface/interface.h"

// What only the next shader reads, unless that is the fragment shader: then the rasteriser does.
static const struct {
  SpvBuiltIn which;
  const char* when_dead;
} optional_built_ins[] = {{SpvBuiltInPosition, "no-Position"},
                          {SpvBuiltInPointSize, "no-PointSize"},
                          {SpvBuiltInClipDistance, "no-ClipDistance"},
                          {SpvBuiltInCullDistance, "no-CullDistance"}};

enum {
  OPTIONAL_BUILT_INS = SPVP_COUNT(optional_built_ins),
  LONGEST_LIST = 900,  // what a message can hold
};

static const char component_names[] = "xyzw";

uint32_t built_in_bit(uint32_t built_in) {
  uint32_t i = 0;
  while (i < OPTIONAL_BUILT_INS && (uint32_t)optional_built_ins[i].which != built_in) i++;
  return 1U << i;
}

static bool parse_location(const char** text, uint32_t* location) {
  const char* start = *text;
  for (*location = 0; **text >= '0' && **text <= '9'; ++*text) {
    *location = *location * 10 + (uint32_t)(**text - '0');
    if (*location >= LOCATIONS) *location = LOCATIONS - 1;
  }
  return *text != start;
}

static bool parse_word(spvp_token word, liveness* live) {
  for (uint32_t i = 0; i < OPTIONAL_BUILT_INS; i++) {
    if (!spvp_token_is(word, optional_built_ins[i].when_dead)) continue;
    live->built_ins &= ~(1U << i);
    return true;
  }
  const char *text = word.text, *end = text + word.length;
  uint32_t first = 0;
  if (!parse_location(&text, &first)) return spvp_token_is(word, "none");
  uint32_t last = first;
  if (*text == '-' && (++text, !parse_location(&text, &last) || last < first)) return false;
  uint8_t mask = *text == '.' ? 0 : ALL_COMPONENTS;
  if (!mask) {
    for (text++; text < end && strchr(component_names, *text); text++) {
      mask |= (uint8_t)(1 << (strchr(component_names, *text) - component_names));
    }
  }
  for (uint32_t i = first; i <= last; i++) live->components[i] |= mask;
  return mask && text == end;
}

static bool parse_liveness(spvp_module* m, liveness* live) {
  *live = (liveness){.built_ins = UINT32_MAX};
  spvp_token last = {"", 0};
  // An empty list is refused, as it is more likely a script's slip than a wish to lose all outputs.
  bool is_valid = false;
  spvp_foreach_token (spvp_get_option(m, "live")->string, SPVP_WHITE_SPACE, word) {
    last = word;
    is_valid = parse_word(word, live);
    if (!is_valid) break;
  }
  if (is_valid) return true;
  spvp_report(m, SPVP_ERROR, 0,
              "\"%.*s\" does not belong in a list of live inputs, such as \"0 1.xy 4-7 "
              "no-PointSize\" or \"none\". analyze-live-input prints that list.",
              (int)last.length, last.text);
  return false;
}

// Each word starts with a space. A list that grows too long ends with all later locations.
static size_t format_locations(const liveness* live, char* text, size_t size) {
  size_t used = 0;
  for (uint32_t first = 0, last = 0; first < LOCATIONS; first = ++last) {
    uint8_t mask = live->components[first];
    while (last + 1 < LOCATIONS && live->components[last + 1] == mask) last++;
    if (!mask) continue;
    if (used > LONGEST_LIST) {
      last = LOCATIONS - 1;
      mask = ALL_COMPONENTS;
    }
    used += (size_t)snprintf(text + used, size - used, " %u", first);
    if (last != first) used += (size_t)snprintf(text + used, size - used, "-%u", last);
    if (mask == ALL_COMPONENTS) continue;
    text[used++] = '.';
    for (uint32_t i = 0; i < 4; i++) {
      if (mask >> i & 1) text[used++] = component_names[i];
    }
  }
  return used;
}

// The chains and copies that lead from a variable, each after its base, and the place of each.
typedef struct pointers {
  spvp_list all;
  place* places;
} pointers;

static pointers find_pointers(const interface* io, spvp_inst variable) {
  spvp_module* m = io->m;
  pointers found = {{0}, NULL};
  spvp_list_pointers(m, variable, &found.all);
  found.places = spvp_alloc(m, place, found.all.count + 1);
  if (!found.places) return (pointers){{0}, NULL};
  found.places[0] = place_of_variable(io, variable);
  // The list is breadth first, so the bases come in the order of the list too.
  for (uint32_t i = 1, base = 0; i < found.all.count; i++) {
    while (found.all.items[base] != spvp_derived_from(m, found.all.items[i])) base++;
    found.places[i] = place_after(io, found.places[base], found.all.items[i]);
  }
  return found;
}

static bool is_written_by(const spvp_module* m, spvp_use use) {
  SpvOp opcode = spvp_opcode(m, spvp_user(m, use));
  return (opcode == SpvOpStore || opcode == SpvOpCopyMemory) &&
         spvp_use_index(m, use) == SPVP_STORE_POINTER;
}

// Code often loads a whole vector or struct to take one part of it.
static void add_loaded_parts(const interface* io, spvp_inst load, place whole, liveness* live) {
  const spvp_module* m = io->m;
  spvp_foreach_user (m, load, user) {
    SpvOp opcode = spvp_opcode(m, user);
    if (opcode != SpvOpVectorShuffle) {
      make_live(io, opcode == SpvOpCompositeExtract ? place_after(io, whole, user) : whole, live);
      continue;
    }
    for (uint32_t i = 0; i < spvp_shuffle_components(m, user).count; i++) {
      spvp_lane from = spvp_shuffle_source(m, user, i);
      if (from.value == load) make_live(io, place_at(io, whole, from.index), live);
    }
  }
}

void add_reads(const interface* io, spvp_inst variable, liveness* live) {
  const spvp_module* m = io->m;
  pointers found = find_pointers(io, variable);
  for (uint32_t i = 0; i < found.all.count; i++) {
    place p = found.places[i];
    spvp_foreach_use (m, found.all.items[i], use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_opcode(m, user) == SpvOpLoad && p.type && !p.is_dynamic) {
        add_loaded_parts(io, user, p, live);
      } else if (!spvp_is_chain_or_copy(m, user) && !is_written_by(m, use)) {
        make_live(io, p, live);
      }
    }
  }
}

liveness find_live_inputs(const interface* io) {
  liveness live = {.built_ins = io->stages & FRAGMENT ? UINT32_MAX : 0};
  spvp_foreach (io->variables, variable) {
    add_reads(io, variable, &live);
    // What a geometry shader passes through goes to the next stage without being loaded.
    if (spvp_variable_has_decoration(io->m, variable, SpvDecorationPassthroughNV))
      make_live(io, place_of_variable(io, variable), &live);
    keep_declared_end(io, variable, &live);
  }
  return live;
}

spvp_status report_live_inputs(spvp_module* m) {
  interface io = gather_interface(m, SpvStorageClassInput, CONSUMERS);
  if (!io.stages) {
    return spvp_fail(m, 0,
                     "Only a tessellation, geometry or fragment shader reads another's outputs.");
  }
  liveness live = find_live_inputs(&io);
  char text[LONGEST_LIST + 100] = "";
  size_t used = format_locations(&live, text, sizeof text);
  for (uint32_t i = 0; i < OPTIONAL_BUILT_INS; i++) {
    if (live.built_ins >> i & 1) continue;
    used +=
        (size_t)snprintf(text + used, sizeof text - used, " %s", optional_built_ins[i].when_dead);
  }
  const char* list = used ? text + 1 : "none";
  spvp_report(m, SPVP_NOTE, 0, "Live inputs: %s", list);
  spvp_hand_back(m, "live", list, strlen(list));
  return SPVP_OK;
}

bool gather_outputs(spvp_module* m, interface* io, liveness* live) {
  if (!parse_liveness(m, live)) return false;
  *io = gather_interface(m, SpvStorageClassOutput, PRODUCERS);
  if (!io->stages || io->stages & (io->stages - 1)) {
    spvp_report(m, SPVP_ERROR, 0,
                "The module must hold exactly one stage that feeds another: vertex, tessellation, "
                "geometry or mesh.");
    return false;
  }
  spvp_foreach (io->variables, variable) {
    if (is_captured(m, variable) || spvp_get(io->stages_of, variable) != io->stages) {
      make_live(io, place_of_variable(io, variable), live);
    } else {
      add_reads(io, variable, live);
    }
  }
  return true;
}

// Removes the stores through a pointer, unless they are volatile.
static void remove_stores(spvp_module* m, spvp_inst pointer) {
  if (spvp_points_to_volatile(m, pointer)) return;
  spvp_foreach_use (m, pointer, use) {
    spvp_inst user = spvp_user(m, use);
    if (is_written_by(m, use) && !spvp_is(m, user, SPVP_EFFECTS)) spvp_remove(m, user);
  }
}

void remove_dead_stores_of(const interface* io, spvp_inst variable, const liveness* live) {
  spvp_module* m = io->m;
  pointers found = find_pointers(io, variable);
  for (uint32_t i = found.all.count; i--;) {
    spvp_inst pointer = found.all.items[i];
    if (is_live(io, found.places[i], live) && (!i || spvp_is_used(m, pointer))) continue;
    remove_stores(m, pointer);
    if (i && !spvp_is_used(m, pointer)) spvp_remove(m, pointer);
  }
}

spvp_status remove_dead_stores(spvp_module* m) {
  interface io;
  liveness live;
  if (!gather_outputs(m, &io, &live)) return SPVP_FAILED;
  spvp_foreach (io.variables, variable) remove_dead_stores_of(&io, variable, &live);
  return SPVP_OK;
}
