// The instances of the transformations, with their fields in the order of a record. kinds.h makes a
// struct of each, and plugin.c describes that struct to the host. A file that includes this one
// defines INSTANCE, PART_OF and NAMED_FIELD first.
#define FIELD(instance, member, kind) NAMED_FIELD(#member, instance, member, kind, false)
#define OPTIONAL_FIELD(instance, member, kind) NAMED_FIELD(#member, instance, member, kind, true)

// For a kind that does something with one value at one place.
INSTANCE(placed, FIELD(placed, value, ID) FIELD(placed, before, INST))
// For a kind that changes one instruction.
INSTANCE(target, FIELD(target, instruction, INST))
INSTANCE(substitution, FIELD(substitution, use, USE) FIELD(substitution, replacement, ID))
INSTANCE(constant_binary, FIELD(constant_binary, use, USE) FIELD(constant_binary, lhs, ID)
         FIELD(constant_binary, rhs, ID) FIELD(constant_binary, opcode, OPCODE)
         NAMED_FIELD("fresh-id", constant_binary, fresh_id, FRESH_ID, false))
INSTANCE(construction, FIELD(construction, type, ID) FIELD(construction, elements, IDS)
         FIELD(construction, before, INST))
// Without an object, the element that is there is taken out and put back.
INSTANCE(insertion, FIELD(insertion, composite, ID) FIELD(insertion, index, NUMBER)
         OPTIONAL_FIELD(insertion, object, ID) FIELD(insertion, before, INST))
INSTANCE(shuffle, FIELD(shuffle, first, ID) FIELD(shuffle, second, ID)
         FIELD(shuffle, components, NUMBERS) FIELD(shuffle, before, INST))
// It carries the stated value, as the words of a constant, so that a replay needs no option.
INSTANCE(uniform_use, FIELD(uniform_use, use, USE) FIELD(uniform_use, set, NUMBER)
         FIELD(uniform_use, binding, NUMBER) FIELD(uniform_use, indices, NUMBERS)
         FIELD(uniform_use, words, NUMBERS))
INSTANCE(new_local, FIELD(new_local, type, ID) FIELD(new_local, function, ID))
INSTANCE(new_global, FIELD(new_global, type, ID))
INSTANCE(new_chain, FIELD(new_chain, pointer, ID) FIELD(new_chain, indices, IDS)
         FIELD(new_chain, before, INST))
INSTANCE(reading, FIELD(reading, pointer, ID) FIELD(reading, before, INST))
INSTANCE(writing, FIELD(writing, pointer, ID) FIELD(writing, value, ID)
         FIELD(writing, before, INST))
INSTANCE(widening, FIELD(widening, instruction, INST) FIELD(widening, lanes, NUMBER)
         FIELD(widening, lane, NUMBER))
INSTANCE(equation, FIELD(equation, value, ID) FIELD(equation, opcode, OPCODE)
         OPTIONAL_FIELD(equation, other, ID) FIELD(equation, before, INST))
INSTANCE(choice, FIELD(choice, value, ID) FIELD(choice, other, ID) FIELD(choice, condition, NUMBER)
         FIELD(choice, before, INST))
// `bits` is the width of each slice.
INSTANCE(slicing, FIELD(slicing, value, ID) FIELD(slicing, bits, NUMBER)
         FIELD(slicing, before, INST))
// `synonyms` is by predecessor. One that is left out gives the value itself.
INSTANCE(new_phi, FIELD(new_phi, block, ID) FIELD(new_phi, value, ID)
         OPTIONAL_FIELD(new_phi, synonyms, ID_MAP))
// The loop comes before the code of the block.
INSTANCE(counting_loop, FIELD(counting_loop, constant, ID) FIELD(counting_loop, step, NUMBER)
         FIELD(counting_loop, trips, NUMBER) FIELD(counting_loop, block, ID))
INSTANCE(new_mask, FIELD(new_mask, instruction, INST) FIELD(new_mask, mask, NUMBER))

// Each of these has the struct of another instance, and leaves its optional field 0.
PART_OF(insertion, extraction, FIELD(extraction, composite, ID) FIELD(extraction, index, NUMBER)
        FIELD(extraction, before, INST))
PART_OF(equation, identity, FIELD(identity, value, ID) FIELD(identity, opcode, OPCODE)
        FIELD(identity, before, INST))

#undef INSTANCE
#undef PART_OF
#undef NAMED_FIELD
