load("//tools:rules.bzl", "host_library")

host_library(
    name = "variant",
    deps = [
        "//core/host/analysis",
        "//core/host/grammar",
        "//core/host/ir",
        "//core/host/support",
        "//sdk",
    ],
)
