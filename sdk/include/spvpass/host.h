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
} spvp_analysis;

// What can change the memory behind a pointer.
typedef enum spvp_stability {
  SPVP_READ_ONLY,  // nothing, while the shader runs
  SPVP_ORDINARY,   // this invocation's writes, and instructions with SPVP_EFFECTS
  SPVP_UNSTABLE,   // anything at any time: it is volatile or coherent
} spvp_stability;

struct spvp_constructs;
struct spvp_layout;
struct spvp_list;
struct spvp_map;
struct spvp_member_layout;
struct spvp_simulator;
struct spvp_trip;
struct spvp_value;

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
  bool (*is_uniform)(spvp_module* m, spvp_inst inst, SpvScope scope);
  // memory.h
  bool (*may_be_discarded)(const spvp_module* m, spvp_inst store);
  // semantics.h
  bool (*may_speculate)(const spvp_module* m, spvp_inst inst);
  bool (*may_be_poison)(const spvp_module* m, spvp_inst value);
  bool (*may_pass_phi)(const spvp_module* m, spvp_inst value);
  bool (*signs_agree)(const spvp_module* m, SpvOp opcode, spvp_type type, spvp_span words);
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

#endif
