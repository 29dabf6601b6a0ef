// spvpass plan: what a pipeline resolves to.
#include "core/cli/commands/help.h"
#include "core/cli/commands/pipeline_flags.h"
#include "core/cli/describe/plan_text.h"

static const cli_flag flags[] = {CLI_PIPELINE_FLAGS, {0}};

static int print_plan(cli* c, const pipeline* p) {
  text out = {.heap = c->heap};
  pipeline_describe(p, &out);
  return cli_print(c, &out);
}

static int run(cli* c) {
  if (c->operands.count) {
    return cli_usage_error(c, "Unexpected '%s': plan reads no module, and -p names the pipeline.",
                           c->operands.items[0]);
  }
  return cli_with_pipeline(c, print_plan);
}

const cli_command cli_plan = {
    .name = "plan",
    .summary = "Show a pipeline's resolved order, and why.",
    .usage = "(-p PIPELINE | --passes A,B)",
    .flags = flags,
    .more_flags = cli_setting_flag,
    .run = run,
};
