// Says who crashed or hung, with nothing that a signal handler may not call.
#include <string.h>

#include "core/lab/batch/batch.h"

const char* batch_status_name(batch_status status) {
  static const char* const names[] = {[BATCH_DONE] = "ok",
                                      [BATCH_FAILED] = "failed",
                                      [BATCH_CRASHED] = "crashed",
                                      [BATCH_TIMED_OUT] = "timed-out"};
  return names[status];
}

// Names the culprit, then adds `parts`, which end with NULL.
static void blame(char* buffer, size_t size, const pipeline_action* action,
                  const char* const* parts) {
  static const char* const host[] = {"spvpass", NULL};
  const char* const* lists[] = {
      action ? (const char* const[]){"The ", action->role, " '", action->name, "' of plugin '",
                                     action->plugin, "'", NULL}
             : host,
      parts};
  size_t length = 0;
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    for (const char* const* part = lists[i]; *part; part++) {
      for (const char* at = *part; *at && length + 1 < size; at++) buffer[length++] = *at;
    }
  }
  buffer[length] = '\0';
}

void batch_describe_crash(char* buffer, size_t size, const pipeline_action* action, int signal) {
  const char* cause = signal ? sigdescr_np(signal) : "it called exit";
  const char* parts[] = {action ? " crashed: " : " crashed outside any pass: ",
                         cause ? cause : "an unknown signal", ".", NULL};
  blame(buffer, size, action, parts);
}

void batch_describe_hang(char* buffer, size_t size, const pipeline_action* action,
                         uint32_t seconds) {
  char number[16] = "";
  char* digit = number + sizeof number - 1;
  for (; seconds; seconds /= 10) *--digit = (char)('0' + seconds % 10);
  const char* parts[] = {action ? " timed out" : " timed out outside any pass", " after ", digit,
                         " s. If the module needs longer, raise --timeout.", NULL};
  blame(buffer, size, action, parts);
}
