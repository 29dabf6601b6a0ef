load("//tools:rules.bzl", "host_library")

host_library(
    name = "analysis",
    implementation_deps = ["//core/host/math"],
    deps = [
        "//core/host/grammar",
        "//core/host/ir",
        "//core/host/support",
        "//sdk",
    ],
)
