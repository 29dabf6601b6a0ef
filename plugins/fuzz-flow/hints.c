// Changes hints. In each control mask, the two lowest bits ask for and against one optimisation.
#include "plugins/fuzz-flow/common.h"

enum { AGAINST = 2, HINT_BITS = 3 };

static bool propose_hint(spvp_module* m, single* t, spvp_inst subject) {
  t->subject = subject;
  t->choice = spvp_random(m, HINT_BITS);
  return subject;
}

static const char* check_hint(const single* t, bool has_subject, const char* missing) {
  if (!has_subject) return missing;
  return t->choice < HINT_BITS ? NULL : "the control is not 0, 1 or 2";
}

static void set_hint(spvp_module* m, spvp_inst inst, uint32_t index, uint32_t hint) {
  spvp_set_operand(m, inst, index, (spvp_operand(m, inst, index) & ~(uint32_t)HINT_BITS) | hint);
}

bool propose_selection_control(spvp_module* m, void* instance) {
  return propose_hint(m, instance, spvp_parent(m, spvp_random_with_opcode(m, SpvOpSelectionMerge)));
}

const char* check_selection_control(spvp_module* m, const void* instance) {
  const single* t = instance;
  return check_hint(t, spvp_is_selection_header(m, t->subject),
                    "the id is not a selection header's");
}

bool propose_loop_control(spvp_module* m, void* instance) {
  return propose_hint(m, instance, spvp_parent(m, spvp_random_with_opcode(m, SpvOpLoopMerge)));
}

const char* check_loop_control(spvp_module* m, const void* instance) {
  const single* t = instance;
  uint32_t counts = SpvLoopControlPeelCountMask | SpvLoopControlPartialCountMask;
  if (t->choice == AGAINST && spvp_loop_control(m, spvp_merge_inst(m, t->subject)) & counts) {
    return "DontUnroll contradicts the loop's peel or partial count";
  }
  return check_hint(t, spvp_continue_target(m, t->subject), "the id is not a loop header's");
}

void apply_merge_control(spvp_module* m, const void* instance) {
  const single* t = instance;
  uint32_t index = spvp_continue_target(m, t->subject) ? SPVP_LOOP_CONTROL : SPVP_SELECTION_CONTROL;
  set_hint(m, spvp_merge_inst(m, t->subject), index, t->choice);
}

bool propose_function_control(spvp_module* m, void* instance) {
  return propose_hint(m, instance, random_function(m));
}

const char* check_function_control(spvp_module* m, const void* instance) {
  const single* t = instance;
  return check_hint(t, spvp_opcode(m, t->subject) == SpvOpFunction, "the id is not a function's");
}

void apply_function_control(spvp_module* m, const void* instance) {
  const single* t = instance;
  set_hint(m, t->subject, SPVP_FUNCTION_CONTROL, t->choice);
}

bool propose_weights(spvp_module* m, void* instance) {
  listing* t = instance;
  spvp_list weights = {0};
  spvp_push(m, &weights, spvp_random(m, 100));
  spvp_push(m, &weights, spvp_random(m, 100));
  t->numbers = spvp_list_span(&weights);
  return (t->subject = spvp_parent(m, spvp_random_with_opcode(m, SpvOpBranchConditional)));
}

const char* check_weights(spvp_module* m, const void* instance) {
  const listing* t = instance;
  uint64_t sum = 0;
  spvp_foreach (t->numbers, weight) sum += weight;
  if (t->numbers.count != 2 || !sum || sum > UINT32_MAX) {
    return "there must be two weights, with a sum from 1 to 4294967295";
  }
  return check_conditional(m, &(single){.subject = t->subject});
}

void apply_weights(spvp_module* m, const void* instance) {
  const listing* t = instance;
  spvp_splice_operands(m, spvp_last(m, t->subject), SPVP_BRANCH_WEIGHTS, 2, t->numbers);
}
