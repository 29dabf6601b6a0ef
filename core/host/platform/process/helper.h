// A helper is a new process of this program that does one small job for this folder's code, which
// the process that started it could not do itself, such as cleaning up after that has been killed.
#ifndef CORE_HOST_PLATFORM_PROCESS_HELPER_H
#define CORE_HOST_PLATFORM_PROCESS_HELPER_H

// Call this at the start of `main`. In a helper it does the job and ends the process, and in any
// other process it returns at once.
void os_helper_serve(int count, char** words);

#endif
