// SPIRV-Cross runs as a program, because conda-forge has no package of it for Bazel to link.
#include "tests/oracle/cross.h"

#include "tests/oracle/process.h"

namespace oracle {
namespace {

struct Language {
  const char* name;
  const char* flags;
};

constexpr Language kGlsl = {"GLSL", "--version 460 --no-es --vulkan-semantics"};
constexpr Language kOtherLanguages[] = {{"HLSL", "--hlsl --shader-model 62"},
                                        {"MSL", "--msl --msl-version 30000"}};

struct Converted {
  std::string text;
  std::string error;  // Empty on success.
};

Converted Convert(const Words& module, const EntryPoint& entry, const Language& language) {
  const char* stage = StageName(entry.model);
  if (stage == nullptr) return {"", "GLSL has no such stage"};
  const ScratchFolder scratch;
  const std::string in = scratch.File("in.spv");
  const std::string out = scratch.File("out.txt");
  WriteModule(in, module);
  Strings command = {"spirv-cross", in, "--output", out, "--entry", entry.name, "--stage", stage};
  for (const std::string& flag : Split(language.flags, ' ')) command.push_back(flag);
  const Finished finished = RunCommand(command);
  if (finished.status == 0) return {ReadText(out), ""};
  return {"", std::string("spirv-cross, writing ") + language.name + ", " +
                  DescribeExit(finished.status) + ": " + Join(Split(finished.output, '\n'), " ")};
}

}  // namespace

bool HasSpirvCross() { return RunCommand({"spirv-cross", "--help"}).status == 0; }

std::string LostLanguage(const Words& original, const Words& optimised, const EntryPoint& entry) {
  for (const Language& language : kOtherLanguages) {
    std::string error = Convert(optimised, entry, language).error;
    if (!error.empty() && Convert(original, entry, language).error.empty()) return error;
  }
  return "";
}

Compiled ThroughGlsl(const Words& module, const EntryPoint& entry) {
  const Converted converted = Convert(module, entry, kGlsl);
  if (!converted.error.empty()) return {{}, converted.error};
  Compiled compiled = CompileEntryPoint(converted.text, entry, kRoundTripVulkanMinor);
  if (compiled.module.empty()) {
    compiled.log = "the GLSL from spirv-cross does not compile: " + compiled.log;
  }
  return compiled;
}

}  // namespace oracle
