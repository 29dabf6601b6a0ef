// `spvpass dis`: disassembles one module, with the flags of spirv-dis.
#include <string.h>

#include "core/cli/commands/cli.h"
#include "core/cli/commands/plugin_flags.h"
#include "core/host/codec/disassemble.h"
#include "core/host/codec/input.h"
#include "core/host/platform/file.h"

static const cli_flag flags[] = {
    {"o", "FILE", "Write to FILE instead of standard output.", 0},
    {"color", NULL, "Colour standard output, which is the default on a terminal.", 0},
    {"no-color", NULL, "Print without colour. The later of the two flags wins.", 0},
    {"no-indent", NULL, "Do not align opcodes in a column.", 0},
    {"no-header", NULL, "Leave out the comments that show the header.", 0},
    {"raw-id", NULL, "Show ids as numbers instead of friendly names.", 0},
    {"nested-indent", NULL, "Indent blocks by their structured nesting.", 0},
    {"reorder-blocks", NULL, "Print blocks in structured order instead of the module's.", 0},
    {"offsets", NULL, "Show each instruction's byte offset.", 0},
    {"comment", NULL, "Add section titles, and show decorations beside their targets.", 0},
    {"handle-unknown-opcodes", NULL,
     "Print an instruction that the grammar lacks as OpUnknown instead of failing.", 0},
    CLI_PLUGIN_FLAGS,
    {0},
};

static bool wants_color(const cli* c, const char* path) {
  if (strcmp(path, "-")) return false;
  for (uint32_t i = c->arguments.count; i-- > 0;) {
    const char* name = c->arguments.items[i].name;
    if (name && !strcmp(name, "color")) return true;
    if (name && !strcmp(name, "no-color")) return false;
  }
  return cli_wants_colour(OS_STDOUT);
}

// A file or a pipe gets strings exactly as they are, so that the text assembles again.
static bool may_be_terminal(const char* path) {
  os_status status;
  return !(strcmp(path, "-") ? os_read_status(path, &status)
                             : os_read_stream_status(OS_STDOUT, &status)) &&
         status.kind == OS_FILE_DEVICE;
}

static int run(cli* c) {
  file_contents bytes;
  if (!cli_read_sole_input(c, &bytes)) return CLI_FAILED;
  input_options reading = {.assembly.preserve_numeric_ids = true,
                           .keep_unknown = cli_has(c, "handle-unknown-opcodes")};
  input module;
  if (!cli_grammar(c, &reading.assembly.grammar) ||
      !input_load(&module, c->heap, bytes.bytes, bytes.size, &reading, c->sink))
    return CLI_FAILED;
  const char* path = cli_has(c, "o") ? cli_value(c, "o") : "-";
  disassemble_options options = {
      .color = wants_color(c, path),
      .no_indent = cli_has(c, "no-indent"),
      .no_header = cli_has(c, "no-header"),
      .raw_id = cli_has(c, "raw-id"),
      .nested_indent = cli_has(c, "nested-indent"),
      .reorder_blocks = cli_has(c, "reorder-blocks"),
      .offsets = cli_has(c, "offsets"),
      .comment = cli_has(c, "comment"),
      .printable = may_be_terminal(path),
  };
  text out = {.heap = c->heap};
  disassemble(&out, &module.binary, &options);
  return file_write(path, out.bytes, out.length, c->sink) ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_dis = {
    .name = "dis",
    .summary = "Disassemble a module, as spirv-dis does.",
    .usage = "[FLAGS] [FILE]",
    .details =
        "FILE is binary, hex text or assembly. Without it, or with -, it reads standard input.",
    .flags = flags,
    .compatible = true,
    .run = run,
};
