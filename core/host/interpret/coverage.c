// Finds the blocks that count, and marks those that a run reached.
#include "core/host/interpret/coverage.h"

#include <string.h>

#include "core/host/analysis/conditions.h"
#include "core/host/interpret/entry.h"

typedef struct known_edges {
  spvp_block* taken;
  bool* is_dead;
} known_edges;

static bool may_follow(const void* data, spvp_block from, spvp_block to) {
  const known_edges* edges = data;
  return !edges->is_dead[from] && (!edges->taken[from] || edges->taken[from] == to);
}

static bool may_be_entered(const spvp_module* m, const known_edges* edges, spvp_block block) {
  spvp_foreach_branch_to (m, block, branch) {
    if (may_follow(edges, spvp_parent(m, branch), block)) return true;
  }
  return false;
}

// An edge from a block that is yet to be visited may be followed, so any layout is safe.
static spvp_block* find_taken_successors(heap* h, const spvp_module* m, const bool* is_fixed) {
  known_edges edges = {heap_zeroed(h, m->handle_bound, sizeof(spvp_block)),
                       heap_zeroed(h, m->handle_bound, sizeof(bool))};
  known_values known = {.code = m,
                        .declarations = m,
                        .is_fixed = is_fixed,
                        .has_floats = true,
                        .may_follow = may_follow,
                        .data = &edges};
  spvp_foreach_function (m, function) {
    spvp_foreach_block (m, function, block) {
      edges.is_dead[block] =
          block != spvp_entry_block(m, function) && !may_be_entered(m, &edges, block);
      edges.taken[block] = known_successor(&known, block);
    }
  }
  heap_free(h, edges.is_dead);
  return edges.taken;
}

typedef struct walk {
  heap* h;
  const spvp_module* m;
  const spvp_block* taken;
  bool* is_seen;
  word_vec blocks;
} walk;

// No run without undefined behaviour reaches an OpUnreachable.
static void visit(walk* w, spvp_block block) {
  if (!block || w->is_seen[block]) return;
  w->is_seen[block] = true;
  if (spvp_opcode(w->m, spvp_last(w->m, block)) != SpvOpUnreachable)
    vec_push(w->h, &w->blocks, block);
}

static void visit_successors(walk* w, spvp_inst terminator) {
  const spvp_module* m = w->m;
  spvp_block taken = w->taken[spvp_parent(m, terminator)];
  if (taken) {
    visit(w, taken);
    return;
  }
  spvp_foreach_reference (m, terminator, i) {
    spvp_inst target = spvp_operand(m, terminator, i);
    if (spvp_opcode(m, target) == SpvOpLabel) visit(w, target);
  }
}

static void spread(walk* w) {
  const spvp_module* m = w->m;
  spvp_foreach (w->blocks, block) {
    spvp_foreach_in (m, block, inst) {
      if (spvp_opcode(m, inst) != SpvOpFunctionCall) continue;
      visit(w, spvp_entry_block(m, spvp_operand(m, inst, 0)));
    }
    visit_successors(w, spvp_last(m, block));
  }
}

bool* coverage_copy_marks(heap* h, const coverage* c, const spvp_module* m) {
  size_t size = m->handle_bound * sizeof *c->is_met;
  return memcpy(heap_resize(h, NULL, size), c->is_met, size);
}

uint32_t coverage_count_unseen(heap* h, const coverage* c, const spvp_module* m, spvp_block start,
                               bool* is_seen) {
  walk w = {.h = h, .m = m, .taken = c->taken};
  w.is_seen = is_seen;
  visit(&w, start);
  spread(&w);
  uint32_t count = w.blocks.count;
  vec_free(h, &w.blocks);
  return count;
}

coverage coverage_make(heap* h, const spvp_module* m, const bool* is_fixed) {
  walk w = {h,
            m,
            find_taken_successors(h, m, is_fixed),
            heap_zeroed(h, m->handle_bound, sizeof(bool)),
            {0}};
  for (spvp_inst entry = 0; (entry = entry_after(m, entry));) {
    visit(&w, spvp_entry_block(m, entry_function(m, entry)));
  }
  spread(&w);
  // A block that does not count is no goal either.
  bool* is_met = w.is_seen;
  for (spvp_inst inst = 0; inst < m->handle_bound; inst++) {
    is_met[inst] = spvp_opcode(m, inst) == SpvOpLabel;
  }
  spvp_foreach (w.blocks, block) is_met[block] = false;
  return (coverage){w.blocks, w.taken, is_met, 0};
}

static bool is_new(const coverage* c, const machine* original, spvp_block block) {
  return !c->is_met[block] && original->reached[original->slots[block].index];
}

bool coverage_would_grow(const coverage* c, const machine* original) {
  spvp_foreach (original->program->blocks, block) {
    if (is_new(c, original, block)) return true;
  }
  return false;
}

void coverage_add(coverage* c, const machine* original) {
  spvp_foreach (original->program->blocks, block) {
    if (!is_new(c, original, block)) continue;
    c->is_met[block] = true;
    c->reached++;
  }
}
