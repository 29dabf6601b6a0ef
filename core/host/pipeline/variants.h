// Variants. A pipeline that has a pass with SPVP_PASS_STARTS_VARIANT runs in up to four parts:
//
//   the shared steps     only optimise, so they do not depend on the values of the constants
//   (the job's spec values are set)
//   the fixing steps     have SPVP_PASS_FIXES_CONSTANTS, so they need no code
//   (the live code is extracted)
//   that pass, and the steps after it
//
// Parsing a shader runs the first part once. A run from that snapshot copies only the declarations
// for the second part. It writes the same bytes as a run that takes the module through all four.
#ifndef CORE_HOST_PIPELINE_VARIANTS_H
#define CORE_HOST_PIPELINE_VARIANTS_H

#include "core/host/pipeline/run_state.h"

// Where the shared steps have left a module.
typedef struct shared_work shared_work;

// Finds the parts of a pipeline whose steps are bound and in their final order.
variant_plan plan_variants(const pipeline* p);

// The rest need a heap_guard.

// Makes a record, and an observer that adds to it what the passes count and hand back.
shared_work* shared_work_open(heap* h, pipeline_observer* observer);
// Completes the record from a run that has taken the shared steps. The run may not go on.
void shared_work_close(shared_work* work, const runner* r);
// Whether the job would have got the same from the shared steps.
bool shared_work_serves(const shared_work* work, const pipeline* p, const pipeline_job* job);
// Lets a new run go on from there, and returns the module that it has to copy.
const ir_module* resume_shared_work(runner* r, const shared_work* work);

// Sets the job's spec values if they are still waiting. False after reporting why.
bool end_shared_steps(runner* r);

// Replaces the run's module by its live part, if it can. False after reporting why the run fails.
bool start_variant(runner* r, bool* has_extracted);

#endif
