// What the families of transformations share.
#ifndef PLUGINS_FUZZ_DATA_COMMON_H
#define PLUGINS_FUZZ_DATA_COMMON_H

#include "plugins/fuzz-data/kinds.h"

// values.c

typedef bool (*value_test)(spvp_module* m, spvp_inst value);

// Booleans, 32- and 64-bit numbers and small composites of them, with no layout or other
// decoration. Any module may compute with these and keep them in variables.
bool is_plain_type(const spvp_module* m, spvp_type type);

bool is_irrelevant(spvp_module* m, spvp_inst value);

// A built-in constant is left out because only some stages may use it.
bool is_plain(spvp_module* m, spvp_inst value);

// Only these get synonyms: a later transformation may change an irrelevant value's uses.
bool is_relevant(spvp_module* m, spvp_inst value);

bool is_scalar(spvp_module* m, spvp_inst value);
bool is_int32(spvp_module* m, spvp_inst value);
bool are_synonyms(spvp_module* m, spvp_inst a, spvp_inst b);

// Why an instruction may not be spelt another way, or NULL. A decoration may tie it to its opcode,
// and an irrelevant operand may later change in some of the new instructions and not in others.
const char* check_rewritable(spvp_module* m, spvp_inst inst);

bool is_among(uint32_t opcode, spvp_span opcodes);

// Makes a new value irrelevant if an operand is, and says whether it did.
bool inherit_irrelevance(spvp_module* m, spvp_inst inst);

spvp_inst random_site(spvp_module* m);

// Why new code that uses these values, of which any may be 0, cannot go before `inst`; or NULL.
const char* check_site(spvp_module* m, spvp_inst inst, spvp_span values);

// One of the values that pass the test and have the type, unless that is 0. Near ones are likelier,
// so that transformations build on each other.
spvp_inst pick_from(spvp_module* m, const spvp_list* values, value_test test, spvp_type type);

spvp_inst pick_value(spvp_module* m, spvp_inst before, value_test test, spvp_type type);

// Picks a place for new code, and a value that is available there.
bool place(spvp_module* m, spvp_inst* value, spvp_inst* before, value_test test);

// Picks any instruction for which `check` finds no fault.
bool pick_inst(spvp_module* m, spvp_inst* chosen, const char* (*check)(spvp_module*, spvp_inst));

// uses.c

spvp_inst used_value(const spvp_module* m, spvp_operand_use use);
bool is_replaceable(spvp_module* m, spvp_operand_use use);

// The instruction before which the value for a use has to be ready.
spvp_inst needed_before(const spvp_module* m, spvp_operand_use use);

// Picks a replaceable use of a value that passes the test and, unless `like` is 0, equals it.
bool pick_use(spvp_module* m, spvp_operand_use* use, value_test test, spvp_inst like);

bool has_synonym(spvp_module* m, spvp_inst value);

// One of the value's other synonyms that is available there, or 0.
spvp_inst pick_synonym(spvp_module* m, spvp_inst value, spvp_inst before);

#define NOT_REPLACEABLE "that operand cannot take a value that is computed there"

// comparisons.c

// Whether a comparison is of floats rather than integers.
bool compares_floats(const spvp_module* m, spvp_inst inst);
bool is_number_constant(spvp_module* m, spvp_inst value);

// composites.c

uint32_t size_of(const spvp_module* m, spvp_inst composite);

// uniforms.c

bool is_uniform_buffer(const spvp_module* m, spvp_inst variable);

// pointers.c

bool is_own_memory(const spvp_module* m, spvp_inst pointer);
bool points_to_irrelevant(spvp_module* m, spvp_inst pointer);

// Whether a function can use a pointer with no new demand on the stages that reach it.
bool may_mention(spvp_module* m, spvp_inst pointer, spvp_function function);

// Reading anything else could race, or touch a descriptor or a vertex that is not there. Under
// the Vulkan memory model some built-ins need volatile loads.
bool is_safe_to_read(spvp_module* m, spvp_inst pointer);

spvp_inst new_variable(spvp_module* m, spvp_function function, spvp_type type);

#endif
