// Code is compiled with the system's headers, which refer to a few names that glibc 2.17 lacks,
// although the source does not. The linker takes this file only into a binary that needs one.

// From glibc 2.32, libstdc++'s headers skip atomic operations while this is true.
char is_single_threaded __asm__("__libc_single_threaded");

// From glibc 2.38, <stdlib.h> renames these functions, to versions that also read "0b101".
#define FORWARD(type, name)                                                           \
  type old_##name(const char* text, char** end, int base) __asm__(#name);             \
  type new_##name(const char* text, char** end, int base) __asm__("__isoc23_" #name); \
  type new_##name(const char* text, char** end, int base) { return old_##name(text, end, base); }

FORWARD(long, strtol)
FORWARD(long long, strtoll)
FORWARD(unsigned long, strtoul)
FORWARD(unsigned long long, strtoull)
