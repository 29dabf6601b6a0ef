// A run that its caller takes a step at a time.
#include "tests/pipeline/fixture.h"

extern "C" {
#include "core/host/pipeline/runner.h"
}

namespace {

using Words = std::vector<uint32_t>;

class RunnerTest : public Sandbox {
 protected:
  void Use(const std::string& yaml) {
    loaded = Load("plugins: [probes]\n" + yaml, &log);
    ASSERT_TRUE(loaded) << log.lines;
    job.heap = &memory;
    job.bytes = module.data();
    job.size = module.size();
    job.sink = &log;
  }

  step_outcome Step(runner* r, uint32_t position) {
    return runner_step(r, plan_of(loaded.get())->steps.items[position]);
  }

  static Words Finish(runner* r) {
    pipeline_result result;
    return runner_finish(r, &result) ? Words(result.words, result.words + result.word_count)
                                     : Words();
  }

  GuardedHeap memory;
  Transcript log;
  Loaded loaded{nullptr, pipeline_free};
  std::string module = Probe();
  pipeline_job job = {};
};

TEST_F(RunnerTest, ARunFromASnapshotEndsAsTheWholeRunDoes) {
  Use("passes: [count-down, count-down]");
  pipeline_result result;
  ASSERT_TRUE(pipeline_run(loaded.get(), &job, &result));
  const Words whole(result.words, result.words + result.word_count);
  EXPECT_TRUE(memory.Run([&] {
    runner* first = runner_open(loaded.get(), &job);
    EXPECT_EQ(Step(first, 0), STEP_CHANGED);
    pipeline_job resumed = job;
    resumed.snapshot = runner_snapshot(first, &memory);
    EXPECT_EQ(Step(first, 1), STEP_CHANGED);
    pipeline_job ended = job;
    ended.snapshot = runner_snapshot(first, &memory);
    EXPECT_EQ(Finish(first), whole);

    runner* second = runner_open(loaded.get(), &resumed);
    EXPECT_EQ(Step(second, 1), STEP_CHANGED);
    EXPECT_EQ(Finish(second), whole);
    EXPECT_EQ(Finish(runner_open(loaded.get(), &ended)), whole);
  }));
}

TEST_F(RunnerTest, MeasuresFollowTheModule) {
  Use("passes: [a, count-down, break-types]");
  EXPECT_TRUE(memory.Run([&] {
    const uint32_t all = MEASURE_CODE | MEASURE_INTERFACE | MEASURE_VALIDITY;
    runner* r = runner_open(loaded.get(), &job);
    module_measures input = runner_measure(r, all);
    EXPECT_GT(input.instruction_count, 0U);
    EXPECT_TRUE(input.is_valid);
    EXPECT_EQ(Step(r, 0), STEP_UNCHANGED);
    EXPECT_EQ(runner_measure(r, all).code_digest, input.code_digest);
    EXPECT_EQ(Step(r, 1), STEP_CHANGED);
    EXPECT_NE(runner_measure(r, all).code_digest, input.code_digest);
    EXPECT_EQ(runner_measure(r, all).interface_digest, input.interface_digest);
    EXPECT_EQ(Step(r, 2), STEP_CHANGED);
    EXPECT_FALSE(runner_measure(r, all).is_valid);
  }));
}

TEST_F(RunnerTest, AStepLacksWhatASkippedOneProvidesUnlessTheJobAssumesIt) {
  Use("passes: [make-flat, use-flat]");
  EXPECT_TRUE(memory.Run([&] {
    EXPECT_EQ(Step(runner_open(loaded.get(), &job), 1), STEP_FAILED);
    job.assumes_needs = true;
    EXPECT_NE(Step(runner_open(loaded.get(), &job), 1), STEP_FAILED);
  }));
}

}  // namespace
