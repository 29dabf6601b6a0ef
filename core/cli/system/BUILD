load("//tools:rules.bzl", "host_library")

host_library(
    name = "system",
    deps = [
        "//core/host/support",
    ],
)
