// Lays out tables, and formats their cells.
#include "core/cli/metrics/table.h"

#include <math.h>
#include <string.h>

#include "core/host/support/printable.h"

enum { MAX_COLUMNS = 10 };

void table_add_headings(table* t, const char* headings) {
  for (size_t length; *headings; headings += length + (headings[length] == '|')) {
    length = strcspn(headings, "|");
    table_add(t, "%.*s", (int)length, headings);
  }
}

table table_with(arena* a, const char* alignment, const char* headings) {
  table t = {.arena = a, .alignment = alignment};
  table_add_headings(&t, headings);
  return t;
}

void table_print(text* out, table* t) {
  size_t count = strlen(t->alignment), widths[MAX_COLUMNS] = {0};
  for (uint32_t i = 0; i < t->cells.count; i++) {
    size_t length = strlen(t->cells.items[i]);
    if (length > widths[i % count]) widths[i % count] = length;
  }
  for (uint32_t i = 0; i < t->cells.count; i++) {
    bool is_last = i % count == count - 1, is_left = t->alignment[i % count] == 'l';
    int width = is_last && is_left ? 0 : (int)widths[i % count];
    text_format(out, "  %*s%s", is_left ? -width : width, t->cells.items[i], is_last ? "\n" : "");
  }
  vec_free(t->arena->heap, &t->cells);
}

const char* printable(arena* a, const char* string) {
  size_t size = PRINTABLE_GROWTH * strlen(string) + 1;
  return printable_copy(ARENA_RAW(a, char, size), size, string);
}

const char* duration(arena* a, double seconds) {
  return seconds < 1 ? arena_format(a, "%.3f ms", seconds * 1e3)
                     : arena_format(a, "%.3f s", seconds);
}

const char* quantity(arena* a, const metric* m, double value) {
  if (!isfinite(value)) return "n/a";
  if (m->is_seconds) return duration(a, value);
  bool is_whole = fabs(value) < 1e15 && (value == floor(value) || fabs(value) >= 1e6);
  return arena_format(a, is_whole ? "%.0f" : "%.6g", value);
}

const char* percentage(arena* a, double percent) {
  if (!isfinite(percent)) return "n/a";
  return percent == 0 ? "0%" : arena_format(a, "%+.2f%%", percent);
}

const char* modules_counted(arena* a, uint32_t count) {
  return arena_format(a, "%u module%s", count, count == 1 ? "" : "s");
}
