// Lists the files in folders, and in the folders that they link to.
#include <stdio.h>
#include <stdlib.h>

#include "core/host/platform/folder.h"
#include "core/host/support/file_identity.h"
#include "core/host/support/file_internal.h"

// A dozen folders that all link to each other have a billion paths without a cycle.
enum { MAX_LINKED_FOLDERS = 100000 };

typedef struct folder_entry {
  const char* prefix;                // its relative path, which is empty or ends in a slash
  const struct folder_entry* outer;  // the folder in which it was found, or NULL
  file_key key;
  bool is_linked;  // its relative path goes through a link
} folder_entry;

typedef struct walk {
  arena* arena;
  path_vec* files;
  bool is_shallow;
  const file_key* skipped;  // a folder to stay out of, or NULL
  VEC(const folder_entry*) pending;
  uint32_t linked_count;
  const folder_entry* current;
  const char* path;  // of the current folder
  os_listing* listing;
  int error;
} walk;

static bool is_being_walked(const folder_entry* folder, file_key key) {
  while (folder->outer && !file_keys_equal(key, folder->key)) folder = folder->outer;
  return file_keys_equal(key, folder->key);
}

static void add_folder(walk* w, const char* name, file_key key, bool is_link) {
  if (w->skipped && file_keys_equal(key, *w->skipped)) return;
  if (is_being_walked(w->current, key)) return;
  folder_entry* f = ARENA_NEW(w->arena, folder_entry, 1);
  *f = (folder_entry){arena_format(w->arena, "%s%s/", w->current->prefix, name), w->current, key,
                      is_link || w->current->is_linked};
  w->linked_count += f->is_linked;
  vec_push(w->arena->heap, &w->pending, f);
}

static void add_entry(walk* w, os_entry entry) {
  char path[OS_PATH_MAX + 1];  // one that is cut short is too long for the system as well
  os_status status = {.kind = OS_FILE_REGULAR}, own;
  if (!entry.is_regular) {
    (void)snprintf(path, sizeof path, "%s/%s", w->path, entry.name);
    os_read_status(path, &status);
  }
  // A link to nothing counts as a file, so that reading it says what is wrong.
  if (status.kind == OS_FILE_REGULAR || (status.kind == OS_FILE_MISSING && !w->is_shallow)) {
    vec_push(w->arena->heap, w->files,
             arena_format(w->arena, "%s%s", w->current->prefix, entry.name));
  } else if (status.kind == OS_FILE_FOLDER && !w->is_shallow) {
    os_read_entry_status(path, &own);
    add_folder(w, entry.name, (file_key){status.device, status.inode, 0}, own.kind == OS_FILE_LINK);
  }
}

static void list_folder(void* data) {
  walk* w = data;
  for (os_entry entry; !(w->error = os_next_entry(w->listing, &entry)) && entry.name;)
    add_entry(w, entry);
}

static int compare_paths(const void* left, const void* right) {
  return strcmp(*(const char* const*)left, *(const char* const*)right);
}

static bool walk_folder(walk w, const char* folder, diag_sink* sink) {
  arena* a = w.arena;
  uint32_t first = w.files->count;
  w.path = folder;
  folder_entry root = {.prefix = ""};
  if (!w.is_shallow) root.key = file_identify(folder).file;
  vec_push(a->heap, &w.pending, &root);
  while (w.pending.count && !w.error && w.linked_count <= MAX_LINKED_FOLDERS) {
    w.current = vec_pop(&w.pending);
    w.path = w.current->outer ? arena_format(a, "%s/%s", folder, w.current->prefix) : folder;
    w.error = os_open_listing(w.path, &w.listing);
    if (w.error) break;
    bool listed = heap_guard(a->heap, list_folder, &w);
    os_close_listing(w.listing);
    if (!listed) heap_resume_jump(a->heap);
  }
  vec_free(a->heap, &w.pending);
  if (w.linked_count > MAX_LINKED_FOLDERS) {
    w.files->count = first;
    diag_report(sink, DIAG_ERROR, (diag_place){.file = folder},
                "The links in this folder lead to more than %d folders. Remove the links by which "
                "folders lead to each other, or name a folder below this one.",
                MAX_LINKED_FOLDERS);
    return false;
  }
  if (w.files->count > first) {
    qsort(w.files->items + first, w.files->count - first, sizeof(char*), compare_paths);
  }
  return file_conclude(sink, "read the folder", w.path, w.error);
}

bool file_walk(arena* a, const char* folder, path_vec* paths, diag_sink* sink) {
  return walk_folder((walk){.arena = a, .files = paths}, folder, sink);
}

bool file_walk_except(arena* a, const char* folder, const char* skipped, path_vec* paths,
                      diag_sink* sink) {
  if (!skipped) return file_walk(a, folder, paths, sink);
  file_key key = file_identify(skipped).file;
  return walk_folder((walk){.arena = a, .files = paths, .skipped = &key}, folder, sink);
}

path_vec file_list(arena* a, const char* folder, const char* prefix, const char* suffix) {
  path_vec names = {0};
  walk_folder((walk){.arena = a, .files = &names, .is_shallow = true}, folder, &(diag_sink){0});
  uint32_t kept = 0;
  for (uint32_t i = 0; i < names.count; i++) {
    if (strncmp(names.items[i], prefix, strlen(prefix))) continue;
    const char* rest = names.items[i] + strlen(prefix);
    size_t stem = strlen(rest) - strlen(suffix);
    if (strlen(rest) < strlen(suffix) || strcmp(rest + stem, suffix)) continue;
    names.items[kept++] = arena_string(a, rest, stem);
  }
  names.count = kept;
  return names;
}
