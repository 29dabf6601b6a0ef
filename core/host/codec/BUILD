load("//tools:rules.bzl", "host_library")

host_library(
    name = "codec",
    deps = [
        "//core/host/grammar",
        "//core/host/ir",
        "//core/host/support",
    ],
)
