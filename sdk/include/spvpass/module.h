// Reading a module.
//
// Everything is an instruction, named by a 32-bit handle: types, constants and functions too, and a
// block is its OpLabel. Instructions form a tree. Sections hold the module-level ones, a function
// holds its parameters and then its blocks, and a block holds its code. Operands are counted after
// the result type and id; one that SPIR-V gives as an id holds a handle, and literals are words.
//
// Handles never move, and a removed instruction stays readable. Handle 0 is "none": it reads as an
// OpNop with no type, operands, uses or parent, so accessors can be chained without checks.
// Pointers into the module last until the next edit. A module belongs to one thread at a time.
//
// A name that ends in an underscore is the headers' own, and may change or go.
//
// Line, scope, DebugDeclare and DebugValue instructions are not in blocks. The host keeps them
// beside the code, so a pass sees the same function with and without debug information.
#ifndef SPVPASS_MODULE_H
#define SPVPASS_MODULE_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t spvp_inst;
typedef spvp_inst spvp_type;
typedef spvp_inst spvp_block;
typedef spvp_inst spvp_function;
typedef uint32_t spvp_use;  // one operand, or result type, that refers to an instruction

// The sections' handles, in the order of the binary.
enum {
  SPVP_CAPABILITIES = 1,
  SPVP_EXTENSIONS,
  SPVP_IMPORTS,
  SPVP_MEMORY_MODEL,
  SPVP_ENTRY_POINTS,
  SPVP_EXECUTION_MODES,
  SPVP_SOURCES,  // OpString and OpSource*
  SPVP_NAMES,
  SPVP_PROCESSES,  // OpModuleProcessed
  SPVP_DECORATIONS,
  SPVP_GLOBALS,    // types, constants, variables and debug descriptions
  SPVP_FUNCTIONS,  // and whatever stands between and after them
  SPVP_LOCATIONS,  // line and scope instructions; removing one strips it wherever it applies
};

// What spvp_is asks about.
enum {
  // What the instruction is.
  SPVP_RESULT = 1 << 0,         // has a result id
  SPVP_TYPE = 1 << 1,           // declares a type
  SPVP_CONSTANT = 1 << 2,       // a constant that specialisation cannot change
  SPVP_SPEC_CONSTANT = 1 << 3,  // a constant that it can
  SPVP_TERMINATOR = 1 << 4,     // ends a block
  SPVP_DEBUG_INFO = 1 << 5,     // from one of the debug-information instruction sets
  SPVP_PLAIN_ACCESS = 1 << 6,   // see spvp_is_plain_access
  // What it may do. One with none of these depends on its operands alone.
  SPVP_READS = 1 << 8,        // reads memory or other state that can change
  SPVP_WRITES = 1 << 9,       // writes memory through a pointer operand
  SPVP_EFFECTS = 1 << 10,     // anything else: orders memory, calls, branches, is volatile
  SPVP_CONVERGENT = 1 << 11,  // depends on which other invocations run it
  SPVP_ANCHORED = 1 << 12,    // may not run where it did not: undefined for some operands
  // What its decorations say.
  SPVP_DECORATED = 1 << 16,
  SPVP_RELAXED_PRECISION = 1 << 17,
  SPVP_NO_CONTRACTION = 1 << 18,
  SPVP_NON_UNIFORM = 1 << 19,
  SPVP_VOLATILE = 1 << 20,  // for a struct, any member
  SPVP_EXPORTED = 1 << 21,  // seen from outside without a use: linkage, or a built-in constant
  SPVP_COHERENT = 1 << 22,  // for a struct, any member
  SPVP_ASSERTS = 1 << 23,   // a claim such as NoSignedWrap, which also makes it SPVP_ANCHORED
};

typedef enum spvp_set {
  SPVP_SET_NONE,
  SPVP_SET_GLSL,
  SPVP_SET_OPENCL,
  SPVP_SET_DEBUG_INFO,    // DebugInfo, OpenCL.DebugInfo.100, NonSemantic.Shader.DebugInfo
  SPVP_SET_NON_SEMANTIC,  // any other NonSemantic.*
  SPVP_SET_OTHER,
} spvp_set;

typedef struct spvp_span {
  const uint32_t* items;
  uint32_t count;
} spvp_span;

// The frozen layout behind the accessors. Use those, not the members.
typedef struct spvp_node {
  uint16_t opcode, operand_count;
  uint32_t flags;     // bits 24 to 27 hold the spvp_set, and the top four are the host's
  uint32_t operands;  // index into `words` and `links`; the result type is just before it
  spvp_inst parent;   // 0 once removed
  spvp_inst prev;     // the first child's is the last child
  spvp_inst next, first_child;
  spvp_use first_use;
} spvp_node;

typedef struct spvp_link {
  spvp_inst user;  // 0 for a literal
  spvp_use next;
  spvp_use prev;  // the top bit marks a use that has ended
} spvp_link;

typedef struct spvp_module {
  const struct spvp_host* host;
  const spvp_node* nodes;
  const uint32_t* words;
  const spvp_link* links;
  const spvp_use* attachments;  // by handle: the first use that does not keep it alive
  uint32_t handle_bound;
  uint32_t version;  // as in the header: 0x00010300 is SPIR-V 1.3
  uint32_t failed;   // not 0 once the pass is bound to fail; edits then do nothing
  uint32_t opcode_bound, glsl_bound;
  const uint32_t *opcode_traits, *glsl_traits;  // see traits.h
} spvp_module;

#if defined(__GNUC__) || defined(__clang__)
#define SPVP_INLINE static inline __attribute__((unused))
#else
#define SPVP_INLINE static inline
#endif

// Instructions

SPVP_INLINE SpvOp spvp_opcode(const spvp_module* m, spvp_inst inst) {
  return (SpvOp)m->nodes[inst].opcode;
}

// Whether any of the flags holds.
SPVP_INLINE bool spvp_is(const spvp_module* m, spvp_inst inst, uint32_t flags) {
  return (m->nodes[inst].flags & flags) != 0;
}

SPVP_INLINE spvp_type spvp_type_of(const spvp_module* m, spvp_inst inst) {
  return m->words[m->nodes[inst].operands - 1];
}

// In words: a string or a 64-bit literal takes several.
SPVP_INLINE uint32_t spvp_operand_count(const spvp_module* m, spvp_inst inst) {
  return m->nodes[inst].operand_count;
}

// 0 past the end.
SPVP_INLINE uint32_t spvp_operand(const spvp_module* m, spvp_inst inst, uint32_t index) {
  return index < spvp_operand_count(m, inst) ? m->words[m->nodes[inst].operands + index] : 0;
}

// The operands from `first` on.
SPVP_INLINE spvp_span spvp_operands(const spvp_module* m, spvp_inst inst, uint32_t first) {
  uint32_t count = spvp_operand_count(m, inst);
  if (first > count) first = count;
  spvp_span span = {m->words + m->nodes[inst].operands + first, count - first};
  return span;
}

// Whether an operand is a handle rather than a literal.
SPVP_INLINE bool spvp_is_reference(const spvp_module* m, spvp_inst inst, uint32_t index) {
  return index < spvp_operand_count(m, inst) && m->links[m->nodes[inst].operands + index].user;
}

// The literal string that starts at an operand.
SPVP_INLINE const char* spvp_string(const spvp_module* m, spvp_inst inst, uint32_t index) {
  spvp_span words = spvp_operands(m, inst, index);
  return words.count ? (const char*)words.items : "";
}

// The set of an OpExtInst or OpExtInstImport.
SPVP_INLINE spvp_set spvp_set_of(const spvp_module* m, spvp_inst inst) {
  return (spvp_set)(m->nodes[inst].flags >> 24 & 15);
}

// GLSLstd450Bad for anything but a GLSL.std.450 instruction, whose arguments start at operand 2.
SPVP_INLINE enum GLSLstd450 spvp_glsl_opcode(const spvp_module* m, spvp_inst inst) {
  bool is_glsl = spvp_opcode(m, inst) == SpvOpExtInst && spvp_set_of(m, inst) == SPVP_SET_GLSL;
  return is_glsl ? (enum GLSLstd450)spvp_operand(m, inst, 1) : GLSLstd450Bad;
}

// What an instruction computes with: its operands, less the set and number of an OpExtInst.
SPVP_INLINE spvp_span spvp_arguments(const spvp_module* m, spvp_inst inst) {
  return spvp_operands(m, inst, spvp_opcode(m, inst) == SpvOpExtInst ? 2 : 0);
}

// One of those, or 0 past the end.
SPVP_INLINE uint32_t spvp_argument(const spvp_module* m, spvp_inst inst, uint32_t index) {
  return spvp_operand(m, inst, index + (spvp_opcode(m, inst) == SpvOpExtInst ? 2 : 0));
}

// The tree

SPVP_INLINE spvp_inst spvp_parent(const spvp_module* m, spvp_inst inst) {
  return m->nodes[inst].parent;
}

SPVP_INLINE bool spvp_is_removed(const spvp_module* m, spvp_inst inst) {
  return !spvp_parent(m, inst);
}

// Whether it stands directly in a section.
SPVP_INLINE bool spvp_is_global(const spvp_module* m, spvp_inst inst) {
  return spvp_parent(m, inst) - 1 < SPVP_LOCATIONS;
}

SPVP_INLINE spvp_inst spvp_first(const spvp_module* m, spvp_inst parent) {
  return m->nodes[parent].first_child;
}

SPVP_INLINE spvp_inst spvp_last(const spvp_module* m, spvp_inst parent) {
  return m->nodes[spvp_first(m, parent)].prev;
}

SPVP_INLINE spvp_inst spvp_next(const spvp_module* m, spvp_inst inst) {
  return m->nodes[inst].next;
}

SPVP_INLINE spvp_inst spvp_prev(const spvp_module* m, spvp_inst inst) {
  spvp_inst prev = m->nodes[inst].prev;
  return spvp_next(m, prev) ? prev : 0;
}

// The function that holds an instruction, block or parameter, or that it is; else 0.
SPVP_INLINE spvp_function spvp_function_of(const spvp_module* m, spvp_inst inst) {
  while (inst && spvp_opcode(m, inst) != SpvOpFunction) inst = spvp_parent(m, inst);
  return inst;
}

// The first of `inst` and its later siblings that has this opcode, or 0.
SPVP_INLINE spvp_inst spvp_find(const spvp_module* m, spvp_inst inst, SpvOp opcode) {
  while (inst && spvp_opcode(m, inst) != opcode) inst = spvp_next(m, inst);
  return inst;
}

// 0 for a function that is only declared.
SPVP_INLINE spvp_block spvp_entry_block(const spvp_module* m, spvp_function function) {
  return spvp_find(m, spvp_first(m, function), SpvOpLabel);
}

// Uses. Names, decorations, execution modes, entry-point interfaces and debug descriptions of a
// value are attachments, not uses: they do not keep it alive, and go when it goes.

SPVP_INLINE spvp_use spvp_first_use(const spvp_module* m, spvp_inst inst) {
  return m->nodes[inst].first_use;
}

SPVP_INLINE bool spvp_is_used(const spvp_module* m, spvp_inst inst) {
  return spvp_first_use(m, inst) != 0;
}

SPVP_INLINE spvp_inst spvp_user(const spvp_module* m, spvp_use use) { return m->links[use].user; }

#define SPVP_RESULT_TYPE UINT32_MAX

// Which operand of its user a use is, or SPVP_RESULT_TYPE.
SPVP_INLINE uint32_t spvp_use_index(const spvp_module* m, spvp_use use) {
  return use - m->nodes[spvp_user(m, use)].operands;
}

// The user, if there is exactly one use.
SPVP_INLINE spvp_inst spvp_only_user(const spvp_module* m, spvp_inst inst) {
  spvp_use use = spvp_first_use(m, inst);
  return m->links[use].next ? 0 : spvp_user(m, use);
}

// Loops. The body may remove anything, and may move the current item. Items that it inserts may or
// may not be visited. Each is one `for` statement, so `break` leaves it.

SPVP_INLINE spvp_inst spvp_surviving_(const spvp_module* m, spvp_inst inst) {
  while (inst && spvp_is_removed(m, inst)) inst = spvp_next(m, inst);
  return inst;
}

SPVP_INLINE spvp_inst spvp_while_(const spvp_module* m, spvp_inst inst, SpvOp opcode) {
  return spvp_opcode(m, inst) == opcode ? inst : 0;
}

SPVP_INLINE spvp_inst spvp_next_code_(const spvp_module* m, spvp_inst inst, spvp_block* later) {
  for (inst = spvp_surviving_(m, inst); !inst && *later; *later = spvp_next(m, *later)) {
    inst = spvp_first(m, *later);
  }
  return inst;
}

SPVP_INLINE spvp_use spvp_surviving_use_(const spvp_module* m, spvp_use use) {
  while (m->links[use].prev >> 31) use = m->links[use].next;
  return use;
}

SPVP_INLINE bool spvp_seek_reference_(const spvp_module* m, spvp_inst inst, uint32_t* index) {
  for (const spvp_node* node = &m->nodes[inst]; *index < node->operand_count; ++*index) {
    if (m->links[node->operands + *index].user) return true;
  }
  return false;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared.
#define SPVP_WALK_(m, inst, start, filter, opcode)                     \
  for (spvp_inst inst, inst##_next_ = (start);                         \
       (inst = filter(m, spvp_surviving_(m, inst##_next_), opcode)) && \
       (inst##_next_ = spvp_next(m, inst), true);)

#define SPVP_ANY_(m, inst, opcode) inst

// The children of a section, function or block.
#define spvp_foreach_in(m, parent, inst) SPVP_WALK_(m, inst, spvp_first(m, parent), SPVP_ANY_, 0)

#define spvp_foreach_function(m, function) \
  SPVP_WALK_(m, function, spvp_first(m, SPVP_FUNCTIONS), spvp_find, SpvOpFunction)

#define spvp_foreach_parameter(m, function, parameter) \
  SPVP_WALK_(m, parameter, spvp_first(m, function), spvp_while_, SpvOpFunctionParameter)

#define spvp_foreach_block(m, function, block) \
  SPVP_WALK_(m, block, spvp_entry_block(m, function), SPVP_ANY_, 0)

#define spvp_foreach_phi(m, block, phi) \
  SPVP_WALK_(m, phi, spvp_first(m, block), spvp_while_, SpvOpPhi)

// The code in all blocks of a function, in layout order.
#define spvp_foreach_inst(m, function, inst)                                            \
  for (spvp_inst inst, inst##_next_ = 0, inst##_block_ = spvp_entry_block(m, function); \
       (inst = spvp_next_code_(m, inst##_next_, &inst##_block_)) &&                     \
       (inst##_next_ = spvp_next(m, inst), true);)

#define SPVP_WALK_USES_(m, use, start)      \
  for (spvp_use use, use##_next_ = (start); \
       (use = spvp_surviving_use_(m, use##_next_)) && (use##_next_ = (m)->links[use].next, true);)

// The body may redirect the current use, but no other use of the same value.
#define spvp_foreach_use(m, inst, use) SPVP_WALK_USES_(m, use, spvp_first_use(m, inst))
#define spvp_foreach_attachment(m, inst, use) SPVP_WALK_USES_(m, use, (m)->attachments[inst])

// The indices of the operands that are handles.
#define spvp_foreach_reference(m, inst, index) \
  for (uint32_t index = 0; spvp_seek_reference_(m, inst, &index); index++)

// The items of a span or a list. The expression is evaluated on every turn, so a list may grow.
#define spvp_foreach(items_of, item)  \
  for (uint32_t item, item##_at_ = 0; \
       item##_at_ < (items_of).count && (item = (items_of).items[item##_at_], true); item##_at_++)

// Edits do nothing once a pass has failed, so a loop that waits for their effect would never end.
// These two end then. Use them for such a loop, and for one whose bound is a number in the module,
// such as the length of an array.
#define spvp_while(m, ...) while (!(m)->failed && (__VA_ARGS__))
#define spvp_foreach_index(m, count, index) \
  for (uint32_t index = 0; !(m)->failed && index < (count); index++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
