// The passes that rewrite instructions and leave the control flow as it is.
#include "plugins/simplify/simplifier.h"

static spvp_status simplify_instructions(spvp_module* m, spvp_function function) {
  simplifier s = start_simplifier(m, function);
  simplify_all(&s);
  return SPVP_OK;
}

static const spvp_option OPTIONS[] = {
    {"regroup-floats", "Regroups float constants. Under `float: fast` it does so regardless.",
     SPVP_OPTION_BOOL, "true", 0, 0},
    {"rules", "Rule files, whose rules are tried before the shipped ones.",
     SPVP_LIST_OF(SPVP_OPTION_TEXT_PATH), "", 0, 0},
    {"disable", "The names of rules to leave out, whether shipped or from `rules`.",
     SPVP_LIST_OF(SPVP_OPTION_STRING), "", 0, 0},
    {"check-rules", "Tries each rule from `rules` on many values, and refuses a wrong one.",
     SPVP_OPTION_BOOL, "true", 0, 0},
};

static const spvp_option VECTORIZE_OPTIONS[] = {
    {"disable", "The names of rules that it may not apply to the vectors that it makes.",
     SPVP_LIST_OF(SPVP_OPTION_STRING), "", 0, 0},
};

static const spvp_pass PASSES[] = {
    {.name = "simplify-instructions",
     .summary = "Folds constants and applies algebraic, composite and shuffle rules.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = simplify_instructions,
     .options = SPVP_ARRAY(OPTIONS),
     .prepare = read_options,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_AFTER, "ssa", "Its rules do not look through variables."})},
    {.name = "vector-dce",
     .summary = "Removes the code behind components of composites that nothing reads.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = remove_dead_components,
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "ssa", "A store to a variable uses every component."})},
    {.name = "eliminate-dead-inserts",
     .summary = "Removes insertions of components that nothing reads.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = remove_dead_inserts,
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "ssa", "A store to a variable uses every component."})},
    {.name = "vectorize",
     .summary = "Joins like operations on the components of a vector, where that saves code.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = vectorize,
     .options = SPVP_ARRAY(VECTORIZE_OPTIONS),
     .prepare = read_vectorize_options,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_AFTER, "simplify-instructions",
                                 "Like operations are easier to match once they are simplified."})},
};

SPVP_PLUGIN(.name = "simplify", .version = "1.0", .passes = SPVP_ARRAY(PASSES),
            .finished_by = "portable-loops");
