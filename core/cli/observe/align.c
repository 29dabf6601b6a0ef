// Two ways to line up sequences, of which the better result is taken. Myers's algorithm ("An O(ND)
// Difference Algorithm and Its Variations", 1986) finds the fewest edits, but is stopped and
// started again after a fixed number of them, and can then lose its way. Patience diff first
// matches the items that occur once on each side, which leaves short gaps for Myers's algorithm,
// but one such item that has moved far can mislead it.
#include "core/cli/observe/align.h"

#include "core/host/support/digest.h"
#include "core/host/support/hash_map.h"

enum { MOST_EDITS = 256, UNREACHED = -1 };

// Items [begin, end) of each side, none of which is matched.
typedef struct gap {
  uint32_t begin[2], end[2];
} gap;

// Moves to the next gap that has items on both sides. Start with a zeroed one.
static bool next_gap(const alignment* a, gap* g) {
  for (uint32_t at = g->end[0], other = g->end[1]; at < a->count[0];) {
    if (a->partners[at]) {
      other = a->partners[at++];
      continue;
    }
    g->begin[0] = at;
    g->begin[1] = other;
    while (at < a->count[0] && !a->partners[at]) at++;
    g->end[0] = at;
    g->end[1] = at < a->count[0] ? a->partners[at] - 1 : a->count[1];
    if (g->begin[1] < g->end[1]) return true;
  }
  return false;
}

// Patience diff

// For each item of the first side: the partner that is the only equal one in its gap, or 0.
static uint32_t* unique_partners(const alignment* a, symbol_lists symbols) {
  enum { SEVERAL = -1 };
  hash_map seen[2] = {{.heap = a->arena->heap}, {.heap = a->arena->heap}};
  uint32_t* partners = ARENA_NEW(a->arena, uint32_t, a->count[0]);
  for (gap g = {0}; next_gap(a, &g);) {
    for (int side = 0; side < 2; side++) {
      for (uint32_t i = g.begin[side]; i < g.end[side]; i++) {
        uint32_t* slot = hash_map_slot(&seen[side], digest_mix(g.end[0], symbols.of[side][i]));
        *slot = *slot ? (uint32_t)SEVERAL : i + 1;
      }
    }
    for (uint32_t i = g.begin[0]; i < g.end[0]; i++) {
      uint64_t key = digest_mix(g.end[0], symbols.of[0][i]);
      uint32_t other = hash_map_get(&seen[1], key);
      bool is_in_gap = other > g.begin[1] && other <= g.end[1];
      if (is_in_gap && hash_map_get(&seen[0], key) == i + 1 &&
          symbols.of[0][i] == symbols.of[1][other - 1])
        partners[i] = other;
    }
  }
  hash_map_free(&seen[0]);
  hash_map_free(&seen[1]);
  return partners;
}

// Matches the most unique items whose partners are in order: a longest increasing subsequence.
static void match_unique(alignment* a, symbol_lists symbols) {
  arena mark = *a->arena;
  const uint32_t* partners = unique_partners(a, symbols);
  uint32_t* previous = ARENA_RAW(a->arena, uint32_t, a->count[0]);
  uint32_t* ends = ARENA_RAW(a->arena, uint32_t, a->count[0]);  // of the best run of each length
  uint32_t length = 0;
  for (uint32_t i = 0; i < a->count[0]; i++) {
    if (!partners[i]) continue;
    uint32_t low = 0;
    for (uint32_t high = length; low < high;) {
      uint32_t middle = (low + high) / 2;
      if (partners[ends[middle]] < partners[i]) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    previous[i] = low ? ends[low - 1] : 0;
    ends[low] = i;
    length += low == length;
  }
  for (uint32_t i = length ? ends[length - 1] : 0; length--; i = previous[i])
    a->partners[i] = partners[i];
  arena_rewind(a->arena, mark);
}

// Myers's algorithm

// A path through a gap makes `edits` edits, of which `removals` skip an item of the first side, and
// the others one of the second. Between edits it passes over all the items that are equal.
typedef struct path {
  int edits, removals;
} path;

typedef struct search {
  const uint64_t* items[2];
  int count[2];
  int* furthest;  // by path: how many items of the first side it can pass, or UNREACHED
} search;

static int* furthest_of(const search* s, path p) {
  return &s->furthest[p.edits * (p.edits + 1) / 2 + p.removals];
}

// Where a path that has passed this many items of the first side stands in the second.
static int on_second_side(path p, int first) { return first + p.edits - 2 * p.removals; }

// Where the path stands just after its last edit, or UNREACHED. `before` gets the rest of it.
static int after_last_edit(const search* s, path p, path* before) {
  if (!p.edits) return 0;
  path adding = {p.edits - 1, p.removals}, removing = {p.edits - 1, p.removals - 1};
  int added = p.removals < p.edits ? *furthest_of(s, adding) : UNREACHED;
  int removed = p.removals ? *furthest_of(s, removing) : UNREACHED;
  if (added != UNREACHED && on_second_side(p, added) > s->count[1]) added = UNREACHED;
  removed = removed == UNREACHED || removed == s->count[0] ? UNREACHED : removed + 1;
  *before = removed > added ? removing : adding;
  return removed > added ? removed : added;
}

// The path that reaches the end, or else the one that gets furthest.
static path find_path(const search* s) {
  path best = {0, 0}, unused;
  int most = -1;
  for (int edits = 0; edits <= MOST_EDITS && most < s->count[0] + s->count[1]; edits++) {
    for (path p = {edits, 0}; p.removals <= edits; p.removals++) {
      int x = *furthest_of(s, p) = after_last_edit(s, p, &unused);
      if (x == UNREACHED) continue;
      int y = on_second_side(p, x);
      for (; x < s->count[0] && y < s->count[1] && s->items[0][x] == s->items[1][y]; x++) y++;
      *furthest_of(s, p) = x;
      if (x + y <= most) continue;
      most = x + y;
      best = p;
    }
  }
  return best;
}

// Matches along one path from the start of the gap, and shrinks the gap to what is left.
static void follow_path(alignment* a, symbol_lists symbols, gap* g, int* furthest) {
  search s = {{symbols.of[0] + g->begin[0], symbols.of[1] + g->begin[1]},
              {(int)(g->end[0] - g->begin[0]), (int)(g->end[1] - g->begin[1])},
              NULL};
  s.furthest = furthest;
  path whole = find_path(&s);
  for (path p = whole, before; p.edits >= 0; p = before) {
    before = (path){-1, 0};
    for (int x = after_last_edit(&s, p, &before); x < *furthest_of(&s, p); x++)
      a->partners[g->begin[0] + (uint32_t)x] = g->begin[1] + (uint32_t)on_second_side(p, x) + 1;
  }
  g->begin[0] += (uint32_t)*furthest_of(&s, whole);
  g->begin[1] += (uint32_t)on_second_side(whole, *furthest_of(&s, whole));
}

static bool has_both_sides(gap g) { return g.begin[0] < g.end[0] && g.begin[1] < g.end[1]; }

void align_gaps(alignment* a, symbol_lists symbols) {
  int* furthest =
      heap_resize(a->arena->heap, NULL, (MOST_EDITS + 1) * (MOST_EDITS + 2) / 2 * sizeof *furthest);
  for (gap whole = {0}; next_gap(a, &whole);) {
    gap g = whole;
    // With the common end out of the way, a single insertion of any length is found.
    while (has_both_sides(g) && symbols.of[0][g.end[0] - 1] == symbols.of[1][g.end[1] - 1]) {
      a->partners[g.end[0] - 1] = g.end[1];
      g.end[0]--;
      g.end[1]--;
    }
    while (has_both_sides(g)) follow_path(a, symbols, &g, furthest);
  }
  heap_free(a->arena->heap, furthest);
}

static uint32_t count_matches(const alignment* a) {
  uint32_t matches = 0;
  for (uint32_t i = 0; i < a->count[0]; i++) matches += a->partners[i] != 0;
  return matches;
}

void align(alignment* a, symbol_lists symbols, symbol_lists hints) {
  alignment plain = *a;
  a->partners = ARENA_NEW(a->arena, uint32_t, a->count[0]);
  plain.partners = ARENA_NEW(a->arena, uint32_t, a->count[0]);
  match_unique(a, hints);
  match_unique(a, symbols);
  align_gaps(a, symbols);
  align_gaps(&plain, symbols);
  if (count_matches(&plain) > count_matches(a)) *a = plain;
}
