// Files and folders, in the test's temporary folder.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/support/file.h"
}

namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class File : public testing::Test {
 protected:
  File() { fs::create_directories(folder_); }
  ~File() override { fs::remove_all(folder_); }

  bool Write(const std::string& name, const std::string& bytes) {
    fs::path path = folder_ / name;
    return file_make_parents(path.c_str(), &log_) &&
           file_write(path.c_str(), bytes.data(), bytes.size(), &log_);
  }

  std::string Read(const std::string& name) {
    file_contents contents;
    if (!file_read(&heap_, (folder_ / name).c_str(), &contents, &log_)) return "unreadable";
    return std::string(contents.bytes, contents.size);
  }

  std::vector<std::string> Walk() {
    arena names = {&heap_, nullptr, nullptr, nullptr};
    path_vec paths = {};
    heap_.Run([&] { file_walk(&names, folder_.c_str(), &paths, &log_); });
    return {paths.items, paths.items + paths.count};
  }

  fs::path folder_ = fs::path(testing::TempDir()) / ("files" + std::to_string(getpid()));
  GuardedHeap heap_;
  MessageLog log_;
};

TEST_F(File, WalksInOrderWithoutEnteringLinks) {
  for (const char* name : {"b/é z", "a", "b/c/d", "B"}) ASSERT_TRUE(Write(name, ""));
  fs::create_directory_symlink(".", folder_ / "loop");
  fs::create_symlink("a", folder_ / "link");
  EXPECT_THAT(Walk(), ElementsAre("B", "a", "b/c/d", "b/é z", "link"));
  EXPECT_EQ(Read("a"), "");
}

TEST_F(File, WritesThroughALinkAndKeepsPermissions) {
  fs::create_symlink("target", folder_ / "link");
  ASSERT_TRUE(Write("link", "first"));
  fs::permissions(folder_ / "target", fs::perms::owner_all);
  ASSERT_TRUE(Write("link", "second"));
  EXPECT_TRUE(fs::is_symlink(folder_ / "link"));
  EXPECT_EQ(Read("target"), "second");
  EXPECT_EQ(fs::status(folder_ / "target").permissions(), fs::perms::owner_all);
}

TEST_F(File, AFailedWriteLeavesTheOldFile) {
  ASSERT_TRUE(Write("out", "old"));
  signal(SIGXFSZ, SIG_IGN);
  rlimit before;
  getrlimit(RLIMIT_FSIZE, &before);
  rlimit small = {16, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  bool written = Write("out", std::string(100, 'x'));
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_FALSE(written);
  EXPECT_EQ(Read("out"), "old");
  EXPECT_THAT(Walk(), ElementsAre("out"));
}

TEST_F(File, UsesAPipeDirectly) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  EXPECT_TRUE(Write("/dev/fd/" + std::to_string(ends[1]), "through"));
  close(ends[1]);
  EXPECT_EQ(Read("/dev/fd/" + std::to_string(ends[0])), "through");
  close(ends[0]);
}

TEST_F(File, ErrorsNameThePathAndTheCause) {
  ASSERT_TRUE(Write("plain", ""));
  EXPECT_EQ(Read("missing"), "unreadable");
  EXPECT_EQ(Read("."), "unreadable");
  EXPECT_FALSE(Write("plain/below", ""));
  EXPECT_THAT(log_.lines, HasSubstr("missing: Cannot read the file: No such file"));
  EXPECT_THAT(log_.lines, HasSubstr("Is a directory"));
  EXPECT_THAT(log_.lines, HasSubstr("plain: Cannot make the folder"));
}

}  // namespace
