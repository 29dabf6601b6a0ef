// Keeps the first of each set of module-level instructions that say the same.

#include "plugins/strip/passes.h"

// Instructions that differ but have one hash take the keys after it.
static spvp_inst first_identical(spvp_module* m, spvp_small_map* seen, spvp_inst inst) {
  for (uint64_t key = spvp_hash_inst(m, inst);; key++) {
    spvp_inst* first = spvp_small_slot(m, seen, key);
    if (!*first) *first = inst;
    if (spvp_is_identical(m, *first, inst)) return *first;
  }
}

static bool is_plain_type(const spvp_module* m, spvp_inst inst) {
  if (!spvp_is(m, inst, SPVP_TYPE) || !spvp_is(m, inst, SPVP_RESULT) ||
      spvp_is(m, inst, SPVP_DECORATED) ||
      spvp_opcode(m, spvp_next(m, inst)) == SpvOpTypeStructContinuedINTEL) {
    return false;
  }
  spvp_foreach_attachment (m, inst, use) {
    if (spvp_opcode(m, spvp_user(m, use)) == SpvOpTypeForwardPointer) return false;
  }
  return true;
}

// Merging a constant that a type uses could make two types identical, and only array types may be.
// SPIRV-Cross does not declare one that gives the size of a workgroup, so other code may not use
// it.
static bool must_stay_apart(const spvp_module* m, spvp_inst constant) {
  spvp_foreach_user (m, constant, user) {
    SpvOp opcode = spvp_opcode(m, user);
    if ((spvp_is(m, user, SPVP_TYPE) && opcode != SpvOpTypeArray) ||
        opcode == SpvOpExecutionModeId || spvp_decoration(m, user, SpvDecorationBuiltIn)) {
      return true;
    }
  }
  return false;
}

// Specialisation constants with one SpecId, type and default always have the same value.
static void merge_spec_constants(spvp_module* m) {
  spvp_small_map by_id = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (!spvp_is(m, inst, SPVP_SPEC_CONSTANT) || spvp_is_preserved(m, inst)) continue;
    spvp_inst id = spvp_decoration(m, inst, SpvDecorationSpecId);
    if (!id || spvp_has_other_decorations(m, inst, SpvDecorationSpecId)) continue;
    if (must_stay_apart(m, inst)) continue;
    uint32_t number = spvp_decoration_value(m, id);
    spvp_inst* first =
        spvp_small_slot(m, &by_id, spvp_hash_words(m, spvp_hash_inst(m, inst), SPVP_WORDS(number)));
    if (!*first) *first = inst;
    if (spvp_is_identical(m, *first, inst) &&
        spvp_decorated_value(m, *first, SpvDecorationSpecId, 0) == number) {
      spvp_substitute(m, inst, *first);
    }
  }
}

// Returns whether it found a duplicate.
static bool merge_section(spvp_module* m, spvp_inst section) {
  spvp_small_map seen = {0};
  bool merged = false;
  spvp_foreach_in (m, section, inst) {
    if (section == SPVP_GLOBALS && !is_plain_type(m, inst)) continue;
    spvp_inst first = first_identical(m, &seen, inst);
    if (first != inst) spvp_substitute(m, inst, first);
    merged |= first != inst;
  }
  return merged;
}

// OpCopyLogical needs two types that differ, and the two may have been merged.
static void fix_logical_copies(spvp_module* m) {
  spvp_foreach_inst_in_module (m, inst) {
    if (spvp_opcode(m, inst) != SpvOpCopyLogical) continue;
    spvp_inst source = spvp_source(m, inst);
    if (spvp_type_of(m, source) == spvp_type_of(m, inst)) spvp_forward(m, inst, source);
  }
}

spvp_status remove_duplicates(spvp_module* m) {
  merge_section(m, SPVP_CAPABILITIES);
  merge_section(m, SPVP_EXTENSIONS);
  merge_section(m, SPVP_IMPORTS);
  merge_section(m, SPVP_DECORATIONS);
  merge_spec_constants(m);
  if (merge_section(m, SPVP_GLOBALS)) fix_logical_copies(m);
  return SPVP_OK;
}
