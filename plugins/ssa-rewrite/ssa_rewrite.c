// Promotes local variables that are only loaded and stored whole to SSA values.
//
//   entry:  %v = OpVariable                      entry:  OpBranchConditional %c %then %join
//           OpStore %v %a                        then:   OpBranch %join
//           OpBranchConditional %c %then %join   join:   %x = OpPhi %a %entry %b %then
//   then:   OpStore %v %b
//           OpBranch %join
//   join:   %x = OpLoad %v
//
// Phis may go at the iterated dominance frontier of a variable's stores (Cytron et al.,
// "Efficiently computing static single assignment form"), but one is made only when a load asks for
// it. Each variable is done by itself, in time that depends on its accesses rather than on the
// function. A "site" is a block that stores to the variable or may have a phi for it, so a load
// sees the value of the nearest site that dominates it.
//
// A phi has an operand for every edge of its block, so n variables in a loop with n continues would
// take n * n operands. A variable stays in memory if its phis would dwarf its accesses.
#include <spvpass/spvpass.h>
#include <stdlib.h>

typedef struct promoter {
  spvp_module* m;
  const spvp_cfg* cfg;
  const spvp_tree* dominators;
  uint32_t* frontiers;  // by row, the head of a chain in `joins`; made on first need
  spvp_list joins;      // pairs of a block and the end of the next pair in its chain, or 0
  spvp_list phis;       // new ones that may yet prove trivial
  uint32_t edge_share;  // each variable's part of FREE_EDGES
  uint32_t too_costly;  // how many variables have stayed for the size of their phis
  spvp_list postponed;  // promoted variables whose last stores are yet to be removed

  // Of the variable at hand.
  spvp_inst variable;
  spvp_span accesses;  // in dominator preorder
  spvp_type type;
  bool needs_undef;
  spvp_map* last_store;  // by block
  spvp_map* phi_of;      // by block: its phi, or PHI_ALLOWED
  spvp_list sites;       // preorder positions of the blocks that store or may have a phi
  spvp_list ranges;  // pairs of a position and the nearest site from there on; made on first need
  spvp_list stack, words, unfilled;
} promoter;

enum { PHI_ALLOWED = 1 };

// The phis of a variable may have this many edges for each access, and a share of the free ones.
enum { EDGES_PER_ACCESS = 64, FREE_EDGES = 1 << 14 };

// A copy of a variable's address, or a chain without indices, is the variable under another name.
// True if there were any.
static bool forward_aliases(spvp_module* m, spvp_inst variable) {
  uint32_t edits = spvp_edit_count(m);
  spvp_until_settled (m) {
    spvp_foreach_user (m, variable, user) {
      if (spvp_operand_count(m, user) != 1 || !spvp_derived_from(m, user)) continue;
      if (spvp_type_of(m, user) == spvp_type_of(m, variable)) spvp_replace(m, user, variable);
    }
  }
  return spvp_edit_count(m) != edits;
}

static bool is_legalizing(spvp_module* m) { return spvp_get_option(m, "legalizing")->integer; }

static bool is_promotable(spvp_module* m, spvp_inst variable) {
  spvp_foreach_use (m, variable, use) {
    spvp_inst user = spvp_user(m, use);
    SpvOp opcode = spvp_opcode(m, user);
    if ((opcode != SpvOpLoad && opcode != SpvOpStore) || spvp_use_index(m, use)) return false;
    if (spvp_is(m, user, SPVP_EFFECTS)) return false;
    // With relaxed rules, a store may be of a struct type that merely looks alike.
    spvp_inst value = opcode == SpvOpStore ? spvp_store_object(m, user) : user;
    spvp_type type = spvp_type_of(m, value);
    if (type == spvp_pointee_of(m, variable)) continue;
    if (spvp_may_merge(m, type) || !is_legalizing(m)) return false;
  }
  return !spvp_points_to_volatile(m, variable);
}

// Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm".
static void find_frontiers(promoter* p) {
  p->frontiers = spvp_alloc(p->m, uint32_t, p->cfg->rows.count);
  if (!p->frontiers) return;
  spvp_foreach (p->cfg->order, join) {
    spvp_span sources = spvp_predecessors(p->cfg, join);
    if (sources.count < 2) continue;
    spvp_block top = spvp_tree_parent(p->dominators, join);
    spvp_foreach (sources, block) {
      if (!spvp_is_reachable(p->cfg, block)) continue;
      for (; block != top; block = spvp_tree_parent(p->dominators, block)) {
        uint32_t* head = &p->frontiers[spvp_row(&p->cfg->rows, block)];
        if (spvp_at(&p->joins, *head - 2) == join) break;
        spvp_push_all(p->m, &p->joins, SPVP_WORDS(join, *head));
        *head = p->joins.count;
      }
    }
  }
}

// No load can see a phi outside the blocks that `top` dominates; 0 stands for all blocks.
static void add_phi_sites(promoter* p, spvp_block top) {
  if (top && p->sites.count == 1) return;
  if (!p->frontiers) find_frontiers(p);
  if (!p->frontiers) return;
  spvp_foreach (p->sites, site) {
    uint32_t row = spvp_row(&p->cfg->rows, p->dominators->preorder.items[site]);
    for (uint32_t end = p->frontiers[row]; end; end = spvp_at(&p->joins, end - 1)) {
      spvp_block join = spvp_at(&p->joins, end - 2);
      if (top && (join == top || !spvp_tree_contains(p->dominators, top, join))) continue;
      if (!spvp_mark(p->m, p->phi_of, join) || spvp_get(p->last_store, join)) continue;
      spvp_push(p->m, &p->sites, spvp_tree_position(p->dominators, join));
    }
  }
}

// Ends the ranges of the open sites that do not dominate the block at `limit`.
static void close_sites(promoter* p, uint32_t limit) {
  while (p->stack.count) {
    spvp_block site = p->stack.items[p->stack.count - 1];
    uint32_t end =
        spvp_tree_position(p->dominators, site) + spvp_subtree(p->dominators, site).count;
    if (end > limit) return;
    p->stack.count--;
    spvp_push_all(p->m, &p->ranges, SPVP_WORDS(end, spvp_at(&p->stack, p->stack.count - 1)));
  }
}

static int ascending(const void* a, const void* b) {
  return (*(const uint32_t*)a > *(const uint32_t*)b) - (*(const uint32_t*)a < *(const uint32_t*)b);
}

// Splits the preorder into ranges that have the same nearest dominating site.
static void index_sites(promoter* p) {
  qsort(p->sites.items, p->sites.count, sizeof *p->sites.items, ascending);
  spvp_foreach (p->sites, site) {
    close_sites(p, site);
    spvp_push(p->m, &p->stack, p->dominators->preorder.items[site]);
    spvp_push_all(p->m, &p->ranges, SPVP_WORDS(site, p->dominators->preorder.items[site]));
  }
  close_sites(p, UINT32_MAX);
}

static spvp_block look_up_site(promoter* p, spvp_block block) {
  if (!p->ranges.count && p->sites.count) index_sites(p);
  uint32_t at = spvp_tree_position(p->dominators, block);
  uint32_t low = 0;
  for (uint32_t high = p->ranges.count / 2; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (spvp_at(&p->ranges, 2 * middle) <= at) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return spvp_at(&p->ranges, 2 * low - 1);
}

// The block or its nearest dominator that is a site, or 0. Most are found by a short climb.
static spvp_block nearest_site(promoter* p, spvp_block block) {
  enum { LONGEST_CLIMB = 6 };
  for (int i = 0; block && i < LONGEST_CLIMB; i++) {
    if (spvp_get(p->last_store, block) || spvp_get(p->phi_of, block)) return block;
    block = spvp_tree_parent(p->dominators, block);
  }
  return block ? look_up_site(p, block) : 0;
}

static spvp_inst undefined(promoter* p) {
  p->needs_undef = true;
  return spvp_undef(p->m, p->type);
}

static spvp_inst phi_at(promoter* p, spvp_block block) {
  if (spvp_get(p->phi_of, block) != PHI_ALLOWED) return spvp_get(p->phi_of, block);
  spvp_inst phi = spvp_emit(p->m, spvp_at_start(p->m, block), SpvOpPhi, p->type);
  spvp_inherit(p->m, phi, p->variable, SPVP_RELAXED_PRECISION);
  spvp_put(p->m, p->phi_of, block, phi);
  spvp_push(p->m, &p->unfilled, phi);
  return phi;
}

// Block 0 stands for the time before the function starts.
static spvp_inst value_after(promoter* p, spvp_block block) {
  if (block && !spvp_is_reachable(p->cfg, block)) return undefined(p);
  spvp_block site = nearest_site(p, block);
  spvp_inst initialiser = spvp_initializer(p->m, p->variable);
  if (!site) return initialiser ? initialiser : undefined(p);
  spvp_inst store = spvp_get(p->last_store, site);
  return store ? spvp_store_object(p->m, store) : phi_at(p, site);
}

static spvp_inst value_before(promoter* p, spvp_block block) {
  if (spvp_get(p->phi_of, block)) return phi_at(p, block);
  return value_after(p, spvp_tree_parent(p->dominators, block));
}

// False, with the work half done, if the phis need more edges than `allowance`.
static bool fill_phis(promoter* p, uint64_t allowance) {
  for (spvp_inst phi; (phi = spvp_pop(p->m, &p->unfilled));) {
    spvp_span sources = spvp_predecessors(p->cfg, spvp_parent(p->m, phi));
    if (sources.count > allowance) return false;
    allowance -= sources.count;
    p->words.count = 0;
    spvp_foreach (sources, from) spvp_push_edge(p->m, &p->words, value_after(p, from), from);
    spvp_set_edges(p->m, phi, spvp_list_span(&p->words));
    spvp_describe_value(p->m, p->variable, phi, spvp_after(p->m, phi));
    spvp_push(p->m, &p->phis, phi);
  }
  return true;
}

// A sampled image from another block has to be made again. Doing that in the load's place, rather
// than leaving it to the host, keeps the load's name and decorations on it.
static void resolve_load(spvp_module* m, spvp_inst load, spvp_inst value) {
  if (spvp_opcode(m, value) == SpvOpSampledImage && spvp_parent(m, value) != spvp_parent(m, load)) {
    spvp_rewrite_span(m, load, SpvOpSampledImage, spvp_type_of(m, load),
                      spvp_operands(m, value, 0));
    spvp_inherit(m, load, value, SPVP_NON_UNIFORM);
  } else {
    spvp_forward(m, load, value);
  }
}

// Notes each block's last store, and where phis may go if a load sees a value from another block.
static void find_sites(promoter* p) {
  spvp_block block = 0;
  bool crosses_blocks = false;
  bool follows_store = false;
  spvp_foreach (p->accesses, access) {
    follows_store &= spvp_parent(p->m, access) == block;
    block = spvp_parent(p->m, access);
    if (spvp_opcode(p->m, access) == SpvOpLoad) {
      crosses_blocks |= !follows_store;
      continue;
    }
    if (!follows_store) spvp_push(p->m, &p->sites, spvp_tree_position(p->dominators, block));
    spvp_put(p->m, p->last_store, block, access);
    follows_store = true;
  }
  if (!crosses_blocks) return;
  // In preorder, a block that dominates the last access dominates those before it.
  spvp_inst first = p->accesses.items[0];
  spvp_block top = spvp_parent(p->m, first);
  bool starts_with_store =
      spvp_opcode(p->m, first) == SpvOpStore && spvp_tree_contains(p->dominators, top, block);
  add_phi_sites(p, starts_with_store ? top : 0);
}

static void resolve_loads(promoter* p) {
  spvp_module* m = p->m;
  spvp_inst store = 0;
  spvp_foreach (p->accesses, access) {
    spvp_block block = spvp_parent(m, access);
    if (spvp_opcode(m, access) == SpvOpStore) {
      store = access;
    } else if (spvp_parent(m, store) == block) {
      resolve_load(m, access, spvp_store_object(m, store));
    } else {
      resolve_load(m, access, value_before(p, block));
    }
  }
}

// A removed instruction hands its debug records to the next one. If stores in a row went first to
// last, each would hand on all the records so far, so those with records are removed later.
static bool has_to_wait(const promoter* p, spvp_inst access, bool is_final) {
  return is_final && spvp_opcode(p->m, access) == SpvOpStore && spvp_first(p->m, access);
}

// What remains are the stores, and any accesses in unreachable blocks. `is_final` says that the
// promotion will not be rolled back.
static void remove_variable(promoter* p, bool is_final) {
  spvp_module* m = p->m;
  spvp_inst initialiser = spvp_initializer(m, p->variable);
  if (initialiser) spvp_describe_value(m, p->variable, initialiser, spvp_after(m, p->variable));
  spvp_foreach (p->accesses, access) {
    if (spvp_opcode(m, access) != SpvOpStore) continue;
    spvp_describe_value(m, p->variable, spvp_store_object(m, access), spvp_before(m, access));
    if (!has_to_wait(p, access, is_final)) spvp_remove(m, access);
  }
  spvp_foreach_user (m, p->variable, access) {
    if (spvp_opcode(m, access) == SpvOpLoad) spvp_redirect_uses(m, access, undefined(p));
    if (!has_to_wait(p, access, is_final)) spvp_remove(m, access);
  }
  if (spvp_is_used(m, p->variable)) {
    spvp_push(m, &p->postponed, p->variable);
  } else {
    spvp_remove(m, p->variable);
  }
}

static void remove_postponed(promoter* p, spvp_function function) {
  spvp_module* m = p->m;
  if (!p->postponed.count) return;
  spvp_map* is_postponed = p->last_store;
  spvp_clear(is_postponed);
  spvp_foreach (p->postponed, variable) spvp_mark(m, is_postponed, variable);
  spvp_foreach_block (m, function, block) {
    for (spvp_inst inst = spvp_last(m, block), earlier; inst; inst = earlier) {
      earlier = spvp_prev(m, inst);
      if (spvp_opcode(m, inst) == SpvOpStore &&
          spvp_get(is_postponed, spvp_accessed_pointer(m, inst)))
        spvp_remove(m, inst);
    }
  }
  for (spvp_inst variable; (variable = spvp_pop(m, &p->postponed));) spvp_remove(m, variable);
}

// Removes the trivial ones among the new phis from `first` on, and any that this makes trivial in
// turn. True if none of them is left.
static bool remove_trivial_phis(promoter* p, uint32_t first) {
  spvp_module* m = p->m;
  spvp_span phis = spvp_slice(spvp_list_span(&p->phis), first, UINT32_MAX);
  spvp_push_all(m, &p->stack, phis);
  for (spvp_inst phi; (phi = spvp_pop(m, &p->stack));) {
    spvp_inst value = spvp_is_removed(m, phi) ? 0 : spvp_trivial_phi_value(m, phi);
    if (!value || !spvp_is_reachable(p->cfg, spvp_parent(m, phi))) continue;
    if (spvp_opcode(m, value) == SpvOpSampledImage) continue;
    uint32_t waiting = p->stack.count;
    spvp_foreach_user (m, phi, user) {
      if (spvp_opcode(m, user) == SpvOpPhi) spvp_push(m, &p->stack, user);
    }
    if (!spvp_replace(m, phi, value)) p->stack.count = waiting;
  }
  spvp_foreach (phis, phi) {
    if (!spvp_is_removed(m, phi)) return false;
  }
  return true;
}

static bool promote(promoter* p, spvp_inst variable, spvp_span accesses) {
  spvp_module* m = p->m;
  p->variable = variable;
  p->accesses = accesses;
  p->type = spvp_pointee_of(m, variable);
  p->needs_undef = false;
  p->sites.count = p->ranges.count = 0;
  spvp_clear(p->last_store);
  spvp_clear(p->phi_of);
  find_sites(p);
  uint32_t before = spvp_savepoint(m);
  uint32_t first_phi = p->phis.count;
  resolve_loads(p);
  bool is_plain = spvp_may_pass_phi(m, p->type);
  uint64_t allowance = (uint64_t)EDGES_PER_ACCESS * accesses.count + p->edge_share;
  if (fill_phis(p, is_plain ? allowance : UINT64_MAX)) {
    remove_variable(p, is_plain);
    // An image or a logical pointer stays in memory unless each load has one defined source.
    if (is_plain || (!p->needs_undef && remove_trivial_phis(p, first_phi)) || is_legalizing(m))
      return true;
  } else {
    p->too_costly++;
    p->unfilled.count = 0;
  }
  spvp_roll_back(m, before);
  p->phis.count = first_phi;
  return false;
}

// The loads and stores of each variable, in dominator preorder. One walk over the code fills all
// the lists, which is kinder to the cache than following each variable's uses.
static spvp_list* list_accesses(promoter* p, const spvp_list* variables) {
  spvp_module* m = p->m;
  spvp_list* lists = spvp_alloc(m, spvp_list, variables->count);
  if (!lists) return NULL;
  spvp_map* numbers = p->last_store;
  spvp_clear(numbers);
  for (uint32_t i = 0; i < variables->count; i++) spvp_put(m, numbers, variables->items[i], i + 1);
  spvp_foreach (p->dominators->preorder, block) {
    spvp_foreach_in (m, block, inst) {
      if (spvp_opcode(m, inst) != SpvOpLoad && spvp_opcode(m, inst) != SpvOpStore) continue;
      uint32_t number = spvp_get(numbers, spvp_accessed_pointer(m, inst));
      if (number) spvp_push(m, &lists[number - 1], inst);
    }
  }
  return lists;
}

// True if another round may find more. A variable that held a pointer may have gone, which can make
// the one it pointed to promotable, or the costly variables may now have much larger shares.
static bool promote_all(promoter* p, spvp_function function) {
  spvp_module* m = p->m;
  spvp_list variables = {0};
  spvp_foreach_in (m, spvp_entry_block(m, function), inst) {
    if (spvp_opcode(m, inst) == SpvOpUntypedVariableKHR) continue;
    if (spvp_opcode(m, inst) != SpvOpVariable) break;
    if (is_promotable(m, inst) || (forward_aliases(m, inst) && is_promotable(m, inst)))
      spvp_push(m, &variables, inst);
  }
  if (!variables.count) return false;
  if (!p->cfg) {
    p->cfg = spvp_get_cfg(m, function);
    p->dominators = spvp_get_dominators(m, function);
    p->last_store = spvp_new_map(m);
    p->phi_of = spvp_new_map(m);
  }
  const spvp_list* accesses = list_accesses(p, &variables);
  p->edge_share = FREE_EDGES / variables.count;
  p->too_costly = 0;
  bool freed_pointer = false;
  spvp_foreach_index (m, variables.count, i) {
    freed_pointer |=
        promote(p, variables.items[i], spvp_list_span(&accesses[i])) && spvp_is_pointer(m, p->type);
  }
  remove_postponed(p, function);
  return freed_pointer || (p->too_costly && p->too_costly <= variables.count / 2);
}

static spvp_status run(spvp_module* m, spvp_function function) {
  promoter p = {.m = m};
  while (promote_all(&p, function)) continue;
  remove_trivial_phis(&p, 0);
  return SPVP_OK;
}

static const spvp_option options[] = {
    {"legalizing",
     "Lets images, samplers and pointers pass through phis, and differ in type, for later passes "
     "to resolve.",
     SPVP_OPTION_BOOL, "false", 0, 0},
};

static const spvp_pass passes[] = {{
    .name = "ssa-rewrite",
    .summary = "Replaces local variables that are only loaded and stored whole by values and phis.",
    .flags = SPVP_PASS_OPTIMIZES,
    .run_function = run,
    .options = SPVP_ARRAY(options),
    .provides = "ssa",
    .preferences = SPVP_PREFER(
        {SPVP_AFTER, "inlined", "A variable that is passed to a call stays in memory."}),
}};

SPVP_PLUGIN(.name = "ssa-rewrite", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .finished_by = "portable-loops");
