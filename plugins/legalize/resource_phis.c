// No phi or select may choose between images, samplers or logical pointers, but one may choose an
// index. So where all the alternatives are computed in the same way, the choice moves to their
// operands:
//
//   phi(load(chain(textures, i)),          load(chain(textures, phi(i, j, 0)))
//       load(chain(textures, j)), undef)
//
// A web of choices is resolved as one. A choice between two variables stays as it is.
// Unless all invocations choose alike, the new index of a descriptor is marked NonUniform.
#include "plugins/legalize/choices.h"
#include "plugins/legalize/passes.h"

enum { MOST_STEPS = 64, MOST_ELEMENTS = 4096 };

typedef struct resolver {
  spvp_module* m;
  choice_web web;
  spvp_list operands;  // for each operand of the leaves, its value at each choice of the web
  spvp_list work, words;
  spvp_list divergent;     // pairs of a new chain and its operand that needs NonUniform
  spvp_map* values;        // by leaf: one of its operands
  spvp_map* unresolvable;  // choices that cannot be resolved
} resolver;

// The operand that all leaves share and that is available everywhere, or 0.
static spvp_inst common_operand(resolver* r, uint32_t index) {
  spvp_inst first = spvp_operand(r->m, r->web.leaves.items[0], index);
  spvp_foreach (r->web.leaves, leaf) {
    spvp_inst other = spvp_operand(r->m, leaf, index);
    if (!spvp_is_global(r->m, other) || !spvp_same_value(r->m, first, other)) return 0;
  }
  return first;
}

// Whether invocations may get different values for this operand where the leaves had none. Those
// that take an undefined alternative do not count, as they may not use the result.
static bool diverges(resolver* r, uint32_t index) {
  spvp_module* m = r->m;
  spvp_inst only = spvp_operand(m, r->web.leaves.items[0], index);
  spvp_foreach (r->web.leaves, leaf) only = spvp_operand(m, leaf, index) == only ? only : 0;
  if (only && spvp_is_uniform(m, only, SpvScopeWorkgroup)) return false;
  return web_diverges(&r->web);
}

static bool may_vary(resolver* r, uint32_t index) {
  const spvp_module* m = r->m;
  spvp_inst first = r->web.leaves.items[0];
  spvp_foreach (r->web.leaves, leaf) {
    spvp_type type = spvp_type_of(m, spvp_operand(m, leaf, index));
    spvp_type wanted = spvp_type_of(m, spvp_operand(m, first, index));
    if (type != wanted && !(index && spvp_width(m, type) == spvp_width(m, wanted))) return false;
  }
  if (!index) return true;
  // No decoration lets an index into push constants differ between invocations.
  if (spvp_storage_of(m, first) == SpvStorageClassPushConstant && diverges(r, index)) return false;
  return spvp_opcode(m, spvp_step_at(m, first, index).type) != SpvOpTypeStruct;
}

static bool may_repeat(spvp_module* m, spvp_inst inst) {
  if (spvp_is_chain_or_copy(m, inst)) return true;
  return spvp_opcode(m, inst) == SpvOpLoad && spvp_operand_count(m, inst) == 1 &&
         spvp_stability_of(m, spvp_load_pointer(m, inst)) == SPVP_READ_ONLY;
}

static bool leaves_agree(resolver* r) {
  spvp_module* m = r->m;
  spvp_inst first = r->web.leaves.items[0];
  spvp_foreach (r->web.leaves, leaf) {
    if (!may_repeat(m, leaf) || spvp_opcode(m, leaf) != spvp_opcode(m, first) ||
        spvp_operand_count(m, leaf) != spvp_operand_count(m, first)) {
      return false;
    }
  }
  for (uint32_t i = 0; i < spvp_operand_count(m, first); i++) {
    if (!common_operand(r, i) && !may_vary(r, i)) return false;
  }
  return true;
}

// Gives each choice of the web a counterpart that chooses between the leaves' operands.
static void choose_operand(resolver* r, uint32_t index) {
  spvp_module* m = r->m;
  spvp_inst common = common_operand(r, index);
  if (common) {
    spvp_push_all(m, &r->operands, spvp_repeat_item(m, common, r->web.choices.count));
    return;
  }
  spvp_type type = spvp_type_of(m, spvp_operand(m, r->web.leaves.items[0], index));
  spvp_clear(r->values);
  spvp_foreach (r->web.leaves, leaf) {
    spvp_put(m, r->values, leaf,
             spvp_emit_bitcast(m, spvp_before(m, leaf), type, spvp_operand(m, leaf, index)));
  }
  spvp_span copies =
      web_copy(&r->web, type, r->values, index ? spvp_zero(m, type) : spvp_undef(m, type));
  spvp_push_all(m, &r->operands, copies);
  if (!index) spvp_push_all(m, &r->work, copies);
}

static void move_choice_to_operands(resolver* r) {
  spvp_module* m = r->m;
  spvp_inst first = r->web.leaves.items[0];
  uint32_t count = spvp_operand_count(m, first);
  spvp_inst marked = 0;
  spvp_foreach (r->web.leaves, leaf) marked = spvp_is(m, leaf, SPVP_NON_UNIFORM) ? leaf : marked;
  r->operands.count = 0;
  spvp_list divergent = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (spvp_selects_descriptor(m, first, i) && !common_operand(r, i) && diverges(r, i)) {
      spvp_push(m, &divergent, i);
    }
  }
  for (uint32_t i = 0; i < count; i++) choose_operand(r, i);
  spvp_foreach_index (m, r->web.choices.count, k) {
    spvp_inst choice = r->web.choices.items[k];
    r->words.count = 0;
    for (uint32_t i = 0; i < count; i++) {
      spvp_push(m, &r->words, spvp_at(&r->operands, i * r->web.choices.count + k));
    }
    spvp_inst value = spvp_emit_span(m, after_choice(m, choice), spvp_opcode(m, first),
                                     spvp_type_of(m, first), spvp_list_span(&r->words));
    spvp_inherit(m, value, marked ? marked : choice, SPVP_NON_UNIFORM);
    spvp_foreach (divergent, at) spvp_push_all(m, &r->divergent, SPVP_WORDS(value, at));
    spvp_substitute(m, choice, value);
  }
}

static bool take_step(resolver* r, spvp_inst root) {
  spvp_module* m = r->m;
  web_gather(&r->web, root);
  if (!r->web.leaves.count) return false;
  spvp_inst only = r->web.leaves.items[0];
  spvp_foreach (r->web.leaves, leaf) only = leaf == only ? only : 0;
  if (spvp_is_global(m, only) || spvp_opcode(m, only) == SpvOpVariable ||
      spvp_opcode(m, only) == SpvOpFunctionParameter) {
    spvp_foreach (r->web.choices, choice) spvp_substitute(m, choice, only);
    return true;
  }
  if (!leaves_agree(r)) return false;
  move_choice_to_operands(r);
  return true;
}

static void resolve(resolver* r, spvp_inst root) {
  spvp_module* m = r->m;
  uint32_t before = spvp_savepoint(m);
  uint64_t steps = 0;
  r->work.count = r->divergent.count = 0;
  web_gather(&r->web, root);
  uint64_t most_steps = (uint64_t)MOST_STEPS * r->web.choices.count;
  for (spvp_inst choice = root; choice; choice = spvp_pop(m, &r->work)) {
    if (spvp_is_removed(m, choice) || (++steps <= most_steps && take_step(r, choice))) continue;
    spvp_roll_back(m, before);
    web_gather(&r->web, root);
    spvp_foreach (r->web.choices, member) spvp_mark(m, r->unresolvable, member);
    return;
  }
  for (uint32_t i = 0; i + 1 < r->divergent.count; i += 2) {
    mark_non_uniform(m, r->divergent.items[i], r->divergent.items[i + 1]);
  }
}

static spvp_inst choose_element(resolver* r, spvp_inst choice, uint32_t element) {
  spvp_module* m = r->m;
  spvp_type type = spvp_element_type(m, spvp_type_of(m, choice), element);
  bool is_phi = spvp_opcode(m, choice) == SpvOpPhi;
  r->words.count = 0;
  spvp_foreach_reference (m, choice, i) {
    spvp_inst value = spvp_operand(m, choice, i);
    spvp_cursor at =
        is_phi ? spvp_at_exit(m, spvp_operand(m, choice, i | 1)) : spvp_before(m, choice);
    if (is_alternative(m, choice, i)) {
      value = spvp_opcode(m, value) == SpvOpUndef ? spvp_undef(m, type)
                                                  : spvp_emit_extract(m, at, value, element);
    }
    spvp_push(m, &r->words, value);
  }
  return spvp_emit_span(m, spvp_before(m, choice), spvp_opcode(m, choice), type,
                        spvp_list_span(&r->words));
}

// Chooses each element by itself. The extractions are left for simplify-instructions to resolve.
static void split(resolver* r, spvp_inst choice) {
  spvp_module* m = r->m;
  spvp_type type = spvp_type_of(m, choice);
  uint32_t count = spvp_element_count(m, type);
  if (!count || count > MOST_ELEMENTS) return;
  r->operands.count = 0;
  for (uint32_t i = 0; i < count; i++) spvp_push(m, &r->operands, choose_element(r, choice, i));
  spvp_inst whole = spvp_emit_span(m, after_choice(m, choice), SpvOpCompositeConstruct, type,
                                   spvp_list_span(&r->operands));
  spvp_inherit(m, whole, choice, SPVP_NON_UNIFORM);
  spvp_substitute(m, choice, whole);
}

spvp_status resolve_resource_phis(spvp_module* m, spvp_function function) {
  resolver r = {m, .web = {m, .position = spvp_new_map(m)}, .values = spvp_new_map(m),
                .unresolvable = spvp_new_map(m)};
  spvp_map* known = spvp_new_map(m);
  spvp_list choices = {0};
  spvp_foreach_inst (m, function, inst) {
    if (is_choice(m, inst) && holds_resource(m, known, spvp_type_of(m, inst))) {
      spvp_push(m, &choices, inst);
    }
  }
  bool is_legalizing = spvp_get_option(m, "legalizing")->integer;
  spvp_foreach (choices, choice) {
    if (spvp_is_removed(m, choice) || spvp_get(r.unresolvable, choice)) continue;
    if (!spvp_has_trait(m, spvp_type_of(m, choice), SPVP_TRAIT_AGGREGATE_TYPE)) {
      resolve(&r, choice);
    } else if (is_legalizing) {
      split(&r, choice);
    }
  }
  // While legalising, other passes keep bringing resources out of local variables to their users.
  if (choices.count || is_legalizing) spread_non_uniform(m, function);
  return SPVP_OK;
}
