// A builder for structured control flow: a cursor that moves through selections and loops as they
// are opened and closed. It makes the blocks, merge instructions and branches.
//
//   spvp_builder b = spvp_builder_at(m, spvp_before(m, load));
//   spvp_push_if(&b, in_range);
//   spvp_inst guarded = spvp_duplicate(m, load, b.at);
//   spvp_pop_if(&b);
//   spvp_substitute(m, load, spvp_if_phi(&b, guarded, spvp_zero(m, type)));
//
// It works in the middle of any block, loop headers included. What followed the cursor follows the
// construct, in another block, so collect the places to edit before you build at them.
//
// Constructs nest. Inside one, the cursor stays at the end of a block that has no terminator yet.
// You may end that block yourself, with OpKill or a return, and must then close the arm. Closing
// the wrong kind of construct, or leaving one open, fails the pass.
#ifndef SPVPASS_BUILDER_H
#define SPVPASS_BUILDER_H

#include <spvpass/edit.h>

typedef struct spvp_builder {
  spvp_module* m;
  spvp_cursor at;                              // where the next instruction goes
  struct spvp_built_construct *open, *closed;  // the host's records, in the pass's scratch memory
} spvp_builder;

SPVP_INLINE spvp_builder spvp_builder_at(spvp_module* m, spvp_cursor at) {
  spvp_builder b = {m, at, NULL, NULL};
  return b;
}

// spvp_build(b, opcode, type or 0, operands...) is spvp_emit at the builder's cursor.
#define spvp_build(b, opcode, ...) spvp_emit((b)->m, (b)->at, opcode, __VA_ARGS__)

// Closes the innermost construct, which is of the kind that this opcode opens.
SPVP_INLINE void spvp_pop_construct_(spvp_builder* b, SpvOp kind) {
  b->m->host->pop_construct(b, kind);
}

// A phi after the construct that was closed last, which stands for `like` as in spvp_add_phi.
// `values` has one value for each arm or case in the order of building, or for each break of a
// loop. A missing else or default counts as the last arm. The value of an arm that does not reach
// the merge block is ignored.
SPVP_INLINE spvp_inst spvp_merge_phi(spvp_builder* b, spvp_inst like, spvp_span values) {
  return b->m->host->merge_phi(b, like, values);
}

// if and else

SPVP_INLINE void spvp_push_if(spvp_builder* b, spvp_inst condition) {
  b->m->host->push_construct(b, SpvOpBranchConditional, condition);
}

SPVP_INLINE void spvp_push_else(spvp_builder* b) {
  b->m->host->push_arm(b, SpvOpBranchConditional, NULL);
}

SPVP_INLINE void spvp_pop_if(spvp_builder* b) { spvp_pop_construct_(b, SpvOpBranchConditional); }

// After spvp_pop_if, the value from whichever arm ran. It is NonUniform if either value is.
SPVP_INLINE spvp_inst spvp_if_phi(spvp_builder* b, spvp_inst if_true, spvp_inst if_false) {
  spvp_inst like = spvp_is(b->m, if_false, SPVP_NON_UNIFORM) ? if_false : if_true;
  return spvp_merge_phi(b, like, SPVP_WORDS(if_true, if_false));
}

// switch. Open a case or the default before you build anything. Cases do not fall through.

SPVP_INLINE void spvp_push_switch(spvp_builder* b, spvp_inst selector) {
  b->m->host->push_construct(b, SpvOpSwitch, selector);
}

SPVP_INLINE void spvp_push_case(spvp_builder* b, uint64_t literal) {
  b->m->host->push_arm(b, SpvOpSwitch, &literal);
}

SPVP_INLINE void spvp_push_default(spvp_builder* b) { b->m->host->push_arm(b, SpvOpSwitch, NULL); }

SPVP_INLINE void spvp_pop_switch(spvp_builder* b) { spvp_pop_construct_(b, SpvOpSwitch); }

// Loops. One repeats until it breaks.
//
//   spvp_push_loop(&b);
//   spvp_inst i = spvp_loop_phi(&b, zero);
//   spvp_break_if(&b, spvp_build(&b, SpvOpUGreaterThanEqual, boolean, i, count));
//   ...
//   spvp_set_next_value(&b, i, spvp_build(&b, SpvOpIAdd, type, i, one));
//   spvp_pop_loop(&b);

// Returns the loop's header.
SPVP_INLINE spvp_block spvp_push_loop(spvp_builder* b) {
  return b->m->host->push_construct(b, SpvOpLoopMerge, 0);
}

// A value that the innermost loop carries from trip to trip, and that starts as `initial`.
SPVP_INLINE spvp_inst spvp_loop_phi(spvp_builder* b, spvp_inst initial) {
  return b->m->host->loop_phi(b, initial);
}

// Sets what such a phi is in the next trip. The value must be available at the end of the body.
SPVP_INLINE void spvp_set_next_value(spvp_builder* b, spvp_inst phi, spvp_inst value) {
  spvp_set_operand(b->m, phi, 2, value);
}

// Leaves the innermost loop of this builder if the condition holds.
SPVP_INLINE void spvp_break_if(spvp_builder* b, spvp_inst condition) {
  b->m->host->break_loop(b, &condition);
}

// Leaves it in any case, which ends the current arm.
SPVP_INLINE void spvp_break(spvp_builder* b) { b->m->host->break_loop(b, NULL); }

SPVP_INLINE void spvp_pop_loop(spvp_builder* b) { spvp_pop_construct_(b, SpvOpLoopMerge); }

#endif
