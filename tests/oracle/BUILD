load("//tools:rules.bzl", "host_test")

package(default_testonly = True)

cc_library(
    name = "oracle",
    srcs = glob(
        ["**/*.cc"],
        exclude = [
            "*_main.cc",
            "*_test.cc",
        ],
    ),
    hdrs = glob(["**/*.h"]),
    # Vulkan's and WebGPU's structures are written with only the members that are not zero.
    copts = ["-Wno-missing-field-initializers"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "@oracle//:glslang_library",
        "@oracle//:spirv_tools",
        "@oracle//:vulkan",
        "@oracle//:wgpu",
        "@spirv_headers",
    ],
)

cc_binary(
    name = "differential",
    srcs = ["differential_main.cc"],
    data = ["//:stage"],
    deps = [":oracle"],
)

host_test(
    name = "oracle_test",
    srcs = ["oracle_test.cc"],
    data = ["@oracle//:bin/spirv-opt"],
    local_defines = ["SPIRV_OPT='\"$(rootpath @oracle//:bin/spirv-opt)\"'"],
    deps = [":oracle"],
)

cc_library(
    name = "random",
    hdrs = ["random.h"],
    visibility = ["//tests:__subpackages__"],
)

host_test(
    name = "sample_test",
    srcs = [
        "examples_test.cc",
        "sample_test.cc",
        "stages_test.cc",
        "uniforms_test.cc",
    ],
    data = glob(["stages/*.glsl"]) + [
        "//:stage",
        "//sdk/examples:block-counter",
        "//sdk/examples:emulation",
        "//sdk/examples:narrowing",
        "//sdk/examples:non-uniform",
        "//sdk/examples:sources",
        "//sdk/examples:uniform-atomic",
    ],
    deps = [":oracle"],
)

# Small shaders, each of which an optimiser can turn into something that a consumer gets wrong.
filegroup(
    name = "shapes",
    srcs = glob(["shapes/*.comp"]),
    visibility = ["//tests:__subpackages__"],
)

host_test(
    name = "consumer_test",
    srcs = ["consumer_test.cc"],
    data = [":shapes"],
    deps = [":oracle"],
)

host_test(
    name = "consumer_sample_test",
    srcs = ["consumer_sample_test.cc"],
    data = [
        ":shapes",
        "//:stage",
    ],
    deps = [":oracle"],
)
