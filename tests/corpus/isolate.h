// Runs jobs in worker processes, so that one that crashes or hangs is named and the rest still run.
#ifndef TESTS_CORPUS_ISOLATE_H
#define TESTS_CORPUS_ISOLATE_H

#include <functional>
#include <string>
#include <type_traits>

namespace corpus {

void* MapShared(size_t bytes);
void UnmapShared(void* memory, size_t bytes);

// Zeroed items that workers write and their parent reads.
template <typename T>
class SharedArray {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  explicit SharedArray(size_t size)
      : items_(static_cast<T*>(MapShared(size * sizeof(T)))), size_(size) {}
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() { UnmapShared(items_, size_ * sizeof(T)); }

  T& operator[](size_t index) const { return items_[index]; }

 private:
  T* items_;
  size_t size_;
};

struct Isolation {
  unsigned workers = 1;
  unsigned cpu_seconds = 120;  // for each job
};

// Calls `run` in a worker for each job below `count`. When that ends the worker, by a signal, an
// exit or an exception, `died` is called in this process.
void RunIsolated(size_t count, Isolation isolation, const std::function<void(size_t job)>& run,
                 const std::function<void(size_t job, const std::string& how)>& died);

}  // namespace corpus

#endif
