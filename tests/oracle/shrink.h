// Shrinks a generated program by removing statements and blocks, which keeps it well defined.
#ifndef TESTS_ORACLE_SHRINK_H_
#define TESTS_ORACLE_SHRINK_H_

#include <functional>

#include "tests/oracle/program.h"

namespace oracle {

// `still_fails` is asked only about programs that compile.
Program Shrink(Program program, const std::function<bool(const Program&)>& still_fails);

}  // namespace oracle

#endif  // TESTS_ORACLE_SHRINK_H_
