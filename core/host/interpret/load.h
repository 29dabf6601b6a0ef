// Prepares a module for running.
#ifndef CORE_HOST_INTERPRET_LOAD_H
#define CORE_HOST_INTERPRET_LOAD_H

#include "core/host/interpret/machine.h"

// The program lives on `h`, and serves any stimulus with the same program_key. It needs a
// heap_guard of `h`.
program* program_load(heap* h, const ir_module* ir, spvp_inst entry, stimulus* inputs,
                      bool is_changed);

// A digest of those choices of a stimulus that a program depends on.
uint64_t program_key(const stimulus* inputs);

// A machine on `h` that is ready to run the program.
machine machine_make(heap* h, program* p, stimulus* inputs);

#endif
