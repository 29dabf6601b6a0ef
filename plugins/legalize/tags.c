// Turns a web of choices between resources into selects, by passing plain numbers through the web
// instead. A tag says which resource was chosen, and any index that it needs travels beside it.
//
//   if (c) a = load(table[i]);             if (c) ...;
//   else   b = load(other);                tag = phi(0, 1);
//   t = phi(a, b);                         j = phi(i, 0);
//                                          t = select(tag < 1, load(table[j]), load(other));
//
// Leaves that are made by the same instructions from the same variables have the same form, and
// share a tag. The selects are no more legal than the phis, but all their alternatives are at hand,
// which branches.c needs.
#include "plugins/legalize/choices.h"
#include "plugins/legalize/passes.h"

enum { MOST_FORMS = 1024, MOST_PLAIN_SELECTS = 64 };

typedef struct tagger {
  spvp_module* m;
  choice_web web;
  spvp_list forms;      // the first leaf of each
  spvp_list leaf_tags;  // for each leaf of the web
  spvp_list leaves;     // of the form that is being rebuilt
  spvp_map* values;
  spvp_small_map tag_choices;  // by hash
} tagger;

// NOLINTNEXTLINE(misc-no-recursion): the values are traceable.
static bool have_same_form(spvp_module* m, spvp_inst a, spvp_inst b) {
  if (a == b) return true;
  if (spvp_is_global(m, a) || spvp_is_global(m, b))
    return !is_resource(m, a) && spvp_same_value(m, a, b);
  if (spvp_type_of(m, a) != spvp_type_of(m, b)) return false;
  if (!is_resource(m, a)) return true;
  if (is_origin(m, a) || spvp_opcode(m, a) != spvp_opcode(m, b) ||
      spvp_operand_count(m, a) != spvp_operand_count(m, b)) {
    return false;
  }
  for (uint32_t i = 0; i < spvp_operand_count(m, a); i++) {
    uint32_t of_a = spvp_operand(m, a, i), of_b = spvp_operand(m, b, i);
    if (spvp_is_reference(m, a, i) ? !have_same_form(m, of_a, of_b) : of_a != of_b) return false;
  }
  return true;
}

// False if some leaf cannot be made again elsewhere.
static bool assign_tags(tagger* t) {
  spvp_module* m = t->m;
  t->forms.count = t->leaf_tags.count = 0;
  spvp_foreach (t->web.leaves, leaf) {
    if (!is_traceable(m, leaf)) return false;
    uint32_t tag = 0;
    while (tag < t->forms.count && !have_same_form(m, t->forms.items[tag], leaf)) tag++;
    if (tag == MOST_FORMS) {
      spvp_report(m, SPVP_WARNING, t->web.choices.items[0],
                  "This chooses between more than %d resources. Put them in one global array.",
                  MOST_FORMS);
      return false;
    }
    if (tag == t->forms.count) spvp_push(m, &t->forms, leaf);
    spvp_push(m, &t->leaf_tags, tag);
  }
  return t->forms.count != 0;
}

// Whether the web is already a small tree of selects that has each form once.
static bool is_plain(const tagger* t) {
  spvp_foreach (t->web.choices, choice) {
    if (spvp_opcode(t->m, choice) == SpvOpPhi) return false;
  }
  return t->forms.count == t->web.choices.count + 1 && t->web.choices.count <= MOST_PLAIN_SELECTS;
}

// Passes one value for each of the form's leaves through the web.
static spvp_inst carry(tagger* t, spvp_span values) {
  spvp_module* m = t->m;
  spvp_clear(t->values);
  for (uint32_t i = 0; i < values.count; i++) {
    spvp_put(m, t->values, spvp_at(&t->leaves, i), values.items[i]);
  }
  spvp_type type = spvp_type_of(m, values.items[0]);
  spvp_span copies = web_copy(&t->web, type, t->values, spvp_zero(m, type));
  return copies.count ? copies.items[0] : 0;
}

// Whether invocations that chose this form may have different values of a carried index, although
// the indices that it came from were uniform where they were used.
static bool index_diverges(tagger* t, spvp_span indices, spvp_inst carried) {
  spvp_module* m = t->m;
  bool are_one = true, are_uniform = true;
  for (uint32_t i = 0; i < indices.count; i++) {
    spvp_inst leaf = spvp_at(&t->leaves, i);
    are_one &= indices.items[i] == indices.items[0];
    are_uniform &= spvp_is_uniform_at(m, indices.items[i], leaf, SpvScopeWorkgroup);
  }
  if (are_one && spvp_is_uniform(m, indices.items[0], SpvScopeWorkgroup)) return false;
  return web_diverges(&t->web) || (are_uniform && !spvp_is_uniform(m, carried, SpvScopeWorkgroup));
}

// Makes at the cursor whichever of `parts` belongs to the chosen leaf. They are the instructions at
// one place in each leaf of a form.
// NOLINTNEXTLINE(misc-no-recursion): the values are traceable.
static spvp_inst rebuild(tagger* t, spvp_cursor at, spvp_span parts) {
  spvp_module* m = t->m;
  spvp_inst first = parts.count ? parts.items[0] : 0;
  if (m->failed || spvp_is_global(m, first) || is_origin(m, first)) return first;
  if (!is_resource(m, first)) return carry(t, parts);
  spvp_list words = {0}, divergent = {0};
  spvp_push_all(m, &words, spvp_operands(m, first, 0));
  spvp_foreach_reference (m, first, i) {
    spvp_list inputs = {0};
    spvp_foreach (parts, part) spvp_push(m, &inputs, spvp_operand(m, part, i));
    spvp_inst input = rebuild(t, at, spvp_list_span(&inputs));
    spvp_set_at(&words, i, input);
    if (spvp_selects_descriptor(m, first, i) && !m->failed && !spvp_is_global(m, input) &&
        index_diverges(t, spvp_list_span(&inputs), input)) {
      spvp_push(m, &divergent, i);
    }
  }
  spvp_inst copy =
      spvp_emit_span(m, at, spvp_opcode(m, first), spvp_type_of(m, first), spvp_list_span(&words));
  spvp_foreach (parts, part) {
    spvp_inherit(m, copy, part, SPVP_NON_UNIFORM | SPVP_RELAXED_PRECISION);
  }
  spvp_foreach (divergent, i) mark_non_uniform(m, copy, i);
  return copy;
}

// A texture and its sampler are often chosen together. With one tag they need only one branch.
static spvp_inst share_tag(tagger* t, spvp_inst tag) {
  spvp_module* m = t->m;
  uint32_t* earlier = spvp_small_slot(m, &t->tag_choices, spvp_hash_inst(m, tag));
  spvp_inst twin = *earlier;
  if (spvp_parent(m, twin) != spvp_parent(m, tag) || !spvp_is_identical(m, twin, tag) ||
      (spvp_opcode(m, tag) == SpvOpSelect && !spvp_precedes(m, twin, tag))) {
    return *earlier = tag;
  }
  spvp_substitute(m, tag, twin);
  return twin;
}

static spvp_inst emit_tag(tagger* t) {
  spvp_module* m = t->m;
  spvp_clear(t->values);
  spvp_foreach_index (m, t->web.leaves.count, i) {
    spvp_put(m, t->values, t->web.leaves.items[i], spvp_uint(m, spvp_at(&t->leaf_tags, i)));
  }
  spvp_inst zero = spvp_uint(m, 0), tag = 0;
  spvp_span copies = web_copy(&t->web, spvp_type_of(m, zero), t->values, zero);
  for (uint32_t i = copies.count; i-- && !m->failed;) tag = share_tag(t, copies.items[i]);
  return tag;
}

static void replace_by_selects(tagger* t, spvp_inst root) {
  spvp_module* m = t->m;
  spvp_cursor at = after_choice(m, root);
  spvp_list alternatives = {0};
  spvp_foreach_index (m, t->forms.count, tag) {
    t->leaves.count = 0;
    for (uint32_t i = 0; i < t->leaf_tags.count; i++) {
      if (t->leaf_tags.items[i] == tag) spvp_push(m, &t->leaves, t->web.leaves.items[i]);
    }
    spvp_push(m, &alternatives, rebuild(t, at, spvp_list_span(&t->leaves)));
  }
  spvp_inst tag = alternatives.count > 1 ? emit_tag(t) : 0;
  spvp_inst value = emit_indexed_select(m, at, tag, spvp_list_span(&alternatives));
  if (!is_origin(m, value)) spvp_inherit(m, value, root, SPVP_NON_UNIFORM);
  spvp_substitute(m, root, value);
}

static bool feeds_other_code(const spvp_module* m, spvp_inst choice) {
  spvp_foreach_user (m, choice, user) {
    if (!is_choice(m, user)) return true;
  }
  return false;
}

void replace_phis_by_selects(spvp_module* m, spvp_function function) {
  tagger t = {m, .web = {m, .position = spvp_new_map(m)}, .values = spvp_new_map(m)};
  spvp_list roots = {0};
  spvp_foreach_inst (m, function, inst) {
    if (is_illegal_choice(m, inst) && feeds_other_code(m, inst)) spvp_push(m, &roots, inst);
  }
  spvp_foreach (roots, root) {
    web_gather(&t.web, root);
    if (assign_tags(&t) && !is_plain(&t)) replace_by_selects(&t, root);
  }
}
