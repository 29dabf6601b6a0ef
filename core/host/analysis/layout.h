// How types lie in memory, by Vulkan's "Offset and Stride Assignment" and by OpenCL's rules.
//
// There is one function for each kind of type, which takes the layouts of its parts. The validator
// and the interpreter call them as they walk the types for their own ends.
#ifndef CORE_HOST_ANALYSIS_LAYOUT_H
#define CORE_HOST_ANALYSIS_LAYOUT_H

#include <spvpass/spvpass.h>

// What a struct's decorations say of one member.
typedef struct member_placement {
  uint32_t offset;
  uint32_t matrix_stride;  // 0 if it has none
  bool has_offset, is_row_major;
} member_placement;

// Fills a zeroed entry for each member.
void layout_read_placements(const spvp_module* m, spvp_type type, member_placement* placements);

// The bytes of a number or a pointer, or of a component of a vector; 0 for any other type.
uint32_t layout_scalar_size(const spvp_module* m, spvp_type type);

// A scalar is a vector of one lane.
spvp_layout layout_of_vector(uint32_t scalar_size, uint32_t lanes, spvp_layout_rule rule);

// The alignment of an array, a matrix or a struct whose parts have at most this one.
uint32_t layout_aggregate_alignment(uint32_t of_parts, spvp_layout_rule rule);

// The stride of an array that has no ArrayStride.
uint64_t layout_natural_stride(spvp_layout element, spvp_layout_rule rule);

// A runtime array has a length of 0. A stride of 0 stands for the natural one.
spvp_layout layout_of_array(spvp_layout element, uint64_t length, uint64_t stride,
                            spvp_layout_rule rule);

// A matrix is stored as an array of lines, which are its columns or else its rows.
spvp_layout layout_of_matrix_line(const spvp_module* m, spvp_type matrix, bool is_row_major,
                                  spvp_layout_rule rule);
spvp_layout layout_of_matrix(const spvp_module* m, spvp_type matrix, member_placement at,
                             spvp_layout_rule rule);

// A struct starts empty, gets its members in turn, and is then finished. Adding a member gives its
// offset, which without a decoration is the next one that is aligned.
#define LAYOUT_EMPTY_STRUCT ((spvp_layout){.alignment = 1, .is_explicit = true})
uint64_t layout_add_member(spvp_layout* whole, spvp_layout member, member_placement at);
void layout_finish_struct(spvp_layout* whole, spvp_layout_rule rule);

static inline uint64_t layout_round_up(uint64_t size, uint32_t alignment) {
  return alignment ? (size + alignment - 1) / alignment * alignment : size;
}

// spvp_layout_of, which needs no heap_guard.
void layout_of_type(spvp_module* m, spvp_type type, uint32_t rule, spvp_layout* layout,
                    spvp_member_layout* members);

#endif
