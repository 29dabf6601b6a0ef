// The passes over the inputs and outputs of graphics stages.
#include "plugins/interface/interface.h"

static const spvp_option input_options[] = {
    {"all-stages",
     "Also trims the inputs of stages after the vertex shader, and removes unused inputs. The "
     "previous stage's outputs must then be trimmed too.",
     SPVP_OPTION_BOOL, "false", 0, 0},
};

static const spvp_option output_options[] = {
    {"live", "What the next stage reads, as analyze-live-input prints it.", SPVP_OPTION_STRING,
     NULL, 0, 0},
};

static const spvp_pass passes[] = {
    {.name = "analyze-live-input",
     .summary = "Prints which of the previous stage's outputs are read, and changes nothing.",
     .flags = SPVP_PASS_ALWAYS_RUNS,
     .run = report_live_inputs,
     .preferences = SPVP_PREFER({SPVP_AFTER, "eliminate-dead-code-aggressive",
                                 "An input that only dead code reads counts as read."})},
    {.name = "eliminate-dead-output-stores",
     .summary = "Removes the stores to outputs that the next stage does not read.",
     .flags = SPVP_PASS_CHANGES_RESULTS | SPVP_PASS_OPTIMIZES,
     .run = remove_dead_stores,
     .options = SPVP_ARRAY(output_options),
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_BEFORE, "eliminate-dead-code-aggressive",
                                 "It leaves the code that computed what was stored."})},
    {.name = "eliminate-dead-output-components",
     .summary = "Removes the outputs, and their trailing elements, that neither this stage nor the "
                "next uses.",
     .flags = SPVP_PASS_CHANGES_RESULTS | SPVP_PASS_OPTIMIZES,
     .run = trim_outputs,
     .options = SPVP_ARRAY(output_options),
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_AFTER, "eliminate-dead-output-stores",
                                 "It keeps an output that is still stored to."})},
    {.name = "eliminate-dead-input-components",
     .summary = "Removes the unused trailing elements of a vertex shader's input arrays.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = trim_inputs,
     .options = SPVP_ARRAY(input_options),
     .preferences = SPVP_PREFER({SPVP_AFTER, "eliminate-dead-code-aggressive",
                                 "It keeps an element that only dead code reads."})},
    {.name = "interface-variable-scalar-replacement",
     .summary = "Splits input and output arrays and matrices into scalars and vectors.",
     .run = split_interface_variables,
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "loop-unroll", "Unrolling turns indices into constants."})},
};

SPVP_PLUGIN(.name = "interface", .version = "1.0", .passes = SPVP_ARRAY(passes));
