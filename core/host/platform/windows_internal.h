// What the Windows files of this layer share. They call only the UTF-16 forms of the system's
// functions, so that names in any script work whatever the code page is.
#ifndef CORE_HOST_PLATFORM_WINDOWS_INTERNAL_H
#define CORE_HOST_PLATFORM_WINDOWS_INTERNAL_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "core/host/platform/file.h"

// The static library shows these names to the program that links it. The build gives a prefix to
// all others, but it learns them from the Linux library.
#define end_process spvp_host_end_process
#define errno_of spvp_host_errno_of
#define handle_of spvp_host_handle_of
#define hold_interrupts spvp_host_hold_interrupts
#define interrupt_process spvp_host_interrupt_process
#define is_interrupt_pending spvp_host_is_interrupt_pending
#define module_path spvp_host_module_path
#define narrow_path spvp_host_narrow_path
#define open_to_examine spvp_host_open_to_examine
#define release_interrupts spvp_host_release_interrupts
#define to_utf16 spvp_host_to_utf16
#define to_utf8 spvp_host_to_utf8
#define widen_path spvp_host_widen_path

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

// Errors

int errno_of(DWORD error);
static inline int last_errno(void) { return errno_of(GetLastError()); }
static inline int errno_unless(BOOL has_succeeded) { return has_succeeded ? 0 : last_errno(); }

// Text and paths

// These return a block for `free`, or NULL if memory has run out.
wchar_t* to_utf16(const char* text);
char* to_utf8(const wchar_t* text);

typedef struct wide_path {
  wchar_t text[OS_PATH_MAX + 8];
} wide_path;

// Makes an absolute path with backslashes, which may be longer than MAX_PATH. Returns 0 or an errno
// value.
int widen_path(const char* path, wide_path* wide);
// Writes a path that the system has given, with slashes. False if it is too long.
bool narrow_path(const wchar_t* wide, char path[OS_PATH_MAX]);
// Writes the real path of a loaded DLL, or with NULL that of the program.
bool module_path(HMODULE module, char path[OS_PATH_MAX]);

// Files

// A handle has 32 significant bits and is a multiple of 4, so it fits into an os_stream and is
// never taken for a standard one.
HANDLE handle_of(os_stream stream);
static inline os_stream stream_of(HANDLE handle) { return HandleToLong(handle); }

// Opens a file or a folder only to ask about it. Returns 0 or an errno value.
int open_to_examine(const wide_path* path, DWORD flags, HANDLE* file);

// Interrupts

// Ends the process with that status, as soon as nothing holds interrupts back. It is for a thread
// other than the one that holds them.
_Noreturn void interrupt_process(DWORD status);
void hold_interrupts(void);
void release_interrupts(void);
bool is_interrupt_pending(void);

// Runs no handler, and no code of any DLL.
_Noreturn void end_process(DWORD status);

// Times

static inline uint64_t ticks_of(FILETIME time) {
  return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

#define SECONDS_PER_TICK 1e-7

#endif
