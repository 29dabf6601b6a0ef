// Decides which calls can be inlined, and works through them from the top of the call graph down.
// A copy is always made of the callee's original body, so the work is linear in the output.
//
//   float g(float x) { return x * x; }                 void main() {
//   float f(float x) { return g(x) + 1; }                color = (a * a + 1) + (b * b + 1);
//   void main() { color = f(a) + f(b); }               }
//
// Here f is inlined into main twice, and then g into each of the two copies. A callee first has its
// returns merged (returns.c), and splice.c then replaces each call.
#include "plugins/inline/inliner.h"

// SPIR-V's limit, less what merging returns and splitting a loop header can add.
enum { DEEPEST_NESTING = 1023 - 2 };

// A call, and where it stands or will stand.
typedef struct place {
  uint32_t depth;      // how many constructs are around it
  bool is_continuing;  // whether one of those is a continue construct
  spvp_inst call;
} place;

typedef enum readiness { UNTRIED, READY, REFUSED } readiness;

typedef struct callee {
  uint64_t full_size;  // with all that it would bring along
  uint32_t depth;
  readiness anywhere, in_continue;
  bool was_inlined;
} callee;

typedef struct driver {
  inliner in;
  spvp_module* m;
  const spvp_call_graph* graph;
  const spvp_map* chosen;
  callee* callees;
  SPVP_VECTOR(place) waiting;
  uint64_t budget;
  uint64_t largest;  // the most that one call may bring along
  spvp_inst first_unaffordable;
} driver;

static callee* callee_of(const driver* d, spvp_function function) {
  return &d->callees[spvp_function_row(d->graph, function)];
}

static bool calls_chosen(const driver* d, spvp_inst inst) {
  return spvp_opcode(d->m, inst) == SpvOpFunctionCall &&
         spvp_get(d->chosen, spvp_callee(d->m, inst));
}

bool is_inlinable(const spvp_call_graph* graph, spvp_function function) {
  const spvp_module* m = graph->rows.module;
  if (!spvp_entry_block(m, function) || spvp_function_is(graph, function, SPVP_RECURSIVE) ||
      spvp_function_control(m, function) & SpvFunctionControlDontInlineMask) {
    return false;
  }
  spvp_foreach_parameter (m, function, parameter) {
    spvp_foreach_decoration (m, parameter, decoration) {
      if (spvp_decoration_kind(m, decoration) == SpvDecorationFuncParamAttr &&
          spvp_decoration_value(m, decoration) == SpvFunctionParameterAttributeByVal) {
        return false;
      }
    }
  }
  return true;
}

// What a parameter says about its accesses would go with it, unless the argument says the same.
static bool arguments_keep_meaning(const spvp_module* m, spvp_inst call) {
  spvp_foreach_argument (m, call, parameter, argument) {
    spvp_inst base = spvp_base_pointer(m, argument);
    if (spvp_is(m, parameter, SPVP_VOLATILE) && !spvp_is(m, base, SPVP_VOLATILE)) return false;
    if (spvp_is(m, parameter, SPVP_COHERENT) && !spvp_is(m, base, SPVP_COHERENT)) return false;
  }
  return true;
}

static bool ends_invocation(const spvp_module* m, spvp_function function) {
  spvp_foreach_block (m, function, block) {
    spvp_inst end = spvp_last(m, block);
    if (!spvp_is_return(m, end) && spvp_opcode(m, end) != SpvOpUnreachable &&
        !spvp_branch_target(m, end, 0)) {
      return true;
    }
  }
  return false;
}

// NULL where there is no nesting to know about.
static const spvp_constructs* constructs_of(const driver* d, spvp_function function) {
  bool nests = d->in.merger.is_structured && spvp_next(d->m, spvp_entry_block(d->m, function));
  return nests ? spvp_get_constructs(d->m, function) : NULL;
}

static place place_of(const spvp_constructs* constructs, spvp_block block, place outer) {
  if (!constructs) return outer;
  const spvp_construct* inner = spvp_construct_of(constructs, block);
  bool is_loop = spvp_continue_target(constructs->nesting.rows.module, block) != 0;
  return (place){outer.depth + inner->depth + is_loop, outer.is_continuing || inner->continuing, 0};
}

static bool prepare(driver* d, spvp_function function, bool is_continuing) {
  callee* c = callee_of(d, function);
  readiness* state = is_continuing ? &c->in_continue : &c->anywhere;
  if (*state != UNTRIED) return *state == READY;
  *state = REFUSED;
  if (is_continuing && ends_invocation(d->m, function)) return false;
  if (!merge_returns(&d->in.merger, function, is_continuing)) return false;
  const spvp_constructs* constructs = constructs_of(d, function);
  spvp_foreach_block (d->m, function, block) {
    uint32_t depth = place_of(constructs, block, (place){0}).depth;
    if (depth > c->depth) c->depth = depth;
  }
  *state = READY;
  return true;
}

static bool may_inline(driver* d, place at) {
  spvp_inst call = at.call;
  spvp_function function = spvp_callee(d->m, call);
  return arguments_keep_meaning(d->m, call) && spvp_may_split(d->m, spvp_parent(d->m, call)) &&
         prepare(d, function, at.is_continuing) &&
         at.depth + callee_of(d, function)->depth <= DEEPEST_NESTING;
}

// The budget is charged for a whole tree of calls at its root, so that none is left half done.
static bool pay_for(driver* d, spvp_inst call) {
  uint64_t size = callee_of(d, spvp_callee(d->m, call))->full_size;
  if (size > d->budget || size > d->largest) {
    if (!d->first_unaffordable) d->first_unaffordable = call;
    return false;
  }
  d->budget -= size;
  return true;
}

// Queues the calls of a caller itself, or those of a body that is about to be inlined.
static void queue_calls(driver* d, spvp_function function, place outer, bool is_paid_for) {
  spvp_module* m = d->m;
  if (!spvp_callees(d->graph, function).count) return;
  const spvp_constructs* constructs = constructs_of(d, function);
  spvp_foreach_inst (m, function, inst) {
    if (!calls_chosen(d, inst) || (!is_paid_for && !pay_for(d, inst))) continue;
    place at = place_of(constructs, spvp_parent(m, inst), outer);
    spvp_append(m, &d->waiting, (place){at.depth, at.is_continuing, inst});
  }
}

// A block's last call goes first, so that splitting the block moves each instruction once.
static void inline_into(driver* d, spvp_function caller) {
  spvp_module* m = d->m;
  queue_calls(d, caller, (place){0}, false);
  spvp_while (m, d->waiting.count) {
    place at = d->waiting.items[--d->waiting.count];
    if (!may_inline(d, at)) continue;
    spvp_function function = spvp_callee(m, at.call);
    uint32_t first_nested = d->waiting.count;
    queue_calls(d, function, at, true);
    splice_call(&d->in, at.call);
    callee_of(d, function)->was_inlined = true;
    for (uint32_t i = first_nested; i < d->waiting.count; i++) {
      d->waiting.items[i].call = spvp_mapped(d->in.copies, d->waiting.items[i].call);
    }
  }
  if (d->in.has_dead_code) spvp_remove_unreachable(m, caller, d->in.copies);
  d->in.has_dead_code = false;
}

// The first copy of a function is no growth, since the original goes.
static void measure(driver* d) {
  spvp_foreach (d->graph->order, function) {
    if (!spvp_get(d->chosen, function)) continue;
    uint64_t size = 0;
    spvp_foreach_inst (d->m, function, inst) {
      size += calls_chosen(d, inst) ? callee_of(d, spvp_callee(d->m, inst))->full_size : 1;
      d->budget++;
    }
    callee_of(d, function)->full_size = size < UINT32_MAX ? size : UINT32_MAX;
  }
}

// What it would cost to inline every call that brings along at most `largest` instructions.
static uint64_t cost_up_to(const driver* d, uint64_t largest) {
  uint64_t cost = 0;
  spvp_foreach (d->graph->order, function) {
    uint64_t size = callee_of(d, function)->full_size;
    if (!spvp_get(d->chosen, function) || size > largest) continue;
    spvp_foreach_user (d->m, function, user) {
      spvp_function caller = spvp_function_of(d->m, user);
      bool stays = !spvp_get(d->chosen, caller) || callee_of(d, caller)->full_size > largest;
      if (stays && spvp_function_is(d->graph, caller, SPVP_CALLED_FROM_ENTRY)) cost += size;
    }
  }
  return cost;
}

// Spending the budget on part of a tree that is far too large only bloats the module, and each
// later run would do it again. So then only functions are inlined that are small, and so small that
// all their calls fit.
static void limit_calls(driver* d) {
  enum { SMALL_SHARE = 64 };
  d->largest = d->budget;
  if (cost_up_to(d, UINT64_MAX) <= 2 * d->budget) return;
  d->largest /= SMALL_SHARE;
  while (d->largest && cost_up_to(d, d->largest) > d->budget) d->largest /= 2;
}

void inline_chosen(spvp_module* m, const spvp_call_graph* graph, const spvp_map* chosen,
                   uint64_t budget) {
  driver d = {.in = {.m = m, .merger = new_return_merger(m), .copies = spvp_new_map(m)},
              .m = m,
              .graph = graph,
              .chosen = chosen,
              .callees = spvp_alloc(m, callee, graph->rows.count),
              .budget = budget};
  if (!d.callees) return;
  measure(&d);
  limit_calls(&d);
  for (uint32_t i = graph->order.count; i--;) {
    spvp_function function = graph->order.items[i];
    if (spvp_is_used(m, function) || spvp_is(m, function, SPVP_EXPORTED)) {
      if (spvp_function_is(graph, function, SPVP_CALLED_FROM_ENTRY)) inline_into(&d, function);
    } else if (callee_of(&d, function)->was_inlined) {
      spvp_remove(m, function);
    }
  }
  if (!d.first_unaffordable) return;
  spvp_report(m, SPVP_NOTE, d.first_unaffordable,
              "inlining this call would add more instructions than max-growth allows, so it stays; "
              "raise that option to inline it");
}
