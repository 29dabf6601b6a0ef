// Descriptors, option values, and the search for plugins.
#include "tests/plugin/sandbox.h"
#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/host/plugin/loader.h"
#include "core/host/plugin/option_value.h"
}

namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Descriptor {
  spvp_option options[2] = {{"size", nullptr, SPVP_OPTION_INT, "4", 1, 8},
                            {"label", nullptr, SPVP_OPTION_STRING, nullptr, 0, 0}};
  spvp_pass passes[2] = {};
  spvp_check checks[1] = {{"rule", nullptr, [](spvp_module*) {}, {}}};
  spvp_plugin root = {SPVP_ABI_VERSION,
                      sizeof(spvp_plugin),
                      sizeof(spvp_host),
                      "acme",
                      nullptr,
                      SPVP_ARRAY(passes),
                      SPVP_ARRAY(checks),
                      {},
                      {},
                      {},
                      nullptr,
                      {},
                      {},
                      0,
                      nullptr};

  Descriptor() {
    passes[0].name = "first";
    passes[0].run = [](spvp_module*) { return SPVP_OK; };
    passes[0].options = SPVP_ARRAY(options);
    passes[1].name = "second";
    passes[1].run_function = [](spvp_module*, spvp_function) { return SPVP_OK; };
  }
};

TEST(DescriptorTest, EachFaultIsNamed) {
  const struct {
    void (*spoil)(Descriptor& d);
    const char* message;
  } faults[] = {
      {[](Descriptor&) {}, "no fault"},
      {[](Descriptor& d) { d.root.host_size -= sizeof(void*); }, "no fault"},
      {[](Descriptor& d) { d.root.abi_version = 9; }, ", and this host has ABI version 1."},
      {[](Descriptor& d) { d.root.size = 4000; },
       "newer spvpass: the size of its descriptor is 4000"},
      {[](Descriptor& d) { d.root.size = 12; }, "the size of its descriptor is 12"},
      {[](Descriptor& d) { d.root.host_size += 8; }, "It needs a newer spvpass"},
      {[](Descriptor& d) { d.root.passes.item_size += 8; },
       "newer spvpass: the size of its passes"},
      {[](Descriptor& d) { d.root.checks.item_size = 0; }, "the size of its checks is 0"},
      {[](Descriptor& d) { d.root.passes.items = nullptr; }, "array of 2 passes is null"},
      {[](Descriptor& d) {
         d.root.passes = {d.passes, 0, 0};
       },
       "given as SPVP_ARRAY"},
      {[](Descriptor& d) { d.passes[1].flags = 0x40000001; },
       "not know the flags 0x40000000 of 'second'"},
      {[](Descriptor& d) { d.root.name = nullptr; }, "the plugin needs a name"},
      {[](Descriptor& d) { d.passes[1].name = "a,b"; }, "each pass needs a name"},
      {[](Descriptor& d) { d.passes[1].name = "first"; }, "pass 'first' is declared twice"},
      {[](Descriptor& d) { d.passes[0].run = nullptr; }, "'first' needs exactly one function"},
      {[](Descriptor& d) { d.passes[1].run = d.passes[0].run; },
       "'second' needs exactly one function"},
      {[](Descriptor& d) { d.checks[0].run = nullptr; }, "check 'rule' needs exactly one function"},
      {[](Descriptor& d) { d.options[1].name = nullptr; }, "each option of 'first' needs a name"},
      {[](Descriptor& d) { d.options[1].name = "size"; },
       "option 'size' of 'first' is declared twice"},
      {[](Descriptor& d) { d.options[0].min = 9; }, "has an empty range"},
      {[](Descriptor& d) { d.options[0].default_value = "9"; },
       "default '9', which is not an integer from 1 to 8"},
      {[](Descriptor& d) { d.options[1].type = SPVP_OPTION_ENUM; }, "needs its words"},
      {[](Descriptor& d) { d.options[1] = {"mode", "", SPVP_OPTION_ENUM, "a||b", 0, 0}; },
       "needs its words"},
      {[](Descriptor& d) { d.options[0].type = SPVP_LIST_OF(SPVP_OPTION_INT); }, "has a default"},
      {[](Descriptor& d) { d.options[0].type = SPVP_OPTION_PATH; }, "has a default"},
      {[](Descriptor& d) { d.options[1].type = SPVP_MAP_OF(SPVP_LIST_OF(SPVP_OPTION_INT)); },
       "is both a list and a map"},
  };
  for (const auto& fault : faults) {
    Descriptor d;
    fault.spoil(d);
    GuardedHeap h;
    arena a = {&h, nullptr, nullptr, nullptr};
    plugin read = {};
    const char* problem = nullptr;
    ASSERT_TRUE(h.Run([&] { problem = descriptor_read(&a, &d.root, &read); }));
    EXPECT_THAT(problem ? problem : "no fault", HasSubstr(fault.message));
  }
}

TEST(OptionTest, ValuesMustFitWhole) {
  const struct {
    spvp_option_type type;
    const char* spelling;
    bool fits;
    double value;
  } cases[] = {
      {SPVP_OPTION_INT, "-12", true, -12},   {SPVP_OPTION_INT, "010", true, 10},
      {SPVP_OPTION_INT, "0x10", true, 16},   {SPVP_OPTION_INT, "", false, 0},
      {SPVP_OPTION_INT, "1.5", false, 0},    {SPVP_OPTION_INT, "99999999999999999999", false, 0},
      {SPVP_OPTION_BOOL, "True", true, 1},   {SPVP_OPTION_BOOL, "false", true, 0},
      {SPVP_OPTION_BOOL, "maybe", false, 0}, {SPVP_OPTION_FLOAT, "2.5e1", true, 25},
      {SPVP_OPTION_FLOAT, "2,5", false, 0},
  };
  for (const auto& c : cases) {
    spvp_option option = {"o", "", c.type, nullptr, 0, 0};
    spvp_value value;
    ASSERT_EQ(option_parse(&option, c.spelling, &value), c.fits) << c.spelling;
    if (!c.fits) continue;
    EXPECT_EQ(c.type == SPVP_OPTION_FLOAT ? value.real : static_cast<double>(value.integer),
              c.value);
  }
}

class SearchTest : public Sandbox {
 protected:
  // The path of the plugin that has the pass and how many libraries were opened, or the error.
  static std::string Find(const char* pass, const char* plugin_path = nullptr) {
    GuardedHeap h;
    arena a = {&h, nullptr, nullptr, nullptr};
    MessageLog log;
    plugin_set set = {};
    const plugin_export* found = nullptr;
    h.Run([&] {
      plugin_set_open(&set, &a, plugin_path, "prefix", &log);
      found = plugin_set_require(&set, EXPORT_PASS, pass, diag_place{});
    });
    std::string result =
        found ? found->plugin->path + (" " + std::to_string(set.libraries.count)) : log.lines;
    plugin_set_close(&set);
    EXPECT_EQ(log.errors, found ? 0U : 1U);
    return result;
  }
};

TEST_F(SearchTest, TheIndexOrTheFileNameSparesAScan) {
  CopyPlugin("solo", "prefix/lib/spvpass/libsolo.so");
  CopyPlugin("future", "prefix/lib/spvpass/libfuture.so");
  EXPECT_EQ(Find("echo"), "prefix/lib/spvpass/libprobes.so 3");
  WriteFile("prefix/lib/spvpass/passes.index", "echo-more other\necho probes\nsolo gone\n");
  EXPECT_EQ(Find("echo"), "prefix/lib/spvpass/libprobes.so 1");
  EXPECT_EQ(Find("solo"), "prefix/lib/spvpass/libsolo.so 1");
}

TEST_F(SearchTest, EarlierFoldersWinAndTheWorkingDirectoryIsNotOne) {
  CopyPlugin("solo", "libsolo.so");
  EXPECT_THAT(Find("solo", ":one::"),
              AllOf(HasSubstr("Unknown pass 'solo'"),
                    HasSubstr("searched one\n  searched prefix/lib/spvpass\n")));
  for (const char* folder : {"prefix/lib/spvpass", "two", "one"}) {
    CopyPlugin("solo", fs::path(folder) / "libsolo.so");
    EXPECT_EQ(Find("solo", "one:two"), folder + std::string("/libsolo.so 1"));
  }
}

TEST_F(SearchTest, AFileNeedsNoLibPrefix) {
  CopyPlugin("solo", "one/solo.so");
  CopyPlugin("solo", "two/other.so");
  EXPECT_EQ(Find("solo", "one"), "one/solo.so 1");
  EXPECT_THAT(Find("solo", "two"), HasSubstr("two/other.so "));
}

TEST_F(SearchTest, AMissSaysWhatIsNearby) {
  CopyPlugin("solo", "libsolo.so");
  CopyPlugin("future", "more/libfuture.so");
  EXPECT_THAT(Find("solo", "libsolo.so:more"),
              AllOf(HasSubstr("libsolo.so, which is not a folder"), HasSubstr("`--plugin-path .`"),
                    HasSubstr("'more/libfuture.so' was built for ABI version")));
}

TEST_F(SearchTest, AScanSuggestsANameAndSeesAClash) {
  EXPECT_THAT(Find("count_dwon"), HasSubstr("Did you mean 'count-down'?"));
  CopyPlugin("twin", "more/libtwin.so");
  EXPECT_THAT(Find("echo", "more"), AllOf(HasSubstr("Two plugins have a pass named 'echo'"),
                                          HasSubstr("libtwin.so"), HasSubstr("libprobes.so")));
}

}  // namespace
