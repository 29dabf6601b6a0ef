load("//tools:rules.bzl", "host_test")

host_test(
    name = "pipeline_test",
    deps = [
        "//core/cli/describe",
        "//core/cli/json",
        "//core/cli/observe",
        "//core/host/pipeline",
        "//tests/plugin:sandbox",
        "//tests/support:guarded_heap",
    ],
)
