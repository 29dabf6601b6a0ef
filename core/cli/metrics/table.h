// Tables of metrics for a terminal, and the way in which their numbers are written. Everything here
// needs a heap_guard.
#ifndef CORE_CLI_METRICS_TABLE_H
#define CORE_CLI_METRICS_TABLE_H

#include "core/cli/metrics/metrics.h"
#include "core/host/support/text.h"

// Cells are added row by row, and printed in columns as wide as they need.
typedef struct table {
  struct arena* arena;
  const char* alignment;  // 'l' or 'r' for each of at most ten columns
  path_vec cells;
} table;

// In both of these, a bar separates the headings.
table table_with(arena* a, const char* alignment, const char* headings);
void table_add_headings(table* t, const char* headings);

#define table_add(t, ...) \
  vec_push((t)->arena->heap, &(t)->cells, arena_format((t)->arena, __VA_ARGS__))

// Appends the table, and frees its list of cells.
void table_print(text* out, table* t);

// A copy of a user's text that is one line, and cannot steer a terminal.
const char* printable(arena* a, const char* string);
// "1 module" or "2 modules".
const char* modules_counted(arena* a, uint32_t count);
const char* duration(arena* a, double seconds);
// These two give "n/a" for what is not a finite number.
const char* quantity(arena* a, const metric* m, double value);
const char* percentage(arena* a, double percent);

#endif
