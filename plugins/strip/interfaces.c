// Takes off each entry point's interface the variables that its code does not use.

#include "plugins/strip/passes.h"

// The search goes up from each variable, as thousands of entry points may share the same functions.
typedef struct trimmer {
  spvp_module* m;
  spvp_map* verdicts;  // by variable, once it has been searched from
  spvp_map* found;     // the functions of the current search
  spvp_list work;
  spvp_small_map users;  // the set of pairs of an entry point and a variable that its code uses
} trimmer;

enum { ALWAYS_NEEDED = 1, NEEDED_BY_USERS };

static uint64_t pair_of(spvp_inst entry, spvp_inst variable) {
  return (uint64_t)entry << 32 | variable;
}

static void add_function_of(trimmer* t, spvp_inst user) {
  spvp_function function = spvp_function_of(t->m, user);
  if (function && spvp_mark(t->m, t->found, function)) spvp_push(t->m, &t->work, function);
}

static bool is_always_needed(spvp_module* m, spvp_inst variable) {
  spvp_foreach_user (m, variable, user) {
    if (!spvp_function_of(m, user)) return true;
  }
  if (spvp_matters_unused(m, variable)) return true;
  SpvStorageClass storage = spvp_storage_of(m, variable);
  return (storage == SpvStorageClassInput || storage == SpvStorageClassOutput) &&
         spvp_is_preserved(m, variable);
}

static uint32_t find_users(trimmer* t, spvp_inst variable) {
  spvp_module* m = t->m;
  if (is_always_needed(m, variable)) return ALWAYS_NEEDED;
  spvp_clear(t->found);
  spvp_foreach_user (m, variable, user) add_function_of(t, user);
  // Validators count a DebugDeclare or a DebugValue as a use.
  spvp_foreach_attachment (m, variable, use) add_function_of(t, spvp_user(m, use));
  for (spvp_function function; (function = spvp_pop(m, &t->work));) {
    spvp_foreach_user (m, function, user) {
      add_function_of(t, user);
      if (spvp_parent(m, user) == SPVP_ENTRY_POINTS)
        *spvp_small_slot(m, &t->users, pair_of(user, variable)) = true;
    }
  }
  return NEEDED_BY_USERS;
}

static bool is_needed(trimmer* t, spvp_inst entry, spvp_inst variable) {
  if (!spvp_get(t->verdicts, variable))
    spvp_put(t->m, t->verdicts, variable, find_users(t, variable));
  return spvp_get(t->verdicts, variable) == ALWAYS_NEEDED ||
         spvp_small_get(t->m, &t->users, pair_of(entry, variable));
}

spvp_status trim_interfaces(spvp_module* m) {
  trimmer t = {.m = m, .verdicts = spvp_new_map(m), .found = spvp_new_map(m)};
  spvp_list words = {0};
  spvp_foreach_entry_point (m, entry) {
    words.count = 0;
    for (uint32_t i = 0; i < spvp_operand_count(m, entry); i++) {
      uint32_t word = spvp_operand(m, entry, i);
      bool is_variable = i > SPVP_ENTRY_FUNCTION && spvp_is_reference(m, entry, i);
      if (!is_variable || is_needed(&t, entry, word)) spvp_push(m, &words, word);
    }
    spvp_rewrite_span(m, entry, SpvOpEntryPoint, 0, spvp_list_span(&words));
  }
  return SPVP_OK;
}
