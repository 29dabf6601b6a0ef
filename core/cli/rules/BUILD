load("//tools:rules.bzl", "host_library")

host_library(
    name = "rules",
    deps = [
        "//core/cli/system",
        "//core/host",
    ],
)
