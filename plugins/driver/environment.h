// The environment variables that steer the Vulkan loader and its drivers.
#ifndef PLUGINS_DRIVER_ENVIRONMENT_H
#define PLUGINS_DRIVER_ENVIRONMENT_H

#include <spvpass/spvpass.h>

typedef struct saved_variable {
  const char *name, *value;
} saved_variable;

typedef SPVP_VECTOR(saved_variable) saved_environment;

// Turns the drivers' shader caches off, and chooses the driver unless `manifest` is NULL. Drivers
// read these variables while a device is opened. Restore them after that, so that the commands
// which this process starts get the user's own.
saved_environment steer_environment(spvp_module* m, const char* manifest);
void restore_environment(saved_environment saved);

uint64_t hash_text(spvp_module* m, uint64_t seed, const char* text);
// Covers the variables that may change what a driver makes of a shader.
uint64_t hash_environment(spvp_module* m);

#endif
