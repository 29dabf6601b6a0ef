// Kinds that replace one use of a value: by a synonym, or by anything if it is irrelevant.
#include "plugins/fuzz-data/common.h"

spvp_inst used_value(const spvp_module* m, spvp_operand_use use) {
  return spvp_is_reference(m, use.user, use.index) ? spvp_operand(m, use.user, use.index) : 0;
}

// Whether an operand of an access chain may be computed at run time. Outside the invocation's own
// memory that can need a capability, and the index of a struct's member is always a constant.
static bool is_free_index(const spvp_module* m, spvp_inst chain, uint32_t operand) {
  spvp_inst base = spvp_chain_base(m, chain);
  if (operand == SPVP_CHAIN_BASE || !is_own_memory(m, base)) return false;
  spvp_type indexed = spvp_step_at(m, chain, operand).type;
  return spvp_opcode(m, indexed) != SpvOpTypeStruct && is_plain_type(m, spvp_pointee_of(m, base));
}

// Whether the operand may be any value of its type, rather than only a constant, say.
static bool takes_any_value(const spvp_module* m, spvp_operand_use use) {
  static const struct {
    SpvOp first, last;
  } computations[] = {
      {SpvOpVectorExtractDynamic, SpvOpTranspose}, {SpvOpConvertFToU, SpvOpQuantizeToF16},
      {SpvOpBitcast, SpvOpFwidthCoarse},           {SpvOpPhi, SpvOpPhi},
      {SpvOpFunctionCall, SpvOpFunctionCall},      {SpvOpStore, SpvOpStore},
      {SpvOpBranchConditional, SpvOpSwitch},       {SpvOpReturnValue, SpvOpReturnValue},
  };
  SpvOp opcode = spvp_opcode(m, use.user);
  if (spvp_is_access_chain(m, use.user)) return is_free_index(m, use.user, use.index);
  if (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageWrite) {
    spvp_type image = spvp_type_of(m, spvp_image_operand(m, use.user));
    return use.index == SPVP_IMAGE_COORDINATE && spvp_image_dim(m, image) != SpvDimSubpassData;
  }
  if (opcode == SpvOpExtInst) return spvp_set_of(m, use.user) == SPVP_SET_GLSL;
  if (opcode == SpvOpStore && use.index != SPVP_STORE_OBJECT) return false;
  for (uint32_t i = 0; i < SPVP_COUNT(computations); i++) {
    if (opcode >= computations[i].first && opcode <= computations[i].last) return true;
  }
  return false;
}

bool is_replaceable(spvp_module* m, spvp_operand_use use) {
  spvp_inst value = used_value(m, use);
  return takes_any_value(m, use) && is_plain(m, value) && !spvp_is(m, value, SPVP_NON_UNIFORM);
}

spvp_inst needed_before(const spvp_module* m, spvp_operand_use use) {
  if (spvp_opcode(m, use.user) == SpvOpPhi) {
    return spvp_at_exit(m, spvp_operand(m, use.user, use.index | 1)).before;
  }
  if (!spvp_is(m, use.user, SPVP_TERMINATOR)) return use.user;
  return spvp_at_exit(m, spvp_parent(m, use.user)).before;
}

bool pick_use(spvp_module* m, spvp_operand_use* use, value_test test, spvp_inst like) {
  SPVP_VECTOR(spvp_operand_use) found = {0};
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      spvp_foreach_reference (m, inst, index) {
        spvp_inst value = spvp_operand(m, inst, index);
        if (!test(m, value) || (like && !spvp_same_value(m, like, value))) continue;
        spvp_operand_use candidate = {inst, index};
        if (is_replaceable(m, candidate)) spvp_append(m, &found, candidate);
      }
    }
  }
  uint32_t at = spvp_random(m, found.count);
  *use = found.count ? found.items[at] : (spvp_operand_use){0};
  return use->user != 0;
}

static const char* check_substitution(spvp_module* m, const substitution* t) {
  spvp_inst value = used_value(m, t->use);
  if (!is_replaceable(m, t->use)) return NOT_REPLACEABLE;
  if (t->replacement == value || !is_plain(m, t->replacement) ||
      spvp_type_of(m, t->replacement) != spvp_type_of(m, value)) {
    return "the replacement is not another value of the same type";
  }
  if (!spvp_is_available_before(m, t->replacement, needed_before(m, t->use))) {
    return "the replacement is not available at the use";
  }
  return NULL;
}

// replace-id-with-synonym

bool has_synonym(spvp_module* m, spvp_inst value) { return spvp_next_synonym(m, value) != value; }

spvp_inst pick_synonym(spvp_module* m, spvp_inst value, spvp_inst before) {
  spvp_list found = {0};
  for (spvp_inst at = spvp_next_synonym(m, value); at != value; at = spvp_next_synonym(m, at)) {
    if (spvp_is_available_before(m, at, before)) spvp_push(m, &found, at);
  }
  return spvp_pick(m, spvp_list_span(&found));
}

bool propose_use_synonym(spvp_module* m, substitution* t) {
  enum { TRIES = 4 };  // most uses come before their value's synonyms
  for (int i = 0; i < TRIES && !t->replacement && pick_use(m, &t->use, has_synonym, 0); i++) {
    t->replacement = pick_synonym(m, used_value(m, t->use), needed_before(m, t->use));
  }
  return t->replacement != 0;
}

const char* check_use_synonym(spvp_module* m, const substitution* t) {
  const char* fault = check_substitution(m, t);
  if (fault || are_synonyms(m, used_value(m, t->use), t->replacement)) return fault;
  return "the two values are not known to be synonyms";
}

void apply_use_synonym(spvp_module* m, const substitution* t) {
  spvp_set_operand(m, t->use.user, t->use.index, t->replacement);
}

// replace-irrelevant-id

bool propose_use_anything(spvp_module* m, substitution* t) {
  if (!pick_use(m, &t->use, is_irrelevant, 0)) return false;
  spvp_type type = spvp_type_of(m, used_value(m, t->use));
  t->replacement = pick_value(m, needed_before(m, t->use), is_plain, type);
  return t->replacement != 0;
}

const char* check_use_anything(spvp_module* m, const substitution* t) {
  if (!is_irrelevant(m, used_value(m, t->use))) return "the value is not known to be irrelevant";
  return check_substitution(m, t);
}

void apply_use_anything(spvp_module* m, const substitution* t) { apply_use_synonym(m, t); }
