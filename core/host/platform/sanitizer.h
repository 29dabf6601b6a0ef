// The sanitizer that a build for tests may run under.
#ifndef CORE_HOST_PLATFORM_SANITIZER_H
#define CORE_HOST_PLATFORM_SANITIZER_H

#include <stdbool.h>

bool os_has_sanitizer(void);

// Has the sanitizer print two lines and the stack, and stops the process. Without a sanitizer it
// does nothing.
void os_stop_in_sanitizer(const char* heading, const char* detail);

#endif
