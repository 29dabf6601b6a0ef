load("//tools:rules.bzl", "host_library")

host_library(
    name = "ir",
    deps = [
        "//core/grammar",
        "//core/support",
        "//sdk",
    ],
)
