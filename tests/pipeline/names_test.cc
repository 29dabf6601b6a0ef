// What a pass's name means when several plugins have it, and plugins that are pinned to a version.
#include "tests/pipeline/fixture.h"

extern "C" {
#include "core/host/plugin/version_range.h"
}

namespace {

using testing::HasSubstr;

struct Row {
  const char *yaml, *expected;
};

// The probes are shipped, and both the vendor's plugin and the twin, which is called "small", have
// their pass `echo`.
class NamesTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    WriteFile("prefix/lib/spvpass/passes.index", "a probes\nb probes\necho probes\n");
    CopyPlugin("vendor", "libvendor.so");
    CopyPlugin("twin", "libtwin.so");
    Ship("base", "passes: [a, echo, b]");
    WriteFile("inner.yaml", "plugins: [./libvendor.so]\npasses: [echo]");
  }

  // The plugin and the given options of each step; or the error.
  static std::string Steps(const pipeline* p, const Transcript& log) {
    if (!p) return log.lines;
    std::string steps;
    for (uint32_t i = 0; i < plan_of(p)->steps.count; i++) {
      const binding* b = plan_of(p)->steps.items[i]->binding;
      if (!b) continue;
      steps += std::string(" ") + b->action.plugin + "/" + b->target->own_name;
      for (uint32_t j = 0; j < b->target->option_count; j++)
        if (b->spellings[j]) steps += std::string("=") + b->spellings[j];
    }
    return steps.erase(0, 1);
  }

  static std::string Steps(const std::string& yaml, const Overrides& overrides = {}) {
    Transcript log;
    Loaded p = Load(yaml, &log, overrides);
    EXPECT_EQ(log.errors, p ? 0U : 1U) << log.lines;
    return Steps(p.get(), log);
  }

  const std::string declared_ = "plugins: [./libvendor.so]\n";
};

TEST_F(NamesTest, ABareNameIsTheFilesOwnAndOtherwiseTheShippedOne) {
  const Row rows[] = {
      {"echo, {include: base}", "vendor/echo probes/a probes/echo probes/b"},
      {"probes:echo, vendor:echo, vendor:show", "probes/echo vendor/echo vendor/show"},
      {"{include: base, without: [echo]}, {pass: echo, after: echo}",
       "probes/a vendor/echo probes/b"},
      {"{include: base, options: {echo: {count: 2}}}", "probes/a probes/echo=2 probes/b"},
      {"{include: base, without: 'probes:echo'}", "probes/a probes/b"},
      {"echo, {include: base}, {pass: c, after: echo}",
       "vendor/echo probes/c probes/a probes/echo probes/b"},
      {"echo, {include: base}, {pass: c, after: 'probes:echo'}",
       "vendor/echo probes/a probes/echo probes/c probes/b"},
  };
  for (const Row& row : rows)
    EXPECT_EQ(Steps(declared_ + "passes: [" + row.yaml + "]"), row.expected) << row.yaml;
  EXPECT_EQ(Steps("passes: [{include: inner.yaml}, echo]"), "vendor/echo probes/echo");
  EXPECT_EQ(Steps("passes: [vendor:echo, {include: inner.yaml, without: echo}]"), "vendor/echo");
  EXPECT_EQ(Steps("plugins: [probes, ./libvendor.so]\npasses: [echo]"), "vendor/echo");
}

TEST_F(NamesTest, OverridesAndDriversFollowTheSameRule) {
  const std::string both = declared_ + "passes: [echo, probes:echo]";
  EXPECT_EQ(Steps(both, {{OVERRIDE_OPTION, "echo.mode", "exact"}}),
            "vendor/echo=exact probes/echo");
  EXPECT_EQ(Steps(both, {{OVERRIDE_OPTION, "probes:echo.count", "2"}}),
            "vendor/echo probes/echo=2");
  Transcript log;
  Loaded p =
      Load(declared_ + "passes: [{repeat: {while: echo}, passes: [probes:echo, echo]}]", &log);
  ASSERT_TRUE(p) << log.lines;
  const step* const* steps = plan_of(p.get())->steps.items;
  EXPECT_FALSE(repeat_is_driven_by(steps[0], steps[1]->name));
  EXPECT_TRUE(repeat_is_driven_by(steps[0], steps[2]->name));
}

TEST_F(NamesTest, APluginOfTheCommandLineServesTheUsersFileButNoShippedOne) {
  WriteFile("own.yaml", "passes: [echo, {include: base}]");
  const char* plugins[] = {"./libvendor.so"};
  pipeline_config config = {};
  config.installation = "prefix";
  config.plugins = plugins;
  config.plugin_count = 1;
  const Row rows[] = {{"own.yaml", "vendor/echo probes/a probes/echo probes/b"},
                      {"base", "probes/a probes/echo probes/b"}};
  for (const Row& row : rows) {
    Transcript log;
    Loaded p = {pipeline_load(row.yaml, &config, &log), pipeline_free};
    EXPECT_EQ(Steps(p.get(), log), row.expected);
  }
}

TEST_F(NamesTest, MistakesSayWhatToWrite) {
  CopyPlugin("twin", "copy/libtwin.so");
  const Row rows[] = {
      {"plugins: [./libvendor.so, ./libtwin.so]\npasses: [echo]",
       "2:10: Two plugins have a pass named 'echo'. Write the one that you mean in full.\n"
       "  'vendor:echo', from ./libvendor.so\n  'small:echo', from"},
      {"plugins: [./libtwin.so, copy/libtwin.so]", "Their own names are equal too"},
      {"passes: [probes:ecko]", "The plugin 'probes' has no pass 'ecko'. Did you mean 'echo'?"},
      {"passes: [probs:echo]", "Plugin 'probs' not found: there is no libprobs.so. Did you mean"},
      {"passes: [{include: base, without: 'small:echo'}]", "has no pass 'small:echo'"},
      {"plugins: [{version: 1}]", "A plugin needs the key `name`"},
      {"plugins: [{name: probes, versoin: 1}]", "Did you mean 'version'?"},
      {"plugins: [{name: probes, version: '^1'}]", "1:35: Expected a version, or comparisons"},
      {"plugins: [{name: ./libvendor.so, version: '>=2.2'}]",
       "1:43: The pipeline needs version >=2.2 of the plugin 'vendor', but ./libvendor.so has "
       "version 2.1."},
      {"plugins: [{name: ./libtwin.so, version: '<9'}]", "has no version."},
  };
  for (const Row& row : rows) EXPECT_THAT(Steps(row.yaml), HasSubstr(row.expected));
  EXPECT_EQ(Steps("plugins: [{name: ./libvendor.so, version: '>=2.1'}, ./libtwin.so]\n"
                  "passes: [small:echo, show]"),
            "small/echo vendor/show");
}

TEST(VersionRangeTest, ComparesNumberByNumber) {
  const struct {
    const char *version, *range;
    version_fit fit;
  } rows[] = {
      {"2.10", ">=2.9", VERSION_FITS},       {"2.1", "2.1.0", VERSION_FITS},
      {"2.1.1", "2.1", VERSION_DIFFERS},     {"2.01", "== 2.1", VERSION_FITS},
      {"2.1", ">2.1", VERSION_DIFFERS},      {"2.1", "<=2.1", VERSION_FITS},
      {"2.5", ">=2.1, <3", VERSION_FITS},    {"3.0", ">= 2.1 < 3", VERSION_DIFFERS},
      {"2.1-rc1", ">=2.1", VERSION_DIFFERS}, {"2.1", ">2.1-rc1", VERSION_FITS},
      {"2.1+abc", "2.1", VERSION_FITS},      {"2.1-rc2", ">2.1-rc1", VERSION_FITS},
      {"nightly", "nightly", VERSION_FITS},  {"nightly", ">=1", VERSION_DIFFERS},
      {"1", "", VERSION_RANGE_MALFORMED},    {"1", ">=", VERSION_RANGE_MALFORMED},
      {"1", "1.*", VERSION_RANGE_MALFORMED}, {"1", ">new", VERSION_RANGE_MALFORMED},
      {"1", "=>1", VERSION_RANGE_MALFORMED}, {"99999999999999999999", ">9", VERSION_FITS},
  };
  for (const auto& row : rows)
    EXPECT_EQ(version_in_range(row.version, row.range), row.fit) << row.version << " " << row.range;
}

}  // namespace
