// Replaces instructions that the target lacks by calls of functions that were written in GLSL.
#include <spvpass/spvpass.h>

// The function in library.comp that does the instruction's work, or NULL if it can stay.
static const char* emulation_of(spvp_module* m, spvp_inst inst) {
  spvp_type type = spvp_type_of(m, inst);
  if (spvp_width(m, type) != 32 || spvp_lanes(m, type) > 4 || !spvp_is_structured(m)) return NULL;
  if (spvp_opcode(m, inst) == SpvOpFSub && spvp_target_lacks(m, SpvOpFSub)) return "subtract";
  bool is_power = spvp_glsl_opcode(m, inst) == GLSLstd450Pow;
  return is_power && spvp_target_lacks_glsl(m, GLSLstd450Pow) ? "power" : NULL;
}

static spvp_status run(spvp_module* m, spvp_function function) {
  const spvp_module* library = spvp_get_option(m, "library")->module;
  spvp_foreach_inst (m, function, inst) {
    const char* name = emulation_of(m, inst);
    if (!name) continue;
    spvp_inst call = spvp_call_library(m, spvp_before(m, inst), library, name,
                                       spvp_type_of(m, inst), spvp_arguments(m, inst));
    spvp_forward(m, inst, call);
  }
  return SPVP_OK;
}

static const spvp_option options[] = {
    {"library", "The module that exports `subtract` and `power`.", SPVP_OPTION_MODULE, NULL, 0, 0},
};

static const spvp_pass passes[] = {{
    .name = "emulate",
    .summary = "Calls a library for each 32-bit OpFSub and Pow, if the target lacks those.",
    .run_function = run,
    .options = SPVP_ARRAY(options),
}};

SPVP_PLUGIN(.name = "emulation", .version = "1.0", .passes = SPVP_ARRAY(passes));
