// Runs the command of a metric, and finds the numbers in what it prints.
#include "core/cli/metrics/command.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/cli/system/user_command.h"
#include "core/host/platform/strings.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

static const char* add_metric(metric_vec* metrics, arena* a, const char* name, size_t length,
                              const char* line) {
  bool is_higher = *name == '+';
  name = arena_string(a, name + is_higher, length - is_higher);
  if (!*name || strchr(name, '+')) return "has a metric without a name";
  if (metrics_find(metrics, name) != NO_METRIC)
    return arena_format(a, "names '%s', which is a metric already", name);
  vec_push(a->heap, metrics,
           (metric){.name = name,
                    .summary = line,
                    .origin = METRIC_FROM_COMMAND,
                    .higher_is_better = is_higher});
  return NULL;
}

const char* metric_command_read(metric_command* command, metric_vec* metrics, arena* a,
                                const char* specification) {
  size_t length = strspn(specification, NAME_LETTERS "+,");
  bool is_named = specification[length] == '=';
  command->line = is_named ? specification + length + 1 : specification;
  if (!command->line[strspn(command->line, " \t")]) return "has no command";
  command->metrics = (metric_range){metrics->count, 0};
  const char* name = is_named ? specification : "command=";
  for (;; name += length + 1) {
    length = strcspn(name, ",=");
    const char* problem = add_metric(metrics, a, name, length, command->line);
    command->metrics.count++;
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

// Returns the first metric that has no value in the output, or NULL.
static const metric* read_values(const metric_command* command, const metric* metrics,
                                 const char* output, command_readings* readings) {
  uint32_t count = command->metrics.count;
  bool has_names = false;
  for (uint32_t i = 0; i < count; i++)
    has_names |= find_named(output, metrics[i].name, &(double){0});
  for (uint32_t i = 0; i < count; i++) {
    double* value = &readings->values[(size_t)i * command->repeats + readings->runs];
    if (has_names ? !find_named(output, metrics[i].name, value)
                  : !find_on_last_line(output, i, count, value))
      return &metrics[i];
  }
  readings->runs++;
  return NULL;
}

// Running

command_readings command_readings_create(const metric_command* command, heap* h) {
  size_t count = (size_t)command->metrics.count * command->repeats;
  return (command_readings){heap_zeroed(h, count, sizeof(double)), 0};
}

static bool run_on_file(const metric_command* command, const metric* metrics, user_command* run,
                        arena* a, diag_sink* sink, command_readings* readings) {
  file_contents output;
  if (!user_command_run(run, a)) {
    diag_error(sink, "The command for the metric '%s' %s", metrics->name,
               user_command_failure(run, a, "--metric-timeout"));
    return false;
  }
  if (!file_read(a->heap, run->output_path, &output, sink)) return false;
  const metric* missing = read_values(command, metrics, output.bytes, readings);
  if (missing) {
    bool used_stderr = !*output.bytes && *run->result.output;
    diag_error(
        sink, "The command printed no number for the metric '%s', or not one alone. %s%s",
        missing->name,
        used_stderr ? "Add 2>&1 to read its standard error." : "Have it print `NAME: NUMBER`.",
        output_excerpt(a, used_stderr ? run->result.output : output.bytes));
  }
  heap_free(a->heap, output.bytes);
  return !missing;
}

bool metric_command_run(const metric_command* command, const metric* metrics,
                        const command_subject* subject, command_readings* readings) {
  const measurement* m = subject->output;
  const batch_task* task = subject->task;
  arena a = {.heap = m->heap};
  const char* path = arena_format(&a, "%s/%u.spv", task->scratch, task->index);
  user_command run = {.line = strstr(command->line, "{}")
                                  ? command->line
                                  : arena_format(&a, "%s {}", command->line),
                      .placeholders = {{"{}", path}},
                      .module_path = subject->path,
                      .output_path = arena_format(&a, "%s/%u.txt", task->scratch, task->index),
                      .timeout = command->timeout};
  bool is_read =
      file_write(path, m->words, m->word_count * sizeof *m->words, m->sink) &&
      run_on_file(command, metrics + command->metrics.first, &run, &a, m->sink, readings);
  os_remove_file(path);
  os_remove_file(run.output_path);
  arena_release(&a);
  return is_read;
}

static int compare_values(const void* left, const void* right) {
  double a = *(const double*)left, b = *(const double*)right;
  return (a > b) - (a < b);
}

sample command_median(const metric_command* command, const command_readings* readings,
                      uint32_t index) {
  uint32_t count = command->repeats;
  double* values = readings->values + (size_t)index * count;
  qsort(values, count, sizeof *values, compare_values);
  return (sample){values[(count - 1) / 2] / 2 + values[count / 2] / 2, values[0],
                  values[count - 1]};
}
