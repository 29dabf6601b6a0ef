// The glslang calls behind CompileGlsl.
#include "tests/oracle/glsl.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

namespace oracle {
namespace {

constexpr struct {
  glslang::EShTargetClientVersion vulkan;
  glslang::EShTargetLanguageVersion spirv;
} kTargets[] = {{glslang::EShTargetVulkan_1_0, glslang::EShTargetSpv_1_0},
                {glslang::EShTargetVulkan_1_1, glslang::EShTargetSpv_1_3},
                {glslang::EShTargetVulkan_1_2, glslang::EShTargetSpv_1_5},
                {glslang::EShTargetVulkan_1_3, glslang::EShTargetSpv_1_6}};

constexpr struct GlslStage {
  SpvExecutionModel model;
  EShLanguage language;
  const char* name;
} kStages[] = {{SpvExecutionModelVertex, EShLangVertex, "vert"},
               {SpvExecutionModelTessellationControl, EShLangTessControl, "tesc"},
               {SpvExecutionModelTessellationEvaluation, EShLangTessEvaluation, "tese"},
               {SpvExecutionModelGeometry, EShLangGeometry, "geom"},
               {SpvExecutionModelFragment, EShLangFragment, "frag"},
               {SpvExecutionModelGLCompute, EShLangCompute, "comp"},
               {SpvExecutionModelTaskEXT, EShLangTask, "task"},
               {SpvExecutionModelMeshEXT, EShLangMesh, "mesh"},
               {SpvExecutionModelRayGenerationKHR, EShLangRayGen, "rgen"},
               {SpvExecutionModelIntersectionKHR, EShLangIntersect, "rint"},
               {SpvExecutionModelAnyHitKHR, EShLangAnyHit, "rahit"},
               {SpvExecutionModelClosestHitKHR, EShLangClosestHit, "rchit"},
               {SpvExecutionModelMissKHR, EShLangMiss, "rmiss"},
               {SpvExecutionModelCallableKHR, EShLangCallable, "rcall"}};

const GlslStage* FindStage(SpvExecutionModel model) {
  for (const GlslStage& stage : kStages) {
    if (stage.model == model) return &stage;
  }
  return nullptr;
}

Compiled Compile(const std::string& source, EShLanguage language, int vulkan_minor, DebugInfo debug,
                 const std::string& entry = "main") {
  [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
  glslang::SpvOptions options;
  options.generateDebugInfo = debug != DebugInfo::kNone;
  options.emitNonSemanticShaderDebugInfo = debug == DebugInfo::kNonSemantic;
  options.emitNonSemanticShaderDebugSource = debug == DebugInfo::kNonSemantic;
  const auto messages =
      static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules |
                               (options.generateDebugInfo ? EShMsgDebugInfo : EShMsgDefault));

  const char* text = source.c_str();
  const char* name = "program.glsl";
  glslang::TShader shader(language);
  shader.setStringsWithLengthsAndNames(&text, nullptr, &name, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, kTargets[vulkan_minor].vulkan);
  shader.setEnvTarget(glslang::EShTargetSpv, kTargets[vulkan_minor].spirv);
  if (entry != "main") {
    shader.setEntryPoint(entry.c_str());
    shader.setSourceEntryPoint("main");
  }
  shader.setDebugInfo(debug == DebugInfo::kNonSemantic);
  if (!shader.parse(GetDefaultResources(), 450, false, messages)) return {{}, shader.getInfoLog()};

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages)) return {{}, program.getInfoLog()};
  Compiled compiled;
  glslang::GlslangToSpv(*program.getIntermediate(language), compiled.module, &options);
  return compiled;
}

}  // namespace

Compiled CompileGlsl(const std::string& source, Stage stage, int vulkan_minor, DebugInfo debug) {
  return Compile(source, FindStage(ModelOf(stage))->language, vulkan_minor, debug);
}

SpvExecutionModel ModelOf(Stage stage) {
  constexpr SpvExecutionModel kModels[] = {
      SpvExecutionModelGLCompute, SpvExecutionModelFragment, SpvExecutionModelGeometry,
      SpvExecutionModelTessellationControl, SpvExecutionModelTessellationEvaluation};
  return kModels[static_cast<int>(stage)];
}

const char* StageName(SpvExecutionModel model) {
  const GlslStage* stage = FindStage(model);
  return stage != nullptr ? stage->name : nullptr;
}

Compiled CompileEntryPoint(const std::string& source, const EntryPoint& entry, int vulkan_minor) {
  const EShLanguage language = FindStage(entry.model)->language;
  return Compile(source, language, vulkan_minor, DebugInfo::kNone, entry.name);
}

Compiled CompileStage(const std::string& source, SpvExecutionModel model, int vulkan_minor,
                      DebugInfo debug) {
  return Compile(source, FindStage(model)->language, vulkan_minor, debug);
}

Compiled CompileVertexShader(const std::string& source) {
  return Compile(source, EShLangVertex, 0, DebugInfo::kNone);
}

}  // namespace oracle
