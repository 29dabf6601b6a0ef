// Loads pipelines from text in the sandbox.
#ifndef TESTS_PIPELINE_FIXTURE_H
#define TESTS_PIPELINE_FIXTURE_H

#include <memory>
#include <vector>

#include "tests/plugin/sandbox.h"
#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/cli/describe/plan_text.h"
#include "core/cli/observe/printing.h"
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

// The steps on one line, with repeats in brackets; or the error.
inline std::string Order(const std::string& yaml, const Overrides& overrides = {}) {
  Transcript log;
  Loaded p = Load(yaml, &log, overrides);
  EXPECT_EQ(log.errors, p ? 0U : 1U) << log.lines;
  if (!p) return log.lines;
  std::string order;
  for (uint32_t i = 0; i < plan_of(p.get())->steps.count; i++) {
    const step* s = plan_of(p.get())->steps.items[i];
    if (s->binding) order += std::string(" ") + s->name;
    if (s->kind == STEP_REPEAT && !s->left_out) order += " [";
    if (s->kind == STEP_END && s->partner->kind == STEP_REPEAT && !s->partner->left_out)
      order += " ]";
  }
  return order.erase(0, 1);
}

inline std::string Plan(const std::string& yaml, const Overrides& overrides = {}) {
  Transcript log;
  Loaded p = Load(yaml, &log, overrides);
  if (!p) return log.lines;
  GuardedHeap h;
  text out = {&h, nullptr, 0, 0};
  h.Run([&] { pipeline_describe(p.get(), &out); });
  return text_string(&out);
}

struct Outcome {
  bool succeeded = false;
  std::string bytes, listing, messages;
  std::string steps;     // a letter for each: skipped, idle, unchanged, changed or failed
  std::string counters;  // "name=value " for each, step by step
  uint64_t allocations = 0;
};

inline Outcome RunLoaded(const pipeline* p, const std::string& module, bool checked = false,
                         uint64_t fail_at = 0) {
  Outcome outcome;
  GuardedHeap h;
  h.fail_at = fail_at;
  Transcript log;
  pipeline_observer observer = {};
  observer.user = &outcome;
  observer.after_step = [](void* user, ir_module*, const pipeline_action*, step_outcome what) {
    static_cast<Outcome*>(user)->steps += "siucf"[what];
  };
  observer.counted = [](void* user, const pipeline_action*, counter_set counters) {
    for (uint32_t i = 0; i < counters.list.count; i++) {
      const counter& c = counters.list.items[i];
      static_cast<Outcome*>(user)->counters += c.name + ("=" + std::to_string(c.value) + " ");
    }
  };
  pipeline_job job = {};
  job.heap = &h;
  job.bytes = module.data();
  job.size = module.size();
  job.sink = &log;
  job.checked = checked;
  job.observers = &observer;
  job.observer_count = 1;
  pipeline_result result;
  outcome.succeeded = pipeline_run(p, &job, &result);
  EXPECT_EQ(outcome.succeeded, log.errors == 0) << log.lines;
  outcome.messages = log.lines;
  outcome.allocations = h.allocations;
  if (!outcome.succeeded) return outcome;
  h.fail_at = 0;
  outcome.bytes.assign(static_cast<const char*>(result.bytes), result.word_count * 4);
  text listing = {&h, nullptr, 0, 0};
  h.Run([&] { print_words(&listing, result.grammar, result.words, result.word_count, &log); });
  outcome.listing = text_string(&listing);
  return outcome;
}

#endif
