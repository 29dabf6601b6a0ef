// Applies an operation to whole values: the operations that only move bits, and the loop over
// components for the rest.
#include <math.h>
#include <string.h>

#include "core/host/analysis/arithmetic_lane.h"

// A scalar operand stands for every component.
static uint64_t component(const numbers* n, uint32_t index) {
  return n->bits[index < n->count ? index : 0];
}

// Lower components hold lower bits.
static uint32_t bitcast(const numbers* from, numbers* to) {
  if (from->width * from->count != to->width * to->count) return ARITHMETIC_UNSUPPORTED;
  uint32_t step = from->width < to->width ? from->width : to->width;
  if (from->width % step || to->width % step) return ARITHMETIC_UNSUPPORTED;
  for (uint32_t at = 0; at < (uint32_t)to->width * to->count; at += step) {
    uint64_t piece = from->bits[at / from->width] >> at % from->width & low_bits(step);
    to->bits[at / to->width] |= piece << at % to->width;
  }
  return 0;
}

static uint32_t transpose(const numbers* from, numbers* to) {
  for (uint32_t i = 0; i < to->count; i++) {
    to->bits[i] = component(from, i % to->rows * from->rows + i / to->rows);
  }
  return 0;
}

static uint32_t reduce_booleans(const numbers* from, bool needs_all, numbers* to) {
  uint32_t set = 0;
  for (uint32_t i = 0; i < from->count; i++) set += from->bits[i] != 0;
  to->bits[0] = needs_all ? set == from->count : set != 0;
  return 0;
}

static uint32_t choose(const numbers* operands, numbers* to) {
  for (uint32_t i = 0; i < to->count; i++) {
    to->bits[i] = component(&operands[component(operands, i) ? 1 : 2], i);
  }
  return 0;
}

static uint32_t each_lane(uint32_t operation, const numbers* operands, uint32_t operand_count,
                          numbers* results, uint32_t result_count) {
  lane l = {.width = operands[0].width,
            .second_width = operands[operand_count > 1].width,
            .result_width = results[0].width};
  bool is_float = operands[0].is_float || results[0].is_float;
  for (uint32_t i = 0; i < results[0].count; i++) {
    for (uint32_t k = 0; k < operand_count; k++) l.in[k] = component(&operands[k], i);
    uint64_t bits = is_float ? float_lane(operation, &l) : integer_lane(operation, &l);
    results[0].bits[i] = bits & low_bits(results[0].width);
    if (result_count > 1) results[1].bits[i] = l.second_result & low_bits(results[1].width);
  }
  return l.caveats;
}

static uint32_t classify(const numbers* values, uint32_t count, bool are_results) {
  uint32_t caveats = 0;
  for (const numbers* n = values; n < values + count; n++) {
    for (uint32_t i = 0; n->is_float && i < n->count; i++) {
      caveats |= float_caveats(n->bits[i], n->width);
      if (are_results && isnan(arithmetic_decode(n->bits[i], n->width))) caveats |= ARITHMETIC_NAN;
    }
  }
  return caveats;
}

uint32_t arithmetic_apply(uint32_t operation, const numbers* operands, uint32_t operand_count,
                          numbers* results, uint32_t result_count) {
  if (!operand_count || operand_count > ARITHMETIC_MAX_OPERANDS) return ARITHMETIC_UNSUPPORTED;
  for (uint32_t i = 0; i < result_count; i++) memset(results[i].bits, 0, sizeof results[i].bits);
  switch (operation) {
    case SpvOpBitcast:
    case GLSL(PackDouble2x32):
    case GLSL(UnpackDouble2x32):
      return bitcast(operands, results);
    case SpvOpTranspose:
      return transpose(operands, results);
    case SpvOpAny:
    case SpvOpAll:
      return reduce_booleans(operands, operation == SpvOpAll, results);
    case SpvOpSelect:
      return operand_count == 3 ? choose(operands, results) : ARITHMETIC_UNSUPPORTED;
    default:
      break;
  }
  uint32_t caveats = 0;
  bool is_geometry = false;
  if (operands[0].is_float || results[0].is_float) {
    numbers padded[ARITHMETIC_MAX_OPERANDS] = {0};
    memcpy(padded, operands, operand_count * sizeof *operands);
    is_geometry = float_geometry(operation, padded, results, &caveats);
  }
  if (!is_geometry) caveats = each_lane(operation, operands, operand_count, results, result_count);
  return caveats | classify(operands, operand_count, false) | classify(results, result_count, true);
}
