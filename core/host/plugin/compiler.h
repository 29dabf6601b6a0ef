// Calling the GPU compiler of a plugin that has one. These need a heap_guard, and are false after
// writing the `problem` of their device or compilation.
#ifndef CORE_HOST_PLUGIN_COMPILER_H
#define CORE_HOST_PLUGIN_COMPILER_H

#include <spvpass/compiler.h>

#include "core/host/ir/module.h"
#include "core/host/plugin/descriptor.h"

bool compiler_open(const plugin* p, heap* h, const char* choice, spvp_compiler_device* device);

// Has the plugin build the partner, and then compile `ir`. Set the compilation's `device` and
// `words`, and zero the rest.
bool compiler_compile(const plugin* p, ir_module* ir, ir_module* original, spvp_compilation* c);

#endif
