// Says which pass crashed or hung. All of this is safe in a signal handler.
#ifndef CORE_CLI_BATCH_BLAME_H
#define CORE_CLI_BATCH_BLAME_H

#include "core/host/pipeline/run.h"

enum { BLAME_NAME_SIZE = 256, BLAME_MESSAGE_SIZE = 1024 };

// The pass or check that has control in this process, or NULL.
typedef const pipeline_action* volatile running_action;

// The same without pointers, for another process to read. The role is empty if there is none.
typedef struct action_copy {
  char role[16], name[BLAME_NAME_SIZE], plugin[BLAME_NAME_SIZE];
} action_copy;

// `action` may be NULL.
void action_copy_set(action_copy* copy, const pipeline_action* action);
// Returns `action`, which it points at the copy's names, or NULL if the copy is of none.
const pipeline_action* action_copy_get(const action_copy* copy, pipeline_action* action);

// "The pass 'a' of plugin 'b' crashed: ...", for a signal or, if that is 0, a call to exit.
void batch_describe_crash(char* buffer, size_t size, const pipeline_action* action, int signal);
// Likewise, "... timed out after 30 s ..."
void batch_describe_hang(char* buffer, size_t size, const pipeline_action* action,
                         uint32_t seconds);

#endif
