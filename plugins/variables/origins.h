// Places in memory, and the search for the place that a value was copied from.
#ifndef PLUGINS_VARIABLES_ORIGINS_H
#define PLUGINS_VARIABLES_ORIGINS_H

#include <spvpass/spvpass.h>

enum { DEEPEST_PLACE = 16 };

// A pointer that is not an access chain, and the indices that lead on from there.
typedef struct place {
  spvp_inst base;
  uint32_t depth;
  uint64_t indices[DEEPEST_PLACE];
} place;

// False if the pointer is too deep, untyped or NonUniform.
bool find_place(const spvp_module* m, spvp_inst pointer, place* p);
spvp_type type_at(const spvp_module* m, const place* p);
bool is_same_place(const place* a, const place* b);
// Takes the indices of `path` off the end of a place. False unless they are there, and constant.
bool drop_path(place* p, const place* path);
// A pointer to a place that holds, or lies within, what `load` reads. It is made before the load.
spvp_inst emit_pointer(spvp_module* m, spvp_inst load, const place* p);

// Follows the values that make up one copy. All their loads have to be in one block.
typedef struct tracer {
  spvp_module* m;
  spvp_inst first_load;
  uint32_t steps;
} tracer;

// False unless the value is a copy of a place in a buffer or in read-only memory.
bool find_origin(tracer* t, spvp_inst value, place* p);

#endif
