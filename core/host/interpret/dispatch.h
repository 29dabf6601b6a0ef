// Makes one run of a program.
#ifndef CORE_HOST_INTERPRET_DISPATCH_H
#define CORE_HOST_INTERPRET_DISPATCH_H

#include "core/host/interpret/machine.h"

// Set the machine's `budget` first.
void dispatch_run(machine* x);

#endif
