load("//sdk:plugin.bzl", "spvpass_plugin")
load("//tools:rules.bzl", "host_test")

spvpass_plugin(
    name = "shortener",
    testonly = True,
    srcs = ["shortener.c"],
)

spvpass_plugin(
    name = "endless",
    testonly = True,
    srcs = ["endless.c"],
)

cc_library(
    name = "fixture",
    testonly = True,
    hdrs = ["fixture.h"],
    data = [
        ":shortener",
        "//core/cli:spvpass",
        "//pipelines",
        "//plugins/metrics",
        "//plugins/reduce",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = ["//tests/plugin:sandbox"],
)

host_test(
    name = "cli_test",
    srcs = [
        "cli_test.cc",
        "diff_test.cc",
        "newer_test.cc",
        "vendor_test.cc",
        "verify_test.cc",
    ],
    data = [":endless"],
    deps = [":fixture"],
)

host_test(
    name = "files_test",
    srcs = [
        "files_test.cc",
        "variants_test.cc",
    ],
    data = [
        "variants.spvasm",
        ":unruly",
        "//plugins/control-flow",
        "//plugins/loops",
        "//plugins/simplify",
        "//plugins/spec-constants",
        "//plugins/uniforms",
    ],
    deps = [":fixture"],
)

spvpass_plugin(
    name = "gauges",
    testonly = True,
    srcs = ["gauges.c"],
)

cc_binary(
    name = "libmock_vulkan.so",
    testonly = True,
    srcs = ["mock_vulkan.c"],
    linkshared = True,
    deps = [
        "//sdk",
        "@vulkan_headers",
    ],
)

host_test(
    name = "ab_test",
    srcs = [
        "ab_fixture.h",
        "ab_test.cc",
        "driver_test.cc",
    ],
    data = [
        "measured.spvasm",
        "varyings.spvasm",
        ":gauges",
        ":libmock_vulkan.so",
        "//plugins/driver",
    ],
    deps = [
        ":fixture",
        "//core/cli/metrics",
    ],
)

spvpass_plugin(
    name = "unruly",
    testonly = True,
    srcs = ["unruly.c"],
)

host_test(
    name = "process_test",
    srcs = ["process_test.cc"],
    data = [
        ":unruly",
        "//tests/fuzz:toys",
    ],
    deps = [":fixture"],
)

host_test(
    name = "compat_test",
    srcs = ["compat_test.cc"],
    data = glob(["hlsl/**"]) + [
        "//:docs/spirv-opt.md",
        "//:examples/fade.spvasm",
        "//:stage",
        "@oracle//:bin/glslang",
        "@oracle//:bin/spirv-as",
        "@oracle//:bin/spirv-dis",
        "@oracle//:bin/spirv-opt",
        "@oracle//:bin/spirv-val",
    ],
    local_defines = ["PEER_PROGRAM='\"$(rootpath @oracle//:bin/spirv-opt)\"'"],
    deps = ["//tests/plugin:sandbox"],
)

host_test(
    name = "finishing_test",
    srcs = ["finishing_test.cc"],
    data = [
        "//plugins/loops",
        "//plugins/ssa-rewrite",
    ],
    deps = [":fixture"],
)

host_test(
    name = "case_file_test",
    srcs = ["case_file_test.cc"],
    deps = [
        "//core/cli/cases",
        "//tests/support:guarded_heap",
    ],
)

[
    spvpass_plugin(
        name = name,
        testonly = True,
        srcs = ["tune_toys.c"],
        local_defines = [name.upper()],
    )
    for name in [
        "hazards",
        "toys",
    ]
]

host_test(
    name = "tune_test",
    srcs = ["tune_test.cc"],
    data = [
        ":hazards",
        ":toys",
        "//core/cli:spvpass",
        "//plugins/metrics",
    ],
    deps = ["//tests/plugin:sandbox"],
)
