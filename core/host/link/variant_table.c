// Reads the tables of function variants. After a heading, each row has the name of a module and
// then the operands of one test of the device.
#include <string.h>

#include "core/host/link/link.h"
#include "core/host/support/arena.h"
#include "core/host/support/text.h"

enum { MOST_COLUMNS = 5 };

typedef struct table_format {
  const char* heading;
  uint32_t columns;
  SpvOp opcode;
  bool ends_with_list;  // of any number of values, with slashes between them
} table_format;

static const table_format formats[] = {
    [LINK_TARGETS] = {"module,target,features", 3, SpvOpSpecConstantTargetINTEL, true},
    [LINK_ARCHITECTURES] = {"module,category,family,op,architecture", 5,
                            SpvOpSpecConstantArchitectureINTEL, false},
};

typedef struct table {
  struct arena* arena;
  diag_sink* sink;
  const table_format* format;
  link_input* inputs;
  uint32_t input_count;
  diag_place place;
  const char* fields[MOST_COLUMNS];
  uint32_t field_count;
} table;

// Reads up to a comma or the end of the line. Spaces around the field go, as do its quotes.
static const char* read_field(arena* a, const char** at) {
  text field = {.heap = a->heap};
  size_t length = 0;
  bool is_quoted = false;
  for (*at += strspn(*at, " \t"); **at && (is_quoted || !strchr(",\r\n", **at)); ++*at) {
    if (**at == '"' && !(is_quoted && (*at)[1] == '"')) {
      is_quoted = !is_quoted;
      continue;
    }
    *at += **at == '"';
    text_add_char(&field, **at);
    if (is_quoted || !strchr(" \t", **at)) length = field.length;
  }
  const char* result = arena_string(a, text_string(&field), length);
  text_free(&field);
  return result;
}

static void read_row(table* t, const char** at) {
  for (t->field_count = 0;; ++*at) {
    const char* field = read_field(t->arena, at);
    if (t->field_count < MOST_COLUMNS) t->fields[t->field_count] = field;
    t->field_count++;
    if (**at != ',') break;
  }
  *at += **at == '\r';
  *at += **at == '\n';
  t->place.line++;
}

static bool is_heading(const table* t) {
  if (t->field_count != t->format->columns) return false;
  const char* row = t->fields[0];
  for (uint32_t i = 1; i < t->field_count; i++)
    row = arena_format(t->arena, "%s,%s", row, t->fields[i]);
  return !strcmp(row, t->format->heading);
}

static bool read_numbers(table* t, const char* field, bool is_list, word_vec* numbers) {
  if (is_list && !*field) return true;
  for (const char* at = field;; at++) {
    const char* start = at;
    uint64_t number = 0;
    for (; *at >= '0' && *at <= '9' && number <= UINT32_MAX; at++) number = 10 * number + *at - '0';
    if (at == start || number > UINT32_MAX || (*at && !(is_list && *at == '/'))) break;
    vec_push(t->arena->heap, numbers, (uint32_t)number);
    if (!*at) return true;
  }
  diag_report(t->sink, DIAG_ERROR, t->place, "'%s' is not %s.", field,
              is_list ? "a list of numbers such as 2/7" : "a decimal number of 32 bits");
  return false;
}

static void add_condition(heap* h, link_input* input, link_condition condition) {
  link_condition* all =
      heap_resize(h, (void*)input->conditions, (input->condition_count + 1) * sizeof *all);
  all[input->condition_count++] = condition;
  input->conditions = all;
}

static bool add_row(table* t) {
  if (t->field_count != t->format->columns) {
    diag_report(t->sink, DIAG_ERROR, t->place, "This row has %u fields, and needs these: %s.",
                t->field_count, t->format->heading);
    return false;
  }
  word_vec numbers = {0};
  for (uint32_t i = 1; i < t->field_count; i++) {
    bool is_list = t->format->ends_with_list && i + 1 == t->field_count;
    if (!read_numbers(t, t->fields[i], is_list, &numbers)) return false;
  }
  for (uint32_t i = 0; i < t->input_count; i++) {
    if (strcmp(t->inputs[i].name, t->fields[0])) continue;
    add_condition(t->arena->heap, &t->inputs[i],
                  (link_condition){t->format->opcode, spvp_span_of(numbers.items, numbers.count)});
    return true;
  }
  diag_report(t->sink, DIAG_ERROR, t->place,
              "'%s' is not among the inputs. Spell it as the input is named.", t->fields[0]);
  return false;
}

bool link_read_table(arena* a, link_table given, link_input* inputs, uint32_t count,
                     diag_sink* sink) {
  table t = {a, sink, &formats[given.kind], inputs, count, .place.file = given.name};
  bool has_heading = false;
  for (const char* at = given.csv; *at;) {
    read_row(&t, &at);
    if (t.field_count == 1 && !*t.fields[0]) continue;
    if (has_heading && !add_row(&t)) return false;
    if (!has_heading && !is_heading(&t)) break;
    has_heading = true;
  }
  if (!has_heading)
    diag_report(sink, DIAG_ERROR, t.place, "The first row must be %s.", t.format->heading);
  return has_heading;
}
