load("//tools:rules.bzl", "host_library")

host_library(
    name = "variants",
    deps = [
        "//core/cli/batch",
        "//core/cli/files",
        "//core/cli/json",
        "//core/cli/observe",
        "//core/cli/system",
        "//core/host",
    ],
)
