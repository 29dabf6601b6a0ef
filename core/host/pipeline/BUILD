load("//tools:rules.bzl", "host_library")

host_library(
    name = "pipeline",
    deps = [
        "//core/host/codec",
        "//core/host/fuzz",
        "//core/host/grammar",
        "//core/host/interpret",
        "//core/host/ir",
        "//core/host/plugin",
        "//core/host/support",
        "//core/host/validate",
        "//core/host/variant",
        "//sdk",
        "@libyaml",
    ],
)
