// spvpass new-plugin: copies the installation's template, with the plugin's name filled in.
#include <errno.h>
#include <string.h>

#include "core/cli/commands/help.h"
#include "core/cli/commands/plugin_flags.h"
#include "core/cli/json/json.h"
#include "core/cli/system/shell.h"
#include "core/cli/system/temporary.h"
#include "core/host/platform/folder.h"
#include "core/host/platform/strings.h"
#include "core/host/plugin/loader.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
// It keeps editors and Bazel from taking the template's files for what they will become.
#define TEMPLATE_SUFFIX ".in"

enum { MAX_NAME = 64 };

typedef struct placeholder {
  const char *key, *value;
} placeholder;

typedef struct project {
  cli* c;
  const char *name, *installation;
  placeholder placeholders[6];  // the first is also replaced in the names of files
  plugin_set installed;
  const char* clash;  // an installed plugin that has the name, or something of that name
} project;

// It has to serve as a file's name, a YAML string, a shell word and a target of each build system.
static bool is_fit_name(const char* name) {
  size_t length = strlen(name);
  return strspn(name, LETTERS) && strspn(name, LETTERS "0123456789-_") == length &&
         length <= MAX_NAME && !os_equal_ignoring_case(name, "null");
}

static void find_clash(void* data) {
  project* p = data;
  plugin_vec plugins = plugin_set_scan(&p->installed, NULL);
  for (uint32_t i = 0; i < plugins.count; i++) {
    const plugin* other = plugins.items[i];
    if (!strcmp(other->name, p->name) || plugin_export_named(other, EXPORT_PASS, p->name))
      p->clash = other->path;
  }
}

static bool name_is_free(project* p) {
  cli* c = p->c;
  plugin_set_open(&p->installed, c->arena, NULL, p->installation, c->sink);
  bool finished = heap_guard(c->heap, find_clash, p);
  plugin_set_close(&p->installed);
  if (!finished) heap_resume_jump(c->heap);
  if (p->clash)
    diag_error(c->sink, "The name '%s' is taken by %s. Choose another.", p->name, p->clash);
  return !p->clash;
}

static const char* quoted(cli* c, void (*quote)(text* out, const char* word), const char* word) {
  text out = {.heap = c->heap};
  quote(&out, word);
  return text_string(&out);
}

static void fill_in(text* out, const char* at, const placeholder* placeholders, size_t count) {
  while (*at) {
    size_t i = 0;
    while (i < count && strncmp(at, placeholders[i].key, strlen(placeholders[i].key))) i++;
    if (i == count) {
      text_add_char(out, *at++);
    } else {
      text_add(out, placeholders[i].value);
      at += strlen(placeholders[i].key);
    }
  }
}

static bool copy_file(const project* p, const char* folder, const char* name) {
  cli* c = p->c;
  file_contents source;
  if (!file_read(c->heap, arena_format(c->arena, "%s/%s", folder, name), &source, c->sink))
    return false;
  text path = {.heap = c->heap}, contents = {.heap = c->heap};
  text_format(&path, "%s/", p->name);
  fill_in(&path, name, p->placeholders, 1);
  if (file_has_suffix(name, TEMPLATE_SUFFIX)) path.length -= strlen(TEMPLATE_SUFFIX);
  fill_in(&contents, source.bytes, p->placeholders, COUNT_OF(p->placeholders));
  return file_make_parents(text_string(&path), c->sink) &&
         file_write(text_string(&path), contents.bytes, contents.length, c->sink);
}

static bool make_folder(cli* c, const char* name) {
  int error = os_make_folder(name);
  if (!error) return true;
  diag_place place = {.file = name};
  if (error == EEXIST) {
    diag_report(c->sink, DIAG_ERROR, place, "This exists already. Move it, or use another name.");
  } else {
    diag_report(c->sink, DIAG_ERROR, place, "Cannot make the folder: %s.", strerror(error));
  }
  return false;
}

static int print_next_steps(const project* p) {
  static const char steps[] =
      "Made the plugin PLUGIN_NAME. Build it, test it, and run it inside `performance`:\n\n"
      "  @COMPILE@ -I @SHELL_PREFIX@/include PLUGIN_NAME/*.c"
      " -o PLUGIN_NAME/libPLUGIN_NAME@SUFFIX@\n"
      "  spvpass test PLUGIN_NAME\n"
      "  spvpass run -p PLUGIN_NAME/pipeline.yaml --plugin-path PLUGIN_NAME"
      " PLUGIN_NAME/tests/shift.spvasm -o out.spv\n\n"
      "PLUGIN_NAME/README.md has the same for CMake and Bazel.\n";
  text out = {.heap = p->c->heap};
  fill_in(&out, steps, p->placeholders, COUNT_OF(p->placeholders));
  return cli_print(p->c, &out);
}

static int run(cli* c) {
  if (c->operands.count != 1) return cli_usage_error(c, "Give one name for the plugin.");
  const char *name = c->operands.items[0], *prefix = cli_installation(c);
  if (!is_fit_name(name)) {
    return cli_usage_error(c,
                           "'%s' cannot name a plugin. Start with a letter, go on with letters, "
                           "digits, '-' and '_', up to %d in all, and avoid YAML's 'null'.",
                           name, MAX_NAME);
  }
  if (!prefix) prefix = "";
  const char* repository = arena_format(c->arena, "%s/share/spvpass/bazel", prefix);
  project p = {.c = c,
               .name = name,
               .installation = prefix,
               .placeholders = {{"PLUGIN_NAME", name},
                                {"@COMPILE@", shell.compile_plugin},
                                {"@SUFFIX@", OS_LIBRARY_SUFFIX},
                                {"@SHELL_PREFIX@", quoted(c, add_shell_path, prefix)},
                                {"@QUOTED_PREFIX@", quoted(c, json_string, prefix)},
                                {"@QUOTED_REPOSITORY@", quoted(c, json_string, repository)}}};
  const char* folder = arena_format(c->arena, "%s/share/spvpass/template", prefix);
  path_vec files = {0};
  if (!file_walk(c->arena, folder, &files, c->sink) || !name_is_free(&p) || !make_folder(c, name))
    return CLI_FAILED;
  for (uint32_t i = 0; i < files.count; i++) {
    if (copy_file(&p, folder, files.items[i])) continue;
    // A half-written folder would make the next attempt fail, as the folder must not exist.
    os_remove_folder(name);
    return CLI_FAILED;
  }
  return print_next_steps(&p);
}

const cli_command cli_new_plugin = {
    .name = "new-plugin",
    .summary = "Make a folder with a working pass, its pipeline, a test and build files.",
    .usage = "NAME",
    .details = "The folder, the plugin and the pass are all called NAME.",
    .run = run,
};
