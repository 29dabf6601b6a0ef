// Builds its messages by hand, as a signal handler may not call printf or malloc.
#include "core/cli/batch/blame.h"

#include <string.h>

#include "core/host/platform/process/signals.h"
#include "core/host/platform/process/time_meter.h"
#include "core/host/platform/strings.h"

// The last byte stays zero throughout, so the copy is a string even if the process dies here.
static void copy_name(char* to, size_t size, const char* name) {
  size_t length = os_bounded_length(name, size - 1);
  memcpy(to, name, length);
  to[length] = '\0';
}

void action_copy_set(action_copy* copy, const pipeline_action* action) {
  if (!action) {
    *copy->role = '\0';
    return;
  }
  copy_name(copy->name, sizeof copy->name, action->name);
  copy_name(copy->plugin, sizeof copy->plugin, action->plugin);
  copy_name(copy->role, sizeof copy->role, action->role);
}

const pipeline_action* action_copy_get(const action_copy* copy, pipeline_action* action) {
  *action = (pipeline_action){.name = copy->name, .plugin = copy->plugin, .role = copy->role};
  return *copy->role ? action : NULL;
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
  const char* cause = signal ? signals_describe(signal) : "it called exit";
  const char* parts[] = {action ? " crashed: " : " crashed outside any pass: ", cause, ".", NULL};
  blame(buffer, size, action, parts);
}

typedef struct decimal {
  char digits[24];
} decimal;

static const char* spell(decimal* room, uint64_t number) {
  char* digit = room->digits + sizeof room->digits - 1;
  for (*digit = '\0'; number; number /= 10) *--digit = (char)('0' + number % 10);
  return digit;
}

void batch_describe_hang(char* buffer, size_t size, const pipeline_action* action,
                         uint32_t seconds) {
  decimal busy, asleep;
  const char* parts[] = {action ? " timed out after " : " timed out outside any pass after ",
                         spell(&busy, seconds),
                         " s of CPU time, or ",
                         spell(&asleep, (uint64_t)seconds * TIME_METER_SLEEP_FACTOR),
                         " s asleep. If the module needs longer, raise --timeout.",
                         NULL};
  blame(buffer, size, action, parts);
}
