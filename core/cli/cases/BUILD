load("//tools:rules.bzl", "host_library")

host_library(
    name = "cases",
    deps = [
        "//core/host",
    ],
)
