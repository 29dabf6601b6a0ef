// The boundary between two stages: the varyings that one writes and the next reads.
//
// The passes that link stages run on both sides of a boundary, and each run edits only its own
// module. They stay in step because both describe the boundary from the same two modules, and
// decide from that description alone. So a pass describes both of its boundaries before its first
// edit.
#ifndef PLUGINS_INTERFACE_BOUNDARY_H
#define PLUGINS_INTERFACE_BOUNDARY_H

#include "plugins/interface/interface.h"

spvp_status check_stages(spvp_module* m);
spvp_status forward_constants(spvp_module* m);
spvp_status remove_dead_varyings(spvp_module* m);
spvp_status merge_varyings(spvp_module* m);
spvp_status pack_locations(spvp_module* m);

// A boundary with a higher location is left alone. Devices have 32 or so.
enum { MOST_LOCATIONS = 256 };

// An input or an output that is not built in.
typedef struct varying {
  spvp_inst variable;
  spvp_type type;  // for one vertex or primitive
  uint32_t first_leaf, leaf_count;
  bool is_patch;
  bool is_pinned;  // something besides the other stage may depend on it, so it has to stay as it is
} varying;

// A scalar or a vector in a varying.
typedef struct leaf {
  spvp_type type;
  uint32_t first, end;  // its components, counted from the start of location 0
  uint32_t varying;
} leaf;

// The outputs of the earlier stage, or the inputs of the later one.
typedef struct side {
  spvp_module* m;
  interface io;
  SPVP_VECTOR(varying) varyings;
  SPVP_VECTOR(leaf) leaves;
  uint16_t* owners;  // by component, and then again for patches: a leaf's index plus one
} side;

typedef struct boundary {
  side out, in;
  bool is_known;         // there is such a neighbour, and all the locations could be worked out
  const char* obstacle;  // why they could not be, or NULL
} boundary;

// Either module may be NULL. The description is in the scratch memory of `m`.
boundary describe_boundary(spvp_module* m, spvp_module* earlier, spvp_module* later);

// The leaf that takes a component, or NULL.
const leaf* leaf_at(const side* s, uint32_t component, bool is_patch);

static inline const leaf* leaf_of(const side* s, const varying* v, uint32_t index) {
  return &s->leaves.items[v->first_leaf + index];
}

// Whether two scalars or vectors of different modules hold the same kind of number.
bool have_same_scalar(const boundary* b, spvp_type written, spvp_type read);

// If an input is a scalar or a vector, returns the output of that kind that feeds it lane by lane.
// NULL if there is none, if either is pinned, or if its numbers may only be loaded and stored.
const varying* simple_source(const boundary* b, const varying* input);

// A mask of the lanes of such an input that the code reads.
uint32_t lanes_read(const side* s, const varying* input);

// A load or a store of a varying that is a scalar or a vector.
typedef struct access {
  spvp_inst inst;
  spvp_inst vertex;  // the index, if the variable is an array over vertices
  uint32_t lane;     // or SPVP_WHOLE
} access;

typedef SPVP_VECTOR(access) access_list;

// False if the variable is used in any other way, such as by InterpolateAtOffset or with a lane
// that is not constant. The list is in the scratch memory of the side's module.
bool list_accesses(const side* s, const varying* v, access_list* accesses);

// Whether an instruction is where the stage hands its outputs on.
bool hands_outputs_on(const side* s, spvp_inst inst);

// Removes a variable with the access chains that lead from it, which nothing else may use.
void remove_variable(spvp_module* m, spvp_inst variable);

// Replaces an output by a Private variable, and returns that.
spvp_inst make_private(spvp_module* m, spvp_inst output);

#endif
