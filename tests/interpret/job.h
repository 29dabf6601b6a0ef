// Runs one of the oracle's jobs in the interpreter, with the other stages of its draw done by hand.
#ifndef TESTS_INTERPRET_JOB_H_
#define TESTS_INTERPRET_JOB_H_

#include <optional>

#include "tests/oracle/job.h"

namespace oracle {

// Gives what a driver with that subgroup size should. Nothing if the module samples an image, which
// the interpreter does not do as a driver would.
std::optional<Outcome> Interpret(const Words& module, Job job, uint32_t subgroup_size);

}  // namespace oracle

#endif  // TESTS_INTERPRET_JOB_H_
