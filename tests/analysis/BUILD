load("//tools:rules.bzl", "host_test")

host_test(
    name = "flow_test",
    srcs = ["flow_test.cc"],
    deps = ["//tests/ir:fixture"],
)

host_test(
    name = "evaluate_test",
    srcs = ["evaluate_test.cc"],
    deps = ["//tests/ir:fixture"],
)

host_test(
    name = "layout_test",
    srcs = ["layout_test.cc"],
    deps = ["//tests/ir:fixture"],
)

host_test(
    name = "trips_test",
    srcs = ["trips_test.cc"],
    deps = ["//tests/ir:fixture"],
)

cc_library(
    name = "shaders",
    testonly = True,
    srcs = [
        "programs.cc",
        "shader.cc",
    ],
    hdrs = [
        "programs.h",
        "shader.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/corpus:product",
        "//tests/ir:fixture",
        "//tests/oracle",
        "@gtest",
    ],
)

cc_library(
    name = "checker",
    testonly = True,
    srcs = [
        "check_claims.cc",
        "claims.cc",
    ],
    hdrs = ["claims.h"],
    # It looks at every value of every invocation.
    copts = ["-O1"],
    deps = [
        ":shaders",
        "//core/host/interpret",
    ],
)

cc_binary(
    name = "claims",
    testonly = True,
    srcs = ["claims_main.cc"],
    deps = [":checker"],
)

# The analyses of values: ranges, uniformity, induction variables, liveness and those of plugins.
host_test(
    name = "values_test",
    srcs = [
        "claims_test.cc",
        "edits_test.cc",
        "offered_test.cc",
        "ranges_test.cc",
        "sets_test.cc",
        "uniformity_test.cc",
    ],
    deps = [":checker"],
)
