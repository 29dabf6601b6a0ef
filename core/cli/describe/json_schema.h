// The format of a pipeline file as a JSON Schema, from which editors complete and check one.
#ifndef CORE_CLI_DESCRIBE_JSON_SCHEMA_H
#define CORE_CLI_DESCRIBE_JSON_SCHEMA_H

#include "core/host/plugin/loader.h"
#include "core/host/support/text.h"

// It knows the options of these plugins' passes, checks and transformations, and lets those of any
// other through. `pipelines` are the shipped names. Needs a heap_guard.
void json_schema_write(text* out, plugin_vec plugins, path_vec pipelines);

#endif
