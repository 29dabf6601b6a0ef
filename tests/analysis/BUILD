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
