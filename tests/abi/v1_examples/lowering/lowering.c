// For a target with no population count: a pass that lowers OpBitCount, a check that none is left,
// and a metric by which `spvpass ab` shows what that gains.
#include <spvpass/spvpass.h>

enum { EMULATED_CYCLES = 40 };

// Emits operations of one integer type, scalar or vector, at one place.
typedef struct builder {
  spvp_module* m;
  spvp_cursor at;
  spvp_type type;
} builder;

static spvp_inst apply(builder b, SpvOp opcode, spvp_inst left, spvp_inst right) {
  return spvp_emit(b.m, b.at, opcode, b.type, left, right);
}

static spvp_inst splat(builder b, uint32_t bits) {
  return spvp_splat(b.m, b.type, spvp_constant(b.m, spvp_scalar_type(b.m, b.type), bits));
}

// Adds each field of `width` bits to its neighbour. `mask` selects every other field.
static spvp_inst add_neighbours(builder b, spvp_inst x, uint32_t width, uint32_t mask) {
  spvp_inst even = apply(b, SpvOpBitwiseAnd, x, splat(b, mask));
  spvp_inst shifted = apply(b, SpvOpShiftRightLogical, x, splat(b, width));
  return apply(b, SpvOpIAdd, even, apply(b, SpvOpBitwiseAnd, shifted, splat(b, mask)));
}

static spvp_status lower(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) != SpvOpBitCount) continue;
    builder b = {m, spvp_before(m, inst), spvp_type_of(m, inst)};
    spvp_inst x = spvp_operand(m, inst, 0);
    if (spvp_width(m, b.type) != 32 || spvp_width(m, spvp_type_of(m, x)) != 32) continue;
    x = add_neighbours(b, x, 1, 0x55555555);
    x = add_neighbours(b, x, 2, 0x33333333);
    x = add_neighbours(b, x, 4, 0x0f0f0f0f);
    // The product's top byte is the sum of the four bytes.
    x = apply(b, SpvOpIMul, x, splat(b, 0x01010101));
    // The last step takes the instruction's place, and so keeps its uses and its name.
    spvp_rewrite(m, inst, SpvOpShiftRightLogical, b.type, x, splat(b, 24));
  }
  return SPVP_OK;
}

static void forbid(spvp_module* m) {
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      if (spvp_opcode(m, inst) != SpvOpBitCount) continue;
      spvp_report(m, SPVP_ERROR, inst,
                  "The target cannot count bits. Run lower-bit-count, on 32-bit integers.");
    }
  }
}

static double count_cycles(spvp_module* m) {
  double cycles = 0;
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      cycles += spvp_opcode(m, inst) == SpvOpBitCount ? EMULATED_CYCLES : 1;
    }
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
