// Rewrites that keep a module valid and keep its results, but that a consumer gets wrong. They show
// that the checks of consumers can fail. Each takes a module of glslang's.
#ifndef TESTS_ORACLE_UNUSUAL_SHAPES_H_
#define TESTS_ORACLE_UNUSUAL_SHAPES_H_

#include "tests/oracle/job.h"

namespace oracle {

// Optimises the module with SPIRV-Tools, and then reverses the order of each block's phis.
Words ReversePhis(const Words& words);

// Makes each conversion to a float, shift and negation read its operand from before a bitcast.
Words BypassCasts(const Words& words);

}  // namespace oracle

#endif  // TESTS_ORACLE_UNUSUAL_SHAPES_H_
