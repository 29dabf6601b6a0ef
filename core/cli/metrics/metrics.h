// The numbers by which outputs are compared: the two sizes of the binary, which are built in, and
// the metrics of plugins. All of this needs a heap_guard.
#ifndef CORE_CLI_METRICS_METRICS_H
#define CORE_CLI_METRICS_METRICS_H

#include "core/host/pipeline/run.h"
#include "core/host/plugin/loader.h"

typedef enum built_in_metric {
  METRIC_BYTES,
  METRIC_INSTRUCTIONS,
  BUILT_IN_METRIC_COUNT,
} built_in_metric;

// What the optimiser took. It is no property of a module, so `ab` measures it itself.
#define TIME_METRIC "time"

typedef struct metric {
  const char* name;
  const char* summary;
  bool higher_is_better;
  bool is_standard;       // it is always there, and no other plugin may take its name
  built_in_metric which;  // BUILT_IN_METRIC_COUNT for any other
  // Of a plugin's, which lasts as long as the plugin_set that it came from.
  const plugin_export* source;
  pipeline_action action;
} metric;

typedef VEC(metric) metric_vec;

// The plugin whose metrics are always there.
#define STANDARD_METRICS_PLUGIN "metrics"

// The built-in ones, in the order of built_in_metric, and then those of that plugin.
metric_vec metrics_standard(heap* h, const plugin* shipped);

// Appends those of a set's members, such as a pipeline's `plugins`. Any of them measures the output
// of any pipeline. A name that an earlier plugin gave is passed over. False after reporting that
// one has the name of a standard metric.
bool metrics_add_plugins(metric_vec* metrics, heap* h, const plugin_set* set, diag_sink* sink);

// The index of the metric of that name. If the list has none, it is sought in the folders of `set`,
// which must be open, and appended. UINT32_MAX after reporting that there is none, to set->sink.
uint32_t metrics_require(metric_vec* metrics, heap* h, plugin_set* set, const char* name);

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

// Fills one value for each metric. False after reporting why not.
bool metrics_measure(measurement* m, const metric* metrics, uint32_t count, double* values);

#endif
