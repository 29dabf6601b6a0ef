// The numbers by which outputs are compared: the two sizes of the binary, which are built in, and
// the metrics of plugins. All of this needs a heap_guard.
#ifndef CORE_CLI_METRICS_METRICS_H
#define CORE_CLI_METRICS_METRICS_H

#include "core/host/pipeline/run.h"
#include "core/host/plugin/loader.h"

// The first two are also the indices of those metrics in every list.
typedef enum metric_origin {
  METRIC_BYTES,
  METRIC_INSTRUCTIONS,
  METRIC_FROM_PLUGIN,
  METRIC_TIME,  // what the optimiser took, which is no property of a module
  METRIC_FROM_DRIVER,
  METRIC_FROM_COMMAND,
} metric_origin;

#define TIME_METRIC "time"
#define NO_METRIC UINT32_MAX

typedef struct metric {
  const char* name;
  const char* summary;
  metric_origin origin;
  bool higher_is_better;
  bool is_seconds;   // so it differs from run to run
  bool is_standard;  // it is always there, and no other plugin may take its name
  bool is_skipped;   // nothing needs its value
  // Of a plugin's, which lasts as long as the plugin_set that it came from.
  const plugin_export* source;
} metric;

typedef VEC(metric) metric_vec;

// The metrics that one source gives, which are next to each other in their list.
typedef struct metric_range {
  uint32_t first, count;
} metric_range;

// A metric's value, or NaN if it was not measured, and the range of its repeats.
typedef struct sample {
  double value, low, high;
} sample;

// How much worse a metric may get.
typedef struct metric_limit {
  uint32_t metric;
  double percent;
} metric_limit;

typedef VEC(metric_limit) metric_limit_vec;

// The change from one value to another, which is infinite from 0.
double percent_change(double before, double after);
// The same with the sign that makes a loss positive.
double percent_loss(const metric* m, double before, double after);

// To lose a value that there was breaks any limit.
bool breaks_limit(const metric_limit* limit, const metric* m, double before, double after);

// Returns the index of the metric of that name, or NO_METRIC.
uint32_t metrics_find(const metric_vec* metrics, const char* name);

// The plugin whose metrics are always there.
#define STANDARD_METRICS_PLUGIN "metrics"

// The built-in ones, and then those of that plugin.
metric_vec metrics_standard(heap* h, const plugin* shipped);

// Appends those of a set's members, such as a pipeline's `plugins`. Any of them measures the output
// of any pipeline. A name that an earlier plugin gave is passed over. False after reporting that
// one has the name of a standard metric.
bool metrics_add_plugins(metric_vec* metrics, heap* h, const plugin_set* set, diag_sink* sink);

// If the list has no metric of that name, this seeks one in the folders of `set`, which must be
// open, and appends it. False after reporting that there is none, to set->sink.
bool metrics_require(metric_vec* metrics, heap* h, plugin_set* set, const char* name);

// A valid module, as its IR, its native words or both. What is missing is made when a metric needs
// it: `bytes` and `instructions` take the words, and the rest the IR.
typedef struct measurement {
  struct heap* heap;
  diag_sink* sink;
  ir_module* ir;
  const uint32_t* words;
  size_t word_count;
  const struct grammar* grammar;     // for words without IR
  const pipeline_observer* watcher;  // is told which plugin has control; may be NULL
} measurement;

// Keeps a run's IR in `m->ir`, where it stays good until the job's heap is released.
pipeline_observer measurement_observer(measurement* m);

// Gives `m`, whose heap is set, the words of a file as that pipeline reads it. False if the file is
// not valid, which is not reported.
bool measurement_of_input(measurement* m, const pipeline* p, file_contents file);
// NULL after reporting why there is none.
ir_module* measurement_ir(measurement* m);
// Tells the watcher that control passes to a plugin, or with NULL back.
void measurement_enter_plugin(const measurement* m, const pipeline_action* action);

// Fills the values of the built-in metrics and those of plugins, and leaves the others as they are.
// False after reporting why not.
bool metrics_measure(measurement* m, const metric* metrics, uint32_t count, double* values);

#endif
