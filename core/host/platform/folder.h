// Lists, makes and removes folders. Each function that returns an int returns 0 for success, or
// else an errno value.
#ifndef CORE_HOST_PLATFORM_FOLDER_H
#define CORE_HOST_PLATFORM_FOLDER_H

#include <stdbool.h>

// A folder that is being listed.
typedef struct os_listing os_listing;

typedef struct os_entry {
  const char* name;  // valid until the next call, and NULL after the last entry
  bool is_regular;   // true only if the listing itself shows that, which saves reading its status
} os_entry;

int os_open_listing(const char* folder, os_listing** listing);
// Gives the entries in no particular order, and leaves out "." and "..".
int os_next_entry(os_listing* listing, os_entry* entry);
void os_close_listing(os_listing* listing);

int os_make_folder(const char* path);
// Makes a folder that only its owner can enter. The path must end in XXXXXX, which is replaced by
// characters that make the name a new one.
int os_make_unique_folder(char* path);
// Removes the folder and all that is in it, as far as it can. It follows no links.
void os_remove_folder(const char* path);

#endif
