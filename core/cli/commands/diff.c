// spvpass diff: shows how two modules differ, whatever their ids.
#include <string.h>

#include "core/cli/commands/help.h"
#include "core/cli/commands/plugin_flags.h"
#include "core/cli/observe/module_diff.h"
#include "core/host/codec/input.h"
#include "core/host/support/printable.h"

enum { EXIT_SAME, EXIT_DIFFERENT, EXIT_TROUBLE };

typedef struct operand {
  file_contents file;
  input module;
} operand;

static bool load(cli* c, const char* path, const input_options* how, operand* o) {
  if (!file_read(c->heap, path, &o->file, c->sink)) return false;
  c->sink->file = path;
  bool is_loaded = input_load(&o->module, c->heap, o->file.bytes, o->file.size, how, c->sink);
  c->sink->file = NULL;
  return is_loaded;
}

// Assembly that states no version gets that of the other module, if it assembles with that.
static void adopt_version(cli* c, input_options how, operand* o, const operand* other) {
  uint32_t version = other->module.binary.version;
  if (o->module.form != INPUT_ASSEMBLY || o->module.binary.version == version) return;
  how.assembly.environment = environment_universal(version);
  input again;
  if (input_load(&again, c->heap, o->file.bytes, o->file.size, &how, &(diag_sink){0}))
    o->module = again;
}

static void add_heading(cli* c, text* out, const char* mark, const char* path) {
  size_t size = PRINTABLE_GROWTH * strlen(path) + 1;
  text_format(out, "%s %s\n", mark, printable_copy(ARENA_RAW(c->arena, char, size), size, path));
}

static int run(cli* c) {
  const char* const* paths = c->operands.items;
  if (c->operands.count != 2) return cli_usage_error(c, "Give two modules to compare.");
  if (!strcmp(paths[0], "-") && !strcmp(paths[1], "-"))
    return cli_usage_error(c, "Only one of the modules can come from standard input.");
  input_options how = {.assembly = {.preserve_numeric_ids = true,
                                    .prefer_stated_version = true,
                                    .keep_names = true}};
  operand a, b;
  if (!cli_grammar(c, &how.assembly.grammar) || !load(c, paths[0], &how, &a) ||
      !load(c, paths[1], &how, &b))
    return EXIT_TROUBLE;
  adopt_version(c, how, &a, &b);
  adopt_version(c, how, &b, &a);
  text out = {.heap = c->heap};
  add_heading(c, &out, "---", paths[0]);
  add_heading(c, &out, "+++", paths[1]);
  diff_style style = {cli_wants_colour(OS_STDOUT), cli_has(c, "side-by-side")};
  if (!diff_modules(&out, &a.module.binary, &b.module.binary, style)) return EXIT_SAME;
  return cli_print_verbatim(c, &out) == CLI_DONE ? EXIT_DIFFERENT : EXIT_TROUBLE;
}

static const cli_flag flags[] = {
    {"side-by-side", NULL, "Show the modules in two columns, instead of as a unified diff.", 'y'},
    CLI_PLUGIN_FLAGS,
    {0},
};

const cli_command cli_diff = {
    .name = "diff",
    .summary = "Show how two modules differ, whatever their ids.",
    .usage = "[FLAGS] A B",
    .details =
        "A and B are binary, hex text or assembly. One may be - for standard input.\n"
        "Exit 0: they are the same; 1: they differ; 2: one cannot be read.",
    .flags = flags,
    .gives_verdict = true,
    .run = run,
};
