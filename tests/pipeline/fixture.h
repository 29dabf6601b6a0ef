// Loads pipelines from text in the sandbox.
#ifndef TESTS_PIPELINE_FIXTURE_H
#define TESTS_PIPELINE_FIXTURE_H

#include <memory>
#include <vector>

#include "tests/plugin/sandbox.h"
#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/cli/describe/plan_text.h"
#include "core/host/pipeline/plan.h"
}

using Loaded = std::unique_ptr<pipeline, decltype(&pipeline_free)>;
using Overrides = std::vector<pipeline_override>;

// Keeps messages as "severity file:line:column: message".
struct Transcript : diag_sink {
  Transcript() : diag_sink{Append, this, nullptr, 0} {}
  std::string lines;

 private:
  static void Append(void* user, const diagnostic* d) {
    const char* const severities[] = {"error ", "warning ", "note "};
    static_cast<Transcript*>(user)->lines +=
        severities[d->severity] + std::string(d->place.file ? d->place.file : "") + ":" +
        std::to_string(d->place.line) + ":" + std::to_string(d->place.column) + ": " + d->message +
        "\n";
  }
};

inline Loaded Load(const std::string& yaml, diag_sink* sink, const Overrides& overrides = {}) {
  WriteFile("p.yaml", yaml);
  pipeline_config config = {};
  config.installation = "prefix";
  config.overrides = overrides.data();
  config.override_count = static_cast<uint32_t>(overrides.size());
  return {pipeline_load("p.yaml", &config, sink), pipeline_free};
}

#endif
