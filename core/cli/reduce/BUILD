load("//tools:rules.bzl", "host_library")

host_library(
    name = "reduce",
    deps = [
        "//core/host/codec",
        "//core/host/ir",
        "//core/host/plugin",
        "//core/host/support",
        "//core/host/validate",
        "//sdk",
    ],
)
