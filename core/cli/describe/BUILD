load("//tools:rules.bzl", "host_library")

host_library(
    name = "describe",
    deps = [
        "//core/host/pipeline",
        "//core/host/support",
    ],
)
