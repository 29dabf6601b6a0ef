// Puts a function's body in the place of one call: a copy, or for the last call the body itself.

#include "plugins/inline/inliner.h"

// A pointer that selects no descriptor loses nothing, and a copy of it could not be passed on.
static bool needs_non_uniform_copy(const spvp_module* m, spvp_inst argument) {
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, argument));
  return !spvp_is(m, argument, SPVP_NON_UNIFORM) && !spvp_is_global(m, argument) &&
         storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
         storage != SpvStorageClassWorkgroup && storage != SpvStorageClassAtomicCounter;
}

static void bind_arguments(inliner* in, spvp_inst call) {
  spvp_module* m = in->m;
  uint32_t index = 1;
  spvp_foreach_parameter (m, spvp_operand(m, call, 0), parameter) {
    spvp_inst argument = spvp_operand(m, call, index++);
    if (spvp_is(m, parameter, SPVP_NON_UNIFORM) && needs_non_uniform_copy(m, argument)) {
      argument =
          spvp_emit(m, spvp_before(m, call), SpvOpCopyObject, spvp_type_of(m, argument), argument);
      spvp_decorate(m, argument, SpvDecorationNonUniform);
    }
    if (in->takes_body) {
      spvp_redirect_uses(m, parameter, argument);
    } else {
      spvp_put(m, in->copies, parameter, argument);
    }
  }
}

// An initialiser applies on every call, so it becomes a store before the body's first instruction.
static void hoist_variables(inliner* in, spvp_inst first) {
  spvp_module* m = in->m;
  spvp_cursor start = spvp_before(m, first);
  spvp_cursor top = spvp_at_start(m, spvp_entry_block(m, spvp_function_of(m, first)));
  spvp_foreach (in->variables, original) {
    spvp_inst variable = spvp_mapped(in->copies, original);
    SpvOp opcode = spvp_opcode(m, variable);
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

// `end` is the inlined return, or 0.
static void forward_result(spvp_module* m, spvp_inst call, spvp_inst end) {
  if (!spvp_is_used(m, call)) {
    spvp_remove(m, call);
  } else {
    spvp_inst value = spvp_operand(m, end, 0);
    spvp_forward(m, call, value ? value : spvp_undef(m, spvp_type_of(m, call)));
  }
}

// This and splice_blocks give the inlined return, or 0.
static spvp_inst splice_straight(inliner* in, spvp_inst call, spvp_block body) {
  spvp_module* m = in->m;
  spvp_inst end = spvp_last(m, body);
  if (in->takes_body) {
    spvp_move_tail(m, spvp_first(m, body), spvp_before(m, call));
  } else {
    spvp_foreach_in (m, body, inst) spvp_push(m, &in->code, inst);
    spvp_clone(m, spvp_list_span(&in->code), spvp_before(m, call), in->copies, call);
  }
  return spvp_mapped(in->copies, end);
}

// The callee's first and last blocks stay apart from the caller's: joining them here would move the
// same code again for every level of calls.
static spvp_inst splice_blocks(inliner* in, spvp_inst call, spvp_block entry) {
  spvp_module* m = in->m;
  spvp_inst end = 0;
  spvp_foreach_block (m, spvp_parent(m, entry), block) {
    spvp_push(m, &in->code, block);
    if (is_return(m, spvp_last(m, block))) end = spvp_last(m, block);
  }
  spvp_empty_loop_header(m, spvp_parent(m, call));
  spvp_block head = spvp_parent(m, call);
  spvp_block tail = spvp_split_block(m, call);
  if (in->takes_body) {
    spvp_foreach (in->code, block) spvp_move(m, block, spvp_before(m, tail));
  } else {
    spvp_clone(m, spvp_list_span(&in->code), spvp_before(m, tail), in->copies, call);
  }
  spvp_emit(m, spvp_located(spvp_at_end(m, head), call), SpvOpBranch, 0,
            spvp_mapped(in->copies, entry));
  in->has_split_blocks = true;
  in->has_dead_code |= !end;
  return spvp_mapped(in->copies, end);
}

static void list_variables(inliner* in, spvp_block entry) {
  in->variables.count = 0;
  spvp_foreach_in (in->m, entry, inst) {
    SpvOp opcode = spvp_opcode(in->m, inst);
    if (opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR) {
      spvp_push(in->m, &in->variables, inst);
    }
  }
}

void splice_call(inliner* in, spvp_inst call) {
  spvp_module* m = in->m;
  spvp_function callee = spvp_operand(m, call, 0);
  spvp_block entry = spvp_entry_block(m, callee);
  spvp_inst first = spvp_at_body(m, entry).before;
  bool is_straight = !spvp_next(m, entry) && is_return(m, spvp_last(m, entry));
  in->takes_body = spvp_only_user(m, callee) && !spvp_is(m, callee, SPVP_EXPORTED);
  in->code.count = 0;
  spvp_clear(in->copies);
  if (in->takes_body) spvp_describe_inlining(m, call, in->copies);
  list_variables(in, entry);
  bind_arguments(in, call);
  spvp_inst end = is_straight ? splice_straight(in, call, entry) : splice_blocks(in, call, entry);
  spvp_block rest = spvp_parent(m, call);
  hoist_variables(in, spvp_mapped(in->copies, first));
  forward_result(m, call, end);
  if (is_straight) {
    spvp_remove(m, end);
  } else if (end) {
    spvp_rewrite(m, end, SpvOpBranch, 0, rest);
  }
}

void finish_caller(inliner* in, spvp_function caller) {
  spvp_module* m = in->m;
  if (in->has_dead_code) spvp_remove_unreachable(m, caller, in->copies);
  spvp_foreach_inst (m, in->has_split_blocks ? caller : 0, inst) {
    if (spvp_opcode(m, inst) == SpvOpSampledImage) spvp_rejoin_sampled_image(m, inst, in->copies);
  }
  in->has_split_blocks = in->has_dead_code = false;
}
