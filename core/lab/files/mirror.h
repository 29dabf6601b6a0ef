// Which files a command reads, and where each one's output goes.
#ifndef CORE_LAB_FILES_MIRROR_H
#define CORE_LAB_FILES_MIRROR_H

#include "core/support/file.h"

typedef struct file_pair {
  const char *input, *output;
} file_pair;

typedef struct mirror {
  VEC(file_pair) files;
  bool is_folder;  // the outputs are in a folder, which may have to be made
} mirror;

// One file goes to `output`, unless that is a folder. Otherwise a file goes into the folder
// `output` under its own name, and each module in a folder under its path there. False after
// reporting why not. Needs a heap_guard.
bool mirror_inputs(mirror* m, arena* a, path_vec inputs, const char* output, diag_sink* sink);

// Appends the paths of the files with that suffix, at any depth. False after reporting a folder
// that cannot be read. Needs a heap_guard.
bool folder_list(path_vec* paths, arena* a, const char* folder, const char* suffix,
                 diag_sink* sink);

bool file_is_named_as_module(const char* path);
// By its name, or else by its magic number.
bool file_is_module(const char* path);

typedef struct corpus {
  path_vec paths;  // to open
  path_vec names;  // the same files, relative to their folder if there is only one
} corpus;

// The modules at any depth in the folders, but not in `output`, which may be NULL. False after
// reporting that one has none, cannot be read, or overlaps another. Needs a heap_guard.
bool corpus_list(corpus* c, arena* a, path_vec folders, const char* output, diag_sink* sink);

#endif
