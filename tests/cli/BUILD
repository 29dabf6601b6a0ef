load("//sdk:plugin.bzl", "spvpass_plugin")
load("//tools:rules.bzl", "host_test")

cc_library(
    name = "fixture",
    testonly = True,
    hdrs = ["fixture.h"],
    data = [
        "//core/cli:spvpass",
        "//pipelines",
    ],
    deps = ["//tests/plugin:sandbox"],
)

host_test(
    name = "cli_test",
    srcs = ["cli_test.cc"],
    deps = [":fixture"],
)

spvpass_plugin(
    name = "gauges",
    testonly = True,
    srcs = ["gauges.c"],
)

host_test(
    name = "ab_test",
    srcs = ["ab_test.cc"],
    data = [
        "measured.spvasm",
        ":gauges",
    ],
    deps = [
        ":fixture",
        "//core/lab",
    ],
)
