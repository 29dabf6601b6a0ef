load("//tools:rules.bzl", "host_library")

host_library(
    name = "describe",
    deps = [
        "//core/cli/json",
        "//core/host",
    ],
)
