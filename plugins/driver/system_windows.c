// The system calls of the plugin, for Windows.
#define WIN32_LEAN_AND_MEAN
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include "plugins/driver/system.h"

// The longest path or variable that Windows allows.
enum { MAX_TEXT = 1 << 15 };

static bool widen(const char* text, wchar_t wide[MAX_TEXT]) {
  return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, MAX_TEXT);
}

system_function system_load_vulkan(char* reason, size_t size) {
  HMODULE library = LoadLibraryExW(L"vulkan-1.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  FARPROC function = library ? GetProcAddress(library, "vkGetInstanceProcAddr") : NULL;
  if (!function) snprintf(reason, size, "vulkan-1.dll: error %lu", GetLastError());
  return (system_function)function;
}

bool system_can_read(const char* path) {
  wchar_t wide[MAX_TEXT];
  FILE* file = widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
  return file && !fclose(file);
}

// This changes both the C library's copy and the process's own, which drivers read. An empty value
// removes the variable.
void system_set_variable(const char* name, const char* value) {
  wchar_t wide_name[MAX_TEXT], wide_value[MAX_TEXT];
  if (widen(name, wide_name) && widen(value ? value : "", wide_value))
    _wputenv_s(wide_name, wide_value);
}

const char* const* system_variables(void) { return (const char* const*)_environ; }

// The CPU times of Windows move in steps of 16 ms, which is longer than most shaders take. So this
// is wall time.
double system_processor_time(void) {
  LARGE_INTEGER now, frequency;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&frequency);
  return (double)now.QuadPart / (double)frequency.QuadPart;
}
