// An observer that notices when a pass replaces one of a variant's values, as it does when an
// option names the same SpecId. The file would then not be the variant that its name says.
#ifndef CORE_CLI_VARIANTS_OVERRIDES_H
#define CORE_CLI_VARIANTS_OVERRIDES_H

#include "core/cli/variants/variant_file.h"
#include "core/host/pipeline/run.h"

typedef struct override_watch {
  const shader_variant* variant;
  diag_sink* sink;  // gets an error for the first such value
  bool has_found;
} override_watch;

pipeline_observer override_observer(override_watch* watch);

#endif
