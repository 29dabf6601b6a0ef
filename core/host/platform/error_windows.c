// Turns the errors of Windows into errno values, and those into words.
#include <errno.h>
#include <string.h>

#include "core/host/platform/windows_internal.h"

int errno_of(DWORD error) {
  // clang-format off
  switch (error) {
    case ERROR_FILE_NOT_FOUND: case ERROR_PATH_NOT_FOUND: case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH: case ERROR_BAD_NET_NAME: case ERROR_NOT_READY: return ENOENT;
    case ERROR_INVALID_NAME: case ERROR_BAD_PATHNAME: case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_ACCESS_DENIED: case ERROR_PRIVILEGE_NOT_HELD: return EACCES;
    case ERROR_SHARING_VIOLATION: case ERROR_LOCK_VIOLATION: case ERROR_USER_MAPPED_FILE: return EBUSY;
    case ERROR_FILE_EXISTS: case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_CANT_RESOLVE_FILENAME: return ELOOP;
    case ERROR_DISK_FULL: case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_NOT_ENOUGH_MEMORY: case ERROR_OUTOFMEMORY: case ERROR_COMMITMENT_LIMIT: return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_BROKEN_PIPE: case ERROR_NO_DATA: case ERROR_PIPE_NOT_CONNECTED: return EPIPE;
    case ERROR_INVALID_HANDLE: return EBADF;
    case ERROR_INVALID_PARAMETER: return EINVAL;
    case ERROR_BAD_EXE_FORMAT: case ERROR_BAD_FORMAT: return ENOEXEC;
    default: return EIO;
  }
  // clang-format on
}

const char* os_describe_error(int error, char* buffer, size_t size) {
  if (error == EBUSY) return "Another program has it open";
  if (error == EILSEQ) return "Windows does not allow that name";
  if (error == ELOOP) return "Too many levels of symbolic links";
  return strerror_s(buffer, size, error) ? "Unknown error" : buffer;
}
