load("//tools:rules.bzl", "host_library")

host_library(
    name = "fuzz",
    deps = [
        "//core/analysis",
        "//core/grammar",
        "//core/ir",
        "//core/plugin",
        "//core/support",
        "//core/validate",
        "//sdk",
    ],
)
