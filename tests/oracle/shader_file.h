// Makes a program of a compute shader that someone wrote.
#ifndef TESTS_ORACLE_SHADER_FILE_H_
#define TESTS_ORACLE_SHADER_FILE_H_

#include <string>

#include "tests/oracle/program.h"

namespace oracle {

// Each buffer that the shader declares in set 0 gets 1,024 random words, and its push constants get
// 32. Throws std::runtime_error if the file is not a compute shader that compiles.
Program LoadProgram(const std::string& path);

}  // namespace oracle

#endif  // TESTS_ORACLE_SHADER_FILE_H_
