load("//tools:rules.bzl", "host_library")

host_library(
    name = "debug",
    deps = [
        "//core/cli/batch",
        "//core/cli/observe",
        "//core/cli/system",
        "//core/cli/yaml",
        "//core/host",
    ],
)
