load("//tools:rules.bzl", "host_test")

host_test(
    name = "check_test",
    srcs = ["check_test.cc"],
    data = [
        "operations.rules",
        "//plugins/simplify",
    ],
    deps = ["//tests/cli:fixture"],
)

cc_binary(
    name = "mutants",
    testonly = True,
    srcs = ["mutants.cc"],
    deps = [
        "//core/cli/rules",
        "//core/host/platform:process",
        "//core/host/rules",
    ],
)
