// Splits two listings into lines, lines those up, and prints what is left over.
#include "core/cli/observe/diff.h"

#include <string.h>

#include "core/cli/observe/align.h"
#include "core/host/support/hash_map.h"
#include "core/host/support/vec.h"

enum { CONTEXT = 3, WIDEST_COLUMN = 72 };

typedef struct line {
  const char* start;
  uint32_t length;
} line;

// Lines [begin, end) of each side.
typedef struct range {
  uint32_t begin[2], end[2];
} range;

typedef struct diff {
  struct arena arena;
  hash_map numbers;  // from the text of a line to its symbol
  VEC(line) sides[2];
  VEC(uint64_t) symbols[2];
  VEC(range) changes;
} diff;

static void split(diff* d, int side, const char* at) {
  while (*at) {
    size_t length = strcspn(at, "\n");
    uint32_t* symbol = hash_map_slot_bytes(&d->numbers, at, length);
    if (!*symbol) *symbol = d->numbers.count;
    vec_push(d->arena.heap, &d->symbols[side], *symbol);
    vec_push(d->arena.heap, &d->sides[side], (line){at, (uint32_t)length});
    at += length + (at[length] == '\n');
  }
}

static void find_changes(diff* d) {
  alignment a = {&d->arena, {d->sides[0].count, d->sides[1].count}, NULL};
  symbol_lists symbols = {{d->symbols[0].items, d->symbols[1].items}};
  align(&a, symbols, symbols);
  for (uint32_t at = 0, before = 0, after = 0; at <= a.count[0]; at++) {
    // The ends of the listings count as one more match.
    uint32_t partner = at < a.count[0] ? a.partners[at] : a.count[1] + 1;
    if (!partner) continue;
    if (before < at || after < partner - 1)
      vec_push(d->arena.heap, &d->changes, (range){{before, after}, {at, partner - 1}});
    before = at + 1;
    after = partner;
  }
}

// Printing

typedef struct printer {
  text* out;
  bool colour, in_columns;
  uint32_t width;  // of the first column
} printer;

static uint32_t at_most(uint32_t a, uint32_t b) { return a < b ? a : b; }

static void print_line(const printer* p, const char* mark, const line* l, int side,
                       bool is_change) {
  const char* on = !p->colour || !is_change ? "" : side ? "\033[32m" : "\033[31m";
  text_format(p->out, "%s%s%.*s%s", on, mark, (int)l->length, l->start, *on ? "\033[0m" : "");
}

static void print_unified(const printer* p, const diff* d, range r, bool is_change) {
  for (int side = 0; side <= is_change; side++) {
    for (uint32_t i = r.begin[side]; i < r.end[side]; i++) {
      print_line(p, !is_change ? " " : side ? "+" : "-", &d->sides[side].items[i], side, is_change);
      text_add_char(p->out, '\n');
    }
  }
}

static void print_in_columns(const printer* p, const diff* d, range r, bool is_change) {
  for (uint32_t i = r.begin[0], j = r.begin[1]; i < r.end[0] || j < r.end[1]; i++, j++) {
    const line* left = i < r.end[0] ? &d->sides[0].items[i] : NULL;
    const line* right = j < r.end[1] ? &d->sides[1].items[j] : NULL;
    if (left) print_line(p, "", left, 0, is_change);
    int padding = (int)(p->width - at_most(p->width, left ? left->length : 0));
    text_format(p->out, "%*s %c", padding, "", !is_change ? ' ' : !left ? '>' : right ? '|' : '<');
    if (right) print_line(p, " ", right, 1, is_change);
    text_add_char(p->out, '\n');
  }
}

static void print_hunk(printer p, const diff* d, const range* first, const range* last) {
  uint32_t lead = at_most(CONTEXT, first->begin[0]);
  uint32_t trail = at_most(CONTEXT, d->sides[0].count - last->end[0]);
  range whole = {{first->begin[0] - lead, first->begin[1] - lead},
                 {last->end[0] + trail, last->end[1] + trail}};
  text_add(p.out, "@@");
  for (int side = 0; side < 2; side++) {
    uint32_t count = whole.end[side] - whole.begin[side];
    text_format(p.out, " %c%u,%u", "-+"[side], whole.begin[side] + (count > 0), count);
  }
  text_add(p.out, " @@\n");
  for (uint32_t i = whole.begin[0]; i < whole.end[0]; i++) {
    uint32_t length = at_most(WIDEST_COLUMN, d->sides[0].items[i].length);
    if (length > p.width) p.width = length;
  }
  void (*print)(const printer*, const diff*, range, bool) =
      p.in_columns ? print_in_columns : print_unified;
  range rest = whole;
  for (const range* r = first; r <= last; r++) {
    print(&p, d, (range){{rest.begin[0], rest.begin[1]}, {r->begin[0], r->begin[1]}}, false);
    print(&p, d, *r, true);
    memcpy(rest.begin, r->end, sizeof rest.begin);
  }
  print(&p, d, rest, false);
}

static void compare(printer p, const char* before, const char* after) {
  text* out = p.out;
  diff d = {.arena = {.heap = out->heap}, .numbers = {.heap = out->heap}};
  split(&d, 0, before);
  split(&d, 1, after);
  find_changes(&d);
  const range* changes = d.changes.items;
  for (uint32_t first = 0, i = 0; i < d.changes.count; i++) {
    if (i + 1 < d.changes.count && changes[i + 1].begin[0] - changes[i].end[0] <= 2 * CONTEXT)
      continue;
    print_hunk(p, &d, &changes[first], &changes[i]);
    first = i + 1;
  }
  for (int side = 0; side < 2; side++) {
    vec_free(out->heap, &d.sides[side]);
    vec_free(out->heap, &d.symbols[side]);
  }
  vec_free(out->heap, &d.changes);
  hash_map_free(&d.numbers);
  arena_release(&d.arena);
}

void diff_lines(text* out, const char* before, const char* after, bool colour) {
  compare((printer){.out = out, .colour = colour}, before, after);
}

void diff_columns(text* out, const char* before, const char* after, bool colour) {
  compare((printer){.out = out, .colour = colour, .in_columns = true}, before, after);
}
