// Kinds whose synonym comes out of control flow: from a phi, or from a loop.
#include "plugins/fuzz-data/common.h"

static spvp_span predecessors_of(spvp_module* m, spvp_block block) {
  return spvp_predecessors(spvp_get_cfg(m, spvp_parent(m, block)), block);
}

// add-op-phi-synonym

static spvp_inst incoming_value(const new_phi* t, spvp_block from) {
  for (uint32_t at = 0; at + 1 < t->synonyms.count; at += 2) {
    if (t->synonyms.items[at] == from) return t->synonyms.items[at + 1];
  }
  return t->value;
}

bool propose_phi(spvp_module* m, new_phi* t) {
  t->block = spvp_random_block(m);
  if (!t->block || !predecessors_of(m, t->block).count) return false;
  spvp_list values = spvp_values_before(m, spvp_first(m, t->block));
  t->value = pick_from(m, &values, has_synonym, 0);
  if (!t->value) t->value = pick_from(m, &values, is_relevant, 0);
  if (!t->value) return false;
  spvp_list synonyms = {0};
  spvp_foreach_of (predecessors_of(m, t->block), from) {
    spvp_inst synonym = pick_synonym(m, t->value, spvp_terminator(m, from));
    if (synonym) spvp_push_all(m, &synonyms, SPVP_WORDS(from, synonym));
  }
  t->synonyms = spvp_list_span(&synonyms);
  return true;
}

const char* check_phi(spvp_module* m, const new_phi* t) {
  if (spvp_opcode(m, t->block) != SpvOpLabel || !predecessors_of(m, t->block).count) {
    return "that is no block with predecessors";
  }
  if (!is_relevant(m, t->value) ||
      !spvp_is_available_before(m, t->value, spvp_first(m, t->block))) {
    return "the value is not a relevant one that is available on entry to the block";
  }
  spvp_foreach_of (predecessors_of(m, t->block), from) {
    spvp_inst value = incoming_value(t, from);
    if (!are_synonyms(m, t->value, value) ||
        !spvp_is_available_before(m, value, spvp_terminator(m, from))) {
      return "a predecessor's value is no synonym that is available at its end";
    }
  }
  return NULL;
}

void apply_phi(spvp_module* m, const new_phi* t) {
  spvp_list operands = {0};
  spvp_foreach_of (predecessors_of(m, t->block), from) {
    spvp_push_edge(m, &operands, incoming_value(t, from), from);
  }
  spvp_inst phi = spvp_emit_span(m, spvp_at_start(m, t->block), SpvOpPhi, spvp_type_of(m, t->value),
                                 spvp_list_span(&operands));
  spvp_add_synonym(m, t->value, phi);
}

// add-loop-to-create-int-constant-synonym

enum { MOST_TRIPS = 8 };

static bool is_int_constant(spvp_module* m, spvp_inst value) {
  return spvp_is_int(m, spvp_type_of(m, value)) && is_number_constant(m, value);
}

bool propose_loop(spvp_module* m, counting_loop* t) {
  spvp_operand_use use;
  if (!pick_use(m, &use, is_int_constant, 0)) return false;
  t->constant = used_value(m, use);
  t->block = spvp_parent(m, needed_before(m, use));
  t->step = spvp_random(m, 100);
  t->trips = 1 + spvp_random(m, MOST_TRIPS);
  return true;
}

const char* check_loop(spvp_module* m, const counting_loop* t) {
  if (!is_int_constant(m, t->constant)) return "the value is no integer constant";
  if (!t->trips || t->trips > MOST_TRIPS) return "the loop must make 1 to 8 trips";
  if (spvp_opcode(m, t->block) != SpvOpLabel || spvp_continue_target(m, t->block) ||
      !spvp_is_reachable(spvp_get_cfg(m, spvp_parent(m, t->block)), t->block)) {
    return "the block is unreachable, a loop header, or no block";
  }
  return check_site(m, spvp_at_body(m, t->block).before, SPVP_WORDS(t->constant));
}

void apply_loop(spvp_module* m, const counting_loop* t) {
  spvp_type type = spvp_type_of(m, t->constant);
  uint64_t total = (uint64_t)t->step * t->trips;
  spvp_inst start = spvp_constant(m, type, spvp_constant_bits(m, t->constant) - total);
  spvp_inst step = spvp_constant(m, type, t->step);
  spvp_inst zero = spvp_constant(m, type, 0);
  spvp_inst one = spvp_constant(m, type, 1);
  spvp_inst trips = spvp_constant(m, type, t->trips);
  spvp_type boolean = spvp_bool_type(m);

  spvp_block rest = spvp_split_block(m, spvp_at_body(m, t->block).before);
  spvp_block loop = spvp_add_block(m, spvp_after(m, t->block));
  spvp_emit(m, spvp_at_end(m, t->block), SpvOpBranch, 0, loop);
  spvp_cursor at = spvp_at_end(m, loop);
  spvp_inst count = spvp_emit(m, at, SpvOpPhi, type, zero, t->block, 0, loop);
  spvp_inst sum = spvp_emit(m, at, SpvOpPhi, type, start, t->block, 0, loop);
  spvp_inst next_count = spvp_emit(m, at, SpvOpIAdd, type, count, one);
  spvp_inst next_sum = spvp_emit(m, at, SpvOpIAdd, type, sum, step);
  spvp_set_edges(m, count, SPVP_WORDS(zero, t->block, next_count, loop));
  spvp_set_edges(m, sum, SPVP_WORDS(start, t->block, next_sum, loop));
  spvp_inst goes_on = spvp_emit(m, at, SpvOpULessThan, boolean, next_count, trips);
  spvp_emit(m, at, SpvOpLoopMerge, 0, rest, loop, SpvLoopControlMaskNone);
  spvp_emit(m, at, SpvOpBranchConditional, 0, goes_on, loop, rest);

  // The sum itself is no synonym: inside the loop it has other values.
  spvp_add_synonym(m, t->constant,
                   spvp_emit(m, spvp_at_start(m, rest), SpvOpCopyObject, type, next_sum));
  if (!spvp_has_fact(m, t->block, SPVP_FACT_DEAD)) return;
  spvp_add_fact(m, loop, SPVP_FACT_DEAD);
  spvp_add_fact(m, rest, SPVP_FACT_DEAD);
}
