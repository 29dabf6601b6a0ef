// Splits input and output arrays and matrices into one variable for each scalar or vector, at the
// locations that they had. These new variables are the leaves of the old type.
//
//   layout(location = 2) in mat2 m;     layout(location = 2) in vec2 m_0;
//                                       layout(location = 3) in vec2 m_1;
//   ... m[1].x ... m                    ... m_1.x ... mat2(m_0, m_1)
//
// Where the outermost array has an element for each vertex, it stays, around each leaf. The pass
// edits as it goes, and rolls back if it meets a use that it cannot split.
#include "plugins/interface/interface.h"

enum { DEEPEST_TYPE = 16, MOST_VERTICES = 1024 };

typedef struct splitter {
  interface io;
  spvp_inst variable;
  spvp_type vertices;  // the array over them, or 0
  spvp_list leaves;    // the new variables, by location from the first
  uint32_t leaf_size;  // in locations

} splitter;

// What a pointer into the old variable selects.
typedef struct part {
  spvp_type type;
  uint32_t first_leaf;
  spvp_inst vertex;  // the index, once it is known
} part;

static bool is_split(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeArray || spvp_opcode(m, type) == SpvOpTypeMatrix;
}

static bool lacks_vertex(const splitter* s, part p) { return s->vertices && !p.vertex; }

static part part_at(const splitter* s, part p, spvp_inst index) {
  bool is_vertex = lacks_vertex(s, p);
  p.type = spvp_element_type(s->io.m, p.type, 0);
  if (is_vertex) {
    p.vertex = index;
  } else {
    p.first_leaf += (uint32_t)spvp_constant_bits(s->io.m, index) *
                    (spvp_get(s->io.sizes, p.type) / s->leaf_size);
  }
  return p;
}

// NOLINTBEGIN(misc-no-recursion): no deeper than DEEPEST_TYPE.
static void add_leaves(splitter* s, spvp_inst original, place p) {
  spvp_module* m = s->io.m;
  spvp_foreach_index (m, spvp_element_count(m, p.type), i) {
    place element = place_at(&s->io, p, i);
    char suffix[16];
    snprintf(suffix, sizeof suffix, "[%u]", i);
    spvp_inst leaf = spvp_duplicate(m, original, spvp_before(m, original));
    spvp_extend_name(m, leaf, suffix);
    if (is_split(m, element.type)) {
      add_leaves(s, leaf, element);
      spvp_remove(m, leaf);
      continue;
    }
    spvp_type type = s->vertices ? spvp_array_like(m, s->vertices, element.type) : element.type;
    spvp_retype_variable(m, leaf, spvp_storage_of(m, leaf), type);
    spvp_decorate_with(m, leaf, SpvDecorationLocation, element.location);
    spvp_push(m, &s->leaves, leaf);
  }
}

// Repeats a load or a store for each leaf. Takes the value to store, or gives the loaded one.
static spvp_inst split_access(splitter* s, spvp_inst access, part p, spvp_inst value) {
  spvp_module* m = s->io.m;
  spvp_cursor at = spvp_before(m, access);
  if (!is_split(m, p.type)) {
    spvp_inst pointer = spvp_at(&s->leaves, p.first_leaf);
    if (p.vertex) pointer = spvp_emit_chain(m, at, pointer, SPVP_WORDS(p.vertex));
    spvp_span first = value ? SPVP_WORDS(pointer, value) : SPVP_WORDS(pointer);
    return spvp_emit_span(m, at, spvp_opcode(m, access), value ? 0 : p.type,
                          spvp_concat(m, first, spvp_operands(m, access, first.count)));
  }
  spvp_list words = {0};
  spvp_foreach_index (m, spvp_element_count(m, p.type), i) {
    part inner = part_at(s, p, spvp_uint(m, i));
    spvp_inst given = value ? spvp_emit_extract(m, at, value, i) : 0;
    spvp_push(m, &words, split_access(s, access, inner, given));
  }
  return value ? 0 : spvp_emit_span(m, at, SpvOpCompositeConstruct, p.type, spvp_list_span(&words));
}

static bool rewrite_users(splitter* s, spvp_inst pointer, part p, int depth);

static bool rewrite_chain(splitter* s, spvp_inst chain, part p, int depth) {
  spvp_module* m = s->io.m;
  uint32_t used = SPVP_CHAIN_INDICES;  // the operands that lead to the leaf
  spvp_foreach_step (m, chain, step) {
    if (!is_split(m, p.type)) break;
    if (!lacks_vertex(s, p) && !spvp_is_constant_step(m, step)) return false;
    p = part_at(s, p, step.index);
    used++;
  }
  if (is_split(m, p.type)) {
    if (!depth || !rewrite_users(s, chain, p, depth - 1)) return false;
    spvp_remove(m, chain);
    return true;
  }
  spvp_inst leaf = spvp_at(&s->leaves, p.first_leaf);
  spvp_splice_operands(m, chain, SPVP_CHAIN_BASE, used,
                       p.vertex ? SPVP_WORDS(leaf, p.vertex) : SPVP_WORDS(leaf));
  spvp_set_opcode(m, chain, SpvOpAccessChain);
  if (spvp_type_of(m, chain) == spvp_type_of(m, leaf)) spvp_replace(m, chain, leaf);
  return true;
}

static bool rewrite_users(splitter* s, spvp_inst pointer, part p, int depth) {
  spvp_module* m = s->io.m;
  spvp_foreach_use (m, pointer, use) {
    spvp_inst user = spvp_user(m, use);
    SpvOp opcode = spvp_opcode(m, user);
    if (spvp_is_chain_or_copy(m, user)) {
      if (!rewrite_chain(s, user, p, depth)) return false;
      continue;
    }
    if ((opcode != SpvOpLoad && opcode != SpvOpStore) || spvp_use_index(m, use)) return false;
    spvp_inst loaded =
        split_access(s, user, p, opcode == SpvOpStore ? spvp_store_object(m, user) : 0);
    if (opcode == SpvOpLoad) spvp_redirect_uses(m, user, loaded);
    spvp_remove(m, user);
  }
  return true;
}
// NOLINTEND(misc-no-recursion)

// Each entry point lists all the leaves, used or not, so that the stages still match.
static void add_to_interfaces(splitter* s) {
  spvp_module* m = s->io.m;
  spvp_foreach_entry_point (m, entry) {
    bool lists_it = false;
    spvp_foreach_input (m, entry, listed) lists_it |= listed == s->variable;
    if (lists_it)
      spvp_splice_operands(m, entry, spvp_operand_count(m, entry), 0, spvp_list_span(&s->leaves));
  }
}

static void split(splitter* s) {
  spvp_module* m = s->io.m;
  place whole = place_of_variable(&s->io, s->variable);
  part all = {whole.type, 0, 0};
  s->vertices = whole.is_arrayed ? whole.type : 0;
  if (s->vertices) whole = place_at(&s->io, whole, 0);
  spvp_type leaf = whole.type;
  for (int depth = 0; depth < DEEPEST_TYPE && is_split(m, leaf); depth++) {
    leaf = spvp_element_type(m, leaf, 0);
  }
  if (leaf == whole.type || !spvp_width(m, leaf) ||
      !spvp_decoration(m, s->variable, SpvDecorationLocation)) {
    return;
  }
  if (spvp_is_preserved(m, s->variable)) {
    spvp_report(m, SPVP_ERROR, s->variable,
                "This cannot be split while the interface is preserved.");
    return;
  }
  uint32_t stages = spvp_get(s->io.stages_of, s->variable);
  uint32_t before = spvp_savepoint(m);
  s->leaf_size = spvp_get(s->io.sizes, leaf);
  s->leaves.count = 0;
  add_leaves(s, s->variable, whole);
  bool fits = !(stages & (stages - 1)) && !is_captured(m, s->variable) &&
              !spvp_initializer(m, s->variable) && !spvp_is_for_storage_only(m, leaf) &&
              spvp_element_count(m, all.type) - 1 < MOST_VERTICES;
  if (fits && rewrite_users(s, s->variable, all, DEEPEST_TYPE)) {
    add_to_interfaces(s);
    spvp_remove(m, s->variable);
    return;
  }
  spvp_roll_back(m, before);
  spvp_report(m, SPVP_WARNING, s->variable,
              "This is not split: it has a variable index or an initialiser, or is passed on, "
              "shared between stages, captured, or of a type that may only be stored.");
}

spvp_status split_interface_variables(spvp_module* m) {
  splitter s = {0};
  for (int is_output = 0; is_output < 2; is_output++) {
    s.io = gather_interface(m, is_output ? SpvStorageClassOutput : SpvStorageClassInput,
                            PRODUCERS | CONSUMERS);
    spvp_foreach (s.io.variables, variable) {
      s.variable = variable;
      split(&s);
    }
  }
  return SPVP_OK;
}
