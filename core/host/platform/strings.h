// Routines for text that ISO C lacks, and that each system has under a name of its own.
#ifndef CORE_HOST_PLATFORM_STRINGS_H
#define CORE_HOST_PLATFORM_STRINGS_H

#include <stdbool.h>
#include <stddef.h>

// Returns the length of the string, or `limit` if that is less. It reads no further than that.
size_t os_bounded_length(const char* string, size_t limit);

bool os_equal_ignoring_case(const char* a, const char* b);
// These return the first place where `wanted` occurs, or NULL.
const char* os_find_ignoring_case(const char* string, const char* wanted);
const char* os_find_in_bytes(const void* bytes, size_t size, const char* wanted);
// Matches as a shell does with `*`, `?` and brackets, except that a backslash stands for itself.
bool os_matches_wildcards(const char* pattern, const char* string);

// Zeroes memory even if it is freed next, where a compiler would drop a memset.
void os_wipe(void* bytes, size_t size);

// These are strtod, strtof and "%.*g" with a point before the fraction, whatever locale the
// program that uses libspvpass has chosen.
double os_parse_double(const char* digits, char** end);
float os_parse_float(const char* digits, char** end);
void os_format_double(char* buffer, size_t size, int precision, double value);

// Converts UTF-16 with a byte-order mark to UTF-8 without one. `size` is the room at `out` before
// the call, and the length of the result after it. Returns false if the text is not valid.
bool os_convert_utf16(const char* in, size_t in_size, char* out, size_t* size);

#endif
