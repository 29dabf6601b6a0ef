// Makes one instruction of two that came from different modules and mean the same. These need a
// heap_guard and an open transaction.
#ifndef CORE_HOST_LINK_MERGE_H
#define CORE_HOST_LINK_MERGE_H

#include "core/host/ir/module.h"
#include "core/host/support/hash_map.h"

typedef struct inst_pair {
  spvp_inst a, b;
} inst_pair;

typedef struct merger {
  ir_module* ir;
  hash_map replacements;  // from a removed instruction to the one that took its place
  VEC(inst_pair) pairs;   // the parts that the last comparison found to correspond
} merger;

merger merger_start(ir_module* ir);
// Mends the code that relied on two types being different, and frees the merger.
void merger_finish(merger* g);

// The instruction itself, or what it was merged into.
spvp_inst merger_survivor(const merger* g, spvp_inst inst);
// Redirects the uses of `inst` and removes it.
void merger_replace(merger* g, spvp_inst inst, spvp_inst survivor);

// Merges each declaration, type and constant with a handle from `first_new` on into an equal older
// one. Structs are equal only if their names are too, because reflection shows those.
void merge_duplicates(merger* g, spvp_inst first_new);

// Whether two types have the same structure and decorations, whatever their names.
bool merger_types_match(merger* g, spvp_type a, spvp_type b);
// Merges two such types with all their parts. Call merge_duplicates after the last time.
void merge_types(merger* g, spvp_type a, spvp_type b);

// Whether two symbols or variables have the same decorations, apart from linkage and hints.
bool link_decorations_match(const spvp_module* m, spvp_inst a, spvp_inst b);

// Merges a library's variable into another that stands for the same built-in, descriptor, location
// or push constants, if there is one with a matching type.
void merge_shared_variable(merger* g, spvp_inst variable);

#endif
