// Makes a choice between different resources legal, by repeating its consumers in branches. A
// consumer is an instruction that takes a resource and yields plain data, or nothing.
//
//   p = select(c, first, second);          if (c) a = atomic_add(first.count, 1);
//   x = atomic_add(p.count, 1);            else   b = atomic_add(second.count, 1);
//                                          x = phi(a, b);
//
// Each invocation still runs the consumer once, and touches only the resource that it chose.
//
// A consumer that takes derivatives may not enter a branch that splits a quad. It either runs on
// every alternative, with a choice between the results, or gets its gradients before the branch.
// The first is exact, but it costs a sample for each alternative. It also touches descriptors that
// the shader did not choose, and an element of an array may then be unbound or out of range.
#include "plugins/legalize/choices.h"
#include "plugins/legalize/passes.h"

enum { MOST_SPECULATED_SELECTS = 3, MOST_SPLITS = 1 << 15 };

typedef struct brancher {
  spvp_module* m;
  spvp_map* holds_resource;
  spvp_list consumers;  // that may go into branches
  spvp_list results;    // pairs of a condition and the select that it makes between two samples
  uint32_t splits;
} brancher;

// The selects that a consumer's resources come through.
typedef struct survey {
  spvp_list conditions;   // outermost first
  bool has_element;       // Some alternative is an element of an array of descriptors.
  bool has_chosen_index;  // The index of such an element is not constant.
} survey;

// NOLINTNEXTLINE(misc-no-recursion): the values are traceable.
static void survey_inputs(spvp_module* m, spvp_inst inst, bool is_chosen, survey* s) {
  if (spvp_opcode(m, inst) == SpvOpSelect) {
    spvp_push(m, &s->conditions, spvp_select_condition(m, inst));
    is_chosen = true;
  }
  spvp_foreach_reference (m, inst, i) {
    spvp_inst input = spvp_operand(m, inst, i);
    if (is_resource(m, input)) {
      if (!is_origin(m, input)) survey_inputs(m, input, is_chosen, s);
    } else if (is_chosen && spvp_opcode(m, inst) != SpvOpSelect && spvp_type_of(m, input)) {
      s->has_element = true;
      s->has_chosen_index |= !spvp_is(m, input, SPVP_CONSTANT);
    }
  }
}

static survey survey_of(spvp_module* m, spvp_inst consumer) {
  survey s = {0};
  survey_inputs(m, consumer, false, &s);
  return s;
}

// Repeats an instruction, and those that make its resources, for one outcome of a condition.
// NOLINTNEXTLINE(misc-no-recursion): the values are traceable.
static spvp_inst specialize(spvp_module* m, spvp_cursor at, spvp_inst inst, spvp_inst condition,
                            bool outcome) {
  if (is_origin(m, inst)) return inst;
  if (spvp_opcode(m, inst) == SpvOpSelect &&
      spvp_same_value(m, spvp_select_condition(m, inst), condition)) {
    spvp_inst taken = outcome ? spvp_select_true(m, inst) : spvp_select_false(m, inst);
    taken = specialize(m, at, taken, condition, outcome);
    if (!is_origin(m, taken)) spvp_inherit(m, taken, inst, SPVP_NON_UNIFORM);
    return taken;
  }
  spvp_inst copy = spvp_duplicate(m, inst, at);
  spvp_foreach_reference (m, inst, i) {
    spvp_inst input = spvp_operand(m, inst, i);
    if (!is_resource(m, input)) continue;
    spvp_set_operand(m, copy, i, specialize(m, spvp_before(m, copy), input, condition, outcome));
  }
  return copy;
}

static void replace_consumer(spvp_module* m, spvp_inst consumer, spvp_inst result) {
  spvp_inherit(m, result, consumer, SPVP_RELAXED_PRECISION);
  spvp_substitute(m, consumer, result);
}

static bool takes_derivatives(const spvp_module* m, spvp_inst inst) {
  spvp_type first = spvp_type_of(m, spvp_operand(m, inst, 0));
  return spvp_is(m, inst, SPVP_CONVERGENT) && spvp_opcode(m, first) == SpvOpTypeSampledImage;
}

// The first condition on which the invocations of a quad may disagree, or 0.
static spvp_inst find_divergent(spvp_module* m, const survey* s, spvp_inst consumer) {
  spvp_foreach (s->conditions, condition) {
    if (!spvp_is_uniform_at(m, condition, consumer, SPVP_SCOPE_QUAD)) return condition;
  }
  return 0;
}

// HLSL cannot compare depths with gradients, so SPIRV-Cross refuses to translate that.
static bool prefers_gradients(const spvp_module* m, const survey* s, spvp_inst consumer) {
  if (!may_use_gradients(m, consumer)) return false;
  SpvOp opcode = spvp_opcode(m, consumer);
  if (opcode == SpvOpImageSampleDrefImplicitLod || opcode == SpvOpImageSparseSampleDrefImplicitLod)
    return s->has_chosen_index;
  return s->has_element || s->conditions.count > MOST_SPECULATED_SELECTS;
}

static bool may_split_again(brancher* b, spvp_inst consumer) {
  if (++b->splits <= MOST_SPLITS) return true;
  spvp_report(b->m, SPVP_ERROR, consumer,
              "The choices between resources would need more than %d branches. Put the resources "
              "in one global array, and choose an index instead.",
              MOST_SPLITS);
  return false;
}

// Leaves in `consumers` what takes the place of one with derivatives, all of it safe to branch on.
static void protect_derivatives(brancher* b, spvp_inst first) {
  spvp_module* m = b->m;
  spvp_list work = {0};
  for (spvp_inst consumer = first; consumer; consumer = spvp_pop(m, &work)) {
    survey s = survey_of(m, consumer);
    spvp_inst condition = find_divergent(m, &s, consumer);
    if (!condition) {
      spvp_push(m, &b->consumers, consumer);
    } else if (prefers_gradients(m, &s, consumer)) {
      use_gradients(m, consumer);
      spvp_push(m, &b->consumers, consumer);
    } else if (s.has_chosen_index) {
      spvp_report(m, SPVP_WARNING, consumer,
                  "This takes derivatives, and neighbouring invocations may choose between an "
                  "element of an array and another resource. Use each resource first, and choose "
                  "between the results.");
    } else if (may_split_again(b, consumer)) {
      spvp_cursor at = spvp_before(m, consumer);
      spvp_inst if_true = specialize(m, at, consumer, condition, true);
      spvp_inst if_false = specialize(m, at, consumer, condition, false);
      spvp_inst result = emit_select(m, at, condition, if_true, if_false);
      replace_consumer(m, consumer, result);
      if (spvp_opcode(m, result) == SpvOpSelect)
        spvp_push_all(m, &b->results, SPVP_WORDS(condition, result));
      spvp_push_all(m, &work, SPVP_WORDS(if_true, if_false));
    }
  }
}

// SPIRV-Cross writes a select as `c ? texture(a) : texture(b)`, which takes the derivatives in a
// branch after all. A phi with both of its arms is safe, and portable-loops mends one that loses
// one.
static void replace_select_by_phi(spvp_module* m, spvp_inst select, spvp_inst condition) {
  spvp_builder builder = spvp_builder_at(m, spvp_before(m, select));
  spvp_push_if(&builder, condition);
  spvp_block arm = builder.at.parent;
  spvp_push_else(&builder);
  spvp_pop_if(&builder);
  spvp_inst merge = spvp_merge_inst(m, spvp_sole_predecessor(m, arm));
  spvp_set_operand(m, merge, SPVP_SELECTION_CONTROL, SpvSelectionControlDontFlattenMask);
  spvp_inst phi = spvp_if_phi(&builder, spvp_select_true(m, select), spvp_select_false(m, select));
  replace_consumer(m, select, phi);
}

static void branch(brancher* b, spvp_inst consumer) {
  spvp_module* m = b->m;
  survey s = survey_of(m, consumer);
  if (!s.conditions.count || !may_split_again(b, consumer)) return;
  spvp_inst condition = s.conditions.items[0];
  spvp_builder builder = spvp_builder_at(m, spvp_before(m, consumer));
  spvp_push_if(&builder, condition);
  spvp_inst if_true = specialize(m, builder.at, consumer, condition, true);
  spvp_push_else(&builder);
  spvp_inst if_false = specialize(m, builder.at, consumer, condition, false);
  spvp_pop_if(&builder);
  spvp_push_all(m, &b->consumers, SPVP_WORDS(if_true, if_false));
  if (spvp_is_used(m, consumer)) {
    replace_consumer(m, consumer, spvp_if_phi(&builder, if_true, if_false));
  } else {
    spvp_remove(m, consumer);
  }
}

// A call is none, because the callee may take derivatives or hold a barrier.
static bool is_consumer(brancher* b, spvp_inst inst) {
  spvp_module* m = b->m;
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpFunctionCall || spvp_is(m, inst, SPVP_TERMINATOR)) return false;
  spvp_inst data = opcode == SpvOpStore ? spvp_store_object(m, inst) : inst;
  if (holds_resource(m, b->holds_resource, spvp_type_of(m, data))) return false;
  spvp_foreach_input (m, inst, input) {
    if (is_resource(m, input) && !is_traceable(m, input)) return false;
  }
  return (!spvp_is_used(m, inst) || spvp_may_pass_phi(m, inst)) &&
         spvp_may_split(m, spvp_parent(m, inst));
}

// The instructions whose resources come through an illegal select, in layout order.
static spvp_list find_dependants(spvp_module* m, spvp_function function) {
  spvp_map* chosen = spvp_new_map(m);
  spvp_list dependants = {0};
  spvp_foreach_inst (m, function, inst) {
    bool depends = spvp_opcode(m, inst) == SpvOpSelect && is_illegal_choice(m, inst);
    spvp_foreach_input (m, inst, input) depends |= spvp_get(chosen, input);
    if (!depends) continue;
    if (is_resource(m, inst)) {
      spvp_mark(m, chosen, inst);
    } else {
      spvp_push(m, &dependants, inst);
    }
  }
  return dependants;
}

spvp_status branch_on_resources(spvp_module* m, spvp_function function) {
  load_chosen_elements(m, function);
  replace_phis_by_selects(m, function);
  brancher b = {m, .holds_resource = spvp_new_map(m)};
  spvp_list dependants = find_dependants(m, function);
  // All questions about uniformity come before the first new branch, which would make them slow.
  spvp_foreach (dependants, inst) {
    if (!is_consumer(&b, inst)) continue;
    if (takes_derivatives(m, inst)) {
      protect_derivatives(&b, inst);
    } else {
      spvp_push(m, &b.consumers, inst);
    }
  }
  // The last goes first, so that splitting blocks moves each instruction only once.
  for (spvp_inst consumer; (consumer = spvp_pop(m, &b.consumers));) branch(&b, consumer);
  for (spvp_inst select; (select = spvp_pop(m, &b.results));) {
    replace_select_by_phi(m, select, spvp_pop(m, &b.results));
  }
  return SPVP_OK;
}
