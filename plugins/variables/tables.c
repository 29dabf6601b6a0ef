// A front end fills a new local variable each time that code indexes a constant table. This makes
// the constant the variable's initializer, and keeps one variable for each table in a function.
#include "variables.h"

// The constant that a variable holds whenever it is defined, or 0. Reads before the first store
// were undefined, so they may as well see it too.
static spvp_inst only_content(spvp_module* m, spvp_inst variable, spvp_list* pointers) {
  spvp_inst content = spvp_initializer(m, variable);
  if (!spvp_list_pointers(m, variable, pointers) || pointers->count == 1) return 0;
  spvp_foreach (*pointers, pointer) {
    spvp_foreach_user (m, pointer, user) {
      if (spvp_opcode(m, user) != SpvOpStore) continue;
      if (pointer != variable || (content && content != spvp_store_object(m, user))) return 0;
      content = spvp_store_object(m, user);
    }
  }
  return spvp_is(m, content, SPVP_CONSTANT) ? content : 0;
}

// NonWritable is true of every table. A table of lower precision gets a key of its own.
static uint64_t table_key(const spvp_module* m, spvp_inst variable, spvp_inst content) {
  spvp_foreach_decoration (m, variable, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind != SpvDecorationNonWritable && kind != SpvDecorationRelaxedPrecision) return 0;
  }
  return (uint64_t)content << 1 | spvp_is(m, variable, SPVP_RELAXED_PRECISION);
}

void share_tables(spvp_module* m, spvp_span variables) {
  spvp_list pointers = {0};
  spvp_small_map tables = {0};
  spvp_foreach (variables, variable) {
    if (spvp_is_removed(m, variable)) continue;
    spvp_inst content = only_content(m, variable, &pointers);
    if (!content) continue;
    if (!spvp_initializer(m, variable))
      spvp_splice_operands(m, variable, SPVP_INITIALIZER, 0, SPVP_WORDS(content));
    spvp_foreach_user (m, variable, user) {
      if (spvp_opcode(m, user) == SpvOpStore) spvp_remove(m, user);
    }
    uint64_t key = table_key(m, variable, content);
    if (!key) continue;
    spvp_inst* first = spvp_small_slot(m, &tables, key);
    if (!*first) *first = variable;
    if (spvp_type_of(m, *first) == spvp_type_of(m, variable)) spvp_substitute(m, variable, *first);
  }
}
