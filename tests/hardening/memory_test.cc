// Refuses each allocation of a whole job in turn. The linker sends malloc here, so libyaml's count.
#include <cstring>

#include "tests/plugin/sandbox.h"

extern "C" {
#include "core/host/pipeline/run.h"
}

namespace {

struct Allocator {
  bool is_watching = false, stays_empty = false;
  long requests = 0, refused = 0, live = 0;

  bool Refuses() {
    if (!is_watching) return false;
    requests++;
    return refused && (requests == refused || (stays_empty && requests > refused));
  }

  void* Count(void* block) {
    live += is_watching && block;
    return block;
  }
} allocator;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern "C" {
void* __real_realloc(void* block, size_t size);
void* __real_calloc(size_t count, size_t size);
void __real_free(void* block);

void* __wrap_realloc(void* block, size_t size) {
  if (allocator.Refuses()) return nullptr;
  void* grown = __real_realloc(block, size);
  return block ? grown : allocator.Count(grown);
}

void* __wrap_malloc(size_t size) { return __wrap_realloc(nullptr, size); }

void* __wrap_calloc(size_t count, size_t size) {
  return allocator.Refuses() ? nullptr : allocator.Count(__real_calloc(count, size));
}

void* __wrap_strdup(const char* string) {
  size_t size = std::strlen(string) + 1;
  void* copy = __wrap_malloc(size);
  return copy ? std::memcpy(copy, string, size) : nullptr;
}

void* __wrap___strdup(const char* string) { return __wrap_strdup(string); }

void __wrap_free(void* block) {
  allocator.live -= allocator.is_watching && block;
  __real_free(block);
}
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

namespace {

const fs::path kSeeds = "tests/libfuzzer/seeds";

struct Job {
  std::string yaml, record, module = ReadFile(kSeeds / "modules/shader.spvasm");
  std::string messages;
  bool has_loaded = false, load_lacked_memory = false;
  long load_requests = 0;

  diag_sink Sink() {
    auto keep = [](void* job, const diagnostic* d) {
      static_cast<Job*>(job)->messages += d->message;
    };
    return {keep, this, nullptr, 0};
  }

  pipeline* Load(diag_sink* sink) {
    pipeline_override replayed = {OVERRIDE_RECORD, "record.yaml", record.c_str()};
    pipeline_config config = {};
    config.installation = "stage";
    config.overrides = &replayed;
    config.override_count = !record.empty();
    config.lacked_memory = &load_lacked_memory;
    return pipeline_load_text(yaml.data(), yaml.size(), "p.yaml", &config, sink);
  }

  // The output, or nothing.
  std::string Run(long refused, bool stays_empty) {
    messages.clear();
    diag_sink sink = Sink();
    heap h = {};
    pipeline_job job = {};
    job.heap = &h;
    job.bytes = module.data();
    job.size = module.size();
    job.sink = &sink;
    pipeline_result result;
    std::string output;
    allocator = {true, stays_empty, 0, refused, 0};
    load_lacked_memory = false;
    pipeline* p = Load(&sink);
    has_loaded = p != nullptr;
    load_requests = allocator.requests;
    if (p && pipeline_run(p, &job, &result)) {
      output.assign(static_cast<const char*>(result.bytes), result.word_count * sizeof(uint32_t));
    }
    heap_release(&h);
    pipeline_free(p);
    allocator.is_watching = false;
    return output;
  }
};

// Loading one shipped pipeline is much like loading another, and takes most of the time.
enum class From { kLoading, kRunning };

void ExpectCleanFailures(Job job, From start) {
  diag_sink sink = job.Sink();
  // This one keeps the plugins mapped, which makes the other loads quick.
  std::unique_ptr<pipeline, void (*)(pipeline*)> held(job.Load(&sink), pipeline_free);
  const std::string whole = job.Run(0, false);
  ASSERT_NE(whole, "") << job.messages;
  const long count = allocator.requests;
  const long first = start == From::kLoading ? 1 : job.load_requests + 1;
  ASSERT_GT(count, first + 100);
  for (long n = first; n <= count; n++) {
    for (bool stays_empty : {false, true}) {
      std::string output = job.Run(n, stays_empty);
      ASSERT_EQ(allocator.live, 0) << "allocation " << n;
      if (output == whole) continue;
      ASSERT_TRUE(output.empty()) << "allocation " << n << " changes the result";
      ASSERT_THAT(job.messages, testing::HasSubstr("memory")) << "allocation " << n;
      ASSERT_NE(job.has_loaded, job.load_lacked_memory) << "allocation " << n;
    }
  }
}

void ExpectCleanFailures(const std::string& yaml, const std::string& record = "") {
  Job job;
  job.yaml = yaml;
  job.record = record;
  ExpectCleanFailures(job, From::kLoading);
}

TEST(OutOfMemoryTest, IsNotWhatAMistakeInAPipelineLooksLike) {
  for (const char* yaml : {"passes: [", "passes: [nonsense]", "verify: sometimes"}) {
    Job job;
    job.yaml = yaml;
    EXPECT_EQ(job.Run(0, false), "");
    EXPECT_FALSE(job.has_loaded || job.load_lacked_memory) << yaml;
    EXPECT_THAT(job.messages, testing::Not(testing::HasSubstr("memory")));
  }
}

TEST(OutOfMemoryTest, Optimising) {
  ExpectCleanFailures("{passes: [include: performance], preserve: bindings}");
}

TEST(OutOfMemoryTest, MakingAVariant) {
  Job job;
  job.yaml = "passes: [include: specialize]";
  job.module = ReadFile(kSeeds / "modules/constants.spvasm");
  ExpectCleanFailures(job, From::kRunning);
}

TEST(OutOfMemoryTest, Legalising) {
  Job job;
  job.yaml = "passes: [include: legalize]";
  ExpectCleanFailures(job, From::kRunning);
}

TEST(OutOfMemoryTest, ReadingAndCheckingRules) {
  const std::string path = testing::TempDir() + "small.rules";
  WriteFile(path, "version 1\nrule double (IAdd x:i32 x) => (ShiftLeftLogical x 1)\n");
  ExpectCleanFailures("passes: [{pass: simplify-instructions, options: {rules: ['" + path +
                      "']}}]");
}

TEST(OutOfMemoryTest, SkippingFailures) {
  ExpectCleanFailures("{passes: [ssa-rewrite, ccp, strip-debug], on-failure: skip, verify: each}");
}

// A comparison that was given up would let a wrong pass through. It allocates too often to try all.
TEST(OutOfMemoryTest, Comparing) {
  Job job;
  job.yaml = "{passes: [ssa-rewrite], verify: semantic}";
  ASSERT_NE(job.Run(0, false), "") << job.messages;
  const long count = allocator.requests;
  for (long n = count / 2; n < count; n += count / 16) {
    EXPECT_EQ(job.Run(n, false), "") << "allocation " << n;
    EXPECT_THAT(job.messages, testing::HasSubstr("memory")) << "allocation " << n;
  }
}

TEST(OutOfMemoryTest, Fuzzing) {
  ExpectCleanFailures("passes: [{fuzz: {count: 4}, kinds: [load, store]}]");
}

TEST(OutOfMemoryTest, Replaying) {
  std::string record = ReadFile(kSeeds / "records/mixed.yaml");
  ExpectCleanFailures("passes: []", record.substr(0, record.find("\n  - kind", 400)));
}

}  // namespace
