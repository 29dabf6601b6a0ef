// The layer's log.
#ifndef VULKAN_LAYER_LOG_H
#define VULKAN_LAYER_LOG_H

#include <stdio.h>

// The file that SPVPASS_LOG names, or else standard error.
FILE* log_open(void);
void log_close(FILE* log);

// Writes one entry, which ends a line. Any thread may call it.
void log_write(FILE* log, const char* format, ...) __attribute__((format(printf, 2, 3)));

#endif
