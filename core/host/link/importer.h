// The state of one import from a library, and its steps.
#ifndef CORE_HOST_LINK_IMPORTER_H
#define CORE_HOST_LINK_IMPORTER_H

#include "core/host/link/merge.h"

// The arrays go by the library's handles.
typedef struct importer {
  ir_module* ir;
  const ir_module* library;
  const char* name;  // as it was asked for
  spvp_function function;
  spvp_inst* copies;    // what earlier imports have brought, and then this one too
  bool* selected;       // what this one copies
  spvp_inst first_new;  // the module's handles from here on are this import's
} importer;

// Fails the pass, with a message that starts with the function's name.
#define IMPORTER_FAIL(im, format, ...)                                                   \
  spvp_report(&(im)->ir->view, SPVP_ERROR, 0, "Cannot import '%s': " format, (im)->name, \
              __VA_ARGS__)

// These need a heap_guard.

// imported.c: the `copies` for a library, less those that have since been removed or changed.
spvp_inst* imported_copies(ir_module* ir, const ir_module* library);
// Call this after adding to them.
void imported_note(ir_module* ir);
// Call this after merging, which may have replaced some of them.
void imported_follow(ir_module* ir, const merger* g);
// The copy of a function, if it is known without those checks; else 0.
spvp_function imported_in_this_pass(const ir_module* ir, const ir_module* library,
                                    spvp_function function);

// select.c: fills `selected` with the function and all that it needs.
void importer_select(importer* im);

// requirements.c: gives the module the capabilities, extensions and version that the copies need.
void importer_add_requirements(importer* im);

#endif
