// The passes that take out of a module what its code does not need.
#include "plugins/strip/passes.h"

static spvp_status compact_ids(spvp_module* m) {
  spvp_renumber(m, NULL);
  return SPVP_OK;
}

// Reading has already given each target its own decorations.
static spvp_status flatten_decorations(spvp_module* m) {
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    if (spvp_opcode(m, inst) == SpvOpDecorationGroup && !spvp_is_used(m, inst))
      spvp_remove(m, inst);
  }
  return SPVP_OK;
}

static const spvp_option member_options[] = {
    {"blocks",
     "Also trims uniform and push-constant blocks, which changes what reflection reports.",
     SPVP_OPTION_BOOL, "true", 0, 0},
};

static const spvp_option entry_options[] = {
    {"name",
     "The name of the entry point. Without it, the one that the run is for is kept, if any.",
     SPVP_OPTION_STRING, "", 0, 0},
    {"stage", "Its stage, where several have that name.", SPVP_OPTION_ENUM, ENTRY_STAGES, 0, 0},
};

static const spvp_pass passes[] = {
    {.name = "strip-debug",
     .summary = "Removes names, sources, lines and the debug instruction sets.",
     .flags = SPVP_PASS_REORDERABLE,
     .run = strip_debug,
     .provides = "no-debug-info",
     .preferences = SPVP_PREFER({SPVP_BEFORE, "eliminate-dead-const",
                                 "It leaves the constants that only debug information used."})},
    {.name = "strip-nonsemantic",
     .summary = "Removes the NonSemantic instruction sets and HLSL's reflection decorations.",
     .flags = SPVP_PASS_REORDERABLE,
     .run = strip_non_semantic,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_BEFORE, "eliminate-dead-const",
                                 "It leaves the constants that only those instructions used."})},
    {.name = "compact-ids",
     .summary = "Renumbers the ids from 1, without gaps.",
     .flags = SPVP_PASS_REORDERABLE,
     .run = compact_ids,
     .preferences = SPVP_PREFER({SPVP_AFTER_OPTIMIZING, NULL,
                                 "Each pass that removes something leaves gaps among the ids."})},
    {.name = "canonicalize-ids",
     .summary = "Derives the ids from names and content, so that modules compress well together.",
     .flags = SPVP_PASS_REORDERABLE,
     .run = canonicalize_ids,
     .preferences = SPVP_PREFER(
         {SPVP_AFTER_OPTIMIZING, NULL, "What a later pass adds gets an arbitrary id."})},
    {.name = "flatten-decorations",
     .summary = "Replaces decoration groups by a decoration for each target.",
     .flags = SPVP_PASS_REORDERABLE,
     .run = flatten_decorations,
     .preferences = SPVP_PREFER({SPVP_BEFORE, "remove-duplicates",
                                 "Groups can give a target the same decoration twice."})},
    {.name = "remove-unused-interface-variables",
     .summary = "Takes the variables that an entry point does not use off its interface.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = trim_interfaces,
     .preferences = SPVP_PREFER({SPVP_AFTER, "eliminate-dead-code-aggressive",
                                 "It keeps a variable that only dead code uses."})},
    {.name = "remove-duplicates",
     .summary = "Keeps one of each capability, extension, import, decoration and undecorated type.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = remove_duplicates,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "eliminate-dead-members", "Structs that lose members can become equal."})},
    {.name = "eliminate-dead-members",
     .summary = "Removes unread members from uniform blocks, push constants and private structs.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = eliminate_dead_members,
     .options = SPVP_ARRAY(member_options),
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_BEFORE, "eliminate-dead-code-aggressive",
                                 "It leaves the code that built those members."})},
    {.name = "keep-entry-point",
     .summary = "Removes all entry points but one, with the functions that only they reach.",
     .run = keep_entry_point,
     .options = SPVP_ARRAY(entry_options),
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_BEFORE, "eliminate-dead-code-aggressive",
                                 "It leaves the variables and types of the other entry points."})},
};

SPVP_PLUGIN(.name = "strip", .version = "1.0", .passes = SPVP_ARRAY(passes));
