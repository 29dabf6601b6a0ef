// Two plugins: one offers an analysis, and the other has a pass that asks for it.
#include <spvpass/spvpass.h>

#ifdef OFFERS

// Maps each instruction to its number of uses.
static const void* count_uses(spvp_module* m, spvp_function function) {
  spvp_report(m, SPVP_NOTE, 0, "counting");
  spvp_map* uses = spvp_new_map(m);
  spvp_foreach_inst (m, function, inst) {
    spvp_foreach_input (m, inst, input) spvp_put(m, uses, input, spvp_get(uses, input) + 1);
  }
  return uses;
}

static const spvp_offered_analysis analyses[] = {{.name = "uses", .compute_function = count_uses}};
SPVP_PLUGIN(.name = "offers", .analyses = SPVP_ARRAY(analyses));

#else

static spvp_status tell_uses(spvp_module* m, spvp_function function) {
  const spvp_map* uses = spvp_get_analysis(m, "uses", function);
  if (!uses) return SPVP_FAILED;
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) != SpvOpFAdd) continue;
    spvp_report(m, SPVP_NOTE, 0, "%u uses", spvp_get(uses, spvp_lhs(m, inst)));
  }
  return SPVP_OK;
}

static const spvp_pass passes[] = {
    {.name = "tell-uses", .flags = SPVP_PASS_ALWAYS_RUNS, .run_function = tell_uses}};
SPVP_PLUGIN(.name = "asks", .passes = SPVP_ARRAY(passes));

#endif
