// Changes files, and writes to consoles.
#include <errno.h>

#include "core/host/platform/windows_internal.h"

// A console would read bytes in its code page, so it is given UTF-16.
static int write_to_console(HANDLE console, const char* text, size_t size) {
  enum { MAX_PIECE = 4096, MAX_CONTINUATION_BYTES = 3 };
  while (size) {
    size_t piece = size < MAX_PIECE ? size : MAX_PIECE;
    for (int i = 0; i < MAX_CONTINUATION_BYTES && piece < size && (text[piece] & 0xC0) == 0x80; i++)
      piece--;
    wchar_t wide[MAX_PIECE];
    int length = MultiByteToWideChar(CP_UTF8, 0, text, (int)piece, wide, MAX_PIECE);
    if (!WriteConsoleW(console, wide, (DWORD)length, &(DWORD){0}, NULL)) return last_errno();
    text += piece;
    size -= piece;
  }
  return 0;
}

int os_write_all(os_stream stream, const void* bytes, size_t size) {
  enum { MAX_PIECE = 1 << 24 };
  HANDLE file = handle_of(stream);
  if (size && GetFileType(file) == FILE_TYPE_CHAR && os_is_terminal(stream))
    return write_to_console(file, bytes, size);
  DWORD put = 0;
  for (size_t done = 0; done < size; done += put) {
    DWORD piece = size - done < MAX_PIECE ? (DWORD)(size - done) : MAX_PIECE;
    if (!WriteFile(file, (const char*)bytes + done, piece, &put, NULL)) return last_errno();
  }
  return 0;
}

// Who may use a new file is decided by its folder. Only its attributes carry over.
int os_set_permissions(os_stream stream, uint32_t permissions) {
  DWORD kept = permissions & (FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED);
  FILE_BASIC_INFO basic = {.FileAttributes = kept | FILE_ATTRIBUTE_ARCHIVE};
  return errno_unless(
      SetFileInformationByHandle(handle_of(stream), FileBasicInfo, &basic, sizeof basic));
}

int os_open_anonymous(os_stream* stream) {
  *stream = OS_NO_STREAM;
  wchar_t folder[MAX_PATH + 1], path[MAX_PATH + 1];
  if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"spv", 0, path))
    return last_errno();
  HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING,
                            FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
  *stream = stream_of(file);
  int error = errno_unless(file != INVALID_HANDLE_VALUE);
  if (error) DeleteFileW(path);
  return error;
}

// A virus scanner or an indexer opens each new file for a moment, and no rename works meanwhile.
int os_rename(const char* from, const char* to) {
  enum { LONGEST_PAUSE_MILLISECONDS = 512 };
  wide_path wide_from, wide_to;
  int error = widen_path(from, &wide_from);
  if (!error) error = widen_path(to, &wide_to);
  if (error) return error;
  for (DWORD pause = 1;; pause *= 2) {
    error = errno_unless(MoveFileExW(wide_from.text, wide_to.text, MOVEFILE_REPLACE_EXISTING));
    if ((error != EACCES && error != EBUSY) || pause > LONGEST_PAUSE_MILLISECONDS) return error;
    Sleep(pause);
  }
}

int os_remove_file(const char* path) {
  wide_path wide;
  int error = widen_path(path, &wide);
  return error ? error : errno_unless(DeleteFileW(wide.text));
}

uint32_t os_process_id(void) { return GetCurrentProcessId(); }
