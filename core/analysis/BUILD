load("//tools:rules.bzl", "host_library")

host_library(
    name = "analysis",
    deps = [
        "//core/grammar",
        "//core/ir",
        "//core/support",
        "//sdk",
    ],
)
