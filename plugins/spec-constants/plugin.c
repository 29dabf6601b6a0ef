// The passes that specialise a module.
#include "plugins/spec-constants/passes.h"

static const spvp_option SET_OPTIONS[] = {{
    .name = "values",
    .summary = "Pairs of a SpecId and its new default, as in \"0:16 3:true 7:0.5\".",
    .type = SPVP_OPTION_STRING,
    .default_value = "",
}};

static const spvp_option FREEZE_OPTIONS[] = {{
    .name = "ids",
    .summary = "The SpecIds to freeze, as in \"0 3\"; all if none is given.",
    .type = SPVP_OPTION_STRING,
    .default_value = "",
}};

static const spvp_pass PASSES[] = {
    {.name = "set-spec-const-default-value",
     .summary = "Sets the default values of specialisation constants.",
     .flags = SPVP_PASS_FIXES_CONSTANTS,
     .run = set_default_values,
     .options = SPVP_ARRAY(SET_OPTIONS),
     .preferences = SPVP_PREFER(
         {SPVP_BEFORE, "freeze-spec-const", "A frozen constant can no longer be given a value."})},
    {.name = "freeze-spec-const",
     .summary = "Makes specialisation constants ordinary ones, with their default values.",
     .flags = SPVP_PASS_FIXES_CONSTANTS,
     .run = freeze,
     .options = SPVP_ARRAY(FREEZE_OPTIONS),
     .preferences = SPVP_PREFER({SPVP_BEFORE, "ccp simplify-instructions loop-unroll",
                                 "That pass cannot use a value that may still change."})},
    {.name = "fold-spec-const-op-composite",
     .summary = "Folds specialisation-constant operations and composites of ordinary constants.",
     .flags = SPVP_PASS_OPTIMIZES | SPVP_PASS_FIXES_CONSTANTS,
     .run = fold_operations,
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "freeze-spec-const", "It folds only operations on ordinary constants."})},
};

SPVP_PLUGIN(.name = "spec-constants", .version = "1.0", .passes = SPVP_ARRAY(PASSES));
