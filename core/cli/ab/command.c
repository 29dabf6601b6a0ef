// Metrics from outside tools: a shell command gets each output as a file, and prints numbers.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/cli/system/process.h"
#include "core/cli/system/shell.h"
#include "core/host/platform/file.h"
#include "core/host/platform/strings.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

enum { SHOWN_LINES = 5 };

static const char* add_metric(experiment* x, arena* a, const char* name, size_t length,
                              const char* line) {
  bool is_higher = *name == '+';
  name = arena_string(a, name + is_higher, length - is_higher);
  if (!*name || strchr(name, '+')) return "has a metric without a name";
  for (uint32_t i = 0; i < x->metrics.count; i++) {
    if (!strcmp(x->metrics.items[i].name, name))
      return arena_format(a, "names '%s', which is a metric already", name);
  }
  vec_push(a->heap, &x->metrics,
           (metric){.name = name,
                    .summary = line,
                    .higher_is_better = is_higher,
                    .which = BUILT_IN_METRIC_COUNT});
  vec_last(&x->commands).count++;
  return NULL;
}

const char* ab_add_command(experiment* x, arena* a, const char* specification) {
  size_t length = strspn(specification, NAME_LETTERS "+,");
  bool is_named = specification[length] == '=';
  const char* line = is_named ? specification + length + 1 : specification;
  if (!line[strspn(line, " \t")]) return "has no command";
  vec_push(a->heap, &x->commands, (metric_command){line, x->metrics.count, 0});
  const char* name = is_named ? specification : "command=";
  for (;; name += length + 1) {
    length = strcspn(name, ",=");
    const char* problem = add_metric(x, a, name, length, line);
    if (problem || name[length] == '=') return problem;
  }
}

// Reading the output

static bool is_in_name(char c) { return c && strchr(NAME_LETTERS, c); }

// Returns the text after the number. Returns NULL if there is no number, or if it is only the start
// of a longer word such as `1.2.3`.
static const char* read_number(const char* at, double* value) {
  const char* digit = at + strspn(at, "+-.");
  if (!isdigit((unsigned char)*digit)) return NULL;
  char* end = NULL;
  *value = strtod(at, &end);
  bool goes_on = *end == '.' && isdigit((unsigned char)end[1]);
  return end != at && !goes_on && isfinite(*value) ? end : NULL;
}

// Finds a value that is printed as `name 3`, `name: 3`, `name=3` or `"name": 3`.
static bool find_named(const char* output, const char* name, double* value) {
  for (const char* at = output; (at = os_find_ignoring_case(at, name)); at++) {
    const char* after = at + strlen(name);
    if ((at > output && is_in_name(at[-1])) || is_in_name(*after)) continue;
    const char* end = read_number(after + strspn(after, "\": =\t"), value);
    // The comma of `1,234` may group digits or be a decimal point.
    if (end && !(*end == ',' && isdigit((unsigned char)end[1]))) return true;
  }
  return false;
}

// Reads the number at `index` among those that start a word on the last line. That line must have
// exactly `count` such numbers.
static bool find_on_last_line(const char* output, uint32_t index, uint32_t count, double* value) {
  const char* at = output + strlen(output);
  while (at > output && isspace((unsigned char)at[-1])) at--;
  while (at > output && at[-1] != '\n') at--;
  static const char separators[] = " \t\r\n,;:=";
  uint32_t found = 0;
  for (; *(at += strspn(at, separators)); at += strcspn(at, separators)) {
    double number = 0;
    if (read_number(at, &number) && found++ == index) *value = number;
  }
  return found == count;
}

// Running

// spvpass chooses the file's name, so the path needs quotes only if its folder does. Leaving them
// out otherwise lets {} work inside the user's own quotes too.
static void add_path(text* out, const char* path) {
  if (path[strspn(path, NAME_LETTERS "/")]) {
    add_shell_word(out, path);
  } else {
    text_add(out, path);
  }
}

static const char* fill_in(text* out, const char* line, const char* path) {
  if (!strstr(line, "{}")) {
    text_format(out, "%s ", line);
    add_path(out, path);
    return text_string(out);
  }
  for (const char* hole; (hole = strstr(line, "{}")); line = hole + 2) {
    text_append(out, line, (size_t)(hole - line));
    add_path(out, path);
  }
  text_add(out, line);
  return text_string(out);
}

static const char* excerpt(arena* a, const char* lines) {
  const char* shown = "";
  for (int i = 0; *lines && i < SHOWN_LINES; i++) {
    size_t length = strcspn(lines, "\n");
    shown = arena_format(a, "%s\n  %.*s", shown, length < 200 ? (int)length : 200, lines);
    lines += length + (lines[length] != '\0');
  }
  return shown;
}

typedef struct harness {
  const experiment* x;
  batch_task* task;
  struct arena arena;
  const char *module_path, *output_path;
  process_result* result;
} harness;

// `values` has one for each of the command's metrics, `stride` apart.
static void read_values(harness* h, const metric_command* command, const char* output,
                        double* values, uint32_t stride, diag_sink* sink) {
  const metric* metrics = &h->x->metrics.items[command->first];
  bool has_names = false;
  for (uint32_t i = 0; i < command->count; i++)
    has_names |= find_named(output, metrics[i].name, values);
  for (uint32_t i = 0; i < command->count; i++, values += stride) {
    if (has_names ? find_named(output, metrics[i].name, values)
                  : find_on_last_line(output, i, command->count, values))
      continue;
    bool used_stderr = !*output && *h->result->output;
    diag_error(
        sink, "The command printed no number for the metric '%s', or not one alone. %s%s",
        metrics[i].name,
        used_stderr ? "Add 2>&1 to read its standard error." : "Have it print `NAME: NUMBER`.",
        excerpt(&h->arena, used_stderr ? h->result->output : output));
    return;
  }
}

static void run_command(harness* h, const metric_command* command, trial* t, double* values) {
  const experiment* x = h->x;
  heap* memory = h->task->heap;
  diag_sink sink = trial_sink(t);
  if (!file_write(h->module_path, t->output.items, t->output.count * sizeof(uint32_t), &sink))
    return;
  text line = {.heap = memory};
  process_launch launch = {.shell_line = fill_in(&line, command->line, h->module_path),
                           .output_path = h->output_path,
                           .variable = "SPVPASS_MODULE",
                           .value = x->corpus.paths.items[h->task->index]};
  process_run(h->result, &launch, x->command_timeout);
  text_free(&line);
  file_contents output;
  if (!process_succeeded(h->result)) {
    diag_error(
        &sink, "The command for the metric '%s' %s.%s%s", x->metrics.items[command->first].name,
        process_describe(&h->arena, h->result),
        h->result->end == PROCESS_TIMED_OUT ? " If it needs longer, raise --metric-timeout." : "",
        excerpt(&h->arena, h->result->output));
  } else if (file_read(memory, h->output_path, &output, &sink)) {
    read_values(h, command, output.bytes, values, x->command_repeats, &sink);
    heap_free(memory, output.bytes);
  }
}

static int compare_values(const void* left, const void* right) {
  double a = *(const double*)left, b = *(const double*)right;
  return (a > b) - (a < b);
}

static sample median_of(double* values, uint32_t count) {
  qsort(values, count, sizeof *values, compare_values);
  return (sample){values[(count - 1) / 2] / 2 + values[count / 2] / 2, values[0],
                  values[count - 1]};
}

static void repeat_command(harness* h, const metric_command* command, trial* trials, shuffler* s) {
  const experiment* x = h->x;
  size_t repeats = x->command_repeats, per_variant = command->count * repeats;
  double* values = ARENA_NEW(&h->arena, double, x->variants.count* per_variant);
  for (uint32_t round = 0; round < repeats; round++) {
    uint32_t order[AB_MAX_VARIANTS];
    ab_shuffle(order, x->variants.count, s);
    for (uint32_t i = 0; i < x->variants.count; i++)
      run_command(h, command, &trials[order[i]], values + order[i] * per_variant + round);
    if (!trials_succeeded(x, trials)) return;
  }
  for (uint32_t v = 0; v < x->variants.count; v++) {
    for (uint32_t i = 0; i < command->count; i++)
      trials[v].samples[command->first + i] =
          median_of(values + v * per_variant + i * repeats, x->command_repeats);
  }
}

void ab_run_commands(const experiment* x, batch_task* task, trial* trials, shuffler* s) {
  if (!x->commands.count) return;
  harness h = {.x = x, .task = task, .arena.heap = task->heap};
  h.module_path = arena_format(&h.arena, "%s/%u.spv", task->scratch, task->index);
  h.output_path = arena_format(&h.arena, "%s/%u.txt", task->scratch, task->index);
  h.result = ARENA_RAW(&h.arena, process_result, 1);
  for (uint32_t i = 0; i < x->commands.count && trials_succeeded(x, trials); i++)
    repeat_command(&h, &x->commands.items[i], trials, s);
  os_remove_file(h.module_path);
  os_remove_file(h.output_path);
}
