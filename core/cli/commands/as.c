// `spvpass as`: assembles one file, with the flags of spirv-as.
#include "core/cli/commands/cli.h"
#include "core/cli/commands/plugin_flags.h"
#include "core/host/codec/input.h"

static const cli_flag flags[] = {
    {"o", "FILE", "Write to FILE instead of out.spv; - is standard output.", 0},
    {"preserve-numeric-ids", NULL, "Keep ids such as %12 as they are; names fill the gaps.", 0},
    {"target-env", "ENV",
     "Give the module this environment's SPIR-V version. By default a leading \"; Version:\" "
     "comment decides, or else it is spv1.6.",
     0},
    CLI_PLUGIN_FLAGS,
    {0},
};

static int run(cli* c) {
  assemble_options options = {.preserve_numeric_ids = cli_has(c, "preserve-numeric-ids")};
  const char* path = cli_has(c, "o") ? cli_value(c, "o") : "out.spv";
  if (!cli_may_write(c, path)) return CLI_USAGE;
  file_contents source;
  if (!cli_environment(c, &options.environment)) return CLI_USAGE;
  if (!cli_grammar(c, &options.grammar) || !cli_read_sole_input(c, &source)) return CLI_FAILED;
  if (!source.size) {
    diag_error(c->sink, "The input is empty.");
    return CLI_FAILED;
  }
  assembly module;
  if (!input_assemble(&module, c->heap, source.bytes, source.size, &options, c->sink)) {
    return CLI_FAILED;
  }
  size_t size = module.words.count * sizeof(uint32_t);
  return file_write_module(path, module.words.items, size, c->sink) ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_as = {
    .name = "as",
    .summary = "Assemble a module, as spirv-as does.",
    .usage = "[FLAGS] [FILE]",
    .details = "Without FILE, or with -, it reads standard input.",
    .flags = flags,
    .compatible = true,
    .run = run,
};
