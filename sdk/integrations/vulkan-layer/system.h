// All that the layer and its worker program need from the operating system.
#ifndef VULKAN_LAYER_SYSTEM_H
#define VULKAN_LAYER_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

enum { SYSTEM_PATH_SIZE = 4096 };

// One lock guards all that the program's threads share. It is never held while a shader is
// processed or the driver is called.
void system_lock(void);
void system_unlock(void);

// Where one of these returns false, errno says why.
bool system_working_folder(char path[SYSTEM_PATH_SIZE]);
bool system_enter_folder(const char* path);
// Makes the folder and any missing parents. Gives its absolute path.
bool system_make_folder(const char* path, char absolute[SYSTEM_PATH_SIZE]);
// Writes a file so that no reader, in any process, sees a part of it.
bool system_write_file(const char* path, const void* bytes, size_t size);
// The path of the worker program, in the installation that holds the layer.
bool system_worker_path(char path[SYSTEM_PATH_SIZE]);

// One end of a two-way stream between the layer and a worker.
typedef struct system_channel {
  int socket;
  int process, parent;  // the worker and the process that started it, at the layer's end
} system_channel;

// Starts the program that the first argument names. The list ends with NULL.
bool system_start(const char* const* arguments, system_channel* channel);
// Whether this process is a fork of the one that started the worker.
bool system_is_inherited(const system_channel* channel);
// The worker's end. This closes the files that the worker has inherited from the Vulkan program.
system_channel system_channel_to_parent(void);
// These return false if the other side has gone.
bool system_send(const system_channel* channel, const void* bytes, size_t size);
bool system_receive(const system_channel* channel, void* bytes, size_t size);

typedef enum system_ending { SYSTEM_EXITED, SYSTEM_CRASHED, SYSTEM_TIMED_OUT } system_ending;

// Closes the channel, which makes an idle worker exit, and waits until it has. The worker of an
// inherited channel goes on.
system_ending system_finish(const system_channel* channel);
// Ends this process after that many seconds on the clock. 0 lifts the limit.
void system_limit_time(unsigned seconds);

#endif
