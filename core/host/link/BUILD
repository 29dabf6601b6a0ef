load("//tools:rules.bzl", "host_library")

host_library(
    name = "link",
    deps = [
        "//core/host/analysis",
        "//core/host/codec",
        "//core/host/grammar",
        "//core/host/ir",
        "//core/host/support",
        "//core/host/validate",
        "//sdk",
    ],
)
