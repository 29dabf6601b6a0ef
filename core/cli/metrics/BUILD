load("//tools:rules.bzl", "host_library")

host_library(
    name = "metrics",
    implementation_deps = [
        "//core/host/codec",
        "//core/host/plugin",
    ],
    deps = ["//core/host"],
)
