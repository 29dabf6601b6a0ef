// The SDK's questions that need only the module's arrays. Every module can answer these, also one
// that no plugin runs on, such as a fuzz donor or a module that is only validated.
#ifndef CORE_HOST_IR_QUERIES_H
#define CORE_HOST_IR_QUERIES_H

#include "core/host/grammar/traits.h"
#include "core/host/ir/flow_queries.h"

// Unreachable code may derive a pointer from itself, so walks along derivations end here.
enum { IR_LONGEST_DERIVATION = 256 };

// Whether the opcode of `target` allows the decoration. Only the decorations that describe an
// operation are judged. One that describes memory, such as Volatile, must never be dropped unseen.
bool ir_may_be_decorated(const spvp_module* m, spvp_inst target, SpvDecoration kind);
// These may have an FPRoundingMode under the RoundedDivideSqrtINTEL capability.
bool ir_is_division_or_root(const spvp_module* m, spvp_inst inst);

spvp_opcode_class ir_class_of(const spvp_module* m, spvp_inst inst);
bool ir_has_capability(const spvp_module* m, SpvCapability capability);
bool ir_is_structured(const spvp_module* m);
bool ir_is_non_semantic_set(const spvp_module* m, spvp_inst set);
uint32_t ir_element_count(const spvp_module* m, spvp_type type);
uint32_t ir_fraction_width(const spvp_module* m, spvp_type type);
bool ir_all_parts(const spvp_module* m, spvp_type type,
                  bool (*accepts)(const spvp_module* m, spvp_type part));
bool ir_is_physical_pointer(const spvp_module* m, spvp_type type);
bool ir_may_merge(const spvp_module* m, spvp_type type);
bool ir_is_for_storage_only(const spvp_module* m, spvp_type type);
spvp_inst ir_base_pointer(const spvp_module* m, spvp_inst pointer);
bool ir_turns_on_sample_shading(const spvp_module* m, spvp_inst input);
bool ir_is_named_by_location(const spvp_module* m, spvp_inst variable);
bool ir_may_remove(const spvp_module* m, spvp_inst inst);
bool ir_lane_bits(const spvp_module* m, spvp_inst constant, uint32_t lane, uint64_t* bits);
bool ir_splat_bits(const spvp_module* m, spvp_inst constant, uint64_t* bits);
bool ir_lane_real(const spvp_module* m, spvp_inst constant, uint32_t lane, double* value);
uint64_t ir_hash_words(uint64_t seed, spvp_span words);
uint64_t ir_hash_inst(const spvp_module* m, spvp_inst inst);

// The entries that every function table has.
#define IR_READING_ENTRIES                                                                         \
  .inverse_opcode = traits_inverse_opcode, .swapped_opcode = traits_swapped_opcode,                \
  .class_of = ir_class_of, .has_capability = ir_has_capability, .is_structured = ir_is_structured, \
  .is_non_semantic_set = ir_is_non_semantic_set, .element_count = ir_element_count,                \
  .fraction_width = ir_fraction_width, .is_physical_pointer = ir_is_physical_pointer,              \
  .may_merge = ir_may_merge, .is_for_storage_only = ir_is_for_storage_only,                        \
  .base_pointer = ir_base_pointer, .turns_on_sample_shading = ir_turns_on_sample_shading,          \
  .is_named_by_location = ir_is_named_by_location, .may_remove = ir_may_remove,                    \
  .lane_bits = ir_lane_bits, .splat_bits = ir_splat_bits, .lane_real = ir_lane_real,               \
  .hash_words = ir_hash_words, .hash_inst = ir_hash_inst, .all_parts = ir_all_parts,               \
  IR_FLOW_ENTRIES

// The table of a module until a plugin runs on it. It has no entry that edits, and it gives the
// cautious answer to each question that needs an analysis.
extern const spvp_host ir_reading_host;

#endif
