load("//sdk:plugin.bzl", "spvpass_plugin")
load("//tools:rules.bzl", "host_test")

spvpass_plugin(
    name = "toys",
    testonly = True,
    srcs = ["toys.c"],
)

host_test(
    name = "fuzz_test",
    data = [
        ":toys",
        "//core/cli:spvpass",
    ],
    deps = ["//tests/plugin:sandbox"],
)
