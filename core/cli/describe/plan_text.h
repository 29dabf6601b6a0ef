// Describes a loaded pipeline in words. These append to `out`, and need a heap_guard.
#ifndef CORE_CLI_DESCRIBE_PLAN_TEXT_H
#define CORE_CLI_DESCRIBE_PLAN_TEXT_H

#include "core/host/pipeline/plan.h"
#include "core/host/support/text.h"

// What `spvpass plan` prints: the settings, plugins and steps, each with the reason for its place.
void pipeline_describe(const pipeline* loaded, text* out);
// A line for each setting.
void settings_describe(const pipeline_settings* s, text* out);

#endif
