// The programs and shared objects that a POSIX system has loaded into this process.
#ifndef CORE_HOST_PLATFORM_IMAGE_INTERNAL_H
#define CORE_HOST_PLATFORM_IMAGE_INTERNAL_H

#include <stdbool.h>

// Tells whether one of them was loaded by a name that passes the test.
typedef bool image_name_test(const char* name, const void* data);
bool has_loaded_image(image_name_test* test, const void* data);

#endif
