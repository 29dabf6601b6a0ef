// What a list of flags says of a pipeline.
#ifndef CORE_HOST_PIPELINE_REQUEST_H
#define CORE_HOST_PIPELINE_REQUEST_H

#include "core/host/pipeline/pipeline.h"
#include "core/host/support/vec.h"

typedef struct pipeline_request {
  const char* name;  // or NULL, for the entries
  VEC(pipeline_entry) entries;
  VEC(pipeline_override) overrides;
  bool allow_unused_options;
  bool shares_defines;  // as in pipeline_config
} pipeline_request;

// Puts the request's overrides into `config`, in place of any there, and loads as pipeline_load.
static inline pipeline* pipeline_load_request(const pipeline_request* request,
                                              pipeline_config* config, diag_sink* sink) {
  config->overrides = request->overrides.items;
  config->override_count = request->overrides.count;
  config->allow_unused_options = request->allow_unused_options;
  config->shares_defines = request->shares_defines;
  return request->name
             ? pipeline_load(request->name, config, sink)
             : pipeline_load_entries(request->entries.items, request->entries.count, config, sink);
}

#endif
