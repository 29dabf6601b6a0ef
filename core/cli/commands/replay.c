// spvpass replay: a variant from its original and its record.
#include "core/cli/commands/crash.h"
#include "core/cli/commands/fuzzing.h"
#include "core/cli/fuzz/variants.h"

static const cli_flag flags[] = {
    {"output", "OUT", "The file to write. A name that ends in .spvasm gets assembly.", 'o'},
    CLI_CHECKED_FLAG,
    {0},
};

static int replay(cli* c, const pipeline* p) {
  variant_run run = {.pipeline = p,
                     .input = c->operands.items[0],
                     .output = cli_value(c, "output"),
                     .running = crash_watch(c->operands.items[0]),
                     .comparisons = &c->comparisons,
                     .checked = cli_has(c, "checked")};
  bool made =
      file_read(c->heap, run.input, &run.module, c->sink) && make_variants(&run, c->heap, c->sink);
  return made ? CLI_DONE : CLI_FAILED;
}

static int run(cli* c) {
  if (c->operands.count != 2) return cli_usage_error(c, "Name a module, and then a record.");
  if (!cli_output(c)) return cli_usage_error(c, "Name the output with -o.");
  return cli_with_record(c, replay);
}

const cli_command cli_replay = {
    .name = "replay",
    .summary = "Apply the transformations of a fuzz record.",
    .usage = "IN RECORD.yaml -o OUT",
    .flags = flags,
    .more_flags = cli_setting_flag,
    .run = run,
};
