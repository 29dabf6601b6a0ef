// Stands in for the reader's own plugin, so that the manual's pipelines can be loaded and run.
#include <spvpass/spvpass.h>

static spvp_status run(spvp_module* m) {
  (void)m;
  return SPVP_OK;
}

static const spvp_option options[] = {
    {.name = "limit", .summary = "Is ignored.", .type = SPVP_OPTION_INT, .default_value = "1"},
};

static const spvp_pass passes[] = {{
    .name = "acme-clamp",
    .summary = "Changes nothing.",
    .run = run,
    .options = SPVP_ARRAY(options),
}};

SPVP_PLUGIN(.name = "acme", .version = "1.0", .passes = SPVP_ARRAY(passes));
