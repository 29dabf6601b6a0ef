// A GPU's compiler, as a source of metrics for the `--driver` flag of `ab` and `tune`. The shipped
// plugin `driver` reaches one through Vulkan. A plugin that the command line or a pipeline loads
// takes its place, if it has a `compiler` in its descriptor.
//
// All of these calls are made in worker processes, one at a time, so they may crash or hang.
#ifndef SPVPASS_COMPILER_H
#define SPVPASS_COMPILER_H

#include <spvpass/host.h>

enum { SPVP_MAX_STATISTICS = 64, SPVP_PROBLEM_SIZE = 1024 };

// The host zeroes it. It stays open until the process ends.
typedef struct spvp_compiler_device {
  void* state;
  char name[512];  // for reports
  // Results are cached under this number, so it must cover all that steers the compiler.
  uint64_t identity;
  char problem[SPVP_PROBLEM_SIZE];  // why it could not be opened, and what to do
} spvp_compiler_device;

enum {
  SPVP_STATISTIC_HIGHER_IS_BETTER = 1 << 0,
  SPVP_STATISTIC_SECONDS = 1 << 1,  // a time, which differs from run to run
};

typedef struct spvp_statistic {
  char name[256];  // "Code size" gives the metric `driver.code-size`
  char summary[256];
  uint32_t flags;
  double value;
} spvp_statistic;

typedef struct spvp_compilation {
  const spvp_compiler_device* device;
  const spvp_module* original;  // the module before any optimiser, which decides the layout
  spvp_span words;              // the binary to compile
  spvp_span partner;            // the binary that `build_partner` made
  // The results, which the host zeroes.
  spvp_statistic statistics[SPVP_MAX_STATISTICS];
  uint32_t statistic_count;
  char problem[SPVP_PROBLEM_SIZE];  // why there are none
} spvp_compilation;

// A function that returns false has written the `problem`.
typedef struct spvp_compiler {
  // `choice` is the flag's value. `m` is a blank module, for its scratch memory.
  bool (*open)(spvp_module* m, const char* choice, spvp_compiler_device* device);
  // Optional. Adds to the blank module `m` the other stages that a pipeline needs. Read `original`
  // only with the calls that take a const module.
  void (*build_partner)(spvp_module* m, const spvp_module* original);
  // `m` is the module in `words`, and may not be edited.
  bool (*compile)(spvp_module* m, spvp_compilation* compilation);
} spvp_compiler;

#endif
