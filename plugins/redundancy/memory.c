// Forwards stores and loads to later loads, and removes stores that change nothing or are
// overwritten unread.
//
// Accesses go into a log, chained by region. A local variable that nothing else can point into is a
// region of its own; all other memory is one. What an access showed still holds if no later entry
// of its region may have written there.
#include "redundancy.h"

// The regions that are no variable. No instruction has these handles.
enum { SHARED = SPVP_GLOBALS, READ_ONLY = SPVP_FUNCTIONS };

// If there are more entries than this between two accesses, one of them is assumed to interfere.
enum { LONGEST_LOOK = 64 };

static const log_entry* entry_at(const memory_state* s, uint32_t entry) {
  static const log_entry none;
  return entry ? &s->log.items[entry - 1] : &none;
}

// Whether a pointer into the variable is used for anything but access chains, loads and stores.
static bool escapes(spvp_module* m, memory_state* s, spvp_inst variable) {
  s->scratch.count = 0;
  for (spvp_inst pointer = variable; pointer; pointer = spvp_pop(m, &s->scratch)) {
    spvp_foreach_use (m, pointer, use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_use_index(m, use) != SPVP_ACCESSED_POINTER) return true;
      if (spvp_is_access_chain(m, user)) {
        // A longer derivation would hide the variable from spvp_base_pointer.
        if (spvp_base_pointer(m, user) != variable) return true;
        spvp_push(m, &s->scratch, user);
      } else if (!spvp_is_plain_access(m, user)) {
        return true;
      }
    }
  }
  return false;
}

static spvp_inst region_of(spvp_module* m, memory_state* s, spvp_inst pointer) {
  if (spvp_storage_of(m, pointer) != SpvStorageClassFunction) return SHARED;
  spvp_inst base = spvp_base_pointer(m, pointer);
  if (spvp_opcode(m, base) != SpvOpVariable) return SHARED;
  if (!spvp_get(s->regions, base))
    spvp_put(m, s->regions, base, escapes(m, s, base) ? SHARED : base);
  return spvp_mapped(s->regions, base);
}

// Adds an entry to the log, and returns it.
static uint32_t note(const walk* w, memory_state* s, spvp_inst region, spvp_inst inst,
                     spvp_inst pointer, spvp_inst value, bool writes) {
  log_entry entry = {inst,
                     pointer,
                     value,
                     w->block,
                     {spvp_get(s->last[WRITES], region), spvp_get(s->last[ACCESSES], region)}};
  spvp_append(w->m, &s->log, entry);
  spvp_put(w->m, s->last[ACCESSES], region, s->log.count);
  if (writes) spvp_put(w->m, s->last[WRITES], region, s->log.count);
  return s->log.count;
}

typedef struct access {
  spvp_inst inst, pointer, region;
  bool read_only;
} access;

// Whether an entry after `since`, in one chain of the access's region, may touch what it touches.
static bool interferes(spvp_module* m, const memory_state* s, const access* a, chain which,
                       uint32_t since) {
  uint32_t entry = spvp_get(s->last[which], a->region);
  for (uint32_t looked = 0; entry > since; entry = entry_at(s, entry)->earlier[which]) {
    spvp_inst other = entry_at(s, entry)->pointer;
    if (++looked > LONGEST_LOOK || !other || spvp_may_alias(m, other, a->pointer)) return true;
  }
  return false;
}

// The value last loaded or stored through `whole`, if the part that the access names still has it.
static spvp_inst known_value(const walk* w, const memory_state* s, const access* a,
                             spvp_inst whole) {
  uint32_t entry = spvp_get(s->latest, whole);
  if (!entry || !walk_sees(w, entry_at(s, entry)->block)) return 0;
  bool holds = a->read_only || (entry > s->forgotten && !interferes(w->m, s, a, WRITES, entry));
  return holds ? entry_at(s, entry)->value : 0;
}

// The known value, if a load would get just that. It would not after a store that may have had no
// effect, or where it asks for more precision than the earlier load did.
static spvp_inst loadable_value(const walk* w, const memory_state* s, const access* a,
                                spvp_inst whole) {
  const spvp_module* m = w->m;
  spvp_inst value = known_value(w, s, a, whole);
  if (!value) return 0;
  spvp_inst source = entry_at(s, spvp_get(s->latest, whole))->inst;
  if (spvp_opcode(m, source) == SpvOpStore) return spvp_may_be_discarded(m, source) ? 0 : value;
  bool loses_precision = spvp_opcode(m, source) == SpvOpLoad &&
                         spvp_is(m, source, SPVP_RELAXED_PRECISION) &&
                         !spvp_is(m, a->inst, SPVP_RELAXED_PRECISION);
  return loses_precision ? 0 : value;
}

// Turns a load of a part into an extraction from the whole, where that is known.
static bool extract_from_whole(const walk* w, memory_state* s, const access* a) {
  spvp_module* m = w->m;
  if (!spvp_is_access_chain(m, a->pointer)) return false;
  spvp_inst whole = loadable_value(w, s, a, spvp_chain_base(m, a->pointer));
  if (!whole) return false;
  SpvStorageClass storage = spvp_storage_of(m, a->pointer);
  // In other storage, the module may be allowed only to load and store a narrow type.
  bool is_full_type = storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
                      spvp_width(m, spvp_type_of(m, a->inst)) >= 32;
  if (!is_full_type || !spvp_may_merge(m, spvp_type_of(m, a->inst))) return false;
  spvp_type type = spvp_type_of(m, whole);
  if (type != spvp_pointee_of(m, spvp_chain_base(m, a->pointer))) return false;
  s->scratch.count = 0;
  spvp_push(m, &s->scratch, whole);
  spvp_foreach (spvp_chain_indices(m, a->pointer), index) {
    uint32_t literal = 0;
    if (!spvp_constant_index(m, index, type, &literal)) return false;
    spvp_push(m, &s->scratch, literal);
    type = spvp_element_type(m, type, literal);
  }
  if (s->scratch.count < 2) return false;
  spvp_rewrite_span(m, a->inst, SpvOpCompositeExtract, type, spvp_list_span(&s->scratch));
  return true;
}

static bool can_stand_for(const walk* w, spvp_inst value, spvp_inst load) {
  const spvp_module* m = w->m;
  if (!value || spvp_type_of(m, value) != spvp_type_of(m, load)) return false;
  // In a shader, a conversion with a rounding mode may only be stored.
  if (spvp_decoration(m, value, SpvDecorationFPRoundingMode) && spvp_is_structured(m)) return false;
  // A logical pointer must come from an instruction that may make one.
  if (spvp_opcode(m, value) == SpvOpUndef) return spvp_may_merge(m, spvp_type_of(m, value));
  return spvp_opcode(m, value) != SpvOpSampledImage || spvp_parent(m, value) == w->block;
}

static void visit_load(const walk* w, memory_state* s, const access* a) {
  spvp_module* m = w->m;
  spvp_inst value = loadable_value(w, s, a, a->pointer);
  if (can_stand_for(w, value, a->inst)) {
    if (spvp_replace(m, a->inst, value)) return;
  } else if (extract_from_whole(w, s, a)) {
    return;
  }
  // A load of read-only memory gets a region of its own, so that it keeps no store alive.
  spvp_inst region = a->read_only ? READ_ONLY : a->region;
  spvp_put(m, s->latest, a->pointer, note(w, s, region, a->inst, a->pointer, a->inst, false));
}

static void visit_store(const walk* w, memory_state* s, const access* a) {
  spvp_module* m = w->m;
  spvp_inst value = spvp_store_object(m, a->inst);
  spvp_inst known = known_value(w, s, a, a->pointer);
  // Whether an output is written at all matters, so a store of what was loaded from one stays.
  uint32_t earlier = spvp_get(s->latest, a->pointer);
  spvp_inst store = entry_at(s, earlier)->inst;
  bool was_stored = spvp_opcode(m, store) == SpvOpStore;
  bool is_output = spvp_storage_of(m, a->pointer) == SpvStorageClassOutput;
  if (known == value && (was_stored || !is_output)) {
    spvp_remove(m, a->inst);
    return;
  }
  if (was_stored && spvp_parent(m, store) == w->block &&
      spvp_type_of(m, spvp_store_object(m, store)) == spvp_type_of(m, value) &&
      !interferes(m, s, a, ACCESSES, earlier)) {
    spvp_remove(m, store);
  }
  spvp_put(m, s->latest, a->pointer, note(w, s, a->region, a->inst, a->pointer, value, true));
}

void memory_note_initializers(const walk* w, memory_state* s) {
  spvp_module* m = w->m;
  for (spvp_inst variable = spvp_first(m, w->block); spvp_opcode(m, variable) == SpvOpVariable;
       variable = spvp_next(m, variable)) {
    spvp_inst value = spvp_initializer(m, variable);
    if (!value) continue;
    spvp_put(m, s->latest, variable,
             note(w, s, region_of(m, s, variable), variable, variable, value, false));
  }
}

static bool is_control_flow(const spvp_module* m, spvp_inst inst) {
  return spvp_is(m, inst, SPVP_TERMINATOR) || spvp_has_trait(m, inst, SPVP_TRAIT_MERGE);
}

void memory_note_loop_write(const walk* w, memory_state* s, spvp_inst inst) {
  spvp_module* m = w->m;
  if (!spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS) || is_control_flow(m, inst))
    return;
  spvp_inst pointer = spvp_is_plain_access(m, inst) ? spvp_accessed_pointer(m, inst) : 0;
  bool is_unstable = pointer && spvp_stability_of(m, pointer) == SPVP_UNSTABLE;
  if (!is_unstable && !spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS)) return;
  note(w, s, region_of(m, s, pointer), inst, is_unstable ? 0 : pointer, 0, true);
}

void memory_visit(const walk* w, memory_state* s, spvp_inst inst) {
  spvp_module* m = w->m;
  if (is_control_flow(m, inst)) return;
  if (!spvp_is_plain_access(m, inst)) {
    note(w, s, SHARED, inst, 0, 0, spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS));
    return;
  }
  access a = {.inst = inst, .pointer = spvp_accessed_pointer(m, inst)};
  bool is_store = spvp_opcode(m, inst) == SpvOpStore;
  spvp_stability stability = spvp_stability_of(m, a.pointer);
  a.region = region_of(m, s, a.pointer);
  a.read_only = stability == SPVP_READ_ONLY && !is_store;
  bool is_local = spvp_storage_class(m, spvp_type_of(m, a.pointer)) == SpvStorageClassFunction;
  if (stability == SPVP_UNSTABLE) {
    // Hand-written synchronisation polls such memory, and later loads must not be answered from
    // before the poll. So this counts as a write to the whole region.
    note(w, s, a.region, inst, 0, 0, true);
  } else if (s->locals_only && !is_local) {
    note(w, s, a.region, inst, a.pointer, 0, is_store);
  } else {
    (is_store ? visit_store : visit_load)(w, s, &a);
  }
}
