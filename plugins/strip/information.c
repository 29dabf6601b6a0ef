// Removes what only debuggers and reflection read.

#include "plugins/strip/passes.h"

static void remove_non_semantic_extensions(spvp_module* m) {
  spvp_foreach_in (m, SPVP_IMPORTS, import) {
    if (spvp_is_non_semantic_set(m, import)) return;
  }
  spvp_remove_extension(m, "SPV_KHR_non_semantic_info");
  spvp_remove_extension(m, "SPV_KHR_relaxed_extended_instruction");
}

// Removes the instructions of a set, and the set with its last one.
static void remove_set(spvp_module* m, spvp_inst import, const spvp_map* kept) {
  spvp_list users = spvp_list_users(m, import);
  spvp_foreach (users, user) {
    if (!spvp_is_removed(m, user) && !(kept && spvp_get(kept, user))) spvp_remove(m, user);
  }
  if (!spvp_is_used(m, import)) spvp_remove(m, import);
}

// Marks the debug instructions that those of other non-semantic sets refer to.
static void mark_needed_descriptions(spvp_module* m, spvp_map* needed) {
  spvp_list work = {0};
  spvp_foreach_in (m, SPVP_IMPORTS, import) {
    if (spvp_set_of(m, import) != SPVP_SET_NON_SEMANTIC) continue;
    spvp_foreach_user (m, import, user) spvp_push(m, &work, user);
  }
  for (spvp_inst inst; (inst = spvp_pop(m, &work));) {
    spvp_foreach_input (m, inst, operand) {
      if (spvp_is(m, operand, SPVP_DEBUG_INFO) && spvp_mark(m, needed, operand)) {
        spvp_push(m, &work, operand);
      }
    }
  }
}

static void remove_unused_in(spvp_module* m, spvp_inst section) {
  // Backwards, as a source comes after the string that it uses.
  for (spvp_inst inst = spvp_last(m, section), earlier; inst; inst = earlier) {
    earlier = spvp_prev(m, inst);
    if (!spvp_is(m, inst, SPVP_RESULT) || !spvp_is_used(m, inst)) spvp_remove(m, inst);
  }
}

spvp_status strip_debug(spvp_module* m) {
  spvp_map* needed = spvp_new_map(m);
  mark_needed_descriptions(m, needed);
  remove_unused_in(m, SPVP_NAMES);
  remove_unused_in(m, SPVP_PROCESSES);
  remove_unused_in(m, SPVP_LOCATIONS);
  spvp_foreach_in (m, SPVP_IMPORTS, import) {
    if (spvp_set_of(m, import) == SPVP_SET_DEBUG_INFO) remove_set(m, import, needed);
  }
  remove_unused_in(m, SPVP_SOURCES);
  remove_non_semantic_extensions(m);
  return SPVP_OK;
}

spvp_status strip_non_semantic(spvp_module* m) {
  bool has_strings = false;
  spvp_foreach_in (m, SPVP_DECORATIONS, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    SpvOp opcode = spvp_opcode(m, decoration);
    if (kind == SpvDecorationUserSemantic || kind == SpvDecorationUserTypeGOOGLE ||
        kind == SpvDecorationCounterBuffer) {
      spvp_remove(m, decoration);
    } else {
      has_strings |= opcode == SpvOpDecorateString || opcode == SpvOpMemberDecorateString;
    }
  }
  spvp_foreach_in (m, SPVP_IMPORTS, import) {
    if (spvp_is_non_semantic_set(m, import)) remove_set(m, import, NULL);
  }
  remove_non_semantic_extensions(m);
  spvp_remove_extension(m, "SPV_GOOGLE_user_type");
  // Before SPIR-V 1.4, either of these allows OpDecorateString, and the first OpDecorateId.
  bool has_ids = spvp_find(m, spvp_first(m, SPVP_DECORATIONS), SpvOpDecorateId);
  if (!(has_strings || has_ids) || m->version >= 0x00010400) {
    spvp_remove_extension(m, "SPV_GOOGLE_hlsl_functionality1");
  }
  if (!has_strings) spvp_remove_extension(m, "SPV_GOOGLE_decorate_string");
  return SPVP_OK;
}
