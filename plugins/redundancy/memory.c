// Forwards stores and loads to later loads, and removes stores that change nothing or are
// overwritten unread.
//
// Accesses go into a log, chained by region. A local variable that nothing else can point into is a
// region of its own; all other memory is one. What an access showed still holds if no later entry
// of its region may have written there.
#include "redundancy.h"

// The fields of a log entry. An entry is named by its index plus one.
enum { INST, POINTER, VALUE, BLOCK, EARLIER_WRITE, EARLIER_ACCESS, FIELDS };

// Regions that are no variable, and answers in `isolated`. No instruction has these handles.
enum { SHARED = SPVP_GLOBALS, UNCHANGING = SPVP_FUNCTIONS, IS_ISOLATED = 1, ESCAPES = 2 };

// Beyond this many entries between two accesses, one is assumed to interfere.
enum { LONGEST_LOOK = 64 };

static uint32_t field(const memory_state* s, uint32_t entry, uint32_t which) {
  return spvp_at(&s->log, (entry - 1) * FIELDS + which);
}

void memory_start(spvp_module* m, memory_state* s) {
  s->latest = spvp_new_map(m);
  s->isolated = spvp_new_map(m);
  s->last_write = spvp_new_map(m);
  s->last_access = spvp_new_map(m);
}

void memory_forget(memory_state* s) { s->epoch_start = s->log.count / FIELDS; }

static bool escapes(spvp_module* m, memory_state* s, spvp_inst variable) {
  s->pointers.count = 0;
  for (spvp_inst pointer = variable; pointer; pointer = spvp_pop(m, &s->pointers)) {
    spvp_foreach_use (m, pointer, use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_use_index(m, use) != 0) return true;
      if (spvp_is_access_chain(m, user)) {
        // A longer derivation would hide the variable from spvp_base_pointer.
        if (spvp_base_pointer(m, user) != variable) return true;
        spvp_push(m, &s->pointers, user);
      } else if (!spvp_is_plain_access(m, user)) {
        return true;
      }
    }
  }
  return false;
}

static spvp_inst region_of(spvp_module* m, memory_state* s, spvp_inst pointer) {
  if (spvp_storage_class(m, spvp_type_of(m, pointer)) != SpvStorageClassFunction) return SHARED;
  spvp_inst base = spvp_base_pointer(m, pointer);
  if (spvp_opcode(m, base) != SpvOpVariable) return SHARED;
  if (!spvp_get(s->isolated, base)) {
    spvp_put(m, s->isolated, base, escapes(m, s, base) ? ESCAPES : IS_ISOLATED);
  }
  return spvp_get(s->isolated, base) == IS_ISOLATED ? base : SHARED;
}

// Pointer 0 stands for all of the region.
static uint32_t note(const walk* w, memory_state* s, spvp_inst region, spvp_inst inst,
                     spvp_inst pointer, spvp_inst value, bool writes) {
  spvp_push_all(w->m, &s->log,
                SPVP_WORDS(inst, pointer, value, w->block, spvp_get(s->last_write, region),
                           spvp_get(s->last_access, region)));
  uint32_t entry = s->log.count / FIELDS;
  spvp_put(w->m, s->last_access, region, entry);
  if (writes) spvp_put(w->m, s->last_write, region, entry);
  return entry;
}

// Whether an entry after `since`, in the chain from `entry`, may touch what the pointer points to.
static bool interferes(spvp_module* m, const memory_state* s, uint32_t entry, uint32_t chain,
                       uint32_t since, spvp_inst pointer) {
  for (uint32_t looked = 0; entry > since; entry = field(s, entry, chain)) {
    spvp_inst other = field(s, entry, POINTER);
    if (++looked > LONGEST_LOOK || !other || spvp_may_alias(m, other, pointer)) return true;
  }
  return false;
}

typedef struct access {
  spvp_inst inst, pointer, region;
  bool read_only;
} access;

// The value last loaded or stored through `whole`, if the part that the access names still has it.
static spvp_inst known_value(const walk* w, const memory_state* s, const access* a,
                             spvp_inst whole) {
  uint32_t entry = spvp_get(s->latest, whole);
  if (!entry || !walk_sees(w, field(s, entry, BLOCK))) return 0;
  if (!a->read_only &&
      (entry <= s->epoch_start ||
       interferes(w->m, s, spvp_get(s->last_write, a->region), EARLIER_WRITE, entry, a->pointer))) {
    return 0;
  }
  return field(s, entry, VALUE);
}

// The known value, if a load would get just that. It would not after a store that may have had no
// effect, or where it asks for more precision than the earlier load did.
static spvp_inst loadable_value(const walk* w, const memory_state* s, const access* a,
                                spvp_inst whole) {
  const spvp_module* m = w->m;
  spvp_inst value = known_value(w, s, a, whole);
  if (!value) return 0;
  spvp_inst source = field(s, spvp_get(s->latest, whole), INST);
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
  spvp_inst whole = loadable_value(w, s, a, spvp_operand(m, a->pointer, 0));
  if (!whole) return false;
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, a->pointer));
  // Elsewhere a narrow type may be one that can only be loaded and stored.
  bool is_full_type = storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
                      spvp_width(m, spvp_type_of(m, a->inst)) >= 32;
  if (!is_full_type || !spvp_may_merge(m, spvp_type_of(m, a->inst))) return false;
  spvp_type type = spvp_type_of(m, whole);
  if (type != spvp_pointee(m, spvp_type_of(m, spvp_operand(m, a->pointer, 0)))) return false;
  s->pointers.count = 0;
  spvp_push(m, &s->pointers, whole);
  spvp_foreach (spvp_operands(m, a->pointer, 1), index) {
    uint32_t literal = 0;
    if (!spvp_constant_index(m, index, type, &literal)) return false;
    spvp_push(m, &s->pointers, literal);
    type = spvp_element_type(m, type, literal);
  }
  if (s->pointers.count < 2) return false;
  spvp_rewrite_span(m, a->inst, SpvOpCompositeExtract, type, spvp_list_span(&s->pointers));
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
  // Reading what never changes stands in no store's way.
  spvp_inst region = a->read_only ? UNCHANGING : a->region;
  spvp_put(m, s->latest, a->pointer, note(w, s, region, a->inst, a->pointer, a->inst, false));
}

static void visit_store(const walk* w, memory_state* s, const access* a) {
  spvp_module* m = w->m;
  spvp_inst value = spvp_operand(m, a->inst, 1);
  spvp_inst known = known_value(w, s, a, a->pointer);
  // Whether an output is written at all matters, so a store of what was loaded from one stays.
  uint32_t earlier = spvp_get(s->latest, a->pointer);
  spvp_inst store = earlier ? field(s, earlier, INST) : 0;
  bool was_stored = spvp_opcode(m, store) == SpvOpStore;
  bool is_output = spvp_storage_class(m, spvp_type_of(m, a->pointer)) == SpvStorageClassOutput;
  if (known == value && (was_stored || !is_output)) {
    spvp_remove(m, a->inst);
    return;
  }
  if (was_stored && spvp_parent(m, store) == w->block &&
      spvp_type_of(m, spvp_operand(m, store, 1)) == spvp_type_of(m, value) &&
      !interferes(m, s, spvp_get(s->last_access, a->region), EARLIER_ACCESS, earlier, a->pointer)) {
    spvp_remove(m, store);
  }
  spvp_put(m, s->latest, a->pointer, note(w, s, a->region, a->inst, a->pointer, value, true));
}

void memory_initialise(const walk* w, memory_state* s) {
  spvp_module* m = w->m;
  for (spvp_inst variable = spvp_first(m, w->block); spvp_opcode(m, variable) == SpvOpVariable;
       variable = spvp_next(m, variable)) {
    spvp_inst value = spvp_operand(m, variable, 1);
    if (!value) continue;
    spvp_put(m, s->latest, variable,
             note(w, s, region_of(m, s, variable), variable, variable, value, false));
  }
}

static bool is_flow(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return spvp_is(m, inst, SPVP_TERMINATOR) || opcode == SpvOpSelectionMerge ||
         opcode == SpvOpLoopMerge;
}

void memory_foresee(const walk* w, memory_state* s, spvp_inst inst) {
  spvp_module* m = w->m;
  if (!spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS) || is_flow(m, inst)) return;
  spvp_inst pointer = spvp_is_plain_access(m, inst) ? spvp_operand(m, inst, 0) : 0;
  if (pointer && spvp_stability_of(m, pointer) == SPVP_UNSTABLE) {
    note(w, s, region_of(m, s, pointer), inst, 0, 0, true);
  } else if (spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS)) {
    note(w, s, region_of(m, s, pointer), inst, pointer, 0, true);
  }
}

void memory_visit(const walk* w, memory_state* s, spvp_inst inst) {
  spvp_module* m = w->m;
  if (is_flow(m, inst)) return;
  if (!spvp_is_plain_access(m, inst)) {
    note(w, s, SHARED, inst, 0, 0, spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS));
    return;
  }
  access a = {.inst = inst, .pointer = spvp_operand(m, inst, 0)};
  bool is_store = spvp_opcode(m, inst) == SpvOpStore;
  spvp_stability stability = spvp_stability_of(m, a.pointer);
  a.region = region_of(m, s, a.pointer);
  a.read_only = stability == SPVP_READ_ONLY && !is_store;
  bool is_local = spvp_storage_class(m, spvp_type_of(m, a.pointer)) == SpvStorageClassFunction;
  if (stability == SPVP_UNSTABLE) {
    // Hand-written synchronisation waits on such memory, and expects what follows to stay after.
    note(w, s, a.region, inst, 0, 0, true);
  } else if (s->locals_only && !is_local) {
    note(w, s, a.region, inst, a.pointer, 0, is_store);
  } else {
    (is_store ? visit_store : visit_load)(w, s, &a);
  }
}
