// Sets malloc up for the program. The library leaves it alone.
#ifndef CORE_HOST_PLATFORM_PROCESS_ALLOCATOR_H
#define CORE_HOST_PLATFORM_PROCESS_ALLOCATOR_H

// Call it before anything is allocated.
void allocator_tune(void);

#endif
