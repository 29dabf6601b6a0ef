// What the subcommands share: their description, their parsed arguments and their diagnostics.
#ifndef CORE_CLI_COMMANDS_CLI_H
#define CORE_CLI_COMMANDS_CLI_H

#include "core/cli/files/mirror.h"
#include "core/cli/observe/comparisons.h"
#include "core/cli/system/progress.h"
#include "core/host/grammar/environment.h"
#include "core/host/platform/file.h"
#include "core/host/support/diag.h"
#include "core/host/support/file.h"
#include "core/host/support/text.h"

enum { CLI_DONE, CLI_FAILED, CLI_USAGE };

// A name has no dashes: one of one letter is typed as -o, a longer one as --target-env.
typedef struct cli_flag {
  const char* name;
  const char* argument;  // how its value is written, or NULL if it takes none
  const char* summary;
  char letter;  // a short spelling of a long name, or 0
} cli_flag;

typedef struct cli_argument {
  const char* name;   // of the flag; NULL for an operand, or an undeclared flag
  const char* value;  // "" for a flag that takes none
  bool undeclared;    // `value` is a flag as it was typed
} cli_argument;

typedef struct cli {
  const struct cli_command* command;
  struct heap* heap;
  struct arena* arena;
  diag_sink* sink;              // prints to standard error
  VEC(cli_argument) arguments;  // flags and operands, in order
  path_vec operands;
  path_vec response_files;       // those that gave some of the arguments
  struct file_uses* uses;        // the files that it is known to read and write; may be NULL
  comparison_tally comparisons;  // what `verify: semantic` decided, which is reported at the end
} cli;

typedef struct cli_command {
  const char* name;
  const char* summary;
  const char* usage;                // what follows "spvpass NAME"
  const char* details;              // lines that end its help, or NULL
  const cli_flag* flags;            // ends with a zeroed one; --help and --version are implied
  const char* unknown_flag_advice;  // a line that follows the error, or NULL
  // Gives further flags by index, and false past the end. May be NULL.
  bool (*more_flags)(uint32_t index, cli_flag* flag);
  // Adds to the end of its help. May be NULL.
  void (*more_help)(cli* c, text* out);
  bool compatible;        // wrong usage exits with 1, as in SPIRV-Tools
  bool gives_verdict;     // 1 is an answer, so running out of memory exits with 2
  bool keeps_undeclared;  // it interprets unknown flags itself
  bool works_in_place;    // its output may replace an input
  // Returns a CLI_ status. It runs under a heap_guard.
  int (*run)(cli* c);
} cli_command;

// Fills `arguments` and `operands`. False if the command should not run, with its status.
bool cli_parse(cli* c, int count, char** words, int* status);

// Each of these notes files that the command uses, and compares them with all that were noted
// before. They are false after reporting that an output would replace an input or another output.
bool cli_outputs_are_safe(cli* c);                         // the files on the command line
bool cli_outputs_spare(cli* c, path_vec sources);          // those that a pipeline was made from
bool cli_outputs_spare_modules(cli* c, path_vec modules);  // inputs that were found in folders
bool cli_may_write(cli* c, const char* path);        // an output that the command names itself
bool cli_may_write_extra(cli* c, const char* path);  // an extra output of a pass
bool cli_may_mirror(cli* c, const mirror* m);        // the inputs and outputs of a run

// The command's flags by index; false past the end.
bool cli_flag_at(const cli_command* command, uint32_t index, cli_flag* flag);

bool cli_is(const cli_argument* argument, const char* name);
// The items of a list that commas or spaces separate.
path_vec cli_split(cli* c, const char* list);

// Every value given for a flag.
path_vec cli_values(cli* c, const char* name);
// The last value given for a flag, or NULL.
const char* cli_value(const cli* c, const char* name);
static inline bool cli_has(const cli* c, const char* name) { return cli_value(c, name) != NULL; }

// These leave the result alone if the flag is absent, and are false after reporting wrong usage.
bool cli_environment(cli* c, const environment** env);  // --target-env
bool cli_number(cli* c, const char* name, uint32_t min, uint32_t max, uint32_t* number);
bool cli_jobs(cli* c, uint32_t* workers);
bool cli_timeout(cli* c, uint32_t* seconds);  // 0 is no limit

// What -o names, or NULL if that is nothing.
const char* cli_output(const cli* c);

// Reads the only operand, or standard input if there is none, and makes it the sink's file.
bool cli_read_sole_input(cli* c, file_contents* contents);

// Reports wrong usage, and returns CLI_USAGE.
__attribute__((format(printf, 2, 3))) int cli_usage_error(cli* c, const char* format, ...);

// A sink that prints "file:line:column: error: message" to standard error.
diag_sink cli_sink(void);
// Writes to standard error.
void cli_show(const char* bytes, size_t size);
// A bar on standard error, if that is a terminal.
progress_bar cli_progress_bar(void);
// Whether a stream is a terminal that wants colour.
bool cli_wants_colour(os_stream stream);

#endif
