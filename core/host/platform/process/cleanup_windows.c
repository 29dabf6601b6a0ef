// A helper is started as `spvpass FLAG FOLDER HANDLE`. It waits on that handle for this process to
// end, and then removes the folder.
#include <string.h>

#include "core/host/platform/folder.h"
#include "core/host/platform/process/cleanup.h"
#include "core/host/platform/process/helper.h"
#include "core/host/platform/process/spawn_internal.h"

#define HELPER_FLAG "--internal-remove-folder"

folder_cleanup cleanup_start(const char* folder) {
  HANDLE self = OpenProcess(SYNCHRONIZE, FALSE, GetCurrentProcessId());
  handle_word word = handle_to_word(self);
  spawn_request request = {
      .words = (const char*[]){"spvpass", HELPER_FLAG, folder, word.digits, NULL},
      .is_this_program = true,
      .is_isolated = true,
      .passed = {self}};
  spawned helper = {0};
  bool is_started = self && !spawn(&helper, &request);
  close_if_open(self);
  return (folder_cleanup){folder, is_started ? HandleToLong(helper.process) : -1, -1};
}

void cleanup_finish(const folder_cleanup* cleanup) {
  os_remove_folder(cleanup->folder);
  if (cleanup->process > 0) spawned_finish(&(spawned){.process = LongToHandle(cleanup->process)});
}

// Jobs and threads do the work of the other helpers that POSIX needs.
void os_helper_serve(int count, char** words) {
  if (count != 4 || strcmp(words[1], HELPER_FLAG) != 0) return;
  HANDLE parent = handle_from_word(words[3]);
  if (parent && WaitForSingleObject(parent, INFINITE) == WAIT_OBJECT_0) os_remove_folder(words[2]);
  end_process(0);
}
