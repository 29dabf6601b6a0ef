load("//tools:rules.bzl", "host_library")

host_library(
    name = "support",
    visibility = ["//core:host"],
    deps = [
        "//core/host/platform",
        "//sdk",
    ],
)
