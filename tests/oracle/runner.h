// Runs modules on a Vulkan driver in a long-lived child process, so that a crash or a hang of the
// driver costs one run.
#ifndef TESTS_ORACLE_RUNNER_H_
#define TESTS_ORACLE_RUNNER_H_

#include <sys/types.h>

#include <string>
#include <utility>

#include "tests/oracle/job.h"

namespace oracle {

struct Driver {
  std::string icd;       // The driver's JSON manifest.
  int limit_ms = 5'000;  // Processor time for one run. Twelve times that may pass on the clock.
  bool through_naga = false;  // Modules reach the driver through wgpu, which translates them.
};

// The child is forked, so use a Runner only in a process with one thread.
class Runner {
 public:
  explicit Runner(Driver driver) : driver_(std::move(driver)) {}
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() { Stop(); }

  Outcome Run(const Words& module, const Job& job);

 private:
  void Start();
  int Stop();  // Returns the child's wait status.

  Driver driver_;
  pid_t child_ = 0;
  int socket_ = -1;
  int runs_ = 0;
};

}  // namespace oracle

#endif  // TESTS_ORACLE_RUNNER_H_
