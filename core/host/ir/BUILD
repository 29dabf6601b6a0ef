load("//tools:rules.bzl", "host_library")

host_library(
    name = "ir",
    deps = [
        "//core/host/grammar",
        "//core/host/support",
        "//sdk",
    ],
)
