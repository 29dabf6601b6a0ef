// Replaces what applies a decoration group by plain decorations.
#include "core/host/codec/groups.h"

#include <string.h>

#include "core/host/ir/storage.h"
#include "core/host/support/hash_map.h"

static bool is_group(const ir_module* ir, spvp_inst inst) {
  return ir->nodes[inst].opcode == SpvOpDecorationGroup;
}

static bool applies_group(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return opcode == SpvOpGroupDecorate || opcode == SpvOpGroupMemberDecorate;
}

static void discard(ir_module* ir, spvp_inst inst) {
  uint32_t end = ir->nodes[inst].operands + ir->nodes[inst].operand_count;
  for (spvp_use use = ir->nodes[inst].operands; use < end; use++) {
    if (ir->links[use].user) ir_unlink_use(ir, use);
  }
  ir_unlink_node(ir, inst);
}

// Adds a copy of one of a group's decorations for a target, before the instruction that applies it.
static void apply_decoration(ir_module* ir, spvp_inst decoration, spvp_inst target, uint32_t member,
                             spvp_inst before) {
  spvp_node source = ir->nodes[decoration];
  uint32_t added = member != SPVP_NO_MEMBER;
  if (source.operand_count + added >= UINT16_MAX) return;
  if (!ir_reserve(ir, 1, (size_t)source.operand_count + 2)) heap_exhausted(ir->heap);
  spvp_inst inst = ir_add_blanks(ir, 1);
  uint32_t first = ir->slot_count + 1;
  ir->slot_count = first + added + source.operand_count;
  size_t rest = source.operand_count - 1U;
  memcpy(ir->words + first + added + 1, ir->words + source.operands + 1, rest * sizeof *ir->words);
  memcpy(ir->kinds + first + added + 1, ir->kinds + source.operands + 1, rest);
  ir->words[first - 1] = 0;
  ir->words[first + added] = member;
  ir->kinds[first - 1] = ir->kinds[first + added] = OPERAND_LITERAL;
  ir->words[first] = target;
  ir->kinds[first] = OPERAND_ID;
  SpvOp for_member = source.opcode == SpvOpDecorateString ? SpvOpMemberDecorateString
                     : source.opcode == SpvOpDecorateId   ? SpvOpMemberDecorateIdEXT
                                                          : SpvOpMemberDecorate;
  ir->nodes[inst] = (spvp_node){.opcode = added ? (uint16_t)for_member : source.opcode,
                                .operand_count = (uint16_t)(source.operand_count + added),
                                .flags = source.flags,
                                .operands = first};
  ir_link_operands(ir, inst);
  ir_link_node(ir, inst, SPVP_DECORATIONS, before);
}

static void apply_group(ir_module* ir, spvp_inst applier) {
  const spvp_module* m = &ir->view;
  spvp_inst group = spvp_operand(m, applier, 0);
  uint32_t step = spvp_opcode(m, applier) == SpvOpGroupMemberDecorate ? 2 : 1;
  spvp_foreach_decoration (m, group, decoration) {
    SpvOp opcode = spvp_opcode(m, decoration);
    if (opcode != SpvOpDecorate && opcode != SpvOpDecorateId && opcode != SpvOpDecorateString) {
      continue;
    }
    for (uint32_t i = 1; i < spvp_operand_count(m, applier); i += step) {
      uint32_t member = step == 2 ? spvp_operand(m, applier, i + 1) : SPVP_NO_MEMBER;
      apply_decoration(ir, decoration, spvp_operand(m, applier, i), member, applier);
    }
  }
}

// Groups may repeat a decoration, which says nothing and is not valid when written out plainly.
static void drop_repeated_expansions(ir_module* ir) {
  const spvp_module* m = &ir->view;
  hash_map seen[2] = {{.heap = ir->heap}, {.heap = ir->heap}};  // on ids, and on members
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < m->handle_bound; inst++) {
    if (spvp_parent(m, inst) != SPVP_DECORATIONS) continue;
    spvp_span words = spvp_operands(m, inst, 0);
    bool repeats = (*hash_map_slot_bytes(&seen[spvp_decorates_member_(m, inst)], words.items,
                                         words.count * sizeof *words.items))++;
    if (ir_is_from_group(ir, inst) && repeats) discard(ir, inst);
  }
  hash_map_free(&seen[0]);
  hash_map_free(&seen[1]);
}

spvp_inst groups_find_excess(const ir_module* ir) {
  enum { MOST_EXPANDED_WORDS = 1 << 24 };
  const spvp_module* m = &ir->view;
  uint64_t words = 0;
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    if (!applies_group(m, inst)) continue;
    spvp_foreach_decoration (m, spvp_operand(m, inst, 0), decoration) {
      words += (uint64_t)spvp_operand_count(m, inst) * (1 + spvp_operand_count(m, decoration));
      if (words > MOST_EXPANDED_WORDS) return inst;
    }
  }
  return 0;
}

void groups_expand(ir_module* ir) {
  const spvp_module* m = &ir->view;
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    if (!applies_group(m, inst)) continue;
    if (is_group(ir, spvp_operand(m, inst, 0))) apply_group(ir, inst);
    discard(ir, inst);
  }
  spvp_foreach_in (m, SPVP_DECORATIONS, inst) {
    if (!is_group(ir, inst)) continue;
    while (ir->attachments[inst]) discard(ir, spvp_user(m, ir->attachments[inst]));
  }
  ir->lifted_bound = m->handle_bound;
  drop_repeated_expansions(ir);
}
