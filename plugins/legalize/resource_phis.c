// No phi or select may choose between images, samplers or logical pointers, but one may choose an
// index. So where all the alternatives are computed in the same way, the choice moves to their
// operands:
//
//   phi(load(chain(textures, i)),          load(chain(textures, phi(i, j, 0)))
//       load(chain(textures, j)), undef)
//
// A choice is a phi or a select. Choices that feed each other form a web, which is resolved as one,
// and its leaves are the other values that feed it. A choice between two variables stays as it is.
// Unless all invocations choose alike, the new index of a descriptor is marked NonUniform.
#include "plugins/legalize/passes.h"

enum { MOST_STEPS = 64, MOST_ELEMENTS = 4096, DEEPEST_TYPE = 16 };

typedef struct resolver {
  spvp_module* m;
  spvp_list web;       // choices that feed each other
  spvp_list leaves;    // the other values that feed them, undefined ones aside
  spvp_list operands;  // for each operand of the leaves, its value at each choice of the web
  spvp_list work, words;
  spvp_list divergent;     // pairs of a new chain and its operand that needs NonUniform
  spvp_map* position;      // in the web, from 1
  spvp_map* unresolvable;  // choices that cannot be resolved
  spvp_map* has_resource;  // by type: whether it holds a resource, plus 1
} resolver;

static bool is_choice(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpPhi || spvp_opcode(m, inst) == SpvOpSelect;
}

static bool is_alternative(const spvp_module* m, spvp_inst choice, uint32_t index) {
  return spvp_opcode(m, choice) == SpvOpPhi ? index % 2 == 0 : index > 0;
}

static spvp_cursor after_choice(const spvp_module* m, spvp_inst choice) {
  if (spvp_opcode(m, choice) == SpvOpSelect) return spvp_after(m, choice);
  return spvp_at_body(m, spvp_parent(m, choice));
}

static void gather_web(resolver* r, spvp_inst root) {
  spvp_module* m = r->m;
  spvp_clear(r->position);
  r->web.count = r->leaves.count = 0;
  spvp_push(m, &r->web, root);
  spvp_put(m, r->position, root, 1);
  spvp_foreach (r->web, choice) {
    spvp_foreach_reference (m, choice, i) {
      spvp_inst value = spvp_operand(m, choice, i);
      if (!is_alternative(m, choice, i) || spvp_opcode(m, value) == SpvOpUndef) continue;
      if (spvp_get(r->position, value)) continue;
      spvp_push(m, is_choice(m, value) ? &r->web : &r->leaves, value);
      if (is_choice(m, value)) spvp_put(m, r->position, value, r->web.count);
    }
  }
}

// The operand that all leaves share and that is available everywhere, or 0.
static spvp_inst common_operand(resolver* r, uint32_t index) {
  spvp_inst first = spvp_operand(r->m, r->leaves.items[0], index);
  spvp_foreach (r->leaves, leaf) {
    spvp_inst other = spvp_operand(r->m, leaf, index);
    if (!spvp_is_global(r->m, other) || !spvp_same_value(r->m, first, other)) return 0;
  }
  return first;
}

// Whether invocations may get different values for this operand where the leaves had none. Those
// that take an undefined alternative do not count, as they may not use the result.
static bool diverges(resolver* r, uint32_t index) {
  spvp_module* m = r->m;
  spvp_inst only = spvp_operand(m, r->leaves.items[0], index);
  spvp_foreach (r->leaves, leaf) only = spvp_operand(m, leaf, index) == only ? only : 0;
  if (only && spvp_is_uniform(m, only, SpvScopeWorkgroup)) return false;
  spvp_foreach (r->web, choice) {
    bool is_phi = spvp_opcode(m, choice) == SpvOpPhi;
    spvp_inst selector = is_phi ? spvp_parent(m, choice) : spvp_select_condition(m, choice);
    if (!spvp_is_uniform(m, selector, SpvScopeWorkgroup)) return true;
  }
  return false;
}

static bool may_vary(resolver* r, uint32_t index) {
  const spvp_module* m = r->m;
  spvp_inst first = r->leaves.items[0];
  spvp_foreach (r->leaves, leaf) {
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
  spvp_inst first = r->leaves.items[0];
  spvp_foreach (r->leaves, leaf) {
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

// What the new choice of operand `index` takes where the old choice takes `value`.
static spvp_inst new_alternative(resolver* r, spvp_inst value, uint32_t index, spvp_type type) {
  spvp_module* m = r->m;
  uint32_t position = spvp_get(r->position, value);
  if (position) return spvp_at(&r->operands, index * r->web.count + position - 1);
  if (spvp_opcode(m, value) == SpvOpUndef) return index ? spvp_zero(m, type) : spvp_undef(m, type);
  return spvp_emit_bitcast(m, spvp_before(m, value), type, spvp_operand(m, value, index));
}

// Gives each choice of the web a counterpart that chooses between the leaves' operands.
static void choose_operand(resolver* r, uint32_t index) {
  spvp_module* m = r->m;
  spvp_inst common = common_operand(r, index);
  spvp_type type = spvp_type_of(m, spvp_operand(m, r->leaves.items[0], index));
  spvp_foreach (r->web, choice) {
    spvp_push(m, &r->operands,
              common ? common
                     : spvp_emit_span(m, spvp_before(m, choice), spvp_opcode(m, choice), type,
                                      spvp_operands(m, choice, 0)));
  }
  for (uint32_t k = 0; k < r->web.count && !common; k++) {
    spvp_inst added = spvp_at(&r->operands, index * r->web.count + k);
    spvp_foreach_reference (m, added, i) {
      if (!is_alternative(m, added, i)) continue;
      spvp_set_operand(m, added, i, new_alternative(r, spvp_operand(m, added, i), index, type));
    }
    if (!index) spvp_push(m, &r->work, added);
  }
}

static void move_choice_to_operands(resolver* r) {
  spvp_module* m = r->m;
  spvp_inst first = r->leaves.items[0];
  uint32_t count = spvp_operand_count(m, first);
  spvp_inst marked = 0;
  spvp_foreach (r->leaves, leaf) marked = spvp_is(m, leaf, SPVP_NON_UNIFORM) ? leaf : marked;
  r->operands.count = 0;
  spvp_list divergent = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (spvp_selects_descriptor(m, first, i) && !common_operand(r, i) && diverges(r, i)) {
      spvp_push(m, &divergent, i);
    }
  }
  for (uint32_t i = 0; i < count; i++) choose_operand(r, i);
  spvp_foreach_index (m, r->web.count, k) {
    spvp_inst choice = r->web.items[k];
    r->words.count = 0;
    for (uint32_t i = 0; i < count; i++) {
      spvp_push(m, &r->words, spvp_at(&r->operands, i * r->web.count + k));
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
  gather_web(r, root);
  if (!r->leaves.count) return false;
  spvp_inst only = r->leaves.items[0];
  spvp_foreach (r->leaves, leaf) only = leaf == only ? only : 0;
  if (spvp_is_global(m, only) || spvp_opcode(m, only) == SpvOpVariable ||
      spvp_opcode(m, only) == SpvOpFunctionParameter) {
    spvp_foreach (r->web, choice) spvp_substitute(m, choice, only);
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
  gather_web(r, root);
  uint64_t most_steps = (uint64_t)MOST_STEPS * r->web.count;
  for (spvp_inst choice = root; choice; choice = spvp_pop(m, &r->work)) {
    if (spvp_is_removed(m, choice) || (++steps <= most_steps && take_step(r, choice))) continue;
    spvp_roll_back(m, before);
    gather_web(r, root);
    spvp_foreach (r->web, member) spvp_mark(m, r->unresolvable, member);
    return;
  }
  for (uint32_t i = 0; i + 1 < r->divergent.count; i += 2) {
    mark_non_uniform(m, r->divergent.items[i], r->divergent.items[i + 1]);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`.
static bool holds_resource(resolver* r, spvp_type type, int depth) {
  spvp_module* m = r->m;
  if (!spvp_has_trait(m, type, SPVP_TRAIT_AGGREGATE_TYPE) || !depth)
    return !spvp_may_merge(m, type);
  if (!spvp_get(r->has_resource, type)) {
    bool holds = false;
    spvp_foreach_input (m, type, part) holds |= holds_resource(r, part, depth - 1);
    spvp_put(m, r->has_resource, type, 1 + holds);
  }
  return spvp_get(r->has_resource, type) == 2;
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
  resolver r = {m, .position = spvp_new_map(m), .unresolvable = spvp_new_map(m),
                .has_resource = spvp_new_map(m)};
  spvp_list choices = {0};
  spvp_foreach_inst (m, function, inst) {
    if (is_choice(m, inst) && holds_resource(&r, spvp_type_of(m, inst), DEEPEST_TYPE)) {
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
