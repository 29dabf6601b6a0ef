// Constant evaluation: turns constants into plain numbers and back, and takes composites apart.
// Plugins pass arbitrary words, so each is checked before it is read as a handle.
#include <math.h>
#include <string.h>

#include "core/host/analysis/arithmetic.h"
#include "core/host/analysis/float_rules.h"
#include "core/host/analysis/semantics.h"
#include "core/host/ir/edit.h"

// Inserting into anything larger or deeper would make more constants than it saves code.
enum { MAX_ELEMENTS = 32, MAX_DEPTH = 8 };

static bool is_constant(const spvp_module* m, uint32_t word) {
  return word < m->handle_bound && spvp_is(m, word, SPVP_CONSTANT);
}

static bool all_constant(const spvp_module* m, spvp_span words) {
  spvp_foreach (words, word) {
    if (!is_constant(m, word)) return false;
  }
  return true;
}

static spvp_inst constant_of_type(const spvp_module* m, uint32_t word, spvp_type type) {
  return is_constant(m, word) && spvp_type_of(m, word) == type ? word : 0;
}

// Numbers

static bool read_shape(const spvp_module* m, spvp_type type, numbers* n) {
  bool is_matrix = spvp_opcode(m, type) == SpvOpTypeMatrix;
  uint64_t columns = is_matrix ? spvp_operand(m, type, 1) : 1;
  if (is_matrix) type = spvp_operand(m, type, 0);
  uint32_t rows = spvp_lanes(m, type);
  uint32_t width = spvp_is_bool(m, type) ? 1 : spvp_width(m, type);
  if (width - 1 >= 64 || rows * columns - 1 >= NUMBERS_MAX) return false;
  n->width = (uint8_t)width;
  n->rows = (uint8_t)rows;
  n->count = (uint8_t)(rows * columns);
  n->is_float = spvp_is_float(m, type);
  if (!n->is_float) return true;
  bool is_ieee = spvp_operand_count(m, spvp_scalar_type(m, type)) == 1;
  return is_ieee && (width == 16 || width == 32 || width == 64);
}

// Like spvp_constant_element, but a null or undefined value stands for each of its own parts, so
// nothing is interned.
static spvp_inst part_of(const spvp_module* m, spvp_inst constant, uint32_t index) {
  SpvOp opcode = spvp_opcode(m, constant);
  if (opcode == SpvOpConstantComposite) return spvp_operand(m, constant, index);
  return opcode == SpvOpConstantCompositeReplicateEXT ? spvp_operand(m, constant, 0) : constant;
}

// An undefined part may have any value, and is read as zero.
static bool is_blank(const spvp_module* m, spvp_inst part) {
  return spvp_opcode(m, part) == SpvOpConstantNull || spvp_opcode(m, part) == SpvOpUndef;
}

static bool read_numbers(const spvp_module* m, uint32_t constant, numbers* n) {
  if (!is_constant(m, constant) || !read_shape(m, spvp_type_of(m, constant), n)) return false;
  for (uint32_t i = 0; i < n->count; i++) {
    spvp_inst column = n->count > n->rows ? part_of(m, constant, i / n->rows) : constant;
    spvp_inst scalar = part_of(m, column, i % n->rows);
    SpvOp opcode = spvp_opcode(m, scalar);
    bool is_plain =
        opcode == SpvOpConstant || opcode == SpvOpConstantTrue || opcode == SpvOpConstantFalse;
    if (!is_plain && !is_blank(m, scalar)) return false;
    n->bits[i] = spvp_constant_bits(m, scalar);
  }
  return true;
}

static spvp_inst make_composite(ir_module* ir, spvp_type type, const spvp_inst* parts,
                                uint32_t count) {
  return ir_intern(ir, SpvOpConstantComposite, type, spvp_span_of(parts, count));
}

static spvp_inst make_vector(ir_module* ir, spvp_type type, const uint64_t* bits, uint32_t count) {
  spvp_type scalar = spvp_scalar_type(&ir->view, type);
  spvp_inst parts[NUMBERS_MAX] = {0};
  for (uint32_t i = 0; i < count; i++) parts[i] = spvp_constant(&ir->view, scalar, bits[i]);
  return scalar == type ? parts[0] : make_composite(ir, type, parts, count);
}

static spvp_inst make_numbers(ir_module* ir, spvp_type type, const numbers* n) {
  if (spvp_opcode(&ir->view, type) != SpvOpTypeMatrix) {
    return make_vector(ir, type, n->bits, n->count);
  }
  spvp_inst columns[NUMBERS_MAX];
  for (uint32_t i = 0; i < n->count / n->rows; i++) {
    columns[i] = make_vector(ir, spvp_operand(&ir->view, type, 0), n->bits + i * n->rows, n->rows);
  }
  return make_composite(ir, type, columns, n->count / n->rows);
}

static uint32_t float_widths(const numbers* values, uint32_t count) {
  uint32_t widths = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (values[i].is_float) widths |= float_width_bit(values[i].width);
  }
  return widths;
}

static bool has_non_finite(const numbers* values, uint32_t count) {
  for (const numbers* value = values; value < values + count; value++) {
    for (uint32_t i = 0; value->is_float && i < value->count; i++) {
      if (!isfinite(arithmetic_decode(value->bits[i], value->width))) return true;
    }
  }
  return false;
}

static spvp_inst calculate(ir_module* ir, spvp_inst context, uint32_t operation, spvp_type type,
                           spvp_span words) {
  const spvp_module* m = &ir->view;
  if (words.count > ARITHMETIC_MAX_OPERANDS || !all_constant(m, words)) return 0;
  if (spvp_decoration(m, context, SpvDecorationFPRoundingMode) ||
      spvp_decoration(m, context, SpvDecorationSaturatedConversion)) {
    return 0;
  }
  numbers operands[ARITHMETIC_MAX_OPERANDS];
  for (uint32_t i = 0; i < words.count; i++) {
    if (!read_numbers(m, words.items[i], &operands[i])) return 0;
  }
  bool is_pair = spvp_opcode(m, type) == SpvOpTypeStruct;
  if (is_pair && spvp_operand_count(m, type) != 2) return 0;
  numbers results[2];
  spvp_inst parts[2];
  uint32_t count = is_pair ? 2 : 1;
  for (uint32_t i = 0; i < count; i++) {
    parts[i] = is_pair ? spvp_operand(m, type, i) : type;
    if (!read_shape(m, parts[i], &results[i])) return 0;
    if (!float_rules_allow_constant(ir, results[i].is_float, results[i].width)) return 0;
  }
  uint32_t caveats = arithmetic_apply(operation, operands, words.count, results, count);
  bool moves_bits =
      operation == SpvOpBitcast || operation == SpvOpSelect || operation == SpvOpTranspose;
  uint32_t widths = float_widths(operands, words.count) | float_widths(results, count);
  if (!float_rules_accept(ir, context, moves_bits ? 0 : widths, caveats)) return 0;
  // WGSL has no constant for an infinity or a NaN, and naga refuses a shader that has one. So an
  // instruction that makes one, by overflow or from the bits of an integer, has to stay.
  if (has_non_finite(results, count) && !has_non_finite(operands, words.count) &&
      spvp_is_structured(m)) {
    return 0;
  }
  for (uint32_t i = 0; i < count; i++) parts[i] = make_numbers(ir, parts[i], &results[i]);
  return is_pair ? make_composite(ir, type, parts, count) : parts[0];
}

// Whether every component of a constant has these bits. An undefined one has none in particular.
static bool is_splat(const spvp_module* m, uint32_t word, uint64_t bits) {
  numbers n;
  if (!read_numbers(m, word, &n)) return false;
  for (uint32_t i = 0; i < n.count; i++) {
    if (n.bits[i] != spvp_truncate(bits, n.width)) return false;
    if (spvp_opcode(m, part_of(m, word, i)) == SpvOpUndef) return false;
  }
  return true;
}

// The operand of an integer or boolean operation that decides it alone, as the 0 in x * 0.
static spvp_inst absorbing_operand(const spvp_module* m, spvp_type type, spvp_span words,
                                   uint64_t bits) {
  spvp_foreach (words, word) {
    if (constant_of_type(m, word, type) && is_splat(m, word, bits)) return word;
  }
  return 0;
}

// Composites

// Follows an index from a constant of type `*type`, which becomes the type of the part.
static spvp_inst descend(const spvp_module* m, spvp_inst part, spvp_type* type, uint32_t index) {
  if (index >= spvp_element_count(m, *type)) return 0;
  *type = spvp_element_type(m, *type, index);
  part = part_of(m, part, index);
  bool has_type = spvp_type_of(m, part) == *type && spvp_is(m, part, SPVP_CONSTANT);
  return has_type || spvp_opcode(m, part) == SpvOpConstantNull ? part : 0;
}

static spvp_inst extract(ir_module* ir, spvp_type type, uint32_t part, spvp_span indices) {
  const spvp_module* m = &ir->view;
  if (!is_constant(m, part)) return 0;
  spvp_type part_type = spvp_type_of(m, part);
  spvp_foreach (indices, index) {
    part = descend(m, part, &part_type, index);
    if (!part) return 0;
  }
  if (part_type != type) return 0;
  return spvp_type_of(m, part) == type ? part : spvp_zero(&ir->view, type);
}

static spvp_inst insert(ir_module* ir, spvp_type type, uint32_t object, uint32_t whole,
                        spvp_span indices) {
  const spvp_module* m = &ir->view;
  if (!is_constant(m, object) || !constant_of_type(m, whole, type)) return 0;
  struct {
    spvp_inst value;
    spvp_type type;
    uint32_t index;
  } path[MAX_DEPTH];
  if (indices.count > MAX_DEPTH) return 0;
  for (uint32_t depth = 0; depth < indices.count; depth++) {
    path[depth].value = whole;
    path[depth].type = type;
    path[depth].index = indices.items[depth];
    if (spvp_element_count(m, type) > MAX_ELEMENTS) return 0;
    whole = descend(m, whole, &type, indices.items[depth]);
    if (!whole) return 0;
  }
  if (spvp_type_of(m, object) != type) return 0;
  for (uint32_t depth = indices.count; depth--;) {
    spvp_inst parts[MAX_ELEMENTS];
    uint32_t count = spvp_element_count(m, path[depth].type);
    for (uint32_t i = 0; i < count; i++) {
      if (i == path[depth].index) {
        parts[i] = object;
      } else if (spvp_opcode(m, path[depth].value) == SpvOpConstantNull) {
        parts[i] = spvp_zero(&ir->view, spvp_element_type(m, path[depth].type, i));
      } else {
        parts[i] = part_of(m, path[depth].value, i);
      }
    }
    object = make_composite(ir, path[depth].type, parts, count);
  }
  return object;
}

// UINT32_MAX, which is in no composite, for an index that is not constant.
static uint32_t dynamic_index(const spvp_module* m, uint32_t word) {
  if (!is_constant(m, word) || !spvp_is_scalar_constant(m, word)) return UINT32_MAX;
  uint64_t index = spvp_constant_bits(m, word);
  return index < UINT32_MAX ? (uint32_t)index : UINT32_MAX;
}

static spvp_inst concatenate(ir_module* ir, spvp_type type, spvp_span words) {
  numbers whole;
  if (!read_shape(&ir->view, type, &whole)) return 0;
  uint32_t count = 0;
  spvp_foreach (words, word) {
    numbers part;
    if (!read_numbers(&ir->view, word, &part) || count + part.count > whole.count) return 0;
    memcpy(whole.bits + count, part.bits, part.count * sizeof part.bits[0]);
    count += part.count;
  }
  return count == whole.count ? make_numbers(ir, type, &whole) : 0;
}

static spvp_inst construct(ir_module* ir, spvp_type type, spvp_span words) {
  const spvp_module* m = &ir->view;
  if (!all_constant(m, words)) return 0;
  SpvOp kind = spvp_opcode(m, type);
  bool is_cooperative =
      kind == SpvOpTypeCooperativeMatrixKHR || kind == SpvOpTypeCooperativeMatrixNV;
  if (words.count != (is_cooperative ? 1 : spvp_element_count(m, type))) {
    return kind == SpvOpTypeVector ? concatenate(ir, type, words) : 0;
  }
  for (uint32_t i = 0; i < words.count; i++) {
    if (spvp_type_of(m, words.items[i]) != spvp_element_type(m, type, i)) return 0;
  }
  return make_composite(ir, type, words.items, words.count);
}

static spvp_inst replicate(ir_module* ir, spvp_type type, uint32_t element) {
  const spvp_module* m = &ir->view;
  if (!constant_of_type(m, element, spvp_element_type(m, type, 0))) return 0;
  return ir_intern(ir, SpvOpConstantCompositeReplicateEXT, type, SPVP_WORDS(element));
}

// Only the vectors that it picks from need be constant.
static spvp_inst shuffle(ir_module* ir, spvp_type type, spvp_span words) {
  const spvp_module* m = &ir->view;
  const uint32_t* w = words.items;
  if (!is_constant(m, w[0]) && !is_constant(m, w[1])) return 0;
  numbers result;
  numbers sources[2];
  if (w[0] >= m->handle_bound || w[1] >= m->handle_bound) return 0;
  if (!read_shape(m, type, &result) || result.count != words.count - 2) return 0;
  bool is_known[2] = {read_numbers(m, w[0], &sources[0]), read_numbers(m, w[1], &sources[1])};
  uint32_t first_count = spvp_element_count(m, spvp_type_of(m, w[0]));
  for (uint32_t i = 0; i < result.count; i++) {
    result.bits[i] = 0;
    if (w[2 + i] == UINT32_MAX) continue;
    bool side = w[2 + i] >= first_count;
    uint32_t index = w[2 + i] - (side ? first_count : 0);
    if (!first_count || !is_known[side] || index >= sources[side].count) return 0;
    result.bits[i] = sources[side].bits[index];
  }
  return make_numbers(ir, type, &result);
}

static spvp_inst choose(ir_module* ir, spvp_inst context, spvp_type type, spvp_span words) {
  const spvp_module* m = &ir->view;
  const uint32_t* w = words.items;
  if (w[1] == w[2]) return constant_of_type(m, w[1], type);
  if (!is_constant(m, w[0])) return 0;
  if (is_splat(m, w[0], 0)) return constant_of_type(m, w[2], type);
  if (is_splat(m, w[0], 1)) return constant_of_type(m, w[1], type);
  return calculate(ir, context, SpvOpSelect, type, words);
}

static spvp_span after(spvp_span words, uint32_t count) {
  return spvp_span_of(words.items + count, words.count - count);
}

spvp_inst analysis_evaluate(ir_module* ir, spvp_inst context, SpvOp opcode, spvp_type type,
                            spvp_span words) {
  const spvp_module* m = &ir->view;
  const uint32_t* w = words.items;
  if (!words.count || !type || type >= m->handle_bound || context >= m->handle_bound) return 0;
  spvp_inst decided = 0;
  switch (opcode) {
    case SpvOpCopyObject:
      return constant_of_type(m, w[0], type);
    case SpvOpCompositeConstruct:
      return construct(ir, type, words);
    case SpvOpCompositeConstructReplicateEXT:
      return replicate(ir, type, w[0]);
    case SpvOpCompositeExtract:
      return extract(ir, type, w[0], after(words, 1));
    case SpvOpCompositeInsert:
      return words.count > 2 ? insert(ir, type, w[0], w[1], after(words, 2)) : 0;
    case SpvOpVectorExtractDynamic:
      return words.count == 2 ? extract(ir, type, w[0], SPVP_WORDS(dynamic_index(m, w[1]))) : 0;
    case SpvOpVectorInsertDynamic:
      if (words.count != 3) return 0;
      return insert(ir, type, w[1], w[0], SPVP_WORDS(dynamic_index(m, w[2])));
    case SpvOpVectorShuffle:
      return words.count > 2 ? shuffle(ir, type, words) : 0;
    case SpvOpSelect:
      return words.count == 3 ? choose(ir, context, type, words) : 0;
    case SpvOpExtInst:
      if (words.count < 3 || w[0] >= m->handle_bound || w[1] >= GLSLstd450Count) return 0;
      if (spvp_set_of(m, w[0]) != SPVP_SET_GLSL) return 0;
      return calculate(ir, context, ARITHMETIC_GLSL(w[1]), type, after(words, 2));
    case SpvOpIMul:
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
      decided = absorbing_operand(m, type, words, 0);
      break;
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
      decided = absorbing_operand(m, type, words, UINT64_MAX);
      break;
    default:
      break;
  }
  if (decided || !is_constant(m, w[0]) || opcode > UINT16_MAX) return decided;
  return calculate(ir, context, opcode, type, words);
}
