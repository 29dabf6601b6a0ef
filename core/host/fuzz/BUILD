load("//tools:rules.bzl", "host_library")

host_library(
    name = "fuzz",
    deps = [
        "//core/host/analysis",
        "//core/host/grammar",
        "//core/host/ir",
        "//core/host/plugin",
        "//core/host/support",
        "//core/host/validate",
        "//sdk",
    ],
)
