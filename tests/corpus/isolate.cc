// Workers take jobs from a shared counter, and one that dies is replaced.
#include "tests/corpus/isolate.h"

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <map>
#include <stdexcept>

namespace corpus {
namespace {

[[noreturn]] void Work(size_t count, unsigned cpu_seconds, std::atomic<size_t>& next,
                       size_t& current, const std::function<void(size_t)>& run) {
  try {
    while ((current = next++) < count) {
      itimerval limit = {{0, 0}, {cpu_seconds, 0}};
      setitimer(ITIMER_VIRTUAL, &limit, nullptr);
      run(current);
      fflush(stdout);
    }
  } catch (const std::exception& error) {
    fprintf(stderr, "error: %s\n", error.what());
    _exit(1);
  }
  _exit(0);
}

std::string DescribeDeath(int status) {
  if (WIFEXITED(status)) return "exited with status " + std::to_string(WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGVTALRM) return "ran out of time";
  return std::string("crashed: ") + strsignal(WTERMSIG(status));
}

}  // namespace

void* MapShared(size_t bytes) {
  // A mapping cannot be empty.
  void* memory =
      mmap(nullptr, bytes + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

void UnmapShared(void* memory, size_t bytes) { munmap(memory, bytes + 1); }

void RunIsolated(size_t count, Isolation isolation, const std::function<void(size_t)>& run,
                 const std::function<void(size_t, const std::string&)>& died) {
  if (!isolation.workers) throw std::runtime_error("at least one worker is needed");
  SharedArray<std::atomic<size_t>> next(1);
  SharedArray<size_t> current(isolation.workers);
  std::map<pid_t, unsigned> workers;
  auto start = [&](unsigned worker) {
    fflush(nullptr);
    pid_t id = fork();
    if (id < 0) throw std::runtime_error(std::string("cannot fork: ") + strerror(errno));
    if (id == 0) Work(count, isolation.cpu_seconds, next[0], current[worker], run);
    workers[id] = worker;
  };
  for (unsigned worker = 0; worker < isolation.workers; worker++) start(worker);
  while (!workers.empty()) {
    int status = 0;
    pid_t id = wait(&status);
    if (id < 0) throw std::runtime_error(std::string("cannot wait: ") + strerror(errno));
    auto ended = workers.extract(id);
    if (!ended || current[ended.mapped()] >= count) continue;
    died(current[ended.mapped()], DescribeDeath(status));
    start(ended.mapped());
  }
}

}  // namespace corpus
