// A program that embeds the library loads plugins again and again, while their files change.
#include <memory>

#include "tests/plugin/sandbox.h"

extern "C" {
#include "core/host/pipeline/pipeline.h"
}

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Loaded = std::unique_ptr<pipeline, decltype(&pipeline_free)>;

// The plugin `solo` has the pass `solo`, and `twin` has `echo`. So a load succeeds only if it gets
// the right code.
class ReloadTest : public Sandbox {
 protected:
  Loaded Load(const std::string& yaml, const char* plugin_path = nullptr) {
    auto keep = [](void* user, const diagnostic* d) {
      *static_cast<std::string*>(user) += d->message;
    };
    diag_sink sink = {keep, &said, nullptr, 0};
    pipeline_config config = {};
    config.plugin_path = plugin_path;
    return {pipeline_load_text(yaml.data(), yaml.size(), nullptr, &config, &sink), pipeline_free};
  }

  Loaded LoadPass(const std::string& pass) {
    return Load("{plugins: [./libacme.so], passes: [" + pass + "]}");
  }

  std::string said;
};

TEST_F(ReloadTest, RelativePathsFollowTheWorkingDirectory) {
  const fs::path top = fs::current_path();
  std::vector<Loaded> open;
  for (auto [plugin, pass] :
       {std::pair<std::string, std::string>{"solo", "solo"}, {"twin", "echo"}}) {
    CopyPlugin(plugin, plugin + "/libacme.so");
    CopyPlugin(plugin, plugin + "/plugins/libacme.so");
    CopyPlugin(plugin, plugin + "/more/libacme.so");
    WriteFile(plugin + "/more/p.yaml", "{plugins: [./libacme.so], passes: [" + pass + "]}");
    fs::current_path(plugin);
    open.push_back(LoadPass(pass));
    open.push_back(Load("{plugins: [acme], passes: [" + pass + "]}", "plugins"));
    open.push_back(Load("passes: [include: more/p.yaml]"));
    fs::current_path(top);
  }
  EXPECT_THAT(open, testing::Each(testing::NotNull())) << said;
}

TEST_F(ReloadTest, ARebuiltPluginIsLoadedBesideTheOldOne) {
  std::vector<Loaded> open;
  for (int round = 0; round < 4; round++) {
    CopyPlugin(round % 2 ? "twin" : "solo", "new.so");
    fs::rename("new.so", "libacme.so");
    for (int load = 0; load < 2; load++) open.push_back(LoadPass(round % 2 ? "echo" : "solo"));
  }
  EXPECT_THAT(open, testing::Each(testing::NotNull())) << said;
}

TEST_F(ReloadTest, APluginThatIsChangedInPlaceIsRefusedUntilItIsUnloaded) {
  CopyPlugin("solo", "libacme.so");
  fs::permissions("libacme.so", fs::perms::owner_all);
  Loaded old = LoadPass("solo");
  ASSERT_TRUE(old) << said;
  std::ofstream("libacme.so", std::ios::app) << "more";
  EXPECT_FALSE(LoadPass("solo"));
  EXPECT_THAT(said, HasSubstr("'./libacme.so' was changed in place"));
  old.reset();
  EXPECT_TRUE(LoadPass("solo")) << said;
}

TEST_F(ReloadTest, AnErrorNamesTheFileAsItWasGiven) {
  WriteFile("libacme.so", "This is no shared object.");
  EXPECT_FALSE(LoadPass("solo"));
  EXPECT_THAT(said, AllOf(HasSubstr("shared object: ./libacme.so: "), Not(HasSubstr("//"))));
}

}  // namespace
