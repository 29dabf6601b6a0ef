// Kinds that change only memory operands and decorations.
#include "plugins/fuzz-data/common.h"

// set-memory-operands-mask

static uint32_t mask_operand(const spvp_module* m, spvp_inst access) {
  return spvp_opcode(m, access) == SpvOpLoad ? 1 : 2;
}

static const char* check_access(spvp_module* m, const void* instance) {
  spvp_inst inst = target_of(instance);
  bool is_access =
      is_among(spvp_opcode(m, inst), SPVP_WORDS(SpvOpLoad, SpvOpStore, SpvOpCopyMemory)) &&
      is_plain_type(m, spvp_pointee_of(m, spvp_operand(m, inst, 0)));
  return is_access ? NULL : "the instruction is no load, store or copy of plain data";
}

bool propose_mask(spvp_module* m, void* instance) {
  new_mask* t = instance;
  if (!propose_target(m, &t->access, check_access)) return false;
  spvp_inst access = t->access.instruction;
  t->mask = spvp_operand(m, access, mask_operand(m, access)) ^ SpvMemoryAccessNontemporalMask;
  if (!spvp_random(m, 4)) t->mask |= SpvMemoryAccessVolatileMask;
  return true;
}

const char* check_mask(spvp_module* m, const void* instance) {
  const new_mask* t = instance;
  spvp_inst access = t->access.instruction;
  uint32_t old = spvp_operand(m, access, mask_operand(m, access));
  uint32_t free_bits = SpvMemoryAccessNontemporalMask | (SpvMemoryAccessVolatileMask & ~old);
  if ((t->mask ^ old) & ~free_bits) return "the mask may only toggle Nontemporal and add Volatile";
  return check_access(m, &t->access);
}

void apply_mask(spvp_module* m, const void* instance) {
  const new_mask* t = instance;
  spvp_inst access = t->access.instruction;
  uint32_t index = mask_operand(m, access);
  spvp_list operands = {0};
  spvp_push_all(m, &operands, spvp_span_of(spvp_operands(m, access, 0).items, index));
  spvp_push(m, &operands, t->mask);
  spvp_push_all(m, &operands, spvp_operands(m, access, index + 1));
  spvp_rewrite_span(m, access, spvp_opcode(m, access), spvp_type_of(m, access),
                    spvp_list_span(&operands));
}

// add-no-contraction-decoration

const char* check_no_contraction(spvp_module* m, const void* instance) {
  spvp_inst inst = target_of(instance);
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode < SpvOpSNegate || opcode > SpvOpDot || !is_plain(m, inst) ||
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

PROPOSE_ANY_TARGET(no_contraction)

void apply_no_contraction(spvp_module* m, const void* instance) {
  spvp_decorate(m, target_of(instance), SpvDecorationNoContraction);
}

// add-relaxed-decoration

const char* check_relaxed(spvp_module* m, const void* instance) {
  spvp_inst inst = target_of(instance);
  if (spvp_width(m, spvp_type_of(m, inst)) != 32 || spvp_is(m, inst, SPVP_RELAXED_PRECISION)) {
    return "the result is not made of 32-bit numbers of full precision";
  }
  if (!spvp_never_runs(m, inst)) return "the block is not known to be dead";
  return spvp_is_structured(m) ? NULL : "only shaders may use RelaxedPrecision";
}

PROPOSE_ANY_TARGET(relaxed)

void apply_relaxed(spvp_module* m, const void* instance) {
  spvp_decorate(m, target_of(instance), SpvDecorationRelaxedPrecision);
}
