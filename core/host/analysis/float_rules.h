// What a module's capabilities, execution modes and decorations let constant evaluation do.
#ifndef CORE_HOST_ANALYSIS_FLOAT_RULES_H
#define CORE_HOST_ANALYSIS_FLOAT_RULES_H

#include "core/host/ir/module.h"

// A set of float widths, with a bit for each of 16, 32 and 64.
static inline uint32_t float_width_bit(uint32_t width) { return width / 16 & 7; }

// Whether a result with these caveats (arithmetic.h) may replace an operation on floats of these
// widths, under the rules of the instruction `context`.
bool float_rules_accept(ir_module* ir, spvp_inst context, uint32_t widths, uint32_t caveats);

// Whether every device gives a zero that the instruction computes the sign that IEEE 754 says.
bool float_rules_keep_zero_sign(ir_module* ir, spvp_inst inst, uint32_t width);

// False for the narrow numbers that a module may only load, store and convert.
bool float_rules_allow_constant(ir_module* ir, bool is_float, uint32_t width);

#endif
