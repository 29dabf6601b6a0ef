load("//tools:rules.bzl", "host_library")

host_library(
    name = "metrics",
    implementation_deps = ["//core/host/math"],
    deps = [
        "//core/cli/batch",
        "//core/cli/system",
        "//core/host",
        "//core/host/platform:process",
    ],
)
