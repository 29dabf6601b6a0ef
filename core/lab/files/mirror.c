// Finds the modules in folders, and refuses outputs that would collide.
#include "core/lab/files/mirror.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/support/hash_map.h"

static const char* join(arena* a, const char* folder, const char* name) {
  return arena_format(a, "%s%s%s", folder, file_has_suffix(folder, "/") ? "" : "/", name);
}

bool folder_list(path_vec* paths, arena* a, const char* folder, const char* suffix,
                 diag_sink* sink) {
  path_vec names = {0};
  bool is_whole = file_walk(a, folder, &names, sink);
  for (uint32_t i = 0; i < names.count; i++) {
    if (file_has_suffix(names.items[i], suffix))
      vec_push(a->heap, paths, join(a, folder, names.items[i]));
  }
  vec_free(a->heap, &names);
  return is_whole;
}

bool file_is_named_as_module(const char* path) {
  return file_has_suffix(path, ".spv") || file_has_suffix(path, ".spvasm");
}

bool file_is_module(const char* path) {
  if (file_is_named_as_module(path)) return true;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  // It may be one, and reading it will say what is wrong.
  if (descriptor < 0) return errno != ENOENT;
  uint32_t magic = 0;
  bool has_word = read(descriptor, &magic, sizeof magic) == sizeof magic;
  close(descriptor);
  return has_word && (magic == SpvMagicNumber || __builtin_bswap32(magic) == SpvMagicNumber);
}

// The path, with a last slash, by which `inner` lies inside `outer`; "" if they are one; or NULL.
static const char* path_within(arena* a, const char* outer, const char* inner) {
  char real_outer[PATH_MAX], real_inner[PATH_MAX];
  if (!realpath(outer, real_outer) || !realpath(inner, real_inner)) return NULL;
  const char *start = join(a, real_outer, ""), *whole = join(a, real_inner, "");
  return strncmp(start, whole, strlen(start)) ? NULL : whole + strlen(start);
}

// Leaves out the names that start with `skipped`, unless that is NULL or empty.
static bool list_modules(corpus* c, arena* a, const char* folder, const char* skipped,
                         diag_sink* sink) {
  path_vec names = {0};
  if (!file_walk(a, folder, &names, sink)) return false;
  uint32_t before = c->paths.count;
  for (uint32_t i = 0; i < names.count; i++) {
    if (skipped && *skipped && !strncmp(names.items[i], skipped, strlen(skipped))) continue;
    const char* path = join(a, folder, names.items[i]);
    if (!file_is_module(path)) continue;
    vec_push(a->heap, &c->paths, path);
    vec_push(a->heap, &c->names, names.items[i]);
  }
  vec_free(a->heap, &names);
  if (c->paths.count > before) return true;
  diag_report(sink, DIAG_ERROR, (diag_place){.file = folder},
              "The folder has no modules: no file in it is named *.spv or *.spvasm, or starts with "
              "the SPIR-V magic number.");
  return false;
}

// A module that counts twice narrows intervals, and may be both trained on and held back.
static bool folders_are_apart(arena* a, path_vec folders, diag_sink* sink) {
  for (uint32_t i = 0; i < folders.count; i++) {
    for (uint32_t j = 0; j < folders.count; j++) {
      if (i == j || !path_within(a, folders.items[i], folders.items[j])) continue;
      diag_error(sink,
                 "The modules of '%s' would count twice, as '%s' has them too. Name only one.",
                 folders.items[j], folders.items[i]);
      return false;
    }
  }
  return true;
}

bool corpus_list(corpus* c, arena* a, path_vec folders, const char* output, diag_sink* sink) {
  *c = (corpus){0};
  for (uint32_t i = 0; i < folders.count; i++) {
    const char* skipped = output ? path_within(a, folders.items[i], output) : NULL;
    if (!list_modules(c, a, folders.items[i], skipped, sink)) return false;
  }
  // Two folders may hold the same name.
  if (folders.count > 1) c->names = c->paths;
  return folders_are_apart(a, folders, sink);
}

static bool add_folder(mirror* m, arena* a, const char* folder, const char* output,
                       diag_sink* sink) {
  corpus c = {0};
  if (!list_modules(&c, a, folder, path_within(a, folder, output), sink)) return false;
  for (uint32_t i = 0; i < c.paths.count; i++)
    vec_push(a->heap, &m->files, (file_pair){c.paths.items[i], join(a, output, c.names.items[i])});
  vec_free(a->heap, &c.paths);
  vec_free(a->heap, &c.names);
  return true;
}

static bool outputs_are_distinct(const mirror* m, heap* h, diag_sink* sink) {
  hash_map writers = {.heap = h};
  for (uint32_t i = 0; i < m->files.count; i++) {
    const file_pair* file = &m->files.items[i];
    uint32_t* writer = hash_map_slot_bytes(&writers, file->output, strlen(file->output));
    if (*writer) {
      diag_error(sink,
                 "Both '%s' and '%s' would be written to '%s'. Name a folder above them, or run "
                 "them apart.",
                 m->files.items[*writer - 1].input, file->input, file->output);
      return false;
    }
    *writer = i + 1;
  }
  for (uint32_t i = 0; i < m->files.count; i++) {
    const char* input = m->files.items[i].input;
    uint32_t writer = hash_map_get_bytes(&writers, input, strlen(input));
    if (!writer || writer == i + 1) continue;
    diag_error(sink,
               "'%s' would be written to '%s', which is another input. Choose another folder.",
               m->files.items[writer - 1].input, input);
    return false;
  }
  hash_map_free(&writers);
  return true;
}

bool mirror_inputs(mirror* m, arena* a, path_vec inputs, const char* output, diag_sink* sink) {
  bool exists_as_folder = file_is_folder(output);
  *m = (mirror){.is_folder = inputs.count != 1 || file_is_folder(inputs.items[0]) ||
                             exists_as_folder || file_has_suffix(output, "/")};
  if (!m->is_folder) {
    vec_push(a->heap, &m->files, (file_pair){inputs.items[0], output});
    return true;
  }
  if (!strcmp(output, "-") || (!exists_as_folder && !access(output, F_OK))) {
    diag_error(sink,
               "For several inputs or a folder, the output must be a folder, and '%s' is not one.",
               output);
    return false;
  }
  for (uint32_t i = 0; i < inputs.count; i++) {
    const char* input = inputs.items[i];
    if (!strcmp(input, "-")) {
      diag_error(sink,
                 "Standard input has no name to take in the folder '%s'. Name an output file.",
                 output);
      return false;
    }
    if (!file_is_folder(input)) {
      vec_push(a->heap, &m->files, (file_pair){input, join(a, output, basename(input))});
    } else if (!add_folder(m, a, input, output, sink)) {
      return false;
    }
  }
  return outputs_are_distinct(m, a->heap, sink);
}
