// When the host computes a plugin's analysis again, and how one can fail.
#include "tests/ir/fixture.h"

extern "C" {
#include "core/host/plugin/descriptor.h"
}

namespace {

using testing::HasSubstr;

const void* CountCode(spvp_module* m, spvp_function function) {
  uint32_t* count = spvp_alloc(m, uint32_t, 1);
  spvp_foreach_inst (m, function, inst) ++*count;
  return count;
}

const spvp_offered_analysis kAnalyses[] = {
    {"size", "", nullptr, CountCode},
    {"whole", "", [](spvp_module* m) -> const void* { return spvp_alloc(m, char, 1); }, nullptr},
    {"with-calls", "", nullptr,
     [](spvp_module* m, spvp_function function) {
       spvp_get_call_graph(m);
       return CountCode(m, function);
     }},
    {"circular", "", [](spvp_module* m) { return spvp_get_analysis(m, "circular", 0); }, nullptr},
    {"empty", "", [](spvp_module*) -> const void* { return nullptr; }, nullptr},
    {"edits", "", nullptr, [](spvp_module* m, spvp_function function) {
       spvp_remove(m, spvp_first(m, spvp_entry_block(m, function)));
       return CountCode(m, function);
     }}};

class OfferedTest : public testing::Test {
 protected:
  OfferedTest() {
    memory_.heap = &t.heap;
    for (int i = 0; i < 2; i++) {
      spvp_plugin descriptor = {};
      descriptor.abi_version = SPVP_ABI_VERSION;
      descriptor.size = sizeof descriptor;
      descriptor.name = i ? "rival" : "acme";
      descriptor.analyses = SPVP_ARRAY(kAnalyses);
      t.heap.Run([&] { EXPECT_EQ(descriptor_read(&memory_, &descriptor, &plugins_[i]), nullptr); });
    }
    t.call.providers = providers_;
    t.call.provider_count = 1;
  }

  const uint32_t* Get(const char* name, uint32_t id) {
    return static_cast<const uint32_t*>(spvp_get_analysis(t.m, name, t[id]));
  }

  std::string FailureOf(const char* name, uint32_t id = 10) {
    EXPECT_EQ(t.Run([&] { EXPECT_EQ(Get(name, id), nullptr); }), PASS_FAILED);
    return t.errors;
  }

  TestModule t{R"(%1 = OpTypeVoid  %2 = OpTypeFunction %1
    %10 = OpFunction %1 None %2  %11 = OpLabel  OpNop  OpReturn  OpFunctionEnd
    %20 = OpFunction %1 None %2  %21 = OpLabel  OpNop  OpReturn  OpFunctionEnd)"};

 private:
  arena memory_ = {};
  plugin plugins_[2] = {};
  const plugin* providers_[2] = {&plugins_[0], &plugins_[1]};
};

TEST_F(OfferedTest, OnlyWhatAnEditCanAffectIsComputedAgain) {
  t.Run([&] {
    const uint32_t *edited = Get("size", 10), *other = Get("size", 20);
    const uint32_t *whole = Get("whole", 0), *with_calls = Get("with-calls", 20);
    EXPECT_EQ(Get("size", 10), edited);
    EXPECT_EQ(Get("whole", 20), whole);
    spvp_remove(t.m, spvp_first(t.m, t[11]));
    EXPECT_EQ(*Get("size", 10), 1);
    EXPECT_EQ(*edited, 2) << "the old result stays readable";
    EXPECT_EQ(Get("size", 20), other);
    EXPECT_NE(Get("whole", 0), whole);
    EXPECT_NE(Get("with-calls", 20), with_calls);
    spvp_add_capability(t.m, SpvCapabilityShader);
    EXPECT_NE(Get("size", 20), other);
  });
  EXPECT_EQ(t.errors, "");
}

TEST_F(OfferedTest, AResultDoesNotOutliveTheEditsOfAFailedPass) {
  t.Run([&] {
    spvp_remove(t.m, spvp_first(t.m, t[11]));
    EXPECT_EQ(*Get("size", 10), 1);
    spvp_report(t.m, SPVP_ERROR, 0, "no");
  });
  t.Run([&] { EXPECT_EQ(*Get("size", 10), 2); });
}

TEST_F(OfferedTest, AFailureNamesTheAnalysisAndFailsThePass) {
  EXPECT_THAT(FailureOf("circular"), HasSubstr("'circular', which is waiting for this one"));
  EXPECT_THAT(FailureOf("empty"), HasSubstr("'empty' of plugin 'acme' failed: it gave no result"));
  EXPECT_THAT(FailureOf("edits"), HasSubstr("analysis 'edits' of plugin 'acme' failed"));
  EXPECT_THAT(FailureOf("size", 11), HasSubstr("no function with a body"));
}

TEST_F(OfferedTest, ThePluginsNameSettlesAClash) {
  t.call.provider_count = 2;
  EXPECT_THAT(FailureOf("size"), HasSubstr("could be 'acme:size' or 'rival:size'"));
  t.Run([&] { EXPECT_NE(Get("acme:size", 10), Get("rival:size", 10)); });
  EXPECT_EQ(t.errors, "");
}

}  // namespace
