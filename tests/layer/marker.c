// A pass whose work shows in a shader's result: it replaces the first operand of each OpIAdd by 42.
#include <spvpass/spvpass.h>

static spvp_status mark(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) == SpvOpIAdd) spvp_set_operand(m, inst, 0, spvp_uint(m, 42));
  }
  return SPVP_OK;
}

static const spvp_pass passes[] = {{.name = "marker", .run_function = mark}};

SPVP_PLUGIN(.name = "marker", .passes = SPVP_ARRAY(passes));
