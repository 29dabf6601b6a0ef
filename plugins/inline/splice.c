// Puts a function's body in the place of one call: a copy, or for the last call the body itself.
//
//   head:  a                      entry:  %v = OpVariable       head:   %v = OpVariable
//          %r = call f(%x)                b(%p)                         a
//          use(%r)                        ...                           OpBranch %entry
//                                 last:   OpReturnValue %y      entry:  b(%x)
//                                                                       ...
//                                                               last:   OpBranch %tail
//   The caller                    The callee f(%p)              tail:   use(%y)
//
// The callee's variables go to the caller's first block. A callee of one block needs no branches.
#include "plugins/inline/inliner.h"

// A pointer that selects no descriptor loses nothing, and a copy of it could not be passed on.
static bool needs_non_uniform_copy(const spvp_module* m, spvp_inst argument) {
  SpvStorageClass storage = spvp_storage_of(m, argument);
  return !spvp_is(m, argument, SPVP_NON_UNIFORM) && !spvp_is_global(m, argument) &&
         storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
         storage != SpvStorageClassWorkgroup && storage != SpvStorageClassAtomicCounter;
}

static void bind_arguments(inliner* in, spvp_inst call) {
  spvp_module* m = in->m;
  spvp_foreach_argument (m, call, parameter, argument) {
    if (spvp_is(m, parameter, SPVP_NON_UNIFORM) && needs_non_uniform_copy(m, argument)) {
      argument =
          spvp_emit(m, spvp_before(m, call), SpvOpCopyObject, spvp_type_of(m, argument), argument);
      spvp_inherit(m, argument, parameter, SPVP_NON_UNIFORM);
    }
    if (in->takes_body) {
      spvp_redirect_uses(m, parameter, argument);
    } else {
      spvp_put(m, in->copies, parameter, argument);
    }
  }
}

// `first` is the first instruction of the inlined body, after its variables.
static void hoist_variables(inliner* in, spvp_inst first) {
  spvp_module* m = in->m;
  spvp_cursor start = spvp_before(m, first);
  spvp_cursor top = spvp_at_start(m, spvp_entry_block(m, spvp_function_of(m, first)));
  spvp_foreach (in->variables, original) {
    spvp_inst variable = spvp_mapped(in->copies, original);
    if (variable == top.before) top.before = spvp_next(m, variable);
    spvp_hoist_variable(m, variable, top, start);
  }
}

// `end` is the inlined return, or 0.
static void forward_result(spvp_module* m, spvp_inst call, spvp_inst end) {
  if (!spvp_is_used(m, call)) {
    spvp_remove(m, call);
  } else {
    spvp_inst value = spvp_returned_value(m, end);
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
    if (spvp_is_return(m, spvp_last(m, block))) end = spvp_last(m, block);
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
  in->has_dead_code |= !end;
  return spvp_mapped(in->copies, end);
}

void splice_call(inliner* in, spvp_inst call) {
  spvp_module* m = in->m;
  spvp_function callee = spvp_callee(m, call);
  spvp_block entry = spvp_entry_block(m, callee);
  spvp_inst first = spvp_at_body(m, entry).before;
  bool is_straight = !spvp_next(m, entry) && spvp_is_return(m, spvp_last(m, entry));
  in->takes_body = spvp_only_user(m, callee) && !spvp_is(m, callee, SPVP_EXPORTED);
  in->code.count = in->variables.count = 0;
  spvp_clear(in->copies);
  if (in->takes_body) spvp_describe_inlining(m, call, in->copies);
  spvp_foreach_in (m, entry, inst) {
    if (spvp_has_trait(m, inst, SPVP_TRAIT_VARIABLE)) spvp_push(m, &in->variables, inst);
  }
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
