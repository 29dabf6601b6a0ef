// Converts modules with the spirv-cross program on PATH, and compiles its GLSL back to SPIR-V.
#ifndef TESTS_ORACLE_CROSS_H_
#define TESTS_ORACLE_CROSS_H_

#include <string>

#include "tests/oracle/glsl.h"
#include "tests/oracle/module.h"

namespace oracle {

constexpr char kInstallSpirvCross[] =
    "spirv-cross is not on PATH; install it, as with `apt-get install spirv-cross`";

bool HasSpirvCross();

// What goes wrong when `optimised` is converted to HLSL or MSL, if it does not go wrong for
// `original`; empty when nothing does. The text is not compiled.
std::string LostLanguage(const Words& original, const Words& optimised, const EntryPoint& entry);

// Converts one entry point to Vulkan GLSL and compiles that. The log says which step failed.
Compiled ThroughGlsl(const Words& module, const EntryPoint& entry);

// The Vulkan version that ThroughGlsl compiles for.
constexpr int kRoundTripVulkanMinor = 2;

}  // namespace oracle

#endif  // TESTS_ORACLE_CROSS_H_
