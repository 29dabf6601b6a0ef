// Turns accesses to parts of a local variable into operations on its whole value, which ssa-rewrite
// can then promote.
//
//   %p = OpAccessChain %_ptr_float %v %int_1     %old = OpLoad %vec4 %v
//   OpStore %p %x                                %new = OpCompositeInsert %vec4 %x %old 1
//                                                OpStore %v %new
#include "variables.h"

typedef struct converter {
  spvp_module* m;
  spvp_inst variable;
  spvp_list pointers, chains;
  // The path from the variable to what one pointer points to. After the constant indices there may
  // be one into a vector that is known only at run time.
  spvp_list literals;
  spvp_type vector;
  spvp_inst component;
} converter;

// False if no extraction can select what the pointer does.
static bool find_path(converter* c, spvp_inst pointer) {
  spvp_module* m = c->m;
  c->literals.count = c->component = c->chains.count = 0;
  for (spvp_inst chain = pointer; chain != c->variable; chain = spvp_chain_base(m, chain)) {
    spvp_push(m, &c->chains, chain);
  }
  for (spvp_inst chain; (chain = spvp_pop(m, &c->chains));) {
    spvp_foreach_step (m, chain, step) {
      if (spvp_is_constant_step(m, step)) {
        spvp_push(m, &c->literals, step.literal);
      } else if (spvp_opcode(m, step.type) == SpvOpTypeVector &&
                 !spvp_is(m, step.index, SPVP_CONSTANT) &&
                 !spvp_is_physical_pointer(m, spvp_type_of(m, chain))) {
        c->vector = step.type;
        c->component = step.index;
      } else {
        return false;
      }
    }
  }
  // No extraction may make a logical pointer.
  spvp_type type = spvp_pointee_of(m, pointer);
  return !spvp_is_pointer(m, type) || spvp_is_physical_pointer(m, type);
}

static spvp_span with_literals(converter* c, spvp_span first) {
  return spvp_concat(c->m, first, spvp_list_span(&c->literals));
}

// The new value has the precision of the variable.
static spvp_inst emit_value(converter* c, spvp_inst before, SpvOp opcode, spvp_type type,
                            spvp_span words) {
  spvp_inst inst = spvp_emit_span(c->m, spvp_before(c->m, before), opcode, type, words);
  spvp_inherit(c->m, inst, c->variable, SPVP_RELAXED_PRECISION);
  return inst;
}

static void convert(converter* c, spvp_inst access) {
  spvp_module* m = c->m;
  if (!c->literals.count && !c->component) {
    spvp_set_operand(m, access, SPVP_ACCESSED_POINTER, c->variable);
    return;
  }
  spvp_type type = spvp_pointee_of(m, c->variable);
  spvp_inst whole = emit_value(c, access, SpvOpLoad, type, SPVP_WORDS(c->variable));
  spvp_inst vector = whole;
  if (c->component && c->literals.count) {
    vector = emit_value(c, access, SpvOpCompositeExtract, c->vector,
                        with_literals(c, SPVP_WORDS(whole)));
  }
  if (spvp_opcode(m, access) == SpvOpLoad) {
    spvp_rewrite_span(
        m, access, c->component ? SpvOpVectorExtractDynamic : SpvOpCompositeExtract,
        spvp_type_of(m, access),
        c->component ? SPVP_WORDS(vector, c->component) : with_literals(c, SPVP_WORDS(whole)));
    return;
  }
  spvp_inst value = spvp_store_object(m, access);
  if (c->component) {
    value = emit_value(c, access, SpvOpVectorInsertDynamic, c->vector,
                       SPVP_WORDS(vector, value, c->component));
  }
  if (c->literals.count) {
    value = emit_value(c, access, SpvOpCompositeInsert, type,
                       with_literals(c, SPVP_WORDS(value, whole)));
  }
  spvp_rewrite(m, access, SpvOpStore, 0, c->variable, value);
}

// Whether the target has the instructions that `convert` needs for the path that was last found.
static bool suits_target(const converter* c, spvp_inst pointer) {
  spvp_module* m = c->m;
  spvp_foreach_user (m, pointer, access) {
    bool stores = spvp_opcode(m, access) == SpvOpStore;
    if (!stores && spvp_opcode(m, access) != SpvOpLoad) continue;
    SpvOp dynamic = stores ? SpvOpVectorInsertDynamic : SpvOpVectorExtractDynamic;
    if (c->component && spvp_target_lacks(m, dynamic)) return false;
    if (c->literals.count && stores && spvp_target_lacks(m, SpvOpCompositeInsert)) return false;
  }
  return true;
}

// Large arrays stay, because a driver that does not see through insertions copies the whole array
// for each of them.
static bool can_convert(converter* c) {
  enum { MOST_ELEMENTS = 128, DEEPEST_CHAIN = 64 };
  spvp_module* m = c->m;
  spvp_type type = spvp_pointee_of(m, c->variable);
  if (spvp_opcode(m, type) != SpvOpTypeStruct && spvp_element_count(m, type) > MOST_ELEMENTS)
    return false;
  if (!spvp_list_pointers(m, c->variable, &c->pointers) || c->pointers.count == 1) return false;
  spvp_foreach (c->pointers, pointer) {
    if (!find_path(c, pointer) || c->literals.count > DEEPEST_CHAIN) return false;
    if (!suits_target(c, pointer)) return false;
  }
  return true;
}

spvp_status convert_access_chains(spvp_module* m, spvp_function function) {
  converter c = {.m = m};
  spvp_list variables = spvp_local_variables(m, function);
  while ((c.variable = spvp_pop(m, &variables))) {
    if (!can_convert(&c)) continue;
    for (spvp_inst chain; (chain = spvp_pop(m, &c.pointers)) && chain != c.variable;) {
      find_path(&c, chain);
      spvp_foreach_user (m, chain, access) convert(&c, access);
      spvp_remove(m, chain);
    }
  }
  return SPVP_OK;
}
