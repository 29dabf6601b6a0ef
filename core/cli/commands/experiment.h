// Turns a command line into an experiment, for `ab` and for `tune --per-module`.
#ifndef CORE_CLI_COMMANDS_EXPERIMENT_H
#define CORE_CLI_COMMANDS_EXPERIMENT_H

#include "core/cli/ab/ab.h"
#include "core/cli/commands/metric_flags.h"

enum { CLI_DEFAULT_WORST = 3 };

// Loads a variant for each operand, reads --jobs and --timeout, and calls `use` under a heap_guard.
// Returns a CLI_ status.
int cli_with_experiment(cli* c, int (*use)(cli* c, experiment* x));

// These return a CLI_ status.

// Completes the choice, whose `limit_flag` and `without_time` are set, and takes its suite.
int cli_experiment_metrics(cli* c, experiment* x, metric_choice* choice);
// Finds the corpus's modules in the variants' folders, and checks that the reports can be written.
int cli_experiment_files(cli* c, experiment* x);

// Runs the experiment and writes its reports, with diffs of the `worst` losses. False after
// reporting a failure, which may leave results.
bool cli_run_experiment(cli* c, experiment* x, uint32_t worst);

#endif
