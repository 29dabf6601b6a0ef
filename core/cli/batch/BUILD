load("//tools:rules.bzl", "host_library")

host_library(
    name = "batch",
    deps = [
        "//core/cli/observe",
        "//core/cli/system",
        "//core/host",
    ],
)
