// An os_listing is a DIR.
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/platform/folder.h"

int os_open_listing(const char* folder, os_listing** listing) {
  *listing = (os_listing*)opendir(folder);
  return *listing ? 0 : errno;
}

int os_next_entry(os_listing* listing, os_entry* entry) {
  *entry = (os_entry){0};
  for (;;) {
    errno = 0;
    const struct dirent* next = readdir((DIR*)listing);
    if (!next) return errno;
    if (!strcmp(next->d_name, ".") || !strcmp(next->d_name, "..")) continue;
    *entry = (os_entry){next->d_name, next->d_type == DT_REG};
    return 0;
  }
}

void os_close_listing(os_listing* listing) { closedir((DIR*)listing); }

int os_make_folder(const char* path) { return mkdir(path, 0777) ? errno : 0; }

int os_make_unique_folder(char* path) { return mkdtemp(path) ? 0 : errno; }

static int remove_entry(const char* path, const struct stat* status, int type, struct FTW* place) {
  (void)status;
  (void)type;
  (void)place;
  return remove(path) && errno != ENOENT;
}

// This tries several times, because a process that is just being killed may add a last file.
void os_remove_folder(const char* path) {
  enum { ATTEMPTS = 4, OPEN_FOLDERS = 16 };
  for (int i = 0; i < ATTEMPTS && nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) > 0;)
    i++;
}
