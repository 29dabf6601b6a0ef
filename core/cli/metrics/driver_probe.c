// Learns a driver's name and statistics before any module is measured. Vulkan lists statistics only
// for a pipeline that has been made, so a worker compiles an empty shader of each common stage.
#include <stdio.h>
#include <string.h>

#include "core/cli/metrics/driver.h"
#include "core/cli/system/user_command.h"
#include "core/host/codec/input.h"
#include "core/host/codec/lift.h"
#include "core/host/plugin/compiler.h"
#include "core/host/support/digest.h"
#include "core/host/support/version.h"

#define EMPTY_SHADER(model, modes)                                                          \
  "; Version: 1.0\nOpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint " model \
  " %main \"main\"\n" modes                                                                 \
  "\n%void = OpTypeVoid\n%type = OpTypeFunction %void\n%main = OpFunction %void None "      \
  "%type\n%entry = OpLabel\nOpReturn\nOpFunctionEnd\n"

static const char* const empty_shaders[] = {
    EMPTY_SHADER("GLCompute", "OpExecutionMode %main LocalSize 1 1 1"),
    EMPTY_SHADER("Vertex", ""),
    EMPTY_SHADER("Fragment", "OpExecutionMode %main OriginUpperLeft"),
};

// What the worker sends. Only numbers and arrays in it mean anything to the parent.
typedef struct findings {
  spvp_compiler_device device;
  spvp_compilation compilations[COUNT_OF(empty_shaders)];
} findings;

typedef struct probe {
  metric_driver driver;
  findings* found;  // in the parent
} probe;

static void compile_empty_shader(const plugin* p, batch_task* task, uint32_t index, findings* f) {
  spvp_compilation* c = &f->compilations[index];
  const batch_loss* loss = batch_enter_part(task, index);
  if (loss) {
    snprintf(c->problem, sizeof c->problem, "%.*s", SPVP_PROBLEM_SIZE - 1, loss->message);
    return;
  }
  input in;
  input_load(&in, task->heap, empty_shaders[index], strlen(empty_shaders[index]), NULL, task->sink);
  ir_module* ir = lift_module(&in.binary, task->sink);
  c->device = &f->device;
  c->words = spvp_span_of(in.binary.words, (uint32_t)in.binary.word_count);
  if (!compiler_compile(p, ir, ir, c)) c->statistic_count = 0;
}

static bool work(void* state, batch_task* task) {
  const metric_driver* driver = &((const probe*)state)->driver;
  findings* f = heap_zeroed(task->heap, 1, sizeof *f);
  task->watcher.enter_plugin(task->watcher.user,
                             &(pipeline_action){driver->choice, driver->plugin->name, "compiler"});
  bool is_open = compiler_open(driver->plugin, task->heap, driver->choice, &f->device);
  for (uint32_t i = 0; is_open && i < COUNT_OF(empty_shaders); i++)
    compile_empty_shader(driver->plugin, task, i, f);
  batch_send(task, BATCH_STATS, (const char*)f, sizeof *f);
  return true;
}

static void transfer(archive* ar, void* state) { driver_transfer(ar, &((probe*)state)->driver); }

static const char* task_name(void* state, uint32_t index) {
  (void)index;
  return ((const probe*)state)->driver.choice;
}

const batch_job driver_probe_job = {.name = "driver-probe",
                                    .state_size = sizeof(probe),
                                    .transfer = transfer,
                                    .task_name = task_name,
                                    .work = work};

static void receive(void* state, batch_channel channel, const char* bytes, size_t size) {
  (void)channel;
  memcpy(((probe*)state)->found, bytes, size);
}

static void add_metric(metric_driver* driver, metric_vec* metrics, arena* a,
                       const spvp_statistic* statistic) {
  const char* name = driver_metric_name(a, statistic);
  if (metrics_find(metrics, name) != NO_METRIC || driver->metrics.count == SPVP_MAX_STATISTICS)
    return;
  vec_push(a->heap, metrics,
           (metric){.name = name,
                    .summary = statistic->summary,
                    .origin = METRIC_FROM_DRIVER,
                    .higher_is_better = statistic->flags & SPVP_STATISTIC_HIGHER_IS_BETTER,
                    .is_seconds = statistic->flags & SPVP_STATISTIC_SECONDS});
  driver->metrics.count++;
  driver->identity = digest_string(driver->identity, name);
}

static void adopt_findings(metric_driver* driver, metric_vec* metrics, arena* a,
                           const findings* f) {
  driver->name = f->device.name;
  const char* const versions[] = {SPVPASS_VERSION, driver->plugin->name, driver->plugin->version};
  driver->identity = f->device.identity;
  for (size_t i = 0; i < COUNT_OF(versions); i++)
    driver->identity = digest_string(driver->identity, versions[i]);
  driver->metrics = (metric_range){metrics->count, 0};
  for (size_t i = 0; i < COUNT_OF(f->compilations); i++) {
    for (uint32_t j = 0; j < f->compilations[i].statistic_count; j++)
      add_metric(driver, metrics, a, &f->compilations[i].statistics[j]);
  }
}

bool driver_probe(metric_driver* driver, metric_vec* metrics, arena* a, uint32_t timeout,
                  diag_sink* sink) {
  probe p = {*driver, ARENA_NEW(a, findings, 1)};
  char output[DRIVER_OUTPUT_SIZE] = "";
  batch_loss loss = {0};
  batch b = {.job = &driver_probe_job,
             .state = &p,
             .count = 1,
             .workers = 1,
             .sink = sink,
             .receive = receive,
             .timeout = timeout,
             .output = output,
             .output_size = sizeof output,
             .loss = &loss};
  if (batch_run(&b, a->heap) && !*loss.message) return false;
  adopt_findings(driver, metrics, a, p.found);
  if (driver->metrics.count) return true;
  const char* problem = *loss.message ? loss.message : p.found->device.problem;
  if (!*problem) problem = p.found->compilations->problem;
  diag_error(sink, "--driver %s cannot be used. %s%s%s", driver->choice,
             *problem ? problem : "It reports no statistics.", *output ? "\n  It printed:" : "",
             output_excerpt(a, output));
  return false;
}
