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

# The analyses of values: ranges, uniformity, induction variables and liveness.
host_test(
    name = "values_test",
    srcs = [
        "edits_test.cc",
        "offered_test.cc",
        "programs.cc",
        "programs.h",
        "ranges_test.cc",
        "sets_test.cc",
        "shader.cc",
        "shader.h",
        "uniformity_test.cc",
    ],
    deps = [
        "//tests/corpus:product",
        "//tests/ir:fixture",
        "//tests/oracle",
    ],
)
