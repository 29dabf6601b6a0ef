// Modules from GLSL, and shaders that say in comments what an analysis should find.
#ifndef TESTS_ANALYSIS_SHADER_H
#define TESTS_ANALYSIS_SHADER_H

#include "tests/corpus/words.h"
#include "tests/ir/fixture.h"
#include "tests/oracle/job.h"

inline const corpus::Target kVulkan = {"vulkan1.3", {}};

// A module as assembly, after some passes or a pipeline, or as it is if both are empty.
std::string AssemblyAfter(const Words& module, const std::vector<std::string>& passes,
                          const std::string& pipeline = "", const corpus::Target& target = kVulkan);

Words CompileShader(const std::string& source, oracle::Stage stage = oracle::Stage::kCompute);

// What a test's shader can use. `u` is the same in all invocations, and `id` is not.
extern const char kDeclarations[];

// Says what is known of a value at the instruction that uses it.
using Describer = std::function<std::string(spvp_module* m, spvp_inst value, spvp_inst at)>;

// Compiles kDeclarations and then the source. For each line of the form `see(VALUE);  // TEXT`, the
// describer must give the text.
void ExpectAnswers(const std::string& source, const Describer& describe,
                   const std::vector<std::string>& passes = {"ssa-rewrite"});

#endif
