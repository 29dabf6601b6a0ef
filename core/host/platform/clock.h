// The system's clocks. All readings are in seconds, and only their differences mean anything.
#ifndef CORE_HOST_PLATFORM_CLOCK_H
#define CORE_HOST_PLATFORM_CLOCK_H

// Reads a clock that never goes back.
double os_clock(void);

#endif
