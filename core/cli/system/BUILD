load("//tools:rules.bzl", "host_library")

host_library(
    name = "system",
    deps = [
        "//core/host/platform",
        "//core/host/platform:process",
        "//core/host/support",
    ],
)
