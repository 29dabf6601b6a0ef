// Fuzz transformations: small edits that keep a module's meaning.
//
// An instance is plain data, a struct that `fields` describes. The host writes it to the record
// with ids in place of handles, and reads it back for a replay. Only `propose` may use randomness
// or options: `check` and `apply` depend on the module, the facts and the instance alone.
//
// New values that `apply` does not bind to a fresh id take spare ids, which the host records. Each
// instance is a transaction, facts included, and the host validates what it changed.
#ifndef SPVPASS_FUZZ_H
#define SPVPASS_FUZZ_H

#include <spvpass/containers.h>
#include <spvpass/plugin.h>

// One operand of one instruction.
typedef struct spvp_operand_use {
  spvp_inst user;
  uint32_t index;
} spvp_operand_use;

// The items of a SPVP_FIELD_GROUPS field.
typedef struct spvp_groups {
  const void* items;
  uint32_t count;
} spvp_groups;

// Each with its C type. Before `check` runs, the host refuses an id that nothing defines, and a
// fresh id that is zero, taken or repeated.
typedef enum spvp_field_type {
  SPVP_FIELD_ID,        // spvp_inst: anything that has a result id
  SPVP_FIELD_FRESH_ID,  // uint32_t: for spvp_bind_id; the host fills in one that `propose` leaves 0
  SPVP_FIELD_NUMBER,    // uint32_t
  SPVP_FIELD_OPCODE,    // uint32_t, recorded by name
  SPVP_FIELD_INST,      // spvp_inst: code in a block, recorded as {base, opcode, skip}
  SPVP_FIELD_USE,       // spvp_operand_use, recorded as {id, base, opcode, skip, operand}
  SPVP_FIELD_IDS,       // spvp_span of handles
  SPVP_FIELD_NUMBERS,   // spvp_span
  SPVP_FIELD_ID_MAP,    // spvp_span of handles, each key before its value
  SPVP_FIELD_GROUPS,    // spvp_groups of structs that `group` describes, which holds no groups
} spvp_field_type;

typedef struct spvp_field {
  const char* name;
  uint32_t offset;
  spvp_field_type type;
  bool optional;  // left out of the record when it is 0 or empty, and never filled in by the host
  bool lenient;   // an id that nothing defines is not refused, and gives the handle 0
  uint32_t group_size;
  spvp_array group;  // of spvp_field
} spvp_field;

// SPVP_FIELD("fresh-id", struct_type, member, .type = SPVP_FIELD_FRESH_ID)
#define SPVP_FIELD(key, instance, member, ...) \
  { .name = (key), .offset = offsetof(instance, member), __VA_ARGS__ }

typedef struct spvp_transformation {
  const char* name;
  const char* summary;
  uint32_t size;      // of an instance
  spvp_array fields;  // of spvp_field
  // Fills a zeroed instance at random, or returns false. It need not be sure that `check` will
  // agree. It may intern types and constants: the record then declares them in entries before it.
  bool (*propose)(spvp_module* m, void* instance);
  // The precondition: NULL if it holds, or else a sentence on what does not. It may not edit.
  const char* (*check)(spvp_module* m, const void* instance);
  void (*apply)(spvp_module* m, const void* instance);
  spvp_array options;  // of spvp_option
} spvp_transformation;

// For `propose`

// Below `bound`, or 0 if that is 0. The same seed gives the same numbers on any machine.
SPVP_INLINE uint32_t spvp_random(spvp_module* m, uint32_t bound) {
  return m->host->random(m, bound);
}

// 0 if there are none.
SPVP_INLINE uint32_t spvp_pick(spvp_module* m, spvp_span items) {
  return items.count ? items.items[spvp_random(m, items.count)] : 0;
}

// For an optional SPVP_FIELD_FRESH_ID.
SPVP_INLINE uint32_t spvp_fresh_id(spvp_module* m) { return m->host->fresh_id(m); }

// One of the modules that the user gave as donors; NULL past the last. Read it only with the calls
// that take a const module.
SPVP_INLINE const spvp_module* spvp_donor(spvp_module* m, uint32_t index) {
  return m->host->donor(m, index);
}

// For `apply`

// Gives a new value a fresh id from the instance. With 0 it takes a spare one.
SPVP_INLINE void spvp_bind_id(spvp_module* m, spvp_inst inst, uint32_t fresh_id) {
  m->host->bind_id(m, inst, fresh_id);
}

// Facts: what earlier transformations made true. They last until an ordinary pass changes the
// module, and do not follow a clone.

enum {
  SPVP_FACT_DEAD = 1 << 0,  // a block that never runs, or a function called only from such blocks
  // A value that may be replaced by any other of its type at every use. For a pointer, what it
  // points to may be overwritten with anything.
  SPVP_FACT_IRRELEVANT = 1 << 1,
};

SPVP_INLINE void spvp_add_fact(spvp_module* m, spvp_inst inst, uint32_t facts) {
  m->host->add_fact(m, inst, facts);
}

// Whether any of the facts holds.
SPVP_INLINE bool spvp_has_fact(spvp_module* m, spvp_inst inst, uint32_t facts) {
  return (m->host->facts(m, inst) & facts) != 0;
}

// Two values of one type that are equal wherever both are available.
SPVP_INLINE void spvp_add_synonym(spvp_module* m, spvp_inst a, spvp_inst b) {
  m->host->add_synonym(m, a, b);
}

// Synonyms form a ring of live values. A value that has none leads to itself.
SPVP_INLINE spvp_inst spvp_next_synonym(spvp_module* m, spvp_inst inst) {
  return m->host->next_synonym(m, inst);
}

// Forgets the facts and synonyms of a value or block that has taken on another meaning.
SPVP_INLINE void spvp_forget_facts(spvp_module* m, spvp_inst inst) {
  m->host->forget_facts(m, inst);
}

#endif
