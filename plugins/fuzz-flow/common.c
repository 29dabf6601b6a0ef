// Small questions and edits that several families of transformations need.
#include "plugins/fuzz-flow/common.h"

spvp_function random_function(spvp_module* m) {
  spvp_list found = {0};
  spvp_foreach_function (m, function) spvp_push(m, &found, function);
  return spvp_pick(m, spvp_list_span(&found));
}

spvp_inst random_dead_site(spvp_module* m) {
  spvp_list found = {0};
  spvp_foreach_function (m, function) {
    spvp_foreach_block (m, function, block) {
      if (spvp_never_runs(m, block)) spvp_push(m, &found, spvp_at_exit(m, block).before);
    }
  }
  return spvp_pick(m, spvp_list_span(&found));
}

spvp_span random_permutation(spvp_module* m, uint32_t count) {
  uint32_t* order = spvp_alloc(m, uint32_t, count + 1);
  if (!order) return spvp_span_of(NULL, 0);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t other = spvp_random(m, i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  return spvp_span_of(order, count);
}

bool is_permutation(spvp_module* m, spvp_span numbers, uint32_t count) {
  bool* seen = spvp_alloc(m, bool, count + 1);
  if (!seen || numbers.count != count) return false;
  spvp_foreach (numbers, number) {
    if (number >= count || seen[number]) return false;
    seen[number] = true;
  }
  return true;
}

static bool is_plain_part(const spvp_module* m, spvp_type type) {
  if (spvp_is(m, type, SPVP_DECORATED)) return false;
  if (spvp_element_count(m, type) || spvp_opcode(m, type) == SpvOpTypeBool) return true;
  // A float with another encoding, or an integer of an unusual width, has few of the operations.
  uint32_t width = spvp_width(m, type);
  bool is_usual = width == 8 || width == 16 || width == 32 || width == 64;
  return (spvp_is_float(m, type) ? spvp_fraction_width(m, type) : is_usual) &&
         spvp_may_pass_phi(m, type);
}

bool is_plain_type(const spvp_module* m, spvp_type type) {
  return spvp_all_parts(m, type, is_plain_part);
}

bool is_plain_value(const spvp_module* m, spvp_inst value) {
  return is_plain_type(m, spvp_type_of(m, value)) && spvp_may_pass_phi(m, value);
}

bool is_pure(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT)) return false;
  return !spvp_is(m, inst, SPVP_ANCHORED) || opcode == SpvOpConvertFToS ||
         opcode == SpvOpConvertFToU ||
         (spvp_is(m, inst, SPVP_ASSERTS) && is_plain_value(m, inst) && opcode != SpvOpPhi);
}

bool is_plain_local_pointer(const spvp_module* m, spvp_type type) {
  return spvp_storage_class(m, type) == SpvStorageClassFunction &&
         is_plain_type(m, spvp_pointee(m, type));
}

bool is_undecorated(const spvp_module* m, spvp_inst value) {
  return !spvp_has_other_decorations(m, value, SpvDecorationRelaxedPrecision);
}

spvp_inst placeholder_before(spvp_module* m, spvp_type type, spvp_inst site) {
  spvp_list values = spvp_values_before(m, site);
  spvp_foreach (values, value) {
    if (spvp_type_of(m, value) == type && !spvp_is_global(m, value)) return value;
  }
  return spvp_zero(m, type);
}

void append_operands(spvp_module* m, spvp_inst inst, spvp_span more) {
  spvp_splice_operands(m, inst, spvp_operand_count(m, inst), 0, more);
}

bool is_reachable_block(spvp_module* m, spvp_inst block) {
  return spvp_opcode(m, block) == SpvOpLabel &&
         spvp_is_reachable(spvp_get_cfg(m, spvp_parent(m, block)), block);
}

bool is_fully_structured(spvp_module* m, spvp_function function) {
  if (!spvp_is_structured(m)) return false;
  uint32_t count = 0;
  spvp_foreach_block (m, function, block) count++;
  return count == spvp_get_constructs(m, function)->nesting.preorder.count;
}

const char* why_not_split(spvp_module* m, spvp_inst site) {
  spvp_block block = spvp_parent(m, site);
  if (!spvp_may_insert_before(m, site)) return "no code may stand before the instruction";
  if (!is_reachable_block(m, block)) return "the block is unreachable";
  if (spvp_continue_target(m, block)) return "the block is a loop header";
  for (spvp_inst inst = site; inst; inst = spvp_next(m, inst)) {
    if (spvp_opcode(m, inst) == SpvOpVariable) return "a variable would leave the entry block";
    spvp_foreach_input (m, inst, value) {
      if (spvp_opcode(m, value) == SpvOpSampledImage && spvp_parent(m, value) == block &&
          spvp_precedes(m, value, site)) {
        return "an OpSampledImage would be parted from its user";
      }
    }
  }
  return NULL;
}

spvp_block inherit_facts(spvp_module* m, spvp_block from, spvp_block block) {
  if (spvp_has_fact(m, from, SPVP_FACT_DEAD)) spvp_add_fact(m, block, SPVP_FACT_DEAD);
  return block;
}

spvp_block split_before(spvp_module* m, spvp_inst site) {
  spvp_block head = spvp_parent(m, site);
  return inherit_facts(m, head, spvp_split_block(m, site));
}

spvp_block new_block_after(spvp_module* m, spvp_block block) {
  return inherit_facts(m, block, spvp_add_block(m, spvp_after(m, block)));
}

void end_with_guard(spvp_module* m, spvp_block block, bool guard, spvp_block taken,
                    spvp_block never) {
  spvp_inst condition = spvp_bool(m, guard);
  spvp_emit(m, spvp_at_end(m, block), SpvOpBranchConditional, 0, condition, guard ? taken : never,
            guard ? never : taken);
}

const spvp_map* callers_of(spvp_module* m, spvp_function function) {
  spvp_map* callers = spvp_new_map(m);
  spvp_list work = {0};
  for (spvp_mark(m, callers, function); function; function = spvp_pop(m, &work)) {
    spvp_foreach_user (m, function, user) {
      spvp_function caller = spvp_function_of(m, user);
      if (caller && spvp_mark(m, callers, caller)) spvp_push(m, &work, caller);
    }
  }
  return callers;
}
