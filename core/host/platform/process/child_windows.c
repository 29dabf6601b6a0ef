// The child runs in a job, which Windows kills when the last handle to it closes. That happens even
// if this process is killed.
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "core/host/platform/clock.h"
#include "core/host/platform/process/child.h"
#include "core/host/platform/process/pipe_internal.h"
#include "core/host/platform/process/spawn_internal.h"
#include "core/host/platform/process/time_meter.h"

enum { POLL_MILLISECONDS = 50 };

static int create_output_file(const char* path, HANDLE* file) {
  wide_path wide;
  int error = widen_path(path, &wide);
  if (error) return error;
  HANDLE created = CreateFileW(wide.text, GENERIC_WRITE, SHARE_ALL, NULL, CREATE_ALWAYS, 0, NULL);
  if (created == INVALID_HANDLE_VALUE) return last_errno();
  *file = created;
  return 0;
}

// The child inherits the variable from this process, which has it only for that moment. The C
// library's copy of the environment is not changed, and so still has the earlier value.
static int spawn_with_variable(spawned* child, const spawn_request* request,
                               const process_launch* launch) {
  if (!launch->variable) return spawn(child, request);
  wchar_t *name = to_utf16(launch->variable), *value = to_utf16(launch->value);
  int error = name && value ? errno_unless(SetEnvironmentVariableW(name, value)) : ENOMEM;
  if (!error) {
    error = spawn(child, request);
    SetEnvironmentVariableW(name, _wgetenv(name));
  }
  free(name);
  free(value);
  return error;
}

static int start_child(spawned* child, const process_launch* launch, pipe_end* output) {
  HANDLE pipe = NULL, file = NULL;
  int error = pipe_open(output, false, &pipe);
  if (!error && launch->output_path) error = create_output_file(launch->output_path, &file);
  spawn_request request = {.words = launch->words,
                           .shell_line = launch->shell_line,
                           .is_isolated = true,
                           .output = file ? file : pipe,
                           .errors = pipe,
                           .has_job = true};
  if (!error) error = spawn_with_variable(child, &request, launch);
  close_if_open(pipe);
  close_if_open(file);
  return error;
}

// False if the time is up. The end of the output is not the end of the child.
static bool wait_for_child(process_result* result, const process_launch* launch,
                           const spawned* child, pipe_end* output, uint32_t seconds) {
  time_meter meter = time_meter_for_child((int)child->id, HandleToLong(child->job));
  do {
    if (seconds) result->seconds = time_meter_read(&meter, os_clock());
    if (seconds && process_is_over_limit(launch, result->seconds, seconds)) return false;
    pipe_collect(output, result->output, sizeof result->output);
    pipe_is_ready(output);
  } while (WaitForSingleObjectEx(child->process, POLL_MILLISECONDS, TRUE) != WAIT_OBJECT_0);
  meter.cpu = fmax(meter.cpu, job_cpu_seconds(child->job));
  result->seconds = time_meter_total(&meter);
  pipe_collect(output, result->output, sizeof result->output);
  return true;
}

void process_run(process_result* result, const process_launch* launch, uint32_t seconds) {
  *result = (process_result){.end = PROCESS_NOT_STARTED};
  pipe_end output = {0};
  spawned child = {0};
  result->code = start_child(&child, launch, &output);
  if (!result->code) {
    bool has_ended = wait_for_child(result, launch, &child, &output, seconds);
    DWORD status = spawned_finish(&child);
    result->end = is_crash_status(status) ? PROCESS_SIGNALLED : PROCESS_EXITED;
    result->code = has_ended ? (int)status : 0;
    if (!has_ended) result->end = PROCESS_TIMED_OUT;
  }
  pipe_close(&output);
}
