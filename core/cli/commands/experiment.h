// Turns a command line into an experiment, for `ab` and for `tune --per-module`.
#ifndef CORE_CLI_COMMANDS_EXPERIMENT_H
#define CORE_CLI_COMMANDS_EXPERIMENT_H

#include "core/cli/ab/ab.h"
#include "core/cli/commands/metric_flags.h"

enum { CLI_DEFAULT_WORST = 3 };

// Loads a variant for each operand, reads --jobs and --timeout, and calls `use` under a heap_guard.
// Returns a CLI_ status.
int cli_with_experiment(cli* c, int (*use)(cli* c, experiment* x));

// A choice with the experiment's pipelines and timeout.
metric_choice cli_metric_choice(cli* c, const experiment* x);

// These two return a CLI_ status. The first checks that the files of --json, --csv and --html can
// be written. The second also finds the corpus's modules in the variants' folders.
int cli_prepare_reports(cli* c, experiment* x);
int cli_experiment_files(cli* c, experiment* x);

// Whether one of those files is standard output, where it takes the place of the tables.
bool cli_prints_a_report(const cli* c);
// False after reporting why.
bool cli_write_reports(cli* c, const experiment* x);

// Runs the experiment and writes its reports, with diffs of the `worst` losses. False after
// reporting a failure, which may leave results.
bool cli_run_experiment(cli* c, experiment* x, uint32_t worst);

#endif
