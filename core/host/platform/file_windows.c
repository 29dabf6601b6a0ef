// Opens, reads and examines files. No stream goes through the C library, so all are binary.
#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "core/host/platform/windows_internal.h"

HANDLE handle_of(os_stream stream) {
  static const DWORD standard[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
  bool is_standard = stream >= OS_STDIN && stream <= OS_STDERR;
  return is_standard ? GetStdHandle(standard[stream]) : LongToHandle(stream);
}

int open_to_examine(const wide_path* path, DWORD flags, HANDLE* file) {
  *file = CreateFileW(path->text, FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING,
                      FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
  return errno_unless(*file != INVALID_HANDLE_VALUE);
}

// Status

// ReFS, which a Dev Drive has, needs more than the 64 bits of a file's index to tell files apart.
static uint64_t read_inode(HANDLE file, const BY_HANDLE_FILE_INFORMATION* basic) {
  FILE_ID_INFO id;
  if (!GetFileInformationByHandleEx(file, FileIdInfo, &id, sizeof id))
    return (uint64_t)basic->nFileIndexHigh << 32 | basic->nFileIndexLow;
  uint64_t halves[2];
  memcpy(halves, &id.FileId, sizeof halves);
  return halves[0] ^ halves[1] * UINT64_C(0x9E3779B97F4A7C15);
}

// Files that are in the cloud or compressed are reparse points too, but name no other file.
static bool is_link(HANDLE file, DWORD attributes) {
  FILE_ATTRIBUTE_TAG_INFO tag;
  return attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
         GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
         IsReparseTagNameSurrogate(tag.ReparseTag);
}

static int read_status(HANDLE file, bool may_be_link, os_status* status) {
  *status = (os_status){0};
  DWORD type = GetFileType(file);
  if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE) {
    *status = (os_status){.kind = type == FILE_TYPE_CHAR ? OS_FILE_DEVICE : OS_FILE_OTHER,
                          .inode = (uintptr_t)file};
    return 0;
  }
  BY_HANDLE_FILE_INFORMATION basic;
  if (!GetFileInformationByHandle(file, &basic)) return last_errno();
  DWORD attributes = basic.dwFileAttributes;
  *status =
      (os_status){.kind = attributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FILE_FOLDER : OS_FILE_REGULAR,
                  .permissions = attributes,
                  .device = basic.dwVolumeSerialNumber,
                  .inode = read_inode(file, &basic),
                  .name_count = basic.nNumberOfLinks,
                  .size = (uint64_t)basic.nFileSizeHigh << 32 | basic.nFileSizeLow,
                  .modified = ticks_of(basic.ftLastWriteTime) * 100};
  if (may_be_link && is_link(file, attributes)) status->kind = OS_FILE_LINK;
  return 0;
}

// Names such as NUL and CON become \\.\NAME. They are not opened, as that would use up a pipe's one
// connection.
static os_file_kind device_kind(const wchar_t* path) {
  if (wcsncmp(path, L"\\\\.\\", 4) != 0 || wcschr(path, L':')) return OS_FILE_MISSING;
  return _wcsnicmp(path + 4, L"pipe\\", 5) ? OS_FILE_DEVICE : OS_FILE_OTHER;
}

static int read_path_status(const char* path, DWORD flags, os_status* status) {
  *status = (os_status){0};
  wide_path wide;
  int error = widen_path(path, &wide);
  if (error || (status->kind = device_kind(wide.text))) return error;
  HANDLE file = NULL;
  error = open_to_examine(&wide, flags, &file);
  if (error) return error;
  error = read_status(file, flags & FILE_FLAG_OPEN_REPARSE_POINT, status);
  CloseHandle(file);
  return error;
}

int os_read_status(const char* path, os_status* status) {
  return read_path_status(path, 0, status);
}

int os_read_entry_status(const char* path, os_status* status) {
  return read_path_status(path, FILE_FLAG_OPEN_REPARSE_POINT, status);
}

int os_read_stream_status(os_stream stream, os_status* status) {
  return read_status(handle_of(stream), false, status);
}

bool os_exists(const char* path) { return !os_read_status(path, &(os_status){0}); }

// The right to write to a file is the same bit as the right to add a file to a folder.
int os_check_writable(const char* path) {
  wide_path wide;
  int error = widen_path(path, &wide);
  if (error || device_kind(wide.text)) return error;
  HANDLE file = CreateFileW(wide.text, FILE_WRITE_DATA, SHARE_ALL, NULL, OPEN_EXISTING,
                            FILE_FLAG_BACKUP_SEMANTICS, NULL);
  return errno_unless(file != INVALID_HANDLE_VALUE && CloseHandle(file));
}

bool os_is_terminal(os_stream stream) { return GetConsoleMode(handle_of(stream), &(DWORD){0}); }

// Reading

int os_open(const char* path, os_open_mode mode, os_stream* stream) {
  static const DWORD access[] = {[OS_OPEN_READ] = GENERIC_READ,
                                 [OS_OPEN_WRITE] = GENERIC_WRITE,
                                 [OS_OPEN_APPEND] = FILE_APPEND_DATA | SYNCHRONIZE,
                                 [OS_OPEN_CREATE] = GENERIC_WRITE};
  *stream = OS_NO_STREAM;
  wide_path wide;
  int error = widen_path(path, &wide);
  if (error) return error;
  HANDLE file = CreateFileW(wide.text, access[mode], SHARE_ALL, NULL,
                            mode == OS_OPEN_CREATE ? CREATE_NEW : OPEN_EXISTING, 0, NULL);
  *stream = stream_of(file);
  error = errno_unless(file != INVALID_HANDLE_VALUE);
  os_status status;
  bool is_folder =
      error == EACCES && !os_read_status(path, &status) && status.kind == OS_FILE_FOLDER;
  return is_folder ? EISDIR : error;
}

int os_close(os_stream stream) { return errno_unless(CloseHandle(handle_of(stream))); }

static int read_from(HANDLE file, OVERLAPPED* place, void* bytes, size_t size, size_t* got) {
  enum { MAX_PIECE = 1 << 24 };
  DWORD count = 0;
  BOOL is_read = ReadFile(file, bytes, size < MAX_PIECE ? (DWORD)size : MAX_PIECE, &count, place);
  *got = count;
  DWORD error = is_read ? 0 : GetLastError();
  return is_read || error == ERROR_BROKEN_PIPE || error == ERROR_HANDLE_EOF ? 0 : errno_of(error);
}

int os_read(os_stream stream, void* bytes, size_t size, size_t* got) {
  return read_from(handle_of(stream), NULL, bytes, size, got);
}

int os_read_at(os_stream stream, uint64_t offset, void* bytes, size_t size, size_t* got) {
  HANDLE file = handle_of(stream);
  LARGE_INTEGER position = {0};
  SetFilePointerEx(file, position, &position, FILE_CURRENT);
  OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
  int error = read_from(file, &place, bytes, size, got);
  SetFilePointerEx(file, position, NULL, FILE_BEGIN);
  return error;
}
