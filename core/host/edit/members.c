// Reorders and removes the members of structs. With the order {2, 0}:
//
//   %S = OpTypeStruct %a %b %c              %S = OpTypeStruct %c %a
//   OpMemberDecorate %S 2 Offset 8          OpMemberDecorate %S 0 Offset 8
//   %v = OpCompositeConstruct %S %x %y %z   %v = OpCompositeConstruct %S %z %x
//   %p = OpAccessChain %_ptr_a %s %int_0    %p = OpAccessChain %_ptr_a %s %int_1
#include "core/host/edit/debug_types.h"
#include "core/host/edit/memory.h"

typedef struct reordering {
  spvp_module* m;
  const spvp_member_order* orders;
  // Maps a struct and one of its members to the new index, and a struct and SPVP_NO_MEMBER to the
  // position in `orders`. Both are stored plus 1.
  spvp_small_map positions;
  spvp_list words;
} reordering;

static uint64_t key_of(spvp_type type, uint32_t member) { return (uint64_t)type << 32 | member; }

// NULL for a type that does not change.
static const spvp_member_order* order_of(const reordering* r, spvp_type type) {
  if (spvp_opcode(r->m, type) != SpvOpTypeStruct) return NULL;
  uint32_t position = spvp_small_get(r->m, &r->positions, key_of(type, SPVP_NO_MEMBER));
  return position ? &r->orders[position - 1] : NULL;
}

// SPVP_NO_MEMBER for a member that is removed.
static uint32_t new_index(const reordering* r, spvp_type type, uint32_t member) {
  return spvp_small_get(r->m, &r->positions, key_of(type, member)) - 1;
}

static void enter(reordering* r, spvp_type type, uint32_t member, uint32_t position) {
  uint32_t* slot = spvp_small_slot(r->m, &r->positions, key_of(type, member));
  if (*slot) ir_fail(ir_of(r->m), "spvp_reorder_members was given a struct or a member twice");
  *slot = position + 1;
}

static void enter_order(reordering* r, uint32_t position) {
  const spvp_member_order* order = &r->orders[position];
  if (!edit_expect(r->m, order->type, SpvOpTypeStruct, "spvp_reorder_members")) return;
  enter(r, order->type, SPVP_NO_MEMBER, position);
  for (uint32_t i = 0; i < order->members.count; i++) {
    if (order->members.items[i] >= spvp_operand_count(r->m, order->type)) {
      ir_fail(ir_of(r->m), "spvp_reorder_members was given a member that its struct lacks");
    }
    enter(r, order->type, order->members.items[i], i);
  }
}

// For an instruction that has one operand for each member.
static void reorder_operands(reordering* r, spvp_inst inst, const spvp_member_order* order) {
  r->words.count = 0;
  spvp_foreach (order->members, member)
    spvp_push(r->m, &r->words, spvp_operand(r->m, inst, member));
  spvp_splice_operands(r->m, inst, 0, UINT32_MAX, spvp_list_span(&r->words));
}

static void renumber_steps(reordering* r, spvp_inst inst) {
  spvp_module* m = r->m;
  spvp_foreach_step (m, inst, step) {
    uint32_t index = order_of(r, step.type) ? new_index(r, step.type, step.literal) : step.literal;
    if (index == step.literal) continue;
    if (index != SPVP_NO_MEMBER) {
      if (step.index) index = spvp_constant(m, spvp_type_of(m, step.index), index);
      spvp_set_operand(m, inst, step.at, index);
    } else if (spvp_opcode(m, inst) == SpvOpCompositeInsert) {
      spvp_forward(m, inst, spvp_insert_composite(m, inst));
      return;
    } else {
      ir_fail(ir_of(m), "spvp_reorder_members would remove a member that is still used");
    }
  }
}

static void update_user(reordering* r, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(r->m, inst);
  if (opcode == SpvOpCompositeConstruct || opcode == SpvOpConstantComposite ||
      opcode == SpvOpSpecConstantComposite) {
    const spvp_member_order* order = order_of(r, spvp_type_of(r->m, inst));
    if (order) reorder_operands(r, inst, order);
  } else if (spvp_opcode_has_trait(r->m, opcode, SPVP_TRAIT_COMPOSITE | SPVP_TRAIT_ACCESS_CHAIN)) {
    renumber_steps(r, inst);
  }
}

// A member's name and its decorations have its index in the same operand.
static void update_struct(reordering* r, const spvp_member_order* order) {
  spvp_module* m = r->m;
  r->words.count = 0;
  spvp_foreach_attachment (m, order->type, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpMemberName ||
        spvp_decoration_member(m, user) != SPVP_NO_MEMBER) {
      spvp_push(m, &r->words, user);
    }
  }
  spvp_foreach (r->words, annotation) {
    uint32_t index = new_index(r, order->type, spvp_named_member(m, annotation));
    if (index == SPVP_NO_MEMBER) {
      spvp_remove(m, annotation);
    } else {
      spvp_set_operand(m, annotation, SPVP_NAMED_MEMBER, index);
    }
  }
  reorder_operands(r, order->type, order);
}

void edit_reorder_members(spvp_module* m, const spvp_member_order* orders, uint32_t count) {
  reordering r = {m, .orders = orders};
  bool is_used = false;
  spvp_foreach_index (m, count, i) enter_order(&r, i);
  spvp_foreach_index (m, count, i) is_used |= spvp_is_used(m, orders[i].type);
  // The users go first, because their indices are followed through the old structs.
  if (is_used) {
    edit_describe_reordering(m, orders, count);
    spvp_foreach_in (m, SPVP_GLOBALS, inst) update_user(&r, inst);
    spvp_foreach_inst_in_module (m, inst) update_user(&r, inst);
  }
  spvp_foreach_index (m, count, i) update_struct(&r, &orders[i]);
}
