// Escapes paths as gcc -MD does, and adds the empty rules of -MP.
#include "core/cli/files/depfile.h"

#include <string.h>

#include "core/host/pipeline/plan.h"
#include "core/host/platform/path.h"

static void add_once(path_vec* paths, hash_map* seen, const char* path) {
  if (!(*hash_map_slot_bytes(seen, path, strlen(path)))++) vec_push(seen->heap, paths, path);
}

path_vec depfile_sources(const pipeline* p, heap* h) {
  path_vec paths = {0};
  hash_map seen = {.heap = h};
  for (uint32_t i = 0; i < plan_of(p)->files_read.count; i++)
    add_once(&paths, &seen, plan_of(p)->files_read.items[i]);
  for (uint32_t i = 0; i < plan_of(p)->plugins->members.count; i++)
    add_once(&paths, &seen, plan_of(p)->plugins->members.items[i]->path);
  hash_map_free(&seen);
  return paths;
}

// Make takes a name with brackets for a pattern, but only if that matches another file.
static bool matches_as_pattern(const char* path) {
  return strchr(path, '[') && os_path_matches_other_files(path);
}

// What Make or Ninja would misread in the path, with no escape that both take; or NULL. Make then
// misses changes, and Ninja rebuilds every time.
static const char* obstacle_in(arena* a, const char* path) {
  for (const char* at = path; *at; at++) {
    if ((uint8_t)*at < ' ' || *at == '\x7f') return "a control character";
    if (strchr(";=%|\"'`&*?<>^", *at)) return arena_format(a, "the character %c", *at);
    if (*at == '\\' && strchr("#:$", at[1])) return "a backslash in that place";
    if (!at[1] && strchr(": ", *at)) return "a colon or a space at the end";
  }
  if (*path == '~') return "a tilde at the start";
  if (strchr(path, '(') && file_has_suffix(path, ")")) return "parentheses at the end";
  return matches_as_pattern(path) ? "brackets that also match another file's name" : NULL;
}

typedef struct writer {
  text* out;
  struct arena* arena;
  const char* unfit;  // the first path that could not be written, or NULL
} writer;

// A target must be spelt as the build spells it, but any path to a prerequisite will do.
static const char* spell_prerequisite(writer* w, const char* path) {
  const char* other = NULL;
  if (obstacle_in(w->arena, path)) {
    // The character that cannot be written may be in a folder above the build, which a relative
    // path avoids.
    other = file_relative_path(w->arena, path);
  } else if (strstr(path, "/../") && file_count_links(path)) {
    // Ninja and CMake shorten "link/.." as text, which gives the wrong folder if that is a symbolic
    // link.
    other = file_absolute_path(w->arena, path);
    if (other && obstacle_in(w->arena, other)) other = file_relative_path(w->arena, path);
  }
  return other && !obstacle_in(w->arena, other) ? other : path;
}

static void add_path(writer* w, const char* before, const char* path, const char* after) {
  if (!w->unfit && obstacle_in(w->arena, path)) w->unfit = path;
  text_add(w->out, before);
  size_t backslashes = 0;
  for (const char* at = path; *at; at++) {
    // Backslashes stand for themselves, except in front of an escaped character.
    // The colon of a drive needs no escape.
    bool is_escaped = strchr(" #:", *at) && (*at != ':' || at >= path + os_root_length(path));
    for (size_t i = 0; is_escaped && i <= backslashes; i++) text_add_char(w->out, '\\');
    if (*at == '$') text_add_char(w->out, '$');
    text_add_char(w->out, *at);
    backslashes = *at == '\\' ? backslashes + 1 : 0;
  }
  text_add(w->out, after);
}

// CMake keeps only one rule for a target, so everything that it depends on is in one.
static void add_rule(writer* w, const char* target, const char* input, path_vec shared) {
  add_path(w, "", target, ":");
  if (input) add_path(w, " ", input, "");
  for (uint32_t i = 0; i < shared.count; i++) add_path(w, " \\\n  ", shared.items[i], "");
  text_add_char(w->out, '\n');
}

// The input as a prerequisite, or NULL if it has no name or is itself a target.
static const char* prerequisite_of(writer* w, const file_pair* file, path_vec targets) {
  bool is_target = !targets.count && file_keys_equal(file->input_id.entry, file->output_id.entry);
  for (uint32_t i = 0; i < targets.count; i++) is_target |= !strcmp(targets.items[i], file->input);
  return is_target || !strcmp(file->input, "-") ? NULL : spell_prerequisite(w, file->input);
}

bool depfile_add_rules(text* out, arena* a, const mirror* m, path_vec targets, path_vec shared,
                       diag_sink* sink) {
  writer w = {.out = out, .arena = a};
  path_vec needed = {0};
  for (uint32_t i = 0; i < shared.count; i++)
    vec_push(a->heap, &needed, spell_prerequisite(&w, shared.items[i]));
  for (uint32_t i = 0; i < m->files.count + m->aliases.count; i++) {
    const file_pair* file =
        i < m->files.count ? &m->files.items[i] : &m->aliases.items[i - m->files.count];
    const char* input = prerequisite_of(&w, file, targets);
    if (!targets.count) {
      add_rule(&w, file->output, input, needed);
    } else if (input) {
      vec_push(a->heap, &needed, input);
    }
  }
  for (uint32_t i = 0; i < targets.count; i++) add_rule(&w, targets.items[i], NULL, needed);
  // Without these, Make stops when a file that is no longer needed is deleted. Without the space,
  // CMake 3.20 takes the colon for a part of the name.
  for (uint32_t i = 0; i < needed.count; i++) add_path(&w, "", needed.items[i], ": \n");
  vec_free(a->heap, &needed);
  if (!w.unfit) return true;
  diag_error(sink,
             "A depfile cannot name '%s', because Make or Ninja would misread %s. Rename the file "
             "or its folder.",
             w.unfit, obstacle_in(a, w.unfit));
  return false;
}
