// Refuses a command line whose outputs would replace its inputs, or each other.
#include <string.h>
#include <sys/stat.h>

#include "core/cli/cli.h"
#include "core/lab/files/mirror.h"

static bool is_module_output(const cli_argument* argument) {
  return cli_is(argument, "o") || cli_is(argument, "output");
}

static bool is_output(const cli_argument* argument) {
  static const char* const reports[] = {"stats", "html", "json", "csv", "record", "depfile"};
  for (size_t i = 0; i < COUNT_OF(reports); i++) {
    if (cli_is(argument, reports[i])) return true;
  }
  return is_module_output(argument);
}

static bool are_one_file(const struct stat* a, const struct stat* b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool stat_folder_of(cli* c, const char* path, struct stat* status) {
  return !stat(arena_format(c->arena, "%.*s.", (int)(basename(path) - path), path), status);
}

// Folders and devices can be shared. A file that does not exist yet is told by its folder and name.
static bool name_one_file(cli* c, const char* output, const char* other) {
  if (!*output || !strcmp(output, "-") || !strcmp(other, "-")) return false;
  struct stat a, b;
  if (!stat(output, &a)) return S_ISREG(a.st_mode) && !stat(other, &b) && are_one_file(&a, &b);
  return !strcmp(basename(output), basename(other)) && stat_folder_of(c, output, &a) &&
         stat_folder_of(c, other, &b) && are_one_file(&a, &b);
}

static bool must_differ(const cli* c, const cli_argument* output, const cli_argument* other) {
  if (!other->name) return !(c->command->works_in_place && is_module_output(output));
  if (cli_is(other, "pipeline") || cli_is(other, "plugin"))
    return strpbrk(other->value, "/.") != NULL;
  // With --count, variants and their records may share a folder that does not exist yet.
  return is_output(other) && strcmp(other->name, output->name) && !cli_has(c, "count");
}

static const char* spelling(cli* c, const cli_argument* argument) {
  return is_module_output(argument) ? "-o" : arena_format(c->arena, "--%s", argument->name);
}

// It could be one of a folder of inputs, which the command line does not name. The -o of a command
// that takes a corpus is no module either.
static bool replaces_module(const cli* c, const cli_argument* output) {
  struct stat status;
  if (is_module_output(output) && !cli_has(c, "corpus")) return false;
  return !stat(output->value, &status) && S_ISREG(status.st_mode) && file_is_module(output->value);
}

bool cli_outputs_are_safe(cli* c) {
  const cli_argument *first = c->arguments.items, *end = first ? first + c->arguments.count : NULL;
  for (const cli_argument* output = first; output != end; output++) {
    if (!is_output(output)) continue;
    for (const cli_argument* other = first; other != end; other++) {
      if (!must_differ(c, output, other) || !name_one_file(c, output->value, other->value))
        continue;
      cli_usage_error(c, "%s names '%s', which is also %s%s. Choose another file.",
                      spelling(c, output), output->value, other->name ? "given to " : "an input",
                      other->name ? spelling(c, other) : "");
      return false;
    }
    if (!replaces_module(c, output)) continue;
    cli_usage_error(c, "%s names '%s', which is also a module's file.", spelling(c, output),
                    output->value);
    return false;
  }
  return true;
}

bool cli_outputs_spare(cli* c, path_vec sources) {
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    const cli_argument* output = &c->arguments.items[i];
    // The name settles the common case without asking the system about each source.
    if (!is_output(output) || file_is_named_as_module(output->value)) continue;
    for (uint32_t j = 0; j < sources.count; j++) {
      if (!name_one_file(c, output->value, sources.items[j])) continue;
      cli_usage_error(c, "%s names '%s', which the pipeline needs. Choose another file.",
                      spelling(c, output), output->value);
      return false;
    }
  }
  return true;
}
