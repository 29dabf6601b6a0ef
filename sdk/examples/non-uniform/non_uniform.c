// Adds the NonUniform decorations that a shader's author forgot. Without them, a driver may use one
// invocation's descriptor for all:
//
//   texture(images[i], uv)    becomes    texture(images[nonuniformEXT(i)], uv)
#include <spvpass/spvpass.h>

static bool is_non_uniform_resource(const spvp_module* m, spvp_inst value) {
  return spvp_is(m, value, SPVP_NON_UNIFORM) && !spvp_may_merge(m, spvp_type_of(m, value));
}

// Vulkan wants the decoration on the pointer or image that each access takes, so it is passed on
// from the choice of a descriptor to all that is derived from that.
static void infer(spvp_module* m, spvp_inst inst) {
  spvp_foreach_reference (m, inst, i) {
    spvp_inst operand = spvp_operand(m, inst, i);
    if (spvp_selects_descriptor(m, inst, i)) {
      // This scope is what Vulkan calls dynamically uniform.
      if (!spvp_is_uniform_at(m, operand, inst, SpvScopeWorkgroup))
        spvp_mark_non_uniform(m, inst, i);
    } else if (is_non_uniform_resource(m, operand)) {
      spvp_decorate(m, inst, SpvDecorationNonUniform);
    }
  }
}

static void pass_to_callee(spvp_module* m, spvp_inst call) {
  spvp_foreach_argument (m, call, parameter, argument) {
    if (is_non_uniform_resource(m, argument)) spvp_decorate(m, parameter, SpvDecorationNonUniform);
  }
}

static spvp_status run(spvp_module* m) {
  spvp_until_settled (m) {
    spvp_foreach_inst_in_module (m, inst) {
      if (spvp_derives_resource(m, inst)) infer(m, inst);
      if (spvp_opcode(m, inst) == SpvOpFunctionCall) pass_to_callee(m, inst);
    }
  }
  return SPVP_OK;
}

static const spvp_pass passes[] = {{
    .name = "infer-non-uniform",
    .summary = "Decorates each choice of a descriptor that may differ between invocations.",
    .run = run,
}};

SPVP_PLUGIN(.name = "non-uniform", .version = "1.0", .passes = SPVP_ARRAY(passes));
