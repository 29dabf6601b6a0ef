// Runs a pipeline from files to files, as a batch.
#ifndef CORE_CLI_FILES_RUN_FILES_H
#define CORE_CLI_FILES_RUN_FILES_H

#include "core/cli/batch/batch.h"
#include "core/cli/files/mirror.h"
#include "core/cli/observe/printing.h"

// What has been seen of one module's run.
typedef struct run_record run_record;

typedef struct file_run {
  const struct pipeline* pipeline;
  struct mirror mirror;
  uint32_t workers;         // as in a batch
  running_action* running;  // as in a batch
  uint32_t timeout;         // as in a batch
  progress_bar bar;
  bool checked;
  comparison_tally* comparisons;  // gets what `verify: semantic` decided
  const char* stats_path;         // or NULL
  const char* html_path;          // or NULL; only for a single file without workers
  file_contents sole;             // of a single file that has been read already; else zero
  run_record** under_way;         // kept up to date when there are no workers; may be NULL
  word_vec* failed;  // gets the indices of the files that fail, but not by hanging; may be NULL
  print_options print;
  bool reports_time;
  void (*show)(const char* bytes, size_t size);  // gets what those two ask for
} file_run;

// An output is assembly if its name ends in .spvasm. False if anything failed; the other files are
// still written. Needs a heap_guard.
bool run_files(const file_run* run, heap* h, diag_sink* sink);

// Makes the folder of a report, unless `path` is NULL, so that a bad path fails a command before
// its work and not after. False after reporting why.
bool prepare_report(const char* path, const char* what, diag_sink* sink);

// Writes the page and the statistics of a single file whose run has crashed.
void run_files_report_crash(const file_run* run);

// Writes one module as run_files does, and gives the file's size. Needs a heap_guard.
bool write_result_file(const pipeline_result* result, heap* h, const char* path, size_t* size,
                       diag_sink* sink);
// Also writes its extra outputs, and removes the files of the other `declared` names.
bool write_result_files(const pipeline_result* result, path_vec declared, heap* h, const char* path,
                        size_t* size, diag_sink* sink);

#endif
