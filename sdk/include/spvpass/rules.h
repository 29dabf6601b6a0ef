// Rewrite rules as data: the parsed and typed form of a rule file. The host reads and checks the
// language, and has no rules of its own and no means to apply one. docs/rules.md has the meaning.
#ifndef SPVPASS_RULES_H
#define SPVPASS_RULES_H

#include <spvpass/compute.h>
#include <spvpass/plugin.h>

enum {
  SPVP_RULE_MAX_NAME = 47,
  SPVP_RULE_MAX_NODES = 64,
  SPVP_RULE_MAX_OPERANDS = 4,
  SPVP_RULE_MAX_TYPES = 8,
  SPVP_RULE_MAX_CONDITIONS = 8,
  SPVP_RULE_MAX_SWAPS = 6,  // operations of a pattern that match either way
};

// The type of one lane. A rule's type variable is the set of those that it may stand for.
enum {
  SPVP_RULE_BOOL = 1 << 0,
  SPVP_RULE_I8 = 1 << 1,
  SPVP_RULE_I16 = 1 << 2,
  SPVP_RULE_I32 = 1 << 3,
  SPVP_RULE_I64 = 1 << 4,
  SPVP_RULE_F16 = 1 << 5,
  SPVP_RULE_F32 = 1 << 6,
  SPVP_RULE_F64 = 1 << 7,
  SPVP_RULE_INTEGERS = SPVP_RULE_I8 | SPVP_RULE_I16 | SPVP_RULE_I32 | SPVP_RULE_I64,
  SPVP_RULE_FLOATS = SPVP_RULE_F16 | SPVP_RULE_F32 | SPVP_RULE_F64,
};

typedef enum spvp_node_kind {
  SPVP_NODE_VARIABLE,   // `x`, or `$c` if it has SPVP_NODE_IS_CONSTANT
  SPVP_NODE_LITERAL,    // see spvp_literal_bits, and `real` for a float
  SPVP_NODE_OPERATION,  // `(IAdd a b)`
  SPVP_NODE_WIDTH,      // `(width x)`: an integer constant, which reads only its operand's type
  SPVP_NODE_UNIFORM,    // `(uniform x)`: a condition, with its SpvScope in `integer`
} spvp_node_kind;

enum {
  // It is known when the rule is applied. Such an operation is folded and never written.
  SPVP_NODE_IS_CONSTANT = 1 << 0,
  SPVP_NODE_ONCE = 1 << 1,           // in a pattern: nothing but its parent uses it
  SPVP_NODE_IN_DEFINITION = 1 << 2,  // it only says what a private operation means
  SPVP_NODE_INT_MIN = 1 << 3,        // the literals whose value depends on the width
  SPVP_NODE_INT_MAX = 1 << 4,
  // What SPIR-V demands of an operation's types.
  SPVP_NODE_SAME_SIGNS = 1 << 5,       // operands of the result's type variable have its very type
  SPVP_NODE_UNSIGNED = 1 << 6,         // the result is unsigned
  SPVP_NODE_CHANGES_WIDTH = 1 << 7,    // the operand's width differs from the result's
  SPVP_NODE_KEEPS_WIDTH = 1 << 8,      // the operand's width is the result's
  SPVP_NODE_SCALAR_OPERAND = 1 << 12,  // shifted left by an index: that operand is always a scalar
};

// An operation is an SpvOp, SPVP_GLSL of a GLSLstd450, or this of an index into `privates`.
#define SPVP_PRIVATE(index) (0x20000 + (index))

// Nodes are numbered within their rule, and each comes after its operands. A name is one node,
// however often it is written.
typedef struct spvp_rule_node {
  uint8_t kind;  // spvp_node_kind
  uint8_t type;  // an index into the rule's `types`
  uint16_t flags;
  uint8_t operands[SPVP_RULE_MAX_OPERANDS];
  uint8_t operand_count;
  uint8_t definition;  // of a private operation: the earlier node that has the same value
  uint32_t operation;
  uint32_t swapped;  // the operation that is equal with the first two operands swapped, or 0
  int64_t integer;
  double real;
} spvp_rule_node;

typedef struct spvp_rule {
  char name[SPVP_RULE_MAX_NAME + 1];  // the alternatives of one line share it
  uint32_t line;
  uint32_t first_node;  // in the set's `nodes`
  uint32_t needs;       // an SpvFPFastMathModeMask
  bool is_lowering;
  uint8_t node_count, type_count, condition_count;
  uint8_t pattern;  // its root. The pattern is this node and all before it.
  uint8_t result;
  uint8_t conditions[SPVP_RULE_MAX_CONDITIONS];
  // Each type variable is that of a node in the pattern, or else is a single type.
  uint8_t types[SPVP_RULE_MAX_TYPES];
  bool is_recursive;  // a lowering that could match what it writes, or what others make of that
} spvp_rule;

// How a module spells a private operation, and what it must declare to use it.
typedef struct spvp_private_operation {
  const char* name;
  const char* set;        // NULL for an opcode
  uint32_t number;        // the opcode, or the instruction's number in its set
  const char* extension;  // or NULL
  uint32_t capability;    // or UINT32_MAX
} spvp_private_operation;

typedef struct spvp_rule_set {
  const spvp_rule* rules;
  const spvp_rule_node* nodes;
  const spvp_private_operation* privates;
  uint32_t rule_count, node_count, private_count;
  bool has_lowerings;
  spvp_span lowered;                   // the operations that a lowering removes wherever it can
  const struct spvp_matcher* matcher;  // the host's, if it read the set
} spvp_rule_set;

// The bits of an integer or boolean literal at a width from 1 to 64.
SPVP_INLINE uint64_t spvp_literal_bits(const spvp_rule_node* literal, uint32_t width) {
  uint64_t all = UINT64_MAX >> (64 - width);
  if (literal->flags & SPVP_NODE_INT_MAX) return all >> 1;
  return literal->flags & SPVP_NODE_INT_MIN ? all ^ all >> 1 : (uint64_t)literal->integer & all;
}

#endif
