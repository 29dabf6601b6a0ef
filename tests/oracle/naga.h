// Runs a module through naga, the shader translator of wgpu, and then on a Vulkan driver, in this
// process. Tests use Runner, which survives a crash.
#ifndef TESTS_ORACLE_NAGA_H_
#define TESTS_ORACLE_NAGA_H_

#include <vector>

#include "tests/oracle/job.h"

namespace oracle {

// Runs a compute job, and leaves spec constants at their defaults. The device is opened on first
// use and lives until the process ends. Whatever wgpu refuses throws std::runtime_error.
std::vector<Words> ExecuteThroughNaga(const Words& module, const Job& job);

}  // namespace oracle

#endif  // TESTS_ORACLE_NAGA_H_
