// Resolves paths to the files that they lead to.
#include "core/host/support/file_identity.h"

#include <stdio.h>

#include "core/host/support/digest.h"
#include "core/host/support/file_internal.h"

static file_identity identity_of(const os_status* status) {
  file_key key = {status->device, status->inode, 0};
  file_kind kind = status->kind == OS_FILE_REGULAR ? FILE_REGULAR : FILE_SPECIAL;
  return (file_identity){key, key, status->kind == OS_FILE_FOLDER ? FILE_FOLDER : kind};
}

// Finds the last folder on the path that exists. Returns the rest of the path.
static char* find_last_folder(char* path, file_key* key) {
  char folder[OS_PATH_MAX + 1];
  for (size_t length = os_folder_length(path);;) {
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)length, path);
    os_status status;
    if (!os_read_status(folder, &status) || !length) {
      *key = identity_of(&status).file;
      return path + length;
    }
    do length--;
    while (length && path[length - 1] != '/');
  }
}

// If `rest`, which ends `path`, starts with a link, this puts the link's target in its place.
static bool expand_link(char path[OS_PATH_MAX], const char* rest) {
  const char* after = rest + strcspn(rest, "/");
  char link[OS_PATH_MAX];
  (void)snprintf(link, sizeof link, "%.*s", (int)(after - path), path);
  if (os_follow_link(link) || strlen(link) + strlen(after) >= OS_PATH_MAX) return false;
  memcpy(link + strlen(link), after, strlen(after) + 1);
  memcpy(path, link, strlen(link) + 1);
  return true;
}

// Takes ".", "NAME/.." and spare slashes out of a path whose folders have yet to be made. If the
// path climbs back out of all of them, this stops and returns true, because the rest may exist.
static bool tidy(char* path) {
  char* end = path;
  const char* at = path;
  for (size_t length; (length = strcspn(at += strspn(at, "/"), "/")); at += length) {
    if (length == 2 && !strncmp(at, "..", 2) && end > path) {
      do end--;
      while (end > path && *end != '/');
      if (end > path) continue;
      at += length + strspn(at + length, "/");
      memmove(path, at, strlen(at) + 1);
      return true;
    }
    if (length == 1 && *at == '.') continue;
    if (end > path) *end++ = '/';
    memmove(end, at, length);
    end += length;
  }
  *end = '\0';
  return false;
}

static uint64_t digest_names(const char* path) {
  char folded[OS_PATH_MAX];
  (void)snprintf(folded, sizeof folded, "%s", path);
  os_fold_case(folded);
  return digest_string(0, folded);
}

// The key of a name in a folder, after following the links that the name is.
static file_key entry_key(char path[OS_PATH_MAX]) {
  for (int i = 0; i < OS_MAX_LINKS && !os_follow_link(path);) i++;
  file_key key;
  const char* name = find_last_folder(path, &key);
  key.below = digest_names(name);
  return key;
}

file_identity file_identify(const char* path) {
  if (is_standard_stream(path)) return file_identify_stream(OS_STDIN);
  char copy[OS_PATH_MAX];
  (void)snprintf(copy, sizeof copy, "%s", path);
  os_use_slashes(copy);
  for (int round = 0;; round++) {
    os_status status;
    if (!os_read_status(*copy ? copy : ".", &status)) {
      file_identity id = identity_of(&status);
      if (id.kind == FILE_REGULAR && status.name_count > 1) id.entry = entry_key(copy);
      return id;
    }
    file_key key;
    char* rest = find_last_folder(copy, &key);
    if (round < OS_MAX_LINKS && (expand_link(copy, rest) || tidy(rest))) continue;
    key.below = digest_names(rest);
    return (file_identity){key, key, FILE_MISSING};
  }
}

file_identity file_identify_stream(os_stream stream) {
  os_status status;
  (void)os_read_stream_status(stream, &status);
  return identity_of(&status);
}

uint32_t* file_key_slot(hash_map* map, arena* a, file_key key) {
  file_key* kept = ARENA_RAW(a, file_key, 1);
  *kept = key;
  return hash_map_slot_bytes(map, kept, sizeof key);
}

uint32_t file_count_links(const char* path) {
  uint32_t count = 0;
  for (const char* end = path; *end;) {
    end += strspn(end, OS_SEPARATORS);
    end += strcspn(end, OS_SEPARATORS);
    char start[OS_PATH_MAX];
    (void)snprintf(start, sizeof start, "%.*s", (int)(end - path), path);
    count += !os_follow_link(start);
  }
  return count;
}

// The real path of the path's folder with a last slash, or NULL.
static const char* real_folder(arena* a, const char* path) {
  char real[OS_PATH_MAX];
  if (!os_real_path(arena_format(a, "%.*s.", (int)os_folder_length(path), path), real)) return NULL;
  return file_join(a, real, "");
}

const char* file_absolute_path(arena* a, const char* path) {
  const char* folder = real_folder(a, path);
  return folder ? arena_format(a, "%s%s", folder, os_file_name(path)) : NULL;
}

const char* file_relative_path(arena* a, const char* path) {
  const char *from = real_folder(a, ""), *to = file_absolute_path(a, path);
  if (!from || !to) return NULL;
  size_t shared = 0;
  for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
    if (from[i] == '/') shared = i + 1;
  }
  if (shared < os_root_length(to)) return NULL;
  const char* relative = to + shared;
  for (const char* at = from + shared; *at; at++) {
    if (*at == '/') relative = arena_format(a, "../%s", relative);
  }
  return relative;
}
