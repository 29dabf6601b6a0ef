// Turns a loaded pipeline into a recipe, and holds the rules that any recipe made from it obeys.
#include "core/cli/tune/recipe.h"

#include <string.h>

const char* const anchor_keys[3] = {"after", "before", "after-each"};

static bool has_anchors(const step* s) {
  for (size_t i = 0; s->source && i < COUNT_OF(anchor_keys); i++) {
    if (node_get(s->source, anchor_keys[i])) return true;
  }
  return false;
}

// What a define left out cannot be measured, and may matter under other defines.
static bool stays_whole(const step* s) {
  return s->left_out ||
         (s->kind != STEP_PASS && (s->is_pinned || s->has_own_verify || has_anchors(s)));
}

static bool is_in_whole(const step* s) {
  for (s = s->listed_in; s; s = s->listed_in) {
    if (stays_whole(s)) return true;
  }
  return false;
}

static bool will_be_written(const pipeline_plan* p, const char* name) {
  for (uint32_t i = 0; i < p->steps.count; i++) {
    const step* s = p->steps.items[i];
    if (s->kind == STEP_END || s->is_removed || strcmp(s->name, name)) continue;
    if (s->kind == STEP_PASS || stays_whole(s) || is_in_whole(s)) return true;
  }
  return false;
}

static bool keeps_anchors(const pipeline_plan* p, const node* anchors) {
  if (!anchors) return true;
  if (anchors->kind == NODE_SCALAR) return will_be_written(p, anchors->text);
  for (uint32_t i = 0; i < anchors->count; i++) {
    if (!will_be_written(p, anchors->items[i]->text)) return false;
  }
  return true;
}

// The options of a pass that changes results are promises about the application, such as where it
// binds a buffer. No metric shows that one of them is broken.
static bool only_optimises(const plugin_export* pass) {
  return pass->pass.flags & SPVP_PASS_OPTIMIZES &&
         !(pass->pass.flags & SPVP_PASS_CHANGES_RESULTS) && !pass->output_count;
}

static item item_of(const pipeline_plan* p, const step* s) {
  item it = {.kind = ITEM_WHOLE, .origin = s, .is_pinned = s->is_pinned};
  if (has_anchors(s)) {
    // A step whose anchor is an opened include, or a removed pass, is pinned where it landed.
    it.floats = true;
    for (size_t i = 0; i < COUNT_OF(anchor_keys); i++)
      it.floats &= keeps_anchors(p, node_get(s->source, anchor_keys[i]));
    it.is_pinned |= !it.floats;
  }
  if (stays_whole(s)) return it;
  if (s->kind == STEP_REPEAT)
    return (item){.kind = ITEM_REPEAT, .rounds = s->max_rounds, .drivers = s->drivers};
  it.pass = s->binding->target;
  it.spellings = s->binding->spellings;
  bool is_free = only_optimises(it.pass) && !it.is_pinned && !it.floats && !s->has_own_verify;
  it.kind = is_free ? ITEM_FREE : ITEM_KEPT;
  return it;
}

static void read_steps(search_space* space, heap* h) {
  const pipeline_plan* p = space->start;
  for (uint32_t i = 0; i < p->steps.count; i++) {
    const step* s = p->steps.items[i];
    const step* opener = s->kind == STEP_END ? s->partner : s;
    if (opener->is_removed || is_in_whole(opener)) continue;
    if (stays_whole(opener) ? s != opener : opener->kind == STEP_INCLUDE) continue;
    item it = s == opener ? item_of(p, s) : (item){.kind = ITEM_END};
    // The first copy is written with its `after-each`, which makes the others again.
    if (it.floats && s->is_further_copy) continue;
    it.id = ++space->last_id;
    vec_push(h, &space->first, it);
  }
}

// A pass that the pipeline names is not offered again with its default options, because the
// pipeline has already said how it runs, or that it must not.
static bool is_known(const search_space* space, const char* name) {
  for (uint32_t i = 0; i < space->start->steps.count; i++) {
    if (!strcmp(space->start->steps.items[i]->name, name)) return true;
  }
  for (uint32_t i = 0; i < space->insertable.count; i++) {
    if (!strcmp(space->insertable.items[i].pass->name, name)) return true;
  }
  return false;
}

static void offer_plugin(search_space* space, arena* a, const plugin* p) {
  for (uint32_t i = 0; i < p->export_count; i++) {
    const plugin_export* e = &p->exports[i];
    bool is_fit = e->kind == EXPORT_PASS && only_optimises(e);
    for (uint32_t j = 0; j < e->option_count; j++) is_fit &= e->options[j].default_value != NULL;
    if (!is_fit || is_known(space, e->name)) continue;
    vec_push(
        a->heap, &space->insertable,
        (item){
            .kind = ITEM_FREE, .pass = e, .spellings = ARENA_NEW(a, const char*, e->option_count)});
  }
}

void search_space_open(search_space* space, arena* a, const pipeline_plan* start,
                       plugin_vec offered) {
  *space = (search_space){.start = start};
  read_steps(space, a->heap);
  for (uint32_t i = 0; i < space->first.count; i++) {
    if (space->first.items[i].kind == ITEM_FREE)
      vec_push(a->heap, &space->insertable, space->first.items[i]);
  }
  for (uint32_t i = 0; i < start->plugins->members.count; i++)
    offer_plugin(space, a, start->plugins->members.items[i]);
  for (uint32_t i = 0; i < offered.count; i++) offer_plugin(space, a, offered.items[i]);
}

bool search_space_withdraw(search_space* space, const char* pass) {
  recipe* offered = &space->insertable;
  for (uint32_t i = 0; i < offered->count; i++) {
    if (offered->items[i].origin || strcmp(offered->items[i].pass->name, pass)) continue;
    memmove(offered->items + i, offered->items + i + 1,
            (--offered->count - i) * sizeof *offered->items);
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

// Nothing is inserted between two kept steps that were adjacent at the start, or after a kept step
// that came last. A pass that renumbers ids, for example, may need to stay last.
static bool may_stand(const search_space* space, const item* it, region where) {
  bool has_free = false, is_open = false, is_home = !it->origin;
  region at = {0};
  for (uint32_t i = 0; i < space->first.count; i++) {
    const item* other = &space->first.items[i];
    pass_by(&at, other);
    if (other->kind != ITEM_FREE) continue;
    has_free = true;
    is_open |= at.kept == where.kept;
    is_home |= at.pinned == where.pinned && other->origin == it->origin;
  }
  return has_free ? is_open && is_home : !where.kept;
}

bool recipe_is_allowed(const search_space* space, const recipe* r) {
  region at = {0};
  for (uint32_t i = 0; i < r->count; i++) {
    pass_by(&at, &r->items[i]);
    if (r->items[i].kind == ITEM_FREE && !may_stand(space, &r->items[i], at)) return false;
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
