// Turns accesses to parts of a local variable into operations on its whole value.
#include "variables.h"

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
