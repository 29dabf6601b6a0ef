// Starts processes. Only one thread does that, so a handle can be made inheritable for one call.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#include "core/host/platform/process/command_line_internal.h"
#include "core/host/platform/process/spawn_internal.h"

// This attribute is new in Windows 10, and MinGW's headers lack it.
#define JOB_LIST_ATTRIBUTE 0x2000D

handle_word handle_to_word(HANDLE handle) {
  handle_word word;
  snprintf(word.digits, sizeof word.digits, "%ld", (long)HandleToLong(handle));
  return word;
}

HANDLE handle_from_word(const char* word) {
  HANDLE handle = LongToHandle(strtol(word, NULL, 10));
  DWORD flags = 0;
  bool is_inherited = GetHandleInformation(handle, &flags) && flags & HANDLE_FLAG_INHERIT;
  return is_inherited && SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) ? handle : NULL;
}

static void set_inheritance(const spawn_request* request, DWORD flags) {
  HANDLE handles[] = {request->output, request->errors, request->passed[0], request->passed[1]};
  for (size_t i = 0; i < sizeof handles / sizeof *handles; i++) {
    if (handles[i]) SetHandleInformation(handles[i], HANDLE_FLAG_INHERIT, flags);
  }
}

// Where this process has no console, each new one would open a window of its own.
static DWORD creation_flags(const spawn_request* request) {
  DWORD flags =
      EXTENDED_STARTUPINFO_PRESENT | (request->is_isolated ? CREATE_NEW_PROCESS_GROUP : 0);
  if (GetConsoleCP()) return flags;
  return flags | (request->is_this_program ? DETACHED_PROCESS : CREATE_NO_WINDOW);
}

static STARTUPINFOW choose_streams(const spawn_request* request, HANDLE nothing) {
  STARTUPINFOW start = {.cb = sizeof(STARTUPINFOEXW), .dwFlags = STARTF_USESTDHANDLES};
  bool shares = !request->is_isolated;
  start.hStdInput = shares ? handle_of(OS_STDIN) : nothing;
  start.hStdOutput = shares ? handle_of(OS_STDOUT) : request->output ? request->output : nothing;
  start.hStdError = shares ? handle_of(OS_STDERR) : request->errors ? request->errors : nothing;
  return start;
}

// With a NULL `program`, Windows searches for the line's first word.
static int create_process(spawned* child, const spawn_request* request, const wchar_t* program,
                          wchar_t* line, void* attributes) {
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
  HANDLE nothing = CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, SHARE_ALL, &inherited,
                               OPEN_EXISTING, 0, NULL);
  if (nothing == INVALID_HANDLE_VALUE) return last_errno();
  STARTUPINFOEXW start = {choose_streams(request, nothing), attributes};
  PROCESS_INFORMATION created = {0};
  set_inheritance(request, HANDLE_FLAG_INHERIT);
  int error = errno_unless(CreateProcessW(program, line, NULL, NULL, TRUE, creation_flags(request),
                                          NULL, NULL, &start.StartupInfo, &created));
  set_inheritance(request, 0);
  CloseHandle(nothing);
  close_if_open(created.hThread);
  child->process = created.hProcess;
  child->id = created.dwProcessId;
  return error;
}

// The shell's full path is given, as a search would look in the working folder first.
static const wchar_t* choose_program(const spawn_request* request, const command_line* line,
                                     wide_path* path) {
  if (request->is_this_program)
    return GetModuleFileNameW(NULL, path->text, OS_PATH_MAX) ? path->text : NULL;
  if (!line->is_for_shell || !GetSystemDirectoryW(path->text, MAX_PATH)) return NULL;
  return wcscat(path->text, L"\\cmd.exe");
}

// The process is in the job from its start, so it cannot be left behind if this one is killed.
static int add_job(HANDLE* job, void* attributes) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                     JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                     JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
  *job = CreateJobObjectW(NULL, NULL);
  return errno_unless(
      *job &&
      SetInformationJobObject(*job, JobObjectExtendedLimitInformation, &limits, sizeof limits) &&
      UpdateProcThreadAttribute(attributes, 0, JOB_LIST_ATTRIBUTE, job, sizeof *job, NULL, NULL));
}

static int spawn_line(spawned* child, const spawn_request* request, const wchar_t* program,
                      wchar_t* line) {
  uint64_t storage[32];
  void* attributes = storage;
  if (!InitializeProcThreadAttributeList(attributes, 1, 0, &(SIZE_T){sizeof storage}))
    return last_errno();
  *child = (spawned){0};
  int error = request->has_job ? add_job(&child->job, attributes) : 0;
  if (!error) error = create_process(child, request, program, line, attributes);
  DeleteProcThreadAttributeList(attributes);
  if (error) close_if_open(child->job);
  return error;
}

int spawn(spawned* child, const spawn_request* request) {
  command_line line = {0};
  if (request->words) {
    command_line_from_words(&line, request->words);
  } else {
    command_line_for_shell(&line, request->shell_line);
  }
  if (line.length == MAX_COMMAND_LINE) return E2BIG;
  wchar_t* wide_line = to_utf16(line.text);
  if (!wide_line) return ENOMEM;
  wide_path path;
  int error = spawn_line(child, request, choose_program(request, &line, &path), wide_line);
  free(wide_line);
  return error;
}

double job_cpu_seconds(HANDLE job) {
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION used = {0};
  QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &used, sizeof used, NULL);
  return (double)(used.TotalUserTime.QuadPart + used.TotalKernelTime.QuadPart) * SECONDS_PER_TICK;
}

DWORD spawned_finish(spawned* child) {
  if (WaitForSingleObject(child->process, 0) != WAIT_OBJECT_0)
    TerminateProcess(child->process, STATUS_CONTROL_C_EXIT);
  close_if_open(child->job);
  WaitForSingleObject(child->process, INFINITE);
  DWORD status = 0;
  GetExitCodeProcess(child->process, &status);
  CloseHandle(child->process);
  *child = (spawned){0};
  return status;
}
