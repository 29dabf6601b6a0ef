// The table through which a plugin calls the host. It only ever grows, at its end. Plugins use the
// inline wrappers in the other headers, which document each entry.
#ifndef SPVPASS_HOST_H
#define SPVPASS_HOST_H

#include <spvpass/module.h>
#include <spvpass/severity.h>

// A place for new instructions: in `parent`, before `before` (at the end if that is 0), with the
// source line and debug scope of `origin`. Several emitted at one cursor stay in order.
typedef struct spvp_cursor {
  spvp_inst parent, before, origin;
} spvp_cursor;

typedef enum spvp_analysis {
  SPVP_ANALYSIS_CFG,
  SPVP_ANALYSIS_DOMINATORS,
  SPVP_ANALYSIS_CONSTRUCTS,
  SPVP_ANALYSIS_LOOPS,
  SPVP_ANALYSIS_CALL_GRAPH,
  SPVP_ANALYSIS_POST_DOMINATORS,
  SPVP_ANALYSIS_LIVENESS,
} spvp_analysis;

// What can change the memory behind a pointer.
typedef enum spvp_stability {
  SPVP_READ_ONLY,  // nothing, while the shader runs
  SPVP_ORDINARY,   // this invocation's writes, and instructions with SPVP_EFFECTS
  SPVP_UNSTABLE,   // anything at any time: it is volatile or coherent
} spvp_stability;

struct spvp_builder;
struct spvp_call_graph;
struct spvp_constructs;
struct spvp_layout;
struct spvp_float_range;
struct spvp_induction;
struct spvp_int_range;
struct spvp_list;
struct spvp_map;
struct spvp_member_layout;
struct spvp_shortcut;
struct spvp_simulator;
struct spvp_member_order;
struct spvp_small_map;
struct spvp_tree;
struct spvp_trip;
struct spvp_place;
struct spvp_target;
struct spvp_rule_request;
struct spvp_rule_set;
struct spvp_value;
struct spvp_writes;

// Some of the classes into which SPIR-V's specification sorts the instructions.
typedef enum spvp_opcode_class {
  SPVP_CLASS_OTHER,
  SPVP_CLASS_MEMORY,
  SPVP_CLASS_ATOMIC,
  SPVP_CLASS_IMAGE,
  SPVP_CLASS_COMPOSITE,
  SPVP_CLASS_CONTROL_FLOW,
} spvp_opcode_class;

typedef struct spvp_host {
  // plugin.h
  void (*report)(spvp_module* m, spvp_severity severity, spvp_inst about, const char* message);
  const struct spvp_value* (*option)(spvp_module* m, const char* name);
  uint32_t (*settings)(spvp_module* m);
  // containers.h
  void* (*alloc)(spvp_module* m, size_t count, size_t size);
  bool (*grow_list)(spvp_module* m, struct spvp_list* list);
  struct spvp_map* (*new_map)(spvp_module* m);
  bool (*grow_map)(spvp_module* m, struct spvp_map* map, spvp_inst key);
  // edit.h
  spvp_inst (*emit)(spvp_module* m, spvp_cursor at, SpvOp opcode, spvp_type type, spvp_span words);
  spvp_inst (*intern)(spvp_module* m, SpvOp opcode, spvp_type type, spvp_span words);
  void (*rewrite)(spvp_module* m, spvp_inst inst, SpvOp opcode, spvp_type type, spvp_span words);
  void (*set_operand)(spvp_module* m, spvp_inst inst, uint32_t index, uint32_t word);
  void (*redirect_uses)(spvp_module* m, spvp_inst from, spvp_inst to);
  bool (*replace)(spvp_module* m, spvp_inst inst, spvp_inst value);
  void (*remove)(spvp_module* m, spvp_inst inst);
  void (*move)(spvp_module* m, spvp_inst inst, spvp_cursor to);
  void (*move_tail)(spvp_module* m, spvp_inst first, spvp_cursor to);
  void (*clone)(spvp_module* m, spvp_span insts, spvp_cursor at, struct spvp_map* copies,
                spvp_inst inlined_call);
  uint32_t (*savepoint)(spvp_module* m);
  void (*roll_back)(spvp_module* m, uint32_t savepoint);
  void (*renumber)(spvp_module* m, const struct spvp_map* wishes);
  void (*describe_value)(spvp_module* m, spvp_inst variable, spvp_inst value, spvp_cursor at);
  void (*describe_part)(spvp_module* m, spvp_inst variable, uint32_t index, spvp_inst part);
  void (*describe_inlining)(spvp_module* m, spvp_inst call, struct spvp_map* scratch);
  // analysis.h
  const void* (*analysis)(spvp_module* m, spvp_analysis which, spvp_function function);
  bool (*precedes)(spvp_module* m, spvp_inst a, spvp_inst b);
  // semantics.h
  bool (*is_preserved)(spvp_module* m, spvp_inst inst);
  bool (*same_value)(spvp_module* m, spvp_inst a, spvp_inst b);
  uint32_t (*fast_math)(spvp_module* m, spvp_inst inst);
  spvp_inst (*evaluate)(spvp_module* m, spvp_inst context, SpvOp opcode, spvp_type type,
                        spvp_span words);
  void (*list_enablers)(spvp_module* m, spvp_inst inst, struct spvp_list* capabilities,
                        struct spvp_list* extensions);
  // constants.h
  bool (*parse_number)(spvp_module* m, spvp_type type, const char* text, size_t length,
                       uint64_t* bits);
  // memory.h
  spvp_stability (*stability)(const spvp_module* m, spvp_inst pointer);
  bool (*may_alias)(spvp_module* m, spvp_inst a, spvp_inst b);
  // fuzz.h
  uint32_t (*random)(spvp_module* m, uint32_t bound);
  uint32_t (*fresh_id)(spvp_module* m);
  const spvp_module* (*donor)(spvp_module* m, uint32_t index);
  void (*bind_id)(spvp_module* m, spvp_inst inst, uint32_t fresh_id);
  void (*add_fact)(spvp_module* m, spvp_inst inst, uint32_t facts);
  uint32_t (*facts)(spvp_module* m, spvp_inst inst);
  void (*add_synonym)(spvp_module* m, spvp_inst a, spvp_inst b);
  spvp_inst (*next_synonym)(spvp_module* m, spvp_inst inst);
  void (*forget_facts)(spvp_module* m, spvp_inst inst);
  // semantics.h
  bool (*points_to_volatile)(const spvp_module* m, spvp_inst pointer);
  bool (*matters_unused)(const spvp_module* m, spvp_inst variable);
  // memory.h
  bool (*may_be_discarded)(const spvp_module* m, spvp_inst store);
  // semantics.h
  bool (*may_speculate)(const spvp_module* m, spvp_inst inst);
  bool (*may_be_poison)(const spvp_module* m, spvp_inst value);
  bool (*may_pass_phi)(const spvp_module* m, spvp_inst value);
  bool (*signs_agree)(const spvp_module* m, SpvOp opcode, spvp_type type, spvp_span words);
  // traits.h
  spvp_opcode_class (*class_of)(const spvp_module* m, spvp_inst inst);
  // layout.h
  void (*layout_of)(spvp_module* m, spvp_type type, uint32_t rule, struct spvp_layout* layout,
                    struct spvp_member_layout* members);
  const struct spvp_map* (*count_locations)(spvp_module* m);
  uint32_t (*location_components)(const spvp_module* m, spvp_type type);
  bool (*is_arrayed)(const spvp_module* m, spvp_inst variable);
  bool (*variable_has)(const spvp_module* m, spvp_inst variable, SpvDecoration kind);
  // trips.h
  struct spvp_simulator* (*new_simulator)(spvp_module* m);
  uint32_t (*count_trips)(spvp_module* m, struct spvp_simulator* simulator, spvp_block header,
                          uint32_t limit);
  void (*simulate_loop)(spvp_module* m, struct spvp_simulator* simulator,
                        const struct spvp_constructs* constructs, spvp_block header);
  void (*seek_trip)(spvp_module* m, struct spvp_simulator* simulator, bool is_first);
  void (*run_trip)(spvp_module* m, struct spvp_simulator* simulator, struct spvp_trip* trip);
  spvp_inst (*carried_constant)(spvp_module* m, const struct spvp_simulator* simulator,
                                spvp_inst phi);
  // Only the wrappers of SPVP_DEBUG call these. `call` names an SDK function, and `place` is the
  // file and line of the call. check_handle returns `inst`, or fails the pass and returns 0. The
  // other two tell the host of a number that the plugin has been given.
  spvp_inst (*check_handle)(const spvp_module* m, spvp_inst inst, const char* call,
                            const char* place);
  void (*note_literal)(const spvp_module* m, uint32_t literal, spvp_inst source, const char* call,
                       const char* place);
  void (*note_section)(const spvp_module* m, spvp_inst section);
  // traits.h
  SpvOp (*inverse_opcode)(SpvOp opcode);
  SpvOp (*swapped_opcode)(SpvOp opcode);
  // containers.h
  bool (*grow_vector)(spvp_module* m, void* items, uint32_t* capacity, size_t item_size);
  uint32_t (*small_get)(const struct spvp_small_map* map, uint64_t key);
  uint32_t* (*small_slot)(spvp_module* m, struct spvp_small_map* map, uint64_t key);
  uint64_t (*hash_words)(uint64_t seed, spvp_span words);
  // types.h
  uint32_t (*element_count)(const spvp_module* m, spvp_type type);
  uint32_t (*fraction_width)(const spvp_module* m, spvp_type type);
  // constants.h
  bool (*lane_bits)(const spvp_module* m, spvp_inst constant, uint32_t lane, uint64_t* bits);
  bool (*splat_bits)(const spvp_module* m, spvp_inst constant, uint64_t* bits);
  bool (*lane_real)(const spvp_module* m, spvp_inst constant, uint32_t lane, double* value);
  spvp_inst (*constant)(spvp_module* m, spvp_type type, uint64_t bits);
  spvp_inst (*real)(spvp_module* m, spvp_type type, double value);
  spvp_inst (*splat)(spvp_module* m, spvp_type type, spvp_inst scalar);
  spvp_inst (*zero)(spvp_module* m, spvp_type type);
  spvp_inst (*constant_element)(spvp_module* m, spvp_inst constant, uint32_t index);
  // semantics.h
  bool (*has_capability)(const spvp_module* m, SpvCapability capability);
  bool (*is_structured)(const spvp_module* m);
  bool (*is_non_semantic_set)(const spvp_module* m, spvp_inst set);
  bool (*is_physical_pointer)(const spvp_module* m, spvp_type type);
  bool (*may_merge)(const spvp_module* m, spvp_type type);
  bool (*is_for_storage_only)(const spvp_module* m, spvp_type type);
  spvp_inst (*base_pointer)(const spvp_module* m, spvp_inst pointer);
  bool (*turns_on_sample_shading)(const spvp_module* m, spvp_inst input);
  bool (*is_named_by_location)(const spvp_module* m, spvp_inst variable);
  bool (*may_remove)(const spvp_module* m, spvp_inst inst);
  uint64_t (*hash_inst)(const spvp_module* m, spvp_inst inst);
  // build.h
  spvp_inst (*emit_chain)(spvp_module* m, spvp_cursor at, spvp_inst base, spvp_span indices,
                          bool are_literals);
  spvp_inst (*emit_variable)(spvp_module* m, spvp_function function, spvp_type type,
                             spvp_inst initializer);
  spvp_inst (*duplicate)(spvp_module* m, spvp_inst inst, spvp_cursor at);
  void (*splice_operands)(spvp_module* m, spvp_inst inst, uint32_t first, uint32_t count,
                          spvp_span words);
  // declarations.h
  void (*add_capability)(spvp_module* m, SpvCapability capability);
  spvp_inst (*declare)(spvp_module* m, spvp_inst section, SpvOp opcode, const char* name);
  void (*name)(spvp_module* m, spvp_inst inst, const char* text, bool extends);
  // decorations.h
  void (*decorate)(spvp_module* m, spvp_inst target, uint32_t member, SpvDecoration kind,
                   spvp_span parameters);
  void (*inherit)(spvp_module* m, spvp_inst to, spvp_inst from, uint32_t flags);
  void (*copy_decorations)(spvp_module* m, spvp_inst to, spvp_inst from, uint32_t member);
  // control_flow.h
  spvp_block (*branch_target)(const spvp_module* m, spvp_inst branch, uint64_t bits);
  spvp_block (*plain_successor)(const spvp_module* m, spvp_block block);
  spvp_block (*sole_predecessor)(const spvp_module* m, spvp_block block);
  void (*list_predecessors)(spvp_module* m, spvp_block block, struct spvp_map* scratch,
                            struct spvp_list* sources);
  spvp_inst (*first_of_body)(const spvp_module* m, spvp_block block);
  spvp_inst (*trivial_phi_value)(const spvp_module* m, spvp_inst phi);
  void (*set_branch)(spvp_module* m, spvp_block block, spvp_block target);
  void (*swap_targets)(spvp_module* m, spvp_inst branch, spvp_inst condition);
  void (*rename_predecessor)(spvp_module* m, spvp_block from, spvp_block to);
  spvp_block (*split_block)(spvp_module* m, spvp_inst first);
  // splitting.h
  bool (*may_split)(const spvp_module* m, spvp_block block);
  void (*empty_loop_header)(spvp_module* m, spvp_block header);
  void (*rejoin_sampled_image)(spvp_module* m, spvp_inst sampled);
  bool (*join_blocks)(spvp_module* m, spvp_block block);
  spvp_block (*run_once)(spvp_module* m, spvp_cursor end, uint32_t kind, spvp_block first,
                         spvp_block merge);
  // edges.h
  uint32_t (*phi_support)(const spvp_module* m, spvp_inst value);
  spvp_inst (*add_phi)(spvp_module* m, spvp_cursor at, spvp_inst like, spvp_span edges);
  void (*add_edges)(spvp_module* m, spvp_span sources, spvp_block to,
                    const struct spvp_map* values);
  void (*remove_edge)(spvp_module* m, spvp_block from, spvp_block to);
  void (*redirect_edge)(spvp_module* m, spvp_block from, spvp_block old, spvp_block to);
  spvp_block (*split_edge)(spvp_module* m, spvp_block from, spvp_block to);
  spvp_block (*add_preheader)(spvp_module* m, const struct spvp_constructs* constructs,
                              spvp_block block, spvp_inst origin);
  bool (*keeps_dominance)(spvp_module* m, spvp_function function, const struct spvp_map* new_edges);
  bool (*repair_ssa)(spvp_module* m, const struct spvp_tree* dominators,
                     const struct spvp_shortcut* shortcut, struct spvp_map* scratch);
  bool (*may_select)(const spvp_module* m, spvp_type type);
  spvp_inst (*condition_for)(spvp_module* m, spvp_cursor at, spvp_type type, spvp_inst condition);
  // unreachable.h
  void (*mend_phis)(spvp_module* m, spvp_function function, struct spvp_map* scratch);
  bool (*remove_unreachable)(spvp_module* m, spvp_function function, struct spvp_map* live);
  // builder.h
  void (*pop_construct)(struct spvp_builder* b, SpvOp kind);
  spvp_inst (*merge_phi)(struct spvp_builder* b, spvp_inst like, spvp_span values);
  spvp_block (*push_construct)(struct spvp_builder* b, SpvOp kind, spvp_inst selector);
  void (*push_arm)(struct spvp_builder* b, SpvOp kind, const uint64_t* literal);
  spvp_inst (*loop_phi)(struct spvp_builder* b, spvp_inst initial);
  void (*break_loop)(struct spvp_builder* b, const spvp_inst* condition);
  // iteration.h
  uint32_t (*edit_count)(const spvp_module* m);
  // call_tree.h
  void (*mark_call_tree)(spvp_module* m, const struct spvp_call_graph* calls, spvp_function root,
                         struct spvp_map* reached);
  bool (*is_used_in)(const spvp_module* m, spvp_inst global, const struct spvp_map* functions);
  // functions.h
  bool (*is_internal_function)(const spvp_module* m, spvp_inst function);
  void (*update_function_type)(spvp_module* m, spvp_function function);
  void (*remove_parameter)(spvp_module* m, spvp_inst parameter);
  void (*hoist_variable)(spvp_module* m, spvp_inst variable, spvp_cursor top, spvp_cursor start);
  // writes.h
  void (*note_writes)(spvp_module* m, struct spvp_writes* writes, spvp_block block);
  bool (*may_change)(spvp_module* m, const struct spvp_writes* writes, spvp_inst pointer);
  // fuzz_sites.h
  spvp_block (*random_block)(spvp_module* m);
  spvp_inst (*random_inst)(spvp_module* m, bool (*wanted)(const spvp_module* m, spvp_inst inst),
                           SpvOp opcode);
  spvp_inst (*random_in)(spvp_module* m, spvp_inst parent,
                         bool (*wanted)(const spvp_module* m, spvp_inst inst));
  bool (*all_parts)(const spvp_module* m, spvp_type type,
                    bool (*accepts)(const spvp_module* m, spvp_type part));
  bool (*may_insert_before)(const spvp_module* m, spvp_inst inst);
  bool (*is_available_before)(spvp_module* m, spvp_inst value, spvp_inst inst);
  void (*list_values_before)(spvp_module* m, spvp_inst inst, struct spvp_list* values);
  bool (*never_runs)(spvp_module* m, spvp_inst inst);
  // paths.h
  uint32_t (*path_start)(const spvp_module* m, spvp_inst inst, spvp_type* type);
  bool (*list_pointers)(spvp_module* m, spvp_inst variable, struct spvp_list* pointers);
  // resources.h
  bool (*selects_descriptor)(const spvp_module* m, spvp_inst chain, uint32_t at);
  bool (*derives_resource)(const spvp_module* m, spvp_inst inst);
  // variables.h
  spvp_type (*implied_pointer_type)(spvp_module* m, spvp_inst pointer);
  void (*retype_variable)(spvp_module* m, spvp_inst variable, SpvStorageClass storage,
                          spvp_type type);
  spvp_inst (*emit_part)(spvp_module* m, spvp_inst variable, uint32_t index);
  void (*reorder_members)(spvp_module* m, const struct spvp_member_order* orders, uint32_t count);
  // accesses.h
  uint32_t (*mask_index)(const spvp_module* m, spvp_inst access, bool of_source);
  void (*set_mask_bit)(spvp_module* m, spvp_inst access, uint32_t at, uint32_t bit,
                       uint32_t parameter);
  uint32_t (*alignment)(const spvp_module* m, spvp_inst access);
  spvp_inst (*split_copy)(spvp_module* m, spvp_inst copy);
  // declarations.h
  SpvCapability (*capability_named)(spvp_module* m, const char* name, size_t length);
  // ranges.h
  void (*int_range)(spvp_module* m, spvp_inst value, spvp_inst at, struct spvp_int_range* range);
  void (*float_range)(spvp_module* m, spvp_inst value, spvp_inst at,
                      struct spvp_float_range* range);
  // induction.h
  void (*induction)(spvp_module* m, spvp_inst value, struct spvp_induction* induction);
  uint64_t (*max_trips)(spvp_module* m, spvp_block header);
  // uniformity.h
  bool (*is_uniform)(spvp_module* m, spvp_inst value, spvp_inst at, SpvScope scope);
  bool (*is_uniform_flow)(spvp_module* m, spvp_inst at, SpvScope scope);
  // analysis.h
  const void* (*get_analysis)(spvp_module* m, const char* name, spvp_function function);
  // plugin.h
  const void* (*prepared)(spvp_module* m);
  void (*add_to_counter)(spvp_module* m, const char* name, uint32_t amount);
  void (*report_at)(spvp_module* m, spvp_severity severity, const struct spvp_place* place,
                    const char* message);
  // caller.h
  spvp_inst (*chosen_entry_point)(spvp_module* m);
  void* (*pass_user)(spvp_module* m);
  void (*hand_back)(spvp_module* m, const char* name, const void* bytes, size_t size);
  // target.h
  const struct spvp_target* (*target)(spvp_module* m);
  const struct spvp_value* (*target_value)(spvp_module* m, const char* path);
  bool (*target_lacks)(spvp_module* m, SpvOp opcode, uint32_t glsl_instruction);
  bool (*implies_capability)(spvp_module* m, SpvCapability capability);
  bool (*require_version)(spvp_module* m, uint32_t version);
  // rule_matcher.h
  const struct spvp_rule_set* (*read_rules)(spvp_module* m,
                                            const struct spvp_rule_request* request);
  // semantics.h
  uint32_t (*float_limits)(spvp_module* m, spvp_inst inst);
  // linking.h
  spvp_function (*import_function)(spvp_module* m, const spvp_module* library, const char* name);
  spvp_inst (*call_library)(spvp_module* m, spvp_cursor at, const spvp_module* library,
                            const char* name, spvp_type result, spvp_span arguments);
  // resources.h
  bool (*mark_non_uniform)(spvp_module* m, spvp_inst chain, uint32_t at);
  // rule_matcher.h
  void (*find_rules)(spvp_module* m, const struct spvp_rule_set* set, spvp_inst inst,
                     struct spvp_list* rules);
  // semantics.h
  bool (*grammar_shows_capability)(spvp_module* m, SpvCapability capability);
  bool (*grammar_shows_extension)(spvp_module* m, const char* name);
  // caller.h
  void (*hand_back_module)(spvp_module* m, const char* name, spvp_inst entry_point);
  // stages.h
  spvp_module* (*previous_stage)(spvp_module* m);
  spvp_module* (*next_stage)(spvp_module* m);
} spvp_host;

// A span of the listed words, valid to the end of the statement.
#ifdef __cplusplus
extern "C++" {
template <size_t N>
struct spvp_words_ {
  uint32_t words[N];
  spvp_span span() const { return spvp_span{words, N}; }
};
template <typename... Words>
spvp_words_<sizeof...(Words)> spvp_make_words_(Words... words) {
  return {{static_cast<uint32_t>(words)...}};
}
}
#define SPVP_WORDS(...) (spvp_make_words_(__VA_ARGS__).span())
#else
#define SPVP_WORDS(...)                         \
  ((spvp_span){(const uint32_t[]){__VA_ARGS__}, \
               (uint32_t)(sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))})
#endif

SPVP_INLINE spvp_span spvp_span_of(const uint32_t* items, uint32_t count) {
  spvp_span span = {items, count};
  return span;
}

// Up to `count` items of a span, from `first` on.
SPVP_INLINE spvp_span spvp_slice(spvp_span span, uint32_t first, uint32_t count) {
  if (first >= span.count) return spvp_span_of(span.items, 0);
  return spvp_span_of(span.items + first, count < span.count - first ? count : span.count - first);
}

// The number of items in a C array.
#define SPVP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
