// Sets malloc up for the program. The library leaves it alone.
#ifndef CORE_HOST_PLATFORM_PROCESS_ALLOCATOR_H
#define CORE_HOST_PLATFORM_PROCESS_ALLOCATOR_H

// Call it before anything is allocated.
void allocator_tune(void);

// Call it before work that needs several megabytes. Only the first call does anything.
void allocator_expect_large_job(void);

#endif
