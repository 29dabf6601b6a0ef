// The schema, includes, settings and the order of steps.
#include <random>

#include "tests/pipeline/fixture.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;

class LoadTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    Ship("base",
         "plugins: [probes]\nverify: each\nfloat: exact\npreserve: [layout]\n"
         "validate: {relax-struct-store: true, max-id-bound: 500}\n"
         "passes: [a, {pass: echo, options: {count: 2, label: inner}}, {repeat: {max: 3}, passes: "
         "[b, c]}, a]");
  }
};

struct Row {
  const char *yaml, *expected;
};

TEST_F(LoadTest, MistakesGetOneErrorWithTheirPlace) {
  CopyPlugin("future", "libfuture.so");
  CopyPlugin("no-plugin", "libno-plugin.so");
  CopyPlugin("twin", "libtwin.so");
  WriteFile("libtext.so", "not a shared object");
  WriteFile("sub/q.yaml", "passes: [{include: ../p.yaml}]");
  const Row rows[] = {
      {"", "p.yaml:1:1: The file is empty"},
      {"- a", "p.yaml:1:1: This is not a pipeline"},
      {"passes: [a\nname: x", "p.yaml:2:5: Invalid YAML"},
      {"passes:\n\t- a",
       "p.yaml:2:1: Invalid YAML: found character that cannot start any token. Indent with spaces"},
      {"version: 1\nname:\xc2\xa0n\npasses: [a]", "The text has a no-break space"},
      {"```yaml\npasses: [a]\n```", "Remove the backticks"},
      {"name: \xff", "Save it as UTF-8"},
      {"name: \"a\\0b\"", "p.yaml:1:7: A value cannot hold a zero byte"},
      {"name: !!binary aGk=", "tags are not supported"},
      {"passes: [a]\n---\npasses: [b]", "p.yaml:2:1: A second YAML document"},
      {"passes: &p [*p]", "p.yaml:1:13: The alias *p has no complete anchor"},
      {"version: 2\nnovel: 1", "p.yaml:1:10: This file has version 2"},
      {"name: n\npases: [a]", "p.yaml:2:1: Unknown key 'pases'. Did you mean 'passes'?"},
      {"passes: [a]\npasses: [b]", "p.yaml:2:1: Duplicate key 'passes': it is also on line 1"},
      {"[a]: b", "Expected a single value for a key, but found a list"},
      {"verify: eahc", "p.yaml:1:9: Unknown `verify` value 'eahc'. Did you mean 'each'?"},
      {"float:", "but found nothing"},
      {"target-env: vulcan1.1", "Did you mean 'vulkan1.1'?"},
      {"preserve: [binding]",
       "p.yaml:1:12: Unknown `preserve` value 'binding'. Did you mean 'bindings'?"},
      {"validate: {skip-block-layouts: true}", "Did you mean 'skip-block-layout'?"},
      {"validate: {max-id-bound: lots}", "'lots' is not a valid value for `max-id-bound`"},
      {"passes: {a: b}", "Expected a list for `passes`, but found a map"},
      {"passes: [a, ecko]", "p.yaml:1:13: Unknown pass 'ecko'. Did you mean 'echo'?"},
      {"passes: [{pas: a}]", "Unknown key 'pas'. Did you mean 'pass'?"},
      {"passes: [{pass: a, include: base}]", "exactly one of"},
      {"passes: [{pass: a, without: [b]}]", "Unknown key 'without'"},
      {"passes: [{pass: echo, options: {cuont: 1}}]",
       "p.yaml:1:33: Unknown option 'cuont' of pass 'echo'. Did you mean 'count'?"},
      {"passes: [{pass: echo, options: {count: 9}}]",
       "p.yaml:1:40: Expected an integer from 1 to 8"},
      {"passes: [{pass: echo, options: {count: 9}, when: {big: yes}}]",
       "Expected an integer from 1 to 8"},
      {"passes: [edit]", "The pass 'edit' needs its option 'target'"},
      {"passes: [{repeat: {max: 0}, passes: [a]}]", "an integer from 1 to 1000"},
      {"passes: [b, {repeat: {while: b}, passes: [a]}]", "`while` names 'b', which is not among"},
      {"passes: [{repeat: {while: []}, passes: [a]}]", "`while` needs the name of a pass"},
      {"passes: [{repeat: {max: 2}}]", "A repeat needs `passes`"},
      {"passes: [{pass: a, when: {stage: fragmnet}}]", "Did you mean 'fragment'?"},
      {"passes: [{pass: a, when: {stag: vertex}}]", "Unknown key 'stag'. Did you mean 'stage'?"},
      {"passes: [{pass: a, when: {capability: float64}}]", "Did you mean 'Float64'?"},
      {"checks: [counter-rang]", "Unknown check 'counter-rang'. Did you mean 'counter-range'?"},
      {"passes: [{include: bsae}]",
       "p.yaml:1:20: Unknown pipeline 'bsae': it is neither a shipped one nor a file. Did you mean "
       "'base'?"},
      {"passes: [{include: gone.yaml}]", "p.yaml:1:20: gone.yaml: Cannot read the file"},
      {"passes: [{include: base, without: [ecko]}]",
       "'base' has no pass 'ecko'. Did you mean 'echo'?"},
      {"passes: [x, {include: base, options: {x: {}}}]", "'base' has no pass 'x'"},
      {"passes: [{include: sub/q.yaml}]",
       "sub/q.yaml:1:20: Include cycle: p.yaml -> sub/q.yaml -> sub/../p.yaml"},
      {"plugins: [probe]",
       "p.yaml:1:11: Plugin 'probe' not found: there is no libprobe.so. Did you mean 'probes'?\n  "
       "searched prefix/lib/spvpass"},
      {"plugins: [twin]", "Plugin 'twin' not found"},
      {"plugins: [./libgone.so]", "there is no file './libgone.so'"},
      {"plugins: [./libgone.dll]", "there is no file './libgone.so'"},
      {"plugins: [future.dll]", "built for ABI version 77."},
      {"plugins: [libfuture.so]", "built for ABI version 77."},
      {"plugins: [./libno-plugin.so]", "is not a plugin"},
      {"plugins: [./libtext.so]", "cannot be loaded as a shared object"},
      {"plugins: [probes, ./libtwin.so]\npasses: [echo]",
       "p.yaml:2:10: Two plugins have a pass named 'echo'"},
      {"passes: [{pass: x, after: ecko}, echo]",
       "p.yaml:1:27: 'x' is to run after 'ecko', which is not in the pipeline. Did you mean "
       "'echo'?"},
      {"passes: [{pass: x, after: x}]", "Ordering cycle: 'x' is to run after itself"},
      {"passes: [{pass: x, after: y}, {pass: y, after: a}, {pass: a, after: x}]",
       "Ordering cycle: y -> x -> a -> y."},
      {"passes: [a, b, c, {pass: x, after: c}, {pass: y, after: x, before: a}]",
       "Ordering cycle: a -> b -> c -> x -> y -> a."},
      {"passes: [a,\n use-flat]",
       "p.yaml:2:2: Pass 'use-flat' needs the property 'flat', which no earlier step is sure to "
       "provide. Add 'make-flat'"},
      {"passes: [use-flat,\n make-flat]", "Move 'make-flat' (p.yaml:2) just before it"},
      {"passes: [make-flat, spoil-flat, use-flat]", "which 'spoil-flat' (p.yaml:1) invalidates"},
      {"passes: [make-flat, {repeat: {}, passes: [use-flat, spoil-flat]}]",
       "which 'spoil-flat' (p.yaml:1) invalidates"},
      {"passes: [{pass: make-flat, when: {stage: vertex}}, use-flat]",
       "no earlier step is sure to provide"},
      {"order: auto\npasses: [use-magic]", "No pass that can be found provides it"},
      {"order: auto\npasses: [hen]", "Ordering cycle: hen -> egg -> hen."},
      {"order: auto\npasses: [hen, egg]", "Ordering cycle: hen -> egg -> hen."},
  };
  for (const Row& row : rows) EXPECT_THAT(Order(row.yaml), HasSubstr(row.expected)) << row.yaml;
}

std::string Repeated(const std::string& text, int count) {
  std::string result;
  while (count--) result += text;
  return result;
}

TEST_F(LoadTest, LimitsRefuseQuickly) {
  std::string bomb = "name: [&n0 [a, a, a, a]";
  for (int i = 1; i < 40; i++) {
    std::string before = "*n" + std::to_string(i - 1);
    bomb += ", &n" + std::to_string(i) + " [" + before + ", " + before + "]";
    WriteFile("f" + std::to_string(i) + ".yaml",
              "passes: [" + Repeated("{include: f" + std::to_string(i - 1) + ".yaml},", 2) + "]");
  }
  WriteFile("f0.yaml", "passes: []");
  EXPECT_THAT(Order(bomb + "]"), HasSubstr("counting what its aliases repeat"));
  EXPECT_THAT(Order("passes: " + Repeated("[", 100000)), HasSubstr("nested more than 100 deep"));
  EXPECT_THAT(Order("#" + std::string(1 << 20, ' ')), HasSubstr("larger than the limit"));
  EXPECT_THAT(Order("passes: [" + Repeated("a,", 10001) + "]"), HasSubstr("more than 10000 steps"));
  EXPECT_THAT(Order("passes: [{include: f20.yaml}]"), HasSubstr("more than 1000 includes"));
  EXPECT_THAT(Order("passes: [{include: f39.yaml}]"), HasSubstr("nested more than 32 deep"));
  EXPECT_THAT(Order("passes: " + Repeated("[{repeat: {max: 1000}, passes: ", 3) + "[a]" +
                    Repeated("}]", 3)),
              HasSubstr("Nested repeats"));
}

TEST_F(LoadTest, StepsComeInOrder) {
  Ship("outer", "passes: [x, {include: base}]");
  const Row rows[] = {
      {"version: 1\nname: empty\ndescription: Nothing.", ""},
      {"\xEF\xBB\xBFpasses:\r\n  - a  \r\n  - pass: b", "a b"},
      {"passes: [&s {pass: a}, b, *s]", "a b a"},
      {"passes: [x, {include: base}, y]", "x a echo [ b c ] a y"},
      {"passes: [a, {include: base, without: [a, c]}]", "a echo [ b ]"},
      {"passes: [{include: outer, without: base}]", "x"},
      {"passes: [{include: base}, {pass: x, after: echo}, {pass: y, after: echo}]",
       "a echo x y [ b c ] a"},
      {"passes: [{pass: x, after: a}, {include: base}, {pass: y, before: a}]",
       "y a echo [ b c ] a x"},
      {"passes: [{include: base}, {pass: x, after: b}, {pass: y, before: c}]",
       "a echo y [ b c ] x a"},
      {"passes: [{include: base}, {pass: x, after: b, before: c}]", "a echo [ b x c ] a"},
      {"passes: [{repeat: {}, passes: [a, b, {pass: x, after: a}]}]", "[ a x b ]"},
      {"passes: [{pass: x, after: base}, {include: base}, y]", "a echo [ b c ] a x y"},
      {"passes: [{include: base, without: [echo]}, {pass: x, after: echo}]", "a x [ b c ] a"},
      {"passes: [a, b, {pass: y, after: x}, {pass: x, after: a}]", "a x y b"},
      {"passes: [a, b, {pass: y, before: x}, {pass: x, before: b}]", "a y x b"},
      {"passes: [a, b, c, {pass: x, after: a}, {pass: y, after: b, before: x}]", "a b y x c"},
      {"passes: [a, {pass: y, after: x}, {pass: x, before: y}, b]", "a x y b"},
      {"passes: [a, b, c, {pass: x, after: [a, b]}]", "a b x c"},
      {"passes: [x, y, {include: base, before: y}]", "x a echo [ b c ] a y"},
      {"passes: [a, b, {repeat: {}, after: a, passes: [x, {pass: y, before: x}]}]", "a [ y x ] b"},
      {"passes: [make-flat, {repeat: {max: 1}, passes: [use-flat, spoil-flat]}]",
       "make-flat [ use-flat spoil-flat ]"},
      {"passes: [{pass: make-flat, when: {stage: vertex}}, {pass: use-flat, when: {stage: "
       "vertex}}]",
       "make-flat use-flat"},
      {"order: auto\npasses: [a, use-flat, b, make-flat]", "a make-flat use-flat b"},
      {"order: auto\npasses: [a, use-tidy, use-flat]", "a make-flat make-tidy use-tidy use-flat"},
      {"order: auto\npasses: [use-flat, spoil-flat, use-flat]",
       "make-flat use-flat spoil-flat make-flat use-flat"},
      {"order: auto\npasses: [use-both]", "make-wide make-flat use-both"},
      {"order: auto\npasses: [use-flat, a, {pass: make-flat, after: a}]",
       "make-flat use-flat a make-flat"},
      {"order: auto\npasses: [{repeat: {}, passes: [use-flat, spoil-flat]}]",
       "[ make-flat use-flat spoil-flat ]"},
  };
  for (const Row& row : rows) EXPECT_EQ(Order(row.yaml), row.expected) << row.yaml;
}

TEST_F(LoadTest, AnchorsThatSomeOrderMeetsAreAllMet) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; trial++) {
    std::vector<std::string> names = {"a", "b", "c", "x", "y", "echo", "crash"};
    std::shuffle(names.begin(), names.end(), random);
    std::vector<std::string> steps;
    std::vector<std::pair<size_t, size_t>> pairs;
    size_t last_listed = names.size();
    for (size_t i = 0; i < names.size(); i++) {
      size_t earlier = random() % names.size(), later = random() % names.size();
      std::string anchors;
      if (earlier < i) anchors += ", after: " + names[pairs.emplace_back(earlier, i).first];
      if (later > i) anchors += ", before: " + names[pairs.emplace_back(i, later).second];
      if (anchors.empty() && last_listed < i) pairs.emplace_back(last_listed, i);
      if (anchors.empty()) last_listed = i;
      size_t at = anchors.empty() ? steps.size() : random() % (steps.size() + 1);
      steps.insert(steps.begin() + static_cast<int>(at), "- {pass: " + names[i] + anchors + "}\n");
    }
    std::string yaml = "plugins: [probes]\npasses:\n";
    for (const std::string& s : steps) yaml += s;
    std::string order = " " + Order(yaml) + " ";
    for (auto [first, second] : pairs) {
      ASSERT_LT(order.find(" " + names[first] + " "), order.find(" " + names[second] + " "))
          << yaml << order;
    }
  }
}

TEST_F(LoadTest, DefinesChooseSteps) {
  const char* yaml =
      "passes: [{pass: a, when: {quality: [high, ultra]}}, {pass: b, when: {define: quality=low}},"
      " {pass: c, when: {define: {quality: high, debug: 1}}}, {pass: x, when: {define: debug}},"
      " {repeat: {}, when: {debug: 1}, passes: [y]}]";
  EXPECT_EQ(Order(yaml), "");
  EXPECT_EQ(Order(yaml, {{OVERRIDE_DEFINE, "quality", "low"}}), "b");
  EXPECT_EQ(Order(yaml, {{OVERRIDE_DEFINE, "quality", "high"}}), "a");
  EXPECT_EQ(Order(yaml, {{OVERRIDE_DEFINE, "quality", "high"}, {OVERRIDE_DEFINE, "debug", "1"}}),
            "a c x [ y ]");
  EXPECT_THAT(Plan("passes: [{include: base, when: {debug: 1}}]"),
              AllOf(HasSubstr("verify: end"), HasSubstr("base: it runs only when debug is 1")));
}

TEST_F(LoadTest, ValuesMatchInAnyCaseAndBooleansInAnySpelling) {
  const char* yaml =
      "passes: [{pass: a, when: {mode: release}}, {pass: b, when: {mode: true}},"
      " {pass: c, when: {define: mode=OFF}}, {pass: x, when: {not: {mode: [Release, yes]}}}]";
  const Row rows[] = {{"RELEASE", "a"}, {"1", "b"},    {"On", "b"},      {"YES", "b"},
                      {"0", "c x"},     {"no", "c x"}, {"False", "c x"}, {"2", "x"}};
  for (auto [value, order] : rows)
    EXPECT_EQ(Order(yaml, {{OVERRIDE_DEFINE, "mode", value}}), order) << value;
  EXPECT_EQ(Order(yaml), "x");
}

TEST_F(LoadTest, ADefineThatHasNoEffectIsReported) {
  WriteFile("q.yaml", "passes: [{pass: a, when: {not: {shadows: soft}}}]");
  const char* yaml =
      "passes: [{pass: a, when: {config: release, light1: on, os: ps4}},\n"
      " {include: q.yaml, when: {define: extra}}]";
  const char* const rows[][3] = {
      {"confg", "release", "error p.yaml:1:27: Nothing tests the define 'confg'. Did you mean 'co"},
      {"CONFIG", "release", "error p.yaml"},
      {"shadow", "soft", "error q.yaml"},
      {"platform", "pc", "warning :0:0: No `when` tests the define 'platform'"},
      {"light2", "on", "warning"},
      {"ao", "on", "warning"},
      {"config", "relase", "warning p.yaml:1:27: The define config=relase matches no `when`. Did"},
      {"config", "debug", ""},
      {"os", "ps5", ""},
      {"shadows", "hard", ""},
  };
  for (const auto& [key, value, message] : rows) {
    Transcript log;
    EXPECT_EQ(!Load(yaml, &log, {{OVERRIDE_DEFINE, key, value}}), *message == 'e') << key;
    EXPECT_THAT(log.lines, testing::StartsWith(message));
    EXPECT_EQ(log.lines.empty(), !*message) << log.lines;
  }
}

TEST_F(LoadTest, ConditionsSeeTheTargetWhereverItIsSet) {
  WriteFile("target.yaml", "target-env: vulkan1.1");
  WriteFile("exact.yaml", "{float: exact, passes: [c]}");
  const std::string steps =
      "passes: [{pass: a, when: {target-env: [vulkan1.1, Vulkan1.2]}},"
      " {include: exact.yaml, when: {not: {target-env: vulkan1.1}}}";
  EXPECT_EQ(Order(steps + "]"), "c");
  EXPECT_EQ(Order(steps + "]\ntarget-env: vulkan1.1"), "a");
  EXPECT_EQ(Order(steps + ", {include: target.yaml}]"), "a");
  EXPECT_EQ(
      Order(steps + ", include: target.yaml]", {{OVERRIDE_SETTING, "target-env", "vulkan1.2"}}),
      "a c");
  EXPECT_THAT(Plan(steps + ", {include: target.yaml}]"),
              AllOf(HasSubstr("float: relaxed"),
                    HasSubstr("exact.yaml: it runs only when not (target-env is vulkan1.1)")));
  EXPECT_THAT(Order(steps + "]", {{OVERRIDE_DEFINE, "target-env", "vulkan1.1"}}),
              HasSubstr("Give --target-env vulkan1.1"));
  const Row mistakes[] = {
      {"{include: target.yaml, when: {not: {target-env: vulkan1.1}}}", "Set it in the outermost"},
      {"{pass: a, when: {target-env: vulcan1.1}}", "Did you mean 'vulkan1.1'?"},
      {"{pass: a, when: {target_env: vulkan1.1}}", "Did you mean 'target-env'?"},
      {"{pass: a, when: {nto: {debug: 1}}}", "Did you mean 'not'?"},
      {"{pass: a, when: {not: debug}}", "`not` needs a condition"},
  };
  for (auto [step, message] : mistakes)
    EXPECT_THAT(Order("passes: [" + std::string(step) + "]"), HasSubstr(message));
  EXPECT_EQ(Order("passes: [{pass: a, when: {opt: 1, target-os: ios}}]"), "");
}

TEST_F(LoadTest, AProviderUnderNotCountsOnlyWhereItIsSureToRun) {
  auto order = [](const std::string& provider, const std::string& consumer) {
    return Order("target-env: vulkan1.1\npasses: [{pass: make-flat, when: " + provider +
                 "}, {pass: use-flat, when: " + consumer + "}]");
  };
  EXPECT_EQ(order("{not: {stage: mesh}}", "{not: {stage: mesh}}"), "make-flat use-flat");
  EXPECT_EQ(order("{target-env: vulkan1.1, not: {debug: 1}}", "{}"), "make-flat use-flat");
  EXPECT_THAT(order("{not: {stage: mesh}}", "{stage: mesh}"), HasSubstr("needs the property"));
  EXPECT_THAT(order("{stage: mesh}", "{not: {stage: mesh}}"), HasSubstr("needs the property"));
  EXPECT_THAT(order("{target-env: vulkan1.2}", "{}"), HasSubstr("needs the property"));
}

TEST_F(LoadTest, MergeKeysAddWhatAMapLacks) {
  EXPECT_THAT(
      Plan("$schema: pipeline.schema.json\npasses:\n"
           "- &step {pass: echo, options: &first {count: 2, label: first}}\n"
           "- {<<: *step, pin: true}\n"
           "- {pass: echo, options: {count: 3, <<: [*first, {label: second, flag: true}]}}"),
      AllOf(HasSubstr("2. echo count=2 label=first "),
            HasSubstr("3. echo count=3 flag=true label=first ")));
  EXPECT_THAT(Order("passes: [{<<: a}]"), HasSubstr("`key: value` pairs for `<<`"));
  EXPECT_THAT(Order("passes: [{pass: a, '<<': {}}]"), HasSubstr("Unknown key '<<'"));
}

TEST_F(LoadTest, TheOutermostSettingWinsAndPreserveAdds) {
  const char* yaml =
      "passes: [{include: base, options: {echo: {count: 3, flag: true}}}]\n"
      "verify: none\npreserve: [bindings]\nvalidate: {relax-struct-store: false}";
  EXPECT_THAT(
      Plan(yaml),
      AllOf(HasSubstr("verify: none\nfloat: exact\n"), HasSubstr("preserve: bindings layout\n"),
            HasSubstr("relax-struct-store=false"), HasSubstr("max-id-bound=500"),
            HasSubstr("echo count=3 flag=true label=inner ")));
  Overrides overrides = {{OVERRIDE_SETTING, "verify", "end"},
                         {OVERRIDE_SETTING, "preserve", "interface"},
                         {OVERRIDE_VALIDATE, "max-id-bound", "99"},
                         {OVERRIDE_OPTION, "echo.count", "4"}};
  EXPECT_THAT(Plan(yaml, overrides),
              AllOf(HasSubstr("verify: end\n"), HasSubstr("preserve: bindings interface layout\n"),
                    HasSubstr("max-id-bound=99"), HasSubstr("echo count=4 flag=true")));
  EXPECT_THAT(Plan(yaml, {{OVERRIDE_OPTION, "ecko.count", "4"}}),
              HasSubstr("not in the pipeline. Did you mean 'echo'?"));
}

TEST_F(LoadTest, PathsAreRelativeToTheirFileAndPluginsServeEveryStep) {
  CopyPlugin("solo", "sub/vendor/libacme.so");
  WriteFile("sub/q.yaml",
            "plugins: [./vendor/libacme.so, vendor/libacme.so]\npasses: [{include: r.yaml}]");
  WriteFile("sub/r.yaml", "passes: [solo]");
  EXPECT_EQ(Order("passes: [solo, {include: sub/q.yaml}]"), "solo solo");
}

TEST_F(LoadTest, ThePlanSaysWhy) {
  EXPECT_THAT(Plan("order: auto\npasses:\n- {include: base, without: [c]}\n- {pass: use-flat, "
                   "after: echo, when: {stage: mesh}}"),
              AllOf(HasSubstr("added, because 'use-flat' needs 'flat'"),
                    HasSubstr("p.yaml:4; floats after echo; when stage is mesh; needs flat"),
                    HasSubstr("c: `without` at p.yaml:3"),
                    HasSubstr("probes 1.2: prefix/lib/spvpass/libprobes.so")));
}

}  // namespace
