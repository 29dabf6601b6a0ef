// How the one who started a job can end it.
#ifndef CORE_HOST_PLUGIN_CANCELLATION_H
#define CORE_HOST_PLUGIN_CANCELLATION_H

#include <stdbool.h>

// A zeroed one never cancels. Once `ask` has given true, it must go on doing so.
typedef struct cancellation {
  bool (*ask)(void* user);
  void* user;
} cancellation;

static inline bool cancellation_is_wanted(cancellation c) { return c.ask && c.ask(c.user); }

#endif
