// A cache of pipelines by their flags. It is the stand-in's only shared state.
#include "sdk/integrations/spirv-tools/pipelines.h"

#include <algorithm>
#include <cstdlib>
#include <list>
#include <mutex>

namespace spvpass {
namespace {

// A compiler uses a few lists of flags, unless they hold values that differ for each shader.
constexpr size_t kMostPipelines = 64;

struct Entry {
  Flags flags;
  std::string plugin_path;
  Pipeline pipeline;
};

struct Cache {
  std::mutex mutex;
  std::list<Entry> entries;  // the one that was used last comes first
};

// It is never destroyed, as other threads may still compile while the process exits.
Cache& TheCache() {
  static Cache* const cache = new Cache;
  return *cache;
}

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

Pipeline Load(const Flags& flags, const std::string& plugin_path, Messages& messages) {
  spvp_load_options options = {};
  options.size = sizeof options;
  options.report = Messages::Collect;
  options.user = &messages;
  options.plugin_path = plugin_path.c_str();
  spvp_pipeline* loaded = nullptr;
  spvp_pipeline_load_flags(NullTerminated(flags).data(), &options, &loaded);
  return loaded ? Pipeline(loaded, spvp_pipeline_free) : nullptr;
}

}  // namespace

std::vector<const char*> NullTerminated(const Flags& flags) {
  std::vector<const char*> words(flags.size() + 1);
  for (size_t i = 0; i < flags.size(); i++) words[i] = flags[i].c_str();
  return words;
}

Pipeline LoadPipeline(const Flags& flags, Messages& messages) {
  std::string plugin_path = Variable("SPVPASS_PLUGIN_PATH");
  Cache& cache = TheCache();
  std::list<Entry>& entries = cache.entries;
  std::lock_guard<std::mutex> lock(cache.mutex);
  auto known = std::find_if(entries.begin(), entries.end(), [&](const Entry& entry) {
    return entry.flags == flags && entry.plugin_path == plugin_path;
  });
  if (known != entries.end()) {
    entries.splice(entries.begin(), entries, known);
    return known->pipeline;
  }
  Pipeline pipeline = Load(flags, plugin_path, messages);
  if (pipeline) entries.push_front({flags, plugin_path, pipeline});
  if (entries.size() > kMostPipelines) entries.pop_back();
  return pipeline;
}

std::string UserPipelineFlag() {
  std::string name = Variable("SPVPASS_PIPELINE");
  return name.empty() ? name : "-Opipeline=" + name;
}

}  // namespace spvpass
