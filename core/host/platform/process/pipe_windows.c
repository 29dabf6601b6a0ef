// Only named pipes can be read in the background. WaitForMultipleObjects takes at most 64 handles,
// so each transfer ends in a completion routine instead, which runs while this thread sleeps.
#include <string.h>
#include <wchar.h>

#include "core/host/platform/process/pipe_internal.h"

int pipe_open(pipe_end* pipe, bool is_channel, HANDLE* other_end) {
  LARGE_INTEGER now;
  QueryPerformanceCounter(&now);
  wchar_t name[96];
  swprintf(name, sizeof name / sizeof *name, L"\\\\.\\pipe\\spvpass-%lu-%p-%lu",
           GetCurrentProcessId(), (void*)pipe, now.LowPart);
  // There is one instance, so if another process connects first, opening the other end fails.
  HANDLE ours = CreateNamedPipeW(
      name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_CAPACITY, PIPE_CAPACITY, 0, NULL);
  if (ours == INVALID_HANDLE_VALUE) return last_errno();
  pipe->handle = ours;
  HANDLE theirs = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                              is_channel ? FILE_FLAG_OVERLAPPED : 0, NULL);
  if (theirs == INVALID_HANDLE_VALUE) return last_errno();
  *other_end = theirs;
  return 0;
}

void pipe_close(pipe_end* pipe) {
  if (!pipe->handle) return;
  CancelIo(pipe->handle);
  while (pipe->is_reading) pipes_wait(INFINITE);
  CloseHandle(pipe->handle);
  pipe->handle = NULL;
}

static void CALLBACK finish_read(DWORD error, DWORD size, OVERLAPPED* request) {
  pipe_end* pipe = CONTAINING_RECORD(request, pipe_end, request);
  pipe->is_reading = false;
  pipe->has_ended = error;
  pipe->start = 0;
  pipe->end = size;
}

static bool has_news(const pipe_end* pipe) {
  return !pipe->handle || pipe->has_ended || pipe->start < pipe->end;
}

bool pipe_is_ready(pipe_end* pipe) {
  if (!has_news(pipe) && !pipe->is_reading) {
    pipe->request = (OVERLAPPED){0};
    pipe->is_reading =
        ReadFileEx(pipe->handle, pipe->buffer, sizeof pipe->buffer, &pipe->request, finish_read);
    pipe->has_ended = !pipe->is_reading;
  }
  return has_news(pipe);
}

size_t pipe_read(pipe_end* pipe, void* bytes, size_t size) {
  while (!pipe_is_ready(pipe)) pipes_wait(INFINITE);
  if (size > pipe->end - pipe->start) size = pipe->end - pipe->start;
  memcpy(bytes, pipe->buffer + pipe->start, size);
  pipe->start += (DWORD)size;
  return size;
}

// One read may have ended long ago, and a second takes all that the pipe holds now. So a process
// that never stops printing cannot keep us here.
void pipe_collect(pipe_end* pipe, char* buffer, size_t size) {
  for (int round = 0; round < 2; round++) {
    if (!pipe_is_ready(pipe)) pipes_wait(0);
    size_t length = strlen(buffer);
    if (has_news(pipe)) buffer[length + pipe_read(pipe, buffer + length, size - 1 - length)] = '\0';
    pipe->start = pipe->end;
  }
  if (pipe->has_ended) pipe_close(pipe);
}

typedef struct write_request {
  OVERLAPPED request;
  bool is_done;
  DWORD error, size;
} write_request;

static void CALLBACK finish_write(DWORD error, DWORD size, OVERLAPPED* request) {
  write_request* write = CONTAINING_RECORD(request, write_request, request);
  write->is_done = true;
  write->error = error;
  write->size = size;
}

bool pipe_write(pipe_end* pipe, const void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    write_request write = {0};
    DWORD piece = size - done < PIPE_CAPACITY ? (DWORD)(size - done) : PIPE_CAPACITY;
    if (!WriteFileEx(pipe->handle, (const char*)bytes + done, piece, &write.request, finish_write))
      return false;
    while (!write.is_done) pipes_wait(INFINITE);
    if (write.error) return false;
    done += write.size;
  }
  return true;
}
