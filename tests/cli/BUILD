load("//tools:rules.bzl", "host_test")

host_test(
    name = "cli_test",
    srcs = ["cli_test.cc"],
    data = [
        "//core/cli:spvpass",
        "//pipelines",
    ],
    deps = ["//tests/plugin:sandbox"],
)
