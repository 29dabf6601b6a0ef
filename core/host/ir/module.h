// The host's view of a module: the layout that plugins read (<spvpass/module.h>) and its side
// arrays. Host code reads through the same accessors, on `&ir->view`.
//
// Hazards: the arrays move when they grow; handles and operand slots are never reused, except after
// a rollback; and nothing in this layer jumps to a heap_guard unless it says so, because plugins
// call it. Running out of memory is a sticky failure instead.
#ifndef CORE_HOST_IR_MODULE_H
#define CORE_HOST_IR_MODULE_H

#include <spvpass/spvpass.h>

#include "core/host/grammar/operands.h"
#include "core/host/support/arena.h"
#include "core/host/support/assertion.h"
#include "core/host/support/vec.h"

enum {
  IR_FIRST_HANDLE = SPVP_LOCATIONS + 1,  // the lowest handle that an instruction can have
  IR_DEFAULT_MAX_ID_BOUND = 0x3FFFFF,
};

// The host's bits of spvp_node.flags.
enum {
  IR_ATTACHES = 1 << 28,      // some of its operands may be attachments rather than uses
  IR_DEBUG_RECORD = 1 << 29,  // DebugDeclare, DebugValue or DebugFunctionDefinition, which are
                              // children of the instruction that they stand before
  IR_REQUESTED = 1 << 30,     // interned by the running pass, and dropped if it stays unused
};
// An integer constant with its top bit set, or an undefined pointer. See settle_indices.
#define IR_UNFIT_FOR_ACCESS 0x80000000U

typedef struct ir_extra {
  uint32_t id;     // 0 for a new value until its pass ends
  uint32_t order;  // an instruction's rank in its block; for a block, whether those ranks hold
} ir_extra;

// The members of SPVP_LOCATIONS that apply to an instruction. One that is 0 or removed does not;
// one may also be an OpNoLine, DebugNoLine or DebugNoScope.
typedef struct ir_location {
  spvp_inst line, debug_line, scope;
} ir_location;

// The analysis layer's snapshots, by spvp_analysis, each with the epoch it was made in.
typedef struct ir_cache {
  void* snapshot;
  uint64_t epoch;
} ir_cache;

// An analysis that only the host uses comes after those of the SDK.
enum { IR_ANALYSIS_GUARDS = SPVP_ANALYSIS_LIVENESS + 1, IR_ANALYSIS_COUNT };

// Epochs are readings of ir_module.clock, which is never rewound.
typedef struct ir_function {
  spvp_function handle;
  uint32_t row_count;  // its blocks' rows are below this
  uint64_t body_epoch;
  uint64_t cfg_epoch;  // blocks, their order, terminators and merge instructions
  uint64_t checked_epoch;
  uint64_t validated_reach;  // stands for the entry points that reached it when last validated
  ir_cache analyses[IR_ANALYSIS_COUNT];
} ir_function;

typedef struct ir_module {
  spvp_module view;  // first, so that ir_of can cast
  struct heap* heap;
  const struct grammar* grammar;
  arena scratch;  // for host code that rewinds it before it returns

  // Set these after lifting.
  uint32_t settings;          // SPVP_PRESERVE_*, SPVP_FLOAT_EXACT, SPVP_TARGET_*
  const spvp_target* target;  // the pipeline's, or NULL
  uint32_t max_id_bound;      // IR_DEFAULT_MAX_ID_BOUND at first
  bool checked;               // distrust plugins and caches, at a cost

  uint32_t generator, schema, id_bound;
  const struct id_names* source_names;  // the assembly's, for diagnostics, until ids are compacted
  spvp_inst first_input;                // the Nth instruction that was read has this handle plus N
  uint32_t input_count;                 // instructions read
  uint32_t lifted_bound;  // the handles after those and below this are expanded decoration groups

  // By handle.
  spvp_node* nodes;
  spvp_use* attachments;
  ir_extra* extras;
  ir_location* locations;  // NULL in a module that has none
  uint32_t node_capacity;

  // By operand slot.
  uint32_t* words;
  spvp_link* links;
  uint8_t* kinds;  // operand_kind
  uint32_t slot_count, slot_capacity;

  VEC(ir_function) functions;  // by the function's row; row 0 is a blank
  bool has_debug_records;
  bool has_sampled_images;    // there is, or once was, an OpSampledImage
  bool had_unstable_members;  // a struct is, or once was, SPVP_VOLATILE or SPVP_COHERENT

  uint64_t clock;
  uint64_t globals_epoch;  // a module-level instruction was edited or decorated, or a mode changed
  uint64_t changed_epoch;  // the last commit that changed anything; 0 if none has

  struct ir_interner {
    spvp_inst* slots;
    uint32_t count, capacity;
    bool valid;
  } interner;

  struct ir_journal* journal;
  char failure[256];  // why view.failed is set

  // For the layers above.
  ir_cache call_graph;
  ir_cache float_rules;
  ir_cache liveness;
  struct range_cache* ranges;
  struct uniformity* uniformity;
  VEC(void*) retired_snapshots;
  struct imported_library* imported;
  spvp_inst never_undone_bound;  // no handle below this was given out again since the last import
  struct plugin_state* plugin_state;
  uint32_t open_constructs;  // that the running pass has opened with a builder, and not closed
} ir_module;

static inline ir_module* ir_of(spvp_module* m) { return (ir_module*)m; }

// An empty module with room for that many instructions and operand slots. It lives until its heap
// is released. Needs a heap_guard.
ir_module* ir_create(heap* h, const grammar* g, uint32_t insts, uint32_t slots);

// Makes the running transaction fail. The first reason is kept.
__attribute__((format(printf, 2, 3), cold)) void ir_fail(ir_module* ir, const char* format, ...);
// The same for a lack of memory, which it also records in the heap's `has_refused`.
__attribute__((cold)) void ir_fail_memory(ir_module* ir);

// Like ASSERT. In checked mode it also fails the transaction, so that no later edit builds on the
// broken state.
#define IR_ASSERT(ir, condition, invariant)     \
  (__builtin_expect(!!(condition), 1) ? (void)0 \
                                      : ir_assertion_failed(ir, invariant, __FILE__, __LINE__))
__attribute__((cold)) void ir_assertion_failed(ir_module* ir, const char* invariant,
                                               const char* file, int line);

// Renumbers a module that has just been lifted, so that no handle of an instruction equals a
// literal in it. The handles below the new `first_input` stay unused. Needs a heap_guard.
void ir_separate_handles_from_literals(ir_module* ir);

// Whether the number names an instruction, which may have been removed. A section is none.
static inline bool ir_is_handle(const ir_module* ir, uint32_t number) {
  return number >= ir->first_input && number < ir->view.handle_bound;
}

// Runs host code that may jump to a heap_guard on behalf of a plugin, and rewinds `scratch`.
// False, with the transaction failed, if memory ran out.
bool ir_guard(ir_module* ir, void (*body)(void* data), void* data);

static inline uint32_t ir_id(const ir_module* ir, spvp_inst inst) { return ir->extras[inst].id; }

// Call this when an instruction gains the flags of a decoration.
static inline void ir_note_flags(ir_module* ir, spvp_inst inst) {
  ir->had_unstable_members |= spvp_opcode(&ir->view, inst) == SpvOpTypeStruct &&
                              spvp_is(&ir->view, inst, SPVP_VOLATILE | SPVP_COHERENT);
}

// One operand_kind for each operand word.
static inline const uint8_t* ir_kinds(const ir_module* ir, spvp_inst inst) {
  return ir->kinds + ir->nodes[inst].operands;
}

// The instruction's index in the flat list that it was read from; UINT32_MAX if it was not.
static inline uint32_t ir_input_index(const ir_module* ir, spvp_inst inst) {
  return inst - ir->first_input < ir->input_count ? inst - ir->first_input : UINT32_MAX;
}

static inline bool ir_is_from_group(const ir_module* ir, spvp_inst inst) {
  return inst >= ir->first_input + ir->input_count && inst < ir->lifted_bound;
}

// An expanded group stays, so that removing it is a change, but only the input's words hold it.
static inline bool ir_is_spent_group(const ir_module* ir, spvp_inst inst) {
  return ir->nodes[inst].opcode == SpvOpDecorationGroup && !ir->nodes[inst].first_use;
}

static inline ir_location ir_location_of(const ir_module* ir, spvp_inst inst) {
  ir_location none = {0, 0, 0};
  return ir->locations ? ir->locations[inst] : none;
}

// A block's row in its function's analyses, or a function's in `functions`. It follows the
// operands.
static inline uint32_t ir_row(const ir_module* ir, spvp_inst inst) {
  return ir->words[ir->nodes[inst].operands + ir->nodes[inst].operand_count];
}

// The record of the function around an instruction; the blank one for a global.
static inline ir_function* ir_function_of(const ir_module* ir, spvp_inst inst) {
  spvp_function function = spvp_function_of(&ir->view, inst);
  return &ir->functions.items[function ? ir_row(ir, function) : 0];
}

// The block that `at` is or stands in; else 0.
static inline spvp_block ir_block_at(const ir_module* ir, spvp_inst at) {
  if (ir->nodes[at].opcode != SpvOpLabel) at = ir->nodes[at].parent;
  return ir->nodes[at].opcode == SpvOpLabel ? at : 0;
}

// The set of an OpExtInst or OpExtInstImport, more finely than spvp_set_of.
ext_set ir_ext_set(const ir_module* ir, spvp_inst inst);

// The instruction after `inst` in a walk of the tree under `root`, parents first; 0 at the end.
static inline spvp_inst ir_walk(const ir_module* ir, spvp_inst root, spvp_inst inst) {
  if (ir->nodes[inst].first_child) return ir->nodes[inst].first_child;
  while (inst != root && !ir->nodes[inst].next) inst = ir->nodes[inst].parent;
  return inst == root ? 0 : ir->nodes[inst].next;
}

// Whether `a` comes before `b` in their common block.
bool ir_precedes(ir_module* ir, spvp_inst a, spvp_inst b);

#endif
