// The system calls of the plugin, for POSIX.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "plugins/driver/system.h"

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#define VULKAN_LOADER "libvulkan.1.dylib"
#else
extern char** environ;
#define VULKAN_LOADER "libvulkan.so.1"
#endif

system_function system_load_vulkan(char* reason, size_t size) {
  void* library = dlopen(VULKAN_LOADER, RTLD_NOW | RTLD_LOCAL);
  void* symbol = library ? dlsym(library, "vkGetInstanceProcAddr") : NULL;
  if (!symbol) snprintf(reason, size, "%s", dlerror());
  system_function function = NULL;
  memcpy(&function, &symbol, sizeof function);
  return function;
}

bool system_can_read(const char* path) {
  FILE* file = fopen(path, "rb");
  return file && !fclose(file);
}

void system_set_variable(const char* name, const char* value) {
  if (value) {
    setenv(name, value, 1);
  } else {
    unsetenv(name);
  }
}

const char* const* system_variables(void) { return (const char* const*)environ; }

double system_processor_time(void) { return (double)clock() / CLOCKS_PER_SEC; }
