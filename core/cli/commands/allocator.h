// Sets malloc up for the program. The library leaves it alone.
#ifndef CORE_CLI_COMMANDS_ALLOCATOR_H
#define CORE_CLI_COMMANDS_ALLOCATOR_H

// Call it before anything is allocated.
void allocator_tune(void);

#endif
