// Scalar replacement of aggregates: a local struct or array becomes one variable for each element
// that is ever read, and those are split in turn.
#include "variables.h"

typedef struct splitter {
  spvp_module* m;
  uint32_t max_elements;
  int64_t budget;  // of elements that whole loads and stores may still expand to
  spvp_list work, pointers, words, users;
  spvp_inst variable;
  spvp_type type;
  spvp_map* parts;    // by element index
  spvp_list indices;  // of the parts that exist
} splitter;

// With real addresses, an index may leave its array for a neighbour, which must then stay one.
static bool stays_inside(const spvp_module* m, spvp_inst chain) {
  if (!spvp_is_physical_pointer(m, spvp_type_of(m, chain))) return true;
  spvp_type type = spvp_pointee_of(m, spvp_operand(m, chain, 0));
  spvp_foreach (spvp_operands(m, chain, 1), index) {
    uint32_t literal = 0;
    if (!spvp_constant_index(m, index, type, &literal)) {
      return spvp_opcode(m, chain) == SpvOpInBoundsAccessChain;
    }
    type = spvp_element_type(m, type, literal);
  }
  return true;
}

static bool can_split(splitter* s) {
  spvp_module* m = s->m;
  SpvOp kind = spvp_opcode(m, s->type);
  uint32_t count = spvp_element_count(m, s->type);
  spvp_inst initialiser = spvp_operand(m, s->variable, 1);
  // The parts are kept in a map, whose memory goes with the largest index.
  enum { MOST_ELEMENTS = 1 << 20 };
  if ((kind != SpvOpTypeStruct && kind != SpvOpTypeArray) || !count || count > MOST_ELEMENTS) {
    return false;
  }
  if (initialiser && !spvp_is(m, initialiser, SPVP_CONSTANT) &&
      spvp_opcode(m, initialiser) != SpvOpSpecConstantComposite) {
    return false;
  }
  if (!list_pointers(m, s->variable, &s->pointers)) return false;
  for (uint32_t i = 1; i < s->pointers.count; i++) {
    if (!stays_inside(m, s->pointers.items[i])) return false;
  }
  int64_t wholes = 0;
  spvp_foreach_use (m, s->variable, use) {
    spvp_inst user = spvp_user(m, use);
    uint32_t index = 0;
    if (!spvp_is_access_chain(m, user)) {
      wholes++;
    } else if (!spvp_constant_index(m, spvp_operand(m, user, 1), s->type, &index)) {
      return false;
    }
  }
  if (wholes && s->max_elements && count > s->max_elements) return false;
  if (wholes * count > s->budget || (wholes && count > UINT16_MAX / 2)) return false;
  s->budget -= wholes * count;
  return true;
}

static spvp_inst initial_element(spvp_module* m, spvp_inst initialiser, uint32_t index) {
  spvp_inst element = spvp_opcode(m, initialiser) == SpvOpSpecConstantComposite
                          ? spvp_operand(m, initialiser, index)
                          : spvp_constant_element(m, initialiser, index);
  return spvp_opcode(m, element) == SpvOpUndef ? 0 : element;
}

static spvp_inst part_at(splitter* s, uint32_t index) {
  spvp_module* m = s->m;
  if (spvp_get(s->parts, index)) return spvp_get(s->parts, index);
  spvp_type element = spvp_element_type(m, s->type, index);
  spvp_type pointer = spvp_pointer_type(m, SpvStorageClassFunction, element);
  const uint32_t words[] = {SpvStorageClassFunction,
                            initial_element(m, spvp_operand(m, s->variable, 1), index)};
  spvp_inst part = spvp_emit_span(m, spvp_before(m, s->variable), SpvOpVariable, pointer,
                                  spvp_span_of(words, words[1] ? 2 : 1));
  inherit(m, part, s->variable, SPVP_RELAXED_PRECISION);
  if (spvp_member_decoration(m, s->type, index, SpvDecorationRelaxedPrecision)) {
    spvp_decorate(m, part, SpvDecorationRelaxedPrecision);
  }
  // A variable that holds addresses says whether they alias; a struct's member need not.
  spvp_type held = spvp_without_arrays(m, element);
  if (spvp_storage_class(m, held) == SpvStorageClassPhysicalStorageBuffer) {
    bool restricted = spvp_decoration(m, s->variable, SpvDecorationRestrictPointer);
    spvp_decorate(m, part, restricted ? SpvDecorationRestrictPointer : SpvDecorationAliasedPointer);
  }
  spvp_describe_part(m, s->variable, index, part);
  spvp_put(m, s->parts, index, part);
  spvp_push(m, &s->indices, index);
  spvp_push(m, &s->work, part);
  return part;
}

static void split_chain(splitter* s, spvp_inst chain) {
  spvp_module* m = s->m;
  spvp_inst part = part_at(s, (uint32_t)spvp_constant_bits(m, spvp_operand(m, chain, 1)));
  if (spvp_operand_count(m, chain) == 2) {
    spvp_redirect_uses(m, chain, part);
    spvp_remove(m, chain);
    return;
  }
  s->words.count = 0;
  spvp_push(m, &s->words, part);
  spvp_push_all(m, &s->words, spvp_operands(m, chain, 2));
  spvp_rewrite_span(m, chain, spvp_opcode(m, chain), spvp_type_of(m, chain),
                    spvp_list_span(&s->words));
}

static void split_load(splitter* s, spvp_inst load) {
  spvp_module* m = s->m;
  if (!spvp_is_used(m, load)) {
    spvp_remove(m, load);
    return;
  }
  s->words.count = 0;
  for (uint32_t i = 0; i < spvp_element_count(m, s->type); i++) {
    spvp_inst part = part_at(s, i);
    spvp_inst element =
        spvp_emit(m, spvp_before(m, load), SpvOpLoad, spvp_pointee_of(m, part), part);
    inherit(m, element, part, SPVP_RELAXED_PRECISION);
    spvp_push(m, &s->words, element);
  }
  spvp_rewrite_span(m, load, SpvOpCompositeConstruct, s->type, spvp_list_span(&s->words));
}

static void split_store(splitter* s, spvp_inst store) {
  spvp_module* m = s->m;
  spvp_inst value = spvp_operand(m, store, 1);
  spvp_foreach (s->indices, index) {
    spvp_inst part = spvp_get(s->parts, index);
    spvp_inst element = spvp_opcode(m, value) == SpvOpCompositeConstruct
                            ? spvp_operand(m, value, index)
                            : spvp_constant_element(m, value, index);
    if (!element || spvp_is(m, value, SPVP_NON_UNIFORM)) {
      element = spvp_emit(m, spvp_before(m, store), SpvOpCompositeExtract, spvp_pointee_of(m, part),
                          value, index);
      inherit(m, element, value, SPVP_NON_UNIFORM);
    }
    spvp_emit(m, spvp_before(m, store), SpvOpStore, 0, part, element);
  }
  spvp_remove(m, store);
}

// An access may count on the alignment of the whole variable, which the parts will not have.
static void lower_alignments(splitter* s) {
  spvp_module* m = s->m;
  for (uint32_t i = 1; i < s->pointers.count; i++) {
    spvp_inst pointer = s->pointers.items[i];
    s->users.count = 0;
    spvp_foreach_use (m, pointer, use) {
      spvp_inst user = spvp_user(m, use);
      if (!spvp_is_access_chain(m, user) && stated_alignment(m, user))
        spvp_push(m, &s->users, user);
    }
    spvp_foreach (s->users, access) {
      uint32_t certain = certain_alignment(m, pointer);
      if (stated_alignment(m, access) > certain) state_alignment(m, access, certain, &s->words);
    }
  }
}

static void split(splitter* s) {
  spvp_module* m = s->m;
  lower_alignments(s);
  spvp_clear(s->parts);
  s->indices.count = s->users.count = 0;
  spvp_foreach_use (m, s->variable, use) spvp_push(m, &s->users, spvp_user(m, use));
  // Stores come last, when it is known which parts exist.
  for (uint32_t i = s->users.count; i--;) {
    spvp_inst user = s->users.items[i];
    if (spvp_opcode(m, user) == SpvOpLoad) split_load(s, user);
    if (spvp_is_access_chain(m, user)) split_chain(s, user);
  }
  spvp_foreach_use (m, s->variable, use) split_store(s, spvp_user(m, use));
  spvp_remove(m, s->variable);
}

spvp_status replace_aggregates(spvp_module* m, spvp_function function) {
  // Nested arrays multiply, so growth is limited whatever the option says.
  enum { FREE_GROWTH = 1 << 14, GROWTH_PER_VARIABLE = 256 };
  splitter s = {.m = m, .work = local_variables(m, function)};
  if (!s.work.count) return SPVP_OK;
  s.max_elements = (uint32_t)spvp_get_option(m, "max-elements")->integer;
  s.budget = FREE_GROWTH + (int64_t)GROWTH_PER_VARIABLE * s.work.count;
  s.parts = spvp_new_map(m);
  while ((s.variable = spvp_pop(m, &s.work))) {
    s.type = spvp_pointee_of(m, s.variable);
    if (can_split(&s)) split(&s);
  }
  return SPVP_OK;
}
