// How much room a type takes: bytes in memory, and locations in a stage's interface. The validator
// and the interpreter go by the same rules.
#ifndef SPVPASS_LAYOUT_H
#define SPVPASS_LAYOUT_H

#include <spvpass/containers.h>

// Memory

typedef enum spvp_layout_rule {
  SPVP_LAYOUT_SCALAR,   // everything is aligned like its components
  SPVP_LAYOUT_STD430,   // Vulkan's base alignment: a vector is aligned to 2 or 4 components
  SPVP_LAYOUT_STD140,   // its extended alignment: arrays, matrices and structs also to 16 bytes
  SPVP_LAYOUT_CBUFFER,  // like std140, but HLSL does not pad the last element of an array or matrix
  SPVP_LAYOUT_OPENCL,   // a vector is aligned to its size, and one of 3 components takes 4
} spvp_layout_rule;

typedef struct spvp_layout {
  uint64_t size;         // up to the end of its last member or element; 0 for a runtime array
  uint64_t padded_size;  // with the padding after that
  uint32_t alignment;    // 0 if it has no layout, like a boolean or an array of unknown length
  bool is_explicit;      // decorations give all the offsets and strides in it
} spvp_layout;

typedef struct spvp_member_layout {
  uint64_t offset;
  spvp_layout layout;  // which is not explicit if the member has no Offset
} spvp_member_layout;

// The rule gives the alignments, and those offsets and strides that no decoration does. This takes
// time for every type inside. For a struct, `members` may have room for the layout of each member,
// and is otherwise NULL.
SPVP_INLINE spvp_layout spvp_layout_of(spvp_module* m, spvp_type type, spvp_layout_rule rule,
                                       spvp_member_layout* members) {
  spvp_layout layout;
  m->host->layout_of(m, type, rule, &layout, members);
  return layout;
}

// Locations, as in Vulkan's "Location and Component Assignment"

// Far more locations than any device has.
enum { SPVP_MANY_LOCATIONS = 4096 };

// Maps each of the module's types to the number of locations that it takes. That is
// SPVP_MANY_LOCATIONS if it is at least as many, or if specialisation may change it.
SPVP_INLINE const spvp_map* spvp_count_locations(spvp_module* m) {
  return m->host->count_locations(m);
}

// How many components a scalar or a vector takes. A location has four, of 32 bits each.
SPVP_INLINE uint32_t spvp_location_components(const spvp_module* m, spvp_type type) {
  return m->host->location_components(m, type);
}

// Whether the outermost array of an input or output has an element for each vertex or primitive,
// and so takes no locations, in some entry point that lists it.
SPVP_INLINE bool spvp_is_arrayed(const spvp_module* m, spvp_inst variable) {
  return m->host->is_arrayed(m, variable);
}

// Whether a variable has a decoration, or the struct inside its arrays does, or a member of that.
SPVP_INLINE bool spvp_variable_has_decoration(const spvp_module* m, spvp_inst variable,
                                              SpvDecoration kind) {
  return m->host->variable_has(m, variable, kind);
}

#endif
