// Which files a command reads, and where each one's output goes.
#ifndef CORE_CLI_FILES_MIRROR_H
#define CORE_CLI_FILES_MIRROR_H

#include "core/host/support/file.h"
#include "core/host/support/file_identity.h"

typedef struct file_pair {
  const char *input, *output;
  file_identity input_id, output_id;
} file_pair;

typedef struct mirror {
  VEC(file_pair) files;
  VEC(file_pair) aliases;  // other names of pairs in `files`, which need no run of their own
  bool is_folder;          // the outputs are in a folder, which may have to be made
} mirror;

// One file goes to `output`, unless that is a folder. Otherwise a file goes into the folder
// `output` under its own name, and each module in a folder under its path there. False after
// reporting why not, as when an output would replace another or another pair's input. Needs a
// heap_guard.
bool mirror_inputs(mirror* m, arena* a, path_vec inputs, const char* output, diag_sink* sink);

// Appends the paths of the files with that suffix, at any depth, each by one name. False after
// reporting a folder that cannot be read. Needs a heap_guard.
bool folder_list(path_vec* paths, arena* a, const char* folder, const char* suffix,
                 diag_sink* sink);

bool file_is_named_as_module(const char* path);
// By its name, or else by its magic number.
bool file_is_module(const char* path);

typedef struct corpus {
  path_vec paths;        // to open
  path_vec names;        // the same files, relative to their folder if there is only one
  path_vec inner_names;  // the same files, relative to their folder in any case
} corpus;

// The modules at any depth in the folders, each by one name, but not in `output`, which may be
// NULL. False after reporting that one has none, cannot be read, or overlaps another. Needs a
// heap_guard.
bool corpus_list(corpus* c, arena* a, path_vec folders, const char* output, diag_sink* sink);

#endif
