// Files and folders, in the test's temporary folder.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/host/support/file.h"
#include "core/host/support/file_identity.h"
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

TEST_F(File, WalksInOrder) {
  for (const char* name : {"b/é z", "a", "b/c/d", "B"}) ASSERT_TRUE(Write(name, ""));
  fs::create_directory_symlink(".", folder_ / "loop");
  fs::create_symlink("a", folder_ / "link");
  EXPECT_THAT(Walk(), ElementsAre("B", "a", "b/c/d", "b/é z", "link"));
  EXPECT_EQ(Read("a"), "");
}

TEST_F(File, WalksLinkedFoldersButNotCycles) {
  for (const char* name : {"a/1", "b/2"}) ASSERT_TRUE(Write(name, ""));
  fs::create_directory_symlink("../b", folder_ / "a/b");
  fs::create_directory_symlink("../a", folder_ / "b/a");
  fs::create_directory_symlink("..", folder_ / "b/up");
  EXPECT_THAT(Walk(), ElementsAre("a/1", "a/b/2", "b/2", "b/a/1"));
}

TEST_F(File, GivesUpOnFoldersThatAllLinkToEachOther) {
  constexpr int kFolders = 16;
  for (int i = 0; i < kFolders; i++) {
    fs::create_directory(folder_ / std::to_string(i));
    for (int j = 0; j < kFolders; j++)
      fs::create_symlink("../" + std::to_string(j),
                         folder_ / std::to_string(i) / std::to_string(j));
  }
  EXPECT_THAT(Walk(), ElementsAre());
  EXPECT_THAT(log_.lines, HasSubstr("The links in this folder lead to more than"));
}

TEST_F(File, TellsFilesByIdentityEvenBeforeTheyExist) {
  ASSERT_TRUE(Write("a/old", ""));
  fs::create_directory(folder_ / "a/deep");
  fs::create_directory_symlink("a/deep", folder_ / "deep");
  fs::create_symlink("a/new", folder_ / "dangling");
  fs::create_directory_symlink("b/c", folder_ / "later");
  fs::create_symlink("loop", folder_ / "loop");
  fs::create_hard_link(folder_ / "a/old", folder_ / "hard");
  const std::vector<std::vector<std::string>> groups = {
      {"a/old", "./a//old", "deep/../old", "missing/../a/old", "x/y/../../deep/../old"},
      {"a/new", "dangling", "deep/../new", "a/missing/.././new"},
      {"b/c/new", "later/new", "b//c/./new"},
      {"new"},
      {"hard"},
      {"loop"},
  };
  auto identify = [&](const std::string& name) { return file_identify((folder_ / name).c_str()); };
  for (const auto& group : groups) {
    for (const auto& other : groups) {
      for (const std::string& name : group) {
        EXPECT_EQ(file_keys_equal(identify(name).entry, identify(other[0]).entry), &group == &other)
            << name << " and " << other[0];
      }
    }
  }
  EXPECT_TRUE(file_keys_equal(identify("hard").file, identify("a/old").file));
}

TEST_F(File, AWatcherIsToldOfEachWholeFile) {
  int watcher = inotify_init1(IN_NONBLOCK);
  ASSERT_GE(inotify_add_watch(watcher, folder_.c_str(), IN_CLOSE_WRITE | IN_MOVED_TO | IN_MODIFY),
            0);
  fs::create_symlink("target", folder_ / "link");
  const char* const rows[][2] = {{"out", "out"}, {"out", "out"}, {"link", "target"}};
  for (auto [written, watched] : rows) {
    ASSERT_TRUE(Write(written, "whole"));
    alignas(inotify_event) char events[4096];
    ssize_t size = read(watcher, events, sizeof events);
    std::vector<uint32_t> seen;
    for (ssize_t at = 0; at < size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(events + at);
      if (std::string(event->name) == watched) seen.push_back(event->mask);
      at += static_cast<ssize_t>(sizeof *event + event->len);
    }
    // IN_MODIFY would mean that the file had its name while it was being written.
    EXPECT_THAT(seen, ElementsAre(testing::AnyOf(IN_CLOSE_WRITE, IN_MOVED_TO))) << written;
  }
  close(watcher);
}

TEST_F(File, AFileThatACallerMerelyHoldsOpenIsReplaced) {
  for (int mode : {O_RDONLY, O_RDWR}) {
    ASSERT_TRUE(Write("held", "old and long"));
    int held = open((folder_ / "held").c_str(), mode);
    EXPECT_TRUE(Write("held", "new"));
    close(held);
    EXPECT_EQ(Read("held"), "new");
  }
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
