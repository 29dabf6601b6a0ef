// Metrics for the tests of `ab`, which read the counter of tests/plugin/probe.spvasm, a slow pass
// and a compiler.
#include <spvpass/spvpass.h>
#include <stdlib.h>
#include <unistd.h>

static spvp_inst counter(spvp_module* m) {
  return spvp_next(m, spvp_find(m, spvp_first(m, SPVP_GLOBALS), SpvOpConstant));
}

static double value(spvp_module* m) { return (double)spvp_constant_bits(m, counter(m)); }

// It goes wrong in another way for each of three counters.
static double fragile(spvp_module* m) {
  if (value(m) == 21) abort();
  if (value(m) == 22) spvp_set_operand(m, counter(m), 0, 0);
  return value(m) == 23 ? __builtin_inf() : 1;
}

static spvp_status doze(spvp_module* m) {
  (void)m;
  usleep(20000);
  return SPVP_OK;
}

static const spvp_pass passes[] = {{.name = "doze", .run = doze}};

static const spvp_metric metrics[] = {
    {"counter", "The counter.", SPVP_METRIC_HIGHER_IS_BETTER, value},
    {"fragile", "Always 1.", 0, fragile},
};

static bool open_compiler(spvp_module* m, const char* choice, spvp_compiler_device* device) {
  (void)m;
  snprintf(device->name, sizeof device->name, "Gauge %s", choice);
  return true;
}

static bool compile(spvp_module* m, spvp_compilation* c) {
  (void)m;
  c->statistics[c->statistic_count++] = (spvp_statistic){.name = "Words", .value = c->words.count};
  return true;
}

SPVP_PLUGIN(.name = "gauges", .passes = SPVP_ARRAY(passes), .metrics = SPVP_ARRAY(metrics),
            .compiler = &(const spvp_compiler){.open = open_compiler, .compile = compile});
