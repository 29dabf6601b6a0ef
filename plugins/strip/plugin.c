// The passes that take out of a module what its code does not need.
#include "plugins/strip/passes.h"

static spvp_status compact_ids(spvp_module* m) {
  spvp_renumber(m, NULL);
  return SPVP_OK;
}

static const spvp_pass passes[] = {
    {.name = "strip-debug",
     .summary = "Removes names, sources, lines and the debug instruction sets.",
     .run = strip_debug},
    {.name = "strip-nonsemantic",
     .summary = "Removes the NonSemantic instruction sets and HLSL's reflection decorations.",
     .run = strip_non_semantic},
    {.name = "compact-ids",
     .summary = "Renumbers the ids from 1, without gaps.",
     .run = compact_ids},
    {.name = "remove-unused-interface-variables",
     .summary = "Takes the variables that an entry point does not use off its interface.",
     .flags = SPVP_PASS_OPTIMISES,
     .run = trim_interfaces},
    {.name = "remove-duplicates",
     .summary = "Keeps one of each capability, extension, import, decoration and undecorated type.",
     .flags = SPVP_PASS_OPTIMISES,
     .run = remove_duplicates},
    {.name = "eliminate-dead-members",
     .summary = "Removes unread members from uniform blocks, push constants and private structs.",
     .flags = SPVP_PASS_OPTIMISES,
     .run = eliminate_dead_members},
};

SPVP_PLUGIN(.name = "strip", .version = "1.0", .passes = SPVP_ARRAY(passes));
