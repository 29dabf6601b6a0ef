// For a GPU whose 16-bit integers are cheaper: narrows the operations whose results fit in 16 bits.
//
//   (x & 255) * 3    becomes    uint(uint16_t(x & 255) * uint16_t(3))
#include <spvpass/spvpass.h>

// The low bits of these results depend only on the low bits of the operands, which so need not fit.
static bool may_narrow(spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  spvp_type type = spvp_type_of(m, inst);
  if (opcode != SpvOpIAdd && opcode != SpvOpISub && opcode != SpvOpIMul) return false;
  if (spvp_width(m, type) != 32) return false;
  return spvp_is_signed(m, type) ? spvp_fits_signed(m, inst, 0, 16)
                                 : spvp_fits_unsigned(m, inst, 0, 16);
}

// An operand that was widened from the narrow type needs no conversion back.
static spvp_inst narrowed(spvp_module* m, spvp_cursor at, spvp_type narrow, spvp_inst value) {
  SpvOp opcode = spvp_opcode(m, value);
  bool is_widened = opcode == SpvOpUConvert || opcode == SpvOpSConvert;
  if (is_widened && spvp_type_of(m, spvp_source(m, value)) == narrow) return spvp_source(m, value);
  return spvp_emit(m, at, SpvOpUConvert, narrow, value);
}

static void narrow(spvp_module* m, spvp_inst inst) {
  spvp_add_capability(m, SpvCapabilityInt16);
  spvp_type wide = spvp_type_of(m, inst);
  spvp_type type = spvp_vector_type(m, spvp_int_type(m, 16, false), spvp_lanes(m, wide));
  spvp_cursor at = spvp_before(m, inst);
  spvp_inst lhs = narrowed(m, at, type, spvp_lhs(m, inst));
  spvp_inst rhs = narrowed(m, at, type, spvp_rhs(m, inst));
  spvp_inst result = spvp_emit(m, at, spvp_opcode(m, inst), type, lhs, rhs);
  spvp_rewrite(m, inst, spvp_is_signed(m, wide) ? SpvOpSConvert : SpvOpUConvert, wide, result);
}

// It asks about all the instructions first, as less is known about a value once it is narrow.
static spvp_status run(spvp_module* m, spvp_function function) {
  spvp_list found = {0};
  spvp_foreach_inst (m, function, inst) {
    if (may_narrow(m, inst)) spvp_push(m, &found, inst);
  }
  spvp_foreach (found, inst) narrow(m, inst);
  return SPVP_OK;
}

static const spvp_pass passes[] = {{
    .name = "narrow-integers",
    .summary = "Does 32-bit sums, differences and products in 16 bits where the result fits.",
    .flags = SPVP_PASS_OPTIMIZES,
    .run_function = run,
}};

SPVP_PLUGIN(.name = "narrowing", .version = "1.0", .passes = SPVP_ARRAY(passes));
