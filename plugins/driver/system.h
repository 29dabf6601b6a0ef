// All that the plugin asks of the operating system.
#ifndef PLUGINS_DRIVER_SYSTEM_H
#define PLUGINS_DRIVER_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

typedef void (*system_function)(void);

// Loads the Vulkan loader for good, and returns its vkGetInstanceProcAddr. Returns NULL after
// writing the system's reason.
system_function system_load_vulkan(char* reason, size_t size);

bool system_can_read(const char* path);

// A NULL value removes the variable.
void system_set_variable(const char* name, const char* value);
// The environment as NAME=VALUE strings, followed by NULL.
const char* const* system_variables(void);

// What all threads of this process have used, in seconds.
double system_processor_time(void);

#endif
