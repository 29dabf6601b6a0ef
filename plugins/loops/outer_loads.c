// The part of portable-loops that keeps a value which was loaded before a loop. SPIRV-Cross writes
// a load as text at the place where its value is used, unless it has already written a store to
// that memory. In a loop, a store that comes later in the text can still run first:
//
//   %first = OpLoad %element                 for (...)
//   loop: OpStore %other (%first * %i)         a[i] = a[k] * i;      reads what it has overwritten
//
// A copy of the loaded value becomes a variable of its own.
#include "plugins/loops/loop.h"
#include "plugins/loops/passes.h"

typedef struct keeper {
  spvp_module* m;
  const spvp_constructs* constructs;
  spvp_map* writes_of;   // by loop header, an index into `writes`, plus 1
  spvp_map* checked_in;  // by value, the last loop for which its loads were looked at
  spvp_map* is_kept;
  SPVP_VECTOR(spvp_writes) writes;
  spvp_list work, kept;
} keeper;

// SPIRV-Cross gives a variable to any other value that a loop uses and does not compute. These only
// name a part of something, so it takes them to cost nothing.
static bool is_repeated_in_loops(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return opcode == SpvOpLoad || opcode == SpvOpCompositeExtract || opcode == SpvOpVectorShuffle ||
         spvp_is_access_chain(m, inst);
}

// The outermost loop that holds `block` and not `home`, or 0.
static spvp_block loop_entered(const keeper* k, spvp_block home, spvp_block block) {
  if (block == home || spvp_opcode(k->m, block) != SpvOpLabel) return 0;
  spvp_block found = 0;
  spvp_block header =
      spvp_continue_target(k->m, block) ? block : spvp_construct_of(k->constructs, block)->loop;
  for (; header && !spvp_tree_contains(&k->constructs->nesting, header, home);
       header = spvp_construct_of(k->constructs, header)->loop) {
    found = header;
  }
  return found;
}

static bool may_overwrite(keeper* k, spvp_block header, spvp_inst load) {
  spvp_module* m = k->m;
  spvp_inst pointer = spvp_load_pointer(m, load);
  if (spvp_stability_of(m, pointer) == SPVP_READ_ONLY) return false;
  if (!spvp_get(k->writes_of, header)) {
    spvp_writes writes = {0};
    spvp_foreach_of (spvp_subtree(&k->constructs->nesting, header), block) {
      spvp_note_writes(m, &writes, block);
    }
    spvp_append(m, &k->writes, writes);
    spvp_put(m, k->writes_of, header, k->writes.count);
  }
  uint32_t place = spvp_get(k->writes_of, header);
  return place && spvp_may_change(m, &k->writes.items[place - 1], pointer);
}

static void visit(keeper* k, spvp_inst value, spvp_block header) {
  if (!is_repeated_in_loops(k->m, value) || spvp_get(k->is_kept, value) ||
      spvp_get(k->checked_in, value) == header) {
    return;
  }
  spvp_put(k->m, k->checked_in, value, header);
  spvp_push(k->m, &k->work, value);
}

// Lists the loads in the text of a value whose memory the loop may write.
static void find_loads(keeper* k, spvp_inst value, spvp_block header) {
  spvp_module* m = k->m;
  visit(k, value, header);
  for (spvp_inst inst; (inst = spvp_pop(m, &k->work));) {
    if (spvp_opcode(m, inst) == SpvOpLoad && spvp_may_pass_phi(m, inst) &&
        may_overwrite(k, header, inst)) {
      spvp_mark(m, k->is_kept, inst);
      spvp_push(m, &k->kept, inst);
    } else {
      spvp_foreach_input (m, inst, input) visit(k, input, header);
    }
  }
}

static bool has_loop(const spvp_module* m, spvp_span blocks) {
  spvp_foreach (blocks, block) {
    if (spvp_continue_target(m, block)) return true;
  }
  return false;
}

void keep_outer_loads(spvp_module* m, const spvp_constructs* constructs) {
  if (!has_loop(m, constructs->nesting.preorder)) return;
  keeper k = {m, constructs, .writes_of = spvp_new_map(m), .checked_in = spvp_new_map(m),
              .is_kept = spvp_new_map(m)};
  spvp_foreach (constructs->nesting.preorder, home) {
    spvp_foreach_in (m, home, value) {
      if (!is_repeated_in_loops(m, value)) continue;
      spvp_foreach_use (m, value, use) {
        spvp_block header = loop_entered(&k, home, spvp_use_block(m, use));
        if (header) find_loads(&k, value, header);
      }
    }
  }
  spvp_foreach (k.kept, load) keep_in_copy(m, load);
}
