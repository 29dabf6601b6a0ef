// Vulkan takes the image operand Offset only on a gather. One that is constant becomes a
// ConstOffset, and a fetch can add any other to its coordinate.
//
//   OpImageFetch %t %p Lod|Offset %l %o        %q = OpIAdd %p %o
//                                              OpImageFetch %t %q Lod %l
#include "plugins/legalize/passes.h"

enum {
  ONE_OFFSET = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask,
  CONSTANT_OFFSETS = SpvImageOperandsConstOffsetMask | SpvImageOperandsConstOffsetsMask,
};

static bool is_gather(SpvOp opcode) {
  return opcode == SpvOpImageGather || opcode == SpvOpImageDrefGather ||
         opcode == SpvOpImageSparseGather || opcode == SpvOpImageSparseDrefGather;
}

bool is_fetch(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpImageFetch || spvp_opcode(m, inst) == SpvOpImageSparseFetch;
}

static bool is_fixed(const spvp_module* m, spvp_inst value) {
  return spvp_is(m, value, SPVP_CONSTANT | SPVP_SPEC_CONSTANT);
}

// The operand that holds an offset of one of these kinds, or 0.
static uint32_t find_offset(const spvp_module* m, spvp_inst inst, uint32_t kinds) {
  if (!spvp_has_trait(m, inst, SPVP_TRAIT_IMAGE)) return 0;
  uint32_t at = spvp_mask_index(m, inst);
  uint32_t mask = spvp_operand(m, inst, at);
  if (!(mask & kinds)) return 0;
  return at + 1 + !!(mask & SpvImageOperandsBiasMask) + !!(mask & SpvImageOperandsLodMask) +
         2 * !!(mask & SpvImageOperandsGradMask);
}

uint32_t find_illegal_offset(const spvp_module* m, spvp_inst inst) {
  uint32_t kinds = CONSTANT_OFFSETS | (is_gather(spvp_opcode(m, inst)) ? 0 : ONE_OFFSET);
  uint32_t at = find_offset(m, inst, kinds);
  return at && !is_fixed(m, spvp_operand(m, inst, at)) ? at : 0;
}

// The offset as a constant or a specialisation constant, or 0.
static spvp_inst as_constant(spvp_module* m, spvp_inst offset) {
  if (is_fixed(m, offset)) return offset;
  spvp_type type = spvp_type_of(m, offset);
  spvp_span parts = spvp_operands(m, offset, 0);
  if (spvp_opcode(m, offset) != SpvOpCompositeConstruct || parts.count != spvp_lanes(m, type))
    return 0;
  spvp_foreach (parts, part) {
    if (!is_fixed(m, part)) return 0;
  }
  return spvp_emit_span(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpSpecConstantComposite, type, parts);
}

// The offset as a value of the coordinate's type, which may also have an array layer.
static spvp_inst widen(spvp_module* m, spvp_cursor at, spvp_inst offset, spvp_type type) {
  spvp_type scalar = spvp_scalar_type(m, type);
  uint32_t lanes = spvp_lanes(m, spvp_type_of(m, offset));
  offset = spvp_emit_bitcast(m, at, spvp_vector_type(m, scalar, lanes), offset);
  if (lanes >= spvp_lanes(m, type)) return offset;
  spvp_span zeros = spvp_repeat_item(m, spvp_zero(m, scalar), spvp_lanes(m, type) - lanes);
  return spvp_emit_span(m, at, SpvOpCompositeConstruct, type,
                        spvp_concat(m, SPVP_WORDS(offset), zeros));
}

static void add_to_coordinate(spvp_module* m, spvp_inst fetch, uint32_t offset_at) {
  spvp_inst coordinate = spvp_image_coordinate(m, fetch);
  spvp_inst offset = spvp_operand(m, fetch, offset_at);
  spvp_type type = spvp_type_of(m, coordinate);
  if (spvp_width(m, type) != spvp_width(m, spvp_type_of(m, offset))) return;
  spvp_cursor at = spvp_before(m, fetch);
  offset = widen(m, at, offset, type);
  spvp_inst sum = spvp_emit(m, at, SpvOpIAdd, type, coordinate, offset);
  uint32_t mask_at = spvp_mask_index(m, fetch);
  uint32_t mask = spvp_operand(m, fetch, mask_at) & ~(uint32_t)ONE_OFFSET;
  spvp_list words = {0};
  spvp_push_all(m, &words, SPVP_WORDS(spvp_image_operand(m, fetch), sum));
  if (mask) spvp_push(m, &words, mask);
  for (uint32_t i = mask_at + 1; i < spvp_operand_count(m, fetch); i++) {
    if (i != offset_at) spvp_push(m, &words, spvp_operand(m, fetch, i));
  }
  spvp_rewrite_span(m, fetch, spvp_opcode(m, fetch), spvp_type_of(m, fetch),
                    spvp_list_span(&words));
}

spvp_status fix_texel_offsets(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    uint32_t at = find_offset(m, inst, ONE_OFFSET);
    if (!at) continue;
    spvp_inst constant = as_constant(m, spvp_operand(m, inst, at));
    if (constant) {
      uint32_t mask_at = spvp_mask_index(m, inst);
      uint32_t others = spvp_operand(m, inst, mask_at) & ~(uint32_t)ONE_OFFSET;
      spvp_set_operand(m, inst, mask_at, others | SpvImageOperandsConstOffsetMask);
      spvp_set_operand(m, inst, at, constant);
    } else if (is_fetch(m, inst)) {
      add_to_coordinate(m, inst, at);
    }
  }
  return SPVP_OK;
}
