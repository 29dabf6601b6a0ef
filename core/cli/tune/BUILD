load("//tools:rules.bzl", "host_library")

host_library(
    name = "tune",
    deps = [
        "//core/cli/batch",
        "//core/cli/files",
        "//core/cli/metrics",
        "//core/cli/system",
        "//core/cli/yaml",
        "//core/host",
    ],
)
