// Kinds that change only memory operands and decorations.
#include "plugins/fuzz-data/common.h"

// set-memory-operands-mask

static const char* check_access(spvp_module* m, spvp_inst inst) {
  bool is_access =
      is_among(spvp_opcode(m, inst), SPVP_WORDS(SpvOpLoad, SpvOpStore, SpvOpCopyMemory)) &&
      is_plain_type(m, spvp_pointee_of(m, spvp_accessed_pointer(m, inst)));
  return is_access ? NULL : "the instruction is no load, store or copy of plain data";
}

bool propose_mask(spvp_module* m, new_mask* t) {
  if (!pick_inst(m, &t->instruction, check_access)) return false;
  t->mask = spvp_operand(m, t->instruction, spvp_mask_index(m, t->instruction)) ^
            SpvMemoryAccessNontemporalMask;
  if (!spvp_random(m, 4)) t->mask |= SpvMemoryAccessVolatileMask;
  return true;
}

const char* check_mask(spvp_module* m, const new_mask* t) {
  uint32_t old = spvp_operand(m, t->instruction, spvp_mask_index(m, t->instruction));
  uint32_t free_bits = SpvMemoryAccessNontemporalMask | (SpvMemoryAccessVolatileMask & ~old);
  if ((t->mask ^ old) & ~free_bits) return "the mask may only toggle Nontemporal and add Volatile";
  return check_access(m, t->instruction);
}

void apply_mask(spvp_module* m, const new_mask* t) {
  spvp_splice_operands(m, t->instruction, spvp_mask_index(m, t->instruction), 1,
                       SPVP_WORDS(t->mask));
}

// add-no-contraction-decoration

const char* check_no_contraction(spvp_module* m, spvp_inst inst) {
  if (!spvp_has_trait(m, inst, SPVP_TRAIT_ARITHMETIC) || !is_plain(m, inst) ||
      spvp_is(m, inst, SPVP_DECORATED)) {
    return "the instruction is no undecorated arithmetic";
  }
  if (!spvp_is_int(m, spvp_type_of(m, inst)) && !spvp_never_runs(m, inst)) {
    return "float arithmetic that runs may round differently when it is not contracted";
  }
  if (!spvp_is_structured(m) || spvp_has_capability(m, SpvCapabilityFloatControls2)) {
    return "only shaders without FloatControls2 may use NoContraction";
  }
  return NULL;
}

void apply_no_contraction(spvp_module* m, spvp_inst inst) {
  spvp_decorate(m, inst, SpvDecorationNoContraction);
}

// add-relaxed-decoration

const char* check_relaxed(spvp_module* m, spvp_inst inst) {
  if (spvp_width(m, spvp_type_of(m, inst)) != 32 || spvp_is(m, inst, SPVP_RELAXED_PRECISION)) {
    return "the result is not made of 32-bit numbers of full precision";
  }
  if (!spvp_never_runs(m, inst)) return "the block is not known to be dead";
  return spvp_is_structured(m) ? NULL : "only shaders may use RelaxedPrecision";
}

void apply_relaxed(spvp_module* m, spvp_inst inst) {
  spvp_decorate(m, inst, SpvDecorationRelaxedPrecision);
}
