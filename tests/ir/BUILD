load("//tools:rules.bzl", "host_test")

cc_library(
    name = "fixture",
    testonly = True,
    hdrs = ["fixture.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//core/host/plugin",
        "//tests/codec:fixture",
    ],
)

host_test(
    name = "control_flow_test",
    srcs = ["control_flow_test.cc"],
    deps = [
        ":fixture",
        "//core/host/interpret",
        "//core/host/validate",
    ],
)

host_test(
    name = "ir_test",
    srcs = [
        "ir_test.cc",
        "values_test.cc",
        "variables_test.cc",
    ],
    deps = [":fixture"],
)
