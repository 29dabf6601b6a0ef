load("//tools:rules.bzl", "host_library")

host_library(
    name = "observe",
    deps = [
        "//core/cli/json",
        "//core/host",
    ],
)
