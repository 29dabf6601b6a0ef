// Escapes paths as gcc -MD does, and adds the empty rules of -MP.
#include "core/lab/files/depfile.h"

#include <string.h>

#include "core/pipeline/plan.h"

static void add_once(path_vec* paths, hash_map* seen, const char* path) {
  if (!(*hash_map_slot_bytes(seen, path, strlen(path)))++) vec_push(seen->heap, paths, path);
}

path_vec depfile_sources(const pipeline* p, heap* h) {
  path_vec paths = {0};
  hash_map seen = {.heap = h};
  for (uint32_t i = 0; i < p->files_read.count; i++)
    add_once(&paths, &seen, p->files_read.items[i]);
  for (uint32_t i = 0; i < p->plugins.members.count; i++)
    add_once(&paths, &seen, p->plugins.members.items[i]->path);
  hash_map_free(&seen);
  return paths;
}

typedef struct writer {
  text* out;
  const char* unfit;  // a path that could not be written, or NULL
} writer;

static void add_path(writer* w, const char* before, const char* path, const char* after) {
  if (strpbrk(path, "\n\r\t;") || file_has_suffix(path, "\\")) w->unfit = path;
  text_add(w->out, before);
  size_t backslashes = 0;
  for (const char* at = path; *at; at++) {
    // Backslashes stand for themselves, except in front of an escaped character.
    for (size_t i = 0; strchr(" #:", *at) && i <= backslashes; i++) text_add_char(w->out, '\\');
    if (*at == '$') text_add_char(w->out, '$');
    text_add_char(w->out, *at);
    backslashes = *at == '\\' ? backslashes + 1 : 0;
  }
  text_add(w->out, after);
}

bool depfile_add_rules(text* out, const mirror* m, path_vec shared, diag_sink* sink) {
  writer w = {.out = out};
  for (uint32_t i = 0; i < m->files.count; i++)
    add_path(&w, i ? " " : "", m->files.items[i].output, "");
  text_add_char(out, ':');
  for (uint32_t i = 0; i < shared.count; i++) add_path(&w, " \\\n  ", shared.items[i], "");
  text_add_char(out, '\n');
  for (uint32_t i = 0; i < m->files.count; i++) {
    const file_pair* file = &m->files.items[i];
    if (!strcmp(file->input, "-") || !strcmp(file->input, file->output)) continue;
    add_path(&w, "", file->output, ":");
    add_path(&w, " ", file->input, "\n");
  }
  // Without these, Make stops when a file that the pipeline no longer names is deleted.
  for (uint32_t i = 0; i < shared.count; i++) add_path(&w, "", shared.items[i], ":\n");
  if (!w.unfit) return true;
  diag_error(sink,
             "A depfile cannot name '%s': Make's syntax has no way to write a line break, a tab, a "
             "semicolon or a last backslash. Rename the file.",
             w.unfit);
  return false;
}
