// Teaches the host a vendor's extension: two opcodes, an extended instruction set, and a rule.
// The shipped passes then optimise modules that use them.
#include <spvpass/spvpass.h>

enum { OP_SATURATE = 60000, OP_TRACE = 60001 };

static const spvp_capability capabilities[] = {{.name = "ColourACME", .number = 60000}};

// This tells the interpreter what OpSaturateACME means.
static bool saturate(const spvp_calculator* c, spvp_numbers* result) {
  spvp_numbers clamp[] = {c->operands[0], spvp_real_numbers(c, c->shape, 0),
                          spvp_real_numbers(c, c->shape, 1)};
  return spvp_calculate(c, SPVP_GLSL(GLSLstd450NClamp), c->shape, clamp, 3, result);
}

static const spvp_instruction opcodes[] = {
    {.name = "OpSaturateACME",
     .number = OP_SATURATE,
     .behavior = SPVP_BEHAVIOR_PURE,
     .operands = "IdResultType IdResult IdRef",
     .capability = "ColourACME",
     .compute = saturate},
    // Sends values to a channel of the profiler. With no behaviour given, each stays, in order.
    {.name = "OpTraceACME", .number = OP_TRACE, .operands = "LiteralInteger IdRef*"},
};

static const spvp_instruction colour_set[] = {
    {.name = "Gamma", .number = 1, .behavior = SPVP_BEHAVIOR_PURE, .operands = "IdRef IdRef?"},
    {.name = "Temperature", .number = 2, .behavior = SPVP_BEHAVIOR_READS},
};

static const spvp_extension grammar[] = {{
    .name = "SPV_ACME_colour",
    .capabilities = SPVP_ARRAY(capabilities),
    .opcodes = SPVP_ARRAY(opcodes),
    .set = "ACME.colour.1",
    .set_instructions = SPVP_ARRAY(colour_set),
}};

static void check_types(spvp_module* m) {
  spvp_foreach_inst_in_module (m, inst) {
    if (spvp_opcode(m, inst) != (SpvOp)OP_SATURATE) continue;
    spvp_type type = spvp_type_of(m, inst);
    if (!spvp_is_float(m, type) || spvp_type_of(m, spvp_argument(m, inst, 0)) != type) {
      spvp_report(m, SPVP_ERROR, inst, "the operand and the result must be of one float type");
    }
  }
}

static const spvp_check checks[] = {
    {.name = "acme-types", .summary = "OpSaturateACME works on floats.", .run = check_types},
};

SPVP_PLUGIN(.name = "private-opcode", .version = "1.0", .checks = SPVP_ARRAY(checks),
            .grammar = SPVP_ARRAY(grammar));
