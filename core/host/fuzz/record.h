// A record: instances of transformations, with ids in place of handles.
//
// An entry's words follow its kind's fields. An id, number or opcode is one word, an instruction is
// {base, opcode, skip}, a use is {id, base, opcode, skip, operand}, a span is its count and then
// its words, and groups are their count and then each one's fields. An absent field is zeros.
#ifndef CORE_HOST_FUZZ_RECORD_H
#define CORE_HOST_FUZZ_RECORD_H

#include "core/host/plugin/descriptor.h"
#include "core/host/support/diag.h"
#include "core/host/support/vec.h"

enum { RECORD_INST_WORDS = 3, RECORD_USE_WORDS = 5 };

typedef struct record_entry {
  const plugin_export* kind;
  word_vec words;
  uint32_t highest_id;  // among the words
  uint32_t first_spare, spare_count;
  diag_place place;  // if it was read from a file
  uint32_t tag;      // for the owner of the record; an applied entry keeps it
} record_entry;

typedef VEC(record_entry) fuzz_record;

// The kind of the entries that add one type, constant or OpUndef. It belongs to no plugin.
extern const plugin_export record_declaration;

// Needs a heap_guard.
static inline void record_add_id(heap* h, record_entry* entry, uint32_t id) {
  vec_push(h, &entry->words, id);
  if (id > entry->highest_id) entry->highest_id = id;
}

// The words of a field that is absent.
static inline uint32_t record_blank_words(spvp_field_type type) {
  if (type == SPVP_FIELD_USE) return RECORD_USE_WORDS;
  return type == SPVP_FIELD_INST ? RECORD_INST_WORDS : 1;
}

#endif
