// What the families of control-flow transformations share.
#ifndef PLUGINS_FUZZ_FLOW_COMMON_H
#define PLUGINS_FUZZ_FLOW_COMMON_H

#include <spvpass/spvpass.h>

#include "plugins/fuzz-flow/kinds.h"

// Well below the limits on parameters and struct members.
enum { MOST_PARAMETERS = 64 };

// Choosing

spvp_function random_function(spvp_module* m);
spvp_inst random_dead_site(spvp_module* m);
spvp_span random_permutation(spvp_module* m, uint32_t count);
bool is_permutation(spvp_module* m, spvp_span numbers, uint32_t count);

// Values

// Whether its values may be null, merged, selected, passed and kept in private memory.
bool is_plain_type(const spvp_module* m, spvp_type type);
// The same of a value, whose decorations may also keep it out of a phi.
bool is_plain_value(const spvp_module* m, spvp_inst value);
// Whether it depends on its operands alone. Some such instructions are undefined for some operands,
// so a transformation is proposed only where spvp_may_speculate also holds. A record that was
// stored with one of them still has to replay.
bool is_pure(const spvp_module* m, spvp_inst inst);
bool is_plain_local_pointer(const spvp_module* m, spvp_type type);
// Whether no decoration would be missed on a value that took its place.
bool is_undecorated(const spvp_module* m, spvp_inst value);
// The nearest local value of a plain type before `site`, or else zero. For code that never runs.
spvp_inst placeholder_before(spvp_module* m, spvp_type type, spvp_inst site);
void append_operands(spvp_module* m, spvp_inst inst, spvp_span more);

// Blocks

bool is_reachable_block(spvp_module* m, spvp_inst block);
// Whether the rules of structured control flow apply to every block of the function.
bool is_fully_structured(spvp_module* m, spvp_function function);
const char* why_not_split(spvp_module* m, spvp_inst site);
// Gives `block` the facts of `from`, and returns it. The next two do that for their new blocks.
spvp_block inherit_facts(spvp_module* m, spvp_block from, spvp_block block);
spvp_block split_before(spvp_module* m, spvp_inst site);
spvp_block new_block_after(spvp_module* m, spvp_block block);
// A conditional branch that always goes to `taken`, because its condition is `guard`.
void end_with_guard(spvp_module* m, spvp_block block, bool guard, spvp_block taken,
                    spvp_block never);

// Functions

// The set of the function and those that call it, directly or not.
const spvp_map* callers_of(spvp_module* m, spvp_function function);

#endif
