// The small changes by which a search goes from one recipe to the next.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/cli/tune/recipe.h"
#include "core/host/plugin/option_value.h"
#include "core/host/support/random.h"

enum { NOWHERE = UINT32_MAX, NEW_ROUNDS = 4, MOST_ROUNDS = 16, NEARBY = 4 };

// A kind of edit is drawn from this list, so one that is listed more often is more likely.
static const edit_kind odds[] = {EDIT_MOVE,   EDIT_MOVE,   EDIT_MOVE,   EDIT_MOVE,
                                 EDIT_MOVE,   EDIT_MOVE,   EDIT_INSERT, EDIT_INSERT,
                                 EDIT_INSERT, EDIT_INSERT, EDIT_REMOVE, EDIT_REMOVE,
                                 EDIT_WRAP,   EDIT_ROUNDS, EDIT_OPTION, EDIT_OPTION};

static uint32_t id_at(const recipe* r, uint32_t at) { return at < r->count ? r->items[at].id : 0; }

static uint32_t index_of(const recipe* r, uint32_t id) {
  for (uint32_t at = 0; at <= r->count; at++) {
    if (id_at(r, at) == id) return at;
  }
  return NOWHERE;
}

static bool has_options(const item* it) { return it->kind == ITEM_FREE && it->pass->option_count; }
static bool is_free(const item* it) { return it->kind == ITEM_FREE; }
static bool is_repeat(const item* it) { return it->kind == ITEM_REPEAT; }
static bool is_removable(const item* it) { return is_free(it) || is_repeat(it); }

// An index, or NOWHERE if no item fits.
static uint32_t pick(const recipe* r, bool (*fits)(const item*), uint64_t* random) {
  uint32_t picked = NOWHERE;
  for (uint32_t at = 0, seen = 0; at < r->count; at++) {
    if (fits(&r->items[at]) && !random_below(random, ++seen)) picked = at;
  }
  return picked;
}

// Whether the items are whole steps that could all run more often, or less.
static bool are_free(const recipe* r, uint32_t begin, uint32_t end) {
  uint32_t depth = 0;
  for (uint32_t at = begin; at < end; at++) {
    item_kind kind = r->items[at].kind;
    if (kind == ITEM_KEPT || kind == ITEM_WHOLE || (kind == ITEM_END && !depth--)) return false;
    depth += kind == ITEM_REPEAT;
  }
  return !depth;
}

static const char* vary_integer(arena* a, const spvp_option* option, int64_t value,
                                uint64_t* random) {
  int64_t factor = 2 << random_below(random, 2), next = value / factor;
  if (random_below(random, 2) && __builtin_mul_overflow(value ? value : 1, factor, &next))
    return NULL;
  if (option->min || option->max)
    next = next < option->min ? option->min : next > option->max ? option->max : next;
  return arena_format(a, "%" PRId64, next);
}

// It is spelled through integers, so that no locale comes into it.
static const char* vary_real(arena* a, double value, uint64_t* random) {
  static const double factors[] = {0.5, 0.8, 1.25, 2};
  double thousandths = fabs(value) * factors[random_below(random, COUNT_OF(factors))] * 1000;
  if (!(thousandths >= 1 && thousandths < 1e15)) return NULL;
  int64_t whole = llround(thousandths);
  return arena_format(a, "%s%" PRId64 ".%03" PRId64, value < 0 ? "-" : "", whole / 1000,
                      whole % 1000);
}

// A boolean option that the pipeline states is taken to be deliberate and stays. A number may be
// tuned.
static bool is_decided(const item* it, uint32_t option) {
  return it->pass->options[option].type >= SPVP_OPTION_STRING ||
         (it->pass->options[option].type == SPVP_OPTION_BOOL && it->origin &&
          it->origin->binding->spellings[option]);
}

static const char* vary_option(arena* a, const item* it, uint32_t index, uint64_t* random) {
  const spvp_option* option = &it->pass->options[index];
  const char* spelling = it->spellings[index] ? it->spellings[index] : option->default_value;
  spvp_value value;
  if (!option_parse(option, spelling, &value)) return NULL;
  if (option->type == SPVP_OPTION_BOOL) return value.integer ? "false" : "true";
  if (option->type == SPVP_OPTION_INT) return vary_integer(a, option, value.integer, random);
  return option->type == SPVP_OPTION_FLOAT ? vary_real(a, value.real, random) : NULL;
}

// The longest run of free steps around a pass or, as often, a part of it.
static bool propose_wrap(edit* e, const recipe* r, uint32_t at, uint64_t* random) {
  uint32_t begin = at, end = at;
  while (begin && is_free(&r->items[begin - 1])) begin--;
  while (end < r->count && is_free(&r->items[end])) end++;
  if (random_below(random, 2)) {
    begin += random_below(random, at - begin + 1);
    end -= random_below(random, end - at);
  }
  e->subject = id_at(r, begin);
  e->before = id_at(r, end);
  e->made.kind = ITEM_REPEAT;
  e->made.rounds = NEW_ROUNDS;
  return true;
}

// The list under `while`, with the pass if it lacked it and without it otherwise.
static const node* toggle_driver(arena* a, const node* drivers, const char* pass) {
  node* list = ARENA_NEW(a, node, 1);
  *list = (node){.kind = NODE_LIST, .items = ARENA_NEW(a, const node*, drivers->count + 1)};
  for (uint32_t i = 0; i < drivers->count; i++) {
    if (strcmp(drivers->items[i]->text, pass)) list->items[list->count++] = drivers->items[i];
  }
  if (list->count == drivers->count)
    list->items[list->count++] = node_scalar(&(reader){.arena = a}, pass);
  return list;
}

static item vary_repeat(arena* a, const recipe* r, uint32_t at, uint64_t* random) {
  item made = {.rounds = r->items[at].rounds, .drivers = r->items[at].drivers};
  if (made.drivers && random_below(random, 3)) {
    const item* inner = &r->items[at + 1 + random_below(random, recipe_end_of(r, at) - at)];
    made.drivers = inner->pass ? toggle_driver(a, made.drivers, inner->pass->name) : NULL;
  } else {
    made.rounds =
        2 + random_below(random, made.rounds < MOST_ROUNDS / 2 ? 2 * made.rounds : MOST_ROUNDS - 1);
  }
  return made;
}

static uint32_t pick_place(const recipe* r, uint32_t from, uint64_t* random) {
  if (from == NOWHERE || random_below(random, 3)) return random_below(random, r->count + 1);
  uint32_t least = from > NEARBY ? from - NEARBY : 0;
  return least + random_below(random, 2 * NEARBY + 2);
}

bool edit_propose(edit* e, search_space* space, arena* a, const recipe* r, uint64_t* random) {
  static bool (*const subjects[])(const item*) = {[EDIT_MOVE] = is_free,
                                                  [EDIT_REMOVE] = is_removable,
                                                  [EDIT_WRAP] = is_free,
                                                  [EDIT_ROUNDS] = is_repeat,
                                                  [EDIT_OPTION] = has_options};
  *e = (edit){.kind = odds[random_below(random, COUNT_OF(odds))]};
  if (e->kind == EDIT_INSERT) {
    if (!space->insertable.count) return false;
    e->made = space->insertable.items[random_below(random, space->insertable.count)];
    e->made.id = ++space->last_id;
    e->before = id_at(r, pick_place(r, NOWHERE, random));
    return true;
  }
  uint32_t at = pick(r, subjects[e->kind], random);
  if (at == NOWHERE) return false;
  const item* it = &r->items[at];
  e->subject = it->id;
  switch (e->kind) {
    case EDIT_MOVE:
      e->before = id_at(r, pick_place(r, at, random));
      return e->before != e->subject;
    case EDIT_WRAP:
      e->made.id = (space->last_id += 2) - 1;
      return propose_wrap(e, r, at, random);
    case EDIT_ROUNDS:
      e->made = vary_repeat(a, r, at, random);
      return true;
    case EDIT_OPTION:
      e->option = random_below(random, it->pass->option_count);
      e->spelling = vary_option(a, it, e->option, random);
      return e->spelling != NULL;
    default:
      return true;
  }
}

bool edit_reorder(edit* e, const recipe* r, const char* first, const char* second) {
  uint32_t late = NOWHERE, early = NOWHERE;
  for (uint32_t at = 0; at < r->count; at++) {
    const char* name = r->items[at].pass ? r->items[at].pass->name : "";
    if (late == NOWHERE && !strcmp(name, first)) late = at;
    if (!strcmp(name, second)) early = at;
  }
  if (late == NOWHERE || early == NOWHERE) return false;
  bool moves_up = is_free(&r->items[late]);
  *e = (edit){.kind = EDIT_MOVE,
              .subject = id_at(r, moves_up ? late : early),
              .before = id_at(r, moves_up ? early : late + 1)};
  return moves_up || is_free(&r->items[early]);
}

static void insert_at(recipe* r, heap* h, uint32_t at, item it) {
  vec_reserve(h, r, 1);
  memmove(r->items + at + 1, r->items + at, (r->count++ - at) * sizeof it);
  r->items[at] = it;
}

static item remove_at(recipe* r, uint32_t at) {
  item it = r->items[at];
  memmove(r->items + at, r->items + at + 1, (--r->count - at) * sizeof it);
  return it;
}

static void drop_empty_repeats(recipe* r) {
  for (uint32_t at = r->count; at--;) {
    if (!is_repeat(&r->items[at]) || r->items[at + 1].kind != ITEM_END) continue;
    remove_at(r, at);
    remove_at(r, at);
  }
}

static bool set_option(const edit* e, arena* a, item* it) {
  const char* fallback = it->pass->options[e->option].default_value;
  if (is_decided(it, e->option) || (!e->spelling && !fallback)) return false;
  const char** spellings = ARENA_RAW(a, const char*, it->pass->option_count);
  memcpy(spellings, it->spellings, it->pass->option_count * sizeof *spellings);
  spellings[e->option] =
      e->spelling && fallback && !strcmp(e->spelling, fallback) ? NULL : e->spelling;
  it->spellings = spellings;
  return true;
}

static bool edit_repeat(const edit* e, recipe* r, uint32_t at) {
  uint32_t end = recipe_end_of(r, at);
  if (!are_free(r, at + 1, end)) return false;
  if (e->kind == EDIT_ROUNDS) {
    r->items[at].rounds = e->made.rounds;
    r->items[at].drivers = e->made.drivers;
  } else {
    remove_at(r, end);
    remove_at(r, at);
  }
  return true;
}

bool edit_apply(const edit* e, arena* a, recipe* r) {
  uint32_t at = index_of(r, e->subject), place = index_of(r, e->before);
  if (at == NOWHERE || place == NOWHERE) return false;
  if (e->made.id && index_of(r, e->made.id) != NOWHERE) return false;
  if (e->kind == EDIT_OPTION) return set_option(e, a, &r->items[at]);
  if (e->kind == EDIT_INSERT) {
    insert_at(r, a->heap, place, e->made);
  } else if (e->kind == EDIT_WRAP) {
    if (at >= place || !are_free(r, at, place)) return false;
    insert_at(r, a->heap, place, (item){.kind = ITEM_END, .id = e->made.id + 1});
    insert_at(r, a->heap, at, e->made);
  } else if (is_repeat(&r->items[at])) {
    return edit_repeat(e, r, at);
  } else {
    item it = remove_at(r, at);
    if (e->kind == EDIT_MOVE) insert_at(r, a->heap, place - (place > at), it);
    drop_empty_repeats(r);
  }
  return true;
}
