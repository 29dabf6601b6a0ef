// Reads rule files: the syntax, the types, and whether the rules come to an end.
#ifndef CORE_HOST_RULES_RULES_H
#define CORE_HOST_RULES_RULES_H

#include <spvpass/rules.h>

#include "core/host/support/arena.h"
#include "core/host/support/diag.h"

enum { RULES_MAX_BYTES = 4 << 20, RULES_MAX_RULES = 10000, RULES_MAX_DEPTH = 16 };

typedef struct rule_text {
  const char* path;
  const char* bytes;  // UTF-8
  size_t size;
} rule_text;

// Where a node was written, and the name of a variable or an operation, or the text of a literal.
typedef struct node_source {
  const char* word;
  uint32_t line, column;
} node_source;

typedef struct rule_files {
  spvp_rule_set set;
  const char* const* paths;    // of each rule's file
  const node_source* sources;  // of each of the set's nodes
} rule_files;

// Where the rules will be applied.
typedef struct rule_context {
  // Looks up an operation that a file defines, and fills in all but its name. If there is no such
  // operation with that many operands, it returns the reason.
  const char* (*find)(const void* data, uint32_t operand_count, spvp_private_operation* operation);
  // False for a rule that is turned off there.
  bool (*may_apply)(const void* data, const spvp_rule* rule, const spvp_rule_node* nodes);
  const void* data;
  const spvp_rule_set* built_in;  // rules that are tried after those of the files, or NULL
} rule_context;

// Reads the files as one set, in which later files see the definitions of earlier ones. With no
// `context`, private operations have only their names. It returns false after reporting the first
// mistake. The result lives in the arena, and the call needs a heap_guard.
bool rules_read(arena* a, const rule_text* texts, uint32_t count, const rule_context* context,
                diag_sink* sink, rule_files* files);

// The width of one of SPVP_RULE_BOOL to SPVP_RULE_F64, which is 1 for a boolean.
uint32_t rules_width_of(uint32_t type);

// Whether the rule can have these types, one for each of its type variables. A conversion must
// change the width, and a bit cast must keep it.
bool rules_allow_types(const spvp_rule_set* set, const spvp_rule* rule, const uint8_t* types);

#endif
