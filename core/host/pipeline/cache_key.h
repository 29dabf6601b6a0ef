// Digests of what decides a pipeline's outputs.
#ifndef CORE_HOST_PIPELINE_CACHE_KEY_H
#define CORE_HOST_PIPELINE_CACHE_KEY_H

#include "core/host/pipeline/run.h"

// It also covers the job's entry point and spec values, but not its input.
spvp_digest pipeline_cache_key(const pipeline* p, const pipeline_job* job);

// Whether two pipelines read and validate a module alike, and tell their passes the same settings.
bool have_same_settings(const pipeline* a, const pipeline* b);

#endif
