load("//tools:rules.bzl", "host_library")

host_library(
    name = "interpret",
    deps = [
        "//core/analysis",
        "//core/codec",
        "//core/grammar",
        "//core/ir",
        "//core/support",
        "//sdk",
    ],
)
