// Takes the values and the memory accesses of a function through their tables, block by block.
#include "redundancy.h"

typedef struct eliminator {
  walk walk;
  uint32_t parts;
  spvp_small_map values;
  memory_state memory;
} eliminator;

static void visit_block(eliminator* e, spvp_block block) {
  spvp_module* m = e->walk.m;
  e->walk.block = block;
  spvp_foreach_in (m, block, inst) {
    if (spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) {
      memory_visit(&e->walk, &e->memory, inst);
    } else if (spvp_is(m, inst, SPVP_RESULT) &&
               (e->parts & VALUES || spvp_storage_of(m, inst) == SpvStorageClassFunction)) {
      number_value(&e->walk, &e->values, inst);
    }
  }
}

typedef enum cycles { NO_CYCLES, NATURAL_LOOPS, IRREDUCIBLE } cycles;

// A cycle that is no natural loop has an edge that leads backwards to a block that is no header.
static cycles find_cycles(const spvp_cfg* cfg, const spvp_tree* dominators) {
  cycles found = NO_CYCLES;
  for (uint32_t i = 0; i < cfg->order.count; i++) {
    spvp_foreach_of (spvp_successors(cfg, cfg->order.items[i]), next) {
      if (spvp_rank(cfg, next) > i + 1) continue;
      if (!spvp_tree_contains(dominators, next, cfg->order.items[i])) return IRREDUCIBLE;
      found = NATURAL_LOOPS;
    }
  }
  return found;
}

static void enter_loop(eliminator* e, spvp_span blocks) {
  // Logging a loop's writes takes time for its size, which adds up when loops nest deeply. So a
  // large loop is assumed to write everything.
  enum { LARGEST_LOOP = 512 };
  if (blocks.count > LARGEST_LOOP) {
    e->memory.forgotten = e->memory.log.count;
    return;
  }
  spvp_foreach (blocks, block) {
    spvp_foreach_in (e->walk.m, block, inst) memory_note_loop_write(&e->walk, &e->memory, inst);
  }
}

spvp_status eliminate(spvp_module* m, spvp_function function, uint32_t parts) {
  eliminator e = {.walk = {.m = m, .block = spvp_entry_block(m, function)}, .parts = parts};
  e.memory = (memory_state){.locals_only = !(parts & OTHER_MEMORY),
                            .latest = spvp_new_map(m),
                            .regions = spvp_new_map(m),
                            .last = {spvp_new_map(m), spvp_new_map(m)}};
  if (e.memory.locals_only) memory_note_initializers(&e.walk, &e.memory);
  if (!(parts & ACROSS_BLOCKS) || !spvp_next(m, e.walk.block)) {
    spvp_foreach_block (m, function, block) visit_block(&e, block);
    return SPVP_OK;
  }
  const spvp_cfg* cfg = spvp_get_cfg(m, function);
  e.walk.dominators = spvp_get_dominators(m, function);
  cycles kind = find_cycles(cfg, e.walk.dominators);
  const spvp_loops* loops = kind == NO_CYCLES ? NULL : spvp_get_loops(m, function);
  spvp_span order = loops ? loops->nesting.preorder : cfg->order;
  spvp_foreach (order, block) {
    if (kind == IRREDUCIBLE) {
      e.memory.forgotten = e.memory.log.count;
    } else if (loops && spvp_loop_of(loops, block) == block) {
      enter_loop(&e, spvp_subtree(&loops->nesting, block));
    }
    visit_block(&e, block);
  }
  return SPVP_OK;
}
