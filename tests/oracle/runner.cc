// Both ends of the conversation between a Runner and its child.
#include "tests/oracle/runner.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <optional>
#include <system_error>
#include <type_traits>

#include "tests/oracle/device.h"
#include "tests/oracle/naga.h"
#include "tests/oracle/process.h"

namespace oracle {
namespace {

constexpr int kRunsPerChild = 500;  // Bounds what a driver can leak.

// One direction of a socket. Both directions go through the same code, so they cannot disagree.
class Wire {
 public:
  enum Direction { kSend, kReceive };
  Wire(int socket, Direction direction) : socket_(socket), direction_(direction) {}

  bool Carry(Words& module, Job& job) {
    return Carry(module) && Carry(job.stage) && Carry(job.buffers) && Carry(job.bindings) &&
           Carry(job.push_constants) && Carry(job.spec_values) && Carry(job.images) &&
           Carry(job.only_validate) && Carry(job.earlier_stages);
  }
  bool Carry(Outcome& outcome) { return Carry(outcome.error) && Carry(outcome.buffers); }

 private:
  bool CarryBytes(void* data, size_t size) const {
    if (size == 0) return true;
    const ssize_t done = direction_ == kSend ? send(socket_, data, size, MSG_NOSIGNAL)
                                             : recv(socket_, data, size, MSG_WAITALL);
    return done == static_cast<ssize_t>(size);
  }

  template <typename Value>
  bool Carry(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      return CarryBytes(&value, sizeof value);
    } else {
      size_t size = value.size();
      if (!Carry(size)) return false;
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        return CarryBytes(value.data(), size * sizeof value[0]);
      } else {
        bool carried = true;
        for (auto& item : value) carried = carried && Carry(item);
        return carried;
      }
    }
  }

  int socket_;
  Direction direction_;
};

// Compiling is nearly all of a run's cost, so lavapipe skips LLVM's optimiser, threads and cache.
// The caller's environment can overrule these.
void ConfigureDriver(const Driver& driver) {
  setenv("VK_DRIVER_FILES", driver.icd.c_str(), 1);
  setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", 0);
  setenv("GALLIVM_PERF", "nopt", 0);
  setenv("LP_NUM_THREADS", "0", 0);
  setenv("LP_NATIVE_VECTOR_WIDTH", "128", 0);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
}

// A driver that runs away takes gigabytes before its time is up. AddressSanitizer maps far more.
void LimitMemory() {
  if (dlsym(RTLD_DEFAULT, "__asan_init")) return;
  constexpr rlim_t kBytes = rlim_t{2} << 30;
  const rlimit limit = {kBytes, kBytes};
  setrlimit(RLIMIT_DATA, &limit);
}

[[noreturn]] void Serve(int socket, const Driver& driver) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  LimitMemory();
  ConfigureDriver(driver);
  // naga panics on some modules, with a long backtrace. The runner reports that as a crash.
  if (driver.through_naga) dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  std::optional<Device> device;
  Words module;
  Job job;
  while (Wire(socket, Wire::kReceive).Carry(module, job)) {
    Outcome outcome;
    try {
      if (!device && !driver.through_naga) device = OpenDevice();
      LimitTime(driver.limit_ms);
      outcome.buffers = device ? Execute(*device, module, job) : ExecuteThroughNaga(module, job);
    } catch (const std::exception& error) {
      outcome.error = error.what();
    }
    LimitTime(0);
    Wire(socket, Wire::kSend).Carry(outcome);
  }
  _exit(0);
}

}  // namespace

void Runner::Start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  child_ = Fork();
  if (child_ == 0) {
    close(ends[0]);
    Serve(ends[1], driver_);
  }
  close(ends[1]);
  socket_ = ends[0];
  runs_ = 0;
}

int Runner::Stop() {
  if (child_ == 0) return 0;
  kill(child_, SIGKILL);
  int status = 0;
  waitpid(child_, &status, 0);
  close(socket_);
  child_ = 0;
  return status;
}

Outcome Runner::Run(const Words& module, const Job& job) {
  if (child_ == 0) Start();
  auto request = std::make_pair(module, job);
  Outcome outcome;
  if (!Wire(socket_, Wire::kSend).Carry(request.first, request.second) ||
      !Wire(socket_, Wire::kReceive).Carry(outcome)) {
    return {"the driver " + DescribeExit(Stop()), {}};
  }
  // A failed run may have left the device in any state.
  if ((!outcome.error.empty() && !job.only_validate) || ++runs_ == kRunsPerChild) Stop();
  return outcome;
}

}  // namespace oracle
