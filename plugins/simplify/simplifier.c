// Applies the rules until none fits, and removes what they leave unused.
#include "plugins/simplify/simplifier.h"

// What `states` holds for an instruction. It holds 0 for one that the sweep has yet to reach.
enum { SEEN = 1, QUEUED };

simplifier start_simplifier(spvp_module* m, spvp_function function) {
  simplifier s = {.m = m, .function = function, .states = spvp_new_map(m)};
  const simplify_options* options = spvp_prepared(m);
  if (options) s.options = *options;
  // Only private rules can loop. Rules that end are applied a few times for each instruction.
  const spvp_rule_set* own = s.options.private_rules;
  s.limit = own ? 16 * ((uint64_t)m->handle_bound + own->rule_count) : UINT64_MAX;
  return s;
}

static bool is_code(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, spvp_parent(m, inst)) == SpvOpLabel;
}

static void enqueue(simplifier* s, spvp_inst inst) {
  uint32_t state = spvp_get(s->states, inst);
  if (state == QUEUED || (!state && s->is_sweeping) || !is_code(s->m, inst)) return;
  spvp_put(s->m, s->states, inst, QUEUED);
  spvp_push(s->m, &s->queue, inst);
}

// Queues the instruction at hand and its users again. It returns true, for a rule to pass on.
static bool note_change(simplifier* s) {
  spvp_foreach_user (s->m, s->inst, user) enqueue(s, user);
  enqueue(s, s->inst);
  return true;
}

static void release(simplifier* s, spvp_inst value) {
  if (is_code(s->m, value)) spvp_push(s->m, &s->released, value);
}

static void release_operands(simplifier* s, spvp_inst inst) {
  spvp_foreach_input (s->m, inst, input) release(s, input);
}

static void discard(simplifier* s, spvp_inst inst) {
  release_operands(s, inst);
  spvp_remove(s->m, inst);
  s->growth--;
}

// A value with one use left may now be absorbed by its user.
void remove_released(simplifier* s) {
  spvp_module* m = s->m;
  for (spvp_inst value; (value = spvp_pop(m, &s->released));) {
    if (spvp_is_removed(m, value)) continue;
    if (spvp_is_used(m, value)) {
      enqueue(s, spvp_only_user(m, value));
    } else if (spvp_may_remove(m, value)) {
      discard(s, value);
    }
  }
}

// Attempts

void take_back(simplifier* s, uint32_t count) {
  for (; s->added.count > count; s->growth--) spvp_remove(s->m, s->added.items[--s->added.count]);
  if (!count) s->is_refused = false;
}

static void report_loop(simplifier* s) {
  char names[MAX_LOOP * (SPVP_RULE_MAX_NAME + 4) + 1] = "";
  for (size_t i = 0, end = 0; i < MAX_LOOP; i++) {
    size_t first = 0;
    while (strcmp(s->recent[first], s->recent[i]) != 0) first++;
    if (first == i)
      end += (size_t)snprintf(names + end, sizeof names - end, ", '%s'", s->recent[i]);
  }
  spvp_report(s->m, SPVP_ERROR, 0,
              "these rules loop for ever: %s. Turn one off with `disable`, or make it a lowering.",
              names + strlen(", "));
}

void note_applied(simplifier* s, const char* name) {
  if (s->options.applies_rule_files) spvp_add_to_counter(s->m, name, 1);
  if (s->is_lowering) return;
  s->added.count = 0;
  s->recent[s->applied++ % MAX_LOOP] = name;
  if (s->applied == s->limit) report_loop(s);
}

bool is_avoided(const simplifier* s, uint32_t operation) {
  if (operation == s->operation) return false;
  const spvp_rule_set* own = s->is_lowering ? NULL : s->options.private_rules;
  for (uint32_t i = 0; own && i < own->lowered.count; i++) {
    if (own->lowered.items[i] == operation) return true;
  }
  if (operation >= SPVP_PRIVATE(0)) return false;
  return operation > GLSL(Bad) ? spvp_target_lacks_glsl(s->m, operation - GLSL(Bad))
                               : spvp_target_lacks(s->m, (SpvOp)operation);
}

spvp_inst find_import(simplifier* s, const char* name, bool may_add) {
  spvp_foreach_in (s->m, SPVP_IMPORTS, set) {
    if (!strcmp(spvp_declared_name(s->m, set), name)) return set;
  }
  spvp_inst set = may_add ? spvp_import(s->m, name) : 0;
  if (set) spvp_push(s->m, &s->new_imports, set);
  return set;
}

// Edits

// A sampled image and an undefined pointer may be used in fewer ways than a copy of one.
static bool may_take(const spvp_module* m, spvp_inst user, spvp_inst value) {
  SpvOp opcode = spvp_opcode(m, user);
  if (spvp_opcode(m, value) == SpvOpSampledImage) {
    return spvp_parent(m, user) == spvp_parent(m, value) &&
           (spvp_has_trait(m, user, SPVP_TRAIT_IMAGE) || opcode == SpvOpCopyObject);
  }
  return !is_undefined(m, value) || !spvp_is_pointer(m, spvp_type_of(m, value)) ||
         (opcode != SpvOpLoad && opcode != SpvOpStore);
}

bool become(simplifier* s, spvp_inst value) {
  spvp_module* m = s->m;
  if (!value || s->is_refused) return false;
  if (spvp_type_of(m, value) != s->type) {
    return differ_in_sign_only(m, spvp_type_of(m, value), s->type) &&
           rewrite(s, SpvOpBitcast, value);
  }
  // Users that are queued for a replacement that is then declined would queue it again for ever.
  s->scratch.count = 0;
  spvp_foreach_user (m, s->inst, user) {
    if (!may_take(m, user, value)) return false;
    spvp_push(m, &s->scratch, user);
  }
  uint32_t released = s->released.count;
  release_operands(s, s->inst);
  if (!spvp_replace(m, s->inst, value)) {
    s->released.count = released;
    return false;
  }
  s->growth--;
  spvp_foreach (s->scratch, user) enqueue(s, user);
  return true;
}

// The operands of an operation; none if it is of GLSL.std.450, and the module lacks that import.
static spvp_span operands_for(simplifier* s, uint32_t operation, spvp_span arguments) {
  if (operation < GLSL(Bad)) return arguments;
  spvp_inst set = find_import(s, "GLSL.std.450", false);
  return set ? spvp_concat(s->m, SPVP_WORDS(set, operation - GLSL(Bad)), arguments)
             : (spvp_span){0};
}

static SpvOp opcode_of(uint32_t operation) {
  return operation < GLSL(Bad) ? (SpvOp)operation : SpvOpExtInst;
}

bool rewrite_span(simplifier* s, uint32_t operation, spvp_span arguments) {
  spvp_module* m = s->m;
  spvp_span operands = operands_for(s, operation, arguments);
  if (!operands.count || s->is_refused || is_avoided(s, operation)) return false;
  if (!spvp_signs_agree(m, opcode_of(operation), s->type, operands)) return false;
  release_operands(s, s->inst);
  spvp_rewrite_span(m, s->inst, opcode_of(operation), s->type, operands);
  // The operation may overflow on the new operands where it did not on the old.
  spvp_undecorate(m, s->inst, SpvDecorationNoSignedWrap);
  spvp_undecorate(m, s->inst, SpvDecorationNoUnsignedWrap);
  return note_change(s);
}

bool set_operand(simplifier* s, uint32_t index, spvp_inst value) {
  release(s, spvp_operand(s->m, s->inst, index));
  spvp_set_operand(s->m, s->inst, index, value);
  return note_change(s);
}

bool erase(simplifier* s) {
  discard(s, s->inst);
  return true;
}

static spvp_inst adopt(simplifier* s, spvp_inst inst) {
  s->is_refused |= is_avoided(s, own_operation(s->m, inst));
  spvp_push(s->m, &s->added, inst);
  s->growth++;
  spvp_put(s->m, s->states, inst, SEEN);
  enqueue(s, inst);
  return inst;
}

spvp_inst emit_like(simplifier* s, spvp_inst model, uint32_t operation, spvp_type type,
                    spvp_span arguments) {
  spvp_module* m = s->m;
  spvp_span operands = operands_for(s, operation, arguments);
  spvp_cursor at = spvp_before(m, s->inst);
  spvp_inst inst = spvp_emit_span(m, at, opcode_of(operation), type, operands);
  spvp_copy_decorations(m, inst, model);
  return adopt(s, inst);
}

spvp_inst emit_extract(simplifier* s, spvp_inst composite, uint32_t index) {
  return adopt(s, spvp_emit_extract(s->m, spvp_before(s->m, s->inst), composite, index));
}

spvp_inst emit_phi(simplifier* s, spvp_inst neighbour, spvp_span operands) {
  return adopt(s, spvp_emit_span(s->m, spvp_before(s->m, neighbour), SpvOpPhi, s->type, operands));
}

// The worklist

static inline void visit(simplifier* s, spvp_inst inst) {
  if (spvp_is_removed(s->m, inst) || s->m->failed) return;
  spvp_put(s->m, s->states, inst, SEEN);
  if (apply_rules(s, inst)) remove_released(s);
}

// A wide instruction waits until all else is settled, so that it is not visited once for each
// operand. So does a phi while its operands may lie ahead of the sweep.
static bool must_wait(const simplifier* s, spvp_inst inst) {
  return spvp_operand_count(s->m, inst) > 2 * MAX_LANES ||
         (s->is_sweeping && spvp_opcode(s->m, inst) == SpvOpPhi);
}

// Visits the instructions in the order in which they were queued, which mostly puts definitions
// before their users.
static void drain(simplifier* s) {
  remove_released(s);
  spvp_foreach (s->queue, inst) {
    if (!spvp_is_removed(s->m, inst) && must_wait(s, inst)) {
      spvp_push(s->m, &s->waiting, inst);
    } else {
      visit(s, inst);
    }
  }
  s->queue.count = 0;
}

void simplify_queued(simplifier* s) {
  s->added.count = 0;
  drain(s);
  spvp_while (s->m, s->waiting.count) {
    spvp_foreach (s->waiting, inst) visit(s, inst);
    s->waiting.count = 0;
    drain(s);
  }
}

void simplify_all(simplifier* s) {
  s->is_sweeping = true;
  spvp_foreach_inst (s->m, s->function, inst) {
    visit(s, inst);
    if (s->queue.count) drain(s);
  }
  s->is_sweeping = false;
  simplify_queued(s);
  if (s->options.private_rules && s->options.private_rules->has_lowerings) apply_lowerings(s);
  spvp_foreach (s->new_imports, set) {
    if (!spvp_is_used(s->m, set)) spvp_remove(s->m, set);
  }
}
