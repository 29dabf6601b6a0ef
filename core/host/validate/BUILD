load("//tools:rules.bzl", "host_library")

host_library(
    name = "validate",
    deps = [
        "//core/host/analysis",
        "//core/host/codec",
        "//core/host/grammar",
        "//core/host/ir",
        "//core/host/support",
        "//sdk",
    ],
)
