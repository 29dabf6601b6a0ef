// Seeded random choices that are the same on every machine (SplitMix64).
#ifndef TESTS_ORACLE_RANDOM_H_
#define TESTS_ORACLE_RANDOM_H_

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace oracle {

// C++ leaves the order of operands and arguments open, so never draw twice in one expression,
// except inside a braced list, which is evaluated left to right.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
  }
  int Below(uint64_t count) { return static_cast<int>(Next() % count); }
  int Between(int low, int high) { return low + Below(high - low + 1); }
  bool Percent(int chance) { return Below(100) < chance; }

  template <typename Items>
  auto Pick(const Items& items) {
    return std::begin(items)[Below(std::size(items))];
  }
  template <typename Item>
  Item Pick(std::initializer_list<Item> items) {
    return items.begin()[Below(items.size())];
  }

  // Picks among `items` in proportion to `weight(item)`, which must be positive for one at least.
  template <typename Items, typename Weight>
  const auto& PickWeighted(const Items& items, Weight weight) {
    int total = 0;
    for (const auto& item : items) total += weight(item);
    auto chosen = std::begin(items);
    for (int left = Below(total); (left -= weight(*chosen)) >= 0;) ++chosen;
    return *chosen;
  }

 private:
  uint64_t state_;
};

}  // namespace oracle

#endif  // TESTS_ORACLE_RANDOM_H_
