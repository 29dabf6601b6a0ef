// Calls of the embedding API that keep their outcome and messages.
#ifndef TESTS_API_CALLS_H
#define TESTS_API_CALLS_H

#include <gtest/gtest.h>
#include <spvpass/embed.h>
#include <spvpass/spvpass.h>

#include <atomic>
#include <memory>
#include <string>
#include <vector>

namespace calls {

using Words = std::vector<uint32_t>;
using Values = std::vector<spvp_spec_value>;

struct Log {
  static void Report(void* log, const spvp_diagnostic* d) {
    std::string place = d->file ? d->file + (":" + std::to_string(d->line)) + ": " : "";
    static_cast<Log*>(log)->messages += place + d->message + "\n";
  }

  std::string messages;
  spvp_outcome outcome = SPVP_OUTCOME_FAILED;
};

struct Loaded : Log {
  std::shared_ptr<spvp_pipeline> pipeline;
};

inline Loaded Load(const std::string& yaml, const spvp_bundle* linked = &spvp_shipped,
                   spvp_load_options options = {}) {
  Loaded l;
  options.size = sizeof options;
  options.report = Log::Report;
  options.user = static_cast<Log*>(&l);
  options.linked = linked;
  spvp_pipeline* p = nullptr;
  l.outcome = spvp_pipeline_load_text(yaml.data(), yaml.size(), &options, &p);
  EXPECT_EQ(p != nullptr, l.outcome == SPVP_OUTCOME_DONE);
  l.pipeline.reset(p, spvp_pipeline_free);
  return l;
}

struct Job : Log {
  explicit Job(Values given = {}) : values(std::move(given)) {}

  spvp_run_options Options() {
    auto is_cancelled = [](void* log) {
      Job* job = static_cast<Job*>(static_cast<Log*>(log));
      return ++job->polls == job->cancel_at || (job->stop && *job->stop);
    };
    spvp_run_options options = {};
    options.size = sizeof options;
    options.spec_value_count = static_cast<uint32_t>(values.size());
    options.spec_values = values.data();
    options.report = Report;
    options.is_cancelled = is_cancelled;
    options.user = static_cast<Log*>(this);
    options.memory_budget = budget;
    return options;
  }

  Job& Run(const Loaded& l, const std::string& module) {
    spvp_run_options options = Options();
    return Keep(spvp_pipeline_run(l.pipeline.get(), module.data(), module.size(), &options, &out));
  }

  Job& Run(const spvp_shader* shader) {
    spvp_run_options options = Options();
    return Keep(spvp_shader_run(shader, &options, &out));
  }

  std::shared_ptr<spvp_shader> Parse(const Loaded& l, const std::string& module) {
    spvp_run_options options = Options();
    spvp_shader* shader = nullptr;
    outcome = spvp_shader_parse(l.pipeline.get(), module.data(), module.size(), &options, &shader);
    return {shader, spvp_shader_free};
  }

  Job& Keep(spvp_outcome result) {
    outcome = result;
    EXPECT_EQ(out.words != nullptr, outcome == SPVP_OUTCOME_DONE);
    words.assign(out.words, out.words + out.word_count);
    spvp_output_free(&out);
    return *this;
  }

  // The words from index `first` on, of each instruction with the opcode.
  std::vector<Words> Find(uint32_t opcode, size_t first = 3) const {
    std::vector<Words> found;
    for (size_t at = 5; at < words.size(); at += words[at] >> 16) {
      if ((words[at] & 0xFFFF) != opcode) continue;
      found.emplace_back(&words[at] + first, &words[at] + (words[at] >> 16));
    }
    return found;
  }

  std::string Bytes() const {
    return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
  }

  Values values;
  size_t budget = 0;
  uint64_t polls = 0, cancel_at = 0;
  std::atomic<bool>* stop = nullptr;
  spvp_output out = {};
  Words words;
};

inline const char kSpecialize[] = "passes: [{include: specialize}]";

// One plugin, linked before the shipped ones.
struct Linked {
  explicit Linked(const char* name, const spvp_bundle* next = &spvp_shipped) {
    plugin.abi_version = SPVP_ABI_VERSION;
    plugin.size = sizeof plugin;
    plugin.host_size = sizeof(spvp_host);
    plugin.name = name;
    bundle.next = next;
  }

  spvp_plugin plugin = {};
  const spvp_plugin* plugins[2] = {&plugin, nullptr};
  spvp_bundle bundle = {plugins, nullptr, nullptr};
};

}  // namespace calls

#endif
