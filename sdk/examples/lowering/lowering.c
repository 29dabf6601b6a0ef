// For a target with no population count: a pass that lowers OpBitCount, a check that none is left,
// and a metric by which `spvpass ab` shows what that gains.
#include <spvpass/spvpass.h>

enum { EMULATED_CYCLES = 40 };

// Applies an operation to `x` and a constant, which is the same in every lane of a vector.
static spvp_inst apply(spvp_builder* b, spvp_type type, SpvOp opcode, spvp_inst x, uint32_t bits) {
  return spvp_build(b, opcode, type, x, spvp_splat_constant(b->m, type, bits));
}

// Adds each field of `width` bits to its neighbour. `mask` selects every other field.
static spvp_inst add_neighbours(spvp_builder* b, spvp_type type, spvp_inst x, uint32_t width,
                                uint32_t mask) {
  spvp_inst even = apply(b, type, SpvOpBitwiseAnd, x, mask);
  spvp_inst shifted = apply(b, type, SpvOpShiftRightLogical, x, width);
  spvp_inst odd = apply(b, type, SpvOpBitwiseAnd, shifted, mask);
  return spvp_build(b, SpvOpIAdd, type, even, odd);
}

static spvp_status lower(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) != SpvOpBitCount) continue;
    spvp_builder b = spvp_builder_at(m, spvp_before(m, inst));
    spvp_type type = spvp_type_of(m, inst);
    spvp_inst x = spvp_argument(m, inst, 0);
    if (spvp_width(m, type) != 32 || spvp_width(m, spvp_type_of(m, x)) != 32) continue;
    x = add_neighbours(&b, type, x, 1, 0x55555555);
    x = add_neighbours(&b, type, x, 2, 0x33333333);
    x = add_neighbours(&b, type, x, 4, 0x0f0f0f0f);
    // The product's top byte is the sum of the four bytes.
    x = apply(&b, type, SpvOpIMul, x, 0x01010101);
    // The last step takes the instruction's place, and so keeps its uses and its name.
    spvp_rewrite(m, inst, SpvOpShiftRightLogical, type, x, spvp_splat_constant(m, type, 24));
  }
  return SPVP_OK;
}

static void forbid(spvp_module* m) {
  spvp_foreach_inst_in_module (m, inst) {
    if (spvp_opcode(m, inst) != SpvOpBitCount) continue;
    spvp_report(m, SPVP_ERROR, inst,
                "The target cannot count bits. Run lower-bit-count, on 32-bit integers.");
  }
}

static double count_cycles(spvp_module* m) {
  double cycles = 0;
  spvp_foreach_inst_in_module (m, inst) {
    cycles += spvp_opcode(m, inst) == SpvOpBitCount ? EMULATED_CYCLES : 1;
  }
  return cycles;
}

// Without SPVP_PASS_OPTIMIZES, because the target needs it: the host never skips it.
static const spvp_pass passes[] = {{
    .name = "lower-bit-count",
    .summary = "Replaces each 32-bit OpBitCount by shifts, masks and additions.",
    .run_function = lower,
}};

static const spvp_check checks[] = {{
    .name = "no-bit-count",
    .summary = "Refuses a module that has an OpBitCount.",
    .run = forbid,
}};

static const spvp_metric metrics[] = {{
    .name = "target-cycles",
    .summary = "One for each instruction, and 40 for an OpBitCount that the driver must emulate.",
    .measure = count_cycles,
}};

SPVP_PLUGIN(.name = "lowering", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .checks = SPVP_ARRAY(checks), .metrics = SPVP_ARRAY(metrics));
