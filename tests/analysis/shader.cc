#include "tests/analysis/shader.h"

#include <sstream>

#include "tests/corpus/product.h"
#include "tests/oracle/glsl.h"

// A `const` parameter is passed by value.
const char kDeclarations[] = R"(#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8, local_size_y = 2) in;
layout(push_constant) uniform Constants { uint u; int s; float f; uvec4 v; };
layout(binding = 0) buffer Writable { uint words[]; };
layout(binding = 1) readonly buffer Readable { uint table[]; };
#define id gl_LocalInvocationIndex
#define see(value) probe(__LINE__, value)
void probe(const int line, const bool value) {}
void probe(const int line, const int value) {}
void probe(const int line, const uint value) {}
void probe(const int line, const uvec2 value) {}
void probe(const int line, const float value) {}
)";

std::string AssemblyAfter(const Words& module, const std::vector<std::string>& passes,
                          const std::string& pipeline, const corpus::Target& target) {
  corpus::Product product(target);
  Words changed = module;
  if (!passes.empty() || !pipeline.empty()) {
    EXPECT_TRUE(product.Prepare({pipeline, passes, ""}) && product.Optimize(module, &changed))
        << product.messages();
  }
  std::string text;
  EXPECT_TRUE(product.Disassemble(changed, false, &text));
  return text;
}

Words CompileShader(const std::string& source, oracle::Stage stage) {
  oracle::Compiled compiled = oracle::CompileGlsl(source, stage, 1);
  EXPECT_FALSE(compiled.module.empty()) << compiled.log << source;
  return compiled.module;
}

void ExpectAnswers(const std::string& source, const Describer& describe,
                   const std::vector<std::string>& passes) {
  std::vector<std::string> lines = {""};
  std::istringstream stream(kDeclarations + source);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  TestModule t(AssemblyAfter(CompileShader(kDeclarations + source), passes));
  ASSERT_TRUE(t.m) << t.errors;
  t.ir->settings = SPVP_TARGET_VULKAN;
  size_t answers = 0;
  t.Run([&] {
    spvp_foreach_function (t.m, function) {
      if (std::string(spvp_name(t.m, function)).rfind("probe", 0) != 0) continue;
      spvp_foreach_user (t.m, function, call) {
        const std::string& line = lines.at(spvp_constant_bits(t.m, spvp_operand(t.m, call, 1)));
        EXPECT_EQ(describe(t.m, spvp_operand(t.m, call, 2), call),
                  line.substr(line.find("// ") + 3))
            << line;
        answers++;
      }
    }
  });
  EXPECT_EQ(t.errors, "");
  size_t questions = 0;
  for (size_t at = 0; (at = source.find("see(", at)) != std::string::npos; at++) questions++;
  EXPECT_EQ(answers, questions);
}
