// The fuzz transformations of values and memory: how their instances are recorded.
#include "plugins/fuzz-data/common.h"

#define FIELD(instance, member, kind) \
  SPVP_FIELD(#member, instance, member, .type = SPVP_FIELD_##kind)
#define OPTIONAL_FIELD(instance, member, kind) \
  SPVP_FIELD(#member, instance, member, .type = SPVP_FIELD_##kind, .optional = true)

static const spvp_field placed_fields[] = {FIELD(placed, value, ID), FIELD(placed, before, INST)};
static const spvp_field target_fields[] = {FIELD(target, instruction, INST)};
static const spvp_field substitution_fields[] = {FIELD(substitution, use, USE),
                                                 FIELD(substitution, replacement, ID)};
static const spvp_field constant_binary_fields[] = {
    FIELD(constant_binary, use, USE),
    FIELD(constant_binary, lhs, ID),
    FIELD(constant_binary, rhs, ID),
    FIELD(constant_binary, opcode, OPCODE),
    SPVP_FIELD("fresh-id", constant_binary, fresh_id, .type = SPVP_FIELD_FRESH_ID),
};
static const spvp_field construction_fields[] = {FIELD(construction, type, ID),
                                                 FIELD(construction, elements, IDS),
                                                 FIELD(construction, before, INST)};
static const spvp_field extraction_fields[] = {FIELD(extraction, composite, ID),
                                               FIELD(extraction, index, NUMBER),
                                               FIELD(extraction, before, INST)};
static const spvp_field insertion_fields[] = {
    FIELD(extraction, composite, ID), FIELD(extraction, index, NUMBER),
    OPTIONAL_FIELD(insertion, object, ID), FIELD(extraction, before, INST)};
static const spvp_field shuffle_fields[] = {FIELD(shuffle, first, ID), FIELD(shuffle, second, ID),
                                            FIELD(shuffle, components, NUMBERS),
                                            FIELD(shuffle, before, INST)};
static const spvp_field uniform_use_fields[] = {
    FIELD(uniform_use, use, USE),        FIELD(uniform_use, set, NUMBER),
    FIELD(uniform_use, binding, NUMBER), FIELD(uniform_use, indices, NUMBERS),
    FIELD(uniform_use, words, NUMBERS),
};
static const spvp_option uniform_options[] = {{
    .name = "uniforms",
    .summary = "What uniform buffers hold at run time: set:binding:index.index=value, with spaces "
               "between statements.",
    .type = SPVP_OPTION_STRING,
    .default_value = "",
}};
static const spvp_field new_local_fields[] = {FIELD(new_local, type, ID),
                                              FIELD(new_local, function, ID)};
static const spvp_field new_global_fields[] = {FIELD(new_global, type, ID)};
static const spvp_field new_chain_fields[] = {
    FIELD(new_chain, pointer, ID), FIELD(new_chain, indices, IDS), FIELD(new_chain, before, INST)};
static const spvp_field reading_fields[] = {FIELD(reading, pointer, ID),
                                            FIELD(reading, before, INST)};
static const spvp_field writing_fields[] = {FIELD(writing, pointer, ID), FIELD(writing, value, ID),
                                            FIELD(writing, before, INST)};
static const spvp_field widening_fields[] = {FIELD(widening, instruction, INST),
                                             FIELD(widening, lanes, NUMBER),
                                             FIELD(widening, lane, NUMBER)};
static const spvp_field identity_fields[] = {
    FIELD(operation, value, ID), FIELD(operation, opcode, OPCODE), FIELD(operation, before, INST)};
static const spvp_field equation_fields[] = {
    FIELD(operation, value, ID), FIELD(operation, opcode, OPCODE),
    OPTIONAL_FIELD(operation, other, ID), FIELD(operation, before, INST)};
static const spvp_field choice_fields[] = {FIELD(choice, value, ID), FIELD(choice, other, ID),
                                           FIELD(choice, condition, NUMBER),
                                           FIELD(choice, before, INST)};
static const spvp_field slicing_fields[] = {FIELD(slicing, value, ID), FIELD(slicing, bits, NUMBER),
                                            FIELD(slicing, before, INST)};
static const spvp_field new_phi_fields[] = {FIELD(new_phi, block, ID), FIELD(new_phi, value, ID),
                                            OPTIONAL_FIELD(new_phi, synonyms, ID_MAP)};
static const spvp_field counting_loop_fields[] = {
    FIELD(counting_loop, constant, ID), FIELD(counting_loop, step, NUMBER),
    FIELD(counting_loop, trips, NUMBER), FIELD(counting_loop, block, ID)};
static const spvp_field new_mask_fields[] = {FIELD(new_mask, instruction, INST),
                                             FIELD(new_mask, mask, NUMBER)};

// The host passes an instance without its type, so each kind gets three functions that restore it.
// clang-format off
#define VARIANT(kind, model, instance, ...)                                                     \
  static bool kind##_propose(spvp_module* m, void* t) { return propose_##model(m, t); }         \
  static const char* kind##_check(spvp_module* m, const void* t) { return check_##model(m, t); } \
  static void kind##_apply(spvp_module* m, const void* t) { apply_##kind(m, t); }
#define REWRITE(kind, ...)                                                                           \
  static bool kind##_propose(spvp_module* m, void* t) { return pick_inst(m, t, check_##kind); }      \
  static const char* kind##_check(spvp_module* m, const void* t) { return check_##kind(m, INST(t)); } \
  static void kind##_apply(spvp_module* m, const void* t) { apply_##kind(m, INST(t)); }
// clang-format on
#define INST(t) ((const target*)(t))->instruction
#include "plugins/fuzz-data/kinds.inc"

#define VARIANT(kind, model, instance, ...) \
  {__VA_ARGS__,                             \
   .size = sizeof(instance),                \
   .fields = SPVP_ARRAY(instance##_fields), \
   .propose = kind##_propose,               \
   .check = kind##_check,                   \
   .apply = kind##_apply},
#define REWRITE(kind, ...) KIND(kind, target, __VA_ARGS__)
static const spvp_transformation kinds[] = {
#include "plugins/fuzz-data/kinds.inc"
};

SPVP_PLUGIN(.name = "fuzz-data", .version = "1.0", .transformations = SPVP_ARRAY(kinds));
