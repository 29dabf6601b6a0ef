// Keeps text from a module, or a file's name, from steering a terminal or passing for a line of a
// report. Control characters, and bytes that are not UTF-8, become \xNN.
#ifndef CORE_HOST_SUPPORT_PRINTABLE_H
#define CORE_HOST_SUPPORT_PRINTABLE_H

#include "core/host/support/text.h"

// What one byte can grow to.
enum { PRINTABLE_GROWTH = 4 };

// The length of the character at `string` if it may be shown as it is, or else 0. With
// `keeps_layout`, tabs and line breaks may be.
size_t printable_length(const char* string, bool keeps_layout);

// These two copy as much as fits, and return the buffer. The first gives a single line.
const char* printable_copy(char* buffer, size_t size, const char* string);
// Keeps tabs and line breaks, but indents each line after the first if it is not indented yet.
const char* printable_message(char* buffer, size_t size, const char* string);

// Appends the first `length` bytes of a string, with its tabs and line breaks as they are. Needs a
// heap_guard.
void printable_append(text* out, const char* string, size_t length);

#endif
