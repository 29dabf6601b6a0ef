// Scalar replacement of aggregates (Muchnick, "Advanced Compiler Design and Implementation", 12.2).
// A local struct or array that is indexed only by constants becomes one variable for each element.
//
//   %s = OpVariable %_ptr_S Function             %s_1 = OpVariable %_ptr_float Function
//   OpStore %s %value                            %e = OpCompositeExtract %float %value 1
//   %p = OpAccessChain %_ptr_float %s %int_1     OpStore %s_1 %e
//   %x = OpLoad %float %p                        %x = OpLoad %float %s_1
//
// Only an element that an access chain or a load reaches gets a variable, so a store of the whole
// drops the others. The new variables are split in turn.
#include "variables.h"

typedef struct splitter {
  spvp_module* m;
  uint32_t max_elements;
  bool splits_copies;
  bool has_too_many_copies;  // of wide variables, for them all to fit the budget
  int64_t budget;            // of elements that whole loads and stores may still expand to
  spvp_list work, pointers, elements;
  spvp_inst variable;
  spvp_type type;
  spvp_map* parts;    // by element index
  spvp_list indices;  // of the parts that exist
} splitter;

// The most elements of a variable that is not wide.
enum { NARROW = 100 };

// How many elements the whole loads and stores of a variable would expand to.
static int64_t expansion_of(const spvp_module* m, spvp_inst variable, uint32_t elements) {
  int64_t wholes = 0;
  spvp_foreach_user (m, variable, user) wholes += !spvp_is_access_chain(m, user);
  return wholes * elements;
}

// A struct of n members that is passed to n functions would expand to n * n copies. Splitting only
// some of its variables gains nothing, and each later run would split more of them.
static bool has_too_many_copies(const splitter* s) {
  const spvp_module* m = s->m;
  int64_t total = 0;
  spvp_foreach (s->work, variable) {
    spvp_type type = spvp_pointee_of(m, variable);
    if (!spvp_has_trait(m, type, SPVP_TRAIT_AGGREGATE_TYPE)) continue;
    uint32_t count = spvp_element_count(m, type);
    int64_t expansion = count > NARROW ? expansion_of(m, variable, count) : 0;
    if (expansion <= s->budget) total += expansion;
  }
  return total > s->budget;
}

// With real addresses, an index may run past its array into the next member. The two then have to
// stay together.
static bool stays_in_bounds(const spvp_module* m, spvp_inst pointer) {
  if (spvp_opcode(m, pointer) != SpvOpAccessChain) return true;
  if (!spvp_is_physical_pointer(m, spvp_type_of(m, pointer))) return true;
  spvp_foreach_step (m, pointer, step) {
    if (!spvp_is_constant_step(m, step)) return false;
  }
  return true;
}

// Adds the variables that a whole value is stored in. False if it has a use that needs it whole.
static bool follow_copies(spvp_module* m, spvp_inst load, spvp_list* variables) {
  spvp_foreach_user (m, load, user) {
    if (spvp_opcode(m, user) == SpvOpCompositeExtract) continue;
    spvp_inst target = spvp_opcode(m, user) == SpvOpStore ? spvp_store_pointer(m, user) : 0;
    if (spvp_opcode(m, target) != SpvOpVariable || spvp_is_global(m, target)) return false;
    bool is_known = false;
    spvp_foreach (*variables, variable) is_known |= variable == target;
    if (!is_known) spvp_push(m, variables, target);
  }
  return true;
}

// Whether the variable, and each that it is copied to, is only read at constant indices. Nothing
// then has to be put together again, so only the elements that are read will cost any code.
static bool is_never_needed_whole(splitter* s) {
  enum { MOST_VARIABLES = 64 };
  spvp_module* m = s->m;
  spvp_list variables = {0};
  spvp_push(m, &variables, s->variable);
  spvp_foreach (variables, variable) {
    spvp_foreach_user (m, variable, user) {
      bool is_harmless = spvp_opcode(m, user) == SpvOpStore;
      if (spvp_opcode(m, user) == SpvOpLoad) is_harmless = follow_copies(m, user, &variables);
      if (spvp_is_access_chain(m, user))
        is_harmless = spvp_is_constant_step(m, spvp_first_step(m, user));
      if (!is_harmless || variables.count > MOST_VARIABLES) return false;
    }
  }
  return true;
}

static bool can_split(splitter* s) {
  spvp_module* m = s->m;
  if (!spvp_has_trait(m, s->type, SPVP_TRAIT_AGGREGATE_TYPE)) return false;
  uint32_t count = spvp_element_count(m, s->type);
  if (!count || count > MOST_MAPPED_ELEMENTS) return false;
  spvp_inst initializer = spvp_initializer(m, s->variable);
  if (initializer && !spvp_is(m, initializer, SPVP_CONSTANT) &&
      spvp_opcode(m, initializer) != SpvOpSpecConstantComposite) {
    return false;
  }
  if (!spvp_list_pointers(m, s->variable, &s->pointers)) return false;
  spvp_foreach (s->pointers, pointer) {
    if (!stays_in_bounds(m, pointer)) return false;
  }
  int64_t wholes = 0;
  spvp_foreach_user (m, s->variable, user) {
    if (!spvp_is_access_chain(m, user)) {
      wholes++;
    } else if (!spvp_is_constant_step(m, spvp_first_step(m, user))) {
      return false;
    }
  }
  if (wholes && s->max_elements && count > s->max_elements &&
      !(s->splits_copies && is_never_needed_whole(s))) {
    return false;
  }
  // One that holds a resource has to be split for the module to be legal.
  if (wholes && count > NARROW && s->has_too_many_copies && spvp_may_pass_phi(m, s->type))
    return false;
  if (wholes * count > s->budget || (wholes && count > UINT16_MAX / 2)) return false;
  s->budget -= wholes * count;
  return true;
}

static spvp_inst part_at(splitter* s, uint32_t index) {
  if (spvp_get(s->parts, index)) return spvp_get(s->parts, index);
  spvp_inst part = spvp_emit_part(s->m, s->variable, index);
  spvp_put(s->m, s->parts, index, part);
  spvp_push(s->m, &s->indices, index);
  spvp_push(s->m, &s->work, part);
  return part;
}

// The part takes the place of the base and the first index.
static void split_chain(splitter* s, spvp_inst chain) {
  spvp_inst part = part_at(s, spvp_first_step(s->m, chain).literal);
  if (spvp_chain_indices(s->m, chain).count == 1) {
    spvp_substitute(s->m, chain, part);
  } else {
    spvp_splice_operands(s->m, chain, SPVP_CHAIN_BASE, 2, SPVP_WORDS(part));
  }
}

static void split_load(splitter* s, spvp_inst load) {
  spvp_module* m = s->m;
  if (!spvp_is_used(m, load)) {
    spvp_remove(m, load);
    return;
  }
  s->elements.count = 0;
  spvp_foreach_index (m, spvp_element_count(m, s->type), i) {
    spvp_inst part = part_at(s, i);
    spvp_inst element = spvp_emit_load(m, spvp_before(m, load), part);
    spvp_inherit(m, element, part, SPVP_RELAXED_PRECISION);
    spvp_push(m, &s->elements, element);
  }
  spvp_rewrite_span(m, load, SpvOpCompositeConstruct, s->type, spvp_list_span(&s->elements));
}

static void split_store(splitter* s, spvp_inst store) {
  spvp_module* m = s->m;
  spvp_inst value = spvp_store_object(m, store);
  spvp_foreach (s->indices, index) {
    spvp_inst element = spvp_opcode(m, value) == SpvOpCompositeConstruct
                            ? spvp_operand(m, value, index)
                            : spvp_constant_element(m, value, index);
    if (!element || spvp_is(m, value, SPVP_NON_UNIFORM)) {
      element = spvp_emit_extract(m, spvp_before(m, store), value, index);
      spvp_inherit(m, element, value, SPVP_NON_UNIFORM);
    }
    spvp_emit_store(m, spvp_before(m, store), spvp_get(s->parts, index), element);
  }
  spvp_remove(m, store);
}

// An access may count on the alignment of the whole variable, which the parts will not have.
static void lower_alignments(spvp_module* m, spvp_inst chain) {
  spvp_foreach_user (m, chain, user) {
    uint32_t stated = spvp_alignment(m, user);
    if (stated && stated > certain_alignment(m, chain)) {
      spvp_set_alignment(m, user, certain_alignment(m, chain));
    }
  }
}

static void split(splitter* s) {
  spvp_module* m = s->m;
  for (uint32_t i = 1; i < s->pointers.count; i++) lower_alignments(m, s->pointers.items[i]);
  spvp_clear(s->parts);
  s->indices.count = 0;
  spvp_list users = spvp_list_users(m, s->variable);
  for (spvp_inst user; (user = spvp_pop(m, &users));) {
    if (spvp_opcode(m, user) == SpvOpLoad) split_load(s, user);
    if (spvp_is_access_chain(m, user)) split_chain(s, user);
  }
  // Stores come last, when it is known which parts exist.
  spvp_foreach_user (m, s->variable, store) split_store(s, store);
  spvp_remove(m, s->variable);
}

spvp_status replace_aggregates(spvp_module* m, spvp_function function) {
  // Nested arrays multiply, so growth is limited whatever the option says.
  enum { FREE_GROWTH = 1 << 14, GROWTH_PER_VARIABLE = 256 };
  splitter s = {.m = m, .work = spvp_local_variables(m, function)};
  if (!s.work.count) return SPVP_OK;
  s.max_elements = (uint32_t)spvp_get_option(m, "max-elements")->integer;
  s.splits_copies = spvp_get_option(m, "copies")->integer;
  s.budget = FREE_GROWTH + (int64_t)GROWTH_PER_VARIABLE * s.work.count;
  s.has_too_many_copies = has_too_many_copies(&s);
  s.parts = spvp_new_map(m);
  while ((s.variable = spvp_pop(m, &s.work))) {
    s.type = spvp_pointee_of(m, s.variable);
    if (can_split(&s)) split(&s);
  }
  return SPVP_OK;
}
