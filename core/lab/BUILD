load("//tools:rules.bzl", "host_library")

host_library(
    name = "lab",
    deps = [
        "//core/analysis",
        "//core/codec",
        "//core/fuzz",
        "//core/grammar",
        "//core/ir",
        "//core/pipeline",
        "//core/plugin",
        "//core/support",
        "//core/validate",
        "//sdk",
    ],
)
