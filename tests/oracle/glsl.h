// Compiles GLSL with glslang, in this process and without its optimiser.
#ifndef TESTS_ORACLE_GLSL_H_
#define TESTS_ORACLE_GLSL_H_

#include <string>

#include "tests/oracle/job.h"

namespace oracle {

enum class DebugInfo {
  kNone,
  kLines,        // glslang -g
  kNonSemantic,  // glslang -gVS
};

struct Compiled {
  Words module;  // Empty when the source does not compile.
  std::string log;
};

// Targets Vulkan 1.`vulkan_minor` and the newest SPIR-V that it takes.
Compiled CompileGlsl(const std::string& source, Stage stage, int vulkan_minor,
                     DebugInfo debug = DebugInfo::kNone);
Compiled CompileVertexShader(const std::string& source);

}  // namespace oracle

#endif  // TESTS_ORACLE_GLSL_H_
