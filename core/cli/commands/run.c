// spvpass run: a pipeline on files or folders.
#include "core/cli/commands/running.h"

static const cli_flag flags[] = {
    CLI_PIPELINE_FLAGS,
    CLI_RUNNING_FLAGS,
    {"variants", "FILE",
     "Write a module for each set of constants in this YAML file, and an index of equal ones.", 0},
    {"stages", NULL,
     "Optimise the inputs together, as the stages of one graphics pipeline. The outputs then fit "
     "only each other.",
     0},
    {"depfile", "FILE", "Write what the outputs depend on, for Make or Ninja.", 0},
    {"depfile-target", "NAME",
     "Write the depfile's rule for NAME instead of the outputs. Repeatable.", 0},
    {"extra-outputs", "NAME,...",
     "Fail if the pipeline has an extra output that is not listed, which a sandbox would lose.", 0},
    {0},
};

static int run(cli* c) {
  if (!c->operands.count)
    return cli_usage_error(c, "Name a file or folder to read, or - for standard input.");
  if (!cli_output(c))
    return cli_usage_error(c, "Name the output with -o, or use -o - for standard output.");
  if (cli_has(c, "stages")) return cli_with_pipeline(c, cli_run_stages);
  return cli_with_pipeline(c, cli_has(c, "variants") ? cli_run_variants : cli_run_operands);
}

const cli_command cli_run = {
    .name = "run",
    .summary = "Run a pipeline on modules.",
    .usage = "(-p PIPELINE | --passes A,B) IN... -o OUT",
    .details =
        "IN is a binary, hex text, assembly, a folder or - for standard input.\n"
        "For several inputs or a folder, OUT is a folder that mirrors them.\n"
        "@FILE stands for the arguments in that file.\n"
        "With --variants, IN is one module, and the folder OUT gets NAME.spv and index.json.\n"
        "With --stages, each IN is one stage, in any order, and OUT is a folder.",
    .flags = flags,
    .unknown_flag_advice =
        "The flags of spirv-opt, such as -O and --strip-debug, go after `spvpass opt`.",
    .more_flags = cli_setting_flag,
    .works_in_place = true,
    .run = run,
};
