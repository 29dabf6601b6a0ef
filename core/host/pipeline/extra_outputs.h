// The extra outputs of a run: data from a pass that the module cannot be used without. These need a
// heap_guard, and are false after reporting why.
#ifndef CORE_HOST_PIPELINE_EXTRA_OUTPUTS_H
#define CORE_HOST_PIPELINE_EXTRA_OUTPUTS_H

#include "core/host/pipeline/run_state.h"

// Whether the modules that the running pass has handed back are valid, and its extra outputs would
// replace none.
bool accept_handed_data(const runner* r, const binding* b, diag_sink* sink);

// Adds to the run's extra outputs those of a step that has succeeded.
void keep_extra_outputs(runner* r, const binding* b, handed_data_vec handed);

// An extra output was made for the module as it then was. So a later pass may optimise the module,
// but may not change its results or what an application sees of it. Call the first before a pass,
// and give its result to the second if the pass has changed the module.
uint64_t reflection_to_keep(const runner* r, const binding* b);
bool still_fits_extra_outputs(const runner* r, const binding* b, uint64_t reflection,
                              diag_sink* sink);

#endif
