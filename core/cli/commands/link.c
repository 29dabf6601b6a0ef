// `spvpass link`: links modules into one, with the flags of spirv-link.
#include "core/host/link/link.h"
#include "core/cli/commands/plugin_flags.h"
#include "core/host/support/encoding.h"

enum { TABLE_SIZE_LIMIT = 1 << 16 };

static const cli_flag flags[] = {
    {"o", "FILE", "Write to FILE instead of out.spv; - is standard output.", 0},
    {"create-library", NULL, "Keep the exports, so that the result can be linked again.", 0},
    {"allow-partial-linkage", NULL, "Keep an import that no input defines, instead of failing.", 0},
    {"allow-pointer-mismatch", NULL,
     "Cast a pointer argument where an import and its definition disagree on its type.", 0},
    {"use-highest-version", NULL, "Accept inputs of different SPIR-V versions, and use the newest.",
     0},
    {"target-env", "ENV", "Refuse an input whose SPIR-V version is too new for this environment.",
     0},
    {"verify-ids", NULL, "Check that the result's ids are unique. Every result is checked so.", 0},
    {"fnvar-targets", "CSV", "Link as function variants, for the targets in this table.", 0},
    {"fnvar-architectures", "CSV",
     "Link as function variants, for the architectures in this table.", 0},
    {"fnvar-capabilities", NULL, "Use each variant only where its capabilities are supported.", 0},
    CLI_PLUGIN_FLAGS,
    {0},
};

static bool read_tables(cli* c, const char* flag, link_table table, link_input* inputs) {
  path_vec paths = cli_values(c, flag);
  if (!cli_outputs_spare_modules(c, paths)) return false;
  for (uint32_t i = 0; i < paths.count; i++) {
    file_contents contents;
    table.name = paths.items[i];
    if (!file_read_text(c->heap, table.name, TABLE_SIZE_LIMIT, &contents, c->sink)) return false;
    table.csv = contents.bytes;
    if (!link_read_table(c->arena, table, inputs, c->operands.count, c->sink)) return false;
  }
  return true;
}

static bool read_inputs(cli* c, link_input* inputs) {
  bool are_read = true;
  for (uint32_t i = 0; i < c->operands.count; i++) {
    file_contents contents = {0};
    are_read &= file_read(c->heap, c->operands.items[i], &contents, c->sink);
    inputs[i] =
        (link_input){.name = c->operands.items[i], .bytes = contents.bytes, .size = contents.size};
  }
  return are_read && read_tables(c, "fnvar-targets", (link_table){.kind = LINK_TARGETS}, inputs) &&
         read_tables(c, "fnvar-architectures", (link_table){.kind = LINK_ARCHITECTURES}, inputs);
}

static int run(cli* c) {
  link_options options = {
      .create_library = cli_has(c, "create-library"),
      .allow_partial_linkage = cli_has(c, "allow-partial-linkage"),
      .allow_pointer_mismatch = cli_has(c, "allow-pointer-mismatch"),
      .use_highest_version = cli_has(c, "use-highest-version"),
      .make_variants = cli_has(c, "fnvar-targets") || cli_has(c, "fnvar-architectures"),
      .variants_test_capabilities = cli_has(c, "fnvar-capabilities"),
  };
  if (!c->operands.count) return cli_usage_error(c, "Name the modules to link.");
  if (options.variants_test_capabilities && !options.make_variants)
    return cli_usage_error(c,
                           "--fnvar-capabilities needs --fnvar-targets or --fnvar-architectures.");
  const char* path = cli_has(c, "o") ? cli_value(c, "o") : "out.spv";
  if (!cli_may_write(c, path) || !cli_environment(c, &options.env)) return CLI_USAGE;
  link_input* inputs = ARENA_NEW(c->arena, link_input, c->operands.count);
  word_vec words = {0};
  bool is_done = cli_grammar(c, &options.grammar) && read_inputs(c, inputs) &&
                 link_modules(c->heap, inputs, c->operands.count, &options, &words, c->sink) &&
                 file_write_module(path, words.items, words.count * sizeof(uint32_t), c->sink);
  return is_done ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_link = {
    .name = "link",
    .summary = "Link modules into one, as spirv-link does.",
    .usage = "[FLAGS] FILE...",
    .details = "Each FILE is a binary or assembly, and - is standard input.",
    .flags = flags,
    .compatible = true,
    .run = run,
};
