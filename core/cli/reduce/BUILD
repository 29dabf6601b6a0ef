load("//tools:rules.bzl", "host_library")

host_library(
    name = "reduce",
    implementation_deps = [
        "//core/host/ir",
        "//core/host/plugin",
    ],
    deps = ["//core/host"],
)
