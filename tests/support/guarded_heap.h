// A heap and a diagnostic sink with C++ lifetimes, for tests that call the host.
#ifndef TESTS_SUPPORT_GUARDED_HEAP_H
#define TESTS_SUPPORT_GUARDED_HEAP_H

#include <string>

extern "C" {
#include "core/host/support/diag.h"
#include "core/host/support/heap.h"
}

struct GuardedHeap : heap {
  GuardedHeap() : heap() {}
  GuardedHeap(const GuardedHeap&) = delete;
  GuardedHeap& operator=(const GuardedHeap&) = delete;
  ~GuardedHeap() { heap_release(this); }

  // False if `body` ran out of memory, which skips the destructors of its locals.
  template <typename Body>
  bool Run(Body body) {
    return heap_guard(
        this, [](void* data) { (*static_cast<Body*>(data))(); }, &body);
  }
};

// Collects messages as lines of "file:line: message".
struct MessageLog : diag_sink {
  MessageLog() : diag_sink{Append, this, nullptr, 0} {}
  MessageLog(const MessageLog&) = delete;
  MessageLog& operator=(const MessageLog&) = delete;

  std::string lines;

 private:
  static void Append(void* user, const diagnostic* d) {
    std::string place = d->place.file ? std::string(d->place.file) + ":" : "";
    if (d->place.line) place += std::to_string(d->place.line) + ":";
    static_cast<MessageLog*>(user)->lines += place + (place.empty() ? "" : " ") + d->message + "\n";
  }
};

#endif
