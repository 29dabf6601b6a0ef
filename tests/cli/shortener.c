// A reduction that the shipped plugin lacks, and a metric that takes a standard one's name.
#include <spvpass/spvpass.h>
#include <string.h>

static uint32_t is_entry_point(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpEntryPoint;
}

// It replaces "main", which takes two words, by "m".
static void shorten_name(spvp_module* m, spvp_inst entry, uint32_t place) {
  (void)place;
  if (strcmp(spvp_entry_name(m, entry), "main") != 0) return;
  spvp_splice_operands(m, entry, SPVP_ENTRY_NAME, 2, SPVP_WORDS('m'));
}

static double measure(spvp_module* m) { return m->version; }

static const spvp_reduction reductions[] = {{"shorten", "", is_entry_point, shorten_name, NULL}};
static const spvp_metric metrics[] = {{"cost", "", 0, measure}};

SPVP_PLUGIN(.name = "shortener", .metrics = SPVP_ARRAY(metrics),
            .reductions = SPVP_ARRAY(reductions));
