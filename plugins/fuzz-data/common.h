// What the families of transformations share.
#ifndef PLUGINS_FUZZ_DATA_COMMON_H
#define PLUGINS_FUZZ_DATA_COMMON_H

#include "plugins/fuzz-data/kinds.h"

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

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

// Whether an instruction may be spelt another way: no decoration ties it to its opcode, and no
// operand can change under the new instructions.
bool is_rewritable(spvp_module* m, spvp_inst inst);

bool is_among(uint32_t opcode, spvp_span opcodes);

// The constant with these bits in every lane.
spvp_inst splat(spvp_module* m, spvp_type type, uint64_t bits);

spvp_inst extract(spvp_module* m, spvp_cursor at, spvp_inst composite, uint32_t index);

// Makes a new value irrelevant if an operand is, and says whether it did.
bool inherit_irrelevance(spvp_module* m, spvp_inst inst);

spvp_inst random_site(spvp_module* m);

// Why new code that uses these values, of which any may be 0, cannot go before `inst`; or NULL.
const char* check_site(spvp_module* m, spvp_inst inst, spvp_span values);

// One of the values that pass the test and have the type, unless that is 0. Near ones are likelier,
// so that transformations build on each other.
spvp_inst pick_from(spvp_module* m, const spvp_list* values, value_test test, spvp_type type);

spvp_inst pick_value(spvp_module* m, spvp_inst before, value_test test, spvp_type type);
bool place(spvp_module* m, spvp_inst* value, spvp_inst* before, value_test test);
spvp_inst target_of(const void* instance);
bool propose_target(spvp_module* m, target* chosen, precondition check);

#define NOT_REWRITABLE \
  "the instruction is decorated, or an operand is irrelevant or of an unsuitable type"

// Defines propose_KIND, which takes any instruction that check_KIND accepts.
#define PROPOSE_ANY_TARGET(kind)                        \
  bool propose_##kind(spvp_module* m, void* instance) { \
    return propose_target(m, instance, check_##kind);   \
  }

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

enum { LESS = 1, EQUAL = 2, GREATER = 4 };
typedef enum domain { INTEGERS, SIGNED, UNSIGNED, ORDERED, UNORDERED } domain;

typedef struct comparison {
  SpvOp opcode;
  domain over;
  uint32_t holds;  // the outcomes for which it is true
} comparison;

const comparison* find_comparison(uint32_t opcode);
bool is_number_constant(spvp_module* m, spvp_inst value);

// composites.c

uint32_t size_of(const spvp_module* m, spvp_inst composite);

// uniforms.c

bool is_uniform_buffer(const spvp_module* m, spvp_inst variable);

// pointers.c

SpvStorageClass storage_of(const spvp_module* m, spvp_inst pointer);
bool is_own_memory(const spvp_module* m, spvp_inst pointer);
bool points_to_irrelevant(spvp_module* m, spvp_inst pointer);

// Whether a function can use a pointer with no new demand on the stages that reach it.
bool may_mention(spvp_module* m, spvp_inst pointer, spvp_function function);

// Reading anything else could race, or touch a descriptor or a vertex that is not there. Under
// the Vulkan memory model some built-ins need volatile loads.
bool is_safe_to_read(spvp_module* m, spvp_inst pointer);

spvp_inst new_variable(spvp_module* m, spvp_function function, spvp_type type);

#endif
