// A pass of one plugin asks for the analysis of another.
#include "tests/pipeline/fixture.h"

namespace {

using testing::HasSubstr;

class SharingTest : public Sandbox {
 protected:
  Outcome Run(const std::string& yaml, uint64_t fail_at = 0) {
    if (!fs::exists("in.spvasm")) {
      CopyPlugin("asks", "prefix/lib/spvpass/libasks.so");
      CopyPlugin("offers", "prefix/lib/spvpass/liboffers.so");
      Copy("tests/plugin/probe.spvasm", "in.spvasm");
    }
    Transcript log;
    Loaded p = Load(yaml, &log);
    EXPECT_TRUE(p) << log.lines;
    return p ? RunLoaded(p.get(), ReadFile("in.spvasm"), true, fail_at) : Outcome();
  }
};

TEST_F(SharingTest, TheResultLastsFromPassToPass) {
  Outcome outcome = Run("plugins: [asks, offers]\npasses: [tell-uses, tell-uses]");
  EXPECT_EQ(outcome.messages,
            "note :0:0: analysis 'uses' of plugin 'offers': counting\n"
            "note :0:0: pass 'tell-uses' of plugin 'asks': 2 uses\n"
            "note :0:0: pass 'tell-uses' of plugin 'asks': 2 uses\n");
}

TEST_F(SharingTest, ThePipelineMustListThePluginThatOffersIt) {
  Outcome outcome = Run("plugins: [asks]\npasses: [tell-uses]");
  EXPECT_FALSE(outcome.succeeded);
  EXPECT_THAT(outcome.messages,
              HasSubstr("'uses', which no loaded plugin offers. List the plugin"));
}

TEST_F(SharingTest, ALackOfMemoryAnywhereFailsTheRun) {
  const std::string yaml = "plugins: [asks, offers]\npasses: [tell-uses]";
  for (uint64_t nth = Run(yaml).allocations; nth; nth--)
    EXPECT_FALSE(Run(yaml, nth).succeeded) << nth;
}

}  // namespace
