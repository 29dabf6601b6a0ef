// Declares `precompute-uniforms`, and decides whether a module is fit for it.
#include "plugins/uniforms/uniforms.h"

static spvp_inst find_resource_at(const spvp_module* m, uint32_t set, uint32_t binding) {
  spvp_foreach_in (m, SPVP_GLOBALS, global) {
    if (spvp_decoration(m, global, SpvDecorationBinding) &&
        spvp_decorated_value(m, global, SpvDecorationBinding, 0) == binding &&
        spvp_decorated_value(m, global, SpvDecorationDescriptorSet, 0) == set)
      return global;
  }
  return 0;
}

// Two entry points need not have the same resources bound, so one fill shader cannot serve both.
static spvp_function sole_entry_function(spvp_module* m) {
  spvp_inst entry = spvp_first(m, SPVP_ENTRY_POINTS);
  if (spvp_next(m, entry)) {
    spvp_report(m, SPVP_WARNING, 0,
                "Nothing is precomputed, as the module has several entry points. Run "
                "keep-entry-point first.");
    return 0;
  }
  if (spvp_opcode(m, entry) != SpvOpEntryPoint || spvp_has_capability(m, SpvCapabilityLinkage))
    return 0;
  return spvp_entry_function(m, entry);
}

static spvp_status run(spvp_module* m) {
  precomputation p = {.m = m,
                      .set = (uint32_t)spvp_get_option(m, "set")->integer,
                      .binding = (uint32_t)spvp_get_option(m, "binding")->integer,
                      .sources = spvp_new_map(m),
                      .layout_numbers = spvp_new_map(m),
                      .numbers = spvp_new_map(m)};
  if (!spvp_implies_capability(m, SpvCapabilityShader))
    return spvp_fail(m, 0, "Only a shader has uniforms, and this module lacks that capability.");
  spvp_inst rival = find_resource_at(m, p.set, p.binding);
  if (rival) {
    return spvp_fail(
        m, rival, "Set %u, binding %u is in use. Give the new buffer another `set` or `binding`.",
        p.set, p.binding);
  }
  spvp_function entry_function = sole_entry_function(m);
  if (entry_function) find_candidates(&p, entry_function);
  choose(&p);
  lay_out_buffer(&p);
  // A build expects the same files for every shader, so these are given even if nothing moves.
  hand_back_fill_shader(&p);
  hand_back_description(&p);
  if (p.members.count) load_from_buffer(&p);
  return SPVP_OK;
}

static const spvp_option options[] = {
    {"set", "The descriptor set of the new buffer.", SPVP_OPTION_INT, NULL, 0, INT32_MAX},
    {"binding", "The binding of the new buffer.", SPVP_OPTION_INT, NULL, 0, INT32_MAX},
    {"max-size", "The most bytes that the buffer may take.", SPVP_OPTION_INT, "1024", 16, 16384},
    {"push-constants", "Whether the buffer may depend on push constants.", SPVP_OPTION_BOOL, "true",
     0, 0},
    {"source-sets", "The descriptor sets that the buffer may depend on. An empty list allows all.",
     SPVP_LIST_OF(SPVP_OPTION_INT), "", 0, INT32_MAX},
    {"fully-bound",
     "Promises that each uniform buffer is bound at its declared size, even when the shader would "
     "not read it.",
     SPVP_OPTION_BOOL, "false", 0, 0},
};

static const spvp_pass passes[] = {
    {.name = "precompute-uniforms",
     .summary = "Moves expressions of uniforms into a buffer, and writes a shader that fills it.",
     .flags = SPVP_PASS_OPTIMIZES | SPVP_PASS_CHANGES_RESULTS,
     .run = run,
     .options = SPVP_ARRAY(options),
     .preferences =
         SPVP_PREFER({SPVP_AFTER_OPTIMIZING, NULL,
                      "It follows values, and does not look through variables or calls."}),
     .outputs = "uniforms.spv uniforms.json"},
};

SPVP_PLUGIN(.name = "uniforms", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .finished_by = "portable-loops");
