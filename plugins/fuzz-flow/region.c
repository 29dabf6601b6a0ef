// Choosing, checking and cutting out regions.
#include "plugins/fuzz-flow/region.h"

// The block that follows this one, or its construct, at the same depth; 0 if there is no such block
// or another way out.
static spvp_block step_over(spvp_module* m, spvp_block block) {
  const spvp_cfg* cfg = spvp_get_cfg(m, spvp_parent(m, block));
  const spvp_constructs* all = spvp_get_constructs(m, spvp_parent(m, block));
  spvp_block merge = spvp_merge_block(m, block);
  spvp_block next = merge ? merge : spvp_plain_successor(m, block);
  const spvp_construct* place = spvp_construct_of(all, next);
  if (!spvp_is_reachable(cfg, next) || place->continue_of || (place->merge_of && !merge) ||
      spvp_tree_parent(&all->dominators, next) != block) {
    return 0;
  }
  spvp_foreach_of (spvp_subtree(&all->nesting, block), from) {
    spvp_foreach_successor (m, from, to) {
      if (to != next && !spvp_tree_contains(&all->nesting, block, to)) return 0;
    }
  }
  return next;
}

static spvp_inst random_site_from(spvp_module* m, spvp_inst first) {
  spvp_list sites = {0};
  for (spvp_inst inst = first; inst; inst = spvp_next(m, inst)) {
    if (spvp_may_insert_before(m, inst)) spvp_push(m, &sites, inst);
  }
  return spvp_pick(m, spvp_list_span(&sites));
}

bool propose_region(spvp_module* m, void* instance) {
  pair* t = instance;
  t->first = spvp_random_inst(m, spvp_may_insert_before);
  if (!t->first) return false;
  spvp_block start = spvp_parent(m, t->first);
  spvp_block block = start;
  for (uint32_t steps = spvp_random(m, 4); steps && step_over(m, block); steps--) {
    block = step_over(m, block);
  }
  t->second = random_site_from(m, block == start ? spvp_next(m, t->first) : spvp_first(m, block));
  t->choice = spvp_random(m, 2);
  return t->second;
}

static void take_code(spvp_module* m, region* r, spvp_inst first, spvp_inst end) {
  for (spvp_inst inst = first; inst && inst != end; inst = spvp_next(m, inst)) {
    spvp_push(m, &r->code, inst);
    spvp_mark(m, r->holds, inst);
  }
}

static bool take_blocks(spvp_module* m, region* r, const pair* bounds) {
  spvp_block start = spvp_parent(m, bounds->first);
  spvp_block last = spvp_parent(m, bounds->second);
  if (start == last) {
    take_code(m, r, bounds->first, bounds->second);
    return bounds->first != bounds->second && spvp_precedes(m, bounds->first, bounds->second);
  }
  if (!is_fully_structured(m, spvp_parent(m, start))) return false;
  const spvp_tree* nesting = &spvp_get_constructs(m, spvp_parent(m, start))->nesting;
  for (spvp_block block = start; block != last; block = step_over(m, block)) {
    if (!block) return false;
    spvp_foreach_of (spvp_subtree(nesting, block), part) {
      take_code(m, r, part == start ? bounds->first : spvp_first(m, part), 0);
    }
  }
  take_code(m, r, spvp_first(m, last), bounds->second);
  return true;
}

static bool escapes(const spvp_module* m, const region* r, spvp_inst value) {
  spvp_foreach_user (m, value, user) {
    if (!spvp_get(r->holds, user)) return true;
  }
  return false;
}

const char* find_region(spvp_module* m, const pair* bounds, region* found) {
  *found = (region){.holds = spvp_new_map(m)};
  const char* fault = why_not_split(m, bounds->first);
  if (!fault) fault = why_not_split(m, bounds->second);
  if (fault) return fault;
  if (!take_blocks(m, found, bounds)) return "the code has no single way from its start to its end";
  spvp_foreach (found->code, inst) {
    if (escapes(m, found, inst)) spvp_push(m, &found->outputs, inst);
  }
  return NULL;
}

region cut_region(spvp_module* m, const pair* bounds) {
  region r;
  find_region(m, bounds, &r);
  r.head = spvp_parent(m, bounds->first);
  r.entry = split_before(m, bounds->first);
  r.exit = spvp_parent(m, bounds->second);
  r.tail = split_before(m, bounds->second);
  spvp_push(m, &r.blocks, r.entry);
  spvp_foreach_block (m, spvp_parent(m, r.head), block) {
    if (block != r.entry && (block == r.exit || spvp_get(r.holds, spvp_first(m, block)))) {
      spvp_push(m, &r.blocks, block);
    }
  }
  return r;
}

void replace_output(spvp_module* m, const region* r, spvp_inst output, spvp_inst value) {
  spvp_inherit(m, value, output, SPVP_NON_UNIFORM);
  spvp_foreach_use (m, output, use) {
    spvp_inst user = spvp_user(m, use);
    if (user != value && !spvp_get(r->holds, user)) spvp_set_use(m, use, value);
  }
}
