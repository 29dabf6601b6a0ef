load("//tools:rules.bzl", "host_test")

host_test(
    name = "cases",
    data = glob([
        "**/*.rules",
        "**/*.spvasm",
        "**/*.yaml",
    ]),
    deps = [
        "//core/cli/cases",
        "//tests/corpus:product",
        "//tests/support:guarded_heap",
    ],
)
