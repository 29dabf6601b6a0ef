// Compiles GLSL with glslang, in this process and without its optimiser.
#ifndef TESTS_ORACLE_GLSL_H_
#define TESTS_ORACLE_GLSL_H_

#include <string>

#include "tests/oracle/job.h"
#include "tests/oracle/module.h"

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

SpvExecutionModel ModelOf(Stage stage);

// The stage's usual file extension, such as "frag"; null if GLSL has no such stage.
const char* StageName(SpvExecutionModel model);

Compiled CompileStage(const std::string& source, SpvExecutionModel model, int vulkan_minor,
                      DebugInfo debug);

// Compiles the source's `main` as that entry point, whose stage must have a name.
Compiled CompileEntryPoint(const std::string& source, const EntryPoint& entry, int vulkan_minor);

}  // namespace oracle

#endif  // TESTS_ORACLE_GLSL_H_
