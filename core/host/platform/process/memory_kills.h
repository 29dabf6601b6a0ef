// Tells a process that the system killed to free memory from one that somebody else killed.
#ifndef CORE_HOST_PLATFORM_PROCESS_MEMORY_KILLS_H
#define CORE_HOST_PLATFORM_PROCESS_MEMORY_KILLS_H

// How many processes the system has killed to free memory since it started, or 0 if it does not
// say. Read it before a process starts and after it has been killed.
long os_memory_kill_count(void);

#endif
