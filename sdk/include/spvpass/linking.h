// Importing functions from a library, which is the `module` of an SPVP_OPTION_MODULE.
//
// A function comes with all that it needs: callees, types, constants, variables, decorations,
// instruction sets, extensions and capabilities. Asking for it again gives the same copy, unless a
// later pass has changed that. If it cannot be imported, the pass fails with an error that names
// it.
#ifndef SPVPASS_LINKING_H
#define SPVPASS_LINKING_H

#include <spvpass/host.h>

// The module's copy of the function that the library exports as `name`, or 0. Where overloads share
// that name, give the OpName of one, such as glslang's "blend(vf4;vf4;".
SPVP_INLINE spvp_function spvp_import_function(spvp_module* m, const spvp_module* library,
                                               const char* name) {
  return m->host->import_function(m, library, name);
}

// Imports the overload of `name` that takes these arguments and returns `result`, and emits a call
// of it. Where a parameter points to a local variable, as one in GLSL does unless it is `const`,
// the argument may be a value, which is then passed in a new variable.
SPVP_INLINE spvp_inst spvp_call_library(spvp_module* m, spvp_cursor at, const spvp_module* library,
                                        const char* name, spvp_type result, spvp_span arguments) {
  return m->host->call_library(m, at, library, name, result, arguments);
}

#endif
