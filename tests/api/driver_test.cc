// What a driver gives each run and gets back, its allocator, and the key of its cache.
#include <spvpass/embed.h>

#include <cstring>
#include <memory>
#include <set>
#include <thread>
#include <vector>

#include "tests/plugin/sandbox.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Pipeline = std::shared_ptr<spvp_pipeline>;
using Strings = std::vector<const char*>;

const std::string kStages = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %vertex "main"
    OpEntryPoint Fragment %fragment "main"
    OpEntryPoint Fragment %fragment "shadow"
    OpExecutionMode %fragment OriginUpperLeft
    OpName %vertex "a-name"
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %vertex = OpFunction %void None %signature
    %first = OpLabel
    OpReturn
    OpFunctionEnd
    %fragment = OpFunction %void None %signature
    %second = OpLabel
    OpReturn
    OpFunctionEnd)";

// The options of one call, and all that it says.
struct Call : spvp_run_options {
  explicit Call(Strings given_defines = {}, Strings given_options = {})
      : spvp_run_options{}, define_list(given_defines), option_list(given_options) {
    define_list.push_back(nullptr);
    option_list.push_back(nullptr);
    size = sizeof(spvp_run_options);
    user = this;
    defines = define_list.data();
    options = option_list.data();
    report = [](void* call, const spvp_diagnostic* d) {
      static_cast<Call*>(call)->messages += std::string(d->message) + "\n";
    };
    receive = [](void* call, const spvp_pass_result* f) {
      static_cast<Call*>(call)->findings +=
          std::string(f->pass) + "." + f->name + "=" +
          (f->bytes ? std::string(static_cast<const char*>(f->bytes), f->size)
                    : std::to_string(f->count)) +
          " ";
    };
  }

  Call& For(const char* name, const char* its_stage = nullptr) {
    entry_point = name;
    stage = its_stage;
    return *this;
  }

  Pipeline Load(const char* path) {
    spvp_load_options loading = {sizeof loading, 0,       report,  user,     nullptr, "plugins",
                                 &spvp_shipped,  defines, options, allocator};
    spvp_pipeline* p = nullptr;
    outcome = spvp_pipeline_load(path, &loading, &p);
    return {p, spvp_pipeline_free};
  }

  Call& Run(const Pipeline& p) {
    return Keep(spvp_pipeline_run(p.get(), kStages.data(), kStages.size(), this, &output));
  }

  Call& Run(const spvp_shader* shader) { return Keep(spvp_shader_run(shader, this, &output)); }

  Call& Keep(spvp_outcome result) {
    outcome = result;
    if (output.words) bytes.assign(reinterpret_cast<char*>(output.words), 4 * output.word_count);
    spvp_output_free(&output);
    return *this;
  }

  std::shared_ptr<spvp_shader> Parse(const Pipeline& p) {
    spvp_shader* shader = nullptr;
    outcome = spvp_shader_parse(p.get(), kStages.data(), kStages.size(), this, &shader);
    return {shader, spvp_shader_free};
  }

  std::string Key(const Pipeline& p) {
    spvp_digest digest;
    EXPECT_EQ(spvp_pipeline_digest(p.get(), this, &digest), SPVP_OUTCOME_DONE) << messages;
    return {digest.bytes, digest.bytes + sizeof digest.bytes};
  }

  Strings define_list, option_list;
  spvp_output output = {};
  spvp_outcome outcome = SPVP_OUTCOME_FAILED;
  std::string messages, findings, bytes;
};

class DriverTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    CopyPlugin("driver", "plugins/libdriver.so");
    WriteFile("data", "one");
    WriteFile("exact.yaml", "float: exact\npasses: [strip-debug]");
  }

  static Pipeline Load(const std::string& yaml) {
    WriteFile("p.yaml", yaml);
    Call call;
    Pipeline p = call.Load("p.yaml");
    EXPECT_NE(p, nullptr) << call.messages;
    return p;
  }

  static constexpr char kVaried[] =
      "plugins: [driver]\npasses:\n- {include: exact.yaml, when: {mode: exact}}\n"
      "- {pass: tell, options: {data: data}}";
};

TEST_F(DriverTest, PassesGetTheEntryPointAndTheUserPointer) {
  Pipeline p = Load("passes: [tell, {pass: strip-debug, when: {stage: vertex}}]");
  Call shadow;
  shadow.pass_user = const_cast<char*>("mine");
  EXPECT_EQ(shadow.For("shadow").Run(p).findings,
            "tell.label=none tell.user=mine tell.entry=shadow tell.model=4 tell.runs=1 ");
  EXPECT_THAT(shadow.bytes, HasSubstr("a-name"));
  for (const char* stage : {"vertex", "Vertex"}) {
    Call vertex;
    EXPECT_THAT(vertex.For("main", stage).Run(p).findings, HasSubstr("entry=main tell.model=0"));
    EXPECT_THAT(vertex.bytes, Not(HasSubstr("a-name")));
  }
  EXPECT_EQ(Call().Run(p).findings, "tell.label=none tell.runs=1 ");
}

TEST_F(DriverTest, ExtraOutputsReachTheCallerOrFailTheRun) {
  Pipeline p = Load(
      "passes: [keep-entry-point, {pass: precompute-uniforms, options: {set: 1, binding: 2}}]");
  EXPECT_THAT(Call().For("shadow").Run(p).findings,
              AllOf(HasSubstr("precompute-uniforms.uniforms.spv=\x03\x02\x23\x07"),
                    HasSubstr(R"("buffer": {"set": 1, "binding": 2, "size": 0})")));
  Call deaf;
  deaf.receive = nullptr;
  EXPECT_EQ(deaf.For("shadow").Run(p).outcome, SPVP_OUTCOME_FAILED);
  EXPECT_THAT(deaf.messages, HasSubstr("Take it with the `receive` callback"));
}

TEST_F(DriverTest, MistakesInARunsOptionsAreReported) {
  Pipeline p = Load(kVaried);
  EXPECT_THAT(Call().For("main").Run(p).messages, HasSubstr("Give a `stage`"));
  EXPECT_THAT(Call().For("shadow", "vertex").Run(p).messages,
              AllOf(HasSubstr("no entry point named 'shadow' for the stage vertex"),
                    HasSubstr("'main' (vertex), 'main' (fragment), 'shadow' (fragment)")));
  EXPECT_THAT(Call().For(nullptr, "vertex").Run(p).messages, HasSubstr("`entry_point` is NULL"));
  EXPECT_THAT(Call({"mdoe=exact"}).Run(p).messages, HasSubstr("Did you mean 'mode'"));
  EXPECT_THAT(Call({}, {"tell.lable=x"}).Run(p).messages, HasSubstr("Did you mean 'label'"));
  EXPECT_THAT(Call({}, {"ccp.x=1"}).Run(p).messages, HasSubstr("not in the pipeline"));
  EXPECT_THAT(Call({}, {"tell.label"}).Run(p).messages, HasSubstr("Expected PASS.KEY=VALUE"));
  EXPECT_EQ(Call({"mode=exact"}).Parse(p), nullptr);
  EXPECT_EQ(Call().For("shadow").Parse(p), nullptr);
  Call half;
  half.allocator.release = [](void*, void* block) { free(block); };
  EXPECT_THAT(half.Run(p).messages, HasSubstr("needs both"));
}

TEST_F(DriverTest, FindingsComeOnlyFromPassesAndRunsThatSucceed) {
  const std::string passes =
      "passes: [tell, {pass: tell, options: {label: later}}, "
      "{pass: tell, options: {label: lost, then-fail: true}}]";
  EXPECT_EQ(Call().Run(Load("on-failure: skip\n" + passes)).findings,
            "tell.label=later tell.runs=2 ");
  EXPECT_EQ(Call().Run(Load(passes)).findings, "");
}

TEST_F(DriverTest, ARunsDefinesAndOptionsNeedNoFileAndLeaveThePipelineAlone) {
  WriteFile("p.yaml", kVaried);
  Pipeline p = Call({}, {"tell.label=loaded"}).Load("p.yaml");
  std::shared_ptr<spvp_shader> shader = Call().Parse(p);
  Call reloaded;
  reloaded.Run(Call({"mode=exact"}, {"tell.label=run"}).Load("p.yaml"));
  ASSERT_EQ(reloaded.findings, "tell.label=run tell.data=one tell.exact=1 tell.runs=1 ");
  for (const char* path : {"p.yaml", "exact.yaml", "data", "plugins"}) fs::remove_all(path);
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; i++) {
    threads.emplace_back([&] {
      for (int round = 0; round < 8; round++) {
        Call call({"mode=exact"}, {"tell.label=run"});
        EXPECT_EQ((round % 2 ? call.Run(p) : call.Run(shader.get())).bytes, reloaded.bytes);
        EXPECT_EQ(call.findings, reloaded.findings) << call.messages;
        // Nothing about the pass differs from the load, so it is not prepared again.
        Call other({"mode=other"});
        EXPECT_EQ(other.Run(shader.get()).findings, "tell.label=loaded tell.data=one tell.runs=1 ");
        EXPECT_EQ(other.messages, "");
        EXPECT_THAT(Call().Run(p).bytes, HasSubstr("a-name"));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_F(DriverTest, ADefineMayBringInAPluginUnderTheSameTrust) {
  CopyPlugin("solo", "libsolo.so");
  WriteFile("extra.yaml", "plugins: [./libsolo.so]\npasses: [solo]");
  Pipeline p = Load("passes: [{include: extra.yaml, when: {extra: 1}}]");
  EXPECT_EQ(Call({"extra"}).Run(p).outcome, SPVP_OUTCOME_DONE);
  spvp_load_options strict = {};
  strict.size = sizeof strict;
  strict.flags = SPVP_LOAD_INSTALLED_PLUGINS_ONLY;
  spvp_pipeline* loaded = nullptr;
  ASSERT_EQ(spvp_pipeline_load("p.yaml", &strict, &loaded), SPVP_OUTCOME_DONE);
  EXPECT_THAT(Call({"extra"}).Run(Pipeline(loaded, spvp_pipeline_free)).messages,
              HasSubstr("only installed plugins are allowed"));
}

struct Pool {
  static void* Reallocate(void* user, void* block, size_t size) {
    Pool* pool = static_cast<Pool*>(user);
    if (++pool->requests == pool->fail_at) return nullptr;
    if (block) {
      EXPECT_EQ(pool->live.erase(block), 1U);
    }
    return *pool->live.insert(realloc(block, size)).first;
  }

  static void Release(void* user, void* block) {
    EXPECT_EQ(static_cast<Pool*>(user)->live.erase(block), 1U);
    free(block);
  }

  spvp_allocator Allocator() { return {Reallocate, Release, this}; }

  std::set<void*> live;
  uint64_t requests = 0, fail_at = 0;
};

TEST_F(DriverTest, AnAllocatorGetsBackAllThatItGaveWhicheverRequestFails) {
  WriteFile("p.yaml", kVaried);
  const std::string expected = Call({"mode=exact"}).Run(Load(kVaried)).bytes;
  for (uint64_t fail_at = 1;; fail_at++) {
    Pool pool;
    pool.fail_at = fail_at;
    Call first, second({"mode=exact"});
    first.allocator = second.allocator = pool.Allocator();
    if (Pipeline p = first.Load("p.yaml")) {
      if (auto shader = first.Parse(p)) first.outcome = second.Run(shader.get()).outcome;
    }
    ASSERT_TRUE(pool.live.empty()) << fail_at;
    if (pool.requests >= fail_at) {
      ASSERT_EQ(first.outcome, SPVP_OUTCOME_OUT_OF_MEMORY) << fail_at << first.messages;
      continue;
    }
    EXPECT_GT(fail_at, 50U);
    EXPECT_EQ(second.bytes, expected);
    break;
  }
}

TEST_F(DriverTest, AnOutputStaysWithItsAllocatorUntilItIsFreed) {
  Pool pool;
  Call call;
  call.allocator = pool.Allocator();
  spvp_pipeline_run(Load("passes: []").get(), kStages.data(), kStages.size(), &call, &call.output);
  EXPECT_EQ(pool.live.size(), 1U);
  spvp_output_free(&call.output);
  EXPECT_EQ(pool.live.size(), 0U);
}

TEST_F(DriverTest, OptionsOfTheFirstReleaseAreNotReadPastTheirEnd) {
  Call old({"mdoe=exact"});
  old.For("missing").size = offsetof(spvp_run_options, entry_point);
  EXPECT_EQ(old.Run(Load(kVaried)).outcome, SPVP_OUTCOME_DONE);
  EXPECT_EQ(old.findings, "");
}

TEST_F(DriverTest, TheDigestChangesWithWhatCanChangeAnOutput) {
  std::set<std::string> keys;
  for (const char* yaml :
       {"passes: []",
        "passes: [lower]",
        "passes: [restore]",
        "passes: [lower, restore]",
        "passes: [restore, lower]",
        "passes: [{repeat: {}, passes: [lower, restore]}]",
        "passes: [{repeat: {}, passes: [lower]}, restore]",
        "passes: [{repeat: {max: 2}, passes: [lower, restore]}]",
        "passes: [{repeat: {while: lower}, passes: [lower, restore]}]",
        "passes: [{pass: lower, when: {stage: vertex}}]",
        "float: exact",
        "verify: none",
        "preserve: layout",
        "target-env: vulkan1.1",
        "target: {registers: 8}",
        "target: {acme: [1, 2]}",
        "target: {acme: ['1, 2']}",
        "target: {lacks: OpFSub}",
        "validate: {max-id-bound: 99}",
        "allow-extensions: SPV_A",
        "checks: [limit-bindings]",
        "passes: [ccp]",
        "passes: [ccp, {include: performance, when: {a: 1}, without: portable-loops}]",
        "passes: [{fuzz: {}, kinds: [copy-object]}]",
        "passes: [{fuzz: {}, kinds: [{kind: copy-object, weight: 1}]}]"}) {
    EXPECT_TRUE(keys.insert(Call().Key(Load(yaml))).second) << yaml;
  }
  Pipeline p = Load(kVaried);
  const std::string first = Call().Key(p);
  auto is_new = [&](const std::string& key) { return keys.insert(key).second; };
  EXPECT_TRUE(is_new(first));
  EXPECT_TRUE(is_new(Call({"mode=exact"}).Key(p)));
  EXPECT_TRUE(is_new(Call({}, {"tell.label=x"}).Key(p)));
  EXPECT_TRUE(is_new(Call().For("main").Key(p)));
  EXPECT_TRUE(is_new(Call().For("main", "vertex").Key(p)));
  for (spvp_spec_value value : {spvp_spec_value{1, 2}, {2, 1}}) {
    Call call;
    call.spec_value_count = 1;
    call.spec_values = &value;
    EXPECT_TRUE(is_new(call.Key(p)));
  }
  WriteFile("data", "two");
  EXPECT_TRUE(is_new(Call().Key(Load(kVaried))));
  // Another build of the plugin, of the same size and version.
  WriteFile("new.so", Replaced(ReadFile("plugins/libdriver.so"), "Washing wets", "Washing WETS"));
  fs::rename("new.so", "plugins/libdriver.so");
  EXPECT_TRUE(is_new(Call().Key(Load(kVaried))));
  EXPECT_EQ(Call().Key(p), first);
}

TEST_F(DriverTest, TheDigestIgnoresFoldersAndSpelling) {
  Pipeline p = Load(kVaried);
  const std::string key = Call({"mode=exact"}).Key(p);
  EXPECT_EQ(Call().Key(Call({"mode=exact"}).Load("p.yaml")), key);
  EXPECT_EQ(Call({"mode=other"}, {"tell.label=none"}).Key(p), Call().Key(p));
  CopyPlugin("driver", "far/away/other.so");
  WriteFile("far/renamed", "one");
  WriteFile("far/q.yaml",
            "\xEF\xBB\xBF# One file.\r\nname: other\r\nfloat: exact\r\nverify: end\r\n"
            "plugins: [ccp, away/other.so]\r\n"
            "passes: [strip-debug, {pass: 'driver:tell', options: {data: renamed}, pin: true}]");
  EXPECT_EQ(Call().Key(Call().Load("far/q.yaml")), key);
}

}  // namespace
