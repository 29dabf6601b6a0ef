// Paths with drives, network shares and either separator.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "core/host/platform/folder.h"
#include "core/host/platform/strings.h"
#include "core/host/platform/windows_internal.h"

// These lift the limit of MAX_PATH, for a path on a drive and one on a share.
#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC"

enum { LONG_PREFIX_LENGTH = 4, LONG_SHARE_PREFIX_LENGTH = 7 };
// The path of a folder must leave room for a short name in it.
enum { SHORT_PATH_LIMIT = MAX_PATH - 13 };

// Spelling

static bool has_drive(const char* path) {
  return (*path | 0x20) >= 'a' && (*path | 0x20) <= 'z' && path[1] == ':';
}

static const char* after_name(const char* at) {
  at += strcspn(at, OS_SEPARATORS);
  return at + (*at != '\0');
}

size_t os_root_length(const char* path) {
  if (has_drive(path)) return 2 + os_is_separator(path[2]);
  if (!os_is_separator(path[0])) return 0;
  if (!os_is_separator(path[1])) return 1;
  // A server and a share follow, or "?" and a drive, or "?", "UNC", a server and a share.
  const char* end = after_name(after_name(path + 2));
  if (path[2] == '?' && end - path == 8 && !_strnicmp(path + 4, "UNC", 3))
    end = after_name(after_name(end));
  return (size_t)(end - path);
}

size_t os_folder_length(const char* path) {
  size_t root = os_root_length(path), length = strlen(path);
  while (length > root && !os_is_separator(path[length - 1])) length--;
  return length;
}

static void replace_separators(char* path, char separator) {
  for (; (path = strpbrk(path, OS_SEPARATORS)); path++) *path = separator;
}

void os_use_slashes(char* path) { replace_separators(path, '/'); }

void os_use_native_separators(char* path) { replace_separators(path, '\\'); }

void os_fold_case(char path[OS_PATH_MAX]) {
  wchar_t wide[OS_PATH_MAX], folded[OS_PATH_MAX];
  char result[OS_PATH_MAX];
  if (MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, OS_PATH_MAX) &&
      LCMapStringW(LOCALE_INVARIANT, LCMAP_LOWERCASE, wide, -1, folded, OS_PATH_MAX) &&
      narrow_path(folded, result))
    memcpy(path, result, strlen(result) + 1);
}

// Conversion

// Puts `prefix` in the place of the first `dropped` characters.
static void add_prefix(wchar_t* path, const wchar_t* prefix, size_t dropped) {
  wmemmove(path + wcslen(prefix), path + dropped, wcslen(path) + 1 - dropped);
  wmemcpy(path, prefix, wcslen(prefix));
}

int widen_path(const char* path, wide_path* wide) {
  if (!*path) return ENOENT;
  wchar_t typed[OS_PATH_MAX];
  if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, typed, OS_PATH_MAX))
    return GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
  wchar_t* full = wide->text;
  DWORD length = GetFullPathNameW(typed, OS_PATH_MAX, full, NULL);
  if (!length) return last_errno();
  if (length >= OS_PATH_MAX) return ENAMETOOLONG;
  if (length <= SHORT_PATH_LIMIT) return 0;
  if (full[1] == L':') {
    add_prefix(full, LONG_PREFIX, 0);
  } else if (full[2] != L'?' && full[2] != L'.') {
    add_prefix(full, LONG_SHARE_PREFIX, 1);
  }
  return 0;
}

bool narrow_path(const wchar_t* wide, char path[OS_PATH_MAX]) {
  int start = 0;
  if (!wcsncmp(wide, LONG_SHARE_PREFIX L"\\", LONG_SHARE_PREFIX_LENGTH + 1)) {
    wide += LONG_SHARE_PREFIX_LENGTH;
    path[start++] = '/';
  } else if (!wcsncmp(wide, LONG_PREFIX, LONG_PREFIX_LENGTH) && wide[LONG_PREFIX_LENGTH] &&
             wide[LONG_PREFIX_LENGTH + 1] == L':') {
    wide += LONG_PREFIX_LENGTH;
  }
  if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path + start, OS_PATH_MAX - start, NULL, NULL))
    return false;
  os_use_slashes(path);
  return true;
}

// Where paths lead

bool os_real_path(const char* path, char real[OS_PATH_MAX]) {
  wide_path wide;
  HANDLE file = NULL;
  if (widen_path(path, &wide) || open_to_examine(&wide, 0, &file)) return false;
  wchar_t resolved[OS_PATH_MAX];
  DWORD length = GetFinalPathNameByHandleW(file, resolved, OS_PATH_MAX, VOLUME_NAME_DOS);
  CloseHandle(file);
  // Some virtual drives cannot say what their files are called.
  return length < OS_PATH_MAX && narrow_path(length ? resolved : wide.text, real);
}

bool module_path(HMODULE module, char path[OS_PATH_MAX]) {
  wchar_t wide[OS_PATH_MAX];
  char loaded[OS_PATH_MAX];
  DWORD length = GetModuleFileNameW(module, wide, OS_PATH_MAX);
  return length && length < OS_PATH_MAX && narrow_path(wide, loaded) && os_real_path(loaded, path);
}

static bool is_link(const char* path) {
  os_status status;
  return !os_read_entry_status(path, &status) && status.kind == OS_FILE_LINK;
}

// This goes to the end of a chain of links at once, and cannot follow one that leads nowhere.
int os_follow_link(char path[OS_PATH_MAX]) {
  char real[OS_PATH_MAX];
  if (!is_link(path) || !os_real_path(path, real) || is_link(real)) return EINVAL;
  memcpy(path, real, strlen(real) + 1);
  return 0;
}

// Whether the path leads to a file if another name that matches takes the place of one of its own.
static bool has_other_match(const char* path, const char* name, size_t length) {
  char other[2 * OS_PATH_MAX], pattern[OS_PATH_MAX];
  (void)snprintf(pattern, sizeof pattern, "%.*s", (int)length, name);
  (void)snprintf(other, sizeof other, "%.*s.", (int)(name - path), path);
  os_listing* listing = NULL;
  if (os_open_listing(other, &listing)) return false;
  bool is_found = false;
  for (os_entry entry; !is_found && !os_next_entry(listing, &entry) && entry.name;) {
    if (!strcmp(entry.name, pattern) || !os_matches_wildcards(pattern, entry.name)) continue;
    (void)snprintf(other, sizeof other, "%.*s%s%s", (int)(name - path), path, entry.name,
                   name + length);
    is_found = os_exists(other);
  }
  os_close_listing(listing);
  return is_found;
}

bool os_path_matches_other_files(const char* path) {
  for (const char* name = path + os_root_length(path); *name; name = after_name(name)) {
    size_t length = strcspn(name, OS_SEPARATORS);
    if (strcspn(name, "[") < length && has_other_match(path, name, length)) return true;
  }
  return false;
}
