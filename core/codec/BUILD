load("//tools:rules.bzl", "host_library")

host_library(
    name = "codec",
    deps = [
        "//core/grammar",
        "//core/ir",
        "//core/support",
    ],
)
