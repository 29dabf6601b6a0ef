// Declares a struct for each entry of instances.inc, and the functions of each entry of kinds.inc.
#ifndef PLUGINS_FUZZ_DATA_KINDS_H
#define PLUGINS_FUZZ_DATA_KINDS_H

#include <spvpass/spvpass.h>

// The C type of each kind of field.
typedef spvp_inst type_of_ID, type_of_INST;
typedef uint32_t type_of_NUMBER, type_of_OPCODE, type_of_FRESH_ID;
typedef spvp_span type_of_IDS, type_of_NUMBERS, type_of_ID_MAP;
typedef spvp_operand_use type_of_USE;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names being declared.
#define INSTANCE(name, fields) \
  typedef struct name {        \
    fields                     \
  } name;
#define PART_OF(whole, name, fields) typedef whole name;
#define NAMED_FIELD(key, instance, member, kind, is_optional) type_of_##kind member;
#include "plugins/fuzz-data/instances.inc"

#define VARIANT(kind, model, instance, ...)                     \
  bool propose_##model(spvp_module* m, instance* t);            \
  const char* check_##model(spvp_module* m, const instance* t); \
  void apply_##kind(spvp_module* m, const instance* t);
#define REWRITE(kind, ...)                                  \
  const char* check_##kind(spvp_module* m, spvp_inst inst); \
  void apply_##kind(spvp_module* m, spvp_inst inst);
// NOLINTEND(bugprone-macro-parentheses)
#include "plugins/fuzz-data/kinds.inc"

#endif
