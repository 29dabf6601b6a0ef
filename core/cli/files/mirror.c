// Finds the modules in folders, and refuses outputs that would collide.
#include "core/cli/files/mirror.h"

#include <errno.h>
#include <spirv/unified1/spirv.h>
#include <string.h>
#include "core/host/platform/file.h"

// Of two names for a file, the one with fewer links is nearer to being the file's own.
static bool is_more_direct(const char* path, const char* other) {
  return file_count_links(path) < file_count_links(other);
}

// Keeps one name of each file. `names`, unless it is NULL, loses the same items as `paths`.
static void drop_other_names(arena* a, path_vec* paths, path_vec* names) {
  hash_map places = {.heap = a->heap};
  uint32_t kept = 0;
  for (uint32_t i = 0; i < paths->count; i++) {
    uint32_t* place = file_key_slot(&places, a, file_identify(paths->items[i]).entry);
    if (*place && !is_more_direct(paths->items[i], paths->items[*place - 1])) continue;
    if (!*place) *place = ++kept;
    paths->items[*place - 1] = paths->items[i];
    if (names) names->items[*place - 1] = names->items[i];
  }
  paths->count = kept;
  if (names) names->count = kept;
  hash_map_free(&places);
}

bool folder_list(path_vec* paths, arena* a, const char* folder, const char* suffix,
                 diag_sink* sink) {
  path_vec names = {0}, found = {0};
  bool is_whole = file_walk(a, folder, &names, sink);
  for (uint32_t i = 0; i < names.count; i++) {
    if (file_has_suffix(names.items[i], suffix))
      vec_push(a->heap, &found, file_join(a, folder, names.items[i]));
  }
  drop_other_names(a, &found, NULL);
  for (uint32_t i = 0; i < found.count; i++) vec_push(a->heap, paths, found.items[i]);
  vec_free(a->heap, &names);
  vec_free(a->heap, &found);
  return is_whole;
}

bool file_is_named_as_module(const char* path) {
  return file_has_suffix(path, ".spv") || file_has_suffix(path, ".spvasm");
}

bool file_is_module(const char* path) {
  if (file_is_named_as_module(path)) return true;
  os_stream file = OS_NO_STREAM;
  int error = os_open(path, OS_OPEN_READ, &file);
  // It may be a module, so it is included, and reading it will report what is wrong.
  if (error) return error != ENOENT && error != ENOTDIR && error != ELOOP;
  uint32_t magic = 0;
  size_t got = 0;
  os_read(file, &magic, sizeof magic, &got);
  os_close(file);
  return got == sizeof magic &&
         (magic == SpvMagicNumber || __builtin_bswap32(magic) == SpvMagicNumber);
}

static bool lies_within(arena* a, const char* outer, const char* inner) {
  const char* start = file_absolute_path(a, file_join(a, outer, ""));
  const char* whole = file_absolute_path(a, file_join(a, inner, ""));
  return start && whole && !strncmp(start, whole, strlen(start));
}

// Whether the path to `output` leads through `folder`, or ends inside it.
static bool is_subfolder(arena* a, const char* folder, const char* output) {
  size_t root = os_root_length(output);
  if (!root && strncmp(output, "..", 2) && lies_within(a, folder, ".")) return true;
  for (const char* slash = output + root; (slash = strpbrk(slash, OS_SEPARATORS)); slash++) {
    if (lies_within(a, folder, arena_string(a, output, (size_t)(slash - output)))) return true;
  }
  return lies_within(a, folder, output);
}

// Leaves out `output` if it is a subfolder. If only a link in the folder leads there, what it holds
// may be sources rather than earlier results, so those are inputs like any other.
static bool list_modules(corpus* c, arena* a, const char* folder, const char* output,
                         diag_sink* sink) {
  const char* skipped = output && *output && is_subfolder(a, folder, output) ? output : NULL;
  path_vec names = {0};
  if (!file_walk_except(a, folder, skipped, &names, sink)) return false;
  uint32_t before = c->paths.count;
  for (uint32_t i = 0; i < names.count; i++) {
    const char* path = file_join(a, folder, names.items[i]);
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

// A module that is listed twice would make ab's confidence intervals too narrow, and tune could
// both train on it and hold it back.
static bool folders_are_apart(arena* a, path_vec folders, diag_sink* sink) {
  for (uint32_t i = 0; i < folders.count; i++) {
    for (uint32_t j = 0; j < folders.count; j++) {
      if (i == j || !lies_within(a, folders.items[i], folders.items[j])) continue;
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
    if (!list_modules(c, a, folders.items[i], output, sink)) return false;
  }
  drop_other_names(a, &c->paths, &c->names);
  c->inner_names = c->names;
  // Two folders may hold the same name.
  if (folders.count > 1) c->names = c->paths;
  return folders_are_apart(a, folders, sink);
}

static void add_pair(mirror* m, heap* h, const char* input, const char* output) {
  vec_push(h, &m->files, (file_pair){input, output, file_identify(input), file_identify(output)});
}

static bool add_folder(mirror* m, arena* a, const char* folder, const char* output,
                       diag_sink* sink) {
  corpus c = {0};
  if (!list_modules(&c, a, folder, output, sink)) return false;
  for (uint32_t i = 0; i < c.paths.count; i++)
    add_pair(m, a->heap, c.paths.items[i], file_join(a, output, c.names.items[i]));
  vec_free(a->heap, &c.paths);
  vec_free(a->heap, &c.names);
  return true;
}

static void report_shared_output(const file_pair* first, const file_pair* second, diag_sink* sink) {
  if (!strcmp(first->output, second->output)) {
    diag_error(sink,
               "Both '%s' and '%s' would be written to '%s'. Name a folder above them, or run "
               "them apart.",
               first->input, second->input, second->output);
  } else {
    diag_error(sink,
               "Both '%s' and '%s' would be written to one file, which '%s' and '%s' both name. "
               "Remove the link, or choose another folder.",
               first->input, second->input, first->output, second->output);
  }
}

// Leaves one pair for each file that is written. The output's own name is kept in preference to a
// link's, because its suffix decides between assembly and binary.
static bool merge_aliases(mirror* m, arena* a, diag_sink* sink) {
  hash_map writers = {.heap = a->heap};
  uint32_t kept = 0;
  for (uint32_t i = 0; i < m->files.count; i++) {
    file_pair file = m->files.items[i];
    // A device such as /dev/null can take any number of modules.
    uint32_t none = 0;
    uint32_t* writer = file.output_id.kind == FILE_SPECIAL
                           ? &none
                           : file_key_slot(&writers, a, file.output_id.entry);
    if (!*writer) {
      m->files.items[kept] = file;
      *writer = ++kept;
      continue;
    }
    file_pair* first = &m->files.items[*writer - 1];
    if (!file_keys_equal(first->input_id.file, file.input_id.file)) {
      report_shared_output(first, &file, sink);
      return false;
    }
    if (!strcmp(first->output, file.output)) continue;
    bool is_better = is_more_direct(file.output, first->output);
    vec_push(a->heap, &m->aliases, is_better ? *first : file);
    if (is_better) *first = file;
  }
  m->files.count = kept;
  hash_map_free(&writers);
  return true;
}

// An output may be its own input or a hard link to it, as long as no other pair reads that name.
static bool outputs_spare_inputs(const mirror* m, arena* a, diag_sink* sink) {
  hash_map writers = {.heap = a->heap};
  for (uint32_t i = 0; i < m->files.count; i++) {
    const file_pair* file = &m->files.items[i];
    if (file->output_id.kind == FILE_SPECIAL) continue;
    *file_key_slot(&writers, a, file->output_id.entry) = i + 1;
    if (!file_keys_equal(file->output_id.file, file->input_id.file))
      *file_key_slot(&writers, a, file->output_id.file) = i + 1;
  }
  for (uint32_t i = 0; i < m->files.count; i++) {
    const file_pair* file = &m->files.items[i];
    uint32_t writer = file_key_get(&writers, file->input_id.entry);
    if (!writer || writer == i + 1) writer = file_key_get(&writers, file->input_id.file);
    if (!writer || writer == i + 1) continue;
    diag_error(
        sink, "'%s' would be written to '%s', which is another input, '%s'. Choose another folder.",
        m->files.items[writer - 1].input, m->files.items[writer - 1].output, file->input);
    return false;
  }
  hash_map_free(&writers);
  return true;
}

bool mirror_inputs(mirror* m, arena* a, path_vec inputs, const char* output, diag_sink* sink) {
  bool exists_as_folder = file_is_folder(output);
  *m = (mirror){.is_folder = inputs.count != 1 || file_is_folder(inputs.items[0]) ||
                             exists_as_folder || file_is_spelt_as_folder(output)};
  if (!m->is_folder) {
    add_pair(m, a->heap, inputs.items[0], output);
    return true;
  }
  if (!strcmp(output, "-") || (!exists_as_folder && os_exists(output))) {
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
      add_pair(m, a->heap, input, file_join(a, output, os_file_name(input)));
    } else if (!add_folder(m, a, input, output, sink)) {
      return false;
    }
  }
  return merge_aliases(m, a, sink) && outputs_spare_inputs(m, a, sink);
}
