// Restores definition before use among the globals, moving as few as a depth-first walk allows.
#include "core/host/ir/debug_opcodes.h"
#include "core/host/ir/settle.h"

typedef enum progress { UNSEEN, FORWARD_DECLARED, WAITING, PLACED } progress;

static bool must_precede(const ir_module* ir, const uint8_t* state, spvp_inst needed,
                         spvp_inst user) {
  const spvp_module* m = &ir->view;
  if (spvp_parent(m, needed) != SPVP_GLOBALS || state[needed] >= WAITING) return false;
  if (spvp_opcode(m, user) == SpvOpTypeForwardPointer) return false;
  if (state[needed] == FORWARD_DECLARED) return !spvp_is(m, user, SPVP_TYPE);
  bool may_look_ahead =
      spvp_opcode(m, user) == SpvOpExtInstWithForwardRefsKHR ||
      (spvp_is(m, user, SPVP_DEBUG_INFO) && ir_ext_set(ir, user) != EXT_SET_SHADER_DEBUG_INFO);
  bool is_description =
      opcode_is_ext_inst(spvp_opcode(m, needed)) && ir_debug_opcode(ir, needed) != DEBUG_INFO_NONE;
  // Descriptions that are copied from another module keep the order that they had there.
  spvp_inst first_new = ir->journal->first_new;
  bool was_so_before = needed < first_new || (user >= first_new && needed > user);
  return !(may_look_ahead && is_description && was_so_before);
}

// A type that names a pointer may need only its forward declaration, which breaks any cycle.
static spvp_inst least_needed(const spvp_module* m, spvp_inst needed, spvp_inst user) {
  if (!spvp_is(m, user, SPVP_TYPE) || !spvp_is_pointer(m, needed)) return needed;
  spvp_foreach_attachment (m, needed, use) {
    if (spvp_opcode(m, spvp_user(m, use)) == SpvOpTypeForwardPointer) return spvp_user(m, use);
  }
  return needed;
}

static void mark_placed(const spvp_module* m, uint8_t* state, spvp_inst inst) {
  state[inst] = PLACED;
  if (spvp_opcode(m, inst) != SpvOpTypeForwardPointer) return;
  spvp_inst pointer = spvp_operand(m, inst, 0);
  if (state[pointer] == UNSEEN) state[pointer] = FORWARD_DECLARED;
}

typedef struct frame {
  spvp_inst inst;
  uint32_t slot;
} frame;

void settle_global_order(ir_module* ir) {
  const spvp_module* m = &ir->view;
  uint8_t* state = ARENA_NEW(&ir->scratch, uint8_t, m->handle_bound);
  frame* stack = ARENA_RAW(&ir->scratch, frame, m->handle_bound);
  for (spvp_inst root = spvp_first(m, SPVP_GLOBALS); root; root = spvp_next(m, root)) {
    uint32_t depth = 0;
    stack[depth++] = (frame){root, m->nodes[root].operands - 1};
    state[root] = WAITING;
    while (depth) {
      frame* top = &stack[depth - 1];
      const spvp_node* node = &m->nodes[top->inst];
      if (top->slot == node->operands + node->operand_count) {
        mark_placed(m, state, top->inst);
        if (--depth) {
          journal_detach(ir, top->inst);
          journal_attach(ir, top->inst, SPVP_GLOBALS, root);
        }
        continue;
      }
      spvp_inst needed = m->links[top->slot].user ? m->words[top->slot] : 0;
      top->slot++;
      if (!must_precede(ir, state, needed, top->inst)) continue;
      needed = least_needed(m, needed, top->inst);
      if (state[needed] >= WAITING) continue;
      state[needed] = WAITING;
      stack[depth++] = (frame){needed, m->nodes[needed].operands - 1};
    }
  }
}
