// glslang's HLSL front end can store a value of another type in a local variable whose contents
// never matter. No pass that optimises runs while types do not fit, so this removes such a store
// first. It follows the contents forwards, through other locals and results of functions.
#include "plugins/legalize/passes.h"

typedef struct search {
  spvp_module* m;
  spvp_inst variable;
  spvp_inst* reached_from;  // by handle: the last variable whose contents came to it
  spvp_list work;
} search;

static void reach(search* s, spvp_inst inst) {
  if (s->reached_from[inst] != s->variable) spvp_push(s->m, &s->work, inst);
  s->reached_from[inst] = s->variable;
}

// The local variable that a plain store writes, or 0.
static spvp_inst stored_local(const spvp_module* m, spvp_inst inst) {
  if (spvp_opcode(m, inst) != SpvOpStore || !spvp_is_plain_access(m, inst)) return 0;
  spvp_inst base = spvp_base_pointer(m, spvp_store_pointer(m, inst));
  return spvp_opcode(m, base) == SpvOpVariable && !spvp_is_global(m, base) ? base : 0;
}

// False if the function's result may go elsewhere.
static bool reach_calls(search* s, spvp_function function) {
  spvp_foreach_use (s->m, function, use) {
    if (spvp_opcode(s->m, spvp_user(s->m, use)) != SpvOpFunctionCall) return false;
    reach(s, spvp_user(s->m, use));
  }
  return !spvp_decoration(s->m, function, SpvDecorationLinkageAttributes);
}

// False if the user may have an effect that depends on its operand.
static bool follow(search* s, spvp_inst user) {
  const spvp_module* m = s->m;
  SpvOp opcode = spvp_opcode(m, user);
  if (opcode == SpvOpReturnValue) return reach_calls(s, spvp_parent(m, spvp_parent(m, user)));
  bool is_value = spvp_type_of(m, user) && opcode != SpvOpFunctionCall && spvp_may_remove(m, user);
  spvp_inst next = is_value ? user : stored_local(m, user);
  if (next) reach(s, next);
  return next;
}

static bool matters(search* s, spvp_inst variable) {
  s->variable = variable;
  s->work.count = 0;
  reach(s, variable);
  for (spvp_inst inst; (inst = spvp_pop(s->m, &s->work));) {
    spvp_foreach_use (s->m, inst, use) {
      if (!follow(s, spvp_user(s->m, use))) return true;
    }
  }
  return false;
}

spvp_status remove_mistyped_stores(spvp_module* m) {
  enum { UNKNOWN, MATTERS, DEAD };
  search s = {.m = m, .reached_from = spvp_alloc(m, spvp_inst, m->handle_bound)};
  uint8_t* verdicts = spvp_alloc(m, uint8_t, m->handle_bound);
  if (!s.reached_from || !verdicts) return SPVP_OK;
  spvp_list dead = {0};
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, store) {
      spvp_inst variable = stored_local(m, store);
      if (!variable || spvp_type_of(m, spvp_store_object(m, store)) ==
                           spvp_pointee_of(m, spvp_store_pointer(m, store)))
        continue;
      if (verdicts[variable] == UNKNOWN)
        verdicts[variable] = matters(&s, variable) ? MATTERS : DEAD;
      if (verdicts[variable] == DEAD) spvp_push(m, &dead, store);
    }
  }
  spvp_foreach (dead, store) spvp_remove(m, store);
  return SPVP_OK;
}
