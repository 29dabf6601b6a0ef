// Puts a copy of a function's body in the place of one call.
#include "plugins/inline/inliner.h"

static void bind_arguments(inliner* in, spvp_inst call) {
  spvp_module* m = in->m;
  uint32_t index = 1;
  spvp_clear(in->copies);
  spvp_foreach_parameter (m, spvp_operand(m, call, 0), parameter) {
    spvp_inst argument = spvp_operand(m, call, index++);
    if (spvp_is(m, parameter, SPVP_NON_UNIFORM) && !spvp_is(m, argument, SPVP_NON_UNIFORM) &&
        !spvp_is_global(m, argument) && spvp_opcode(m, argument) != SpvOpVariable) {
      argument =
          spvp_emit(m, spvp_before(m, call), SpvOpCopyObject, spvp_type_of(m, argument), argument);
      spvp_decorate(m, argument, SpvDecorationNonUniform);
    }
    spvp_put(m, in->copies, parameter, argument);
  }
}

// An initialiser applies on every call, so it becomes a store at `start`.
static void hoist_variables(inliner* in, spvp_block callee_entry, spvp_cursor start) {
  spvp_module* m = in->m;
  spvp_cursor top = spvp_at_start(m, spvp_entry_block(m, spvp_function_of(m, start.parent)));
  spvp_foreach_in (m, callee_entry, original) {
    SpvOp opcode = spvp_opcode(m, original);
    if (opcode != SpvOpVariable && opcode != SpvOpUntypedVariableKHR) continue;
    spvp_inst variable = spvp_get(in->copies, original);
    if (variable == top.before) top.before = spvp_next(m, variable);
    spvp_move(m, variable, top);
    uint32_t kept = opcode == SpvOpVariable ? 1 : 2;
    spvp_inst initialiser = spvp_operand(m, variable, kept);
    if (!initialiser) continue;
    uint32_t words[] = {spvp_operand(m, variable, 0), spvp_operand(m, variable, 1)};
    spvp_rewrite_span(m, variable, opcode, spvp_type_of(m, variable), spvp_span_of(words, kept));
    spvp_emit(m, start, SpvOpStore, 0, variable, initialiser);
  }
}

// `end` is the copy of the return, or 0.
static void forward_result(spvp_module* m, spvp_inst call, spvp_inst end) {
  if (!spvp_is_used(m, call)) {
    spvp_remove(m, call);
  } else {
    spvp_inst value = spvp_operand(m, end, 0);
    spvp_forward(m, call, value ? value : spvp_undef(m, spvp_type_of(m, call)));
  }
}

static spvp_cursor before_copy_of_body(inliner* in, spvp_block callee_entry) {
  return spvp_before(in->m, spvp_get(in->copies, spvp_at_body(in->m, callee_entry).before));
}

static void splice_straight(inliner* in, spvp_inst call, spvp_block body) {
  spvp_module* m = in->m;
  spvp_foreach_in (m, body, inst) spvp_push(m, &in->code, inst);
  spvp_clone(m, spvp_list_span(&in->code), spvp_before(m, call), in->copies, call);
  hoist_variables(in, body, before_copy_of_body(in, body));
  spvp_inst end = spvp_get(in->copies, spvp_last(m, body));
  forward_result(m, call, end);
  spvp_remove(m, end);
}

// A loop header may branch two ways into its body. Any other block needs a merge block for that,
// which here is never reached.
static void add_selection_merge(spvp_module* m, spvp_inst branch, spvp_block continue_target) {
  spvp_block merge = spvp_emit(m, spvp_before(m, continue_target), SpvOpLabel, 0);
  spvp_emit(m, spvp_located(spvp_at_end(m, merge), branch), SpvOpBranch, 0, continue_target);
  spvp_emit(m, spvp_before(m, branch), SpvOpSelectionMerge, 0, merge, SpvSelectionControlMaskNone);
  spvp_list words = {0};
  spvp_foreach_phi (m, continue_target, phi) {
    words.count = 0;
    spvp_push_all(m, &words, spvp_operands(m, phi, 0));
    spvp_push_all(m, &words, SPVP_WORDS(spvp_undef(m, spvp_type_of(m, phi)), merge));
    spvp_rewrite_span(m, phi, SpvOpPhi, spvp_type_of(m, phi), spvp_list_span(&words));
  }
}

static bool branches_to(const spvp_module* m, spvp_inst branch, spvp_block block) {
  return spvp_branch_target(m, branch, 0) == block || spvp_branch_target(m, branch, 1) == block;
}

// Leaves only the phis in a loop header, so that its code can be split.
static void empty_loop_header(inliner* in, spvp_block header) {
  spvp_module* m = in->m;
  spvp_inst merge = spvp_merge_inst(m, header);
  spvp_inst branch = spvp_last(m, header);
  spvp_block body = spvp_split_block(m, spvp_at_body(m, header).before);
  spvp_move(m, merge, spvp_at_end(m, header));
  spvp_emit(m, spvp_at_end(m, header), SpvOpBranch, 0, body);
  if (branches_to(m, branch, header)) {
    spvp_block latch = spvp_split_block(m, branch);
    spvp_emit(m, spvp_located(spvp_at_end(m, body), branch), SpvOpBranch, 0, latch);
    spvp_set_operand(m, merge, 1, latch);
  } else if (in->merger.is_structured &&
             spvp_branch_target(m, branch, 0) != spvp_branch_target(m, branch, 1) &&
             !branches_to(m, branch, spvp_operand(m, merge, 0)) &&
             !branches_to(m, branch, spvp_operand(m, merge, 1))) {
    add_selection_merge(m, branch, spvp_operand(m, merge, 1));
  }
}

// The callee's first and last blocks stay apart from the caller's: joining them here would move the
// same code again for every level of calls.
static void splice_blocks(inliner* in, spvp_inst call, spvp_block entry) {
  spvp_module* m = in->m;
  spvp_inst end = 0;
  spvp_foreach_block (m, spvp_parent(m, entry), block) {
    spvp_push(m, &in->code, block);
    if (is_return(m, spvp_last(m, block))) end = spvp_last(m, block);
  }
  if (spvp_continue_target(m, spvp_parent(m, call))) empty_loop_header(in, spvp_parent(m, call));
  spvp_block head = spvp_parent(m, call);
  spvp_block tail = spvp_split_block(m, call);
  spvp_clone(m, spvp_list_span(&in->code), spvp_before(m, tail), in->copies, call);
  spvp_emit(m, spvp_located(spvp_at_end(m, head), call), SpvOpBranch, 0,
            spvp_get(in->copies, entry));
  hoist_variables(in, entry, before_copy_of_body(in, entry));
  end = spvp_get(in->copies, end);
  forward_result(m, call, end);
  if (end) spvp_rewrite(m, end, SpvOpBranch, 0, tail);
  in->has_split_blocks = true;
  in->has_dead_code |= !end;
}

void splice_call(inliner* in, spvp_inst call) {
  spvp_module* m = in->m;
  spvp_block entry = spvp_entry_block(m, spvp_operand(m, call, 0));
  bind_arguments(in, call);
  in->code.count = 0;
  if (!spvp_next(m, entry) && is_return(m, spvp_last(m, entry))) {
    splice_straight(in, call, entry);
  } else {
    splice_blocks(in, call, entry);
  }
}

// An OpSampledImage has to be in the block of each of its users.
static void rejoin_sampled_image(inliner* in, spvp_inst sampled) {
  spvp_module* m = in->m;
  bool was_used = spvp_is_used(m, sampled);
  spvp_foreach_use (m, sampled, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_parent(m, user) == spvp_parent(m, sampled) || spvp_opcode(m, user) == SpvOpPhi) {
      continue;
    }
    spvp_clear(in->copies);
    spvp_clone(m, SPVP_WORDS(sampled), spvp_before(m, user), in->copies, 0);
    spvp_set_operand(m, user, spvp_use_index(m, use), spvp_get(in->copies, sampled));
  }
  if (was_used && !spvp_is_used(m, sampled)) spvp_remove(m, sampled);
}

void finish_caller(inliner* in, spvp_function caller) {
  spvp_module* m = in->m;
  if (in->has_dead_code) spvp_remove_unreachable(m, caller, in->copies);
  spvp_foreach_inst (m, in->has_split_blocks ? caller : 0, inst) {
    if (spvp_opcode(m, inst) == SpvOpSampledImage) rejoin_sampled_image(in, inst);
  }
  in->has_split_blocks = in->has_dead_code = false;
}
