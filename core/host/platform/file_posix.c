// Opens, reads and examines files.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/host/platform/file.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static os_file_kind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return OS_FILE_REGULAR;
  if (S_ISDIR(mode)) return OS_FILE_FOLDER;
  if (S_ISLNK(mode)) return OS_FILE_LINK;
  return S_ISCHR(mode) ? OS_FILE_DEVICE : OS_FILE_OTHER;
}

// `result` is what the call that filled in `from` returned.
static int convert_status(int result, const struct stat* from, os_status* status) {
  *status = (os_status){0};
  if (result) return errno;
  *status = (os_status){
      .kind = kind_of(from->st_mode),
      .permissions = from->st_mode & 0777,
      .device = from->st_dev,
      .inode = from->st_ino,
      .name_count = from->st_nlink,
      .size = (uint64_t)from->st_size,
      .modified = (uint64_t)from->st_mtim.tv_sec * 1000000000 + (uint64_t)from->st_mtim.tv_nsec};
  return 0;
}

int os_read_status(const char* path, os_status* status) {
  struct stat raw;
  return convert_status(stat(path, &raw), &raw, status);
}

int os_read_entry_status(const char* path, os_status* status) {
  struct stat raw;
  return convert_status(lstat(path, &raw), &raw, status);
}

int os_read_stream_status(os_stream stream, os_status* status) {
  struct stat raw;
  return convert_status(fstat(stream, &raw), &raw, status);
}

bool os_exists(const char* path) { return !access(path, F_OK); }

int os_check_writable(const char* path) { return access(path, W_OK) ? errno : 0; }

bool os_is_terminal(os_stream stream) { return isatty(stream); }

int os_open(const char* path, os_open_mode mode, os_stream* stream) {
  static const int flags[] = {[OS_OPEN_READ] = O_RDONLY,
                              [OS_OPEN_WRITE] = O_WRONLY,
                              [OS_OPEN_APPEND] = O_WRONLY | O_APPEND,
                              [OS_OPEN_CREATE] = O_WRONLY | O_CREAT | O_EXCL};
  *stream = open(path, flags[mode] | O_CLOEXEC, 0666);
  return *stream < 0 ? errno : 0;
}

int os_close(os_stream stream) { return close(stream) ? errno : 0; }

int os_read(os_stream stream, void* bytes, size_t size, size_t* got) {
  ssize_t count = 0;
  do count = read(stream, bytes, size);
  while (count < 0 && errno == EINTR);
  *got = count < 0 ? 0 : (size_t)count;
  return count < 0 ? errno : 0;
}

int os_read_at(os_stream stream, uint64_t offset, void* bytes, size_t size, size_t* got) {
  ssize_t count = pread(stream, bytes, size, (off_t)offset);
  *got = count < 0 ? 0 : (size_t)count;
  return count < 0 ? errno : 0;
}

// The strerror_r of glibc and Android returns the words, and that of POSIX returns a status.
const char* os_describe_error(int error, char* buffer, size_t size) {
#if defined(__GLIBC__) || defined(__ANDROID__)
  return strerror_r(error, buffer, size);
#else
  return strerror_r(error, buffer, size) ? "Unknown error" : buffer;
#endif
}
