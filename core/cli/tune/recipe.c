// Turns a loaded pipeline into a recipe, and holds the rules that any recipe made from it obeys.
#include "core/cli/tune/recipe.h"

#include <string.h>

static bool has_anchors(const step* s) {
  return s->source && (node_get(s->source, "after") || node_get(s->source, "before"));
}

// What a define left out cannot be measured, and may matter under other defines.
static bool stays_whole(const step* s) {
  return s->left_out || (s->kind != STEP_PASS && (s->is_pinned || has_anchors(s)));
}

static bool is_in_whole(const step* s) {
  for (s = s->listed_in; s; s = s->listed_in) {
    if (stays_whole(s)) return true;
  }
  return false;
}

static bool will_be_written(const pipeline* p, const char* name) {
  for (uint32_t i = 0; i < p->steps.count; i++) {
    const step* s = p->steps.items[i];
    if (s->kind == STEP_END || s->is_removed || strcmp(s->name, name)) continue;
    if (s->kind == STEP_PASS || stays_whole(s) || is_in_whole(s)) return true;
  }
  return false;
}

static bool keeps_anchors(const pipeline* p, const node* anchors) {
  if (!anchors) return true;
  if (anchors->kind == NODE_SCALAR) return will_be_written(p, anchors->text);
  for (uint32_t i = 0; i < anchors->count; i++) {
    if (!will_be_written(p, anchors->items[i]->text)) return false;
  }
  return true;
}

static item item_of(const pipeline* p, const step* s) {
  item it = {.kind = ITEM_WHOLE, .origin = s, .is_pinned = s->is_pinned};
  if (has_anchors(s)) {
    // A step whose anchor is an opened include, or a removed pass, is pinned where it landed.
    it.floats = keeps_anchors(p, node_get(s->source, "after")) &&
                keeps_anchors(p, node_get(s->source, "before"));
    it.is_pinned |= !it.floats;
  }
  if (stays_whole(s)) return it;
  if (s->kind == STEP_REPEAT)
    return (item){.kind = ITEM_REPEAT, .rounds = s->max_rounds, .drivers = s->drivers};
  it.pass = s->binding->target;
  it.spellings = s->binding->spellings;
  bool is_free = it.pass->pass.flags & SPVP_PASS_OPTIMIZES && !it.is_pinned && !it.floats;
  it.kind = is_free ? ITEM_FREE : ITEM_KEPT;
  return it;
}

static void read_steps(pantry* pan, heap* h) {
  const pipeline* p = pan->start;
  for (uint32_t i = 0; i < p->steps.count; i++) {
    const step* s = p->steps.items[i];
    const step* opener = s->kind == STEP_END ? s->partner : s;
    if (opener->is_removed || is_in_whole(opener)) continue;
    if (stays_whole(opener) ? s != opener : opener->kind == STEP_INCLUDE) continue;
    item it = s == opener ? item_of(p, s) : (item){.kind = ITEM_END};
    it.id = ++pan->last_id;
    vec_push(h, &pan->first, it);
  }
}

// A pass that the pipeline names is never taken from a plugin: the pipeline has said how it runs,
// or that it does not.
static bool is_known(const pantry* pan, const char* name) {
  for (uint32_t i = 0; i < pan->start->steps.count; i++) {
    if (!strcmp(pan->start->steps.items[i]->name, name)) return true;
  }
  for (uint32_t i = 0; i < pan->stock.count; i++) {
    if (!strcmp(pan->stock.items[i].pass->name, name)) return true;
  }
  return false;
}

static void stock_plugin(pantry* pan, arena* a, const plugin* p) {
  for (uint32_t i = 0; i < p->export_count; i++) {
    const plugin_export* e = &p->exports[i];
    bool is_fit = e->kind == EXPORT_PASS && e->pass.flags & SPVP_PASS_OPTIMIZES;
    for (uint32_t j = 0; j < e->option_count; j++) is_fit &= e->options[j].default_value != NULL;
    if (!is_fit || is_known(pan, e->name)) continue;
    vec_push(
        a->heap, &pan->stock,
        (item){
            .kind = ITEM_FREE, .pass = e, .spellings = ARENA_NEW(a, const char*, e->option_count)});
  }
}

void pantry_open(pantry* pan, arena* a, const pipeline* start, plugin_vec offered) {
  *pan = (pantry){.start = start};
  read_steps(pan, a->heap);
  for (uint32_t i = 0; i < pan->first.count; i++) {
    if (pan->first.items[i].kind == ITEM_FREE) vec_push(a->heap, &pan->stock, pan->first.items[i]);
  }
  for (uint32_t i = 0; i < start->plugins.members.count; i++)
    stock_plugin(pan, a, start->plugins.members.items[i]);
  for (uint32_t i = 0; i < offered.count; i++) stock_plugin(pan, a, offered.items[i]);
}

bool pantry_withdraw(pantry* pan, const char* pass) {
  recipe* stock = &pan->stock;
  for (uint32_t i = 0; i < stock->count; i++) {
    if (stock->items[i].origin || strcmp(stock->items[i].pass->name, pass)) continue;
    memmove(stock->items + i, stock->items + i + 1, (--stock->count - i) * sizeof *stock->items);
    return true;
  }
  return false;
}

// How many of the items that stay in order, and how many pinned ones, come before a place.
typedef struct region {
  uint32_t kept, pinned;
} region;

static void pass_by(region* at, const item* it) {
  if ((it->kind != ITEM_KEPT && it->kind != ITEM_WHOLE) || it->floats) return;
  at->kept++;
  at->pinned += it->is_pinned;
}

// A gap between kept steps that began empty stays so: a step that came last, such as one that
// renumbers ids, may need to.
static bool may_stand(const pantry* pan, const item* it, region where) {
  bool has_free = false, is_open = false, is_home = !it->origin;
  region at = {0};
  for (uint32_t i = 0; i < pan->first.count; i++) {
    const item* other = &pan->first.items[i];
    pass_by(&at, other);
    if (other->kind != ITEM_FREE) continue;
    has_free = true;
    is_open |= at.kept == where.kept;
    is_home |= at.pinned == where.pinned && other->origin == it->origin;
  }
  return has_free ? is_open && is_home : !where.kept;
}

bool recipe_is_allowed(const pantry* pan, const recipe* r) {
  region at = {0};
  for (uint32_t i = 0; i < r->count; i++) {
    pass_by(&at, &r->items[i]);
    if (r->items[i].kind == ITEM_FREE && !may_stand(pan, &r->items[i], at)) return false;
  }
  return true;
}

bool recipe_has_pass(const recipe* r, const char* name) {
  for (uint32_t i = 0; i < r->count; i++) {
    if (r->items[i].pass && !strcmp(r->items[i].pass->name, name)) return true;
  }
  return false;
}

uint32_t recipe_length(const recipe* r) {
  uint32_t length = 0;
  for (uint32_t i = 0; i < r->count; i++) {
    const item* it = &r->items[i];
    length += it->kind != ITEM_END;
    for (uint32_t j = 0; it->pass && j < it->pass->option_count; j++)
      length += it->spellings[j] != NULL;
  }
  return length;
}

uint32_t recipe_end_of(const recipe* r, uint32_t at) {
  for (uint32_t depth = 1; depth;) {
    item_kind kind = r->items[++at].kind;
    depth += (kind == ITEM_REPEAT) - (kind == ITEM_END);
  }
  return at;
}
