// Each record starts with its path, so that a replay that goes another way fails at once.
#include "core/host/support/file_log.h"

#include <string.h>

#include "core/host/support/encoding.h"

static bool is_replay(const archive* log) { return log && log->is_reading; }

// Records the answer, or returns the one that was recorded.
static bool log_answer(archive* log, const char* path, bool answer) {
  if (!log) return answer;
  const char* recorded = path;
  archive_string(log, &recorded);
  if (!recorded || strcmp(recorded, path) != 0)
    archive_fail(log, "'%s' was not among the files that were read the first time.", path);
  ARCHIVE_VALUE(log, answer);
  return answer;
}

bool logged_file_exists(archive* log, const char* path) {
  return log_answer(log, path, !is_replay(log) && os_exists(path));
}

bool logged_file_is_folder(archive* log, const char* path) {
  return log_answer(log, path, !is_replay(log) && file_is_folder(path));
}

static bool log_contents(archive* log, const char* path, bool was_read, file_contents* contents) {
  if (is_replay(log)) *contents = (file_contents){0};
  if (!log_answer(log, path, was_read)) return false;
  if (log) archive_contents(log, contents);
  return contents->bytes != NULL;
}

bool logged_file_read(archive* log, heap* h, const char* path, file_contents* contents,
                      diag_sink* sink) {
  bool was_read = !is_replay(log) && file_read(h, path, contents, sink);
  return log_contents(log, path, was_read, contents);
}

bool logged_file_read_text(archive* log, heap* h, const char* path, size_t limit,
                           file_contents* contents, diag_sink* sink) {
  bool was_read = !is_replay(log) && file_read_text(h, path, limit, contents, sink);
  return log_contents(log, path, was_read, contents);
}

// The names that are replayed are copied, as the log may not last as long as the arena.
static void log_names(archive* log, arena* a, path_vec* names) {
  path_vec logged = *names;
  if (log) archive_strings(log, &logged);
  for (uint32_t i = 0; is_replay(log) && !log->has_failed && i < logged.count; i++)
    vec_push(a->heap, names, arena_string(a, logged.items[i], strlen(logged.items[i])));
}

bool logged_file_walk(archive* log, arena* a, const char* folder, path_vec* paths,
                      diag_sink* sink) {
  bool is_whole = log_answer(log, folder, !is_replay(log) && file_walk(a, folder, paths, sink));
  log_names(log, a, paths);
  return is_whole;
}
