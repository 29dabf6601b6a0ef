// Prints diagnostics to standard error, in the form that editors and build tools parse.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/cli/commands/cli.h"
#include "core/host/platform/file.h"
#include "core/host/platform/process/fault.h"
#include "core/host/platform/process/program.h"
#include "core/host/support/printable.h"

static const struct {
  const char *label, *colour;
} severities[] = {
    [DIAG_ERROR] = {"error", "\033[1;31m"},
    [DIAG_WARNING] = {"warning", "\033[1;35m"},
    [DIAG_NOTE] = {"note", "\033[1;36m"},
};

bool cli_wants_colour(os_stream stream) {
  return !program_variable("NO_COLOR") && os_is_terminal(stream);
}

static void print(void* user, const diagnostic* d) {
  (void)user;
  char position[32] = "";
  if (d->place.line && d->place.column) {
    snprintf(position, sizeof position, ":%u:%u", d->place.line, d->place.column);
  } else if (d->place.line) {
    snprintf(position, sizeof position, ":%u", d->place.line);
  }
  char name[2 * OS_PATH_MAX];
  const char* file = d->place.file ? printable_copy(name, sizeof name, d->place.file) : "spvpass";
  bool colour = cli_wants_colour(OS_STDERR);
  char label[32];
  snprintf(label, sizeof label, ": %s%s:%s ", colour ? severities[d->severity].colour : "",
           severities[d->severity].label, colour ? "\033[0m" : "");
  const char* parts[] = {strcmp(file, "-") ? file : "<stdin>", position, label, d->message, "\n"};
  fault_print(parts, COUNT_OF(parts));
}

diag_sink cli_sink(void) { return (diag_sink){.report = print}; }

void cli_show(const char* bytes, size_t size) { os_write_all(OS_STDERR, bytes, size); }

progress_bar cli_progress_bar(void) {
  return (progress_bar){.show = os_is_terminal(OS_STDERR) ? cli_show : NULL};
}
