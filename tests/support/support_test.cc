// The heap, the arena, the containers, diagnostics and suggestions.
#include <gtest/gtest.h>

#include <cstring>
#include <map>
#include <random>
#include <vector>

#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/host/platform/sanitizer.h"
#include "core/host/support/arena.h"
#include "core/host/support/assertion.h"
#include "core/host/support/hash_map.h"
#include "core/host/support/suggest.h"
#include "core/host/support/text.h"
#include "core/host/support/vec.h"
}

namespace {

template <typename T>
T On(heap* h) {
  T object{};
  object.heap = h;
  return object;
}

TEST(Heap, CountsBytesInUseAndTheirPeak) {
  GuardedHeap h;
  void* first = heap_try_resize(&h, nullptr, 100);
  void* second = heap_try_resize(&h, nullptr, 50);
  heap_try_resize(&h, first, 300);
  heap_free(&h, second);
  EXPECT_EQ(h.used, 300U);
  EXPECT_EQ(h.peak, 350U);
  heap_release(&h);
  EXPECT_EQ(h.used, 0U);
}

TEST(Heap, ARefusedResizeKeepsTheBlock) {
  GuardedHeap h;
  h.limit = 100;
  char* block = static_cast<char*>(heap_try_resize(&h, nullptr, 60));
  memcpy(block, "kept", 5);
  EXPECT_EQ(heap_try_resize(&h, block, 101), nullptr);
  EXPECT_EQ(h.used, 60U);
  EXPECT_STREQ(static_cast<char*>(heap_try_resize(&h, block, 100)), "kept");
}

TEST(Heap, ExhaustionReachesOnlyTheInnermostGuard) {
  GuardedHeap h;
  h.limit = 10;
  bool inner = true;
  EXPECT_TRUE(h.Run([&] { inner = h.Run([&] { heap_resize(&h, nullptr, 11); }); }));
  EXPECT_FALSE(inner);
  EXPECT_FALSE(h.Run([&] {
    h.Run([] {});
    heap_resize(&h, nullptr, 11);
  }));
  EXPECT_EQ(h.guard, nullptr);
}

TEST(Heap, AbandoningAJobIsNoLackOfMemory) {
  GuardedHeap h;
  MessageLog log;
  auto abandon = [](void* data) {
    heap* h = static_cast<heap*>(data);
    diag_error(h->assertion_sink, "Bad file.");
    if (!heap_guard(
            h, [](void* inner) { heap_abandon(static_cast<heap*>(inner)); }, h))
      heap_resume_jump(h);
  };
  h.assertion_sink = &log;
  EXPECT_FALSE(heap_guard_reporting(&h, &log, abandon, &h));
  EXPECT_FALSE(h.has_refused);
  auto exhaust = [](void* data) { heap_resize(static_cast<heap*>(data), nullptr, SIZE_MAX); };
  EXPECT_FALSE(heap_guard_reporting(&h, &log, exhaust, &h));
  EXPECT_TRUE(h.has_refused);
  EXPECT_EQ(log.lines, "Bad file.\nOut of memory.\n");
}

TEST(Assertion, AnAllocationWithoutAGuardIsReportedOnceInCheckedMode) {
  GuardedHeap h;
  MessageLog log;
  h.assertion_sink = &log;
  h.Run([&] { heap_resize(&h, nullptr, 1); });
  EXPECT_EQ(log.errors, 0);
  heap_resize(&h, nullptr, 1);
  heap_resize(&h, nullptr, 1);
  EXPECT_EQ(log.errors, 1);
  EXPECT_NE(log.lines.find("runs under a heap_guard"), std::string::npos) << log.lines;
}

TEST(Assertion, OutsideCheckedModeItStopsOnlyASanitizerBuild) {
  GuardedHeap h;
  if (os_has_sanitizer()) {
    EXPECT_DEATH(heap_resize(&h, nullptr, 1), "runs under a heap_guard");
  } else {
    EXPECT_NE(heap_resize(&h, nullptr, 1), nullptr);
  }
}

TEST(Heap, SizesThatOverflowAreExhaustion) {
  GuardedHeap h;
  auto a = On<arena>(&h);
  word_vec words{};
  EXPECT_FALSE(h.Run([&] { heap_zeroed(&h, SIZE_MAX / 4 + 2, 4); }));
  EXPECT_FALSE(h.Run([&] { heap_resize(&h, nullptr, SIZE_MAX); }));
  EXPECT_FALSE(h.Run([&] { arena_alloc(&a, SIZE_MAX / 4 + 2, 4); }));
  EXPECT_FALSE(h.Run([&] { arena_alloc(&a, 1, SIZE_MAX - 3); }));
  EXPECT_FALSE(h.Run([&] { vec_reserve(&h, &words, size_t{1} << 32); }));
}

TEST(Heap, ContainersStayWholeWhicheverAllocationFails) {
  bool finished = false;
  uint64_t ordinal = 0;
  while (!finished) {
    GuardedHeap h;
    h.fail_at = ++ordinal;
    auto map = On<hash_map>(&h);
    auto letters = On<text>(&h);
    word_vec words{};
    uint32_t done = 0;
    finished = h.Run([&] {
      for (; done < 500; done++) {
        *hash_map_slot(&map, done) = done + 1;
        vec_push(&h, &words, done);
        text_add_char(&letters, 'x');
      }
    });
    EXPECT_EQ(std::string(text_string(&letters)), std::string(done, 'x'));
    for (uint32_t i = 0; i < done; i++) {
      ASSERT_EQ(hash_map_get(&map, i), i + 1);
      ASSERT_EQ(words.items[i], i);
    }
  }
  EXPECT_GT(ordinal, 10U);
}

TEST(Arena, ObjectsAreAlignedAndDoNotOverlap) {
  GuardedHeap h;
  auto a = On<arena>(&h);
  std::mt19937 random(1);
  std::vector<std::pair<char*, std::string>> objects;
  for (int i = 0; i < 2000; i++) {
    std::string contents(i % 500 == 7 ? 3 << 20 : random() % 200, static_cast<char>(i));
    char* object = static_cast<char*>(arena_try_alloc(&a, contents.size()));
    ASSERT_NE(object, nullptr);
    ASSERT_EQ(reinterpret_cast<uintptr_t>(object) % 8, 0U);
    contents.copy(object, contents.size());
    objects.emplace_back(object, contents);
  }
  for (const auto& [object, contents] : objects) {
    ASSERT_TRUE(std::string(object, contents.size()) == contents);
  }
  arena_release(&a);
  EXPECT_EQ(h.used, 0U);
}

TEST(Arena, RewindAndResetGiveMemoryBack) {
  GuardedHeap h;
  auto a = On<arena>(&h);
  EXPECT_TRUE(h.Run([&] {
    const char* kept = arena_format(&a, "%s %d", "kept", 7);
    arena mark = a;
    size_t used = h.used;
    arena_alloc(&a, 100, 1000);
    arena_rewind(&a, mark);
    EXPECT_EQ(h.used, used);
    EXPECT_STREQ(arena_string(&a, "abc", 2), "ab");
    EXPECT_STREQ(kept, "kept 7");

    memset(arena_alloc(&a, 100, 1000), 0xFF, 100000);
    arena_reset(&a);
    uint64_t allocations = h.allocations;
    EXPECT_EQ(ARENA_NEW(&a, uint32_t, 25000)[24999], 0U);
    EXPECT_EQ(h.allocations, allocations);
  }));
}

TEST(Vec, CanPushItsOwnItemWhileGrowing) {
  GuardedHeap h;
  word_vec words{};
  EXPECT_TRUE(h.Run([&] {
    vec_push(&h, &words, 42);
    for (int i = 0; i < 1000; i++) vec_push(&h, &words, vec_last(&words));
  }));
  EXPECT_EQ(vec_pop(&words), 42U);
  EXPECT_EQ(words.count, 1000U);
  vec_free(&h, &words);
  EXPECT_EQ(h.used, 0U);
}

TEST(HashMap, AgreesWithAnOrderedMap) {
  GuardedHeap h;
  auto integers = On<hash_map>(&h);
  auto strings = On<hash_map>(&h);
  std::map<uint64_t, uint32_t> integer_model;
  std::map<std::string, uint32_t> string_model;
  std::mt19937_64 random(2);
  EXPECT_TRUE(h.Run([&] {
    for (uint32_t value = 1; value < 20000; value++) {
      uint64_t key = (random() % 100) << random() % 64;
      ASSERT_EQ(hash_map_get(&integers, key), integer_model[key]);
      *hash_map_slot(&integers, key) = integer_model[key] = value;

      std::string bytes(random() % 12, '\0');
      for (char& c : bytes) c = static_cast<char>(random() % 2);
      auto& [stored, expected] = *string_model.emplace(bytes, 0).first;
      ASSERT_EQ(hash_map_get_bytes(&strings, bytes.data(), bytes.size()), expected);
      *hash_map_slot_bytes(&strings, stored.data(), stored.size()) = expected = value;
    }
  }));
  EXPECT_EQ(integers.count, integer_model.size());
  EXPECT_EQ(strings.count, string_model.size());
}

TEST(Text, AppendsAcrossEveryGrowth) {
  GuardedHeap h;
  auto t = On<text>(&h);
  std::string expected;
  EXPECT_STREQ(text_string(&t), "");
  EXPECT_TRUE(h.Run([&] {
    for (int i = 0; i < 500; i++) {
      text_format(&t, "%d", i);
      text_add(&t, ", ");
      text_append(&t, "xyz", i % 3);
      expected += std::to_string(i) + ", " + std::string("xyz", i % 3);
      ASSERT_EQ(text_string(&t), expected);
    }
  }));
}

TEST(Diag, CountsErrorsPlacesMessagesAndKeepsLongOnesWhole) {
  MessageLog log;
  log.file = "input";
  std::string detail(5000, 'x');
  diag_report(&log, DIAG_WARNING, {"other", 3, 1}, "%d%%", 5);
  diag_error(&log, "%s", detail.c_str());
  EXPECT_EQ(log.lines, "other:3: 5%\ninput: " + detail + "\n");
  EXPECT_EQ(log.errors, 1U);

  diag_sink silent{};
  diag_error(&silent, "unheard");
  EXPECT_EQ(silent.errors, 1U);
}

TEST(Suggest, OffersOnlyANearName) {
  const std::string too_long(300, 'a');
  const std::pair<const char*, const char*> cases[] = {
      {"cpc", "ccp"},
      {"SSA_Rewrite", "ssa-rewrite"},
      {"wrap-kill", "wrap-opkill"},
      {"sizes", "size"},
      {"vectorize", nullptr},
      {"", nullptr},
      {too_long.c_str(), nullptr},
  };
  for (const auto& [typed, expected] : cases) {
    suggestion s{typed, strlen(typed), nullptr, 0};
    for (const char* name : {"ccp", "ssa-rewrite", "sites1", "size", "wrap-opkill"}) {
      suggestion_offer(&s, name);
    }
    EXPECT_STREQ(s.best, expected) << typed;
  }
}

}  // namespace
