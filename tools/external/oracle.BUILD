# Independent implementations for tests and benchmarks. The product never links or runs them.
package(
    default_testonly = True,
    default_visibility = ["//visibility:public"],
)

exports_files(glob([
    "bin/glslang*",
    "bin/spirv-*",
]) + ["share/vulkan/registry/validusage.json"])

cc_library(
    name = "runtime",
    linkopts = [
        "{prefix}/lib/libstdc++.so.6",
        "-Wl,-rpath,{prefix}/lib",
    ],
    visibility = ["//visibility:private"],
)

cc_library(
    name = "spirv_tools",
    hdrs = glob(["include/spirv-tools/*"]),
    includes = ["include"],
    linkopts = [
        "{prefix}/lib/libSPIRV-Tools-opt.so",
        "{prefix}/lib/libSPIRV-Tools.so",
    ],
    deps = [":runtime"],
)

cc_library(
    name = "glslang_library",
    hdrs = glob(["include/glslang/**/*.h"]),
    includes = ["include"],
    linkopts = [
        "{prefix}/lib/libglslang.so",
        "{prefix}/lib/libglslang-default-resource-limits.so",
    ],
    deps = [":runtime"],
)

# The Vulkan loader. Setting VK_DRIVER_FILES to LAVAPIPE_MANIFEST selects Mesa's CPU driver.
cc_library(
    name = "vulkan",
    hdrs = glob([
        "include/vk_video/*.h",
        "include/vulkan/*.h",
    ]),
    defines = [
        "LAVAPIPE_MANIFEST='\"{prefix}/%s\"'" % manifest
        for manifest in glob(["share/vulkan/icd.d/lvp_icd*.json"])
    ],
    includes = ["include"],
    linkopts = ["{prefix}/lib/libvulkan.so"],
    deps = [":runtime"],
)

# WebGPU over Vulkan. It passes every shader through naga.
cc_library(
    name = "wgpu",
    hdrs = [
        "include/webgpu.h",
        "include/wgpu.h",
    ],
    includes = ["include"],
    linkopts = ["{prefix}/lib/libwgpu_native.so"],
    deps = [":vulkan"],
)
