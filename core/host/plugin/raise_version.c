// Raises a module's SPIR-V version, unless the module has something that a version on the way
// forbids. The wider entry-point interfaces of 1.4 are filled in when the pass ends.
#include "core/host/ir/journal.h"
#include "core/host/plugin/state.h"
#include "core/host/plugin/target.h"

typedef struct raising {
  spvp_module* m;
  uint32_t version;
  spvp_map* marks;
} raising;

static bool crosses(const raising* r, uint32_t minor) {
  return r->m->version < SPIRV_VERSION(1, minor) && r->version >= SPIRV_VERSION(1, minor);
}

static bool was_removed(const raising* r, const grammar_entry* entry) {
  return entry && entry->last_version < r->version;
}

static bool uses_removed_word(const raising* r, spvp_inst inst) {
  const ir_module* ir = ir_of(r->m);
  for (uint32_t i = 0; i < spvp_operand_count(r->m, inst); i++) {
    operand_kind kind = ir_kinds(ir, inst)[i];
    if (operand_is_enum(kind) && !operand_is_mask(kind) &&
        was_removed(r, grammar_enumerant(ir->grammar, kind, spvp_operand(r->m, inst, i))))
      return true;
  }
  return was_removed(r, grammar_opcode(ir->grammar, spvp_opcode(r->m, inst)));
}

static bool lists_a_variable_twice(spvp_module* m, spvp_inst entry) {
  spvp_map* seen = spvp_new_map(m);
  spvp_foreach_reference (m, entry, i) {
    if (spvp_get(seen, spvp_operand(m, entry, i))) return true;
    spvp_put(m, seen, spvp_operand(m, entry, i), true);
  }
  return false;
}

// Types come after their parts, so one walk marks all that hold an explicit layout.
static void mark_explicit_layout(const raising* r, spvp_type type) {
  spvp_module* m = r->m;
  bool has_layout = false;
  spvp_foreach_decoration (m, type, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    has_layout |= kind == SpvDecorationOffset || kind == SpvDecorationArrayStride ||
                  kind == SpvDecorationMatrixStride || kind == SpvDecorationBlock;
  }
  spvp_foreach_reference (m, type, i) has_layout |= spvp_get(r->marks, spvp_operand(m, type, i));
  spvp_put(m, r->marks, type, has_layout);
}

static bool points_to_own_memory_with_layout(const raising* r, spvp_type pointer) {
  SpvStorageClass storage = spvp_storage_class(r->m, pointer);
  return (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) &&
         spvp_get(r->marks, spvp_pointee(r->m, pointer));
}

// From 1.6 on, a shader that can demote has to read this built-in as volatile.
static bool is_helper_flag_that_changes(spvp_module* m, spvp_inst decoration) {
  return spvp_decoration_kind(m, decoration) == SpvDecorationBuiltIn &&
         spvp_decoration_value(m, decoration) == SpvBuiltInHelperInvocation &&
         spvp_has_capability(m, SpvCapabilityDemoteToHelperInvocation);
}

static bool breaks_newer_rule(const raising* r, spvp_inst inst) {
  spvp_module* m = r->m;
  switch (spvp_opcode(m, inst)) {
    case SpvOpEntryPoint:
      return crosses(r, 4) && lists_a_variable_twice(m, inst);
    case SpvOpTypeStruct:
    case SpvOpTypeArray:
      mark_explicit_layout(r, inst);
      return false;
    case SpvOpTypePointer:
      return crosses(r, 5) && points_to_own_memory_with_layout(r, inst);
    case SpvOpBranchConditional:
      return crosses(r, 6) && spvp_true_target(m, inst) == spvp_false_target(m, inst);
    case SpvOpTypeSampledImage:
      return crosses(r, 6) && spvp_image_dim(m, spvp_operand(m, inst, 0)) == SpvDimBuffer;
    case SpvOpDecorate:
      return crosses(r, 6) && is_helper_flag_that_changes(m, inst);
    default:
      return false;
  }
}

static bool fits_version(const raising* r) {
  for (spvp_inst section = SPVP_CAPABILITIES; section < SPVP_LOCATIONS; section++) {
    for (spvp_inst inst = section; (inst = ir_walk(ir_of(r->m), section, inst));) {
      if (uses_removed_word(r, inst) || breaks_newer_rule(r, inst)) return false;
    }
  }
  return true;
}

bool target_require_version(spvp_module* m, uint32_t version) {
  ir_module* ir = ir_of(m);
  if (version & ~SPIRV_VERSION(0xFF, 0xFF) || !version)
    ir_fail(ir, "it asked for the SPIR-V version 0x%x. Write one with SPVP_VERSION_OF", version);
  if (m->failed) return false;
  if (m->version >= version) return true;
  if (version > target_view(m)->spirv_version) return false;
  if (!ir->journal->is_open) ir_fail(ir, "it tried to change a module that it may only read");
  if (!fits_version(&(raising){m, version, spvp_new_map(m)})) return false;
  journal_set_version(ir, version);
  return !m->failed;
}
