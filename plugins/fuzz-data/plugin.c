// The fuzz transformations of values and memory: their names and records.
#include "plugins/fuzz-data/kinds.h"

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
static const spvp_field widening_fields[] = {FIELD(target, instruction, INST),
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
static const spvp_field new_mask_fields[] = {FIELD(target, instruction, INST),
                                             FIELD(new_mask, mask, NUMBER)};

#define INSTANCE(type) .size = sizeof(type), .fields = SPVP_ARRAY(type##_fields)
#define STEPS(kind) .propose = propose_##kind, .check = check_##kind, .apply = apply_##kind

static const spvp_transformation kinds[] = {
    {"replace-boolean-constant-with-constant-binary",
     "Replaces a use of true or false by a comparison of two constants.", INSTANCE(constant_binary),
     STEPS(constant_binary)},
    {"replace-constant-with-uniform",
     "Replaces a use of a constant by a load of a uniform that is stated to equal it.",
     INSTANCE(uniform_use), STEPS(uniform), .options = SPVP_ARRAY(uniform_options)},
    {"replace-id-with-synonym", "Replaces a use of a value by one that is known to equal it.",
     INSTANCE(substitution), propose_use_synonym, check_use_synonym, .apply = substitute},
    {"replace-irrelevant-id", "Replaces a use of an irrelevant value by any other of its type.",
     INSTANCE(substitution), propose_use_anything, check_use_anything, .apply = substitute},

    {"add-local-variable", "Adds a local variable whose contents are irrelevant.",
     INSTANCE(new_local), STEPS(local)},
    {"add-global-variable", "Adds a private variable whose contents are irrelevant.",
     INSTANCE(new_global), STEPS(global)},
    {"access-chain", "Adds an access chain, bringing run-time indices in bounds.",
     INSTANCE(new_chain), STEPS(chain)},
    {"toggle-access-chain-instruction", "Switches between OpAccessChain and OpInBoundsAccessChain.",
     INSTANCE(target), STEPS(toggle)},
    {"load", "Adds a load from memory that is safe to read.", INSTANCE(reading), propose_reading,
     check_reading, .apply = apply_load},
    {"store", "Adds a store to irrelevant memory, or in a dead block.", INSTANCE(writing),
     STEPS(store)},
    {"add-copy-memory", "Copies memory into a new, irrelevant variable.", INSTANCE(reading),
     propose_reading, check_reading, .apply = apply_copy_memory},
    {"replace-copy-memory-with-load-store", "Replaces OpCopyMemory by a load and a store.",
     INSTANCE(target), STEPS(split_copy)},
    {"replace-load-store-with-copy-memory", "Replaces a load and its store by OpCopyMemory.",
     INSTANCE(target), STEPS(join_copy)},
    {"push-id-through-variable", "Makes a synonym by storing a value and loading it again.",
     INSTANCE(placed), propose_original, check_placed, .apply = apply_push},
    {"replace-copy-object-with-store-load", "Replaces OpCopyObject by a store and a load.",
     INSTANCE(target), STEPS(spill_copy)},

    {"composite-construct", "Builds a composite from available values.", INSTANCE(construction),
     STEPS(construct)},
    {"composite-extract", "Extracts an element, as a synonym of what was put there.",
     INSTANCE(extraction), STEPS(extract)},
    {"composite-insert", "Inserts a value into a composite, or puts an element back.",
     INSTANCE(insertion), STEPS(insert)},
    {"vector-shuffle", "Shuffles two vectors; the identity makes a synonym.", INSTANCE(shuffle),
     STEPS(shuffle)},

    {"expand-vector-reduction", "Spells out OpAny or OpAll lane by lane.", INSTANCE(target),
     STEPS(reduction)},
    {"split-vector-operation", "Spells out an integer or logical vector operation lane by lane.",
     INSTANCE(target), STEPS(split)},
    {"replace-linear-algebra-instruction",
     "Spells out a scaling, outer product or transpose, or a dead dot product, in scalars.",
     INSTANCE(target), STEPS(algebra)},
    {"wrap-vector-synonym", "Makes a synonym by repeating a scalar operation in a vector.",
     INSTANCE(widening), STEPS(widen)},
    {"replace-add-sub-mul-with-carrying-extended",
     "Takes a sum, difference or product from its carrying or extended form.", INSTANCE(target),
     STEPS(carry)},
    {"swap-commutable-operands", "Swaps the operands of a symmetric operation or a comparison.",
     INSTANCE(target), STEPS(swap)},
    {"invert-comparison-operator", "Replaces a comparison by the negation of its opposite.",
     INSTANCE(target), STEPS(invert)},

    {"copy-object", "Makes a synonym by OpCopyObject.", INSTANCE(placed), propose_original,
     check_placed, .apply = apply_copy},
    {"add-synonym", "Makes a synonym by an identity, such as adding zero.", sizeof(operation),
     SPVP_ARRAY(identity_fields), STEPS(identity)},
    {"equation-instruction", "Makes a synonym by an operation and its inverse.", sizeof(operation),
     SPVP_ARRAY(equation_fields), STEPS(equation)},
    {"add-bitcast-synonym", "Makes a synonym by a bitcast to another type and back.",
     INSTANCE(placed), STEPS(bitcast)},
    {"add-select-synonym", "Makes a synonym by a select with a constant condition.",
     INSTANCE(choice), STEPS(select)},
    {"add-bit-instruction-synonym", "Makes a synonym by rebuilding an integer from its bits.",
     INSTANCE(slicing), STEPS(slices)},
    {"add-op-phi-synonym", "Makes a synonym by a phi of synonyms.", INSTANCE(new_phi), STEPS(phi)},
    {"add-loop-to-create-int-constant-synonym",
     "Makes a synonym of an integer constant by a loop that counts up to it.",
     INSTANCE(counting_loop), STEPS(loop)},

    {"set-memory-operands-mask", "Toggles Nontemporal on a memory access, or adds Volatile.",
     INSTANCE(new_mask), STEPS(mask)},
    {"add-no-contraction-decoration", "Adds NoContraction to integer or dead arithmetic.",
     INSTANCE(target), STEPS(no_contraction)},
    {"add-relaxed-decoration", "Adds RelaxedPrecision to a value in a dead block.",
     INSTANCE(target), STEPS(relaxed)},
};

SPVP_PLUGIN(.name = "fuzz-data", .version = "1.0", .transformations = SPVP_ARRAY(kinds));
