// Removes a folder once this process has ended, however it ends.
#ifndef CORE_HOST_PLATFORM_PROCESS_CLEANUP_H
#define CORE_HOST_PLATFORM_PROCESS_CLEANUP_H

typedef struct folder_cleanup {
  const char* folder;
  int process;  // the process that will remove the folder, or -1 if none could be started
  int pipe;     // closing this tells that process to go ahead
} folder_cleanup;

folder_cleanup cleanup_start(const char* folder);
// Removes the folder now.
void cleanup_finish(const folder_cleanup* cleanup);

#endif
