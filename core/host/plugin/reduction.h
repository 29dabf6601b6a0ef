// Running a plugin's reduction, which is one way to make a module smaller, on chosen places.
#ifndef CORE_HOST_PLUGIN_REDUCTION_H
#define CORE_HOST_PLUGIN_REDUCTION_H

#include "core/host/plugin/descriptor.h"
#include "core/host/plugin/invoke.h"

// One place where a reduction applies. Lifting the same words always gives the same handles, so a
// site also holds for a module that is lifted again.
typedef struct reduction_site {
  spvp_inst inst;
  uint32_t place;
} reduction_site;

typedef VEC(reduction_site) reduction_site_vec;

// Appends the sites in the order of the module. `h` owns the vector, and needs a heap_guard.
void reduction_list_sites(ir_module* ir, const plugin_export* e, heap* h,
                          reduction_site_vec* sites);

// Edits the sites, last first, and commits the change. The result may be invalid. A failure is not
// reported, because the caller has other candidates to try. Needs a heap_guard.
pass_outcome reduction_apply(ir_module* ir, const plugin_export* e,
                             const reduction_site_vec* sites);

#endif
