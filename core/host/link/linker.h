// The state of link_modules, and its steps.
#ifndef CORE_HOST_LINK_LINKER_H
#define CORE_HOST_LINK_LINKER_H

#include "core/host/link/link.h"
#include "core/host/link/merge.h"

typedef struct linked_module {
  const link_input* input;
  ir_module* ir;
  spvp_inst* copies;  // by its own handles; see linker_copy_of
} linked_module;

typedef struct linker {
  const link_options* options;
  diag_sink* sink;
  arena arena;
  linked_module* modules;
  uint32_t count;
  ir_module* ir;  // the result
  struct merger merger;
  bool has_errors;
} linker;

// What an instruction of an input has become in the result.
static inline spvp_inst linker_copy_of(const linker* l, const linked_module* module,
                                       spvp_inst inst) {
  return merger_survivor(&l->merger, module->copies[inst]);
}

// Reports an error in one of the inputs.
#define LINKER_ERROR(l, module, ...) \
  ((l)->has_errors = true,           \
   diag_report((l)->sink, DIAG_ERROR, (diag_place){.file = (module)->input->name}, __VA_ARGS__))

// headers.c: checks that the inputs can share a module, and chooses its version.
void linker_check_headers(linker* l);
// After copying: leaves one memory model, and lets each entry point keep its own workgroup size.
void linker_join_headers(linker* l);

// symbols.c: replaces each import by its definition.
void linker_resolve_symbols(linker* l);
// Removes the linkage that the result does not need.
void linker_drop_linkage(linker* l);

// variants.c: makes the modules' functions conditional. The interfaces must be complete.
void linker_make_variants(linker* l);

#endif
