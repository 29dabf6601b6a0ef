// Access chains joined to each other, or turned into operations on whole values.
#include "variables.h"

static bool steps_first(const spvp_module* m, spvp_inst chain) {
  SpvOp opcode = spvp_opcode(m, chain);
  return opcode == SpvOpPtrAccessChain || opcode == SpvOpInBoundsPtrAccessChain;
}

static uint32_t stride_of(const spvp_module* m, spvp_type type) {
  return spvp_decoration_value(m, spvp_decoration(m, type, SpvDecorationArrayStride));
}

// How many elements the last index of a chain can select, if they are as far apart as a step from
// its result goes; else 0.
static int64_t steppable_length(const spvp_module* m, spvp_inst chain) {
  spvp_inst base = spvp_operand(m, chain, 0);
  spvp_span indices = spvp_operands(m, chain, 1 + steps_first(m, chain));
  if (!indices.count) return spvp_type_of(m, base) == spvp_type_of(m, chain) ? INT32_MAX : 0;
  indices.count--;
  spvp_type array = spvp_indexed_type(m, spvp_pointee_of(m, base), indices);
  uint32_t stride = stride_of(m, array);
  bool strides_agree = stride ? stride == stride_of(m, spvp_type_of(m, chain))
                              : !stride_of(m, spvp_type_of(m, chain)) ||
                                    !spvp_is_physical_pointer(m, spvp_type_of(m, chain));
  if (spvp_opcode(m, array) != SpvOpTypeArray || !strides_agree) return 0;
  return spvp_element_count(m, array) <= INT32_MAX ? spvp_element_count(m, array) : INT32_MAX;
}

// The last operand of `base` once a constant step is added to it, or 0.
static spvp_inst after_step(spvp_module* m, spvp_inst base, spvp_inst step) {
  spvp_inst last = spvp_operand(m, base, spvp_operand_count(m, base) - 1);
  if (!spvp_is_scalar_constant(m, step)) return 0;
  int64_t distance = spvp_constant_signed(m, step);
  if (!distance) return last;
  if (!spvp_is_scalar_constant(m, last) || spvp_width(m, spvp_type_of(m, last)) < 32) return 0;
  int64_t index = 0;
  if (__builtin_add_overflow(spvp_constant_signed(m, last), distance, &index)) return 0;
  if (index < 0 || index >= steppable_length(m, base)) return 0;
  return spvp_constant(m, spvp_type_of(m, last), (uint64_t)index);
}

static bool combine(spvp_module* m, spvp_inst chain, spvp_list* words) {
  // The validator's default limit on indices, which also ends a cycle in unreachable code.
  enum { MOST_INDICES = 255 };
  if (!spvp_is_access_chain(m, chain) && !steps_first(m, chain)) return false;
  spvp_inst base = spvp_operand(m, chain, 0);
  SpvOp outer = spvp_opcode(m, chain);
  SpvOp inner = spvp_opcode(m, base);
  bool steps = steps_first(m, base);
  if (!spvp_is_access_chain(m, base) && !steps) return false;
  if (base == chain || spvp_operand_count(m, base) + spvp_operand_count(m, chain) > MOST_INDICES) {
    return false;
  }
  // Any decoration but these two says something of the pointer that the joined chain would skip.
  spvp_foreach_decoration (m, base, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind != SpvDecorationNonUniform && kind != SpvDecorationRelaxedPrecision) return false;
  }
  uint32_t kept = spvp_operand_count(m, base) - 1;
  spvp_inst last = steps_first(m, chain) ? after_step(m, base, spvp_operand(m, chain, 1))
                                         : spvp_operand(m, base, kept);
  if (!last) return false;
  words->count = 0;
  spvp_push_all(m, words, spvp_span_of(spvp_operands(m, base, 0).items, kept));
  spvp_push(m, words, last);
  spvp_push_all(m, words, spvp_operands(m, chain, 1 + steps_first(m, chain)));
  bool is_in_bounds = outer == SpvOpInBoundsAccessChain || outer == SpvOpInBoundsPtrAccessChain;
  SpvOp unchecked = steps ? SpvOpPtrAccessChain : SpvOpAccessChain;
  SpvOp opcode = is_in_bounds ? inner : unchecked;
  spvp_rewrite_span(m, chain, opcode, spvp_type_of(m, chain), spvp_list_span(words));
  inherit(m, chain, base, SPVP_NON_UNIFORM);
  if (!spvp_is_used(m, base)) spvp_remove(m, base);
  return true;
}

spvp_status combine_access_chains(spvp_module* m, spvp_function function) {
  spvp_list words = {0};
  spvp_foreach_inst (m, function, inst) combine(m, inst, &words);
  return SPVP_OK;
}

// The way from a variable to what a pointer points to: literals, then perhaps a vector's component
// that is known only at run time.
typedef struct route {
  spvp_list literals;
  spvp_type vector;
  spvp_inst component;
} route;

typedef struct converter {
  spvp_module* m;
  spvp_inst variable;
  spvp_list pointers, chains, words;
  route route;
} converter;

static bool find_route(converter* c, spvp_inst pointer) {
  spvp_module* m = c->m;
  route* r = &c->route;
  r->literals.count = r->component = c->chains.count = 0;
  for (; pointer != c->variable; pointer = spvp_operand(m, pointer, 0)) {
    spvp_push(m, &c->chains, pointer);
  }
  spvp_type type = spvp_pointee_of(m, c->variable);
  for (spvp_inst chain; (chain = spvp_pop(m, &c->chains));) {
    spvp_foreach (spvp_operands(m, chain, 1), index) {
      uint32_t literal = 0;
      if (spvp_constant_index(m, index, type, &literal)) {
        spvp_push(m, &r->literals, literal);
      } else if (spvp_opcode(m, type) == SpvOpTypeVector && !spvp_is(m, index, SPVP_CONSTANT) &&
                 !spvp_is_physical_pointer(m, spvp_type_of(m, chain))) {
        r->vector = type;
        r->component = index;
      } else {
        return false;
      }
      type = spvp_element_type(m, type, literal);
    }
  }
  // No extraction may make a logical pointer.
  return spvp_may_merge(m, type) || !spvp_is_pointer(m, type);
}

static spvp_span with_literals(converter* c, spvp_span first) {
  c->words.count = 0;
  spvp_push_all(c->m, &c->words, first);
  spvp_push_all(c->m, &c->words, spvp_list_span(&c->route.literals));
  return spvp_list_span(&c->words);
}

static spvp_inst emit_like_variable(converter* c, spvp_inst before, SpvOp opcode, spvp_type type,
                                    spvp_span words) {
  spvp_inst inst = spvp_emit_span(c->m, spvp_before(c->m, before), opcode, type, words);
  inherit(c->m, inst, c->variable, SPVP_RELAXED_PRECISION);
  return inst;
}

static void convert(converter* c, spvp_inst access) {
  spvp_module* m = c->m;
  const route* r = &c->route;
  if (!r->literals.count && !r->component) {
    spvp_set_operand(m, access, 0, c->variable);
    return;
  }
  spvp_type type = spvp_pointee_of(m, c->variable);
  spvp_inst whole = emit_like_variable(c, access, SpvOpLoad, type, SPVP_WORDS(c->variable));
  spvp_inst vector = whole;
  if (r->component && r->literals.count) {
    vector = emit_like_variable(c, access, SpvOpCompositeExtract, r->vector,
                                with_literals(c, SPVP_WORDS(whole)));
  }
  if (spvp_opcode(m, access) == SpvOpLoad) {
    spvp_rewrite_span(
        m, access, r->component ? SpvOpVectorExtractDynamic : SpvOpCompositeExtract,
        spvp_type_of(m, access),
        r->component ? SPVP_WORDS(vector, r->component) : with_literals(c, SPVP_WORDS(whole)));
    return;
  }
  spvp_inst value = spvp_operand(m, access, 1);
  if (r->component) {
    value = emit_like_variable(c, access, SpvOpVectorInsertDynamic, r->vector,
                               SPVP_WORDS(vector, value, r->component));
  }
  if (r->literals.count) {
    value = emit_like_variable(c, access, SpvOpCompositeInsert, type,
                               with_literals(c, SPVP_WORDS(value, whole)));
  }
  spvp_rewrite(m, access, SpvOpStore, 0, c->variable, value);
}

// Each insertion into a large array is a copy of it to a driver that does not see through them.
static bool can_convert(converter* c) {
  enum { MOST_ELEMENTS = 128, DEEPEST_CHAIN = 64 };
  spvp_module* m = c->m;
  if (spvp_element_count(m, spvp_pointee_of(m, c->variable)) > MOST_ELEMENTS) return false;
  if (!list_pointers(m, c->variable, &c->pointers) || c->pointers.count == 1) return false;
  spvp_foreach (c->pointers, pointer) {
    if (!find_route(c, pointer) || c->route.literals.count > DEEPEST_CHAIN) return false;
  }
  return true;
}

spvp_status convert_access_chains(spvp_module* m, spvp_function function) {
  converter c = {.m = m};
  spvp_list variables = local_variables(m, function);
  while ((c.variable = spvp_pop(m, &variables))) {
    if (!can_convert(&c)) continue;
    for (spvp_inst chain; (chain = spvp_pop(m, &c.pointers)) && chain != c.variable;) {
      find_route(&c, chain);
      spvp_foreach_use (m, chain, use) convert(&c, spvp_user(m, use));
      spvp_remove(m, chain);
    }
  }
  return SPVP_OK;
}
