// Keeps a file's name from moving a terminal's cursor, or from passing for a line of a report.
#ifndef CORE_LAB_SYSTEM_PRINTABLE_H
#define CORE_LAB_SYSTEM_PRINTABLE_H

#include <stddef.h>

// What one byte can grow to.
enum { PRINTABLE_GROWTH = 4 };

// Copies as much as fits, with \xNN for control characters and for bytes that are not UTF-8.
const char* printable_copy(char* buffer, size_t size, const char* string);

#endif
