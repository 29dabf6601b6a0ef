// The stages before and after the module, in a run that takes several stages together.
//
// Only a pass with SPVP_PASS_READS_STAGES may ask for them. All stages have taken the same steps,
// and a neighbour is shown as it was before the running step, whichever stage takes that first. So
// two stages that look at each other see the same pair, and can come to the same decision.
//
// A neighbour has exactly one entry point. It answers every question that a module does, analyses
// included, but editing it fails the run. Its handles mean nothing in any other module, and it
// lasts until the pass returns.
#ifndef SPVPASS_STAGES_H
#define SPVPASS_STAGES_H

#include <spvpass/host.h>

// The stage that writes this one's inputs. NULL for the first stage, and for a module by itself.
SPVP_INLINE spvp_module* spvp_previous_stage(spvp_module* m) { return m->host->previous_stage(m); }

// The stage that reads this one's outputs. NULL for the last stage, and for a module by itself.
SPVP_INLINE spvp_module* spvp_next_stage(spvp_module* m) { return m->host->next_stage(m); }

#endif
