load("//tools:rules.bzl", "host_test")

host_test(
    name = "rules_test",
    deps = [
        "//tests/corpus:product",
        "@spirv_headers",
    ],
)
