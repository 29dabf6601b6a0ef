// Lists, makes and removes folders with the functions of Windows.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "core/host/platform/clock.h"
#include "core/host/platform/folder.h"
#include "core/host/platform/windows_internal.h"

struct os_listing {
  HANDLE search;
  bool has_entry;  // `found` has not been given out yet
  WIN32_FIND_DATAW found;
  char name[OS_PATH_MAX];
};

static int start_search(const char* folder, os_listing* listing) {
  os_status status;
  int error = os_read_status(folder, &status);
  if (error || status.kind != OS_FILE_FOLDER) return error ? error : ENOTDIR;
  char pattern[OS_PATH_MAX + 2];
  (void)snprintf(pattern, sizeof pattern, "%s%s*", folder, *os_file_name(folder) ? "/" : "");
  wide_path wide;
  error = widen_path(pattern, &wide);
  if (error) return error;
  listing->search = FindFirstFileExW(wide.text, FindExInfoBasic, &listing->found,
                                     FindExSearchNameMatch, NULL, FIND_FIRST_EX_LARGE_FETCH);
  listing->has_entry = listing->search != INVALID_HANDLE_VALUE;
  // The root of an empty drive does not even have ".".
  return errno_unless(listing->has_entry || GetLastError() == ERROR_FILE_NOT_FOUND);
}

int os_open_listing(const char* folder, os_listing** listing) {
  *listing = malloc(sizeof **listing);
  int error = *listing ? start_search(folder, *listing) : ENOMEM;
  if (!error) return 0;
  free(*listing);
  *listing = NULL;
  return error;
}

int os_next_entry(os_listing* listing, os_entry* entry) {
  *entry = (os_entry){0};
  const WIN32_FIND_DATAW* found = &listing->found;
  while (listing->search != INVALID_HANDLE_VALUE) {
    if (!listing->has_entry && !FindNextFileW(listing->search, &listing->found))
      return errno_unless(GetLastError() == ERROR_NO_MORE_FILES);
    listing->has_entry = false;
    if (!wcscmp(found->cFileName, L".") || !wcscmp(found->cFileName, L"..")) continue;
    if (!narrow_path(found->cFileName, listing->name)) return ENAMETOOLONG;
    DWORD irregular = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT;
    *entry = (os_entry){listing->name, !(found->dwFileAttributes & irregular)};
    break;
  }
  return 0;
}

void os_close_listing(os_listing* listing) {
  if (listing->search != INVALID_HANDLE_VALUE) FindClose(listing->search);
  free(listing);
}

int os_make_folder(const char* path) {
  wide_path wide;
  int error = widen_path(path, &wide);
  return error ? error : errno_unless(CreateDirectoryW(wide.text, NULL));
}

// The folder takes its rights from the one around it. Each user has a private temporary folder.
int os_make_unique_folder(char* path) {
  enum { ATTEMPTS = 100, DIGITS = 6 };
  char* digits = path + strlen(path) - DIGITS;
  uint64_t number = (uint64_t)(os_clock() * 1e7) + os_process_id();
  int error = EEXIST;
  for (int i = 0; error == EEXIST && i < ATTEMPTS; i++) {
    (void)snprintf(digits, DIGITS + 1, "%06x", (unsigned)(number++ & 0xFFFFFF));
    error = os_make_folder(path);
  }
  return error;
}

// Removes a file, a link or an empty folder.
static bool remove_entry(const char* path) {
  wide_path wide;
  if (widen_path(path, &wide)) return false;
  if (DeleteFileW(wide.text) || RemoveDirectoryW(wide.text)) return true;
  // A read-only file cannot be deleted.
  DWORD attributes = GetFileAttributesW(wide.text);
  return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY &&
         SetFileAttributesW(wide.text, FILE_ATTRIBUTE_NORMAL) &&
         (DeleteFileW(wide.text) || RemoveDirectoryW(wide.text));
}

// The buffer holds the path of each entry in turn. Its size limits the depth of the recursion.
static bool remove_tree(char path[OS_PATH_MAX]) {
  if (remove_entry(path)) return true;
  os_status status;
  int error = os_read_entry_status(path, &status);
  os_listing* listing = NULL;
  if (error || status.kind != OS_FILE_FOLDER || os_open_listing(path, &listing))
    return error == ENOENT;
  size_t length = strlen(path), room = OS_PATH_MAX - length;
  for (os_entry entry; !os_next_entry(listing, &entry) && entry.name;) {
    if ((size_t)snprintf(path + length, room, "/%s", entry.name) < room) remove_tree(path);
  }
  os_close_listing(listing);
  path[length] = '\0';
  return remove_entry(path);
}

// This tries several times, because a process that is just being killed may have a file open.
void os_remove_folder(const char* path) {
  enum { ATTEMPTS = 10, PAUSE_MILLISECONDS = 50 };
  char buffer[OS_PATH_MAX];
  if (snprintf(buffer, sizeof buffer, "%s", path) >= OS_PATH_MAX) return;
  for (int i = 0; i < ATTEMPTS && !remove_tree(buffer); i++) Sleep(PAUSE_MILLISECONDS);
}
