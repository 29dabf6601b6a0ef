load("//tools:rules.bzl", "host_library")

host_library(
    name = "observe",
    deps = [
        "//core/host/codec",
        "//core/host/pipeline",
        "//core/host/support",
    ],
)
