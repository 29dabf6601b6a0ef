// What the files that read rules share. A mistake is reported, and jumps to rules_read's guard.
#ifndef CORE_HOST_RULES_READER_H
#define CORE_HOST_RULES_READER_H

#include <string.h>

#include "core/host/rules/rules.h"
#include "core/host/support/hash_map.h"
#include "core/host/support/vec.h"

// A parenthesis, `=>`, or a word. The one after a statement's last has an empty word.
typedef struct rule_token {
  const char* word;
  diag_place place;
} rule_token;

typedef struct rule_definition {
  const char* parameters[SPVP_RULE_MAX_OPERANDS];
  uint32_t parameter_count;
  const rule_token* body;
} rule_definition;

typedef struct rule_reader {
  arena* arena;
  diag_sink* sink;
  const rule_context* context;  // or NULL

  // The text that is left of the file at hand.
  const char *at, *end;
  diag_place place;

  VEC(spvp_rule) rules;
  VEC(const char*) paths;
  VEC(spvp_rule_node) nodes;
  VEC(node_source) sources;
  VEC(spvp_private_operation) privates;
  VEC(rule_definition) definitions;        // one for each of `privates`
  hash_map rule_numbers, private_numbers;  // from a name to its index plus 1

  // As in spvp_rule_set, once rules_check_loops has run.
  bool has_lowerings;
  VEC(uint32_t) lowered;
} rule_reader;

// Tokens: tokens.c.

__attribute__((noreturn, format(printf, 3, 4))) void rules_fail(rule_reader* r, diag_place place,
                                                                const char* format, ...);
// Fails with "expected ..., but found ...". The hint may be empty.
__attribute__((noreturn)) void rules_fail_expecting(rule_reader* r, const rule_token* found,
                                                    const char* expected, const char* hint);
// The tokens up to the next line that starts a statement; NULL at the end of the file.
const rule_token* rules_next_statement(rule_reader* r);

static inline bool rules_token_is(const rule_token* t, const char* word) {
  return *t->word == *word && !strcmp(t->word, word);
}

// Whether it is a letter or '_', and then letters, digits, '_' and '-'.
bool rules_is_name(const char* word);

// Operations: operations.c.

typedef struct rule_operation {
  char name[24];
  // A letter for the result and one for each operand. T is the operation's main type, and S is a
  // scalar of it. Each of the others has a type of its own: b is a boolean, i an integer, s a
  // scalar integer, f a float and n any number.
  char signature[SPVP_RULE_MAX_OPERANDS + 2];
  uint8_t types;          // of T
  uint8_t written_types;  // of T in a module, where that is fewer than can be folded; or 0
  uint16_t flags;
  uint32_t operation, swapped;
} rule_operation;

extern const rule_operation rules_operations[];
extern const uint32_t rules_operation_count;
const rule_operation* rules_find_operation(const char* name);

// One rule while it is read: draft.c.

typedef struct rule_draft {
  rule_reader* reader;
  spvp_rule rule;
  spvp_rule_node nodes[SPVP_RULE_MAX_NODES];
  rule_token tokens[SPVP_RULE_MAX_NODES];
  // Nodes of one type form a tree, whose root has the set of types that they may have.
  uint8_t same_type_as[SPVP_RULE_MAX_NODES], types[SPVP_RULE_MAX_NODES];
} rule_draft;

uint8_t draft_add(rule_draft* d, const rule_token* t, spvp_rule_node node, uint8_t types);
void draft_limit_type(rule_draft* d, uint8_t node, uint8_t types, const rule_token* at);
void draft_unify(rule_draft* d, uint8_t expected, uint8_t node, const rule_token* at);
// Numbers the type variables, and adds the rule to the reader's.
void draft_finish(rule_draft* d);

// Literals: literals.c.

// Adds the literal that the token spells. False if it does not look like one.
bool rules_read_literal(rule_draft* d, const rule_token* t, bool is_matched, uint8_t* node);

// Expressions: expressions.c.

typedef struct rule_name {
  const char* word;
  uint8_t node;
} rule_name;

// The reading of one rule's expressions, or of one use of a definition.
typedef struct rule_scope {
  rule_draft* draft;
  const rule_token* next;
  uint32_t depth;
  bool is_pattern, is_definition;
  uint32_t alternative, alternative_count;  // which to take, of as many as have been seen
  rule_name names[2 * SPVP_RULE_MAX_NODES];
  uint32_t name_count;
} rule_scope;

uint8_t rules_read_expression(rule_scope* s);

// Termination: termination.c.

void rules_check_cost(rule_draft* d);
void rules_check_loops(rule_reader* r);

#endif
