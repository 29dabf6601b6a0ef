// Patience diff: the lines that occur once on each side are matched by a longest increasing
// subsequence, and matches then grow over their neighbours. Most lines of a module define an id, so
// they are unique, and the cost stays at n log n.
#include "core/cli/observe/diff.h"

#include <string.h>

#include "core/host/support/arena.h"
#include "core/host/support/hash_map.h"
#include "core/host/support/vec.h"

enum { CONTEXT = 3 };

typedef struct line {
  const char* start;
  uint32_t length, symbol;  // equal lines have one symbol
} line;

// Lines [begin, end) of each side.
typedef struct range {
  uint32_t begin[2], end[2];
} range;

typedef struct diff {
  struct arena arena;
  hash_map symbols;
  VEC(line) sides[2];
  VEC(range) changes;
} diff;

static void split(diff* d, int side, const char* at) {
  while (*at) {
    size_t length = strcspn(at, "\n");
    uint32_t* symbol = hash_map_slot_bytes(&d->symbols, at, length);
    if (!*symbol) *symbol = d->symbols.count;
    vec_push(d->arena.heap, &d->sides[side], (line){at, (uint32_t)length, *symbol});
    at += length + (at[length] == '\n');
  }
}

static bool same(const diff* d, uint32_t before, uint32_t after) {
  return d->sides[0].items[before].symbol == d->sides[1].items[after].symbol;
}

// For each line before, its line after plus one if it is unique on both sides, or else 0.
static uint32_t* unique_partners(diff* d) {
  struct occurrences {
    uint32_t count[2], last;
  }* of = ARENA_NEW(&d->arena, struct occurrences, d->symbols.count + 1);
  for (int side = 0; side < 2; side++) {
    for (uint32_t i = 0; i < d->sides[side].count; i++) {
      struct occurrences* o = &of[d->sides[side].items[i].symbol];
      o->count[side]++;
      o->last = i + 1;
    }
  }
  uint32_t* partners = ARENA_NEW(&d->arena, uint32_t, d->sides[0].count);
  for (uint32_t i = 0; i < d->sides[0].count; i++) {
    const struct occurrences* o = &of[d->sides[0].items[i].symbol];
    if (o->count[0] == 1 && o->count[1] == 1) partners[i] = o->last;
  }
  return partners;
}

// The most lines whose partners are in order. Returns their number.
static uint32_t longest_run(diff* d, const uint32_t* partners, uint32_t* run) {
  uint32_t* previous = ARENA_NEW(&d->arena, uint32_t, d->sides[0].count);
  uint32_t length = 0;
  for (uint32_t i = 0; i < d->sides[0].count; i++) {
    if (!partners[i]) continue;
    uint32_t low = 0;
    for (uint32_t high = length; low < high;) {
      uint32_t middle = (low + high) / 2;
      if (partners[run[middle]] < partners[i]) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    previous[i] = low ? run[low - 1] : 0;
    run[low] = i;
    length += low == length;
  }
  for (uint32_t i = length; i > 1; i--) run[i - 2] = previous[run[i - 1]];
  return length;
}

static void add_gap(diff* d, range r) {
  while (r.begin[0] < r.end[0] && r.begin[1] < r.end[1] && same(d, r.begin[0], r.begin[1])) {
    r.begin[0]++;
    r.begin[1]++;
  }
  while (r.begin[0] < r.end[0] && r.begin[1] < r.end[1] && same(d, r.end[0] - 1, r.end[1] - 1)) {
    r.end[0]--;
    r.end[1]--;
  }
  if (r.begin[0] < r.end[0] || r.begin[1] < r.end[1]) vec_push(d->arena.heap, &d->changes, r);
}

static void find_changes(diff* d) {
  const uint32_t* partners = unique_partners(d);
  uint32_t* run = ARENA_NEW(&d->arena, uint32_t, d->sides[0].count);
  uint32_t length = longest_run(d, partners, run);
  uint32_t before = 0, after = 0;
  for (uint32_t i = 0; i < length; i++) {
    add_gap(d, (range){{before, after}, {run[i], partners[run[i]] - 1}});
    before = run[i] + 1;
    after = partners[run[i]];
  }
  add_gap(d, (range){{before, after}, {d->sides[0].count, d->sides[1].count}});
}

static void print_lines(text* out, const line* lines, uint32_t begin, uint32_t end, char mark,
                        bool colour) {
  const char* on = !colour || mark == ' ' ? "" : mark == '-' ? "\033[31m" : "\033[32m";
  for (uint32_t i = begin; i < end; i++) {
    text_format(out, "%s%c%.*s%s\n", on, mark, (int)lines[i].length, lines[i].start,
                *on ? "\033[0m" : "");
  }
}

static uint32_t at_most(uint32_t a, uint32_t b) { return a < b ? a : b; }

static void print_hunk(text* out, const diff* d, const range* first, const range* last,
                       bool colour) {
  uint32_t lead = at_most(CONTEXT, first->begin[0]);
  uint32_t trail = at_most(CONTEXT, d->sides[0].count - last->end[0]);
  text_add(out, "@@");
  for (int side = 0; side < 2; side++) {
    uint32_t begin = first->begin[side] - lead, count = last->end[side] + trail - begin;
    text_format(out, " %c%u,%u", "-+"[side], begin + (count > 0), count);
  }
  text_add(out, " @@\n");
  uint32_t at = first->begin[0] - lead;
  for (const range* r = first; r <= last; at = r++->end[0]) {
    print_lines(out, d->sides[0].items, at, r->begin[0], ' ', colour);
    print_lines(out, d->sides[0].items, r->begin[0], r->end[0], '-', colour);
    print_lines(out, d->sides[1].items, r->begin[1], r->end[1], '+', colour);
  }
  print_lines(out, d->sides[0].items, at, at + trail, ' ', colour);
}

void diff_lines(text* out, const char* before, const char* after, bool colour) {
  diff d = {.arena = {.heap = out->heap}, .symbols = {.heap = out->heap}};
  split(&d, 0, before);
  split(&d, 1, after);
  find_changes(&d);
  const range* changes = d.changes.items;
  for (uint32_t first = 0, i = 0; i < d.changes.count; i++) {
    if (i + 1 < d.changes.count && changes[i + 1].begin[0] - changes[i].end[0] <= 2 * CONTEXT)
      continue;
    print_hunk(out, &d, &changes[first], &changes[i], colour);
    first = i + 1;
  }
  vec_free(out->heap, &d.sides[0]);
  vec_free(out->heap, &d.sides[1]);
  vec_free(out->heap, &d.changes);
  hash_map_free(&d.symbols);
  arena_release(&d.arena);
}
