// The passes over the inputs and outputs of graphics stages.
#include "plugins/interface/boundary.h"

// These change what each module computes and where it finds its inputs, but not what is drawn.
enum { LINKS = SPVP_PASS_LINKS_STAGES | SPVP_PASS_CHANGES_RESULTS | SPVP_PASS_OPTIMIZES };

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
    {.name = "check-stages",
     .summary =
         "Fails if a stage reads an input that the previous stage has no matching output for.",
     .flags = SPVP_PASS_READS_STAGES,
     .run = check_stages,
     .preferences = SPVP_PREFER({SPVP_BEFORE, "merge-varyings pack-locations",
                                 "Its messages then give the locations that the source has."})},
    {.name = "forward-constant-varyings",
     .summary = "Replaces the inputs that the previous stage always gives the same value.",
     .flags = LINKS,
     .run = forward_constants,
     .preferences = SPVP_PREFER(
         {SPVP_BEFORE, "eliminate-dead-varyings", "It leaves the inputs that it has replaced."})},
    {.name = "eliminate-dead-varyings",
     .summary = "Removes unused inputs, and the outputs that the next stage does not read.",
     .flags = LINKS,
     .run = remove_dead_varyings,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_BEFORE, "eliminate-dead-code-aggressive",
                                 "It leaves the code that computed what was stored."})},
    {.name = "merge-varyings",
     .summary = "Merges short inputs of a fragment shader, and the outputs that feed them, into "
                "vectors.",
     .flags = LINKS,
     .run = merge_varyings,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "forward-constant-varyings", "A constant lane needs no room in a vector."})},
    {.name = "pack-locations",
     .summary = "Moves the variables between two stages to the lowest free locations.",
     .flags = LINKS,
     .run = pack_locations,
     .preferences = SPVP_PREFER({SPVP_AFTER, "eliminate-dead-varyings merge-varyings",
                                 "That pass leaves gaps between locations."})},
};

SPVP_PLUGIN(.name = "interface", .version = "1.0", .passes = SPVP_ARRAY(passes));
