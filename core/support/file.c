// POSIX file access. While a descriptor is open only allocations that return on failure are made,
// so that running out of memory cannot leak it.
#include "core/support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/support/file_source.h"

enum { MAX_LINKS = 40, MAX_TEMPORARY_NAMES = 100 };

static bool is_standard_stream(const char* path) { return !strcmp(path, "-"); }

// `error` is an errno value, or 0 for success.
static bool conclude(diag_sink* sink, const char* action, const char* path, int error) {
  char buffer[128];
  if (error) {
    diag_report(sink, DIAG_ERROR, (diag_place){.file = path}, "Cannot %s: %s.", action,
                strerror_r(error, buffer, sizeof buffer));
  }
  return !error;
}

static int read_all(heap* h, int descriptor, size_t limit, file_contents* contents) {
  struct stat status;
  if (fstat(descriptor, &status)) return errno;
  size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
  if (expected > limit) return EFBIG;
  for (size_t capacity = 0;;) {
    if (contents->size > limit) return EFBIG;
    if (contents->size == capacity) {
      capacity = capacity || !expected ? 2 * capacity + 65536 : expected + 1;
      if (capacity > limit) capacity = limit + 1;
      char* grown = heap_try_resize(h, contents->bytes, capacity);
      if (!grown) return ENOMEM;
      contents->bytes = grown;
    }
    ssize_t got = read(descriptor, contents->bytes + contents->size, capacity - contents->size);
    if (got < 0 && errno != EINTR) return errno;
    if (got > 0) contents->size += (size_t)got;
    if (got == 0 || (expected && contents->size == expected)) break;
  }
  contents->bytes[contents->size] = '\0';
  return 0;
}

bool file_read(heap* h, const char* path, file_contents* contents, diag_sink* sink) {
  return file_read_at_most(h, path, FILE_SIZE_LIMIT, contents, sink);
}

bool file_read_at_most(heap* h, const char* path, size_t limit, file_contents* contents,
                       diag_sink* sink) {
  *contents = (file_contents){0};
  bool standard = is_standard_stream(path);
  int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  int error = descriptor < 0 ? errno : read_all(h, descriptor, limit, contents);
  if (descriptor >= 0 && !standard) close(descriptor);
  if (error) {
    heap_free(h, contents->bytes);
    *contents = (file_contents){0};
  }
  if (standard) path = "<stdin>";
  if (error != EFBIG) return conclude(sink, "read the file", path, error);
  diag_report(sink, DIAG_ERROR, (diag_place){.file = path},
              "The file is larger than the limit of %zu bytes.", limit);
  return false;
}

int file_write_all(int descriptor, const char* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t put = write(descriptor, bytes + done, size - done);
    if (put < 0 && errno != EINTR) return errno;
    if (put > 0) done += (size_t)put;
  }
  return 0;
}

static int write_source(int descriptor, const file_source* source) {
  int error = file_write_all(descriptor, source->head, source->head_size);
  char buffer[1 << 15];
  for (size_t at = 0; !error && at < source->middle_size;) {
    ssize_t got = pread(source->middle, buffer, sizeof buffer, (off_t)at);
    if (got <= 0) return got ? errno : EIO;
    error = file_write_all(descriptor, buffer, (size_t)got);
    at += (size_t)got;
  }
  return error ? error : file_write_all(descriptor, source->tail, source->tail_size);
}

static int write_and_close(int descriptor, const file_source* source) {
  if (descriptor < 0) return errno;
  int error = write_source(descriptor, source);
  return close(descriptor) && !error ? errno : error;
}

static size_t folder_length(const char* path) {
  const char* slash = strrchr(path, '/');
  return slash ? (size_t)(slash + 1 - path) : 0;
}

// Unlike realpath, this accepts a link whose target does not exist yet.
static int follow_links(char path[PATH_MAX]) {
  for (int links = 0; links < MAX_LINKS; links++) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length <= 0) return 0;
    size_t kept = target[0] == '/' ? 0 : folder_length(path);
    if (kept + (size_t)length >= PATH_MAX) return ENAMETOOLONG;
    memcpy(path + kept, target, (size_t)length);
    path[kept + (size_t)length] = '\0';
  }
  return ELOOP;
}

// `old` is the file to replace, whose permissions carry over, or NULL.
static int write_and_rename(const char* path, const struct stat* old, const file_source* source) {
  char temporary[PATH_MAX + 32];
  int descriptor = -1;
  for (int attempt = 0; descriptor < 0; attempt++) {
    (void)snprintf(temporary, sizeof temporary, "%.*s.spvpass-%d-%d", (int)folder_length(path),
                   path, (int)gettid(), attempt);
    descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && (errno != EEXIST || attempt == MAX_TEMPORARY_NAMES)) return errno;
  }
  if (old) fchmod(descriptor, old->st_mode & 0777);
  int error = write_and_close(descriptor, source);
  if (!error && rename(temporary, path)) error = errno;
  if (error) unlink(temporary);
  return error;
}

// An interrupt waits, so that it cannot leave the temporary file behind.
static int replace(const char* path, const struct stat* old, const file_source* source) {
  sigset_t interrupts, before;
  sigemptyset(&interrupts);
  sigaddset(&interrupts, SIGINT);
  sigaddset(&interrupts, SIGTERM);
  sigaddset(&interrupts, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &interrupts, &before);
  int error = write_and_rename(path, old, source);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}

static bool give_name(int descriptor, const char* path) {
  if (!linkat(descriptor, "", AT_FDCWD, path, AT_EMPTY_PATH)) return true;
  // Before Linux 6.10, that takes a privilege.
  char alias[32];
  (void)snprintf(alias, sizeof alias, "/proc/self/fd/%d", descriptor);
  return !linkat(AT_FDCWD, alias, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

// A new file has no name until it is whole, where the file system allows that. It costs less than
// a rename, and even a killed process leaves nothing behind.
static int create(const char* path, const file_source* source) {
  char folder[PATH_MAX + 1];
  (void)snprintf(folder, sizeof folder, "%.*s.", (int)folder_length(path), path);
  int descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor < 0) return replace(path, NULL, source);
  int error = write_source(descriptor, source);
  bool is_named = !error && give_name(descriptor, path);
  if (close(descriptor) && !error) error = errno;
  if (error && is_named) unlink(path);
  return error || is_named ? error : replace(path, NULL, source);
}

static int write_path(const char* path, const file_source* source) {
  struct stat old;
  if (lstat(path, &old)) return errno == ENOENT ? create(path, source) : errno;
  bool is_link = S_ISLNK(old.st_mode);
  bool exists = !is_link || !stat(path, &old);
  if (exists && !S_ISREG(old.st_mode)) {
    return write_and_close(open(path, O_WRONLY | O_CLOEXEC), source);
  }
  // A rename would get around the file's write protection.
  if (exists && access(path, W_OK)) return errno;
  char target[PATH_MAX];
  (void)snprintf(target, sizeof target, "%s", path);
  int error = is_link ? follow_links(target) : 0;
  return error ? error : replace(target, exists ? &old : NULL, source);
}

bool file_write_source(const char* path, const file_source* source, diag_sink* sink) {
  // Renaming over a redirected /dev/stdout would drop what the shell appends to it.
  if (is_standard_stream(path) || !strcmp(path, "/dev/stdout")) {
    return conclude(sink, "write", "<stdout>", write_source(STDOUT_FILENO, source));
  }
  return conclude(sink, "write the file", path, write_path(path, source));
}

bool file_write(const char* path, const void* bytes, size_t size, diag_sink* sink) {
  return file_write_source(path, &(file_source){.head = bytes, .head_size = size}, sink);
}

bool file_is_folder(const char* path) {
  struct stat status;
  return !is_standard_stream(path) && !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool file_make_parents(const char* path, diag_sink* sink) {
  char folder[PATH_MAX];
  size_t length = folder_length(path);
  if (length >= sizeof folder) return conclude(sink, "make its folder", path, ENAMETOOLONG);
  memcpy(folder, path, length);
  folder[length] = '\0';
  if (!length || file_is_folder(folder)) return true;
  for (char* slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    int error = mkdir(folder, 0777) ? errno : 0;
    if (error && !file_is_folder(folder)) return conclude(sink, "make the folder", folder, error);
    *slash = '/';
  }
  return true;
}

typedef struct walk {
  arena* arena;
  path_vec* files;
  path_vec pending;    // relative folders, each empty or ending in a slash
  const char* prefix;  // the one being listed
  bool is_shallow;
  DIR* listing;
  int error;
} walk;

static mode_t type_at(DIR* listing, const char* name, int flags) {
  struct stat status;
  return fstatat(dirfd(listing), name, &status, flags) ? 0 : status.st_mode;
}

static void list_folder(void* data) {
  walk* w = data;
  for (;;) {
    errno = 0;
    const struct dirent* entry = readdir(w->listing);
    w->error = errno;
    if (!entry) return;
    const char* name = entry->d_name;
    if (!strcmp(name, ".") || !strcmp(name, "..")) continue;
    // A link to nothing counts as a file, so that reading it says what is wrong.
    mode_t type = entry->d_type == DT_REG ? S_IFREG : type_at(w->listing, name, 0);
    if (S_ISREG(type) || (!type && !w->is_shallow)) {
      vec_push(w->arena->heap, w->files, arena_format(w->arena, "%s%s", w->prefix, name));
    } else if (!w->is_shallow && S_ISDIR(type_at(w->listing, name, AT_SYMLINK_NOFOLLOW))) {
      vec_push(w->arena->heap, &w->pending, arena_format(w->arena, "%s%s/", w->prefix, name));
    }
  }
}

static int compare_paths(const void* left, const void* right) {
  return strcmp(*(const char* const*)left, *(const char* const*)right);
}

static bool walk_folder(arena* a, const char* folder, bool is_shallow, path_vec* paths,
                        diag_sink* sink) {
  walk w = {.arena = a, .files = paths, .is_shallow = is_shallow};
  uint32_t first = paths->count;
  const char* path = folder;
  vec_push(a->heap, &w.pending, "");
  while (w.pending.count && !w.error) {
    w.prefix = vec_pop(&w.pending);
    path = *w.prefix ? arena_format(a, "%s/%s", folder, w.prefix) : folder;
    w.listing = opendir(path);
    if (!w.listing) {
      w.error = errno;
      break;
    }
    bool listed = heap_guard(a->heap, list_folder, &w);
    closedir(w.listing);
    if (!listed) heap_exhausted(a->heap);
  }
  vec_free(a->heap, &w.pending);
  if (paths->count > first) {
    qsort(paths->items + first, paths->count - first, sizeof(char*), compare_paths);
  }
  return conclude(sink, "read the folder", path, w.error);
}

bool file_walk(arena* a, const char* folder, path_vec* paths, diag_sink* sink) {
  return walk_folder(a, folder, false, paths, sink);
}

// The path's letters may be in either case, as files from Windows have them. The suffix's are
// small.
bool file_has_suffix(const char* path, const char* suffix) {
  size_t length = strlen(path);
  if (length < strlen(suffix)) return false;
  for (const char* at = path + length - strlen(suffix); *at; at++, suffix++) {
    if (*at != *suffix && (*at < 'A' || *at > 'Z' || *at - 'A' + 'a' != *suffix)) return false;
  }
  return true;
}

path_vec file_list(arena* a, const char* folder, const char* prefix, const char* suffix) {
  path_vec names = {0};
  walk_folder(a, folder, true, &names, &(diag_sink){0});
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
