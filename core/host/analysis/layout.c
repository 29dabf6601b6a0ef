// The size and alignment of each kind of type, and a walk that applies them to a whole type.
#include "core/host/analysis/layout.h"

#include "core/host/ir/module.h"
#include "core/host/support/hash_map.h"

// Sizes saturate here, far beyond any memory, so that adding two of them cannot overflow.
#define SIZE_LIMIT (UINT64_C(1) << 60)

enum { EXTENDED_ALIGNMENT = 16, DEEPEST_ARRAY = 256 };

static uint64_t saturate(uint64_t size) { return size < SIZE_LIMIT ? size : SIZE_LIMIT; }

static uint64_t multiply(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_LIMIT : saturate(product);
}

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

void layout_read_placements(const spvp_module* m, spvp_type type, member_placement* placements) {
  spvp_foreach_decoration (m, type, decoration) {
    uint32_t member = spvp_decoration_member(m, decoration);
    if (member >= spvp_operand_count(m, type)) continue;
    member_placement* at = &placements[member];
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind == SpvDecorationOffset) at->offset = spvp_decoration_value(m, decoration);
    if (kind == SpvDecorationMatrixStride) at->matrix_stride = spvp_decoration_value(m, decoration);
    at->has_offset |= kind == SpvDecorationOffset;
    at->is_row_major |= kind == SpvDecorationRowMajor;
  }
}

uint32_t layout_scalar_size(const spvp_module* m, spvp_type type) {
  if (!spvp_is_pointer(m, type)) return (spvp_width(m, type) + 7) / 8;
  uint32_t addressing = spvp_operand(m, spvp_first(m, SPVP_MEMORY_MODEL), 0);
  return addressing == SpvAddressingModelPhysical32 ? 4 : 8;
}

spvp_layout layout_of_vector(uint32_t scalar_size, uint32_t lanes, spvp_layout_rule rule) {
  uint32_t aligned_lanes = rule == SPVP_LAYOUT_SCALAR || lanes < 2 ? 1 : lanes == 2 ? 2 : 4;
  if (rule == SPVP_LAYOUT_OPENCL) aligned_lanes = lanes = lanes == 3 ? 4 : lanes;
  uint64_t size = multiply(scalar_size, lanes);
  return (spvp_layout){size, size, scalar_size * aligned_lanes, true};
}

uint32_t layout_aggregate_alignment(uint32_t of_parts, spvp_layout_rule rule) {
  bool is_extended = rule == SPVP_LAYOUT_STD140 || rule == SPVP_LAYOUT_CBUFFER;
  return is_extended ? (uint32_t)layout_round_up(of_parts, EXTENDED_ALIGNMENT) : of_parts;
}

uint64_t layout_natural_stride(spvp_layout element, spvp_layout_rule rule) {
  return layout_round_up(element.padded_size, layout_aggregate_alignment(element.alignment, rule));
}

spvp_layout layout_of_array(spvp_layout element, uint64_t length, uint64_t stride,
                            spvp_layout_rule rule) {
  spvp_layout array = {.alignment = layout_aggregate_alignment(element.alignment, rule),
                       .is_explicit = element.is_explicit && stride};
  if (!length) return array;
  if (!stride) stride = layout_natural_stride(element, rule);
  uint64_t last = multiply(length - 1, stride);
  array.size = saturate(last + element.size);
  array.padded_size = saturate(last + (rule == SPVP_LAYOUT_CBUFFER ? element.padded_size : stride));
  return array;
}

spvp_layout layout_of_matrix_line(const spvp_module* m, spvp_type matrix, bool is_row_major,
                                  spvp_layout_rule rule) {
  spvp_type column = spvp_element_type(m, matrix, 0);
  uint32_t lanes = spvp_element_count(m, is_row_major ? matrix : column);
  spvp_layout line = layout_of_vector(layout_scalar_size(m, column), lanes, rule);
  line.alignment = layout_aggregate_alignment(line.alignment, rule);
  return line;
}

spvp_layout layout_of_matrix(const spvp_module* m, spvp_type matrix, member_placement at,
                             spvp_layout_rule rule) {
  uint32_t lines =
      spvp_element_count(m, at.is_row_major ? spvp_element_type(m, matrix, 0) : matrix);
  spvp_layout layout = layout_of_array(layout_of_matrix_line(m, matrix, at.is_row_major, rule),
                                       lines, at.matrix_stride, rule);
  // spirv-val lets nothing lie in the padding of the last column, unlike that of the last row.
  if (!at.is_row_major) layout.size = layout.padded_size;
  return layout;
}

uint64_t layout_add_member(spvp_layout* whole, spvp_layout member, member_placement at) {
  uint64_t offset =
      at.has_offset ? at.offset : layout_round_up(whole->padded_size, member.alignment);
  whole->size = larger(whole->size, saturate(offset + member.size));
  whole->padded_size = larger(whole->padded_size, saturate(offset + member.padded_size));
  whole->alignment = (uint32_t)larger(whole->alignment, member.alignment);
  whole->is_explicit &= member.is_explicit && at.has_offset;
  return offset;
}

void layout_finish_struct(spvp_layout* whole, spvp_layout_rule rule) {
  whole->alignment = layout_aggregate_alignment(whole->alignment, rule);
  whole->padded_size = layout_round_up(whole->padded_size, whole->alignment);
}

// The walk. It measures each struct once, after the structs inside it.

typedef struct layout_walk {
  ir_module* ir;
  spvp_type root;
  spvp_layout_rule rule;
  spvp_layout* result;
  spvp_member_layout* members;  // of the root, or NULL
  hash_map positions;           // by struct: its position in `structs`, plus 1
  VEC(spvp_layout) structs;
  word_vec stack;
} layout_walk;

static const spvp_layout no_layout;

// Lists the arrays around a type, outermost first, and gives the type inside them.
static spvp_type list_arrays(const spvp_module* m, spvp_type type, spvp_type arrays[DEEPEST_ARRAY],
                             uint32_t* depth) {
  for (*depth = 0; *depth < DEEPEST_ARRAY; type = spvp_element_type(m, type, 0)) {
    SpvOp kind = spvp_opcode(m, type);
    if (kind != SpvOpTypeArray && kind != SpvOpTypeRuntimeArray) break;
    arrays[(*depth)++] = type;
  }
  return type;
}

static spvp_layout measure_element(const layout_walk* w, spvp_type type, member_placement at) {
  const spvp_module* m = &w->ir->view;
  if (spvp_opcode(m, type) == SpvOpTypeMatrix) return layout_of_matrix(m, type, at, w->rule);
  if (spvp_opcode(m, type) != SpvOpTypeStruct) {
    return layout_of_vector(layout_scalar_size(m, type), spvp_lanes(m, type), w->rule);
  }
  return w->structs.items[hash_map_get(&w->positions, type) - 1];
}

static spvp_layout measure_part(const layout_walk* w, spvp_type type, member_placement at) {
  const spvp_module* m = &w->ir->view;
  spvp_type arrays[DEEPEST_ARRAY];
  uint32_t depth = 0;
  spvp_layout layout = measure_element(w, list_arrays(m, type, arrays, &depth), at);
  while (depth--) {
    uint32_t length = spvp_element_count(m, arrays[depth]);
    if (!length && spvp_opcode(m, arrays[depth]) == SpvOpTypeArray) return no_layout;
    spvp_inst stride = spvp_decoration(m, arrays[depth], SpvDecorationArrayStride);
    layout = layout_of_array(layout, length, spvp_decoration_value(m, stride), w->rule);
  }
  return layout.alignment ? layout : no_layout;
}

static spvp_layout measure_struct(const layout_walk* w, spvp_type type) {
  const spvp_module* m = &w->ir->view;
  uint32_t count = spvp_operand_count(m, type);
  member_placement* placements = ARENA_NEW(&w->ir->scratch, member_placement, count + 1);
  layout_read_placements(m, type, placements);
  bool is_packed = spvp_decoration(m, type, SpvDecorationCPacked);
  bool is_whole = true;
  spvp_layout whole = LAYOUT_EMPTY_STRUCT;
  for (uint32_t i = 0; i < count; i++) {
    spvp_layout member = measure_part(w, spvp_operand(m, type, i), placements[i]);
    is_whole &= member.alignment != 0;
    if (is_packed && member.alignment) member.alignment = 1;
    member.is_explicit &= placements[i].has_offset;
    uint64_t offset = layout_add_member(&whole, member, placements[i]);
    if (type == w->root && w->members) w->members[i] = (spvp_member_layout){offset, member};
  }
  layout_finish_struct(&whole, w->rule);
  return is_whole ? whole : no_layout;
}

static void push_struct_in(layout_walk* w, spvp_type type) {
  spvp_type arrays[DEEPEST_ARRAY];
  uint32_t depth = 0;
  type = list_arrays(&w->ir->view, type, arrays, &depth);
  if (spvp_opcode(&w->ir->view, type) == SpvOpTypeStruct) vec_push(w->ir->heap, &w->stack, type);
}

static void walk(void* data) {
  // This bit marks a struct on the stack whose parts are above it, or have been measured.
  const uint32_t opened = 0x80000000U;
  layout_walk* w = data;
  for (push_struct_in(w, w->root); w->stack.count;) {
    uint32_t top = vec_pop(&w->stack);
    spvp_type type = top & ~opened;
    uint32_t position = hash_map_get(&w->positions, type);
    if (top & opened) {
      w->structs.items[position - 1] = measure_struct(w, type);
    } else if (!position) {
      vec_push(w->ir->heap, &w->structs, no_layout);
      *hash_map_slot(&w->positions, type) = w->structs.count;
      vec_push(w->ir->heap, &w->stack, type | opened);
      spvp_foreach (spvp_operands(&w->ir->view, type, 0), member) push_struct_in(w, member);
    }
  }
  *w->result = measure_part(w, w->root, (member_placement){0});
}

void layout_of_type(spvp_module* m, spvp_type type, uint32_t rule, spvp_layout* layout,
                    spvp_member_layout* members) {
  ir_module* ir = ir_of(m);
  *layout = no_layout;
  if (type >= m->handle_bound) return;
  layout_walk w = {ir, type, rule, layout, members, .positions = {.heap = ir->heap}};
  ir_guard(ir, walk, &w);
  hash_map_free(&w.positions);
  vec_free(ir->heap, &w.structs);
  vec_free(ir->heap, &w.stack);
}
