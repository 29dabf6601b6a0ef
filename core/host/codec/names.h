// The friendly names of a module's ids, as spirv-dis gives them: from OpName, built-ins, types and
// constants. Each is unique and holds only letters, digits and underscores.
#ifndef CORE_HOST_CODEC_NAMES_H
#define CORE_HOST_CODEC_NAMES_H

#include "core/host/codec/binary.h"
#include "core/host/support/arena.h"
#include "core/host/support/text.h"
#include "core/host/support/vec.h"

typedef struct id_names {
  struct arena arena;
  hash_map of_id;  // to an index into `names`, plus one
  VEC(const char*) names;
} id_names;

// Takes one walk over the module, so build them once. Needs a heap_guard.
void id_names_build(id_names* names, const binary* b);
void id_names_free(id_names* names);

// Gives an id a name, as it is. The pointer is kept.
void id_names_set(id_names* names, uint32_t id, const char* name);
// NULL if the id has none, or if `names` is NULL.
const char* id_names_get(const id_names* names, uint32_t id);

// Appends the name without its "%": the id's number if it has no other, or if `names` is NULL.
void id_names_append(text* out, const id_names* names, uint32_t id);

#endif
