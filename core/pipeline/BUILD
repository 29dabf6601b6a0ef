load("//tools:rules.bzl", "host_library")

host_library(
    name = "pipeline",
    deps = [
        "//core/codec",
        "//core/fuzz",
        "//core/grammar",
        "//core/interpret",
        "//core/ir",
        "//core/plugin",
        "//core/support",
        "//core/validate",
        "//sdk",
        "@libyaml",
    ],
)
