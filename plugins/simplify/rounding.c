// Keeps the number of a value's uses from deciding how a float is rounded.
//
// Many rules change no bits, and apply only where they save code, which depends on what else uses a
// value. Such a rule can still bring two constants together. If nothing else uses v * 2, then
//
//   (v * 2).x * 3   becomes   (v.x * 2) * 3   and then   v.x * 6,
//
// which rounds differently. Two shaders that share the expression would disagree, so those rules
// ask here first. Under `float: fast` nothing holds them back.
#include "plugins/simplify/simplifier.h"

enum { MAX_COPIES = 16, MAX_VISITS = 64 };

bool must_round_alike(const simplifier* s, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(s->m, inst);
  bool computes = (opcode >= SpvOpFNegate && opcode <= SpvOpDot) || opcode == SpvOpExtInst;
  return computes && spvp_is_float(s->m, spvp_type_of(s->m, inst)) && !allows(s, inst, TRANSFORM);
}

enum { SUMS = 1, PRODUCTS = 2 };

// The kinds of chain in which the instruction can be regrouped.
static uint32_t chains_of(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpFNegate) return SUMS | PRODUCTS;
  uint32_t chains = (opcode == SpvOpFAdd || opcode == SpvOpFSub) * SUMS |
                    (opcode == SpvOpFMul || opcode == SpvOpFDiv) * PRODUCTS;
  if (!chains) return 0;
  bool has_constant = is_constant(m, spvp_lhs(m, inst)) || is_constant(m, spvp_rhs(m, inst));
  return has_constant ? chains : 0;
}

// Whether the scalar is put into a vector that is used in such a chain. If there are too many uses
// to follow, it may be.
static bool feeds_chain(const spvp_module* m, spvp_inst scalar, uint32_t chains) {
  spvp_inst copies[MAX_COPIES] = {scalar};
  uint32_t count = 1;
  uint32_t visits = 0;
  for (uint32_t i = 0; i < count; i++) {
    spvp_foreach_user (m, copies[i], user) {
      SpvOp opcode = spvp_opcode(m, user);
      if (++visits > MAX_VISITS || (i && chains_of(m, user) & chains)) return true;
      if (opcode == SpvOpCompositeExtract || !spvp_has_trait(m, user, SPVP_TRAIT_COMPOSITE))
        continue;
      if (count == MAX_COPIES) return true;
      copies[count++] = user;
    }
  }
  return false;
}

bool would_regroup_as_vector(const simplifier* s, spvp_inst scalar) {
  const spvp_module* m = s->m;
  uint32_t chains = chains_of(m, scalar);
  if (!chains || !must_round_alike(s, scalar)) return false;
  spvp_foreach (spvp_arguments(m, scalar), operand) {
    if (spvp_opcode(m, operand) != SpvOpCompositeExtract) continue;
    if (chains_of(m, spvp_extract_composite(m, operand)) & chains) return true;
  }
  return feeds_chain(m, scalar, chains);
}
