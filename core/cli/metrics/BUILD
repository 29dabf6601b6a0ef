load("//tools:rules.bzl", "host_library")

host_library(
    name = "metrics",
    deps = [
        "//core/host/analysis",
        "//core/host/codec",
        "//core/host/pipeline",
        "//core/host/plugin",
        "//core/host/support",
    ],
)
